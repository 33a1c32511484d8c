"""Runs the analysis's demonstration on a thread of its own, one frame at a time."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.controller.controller import Controller
from workbench.controller.runner import Runner, Task
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.demonstrations import demonstration, demonstrations
from workbench.project.document import Settings, Showing

_FRAME_MS = 20
# After a stall, the animation goes on from where it was.
_LONGEST_FRAME_SECONDS = 0.1


def _run_of(made_for: tuple[Any, ...], kind: type[Demonstration]) -> tuple[object, ...]:
    """All that decides the steps."""
    showing, *inputs = made_for
    return showing.name, {name: value for name, value in showing.settings.items() if name not in kind.looks}, *inputs


class Player(QObject):
    shown = Signal(object, object)
    """The demonstration, for its controls alone, and its frame."""
    refused = Signal(str)
    playing_changed = Signal(bool)
    loaded = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self.controller, self._runner = controller, Runner("demonstrations", controller)
        self.frame: Frame | None = None
        self.busy = self._wanted = False
        self.taken = 0
        """The steps behind the frame."""
        self._start_at: int | None = None
        """In place of the steps with which the demonstration is first shown."""
        self._identity = controller.analysis.identity
        self._running: Demonstration | None = None
        self._made_for: tuple[object, ...] = ()
        self._owed = self._ticked = 0.0
        self._clock = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        for signal in (controller.document_changed, controller.scene_changed, controller.status_changed):
            signal.connect(self._follow)

    @property
    def showing(self) -> Showing | None:
        return self.controller.analysis.showing

    @property
    def kinds(self) -> dict[str, type[Demonstration]]:
        """Empty until they are loaded."""
        return demonstrations() if demonstrations.cache_info().currsize else {}

    def load(self) -> None:
        """Importing them all would stall the window."""

        def loaded(_: object) -> None:
            self.busy = False
            self.loaded.emit()
            self._follow()

        if not self.kinds and not self.busy:
            self.busy = True
            self._runner.start(Task(lambda _, send: send(demonstrations()), loaded, self._failed))

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    @property
    def speed(self) -> int:
        kind = self.showing and self.kinds.get(self.showing.name)
        return (self.showing.speed or next(iter(kind.speeds[1:]), 0)) if self.showing and kind else 0

    def want(self, wanted: bool) -> None:
        """Nothing is worked out while nobody looks."""
        self._wanted = wanted
        if not wanted:
            self.pause()
        self._follow()

    def choose(self, name: str) -> None:
        self.controller.edit("Choose a demonstration", showing=Showing(name))

    def set(self, settings: Settings, gesture: Hashable | None = None) -> None:
        if showing := self.showing:
            changed = replace(showing, settings={**showing.settings, **settings})
            self.controller.edit("Change the demonstration", gesture, showing=changed)

    def set_speed(self, speed: int) -> None:
        if self.showing:
            self.controller.edit("Change the speed", "speed", showing=replace(self.showing, speed=speed))

    def restart(self) -> None:
        self._begin_again(None)

    def step_back(self) -> None:
        """The same seed takes it the same way again."""
        if self.taken:
            self.taken -= 1
            self._begin_again(self.taken)

    def _begin_again(self, steps: int | None) -> None:
        self._abandon()
        self._start_at = steps
        self._follow()

    def _abandon(self) -> None:
        self.pause()
        self._runner.stop()
        self.busy, self._running, self._made_for, self._owed, self._start_at = False, None, (), 0.0, None

    def step(self, steps: int = 1) -> None:
        self.pause()
        self._owed += steps
        self._follow()

    def play(self) -> None:
        if self.frame and self.frame.finished:
            self.restart()
        self._ticked, self._owed = time.monotonic(), 1.0
        self._clock.start()
        self.playing_changed.emit(True)

    def pause(self) -> None:
        if self.playing:
            self._clock.stop()
            self._owed = 0.0
            self.playing_changed.emit(False)

    def stop(self) -> None:
        """A run that is cut short is left in no known state, so it starts again."""
        self.pause()
        self._owed = 0.0
        if self.busy:
            self._begin_again(0)

    def _tick(self) -> None:
        then, self._ticked = self._ticked, time.monotonic()
        if self.showing:
            most = max(self.speed * _LONGEST_FRAME_SECONDS, 1.5)
            self._owed = min(self._owed + self.speed * (self._ticked - then), most)
        self._follow()

    def _follow(self, *_: object) -> None:
        showing, scene = self.showing, self.controller.scene
        if self._identity is not (identity := self.controller.analysis.identity):
            self._identity, self.frame, self.taken = identity, None, 0
            if self.kinds:
                self._abandon()
        if self.busy or not self._wanted:
            return None
        if not self.kinds:
            return self.load()
        if showing is None:
            return self._refuse("Choose a demonstration above.")
        try:
            kind = demonstration(showing.name)
        except InputError as error:
            return self._refuse(str(error))
        scene = scene if kind.uses_model else None
        if kind.uses_model and (status := self.controller.status).state in (State.FAILED, State.PAUSED):
            return self._refuse(f"This demonstration waits for the model's result. {status.error or ''}".strip())
        if kind.uses_model and scene is None:
            # A result that comes at once should not have a message flash before it.
            slow = self.controller.status.fraction is not None
            return self._refuse("This demonstration waits for the model's result.") if slow else None
        result, view = scene.result if scene else None, scene.view if scene else self.controller.view
        made_for = (replace(showing, speed=0), *((scene.result.posterior.model, view) if scene else ()))
        running = self._running if made_for == self._made_for else None
        steps = int(self._owed) if kind.speeds else 0
        if made_for == self._made_for and not (running and steps):
            return None
        same_run = self._running and _run_of(made_for, kind) == _run_of(self._made_for, kind)
        earlier, kept = (self._running, self.taken) if same_run else (None, 0)
        self._made_for, self._owed, self.busy = made_for, self._owed - steps, True
        first, self._start_at = showing.steps if self._start_at is None else self._start_at, None
        count = steps + (first if kind.speeds and not earlier else 0)

        def work(job: Job, send: Callable[[object], None]) -> None:
            made = running or kind(showing.settings, result, view, job)
            if earlier and kept and not running:
                made.resume(earlier, kept, job)
            if count:
                made.advance(count, job)
            send((made, made.frame(), kept + count))

        return self._runner.start(Task(work, self._received, self._failed))

    def _received(self, outcome: tuple[Demonstration, Frame, int]) -> None:
        self.busy, (self._running, self.frame, self.taken) = False, outcome
        if outcome[1].finished:
            self.pause()
        self.shown.emit(*outcome[:2])
        self._follow()

    def _failed(self, error: InputError) -> None:
        made_for, self.busy = self._made_for, False
        self._refuse(str(error))
        self._made_for = made_for
        if self.kinds:
            self._follow()

    def _refuse(self, reason: str) -> None:
        self.pause()
        self._running, self.frame, self._made_for, self._owed = None, None, (), 0.0
        self.refused.emit(reason)

    def close(self) -> None:
        self._clock.stop()
        self._wanted = False
