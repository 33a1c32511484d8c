"""The lesson that a teacher is making: its steps, its file, and a safety copy until it is saved."""

import contextlib
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.controller.runner import Task
from workbench.data.saving import file_stem, write_text
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.lessons.panels import USUAL_PANELS
from workbench.lessons.script import (
    MOST_LETTERS,
    MOST_STEPS,
    SUFFIX,
    Lesson,
    Step,
    check_step,
    lesson_from_text,
    read_lesson,
)
from workbench.ui.command import Command
from workbench.ui.files import finish_typing
from workbench.ui.recovery import is_abandoned, lock_of

if TYPE_CHECKING:
    from workbench.ui.dialogs.recorder import Recorder
    from workbench.ui.window import MainWindow

_EMPTY = Lesson("My lesson", ())
_COPY_MS = 2000


def _openable(lesson: Lesson) -> Lesson:
    """A half-typed formula must not keep a safety copy from opening, so it is kept as text."""
    steps = []
    for step in lesson.steps:
        try:
            check_step(step)
            steps.append(step)
        except InputError:
            steps.append(replace(step, text="\n\n".join([step.text, *step.formulas])[:MOST_LETTERS], formulas=()))
    return replace(lesson, steps=tuple(steps))


class Recording(QObject):
    changed = Signal(int)
    """With the step to show."""

    def __init__(self, window: MainWindow, folder: Path) -> None:
        super().__init__(window)
        self.window, self.controller, self.prompts = window, window.controller, window.prompts
        self.lesson = self._saved = _EMPTY
        self.recorder: Recorder | None = None
        self._path: Path | None = None
        self._copy = folder / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = lock_of(self._copy)
        self._timer = QTimer(self, singleShot=True, interval=_COPY_MS)
        self._timer.timeout.connect(self.keep)

    @property
    def modified(self) -> bool:
        return self.lesson is not self._saved and bool(self.lesson.steps)

    def commands(self) -> list[Command]:
        teaching = self.window.teaching
        return [
            Command("Lessons", "Record a step…", self.record, "Ctrl+Shift+R", starts_group=True),
            Command("Lessons", "Show the recording", self.show, enabled=lambda: self.lesson.steps),
            Command(
                "Lessons", "Edit this lesson", lambda: self._edit(teaching.lesson), enabled=lambda: teaching.lesson
            ),
            Command("Lessons", "Save this scene as a lesson…", self._save_scene),
        ]

    def show(self, place: int = 0) -> None:
        from workbench.ui.dialogs.recorder import Recorder

        self.recorder = self.recorder or Recorder(self, self.window)
        self.changed.emit(place)
        self.recorder.show()
        self.recorder.raise_()

    # Steps

    def state(self, title: str) -> Step:
        """The workbench as it stands."""
        from workbench.lessons.recording import in_order, recorded

        finish_typing()
        window, document = self.window, self.controller.document
        player = window.demonstration.player
        playing = window.demonstration.isVisible() and player.frame is not None
        if window.stage.behind is not None:
            panels = in_order(window.stage.shown)
        else:
            panels = ("demonstration",) if playing and not window.demonstration.visibleRegion().isEmpty() else ()
        return Step(title, "", recorded(document, player.taken if playing else None), panels or USUAL_PANELS)

    def record(self) -> None:
        """After the step that is chosen in the recorder."""
        steps = list(self.lesson.steps)
        if len(steps) >= MOST_STEPS:
            return self.prompts.tell("Record a step", f"A lesson has at most {MOST_STEPS} steps.")
        place = self.recorder.place + 1 if self.recorder and steps else 0
        steps.insert(place, self.state(f"Step {len(steps) + 1}"))
        self.change(replace(self.lesson, steps=tuple(steps)))
        self.show(place)
        assert self.recorder
        self.recorder.title.selectAll()
        return self.recorder.title.setFocus()

    def change(self, lesson: Lesson) -> None:
        self.lesson = lesson
        if not self._timer.isActive():
            self._timer.start()

    def _edit(self, lesson: Lesson | None) -> None:
        def take() -> None:
            self.lesson = self._saved = lesson or _EMPTY
            self._path = None
            self.keep()
            self.show(self.window.teaching.place if lesson else 0)

        self.guard(take)

    def start_again(self) -> None:
        self._edit(None)

    # Saving

    def guard(self, then: Callable[[], None]) -> None:
        question = f"Save the lesson {self.lesson.title} that you have recorded? Otherwise it will be lost."
        answers = {"save": "Save", "discard": "Don't save"}
        answer = self.prompts.choose("Unsaved lesson", question, answers) if self.modified else "discard"
        if answer == "discard":
            then()
        elif answer == "save":
            self.save(then)

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        lesson = self.lesson

        def saved(path: Path) -> None:
            self._saved, self._path = lesson, path
            self.keep()
            self.changed.emit(-1)
            then()

        self._write(lesson, self._path, saved)

    def _save_scene(self) -> None:
        name = self.controller.analysis.name
        self._write(Lesson(name, (self.state(name),)), None, lambda _: None)

    def _write(self, lesson: Lesson, earlier: Path | None, then: Callable[[Path], None]) -> None:
        suggestion = earlier or Path(file_stem(lesson.title) + SUFFIX)
        if not (path := self.window.files.where_to_save("lesson", suggestion, SUFFIX)):
            return

        def write(_: Job, send: Callable[[object], None]) -> None:
            from workbench.lessons.recording import lesson_text

            # The class must not be the first to find that it cannot be opened.
            lesson_from_text(text := lesson_text(lesson), lesson.title)
            write_text(path, text)
            send(path)

        self.controller.saves.start(
            Task(write, then, lambda error: self.prompts.tell("The lesson was not saved", str(error)))
        )

    # The safety copy

    def keep(self) -> None:
        self._timer.stop()
        lesson = self.lesson if self.modified else None

        def work(*_: object) -> None:
            from workbench.lessons.recording import lesson_text

            with contextlib.suppress(OSError):
                if lesson is None:
                    return self._copy.unlink()
                self._copy.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if lesson:
                if not self._lock.isLocked():
                    self._lock.tryLock(0)
                write_text(self._copy, lesson_text(_openable(lesson)))
            return None

        self.controller.saves.start(Task(work, lambda _: None, self._not_kept))

    def _not_kept(self, error: InputError) -> None:
        self.window.banner.say(f"No safety copy of your recording can be kept. {error}", {})

    def close(self, keep: bool) -> None:
        if self.recorder:
            self.recorder.hide()
            self._saved = self._saved if keep else self.lesson
            self.keep()
            self.controller.saves.start(Task(lambda *_: self._lock.unlock(), lambda _: None, self._not_kept))

    def offer(self) -> None:
        """What a window that crashed was recording."""
        if copy := next(filter(is_abandoned, self._copy.parent.glob(f"*{SUFFIX}")), None):
            recover = partial(self.window.teaching.read, partial(read_lesson, copy), partial(self._recovered, copy))
            self.window.banner.say("The program closed before a recorded lesson was saved.", {"Recover": recover})

    def _recovered(self, copy: Path, lesson: Lesson) -> None:
        def take() -> None:
            with contextlib.suppress(OSError):
                copy.replace(self._copy)
            self.lesson, self._path = lesson, None
            self.keep()
            self.show()

        self.guard(take)
