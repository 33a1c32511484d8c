"""The pictures and tables of repeated data sets. Wherever there are two of something, maximum likelihood is first."""

from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.repetition import Repeats, Study, Tally
from workbench.results.figures.marks import Area, Dots, Extent, Figure, Grid, Label, Line, Mark, bars, padded, segments
from workbench.results.wording import rounded

ROLES = ("likelihood", "posterior")
NAMES = ("Maximum likelihood", "Bayes")
RUNGS = 25
_BINS = 40
# Until there are this many data sets, each adds a block of the same size.
_FEW = 100
_SIMULATED_TRUTHS, _SETS_FOR_EACH = 11, 250


def middle_of(values: Array, share: float = 0.15) -> Extent:
    """Nearly all of the finite values, with heavy tails cut short."""
    finite = values[np.isfinite(values)]
    low, lower, upper, high = np.quantile(finite if finite.size else [0.0], [0, 0.1, 0.9, 1])
    reach = upper - lower or np.inf
    return padded(max(low, lower - reach), min(high, upper + reach), share)


def _legend(x_range: Extent, top: float, names: tuple[str, str]) -> dict[str, Mark]:
    return {f"{ROLES[side]} name": Label(x_range[side], top, names[side], ROLES[side], (side, 0)) for side in (0, 1)}


def _upright(x: float, top: float, text: str) -> dict[str, Mark]:
    line = Line(np.full(2, x), np.array([0, top]), "data", "thin")
    return {"truth": line, "truth name": Label(x, top, text, "data")}


class Histograms:
    """Of the estimates if the truth is fixed, and otherwise of their errors."""

    def __init__(self, study: Study, truth: float | None, pilot: Repeats, axis: str) -> None:
        self._truth, self._axis, self._chances = truth, axis, None
        shown = self._shown(pilot)
        self._edges = [np.linspace(*middle_of(each), _BINS + 1) for each in shown]
        if study.summed and truth is not None:
            # Bins follow the statistic, so that a count's possible values do not make a comb of them.
            low, high = study.summed.span(truth, 3.6)
            if study.summed.discrete and high > low:
                step = np.ceil((high - low + 1) / _BINS)
                lasts = np.unique(np.append(np.arange(low - 1, high, step), high))
                sides = np.clip([lasts, lasts + 1], low, high)
            else:
                lasts = np.linspace(low, high, _BINS + 1)
                sides = np.array([lasts, lasts])
            under, over = (study.estimates(each[:, None], each)[..., 0] for each in sides)
            edges = under / 2 + over / 2
            if study.summed.discrete:
                edges[:, [0, -1]] += np.array([-1, 1]) * (over - under)[:, [1, -2]] / 2
            if (np.diff(edges) > 0).all():
                self._edges, self._chances = list(edges), np.diff(study.summed.cdf(lasts, truth))
        self._counts = [np.zeros(len(each) - 1) for each in self._edges]
        ends = [truth or 0.0, *(edges[end] for edges in self._edges for end in (0, -1))]
        self._x_range = padded(min(ends), max(ends), 0.02)
        tops = [
            (
                (np.histogram(values, edges)[0] / len(values) if self._chances is None else self._chances)
                / np.diff(edges)
            )
            for values, edges in zip(shown, self._edges, strict=True)
        ]
        self._top = 1.35 * max(each.max() for each in tops) or 1.0

    def _shown(self, repeats: Repeats) -> Array:
        return repeats.errors if self._truth is None else repeats.estimates[..., 0]

    def add(self, repeats: Repeats) -> None:
        for counts, values, edges in zip(self._counts, self._shown(repeats), self._edges, strict=True):
            counts += np.histogram(values, edges)[0]

    def figure(self, count: int, recent: Repeats) -> Figure:
        marks: dict[str, Mark] = {}
        for role, counts, edges, latest in zip(ROLES, self._counts, self._edges, self._shown(recent), strict=True):
            marks[role] = Area(*bars(edges, counts / max(count, _FEW) / np.diff(edges)), role, 0.5)
            if self._chances is not None:
                middles, heights = edges[1:] / 2 + edges[:-1] / 2, self._chances / np.diff(edges)
                few = len(middles) < _BINS
                marks[f"{role} exact"] = Dots(middles, heights, role) if few else Line(middles, heights, role, "thin")
            marks[f"{role} latest"] = Dots(latest[-1:], np.full(len(latest[-1:]), -0.04 * self._top), role, 11)
        marks |= _upright(self._truth or 0.0, 0.8 * self._top, "No error" if self._truth is None else "Truth")
        what = "Error in the estimate of" if self._truth is None else "Estimate of"
        marks |= _legend(self._x_range, self._top, NAMES)
        return Figure(marks, self._x_range, (-0.08 * self._top, self._top), f"{what} {self._axis}")


