"""Analyses ranked by how well they predict rows that they have not seen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job, Progress
from workbench.inference.loo import LeftOut, can_leave_out, leave_one_out
from workbench.phrases import listed
from workbench.results.answer import Sentence
from workbench.results.comparison.entry import Entry, in_quotes
from workbench.results.comparison.outcomes import observed, rows_named
from workbench.results.wording import rounded

# A smaller difference matters little, and its standard error is unreliable.
NEGLIGIBLE = 4.0
CLEAR_ERRORS = 2.0
_FEWEST_ROWS, _ENOUGH_ROWS = 3, 100
_FLATTERY = 5.0
_TOO_SMALL = "too small to call"


def _is_large(gap: float, se: float) -> bool:
    return gap >= max(NEGLIGIBLE, CLEAR_ERRORS * se)


@dataclass(frozen=True)
class Score:
    name: str
    elpd: float
    p_loo: float
    behind: float
    """How far it is below the best."""
    se: float
    """Of that difference, from the rows' variation and the Monte Carlo error together."""
    mcse: float
    """Of `elpd`."""
    largest_k: float | None
    doubtful_rows: dict[str, list[int]]
    """By outcome, counted from 1: where Pareto k is too high."""
    clear: bool
    """Whether it is well behind even if the best one's doubtful rows have flattered that."""

    @property
    def is_well_behind(self) -> bool:
        return _is_large(self.behind, self.se)

    def shown(self, number: float) -> str:
        return rounded(number, max(0.1, self.se / 10, self.mcse))


@dataclass(frozen=True)
class Ranking:
    scores: tuple[Score, ...]
    """The best first."""
    sentence: Sentence
    remarks: tuple[str, ...]
    warnings: tuple[str, ...]


def can_rank(entry: Entry) -> bool:
    observations = observed(entry.result.model)
    return all(map(can_leave_out, observations)) and max(len(each.rows) for each in observations) >= _FEWEST_ROWS


def ranked(entries: Sequence[Entry], job: Job) -> Ranking:
    left_out: dict[Entry, tuple[LeftOut, ...]] = {}
    for entry in entries:
        job.report(Progress(f"Predicting each row of {in_quotes(entry.name)}", len(left_out) / len(entries)))
        left_out[entry] = leave_one_out(entry.result.posterior, job)
    cases = _cases(entries[0])
    by_case = {
        entry: np.bincount(cases, np.concatenate([each.elpd for each in parts])[entry.places])
        for entry, parts in left_out.items()
    }
    order = sorted(entries, key=lambda entry: -np.nan_to_num(by_case[entry].sum(), nan=-np.inf))
    gaps = {entry: by_case[order[0]] - by_case[entry] for entry in order}
    scores = tuple(_score(entry.name, left_out[entry], gaps[entry], left_out[order[0]]) for entry in order)
    # The sentence is about the strongest rival that is not clearly beaten, or else the runner-up.
    place = next((place for place, each in enumerate(scores) if place and not each.clear), 1)
    remarks = [_about_the_rest(scores, scores[place]), _resting_on(gaps[order[place]], scores[place], entries[0])]
    if not (rival := scores[place]).clear and rival.doubtful_rows and rival.behind >= NEGLIGIBLE:
        remarks.append(f"The true lead may be larger, since the score of {in_quotes(rival.name)} is in doubt.")
    if (count := len(gaps[order[0]])) < _ENOUGH_ROWS and any(each.clear for each in scores):
        remarks.append(f"With only {count} rows, the standard error is itself rough, and may be too small.")
    warnings = tuple(_warning(each) for each in scores if each.doubtful_rows)
    return Ranking(scores, _sentence(scores[0], scores[place]), tuple(filter(None, remarks)), warnings)


