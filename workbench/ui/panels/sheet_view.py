"""The data's grid, with keys as in a spreadsheet."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QObject, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyledItemDelegate, QTableView

from workbench.data.table import Mask, Rows
from workbench.ui.panels.sheet_headers import ColumnHeader, RowHeader
from workbench.ui.panels.table_model import Index, TableModel
from workbench.ui.widgets import BY_KEYS, configured

_Key, _Held, _Standard = Qt.Key, Qt.KeyboardModifier, QKeySequence.StandardKey
_Selecting = QItemSelectionModel.SelectionFlag
_ARROWS: dict[int, tuple[int, int]] = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_ENTER, _TABS = (_Key.Key_Return, _Key.Key_Enter), (_Key.Key_Tab, _Key.Key_Backtab)
_MOST_FITTED = 200


def _edge(filled: Mask, start: int, step: int) -> int:
    """Where Ctrl and an arrow lead: to the end of this run of filled cells, or else to the start of the next."""
    start = min(start, len(filled))
    ahead = filled[start + 1 :] if step > 0 else filled[:start][::-1]
    if not len(ahead):
        return start
    in_a_run = ahead[0] and filled[start : start + 1].any()
    stops = ~ahead if in_a_run else ahead
    return start + step * (int(stops.argmax()) + (not in_a_run) if stops.any() else len(ahead))


class _Typing(QStyledItemDelegate):
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self.view = view

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.view.ends(event):
            return True
        return super().eventFilter(editor, event)


class SheetView(QTableView):
    copying, cutting, pasting, clearing, switching = Signal(), Signal(), Signal(), Signal(), Signal()

    def __init__(self, cells: TableModel) -> None:
        super().__init__(wordWrap=False)
        configured(self, objectName="data table", accessibleName="Data table", tabKeyNavigation=False)
        self.setStyleSheet("QAbstractScrollArea::corner { border: none; }")
        self.cells, self.names, self.numbers = cells, ColumnHeader(cells, self), RowHeader(cells, self)
        self.setHorizontalHeader(self.names)
        self.setVerticalHeader(self.numbers)
        self.setModel(cells)
        self.setIconSize(QSize(self.names.icon_size, self.names.icon_size))
        self.setItemDelegate(_Typing(self))
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._correcting = False
        """Whether the cell was opened with F2 or a double click, so that left and right move within its text."""
        self._run: tuple[int, int, int] | None = None
        """The line and the place that a run of tabs has reached, and the place where it began."""

    def selected(self) -> tuple[range, range]:
        """The lines and the places of the selection, spare ones included."""
        ranges, current = self.selectionModel().selection(), self.currentIndex()
        if ranges.isEmpty():
            line, place = max(current.row(), 0), max(current.column(), 0)
            return range(line, line + 1), range(place, place + 1)
        first, last = ranges.first(), ranges.last()
        return range(first.top(), last.bottom() + 1), range(first.left(), last.right() + 1)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        # With Ctrl held, Qt can keep an earlier block selected beside the new one.
        command = super().selectionCommand(index, event)
        return command | _Selecting.Clear if command & _Selecting.Select else command

    def go_to(self, line: int, place: int) -> None:
        index = self._within(line, place)
        self.setCurrentIndex(index)
        self.selectionModel().select(index, _Selecting.ClearAndSelect)

    def show_rows(self, rows: Rows) -> None:
        """A selection is one block, so this selects the next run of these rows each time it is called."""
        order, first = self.cells.order, self.selected()[0].start
        lines = rows if order is None else np.flatnonzero(np.isin(order, rows))
        breaks = np.flatnonzero(np.diff(lines) > 1)
        starts, ends = lines[np.append(0, breaks + 1)], lines[np.append(breaks, -1)]
        shown = np.flatnonzero((starts == first) & self.selectionModel().hasSelection())
        run = (shown[0] + 1) % len(starts) if len(shown) else 0
        corner = self._within(int(starts[run]), 0)
        self.go_to(corner.row(), 0)
        self._select(corner, self._within(int(ends[run]), len(self.cells.table.columns) - 1))
        self.scrollTo(corner, QTableView.ScrollHint.PositionAtCenter)
        self.setFocus()

    def _within(self, line: int, place: int) -> QModelIndex:
        cells = self.cells
        return cells.index(min(max(line, 0), cells.rowCount() - 1), min(max(place, 0), cells.columnCount() - 1))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model():
            self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
            self.fit_columns()

    def fit_columns(self) -> None:
        columns = self.cells.table.columns
        # While the last column stretches, each new width lays them all out again.
        self.names.setStretchLastSection(False)
        for place in range(min(len(columns), _MOST_FITTED)):
            self.setColumnWidth(place, self._width(place, range(12)))
        self.setColumnWidth(len(columns), self.fontMetrics().horizontalAdvance("0000"))
        self.names.setStretchLastSection(True)

    def widen(self, places: range, lines: range) -> None:
        """So that what has just been entered can be read."""
        for place in range(places.start, min(places.stop, len(self.cells.table.columns), _MOST_FITTED)):
            self.setColumnWidth(place, max(self.columnWidth(place), self._width(place, lines[:12])))

    def _width(self, place: int, lines: range) -> int:
        width, size, column = (
            self.fontMetrics().horizontalAdvance,
            self.names.icon_size,
            self.cells.table.columns[place],
        )
        title = self.cells.headerData(place, Qt.Orientation.Horizontal)[:24]
        texts = (self.cells.index(line, place).data() or "" for line in lines)
        cells = max(width(text[:14]) for text in ("0000", *texts)) + size * bool(column.strays)
        return max(width(title) + size * len(self.names.icons(place)), cells) + 14

    def redraw(self) -> None:
        self.updateGeometries()
        for part in (self, self.names, self.numbers):
            part.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.hasFocus():
            # An error's message has taken some of the room.
            self.scrollTo(self.currentIndex())

    # Keys

    def edit(self, index: Index, trigger: QTableView.EditTrigger, event: QEvent) -> bool:  # type: ignore[override]
        was_open = self.state() == QTableView.State.EditingState
        opened = super().edit(index, trigger, event)
        if opened and not was_open:
            self._correcting = trigger != QTableView.EditTrigger.AnyKeyPressed
            if self._correcting and isinstance(editor := self.indexWidget(index), QLineEdit):
                editor.end(False)
        return opened

    def ends(self, event: QKeyEvent) -> bool:
        """Take a key that was pressed in an open cell, if it is one that leaves the cell."""
        key, step = event.key(), _ARROWS.get(event.key())
        if key == _Key.Key_F2:
            self._correcting = not self._correcting
            return True
        within_text = self._correcting or event.modifiers() & (_Held.ShiftModifier | _Held.ControlModifier)
        if key not in (*_ENTER, *_TABS) and (step is None or (step[1] and within_text)):
            return False
        self.finish_typing()
        self._step(event)
        return True

    def finish_typing(self, keep: bool = True) -> None:
        """An open cell must not outlast a change that could put another row under it."""
        if isinstance(editor := self.indexWidget(index := self.currentIndex()), QLineEdit):
            text = editor.text()
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
            if keep:
                self.cells.setData(index, text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        # Someone who is tabbing through the window carries on past the table, unless they start to work in it.
        if event.reason() in BY_KEYS:
            self.setTabKeyNavigation(False)
        elif event.reason() == Qt.FocusReason.MouseFocusReason:
            self.setTabKeyNavigation(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setTabKeyNavigation(True)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, control = event.key(), event.modifiers() & _Held.ControlModifier
        if key != _Key.Key_Shift:
            self.setTabKeyNavigation(True)
        lines, places = self.selected()
        if event.matches(_Standard.Copy):
            self.copying.emit()
        elif event.matches(_Standard.Cut):
            self.cutting.emit()
        elif event.matches(_Standard.Paste):
            self.pasting.emit()
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self.clearing.emit()
        elif key == _Key.Key_Space and control:
            self._select(self._within(0, places[0]), self._within(self.cells.rowCount(), places[-1]))
        elif key == _Key.Key_Space and event.modifiers() & _Held.ShiftModifier:
            self._select(self._within(lines[0], 0), self._within(lines[-1], self.cells.columnCount()))
        elif key == _Key.Key_Space:
            self.switching.emit()
        elif key in _ENTER or (key in _TABS and not control):
            self._step(event)
        elif key in _TABS:
            self.window().focusNextPrevChild(key == _Key.Key_Tab)
        elif key in (_Key.Key_Home, _Key.Key_End) or (key in _ARROWS and control):
            self._jump(event)
        else:
            super().keyPressEvent(event)

    def _step(self, event: QKeyEvent) -> None:
        """After a run of tabs, Enter goes back to where the run began, for the next row."""
        key, line, place = event.key(), self.currentIndex().row(), self.currentIndex().column()
        start = self._run[2] if self._run and self._run[:2] == (line, place) else place
        way = -1 if key == _Key.Key_Backtab or event.modifiers() & _Held.ShiftModifier else 1
        self._run = None
        if key in _ENTER:
            self.go_to(line + way, start)
        elif key in _TABS:
            width = self.cells.columnCount()
            line, place = divmod(max(line * width + place + way, 0), width)
            self.go_to(line, place)
            self._run = line, place, min(start, place)
        else:
            self.go_to(line + _ARROWS[key][0], place + _ARROWS[key][1])

    def _jump(self, event: QKeyEvent) -> None:
        key, current, table = event.key(), self.currentIndex(), self.cells.table
        line, place = max(current.row(), 0), max(current.column(), 0)
        if key not in _ARROWS:
            place = 0 if key == _Key.Key_Home else len(table.columns) - 1
            if event.modifiers() & _Held.ControlModifier:
                line = 0 if key == _Key.Key_Home else table.rows - 1
        elif _ARROWS[key][0]:
            filled = np.zeros(table.rows, dtype=bool)
            for column in table.columns[place : place + 1]:
                filled[: column.rows] = ~column.missing
                filled[[*column.strays, *column.coded]] = True
            line = _edge(filled[self.cells.rows(range(table.rows))], line, _ARROWS[key][0])
        else:
            row = self.cells.row(line)
            place = _edge(np.array([bool(each.text(row)) for each in table.columns], bool), place, _ARROWS[key][1])
        if not event.modifiers() & _Held.ShiftModifier:
            self.go_to(line, place)
            return
        lines, places = self.selected()
        anchor = self._within(lines[-(current.row() == lines[0])], places[-(current.column() == places[0])])
        self.selectionModel().setCurrentIndex(target := self._within(line, place), _Selecting.NoUpdate)
        self._select(anchor, target)

    def _select(self, corner: QModelIndex, opposite: QModelIndex) -> None:
        (top, bottom), (left, right) = (
            sorted([corner.row(), opposite.row()]),
            sorted([corner.column(), opposite.column()]),
        )
        block = QItemSelection(self.cells.index(top, left), self.cells.index(bottom, right))
        self.selectionModel().select(block, _Selecting.ClearAndSelect | _Selecting.Current)