def ladder(recent: Repeats, y_range: Extent, truth: float | None, symbol: str) -> Figure:
    """The latest intervals, side by side."""
    places, marks = np.arange(1.0, len(recent.truths) + 1), dict[str, Mark]()
    x_range, room = (0.3, RUNGS + 0.7), y_range[1] - y_range[0]
    for role, side, rows, covered in zip(ROLES, (-0.17, 0.17), recent.estimates, recent.covered, strict=True):
        x, (low, high) = places + side, rows[:, 1:].clip(*y_range).T
        marks[role] = Line(*segments(x, low, x, high), role, in_pairs=True)
        marks[f"{role} misses"] = Dots(x[~covered], recent.truths[~covered], "problem", 11)
        marks[f"{role} estimates"] = Dots(x, rows[:, 0], role, 6)
    if truth is None:
        marks["truth"] = Line(*segments(places - 0.4, recent.truths, places + 0.4, recent.truths), "data", "thin", True)
    else:
        marks["truth"] = Line(np.array(x_range), np.full(2, truth), "data", "thin")
    top = y_range[1] + 0.15 * room
    marks |= _legend(x_range, top, ("Confidence", "Credible"))
    marks["key"] = Label(RUNGS / 2, top, "● A miss", "problem", (0.5, 0))
    axis = f"The latest {RUNGS} data sets; the level line is the truth"
    return Figure(marks, x_range, (y_range[0], top), axis, symbol, x_axis=False)


def risk_figure(study: Study, x_range: Extent, truth: float | None, axis: str, job: Job) -> Figure:
    """The mean squared error against the truth."""
    simulated = study.weight is None
    truths = np.linspace(*x_range, _SIMULATED_TRUTHS if simulated else 81)
    risks, marks = study.exact_moments(truths)[2], dict[str, Mark]()
    errors = np.zeros_like(risks)
    for place, each in enumerate(truths if simulated else ()):
        squares, unknown = study.several(float(each), _SETS_FOR_EACH, job).errors ** 2, np.isnan(risks[:, place])
        with np.errstate(invalid="ignore"):
            risks[unknown, place] = squares.mean(axis=1)[unknown]
            errors[unknown, place] = squares.std(axis=1)[unknown] / squares.shape[1] ** 0.5
    finite = np.isfinite(risks)
    top = 1.25 * min(risks[finite].max(), 3 * risks[0, finite[0]].max(initial=0) or np.inf) or 1.0
    for role, style, risk, error, kept in zip(ROLES, ("dashed", "curve"), risks, errors, finite, strict=True):
        x, y = truths[kept], risk[kept]
        marks[role] = Line(x, y, role, style)  # type: ignore[arg-type]
        marks[f"{role} errors"] = Line(*segments(x, y - error[kept], x, y + error[kept]), role, "thin", True)
    marks |= {} if truth is None else _upright(truth, 0.75 * top, "Truth")
    caption = "Simulated, with one Monte Carlo error either side." * simulated
    marks |= _legend(x_range, top, NAMES)
    return Figure(marks, x_range, (0, top), f"True {axis}", "Mean squared error", caption=caption)


def _simulated(name: str, values: Array, errors: Array, exact: list[str], unit: str = "") -> list[tuple[str, ...]]:
    """A figure, its Monte Carlo error and its exact value, each on a row of its own to suit a narrow table."""
    pairs = [
        (rounded(value, error / 2) + unit, rounded(error, error / 2) + unit) if np.isfinite(error) else ("none", "")
        for value, error in zip(values, errors, strict=True)
    ]
    figures, margins = zip(*(pairs or [("", "")] * 2), strict=True)
    return [(name, *figures), ("  ±", *margins)] + [("  exact", *exact)] * any(exact)


@dataclass(frozen=True)
class Tables:
    tally: Tally
    moments: Array
    coverage: list[float]
    """These two are exact, or NaN."""

    def of_errors(self, last_only: bool) -> Figure:
        values, errors = self.tally.moments() if self.tally.count > 1 else np.empty((2, 3, 0))
        blocks = [
            _simulated(name, value, error, ["" if np.isnan(each) else f"{each:.4g}" for each in exact])
            for name, value, error, exact in zip(("Bias", "Variance", "MSE"), values, errors, self.moments, strict=True)
        ]
        rows = blocks[-1] if last_only else [row for block in blocks for row in block]
        return Figure(grid=Grid(("", "ML", "Bayes"), tuple(rows)))

    def of_intervals(self) -> Figure:
        tally = self.tally
        shares, errors = 100 * np.array(tally.coverage()) if tally.count else np.empty((2, 0))
        exact = ["" if np.isnan(each) else f"{each:.2%}" for each in self.coverage]
        widths = [
            f"{each / tally.count:.3g}".replace("inf", "infinite") if tally.count else "" for each in tally.widths
        ]
        rows = (
            *_simulated("Coverage", shares, errors, exact, "%"),
            ("Misses", *(f"{tally.count - each:,.0f}" for each in tally.hits)),
            ("Width", *widths),
        )
        return Figure(grid=Grid(("", "Confidence", "Credible"), rows))
