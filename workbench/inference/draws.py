"""Marginals that are made of points: random draws, or the cells of a fine grid."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from workbench.expressions.operations import Array
from workbench.expressions.ranges import EVERYTHING, Range
from workbench.inference.marginals import Interval, Marginal, densest_chances

_BINS = 512
_KERNEL_REACH = 4


def _shares(weights: Array) -> tuple[Array, Array, Array]:
    """The weights, the probability up to the middle of each, and their running total from 0."""
    totals = np.concatenate([[0], np.cumsum(weights)])
    return weights, totals[1:] - weights / 2, totals


@lru_cache(maxsize=8)
def _even_shares(count: int) -> tuple[Array, Array, Array]:
    return _shares(np.full(count, 1 / count))


class Points(Marginal):
    """Weighted values. A quantity that takes only a few whole values, such as a comparison, is discrete."""

    def __init__(self, values: Array, weights: Array | None = None, bounds: Range = EVERYTHING) -> None:
        values = values.ravel()
        # A quantity such as a log may be undefined at some points. A check says so, and the rest describe it.
        if (undefined := np.isnan(values)).any() and not undefined.all():
            values, weights = values[~undefined], None if weights is None else weights[~undefined]
        self.values, self.weights, self.bounds = values, weights, bounds

    @cached_property
    def discrete(self) -> bool:  # type: ignore[override]
        if (self.values[:8] != np.rint(self.values[:8])).any():
            return False
        middle = self.values[np.abs(self.values) < 1e15]
        return bool(len(middle) and (middle == np.rint(middle)).all())

    @cached_property
    def _table(self) -> tuple[Array, Array, Array, Array]:
        """The values in order, with their `_shares`."""
        if self.weights is None:
            return np.sort(self.values), *_even_shares(len(self.values))
        order = np.argsort(self.values)
        return self.values[order], *_shares(self.weights[order] / self.weights.sum())

    def quantile(self, probability: Any) -> Array:
        values, weights, chances, _ = self._table
        if self.discrete:
            return np.asarray(values[np.minimum(np.searchsorted(chances + weights / 2, probability), len(values) - 1)])
        return np.asarray(np.interp(probability, chances, self._finite_values))

    @cached_property
    def _finite_values(self) -> Array:
        return np.asarray(self._table[0].clip(-1e300, 1e300))

    @property
    def _running_total(self) -> Array:
        return self._table[3]

    def cdf(self, x: Any) -> Array:
        return np.asarray(self._running_total[np.searchsorted(self._table[0], x, side="right")])

    def density(self, x: Any) -> Array:
        if self.discrete:
            return np.asarray(self.cdf(x) - self.cdf(np.asarray(x) - 0.5))
        return np.asarray(np.interp(x, *self._smooth, left=0, right=0))

    def _chances_below(self, edges: Array) -> Array:
        return np.asarray(self._running_total[np.searchsorted(self._table[0], edges)])

    @property
    def _bandwidth(self) -> float:
        """Silverman's rule, widened to suit the kernel."""
        weights = self._table[1]
        low, lower, upper, high = self.quantile(np.array([0.025, 0.25, 0.75, 0.975]))
        spread = min((high - low) / 3.92, (upper - lower) / 1.349 or np.inf)
        return float(2.0 * spread * (weights @ weights) ** 0.2)

    @cached_property
    def _smooth(self) -> tuple[Array, Array]:
        """A kernel density estimate on a grid, reflected at the bounds."""
        (low, high), bandwidth = self.quantile(np.array([2e-4, 1 - 2e-4])), self._bandwidth
        low = max(low, self.median - 80 * bandwidth) - _KERNEL_REACH * bandwidth
        high = min(high, self.median + 80 * bandwidth) + _KERNEL_REACH * bandwidth
        edges = np.linspace(max(low, self.bounds[0]), min(high, self.bounds[1]), _BINS + 1)
        step = (edges[-1] - edges[0]) / _BINS
        if not 0 < step < np.inf or not bandwidth > 0:
            return np.array([self.median, self.median]), np.zeros(2)
        masses = np.diff(self._chances_below(edges))
        reach = min(int(_KERNEL_REACH * bandwidth / step) + 1, _BINS)
        squares = (np.arange(-reach, reach + 1) * step / bandwidth) ** 2
        # A fourth-order kernel can be wide enough to smooth the noise away without flattening the peak.
        kernel = np.exp(-0.5 * squares) * (3 - squares)
        reflected = np.concatenate([masses[:reach][::-1], masses, masses[::-1][:reach]])
        heights = np.maximum(np.convolve(reflected, kernel / kernel.sum() / step, "valid"), 0)
        grid = np.concatenate([edges[:1], edges[1:] - step / 2, edges[-1:]])
        return grid, np.concatenate([heights[:1], heights, heights[-1:]])

    @cached_property
    def peak(self) -> float | None:
        if self.discrete:
            candidates = np.unique(self.values)
            return float(candidates[self.density(candidates).argmax()])
        grid, heights = self._smooth
        return float(grid[heights.argmax()])

    def highest_density(self, level: float) -> list[Interval]:
        grid, heights = self._smooth
        rim = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
        if not self.discrete and (rim - heights).max() > 0.02 * heights.max():
            pieces = densest_chances(self.cdf(grid), self.log_density(grid), level)
            # Noise breaks off slivers and opens slits; only clearly separate modes count as pieces.
            if (
                len(pieces) > 1
                and np.diff(pieces).min() > 0.03
                and (pieces[1:, 0] - pieces[:-1, 1]).min() > 0.1 * (1 - level)
            ):
                return self._between(pieces)
        starts = np.linspace(0, 1 - level, 201)
        low, high = self.quantile(starts), self.quantile(starts + level)
        best = int(np.argmin(high - low))
        return [(float(low[best]), float(high[best]))]


