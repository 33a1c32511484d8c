"""Everything that the panels show, worked out from one result and one view, away from the GUI thread."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from workbench.inference.chains import Chains
from workbench.inference.priors import prior_marginal
from workbench.inference.sampled import Sampled
from workbench.language.model import Model
from workbench.results import answer
from workbench.results.asking import reply_or_reason
from workbench.results.bayes_factor import BayesFactor
from workbench.results.figures.chains import Paths, chain_figure, histogram_figure
from workbench.results.figures.edits import edited
from workbench.results.figures.marks import Figure
from workbench.results.interpretation import Exhibit
from workbench.results.plots import panel_figure, with_chain_truth
from workbench.results.reply import Reply
from workbench.results.result import Result
from workbench.results.review.findings import PLOT_PREFIX, shown_exhibits
from workbench.results.rivals import PLOT, TITLE, Comparison, Rival, compared
from workbench.results.view import View, main_element
from workbench.results.wording import naming

Figures = Mapping[str, Figure]
_WORDS = ("conclusions", "replies")
_TURNS = (("conclusions",), ("predictive",), ("replies",), ("trace", "histogram"))


@dataclass(frozen=True, eq=False)
class Scene:
    result: Result
    view: View
    """With every open choice made."""
    sentence: answer.Sentence
    conclusions: list[str]
    bayes_factor: BayesFactor | None
    rows: list[answer.Row]
    chance: str
    chance_before: str | None
    figures: Figures
    """By the name of the panel."""
    sources: Mapping[str, Result]
    """The result behind each figure, and behind the `conclusions` and the `replies`."""
    replies: tuple[Reply, ...]
    exhibits: Mapping[str, Exhibit]
    """The result's, and those of the replies and the checks."""
    comparison: Comparison | None
    """With the pinned priors, if there are any."""
    turn: int
    """Which of the secondary parts the next frame of a drag renews."""

    @property
    def rivals(self) -> tuple[Rival, ...]:
        return self.comparison.rivals if self.comparison else ()

    @property
    def lags(self) -> bool:
        """Whether anything is still that of an earlier position in the drag. Building the scene again catches it up."""
        return not all(_same_source(name, self.result, source) for name, source in self.sources.items())


def _focus(model: Model, view: View) -> str:
    return (
        str(view.focus)
        if model.structure.elements.resolves(view.focus)
        else main_element(model.script, model.structure)
    )


def _replies(result: Result, view: View, earlier: Scene | None, rests: bool) -> tuple[Reply, ...]:
    kept = {}
    if earlier and (earlier.view.level, earlier.view.interval) == (view.level, view.interval):
        source = earlier.sources["replies"]
        if rests or (source.posterior is result.posterior and source.checks == result.checks):
            kept = {reply.query: reply for reply in earlier.replies}
    return tuple(
        kept.get(query) or reply_or_reason(result.posterior, result.checks, query, view, result.preview)
        for query in view.queries
    )


def _resolved(result: Result, view: View, exhibits: Iterable[str]) -> View:
    structure, focus = (
        result.model.structure,
        str(view.focus) if result.model.structure.elements.resolves(view.focus) else result.main,
    )
    others = (name for name, (each, _) in structure.elements.items() if name != focus and each.node.varies)
    partner = (
        view.partner if structure.elements.resolves(view.partner) and view.partner != focus else next(others, None)
    )
    outcomes = [observation.name for observation in structure.observations]
    question = view.question if focus == view.focus else None
    question = question or (result.interpretation.first_question if focus == result.main else None)
    plots = ("density", "forest", "joint", *exhibits)
    bounds = result.posterior.bounds(structure.elements[focus][0])
    return replace(
        view,
        focus=focus,
        partner=partner,
        plot=next(plot for plot in (view.plot, result.interpretation.plot, "density") if plot in plots),
        outcome=view.outcome if view.outcome in outcomes else next(iter(outcomes), None),
        question=question or answer.first_question(result.posterior.marginal(focus), bounds),
    )


# For each figure, the choices that change its axes, and the further ones that change only its marks.
_DEPENDS: dict[str, Callable[[View], tuple[tuple[object, ...], tuple[object, ...]]]] = {
    "posterior": lambda view: (
        (view.focus, view.plot, view.partner, view.whole_prior),
        (view.level, view.interval, view.overlays, view.grid_points, view.truth),
    ),
    "predictive": lambda view: ((view.outcome,), (view.level,)),
    "trace": lambda view: ((view.focus, view.chain_plot), (view.truth,)),
    "histogram": lambda view: ((view.focus,), (view.truth,)),
}


