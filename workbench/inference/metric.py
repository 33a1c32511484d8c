"""The linear map that makes a posterior roughly round, and its estimate from draws and gradients together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.expressions.operations import Array

MOST_DENSE = 250
_NONE = np.empty(0)
# A direction whose variance is within this factor of 1 is not worth a correction at every step.
_ROUND_ENOUGH = 2.0
# The variance, in any coordinate, of a slope's departure from a standard normal's.
_ROUND_MISS = 0.08


@dataclass(frozen=True, eq=False)
class Metric:
    """A matrix A, with A A' near the posterior covariance: `dense`, or diag(scale) (I + rows' diag(stretch) rows)."""

    scale: Array
    rows: Array
    stretch: Array
    dense: Array | None = None

    @classmethod
    def diagonal(cls, scale: Array) -> Metric:
        return cls(scale, np.empty((0, len(scale))), _NONE)

    @classmethod
    def full(cls, matrix: Array) -> Metric:
        return cls(_NONE, np.empty((0, len(matrix))), _NONE, matrix)

    @classmethod
    def low_rank(cls, scale: Array, variances: Array, directions: Array) -> Metric:
        kept = np.abs(np.log(variances)) > np.log(_ROUND_ENOUGH)
        return cls(scale, np.ascontiguousarray(directions[:, kept].T), np.sqrt(variances[kept]) - 1)

    @cached_property
    def packed(self) -> tuple[Array, Array, Array]:
        """For the kernels, padded with zeros to a multiple of four. A dense one is its columns, then its rows."""
        size = self.rows.shape[1]
        wide = -(-size // 4) * 4
        scale, rows = np.zeros(wide), np.zeros((len(self.rows) if self.dense is None else 2 * wide, wide))
        if self.dense is None:
            scale[:size], rows[:, :size] = self.scale, self.rows
        else:
            rows[:size, :size], rows[wide : wide + size, :size] = self.dense.T, self.dense
        return scale, rows, self.stretch

    def matrix(self) -> Array:
        return self.moves(np.eye(self.rows.shape[1])).T if self.dense is None else self.dense

    def _bent(self, vectors: Array, stretch: Array) -> Array:
        return np.asarray(vectors + ((vectors @ self.rows.T) * stretch) @ self.rows)

    def moves(self, whitened: Array) -> Array:
        """A z, for each row z."""
        return self.scale * self._bent(whitened, self.stretch) if self.dense is None else whitened @ self.dense.T

    def whiten(self, moves: Array) -> Array:
        if self.dense is None:
            return self._bent(moves / self.scale, 1 / (1 + self.stretch) - 1)
        try:
            return np.linalg.solve(self.dense, moves.T).T
        except np.linalg.LinAlgError:
            # Draws that run off along an endless ridge can flatten the metric altogether.
            return np.asarray(moves @ np.linalg.pinv(self.dense).T)

    def gradients(self, slopes: Array) -> Array:
        """The gradients that gave these whitened slopes."""
        assert self.dense is None
        return np.asarray(self._bent(slopes, 1 / (1 + self.stretch) - 1) / self.scale)

    def log_volume(self) -> float:
        if self.dense is None:
            return float(np.log(self.scale).sum() + np.log1p(self.stretch).sum())
        return float(np.linalg.slogdet(self.dense)[1])

    def cheapest(self, work: int) -> Metric:
        """A low-rank form of a dense metric, where applying the whole would cost more than the density does."""
        matrix = self.dense
        if matrix is None or matrix.size <= max(256, work // 4):
            return self
        scale = np.sqrt(np.linalg.norm(matrix, axis=1) / np.linalg.norm(np.linalg.inv(matrix), axis=0))
        variances, directions = np.linalg.eigh((matrix / scale[:, None]) @ (matrix / scale[:, None]).T)
        if not variances[0] > 1e-10 * variances[-1]:
            return self
        lighter = Metric.low_rank(scale, variances, directions)
        return lighter if 2 * len(lighter.stretch) < len(matrix) else self


def is_round(metric: Metric, points: Array, slopes: Array) -> bool:
    """Whether the metric makes the posterior look standard normal, where every slope points straight back home."""
    moves = (points - points.mean(axis=(0, 1))).reshape(-1, points.shape[-1])
    with np.errstate(all="ignore"):
        misses = (metric.whiten(moves) + slopes.reshape(moves.shape)).var(axis=0)
    # The largest of very many noisy estimates is larger, and a large model's metric is rougher.
    return bool(misses.max() < _ROUND_MISS * (1.5 if len(misses) > MOST_DENSE else 1))


def _matching(moves: Array, slopes: Array) -> Array:
    """R such that S = R R' solves S cov(slopes) S = cov(moves). For a normal posterior S is exactly its covariance."""
    floor = 1e-6 * np.eye(moves.shape[1])
    spread, steepness = (part.T @ part / len(part) + floor for part in (moves, slopes))
    root = np.linalg.cholesky(steepness)
    values, vectors = np.linalg.eigh(root.T @ spread @ root)
    return np.asarray(np.linalg.solve(root.T, vectors * np.maximum(values, 1e-16) ** 0.25))


