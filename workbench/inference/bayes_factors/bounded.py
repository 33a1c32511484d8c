"""A test of a number that has two bounds, such as a share or a correlation, under whatever prior was stated for it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from workbench.distributions import Known
from workbench.distributions.base import Distribution
from workbench.expressions.operations import Array
from workbench.inference.bayes_factors.base import NoBayesFactor, log_integral, side_of
from workbench.inference.exact import components

# Beyond these log odds, a double cannot tell a value from its bound.
_FURTHEST = 35.0


@dataclass(frozen=True)
class BoundedTest:
    """Places between the bounds are measured in log odds."""

    bounds: tuple[float, float]
    null: float
    log_likelihood_ratio: Callable[[Array], Array]
    peak: tuple[float, float]
    """The place and width of the likelihood."""

    def _place(self, values: Array) -> Array:
        low, high = self.bounds
        return np.asarray(special.logit((values.clip(low, high) - low) / (high - low)).clip(-_FURTHEST, _FURTHEST))

    def under(self, prior: Distribution, alternative: str) -> float:
        """The alternative is the prior, within the bounds and on its side, and less any point mass on the null."""
        parts = [(weight, part) for weight, part in components(prior) if weight > 0]
        if not prior.proper:
            raise NoBayesFactor("A flat prior does not say what to expect if there is an effect. Choose a proper one.")
        if all(isinstance(part, Known) for _, part in parts):
            raise NoBayesFactor("The prior allows only fixed values. Choose one that is spread over a range.")
        weights, areas = np.log([weight for weight, _ in parts]), [self._areas(part, alternative) for _, part in parts]
        after, before = np.logaddexp.reduce(weights[:, None] + np.array(areas))
        if before == -math.inf:
            raise NoBayesFactor("The prior gives no weight to the values that are tested.")
        return float(after - before)

    def _areas(self, prior: Distribution, alternative: str) -> tuple[float, float]:
        """The logs of the prior's weight, with the likelihood ratio and without it."""
        (low, high), (least, most) = self.bounds, side_of(alternative, self.null)
        lower, upper = (float(end.value) for end in prior.support())
        ends = np.array([max(low, least, lower), min(high, most, upper)])
        if ends[0] > ends[1] or (ends == self.null).all() or (ends[0] == ends[1] and lower < upper):
            return -math.inf, -math.inf
        start, end = self._place(ends)
        if isinstance(prior, Known):
            return float(self.log_likelihood_ratio(np.array([start]))[0]), 0.0

        def log_prior(place: Array) -> Array:
            values = (low + (high - low) * special.expit(place)).clip(*ends)
            stretch = math.log(high - low) + special.log_expit(place) + special.log_expit(-place)
            return np.asarray(prior.log_densities(values.ravel()).reshape(place.shape) + stretch)

        first, middle, last = self._place(prior.quantile(np.array([0.16, 0.5, 0.84])))
        features = [self.peak, (middle, min(1.0, last - first) or 1.0)]
        after = log_integral(lambda place: log_prior(place) + self.log_likelihood_ratio(place), start, end, features)
        share = float(np.diff(prior.cdf(ends))[0])
        return after, math.log(share) if share > 1e-6 else log_integral(log_prior, start, end, features)
