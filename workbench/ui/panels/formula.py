"""The Formula panel: the update with today's numbers filled in, or else the model and Bayes' rule."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu

from workbench.controller.controller import Controller
from workbench.controller.runner import Runner, Task
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.posterior import Posterior
from workbench.results.scene import Scene
from workbench.results.typesetting import Jointed, jointed
from workbench.ui import theme
from workbench.ui.formulas import Formulas
from workbench.ui.panels.base import ResultPanel
from workbench.ui.widgets import label

if TYPE_CHECKING:
    from workbench.results.formulas.working import Section

_REST_MS, _MOST_REST_MS = 80, 400
# In a drag, typesetting rests this many times as long as it worked, since the plots need the same interpreter.
_RESTS = 8
_LATE_MS = 400


@dataclass(frozen=True)
class _Subject:
    posterior: Posterior
    focus: str
    colour: str


@dataclass(frozen=True)
class _Page:
    sections: list[tuple[Section, list[Jointed]]]
    seconds: float


def _write(subject: _Subject, job: Job, send: Callable[[object], None]) -> None:
    # Not at the top, so that the first answer does not wait for it.
    from workbench.results.formulas.updates import update_sections

    def typeset(latex: str) -> Jointed:
        job.check()
        return jointed(latex, subject.colour)

    began, sections = time.thread_time(), update_sections(subject.posterior, subject.focus)
    send(_Page([(each, list(map(typeset, each.formulas))) for each in sections], time.thread_time() - began))


class FormulaPanel(ResultPanel):
    title = "Formula"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.sections: list[Section] = []
        self._content = self.scrolling(takes_focus=True)
        self._content.setSpacing(1)
        self._content.addWidget(problem := label(look="problem", name="formula problem", wraps=True))
        self._content.addStretch()
        self._problem = problem
        problem.hide()
        self._rows: list[tuple[QLabel, Formulas, QLabel]] = []
        self._runner = Runner("formulas", controller)
        self._shown: _Subject | None = None
        self._begun: _Subject | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._catch_up)

    @property
    def _subject(self) -> _Subject | None:
        if (scene := self.controller.scene) is None:
            return None
        return _Subject(scene.result.posterior, str(scene.view.focus), theme.colour("data").name())

    @property
    def behind(self) -> bool:
        # A dock behind another's tab counts as visible, but none of it is on screen.
        return not self.visibleRegion().isEmpty() and self._subject not in (None, self._shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.behind and not self._begun and not self.controller.moving:
            self.veil.say("Updating…", opaque=True)
            self._catch_up()

    def show_scene(self, scene: Scene) -> None:
        self._catch_up()

    def freshen(self) -> None:
        if not self.behind:
            super().freshen()
        elif not self._grace.isActive():
            self._grace.start(_LATE_MS + _MOST_REST_MS * self.controller.moving)

    def _catch_up(self) -> None:
        # In a drag the page in hand is let finish, or a fast hand would starve the panel.
        waits = (self._begun or self._rest.isActive()) and self.controller.moving
        if self.behind and not waits and (subject := self._subject) and subject != self._begun:
            self._begun = subject
            self._runner.start(Task(partial(_write, subject), self._show_page, self._show_problem))

    def _show_problem(self, error: InputError) -> None:
        self._show_page(_Page([], 0))
        self._problem.setText(str(error))
        self._problem.show()

    def _show_page(self, page: _Page) -> None:
        self._shown, self._begun, self.sections = self._begun, None, [section for section, _ in page.sections]
        self._problem.hide()
        while len(self._rows) < len(page.sections):
            self._rows.append(
                row := (label(look="heading", wraps=True), Formulas("formulas"), label(look="muted", wraps=True))
            )
            for widget in row:
                self._content.insertWidget(self._content.count() - 1, widget)
        for (heading, formulas, note), (section, typeset) in zip(self._rows, page.sections, strict=False):
            heading.setText(section.title)
            if heading.styleSheet() != (style := f"color: {theme.text_colour(section.role).name()}"):
                heading.setStyleSheet(style)
            formulas.show_formulas(typeset)
            note.setText(section.note)
        for place, (heading, formulas, note) in enumerate(self._rows):
            heading.setVisible(used := place < len(page.sections))
            formulas.setVisible(used)
            note.setVisible(used and bool(note.text()))
        self._rest.start(min(max(_REST_MS, round(1000 * _RESTS * page.seconds)), _MOST_REST_MS))
        if self.controller.status.state in (State.CURRENT, State.PREVIEW):
            if self.controller.moving:
                super().freshen()
            self.freshen()

    def menu_at(self, point: QPoint) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        rows = zip(self._rows, self.sections, strict=False)
        choices = {"Copy this part as LaTeX": [section for row, section in rows if self.childAt(point) in row]}
        for title, sections in (choices | {"Copy all as LaTeX": self.sections}).items():
            lines = [formula for section in sections for formula in section.formulas]
            action = menu.addAction(title, partial(_copy, lines))
            action.setEnabled(bool(lines) and not self.veil.text)
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_at(event.pos()).popup(event.globalPos())

    def stop(self) -> None:
        self._rest.stop()


def _copy(formulas: list[str]) -> None:
    QGuiApplication.clipboard().setText("\n".join(rf"\[ {each} \]" for each in formulas))
