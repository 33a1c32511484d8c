"""The row filter and computed columns: a formula, with what it gives shown as it is typed."""

from itertools import count

import numpy as np
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QPushButton, QWidget

from workbench.data.cells import parse_cell
from workbench.data.table import number_text
from workbench.errors import DataError, InputError, ModelError
from workbench.language.syntax import label_text
from workbench.language.values import FUNCTION_NAMES
from workbench.phrases import counted
from workbench.project import data_edits
from workbench.project.document import Document
from workbench.project.mentions import name_text, tokens
from workbench.ui.dialogs.edit import EditDialog
from workbench.ui.widgets import Choice, configured, label, row

_RELATIONS = {"==": "is", "!=": "is not", ">": "is above", ">=": "is at least", "<": "is below", "<=": "is at most"}
_MOST_OFFERED = 200


class _FormulaDialog(EditDialog):
    def add_formula(self, name: str, text: str, example: str) -> None:
        self.setMinimumWidth(80 * self.fontMetrics().averageCharWidth())
        self.formula, self.preview = self.field(name, text, example), label(look="muted", name="preview", wraps=True)
        self.form.addRow("", self.preview)
        self.formula.textChanged.connect(self.refresh)
        self.formula.setFocus()

    def described(self, document: Document) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        try:
            self.preview.setText(self.described(self.edited()))
            self.complain(None)
        except InputError as error:
            self.preview.setText("")
            self.complain(error if self.formula.text().strip() else None)


class FilterDialog(_FormulaDialog):
    def __init__(self, document: Document, name: str | None, parent: QWidget) -> None:
        super().__init__("Filter the rows", document, parent)
        self.columns = document.sheet.shown.by_name
        self.subject = Choice("column", {name: name for name in self.columns}, letters=12)
        self.subject.select(name)
        self.relation = Choice("relation", _RELATIONS)
        self.value = configured(QComboBox(editable=True), objectName="value", accessibleName="Value", minimumWidth=110)
        self.value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.both, self.either = (configured(QPushButton(autoDefault=False), objectName=word) for word in ("and", "or"))
        self.form.addRow("Condition", row(self.subject, self.relation, self.value))
        self.form.addRow("", row(self.both, self.either, None))
        self.add_formula("Use rows where", document.sheet.filter, 'such as age > 30 and arm == "Treated"')
        clear = self.buttons.addButton("Remove the filter", QDialogButtonBox.ButtonRole.ResetRole)
        configured(clear, objectName="remove", enabled=bool(document.sheet.filter), autoDefault=False)
        clear.clicked.connect(self._remove)
        self.both.clicked.connect(lambda: self._add("and"))
        self.either.clicked.connect(lambda: self._add("or"))
        self.subject.chosen.connect(self._offer_values)
        self._offer_values()
        self.refresh()

    def _offer_values(self) -> None:
        column = self.columns[self.subject.key]
        self.relation.offer(dict(list(_RELATIONS.items())[: 2 if column.is_text else None]))
        self.value.clear()
        self.value.addItems((column.levels or ())[:_MOST_OFFERED])
        self.value.setCurrentIndex(-1)

    def _add(self, word: str) -> None:
        column, value, relation = self.columns[self.subject.key], self.value.currentText().strip(), self.relation.key
        number = column.label_numbers.get(value, parse_cell(value))
        if column.is_text or (value in (column.levels or ()) and relation in ("==", "!=")):
            value = label_text(value)
        elif number is None or np.isnan(number):
            self.complain(DataError(f"Type a number to compare {column.name} with."))
            return
        else:
            value = number_text(number)
        earlier = self.formula.text().strip()
        if word == "and" and any(token.source.lower() == "or" for token in tokens(earlier)):
            earlier = f"({earlier})"
        self.value.setEditText("")
        self.formula.setText(f"{earlier} {word} " * bool(earlier) + f"{name_text(column.name)} {relation} {value}")

    def _remove(self) -> None:
        self.value.setEditText("")
        self.formula.clear()
        self.accept()

    def accept(self) -> None:
        # A condition that was chosen but not added is meant all the same.
        if self.value.currentText().strip():
            self._add("and")
        if not self.value.currentText().strip():
            super().accept()

    def refresh(self) -> None:
        begun = bool(self.formula.text().strip())
        self.both.setText("Add: this as well (and)" if begun else "Add this condition")
        self.either.setText("Add: or else this (or)")
        self.either.setVisible(begun)
        super().refresh()

    def edited(self) -> Document:
        document = data_edits.with_filter(self.document, self.formula.text())
        if isinstance(document.sheet.verdict, str):
            raise ModelError(document.sheet.verdict)
        return document

    def described(self, document: Document) -> str:
        verdict = document.sheet.verdict
        if not document.sheet.filter or isinstance(verdict, str):
            return "With no filter, every row is used."
        unknown = int(np.isnan(verdict).sum())
        missing = f" A missing value leaves {counted(unknown, 'row')} out." if unknown else ""
        return f"This keeps {int((verdict == 1).sum()):,} of {counted(len(verdict), 'row')}.{missing}"


class ComputedDialog(_FormulaDialog):
    def __init__(self, document: Document, old: str | None, parent: QWidget) -> None:
        super().__init__("Computed column", document, parent)
        sheet, self.old = document.sheet, old
        fresh = next(name for number in count(1) if (name := f"computed{number}") not in sheet.names)
        self.name = self.field("Name", old or fresh)
        self.add_formula("Formula", sheet.formulas.get(old or "", ""), "such as weight / height^2")
        usable = sheet.names[: sheet.names.index(old) if old else None]
        self.menus = (
            Choice("insert a column", {"": "A column…"} | {name_text(name): name for name in usable}, letters=14),
            Choice("insert a function", {"": "A function…"} | {f"{name}()": name for name in FUNCTION_NAMES}),
        )
        self.form.addRow("Insert", row(*self.menus, None))
        for menu in self.menus:
            menu.chosen.connect(self._insert)
        self.name.textChanged.connect(self.refresh)
        self.refresh()

    def _insert(self, text: str) -> None:
        self.formula.insert(text)
        self.formula.cursorBackward(False, int(text.endswith("()")))
        self.formula.setFocus()
        for menu in self.menus:
            menu.select("")

    def edited(self) -> Document:
        document = data_edits.with_formula(self.document, self.old, self.name.text(), self.formula.text())
        if problem := document.sheet.shown.broken.get(self._name_in(document)):
            raise ModelError(problem)
        return document

    def _name_in(self, document: Document) -> str:
        return list(document.sheet.formulas)[list(self.document.sheet.formulas).index(self.old) if self.old else -1]

    def described(self, document: Document) -> str:
        column = document.sheet.shown.by_name[self._name_in(document)]
        first = ", ".join("missing" if np.isnan(value) else f"{value:.4g}" for value in column.values[:5])
        missing = f" It is missing in {counted(int(column.missing.sum()), 'row')}." if column.missing.any() else ""
        return (
            f"This gives {first}{', …' if column.rows > 5 else '.'}{missing}"
            if column.rows
            else "There are no rows yet."
        )
