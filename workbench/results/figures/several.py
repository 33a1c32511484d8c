"""Several quantities at once: a forest plot for a vector, and a joint plot for a pair."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.inference.sampled import Sampled
from workbench.inference.statistics import DIVERGENT
from workbench.language.syntax import quoted
from workbench.results.figures.curves import extent
from workbench.results.figures.marks import Dots, Extent, Figure, Line, Mark, padded, segments, steady
from workbench.results.figures.paper import ROW_HINT
from workbench.results.view import View
from workbench.results.wording import element_label, level_text, naming, shortened, symbol_of, titled

MOST_TREES = 100
_MOST_LABELS = 22
_CELLS = 56
_DOTS = 1000


def forest_names(posterior: Posterior, focus: str) -> list[str]:
    """The focus's vector or else the first, in pages if it is long. With no vector, all the single numbers."""
    quantity, place = posterior.structure.elements[focus]
    if quantity.labels is None:
        quantity, place = next(((each, 0) for each in posterior.structure.quantities if each.labels), (quantity, place))
    if quantity.labels is None:
        singles = [each.name for each in posterior.structure.quantities if each.labels is None]
        return [*singles[:MOST_TREES], *[focus] * quantity.is_typed]
    first = place - place % MOST_TREES
    return list(quantity.element_names[first : first + MOST_TREES])


