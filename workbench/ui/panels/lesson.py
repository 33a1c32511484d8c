"""The Lesson panel: one step's words, formulas and task, across the top of the window."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout

from workbench.controller.controller import Controller
from workbench.lessons.script import Lesson, Step
from workbench.results.typesetting import typeset
from workbench.ui import theme
from workbench.ui.formulas import Formulas
from workbench.ui.panels.base import Panel
from workbench.ui.widgets import configured, label


class LessonPanel(Panel):
    title = "Lesson"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.progress = label(look="muted", name="lesson progress")
        self.back, self.next, self.leave = (
            configured(QPushButton(text), objectName=f"lesson {text.lower()}") for text in ("Back", "Next", "Leave")
        )
        self.next.setProperty("look", "primary")
        self.tools = [self.progress, self.back, self.next, self.leave]
        self.heading = label(look="heading", name="lesson heading", wraps=True)
        self.text, self.task = label(name="lesson text", wraps=True), label("", "task", "lesson task", wraps=True)
        self.formulas = Formulas("lesson formulas")
        self.scrolling().addLayout(sides := QHBoxLayout())
        sides.setSpacing(20)
        for share, widgets in ((11, (self.heading, self.text)), (9, (self.formulas, self.task))):
            sides.addLayout(side := QVBoxLayout(), share)
            for widget in widgets:
                side.addWidget(widget)
            side.addStretch()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._step: Step | None = None

    def show_step(self, lesson: Lesson, place: int) -> None:
        step = self._step = lesson.steps[place]
        self.progress.setText(f"{lesson.title} · {place + 1} of {len(lesson.steps)} ")
        self.back.setEnabled(place > 0)
        self.next.setEnabled(place + 1 < len(lesson.steps))
        self.heading.setText(step.title)
        self.text.setText("\n".join(" ".join(each.split()) for each in step.text.strip().split("\n\n")))
        self.task.setText(f"Try: {' '.join(step.task.split())}")
        self.task.setVisible(bool(step.task))
        self._typeset()

    def _typeset(self) -> None:
        if self._step:
            self.formulas.show_formulas([typeset(each, theme.colour("data").name()) for each in self._step.formulas])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._typeset()
