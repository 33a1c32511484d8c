"""What the priors imply before the data: simulated data sets, and lines drawn from the prior."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.distributions import Bernoulli, Multinomial
from workbench.distributions.base import Distribution, Shape
from workbench.distributions.categorical import Classes
from workbench.distributions.dirichlet import Dirichlet
from workbench.distributions.mixture import Mixture
from workbench.distributions.ordered import Ordered
from workbench.errors import InputError
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.expressions.rows import take
from workbench.inference.marginals import Marginal
from workbench.inference.new_cases import averages, with_newcomers
from workbench.inference.posterior import Cloud, Posterior
from workbench.inference.prediction import has_predictors, predictive_sketch, uncensored
from workbench.inference.priors import ancestors, draw_priors
from workbench.language.model import Model, Observation, Structure, once_per_structure
from workbench.phrases import counted, listed
from workbench.results.figures.curves import count_edges, extent
from workbench.results.figures.effects import ROLES, Effect, effects, framed
from workbench.results.figures.marks import (
    Area,
    Dots,
    Extent,
    Figure,
    Label,
    Line,
    Mark,
    bars,
    padded,
    segments,
    steady,
)
from workbench.results.interpretation import Exhibit
from workbench.results.view import View
from workbench.results.wording import NAMELESS, level_text, outcome_naming, rounded, symbol_of

SIMULATED = "simulated data"
_SETS, _SMALL_SETS, _LINES = 8, 16, 30
_MOST_ROWS, _ROWS_WITHOUT_DATA, _MOST_DOTS = 200, 30, 20
_MOST_INVERTED = 5000
_WIDEST = 30
_TOO_WIDE = "The priors allow values too large to simulate. Narrow the widest of them."


def _inverted(distribution: Distribution, random: np.random.Generator, shape: Shape) -> Array:
    """Quantiles of fixed chances glide during a drag, where draws by rejection would jump."""
    if isinstance(distribution, Classes | Dirichlet | Mixture | Ordered) or np.prod(shape) > _MOST_INVERTED:
        return distribution.draw(random, shape)
    # One chance from each equal slice, so that even a few draws cover the range.
    slices = random.random(shape).argsort(axis=0)
    return distribution.quantile((slices + random.random(shape)) / shape[0])


def _prior_cloud(model: Model, observation: Observation, count: int) -> Cloud:
    nodes = observation.distribution.nodes()
    if flat := [symbol_of(each.name) for each in ancestors(model.structure, nodes) if not each.prior.proper]:
        raise InputError(
            f"Nothing can be drawn from a flat prior, because it does not say which values are plausible. "
            f"To see what the priors imply, choose another family for {listed(flat)}."
        )
    drawn = draw_priors(model, nodes, count, draw=_inverted)
    if drawn is None:
        raise InputError(_TOO_WIDE)
    return Cloud(drawn, np.ones(count))


def _data_sets(model: Model, observation: Observation) -> tuple[Array, Array | None]:
    """Simulated values as (set, row), and the real values at the same rows if they may be shown."""
    family, total = observation.distribution, len(observation.rows)
    if has_predictors(observation) and not total:
        raise InputError(
            f"{observation.name} depends on other columns. Add a row, so that there is a case to simulate."
        )
    rows = np.sort(np.random.default_rng(0).choice(total, min(total, _MOST_ROWS), replace=False))
    if total > _MOST_ROWS and has_predictors(observation):
        chosen = graph.remember(("simulated rows", observation.values), lambda: graph.index(rows))
        family = family.map(lambda node: take(node, chosen), rows_only=True)
    sets = _SMALL_SETS if total == 1 or isinstance(family, Bernoulli) else _SETS
    cloud, shape = _prior_cloud(model, observation, sets), (sets, len(rows) or _ROWS_WITHOUT_DATA)
    try:
        with np.errstate(all="ignore"):
            values = _inverted(model.settled(family, cloud.values), np.random.default_rng(0), shape)
    except ValueError:
        raise InputError(_TOO_WIDE) from None
    return np.broadcast_to(values, shape), observation.values.value[
        rows
    ] if total and not observation.summarised else None


def _strip(name: str, values: Array, floor: float, role: str, x_range: Extent, discrete: bool) -> dict[str, Mark]:
    """One data set above its own base line: a dot for each value, or a histogram of many."""
    marks: dict[str, Mark] = {f"{name} floor": Line(np.array(x_range), np.full(2, floor), "faint", "hair")}
    shown = np.sort(values[(values >= x_range[0]) & (values <= x_range[1])])
    if len(values) <= _MOST_DOTS:
        heights = np.arange(len(shown)) - np.searchsorted(shown, shown)
        marks[name] = Dots(shown, floor + 0.15 + heights * min(0.18, 0.6 / int(heights.max(initial=1))), role, 7, 0.8)
    elif len(shown):
        edges = count_edges(x_range) if discrete else np.linspace(*x_range, 71)
        counts = np.histogram(shown, edges)[0]
        x, y = bars(edges, 0.82 * counts / max(float(counts.max()), 0.15 * len(values)), 0.15)
        marks[name] = Area(x, floor + y, role, 0.75, floor)
    for side, beyond in enumerate((int((values < x_range[0]).sum()), int((values > x_range[1]).sum()))):
        if beyond:
            words = f"{beyond} more →" if side else f"← {beyond} more"
            marks[f"{name} beyond {side}"] = Label(x_range[side], floor + 0.45, words, "muted", (side, 0.5))
    return marks


def _rows_figure(marks: dict[str, Mark], x_range: Extent, sets: int, real: bool, x_label: str, caption: str) -> Figure:
    every = 1 + (sets > _SETS)
    ticks = [(0.4 - number, f"Simulated {number}") for number in range(every, sets + 1, every)]
    y_ticks = (*[(0.4, "Your data")] * real, *ticks)
    return Figure(marks, x_range, (-sets - 0.1, 1.0 * real), x_label, "", y_ticks, caption)


def _shares_figure(observation: Observation, values: Array, real: Array | None, caption: str) -> Figure:
    """A bar for each set, filled as far as its share of ones."""
    y = 0.4 - np.arange(1, len(values) + 1)
    marks: dict[str, Mark] = {
        "whole": Line(*segments(0 * y, y, 0 * y + 1, y), "faint", "bar", True),
        "simulated": Line(*segments(0 * y, y, values.mean(axis=1), y), "prior", "bar", True),
        "shares": Dots(values.mean(axis=1), y, "prior", 9),
    }
    if real is not None:
        share = observation.values.value.mean()
        marks["guide"] = Line(np.full(2, share), np.array([0.4, y[-1]]), "data", "dotted")
        marks["data"] = Line(np.array([0, share]), np.full(2, 0.4), "data", "bar")
    name = observation.name
    words = f"share of the cases with {name.strip('()')}" + " = 1" * (name in observation.columns)
    return _rows_figure(marks, (-0.02, 1.02), len(values), real is not None, words, caption)


def _classes_figure(model: Model, observation: Observation, earlier: Figure | None, held: bool) -> Figure:
    seen, cloud = observation.values.value, _prior_cloud(model, observation, _SETS)
    if not len(seen):
        raise InputError("Add the counts first, so that there are classes to simulate.")
    chances = np.broadcast_to(model.settled(observation.distribution, cloud.values).numbers()[0], (_SETS, len(seen)))
    counts = np.random.default_rng(0).multinomial(int(seen.sum()), chances / chances.sum(axis=1, keepdims=True))
    x = np.arange(1.0, len(seen) + 1)
    marks: dict[str, Mark] = {f"set {number}": Line(x, each, "prior", "thin") for number, each in enumerate(counts)}
    y_range = steady(padded(0, float(max(counts.max(), seen.max()))), earlier, "y", held)
    caption = "Each line is a set of counts simulated from the priors alone. Dots: your data."
    marks["data"] = Dots(x, seen, "data", 8)
    return Figure(marks, (0.7, len(x) + 0.3), y_range, "class", "count", caption=caption, whole_numbers=True)


def _wanted_range(single: Marginal, real: Array | None) -> Extent:
    low, high = extent(single, 0.005)
    if real is None:
        return low, high
    # Priors that allow the astronomical would squeeze every other value into one dot.
    reach = _WIDEST * np.ptp(real) or np.inf
    if low < real.max() + reach and high > real.min() - reach:
        low, high = max(low, real.min() - reach), min(high, real.max() + reach)
    return min(low, real.min()), max(high, real.max())


def _simulated_figure(posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
    model, observations = posterior.model, posterior.structure.observations
    observation = uncensored(next((each for each in observations if each.name == view.outcome), observations[0]))
    try:
        if isinstance(observation.distribution, Multinomial):
            return _classes_figure(model, observation, earlier, held)
        values, real = _data_sets(model, observation)
    except InputError as error:
        return Figure(message=str(error))
    sets, size = values.shape
    caption = f"Each row is a data set of {counted(size, 'value')}, simulated from the priors alone."
    if len(observation.rows) > size:
        caption += f" They are for a sample of the {len(observation.rows):,} rows."
    if isinstance(observation.distribution, Bernoulli):
        return _shares_figure(observation, values, real, caption)
    single = predictive_sketch(posterior, observation, before=True)
    if single is None:
        return Figure(message=_TOO_WIDE)

    discrete, named = observation.distribution.discrete, outcome_naming(posterior.structure, observation)
    low, high = padded(*_wanted_range(single, real), 0.03)
    x_range = steady((low - 0.6 * discrete, high + 0.6 * discrete), earlier, "x", held)
    marks: dict[str, Mark] = {}
    if real is not None:
        marks["data range"] = Area(np.array([real.min(), real.max()]), np.ones(2), "data", 0.06, -sets - 0.1)
        marks |= _strip("data", real, 0.0, "data", x_range, discrete)
    for number, each in enumerate(values, 1):
        marks |= _strip(f"set {number}", each, -number, "prior", x_range, discrete)
    resolution = 1.0 if discrete and single.width < 30 else single.width / 5
    first, last = (rounded(end, resolution) for end in single.equal_tailed(view.level))
    caption += f" About {level_text(view.level)} of such values lie from {first} to {named.with_unit(last)}."
    words = observation.title or named.phrase if named.words == NAMELESS else named.phrase
    return replace(_rows_figure(marks, x_range, sets, real is not None, words, caption), whole_numbers=discrete)


def _lines_figure(effect: Effect, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
    model, levels = posterior.model, len(effect.lines)
    try:
        cloud = _prior_cloud(model, effect.observation, max(_LINES // levels, 8))
        with np.errstate(all="ignore"):
            means = averages(model, effect.rows, with_newcomers(model, effect.rows, cloud, typical=True))
    except InputError as error:
        return Figure(message=str(error))
    if np.isnan(means).all():
        return Figure(message=f"Under these priors, {effect.observation.name} has no average to draw.")
    means = np.clip(means, -1e150, 1e150).reshape(len(means), levels, -1)
    # The wildest lines may leave the plot, or the data would be a sliver.
    shown = np.concatenate([np.nanquantile(means, [0.05, 0.95]), *(up for _, up in effect.dots)])
    wanted = (-0.04, 1.04) if effect.is_share else padded(shown.min(), shown.max(), 0.08)
    y_range = steady(wanted, earlier, "y", held)
    marks: dict[str, Mark] = {}
    for level, words in enumerate(effect.lines):
        role, (across, up) = ROLES[level] if effect.factor else "prior", effect.dots[level]
        marks[f"data {level}"] = Dots(
            across, up, role if effect.factor else "data", *(7, 0.8) if len(up) < 60 else (4.5, 0.35)
        )
        for number, line in enumerate(means[:, level]):
            if not np.isnan(line).any():
                marks[f"line {level} {number}"] = Line(effect.x + effect.shift(level), line, role, "thin")
        if effect.factor:
            marks[f"label {level}"] = Label(
                effect.x[0], y_range[1], f"{effect.factor.name} = {words}"[-40:], role, (0, 0)
            )
    average = "chance" if effect.is_share else "average"
    caption = f"Each line is the {average} under one draw from the priors alone. {effect.remarks}"
    return replace(framed(effect, marks, y_range, view.level, False), caption=caption)


@once_per_structure
def implied_exhibits(structure: Structure) -> dict[str, Exhibit]:
    if not structure.observations:
        return {}
    found = {SIMULATED: Exhibit("Prior: simulated data", _simulated_figure, about_priors=True)}
    for name, effect in effects(structure).items():
        title = f"Prior: lines for {name.removeprefix('effect of ')}"
        found[f"prior {name}"] = Exhibit(title, partial(_lines_figure, effect), about_priors=True)
    return found
