"""Prior, likelihood and posterior for one quantity."""

import numpy as np

from workbench.distributions.base import Distribution
from workbench.distributions.elicitation import CENTRE, SHOULDER
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.draws import Draws, Points
from workbench.inference.likelihood import likelihood_along
from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.inference.priors import stated_prior
from workbench.language.beliefs import handles_of
from workbench.language.model import Parameter
from workbench.results.figures.curves import Shape, beside, extent, height_of
from workbench.results.figures.marks import Extent, Figure, Label, Line, Mark, padded, segments, steady
from workbench.results.figures.paper import DRAG_HINT, WHOLE_PRIOR_HINT
from workbench.results.figures.rivals import RivalCurves, rival_marks
from workbench.results.view import View
from workbench.results.wording import coarse_resolution, level_text, naming, rounded

_GRID = 240
# The prior shares the plot unless that would squeeze the posterior into less than this share of it.
_LEAST_SHARE = 1 / 7
_FOOT, _HEAD = 0.1, 1.16


def posterior_figure(
    posterior: Posterior,
    prior: Marginal | None,
    view: View,
    earlier: Figure | None,
    held: bool,
    rivals: tuple[RivalCurves, ...] = (),
    awaited: bool = False,
) -> Figure:
    """While rivals are `awaited` the axes do not close in, only to open again when they arrive."""
    name = str(view.focus)
    marginal, informed = posterior.marginal(name), posterior.structure.rows_used > 0
    if earlier and held:
        x_range = earlier.x_range
    else:
        wanted = _wanted_range(posterior, prior, view, rivals)
        inside = earlier is not None and earlier.x_range[0] <= wanted[0] and wanted[1] <= earlier.x_range[1]
        x_range = steady(wanted, earlier, "x", awaited and inside)
    after, before = Shape.of(marginal, x_range), prior and Shape.of(prior, x_range)
    likelihood = _likelihood(posterior, name, marginal, x_range) if informed else None

    # A prior that towers over the posterior is cut off rather than allowed to flatten it.
    top = max(after.top, min(before.top, 3 * after.top or np.inf) if before else 0.0)
    if rivals and not (earlier and held):
        top = max(top, min(max(Shape.of(each.posterior, x_range).top for each in rivals), 3 * after.top or np.inf))
    top = top or (float(likelihood[1].max()) if likelihood else 1.0)
    lower = earlier is not None and earlier.x_range == x_range and _HEAD * top <= earlier.y_range[1]
    y_range = steady((-_FOOT * top, _HEAD * top), earlier, "y", held or (awaited and lower))
    ceiling, side = y_range[1], 1 if prior is None or prior.median >= marginal.median else -1

    marks = dict(rival_marks(rivals, marginal, prior, informed, x_range, ceiling))
    handles = _handles(posterior, name, prior, ceiling)
    if before:
        marks |= before.marks("prior", "prior", 0.12, ceiling)
        in_view = bool(handles) and all(x_range[0] < x < x_range[1] for x, _ in handles)
        marks["prior label"] = before.label(
            "Prior" + (DRAG_HINT if in_view else WHOLE_PRIOR_HINT if handles else ""),
            "prior",
            side,
            ceiling,
            0.8 if informed else 0.4,
        )
    elif (stated := stated_prior(posterior.model, *posterior.structure.elements[name])) is not None:
        ends = np.clip([float(end.value) for end in stated.support()], *x_range)
        marks["prior"] = Line(ends, np.full(2, 0.08 * ceiling), "prior")
        marks["prior label"] = Label(ends[1], 0.08 * ceiling, "Prior: flat", "prior", (1.0, 1.0), dodges=True)
    if likelihood:
        x, y = likelihood[0], likelihood[1] * min(1.0, 0.87 * ceiling / likelihood[1].max())
        marks["likelihood"] = Line(x, y, "likelihood", "dashed")
        # Under a flat prior the posterior hides it, and its label would seem to belong to some other curve.
        is_hidden = np.abs(y - np.interp(x, after.x[: len(after.y)], after.y)).max() < 0.01 * ceiling
        words = "Likelihood (same shape)" if is_hidden else "Likelihood (scaled)"
        marks["likelihood label"] = beside(x, y, words, "likelihood", -side, 0.85)

    region = view.region(marginal)
    if not marginal.discrete:
        marks["interval area"] = after.shaded(region, "posterior", 0.22, ceiling)
    marks |= after.marks("posterior", "posterior", 0.15 * marginal.discrete, ceiling)
    marks["posterior label"] = after.label(
        "Posterior" if informed else "Posterior (no data yet)", "posterior", 0, ceiling
    )
    if marginal.width and not marginal.discrete:
        marks |= _interval_marks(region, x_range, view.level, coarse_resolution(marginal))
    named = naming(posterior.structure, name)
    return Figure(
        marks,
        x_range,
        y_range,
        named.axis,
        handles=handles,
        whole_numbers=marginal.discrete,
        height=height_of(marginal),
    )


