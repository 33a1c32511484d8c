"""What a guess is expected to cost, and the intervals that hold a given probability."""

from functools import lru_cache
from typing import Any

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.marginals import Marginal

_FAR_CHANCES = np.geomspace(1e-14, 1e-6, 60)


def chance_within(marginal: Marginal, low: Any, high: Any) -> Array:
    """With both ends included."""
    with np.errstate(all="ignore"):
        return np.asarray(np.clip(marginal.cdf(high) - marginal.cdf(np.nextafter(low, -np.inf)), 0, 1))


def _areas_under(marginal: Marginal, low: Array, high: Array) -> Array:
    """Under the CDF, by a two-point Gauss rule, which never stands on a jump at either end."""
    points = (low + high) / 2 + np.multiply.outer(np.array([-1, 1]) / 12**0.5, high - low)
    return np.asarray(marginal.cdf(points.ravel()).reshape(points.shape).mean(axis=0) * (high - low))


@lru_cache(maxsize=2)
def _shortfalls(marginal: Marginal) -> tuple[Array, Array]:
    """Rising guesses g, each with the mean of max(g - X, 0), which is the area under the CDF up to g."""
    knots = np.concatenate([marginal.knots(), marginal.quantile(_FAR_CHANCES), [at for at, _ in marginal.atoms()]])
    knots = np.unique(knots[np.abs(knots) < 1e299])
    return knots, np.concatenate([[0], np.cumsum(_areas_under(marginal, knots[:-1], knots[1:]))])


def absolute_loss(marginal: Marginal, guesses: Array) -> Array:
    """The expected distance from each guess. The mean must exist."""
    knots, areas = _shortfalls(marginal)
    cell = np.maximum(np.searchsorted(knots, guesses, side="right") - 1, 0)
    return np.asarray(marginal.mean - guesses + 2 * (areas[cell] + _areas_under(marginal, knots[cell], guesses)))


def sliding_interval(marginal: Marginal, level: float, below: Any) -> Array:
    """The two ends of the interval that leaves this much probability below it."""
    chances = np.clip([below, np.add(below, level)], 0, 1)
    ends = np.asarray(marginal.quantile(np.where(chances > 1 - 1e-14, 1.0, chances).ravel())).reshape(chances.shape)
    return np.where(np.abs(ends) < 1e299, ends, np.copysign(np.inf, ends))


@lru_cache(maxsize=2)
def interval_widths(marginal: Marginal, level: float) -> tuple[Array, Array, float]:
    """Probabilities left below, the width for each, and the one that gives the shortest interval."""
    tried = belows = np.linspace(0, 1 - level, 201)
    found = widths = np.diff(sliding_interval(marginal, level, belows), axis=0)[0]
    for _ in range(2):
        # A tie, as under a flat top, goes to the middle.
        tied = np.flatnonzero(found <= found.min() * (1 + 1e-12))
        best = tied[len(tied) // 2]
        tried = np.linspace(tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)], 21)
        found = np.diff(sliding_interval(marginal, level, tried), axis=0)[0]
    tied = np.flatnonzero(found <= found.min() * (1 + 1e-12))
    return belows, widths, float(tried[tied[len(tied) // 2]])
