"""A new observation before and after the data, beside the data themselves."""

from collections.abc import Mapping

import numpy as np

from workbench.distributions import Multinomial
from workbench.expressions.operations import Array
from workbench.inference.draws import Draws, Points
from workbench.inference.marginals import Marginal, tail_chances
from workbench.inference.posterior import Posterior
from workbench.inference.prediction import has_predictors, predictive, predictive_sketch
from workbench.language.model import Observation, Structure, once_per_structure
from workbench.results.answer import prediction_text
from workbench.results.figures.curves import Shape, count_edges, extent, height_of
from workbench.results.figures.marks import Area, Dots, Extent, Figure, Line, Mark, bars, padded, segments, steady
from workbench.results.result import Result
from workbench.results.view import View
from workbench.results.wording import class_names, level_text, percent, shortened, titled

_MOST_DOTS, _MOST_SEEN = 60, 20_000


def _thinned(values: Array) -> Array:
    """Evenly spaced in rank, ends included. They draw the same histogram as all would."""
    if len(values) <= _MOST_SEEN:
        return values
    return np.asarray(np.sort(values)[np.linspace(0, len(values) - 1, _MOST_SEEN).astype(int)])


@once_per_structure
def _observed(structure: Structure) -> dict[Observation, Points]:
    return {
        each: Points(_thinned(each.values.value))
        for each in structure.observations
        if len(each.rows) and not each.summarised
    }


def predictive_figure(result: Result, view: View, earlier: Figure | None, held: bool) -> Figure:
    posterior, structure = result.posterior, result.model.structure
    observation = next((each for each in structure.observations if each.name == view.outcome), None)
    if observation is None:
        return Figure(message="To see predictions, add data, and a line about them such as y ~ Normal(mu, sigma).")
    if isinstance(observation.distribution, Multinomial) and len(observation.rows):
        return _counts_figure(posterior, observation, view, earlier, held)
    after, before = (predictive_sketch(posterior, observation, before) for before in (False, True))
    if after is None:
        return Figure(message="There is no single next value to predict. If the model has predictors, add a row.")

    seen = _observed(structure).get(observation)
    x_range = steady(_wanted_range(after, before, seen), earlier, "x", held)
    shape, prior_shape = Shape.of(after, x_range), before and Shape.of(before, x_range)
    histogram = _histogram(seen, x_range, after.discrete) if seen and len(seen.values) > _MOST_DOTS else None
    top = (
        max(
            shape.top,
            *(
                min(other, 2 * shape.top)
                for other in (prior_shape.top if prior_shape else 0, histogram[1].max() if histogram else 0)
            ),
        )
        or 1.0
    )
    y_range = steady((-0.03 * top, 1.2 * top), earlier, "y", held)
    ceiling, side = y_range[1], 1 if before is None or before.median >= after.median else -1

    marks: dict[str, Mark] = {}
    if histogram and not after.discrete:
        marks["data"] = Area(*bars(*histogram), "data", 0.14)
    if not after.discrete:
        marks["interval area"] = shape.shaded([after.equal_tailed(view.level)], "prediction", 0.2, ceiling)
    if prior_shape:
        marks |= prior_shape.marks("before", "prior", 0, ceiling)
        marks["before label"] = prior_shape.label("Before", "prior", side, ceiling, 0.8)
    marks |= shape.marks("after", "prediction", 0.15 * after.discrete, ceiling)
    marks["after label"] = shape.label(
        "After the data" if structure.rows_used else "No data yet", "prediction", 0, ceiling
    )
    if histogram and after.discrete:
        edges, heights = histogram
        marks["data"] = Dots(
            ((edges[1:] + edges[:-1]) / 2)[heights > 0], np.minimum(heights[heights > 0], 0.97 * ceiling), "data"
        )
    elif seen and not histogram:
        marks["data"] = _stacked(seen.values, x_range, ceiling)

    named = titled(observation.name, observation.title)
    label = (
        " ".join(filter(None, [named.words, named.unit and f"({named.unit})"])) or f"a new value of {observation.name}"
    )
    classes = class_names(structure, observation)
    if has_predictors(observation):
        caption = f"For rows like the data's ({'dots' if isinstance(marks.get('data'), Dots) else 'grey bars'})"
    elif classes:
        caption = _likeliest(after, classes)
    else:
        exact = predictive(posterior, observation) if isinstance(after, Draws) and not result.preview else None
        caption = f"Next value: {prediction_text(exact or after, view.level, posterior)}".replace("; ", "\n")
    return Figure(
        marks,
        x_range,
        y_range,
        label,
        caption=caption,
        whole_numbers=after.discrete,
        x_ticks=_ticks(classes),
        height=height_of(after),
    )


