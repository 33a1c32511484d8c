"""Keeps a comparison up to date while it is in view, on a thread of its own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.controller.controller import Controller
from workbench.controller.runner import Runner, Task
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.inference.job import Job, Progress
from workbench.project.document import Inputs
from workbench.results.answer import Sentence
from workbench.results.comparison.comparison import Comparison
from workbench.results.result import Result


class Comparing(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller
        self.comparison: Comparison | None = None
        self.progress: Progress | None = None
        """None unless work is in hand."""
        self._runner = Runner("comparisons", self)
        self._wanted = False
        self._asked: object = None
        self._answered: object = None
        """The subjects of the latest request and of `comparison`."""
        controller.document_changed.connect(self._follow)
        controller.status_changed.connect(self._follow)

    @property
    def _subject(self) -> object:
        document = self.controller.document
        return document.current, [(each.name, each.offered_text, document.inputs(each)) for each in document.analyses]

    @property
    def is_current(self) -> bool:
        return self._answered == self._subject

    @property
    def is_stopped(self) -> bool:
        """Whether nothing more will happen unless the user asks."""
        halted = self._asked == self._subject or self.controller.status.state is State.PAUSED
        return halted and not self.is_current and self.progress is None

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        if wanted:
            self._follow()
        else:
            self._drop()

    def stop(self) -> None:
        self._runner.stop()
        self.progress = None
        self.changed.emit()

    def resume(self) -> None:
        self._drop()
        if self.controller.status.state is State.PAUSED:
            self.controller.update()
        self._follow()

    def _drop(self) -> None:
        self._runner.stop()
        self._asked = self.progress = None

    def _follow(self) -> None:
        if not self._wanted:
            return
        if self._asked != (subject := self._subject):
            self._drop()
            # The analysis on screen is fitted by the controller, and its answer comes first.
            controller = self.controller
            has_ended = controller.status.state in (State.CURRENT, State.FAILED) and not controller.dragging
            if has_ended and not self.is_current:
                self._start(subject)
        self.changed.emit()

    def _start(self, subject: object) -> None:
        document, settled, error = self.controller.document, self.controller.settled, self.controller.status.error

        def work(job: Job, send: Callable[[object], None]) -> None:
            from workbench.project.comparing import ALONE, compare_analyses, impossible

            if len(document.analyses) < 2:
                advice = "Choose Duplicate the analysis in the Analysis menu, and change the copy."
                send(Comparison(Sentence(ALONE), remarks=(advice,)))
            elif error:
                send(impossible(document.analysis.name, error))
            else:
                send(compare_analyses(document, settled, job, lambda *fitted: send(fitted)))

        self._asked, self.progress = subject, Progress("Comparing")
        self._runner.start(Task(work, partial(self._received, subject), partial(self._failed, subject), self._moved))

    def _received(self, subject: object, outcome: Comparison | tuple[Inputs, Result]) -> None:
        if isinstance(outcome, Comparison):
            self.comparison, self._answered, self.progress = outcome, subject, None
            self.changed.emit()
        elif self.controller.settled.result(outcome[0]) is None:
            self.controller.settled.remember(self.controller.document, *outcome)

    def _failed(self, subject: object, error: InputError) -> None:
        self._received(subject, Comparison(Sentence("The comparison could not be made."), remarks=(str(error),)))

    def _moved(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()
