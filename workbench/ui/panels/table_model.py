"""The sheet as Qt's views see it: in the order of the sort, marked, and with a spare column and rows to type into."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFont

from workbench.data.entry import stray_advice
from workbench.data.sorting import sorted_rows
from workbench.data.table import UNSEEN, Column, Rows, Table
from workbench.language.model import Observation
from workbench.project.sheet import FILTERED, SWITCHED_OFF, Sheet
from workbench.ui import theme
from workbench.ui.icons import icon
from workbench.ui.widgets import tip

Index = QModelIndex | QPersistentModelIndex
_SPARE_ROWS = 3
_TOP = QModelIndex()
_Role = Qt.ItemDataRole
_RIGHT, _LEFT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignLeft)
)
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class Mark(NamedTuple):
    remark: str = ""
    muted: bool = False
    ground: str = ""
    font: str = ""
    icon: str = ""
    """In the cell for a problem, and otherwise beside the row's number."""


_PLAIN = Mark()
_ON = Mark("Untick to switch this row off, and see its influence.", icon="mdi6.checkbox-marked-outline")
_MISSING = Mark("A missing value.", muted=True)
_CODED = Mark("A code for a missing value.", muted=True, font="italic")
_STRAY = Mark("This is not a number. Correct it, empty it, or make it a missing code.", ground="problem ground")
_FAULT = Mark("The model cannot use this value.", ground="problem ground")
_UNUSED = Mark(
    "This row is left out, because a value that the model needs is missing.",
    ground="ground",
    icon="mdi6.minus-box-outline",
)
_ASIDE = {
    SWITCHED_OFF: Mark("This row is switched off.", True, "ground", "struck", "mdi6.checkbox-blank-outline"),
    UNSEEN: Mark("This row has not been played in yet.", True, "ground", "italic", "mdi6.clock-outline"),
    FILTERED: Mark("This row is left out by the filter.", True, "ground", icon="mdi6.filter-outline"),
}


class Sort(NamedTuple):
    name: str
    descending: bool


def _decimals(column: Column) -> int:
    """Enough to line up a column's points, judged from its top; 0 where its numbers are too varied for that."""
    top = np.flatnonzero(~np.isnan(column.values[:200])) if column.levels is None else ()
    most = max((len(column.text(int(row)).partition(".")[2]) for row in top), default=0)
    return most if most <= 6 else 0


