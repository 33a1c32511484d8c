"""The answers under pinned priors, side by side with the answer under the present ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Evidence
from workbench.inference.priors import prior_marginal
from workbench.inference.sampled import Sampled
from workbench.results import answer
from workbench.results.asking import reply_or_reason
from workbench.results.figures.marks import Figure, Grid
from workbench.results.figures.rivals import RivalCurves
from workbench.results.figures.tables import estimate_cells, estimate_headers
from workbench.results.query import Query
from workbench.results.result import Result
from workbench.results.view import View
from workbench.results.wording import naming, symbol_of

PLOT, TITLE, PRESENT = "pinned priors", "Pinned priors", "Present prior"
FITTING = "Updating…"
_CAPTION = (
    "Support says how many times more probable the data are under a pinned prior than under the present one. "
    "It is no reason to choose a prior after seeing the data."
)


@dataclass(frozen=True)
class Rival:
    name: str
    result: Result | None
    """For the present data and model, or else None: an older result is never kept."""
    differences: tuple[str, ...] = ()
    remark: str = ""
    """Why there is no result, or what to know about it."""

    @property
    def pending(self) -> bool:
        return self.result is None and self.remark == FITTING


def _chances(view: View) -> tuple[Query, ...]:
    return tuple(query for query in view.queries if query.kind in ("chance", "equivalence"))


class Standing:
    """One prior's answer to one view. A drag leaves a rival's as it is, so each part is worked out once."""

    def __init__(self, result: Result, view: View) -> None:
        self.result, self.view, self.focus = result, view, str(view.focus)

    @cached_property
    def objection(self) -> str:
        """Why it has no numbers."""
        if not self.result.model.structure.elements.resolves(self.focus):
            return f"With this prior the model has no {symbol_of(self.focus)}."
        return str(answer.withheld(self.result.checks) or answer.undefined(self.result.posterior, self.focus))

    @property
    def posterior(self) -> Marginal:
        return self.result.posterior.marginal(self.focus)

    @cached_property
    def prior(self) -> Marginal | None:
        return prior_marginal(self.result.model, self.focus)

    @cached_property
    def cells(self) -> tuple[str, str, str]:
        """The median, the interval and the chance."""
        assert self.view.question is not None
        return *estimate_cells(self.posterior, self.view), answer.chance(self.posterior, self.view.question)

    @cached_property
    def saved_chances(self) -> list[str]:
        result = self.result
        replies = (
            reply_or_reason(result.posterior, result.checks, each, self.view, True) for each in _chances(self.view)
        )
        return [reply.sentences[0].estimate if reply.answered else "none" for reply in replies]


@dataclass(frozen=True)
class Entry:
    """One line of the comparison."""

    name: str
    standing: Standing | None
    """None if it has no numbers."""
    cells: tuple[str, ...]
    evidence: str
    support: str
    differences: tuple[str, ...]
    remark: str


@dataclass(frozen=True)
class Comparison:
    rivals: tuple[Rival, ...]
    view: View
    present: Entry
    pinned: tuple[Entry, ...]
    standings: dict[Result, Standing]

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.present, *self.pinned

    @property
    def chance_header(self) -> str:
        assert self.view.question is not None
        return f"P({answer.question_text(symbol_of(str(self.view.focus)), self.view.question)})"

    @property
    def curves(self) -> tuple[RivalCurves, ...]:
        return tuple(
            RivalCurves(place, each.name, each.standing.prior, each.standing.posterior)
            for place, each in enumerate(self.pinned)
            if each.standing
        )

    @property
    def pending(self) -> bool:
        return any(rival.pending for rival in self.rivals)

    def table(self, result: Result) -> Figure:
        asked = [f"P({query})" for query in _chances(self.view)]
        numbers = (*estimate_headers(self.view), self.chance_header, *asked)

        def cells(entry: Entry) -> tuple[str, ...]:
            own = entry.standing
            found = (*entry.cells, *own.saved_chances) if own else ("",) * len(numbers)
            return entry.name, *found, entry.evidence, entry.support, "; ".join(entry.differences)

        grid = Grid(("Prior", *numbers, "Log evidence", "Support", "Differs in"), tuple(map(cells, self.entries)))
        subject = naming(result.model.structure, str(self.view.focus)).subject
        remarks = (f"{each.name}: {each.remark}" for each in self.entries if each.remark)
        return Figure(grid=grid, caption=" ".join([f"{subject}, under each prior.", *remarks, _CAPTION]))


def _evidence(result: Result, ready: bool) -> Evidence | str:
    if not result.rows.used or not result.model.structure.proper:
        return "none"
    return (result.posterior.evidence or "unknown") if ready else "…"


def _support(own: Evidence | str, present: Evidence | str) -> str:
    if isinstance(own, str) or isinstance(present, str):
        return ""
    log_ratio = own.log_value - present.log_value
    if not abs(log_ratio) < math.log(1000):
        return "" if math.isnan(log_ratio) else "over 1000 ×" if log_ratio > 0 else "under 0.001 ×"
    digits = 1 if math.hypot(own.error, present.error) > 0.05 else 2
    return f"{float(f'{math.exp(log_ratio):.{digits}g}'):g} ×"


def compared(result: Result, rivals: Sequence[Rival], view: View, earlier: Comparison | None) -> Comparison:
    known = earlier.standings if earlier and earlier.view == view else {}
    results = (result, *(rival.result for rival in rivals if rival.result))
    standings = {each: known.get(each) or Standing(each, view) for each in results}
    present = _evidence(result, result.complete or not isinstance(result.posterior, Sampled))

    def entry(rival: Rival, evidence: Evidence | str | None = None) -> Entry:
        standing = standings[rival.result] if rival.result else None
        if standing is None or standing.objection:
            return Entry(
                rival.name, None, (), "", "", rival.differences, standing.objection if standing else rival.remark
            )
        support = remark = ""
        if evidence is None:
            support = _support(evidence := _evidence(standing.result, True), present)
            # The other checks are made only of the present prior, so a rival that once was it must not show them.
            sampling = tuple(check for check in standing.result.checks if check.topic == "sampling")
            remark = f"{rival.remark} {answer.doubt(sampling)}".strip()
        text = evidence if isinstance(evidence, str) else answer.evidence_text(evidence, 0.01)
        return Entry(rival.name, standing, standing.cells, text, support, rival.differences, remark)

    return Comparison(tuple(rivals), view, entry(Rival(PRESENT, result), present), tuple(map(entry, rivals)), standings)
