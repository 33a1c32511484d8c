"""Random-walk Metropolis on the parameters' own scale, where a proposal can fall outside their range."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Plane
from workbench.inference.walkers.walker import Walker

_WORK_BETWEEN_CHECKS = 2e6


@dataclass(frozen=True, eq=False)
class Proposal:
    origin: Array
    target: Array
    origin_height: float
    """The log of the constant times prior times likelihood."""
    target_height: float
    uniform: float
    accepted: bool


class Metropolis(Walker):
    def __init__(self, plane: Plane, start: Array, seed: int, width: float, log_constant: float = 0.0) -> None:
        """`width` is the proposal's sd across. The other parameters' are in proportion to their posterior spreads."""
        super().__init__(plane, start, seed)
        self.widths = width * plane.widths / plane.widths[plane.axes[0]]
        self.latest: Proposal | None = None
        self._log_constant = log_constant
        self._height = float(plane.heights(self.point[None], Job())[0]) + log_constant

    def advance(self, steps: int, job: Job) -> Array:
        draws = np.empty((steps, len(self.point)))
        batch = 1 + int(_WORK_BETWEEN_CHECKS / (self.plane.height_function.program.work + 500))
        for first in range(0, steps, batch):
            job.check()
            self._fill(draws[first : first + batch])
        return draws

    def _fill(self, draws: Array) -> None:
        jumps = self.widths * self._normals.standard_normal(draws.shape)
        uniforms = 1 - self._uniforms.random(len(draws))
        target, found, evaluate = self.plane.height_function.in_place()
        point, height = self.point, self._height
        for place, log_uniform in enumerate(np.log(uniforms).tolist()):
            origin, origin_height = point, height
            np.add(point, jumps[place], target)
            evaluate()
            target_height = found.item() + self._log_constant
            if accepted := log_uniform <= target_height - height < math.inf:
                point, height = target.copy(), target_height
                self.moves += 1
            draws[place] = point
        self.point, self._height = point, height
        target_height = target_height if target_height < math.inf else -math.inf
        self.latest = Proposal(origin, target, origin_height, target_height, float(uniforms[-1]), accepted)
