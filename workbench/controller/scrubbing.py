"""Plays the rows in. Each position is an edit, and the next waits until the last is on screen."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.controller.controller import Controller
from workbench.controller.status import State, Status
from workbench.project.playing import stop_after, stop_before, stride, why_unplayable

# A whole play takes about this long, but no step longer than the second.
_PLAY_MS, _SLOWEST_STEP_MS = 5000, 700
_STILL_MS = 250


class Scrubbing(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.playing = self._editing = self._in_hand = False
        self._wanted: int | None = None
        self._plot: str | None = None
        self._stand_in: str | None = ""
        self._beat = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._beat.timeout.connect(self._advance)
        self._still = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._rest)
        self._seen_inputs = controller.inputs
        controller.status_changed.connect(self._status_changed, Qt.ConnectionType.QueuedConnection)
        controller.document_changed.connect(self._document_changed)

    @property
    def rows(self) -> int:
        return self._controller.document.sheet.cells.rows

    @property
    def seen(self) -> int:
        """Where it is, or is on its way to."""
        seen = self._controller.analysis.rows_seen if self._wanted is None else self._wanted
        return self.rows if seen is None else min(seen, self.rows)

    @property
    def objection(self) -> str:
        """Why there is nothing to play, if so."""
        scene = self._controller.scene
        if scene:
            return why_unplayable(scene.result.model.structure)
        return "There is no result to play yet." if self._controller.analysis.rows_seen is None else ""

    def step(self, by: int) -> None:
        """One step forward if `by` is positive, and otherwise one back."""
        self.pause()
        self._go_to((stop_after if by > 0 else stop_before)(self.seen, self.rows))

    def go_to(self, rows: int) -> None:
        self.pause()
        self._go_to(rows)

    def play(self) -> None:
        if not self.objection:
            self.playing = True
            self._go_to(0 if self.seen == self.rows else stop_after(self.seen, self.rows))

    def pause(self) -> None:
        self.playing = False
        self._beat.stop()
        self.changed.emit()

    def finish(self) -> None:
        """Back to all the rows, with no ghost."""
        self._wanted = None
        self._controller.edit("Use all the rows", rows_seen=None)

    def _go_to(self, rows: int) -> None:
        if not self.objection and rows != self.seen:
            self._wanted = rows
            self._advance()
            self.changed.emit()

    def _advance(self) -> None:
        controller = self._controller
        if self._in_hand:
            return
        if self._wanted is None and self.playing and not self._beat.isActive():
            self._wanted = stop_after(self.seen, self.rows)
        rows, self._wanted = self._wanted, None
        if rows is None or rows == controller.analysis.rows_seen:
            self._still.start()
            return
        self.playing = self.playing and rows < self.rows
        if self.playing:
            self._beat.start(min(_SLOWEST_STEP_MS, _PLAY_MS * stride(self.rows) // self.rows))
        self._still.stop()
        self._editing = self._in_hand = controller.scrubbing = True
        view = controller.view
        # A form's plot may need more rows than an early step has. It comes back as soon as it can.
        self._plot = self._plot if view.plot == self._stand_in else view.plot
        controller.edit("Play the rows", "play", rows_seen=rows, view=replace(view, plot=self._plot))
        if not controller.automatic:
            controller.update()
        self._editing = False
        self.changed.emit()

    def _status_changed(self, _: Status) -> None:
        state = self._controller.status.state
        if self._in_hand and state is State.PAUSED:
            self._abandon()
        elif self._in_hand and state in (State.CURRENT, State.FAILED):
            self._in_hand, plot = False, self._controller.view.plot
            self._stand_in = "" if plot == self._plot else plot
            self._advance()

    def _rest(self) -> None:
        """The chains and the checks wait for this, so that they never hold up a step."""
        if self._controller.scrubbing and not self.playing:
            self._controller.scrubbing = False
            self._controller.resume_checks()
        elif self.playing:
            self._still.start()

    def _document_changed(self) -> None:
        inputs, self._seen_inputs = self._seen_inputs, self._controller.inputs
        if not self._editing and inputs != self._seen_inputs:
            self._abandon()

    def _abandon(self) -> None:
        self._wanted, self._in_hand, self._controller.scrubbing = None, False, False
        self._stand_in = ""
        self.pause()
