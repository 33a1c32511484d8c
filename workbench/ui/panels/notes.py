"""The Notes panel: the user's own words about the analysis."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from workbench.controller.controller import Controller
from workbench.ui.panels.base import Panel
from workbench.ui.widgets import configured, is_undo_or_redo


class _Pad(QPlainTextEdit):
    def event(self, event: QEvent) -> bool:
        # Undo belongs to the document.
        return not is_undo_or_redo(event) and super().event(event)


class NotesPanel(Panel):
    title = "Notes"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.pad = _Pad(undoRedoEnabled=False, tabChangesFocus=True)
        configured(self.pad, objectName="notes text", accessibleName="Notes")
        self.pad.setPlaceholderText("Why this model and these priors? Your notes are saved with the analysis.")
        self.pad.setMinimumHeight(40)
        self.column.addWidget(self.pad)
        self._shown = ""
        self._follow()
        self.pad.textChanged.connect(self._typed)
        controller.document_changed.connect(self._follow)

    def _typed(self) -> None:
        self._shown = self.pad.toPlainText()
        self.controller.edit("Write notes", ("notes", self.pad.textCursor().blockNumber()), notes=self._shown)

    def _follow(self) -> None:
        if self._shown != self.controller.analysis.notes:
            self._shown = self.controller.analysis.notes
            self.pad.blockSignals(True)
            self.pad.setPlainText(self._shown)
            self.pad.moveCursor(QTextCursor.MoveOperation.End)
            self.pad.blockSignals(False)
