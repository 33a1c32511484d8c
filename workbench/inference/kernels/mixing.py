"""Effective sample size and R-hat of split chains, as Vehtari et al. (2021) define them."""

import math

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.kernels.core import kernel, step


@step
def _autocovariance(halves: Array, lag: int) -> float:
    total, length = 0.0, halves.shape[1]
    for row in range(len(halves)):
        earlier, later = halves[row], halves[row, lag:]
        for i in range(length - lag):
            total += earlier[i] * later[i]
    covariance: float = total / halves.size
    return covariance


@step
def _size_and_rhat(halves: Array) -> tuple[float, float]:
    """The rows are centred in place. Lags are computed only as far as Geyer's rule reads them."""
    count, length = halves.shape
    grand_mean = between = 0.0
    for row in range(count):
        mean = 0.0
        for i in range(length):
            mean += halves[row, i] - halves[row, 0]
        mean = halves[row, 0] + mean / length
        for i in range(length):
            halves[row, i] -= mean
        step_to_mean = mean - grand_mean
        grand_mean += step_to_mean / (row + 1)
        between += step_to_mean * (mean - grand_mean) / (count - 1)
    variance = _autocovariance(halves, 0)
    within, pooled = variance * length / (length - 1), variance + between
    if not pooled > 0:
        return float(halves.size), math.nan

    even, odd = 1.0, 1 - (within - _autocovariance(halves, 1)) / pooled
    time, smallest_pair, lag = -1.0, math.inf, 1
    while lag < length - 3 and even + odd > 0:
        smallest_pair = min(smallest_pair, even + odd)
        time += 2 * smallest_pair
        even = 1 - (within - _autocovariance(halves, lag + 1)) / pooled
        odd = 1 - (within - _autocovariance(halves, lag + 2)) / pooled
        lag += 2
    time += even if even > 0 or even + odd >= 0 else 0.0
    return halves.size / max(time, 1 / math.log10(halves.size)), math.sqrt(pooled / within)


@step
def _score_ranks(ordered: Array, order: Array, scores: Array, target: Array) -> None:
    """Replace each value by the normal score of its rank. `scores` goes in half ranks, for ties."""
    first = 0
    while first < len(order):
        last = first
        while last + 1 < len(order) and ordered[last + 1] == ordered[first]:
            last += 1
        for place in range(first, last + 1):
            target[order[place]] = scores[first + last]
        first = last + 1


@step
def _quantile(ordered: Array, probability: float) -> float:
    place = probability * (len(ordered) - 1)
    below = int(place)
    quantile: float = ordered[below] + (place - below) * (ordered[below + 1] - ordered[below])
    return quantile


@kernel
def plain_mixing(points: Array) -> Array:
    """ESS and R-hat of each coordinate of (chain, draw, coordinate), without ranks: a quick first look."""
    chains, draws, size = points.shape
    half = draws // 2
    found, block = np.empty((size, 2)), np.empty((8, 2 * chains, half))
    # Eight coordinates share a cache line, so they are read together.
    for start in range(0, size, 8):
        width = min(8, size - start)
        for row in range(2 * chains):
            for i in range(half):
                for k in range(width):
                    block[k, row, i] = points[row // 2, i + (row % 2) * (draws - half), start + k]
        for k in range(width):
            found[start + k, 0], found[start + k, 1] = _size_and_rhat(block[k])
    return found


@kernel
def ranked_mixing(values: Array, order: Array, scores: Array, halves: int) -> tuple[float, float, float, float]:
    """Bulk ESS, tail ESS, the ESS of the mean, and R-hat. `values` holds the half chains end to end."""
    size = len(values)
    ordered, work = np.empty(size), np.empty(size)
    split = work.reshape((halves, size // halves))
    for place in range(size):
        ordered[place], work[place] = values[order[place]], values[place]
    for_mean, _ = _size_and_rhat(split)
    _score_ranks(ordered, order, scores, work)
    bulk, rhat = _size_and_rhat(split)

    tail = math.inf
    for probability in (0.05, 0.95):
        limit = _quantile(ordered, probability)
        for place in range(size):
            work[place] = values[place] <= limit
        tail = min(tail, _size_and_rhat(split)[0])

    # Distances from the median come in order by merging outwards from the middle.
    distances, by_distance = np.empty(size), np.empty(size, np.int64)
    median, low = 0.5 * (ordered[size // 2 - 1] + ordered[size // 2]), size // 2 - 1
    for place in range(size):
        high = low + place + 1
        if low < 0 or (high < size and ordered[high] - median < median - ordered[low]):
            distances[place], by_distance[place] = ordered[high] - median, order[high]
        else:
            distances[place], by_distance[place] = median - ordered[low], order[low]
            low -= 1
    _score_ranks(distances, by_distance, scores, work)
    return bulk, tail, for_mean, max(rhat, _size_and_rhat(split)[1])
