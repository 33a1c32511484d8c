"""Walks through a lesson. Each step is an ordinary edit of an ordinary project, so the student can leave it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from workbench.inference.job import Job, Progress
from workbench.lessons.script import SUFFIX, Lesson, bundled_lesson, lesson_titles, read_lesson
from workbench.lessons.visit import Visit
from workbench.phrases import listed
from workbench.project.history import History
from workbench.ui import theme
from workbench.ui.command import Command
from workbench.ui.files import finish_typing
from workbench.ui.panels.lesson import LessonPanel

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class Teaching(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.controller, self.files = window, window.controller, window.files
        self.panel = LessonPanel(self.controller)
        self.lesson: Lesson | None = None
        self.place = 0
        self._visit: Visit | None = None
        """It outlasts the lesson, for the sake of what was typed in it."""
        self._history: History | None = None
        """That of the project in which the steps are edits."""
        self._seen = self.controller.document
        self.panel.back.clicked.connect(lambda: self.go_to(self.place - 1))
        self.panel.next.clicked.connect(lambda: self.go_to(self.place + 1))
        self.panel.leave.clicked.connect(self.leave)
        self.panel.steps.chosen.connect(lambda place: self.go_to(int(place)))
        self.controller.document_changed.connect(self._follow)
        self.files.is_disposable, self.files.may_let_go = self._is_disposable, self._may_let_go

    def commands(self) -> list[Command]:
        def within() -> Lesson | None:
            return self.lesson

        return [
            *(
                Command("Lessons", f"{number}. {title}", partial(self.open_bundled, name))
                for number, (name, title) in enumerate(lesson_titles().items(), 1)
            ),
            Command("Lessons", "Open a lesson…", self._choose_file, starts_group=True),
            Command("Lessons", "Reset this step", lambda: self.go_to(self.place, afresh=True), enabled=within),
            Command("Lessons", "Leave the lesson", self.leave, enabled=within),
        ]

    # Demonstrations

    def list_demonstrations(self, lessons: QMenu) -> None:
        """They are loaded when the menu is first opened, to spare the program's start."""
        self._demonstrations = QMenu("Demonstrations", lessons)
        lessons.insertMenu(lessons.actions()[len(lesson_titles())], self._demonstrations)
        lessons.aboutToShow.connect(self._fill_demonstrations)
        self.window.demonstration.player.loaded.connect(self._fill_demonstrations)

    def _fill_demonstrations(self) -> None:
        player, menu = self.window.demonstration.player, self._demonstrations
        menu.setEnabled(bool(player.kinds))
        player.load()
        if menu.isEmpty():
            for name, kind in player.kinds.items():
                menu.addAction(kind.title.replace("&", "&&"), partial(self.demonstrate, name))

    def demonstrate(self, name: str) -> None:
        showing, stage = self.controller.analysis.showing, self.window.stage
        if not showing or showing.name != name:
            self.window.demonstration.player.choose(name)
        if stage.behind is None:
            self.window.show_panel("demonstration")
        elif "demonstration" not in stage.shown:
            stage.show_only({"demonstration"} | (stage.shown & {"lesson"}))

    @property
    def help_page(self) -> str | None:
        """That of the demonstration on screen, or else of lessons if one is open."""
        panel = self.window.demonstration
        if panel.isVisible() and (showing := panel.player.showing) and (kind := panel.player.kinds.get(showing.name)):
            return kind.help_page
        return "teaching" if self.lesson or self.window.presentation.active else None

    # Opening

    def _choose_file(self) -> None:
        if path := self.window.prompts.file_to_open("Open a lesson", f"Lessons (*{SUFFIX})"):
            self.open_file(path)

    def open_bundled(self, name: str) -> None:
        self.read(partial(bundled_lesson, name), self.play)

    def open_file(self, path: Path) -> None:
        def opened(lesson: Lesson) -> None:
            self.files.recent.add(path.absolute())
            self.play(lesson)

        self.read(partial(read_lesson, path), opened)

    def read(self, read: Callable[[str], Lesson], then: Callable[[Lesson], None]) -> None:
        colour = theme.colour("data").name()

        def work(job: Job, send: Callable[[object], None]) -> None:
            job.report(Progress("Opening the lesson"))
            send(read(colour))

        self.files.start_reading(work, then)

    def play(self, lesson: Lesson, place: int = 0) -> None:
        def begin() -> None:
            self.lesson, self._visit = lesson, Visit(lesson)
            self._open(place)

        self.files.guard(begin)

    def _open(self, place: int) -> None:
        assert self._visit
        self._history = None
        self._visit.typed.clear()
        self.files.take(self._visit.documents[place])
        self._history = self.controller.history
        self._show(place)

    # Steps

    @property
    def _here(self) -> Visit | None:
        """Unless another project has been opened since."""
        return self._visit if self.controller.history is self._history else None

    def go_to(self, place: int, afresh: bool = False) -> None:
        """A step in which the student has typed is shown as they left it."""
        finish_typing()
        self.panel.steps.select(str(self.place))
        if not self.lesson or not 0 <= place < len(self.lesson.steps):
            return
        document, files = self.controller.document, self.files
        if self._here and self._here.place_of(document) is not None and not (files.has_file or document.sheet.source):
            if afresh or place != self.place:
                self._put(place, afresh)
            return
        question = f"The lesson's step will take the place of {files.name} in this window. No file is changed."
        if files.modified or self.window.prompts.choose("Go on with the lesson", question, {"go": "Go on"}):
            files.settle(partial(self._take_over, place))

    def _take_over(self, place: int) -> None:
        if self._here is None:
            return self._open(place)
        left = self.place
        self._put(place, afresh=place == left)
        # The student has just saved that work, or let it go.
        self._here.typed.pop(left, None)
        self.files.place = None
        return self.files.changed.emit()

    def _put(self, place: int, afresh: bool) -> None:
        assert self._visit
        given = self._visit.documents[place]
        self.controller.put(f"Go to step {place + 1}", given if afresh else self._visit.typed.get(place, given))
        if afresh:
            self.window.demonstration.player.restart()
            self._show(place)

    def _follow(self) -> None:
        """Undo and Redo move between steps too."""
        before, self._seen, visit = self._seen, self.controller.document, self._here
        if visit is None or (place := visit.place_of(self._seen)) is None or place == self.place:
            return
        if visit.has_work(before):
            visit.typed[self.place] = before
        visit.typed.pop(place, None)
        self._show(place)

    def _show(self, place: int) -> None:
        self.place = place
        if self.lesson:
            self.panel.show_step(self.lesson, place)
            self.window.stage.show_only(("lesson", *self.lesson.steps[place].panels))
            if self.window.presentation.active:
                # A field would keep some of the clicker's keys for itself.
                self.window.setFocus()
        self.changed.emit()

    def leave(self) -> None:
        if self._is_disposable():
            self.files.detach()
        self.lesson = None
        self.window.presentation.show_chosen() if self.window.presentation.active else self.window.stage.strike()
        self.changed.emit()

    # Keeping work

    def _is_disposable(self) -> bool:
        visit = self._here if self.lesson and not self.files.has_file else None
        return visit is not None and not visit.has_work(self.controller.document)

    def _may_let_go(self) -> bool:
        visit = self._here
        if not visit or not visit.typed:
            return True
        places = sorted(visit.typed)
        steps = f"step{'s' * (len(places) > 1)} {listed(str(place + 1) for place in places)}"
        question = f"What you typed in {steps} of the lesson is not saved. To keep it, go back there and save."
        answers = {"back": f"Go back to step {places[0] + 1}", "discard": "Don't save"}
        answer = self.window.prompts.choose("Unsaved changes", question, answers)
        if answer == "back":
            self._take_over(places[0])
        return answer == "discard"
