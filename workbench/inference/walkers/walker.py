"""What the samplers that can be watched have in common."""

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Plane


class Walker:
    """A step is the least that is worth showing, so a draw may take several."""

    def __init__(self, plane: Plane, start: Array, seed: int) -> None:
        self.plane, self.point = plane, np.array(start, dtype=float)
        # With a stream for each kind of number, the chain does not depend on how its steps are batched.
        self._normals, self._uniforms = np.random.default_rng(seed).spawn(2)
        self.moves = 0
        """The draws that differ from the one before."""

    def advance(self, steps: int, job: Job) -> Array:
        """The draws that these steps complete, as rows."""
        draws = []
        with np.errstate(all="ignore"):
            for _ in range(steps):
                job.check()
                if self._step(job):
                    draws.append(self.point)
        return np.reshape(draws, (-1, len(self.point)))

    def _step(self, job: Job) -> bool:
        """Whether it completes a draw. `point` is replaced, never changed in place."""
        raise NotImplementedError