def forest_figure(posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
    focus = str(view.focus)
    names, structure = forest_names(posterior, focus), posterior.structure
    quantity, _ = structure.elements[names[0]]
    words = [element_label(structure, name) if titled("", quantity.title).labels else symbol_of(name) for name in names]
    words = words if len(set(words)) == len(words) else list(map(symbol_of, names))
    label = titled(symbol_of(quantity.name), quantity.title).axis if quantity.labels else "value"
    figure = forest(dict(zip(words, map(posterior.marginal, names), strict=True)), view, earlier, held, label)
    place = names.index(focus) if focus in names else len(names)
    medians = figure.marks["medians"]
    assert isinstance(medians, Dots)
    chosen = Dots(medians.x[place : place + 1], medians.y[place : place + 1], "data", max(medians.size + 1, 7))
    paged = f" Showing {len(names)} of {graph.size(quantity.node):,}." if graph.size(quantity.node) > len(names) else ""
    caption = f"{figure.caption}{ROW_HINT}{paged}"
    return replace(figure, marks={**figure.marks, "chosen": chosen}, caption=caption)


def forest(
    rows: Mapping[str, Marginal], view: View, earlier: Figure | None, held: bool, label: str, raw: Array | None = None
) -> Figure:
    """By each row's words. `raw` has what the data alone say, as (row, [estimate, low, high]), NaN where nothing."""
    marginals, y = list(rows.values()), -np.arange(float(len(rows)))
    lower, middle, upper = np.array([each.quantile(np.array([0.25, 0.5, 0.75])) for each in marginals]).T
    low, high, level = np.array(
        [(*piece, row) for row, each in zip(y, marginals, strict=True) for piece in view.region(each)]
    ).T
    ends = np.concatenate([low, high, lower, upper, () if raw is None else raw.ravel()])
    x_range = steady(padded(ends[np.isfinite(ends)].min(), ends[np.isfinite(ends)].max()), earlier, "x", held)
    crowded = len(rows) > 40

    marks: dict[str, Mark] = {"zero": Line(np.zeros(2), np.array([1.0, -len(rows)]), "faint", "hair")}
    caption = f"Median, middle 50% and {level_text(view.level)} interval."
    if raw is not None:
        above, seen, ranged = y + 0.3, np.isfinite(raw[:, 0]), np.isfinite(raw).all(axis=1)
        reach = segments(raw[ranged, 1], above[ranged], raw[ranged, 2], above[ranged])
        marks["raw intervals"] = Line(*reach, "likelihood", "hair", True)
        marks["pulls"] = Line(*segments(raw[seen, 0], above[seen], middle[seen], y[seen]), "likelihood", "dotted", True)
        marks["raw"] = Dots(raw[seen, 0], above[seen], "likelihood", 5 if crowded else 8, hollow=not crowded)
        caption += " Just above each row: its own data alone."
    wide = segments(np.clip(low, *x_range), level, np.clip(high, *x_range), level)
    marks["intervals"] = Line(*wide, "posterior", "hair" if crowded else "thin", True)
    marks["halves"] = Line(*segments(lower, y, upper, y), "posterior", "curve" if crowded else "bar", True)
    marks["medians"] = Dots(middle, y, "posterior", 4 if crowded else 9)
    every = -(-len(rows) // _MOST_LABELS)
    ticks = tuple((float(row), shortened(words, 44)) for row, words in list(zip(y, rows, strict=True))[::every])
    return Figure(marks, x_range, (-len(rows) + 0.3, 0.7), label, "", ticks, caption)


def logarithms(posterior: Posterior) -> list[str]:
    """Formulas for the other axis of a joint plot. A funnel's neck shows only on the log of its spread."""
    singles = (each for each in posterior.structure.parameters if each.labels is None)
    return [f"log({quoted(each.name)})" for each in singles if posterior.bounds(each) == (0, np.inf)]


def joint_figure(posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
    if view.partner is None:
        return Figure(message="A joint plot needs two unknowns, and this model has one.")
    names, cloud = (str(view.focus), view.partner), posterior.cloud(8000)
    elements = [posterior.structure.elements[name] for name in names]
    found = posterior.model.numbers(*(graph.element(each.node, place) for each, place in elements), at=cloud.values)
    x, y = (np.broadcast_to(values, (len(cloud.weights), 1))[:, 0] for values in found)
    x_range, y_range = (padded(*extent(posterior.marginal(name)), 0.08) for name in names)
    x_range, y_range = (
        steady(x_range, earlier, "x", held),
        steady(y_range, earlier, "y", held),
    )

    # Each point keeps its own threshold, so in a drag dots fade in and out instead of jumping about.
    shown = np.random.default_rng(0).random(len(x)) < _DOTS * cloud.weights / cloud.weights.sum()
    marks: dict[str, Mark] = {"draws": Dots(x[shown], y[shown], "posterior", 3.5, 0.35)}
    # Smoothing spills over a bound, where the quantity cannot be.
    outlines = zip(contours(x, y, cloud.weights, (0.5, view.level)), elements, strict=True)
    across, up = (np.clip(values, *posterior.bounds(quantity)) for values, (quantity, _) in outlines)
    marks["contours"] = Line(across, up, "posterior", "thin", True)
    average = [np.average(values, weights=cloud.weights) for values in (x, y)]
    with np.errstate(all="ignore"):
        covariance = np.cov(x - average[0], y - average[1], aweights=cloud.weights) if len(x) > 1 else np.zeros((2, 2))
        correlation = covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
    caption = f"The contours hold 50% and {level_text(view.level)}." + (
        f" Correlation {correlation:.2f}." if np.isfinite(correlation) else ""
    )
    if isinstance(posterior, Sampled) and posterior.chains.divergences:
        diverged = posterior.chains.statistics[..., DIVERGENT] > 0
        x, y = (posterior.chains.element(*element)[diverged] for element in elements)
        marks["divergences"] = Dots(x, y, "problem", 6)
        caption += " Large dots are divergences."
    x_label, y_label = (naming(posterior.structure, name).axis for name in names)
    return Figure(marks, x_range, y_range, x_label, y_label, caption=caption)


def contours(x: Array, y: Array, weights: Array, levels: tuple[float, ...]) -> tuple[Array, Array]:
    """Around the densest regions. The smoothing is done along the cloud's own axes, so a thin ridge stays thin."""
    points = np.column_stack([x, y])
    centre, spread = np.median(points, axis=0), np.ptp(np.quantile(points, [0.16, 0.84], axis=0), axis=0) / 2
    if not (np.isfinite(spread) & (spread > 0)).all():
        return np.empty(0), np.empty(0)
    scaled = (points - centre) / spread
    axes = np.linalg.cholesky(np.cov(np.clip(scaled, -4, 4).T) + 1e-12 * np.eye(2))
    reach: Extent = (-5.0, 5.0)
    across, up = np.linalg.solve(axes, scaled.T)
    counts, edges, _ = np.histogram2d(across, up, _CELLS, [reach, reach], weights=weights)
    middles = (edges[1:] + edges[:-1]) / 2
    kernel = np.exp(-0.5 * ((middles[:, None] - middles) / 0.28) ** 2)
    heights = kernel @ counts @ kernel
    order = np.argsort(-heights, axis=None)
    held = np.cumsum(counts.flat[order]) / weights.sum()
    thresholds = heights.flat[order[np.minimum(np.searchsorted(held, levels), len(order) - 1)]]
    places = np.vstack([crossings(heights - threshold) for threshold in thresholds])
    found = (middles[0] + places * (edges[1] - edges[0])) @ axes.T * spread + centre
    return found[:, 0], found[:, 1]


def crossings(heights: Array) -> Array:
    """Marching squares: where each cell's edges cross 0. A cell has an even number, so they pair into segments."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    last = len(heights) - 1
    here = np.stack([heights[i : i + last, j : j + last] for i, j in corners], axis=-1)
    there = np.roll(here, -1, axis=-1)
    i, j, edge = np.nonzero((here > 0) != (there > 0))
    share = here[i, j, edge] / (here[i, j, edge] - there[i, j, edge])
    return np.asarray(
        np.column_stack([i, j]) + corners[edge] + share[:, None] * (corners[(edge + 1) % 4] - corners[edge])
    )
