"""Quantiles from a CDF alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.expressions.operations import Array

_SIGN = np.uint64(1 << 63)


def _rank(number: Any) -> Array:
    """Doubles as whole numbers in the same order, so that halving a range halves its digits at any scale."""
    bits = np.array(number, dtype=float).view(np.uint64)
    return np.where(bits & _SIGN, ~bits, bits | _SIGN)


def _number(rank: Array) -> Array:
    return np.where(rank & _SIGN, rank ^ _SIGN, ~rank).view(float)


def search_quantile(
    cdf: Callable[[Array], Array],
    probability: Any,
    low: Any,
    high: Any,
    discrete: bool = False,
    cuts: int = 0,
    resolution: float = 0.0,
) -> Array:
    """The smallest x from low to high at which the CDF reaches the probability. Each round tries `cuts` points."""
    limit = 2.0**53 if discrete else 1e300
    low, high = np.maximum(low, -limit), np.minimum(high, limit)
    probability = np.asarray(probability, dtype=float)
    reached_at_once = cdf(np.broadcast_to(low, np.broadcast(low, probability).shape)) >= probability
    shape = reached_at_once.shape
    cuts = cuts or (63 if reached_at_once.size < 32 else 1)
    # A quarter of all doubles lie between 0 and 1, where no count does.
    start = np.where((low == 0) & (high >= 1), 0.5, low) if discrete else low
    below, above = (np.broadcast_to(_rank(end), shape).copy() for end in (start, high))
    steps = np.arange(1, cuts + 1, dtype=np.uint64).reshape(-1, *[1] * max(len(shape), 1))
    while True:
        open_range = np.floor(_number(above)) - np.floor(_number(below)) > 1 if discrete else above - below > 1
        if not (open_range & ~reached_at_once & (_number(above) - _number(below) > resolution)).any():
            break
        width = np.maximum((above - below) // np.uint64(cuts + 1), np.uint64(1))
        trials = np.minimum(below + steps * width, above)
        reached = cdf(_number(trials)) >= probability
        above = np.where(reached, trials, above).min(axis=0).reshape(shape)
        below = np.where(~reached & (trials < above), trials, below).max(axis=0).reshape(shape)
    found = np.floor(_number(above)) if discrete else _number(above)
    return np.where(reached_at_once, low, found)
