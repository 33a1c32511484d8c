"""Bring an analysis up to date for a report, using every result and saved chain that there already is."""

from dataclasses import dataclass, replace

from workbench.analyses.faults import in_plain_words
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.project.document import Analysis, Document, Inputs, Pin
from workbench.project.pins import applied, rival_inputs
from workbench.project.settled import Settled
from workbench.project.sheet import Sheet
from workbench.results.fitting import completed
from workbench.results.result import Result
from workbench.results.rivals import Rival
from workbench.results.scene import Scene, build_scene


@dataclass(frozen=True)
class Finding:
    analysis: Analysis
    sheet: Sheet
    scene: Scene


@dataclass(frozen=True)
class Sources:
    document: Document
    title: str
    settled: Settled
    """The report's own, since it adds to it."""
    shown: Scene | None = None
    """What is on screen. It lends its axes."""

    def finding(self, analysis: Analysis, job: Job) -> Finding:
        """Raises `InputError` with the reason why there is none."""
        inputs = self.document.inputs(analysis)
        if not analysis.text.strip() and not analysis.form:
            raise InputError("It has no model.")
        result = self.settled.in_play(self._result(inputs, job), inputs, job)
        if not result.complete and "histogram" in analysis.view.overlays:
            result = completed(result, inputs.sampler, job, self.settled.kept_for(result.model, inputs))
        # Nothing else in a report needs the chains that only illustrate an exact posterior.
        result = replace(result if result.review else result.reviewed(job), complete=True)
        rivals = tuple(self._rival(analysis, pin, job) for pin in analysis.pins)
        shown = self.shown if self.shown and self.shown.result.posterior is result.posterior else None
        return Finding(analysis, self.document.sheet, build_scene(result, analysis.view, shown, rivals))

    def _result(self, inputs: Inputs, job: Job) -> Result:
        try:
            result = self.settled.result_or_fit(inputs, job)
        except InputError as error:
            raise (in_plain_words(error, inputs.text) if inputs.form else error) from None
        result.posterior.work_out_evidence(job)
        self.settled.remember(self.document, inputs, result)
        return result

    def _rival(self, analysis: Analysis, pin: Pin, job: Job) -> Rival:
        found, inputs = applied(self.document, analysis, pin), rival_inputs(self.document, analysis, pin)
        try:
            return Rival(pin.name, self._result(inputs, job) if inputs else None, found.differences, found.remark)
        except InputError as error:
            return Rival(pin.name, None, found.differences, f"It cannot be used here. {error}")
