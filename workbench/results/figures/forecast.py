"""The distribution of what is still to be observed."""

import numpy as np

from workbench.inference.marginals import Marginal
from workbench.results.figures.curves import Shape, extent, height_of
from workbench.results.figures.marks import Area, Figure, Mark, bars, padded, steady
from workbench.results.view import Question, View
from workbench.results.wording import level_text


def forecast_figure(
    case: Marginal,
    average: Marginal | None,
    asked: Question | None,
    label: str,
    caption: str,
    view: View,
    earlier: Figure | None,
    held: bool,
) -> Figure:
    """What was asked about is shaded, or else the interval."""
    low, high = extent(case)
    x_range = steady((low - 0.7, high + 0.7) if case.discrete else padded(low, high), earlier, "x", held)
    shape = Shape.of(case, x_range)
    y_range = steady((0.0, 1.25 * shape.top or 1.0), earlier, "y", held)
    ceiling, (first, last) = y_range[1], (asked.low, asked.high) if asked else case.equal_tailed(view.level)
    marks: dict[str, Mark] = shape.marks("new", "prediction", 0.1 * case.discrete, ceiling)
    if case.discrete:
        middles = (shape.x[1:] + shape.x[:-1]) / 2
        chosen = (first < middles) & (middles < last) if asked else (first <= middles) & (middles <= last)
        marks["asked"] = Area(*bars(shape.x, shape.y * chosen, 0.15), "prediction", 0.7)
    else:
        marks["asked"] = shape.shaded([(first, last)], "prediction", 0.25, ceiling)
    if average and not average.discrete:
        narrow = Shape.of(average, x_range)
        narrow = Shape(average, narrow.x, narrow.y * np.minimum(1, 0.9 * ceiling / (narrow.top or 1.0)))
        marks |= narrow.marks("average", "posterior", 0.15, ceiling)
        marks["average label"] = narrow.label("The average (scaled)", "posterior", 0, ceiling)
        marks["new label"] = shape.label("One new case", "prediction", 1, ceiling)
    shaded = "the values asked about" if asked else f"the middle {level_text(view.level)}"
    caption = f"{caption} Shaded: {shaded}.".strip()
    return Figure(
        marks,
        x_range,
        y_range,
        label,
        "chance" if case.discrete else None,
        (),
        caption,
        whole_numbers=case.discrete,
        height=height_of(case),
    )
