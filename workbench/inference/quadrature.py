"""Integrate a density of one number by adaptive Gauss-Legendre panels.

The work is done in logs and in a coordinate without bounds, so poles at a bound become plain tails.
Panels widen geometrically from each mode out to 1e100, which finds needles at any scale and shows
when a tail does not fall fast enough for a moment, or the posterior itself, to exist.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from workbench.distributions.base import ABOVE_ALL, BELOW_ALL, Distribution
from workbench.expressions import graph
from workbench.expressions.evaluate import Values, evaluate_all
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.marginals import FAR, Interval, Marginal, densest_chances, weighted_moments
from workbench.inference.maxima import Curve, all_maxima, single_top
from workbench.language.coordinates import free_coordinates, unbounded

_ORDER = 16
_NODES, _WEIGHTS = legendre.leggauss(_ORDER)
_TO_SERIES = np.linalg.inv(legendre.legvander(_NODES, _ORDER - 1))
_END = 1e100
_RUNGS = np.concatenate([4.0 ** np.arange(-60, 30), 16.0 ** np.arange(15, 84)])
_SCAN = np.concatenate([[0], *(sign * 10.0 ** np.arange(-12, 30, 0.5) for sign in (-1, 1)), [-_END, _END]])
_TOLERANCE = 1e-7
_MOST_PANELS = 6000
_NEGLIGIBLE = 600.0


@dataclass(frozen=True, eq=False)
class Line:
    """A density along one free coordinate."""

    free: Node
    value: Node
    log_prior: Node
    log_jacobian: Node
    settings: Values
    bounds: tuple[float, float]
    log_likelihood: Curve = np.zeros_like

    @classmethod
    def between(cls, lower: float, upper: float) -> Line:
        free = graph.variable("along a line")
        value, log_jacobian = unbounded(free, graph.constant(lower), graph.constant(upper))
        return cls(free, value, graph.constant(0), log_jacobian, {}, (lower, upper))

    def at(self, points: Array, *nodes: Node) -> list[Array]:
        found = evaluate_all(nodes, {**self.settings, self.free: points.reshape(-1, 1)})
        return [np.broadcast_to(each, (points.size, 1)).reshape(points.shape) for each in found]

    def values(self, points: Array) -> Array:
        return self.at(points, self.value)[0]

    def heights(self, points: Array, log_likelihoods: Array | None = None) -> Array:
        """The log density in the free coordinate."""
        if log_likelihoods is None:
            log_likelihoods = self.log_likelihood(points)
        with np.errstate(invalid="ignore"):
            return _sound(log_likelihoods + sum(self.at(points, self.log_prior, self.log_jacobian)))

    def natural_heights(self, points: Array) -> Array:
        """The log density on the user's scale."""
        with np.errstate(invalid="ignore"):
            return _sound(self.log_likelihood(points) + self.at(points, self.log_prior)[0])

    def places(self, values: Any) -> Array:
        """The free coordinate of each value; infinite at or past a bound."""
        return free_coordinates(np.clip(values, *self.bounds), *self.bounds)

    def scan(self, landmarks: Array) -> Array:
        """Places at every scale, and at and between values where something may happen."""
        places = np.unique(self.places(landmarks))
        places = places[np.abs(places) < _END]
        return np.unique(np.concatenate([_SCAN, places, places[:-1] / 2 + places[1:] / 2]))


def line_of(distribution: Distribution) -> Line:
    free = graph.variable("along a line")
    lower, upper = distribution.support()
    value, log_jacobian = unbounded(free, lower, upper)
    bounds = (
        -np.inf if lower is BELOW_ALL else float(lower.value),
        np.inf if upper is ABOVE_ALL else float(upper.value),
    )
    return Line(free, value, distribution.log_density(value), log_jacobian, {}, bounds)


def _sound(heights: Array) -> Array:
    return np.where(heights < np.inf, heights, -np.inf)


@dataclass(frozen=True, eq=False)
class Panels:
    """Rows of ends, and the log likelihood at each panel's nodes."""

    ends: Array
    log_likelihoods: Array

    @classmethod
    def on(cls, line: Line, ends: Array) -> Panels:
        return cls(ends, line.log_likelihood(_spread(ends, _NODES)))


def _spread(ends: Array, fractions: Array) -> Array:
    return np.asarray(ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * (fractions + 1) / 2)


