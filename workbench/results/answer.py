"""The answer: a sentence, then a table, then the probability that the user asked for."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.expressions import graph
from workbench.inference.draws import Draws
from workbench.inference.marginals import Interval, Marginal
from workbench.inference.posterior import Estimate, Evidence, Posterior
from workbench.inference.prediction import Averaged
from workbench.inference.sampled import Sampled
from workbench.language.model import Quantity
from workbench.results.checks import Check
from workbench.results.view import Question, View
from workbench.results.wording import coarse_resolution, fine_resolution, level_text, naming, percent, rounded

_KEEP_RATIOS = ("multiply", "negate", "element", "gather", "broadcast")


@dataclass(frozen=True)
class Sentence:
    before: str
    estimate: str = ""
    after: str = ""

    def __str__(self) -> str:
        return self.before + self.estimate + self.after


@dataclass(frozen=True)
class Row:
    label: str
    value: str
    explanation: str = ""
    """Why there is no ordinary value. What the label means is in the glossary."""
    brief: str = ""
    """The value with only the digits that a reader needs, where that differs."""


def region_text(region: list[Interval], resolution: float) -> str:
    def piece(low: str, high: str) -> str:
        if "∞" in low + high:
            return f"above {low}" if "∞" in high else f"below {high}"
        return f"at {low}" if low == high else f"between {low} and {high}"

    return " or ".join(piece(rounded(low, resolution), rounded(high, resolution)) for low, high in region)


def withheld(checks: tuple[Check, ...]) -> Sentence | None:
    problem = next((check for check in checks if check.level == "problem"), None)
    return Sentence(f"There is no reliable answer: {_continuing(problem.headline)}.") if problem else None


def doubt(checks: tuple[Check, ...]) -> str:
    warning = next((each for each in checks if each.level == "warning" and each.topic != "rows"), None)
    return f"Take care: {_continuing(warning.headline)}." if warning else ""


def undefined(posterior: Posterior, name: str) -> str:
    """Why a typed formula has no answer, if so. The checks see to the model's own quantities."""
    quantity, _ = posterior.structure.elements[name]
    if not quantity.is_typed:
        return ""
    cloud = posterior.cloud(2000)
    values = np.broadcast_to(posterior.model.numbers(quantity.node, at=cloud.values)[0], (len(cloud.weights), 1))
    share = float(np.average(np.isnan(values[:, 0]), weights=cloud.weights))
    if share < 0.001:
        return ""
    example = "as when a negative number has its log or root taken"
    return f"{name} has no value for {percent(share, 0.01)} of the posterior, {example}."


def _is_ratio(quantity: Quantity) -> bool:
    """A ratio's mean may not exist, and is not the inverse of its inverse's mean. Its median is."""
    parts = graph.walk([quantity.node], lambda part: part.operation in _KEEP_RATIOS) if quantity.prior is None else []
    return any(part.operation in ("reciprocal", "divide", "exp") and part.operands[-1].varies for part in parts)


def sentence(posterior: Posterior, checks: tuple[Check, ...], name: str, view: View) -> Sentence:
    named, marginal = naming(posterior.structure, name), posterior.marginal(name)
    if problem := withheld(checks):
        return problem
    if reason := undefined(posterior, name):
        return Sentence(reason)
    atoms, resolution = marginal.atoms(), coarse_resolution(marginal)
    if len(atoms) == 1 and atoms[0][1] == 1:
        return Sentence(f"{named.subject} is taken to be exactly ", named.with_unit(rounded(atoms[0][0], 0)), ".")
    if marginal.discrete and list(marginal.quantile([1e-9, 1 - 1e-9])) == [0, 1]:
        return Sentence(
            f"{named.subject} is true with probability ", percent(marginal.mean or 0.0, marginal.error), "."
        )

    opening = named.subject
    if not posterior.structure.rows_used:
        opening = f"Before any data, {'the ' + named.words if named.words else named.symbol}"
    spread = f", with {level_text(view.level)} probability {region_text(view.region(marginal), resolution)}."
    for value, chance in sorted(atoms, key=lambda atom: -atom[1])[:4]:
        spread += f" The chance that it is exactly {rounded(value, 0)} is {percent(chance)}."
    spread = f"{spread} {doubt(checks)}".rstrip()
    if marginal.mean is None:
        median = named.with_unit(rounded(marginal.median, resolution))
        return Sentence(f"{opening} has a median of ", median, f"{spread} Its mean {_missing(marginal)}.")
    estimate = rounded(marginal.mean, resolution)
    if (
        _is_ratio(posterior.structure.elements[name][0])
        and (median := rounded(marginal.median, resolution)) != estimate
    ):
        estimate, spread = median, f" (its median){spread}"
    return Sentence(f"{opening} is about ", named.with_unit(estimate), spread)


def _continuing(headline: str) -> str:
    """A headline in mid-sentence. One that starts with the user's own name keeps its capitals."""
    first, _, rest = headline.partition(" ")
    return f"{first.lower()} {rest}" if first in ("The", "There", "A", "About") else headline


def _missing(marginal: Marginal) -> str:
    return "may not exist" if isinstance(marginal, Draws) else "does not exist"


