"""Climb a log density by limited-memory BFGS (Nocedal 1980), in whitened coordinates."""

import math

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.kernels.core import (
    PackedMetric,
    Target,
    add_multiple,
    copy,
    copy_exactly,
    dot,
    evaluate,
    kernel,
    move,
    padded,
    step,
)

_MEMORY = 12


@step
def _direction(slope: Array, moves: Array, changes: Array, shares: Array, count: int, direction: Array) -> None:
    """The two-loop recursion: the slope, times the inverse curvature that the last moves imply."""
    copy(slope, direction)
    oldest = max(0, count - _MEMORY)
    for number in range(count - 1, oldest - 1, -1):
        k = number % _MEMORY
        shares[k] = dot(moves[k], direction) / dot(moves[k], changes[k])
        add_multiple(direction, -shares[k], changes[k])
    k = (count - 1) % _MEMORY
    factor = dot(moves[k], changes[k]) / dot(changes[k], changes[k]) if count else 1.0
    for i in range(len(direction)):
        direction[i] *= factor
    for number in range(oldest, count):
        k = number % _MEMORY
        add_multiple(direction, shares[k] - dot(changes[k], direction) / dot(moves[k], changes[k]), moves[k])


@step
def _search(
    target: Target,
    metric: PackedMetric,
    point: Array,
    height: float,
    rise: float,
    length: float,
    work: Array,
    outputs: Array,
) -> tuple[float, float]:
    """Bisect for the weak Wolfe conditions, which also copes with kinks (Lewis and Overton 2013).

    Gives the step's length and the height there. `work` holds the direction, then the best point and slope.
    """
    direction, best_point, best_slope, trial_point, trial_slope = work[0], work[1], work[2], work[3], work[4]
    short, long, best = 0.0, math.inf, height
    for _ in range(60):
        move(metric, point, length, direction, trial_point)
        reached = evaluate(target, metric, trial_point, trial_slope, outputs)
        onward = dot(trial_slope, direction)
        if height + 1e-4 * length * rise <= reached < math.inf and abs(onward) < math.inf:
            short, best = length, reached
            copy(trial_point, best_point)
            copy(trial_slope, best_slope)
            if onward <= 0.7 * rise:
                break
        else:
            long = length
        if long == math.inf:
            length *= 4
        elif long - short < 1e-3 * long or long * rise < 1e-15 * abs(height):
            break
        else:
            length = 0.5 * (short + long) if short else 0.25 * long
    return short, best


@kernel
def climb(target: Target, metric: PackedMetric, points: Array, most_steps: int, tolerance: float, stop: Array) -> Array:
    """Move each row of points uphill, until a step promises less than the tolerance. Gives the log densities."""
    size = padded(points.shape[1])
    moves, changes, shares = np.empty((_MEMORY, size)), np.empty((_MEMORY, size)), np.empty(_MEMORY)
    slope, work, outputs = np.zeros(size), np.zeros((5, size)), np.zeros(size + 1)
    heights, direction = np.empty(len(points)), work[0]
    for row in range(len(points)):
        point, count = np.zeros(size), 0
        copy_exactly(points[row], point, target[3])
        height = evaluate(target, metric, point, slope, outputs)
        for _ in range(most_steps):
            _direction(slope, moves, changes, shares, count, direction)
            rise = dot(slope, direction)
            if not tolerance < rise < math.inf or not abs(height) < 1e200 or stop[0]:
                break
            first_try = 1.0 if count else min(1.0, 3 / math.sqrt(rise))
            length, height = _search(target, metric, point, height, rise, first_try, work, outputs)
            if length == 0:
                break
            if dot(work[2], direction) < rise:
                k, count = count % _MEMORY, count + 1
                for i in range(size):
                    moves[k, i], changes[k, i] = length * direction[i], slope[i] - work[2, i]
            copy(work[1], point)
            copy(work[2], slope)
        copy_exactly(point, points[row], target[3])
        heights[row] = height
    return heights