class Draws(Points):
    """Random draws. `finite_moments` is how many moments exist (up to 2), or None if the tails must decide."""

    def __init__(
        self,
        values: Array,
        weights: Array | None = None,
        bounds: Range = EVERYTHING,
        effective_size: Callable[[], float] | None = None,
        finite_moments: int | None = None,
    ) -> None:
        super().__init__(values, weights, bounds)
        self._effective_size = effective_size or (lambda: self.values.size)
        self._finite_moments = 2 if np.isfinite(bounds).all() else finite_moments

    @cached_property
    def tail_index(self) -> float:
        """Hill's (1975) estimate of the power at which the tails fall. Moments of lower order exist."""
        count = len(self.values) // 50
        if count < 10 or self.discrete:
            return np.inf
        with np.errstate(all="ignore"):
            distances = np.partition(np.abs(self.values - self.median), -count - 1)[-count - 1 :]
            return float(np.nan_to_num(1 / np.log(distances[1:] / distances[0]).mean(), nan=np.inf))

    @cached_property
    def moments(self) -> tuple[float | None, float | None]:
        finite = self._finite_moments
        if finite is None:
            finite = int(self.tail_index > 1.25) + int(self.tail_index > 2.0)
        with np.errstate(all="ignore"):
            offsets = self.values - self.values[0]
            shift = np.average(offsets, weights=self.weights)
            variance = (
                np.average((offsets - shift) ** 2, weights=self.weights) * len(offsets) / max(len(offsets) - 1, 1)
            )
        mean = float(self.values[0] + shift)
        sd = float(variance**0.5)
        return mean if finite > 0 and np.isfinite(mean) else None, sd if finite > 1 and np.isfinite(sd) else None

    @cached_property
    def error(self) -> float:  # type: ignore[override]
        return float((self.sd or self.width) / self._effective_size() ** 0.5)


class Cells(Points):
    """The values of a function on a fine grid, with each cell's probability."""

    def __init__(self, values: Array, weights: Array, moments: tuple[float | None, float | None]) -> None:
        super().__init__(values, weights, (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))))
        self._moments = moments

    @property
    def moments(self) -> tuple[float | None, float | None]:
        return self._moments

    @property
    def _bandwidth(self) -> float:
        return 0.04 * self.width

    def _chances_below(self, edges: Array) -> Array:
        """Counting whole cells into bins would leave ripples, which move the peak."""
        return np.concatenate([[0.0] if edges[0] <= self.bounds[0] else self.cdf(edges[:1]), self.cdf(edges[1:])])

    @cached_property
    def peak(self) -> float | None:
        grid, heights = self._smooth
        is_single = self.discrete or np.ptp(grid[heights >= (1 - 1e-3) * heights.max()]) < self.width / 2
        return super().peak if is_single else None

    def cdf(self, x: Any) -> Array:
        values, _, chances, _ = self._table
        return super().cdf(x) if self.discrete else np.asarray(np.interp(x, values, chances, left=0, right=1))
