"""Answer saved questions from the posterior that is in hand. None of them causes a refit."""

import math
import re
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.errors import InputError
from workbench.inference.posterior import Posterior
from workbench.language.model import Structure
from workbench.language.syntax import did_you_mean
from workbench.language.typed import spelt_out
from workbench.phrases import listed
from workbench.results import answer
from workbench.results.answer import Sentence
from workbench.results.checks import Check
from workbench.results.figures.marks import Figure
from workbench.results.figures.tables import estimates_table, rank_columns
from workbench.results.forecasts import forecast
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.percentages import percentage_of
from workbench.results.query import ABOUT_OUTCOMES, Query
from workbench.results.reply import Reply, asked_range, described
from workbench.results.view import Question, View
from workbench.results.wording import coarse_resolution, element_label, level_text, naming, titled

_MOST_RANKED = 2000
_VERDICTS = {
    "inside": "lies wholly inside that region, so the difference is too small to matter",
    "outside": "lies wholly outside that region, so the difference is large enough to matter",
    "across": "lies partly inside that region and partly outside, so the data do not settle it",
}


def reply_to(posterior: Posterior, checks: tuple[Check, ...], query: Query, view: View, quick: bool = False) -> Reply:
    """Raises `InputError` for a question that does not suit the model. `quick` is for a frame of a drag."""
    if query.kind in ABOUT_OUTCOMES:
        found = forecast(posterior, query, view, quick)
    else:
        found = _ranks(posterior, query) if query.kind == "ranks" else _about_a_quantity(posterior, query, view)
    # It goes by the question as that was typed.
    found = replace(found, query=query)
    if withheld := answer.withheld(checks):
        return Reply(query, (withheld,), answered=False)
    doubt = answer.doubt(checks)
    return replace(found, sentences=(*found.sentences, Sentence(doubt))) if doubt else found


def reply_or_reason(posterior: Posterior, checks: tuple[Check, ...], query: Query, view: View, quick: bool) -> Reply:
    try:
        return reply_to(posterior, checks, query, view, quick)
    except InputError as error:
        return Reply(query, (Sentence(str(error)),), answered=False)


def _about_a_quantity(posterior: Posterior, query: Query, view: View) -> Reply:
    name = posterior.structure.elements.name_of(query.about)
    if reason := answer.undefined(posterior, name):
        raise InputError(reason)
    marginal, named = posterior.marginal(name), naming(posterior.structure, name)
    if query.kind == "estimate":
        return Reply(query, (answer.sentence(posterior, (), name, view),), lambda: described(marginal, view.level))
    query = query.in_units(partial(percentage_of, posterior, name))
    asked = asked_range(query, marginal)
    opening = "The" if posterior.structure.rows_used else "Before any data, the"
    subject = f"the {named.words}" if named.words else named.symbol
    before = f"{opening} chance that {subject} is {named.with_unit(query.condition)} is "
    chance, inside = answer.chance(marginal, asked), marginal.probability(asked.low, asked.high)
    if query.kind == "chance":
        return Reply(query, (Sentence(before, chance, "."),), lambda: {"probability": inside})

    (low, high), region = query.values, view.region(marginal)
    sides = {"below": Question(-math.inf, low), "above": Question(high, math.inf)}
    within = all(low <= start and end <= high for start, end in region)
    clear = all(end < low or high < start for start, end in region)
    verdict = "inside" if within else "outside" if clear else "across"
    chance, below, above = answer.chances(marginal, [asked, *sides.values()])
    interval = f"The {level_text(view.level)} interval ({answer.region_text(region, coarse_resolution(marginal))})"
    sentences = (
        Sentence(before, chance, f" ({below} below, {above} above)."),
        Sentence(f"{interval} {_VERDICTS[verdict]}."),
    )
    figures = {key: marginal.probability(side.low, side.high) for key, side in sides.items()}
    return Reply(query, sentences, lambda: {"probability": inside, **figures, "interval": verdict})


def _rivals(structure: Structure, text: str) -> tuple[dict[str, str], str]:
    """The names of the numbers to be ranked, each with the words that stand for it; and what they all measure."""
    vectors = {each.name: each for each in structure.quantities if each.labels is not None}
    if vector := vectors.get(text) or vectors.get(spelt_out(text)):
        words = {name: element_label(structure, name) or name for name in vector.element_names}
        return words, titled(vector.name, vector.title).words
    parts = re.split(r",(?![^\[(]*[\])])", text)
    if len(parts) < 2:
        hint = (
            did_you_mean(text, vectors)
            or (f" Choose {listed(vectors)}, or" if vectors else " Instead,")
            + " list several quantities with commas between."
        )
        raise InputError(f"{text or 'This'} is not a set of values that can be ranked.{hint}")
    return {name: naming(structure, name).symbol for name in map(structure.elements.name_of, parts)}, ""


def _ranks(posterior: Posterior, query: Query) -> Reply:
    rivals, measure = _rivals(posterior.structure, query.about.strip())
    if not 2 <= len(rivals) <= _MOST_RANKED:
        raise InputError(f"Ranking takes 2 to {_MOST_RANKED:,} values, and {query.about} has {len(rivals):,}.")
    joint, words = Joint.of(posterior, list(rivals)), list(rivals.values())
    if np.isnan(joint.values).any():
        raise InputError(f"Some of {query.about} may have no value, so they cannot be ranked.")
    sentences = []
    for end, chances in (("highest", joint.highest), ("lowest", joint.lowest)):
        first, second = np.argsort(-chances, kind="stable")[:2]
        opening = f"Of {query.about}, the" if end == "highest" and not measure else "The"
        claim = f"have the {end} {measure}" if measure else f"be {end}"
        best, next_best = joint.chances([chances[first], chances[second]])
        after = f" ({best}), and then {words[second]} ({next_best})."
        sentences.append(Sentence(f"{opening} likeliest to {claim} is ", words[first], after))
    if not np.ptp(joint.values, axis=1).any():
        sentences = [Sentence(f"Under this model all of {query.about} are equal, so none is highest or lowest.")]

    def table(_: Posterior, view: View, *__: object) -> Figure:
        order = np.argsort(-joint.highest, kind="stable")
        columns = {header: [cells[place] for place in order] for header, cells in rank_columns(joint).items()}
        names = list(rivals)
        return estimates_table(posterior, view, {names[place]: words[place] for place in order}, query.about, columns)

    def figures() -> dict[str, dict[str, float]]:
        ends = {"highest": joint.highest, "lowest": joint.lowest}
        return {end: dict(zip(rivals, chances.tolist(), strict=True)) for end, chances in ends.items()}

    return Reply(query, tuple(sentences), figures, Exhibit(f"Ranks of {query.about}", table, is_table=True))