def _cases(entry: Entry) -> Array:
    """Statements that describe the same rows, such as the two of a correlation, count as one case for each row."""
    observations = observed(entry.result.model)
    if len(entry.result.model.structure.counted) == 1:
        return np.concatenate([np.arange(len(each.rows)) for each in observations])
    return np.arange(len(entry.places))


def _score(name: str, parts: Sequence[LeftOut], gaps: Array, best: Sequence[LeftOut]) -> Score:
    error, best_error = (math.hypot(*(each.error for each in one)) for one in (parts, best))
    se = math.hypot(math.sqrt(len(gaps) * gaps.var(ddof=1)), error, best_error) if gaps.any() else 0.0
    shapes = np.concatenate([each.pareto_k for each in parts])
    doubtful = {each.observation.name: (each.observation.rows[each.doubtful] + 1).tolist() for each in parts}
    # Doubtful rows flatter a model, so they can undo a lead but not a defeat.
    flattery = sum(float((_FLATTERY + 2 * each.p_loo[each.doubtful]).sum()) for each in best)
    return Score(
        name,
        sum(float(each.elpd.sum()) for each in parts),
        sum(float(each.p_loo.sum()) for each in parts),
        float(gaps.sum()),
        se,
        error,
        None if np.isnan(shapes).all() else float(np.nanmax(shapes)),
        {outcome: rows for outcome, rows in doubtful.items() if rows},
        _is_large(float(gaps.sum()) - flattery, se),
    )


def _sentence(best: Score, rival: Score) -> Sentence:
    first, second = in_quotes(best.name), in_quotes(rival.name)
    if rival.behind < 0.05:
        return Sentence(f"{first} and {second} predict new rows equally well: the difference is ", _TOO_SMALL, ".")
    lead = f"by {rival.shown(rival.behind)} (standard error {rival.shown(rival.se)})"
    ahead = f"{first} ranks ahead of {second} {lead}."
    if not rival.is_well_behind:
        if rival.behind < NEGLIGIBLE:
            return Sentence(f"{ahead} A difference under {NEGLIGIBLE:g} is ", _TOO_SMALL, ".")
        return Sentence(f"{ahead} Beside that error, the difference is ", "too uncertain to call", ".")
    if not rival.clear:
        return Sentence(f"{ahead} But its own score is in doubt, so the difference is ", "too uncertain to call", ".")
    return Sentence(f"{first} predicts new rows ", "clearly better", f" than {second}, {lead}.")


def _about_the_rest(scores: Sequence[Score], rival: Score) -> str:
    rest, said = [each for each in scores[1:] if each is not rival], []
    if close := [in_quotes(each.name) for each in rest if not each.clear]:
        said.append(f"Its lead over {listed(close)} is not clear either.")
    if beaten := [in_quotes(each.name) for each in rest if each.clear]:
        said.append(f"It is clearly ahead of {listed(beaten)}.")
    return " ".join(said)


def _resting_on(gaps: Array, rival: Score, first: Entry) -> str:
    """A large lead with a large error usually comes from one far value."""
    place = int(gaps.argmax())
    if rival.behind < NEGLIGIBLE or not gaps[place] > 0.4 * rival.behind:
        return ""
    name, row = [(each.name, row) for each in observed(first.result.model) for row in each.rows][place]
    return (
        f"Row {row + 1} of {name} alone gives {rival.shown(gaps[place])} of the lead: "
        f"{in_quotes(rival.name)} finds that value far more surprising."
    )


def _warning(score: Score) -> str:
    where = listed([f"{rows_named(np.array(rows) - 1)} of {name}" for name, rows in score.doubtful_rows.items()])
    several = sum(map(len, score.doubtful_rows.values())) > 1
    largest = score.largest_k or math.inf
    size = f"{'up to ' * several}{largest:.2f}" if math.isfinite(largest) else "too high"
    return (
        f"The score of {in_quotes(score.name)} may be too high: "
        f"{where} {'sway' if several else 'sways'} its fit too much (Pareto k {size})."
    )
