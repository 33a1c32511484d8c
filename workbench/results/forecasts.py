"""Answers about observations that are still to come: the next several, or the outcome at typed values."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from workbench.data.cells import parse_cell
from workbench.data.percentages import is_percentage, meant_by_percentage
from workbench.distributions import Binomial, Categorical
from workbench.distributions.base import ONE
from workbench.distributions.binomial import Trials
from workbench.distributions.categorical import Classes
from workbench.errors import InputError
from workbench.inference.marginals import Marginal
from workbench.inference.new_cases import average_at, is_totalled, next_at
from workbench.inference.posterior import Posterior
from workbench.language.model import Model, Observation, Structure, once_per_structure
from workbench.language.new_rows import NewRows, new_rows
from workbench.language.predictors import predictors
from workbench.language.syntax import did_you_mean
from workbench.phrases import listed
from workbench.results.answer import Sentence, chance, chances, region_text
from workbench.results.figures.forecast import forecast_figure
from workbench.results.interpretation import Exhibit
from workbench.results.query import Query
from workbench.results.reply import Reply, asked_range, described
from workbench.results.view import Question, View
from workbench.results.wording import (
    NAMELESS,
    Naming,
    class_names,
    coarse_resolution,
    column_naming,
    level_text,
    outcome_naming,
    rounded,
    short_value,
)

_MOST_CLASSES_TOLD = 12


def observation_called(structure: Structure, name: str) -> Observation:
    names = [each.name for each in structure.observations]
    if not names:
        raise InputError("The model has no outcome to predict. Add a line about data, such as y ~ Normal(mu, sigma).")
    if name and name not in names:
        raise InputError(f"{name} is not an outcome of this model, which observes {listed(names)}.")
    return structure.observations[names.index(name) if name else 0]


def _place(structure: Structure, observation: Observation, query: Query) -> tuple[NewRows, str]:
    """The new row, and the words for it."""
    known = {each.name: each for each in predictors(structure, observation)}
    given = {name: value.strip() for name, value in query.at if value.strip()}
    for name in given:
        if name not in known:
            hint = did_you_mean(name, known) or (f" It uses {listed(known)}." if known else "")
            raise InputError(f"The model of {observation.name} does not use {name}.{hint}")
        if not known[name].is_label and is_percentage(given[name]):
            meant_by_percentage(parse_cell(given[name]) or 0.0, column_naming(known[name].column).unit)
    cells = {name: text for name, each in known.items() if (text := given.get(name, each.unstated))}
    rows = new_rows(structure, observation, {name: [text] for name, text in cells.items()})
    words = []
    for name in filter(cells.__contains__, rows.used):
        value = short_value(cells[name])
        if name in rows.new_levels and cells[name] not in known[name].levels:
            words.append(
                f"a new {name}" + ("" if value == known[name].new_label else f' ("{value}" is not in the data)')
            )
        elif known[name].moves_average or not (query.kind == "next" and isinstance(rows.distribution, Binomial)):
            words.append(f"{name} = {value}" + ("" if name in given else " (typical)"))
    return rows, listed(words, 12)


@once_per_structure
def _places(structure: Structure) -> Callable[[Observation, Query], tuple[NewRows, str]]:
    return lru_cache(maxsize=64)(partial(_place, structure))


def _estimate(subject: str, marginal: Marginal, named: Naming, view: View) -> Sentence:
    """The median is told, since a prediction may have no mean."""
    resolution = max(coarse_resolution(marginal), float(marginal.discrete))
    region = view.region(marginal) if not marginal.discrete else [marginal.equal_tailed(view.level)]
    least = "at least " * marginal.discrete
    spread = f", with {least}{level_text(view.level)} probability {region_text(region, resolution)}."
    return Sentence(f"{subject} about ", named.with_unit(rounded(marginal.median, resolution)), spread)


def _successes(family: Trials, named: Naming) -> str:
    if named.words == NAMELESS:
        return "successes"
    return f"cases of {named.words}" if family.trials is ONE else named.words


def _one_case(model: Model, observation: Observation, rows: NewRows, case: Marginal, view: View) -> Sentence:
    family, named = rows.distribution, outcome_naming(model.structure, observation)
    if isinstance(family, Classes) and family.classes <= _MOST_CLASSES_TOLD:
        names, numbers = class_names(model.structure, observation), range(1, family.classes + 1)
        shares = chances(case, [Question(number - 0.5, number + 0.5) for number in numbers])
        told = (f"{names.get(number, number)} ({shares[number - 1]})" for number in numbers)
        return Sentence(f"one new case of {named.words} may be {', '.join(told)}.")
    if isinstance(family, Categorical) and (names := class_names(model.structure, observation)):
        places = {Question(number - 0.5, number + 0.5): name for number, name in names.items()}
        best = max(places, key=lambda each: case.probability(each.low, each.high))
        return Sentence(f"one new case of {named.words} is most likely ", places[best], f" ({chance(case, best)}).")
    if isinstance(family, Trials):
        trials = rounded(float(model.numbers(family.trials)[0].flat[0]), 0)
        return _estimate(
            f"the number of {_successes(family, named)} in {trials} new trials will be", case, Naming(""), view
        )
    return _estimate(f"one new value of {named.words} will be", case, named, view)


def forecast(posterior: Posterior, query: Query, view: View, quick: bool) -> Reply:
    structure = posterior.structure
    observation = observation_called(structure, query.about)
    rows, place = _places(structure)(observation, query)
    family, named = rows.distribution, outcome_naming(structure, observation)
    query = query.in_units(partial(meant_by_percentage, unit=named.unit))
    count = query.count if query.kind == "next" else None
    if isinstance(family, Categorical) and query.count > 1:
        raise InputError(f"The classes of {named.words} have no total or average. Ask about the next one.")
    case, average = next_at(posterior, observation, rows, count, quick), None
    is_yes_or_no = isinstance(family, Binomial) and (count == 1 or (count is None and family.trials is ONE))
    success = "success" if named.words == NAMELESS else named.words

    sentences = []
    if count is None and not isinstance(family, Categorical) and (average := average_at(posterior, rows, quick)):
        words = f"the chance of {success}" if isinstance(family, Trials) else f"the average value of {named.words}"
        if isinstance(family, Classes) and named.labels:
            words = f"the average rank of {named.words} (1 is {named.labels[0]})"
        sentences.append(_estimate(f"{words} is", average, Naming("") if isinstance(family, Trials) else named, view))
    label = named.phrase
    if is_yes_or_no:
        sentences.append(
            Sentence(f"the chance of {success} in one new case is ", chance(case, Question(0.5, math.inf)), ".")
        )
    elif count and isinstance(family, Binomial):
        label = f"{_successes(family, named)} in the next {count:,} trials"
        sentences.append(_estimate(f"the number of {label} will be", case, Naming(""), view))
    elif count and count > 1:
        label = f"{'total' if is_totalled(family) else 'average'} of the next {count:,} values of {named.words}"
        if isinstance(family, Classes) and named.labels:
            label = f"average rank of {named.words} (1 is {named.labels[0]}) in the next {count:,} cases"
        sentences.append(_estimate(f"the {label} will be", case, named, view))
    else:
        sentences.append(_one_case(posterior.model, observation, rows, case, view))
    asked = asked_range(query, case) if query.relation else None
    if asked:
        subject = "the new case" if average else "it"
        sentences.append(Sentence(f"the chance that {subject} is {query.condition} is ", chance(case, asked), "."))
    opening = ("" if structure.rows_used else "before any data, ") + (f"for {place}, " if place else "")

    def figures() -> dict[str, Any]:
        found: dict[str, Any] = {"average": described(average, view.level)} if average else {}
        probability = {"probability": case.probability(asked.low, asked.high)} if asked else {}
        return found | {"new": described(case, view.level)} | probability

    caption = f"For {place}." if place else ""
    title = f"Next {count:,}" if count else f"Prediction {f'for {place}' if place else ''}"[:60]
    exhibit = Exhibit(
        title,
        lambda _, shown, *frame: forecast_figure(
            case, average if not isinstance(family, Trials) else None, asked, label, caption, shown, *frame
        ),
    )
    return Reply(
        query,
        tuple(_opened(each, "" if number else opening) for number, each in enumerate(sentences)),
        figures,
        exhibit,
    )


def _opened(sentence: Sentence, opening: str) -> Sentence:
    before = opening + sentence.before
    return Sentence(before[0].upper() + before[1:], sentence.estimate, sentence.after)
