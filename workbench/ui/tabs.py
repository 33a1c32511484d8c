"""A tab for each of the project's analyses."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QTabBar

from workbench.controller.controller import Controller
from workbench.errors import InputError
from workbench.project.document import Document
from workbench.project.forms import with_default_priors
from workbench.project.opening import with_new_analysis
from workbench.ui.command import Command
from workbench.ui.prompts import Prompts
from workbench.ui.widgets import configured, tip

_LONGEST_NAME = 28


class AnalysisTabs(QTabBar):
    added = Signal(str)
    """With the panel in which to go on."""

    def __init__(self, controller: Controller, prompts: Prompts) -> None:
        super().__init__(expanding=False, elideMode=Qt.TextElideMode.ElideNone)
        configured(self, objectName="analyses", accessibleName="Analyses")
        self.controller, self.prompts = controller, prompts
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._names: list[str] = []
        self._follow()
        self.currentChanged.connect(controller.select)
        self.tabBarDoubleClicked.connect(lambda place: self.rename() if place >= 0 else None)
        controller.document_changed.connect(self._follow)

    def _follow(self) -> None:
        document = self.controller.document
        names = [analysis.name for analysis in document.analyses]
        self.blockSignals(True)
        if names != self._names:
            self._names = names
            while self.count():
                self.removeTab(0)
            for name in names:
                short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
                self.setTabToolTip(self.addTab(short.replace("&", "&&")), tip(f"{name}: double-click to rename"))
        self.setCurrentIndex(document.current)
        self.blockSignals(False)

    def commands(self) -> list[Command]:
        def several() -> bool:
            return self.count() > 1

        def step(by: int) -> None:
            self.controller.select((self.currentIndex() + by) % self.count())

        return [
            Command("Analysis", "New analysis…", self.add, "Ctrl+T", "mdi6.plus"),
            Command("Analysis", "Duplicate the analysis", self.duplicate),
            Command("Analysis", "Rename the analysis…", self.rename),
            Command("Analysis", "Delete the analysis", self.delete, enabled=several),
            Command("Analysis", "Rescale the priors", self.rescale, enabled=lambda: self.controller.analysis.form),
            Command("Analysis", "Next analysis", lambda: step(1), "Ctrl+PgDown", enabled=several, starts_group=True),
            Command("Analysis", "Previous analysis", lambda: step(-1), "Ctrl+PgUp", enabled=several),
        ]

    def _change(self, label: str, change: Callable[[Document], Document]) -> None:
        try:
            self.controller.change(label, change(self.controller.document))
        except InputError as error:
            self.prompts.tell(label, str(error))

    def add(self) -> None:
        from workbench.ui.dialogs.gallery import Gallery

        sheet = self.controller.document.sheet
        if self.prompts.run(gallery := Gallery(sheet.in_use, self.window())):
            kind = gallery.kind
            self._change("Add an analysis", lambda document: with_new_analysis(document, kind))
            self.added.emit("setup" if kind else "model")

    def duplicate(self) -> None:
        self._change("Duplicate an analysis", lambda document: document.with_added(document.analysis))

    def rename(self) -> None:
        if (name := self.prompts.text("Rename the analysis", "Name", self.controller.analysis.name)) is not None:
            self._change("Rename an analysis", lambda document: document.with_renamed(name))

    def rescale(self) -> None:
        self._change("Rescale the priors", with_default_priors)

    def delete(self) -> None:
        self._change("Delete an analysis", Document.without_current)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (place := self.tabAt(event.pos())) >= 0:
            self.setCurrentIndex(place)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for command in self.commands()[:4]:
            action = menu.addAction(command.title)
            action.setEnabled(bool(command.enabled()))
            action.triggered.connect(lambda _=False, command=command: command.run())
        menu.popup(event.globalPos())
