"""Gibbs sampling for any model. Each full conditional is traced on a grid, and drawn from by inverting its CDF.

The grid does not depend on the value that is being replaced, so the draw is an independence proposal, and a
Metropolis-Hastings test removes the grid's error (Tierney 1994). The test nearly always passes.
"""

import math
from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Plane
from workbench.inference.walkers.free import FreeAxis
from workbench.inference.walkers.walker import Walker

_EVEN = np.linspace(-1, 1, 129)
# Close in the bulk, and reaching far enough for a Cauchy tail.
_FIRST_KNOTS = np.sinh(2.5 * _EVEN + 22 * _EVEN**15)
_FINER = np.linspace(0, 1, 66)[1:-1]
_NEGLIGIBLE, _ENOUGH_KNOTS, _MOST_REFINEMENTS = 10.0, 40, 8
_LOWEST = -200.0


@dataclass(frozen=True, eq=False)
class Update:
    origin: Array
    place: int | None
    """None for the turn of all the parameters that are not shown."""
    values: Array
    heights: Array
    """The log of the full conditional at the values, up to a constant."""


class Gibbs(Walker):
    def __init__(self, plane: Plane, start: Array, seed: int) -> None:
        super().__init__(plane, start, seed)
        self.latest: Update | None = None
        self._free = [FreeAxis(plane, place) for place in range(len(start))]
        self._turns, self._turn = [*plane.axes, *[None] * bool(plane.hidden)], 0

    def _step(self, job: Job) -> bool:
        origin, shown = self.point, self._turns[self._turn]
        for place in [each for each in range(len(origin)) if each not in self.plane.axes] if shown is None else [shown]:
            knots, logs = self._conditional(place, job)
            self._draw(place, knots, logs, job)
        values, rates, _ = self._free[place].value(knots)
        self.latest = Update(origin, shown, values, logs - np.log(rates))
        self._turn = (self._turn + 1) % len(self._turns)
        return self._turn == 0

    def _logs(self, place: int, knots: Array, job: Job) -> Array:
        points = np.repeat(self.point[None], len(knots), axis=0)
        points[:, place], rates, _ = self._free[place].value(knots)
        return np.asarray(np.fmax(self.plane.heights(points, job) + np.log(rates), -np.inf))

    def _conditional(self, place: int, job: Job) -> tuple[Array, Array]:
        knots, logs = _FIRST_KNOTS, self._logs(place, _FIRST_KNOTS, job)
        for _ in range(_MOST_REFINEMENTS):
            (high,) = np.nonzero(logs >= logs.max() - _NEGLIGIBLE)
            if len(high) >= _ENOUGH_KNOTS:
                break
            first, last = max(high[0] - 1, 0), min(high[-1] + 1, len(knots) - 1)
            finer = knots[first] + (knots[last] - knots[first]) * _FINER
            knots, order = np.unique(np.concatenate([knots, finer]), return_index=True)
            logs = np.concatenate([logs, self._logs(place, finer, job)])[order]
        return knots, logs

    def _draw(self, place: int, knots: Array, logs: Array, job: Job) -> None:
        which, where, test = self._uniforms.random(3).tolist()
        if (top := logs.max()) == -np.inf:
            return
        # The log density is taken to be straight in each cell, and level in one that has a wall somewhere inside.
        left, right = logs[:-1] - top, logs[1:] - top
        left, right = np.where(left > -np.inf, left, right), np.where(right > -np.inf, right, left)
        left, right = np.maximum(left, _LOWEST), np.maximum(right, _LOWEST)
        rise, widths = np.where(right == left, 1e-12, right - left), knots[1:] - knots[:-1]
        growth = np.expm1(rise)
        running = np.cumsum(widths * np.exp(left) * growth / rise)
        cell = int(running.searchsorted(which * running[-1]))
        drawn = knots[cell] + widths[cell] * math.log1p(where * growth[cell]) / rise[cell]

        both = np.array([drawn, self._free[place].coordinate(self.point[place])])
        cells = knots[1:-1].searchsorted(both)
        errors = self._logs(place, both, job) - left[cells] - rise[cells] * (both - knots[cells]) / widths[cells]
        if math.log1p(-test) <= errors[0] - errors[1]:
            self.point = self.point.copy()
            self.point[place] = self._free[place].value(drawn)[0]
