"""Plain gradient ascent on the scale that the user wrote, to be watched. The engine finds its own modes otherwise.

theta(k+1) = theta(k) + eta(k) * (gradient of the log likelihood + gradient of the log prior)
"""

from collections import deque
from typing import Literal

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Parts, Plane

Ending = Literal["level", "stuck", "outside", "diverged"]

# In posterior widths.
_LEVEL, _FAR, _NUDGE = 1e-4, 1e4, 0.02
# The share of the rise that the slope promises, which a line search must get (Armijo's rule).
_ENOUGH = 0.3
_FIRST_KEPT, _MOST_KEPT = 200, 600
_SWINGS = 6


def _height(parts: Parts) -> Array:
    return np.asarray(parts.log_prior + parts.log_likelihood)


def _slope(parts: Parts) -> Array:
    return np.asarray(parts.prior_gradient + parts.likelihood_gradient)


def engine_mode(plane: Plane) -> Array | None:
    values, parameters = plane.posterior.mode.values, plane.model.structure.parameters
    return None if values is None else np.concatenate([np.ravel(values[each.node]) for each in parameters])


def safe_step(plane: Plane, job: Job) -> float:
    """A share of 1 / (the sharpest curvature at the top), halved until it leads uphill from nearly everywhere."""
    mode, nudges = engine_mode(plane), np.diag(_NUDGE * plane.widths)
    sharpest = float(plane.widths.min() ** -2.0)
    with np.errstate(all="ignore"):
        if mode is not None:
            ahead, behind = plane.parts(mode + nudges), plane.parts(mode - nudges)
            bend = (_slope(behind) - _slope(ahead)) / (2 * _NUDGE * plane.widths[:, None])
            if np.isfinite(bend + _height(ahead) + _height(behind)).all():
                sharpest = max(sharpest, float(np.linalg.eigvalsh(bend + bend.T).max()) / 2)
        step, points = (0.3 if len(plane.names) == 1 else 0.6) / sharpest, plane.cloud[:: -(-len(plane.cloud) // 40)]
        parts = plane.parts(points)
        for _ in range(12):
            if (plane.heights(points + step * _slope(parts), job) >= _height(parts) - 1e-6).mean() >= 0.9:
                break
            step /= 2
    return step


class Climb:
    """`rule` is `constant`, `decaying` or `search`. `eta` and `parts` are always those of the step to come."""

    def __init__(self, plane: Plane, start: Array, rule: str, step: float) -> None:
        self._plane, self._rule, self._step = plane, rule, step
        self.count, self.point, self.eta = 0, start, step
        self.parts = plane.parts(start)
        self.path = [(0, start)]
        """Steps and their points. The later part is thinned as it grows."""
        self.ending: Ending | None = None
        self.falls = 0
        """How many steps in a row have lost height."""
        self._since_best, self._fell_at = 0, deque[int](maxlen=_SWINGS)
        self.overshot = False
        self._best, self._stride = self.height, 1
        self._prepare()

    @property
    def height(self) -> float:
        return float(_height(self.parts))

    @property
    def oscillates(self) -> bool:
        """It swings without gaining, or keeps falling back, as it does across a kink."""
        keeps_falling = len(self._fell_at) == _SWINGS and self.count - self._fell_at[0] < 20 * _SWINGS
        return self._since_best >= _SWINGS or keeps_falling

    def _prepare(self) -> None:
        slope = _slope(self.parts)
        if not np.isfinite(slope).all():
            self.ending = "stuck"
        elif np.abs(slope * self._plane.widths).max() < _LEVEL:
            self.ending = "level"
        elif self._rule == "decaying":
            self.eta = self._step / (self.count + 1) ** 0.5
        elif self._rule == "search":
            self._search(slope)

    def _search(self, slope: Array) -> None:
        height, promise, eta = self.height, _ENOUGH * slope @ slope, 2 * self.eta if self.count else self._step
        for _ in range(60):
            if height + eta * promise < float(_height(self._plane.parts(self.point + eta * slope))):
                self.eta = eta
                return
            eta /= 2
        self.ending = "stuck"

    def advance(self, steps: int, job: Job) -> None:
        with np.errstate(all="ignore"):
            for _ in range(steps):
                if self.ending:
                    return
                job.check()
                self._move()

    def _move(self) -> None:
        before, height, slope, plane = self.point, self.height, _slope(self.parts), self._plane
        self.point, self.count = before + self.eta * slope, self.count + 1
        self.parts = plane.parts(self.point)
        self.overshot = bool(_slope(self.parts) @ slope < 0)
        reached = self.height
        # Rounding alone must not pass for a fall, or for a lack of progress.
        self.falls = self.falls + 1 if reached < height - 1e-9 * (1 + abs(height)) else 0
        self._since_best = (
            self._since_best + 1 if (self.overshot or self._since_best) and reached <= self._best + 1e-12 else 0
        )
        self._best = max(self._best, reached)
        if self.falls:
            self._fell_at.append(self.count)
        self._record()
        if reached == -np.inf:
            self.ending = "outside"
        elif self.falls and np.abs((self.point - plane.centre) / plane.widths).max() > _FAR:
            self.ending = "diverged"
        elif (self.point == before).all():
            self.ending = "stuck"
        else:
            self._prepare()

    def _record(self) -> None:
        if self.count % self._stride == 0:
            self.path.append((self.count, self.point))
        if len(self.path) > _MOST_KEPT:
            # An odd stride still shows a swing from side to side.
            self._stride *= 3
            self.path[_FIRST_KEPT:] = [each for each in self.path[_FIRST_KEPT:] if each[0] % self._stride == 0]
