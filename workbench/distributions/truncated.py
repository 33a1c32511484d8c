"""A distribution cut off at one or both ends, and one whose observations are cut off."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.distributions.base import (
    ABOVE_ALL,
    BELOW_ALL,
    ZERO,
    Distribution,
    where_exists,
)
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.mixture import Mixture
from workbench.distributions.moments import integrated_moments
from workbench.distributions.uniform import Bounded, Known
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Truncated(Bounded):
    inner: Distribution

    help = "Truncated(D, lower=, upper=): D, restricted to a range and scaled up to match."

    @property
    def discrete(self) -> bool:
        return self.inner.discrete

    @property
    def takes_ends(self) -> bool:
        return self.inner.takes_ends or self.lower is not BELOW_ALL

    def support(self) -> tuple[Node, Node]:
        lower, upper = self.inner.support()
        first, last = (-f.floor(-self.lower), f.floor(self.upper)) if self.discrete else (self.lower, self.upper)
        return _tighter(f.maximum, lower, first, BELOW_ALL), _tighter(f.minimum, upper, last, ABOVE_ALL)

    def conditions(self) -> list[tuple[Node, str]]:
        in_order = f.less_equal if self.discrete else f.less
        return [(in_order(*self.support()), "the range must hold some possible values"), *self.inner.conditions()]

    @property
    def _excluded_up_to(self) -> Node:
        return -f.floor(-self.lower) - 1 if self.discrete and self.lower is not BELOW_ALL else self.lower

    def _log_mass(self, start: Node, end: Node) -> Node:
        """log P(start < X <= end), from whichever tail keeps the digits."""
        inner = self.inner
        if start is BELOW_ALL:
            return ZERO if end is ABOVE_ALL else inner.log_cdf_anywhere(end)
        if end is ABOVE_ALL:
            return inner.log_survival_anywhere(start)
        if isinstance(inner, LocationScale):
            # By symmetry an upper tail is a lower one, which halves the costly calls.
            first, last = ((x - inner.location) / inner.scale for x in (start, end))
            high = f.less(0, first)
            larger = inner.standard_log_cdf(f.select(high, -first, last))
            smaller = inner.standard_log_cdf(f.select(high, -last, first))
        else:
            under_start, over_start = inner.log_cdf_anywhere(start), inner.log_survival_anywhere(start)
            high = f.less(over_start, under_start)
            larger = f.select(high, over_start, inner.log_cdf_anywhere(end))
            smaller = f.select(high, inner.log_survival_anywhere(end), under_start)
        return larger + f.log1mexp(f.minimum(f.gap(smaller, larger), 0.0))

    def _log_kept(self) -> Node:
        return self._log_mass(self._excluded_up_to, self.upper)

    def _renormalised(self, log_part: Node) -> Node:
        # Where the kept mass underflows, the result would be plus infinity, from which no sampler returns.
        kept = self._log_kept()
        return log_part - f.select(f.equal(kept, -math.inf), math.inf, kept)

    def log_density(self, x: Node) -> Node:
        return self._renormalised(self.inner.log_density(x))

    def log_density_anywhere(self, x: Node) -> Node:
        return self._renormalised(self.anywhere(self.inner.log_density_anywhere, x, -math.inf, -math.inf))

    def log_cdf(self, x: Node) -> Node:
        return self._renormalised(self._log_mass(self._excluded_up_to, x))

    def log_survival(self, x: Node) -> Node:
        return self._renormalised(self._log_mass(x, self.upper))

    def quantile(self, probability: Any) -> Array:
        inner, kept = self.inner, np.exp(self._log_kept().value)
        lower, upper = (end.value for end in self.support())
        if self.discrete or (kept < 1e-280).any():
            return super().quantile(probability)
        before = inner.cdf(lower)
        if isinstance(inner, LocationScale):
            # An upper tail is the mirror image of a lower one, where small chances keep their digits.
            high, after = before > 0.5, np.exp(inner.log_survival(self.upper).value)
            chance = np.where(high, after + kept * (1 - np.asarray(probability)), before + kept * probability)
            distance = inner.scale.value * inner.standard_quantile(np.minimum(chance, 1))
            found = inner.location.value + np.where(high, -distance, distance)
        elif (kept < 1e-4 * before).any():
            return super().quantile(probability)
        else:
            found = inner.quantile(np.minimum(before + kept * probability, 1))
        return np.asarray(np.clip(found, lower, upper))

    def moments(self) -> tuple[Array, Array]:
        if isinstance(self.inner, Mixture):
            return self._as_mixture(self.inner).moments()
        lower, upper = (end.value for end in self.support())
        bounded = np.isfinite(lower) & np.isfinite(upper)
        mean, variance = integrated_moments(self)
        whole_mean, whole_variance = self.inner.moments()
        return (
            where_exists(bounded | ~np.isnan(whole_mean), mean),
            where_exists(bounded | ~np.isnan(whole_variance), variance),
        )

    def _as_mixture(self, inner: Mixture) -> Mixture:
        """Each component cut off by itself: a mixture's quantiles jump, which no rule of integration survives."""
        weights: list[Node] = []
        parts: list[Distribution] = []
        for weight, component in zip(inner.weights, inner.components, strict=True):
            cut = Truncated(self.lower, self.upper, component)
            log_share = cut._log_mass(self._excluded_up_to, self.upper)
            weights.append(weight * f.exp(self._renormalised(log_share)))
            parts.append(component if isinstance(component, Known) else cut)
        return Mixture(tuple(weights), tuple(parts))


def _tighter(choose: Callable[..., Node], first: Node, second: Node, absent: Node) -> Node:
    return second if first is absent else first if second is absent else choose(first, second)


@dataclass(frozen=True, eq=False)
class Censored(Distribution):
    """Where a flag is 1, the true value is only known to be at least (right) or at most (left) the one given."""

    inner: Distribution
    right: Node
    left: Node

    help = "Censored(D, right=flag): where the flag is 1, the true value is at least the one recorded."

    @property
    def discrete(self) -> bool:
        return self.inner.discrete

    @property
    def takes_ends(self) -> bool:
        return self.inner.takes_ends

    def support(self) -> tuple[Node, Node]:
        return self.inner.support()

    def conditions(self) -> list[tuple[Node, str]]:
        return [(f.less(self.right + self.left, 2), "a row cannot be censored on both sides"), *super().conditions()]

    def log_density(self, x: Node) -> Node:
        terms = [f.weigh(1 - self.right - self.left, self.inner.log_density(x))]
        if self.right is not ZERO:
            at_least = self.inner.log_survival_anywhere(x - 1) if self.discrete else self.inner.log_survival(x)
            terms.append(f.weigh(self.right, at_least))
        if self.left is not ZERO:
            terms.append(f.weigh(self.left, self.inner.log_cdf(x)))
        return f.add_all(terms)
