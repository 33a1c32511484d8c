"""A small dialog whose outcome is an edited document."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from workbench.errors import InputError, ModelError
from workbench.project.document import Document
from workbench.ui.widgets import Complaint, configured

_Button = QDialogButtonBox.StandardButton


class EditDialog(QDialog):
    """It stays open, and says why, for as long as the edit cannot be made."""

    def __init__(self, title: str, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle=title, minimumWidth=62 * self.fontMetrics().averageCharWidth())
        self.document = self.outcome = document
        self._grown = 0
        """The height that was added to make room for a message."""
        self.form, self.problem = QFormLayout(), Complaint("dialog problem")
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addLayout(self.form, 1)
        column.addWidget(self.problem)
        column.addWidget(self.buttons)

    def field(self, name: str, text: str, example: str = "") -> QLineEdit:
        made = configured(QLineEdit(text, placeholderText=example), objectName=name.lower(), accessibleName=name)
        self.form.addRow(name, made)
        if self.form.rowCount() == 1:
            made.setFocus()
            made.selectAll()
        return made

    def edited(self) -> Document:
        raise NotImplementedError

    def complain(self, error: InputError | None) -> None:
        self.problem.say(f"Not yet: {error}" if isinstance(error, ModelError) else str(error or ""))
        if self.isVisible() and (layout := self.layout()):
            own = self.height() - self._grown
            layout.activate()
            self.resize(self.width(), max(own, self.heightForWidth(self.width())))
            self._grown = self.height() - own

    def accept(self) -> None:
        try:
            self.outcome = self.edited()
        except InputError as error:
            self.complain(error)
        else:
            super().accept()
