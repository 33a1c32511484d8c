"""The preview's two grids: the first lines as written, and the table as read."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QAbstractItemView, QTableView

from workbench.data.findings import Findings
from workbench.data.stored_cells import STORED
from workbench.data.table import Column, Table
from workbench.phrases import counted
from workbench.ui import theme
from workbench.ui.widgets import configured, tip

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_RIGHT, _LEFT = _Align.AlignRight | _Align.AlignVCenter, _Align.AlignLeft | _Align.AlignVCenter
_COLUMNS_FITTED = 24
_WIDEST = 260


class Grid(QTableView):
    def __init__(self, name: str, model: QAbstractTableModel) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.capitalize(), tabKeyNavigation=False, wordWrap=False)
        self.setModel(model)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setResizeContentsPrecision(12)
        self.horizontalHeader().setHighlightSections(False)

    def fit_columns(self, widest: int = _WIDEST) -> None:
        for place in range(min(self.model().columnCount(), _COLUMNS_FITTED)):
            self.resizeColumnToContents(place)
            self.setColumnWidth(place, min(max(self.columnWidth(place) + 14, 72), widest))


class LinesModel(QAbstractTableModel):
    """Each line after a word on what became of it. A sheet's rows keep their cells."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._numbers: list[int] = []
        self._rows: list[list[str]] = []
        self._font: QFont | None = None

    def show_lines(self, findings: Findings) -> None:
        self.beginResetModel()
        self._numbers = list(findings.lines)
        self._rows = [
            [
                _fate(number, line, findings),
                *(line.replace(STORED, "").split("\t") if findings.sheets else [line.replace("\t", " → ")]),
            ]
            for number, line in findings.lines.items()
        ]
        self._font = None if findings.sheets else QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else max(map(len, self._rows), default=0)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return self._numbers[section] if orientation == Qt.Orientation.Vertical and role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, place = self._rows[index.row()], index.column()
        if role == _Role.DisplayRole:
            return row[place] if place < len(row) else ""
        if role == _Role.FontRole and place:
            return self._font
        if role == _Role.BackgroundRole and row[0]:
            return theme.colour("ground" if row[0] == "skipped" else "selection")
        if role == _Role.ForegroundRole and (not place or row[0] == "skipped"):
            return theme.colour("muted")
        return None


def _fate(number: int, line: str, findings: Findings) -> str:
    if findings.first_data_line is None or not line.strip():
        return ""
    if number in (findings.chosen["header"], findings.units_line):
        return "units" if number == findings.units_line else "names"
    return "" if findings.first_data_line <= number < (findings.skipped_from or number + 1) else "skipped"


class CellsModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._columns: tuple[Column, ...] = ()
        self._rows = 0

    def show_table(self, table: Table) -> None:
        self.beginResetModel()
        self._columns, self._rows = table.columns, table.rows
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _Role.DisplayRole else None
        column = self._columns[section]
        if role == _Role.TextAlignmentRole:
            return _RIGHT if column.levels is None else _LEFT
        if role == _Role.ToolTipRole:
            return tip(column.name)
        return f"{column.name}\n{_kind(column)}" if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        column, row = self._columns[index.column()], index.row()
        if role == _Role.TextAlignmentRole:
            return _RIGHT if column.levels is None else _LEFT
        if row >= column.rows or not column.missing[row]:
            return column.text(row) if role == _Role.DisplayRole else None
        if row in column.strays:
            text, shade, ink = column.strays[row], "problem ground", "problem"
            remark = "Not a number. It is kept, and a model that needs it waits for you to correct it or leave it out."
        else:
            text = f"missing ({column.coded[row]})" if row in column.coded else "missing"
            shade, ink, remark = "ground", "muted", "A missing value. It never counts as zero."
        looks: dict[int, object] = {
            _Role.DisplayRole: text,
            _Role.BackgroundRole: theme.colour(shade),
            _Role.ForegroundRole: theme.colour(ink),
            _Role.ToolTipRole: tip(remark),
        }
        return looks.get(role)


def _kind(column: Column) -> str:
    if column.levels is None:
        return f"numbers, {column.unit}" if column.unit else "numbers"
    return counted(len(column.levels), "label")
