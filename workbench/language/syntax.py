"""The parsed form of model text. A span is a pair of columns in the statement's line."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Span = tuple[int, int]
PLAIN_NAME = r"[^\W\d][\w.]*"


@dataclass(frozen=True)
class Expression:
    span: Span

    def children(self) -> tuple[Expression, ...]:
        return ()


@dataclass(frozen=True)
class Number(Expression):
    value: float


@dataclass(frozen=True)
class Text(Expression):
    value: str


@dataclass(frozen=True)
class Name(Expression):
    name: str


@dataclass(frozen=True)
class Compound(Expression):
    operands: tuple[Expression, ...]

    def children(self) -> tuple[Expression, ...]:
        return self.operands


class Negation(Compound):
    pass


class Brackets(Compound):
    pass


class Range(Compound):
    pass


class ListOf(Compound):
    pass


@dataclass(frozen=True)
class Chain(Compound):
    """Operands joined from left to right. It is flat, so a long sum is not deep."""

    operators: tuple[str, ...]


@dataclass(frozen=True)
class Index(Compound):
    name: str


@dataclass(frozen=True)
class Call(Compound):
    name: str
    keywords: tuple[str | None, ...]


@dataclass(frozen=True)
class Statement:
    target: Expression
    relation: str
    """`~` or `=`."""
    value: Expression
    title: str
    """What follows `#:`, which names the quantity in plots and sentences."""

    @property
    def name(self) -> str | None:
        return self.target.name if isinstance(self.target, Name | Index) else None


def descend(expression: Expression) -> Iterator[tuple[Expression, int]]:
    """Every part of an expression, with its depth."""
    pending = [(expression, 1)]
    while pending:
        part, depth = pending.pop()
        yield part, depth
        pending.extend((child, depth + 1) for child in reversed(part.children()))


def names_in(expression: Expression) -> list[str]:
    return [part.name for part, _ in descend(expression) if isinstance(part, Name | Index)]


def bare(expression: Expression) -> Expression:
    """The expression without any round brackets around it."""
    while isinstance(expression, Brackets):
        expression = expression.operands[0]
    return expression


def quoted(name: str) -> str:
    """A name as it must be typed."""
    return name if re.fullmatch(PLAIN_NAME, name) else "`" + name.replace("`", "``") + "`"


def label_text(label: str) -> str:
    """A label as it must be typed."""
    return '"' + label.replace('"', '""') + '"'


def closest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    # Comparing takes time in the square of the length, and nobody retypes a long name by hand.
    by_lower_case = {candidate.lower()[:60]: candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower()[:60], by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    match = closest(name, known)
    return f" Did you mean {quoted(match)}?" if match else ""
