"""The outcome against one predictor, with the others held at typical values, over the data."""

import contextlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.distributions.binomial import Trials
from workbench.distributions.categorical import Classes
from workbench.errors import InputError
from workbench.expressions.operations import Array
from workbench.inference.draws import Points
from workbench.inference.new_cases import averages, cases, with_newcomers
from workbench.inference.posterior import Cloud, Posterior
from workbench.inference.prediction import uncensored
from workbench.language.model import Model, Observation, Structure, once_per_structure
from workbench.language.new_rows import NewRows, new_rows
from workbench.language.predictors import Predictor, predictors
from workbench.phrases import listed
from workbench.results.figures.marks import (
    Area,
    Dots,
    Extent,
    Figure,
    Label,
    Line,
    Mark,
    fixed_span,
    padded,
    segments,
    steady,
)
from workbench.results.interpretation import Exhibit
from workbench.results.view import View
from workbench.results.wording import class_names, column_naming, level_text, outcome_naming, short_value, shortened

_MOST_EFFECTS = 12
_MOST_LEVELS = 30
_MOST_DOTS = 600
_GRID, _BINS, _POINTS, _REPEATS = 25, 10, 1000, 3
ROLES = ("posterior", "problem", "prediction", "chain 2", "chain 3", "muted")


@dataclass(frozen=True, eq=False)
class Effect:
    """All that a plot needs and a drag does not change."""

    structure: Structure
    observation: Observation
    predictor: Predictor
    span: Extent | None = None
    """Of the predictor, in place of the data's."""

    @cached_property
    def _others(self) -> list[Predictor]:
        return [each for each in predictors(self.structure, self.observation) if each is not self.predictor]

    @cached_property
    def factor(self) -> Predictor | None:
        """What the predictor interacts with. Each of its levels gets a line."""
        partners = (each for each in self._others if each.name in self.predictor.interacts_with)
        return next((each for each in partners if 2 <= len(each.levels) <= len(ROLES)), None)

    @property
    def lines(self) -> tuple[str, ...]:
        return self.factor.levels if self.factor else ("",)

    @property
    def levels(self) -> tuple[str, ...]:
        return self.predictor.levels[:_MOST_LEVELS]

    @cached_property
    def x(self) -> Array:
        # A chance can turn sharply, and has no new cases to simulate.
        numbers, count = self.predictor.column.numbers, _GRID * (3 if self.is_share else 1)
        if self.levels:
            return np.arange(float(len(self.levels)))
        first, last = self.span or (numbers.min(), numbers.max())
        return np.linspace(first, last, count)

    @cached_property
    def _populations(self) -> list[Predictor]:
        """Groups of which no one in particular is meant."""
        others = (each for each in self._others if each.can_be_new and each is not self.factor)
        return [each for each in others if each.moves_average]

    @cached_property
    def rows(self) -> NewRows:
        """Line by line, each at every `x`."""
        along: list[str | float] = [*self.levels] or self.x.tolist()
        count = len(along) * len(self.lines)
        cells: dict[str, list[str | float]] = {each.name: [each.typical] * count for each in self._others}
        cells[self.predictor.name] = along * len(self.lines)
        if self.factor:
            cells[self.factor.name] = [level for level in self.lines for _ in along]
        with contextlib.suppress(InputError):
            unnamed = {each.name: [each.new_label] * count for each in self._populations}
            return new_rows(self.structure, self.observation, {**cells, **unnamed})
        return new_rows(self.structure, self.observation, cells)

    @property
    def is_share(self) -> bool:
        return isinstance(uncensored(self.observation).distribution, Trials)

    @property
    def is_bounded(self) -> bool:
        """Whether single cases say little, so that the data are shown as averages."""
        return self.is_share or isinstance(uncensored(self.observation).distribution, Classes)

    def shift(self, line: int) -> float:
        """Levels' intervals stand side by side."""
        return (line - (len(self.lines) - 1) / 2) * 0.6 / len(self.lines) if self.levels else 0.0

    @cached_property
    def dots(self) -> list[tuple[Array, Array]]:
        """The data of each line."""
        family, y = uncensored(self.observation).distribution, self.observation.values.value
        x = _places(self.predictor) if self.levels else self.predictor.column.numbers
        sizes = np.ones(len(y))
        if isinstance(family, Trials):
            sizes = sizes * family.trials.value if family.trials.known else sizes * np.nan
        line = _places(self.factor) if self.factor else np.zeros(len(y))
        usable = (sizes > 0) & (x < len(self.levels) if self.levels else True)
        random, found = np.random.default_rng(0), []
        for number in range(len(self.lines)):
            rows = np.flatnonzero(usable & (line == number))
            if self.is_bounded:
                across, up = _binned(x[rows], y[rows], sizes[rows], bool(self.levels))
            else:
                rows = random.permutation(rows)[: _MOST_DOTS // len(self.lines)]
                spread = 0.2 / len(self.lines) if self.levels and len(rows) > len(self.levels) else 0.0
                across, up = x[rows] + random.uniform(-spread, spread, len(rows)), y[rows]
            found.append((across + self.shift(number), up))
        return found

    @cached_property
    def remarks(self) -> str:
        """What the dots are, and what is held still."""
        count, total = len(self.observation.rows), len(self.predictor.levels)
        dots = "the data" if count <= _MOST_DOTS else f"a sample of the {count:,} rows"
        if self.is_bounded:
            dots = f"the data's {'shares' if self.is_share else 'averages'}{'' if self.levels else ', in bins'}"
        held = [
            f"a typical {each.name}"
            if each.name in self.rows.new_levels
            else f"{each.name} = {short_value(each.typical)}"
            for each in self._others
            if each is not self.factor and each.name in self.rows.used and (each.moves_average or not self.is_share)
        ]
        cut = f" These are the first {_MOST_LEVELS} of {total:,} levels." if total > _MOST_LEVELS else ""
        return f"Dots: {dots}." + (f" Others are held at typical values: {listed(held, 5)}." if held else "") + cut


def _places(predictor: Predictor) -> Array:
    """Each row's place among the levels."""
    column = predictor.column
    if predictor.is_label and column.levels is not None:
        return column.groups[1]
    return np.searchsorted(np.array(predictor.levels, float), column.numbers)


def _binned(x: Array, totals: Array, sizes: Array, by_value: bool) -> tuple[Array, Array]:
    distinct, bins = np.unique(x, return_inverse=True)
    if not by_value and len(distinct) > 2 * _BINS:
        count = int(np.clip(sizes.sum() // 8, 3, _BINS))
        bins = np.unique(np.searchsorted(np.quantile(x, np.arange(1, count) / count), x), return_inverse=True)[1]
    weights = np.bincount(bins, sizes)
    return np.bincount(bins, x * sizes) / weights, np.bincount(bins, totals) / weights


def _ends(values: Array, cloud: Cloud, chances: list[float], lines: int) -> Array:
    """Quantiles as (line, chance, x). To resample by the weights would make the bands tremble in a drag."""
    by_place = values.reshape(-1, values.shape[-1]).T
    if np.ptp(cloud.weights):
        weights = np.tile(cloud.weights, by_place.shape[1] // len(cloud.weights))
        found = np.array([Points(each, weights).quantile(chances) for each in by_place])
    else:
        found = np.sort(by_place, axis=1)[:, np.rint(np.array(chances) * (by_place.shape[1] - 1)).astype(int)]
    return np.asarray(found.reshape(lines, -1, len(chances)).transpose(0, 2, 1))


def _band(x: Array, low: Array, high: Array, role: str, opacity: float) -> Area:
    # An area closes along its level, which here is the outline's own first point.
    return Area(np.concatenate([x, x[::-1], x[:1]]), np.concatenate([low, high[::-1], low[:1]]), role, opacity, low[0])


def effect_figure(
    model: Model,
    cloud: Cloud,
    effect: Effect,
    level: float,
    earlier: Figure | None,
    held: bool,
    role: str = "posterior",
) -> Figure:
    """The cloud may be the posterior's or the prior's."""
    if span := fixed_span(earlier):
        effect = replace(effect, span=span)
    tails, lines = [(1 - level) / 2, 0.5, (1 + level) / 2], len(effect.lines)
    try:
        rows = effect.rows
        typical = with_newcomers(model, rows, cloud, typical=True)
        means = _ends(averages(model, rows, typical), typical, tails, lines)
        repeats = max(1, _REPEATS * _POINTS // len(cloud.weights) // (1 + lines // 3))
        singles = None
        if not effect.is_bounded:
            varied = with_newcomers(model, rows, cloud)
            singles = _ends(cases(model, rows, varied, repeats), varied, tails, lines)
    except InputError as error:
        return Figure(message=str(error))
    if not np.isfinite(means).all():
        return Figure(message=f"Under this model, {effect.observation.name} has no average to draw.")

    back: dict[str, Mark] = {}
    front: dict[str, Mark] = {}
    for number in range(lines):
        x, (low, middle, high) = effect.x + effect.shift(number), means[number]
        own, light = (ROLES[number],) * 2 if effect.factor else (role, "prediction")
        if singles is not None and effect.levels:
            back[f"cases {number}"] = Line(*segments(x, singles[number, 0], x, singles[number, 2]), light, "thin", True)
        elif singles is not None:
            back[f"cases {number}"] = _band(x, singles[number, 0], singles[number, 2], light, 0.12 / lines**0.5)
        across, up = effect.dots[number]
        look = (7, 0.8) if effect.is_bounded or len(across) < 60 else (4.5, 0.35)
        back[f"data {number}"] = Dots(across, up, own if effect.factor else "data", *look)
        if effect.levels:
            front[f"band {number}"] = Line(*segments(x, low, x, high), own, "bar", True)
            front[f"average {number}"] = Dots(x, middle, own, 11, hollow=True)
        else:
            front[f"band {number}"] = _band(x, low, high, own, 0.28)
            front[f"average {number}"] = Line(x, middle, own)
    shown = np.concatenate([means.ravel(), *(up for _, up in effect.dots), () if singles is None else singles.ravel()])
    shown = shown[np.isfinite(shown)]
    foot, head = (-0.04, 1.04) if effect.is_share and np.ptp(shown) > 0.4 else padded(shown.min(), shown.max())
    # Lines may cross or coincide, so their names stand in a row above them all.
    y_range = steady((foot, head + 0.09 * (head - foot) * bool(effect.factor)), earlier, "y", held)
    for number, words in enumerate(effect.lines if effect.factor else ()):
        middle_x = effect.x[0] + (number + 0.5) / lines * (effect.x[-1] - effect.x[0])
        words = shortened(f"{effect.factor.name} = {words}" if effect.factor and lines < 4 else words, 80 // lines)
        front[f"label {number}"] = Label(middle_x, y_range[1], words, ROLES[number], (0.5, 0.0))
    return framed(effect, back | front, y_range, level, singles is not None)


def framed(effect: Effect, marks: dict[str, Mark], y_range: tuple[float, float], level: float, singles: bool) -> Figure:
    outcome = outcome_naming(effect.structure, effect.observation)
    average = "chance" if effect.is_share else "average"
    inner, outer = ("Bars", "Thin lines") if effect.levels else ("Inner band" if singles else "Band", "Outer band")
    caption = f"{inner}: {level_text(level)} interval for the {average}." + f" {outer}: for one new case." * singles
    classes = {} if effect.is_share else class_names(effect.structure, effect.observation)
    every = -(-sum(len(each[:14]) + 3 for each in effect.levels) // 90) or 1
    return Figure(
        marks,
        (-0.6, len(effect.levels) - 0.4) if effect.levels else padded(effect.x[0], effect.x[-1], 0.03),
        y_range,
        column_naming(effect.predictor.column).phrase,
        f"{average} of {outcome.words}" if effect.is_bounded else outcome.phrase,
        y_ticks=tuple((float(number), shortened(name, 16)) for number, name in classes.items()),
        caption=f"{caption} {effect.remarks}",
        x_ticks=tuple((float(place), shortened(words, 14)) for place, words in enumerate(effect.levels))[::every],
    )


def _exhibit(effect: Effect, title: str) -> Exhibit:
    def build(posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
        return effect_figure(posterior.model, posterior.cloud(_POINTS), effect, view.level, earlier, held)

    return Exhibit(title, build)


@once_per_structure
def effects(structure: Structure) -> dict[str, Effect]:
    """By the names of their exhibits."""
    found: dict[str, Effect] = {}
    for observation in structure.observations:
        with contextlib.suppress(InputError):
            for each in predictors(structure, observation) if len(observation.rows) else ():
                varies = each.column.rows == len(observation.rows) and np.ptp(each.column.values) > 0
                if each.moves_average and varies and len(found) < _MOST_EFFECTS:
                    on = f" on {observation.name}" if len(structure.observations) > 1 else ""
                    found[f"effect of {each.name}{on}"] = Effect(structure, observation, each)
    return found


@once_per_structure
def effect_exhibits(structure: Structure) -> dict[str, Exhibit]:
    return {name: _exhibit(effect, f"E{name[1:]}") for name, effect in effects(structure).items()}
