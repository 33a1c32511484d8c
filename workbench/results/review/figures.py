"""The plots behind the checks of the fit and of the sampler."""

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.chains import Chains
from workbench.inference.draws import Points
from workbench.inference.statistics import ENERGY
from workbench.results.figures.curves import count_edges
from workbench.results.figures.marks import Area, Dots, Figure, Label, Line, Mark, bars, padded, segments
from workbench.results.review.replicates import Replicates, Statistic, bins_along

_OVERLAID, _MOST_DOTS = 30, 2000
_BANDS = "Dots are the data. Bars hold 95% of the data sets simulated from the fitted model."


def overlay_figure(replicates: Replicates, axis: str) -> Figure:
    seen, values = replicates.seen, replicates.values
    if replicates.is_whole:
        return _bands(np.arange(1.0, len(seen) + 1), seen, values, "class", "count")
    if replicates.is_yes_or_no and replicates.varies:
        bins = replicates.bins
        predicted = replicates.centre_and_scale[0] @ bins
        return _bands(predicted, seen @ bins, values @ bins, "predicted chance", "share that happened", whole=False)
    some = values[:: len(values) // 200]
    low, high = np.nanquantile(np.where(np.isfinite(some), some, np.nan)[::5], [0.005, 0.995])
    low, high = min(low, seen.min()), max(high, seen.max())
    if not replicates.observation.distribution.discrete:
        return _densities(seen, values[:: len(values) // _OVERLAID], padded(low, high), axis)
    edges = count_edges((low - 0.5, high + 0.5))
    tallies = np.array([np.histogram(each, edges)[0] for each in (seen, *some)])
    return _bands((edges[1:] + edges[:-1]) / 2, tallies[0], tallies[1:], axis, "rows")


def _bands(x: Array, seen: Array, simulated: Array, x_label: str, y_label: str, whole: bool = True) -> Figure:
    low, high = np.quantile(simulated, [0.025, 0.975], axis=0)
    marks: dict[str, Mark] = {} if whole else {"match": Line(x[[0, -1]], x[[0, -1]], "muted", "dashed")}
    marks["simulated"] = Line(*segments(x, low, x, high), "prediction", "bar" if len(x) < 60 else "hair", True)
    marks["data"] = Dots(x, seen.astype(float), "data", 7)
    x_range = padded(x.min() - 0.4 * whole, x.max() + 0.4 * whole)
    y_range = padded(0, max(high.max(), seen.max()))
    return Figure(marks, x_range, y_range, x_label, y_label, caption=_BANDS, whole_numbers=whole)


def _densities(seen: Array, simulated: Array, x_range: tuple[float, float], axis: str) -> Figure:
    # One width for all, so that the curves differ only as the values do.
    spread = np.median(np.ptp(np.quantile(simulated, [0.25, 0.75], axis=1), axis=0)) / 1.349
    edges = np.linspace(*x_range, 301)
    x, step = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    width = max(float(np.nan_to_num(0.9 * spread * len(seen) ** -0.2)), (x_range[1] - x_range[0]) / 200)
    kernel = np.exp(-0.5 * np.square((x[:, None] - x) / width)) / (width * np.sqrt(2 * np.pi) * len(seen))
    own, *others = np.array([np.histogram(each, edges)[0] for each in (seen, *simulated)]) @ kernel
    top = max(own.max(), np.median(np.max(others, axis=1)) * 1.2) or 1 / step
    marks: dict[str, Mark] = {f"simulated {at}": Line(x, each, "prediction", "hair") for at, each in enumerate(others)}
    marks["data"] = Line(x, own, "data")
    shown = np.sort(seen)[np.linspace(0, len(seen) - 1, min(len(seen), 300)).astype(int)]
    marks["values"] = Dots(shown, np.full(len(shown), -0.03 * top), "data", 5, 0.6)
    caption = "The thick curve is the data. Each thin one is a data set simulated from the fitted model."
    return Figure(marks, x_range, (-0.07 * top, 1.1 * top), axis, caption=caption)


def statistic_figure(statistic: Statistic, axis: str) -> Figure:
    simulated, value = statistic.simulated[np.isfinite(statistic.simulated)], statistic.value
    low, high = np.quantile(simulated, [0.002, 0.998])
    whole, x_range = Points(simulated).discrete, padded(min(low, value), max(high, value), 0.08)
    edges = count_edges(x_range) if whole else np.linspace(*x_range, 70)
    heights = np.histogram(simulated, edges)[0].astype(float)
    top, at = heights.max(), np.full(2, value)
    marks: dict[str, Mark] = {
        "simulated": Area(*bars(edges, heights), "prediction", 0.55),
        "simulated label": Label(statistic.typical, 1.02 * top, "Simulations", "prediction"),
        "data": Line(at, np.array([0, top]), "data"),
        "data label": Label(value, 1.02 * top, "Your data", "data"),
    }
    caption = f"The same figure for {len(statistic.simulated):,} data sets simulated from the fitted model."
    return Figure(marks, x_range, (0, 1.15 * top), axis, caption=caption, whole_numbers=whole)


def pattern_figure(replicates: Replicates, axis: str, predictor: str) -> Figure:
    x = replicates.bends[predictor][0] if predictor else replicates.centre_and_scale[0]
    residuals, bins, x_range = replicates.residuals, bins_along(x), padded(x.min(), x.max())
    marks: dict[str, Mark] = {
        "zero": Line(np.array(x_range), np.zeros(2), "muted", "dashed"),
        "data": Dots(x, residuals, "data", 5, 0.5),
        "trend": Line(x @ bins, residuals @ bins, "posterior"),
    }
    caption = "If the model fits, the dots form an even band and their average, the curve, stays near 0."
    y_range = padded(residuals.min(), residuals.max())
    return Figure(
        marks, x_range, y_range, predictor or f"predicted {axis}", "data less prediction, in sds", caption=caption
    )


def rows_figure(rows: Array, scores: Array, limit: float, flagged: Array, influential: Array) -> Figure:
    known, x = np.flatnonzero(np.isfinite(scores)), rows + 1.0
    ranked = known[np.argsort(-np.abs(scores[known]))]
    # Of many rows, the furthest and an even sample of the rest.
    shown = np.union1d(ranked[: _MOST_DOTS // 4], known[:: 1 + len(known) // _MOST_DOTS])
    far, swaying = shown[flagged[shown]], shown[influential[shown]]
    x_range, limits = padded(x.min() - 0.5, x.max() + 0.5), np.array([-limit, limit])
    marks: dict[str, Mark] = {
        "limits": Line(
            *segments(np.full(2, x_range[0]), limits, np.full(2, x_range[1]), limits), "muted", "dashed", True
        ),
        "influential": Dots(x[swaying], scores[swaying], "problem", 14, hollow=True),
        "data": Dots(x[shown], scores[shown], "data", 5, 0.6),
        "far": Dots(x[far], scores[far], "problem", 8),
    }
    reach = 1.15 * np.abs(scores[known]).max(initial=limit)
    caption = "Each row against its prediction from the others. Chance seldom passes the dashes. Rings sway the fit."
    return Figure(marks, x_range, (-reach, reach), "row", "surprise, in sds", caption=caption, whole_numbers=True)


def energy_figure(chains: Chains) -> Figure:
    energies = chains.statistics[..., ENERGY]
    levels, steps = Points((energies - energies.mean()).ravel()), Points(np.diff(energies).ravel())
    reach = max(np.abs(each.quantile(np.array([0.002, 0.998]))).max() for each in (levels, steps))
    x = np.linspace(-reach, reach, 200)
    marks = {"levels": Line(x, levels.density(x), "posterior"), "steps": Line(x, steps.density(x), "muted", "dashed")}
    caption = "Solid: the energies that the sampler must cover. Dashed: its steps, which should be about as wide."
    top = max(each.y.max() for each in marks.values())
    return Figure(marks, padded(-reach, reach), (0, 1.1 * top), "energy", caption=caption)
