"""Other ways of computing a posterior, laid over its curve. One that does not apply says why in the caption."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.errors import InputError
from workbench.inference.approximations import NormalApproximation, on_a_grid
from workbench.inference.draws import Draws, Points
from workbench.inference.integrated import integrated_posterior, suits_quadrature
from workbench.inference.job import Job
from workbench.inference.marginals import Marginal
from workbench.inference.sampled import Sampled
from workbench.inference.solve import can_sample, closed_form
from workbench.results.figures.curves import Shape, beside, count_edges, extent
from workbench.results.figures.marks import Area, Dots, Figure, Line, Mark, bars, padded
from workbench.results.result import Result
from workbench.results.view import OVERLAYS, View

Marks = dict[str, Mark]
_BINS = 30


def with_overlays(figure: Figure, result: Result, view: View) -> Figure:
    marks, notes = Marks(), [figure.caption]
    for name in (each for each in _DRAWN if each in view.overlays):
        try:
            marks |= _DRAWN[name](figure, result, view)
        except InputError as error:
            notes.append(f"{OVERLAYS[name]}: none. {error}")
    behind = {name: marks.pop(name) for name in ("histogram",) if name in marks}
    return replace(figure, marks={**behind, **figure.marks, **marks}, caption=" ".join(notes).strip())


def _exact_marginal(result: Result, name: str) -> Marginal:
    posterior = result.posterior
    if isinstance(posterior, Sampled):
        posterior = closed_form(result.model) or posterior
    if isinstance(posterior, Sampled) and suits_quadrature(posterior.structure):
        posterior = integrated_posterior(result.model, Job())
    if isinstance(marginal := posterior.marginal(name), Draws):
        raise InputError("This posterior is known only through draws.")
    return marginal


def _exact(figure: Figure, result: Result, view: View) -> Marks:
    shape, ceiling = Shape.of(_exact_marginal(result, str(view.focus)), figure.x_range), figure.y_range[1]
    drawn = shape.marks("exact", "data", 0, ceiling)
    thin: Marks = {name: replace(each, style="thin") for name, each in drawn.items() if isinstance(each, Line)}
    return thin | {"exact label": shape.label("Exact", "data", 1, ceiling, 0.9)}


def _grid(figure: Figure, result: Result, view: View) -> Marks:
    name = str(view.focus)
    marginal, bounds = _exact_marginal(result, name), result.posterior.bounds(result.model.structure.elements[name][0])
    if marginal.atoms() or marginal.discrete:
        raise InputError("A grid would miss the single values that have probability of their own.")
    low, high = bounds if np.isfinite(bounds).all() else np.clip(figure.x_range, *bounds)
    x, y = on_a_grid(marginal, low, high, view.grid_points)
    label = beside(x, np.minimum(y, 0.88 * figure.y_range[1]), f"Grid of {len(x)}", "grid", -1, 0.6)
    points = Dots(x, y, "grid", 8 if len(x) <= 50 else 4)
    return {"grid": Line(x, y, "grid", "thin"), "grid points": points, "grid label": label}


def _normal(figure: Figure, result: Result, view: View) -> Marks:
    mean, sd = NormalApproximation.of(result.posterior).mean_and_sd(str(view.focus))
    z = np.linspace(-4.5, 4.5, 121)
    x, y = mean + sd * z, np.exp(-z * z / 2) / (sd * np.sqrt(2 * np.pi))
    label = beside(x, np.minimum(y, 0.88 * figure.y_range[1]), "Normal approximation", "approximation", 1, 0.6)
    return {"normal": Line(x, y, "approximation", "dashed"), "normal label": label}


def _histogram(figure: Figure, result: Result, view: View) -> Marks:
    if (sampled := result.sampled) is None:
        if not can_sample(result.model) or (result.complete and not result.preview):
            raise InputError("This model is beyond the sampler.")
        raise InputError("The chains have yet to run.")
    quantity, place = result.model.structure.elements[str(view.focus)]
    values = sampled.chains.element(quantity, place)
    draws = Points(values, sampled.weights)
    # The bins are whole fractions of the axis, so that they hold still in a drag.
    low, high = figure.x_range
    reach = float(np.ptp(padded(*extent(draws))))
    count = min(_BINS * 2 ** max(0, round(np.log2((high - low) / reach))), 16 * _BINS)
    # A bar that straddled a bound would be too low.
    lower, upper = result.posterior.bounds(quantity)
    low, high = (max(low, lower), min(high, upper)) if max(low, lower) < min(high, upper) else (low, high)
    edges = count_edges(figure.x_range) if draws.discrete else np.linspace(low, high, count + 1)
    heights = np.diff(draws.cdf(edges)) / np.diff(edges)
    label = beside(edges[1:], heights, f"{values.size:,} MCMC draws", "muted", -1, 0.2)
    return {"histogram": Area(*bars(edges, heights), "muted", 0.3), "histogram label": label}


_DRAWN: dict[str, Callable[[Figure, Result, View], Marks]] = {
    "histogram": _histogram,
    "exact": _exact,
    "grid": _grid,
    "normal": _normal,
}
