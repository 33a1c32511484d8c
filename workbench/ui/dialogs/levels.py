"""Put a column's levels in order, rename them and merge them."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from workbench.data.sorting import label_key
from workbench.errors import DataError
from workbench.phrases import counted
from workbench.project import data_edits
from workbench.project.document import Document
from workbench.ui.dialogs.edit import EditDialog
from workbench.ui.widgets import configured, label, row, tip

_MOST_LEVELS = 2_000
_ADVICE = "Drag a level to move it, and double-click to rename it. Levels with the same name are merged."


class LevelsDialog(EditDialog):
    def __init__(self, document: Document, name: str, parent: QWidget) -> None:
        column = document.sheet.cells.by_name[name]
        if (count := len(np.unique(column.values[~column.missing]))) > _MOST_LEVELS or not count:
            raise DataError(f"{name} has {counted(count, 'different value')}, so it has no levels to put in order.")
        super().__init__("Levels", document, parent)
        self.name, (self.labels, places) = name, column.groups
        self.list = configured(QListWidget(), objectName="levels", accessibleName="Levels")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for text, rows in zip(self.labels, np.bincount(places[~column.missing]).tolist(), strict=True):
            item = QListWidgetItem(text, self.list)
            item.setData(Qt.ItemDataRole.UserRole, text)
            item.setToolTip(tip(f"{text}: {counted(rows, 'row')}"))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.list.setCurrentRow(0)
        buttons = []
        for title, action in (
            ("Move up", partial(self._move, -1)),
            ("Move down", partial(self._move, 1)),
            ("Sort", self._sort),
            ("Reverse", self._reverse),
            ("Rename", lambda: self.list.editItem(self.list.currentItem())),
        ):
            buttons.append(configured(QPushButton(title, autoDefault=False), objectName=title.lower()))
            buttons[-1].clicked.connect(lambda _=False, action=action: action())
        self.form.addRow(label(name, "heading", wraps=True))
        self.form.addRow(self.list)
        self.form.addRow(row(*buttons, None))
        self.form.addRow(label(_ADVICE, "muted", wraps=True))

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(place) for place in range(self.list.count())]

    def _move(self, step: int) -> None:
        place = self.list.currentRow()
        if 0 <= place + step < self.list.count():
            self.list.insertItem(place + step, self.list.takeItem(place))
            self.list.setCurrentRow(place + step)

    def _arrange(self, items: list[QListWidgetItem]) -> None:
        for item in items:
            self.list.addItem(self.list.takeItem(self.list.row(item)))

    def _sort(self) -> None:
        self._arrange(sorted(self._items(), key=lambda item: label_key(item.text())))

    def _reverse(self) -> None:
        self._arrange(self._items()[::-1])

    def edited(self) -> Document:
        names = {item.data(Qt.ItemDataRole.UserRole): item.text() for item in self._items()}
        unchanged = tuple(names) == tuple(names.values()) == self.labels
        return self.document if unchanged else data_edits.with_levels(self.document, self.name, names)
