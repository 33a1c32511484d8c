"""Walks through a lesson. Each step is an ordinary edit of an ordinary project, so the student can leave it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.lessons.script import Lesson, bundled_lesson, lesson_titles
from workbench.ui.command import Command
from workbench.ui.panels.lesson import LessonPanel

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class Teaching(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.panel = window, LessonPanel(window.controller)
        self.lesson: Lesson | None = None
        self.place = 0
        self.panel.back.clicked.connect(lambda: self.go_to(self.place - 1))
        self.panel.next.clicked.connect(lambda: self.go_to(self.place + 1))
        self.panel.leave.clicked.connect(self.leave)
        self.panel.steps.chosen.connect(lambda place: self.go_to(int(place)))

    def commands(self) -> list[Command]:
        return [
            Command("Lessons", f"{number}. {title}", partial(self.open_bundled, name))
            for number, (name, title) in enumerate(lesson_titles().items(), 1)
        ]

    def open_bundled(self, name: str) -> None:
        self.window.files.guard(lambda: self.begin(bundled_lesson(name)))

    def begin(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.go_to(0)

    def go_to(self, place: int) -> None:
        if self.lesson and 0 <= place < len(self.lesson.steps):
            self.place, step = place, self.lesson.steps[place]
            self.window.files.take(step.document)
            self.panel.show_step(self.lesson, place)
            self.window.stage.show_only(("lesson", *step.panels))
            self.changed.emit()

    def leave(self) -> None:
        self.lesson = None
        self.window.presentation.show_chosen() if self.window.presentation.active else self.window.stage.strike()
        self.changed.emit()
