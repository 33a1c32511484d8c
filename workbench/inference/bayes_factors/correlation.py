"""The test of a Pearson correlation, with the stretched Beta prior of Ly, Verhagen and Wagenmakers (2016)."""

import math

import numpy as np
from scipy import special

from workbench.expressions.operations import Array
from workbench.inference.bayes_factors.base import NoBayesFactor, log_integral, side_of
from workbench.inference.bayes_factors.bounded import BoundedTest
from workbench.inference.bayes_factors.counts import log_beta_area, log_beta_kernel

_TERMS = np.arange(40.0)


def _log_cosh(values: Array) -> Array:
    size = np.abs(values)
    return np.where(size < 20, np.log1p(2 * np.sinh(np.minimum(size, 20) / 2) ** 2), size - math.log(2))


def _hypergeometric(n: float, values: Array) -> Array:
    """2F1(1/2, 1/2; n - 1/2; values). SciPy's overflows for a large n, where the series is short."""
    if n < 20:
        return np.asarray(special.hyp2f1(0.5, 0.5, n - 0.5, values))
    terms = np.cumprod([1.0, *((_TERMS + 0.5) ** 2 / ((_TERMS + n - 0.5) * (_TERMS + 1)))])
    return np.asarray(np.polyval(terms[terms > 1e-17][::-1], values))


def log_likelihood_ratio(z: Array, r: float, n: float) -> Array:
    """The exact density of r when the correlation is tanh(z), over that when it is 0."""
    seen = np.arctanh([r])
    series = _hypergeometric(n, (1 + r * np.tanh(z)) / 2) / _hypergeometric(n, np.array([0.5]))
    return np.asarray((n - 1.5) * (_log_cosh(seen) - _log_cosh(z - seen)) - _log_cosh(z) / 2 + np.log(series))


def _seen(r: float, n: float) -> float:
    if n < 3:
        raise NoBayesFactor("It takes at least three pairs to test a correlation.")
    if not abs(r) < 1:
        raise NoBayesFactor("The points lie exactly on a line, which leaves no scatter to judge it by.")
    return math.atanh(r)


def correlation_test_of_any_prior(r: float, n: float) -> BoundedTest:
    peak = 2 * _seen(r, n), 2 / math.sqrt(n)
    return BoundedTest((-1, 1), 0, lambda log_odds: log_likelihood_ratio(log_odds / 2, r, n), peak)


def correlation_test(r: float, n: float, a: float = 3, b: float = 3, alternative: str = "two-sided") -> float:
    """Under the alternative, (correlation + 1) / 2 is Beta(a, b)."""
    seen, believed, (least, most) = _seen(r, n), math.log(a / b) / 2, side_of(alternative)
    area = log_integral(
        lambda z: log_beta_kernel(2 * z, a, b) + log_likelihood_ratio(z, r, n),
        max(least, min(seen, believed, 0) - 25),
        min(most, max(seen, believed, 0) + 25),
        [(seen, 1 / math.sqrt(n)), (believed, min(1, math.sqrt(1 / a + 1 / b) / 2))],
    )
    return area + math.log(2) - log_beta_area(a, b, 0.5, alternative)
