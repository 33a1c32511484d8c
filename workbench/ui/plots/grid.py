"""A table of results, in the place of a plot."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.results.figures.marks import Grid
from workbench.ui.widgets import configured, explained

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag


class _Cells(QAbstractTableModel):
    grid = Grid((), ())

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.grid.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.grid.headers)

    def _shown(self, text: str, place: int, role: int) -> Any:
        if role == _Role.TextAlignmentRole:
            return (_Align.AlignRight if place >= self.grid.names else _Align.AlignLeft) | _Align.AlignVCenter
        if role == _Role.ToolTipRole:
            return explained(text) or None
        return text if role == _Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal and section < len(self.grid.headers)
        return self._shown(self.grid.headers[section], section, role) if across else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        return self._shown(self.grid.rows[index.row()][index.column()], index.column(), role)


class GridView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        configured(self, objectName=f"{name} table", accessibleName=f"{name.capitalize()} table")
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model():
            self.show_grid(self.cells.grid)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The panel copies the whole table, where Qt would copy one cell.
        event.ignore() if event.matches(QKeySequence.StandardKey.Copy) else super().keyPressEvent(event)

    def sizeHint(self) -> QSize:
        width = self.horizontalHeader().length() + self.verticalScrollBar().sizeHint().width()
        return QSize(width, super().sizeHint().height())

    def show_grid(self, grid: Grid) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        old, wanted = self.cells.grid, self.sizeHint()
        if (old.headers, len(old.rows)) == (grid.headers, len(grid.rows)):
            self.cells.grid = grid
            self.viewport().update()
        else:
            self.cells.beginResetModel()
            self.cells.grid = grid
            self.cells.endResetModel()
        for place, texts in enumerate(zip(grid.headers, *grid.rows[:200], strict=True)):
            self.setColumnWidth(place, min(self.fontMetrics().horizontalAdvance(max(texts, key=len)) + 30, 400))
        if self.sizeHint() != wanted:
            self.updateGeometry()
