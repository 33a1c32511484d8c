"""Measurements beside the estimates of their means."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.marginals import Marginal
from workbench.results.figures.marks import Dots, Figure, Line, Mark, padded, segments
from workbench.results.figures.several import forest
from workbench.results.view import View
from workbench.results.wording import level_text

_MOST_DOTS = 2000
_MOST_LINES = 60
# Steps of this length fill a band evenly, wherever they stop.
_GOLDEN = 0.6180339887


def evenly(count: int, most: int) -> Array:
    """Places from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def samples_figure(
    means: Mapping[str, Marginal], values: Sequence[Array], view: View, earlier: Figure | None, held: bool, label: str
) -> Figure:
    """A row for each group, with its sorted values above the estimate of its mean."""
    shown = [each[evenly(len(each), _MOST_DOTS // len(values))] for each in values]
    reach = np.array([(np.nan, each[0], each[-1]) if len(each) else (np.nan,) * 3 for each in shown])
    figure = forest(means, view, earlier, held, label, reach)
    x = np.concatenate(shown)
    y = 0.14 + 0.3 * (np.arange(len(x)) * _GOLDEN % 1) - np.repeat(np.arange(len(shown)), list(map(len, shown)))
    marks: dict[str, Mark] = {"data": Dots(x, y, "data", *((6, 0.6) if len(x) <= 300 else (3.5, 0.3)))}
    marks |= {name: figure.marks[name] for name in ("intervals", "halves", "medians")}
    dots = "the data" if len(x) == sum(map(len, values)) else f"{len(x):,} values that span the data"
    caption = f"Dots: {dots}. Bars: the mean, with its 50% and {level_text(view.level)} intervals."
    if len(shown) == 1:
        return replace(figure, marks=marks, y_range=(-0.12, 0.5), y_label=None, y_ticks=(), caption=caption)
    return replace(figure, marks=marks, y_range=(0.7 - len(shown), 0.6), caption=caption)


def paired_figure(first: Array, second: Array, names: tuple[str, str], label: str) -> Figure:
    """A line for each pair."""
    chosen = np.argsort(first - second, kind="stable")[evenly(len(first), _MOST_LINES)]
    left, right = first[chosen], second[chosen]
    x, y = segments(np.zeros(len(chosen)), left, np.ones(len(chosen)), right)
    ends, means = np.array([0.0, 1.0]), np.array([first.mean(), second.mean()])
    marks: dict[str, Mark] = {
        "pairs": Line(x, y, "likelihood", "hair", True),
        "data": Dots(x, y, "data", 6, 0.6),
        "means": Line(ends, means, "posterior"),
        "mean ends": Dots(ends, means, "posterior", 10),
    }
    some = f" These are {len(chosen):,} of {len(first):,}." * (len(chosen) < len(first))
    caption = f"Each thin line is a pair.{some} The thick line joins the two averages."
    ticks = ((0.0, names[0][:28]), (1.0, names[1][:28]))
    return Figure(marks, (-0.35, 1.35), padded(y.min(), y.max()), "", label, caption=caption, x_ticks=ticks)
