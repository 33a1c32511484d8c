"""A model as a list of steps, in the terms that Stan and PyMC have in common."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from workbench.distributions import COUNTS
from workbench.reports.code.terms import Datum, Definition, Levels, Size, Term, Variable, named

_DISCRETE = {family.__name__ for family in COUNTS}

Bounds = tuple[Term | None, Term | None]


@dataclass(frozen=True)
class Law:
    """A distribution, with the arguments of its first form. A mixture's arguments are its weights."""

    name: str
    arguments: tuple[Term, ...] = ()
    inner: tuple[Law, ...] = ()
    ends: Bounds = (None, None)
    """The limits of Truncated and Flat, or the left and right flags of Censored."""

    @property
    def discrete(self) -> bool:
        return self.name in _DISCRETE or any(each.discrete for each in self.inner)

    def terms(self) -> Iterator[Term]:
        yield from (*self.arguments, *filter(None, self.ends))
        for each in self.inner:
            yield from each.terms()


@dataclass(eq=False, kw_only=True)
class Unknown(Variable):
    law: Law
    bounds: Bounds = (None, None)
    ordered: bool = False

    @property
    def term(self) -> Term:
        lower, upper = self.bounds
        return replace(named(self), low=lower.low if lower else -math.inf, high=upper.high if upper else math.inf)


@dataclass(eq=False, kw_only=True)
class Choice(Variable):
    """Which part of a prior holds, counted from 1, where some parts are single values."""

    weights: Term
    log_weights: str
    """A name for the logs of the weights after the data."""


@dataclass(eq=False, kw_only=True)
class Factor(Variable):
    """A factor of the posterior: the density of `value`, or with no law, a log density that is given outright."""

    value: Term
    law: Law | None = None
    observed: bool = False


def terms_of(step: Variable) -> list[Term]:
    match step:
        case Definition():
            return [step.formula]
        case Unknown():
            return [*step.law.terms(), *filter(None, step.bounds)]
        case Choice():
            return [step.weights]
        case Factor():
            return [step.value, *(step.law.terms() if step.law else ())]
    return []


def with_needs(steps: Iterable[Variable]) -> list[Variable]:
    """The steps in their order, each after all that it needs."""
    done: dict[Variable, None] = {}
    pending = [(step, False) for step in reversed(list(steps))]
    while pending:
        step, ready = pending.pop()
        if ready:
            done[step] = None
        elif step not in done:
            needs = [each for term in terms_of(step) for each in term.variables()]
            pending += [(step, True), *((each, False) for each in reversed(needs))]
    return list(done)


@dataclass(frozen=True)
class Program:
    remarks: tuple[str, ...]
    """The title, and what a reader should know about the rows."""
    steps: tuple[Variable, ...]
    sizes: tuple[Size, ...]
    """Those with names."""
    levels: tuple[Levels, ...]

    def all[Step](self, kind: type[Step]) -> list[Step]:
        return [step for step in self.steps if isinstance(step, kind)]

    def data(self, first_position: int) -> dict[str, object]:
        def listed(datum: Datum) -> object:
            values = datum.values + first_position if datum.picks_from else datum.values
            return values.astype(int if datum.whole else float).tolist()

        return {datum.name: listed(datum) for datum in self.all(Datum)}