def _resting(result: Result, view: View, earlier: Scene | None) -> set[str]:
    """In a drag the secondary parts take turns, which leaves each frame time for the large plot and the sentence."""
    if not result.preview or not earlier or earlier.result is result or earlier.view != view:
        return set()
    resting = {name for turn in _TURNS for name in turn} - {*_TURNS[earlier.turn]}
    if (exhibit := earlier.exhibits.get(str(view.plot))) and exhibit.is_table:
        return resting | {"posterior"}
    return resting - {"replies"} if any(reply.plot == view.plot for reply in earlier.replies) else resting


def build_scene(
    result: Result, view: View, earlier: Scene | None = None, rivals: tuple[Rival, ...] = (), locked: bool = False
) -> Scene:
    """`earlier` lends its axes, so that they hold still, and any figure that has not changed."""
    resting = _resting(result, view, earlier)
    replies = _replies(result, view, earlier, "replies" in resting)
    exhibits = result.exhibits | {reply.plot: reply.exhibit for reply in replies if reply.exhibit}
    exhibits |= shown_exhibits(result.review, view.plot, result.preview)
    view, posterior = _resolved(result, view, [*exhibits, *[PLOT] * bool(rivals)]), result.posterior
    comparison = compared(result, rivals, view, earlier.comparison if earlier else None) if rivals else None
    if comparison:
        exhibits[PLOT] = Exhibit(TITLE, lambda *_: comparison.table(result), is_table=True)
    focus, question = str(view.focus), view.question
    assert question is not None
    marginal, prior = posterior.marginal(focus), prior_marginal(result.model, focus)

    def draw(name: str, before: Figure | None) -> Figure:
        if name == "posterior" and (exhibit := exhibits.get(str(view.plot))):
            return exhibit.build(posterior, view, before, result.preview)
        return panel_figure(name, result, prior, view, before, comparison)

    figures = {}
    sources = {name: earlier.sources[name] if earlier and name in resting else result for name in _WORDS}
    said = earlier if "conclusions" in resting else None
    for name, depends in _DEPENDS.items():
        same_axes = earlier is not None and depends(earlier.view)[0] == depends(view)[0]
        before = earlier.figures[name] if earlier and same_axes and not earlier.figures[name].message else None
        before = before and replace(before.unedited or before, locked=locked)
        unchanged = earlier is not None and depends(earlier.view) == depends(view)
        unchanged = unchanged and earlier is not None and earlier.view.edits == view.edits
        if earlier and name == "posterior":
            # A check's plot comes after its posterior, and may answer the user's question.
            if str(view.plot).startswith(PLOT_PREFIX):
                unchanged = earlier.result is result and earlier.view == view
            unchanged = unchanged and ("histogram" not in view.overlays or earlier.result is result)
            unchanged = unchanged and view.plot != PLOT and (view.plot != "density" or rivals == earlier.rivals)
        if earlier and unchanged and (name in resting or _same_source(name, result, earlier.sources[name])):
            figures[name], sources[name] = earlier.figures[name], earlier.sources[name] if name in resting else result
        else:
            drawn = draw(name, before)
            figures[name], sources[name] = edited(drawn, _subject(name, view), view.edits, partial(draw, name)), result
    return Scene(
        result,
        view,
        result.sentence(view),
        said.conclusions if said else result.conclusions(view),
        said.bayes_factor if said else result.bayes_factor,
        answer.table(posterior, focus, view, result.complete or not isinstance(posterior, Sampled)),
        answer.chance(marginal, question),
        answer.chance(prior, question, coarse=marginal.error > 0) if prior and result.rows.used else None,
        figures,
        sources,
        replies,
        exhibits,
        comparison,
        (earlier.turn + 1) % len(_TURNS) if earlier and resting else 0,
    )


def _subject(name: str, view: View) -> str:
    """What a panel's plot is of."""
    if name == "posterior":
        quantities = {"density": [view.focus], "joint": [view.focus, view.partner]}.get(str(view.plot), [])
        return " ".join(map(str, [view.plot, *quantities]))
    return f"{name} {view.outcome if name == 'predictive' else view.focus}"


def _same_source(name: str, result: Result, earlier: Result) -> bool:
    if name == "trace" and result.sampled and earlier.sampled:
        return result.sampled.chains is earlier.sampled.chains
    same = result.posterior is earlier.posterior and result.play is earlier.play
    return same and (name in ("posterior", "predictive") or result is earlier)


def running_figures(chains: Chains, planned: int, view: View, earlier: Figures) -> Figures:
    """Trace and Histogram for chains that are still running."""
    model = chains.density.model
    focus = _focus(model, view)
    paths = Paths.of(chains, focus, naming(model.structure, focus), planned)
    before = {name: figure.unedited or figure for name, figure in earlier.items() if not figure.message}
    figures = {
        "trace": chain_figure(paths, view.chain_plot, before.get("trace"), False),
        "histogram": histogram_figure(paths, None, None, before.get("histogram"), False),
    }
    view = replace(view, focus=focus)
    return {
        name: edited(with_chain_truth(name, each, model, view), _subject(name, view), view.edits)
        for name, each in figures.items()
    }
