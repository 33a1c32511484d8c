"""One-way ANOVA (Rouder et al., 2012) and regression (Liang et al., 2008), which are both mixtures of g-priors."""

import math
from collections.abc import Callable

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.bayes_factors.base import NoBayesFactor, log_integral

ANOVA_SCALE = 0.5
REGRESSION_SCALE = math.sqrt(2) / 4


def _over_g(log_given: Callable[[Array], Array], scale: float, count: float, signal: float) -> float:
    """Average a Bayes factor over g ~ InverseGamma(1/2, scale^2 / 2). The data favour a g of about `signal`."""
    centre = 2 * math.log(scale) - math.log(2)
    favoured = math.log(signal + 1 / count)

    def log_height(log_g: Array) -> Array:
        return log_given(np.exp(log_g)) + (centre - log_g) / 2 - np.exp(centre - log_g)

    low, high = centre - math.log(count + 100) - 2, max(centre, favoured) + 40
    return log_integral(log_height, low, high, [(centre, 1.0), (favoured, 1.0)]) - math.log(math.pi) / 2


def anova_test(sizes: Array, means: Array, sds: Array, scale: float = ANOVA_SCALE) -> float:
    """From each group's size, mean and sd. Empty groups are passed over, and so is the sd of a group of one."""
    sizes, means, sds = sizes[sizes > 0], means[sizes > 0], np.where(sizes > 1, sds, 0.0)[sizes > 0]
    if len(sizes) < 2:
        raise NoBayesFactor("It takes at least two groups with data.")
    if (count := float(sizes.sum())) == len(sizes):
        raise NoBayesFactor("No group has more than one value, so the spread within groups is unknown.")
    if not (unit := float(sds.max())) > 0:
        raise NoBayesFactor("The values do not vary within the groups, so there is no spread to judge them by.")
    means = (means - sizes @ means / count) / unit
    within, between = float((sizes - 1) @ (sds / unit) ** 2), float(sizes @ means**2)
    # Groups of one size have one weight, so thousands of groups cost no more than a few.
    size, which, many = np.unique(sizes, return_inverse=True, return_counts=True)
    middle = np.bincount(which, means) / many
    scatter = np.bincount(which, (means - middle[which]) ** 2)

    def log_given(g: Array) -> Array:
        weights = size / (1 + g[..., None] * size)
        weight = weights @ many
        grand = weights @ (many * middle) / weight
        left = (weights * (scatter + many * (middle - grand[..., None]) ** 2)).sum(axis=-1)
        volume = np.log1p(g[..., None] * size) @ many + np.log(weight / count)
        return np.asarray(-volume / 2 - (count - 1) / 2 * (np.log1p(left / within) - math.log1p(between / within)))

    return _over_g(log_given, scale, count, between / within)


def regression_test(n: float, predictors: int, r_squared: float, scale: float = REGRESSION_SCALE) -> float:
    """Against the intercept alone. That of one model against another is the difference between theirs."""
    if not predictors:
        return 0.0
    if n < predictors + 2:
        raise NoBayesFactor(f"It takes at least {predictors + 2:,} rows to test this many predictors.")
    if not (unexplained := 1 - r_squared) > 0:
        raise NoBayesFactor("The predictors fit the outcome exactly, which leaves no spread to judge them by.")

    def log_given(g: Array) -> Array:
        gain = np.log1p(n * g * r_squared / (1 + n * g * unexplained))
        return np.asarray((n - 1) / 2 * gain - predictors / 2 * np.log1p(n * g))

    return _over_g(log_given, scale, n, max(r_squared, 0) / unexplained)
