"""One immutable comparison, which feeds the Compare panel, the command line and the Python call."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from workbench.inference.job import Job
from workbench.results.answer import Sentence
from workbench.results.comparison.entry import Entry, in_quotes
from workbench.results.comparison.odds import Odds, odds
from workbench.results.comparison.ranking import CLEAR_ERRORS, Score, can_rank, ranked
from workbench.results.figures.marks import Dots, Figure, Grid, Line, Mark, padded, segments
from workbench.results.result import plain
from workbench.results.wording import rounded

_LONGEST_LABEL = 22
MEANING = (
    "The score (elpd, by leave-one-out cross-validation) adds up how well each row is predicted from all the others. "
    "Higher is better, and only differences mean anything. Parameters: how many the model has in effect."
)


@dataclass(frozen=True, eq=False)
class Comparison:
    sentence: Sentence
    refused: Mapping[str, str] = field(default_factory=dict)
    """Why each analysis that is not compared is not, by its name."""
    scores: tuple[Score, ...] = ()
    """The best first."""
    bayes_factors: tuple[Odds, ...] = ()
    """Of the first analysis against each other one."""
    remarks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    legend: str = ""
    """What sets the analyses apart, which their names may not say."""

    @property
    def answer(self) -> str:
        return " ".join([str(self.sentence), *self.remarks])

    @property
    def refusals(self) -> list[str]:
        return [f"{in_quotes(name)} is not compared. {reason}" for name, reason in self.refused.items()]

    @cached_property
    def grid(self) -> Grid:
        resolution = max([0.1, *(each.mcse for each in self.scores)])
        rows = (
            (
                each.name,
                rounded(each.elpd, resolution) + " ?" * bool(each.doubtful_rows),
                *((each.shown(each.behind), each.shown(each.se)) if place else ("best", "")),
                rounded(each.p_loo, 0.1),
            )
            for place, each in enumerate(self.scores)
        )
        return Grid(("Analysis", "Score", "Behind by", "Std. error", "Parameters"), tuple(rows))

    @cached_property
    def figure(self) -> Figure:
        if not self.scores:
            return Figure()
        x, y = -np.array([each.behind for each in self.scores]), -np.arange(float(len(self.scores)))
        reach = CLEAR_ERRORS * np.array([each.se for each in self.scores])
        marks: dict[str, Mark] = {
            "best": Line(np.zeros(2), np.array([1.0, -len(y)]), "muted", "dotted"),
            "errors": Line(*segments(x - reach, y, x + reach, y), "prediction", "curve", True),
            "scores": Dots(x, y, "prediction", 9),
        }
        names = (each.name for each in self.scores)
        labels = (name if len(name) <= _LONGEST_LABEL else f"{name[:9]}…{name[-12:]}" for name in names)
        return Figure(
            marks,
            padded(min(-1, (x - reach).min()), max(1, (x + reach).max())),
            (y[-1] - 0.6, 0.6),
            "difference from the best ± 2 std. errors",
            "",
            tuple(zip(y.tolist(), labels, strict=True)),
        )

    def to_dict(self) -> dict[str, Any]:
        """What `bayes-workbench compare --json` prints."""
        whole = {
            "answer": self.answer,
            "scores": [asdict(each) for each in self.scores],
            "bayes_factors": [asdict(each) for each in self.bayes_factors],
            "warnings": self.warnings,
            "refused": dict(self.refused),
        }
        return {key: plain(value) for key, value in whole.items()}


def compared(entries: Sequence[Entry], refused: Mapping[str, str], job: Job) -> Comparison:
    """The entries are reliable fits to the same values."""
    if len(entries) < 2:
        return Comparison(Sentence(f"No other analysis can be compared with {in_quotes(entries[0].name)}."), refused)
    ranking = ranked(entries, job) if all(map(can_rank, entries)) else None
    factors = tuple(odds(entries[0], other, job) for other in entries[1:])
    warnings = tuple(
        f"The fit of {in_quotes(entry.name)} has a warning, so its figures are rough. {check.text}"
        for entry in entries
        for check in entry.result.checks
        if (check.topic, check.level) == ("sampling", "warning")
    )
    if ranking:
        warnings = ranking.warnings + warnings
        return Comparison(ranking.sentence, refused, ranking.scores, factors, ranking.remarks, warnings)
    sentence = Sentence("These data have too few separate rows to leave one out, so only a Bayes factor can compare.")
    return Comparison(sentence, refused, (), factors, (), warnings)
