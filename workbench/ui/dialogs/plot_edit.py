"""A plot's title, axis labels and ranges."""

import math
from dataclasses import replace

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from workbench.data.cells import parse_cell
from workbench.data.table import number_text
from workbench.errors import InputError
from workbench.project.document import Document
from workbench.results.figures.edits import PlotEdit, edit_of, with_edit
from workbench.results.figures.marks import Extent, Figure
from workbench.results.wording import tidy
from workbench.ui.dialogs.edit import EditDialog
from workbench.ui.widgets import configured, label, row


def with_plot_edit(document: Document, edit: PlotEdit) -> Document:
    view = document.analysis.view
    return document.with_analysis(view=replace(view, edits=with_edit(view.edits, edit)))


class _Range(QWidget):
    def __init__(self, axis: str, chosen: Extent | None, usual: Extent) -> None:
        super().__init__()
        self._axis, self._fields = axis, list[QLineEdit]()
        for side, words in enumerate(("from", "to")):
            hint = number_text(tidy(usual[side], (usual[1] - usual[0]) / 100))
            field = QLineEdit(number_text(chosen[side]) if chosen else "", placeholderText=hint)
            self._fields.append(configured(field, objectName=f"{axis} {words}", accessibleName=f"{axis} axis {words}"))
        self.setLayout(row(self._fields[0], label("to"), self._fields[1]))

    @property
    def extent(self) -> Extent | None:
        if not any(each.text().strip() for each in self._fields):
            return None
        low, high = (self._number(each.text().strip() or each.placeholderText()) for each in self._fields)
        return low, high

    def _number(self, text: str) -> float:
        number = None if "%" in text else parse_cell(text)
        if number is None or not math.isfinite(number):
            raise InputError(f'The {self._axis} range needs plain numbers, and "{text}" is not one.')
        return number


class PlotEditDialog(EditDialog):
    def __init__(self, document: Document, figure: Figure, parent: QWidget) -> None:
        super().__init__("Edit the plot", document, parent)
        plain, edit = figure.unedited or figure, edit_of(figure.key, document.analysis.view.edits)
        self._key, self._title = figure.key, self.field("Title", edit.title, "none")
        self._x_label = self.field("Horizontal label", edit.x_label, plain.x_label)
        self._x = _Range("horizontal", edit.x_range, plain.x_range)
        self.form.addRow("Horizontal range", self._x)
        self._y_label = self.field("Vertical label", edit.y_label, plain.y_label or "none")
        self._y = _Range("vertical", edit.y_range, plain.y_range)
        self.form.addRow("Vertical range", self._y)
        upright = plain.y_label is not None or bool(plain.height)
        self.form.setRowVisible(self._x, plain.x_axis and not plain.x_ticks)
        self.form.setRowVisible(self._y_label, upright)
        self.form.setRowVisible(self._y, upright and not plain.y_ticks)
        self.form.addRow(label("What you leave empty stays as the program chooses it.", "muted", wraps=True))
        reset = configured(self.buttons.addButton(QDialogButtonBox.StandardButton.Reset), objectName="reset plot")
        reset.clicked.connect(self._clear)
        reset.setAutoDefault(False)

    def _clear(self) -> None:
        for field in self.findChildren(QLineEdit):
            field.clear()

    def edited(self) -> Document:
        texts = (each.text().strip() for each in (self._title, self._x_label, self._y_label))
        title, x_label, y_label = texts
        self.edit = PlotEdit(self._key, title, x_label, y_label, self._x.extent, self._y.extent)
        return with_plot_edit(self.document, self.edit)
