"""Coordinates without bounds for each parameter by itself, in units of its posterior spread."""

import numpy as np
from scipy import special

from workbench.expressions.operations import Array
from workbench.inference.plane import Plane, spreads
from workbench.language.coordinates import free_coordinates

# Rounding can put a point of the posterior on its bound, which is infinitely far out.
_FARTHEST = 700.0


class FreeAxis:
    """The log of the distance from one bound, or the logit between two."""

    def __init__(self, plane: Plane, place: int) -> None:
        self._low, self._high = (float(end[place]) for end in plane.bounds)
        self.bounded = bool(np.isfinite([self._low, self._high]).any())
        cloud = self._unscaled(plane.cloud[:, place])
        self.centre, self.scale = float(np.median(cloud)), float(spreads(cloud))

    def _unscaled(self, values: Array) -> Array:
        return np.nan_to_num(free_coordinates(values, self._low, self._high), posinf=_FARTHEST, neginf=-_FARTHEST)

    def coordinate(self, value: Array) -> Array:
        return (self._unscaled(value) - self.centre) / self.scale

    def value(self, coordinate: Array) -> tuple[Array, Array | float, Array | float]:
        """With its rate of change, and the derivative of that rate's log."""
        free, scale = self.centre + self.scale * coordinate, self.scale
        if not self.bounded:
            return free, scale, 0.0
        if self._high == np.inf:
            distance = np.exp(free)
            return self._low + distance, scale * distance, scale
        if self._low == -np.inf:
            distance = np.exp(-free)
            return self._high - distance, scale * distance, -scale
        share, rest, span = special.expit(free), special.expit(-free), self._high - self._low
        return self._low + span * share, scale * span * share * rest, scale * (rest - share)