def first_panels(line: Line, landmarks: Array) -> Panels | None:
    """Panels around every mode; None if the density is zero everywhere."""
    modes, tops = all_maxima(line.heights, line.scan(landmarks))
    if not len(modes):
        return None
    order = np.argsort(modes)
    modes, tops = modes[order], tops[order]
    limits = np.concatenate([[-_END], modes[:-1] / 2 + modes[1:] / 2, [_END]])
    rungs = modes[:, None] + np.concatenate([-_RUNGS, _RUNGS])
    wanted = (rungs > limits[:-1, None]) & (rungs < limits[1:, None]) & (rungs != modes[:, None])
    rungs, own_top = rungs[wanted], np.broadcast_to(tops[:, None], wanted.shape)[wanted]
    heights = line.heights(rungs)
    away = np.abs(heights - own_top) > 0.05
    edges, first = np.unique(np.concatenate([rungs[away], modes, limits]), return_index=True)
    heights = np.concatenate([heights[away], tops, line.heights(limits)])[first]
    kept = np.maximum(heights[:-1], heights[1:]) + np.log(np.diff(edges))
    kept = (kept >= kept.max() - _NEGLIGIBLE) | np.isin(edges[:-1], modes[:1])
    return Panels.on(line, np.column_stack([edges[:-1], edges[1:]])[kept])


def integrate(
    line: Line, panels: Panels, check: Callable[[], None] = lambda: None, also: Curve | None = None
) -> Integral:
    """Halve each panel until its polynomial has converged, for the probability and for the second moment.

    `also` is a bounded function of the coordinate whose average is wanted too.
    """
    ends, log_likelihoods = panels.ends, panels.log_likelihoods
    for _ in range(70):
        check()
        order = np.argsort(ends[:, 0])
        ends, log_likelihoods = ends[order], log_likelihoods[order]
        points, widths = _spread(ends, _NODES), np.diff(ends)[:, 0]
        heights = line.heights(points, log_likelihoods)
        top = heights.max()
        with np.errstate(all="ignore"):
            densities, values = np.exp(heights - top), line.values(points)
            offsets = np.clip(values - values.flat[heights.argmax()], -FAR, FAR)
            factors = [1.0, offsets**2, *([also(points)] if also else [])]
            worst = np.max([_shortfall(densities * factor, ends) for factor in factors], axis=0)
        # Rounding in a huge log density, or in the coordinate itself, is noise that no halving removes.
        noise = np.maximum(2e-15 * abs(top), 8 * np.spacing(np.abs(ends).max(axis=1)) / widths)
        shares = np.nan_to_num(densities @ _WEIGHTS * widths / (densities @ _WEIGHTS @ widths))
        rough = worst > np.maximum(_TOLERANCE, noise * shares)
        if not rough.any() or len(ends) > _MOST_PANELS:
            break
        middles = ends[rough].mean(axis=1)
        halves = Panels.on(line, np.column_stack([ends[rough, 0], middles, middles, ends[rough, 1]]).reshape(-1, 2))
        ends = np.concatenate([ends[~rough], halves.ends])
        log_likelihoods = np.concatenate([log_likelihoods[~rough], halves.log_likelihoods])
    order = np.argsort(ends[:, 0])
    return Integral(line, Panels(ends[order], log_likelihoods[order]), converged=bool(worst[rough].sum() < 1e-4))


def _shortfall(integrand: Array, ends: Array) -> Array:
    """The size of each panel's last terms, as a share of the whole integral."""
    series, widths = integrand @ _TO_SERIES.T, np.diff(ends)[:, 0]
    # A jump in the sliver beyond a panel's last node shows only as a mismatch with the neighbour.
    mismatch = np.abs(series[:-1].sum(axis=1) - series[1:] @ (-1.0) ** np.arange(_ORDER))
    mismatch = np.pad(mismatch * (ends[:-1, 1] == ends[1:, 0]), 1)
    errors = np.abs(series[:, -2:]).sum(axis=1) + (1 - _NODES[-1]) / 2 * np.maximum(mismatch[:-1], mismatch[1:])
    return np.asarray(np.nan_to_num(errors * widths / (series[:, 0] @ widths)))


def _refining(cuts: int) -> tuple[Array, Array, Array]:
    """Even fractions of a panel, and the matrices that give its density and its integral there."""
    fractions = np.linspace(-1, 1, cuts + 1)
    integrals = legendre.legval(fractions, legendre.legint(_TO_SERIES, lbnd=-1))
    return fractions, (legendre.legvander(fractions, _ORDER - 1) @ _TO_SERIES).T, integrals


_FINE, _COARSE = _refining(128), _refining(2)


