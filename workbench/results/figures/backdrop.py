"""The posterior as the ground on which something moves: a curve in one parameter, or contours in two."""

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Plane
from workbench.phrases import counted
from workbench.results.figures.curves import Shape, extent
from workbench.results.figures.marks import Area, Extent, Figure, Line, Mark, padded
from workbench.results.figures.several import contours, crossings
from workbench.results.wording import naming

_LEVELS = (0.2, 0.5, 0.8, 0.95)
_MOST_CELLS, _FEWEST_CELLS = 120, 32
_GRID_WORK = 1e9


def backdrop(plane: Plane, job: Job, room: float = 0.15) -> Figure:
    """`room` is the margin around the posterior, as a share of its extent. A curve's height is the density."""
    marginals = [plane.posterior.marginal(name) for name in plane.shown]
    ranges = [
        _within(padded(*extent(marginal), room), plane.bounds[0][axis], plane.bounds[1][axis])
        for marginal, axis in zip(marginals, plane.axes, strict=True)
    ]
    labels = [naming(plane.model.structure, name).axis for name in plane.shown]
    caption = f"A shadow: it also moves in {counted(plane.hidden, 'other unknown')}." * bool(plane.hidden)
    if len(marginals) == 1:
        shape = Shape.of(marginals[0], ranges[0])
        top = 1.15 * shape.top
        marks = _ruled_out(plane, [*ranges, (-0.04 * top, top)]) | shape.marks("posterior", "posterior", 0.12, top)
        caption += " The curve is the marginal posterior." * bool(plane.hidden)
        return Figure(marks, ranges[0], (-0.04 * top, top), labels[0], caption=caption)
    if plane.hidden:
        found = contours(*plane.cloud[:, plane.axes].T, np.ones(len(plane.cloud)), _LEVELS)  # type: ignore[call-arg]
        x, y = np.clip(np.column_stack(found), *(end[plane.axes] for end in plane.bounds)).T
        caption += " The contours are marginal."
    else:
        x, y = _exact_contours(plane, ranges, job)
    marks = _ruled_out(plane, ranges) | {"contours": Line(x, y, "posterior", "thin", True)}
    return Figure(marks, ranges[0], ranges[1], labels[0], labels[1], caption=caption)


def _within(wanted: Extent, low: float, high: float) -> Extent:
    """A bound that is near comes into view, with a strip beyond it for what oversteps it."""
    (start, end), span = wanted, wanted[1] - wanted[0]
    return (
        float(low) - 0.08 * span if low > start - 0.4 * span else start,
        float(high) + 0.08 * span if high < end + 0.4 * span else end,
    )


def _ruled_out(plane: Plane, ranges: list[Extent]) -> dict[str, Mark]:
    """Shading beyond the bounds."""
    marks: dict[str, Mark] = {}
    for side, axis in enumerate(plane.axes):
        low, high = (float(end[axis]) for end in plane.bounds)
        for name, strip in (("below", (ranges[side][0], low)), ("above", (high, ranges[side][1]))):
            if strip[0] < strip[1]:
                x, y = (ranges[0], strip) if side else (strip, ranges[1])
                marks[f"{name} {side}"] = Area(np.array(x), np.full(2, y[1]), "faint", 0.5, y[0])
    return marks


def _exact_contours(plane: Plane, ranges: list[Extent], job: Job) -> Array:
    cells = int(np.clip((_GRID_WORK / max(plane.height_function.program.work, 1)) ** 0.5, _FEWEST_CELLS, _MOST_CELLS))
    # The grid follows the line of one parameter on the other, so that a thin ridge stays thin.
    low, span = np.array([(start, end - start) for start, end in ranges]).T
    across, up = ((plane.cloud[:, plane.axes] - low) / span).T
    slope, level = np.polyfit(across.clip(0, 1), up.clip(0, 1), 1)
    lowest, highest = np.quantile(np.clip(up - level - slope * across, -1, 1), [0.002, 0.998])
    bottom, top = padded(lowest, highest, 0.25)

    def values(places: Array) -> Array:
        x, y = places.T / (cells - 1)
        return np.asarray(low + span * np.column_stack([x, level + slope * x + bottom + (top - bottom) * y]))

    heights = plane.heights(plane.placed(*values(np.indices((cells, cells)).reshape(2, -1).T).T), job)
    some = plane.cloud[:: -(-len(plane.cloud) * 4 // cells**2)]
    thresholds = np.quantile(plane.heights(some, job), 1 - np.array(_LEVELS), method="nearest")
    found = [crossings(np.clip(heights - each, -50, 50).reshape(cells, cells)) for each in thresholds]
    return values(np.vstack(found)).T