class TableModel(QAbstractTableModel):
    """A line is a row's position on the screen, which a sort changes. A row is its place in the data."""

    typed = Signal(int, int, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet, self.table = Sheet(), Table()
        self.sorted_by: Sort | None = None
        self.order: Rows | None = None
        """The row on each line, while there is a sort."""
        self._rows, self._lines, self._places = 0, _SPARE_ROWS, 1
        self._decimals: dict[int, int] = {}
        self._observations: Sequence[Observation] = ()
        self._fault: tuple[str, int] | None = None
        self.rows_seen: int | None = None

    def show_sheet(self, sheet: Sheet, order: Rows | None = None) -> None:
        """With `order`, rows keep those lines, so that they do not jump about as they are edited."""
        before, self.sheet, self.table = self.table, sheet, sheet.shown
        self._rows, self._decimals, self._observations, self._fault = self.table.rows, {}, (), None
        if self.sorted_by and order is not None:
            self.order = np.concatenate([order[order < self._rows], np.arange(len(order), self._rows)])
        elif self.sorted_by:
            old, new = before.by_name[self.sorted_by.name], self.table.by_name.get(self.sorted_by.name)
            if new is not old or self._rows != before.rows:
                self.sort_by(self.sorted_by if new else None)
        self._resize(self._rows + _SPARE_ROWS, len(self.table.columns) + 1)

    def _resize(self, lines: int, places: int) -> None:
        """Without a reset, so that the cursor stays where the user is typing."""
        if lines != self._lines:
            grows = lines > self._lines
            (self.beginInsertRows if grows else self.beginRemoveRows)(
                _TOP, min(lines, self._lines), max(lines, self._lines) - 1
            )
            self._lines = lines
            (self.endInsertRows if grows else self.endRemoveRows)()
        if places != self._places:
            grows = places > self._places
            (self.beginInsertColumns if grows else self.beginRemoveColumns)(
                _TOP, min(places, self._places), max(places, self._places) - 1
            )
            self._places = places
            (self.endInsertColumns if grows else self.endRemoveColumns)()

    def sort_by(self, sort: Sort | None) -> None:
        self.sorted_by = sort
        self.order = sorted_rows(self.table.by_name[sort.name], self._rows, sort.descending) if sort else None

    def row(self, line: int) -> int:
        return line if self.order is None or line >= len(self.order) else int(self.order[line])

    def rows(self, lines: range) -> Rows:
        rows = np.arange(lines.start, lines.stop)
        if self.order is not None:
            rows[: max(self._rows - lines.start, 0)] = self.order[lines.start : lines.stop]
        return rows

    def line(self, row: int) -> int:
        return row if self.order is None else int((self.order == row).argmax())

    def mark(self, observations: Sequence[Observation], fault: tuple[str, int] | None) -> None:
        self._observations, self._fault = observations, fault

    def row_mark(self, row: int, name: str | None = None) -> Mark:
        """Whether the row is used: by any line of the model, or else by those that need this column."""
        if row >= self._rows:
            return _PLAIN
        if reason := next((reason for reason, mask in self.sheet.excluded.items() if mask[row]), None):
            return _ASIDE[reason]
        if self.rows_seen is not None and row >= self.rows_seen:
            return _ASIDE[UNSEEN]
        for each in self._observations:
            if (name is None or name in each.columns) and row in each.left_out[each.left_out.searchsorted(row) :][:1]:
                return _UNUSED
        return _ON if name is None else _PLAIN

    def _cell_mark(self, column: Column, row: int) -> Mark:
        whole = self.row_mark(row, column.name)
        if row >= column.rows or whole in _ASIDE.values():
            return whole
        if row in column.strays:
            return _STRAY
        if (column.name, row) == self._fault:
            return _FAULT
        if column.name in self.table.broken:
            return Mark(f"This cannot be worked out: {self.table.broken[column.name]}", muted=True)
        if not np.isnan(column.values[row]):
            return whole
        own = _CODED if row in column.coded else _MISSING
        return own._replace(remark=f"{own.remark} {whole.remark}".strip(), ground=whole.ground)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._lines

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._places

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            row = self.row(section)
            return row + 1 if role == _Role.DisplayRole else tip(self.row_mark(row).remark)
        if section >= len(self.table.columns):
            return "+" if role == _Role.DisplayRole else tip("Type here to add a column.")
        column = self.table.columns[section]
        title = column.name if column.unit in column.name.partition("(")[2] else f"{column.name} ({column.unit})"
        return " ".join(title.split()) if role == _Role.DisplayRole else tip(f"{title}: {self._about(column)}")

    def _about(self, column: Column) -> str:
        if column.name in self.sheet.formulas:
            problem = self.table.broken.get(column.name)
            return f"computed as {self.sheet.formulas[column.name]}" + (f", but {problem}" if problem else ".")
        codes = f" Missing codes: {', '.join(column.missing_codes[:10])}." if column.missing_codes else ""
        return (
            f"{'numbers' if column.levels is None else 'labels'}.{codes} Double-click to rename; right-click for more."
        )

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        place = index.column()
        if not 0 <= place < len(self.table.columns) or role == _Role.CheckStateRole:
            return None
        column, row = self.table.columns[place], self.row(index.row())
        if role == _Role.EditRole:
            return column.text(row)
        if role == _Role.DisplayRole:
            return self._text(place, column, row)
        if role == _Role.TextAlignmentRole:
            return _RIGHT if column.levels is None else _LEFT
        mark = self._cell_mark(column, row)
        if mark is _PLAIN:
            return None
        if role == _Role.FontRole and mark.font:
            font = QFont()
            (font.setItalic if mark.font == "italic" else font.setStrikeOut)(True)
            return font
        if role == _Role.DecorationRole and mark in (_STRAY, _FAULT):
            return icon("mdi6.alert-outline", "problem")
        if role == _Role.ForegroundRole and mark.muted:
            return theme.colour("muted")
        if role == _Role.BackgroundRole and mark.ground:
            return theme.colour(mark.ground)
        return tip(stray_advice(column, row) or mark.remark) if role == _Role.ToolTipRole else None

    def _text(self, place: int, column: Column, row: int) -> str:
        text = column.text(row)
        if row >= column.rows or column.levels is not None or np.isnan(column.values[row]):
            return text or ("–" if row < column.rows else "")
        if place not in self._decimals:
            self._decimals[place] = _decimals(column)
        whole, _, fraction = text.partition(".")
        if len(fraction) > 6:
            # Cutting such a number short to fit could hide its exponent. Editing and copying give every digit.
            return f"{column.values[row]:.{max(6, len(whole) + 2)}g}"
        return f"{whole}.{fraction:0<{self._decimals[place]}}" if self._decimals[place] and "e" not in text else text

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if str(value) != (self.data(index, _Role.EditRole) or ""):
            self.typed.emit(index.row(), index.column(), str(value))
        return True
