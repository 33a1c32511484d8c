"""The mean and variance of a distribution that has no formula for them.

Each rule gives values and their probabilities along a new first axis.
"""

import math

import numpy as np
from scipy import special

from workbench.distributions.base import Distribution, Shape
from workbench.expressions.graph import data
from workbench.expressions.operations import Array

_MOST_BLOCKS = 2000
# Double-exponential rules, which cope with poles and infinite ends.
_STEP = 0.1
_BODY_STEPS = _STEP * np.arange(-31, 32)
_TAIL_STEPS = _STEP * np.arange(-35, 58)
# Quantiles stop at a tail area of 1e-16, and a heavy tail holds much of the variance beyond that.
_TAIL_AREA = 1e-4


def integrated_moments(distribution: Distribution) -> tuple[Array, Array]:
    """The caller decides whether they exist."""
    shape = distribution.cdf(0.0).shape
    along = (-1, *[1] * max(len(shape), 1))
    with np.errstate(all="ignore"):
        values, weights = (_blocks if distribution.discrete else _body_and_tails)(distribution, along)
        weights = weights / weights.sum(axis=0)
        values = np.where(weights > 0, values, 0.0)
        mean = (weights * values).sum(axis=0)
        variance = (weights * (values - mean) ** 2).sum(axis=0)
    return mean.reshape(shape), variance.reshape(shape)


def _blocks(distribution: Distribution, along: Shape) -> tuple[Array, Array]:
    """Single counts, and if there are too many of those, blocks that widen from the low end."""
    first = distribution.quantile(1e-13)
    span = np.maximum(distribution.quantile(1 - 1e-13) - first + 1, 1)
    count = int(np.nan_to_num(span, nan=1).max().clip(1, _MOST_BLOCKS))
    steps = np.arange(count + 1.0).reshape(along)
    widening = np.where(steps > 0, np.rint(span ** (steps / count)), 0)
    edges = first - 1 + np.minimum(np.maximum(steps, widening), span)
    return (edges[:-1] + 1 + edges[1:]) / 2, np.diff(distribution.cdf(edges), axis=0)


def _body_and_tails(distribution: Distribution, along: Shape) -> tuple[Array, Array]:
    """The body by its quantiles, and each endless tail by its density."""
    below, above = (_TAIL_AREA * np.isinf(end.value) for end in distribution.support())
    steps = _BODY_STEPS.reshape(along)
    chances = special.expit(math.pi * np.sinh(steps))
    rules = [
        (
            distribution.quantile(below + (1 - below - above) * chances),
            (1 - below - above) * _STEP * math.pi * np.cosh(steps) * chances * (1 - chances),
        )
    ]
    steps = _TAIL_STEPS.reshape(along)
    for area, start_chance, further_chance in (
        (below, _TAIL_AREA, _TAIL_AREA / 2),
        (above, 1 - _TAIL_AREA, 1 - _TAIL_AREA / 2),
    ):
        if area.any():
            start = distribution.quantile(start_chance)
            reach = (distribution.quantile(further_chance) - start) * np.exp(math.pi / 2 * np.sinh(steps))
            log_width = np.log(np.abs(reach) * _STEP * math.pi / 2 * np.cosh(steps))
            weights = np.exp(distribution.log_density_anywhere(data(start + reach)).value + log_width)
            rules.append((start + reach, np.where(area > 0, weights, 0.0)))
    values, weights = map(np.concatenate, zip(*(np.broadcast_arrays(*rule) for rule in rules), strict=True))
    return values, np.where(np.isfinite(values), weights, 0.0)
