"""The chains at work: trace, histogram, ranks and autocorrelation. They can be drawn while the chains still run."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.chains import Chains, mixing, values_at
from workbench.inference.draws import Points
from workbench.inference.marginals import Marginal
from workbench.inference.statistics import DIVERGENT
from workbench.phrases import counted
from workbench.results.figures.curves import Shape, count_edges, extent, height_of
from workbench.results.figures.marks import (
    PATTERNS,
    Area,
    Dots,
    Figure,
    Label,
    Line,
    Mark,
    bars,
    padded,
    segments,
    steady,
)
from workbench.results.wording import Naming, rounded

_MOST_POINTS = 400
_MOST_CHAINS = 8
_LAGS = 30
_NUMBERS_ROOM = 0.07
_FEWEST_DRAWS = 10


@dataclass(frozen=True, eq=False)
class Paths:
    """One quantity along each chain."""

    named: Naming
    warm_up: Array
    draws: Array
    diverged: Array
    planned: int
    """The draws that each chain will have."""
    divergences: int = 0
    independent: bool = False

    @classmethod
    def of(cls, chains: Chains, name: str, named: Naming, planned: int) -> Paths:
        quantity, place = chains.density.model.structure.elements[name]
        warm_up = values_at(chains.density, graph.element(quantity.node, place), chains.warm_up)[0]
        return cls(
            named,
            warm_up,
            chains.element(quantity, place),
            chains.statistics[..., DIVERGENT] > 0,
            planned,
            chains.divergences,
        )

    def diagnostics(self) -> str:
        if self.independent:
            return "No sampler can visit a single value, so these draws come straight from the exact answer."
        if self.draws.shape[1] < _FEWEST_DRAWS:
            return "Warming up…"
        found = mixing(self.draws)
        if not math.isfinite(found.rhat):
            return "This quantity does not change from draw to draw."
        error = float(self.draws.std()) / found.ess_mean**0.5
        diverged = [counted(self.divergences, "divergence")] * bool(self.divergences)
        first = f"R-hat {found.rhat:.3f} · ESS {found.ess_bulk:,.0f} (tails {found.ess_tail:,.0f})"
        return " · ".join([f"{first}\nMonte Carlo error {rounded(error, error / 10)}", *diverged])


def chain_figure(paths: Paths, kind: str, earlier: Figure | None, held: bool) -> Figure:
    if kind == "trace" or paths.draws.shape[1] < _FEWEST_DRAWS:
        return _trace(paths, earlier, held)
    return _ranks(paths) if kind == "rank" else _autocorrelation(paths)


def _trace(paths: Paths, earlier: Figure | None, held: bool) -> Figure:
    warm, drawn = paths.warm_up.shape[1], paths.draws.shape[1]
    whole = np.hstack([paths.warm_up, paths.draws])
    # The first steps of warm-up may be far away, and would flatten all the rest.
    typical = whole[:, min(warm, whole.shape[1] // 2) :]
    typical = typical[np.isfinite(typical)]
    if not typical.size:
        return Figure(message="Warming up…")
    y_range = steady(padded(typical.min(), typical.max(), 0.1), earlier, "y", held)
    x_range = (-float(warm), paths.planned + _NUMBERS_ROOM * (warm + paths.planned))
    shown = np.arange(0, whole.shape[1], -(-(warm + paths.planned) // _MOST_POINTS))
    span = y_range[1] - y_range[0]

    marks: dict[str, Mark] = {
        "warm-up": Area(np.array([-warm, 0.0]), np.full(2, y_range[1]), "faint", 0.45, y_range[0])
    }
    for chain, values in enumerate(np.clip(whole[:_MOST_CHAINS, shown], y_range[0] - span, y_range[1] + span)):
        marks[f"chain {chain}"] = Line(shown - float(warm), values, f"chain {chain % 4}", "hair")
        # Dashes would be too slow to draw, so each chain is numbered where it ends.
        marks[f"chain {chain} label"] = Label(x_range[1], values[-1], str(chain + 1), f"chain {chain % 4}", (1.0, 0.5))
    marks["warm-up label"] = Label(-warm, y_range[1], "warm-up" * bool(warm), "muted", (0.0, 0.15))
    if drawn and paths.diverged.any():
        at = np.flatnonzero(paths.diverged.any(axis=0))[:_MOST_POINTS].astype(float)
        marks["divergences"] = Line(*segments(at, y_range[0], at, y_range[0] + 0.07 * span), "problem", "hair", True)
        marks["divergences label"] = Label(x_range[1], y_range[1], "| divergence", "problem", (1.0, 0.15))
    return Figure(
        marks, x_range, y_range, f"draw of {paths.named.symbol}", "", caption=paths.diagnostics(), whole_numbers=True
    )


def _ranks(paths: Paths) -> Figure:
    count, length = paths.draws.shape
    ordered = np.sort(paths.draws, axis=None)
    ranks = (np.searchsorted(ordered, paths.draws) + np.searchsorted(ordered, paths.draws, "right")) / 2
    edges, marks, shown = np.linspace(0, ordered.size, 21), dict[str, Mark](), min(count, _MOST_CHAINS)
    for chain in range(shown):
        x, y = bars(edges, np.minimum(0.45 * np.histogram(ranks[chain], edges)[0] * 20 / length, 0.95))
        marks[f"ranks {chain}"] = Area(x, y - chain, f"chain {chain % 4}", 0.8, -chain)
    even = 0.45 - np.arange(shown)
    marks["even"] = Line(*segments(np.zeros(shown), even, np.full(shown, ordered.size), even), "data", "hair", True)
    ticks = tuple((0.3 - chain, f"chain {chain + 1}") for chain in range(shown))
    label = f"rank of {paths.named.symbol} (level if the chains agree)"
    return Figure(
        marks, (0, ordered.size), (0.95 - shown, 1.0), label, "", ticks, paths.diagnostics(), whole_numbers=True
    )


def _autocorrelation(paths: Paths) -> Figure:
    centred = paths.draws[:_MOST_CHAINS] - paths.draws[:_MOST_CHAINS].mean(axis=1, keepdims=True)
    length, lags = centred.shape[1], np.arange(min(_LAGS + 1, centred.shape[1]))
    products = np.column_stack([(centred[:, lag:] * centred[:, : length - lag]).sum(axis=1) for lag in lags])
    correlations = products / np.where(products[:, :1] > 0, products[:, :1], 1)
    marks: dict[str, Mark] = {"zero": Line(np.array([0.0, _LAGS]), np.zeros(2), "faint", "thin")}
    for chain, values in enumerate(correlations):
        role, pattern = f"chain {chain % 4}", PATTERNS[chain % len(PATTERNS)]
        marks[f"lags {chain}"] = Line(lags.astype(float), values, role, pattern)
        marks[f"lags {chain} label"] = Label(_LAGS, 1.05 - 0.15 * chain, str(chain + 1), role, (1.0, 0.0), pattern)
    y_range = (min(-0.25, float(correlations.min()) - 0.05), 1.05)
    label = f"autocorrelation of {paths.named.symbol}, by lag"
    return Figure(marks, (0, _LAGS), y_range, label, "", caption=paths.diagnostics(), whole_numbers=True)


def histogram_figure(
    paths: Paths, weights: Array | None, exact: Marginal | None, earlier: Figure | None, held: bool
) -> Figure:
    if paths.draws.shape[1] < _FEWEST_DRAWS:
        return Figure(message="The histogram fills once the chains have warmed up.")
    draws = Points(paths.draws, weights)
    low, high = extent(exact or draws)
    x_range = steady((low - 0.8, high + 0.8) if draws.discrete else padded(low, high), earlier, "x", held)
    edges = count_edges(x_range) if draws.discrete else np.linspace(*x_range, 31)
    heights = np.diff(draws.cdf(edges)) / np.diff(edges)
    shape = Shape.of(exact, x_range) if exact and exact.width else None
    top = max(float(heights.max()), shape.top if shape else 0.0) or 1.0
    y_range = steady((-0.03 * top, 1.15 * top), earlier, "y", held)

    # While the chains run, the bars grow towards their full height.
    marks: dict[str, Mark] = {
        "draws": Area(*bars(edges, heights * paths.draws.shape[1] / paths.planned), "posterior", 0.35)
    }
    if shape:
        marks |= shape.marks("exact", "data", 0, y_range[1])
        marks["exact label"] = shape.label("Exact", "data", 1, y_range[1])
    if paths.diverged.any():
        at = paths.draws[paths.diverged][:_MOST_POINTS]
        marks["divergences"] = Dots(at, np.zeros(len(at)), "problem", 5)
    caption = f"{paths.draws.size:,} draws" + (", reweighted" if weights is not None else "")
    label = paths.named.symbol + (f" ({paths.named.unit})" if paths.named.unit else "")
    return Figure(
        marks, x_range, y_range, label, caption=caption, whole_numbers=draws.discrete, height=height_of(draws)
    )
