"""The results that need no new fit: each analysis's latest, and the chains that came with the project's file."""

import time
from collections.abc import Sequence
from dataclasses import replace

from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.posterior import Posterior
from workbench.inference.stored import StoredChains, matching, stored
from workbench.language.building import build_model
from workbench.language.model import Model
from workbench.project.document import Document, Inputs
from workbench.project.pins import all_inputs
from workbench.project.playing import stop_after, stop_before
from workbench.results.fitting import fit_model, interpreted
from workbench.results.interpretation import Interpretation
from workbench.results.play import Course, Play
from workbench.results.result import Result

_MOST_NEARBY = 5


class Settled:
    def __init__(self, kept: Sequence[StoredChains] = ()) -> None:
        self._kept = tuple(kept)
        # Replaced and never changed, because a save reads it from another thread.
        self._results: dict[Inputs, Result] = {}
        self._nearby: dict[Inputs, Result] = {}
        """The latest few steps of a play."""
        self._course: tuple[Inputs, Course] | None = None

    def remember(self, document: Document, inputs: Inputs, result: Result) -> None:
        wanted = set(all_inputs(document))
        self._results = {key: each for key, each in (self._results | {inputs: result}).items() if key in wanted}

    def result(self, inputs: Inputs) -> Result | None:
        return self._results.get(inputs) or self._nearby.get(inputs.at(inputs.rows_seen))

    def in_play(self, result: Result, inputs: Inputs, job: Job) -> Result:
        """With the step before it and the ends of its play, or without them if there is no play."""
        if inputs.rows_seen is None:
            self._nearby, self._course = {}, None
            return replace(result, play=None) if result.play else result
        rows, whole = inputs.sheet.cells.rows, inputs.at(None)
        self._keep_nearby(inputs.at(inputs.rows_seen), result)
        if self._course is None or self._course[0] != whole:
            ends = (self._step(each, job) for each in (whole, inputs.at(stop_after(0, rows))))
            self._course = whole, Course(tuple(filter(None, ends)))
        before = stop_before(min(inputs.rows_seen, rows), rows)
        return replace(
            result, play=Play(self._course[1], self._step(inputs.at(before), job) if before else None, before)
        )

    def _step(self, inputs: Inputs, job: Job) -> Posterior | None:
        """None where there is no posterior, or none to be trusted."""
        try:
            # Unwatched, or its chains would be drawn as those of the answer.
            result = self.result_or_fit(inputs, replace(job, watcher=None))
        except InputError:
            return None
        self._keep_nearby(inputs, result)
        return result.posterior if result.reliable else None

    def _keep_nearby(self, inputs: Inputs, result: Result) -> None:
        others = [each for each in self._nearby.items() if each[0] != inputs]
        self._nearby = dict([*others[1 - _MOST_NEARBY :], (inputs, result)])

    def fit(self, model: Model, inputs: Inputs, job: Job, began: float, interpretation: Interpretation) -> Result:
        result = fit_model(model, inputs.options, job, began, inputs.sampler, self.kept_for(model, inputs))
        return interpreted(result, interpretation)

    def result_or_fit(self, inputs: Inputs, job: Job) -> Result:
        """For inputs that are not on screen. Any thread may ask, and the GUI thread should `remember` the result."""
        if known := self.result(inputs):
            return known
        began, interpretation = time.perf_counter(), inputs.interpretation()
        return self.fit(build_model(inputs.text, inputs.table), inputs, job, began, interpretation)

    def kept_for(self, model: Model, inputs: Inputs) -> StoredChains | None:
        return matching(self._kept, model, inputs.options, inputs.sampler)

    def chains(self, document: Document) -> dict[Inputs, StoredChains | None]:
        """Those that the document's analyses and their rivals would show."""
        return {inputs: self._chains(inputs) for inputs in all_inputs(document)}

    def _chains(self, inputs: Inputs) -> StoredChains | None:
        result = self.result(inputs)
        if result and result.sampled:
            return stored(result.sampled.chains, inputs.options, inputs.sampler)
        try:
            return self.kept_for(build_model(inputs.text, inputs.table), inputs) if self._kept else None
        except InputError:
            return None