def table(posterior: Posterior, name: str, view: View, with_evidence: bool) -> list[Row]:
    marginal, (quantity, place) = posterior.marginal(name), posterior.structure.elements[name]
    resolution = fine_resolution(marginal)
    enough = max(resolution, marginal.width / 30)

    def number(label: str, value: float) -> Row:
        return Row(label, rounded(value, resolution), brief=rounded(value, enough))

    def ends(step: float) -> str:
        return " or ".join(f"{rounded(low, step)} to {rounded(high, step)}" for low, high in region)

    def moment(label: str, value: float | None) -> Row:
        if value is None:
            return Row(
                label,
                _missing(marginal),
                "The posterior's tails are too heavy for it. Use the median and the interval.",
            )
        return number(label, value)

    def estimated(label: str, estimate: Estimate) -> Row:
        values = posterior.at(estimate, quantity)
        if values is None:
            return Row(label, "…" if estimate.pending else "none", estimate.reason)
        value = values[place]
        return number(label, value) if math.isfinite(value) else Row(label, "none", "It has no finite value there.")

    rows = [
        moment("Mean (Bayes estimate)", marginal.mean),
        number("Median", marginal.median),
        estimated("Most probable (MAP)", posterior.mode),
    ]
    if rows[-1].value == "none" and posterior.structure.dimension > 1 and marginal.peak is not None:
        peak = rounded(marginal.peak, coarse_resolution(marginal))
        rows.append(
            Row("Peak of this marginal", peak, f"The top of this one quantity's curve. {posterior.mode.reason}")
        )
    if quantity.node.varies:
        rows.append(estimated("Data alone (MLE)", posterior.best_fit))
    rows.append(moment("Posterior sd", marginal.sd))
    region = view.region(marginal)
    rows.append(
        Row(f"{level_text(view.level)} interval", ends(resolution * 3), brief=ends(max(resolution * 3, enough)))
    )
    if (
        posterior.data_weight is not None
        and quantity.prior is not None
        and (quantity.node.varies or not posterior.structure.parameters)
    ):
        weight, brief = (percent(posterior.data_weight, error, posterior.data_weight in (0, 1)) for error in (0, 0.01))
        rows.append(Row("Weight on the data", weight, brief=brief))
    if posterior.structure.rows_used:
        rows.append(_evidence(posterior, with_evidence))
    return rows


def _evidence(posterior: Posterior, ready: bool) -> Row:
    label = "Log evidence"
    if not posterior.structure.proper:
        return Row(label, "none", "The evidence does not exist under a flat prior.")
    if not ready:
        return Row(label, "…", "It is being computed.")
    if (evidence := posterior.evidence) is None:
        return Row(label, "unknown", "The draws do not determine it.")
    brief = rounded(evidence.log_value, 0.01) if evidence.error < 0.01 else ""
    return Row(label, evidence_text(evidence), brief=brief)


def evidence_text(evidence: Evidence, finest: float = 1e-5) -> str:
    value = rounded(evidence.log_value, evidence.error or finest)
    return f"{value} ± {rounded(evidence.error, evidence.error)}" if evidence.error else value


def prediction_text(marginal: Marginal, level: float, posterior: Posterior) -> str:
    # An average over draws has their error, though it does not state it.
    drawn = isinstance(marginal, Averaged) and posterior.structure.dimension > 1 and not np.ptp(marginal.cloud.weights)
    resolution = marginal.error or marginal.width / (30 if drawn or isinstance(posterior, Sampled) else 2000)
    moments = zip(("mean", "sd"), marginal.moments, strict=True)
    figures = (f"no {name}" if value is None else f"{name} {rounded(value, resolution)}" for name, value in moments)
    coarser = 1.0 if marginal.discrete else max(3 * resolution, marginal.width / 100)
    return f"{', '.join(figures)}; {level_text(level)} {region_text([marginal.equal_tailed(level)], coarser)}"


def chance(marginal: Marginal, question: Question, coarse: bool = False) -> str:
    """`coarse` is for a chance that stands beside one from draws, and should not outdo its digits."""
    return chances(marginal, [question], 0.01 * coarse)[0]


def chances(marginal: Marginal, questions: list[Question], least_error: float = 0.0) -> list[str]:
    """For one sentence, so all have the digits of the least certain."""
    probabilities = [marginal.probability(each.low, each.high) for each in questions]
    error = 0.0
    if marginal.error:
        # The error of a share, at the effective size that the mean's error implies.
        variance = max(1e-3, *(each * (1 - each) for each in probabilities))
        error = math.sqrt(variance) * marginal.error / (marginal.sd or marginal.width)
    certain = sum(share for _, share in marginal.atoms()) == 1
    return [percent(each, max(error, least_error), certain) for each in probabilities]


def first_question(marginal: Marginal, bounds: tuple[float, float]) -> Question:
    """A question worth asking: the sign if that is in doubt, or else a round number near the middle."""
    if bounds[0] < 0 < bounds[1] and abs(marginal.median) < 4 * marginal.width:
        return Question(0.0, math.inf)
    place = math.floor(math.log10(marginal.width)) if 0 < marginal.width < math.inf else -2
    candidates = (round(marginal.median, -place + finer) for finer in (-1, 0, 1))
    sensible = (
        each
        for each in candidates
        if abs(each - marginal.median) <= 1.5 * marginal.width and bounds[0] < each < bounds[1]
    )
    return Question(next(sensible, marginal.median), math.inf)


def question_text(symbol: str, question: Question) -> str:
    low, high = (rounded(end, 0) for end in (question.low, question.high))
    if question.high == math.inf:
        return f"{symbol} > {low}"
    return f"{symbol} < {high}" if question.low == -math.inf else f"{low} < {symbol} < {high}"
