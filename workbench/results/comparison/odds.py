"""The Bayes factor between two analyses, where the priors give it a meaning."""

import math
from dataclasses import dataclass

from workbench.inference.job import Job, Progress
from workbench.phrases import listed
from workbench.results.bayes_factor import STRENGTHS, ratio_text
from workbench.results.comparison.entry import Entry, in_quotes
from workbench.results.wording import symbol_of


@dataclass(frozen=True)
class Odds:
    first: str
    second: str
    text: str
    log_value: float | None = None
    """For the first. None where there is no Bayes factor, and the text says why."""
    error: float | None = None
    """The Monte Carlo error of that logarithm."""


def odds(first: Entry, second: Entry, job: Job) -> Odds:
    none = f"There is no Bayes factor between {in_quotes(first.name)} and {in_quotes(second.name)}"
    if reason := _unsuitable_priors(first, second):
        return Odds(first.name, second.name, f"{none} yet. {reason}")
    found = []
    for entry in (first, second):
        job.report(Progress(f"Weighing the evidence for {in_quotes(entry.name)}"))
        if (evidence := entry.result.posterior.evidence) is None:
            reason = f"the draws of {in_quotes(entry.name)} are too poor to give its evidence. More draws may help."
            return Odds(first.name, second.name, f"{none}: {reason}")
        found.append(evidence)
    log_value, error = found[0].log_value - found[1].log_value, math.hypot(found[0].error, found[1].error)
    favoured, other = (first, second) if log_value >= 0 else (second, first)
    text = _sentence(in_quotes(favoured.name), in_quotes(other.name), abs(log_value), error)
    return Odds(first.name, second.name, text, log_value, error)


def _unsuitable_priors(first: Entry, second: Entry) -> str:
    flat: list[str] = []
    defaults: list[str] = []
    for entry, other in ((first, second), (second, first)):
        parameters = entry.result.model.structure.parameters
        improper = [each.name for each in parameters if not each.prior.proper]
        unchosen = [
            each.name
            for each in entry.priors
            if each.is_default and each.name not in improper and not any(map(each.is_shared_with, other.priors))
        ]
        for names, said in ((improper, flat), (unchosen, defaults)):
            if names:
                said.append(f"{listed(list(map(symbol_of, names)))} in {in_quotes(entry.name)}")
    reasons = []
    if flat:
        reasons.append(f"A flat prior makes no prediction, so choose another for {', and for '.join(flat)}.")
    if defaults:
        reasons.append(
            "It hangs on each prior that the two do not share, and a default would make it arbitrary. "
            f"In the Priors panel, say what you believe about {', and about '.join(defaults)}."
        )
    return " ".join(reasons)


def _sentence(favoured: str, other: str, size: float, error: float) -> str:
    ratio = ratio_text(size, digits=3 if error < 0.003 else 2 if error < 0.2 else 1)
    share = "under 1%" if error < 0.01 else f"about {math.expm1(error):.0%}"
    margin = f" (Monte Carlo error {share})" if error else ""
    if ratio == "1":
        return f"Bayes factor: the data are as probable under {favoured} as under {other}{margin}: too close to call."
    # The words hold even if the estimate is two errors too high.
    strengths = (f"{words} evidence for the first" for least, words in STRENGTHS if size - 2 * error >= math.log(least))
    verdict = next(strengths, "too small a difference to call")
    return f"Bayes factor: the data are {ratio} times as probable under {favoured} as under {other}{margin}: {verdict}."
