"""Find a peak of a density and the curvature around it, whatever the parameters' scales and correlations."""

from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.density import Density
from workbench.inference.engine import kernels
from workbench.inference.job import Job
from workbench.inference.metric import MOST_DENSE, Metric

# Differences are taken over a good part of the posterior's width, so that kinks count as curvature.
_REACH = 0.5
_LONG_VECTOR = 40


@dataclass(frozen=True, eq=False)
class Peak:
    point: Array
    height: float
    metric: Metric
    settled: bool
    """Whether the climb ended at a top with curvature in every direction."""


def climb(
    density: Density, metric: Metric, points: Array, job: Job, steps: int, tolerance: float
) -> tuple[Array, Array]:
    """Each row of points moved uphill, and the log density there."""
    points, workspace = np.array(points, order="C"), density.function.new_workspace()
    heights = kernels().climb(density.target(workspace), metric.packed, points, steps, tolerance, job.flag)
    job.check()
    return points, heights


def gradient_changes(density: Density, point: Array, moves: Array) -> Array:
    """For each row of moves, how far the gradient falls over that move, by a central difference."""
    gradients = density.function(point + np.concatenate([-moves, moves]))
    with np.errstate(all="ignore"):
        change = 0.5 * (gradients[: len(moves)] - gradients[len(moves) :])
        return np.where(np.isfinite(change[:, -1:]), change[:, :-1], np.nan)


def probes(places: list[slice], size: int) -> Array:
    """Rows of 0 and 1 that move each coordinate once. A long vector's elements rarely interact, so they share a row."""
    groups = np.arange(size)
    for place in places:
        if place.stop - place.start > _LONG_VECTOR:
            groups[place] = place.start
    return np.asarray(np.unique(groups)[:, None] == groups, dtype=float)


def rescaled(density: Density, point: Array, scale: Array) -> Array:
    """The width of the density along each coordinate."""
    pattern = probes(density.space.places(), len(point))
    walled = np.zeros(len(point), dtype=bool)
    has_walls = bool(density.model.structure.guards)
    for _ in range(16):
        changes = gradient_changes(density, point, _REACH * scale * pattern)
        with np.errstate(all="ignore"):
            curvature = np.abs(np.where(pattern, changes, 0).sum(axis=0)) * scale / _REACH
            blocked = ~np.isfinite(curvature)
            # A width that reaches a wall shrinks once; shrinking until it fits would never end on the wall itself.
            # Without walls the block is an overflow, and the width shrinks until that is gone.
            factor = np.where(
                blocked, np.where(walled, 1.0, 0.01 if has_walls else 1e-4), np.clip(curvature**-0.5, 1e-4, 1e4)
            )
        factor[curvature == 0] = 1
        walled |= blocked & has_walls
        scale = scale * factor
        if np.abs(np.log(factor)).max() < 3:
            break
    return scale


def curvature(density: Density, point: Array, matrix: Array, reach: float = _REACH) -> Array | None:
    """Minus the Hessian, in the coordinates that the matrix whitens; None if a wall is in the way."""
    with np.errstate(all="ignore"):
        found = gradient_changes(density, point, reach * matrix.T) @ matrix / reach
    return 0.5 * (found + found.T) if np.isfinite(found).all() else None


def resting_place(density: Density, point: Array, held: Array, job: Job) -> Peak:
    """For a density with no usable top: the highest point with some coordinates held, and the widths there."""
    scale, height = rescaled(density, point, np.ones(len(point))), -np.inf
    for _ in range(3):
        (point,), (height,) = climb(density, Metric.diagonal(scale * ~held), point[None], job, 100, 1e-2)
        scale = rescaled(density, point, scale)
    return Peak(point, height, Metric.diagonal(scale), False)


def find_peak(density: Density, point: Array, job: Job, metric: Metric | None = None, tolerance: float = 1e-3) -> Peak:
    size, scale, height = len(point), np.ones(len(point)), -np.inf
    steps = 100 if density.work > 100_000 else 400
    if metric is None:
        for _ in range(8):
            scale, before = rescaled(density, point, scale), height
            (point,), (height,) = climb(density, Metric.diagonal(scale), point[None], job, steps, tolerance)
            if not height - before > 1 or not height < 1e200:
                break
        metric = Metric.diagonal(scale)
    if size > MOST_DENSE:
        (point,), (last,) = climb(density, metric, point[None], job, 10 * steps, tolerance)
        return Peak(point, last, metric, bool(abs(last) < 1e200))

    # Whitening by the curvature, again and again, copes with correlations beyond a double's precision.
    for _ in range(8):
        matrix = metric.matrix()
        bend = curvature(density, point, matrix)
        if bend is None:
            break
        values, vectors = np.linalg.eigh(bend)
        metric = Metric.full(matrix @ (vectors / np.sqrt(np.clip(np.abs(values), 1e-8, 1e8))))
        before = height
        (point,), (height,) = climb(density, metric, point[None], job, steps, tolerance)
        if not abs(height) < 1e200:
            break
        if values[0] > 1e-2 and values[-1] < 1e2 and height - before < 0.5:
            return Peak(point, height, metric, True)
    return Peak(point, height, Metric.diagonal(scale), False)