class Integral(Marginal):
    def __init__(self, line: Line, panels: Panels, converged: bool) -> None:
        self.line, self.panels, self.converged = line, panels, converged
        self.points = _spread(panels.ends, _NODES)
        self.values = line.values(self.points)
        heights = line.heights(self.points, panels.log_likelihoods)
        log_rule = np.log(_WEIGHTS * np.diff(panels.ends) / 2)
        self.log_total = float(np.logaddexp.reduce(heights + log_rule, axis=None))
        self.weights = np.exp(heights + log_rule - self.log_total)
        self._densities = np.exp(heights - self.log_total)

    @cached_property
    def moments(self) -> tuple[float | None, float | None]:
        return weighted_moments(self.values.ravel(), self.weights.ravel())

    @cached_property
    def _table(self) -> tuple[Array, Array, Array]:
        """A fine grid of the free coordinate, with the density and the cumulative probability there."""
        masses, ends = self.weights.sum(axis=1), self.panels.ends
        before, parts = np.cumsum(masses) - masses, []
        for chosen, (fractions, to_density, to_integral) in ((masses > 1e-8, _FINE), (masses <= 1e-8, _COARSE)):
            chances = before[chosen, None] + self._densities[chosen] @ to_integral * np.diff(ends[chosen]) / 2
            panel = np.repeat(np.flatnonzero(chosen), len(fractions))
            grid, densities = _spread(ends[chosen], fractions), self._densities[chosen] @ to_density
            parts.append([panel, grid.ravel(), densities.ravel(), chances.ravel()])
        panel, grid, densities, chances = np.hstack(parts)
        order = np.argsort(panel, kind="stable")
        rising = np.maximum.accumulate
        return rising(grid[order]), np.maximum(densities[order], 0), np.clip(rising(chances[order]), 0, 1)

    def _cell(self, column: Array, wanted: Any) -> tuple[Array, Array]:
        """The cell of the table that holds each wanted value, and the tilt of the density across it."""
        densities = self._table[1]
        cell = np.clip(np.searchsorted(column, wanted) - 1, 0, len(column) - 2)
        return cell, (densities[cell + 1] - densities[cell]) / np.maximum(densities[cell + 1] + densities[cell], 1e-300)

    def cdf(self, x: Any) -> Array:
        (grid, _, chances), places = self._table, np.clip(self.line.places(x), -_END, _END)
        cell, tilt = self._cell(grid, places)
        with np.errstate(over="ignore"):
            along = np.clip((places - grid[cell]) / np.maximum(grid[cell + 1] - grid[cell], 1e-300), 0, 1)
        return np.asarray(chances[cell] + (chances[cell + 1] - chances[cell]) * along * (1 - tilt + tilt * along))

    def quantile(self, probability: Any) -> Array:
        grid, _, chances = self._table
        probability = np.asarray(probability, dtype=float)
        wanted = np.clip(probability, 1e-12, 1 - 1e-12)
        cell, tilt = self._cell(chances, wanted)
        share = np.clip((wanted - chances[cell]) / np.maximum(chances[cell + 1] - chances[cell], 1e-300), 0, 1)
        along = 2 * share / np.maximum(1 - tilt + np.sqrt((1 - tilt) ** 2 + 4 * tilt * share), 1e-300)
        return self.line.values(np.asarray(grid[cell] + along * (grid[cell + 1] - grid[cell])))

    @cached_property
    def _natural(self) -> tuple[Array, Array]:
        """The table's values and log densities on the user's scale."""
        grid, densities, _ = self._table
        values, log_jacobians = self.line.at(grid, self.line.value, self.line.log_jacobian)
        with np.errstate(divide="ignore"):
            return values, np.log(densities) - log_jacobians

    def density(self, x: Any) -> Array:
        values, heights = self._natural
        return np.asarray(np.interp(x, np.minimum(values, 1e300), np.exp(np.minimum(heights, 700)), left=0, right=0))

    def highest_density(self, level: float) -> list[Interval]:
        return self._between(densest_chances(self._table[2], self._natural[1], level))

    @cached_property
    def peak(self) -> float | None:
        line, points = self.line, self.points.ravel()
        with np.errstate(invalid="ignore"):
            heights = _sound(self.panels.log_likelihoods.ravel() + line.at(points, line.log_prior)[0])
        # Far out in the free coordinate lie the bounds themselves. A density still rising there is infinite.
        outer = np.array([-2e4, -1e4, 1e4, 2e4])
        bounded = np.isfinite(line.bounds)
        edge = line.natural_heights(outer) if bounded.any() else np.full(4, -np.inf)
        poles = bounded & (edge[[0, 3]] > edge[[1, 2]] + 1e-3)
        if poles.any():
            return None if poles.all() else float(np.array(line.bounds)[poles][0])
        return single_top(line.natural_heights, points, heights, self.width, line.values)

    def cells(self) -> tuple[Array, Array]:
        """The middles of a fine grid's cells in the free coordinate, and their probabilities."""
        grid, _, chances = self._table
        masses = np.diff(chances)
        return (grid[:-1] / 2 + grid[1:] / 2)[masses > 0], masses[masses > 0]

    @property
    def is_cut_off(self) -> bool:
        """Whether real probability lies next to a stretch that has no panel."""
        ends, masses = self.panels.ends, self.weights.sum(axis=1)
        gaps = np.concatenate([[ends[0, 0] > -_END], ends[:-1, 1] != ends[1:, 0], [ends[-1, 1] < _END]])
        return bool(masses[gaps[:-1] | gaps[1:]].sum() > 1e-9)
