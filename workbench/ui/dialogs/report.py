"""What a report is to cover, and in which format. It opens as it was last left."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QVBoxLayout, QWidget

from workbench.project.document import Document
from workbench.reports.choices import FORMATS, SECTIONS, Choices
from workbench.ui.widgets import Choice, configured, label

_SCOPES = {"analysis": "This analysis", "page": "This analysis, on one page", "project": "The whole project"}


class ReportDialog(QDialog):
    def __init__(self, document: Document, settings: QSettings, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Report", minimumWidth=380)
        self._current, self._settings = document.current, settings
        self.scope, self.format = Choice("report scope", _SCOPES), Choice("report format", FORMATS)
        for choice, options in ((self.scope, _SCOPES), (self.format, FORMATS)):
            key = str(settings.value(choice.objectName()))
            choice.select(key if key in options else next(iter(options)))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._save = configured(buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole), objectName="save")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        left_out, column = str(settings.value("report omits", "")).split(), QVBoxLayout()
        column.setSpacing(6)
        self._ticks = {name: configured(QCheckBox(title), objectName=name) for name, title in SECTIONS.items()}
        for name, tick in self._ticks.items():
            tick.setChecked(name not in left_out)
            tick.toggled.connect(self._allow)
            column.addWidget(tick)
        column.addWidget(label("Warnings on the answer are always included.", "muted"))
        form = QFormLayout(self, verticalSpacing=12)
        form.addRow("Report on", self.scope)
        form.addRow("Sections", column)
        form.addRow("Format", self.format)
        form.addRow(buttons)
        self._allow()

    @property
    def _sections(self) -> tuple[str, ...]:
        return tuple(name for name, tick in self._ticks.items() if tick.isChecked())

    @property
    def choices(self) -> Choices:
        return Choices(None if self.scope.key == "project" else self._current, self._sections, self.scope.key == "page")

    def _allow(self) -> None:
        self._save.setEnabled(bool(self._sections))

    def remember(self) -> None:
        for choice in (self.scope, self.format):
            self._settings.setValue(choice.objectName(), choice.key)
        self._settings.setValue("report omits", " ".join(name for name in SECTIONS if name not in self._sections))