def _likeliest(case: Marginal, classes: Mapping[int, str]) -> str:
    shares = {name: case.probability(number - 0.5, number + 0.5) for number, name in classes.items()}
    name, *others = sorted(shares, key=shares.__getitem__, reverse=True)
    if others and shares[name] - shares[others[0]] < 0.005:
        return f"Next case: {shortened(name, 16)} and {shortened(others[0], 16)} are as likely"
    return f"Next case: most likely {shortened(name, 24)} ({percent(shares[name], 0.01)})"


def _ticks(classes: Mapping[int, str]) -> tuple[tuple[float, str], ...]:
    """The plot is small, so many classes go unnamed. Their numbers would mean nothing."""
    ticks = tuple((float(number), shortened(name, 16)) for number, name in classes.items())
    return ticks if sum(len(name) + 1 for _, name in ticks) <= 40 else ((ticks[0][0], ""),)


def _counts_figure(
    posterior: Posterior, observation: Observation, view: View, earlier: Figure | None, held: bool
) -> Figure:
    """Each class's count, if as many cases were counted again."""
    seen, cloud = observation.values.value, posterior.cloud(1000)
    chances = posterior.model.settled(observation.distribution, cloud.values).numbers()[0]
    chances = np.broadcast_to(chances, (len(cloud.weights), len(seen))).clip(0, 1)
    counts = np.random.default_rng(0).binomial(int(seen.sum()), chances)
    tails = tail_chances(view.level)
    low, high = np.quantile(counts, tails, axis=0, method="inverted_cdf", weights=cloud.weights)
    x = np.arange(1.0, len(seen) + 1)
    marks: dict[str, Mark] = {
        "after": Line(*segments(x, low, x, high), "prediction", "bar" if len(x) < 40 else "hair", True),
        "data": Dots(x, seen, "data", 5),
    }
    y_range = steady(padded(0, max(high.max(), seen.max())), earlier, "y", held)
    caption = f"Counting again: {level_text(view.level)} intervals, and the data"
    named = titled(observation.name, observation.title)
    label, ticks = named.words if named.labels else "class", _ticks(dict(enumerate(named.labels, 1)))
    return Figure(
        marks, (0.3, len(x) + 0.7), y_range, label, "count", caption=caption, whole_numbers=True, x_ticks=ticks
    )


def _wanted_range(after: Marginal, before: Marginal | None, seen: Points | None) -> Extent:
    low, high = extent(after, 0.002)
    widest = 3 * (high - low)
    for other in (seen and tuple(seen.quantile(np.array([0.0, 1.0]))), before and extent(before, 0.01)):
        if other and max(high, other[1]) - min(low, other[0]) <= widest:
            low, high = min(low, other[0]), max(high, other[1])
    return (low - 0.7, high + 0.7) if after.discrete else padded(low, high)


def _histogram(seen: Points, x_range: Extent, discrete: bool) -> tuple[Array, Array]:
    if discrete or (seen.discrete and x_range[1] - x_range[0] < 60):
        edges = count_edges(x_range)
    else:
        edges = np.linspace(*x_range, int(np.clip(len(seen.values) ** 0.5, 15, 40)) + 1)
    return edges, np.diff(seen.cdf(edges)) / np.diff(edges)


def _stacked(values: Array, x_range: Extent, ceiling: float) -> Dots:
    """A dot for each value, piled up where they would overlap."""
    values = np.sort(values)
    _, first, pile = np.unique(
        np.floor((values - x_range[0]) / (x_range[1] - x_range[0]) * 50), return_index=True, return_inverse=True
    )
    heights = np.arange(len(values)) - first[pile] + 0.7
    return Dots(values, heights * ceiling * min(0.055, 0.6 / heights.max()), "data")
