"""Find the arguments that give a family stated quantiles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from workbench.distributions.base import Distribution, Domain, Form
from workbench.distributions.uniform import Known, Uniform
from workbench.expressions.graph import data
from workbench.expressions.operations import Array

# For a normal distribution, the mean and one sd above it.
CENTRE, SHOULDER = 0.5, float(special.ndtr(1))


def stretch(values: Array, low: float, high: float) -> Array:
    """Onto the whole line, from a range that is the line, the positive numbers, 0 to 1, or -1 to 1."""
    with np.errstate(all="ignore"):
        if low == -1:
            return np.asarray(np.arctanh(values))
        return np.asarray(values if low != 0 else special.logit(values) if high == 1 else np.log(values))


def unstretch(values: Array, low: float, high: float) -> Array:
    with np.errstate(all="ignore"):
        if low == -1:
            return np.asarray(np.tanh(values))
        return np.asarray(values if low != 0 else special.expit(values) if high == 1 else np.exp(values))


@dataclass(frozen=True)
class Belief:
    """A family in one of its forms, with a number for each field."""

    family: type[Distribution]
    form: Form
    values: tuple[float, ...]

    @classmethod
    def usual(cls, family: type[Distribution], form: Form) -> Belief:
        return cls(family, form, tuple(field.usual for field in form.fields))

    @cached_property
    def distribution(self) -> Distribution:
        return self.family(*self.form.convert(*map(data, self.values)))

    @cached_property
    def valid(self) -> bool:
        pairs = zip(self.form.fields, self.values, strict=True)
        in_range = all(field.domain.contains(value) for field, value in pairs)
        sensible = in_range and all(condition.value for condition, _ in self.distribution.conditions())
        return sensible and bool(np.isfinite(self.marks()).all())

    @property
    def chances(self) -> tuple[float, ...]:
        """The quantiles that pin it down, which are also where its handles sit."""
        if not self.distribution.proper:
            return ()
        free = sum(not field.held for field in self.form.fields)
        return (0.0, 1.0) if self.family is Uniform else (CENTRE, SHOULDER)[:free]

    def marks(self) -> Array:
        return self._marks.copy()

    @cached_property
    def _marks(self) -> Array:
        return self.distribution.quantile(np.array(self.chances)) if self.chances else np.empty(0)

    @property
    def _range(self) -> tuple[float, float]:
        lower, upper = self.distribution.support()
        return (-np.inf, np.inf) if self.family in (Uniform, Known) else (float(lower.value), float(upper.value))

    def dragged(self, handle: int, to: float) -> Belief:
        """The centre handle carries the other with it; any other moves alone."""
        marks = stretch(self.marks(), *self._range)
        if not np.isfinite(marks).all():
            return self
        shift = stretch(np.asarray(to), *self._range) - marks[handle]
        marks[slice(None) if self.chances[handle] == CENTRE else handle] += shift
        if len(marks) == 2 and self.family is not Uniform and marks[1] < marks[0]:
            marks[1] = 2 * marks[0] - marks[1]
        return self.matched(unstretch(marks, *self._range)) or self

    def matched(self, marks: Sequence[float] | Array) -> Belief | None:
        """The same family and form with these quantiles at its `chances`; None if it cannot have them."""
        wanted = stretch(np.array(marks, dtype=float), *self._range)
        if not np.isfinite(wanted).all() or (np.diff(wanted) <= 0).any():
            return None
        places = [place for place, field in enumerate(self.form.fields) if not field.held]
        domains: list[Domain] = [self.form.fields[place].domain for place in places]
        bounded = np.array([domain.low > -np.inf for domain in domains])

        def belief_at(point: Array) -> Belief:
            values = list(self.values)
            for place, domain, free in zip(places, domains, point, strict=True):
                values[place] = float(unstretch(free, domain.low, domain.high))
            return Belief(self.family, self.form, tuple(values))

        def shape(stretched: Array) -> Array:
            # The gap is matched by its log, which is nearly linear in the log of a spread.
            with np.errstate(all="ignore"):
                return np.array([stretched[0], *np.log(np.diff(stretched))])

        def miss(point: Array) -> Array:
            return np.asarray(shape(stretch(belief_at(point).marks(), *self._range)) - shape(wanted))

        if self.family in (Uniform, Known):
            return belief_at(wanted)
        gap = float(np.diff(wanted)[0]) if len(wanted) == 2 else 1.0
        point = np.array(
            [
                stretch(np.asarray(self.values[at]), each.low, each.high)
                for at, each in zip(places, domains, strict=True)
            ]
        )
        point[~bounded] = wanted[0]
        for _ in range(200):
            missed = miss(point)
            if not np.isfinite(missed).all():
                return None
            if abs(missed[0]) < 1e-7 * gap + 1e-14 * abs(wanted[0]) and np.abs(missed[1:]).sum() < 1e-6:
                return belief_at(point)
            steps = np.diag(np.where(bounded, 1e-4, 1e-3 * gap))
            slopes = np.array([(miss(point + step) - missed) / step.sum() for step in steps]).T
            if not np.isfinite(slopes).all() or not np.linalg.det(slopes):
                return None
            change = -np.linalg.solve(slopes, missed)
            point = point + change / max(1.0, np.abs(change[bounded]).max())
        return None
