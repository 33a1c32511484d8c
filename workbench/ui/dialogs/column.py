"""A column's type, unit and missing codes."""

import re

from PySide6.QtWidgets import QWidget

from workbench.project import data_edits
from workbench.project.document import Document
from workbench.ui.dialogs.edit import EditDialog
from workbench.ui.widgets import Choice, label


class ColumnDialog(EditDialog):
    def __init__(self, document: Document, name: str, parent: QWidget) -> None:
        super().__init__("Type, unit and missing codes", document, parent)
        self.name, column = name, document.sheet.cells.by_name[name]
        self.form.addRow(label(name, "heading", wraps=True))
        self.kind = Choice("type", {"numbers": "Numbers", "labels": "Labels"})
        self.kind.select("numbers" if column.levels is None else "labels")
        self.form.addRow("Type", self.kind)
        self.unit = self.field("Unit", column.unit, "such as mm")
        self.codes = self.field("Missing codes", "; ".join(column.missing_codes), "such as -999; refused")
        self._offered = self.unit.text(), self.codes.text()
        advice = "Put a semicolon between codes. Their cells are left out, and count again if you remove the code."
        self.form.addRow(label(advice, "muted", wraps=True))

    def edited(self) -> Document:
        document = data_edits.with_type(self.document, self.name, self.kind.key == "labels")
        if self.unit.text() != self._offered[0]:
            document = data_edits.with_unit(document, self.name, self.unit.text())
        if self.codes.text() != self._offered[1]:
            # A comma between two digits may be a decimal mark.
            document = data_edits.with_codes(document, self.name, re.split(r";|,(?!\d)|(?<!\d),", self.codes.text()))
        return document
