"""Runs the analysis's demonstration on a thread of its own, one frame at a time."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.controller.controller import Controller
from workbench.controller.runner import Runner, Task
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.demonstrations import demonstration
from workbench.project.document import Settings, Showing

_FRAME_MS = 20
# After a stall, the animation goes on from where it was.
_LONGEST_FRAME_SECONDS = 0.1


class Player(QObject):
    shown = Signal(object, object)
    """The demonstration, for its controls alone, and its frame."""
    refused = Signal(str)
    playing_changed = Signal(bool)

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self.controller, self.runner = controller, Runner("demonstrations", self)
        self.frame: Frame | None = None
        self.busy = self._wanted = False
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
    def playing(self) -> bool:
        return self._clock.isActive()

    @property
    def speed(self) -> int:
        assert self.showing
        return self.showing.speed or next(iter(demonstration(self.showing.name).speeds[1:]), 0)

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
        self.stop()
        self._running, self._made_for = None, ()
        self._follow()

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
            self.runner.stop()
            self.busy, self._running, self._made_for = False, None, ()
            self._follow()

    def _tick(self) -> None:
        then, self._ticked = self._ticked, time.monotonic()
        if self.showing:
            most = max(self.speed * _LONGEST_FRAME_SECONDS, 1.5)
            self._owed = min(self._owed + self.speed * (self._ticked - then), most)
        self._follow()

    def _follow(self, *_: object) -> None:
        showing, scene = self.showing, self.controller.scene
        if self.busy or not self._wanted:
            return None
        if showing is None:
            return self._refuse("Choose a demonstration above.")
        try:
            kind = demonstration(showing.name)
        except InputError as error:
            return self._refuse(str(error))
        scene = scene if kind.uses_model else None
        if kind.uses_model and (scene is None or self.controller.status.state in (State.FAILED, State.PAUSED)):
            return self._refuse("This demonstration waits for the model's result.")
        result, view = scene.result if scene else None, scene.view if scene else self.controller.view
        made_for = (replace(showing, speed=0), *((scene.result.posterior.model, view) if scene else ()))
        running = self._running if made_for == self._made_for else None
        steps = int(self._owed) if kind.speeds else 0
        if made_for == self._made_for and not (running and steps):
            return None
        self._made_for, self._owed, self.busy = made_for, self._owed - steps, True

        def work(job: Job, send: Callable[[object], None]) -> None:
            made = running or kind(showing.settings, result, view, job)
            if count := steps + (showing.steps if kind.speeds and not running else 0):
                made.advance(count, job)
            send((made, made.frame()))

        return self.runner.start(Task(work, self._received, self._failed))

    def _received(self, outcome: tuple[Demonstration, Frame]) -> None:
        self.busy, (self._running, self.frame) = False, outcome
        if outcome[1].finished:
            self.pause()
        self.shown.emit(*outcome)
        self._follow()

    def _failed(self, error: InputError) -> None:
        made_for, self.busy = self._made_for, False
        self._refuse(str(error))
        self._made_for = made_for
        self._follow()

    def _refuse(self, reason: str) -> None:
        self.pause()
        self._running, self.frame, self._made_for, self._owed = None, None, (), 0.0
        self.refused.emit(reason)

    def close(self) -> None:
        self._clock.stop()
        self._wanted = False
        self.runner.close()
        self.runner.join(10)
