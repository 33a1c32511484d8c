"""The figure of each plotting panel, with the marks of a play, of the overlays and of a known truth."""

import numpy as np

from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.inference.priors import prior_marginal
from workbench.inference.sampled import Sampled
from workbench.inference.solve import can_sample
from workbench.language.model import Model
from workbench.results.figures.chains import Paths, chain_figure, histogram_figure
from workbench.results.figures.marks import Figure, steady
from workbench.results.figures.overlays import with_overlays
from workbench.results.figures.posterior import posterior_figure
from workbench.results.figures.predictive import predictive_figure
from workbench.results.figures.several import forest_figure, forest_names, joint_figure
from workbench.results.play import with_ghost, with_room_for
from workbench.results.result import Result
from workbench.results.rivals import Comparison
from workbench.results.truth import with_level_truth, with_true_points, with_upright_truth
from workbench.results.view import View
from workbench.results.wording import naming


def panel_figure(
    name: str, result: Result, prior: Marginal | None, view: View, earlier: Figure | None, comparison: Comparison | None
) -> Figure:
    posterior, focus = result.posterior, str(view.focus)
    if name in ("trace", "histogram"):
        return with_chain_truth(name, _chains(name, result, view, earlier), result.model, view)
    frame = None if result.preview else _frame(name, result, view)
    if frame and comparison and name == "posterior" and view.plot == "density":
        frame = with_room_for(
            frame, [each.prior for each in comparison.curves], earlier if comparison.pending else None
        )
    if frame and earlier and earlier.locked:
        # Each toss starts a new play, whose own axes would hide that the curve has grown.
        frame = Figure({}, steady(frame.x_range, earlier, "x", False), steady(frame.y_range, earlier, "y", False))
    frame = earlier if frame and earlier and earlier.fixed else frame
    figure = _plain(name, result, prior, view, frame or earlier, result.preview or frame is not None, comparison)
    if name == "predictive":
        return figure
    if view.plot == "density":
        figure = with_ghost(figure, result.play, focus, posterior) if result.play else figure
        figure = with_overlays(figure, result, view) if view.overlays else figure
    return _with_truth(figure, posterior, view)


def _plain(
    name: str,
    result: Result,
    prior: Marginal | None,
    view: View,
    earlier: Figure | None,
    held: bool,
    comparison: Comparison | None,
) -> Figure:
    if name == "predictive":
        return predictive_figure(result, view, earlier, held)
    if view.plot == "density":
        curves, awaited = (comparison.curves, comparison.pending) if comparison else ((), False)
        return posterior_figure(result.posterior, prior, view, earlier, held, curves, awaited)
    return (forest_figure if view.plot == "forest" else joint_figure)(result.posterior, view, earlier, held)


def _frame(name: str, result: Result, view: View) -> Figure | None:
    """The axes of a play, unless the posterior has strayed off them."""
    if result.play is None:
        return None
    focus = str(view.focus)

    def draw(posterior: Posterior) -> Figure:
        if not all(map(posterior.structure.elements.resolves, filter(None, (focus, view.partner)))):
            return Figure(message="Not here.")
        there = Result(posterior, result.options, (), preview=True)
        return _plain(name, there, prior_marginal(posterior.model, focus), view, None, False, None)

    key = name, focus, view.plot, view.partner, view.whole_prior, view.outcome, view.level, view.interval
    frame = result.play.course.frame(key, draw)
    if frame and name == "posterior" and view.plot != "forest" and result.rows.used:
        return frame if frame.x_range[0] <= result.posterior.marginal(focus).median <= frame.x_range[1] else None
    return frame


def _with_truth(figure: Figure, posterior: Posterior, view: View) -> Figure:
    model, focus, truth = posterior.model, str(view.focus), view.truth
    if truth is None or figure.message:
        return figure
    if view.plot == "forest":
        values = truth.of(model, forest_names(posterior, focus))
        return with_true_points(figure, values, range(0, -len(values), -1))
    if view.plot == "joint":
        return with_true_points(figure, truth.of(model, [focus]), truth.of(model, [str(view.partner)]))
    return with_upright_truth(figure, *truth.of(model, [focus]))


def with_chain_truth(name: str, figure: Figure, model: Model, view: View) -> Figure:
    if view.truth is None or (name == "trace" and view.chain_plot != "trace"):
        return figure
    return (with_level_truth if name == "trace" else with_upright_truth)(
        figure, *view.truth.of(model, [str(view.focus)])
    )


def _chains(name: str, result: Result, view: View, earlier: Figure | None) -> Figure:
    posterior, held, focus = result.posterior, result.preview, str(view.focus)
    exact = None if isinstance(posterior, Sampled) else posterior.marginal(focus)
    named = naming(posterior.structure, focus)
    if sampled := result.sampled:
        paths = Paths.of(sampled.chains, focus, named, sampled.chains.points.shape[1])
    elif exact and not can_sample(result.model):
        # No chain can visit a single value, so these draws come straight from the exact answer.
        draws = exact.draw(np.random.default_rng(result.options.seed), 400 if held else 2000).reshape(2, -1)
        paths = Paths(named, draws[:, :0], draws, np.zeros(draws.shape, bool), draws.shape[1], independent=True)
    else:
        waiting = "The chains run once the rows stand still." if result.play else "The chains are about to run."
        waiting = "The chains run again when the drag ends." if held else waiting
        return Figure(message="This model is beyond the sampler." if result.complete and not held else waiting)
    if name == "trace":
        return chain_figure(paths, view.chain_plot, earlier, held)
    return histogram_figure(paths, sampled.weights if sampled else None, exact, earlier, held)
