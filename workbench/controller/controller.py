"""The one place where edits meet results.

An edit starts a fit on one thread. Each result, and each change of view, has its scene built on another,
so that display options answer even in mid-fit. The panels only draw scenes.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.analyses.faults import in_plain_words
from workbench.controller.editing import Editing
from workbench.controller.rivals import Rivals
from workbench.controller.runner import Runner, Task
from workbench.controller.status import Countdown, State, Status
from workbench.errors import InputError
from workbench.inference.chains import Chains
from workbench.inference.job import Job, Progress
from workbench.inference.stored import StoredChains
from workbench.language.building import build_model
from workbench.language.model import Model
from workbench.project.document import Document, Inputs
from workbench.project.history import History
from workbench.project.settled import Settled
from workbench.results.fitting import completed, preview
from workbench.results.result import Result
from workbench.results.scene import Figures, Scene, build_scene, running_figures
from workbench.results.view import View

_TYPING_PAUSE_MS = 60
_PAINTING_MS = 15
_RESTING_MS = 30


class Controller(Editing):
    document_changed = Signal()
    scene_changed = Signal(object)
    chains_running = Signal(object)
    """Figures for Trace and Histogram, by name."""
    status_changed = Signal(object)
    checks_stopped = Signal(bool)
    """True when the user stops the review, and False when it starts again."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(document, parent)
        self.settled = Settled()
        self.scene: Scene | None = None
        self.status = Status(State.WORKING)
        self.axes_locked = self._refitting = False
        self.automatic = True
        """Whether a fit starts by itself after each edit."""

        self._fits, self._scenes, self.files = (Runner(name, self) for name in ("fits", "scenes", "files"))
        self.previews, self.exports = Runner("previews", self), Runner("exports", self)
        self._reviews = Runner("reviews", self)
        self.saves = Runner("saves", self, in_turn=True)
        self.rivals = Rivals(self)
        self.rivals.changed.connect(self._build_scene)
        self._model: Model | None = None
        self._result: Result | None = None
        self._fitted: Inputs | None = None
        """What `_result` is for."""
        self._attempted = self.inputs
        """Those of the latest fit, whatever came of it."""
        self._previewing = self._building = self._rebuild = False
        self._position: tuple[str, Callable[[], str]] | None = None
        self._dragged_text = ""
        self._running: Figures = {}
        self._countdown = Countdown()
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.update)
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._build_scene)
        self._extras = QTimer(self, singleShot=True)
        self._extras.timeout.connect(self._add_extras)
        self.update()

    # Changes

    def open(self, document: Document, kept: Sequence[StoredChains] = ()) -> None:
        """Another project, with a history of its own."""
        before, self.history, self.settled = self.document, History(document), Settled(kept)
        self._document_changed(before)

    def begin_drag(self) -> None:
        self.history.end_gesture()
        self._reviews.stop()
        self.dragging, self._dragged_text = True, self.analysis.text

    def drag_to(self, label: str, text: Callable[[], str]) -> None:
        """A mouse reports far more often than a screen is drawn, so only the latest position becomes an edit."""
        self._position = (label, text) if self.dragging else None
        if not self._previewing:
            self._take_position()

    def _take_position(self) -> None:
        position, self._position = self._position, None
        if position:
            self._dragged_text = position[1]()
            self.edit(position[0], text=self._dragged_text)

    def end_drag(self) -> None:
        if not self.dragging:
            return
        self._take_position()
        self.history.end_gesture()
        self.dragging = False
        settled = self._result and not self._result.preview and self._fitted == self._attempted == self.inputs
        if not settled and self.automatic:
            self.update()
        elif not settled:
            self.stop()
        else:
            self._answered()

    def _document_changed(self, before: Document, typing: bool = False) -> None:
        if switched := before.analysis.identity is not self.analysis.identity:
            # Another analysis's numbers are not even out of date.
            self.scene = self._result = self._fitted = None
        if self.dragging and (switched or self.analysis.text != self._dragged_text):
            # A key has changed the model under the hand, whose next move would put the old text back.
            self.dragging, self._position = False, None
            self.history.end_gesture()
        if not switched and before.inputs(before.analysis) == self.inputs:
            if (before.analysis.view, before.analysis.pins) != (self.view, self.analysis.pins):
                self._build_scene()
        elif self.dragging and self._previewing:
            # The preview in hand is let finish, or a fast hand would starve the screen.
            pass
        elif not self.automatic and not self.dragging and not switched:
            self.stop()
        elif typing:
            self._fits.stop()
            self._reviews.stop()
            self._set_status(Status(State.WORKING))
            self._soon.start(_TYPING_PAUSE_MS)
        else:
            self.update()
        self.document_changed.emit()

    # Fits

    def update(self) -> None:
        """Fit the analysis as it now stands."""
        self._reviews.stop()
        self._soon.stop()
        self._resting.stop()
        inputs, model, earlier = self.inputs, self._model, self._result if self.dragging else None
        previewable = self._fitted and self._fitted.options == inputs.options
        self._attempted = inputs
        self._previewing, self._running, self._countdown = earlier is not None, {}, Countdown()
        view, scene, settled, rivals = self.view, self.scene, self.settled, self.rivals.now()
        known = None if self.dragging else settled.result(inputs)

        def work(job: Job, send: Callable[[object], None]) -> None:
            if known:
                return send(settled.in_play(known, inputs, job))
            began = time.perf_counter()
            plan = earlier.interpretation if earlier else inputs.interpretation()
            built = build_model(inputs.text, inputs.table, model)
            if earlier and previewable and (quick := preview(built, earlier, job)):
                # Its scene is built here and now, while the GUI thread is still painting the last one.
                return send(build_scene(quick, view, scene, rivals))
            send(built)
            return send(settled.in_play(settled.fit(built, inputs, job, began, plan), inputs, job))

        self._fits.start(Task(work, partial(self._fit_sent, inputs, view), self._failed, self._progressed))
        if self.status.state is not State.PREVIEW or not self.dragging:
            self._set_status(Status(State.WORKING))

    def stop(self) -> None:
        self.rivals.stop()
        self._fits.stop()
        self._soon.stop()
        self._extras.stop()
        self._reviews.stop()
        self.checks_stopped.emit(True)
        self._previewing = False
        if self._running and self.scene:
            self.scene_changed.emit(self.scene)
        self._running = {}
        answered = self.status.state is State.CURRENT and self._fitted == self.inputs
        self._set_status(Status(State.CURRENT if answered else State.PAUSED))

    def _fit_sent(self, inputs: Inputs, view: View, outcome: Model | Result | Scene) -> None:
        if isinstance(outcome, Model):
            self._model = outcome
        else:
            self._result = outcome.result if isinstance(outcome, Scene) else outcome
            self._fitted, self._model, self._running = inputs, self._result.model, {}
        if isinstance(outcome, Scene):
            self._show(outcome, inputs, view)
            self._set_status(Status(State.PREVIEW))
            if outcome.lags or self.view != outcome.view:
                self._resting.start(_RESTING_MS)
        elif isinstance(outcome, Result):
            self.settled.remember(self.document, inputs, outcome)
            self._set_status(Status(self.status.state))
            self._build_scene()
            if self.status.state is State.CURRENT:
                self._extras.start(_PAINTING_MS)
        # Either the preview is shown or there could be none, so the hand's newest position need wait no longer.
        self._previewing = False
        if self.dragging:
            self._catch_up()

    def _failed(self, error: InputError) -> None:
        self._previewing, self._running = False, {}
        error = in_plain_words(error, self.analysis.text) if self.analysis.form else error
        self._set_status(Status(State.FAILED, error))
        if self.dragging:
            self._catch_up()

    def _catch_up(self) -> None:
        self._take_position()
        if self._attempted != self.inputs:
            self.update()

    def _progressed(self, progress: Progress) -> None:
        if self._previewing:
            return
        fraction = progress.fraction
        left = None if fraction is None else self._countdown.seconds_left(fraction)
        self._set_status(replace(self.status, activity=progress.activity, fraction=fraction, seconds_left=left))
        if isinstance(progress.partial, Chains) and not self._building:
            chains, planned, view, earlier = progress.partial, self.analysis.options.draws, self.view, self._running
            inputs = self.inputs
            self._draw(
                lambda: running_figures(chains, planned, view, earlier),
                lambda figures: self._streamed(inputs, figures),
            )

    def _streamed(self, inputs: Inputs, figures: Figures) -> None:
        if inputs == self.inputs and self.status.fraction is not None:
            self._running = figures
            self.chains_running.emit(figures)

    # Scenes

    def refit_axes(self) -> None:
        self._refitting = True
        self._build_scene()

    def _build_scene(self) -> None:
        self._rebuild = self._building
        if self._result and not self._building:
            result, inputs, view, earlier = self._result, self._fitted, self.view, self.scene
            earlier, self._refitting = None if self._refitting else earlier, False
            build = partial(build_scene, result, view, earlier, self.rivals.now(), self.axes_locked)
            self._draw(build, lambda scene: self._show(scene, inputs, view))

    def _draw(self, build: Callable[[], object], show: Callable[[Any], None]) -> None:
        """One at a time: whatever is asked for meanwhile is built next, from the latest result and view."""

        result = self._result

        def failed(error: InputError) -> None:
            if self._result is result and self._fitted == self.inputs:
                self._failed(error)

        def then(finish: Callable[[Any], None]) -> Callable[[Any], None]:
            def finished(outcome: Any) -> None:
                self._building = False
                finish(outcome)
                if self._rebuild:
                    self._build_scene()

            return finished

        self._building = True
        self._scenes.start(Task(lambda _, send: send(build()), then(show), then(failed)))

    def _show(self, scene: Scene, inputs: Inputs | None, asked: View) -> None:
        if scene.result is not self._result:
            return
        self.scene = scene
        if self.view is asked:
            # The choices that were left open now stay put, so a question does not move as the prior does.
            self.history.document = self.document.with_analysis(view=scene.view)
        self.scene_changed.emit(scene)
        # While a preview is in hand, further edits pass without a change of status.
        settled = inputs == self.inputs and not scene.result.preview and not self._previewing
        if settled and self.status.state in (State.WORKING, State.PREVIEW):
            self._answered()

    def _answered(self) -> None:
        if self.scene and self.scene.result is self._result:
            self._set_status(Status(State.CURRENT))
            # Once the answer is painted, so that the extras never delay it.
            self._extras.start(_PAINTING_MS)

    def _add_extras(self) -> None:
        result, inputs, settled = self._result, self.inputs, self.settled
        if result is None or self.status.state is not State.CURRENT or self.moving:
            return
        if result.complete and result.review is None:
            # On a thread of its own, so that a step which cannot be interrupted never holds up the next fit.
            received = partial(self._fit_sent, inputs, self.view)
            self._reviews.start(Task(lambda job, send: send(result.reviewed(job)), received, self._failed))
        elif not result.complete:
            self._countdown = Countdown()

            def work(job: Job, send: Callable[[object], None]) -> None:
                send(completed(result, inputs.sampler, job, settled.kept_for(result.model, inputs)))

            self._fits.start(Task(work, partial(self._fit_sent, inputs, self.view), self._failed, self._progressed))

    def resume_checks(self) -> None:
        self.checks_stopped.emit(False)
        self._add_extras()

    def _set_status(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self.status_changed.emit(status)

    def close(self) -> None:
        """Stop all work, and wait for the threads to end."""
        for timer in (self._soon, self._resting, self._extras):
            timer.stop()
        runners = self.findChildren(Runner)
        for runner in runners:
            runner.close()
        for runner in runners:
            runner.join()
