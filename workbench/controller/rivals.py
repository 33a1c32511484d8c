"""Fits the pinned priors of the analysis on screen, one after another, once its own answer is shown."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.analyses.faults import in_plain_words
from workbench.controller.runner import Runner, Task
from workbench.controller.status import State, Status
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.project.document import Inputs, Pin
from workbench.project.pins import all_inputs, applied, rival_inputs
from workbench.results.result import Result
from workbench.results.rivals import FITTING, Rival

if TYPE_CHECKING:
    from workbench.controller.controller import Controller

_STOPPED = "It was stopped. Press F5 to update."


class Rivals(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self._runner = controller, Runner("rivals", self)
        self._outcomes: dict[Inputs, Result | str] = {}
        """Results with their evidence worked out, or why there are none."""
        self._fitting: Inputs | None = None
        self._stopped = False
        controller.status_changed.connect(self._status_changed)
        controller.document_changed.connect(self._document_changed)

    def now(self) -> tuple[Rival, ...]:
        return tuple(map(self._rival, self._controller.analysis.pins))

    def _inputs(self, pin: Pin) -> Inputs | None:
        return rival_inputs(self._controller.document, self._controller.analysis, pin)

    def _rival(self, pin: Pin) -> Rival:
        found, inputs = applied(self._controller.document, self._controller.analysis, pin), self._inputs(pin)
        outcome = self._outcomes.get(inputs, _STOPPED if self._stopped else FITTING) if inputs else found.remark
        if isinstance(outcome, str):
            return Rival(pin.name, None, found.differences, outcome)
        return Rival(pin.name, outcome, found.differences, found.remark)

    def stop(self) -> None:
        if self._fitting:
            self._stopped = True
            self._carry_on()
            self.changed.emit()

    def _status_changed(self, status: Status) -> None:
        self._stopped = self._stopped and status.state is State.CURRENT
        self._carry_on()

    def _document_changed(self) -> None:
        self._stopped = False
        if self._outcomes and not self._controller.dragging:
            wanted = all_inputs(self._controller.document)
            self._outcomes = {inputs: self._outcomes[inputs] for inputs in wanted if inputs in self._outcomes}
        self._carry_on()

    def _carry_on(self) -> None:
        controller = self._controller
        free = controller.status.state is State.CURRENT and not self._stopped
        waiting = (each for each in map(self._inputs, controller.analysis.pins) if each and each not in self._outcomes)
        inputs, settled = next(waiting, None) if free else None, controller.settled
        if inputs == self._fitting:
            return
        self._fitting = inputs
        self._runner.stop()
        if inputs:

            def work(job: Job, send: Callable[[object], None]) -> None:
                result = settled.result_or_fit(inputs, job)
                result.posterior.work_out_evidence(job)
                send(result)

            self._runner.start(Task(work, partial(self._ended, inputs), partial(self._ended, inputs)))

    def _ended(self, inputs: Inputs, outcome: Result | InputError) -> None:
        controller = self._controller
        if isinstance(outcome, InputError):
            reason = in_plain_words(outcome, inputs.text) if inputs.form else outcome
            self._outcomes[inputs] = f"It cannot be used here. {reason}"
        else:
            self._outcomes[inputs] = outcome
            if controller.settled.result(inputs) is None:
                controller.settled.remember(controller.document, inputs, outcome)
        self._carry_on()
        self.changed.emit()
