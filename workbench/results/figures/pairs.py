"""Pairs of measurements, under the bivariate normal distribution that was fitted to them."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.expressions.operations import Array
from workbench.results.figures.marks import Area, Dots, Figure, Line, Mark, fixed_span, padded, steady
from workbench.results.joint import Joint
from workbench.results.view import View
from workbench.results.wording import Naming, level_text

_MOST_DOTS = 2000
_LINES = 1000


def _shown(x: Array, y: Array) -> Array:
    """An even sample of the rows, with the most extreme ones, which are those that can mislead a correlation."""
    if len(x) <= _MOST_DOTS:
        return np.arange(len(x))
    extremes = [each(values) for values in (x, y) for each in (np.argmin, np.argmax)]
    return np.append(np.linspace(0, len(x) - 1, _MOST_DOTS - len(extremes)).astype(int), extremes)


def pairs_figure(
    pairs: Sequence[Array], names: Sequence[Naming], joint: Joint, view: View, earlier: Figure | None, held: bool
) -> Figure:
    """`joint` holds the correlation, the two means and the two sds."""
    x, y = pairs
    first, last = fixed_span(earlier) or (x.min(), x.max())
    points, along = joint.evened(_LINES).values, np.linspace(first, last, 25)
    rho, mean_x, mean_y, sd_x, sd_y = points.T[..., None]
    tail = (1 - view.level) / 2
    low, middle, high = np.quantile(mean_y + rho * sd_y / sd_x * (along - mean_x), [tail, 0.5, 1 - tail], axis=0)

    rho, mean_x, mean_y, sd_x, sd_y = np.median(points, axis=0)
    angles, radius = np.linspace(0, 2 * math.pi, 100), math.sqrt(-2 * math.log(1 - view.level))
    across, up = mean_x + radius * sd_x * np.cos(angles), mean_y + radius * sd_y * np.cos(angles - np.arccos(rho))

    shown = _shown(x, y)
    crowded = len(shown) > 300
    marks: dict[str, Mark] = {
        "band": Area(np.r_[along, along[::-1], along[0]], np.r_[low, high[::-1], low[0]], "posterior", 0.2, low[0]),
        "ellipse": Line(across, up, "prediction", "thin"),
        "data": Dots(x[shown], y[shown], "data", 3.5 if crowded else 7, 0.3 if crowded else 0.75),
        "line": Line(along, middle, "posterior"),
    }
    x_range = steady(padded(min(x.min(), across.min()), max(x.max(), across.max())), earlier, "x", held)
    y_range = steady(padded(min(y.min(), up.min()), max(y.max(), up.max())), earlier, "y", held)
    level = level_text(view.level)
    caption = f"The fitted line with its {level} band. The oval should hold about {level} of the points."
    caption += f" Showing {len(shown):,} of {len(x):,}." * (len(shown) < len(x))
    x_label, y_label = (Naming("", each.words, each.unit).axis for each in names)
    return Figure(marks, x_range, y_range, x_label, y_label, caption=caption)
