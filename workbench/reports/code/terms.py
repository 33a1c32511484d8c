"""Formulas as they will be written out: unlike the engine's nodes, they keep the user's names and order."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Size:
    count: int
    name: str = ""
    """Without one, the count is written as a number."""
    levels: Levels | None = None


@dataclass(frozen=True, eq=False)
class Levels:
    name: str
    words: str
    labels: tuple[str, ...]


@dataclass(eq=False)
class Variable:
    name: str
    size: Size | None
    note: str = ""
    line: int = 0


@dataclass(eq=False, kw_only=True)
class Datum(Variable):
    """Numbers that go in the data file."""

    values: Array
    whole: bool = False
    picks_from: Size | None = None
    """Set if the values are positions in a vector, counted from 0."""


@dataclass(eq=False, kw_only=True)
class Definition(Variable):
    formula: Term
    reported: bool = False


@dataclass(frozen=True)
class Term:
    operation: str
    """An operator or a function of the model language, or a word that both writers know."""
    operands: tuple[Term, ...] = ()
    number: float = 0.0
    variable: Variable | None = None
    family: str = ""
    size: Size | None = field(default=None, compare=False)
    low: float = field(default=-math.inf, compare=False)
    high: float = field(default=math.inf, compare=False)
    """With `low`, what is known of its values. It spares the code tests that cannot fail."""

    @cached_property
    def varies(self) -> bool:
        if isinstance(self.variable, Definition):
            return self.variable.formula.varies
        if self.variable:
            return not isinstance(self.variable, Datum)
        return any(each.varies for each in self.operands)

    def variables(self) -> Iterator[Variable]:
        if self.variable:
            yield self.variable
        for each in self.operands:
            yield from each.variables()

    def __add__(self, other: Term | float) -> Term:
        return other if self == ZERO and isinstance(other, Term) else self if other == ZERO else call("+", self, other)

    def __radd__(self, other: float) -> Term:
        return call("+", other, self)

    def __sub__(self, other: Term | float) -> Term:
        return self if other == ZERO else call("-", self, other)

    def __rsub__(self, other: float) -> Term:
        return call("-", other, self)

    def __mul__(self, other: Term | float) -> Term:
        return other if self == ONE and isinstance(other, Term) else call("*", self, other)

    def __truediv__(self, other: Term | float) -> Term:
        return call("/", self, other)

    def __rtruediv__(self, other: float) -> Term:
        return call("/", other, self)

    def __pow__(self, other: float) -> Term:
        return call("^", self, other)

    def __neg__(self) -> Term:
        return literal(-self.number) if self.operation == "number" else call("negate", self)


def literal(number: float) -> Term:
    return Term("number", number=number, low=number, high=number)


def named(variable: Variable) -> Term:
    return Term("name", variable=variable, size=variable.size)


def call(operation: str, *operands: Term | float) -> Term:
    """An operation that goes element by element."""
    terms = tuple(each if isinstance(each, Term) else literal(each) for each in operands)
    return Term(operation, terms, size=next((each.size for each in terms if each.size), None))


def repeated(term: Term, size: Size | None) -> Term:
    return Term("repeat", (term,), size=size) if size and not term.size else term


ZERO, ONE, IMPOSSIBLE = literal(0), literal(1), literal(-math.inf)
