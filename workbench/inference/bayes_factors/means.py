"""The t-tests of Rouder et al. (2009), with the informed priors of Gronau, Ly and Wagenmakers (2020)."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from workbench.expressions.operations import Array
from workbench.inference.bayes_factors.base import NoBayesFactor, log_integral, side_of

# The trapezoid rule, in standard deviations from a peak. Its steps lengthen into the long left tail.
_STEPS = np.arange(-36, 19) * 0.1
_OFFSETS, _WEIGHTS = 4 * np.sinh(_STEPS), np.cosh(_STEPS)


@dataclass(frozen=True)
class EffectPrior:
    """A Student-t prior on the effect in standard deviations: Cauchy with 1 degree of freedom, normal with infinity."""

    location: float = 0.0
    scale: float = math.sqrt(0.5)
    df: float = 1.0

    def log_density(self, offset: Array) -> Array:
        """At a distance from its location."""
        squares = (offset / self.scale) ** 2
        if self.df == math.inf:
            return -squares / 2 - math.log(self.scale * math.sqrt(2 * math.pi))
        constant = math.log(self.scale * math.sqrt(self.df)) + float(special.betaln(0.5, self.df / 2))
        return np.asarray(-(self.df + 1) / 2 * np.log1p(squares / self.df) - constant)

    def log_share(self, alternative: str) -> float:
        if alternative == "two-sided":
            return 0.0
        distance = self.location / self.scale * (1 if alternative == "greater" else -1)
        if self.df == math.inf:
            return float(special.log_ndtr(distance))
        if not (share := special.stdtr(self.df, distance)) > 1e-300:
            raise NoBayesFactor("The prior gives no weight to the side that is tested.")
        return math.log(share)


def t_test(t: float, size: float, df: float, prior: EffectPrior | None = None, alternative: str = "two-sided") -> float:
    """`size` is n for one sample or for pairs, and n1 n2 / (n1 + n2) for two. With infinite `df` it is the z-test."""
    if not df >= 1 or not size > 0:
        raise NoBayesFactor("There are too few values to test.")
    if not abs(t) < 1e100:
        raise NoBayesFactor("The values do not vary, so the effect cannot be measured against their spread.")
    chosen, root = prior or EffectPrior(), math.sqrt(size)
    location, estimate, error = chosen.location, t / root, math.sqrt(1 + t * t / (2 * df)) / root

    def log_height(offset: Array) -> Array:
        return chosen.log_density(offset) + _log_likelihood_ratio((location + offset) * root, t, df)

    # Further out, the likelihood has all but vanished and the prior is falling too.
    least, most = side_of(alternative)
    low = max(least, min(location, estimate, 0) - 40 * error)
    high = min(most, max(location, estimate, 0) + 40 * error)
    features = [(0.0, chosen.scale), (estimate - location, error)]
    return log_integral(log_height, low - location, high - location, features) - chosen.log_share(alternative)


def _log_likelihood_ratio(shift: Array, t: float, df: float) -> Array:
    """The noncentral t density over the central one.

    It is exp(-shift^2 df / (2 (df + t^2))) J(shift t / sqrt(df + t^2)) / J(0), where J(a) is the integral over r > 0
    of r^df exp(-(r - a)^2 / 2). Every term is positive, so nothing cancels when t is against the shift.
    """
    if df == math.inf:
        return shift * (t - shift / 2)
    total = df + t * t
    pulled = _log_j(shift * t / math.sqrt(total), df + 1) - _log_j(np.zeros(1), df + 1)
    return np.asarray(pulled - shift**2 * df / (2 * total))


def _log_j(pull: Array, power: float) -> Array:
    """Up to a constant. It is integrated over log r, around the peak at r = sqrt(power) exp(rise)."""
    rise = np.arcsinh(pull / (2 * math.sqrt(power)))
    peak = math.sqrt(power) * np.exp(rise)
    width = 1 / np.sqrt(peak**2 + power)
    steps = width[..., None] * _OFFSETS
    growth = np.expm1(steps)
    area = np.exp(power * (steps - growth) - (peak[..., None] * growth) ** 2 / 2) @ _WEIGHTS
    return np.asarray(power * (rise - np.expm1(-2 * rise) / 2) + np.log(width * area))
