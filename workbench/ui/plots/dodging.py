"""Where a label can stand without covering a curve, a handle or another label."""

from itertools import product

import numpy as np
from PySide6.QtCore import QRectF

from workbench.expressions.operations import Array

# In lines of text, the nearest first. Up is preferred, since labels stand above their curves.
_STEPS = np.array(
    sorted(
        product((0, 0.6, -0.6, 1.3, -1.3, 2.2, -2.2, 3.5, -3.5, 5, -5, 7, -7), np.arange(-4, 1, 0.5)),
        key=lambda step: np.hypot(0.4 * step[0], step[1] * (2 if step[1] > 0 else 1)),
    )
)


def clear_of_curves(area: QRectF, obstacles: Array, taken: list[QRectF], room: QRectF) -> QRectF | None:
    """The nearest free place, if there is one close by. Each obstacle is a left, top, right and bottom."""
    obstacles = np.vstack([obstacles, *(each.getCoords() for each in taken)])  # type: ignore[list-item]
    inked = np.array(area.adjusted(2, 1, -2, -1).getCoords())
    if room.contains(area) and not _overlaps(inked[None], obstacles).any():
        # The usual case, which every frame of a drag pays for.
        return area
    places = inked + np.tile(_STEPS * area.height(), 2)
    reach = np.concatenate([places[:, :2].min(axis=0), places[:, 2:].max(axis=0)])
    near = obstacles[_overlaps(reach[None], obstacles)[0]]
    inside = (places[:, :2] >= 0).all(axis=1) & (places[:, 2:] <= (room.width(), room.height())).all(axis=1)
    free = np.flatnonzero(inside & ~_overlaps(places, near).any(axis=1))
    return area.translated(*(_STEPS[free[0]] * area.height()).tolist()) if len(free) else None


def _overlaps(boxes: Array, others: Array) -> Array:
    left, top, right, bottom = boxes.T[:, :, None]
    return np.asarray((left < others[:, 2]) & (right > others[:, 0]) & (top < others[:, 3]) & (bottom > others[:, 1]))


def boxes_around(starts: Array, ends: Array, margin: float) -> Array:
    return np.hstack([np.minimum(starts, ends) - margin, np.maximum(starts, ends) + margin])


def clear_of_labels(area: QRectF, taken: list[QRectF], room: QRectF) -> QRectF:
    """The nearest free place above, or failing that, below."""
    if not any(map(area.intersects, taken)):
        return area
    above = sorted((each.top() - area.height() for each in taken if each.top() < area.bottom()), reverse=True)
    below = sorted(each.bottom() for each in taken if each.bottom() > area.top())
    places = (
        area.translated(0, top - area.top()) for top in above + below if 0 <= top <= room.height() - area.height()
    )
    return next((each for each in places if not any(map(each.adjusted(0, 0.5, 0, -0.5).intersects, taken))), area)