def _wanted_range(posterior: Posterior, prior: Marginal | None, view: View, rivals: tuple[RivalCurves, ...]) -> Extent:
    name = str(view.focus)
    marginal = posterior.marginal(name)
    lows, highs = zip(*map(extent, (marginal, *(each.posterior for each in rivals))), strict=True)
    low, high = min(lows), max(highs)
    if marginal.discrete:
        return low - 0.8, high + 0.8
    widest = (high - low) / _LEAST_SHARE
    if (along := _single_unknown(posterior, name)) and posterior.structure.rows_used:
        best = likelihood_along(posterior.structure, along).best(posterior.model)
        room = 2.5 * marginal.width if marginal.width else max(0.8 * abs((best or 0.0) - low), 0.05 * abs(low))
        if best is not None and (abs(best - marginal.median) < widest or not widest):
            low, high = min(low, best - room), max(high, best + room)
    for each in filter(None, (prior, *(rival.prior for rival in rivals))):
        # Failing all of the prior, its handles.
        wanted = [(np.array(extent(each, 0.005)), widest / 2)]
        if each is prior and _handles(posterior, name, prior, 1.0):
            wanted.append((each.quantile(np.array([CENTRE, SHOULDER])), widest))
        for ends, room in wanted:
            both = min(low, ends[0]), max(high, ends[1])
            if view.whole_prior or both[1] - both[0] < room:
                low, high = both
                break
    low, high = padded(low, high)
    bounds, margin = posterior.bounds(posterior.structure.elements[name][0]), 0.02 * (high - low)
    # A rival may allow values that the present prior rules out.
    bounds = min([bounds[0], *lows[1:]]), max([bounds[1], *highs[1:]])
    return (max(low, bounds[0] - margin), min(high, bounds[1] + margin)) if marginal.width else (low, high)


def _single_unknown(posterior: Posterior, name: str) -> graph.Node | None:
    """The node along which the likelihood is a plain curve: the one parameter, or a Known value if there is none."""
    structure, (quantity, _) = posterior.structure, posterior.structure.elements[name]
    if isinstance(quantity, Parameter):
        return quantity.node if structure.dimension == 1 else None
    return quantity.node if not structure.parameters and quantity.node.operation == "setting" else None


def _likelihood(posterior: Posterior, name: str, marginal: Marginal, x_range: Extent) -> tuple[Array, Array] | None:
    """The curve, with an area of 1."""
    y: Array | None
    if along := _single_unknown(posterior, name):
        x = np.linspace(*x_range, _GRID)
        y = likelihood_along(posterior.structure, along).relative(posterior.model, *x_range, _GRID)
    else:
        stated = stated_prior(posterior.model, *posterior.structure.elements[name])
        if stated is None or marginal.atoms():
            return None
        # Beyond the draws nothing is known about it.
        low, high = np.clip(extent(marginal, 0.003 if isinstance(marginal, Draws) else 1e-9), *x_range)
        x = np.linspace(low, high, _GRID)
        y = _over_the_prior(marginal, stated, x)
    area = 0.0 if y is None else float(y.sum() * (x[1] - x[0]))
    return (x, y / area) if y is not None and 0 < area < np.inf else None


def _over_the_prior(marginal: Marginal, prior: Distribution, x: Array) -> Array | None:
    """Posterior over prior: the likelihood, averaged over the other parameters. None if too few draws carry it."""
    with np.errstate(all="ignore"):
        if not isinstance(marginal, Draws):
            return np.asarray(np.nan_to_num(marginal.density(x) / prior.density(x), posinf=0))
        weights = (np.ones(len(marginal.values)) if marginal.weights is None else marginal.weights) / prior.density(
            marginal.values
        )
        weights /= weights.sum()
        return (
            Points(marginal.values, weights, marginal.bounds).density(x)
            if weights @ weights < 100 / len(weights)
            else None
        )


def _handles(
    posterior: Posterior, name: str, prior: Marginal | None, ceiling: float
) -> tuple[tuple[float, float], ...]:
    quantity, _ = posterior.structure.elements[name]
    if quantity.is_typed or quantity.prior is None or prior is None:
        return ()
    handles = handles_of(posterior.model.script, quantity.line)
    places = np.array(
        [np.clip(piece.belief.marks()[number], *piece.limits) for piece, number in handles if piece.belief]
    )
    certain = bool(prior.atoms()) and not prior.width
    heights = np.full(len(places), 0.85 * ceiling) if certain else np.minimum(prior.density(places), 0.95 * ceiling)
    return tuple(zip(places.tolist(), heights.tolist(), strict=True))


def _interval_marks(
    region: list[tuple[float, float]], x_range: Extent, level: float, resolution: float
) -> dict[str, Mark]:
    shown = np.clip(region, *x_range)
    widest = shown[np.diff(shown).argmax()]
    if all(high < x_range[0] or low > x_range[1] for low, high in region):
        return {}
    marks: dict[str, Mark] = {"interval": Line(*segments(shown[:, 0], 0.0, shown[:, 1], 0.0), "posterior", "bar", True)}
    marks["interval level"] = Label(float(widest.mean()), 0.0, level_text(level), "posterior", (0.5, 1.15), dodges=True)
    for number, (piece, ends) in enumerate(zip(region[:3], shown, strict=False)):
        cramped = ends[1] - ends[0] < 0.12 * (x_range[1] - x_range[0])
        for side, end in enumerate(piece):
            if x_range[0] <= end <= x_range[1]:
                anchor = 1.0 - side if cramped else 0.5
                marks[f"end {number} {side}"] = Label(end, 0.0, rounded(end, resolution), "posterior", (anchor, -0.05))
    return marks
