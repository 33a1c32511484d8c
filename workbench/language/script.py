"""Model text as a whole: its statements, and the constants in it that get controls."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from workbench.data.table import Table
from workbench.distributions.base import POSITIVE, REAL, Field
from workbench.errors import ModelError
from workbench.language import syntax
from workbench.language.parser import parse_line
from workbench.language.syntax import Expression, Span, Statement
from workbench.language.values import Scope
from workbench.language.written import Written, read_distribution

MOST_CHARACTERS = 50_000
MOST_STATEMENTS = 1_000

Place = tuple[int, Span]


@dataclass(frozen=True)
class Line:
    number: int
    statement: Statement
    distribution: Written | None


@dataclass(frozen=True)
class Control:
    """A constant argument of a distribution, or a name that stands for one."""

    line: int
    span: Span
    field: Field
    value: float

    @property
    def place(self) -> Place:
        return self.line, self.span


@dataclass(frozen=True)
class Script:
    text: str
    lines: tuple[Line, ...]
    controls: tuple[Control, ...]

    @cached_property
    def outline(self) -> tuple[str, tuple[bool, ...]]:
        """Equal for two texts that differ only in their controls' values, and so share compiled code."""
        return self.rewritten({control.place: "§" for control in self.controls}), tuple(map(self.pools, self.controls))

    def feeding(self, expressions: Iterable[Expression], priors: bool = True) -> set[str]:
        """The names that these expressions need, directly or through definitions, Known values and other priors."""
        needs: dict[str | None, list[str]] = {}
        for line in self.lines:
            if priors or line.distribution is None or line.distribution.name == "Known":
                needs.setdefault(line.statement.name, []).extend(syntax.names_in(line.statement.value))
        found: set[str] = set()
        pending = [name for expression in expressions for name in syntax.names_in(expression)]
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending.extend(needs.get(name, ()))
        return found

    @cached_property
    def _known_spreads(self) -> set[str]:
        """The names with a Known value that goes into a spread, and the named constants that give that value."""
        arguments = (argument for _, part in _distributions(self.lines) for argument in part.arguments)
        spreads = self.feeding((value for field, value in arguments if field.domain is POSITIVE), priors=False)
        known = [line.statement for line in self.lines if line.distribution and line.distribution.name == "Known"]
        sides = (side for each in known if each.name in spreads for side in (each.target, each.value))
        return {name for side in sides for name in syntax.names_in(side)}

    def pools(self, control: Control) -> bool:
        """Whether this is a spread of exactly Known(0), which changes the model's shape."""
        return control.value == 0 and self.line(control.line).statement.name in self._known_spreads

    @cached_property
    def _by_number(self) -> dict[int, Line]:
        return {line.number: line for line in self.lines}

    def line(self, number: int) -> Line:
        return self._by_number[number]

    def defining(self, name: str) -> Line:
        """The line that gives a name its meaning. One that is defined with = may also be observed."""
        return min(
            (line for line in self.lines if line.statement.name == name), key=lambda line: bool(line.distribution)
        )

    def source(self, line: int, span: Span) -> str:
        return split_lines(self.text)[line - 1][span[0] : span[1]]

    def right_side(self, line: int) -> str:
        """What stands after the ~ or =, as it was typed."""
        return self.source(line, self.line(line).statement.value.span)

    def rewritten(self, changes: Mapping[Place, str]) -> str:
        """The text with some parts replaced, and everything else as the user typed it."""
        lines = split_lines(self.text)
        for (number, (start, end)), new in sorted(changes.items(), reverse=True):
            lines[number - 1] = lines[number - 1][:start] + new + lines[number - 1][end:]
        return "\n".join(lines)


def split_lines(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Give this line's number to any error that lacks one."""
    try:
        yield
    except ModelError as error:
        raise error if error.line else type(error)(error.reason, number, error.span, error.cell) from None


@lru_cache(maxsize=32)
def read_script(text: str) -> Script:
    if len(text) > MOST_CHARACTERS:
        raise ModelError(f"The model has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    lines: list[Line] = []
    for number, source in enumerate(split_lines(text), 1):
        with on_line(number):
            if statement := parse_line(source):
                distribution = read_distribution(statement.value) if statement.relation == "~" else None
                lines.append(Line(number, statement, distribution))
        if len(lines) > MOST_STATEMENTS:
            raise ModelError(f"The model has more than {MOST_STATEMENTS:,} statements, which is the limit.")
    if not lines:
        raise ModelError("The model is empty. Start with a prior, such as mu ~ Normal(0, 10).")
    return Script(text, tuple(lines), tuple(sorted(_controls(lines), key=lambda control: control.place)))


def _distributions(lines: tuple[Line, ...] | list[Line]) -> Iterator[tuple[Line, Written]]:
    return ((line, part) for line in lines if line.distribution for part in line.distribution.parts())


def _controls(lines: list[Line]) -> Iterator[Control]:
    as_arguments: dict[str, list[Field]] = {}
    for line, part in _distributions(lines):
        for field, value in part.arguments if part.name != "Censored" else ():
            if isinstance(value, syntax.Name):
                as_arguments.setdefault(value.name, []).append(field)
            elif _is_constant(value):
                yield _control(line, value, field)

    sides = (side for line in lines for side in (line.statement.target, line.statement.value))
    uses = Counter(name for side in sides for name in syntax.names_in(side))
    for line in lines:
        name, value = line.statement.name, line.statement.value
        if name in as_arguments and line.distribution is None and _is_constant(value):
            # Used in any other way, the number might shape the data, which are prepared only once.
            if uses[name] == len(as_arguments[name]) + 1:
                narrowest = next((field for field in as_arguments[name] if field.domain is not REAL), None)
                yield _control(line, value, replace(narrowest or as_arguments[name][0], name=name))


def _is_constant(expression: Expression) -> bool:
    other = syntax.Name | syntax.Index | syntax.Text | syntax.ListOf
    return not any(isinstance(part, other) for part, _ in syntax.descend(expression))


def _control(line: Line, expression: Expression, field: Field) -> Control:
    with on_line(line.number):
        return Control(line.number, expression.span, field, float(Scope(Table()).number(expression).node.value))
