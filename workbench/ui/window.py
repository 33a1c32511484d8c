"""The main window: the files, menus, lessons and bars around the panels, and how it opens and closes."""

import threading
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QShowEvent

from workbench.controller.runner import Task
from workbench.lessons.script import SUFFIX as LESSON_SUFFIX
from workbench.project.document import SUFFIX, Document
from workbench.project.opening import is_first_look
from workbench.system.places import settings_folder
from workbench.ui import theme
from workbench.ui.access.focus import Focus
from workbench.ui.access.terms import Terms
from workbench.ui.banner import Banner
from workbench.ui.clicker import Clicker
from workbench.ui.experiments import simulate
from workbench.ui.files import Files
from workbench.ui.helping import analysis_topic, show_help
from workbench.ui.importing import DATA_FILES, Importing
from workbench.ui.layout import Layout
from workbench.ui.menus import Menus
from workbench.ui.panels.base import Dock
from workbench.ui.presentation import Presentation
from workbench.ui.prompts import Prompts
from workbench.ui.recording import Recording
from workbench.ui.recovery import Recovery
from workbench.ui.reporting.reporter import Reporter
from workbench.ui.share_menus import ShareMenus
from workbench.ui.stage import Stage
from workbench.ui.status_bar import StatusBar
from workbench.ui.tabs import AnalysisTabs
from workbench.ui.teaching import Teaching
from workbench.ui.widgets import configured
from workbench.ui.workspace import Workspace

_INVITATION = "This is only a first look at one column. What do you want to know from these data?"


class MainWindow(Workspace):
    def __init__(self, document: Document, home: Path | None = None, prompts: Prompts | None = None) -> None:
        """`home` is the folder for the layout, the recent files and the safety copies."""
        super().__init__(document, prompts)
        configured(self, acceptDrops=True)
        home = home or settings_folder()
        self.settings = QSettings(str(home / "layout.ini"), QSettings.Format.IniFormat, self)
        self.files = Files(self.controller, self.prompts, self.settings, self)
        self.importing = Importing(self.controller, self.prompts, self.files, self)
        self.tabs, self.banner = AnalysisTabs(self.controller, self.prompts), Banner(self)
        self.recovery = Recovery(self.files, home / "recovery", self.banner, self)
        self._leaving = False

        self.teaching = Teaching(self)
        self.docks["lesson"] = Dock(self.teaching.panel, self)
        self.recording = Recording(self, home / "recovery")
        self.stage, self.presentation = Stage(self, self.docks), Presentation(self)
        self.reporter = Reporter(self)
        self.share_menus = ShareMenus(self)
        self.focus, terms = Focus(self), Terms(self)
        for dock in self.docks.values():
            dock.topLevelChanged.connect(terms.watch_sender)
        self.menus = Menus(self)
        self.teaching.list_demonstrations(self.menus.by_path["Lessons"])
        Clicker(self)
        self.presentation.changed.connect(self.menus.refresh)
        self.teaching.changed.connect(self.menus.refresh)
        self.addToolBarBreak()
        self.addToolBar(self.banner)
        self.setStatusBar(status := StatusBar(self.controller))

        status.stop.clicked.connect(self.stop)
        self.files.progressed.connect(status.show_reading)
        self.files.changed.connect(self._show_name)
        self.files.data_opened.connect(self._invite)
        self.files.taken.connect(self._put_idle_panels_away)
        self._show_name()
        self.setup.help_wanted.connect(lambda: show_help(self, analysis_topic(self)))
        self.setup.question_wanted.connect(self.tabs.add)
        self.learning.simulate.clicked.connect(lambda: simulate(self))
        self.tabs.added.connect(self.show_panel)
        self.data.table_pasted.connect(self.importing.open_data)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.menus.restyle)

        self.arrangement = Layout(self, self.docks, self.settings)
        self._sized = False

    def _show_name(self) -> None:
        self.setWindowTitle(self.files.name.replace("[*]", "[*][*]") + "[*]")
        self.setWindowModified(self.files.modified)
        if self.banner.text == _INVITATION and not is_first_look(self.controller.document):
            self.banner.hide()

    def _put_idle_panels_away(self) -> None:
        """Those that the last project brought forward may have nothing to say about this one."""
        document, docks = self.controller.document, self.docks
        if len(document.analyses) == 1:
            docks["compare"].hide()
        for front, behind in [("answer", "questions"), *[("data", "setup")] * (document.analysis.form is None)]:
            if docks[front] in self.tabifiedDockWidgets(docks[behind]):
                docks[front].raise_()

    def _invite(self) -> None:
        if is_first_look(self.controller.document) and self.banner.isHidden():
            self.banner.say(_INVITATION, {"Choose a question…": self.tabs.add})

    def show_panel(self, name: str) -> None:
        if self.stage.behind is not None:
            self.stage.show_only(self.stage.shown | {name})
        super().show_panel(name)

    def reset_layout(self) -> None:
        self.arrangement.reset() if self.stage.behind is None else self.stage.fit()

    def show_about(self) -> None:
        from workbench.ui.dialogs.about import About

        self.prompts.run(About(self))

    def choose_file(self) -> None:
        kinds = f"Projects, lessons and data (*{SUFFIX} *{LESSON_SUFFIX} {DATA_FILES})"
        if path := self.prompts.file_to_open("Open a project, a lesson or data", kinds):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        openers = {SUFFIX: self.files.open_project, LESSON_SUFFIX: self.teaching.open_file}
        openers.get(path.suffix.lower(), self.importing.open_data)(path)

    def stop(self) -> None:
        self.files.stop()
        self.reporter.stop()
        self.controller.exports.stop()
        super().stop()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._sized:
            self._sized = True
            self.arrangement.restore()
            # The banner's state is restored with the toolbars'.
            self.banner.hide()
            self.recording.offer()
            self.recovery.offer()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return self.focus.tab(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_file(next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._leaving:
            self.recording.guard(lambda: self.files.guard(self.leave))
        event.setAccepted(self._leaving)

    def keep_work(self) -> threading.Event:
        """Make the safety copies now. The event is set once they are written."""
        written = threading.Event()
        if self._leaving:
            written.set()
        else:
            self.recovery.keep()
            self.recording.keep()
            self.controller.saves.start(Task(lambda *_: written.set(), lambda _: None, lambda _: None))
        return written

    def leave(self, keep_unsaved: bool = False) -> None:
        """Close without a question. With `keep_unsaved`, the next window offers the work back."""
        if self._leaving:
            return
        self._leaving = True
        with ExitStack() as ending:
            # These are done last first, and each even if a step before it fails: the work must reach the disk.
            ending.callback(self.close)
            ending.callback(self.controller.close)
            ending.callback(self._close_panels)
            ending.callback(self.recovery.close, keep_unsaved)
            ending.callback(self.recording.close, keep_unsaved)
            if self.isVisible():
                before = self.presentation.before
                self.arrangement.remember(before.geometry if before else None, self.stage.behind)
            theme.set_zoom(1.0)
