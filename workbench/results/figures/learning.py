"""An estimate and its interval, against the number of rows seen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.inference.posterior import Posterior
from workbench.language.model import Model
from workbench.results.figures.marks import Area, Dots, Figure, Label, Line, Mark, padded
from workbench.results.truth import with_level_truth
from workbench.results.view import View
from workbench.results.wording import level_text, naming, shortened

# A vague prior's interval is cut off at this many times the width of the typical one.
_MOST_WIDTHS = 3.0


@dataclass(frozen=True)
class Learnt:
    mean: float | None
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, posterior: Posterior, view: View) -> Learnt:
        marginal = posterior.marginal(str(view.focus))
        region = view.region(marginal)
        return cls(marginal.mean, marginal.median, region[0][0], region[-1][1])


def learning_figure(steps: Mapping[int, Learnt | None], rows: int, seen: int, model: Model, view: View) -> Figure:
    known = {at: each for at, each in sorted(steps.items()) if each and np.isfinite(each.median)}
    if not known:
        return Figure(message="Working it out…" if len(steps) < 2 else "There is no trustworthy posterior to plot.")
    has_means = all(each.mean is not None for at, each in known.items() if at)
    x = np.array([*known], dtype=float)
    y, low, high = np.array(
        [
            (each.mean if has_means and each.mean is not None else each.median, each.low, each.high)
            for each in known.values()
        ]
    ).T
    ends = np.where(np.isfinite([low, high]), [low, high], y)
    room = _MOST_WIDTHS * float(np.median(ends[1] - ends[0]))
    later = y[x >= min(0.1 * rows, x[-1])]
    y_range = padded(max(ends.min(), later.min() - room), min(ends.max(), later.max() + room), 0.08)
    span = y_range[1] - y_range[0]
    y, low, high = (np.clip(each, y_range[0] - 20 * span, y_range[1] + 20 * span) for each in (y, low, high))

    marks: dict[str, Mark] = {
        "interval": Area(np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]), "posterior", 0.2, low[0]),
        "now": Line(np.full(2, float(seen)), np.array(y_range), "muted", "dotted"),
        "estimate": Line(x, y, "posterior"),
        "now point": Dots(x[x == seen], y[x == seen], "posterior", 9),
        "now label": Label(seen, y_range[0], f"n = {seen:,}", "muted", (float(seen > rows / 2), 1.0)),
    }
    caption = f"{'Mean' if has_means else 'Median'} and {level_text(view.level)} interval."
    if gaps := [at for at, each in steps.items() if each is None]:
        caption += f" No trustworthy posterior at {len(gaps)} of the {len(steps)} steps."
    symbol = shortened(naming(model.structure, str(view.focus)).symbol, 20)
    figure = Figure(marks, padded(0, rows, 0.02), y_range, "rows seen, n", symbol, caption=caption, whole_numbers=True)
    return with_level_truth(figure, *view.truth.of(model, [str(view.focus)])) if view.truth else figure
