"""Estimates and intervals for many data sets at once, where there is no formula. Each row is one data set.

The adaptive quadrature of a real fit takes milliseconds. This takes a fixed number of points, placed for each row.
"""

import numpy as np
from scipy import special

from workbench.distributions.base import Distribution
from workbench.errors import InputError
from workbench.expressions.operations import Array
from workbench.inference.exact import components
from workbench.inference.maxima import Curve
from workbench.inference.quadrature import Line, line_of

_SIDES = np.array([-1.0, 1.0])
_LOG_REACH, _FAR = 40.0, 1e6
# Beyond this a free coordinate puts a bounded parameter on its bound.
_ON_A_BOUND = 300.0
_PRIOR_CHANCES = special.expit(np.sinh(np.linspace(-3.8, 3.8, 19)))
_NO_MEAN = "For some data sets of this size the posterior has no mean. Raise n, or choose a prior with lighter tails."


def _at(rows: Array, places: Array) -> Array:
    return np.take_along_axis(rows, places, axis=1)


def _reach(curve: Curve, centre: Array, drop: float, rounds: int) -> Array:
    """How far to the left and to the right the curve has fallen by this much."""
    floor, near, step = curve(centre) - drop, np.full((len(centre), 2), -_LOG_REACH), _LOG_REACH
    for _ in range(rounds):
        near, step = near + step * (curve(centre + _SIDES * np.exp(near + step)) > floor), step / 2
    return np.asarray(np.exp(near + step))


def _around(centre: Array, reach: Array, stretch: float, count: int) -> Array:
    offsets = np.sinh(np.linspace(-stretch, stretch, count))
    return np.asarray(centre + np.where(offsets < 0, reach[:, :1], reach[:, 1:]) / 2 * offsets)


def _top(curve: Curve, knots: Array, rounds: int) -> Array:
    for _ in range(rounds):
        best = _at(knots, curve(knots).argmax(axis=1)[:, None])
        low = np.where(knots < best, knots, knots[:, :1]).max(axis=1, keepdims=True)
        high = np.where(knots > best, knots, knots[:, -1:]).min(axis=1, keepdims=True)
        knots = np.hstack([low, best + (low - best) * [0.5, 0.2], best, best + (high - best) * [0.2, 0.5], high])
    return best


def likelihood_estimates(log_likelihood: Curve, bounds: tuple[float, float], near: Array, level: float) -> Array:
    """Rows of the maximum-likelihood estimate and the ends of the likelihood-ratio interval."""
    line = Line.between(*bounds)
    limit = _ON_A_BOUND if np.isfinite(bounds).any() else np.exp(_LOG_REACH - 1)

    def curve(places: Array) -> Array:
        heights = log_likelihood(line.values(np.clip(places, -limit, limit)))
        return np.where(heights < np.inf, heights, -np.inf)

    start = np.clip(line.places(near[:, None]), -limit, limit)
    reach = _reach(curve, start, 2.0, 8)
    best = _top(curve, _around(start, reach, 4.0, 41), 8)
    # Much farther out than this, rounding in a log density could pass for a rise.
    scale = reach.min(axis=1, keepdims=True)
    top, far = curve(best), np.clip(start + _SIDES * _FAR * scale, -limit, limit)
    heights = curve(far)
    side = ((heights >= top - 1e-9) @ _SIDES)[:, None]
    best = np.where(side, side * limit, best)

    # Halving in asinh keeps its digits near the start, even when the top lies at infinity.
    floor = top - special.ndtri((1 + level) / 2) ** 2 / 2
    inner, outer = np.arcsinh((best - start) / scale), np.arcsinh((far - start) / scale)
    inner = inner.clip(outer[:, :1], outer[:, 1:])
    for _ in range(22):
        middle = (inner + outer) / 2
        within = curve(start + scale * np.sinh(middle)) > floor
        inner, outer = np.where(within, middle, inner), np.where(within, outer, middle)
    places = np.hstack([best, np.where(heights > floor, _SIDES * limit, start + scale * np.sinh(inner))])
    return np.select([places <= -limit, places >= limit], bounds, line.values(np.clip(places, -limit, limit)))


class Posteriors:
    """Under one prior that has no atoms."""

    def __init__(self, prior: Distribution) -> None:
        self._line = line_of(prior)
        knots = [part.quantile(_PRIOR_CHANCES) for _, part in components(prior)] if prior.proper else [np.empty(0)]
        places = self._line.places(np.concatenate(knots))
        self._knots = places[np.isfinite(places)]

    def estimates(self, log_likelihood: Curve, classical: Array, level: float) -> Array:
        """Rows of the mean and the ends of the equal-tailed interval. `classical` shows where each likelihood lies."""
        line = self._line

        def curve(places: Array) -> Array:
            return line.heights(places, log_likelihood(line.values(places)))

        limit = 30.0 if np.isfinite(line.bounds).any() else 1e17
        places = np.clip(line.places(classical), -limit, limit)
        reach = np.abs(places[:, 1:] - places[:, :1])
        of_prior = np.broadcast_to(self._knots, (len(places), len(self._knots)))
        # A flat prior has no knots, and the likelihood's may all lie beyond its bounds.
        knots = np.hstack([of_prior, _around(places[:, :1], reach, 3.0, 17), 0 * places[:, :1]])
        peak = _top(curve, np.sort(knots), 6)
        # A peak that is a little off would leave the nearer side too narrow.
        reach = _reach(curve, peak, 2.0, 9).max(axis=1, keepdims=True).repeat(2, axis=1)
        knots = np.sort(np.hstack([knots, _around(peak, reach, 7.5, 61)]))
        points, widths = np.repeat(knots, 2, axis=1)[:, :-1], np.diff(knots)
        points[:, 1::2] += widths / 2

        values = line.values(points)
        heights = line.heights(points, log_likelihood(values))
        densities, centre = np.exp(heights - heights.max(axis=1, keepdims=True)), line.values(peak)
        moments = np.where(densities > 0, densities * (values - centre), 0.0)
        masses = _simpson(densities, widths)
        tails = np.abs(moments * (points - peak))[:, [0, -1]].sum(axis=1)
        if not (tails < 1e-2 * _simpson(np.abs(moments), widths).sum(axis=1)).all():
            raise InputError(_NO_MEAN)
        mean = centre + (_simpson(moments, widths).sum(axis=1) / masses.sum(axis=1))[:, None]
        return np.hstack([mean, line.values(_quantiles(knots, densities, masses, (1 + _SIDES * level) / 2))])


def _simpson(heights: Array, widths: Array) -> Array:
    return np.asarray((heights[:, :-1:2] + 4 * heights[:, 1::2] + heights[:, 2::2]) * widths / 6)


def _quantiles(knots: Array, densities: Array, masses: Array, chances: Array) -> Array:
    """Within a cell the density is the parabola that Simpson's rule integrates."""
    running = np.cumsum(masses, axis=1)
    wanted = running[:, -1:] * chances
    cell = (running[:, None, :] < wanted[:, :, None]).sum(axis=2)
    left, middle, right = (_at(densities, 2 * cell + each) for each in range(3))
    width = _at(knots, cell + 1) - _at(knots, cell)
    rest = (wanted - _at(running - masses, cell)) / width
    bend, slope, along = 2 * (left - 2 * middle + right) / 3, (4 * middle - 3 * left - right) / 2, np.zeros_like(rest)
    for step in 0.5 ** np.arange(1, 17):
        trial = along + step
        along = np.where(trial * (left + trial * (slope + trial * bend)) < rest, trial, along)
    return np.asarray(_at(knots, cell) + along * width)