def _leading(rows: Array, count: int) -> Array:
    _, vectors = np.linalg.eigh(rows @ rows.T)
    return np.asarray(rows.T @ vectors[:, -count:])


def estimate(metric: Metric, points: Array, slopes: Array, work: int) -> Metric:
    """A better metric from (chain, draw, coordinate) arrays, after Seyboldt, Carlson and Carpenter (2026).

    Each chain is centred by itself, so chains in different modes do not stretch the estimate.
    """
    size = points.shape[-1]
    with np.errstate(all="ignore"):
        moves, slopes = ((part - part.mean(axis=1, keepdims=True)).reshape(-1, size) for part in (points, slopes))
        whitened = metric.whiten(moves)
        ratio = (np.square(whitened).sum(axis=0) / np.square(slopes).sum(axis=0)) ** 0.25
    if not np.isfinite(whitened).all() or not np.abs(slopes).max() < 1e100 or not np.abs(whitened).max() < 1e100:
        return metric
    # A gradient that never changes, as between kinks or on a flat prior, says nothing about the scale.
    informative = (ratio > 1e-4) & (ratio < 1e4)
    try:
        if size > MOST_DENSE:
            return _estimate_low_rank(moves, metric.gradients(slopes)) if informative.all() else metric
        if len(moves) < 2 * size:
            return metric
        if not informative.all():
            slopes = np.where(informative, slopes, -whitened / np.maximum(whitened.var(axis=0), 1e-4))
        return Metric.full(metric.matrix() @ _matching(whitened, slopes)).cheapest(work)
    except np.linalg.LinAlgError:
        return metric


def estimate_from_draws(metric: Metric, points: Array) -> Metric:
    """For a density with jumps or walls, whose gradient says little about its width."""
    size = points.shape[-1]
    with np.errstate(all="ignore"):
        whitened = metric.whiten((points - points.mean(axis=1, keepdims=True)).reshape(-1, size))
        spread = whitened.T @ whitened / len(whitened)
    if not np.isfinite(spread).all() or not spread.trace() > 0:
        return metric
    # Few moves may have been accepted, so the estimate leans a little on the earlier metric.
    spread += 0.02 * np.diag(np.diag(spread)) + 1e-4 * np.eye(size) * np.diag(spread).mean()
    return Metric.full(metric.matrix() @ np.linalg.cholesky(spread))


def _estimate_low_rank(moves: Array, gradients: Array) -> Metric:
    scale = np.sqrt(moves.std(axis=0) / gradients.std(axis=0))
    stride = -(-len(moves) // 160)
    moves, gradients = moves[::stride] / scale, gradients[::stride] * scale
    count = max(1, len(moves) // 10)
    span, _ = np.linalg.qr(np.hstack([_leading(moves, count), _leading(gradients, count)]))
    directions, roots, _ = np.linalg.svd(_matching(moves @ span, gradients @ span))
    return Metric.low_rank(scale, roots**2, span @ directions)
