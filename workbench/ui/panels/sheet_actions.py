"""What can be done to the selected cells, rows and columns."""

import csv
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTableView

from workbench.controller.controller import Controller
from workbench.controller.runner import Task
from workbench.data.cells import parse_cell
from workbench.data.editing import places_after_deleting, places_after_inserting
from workbench.data.pasting import Pasteable
from workbench.data.reading import split_cells
from workbench.data.table import Column, Rows
from workbench.data.writing import copied_cells, copied_names, copied_text, write_csv
from workbench.errors import DataError, InputError
from workbench.phrases import counted
from workbench.project import data_edits
from workbench.project.document import Document
from workbench.ui.clipboard import MOST_IN_HTML, Copied
from workbench.ui.dialogs.column import ColumnDialog
from workbench.ui.dialogs.edit import EditDialog
from workbench.ui.dialogs.formulas import ComputedDialog, FilterDialog
from workbench.ui.dialogs.levels import LevelsDialog
from workbench.ui.panels.sheet_view import SheetView
from workbench.ui.panels.table_model import Sort
from workbench.ui.prompts import Prompts

_COPIED_AT_ONCE = 50_000
_MOST_COPIED = 20_000_000


def _copied(columns: Sequence[Column], rows: Rows, headed: bool) -> Copied:
    text, page = copied_text(columns, rows), ""
    if len(rows) * len(columns) <= MOST_IN_HTML:
        names = {place for place, column in enumerate(columns) if column.levels is not None}
        page = Pasteable([column.name for column in columns] * headed, copied_cells(text), names).html()
    return Copied(copied_names(columns) * headed + text, page)


class SheetActions(QObject):
    refused = Signal(str)
    busy = Signal(str)
    """What is going on in the background, and then how it ended."""
    table_pasted = Signal(str)

    def __init__(self, controller: Controller, prompts: Prompts, view: SheetView) -> None:
        super().__init__(view)
        self.controller, self.prompts, self.view, self.model = controller, prompts, view, view.cells
        self.editing = False
        self.order: Rows | None = None
        """During an edit under a sort, the lines that the rows are to keep."""
        self.typed: tuple[str, int] | None = None
        """The column and the row of the cell that was typed in last."""
        self._copied: int | None = None

    def _change(self, label: str, edit: Callable[..., Document], *arguments: object, order: Rows | None = None) -> None:
        self.editing, self.order = True, self.model.order if order is None else order
        try:
            self.controller.change(label, edit(self.controller.document, *arguments))
        except InputError as error:
            self.refused.emit(str(error))
        finally:
            self.editing, self.order = False, None

    def _rows(self) -> Rows:
        rows = self.model.rows(self.view.selected()[0])
        return rows[rows < self.model.table.rows]

    def _names(self) -> list[str]:
        places = self.view.selected()[1]
        return [column.name for column in self.model.table.columns[places.start : places.stop]]

    @property
    def name(self) -> str:
        """The column that a command is about. From the spare column it is the last one."""
        columns = self.model.table.columns
        return columns[min(self.view.selected()[1].start, len(columns) - 1)].name

    # Cells

    def type_in(self, line: int, place: int, text: str) -> None:
        columns = self.model.table.columns
        self.typed = (columns[place].name, self.model.row(line)) if place < len(columns) else None
        self._write("Type in a cell", range(line, line + 1), place, [[text]])

    def _write(self, label: str, lines: range, left: int, columns: Sequence[Sequence[str]]) -> None:
        spare, own = left == len(self.model.table.columns), len(self.model.sheet.cells.columns)
        self._change(label, data_edits.with_cells, self.model.rows(lines), left, columns)
        self.view.widen(range(left, left + len(columns)), lines)
        if spare and own != left and self.view.state() != QTableView.State.EditingState:
            # The new column has gone in before the computed ones.
            self.view.go_to(lines.start, own)

    def copy(self, headed: bool = False) -> bool:
        rows, columns = self._rows(), [self.model.table.by_name[name] for name in self._names()]
        size = len(rows) * len(columns)
        if size > _MOST_COPIED:
            self.refused.emit(f"At most {_MOST_COPIED:,} cells can be copied. Save the data as CSV instead.")
        elif size > _COPIED_AT_ONCE:
            self._in_background("Copying…", partial(_copied, columns, rows, headed), partial(self._offer, headed))
        elif size:
            self._offer(headed, _copied(columns, rows, headed))
        return 0 < size <= _MOST_COPIED

    def _offer(self, headed: bool, copied: Copied) -> None:
        self._copied = None if headed else hash(copied.text)
        copied.offer()
        self.busy.emit("")

    def cut(self) -> None:
        if self.copy():
            self.clear("Cut")

    def clear(self, label: str = "Clear cells") -> None:
        (lines, places), names = self.view.selected(), self._names()
        # A selection may run on into computed columns, which only follow the others.
        typed = [name for name in names if name not in self.model.sheet.formulas] or names
        if typed and (lines := range(lines.start, min(lines.stop, self.model.table.rows))):
            self._write(label, lines, places.start, [[""]] * len(typed))

    def paste(self) -> None:
        """At the top left, a block with a header replaces the table. One value fills the selection."""
        text, (lines, places), table = QGuiApplication.clipboard().text(), self.view.selected(), self.model.table
        # About cells that were copied here, nothing needs to be guessed.
        own = hash(text) == self._copied
        try:
            block = copied_cells(text) if own else split_cells(text)
        except (DataError, csv.Error) as error:
            self.refused.emit(f"That cannot be pasted. {error}")
            return
        if not block:
            return
        pairs = zip(*block[:2], strict=False) if len(block) > 1 else ()
        headed = any(parse_cell(first) is None and parse_cell(second) is not None for first, second in pairs)
        if not own and ((headed and (lines.start, places.start) == (0, 0)) or not table.columns):
            self.table_pasted.emit(text)
        elif len(block) == len(block[0]) == 1:
            if lines.stop == self.model.rowCount() and lines.start == 0 < table.rows:
                lines = range(table.rows)
            self._write("Paste", lines, places.start, block * max(len(self._names()), 1))
        else:
            self._write(
                "Paste", range(lines.start, lines.start + len(block)), places.start, [*zip(*block, strict=True)]
            )

    # Rows

    def switch_rows(self, line: int | None = None) -> None:
        """Off, unless they all are already."""
        rows = self._rows() if line is None else self.model.rows(range(line, min(line + 1, self.model.table.rows)))
        off = not self.model.sheet.off[rows].all()
        self._change(f"Switch rows {'off' if off else 'on'}", data_edits.with_rows_switched, rows, off)

    def switch_all_on(self) -> None:
        self._change("Switch rows on", data_edits.with_rows_switched, np.flatnonzero(self.model.sheet.off), False)

    def insert_rows(self) -> None:
        rows, order = self._rows(), self.model.order
        if len(rows):
            before = int(rows[0])
            if order is not None:
                moved = places_after_inserting(len(order), before, len(rows))[order]
                order = np.insert(moved, self.view.selected()[0].start, before + np.arange(len(rows)))
            self._change("Insert rows", data_edits.with_new_rows, before, len(rows), order=order)

    def delete_rows(self, every: bool = False) -> None:
        rows, order = np.arange(self.model.table.rows) if every else self._rows(), self.model.order
        line, place = self.view.selected()[0].start, self.view.currentIndex().column()
        if order is not None:
            order = places_after_deleting(len(order), rows)[order]
            order = order[order >= 0]
        self._change("Delete all rows" if every else "Delete rows", data_edits.without_rows, rows, order=order)
        self.view.go_to(0 if every else line, place)

    def sort(self, descending: bool | None) -> None:
        self.model.sort_by(None if descending is None else Sort(self.name, descending))
        self.view.widen(self.view.selected()[1], range(self.model.table.rows))
        self.view.scrollToTop()
        self.view.redraw()

    def filter_rows(self) -> None:
        self._ask("Filter the rows", FilterDialog, self.name)

    # Columns

    def add_column(self, at_selection: bool = False) -> None:
        end = len(self.model.sheet.cells.columns)
        place = min(self.view.selected()[1].start, end) if at_selection else end
        self._change("Add a column", data_edits.with_new_column, place)
        self.view.go_to(0, place)

    def delete_columns(self) -> None:
        if names := self._names():
            place = self.view.selected()[1].start
            self._change("Delete columns", data_edits.without_columns, names)
            self.view.go_to(0, place)

    def rename_column(self) -> None:
        old, sort = self.name, self.model.sorted_by
        if old in self.model.sheet.formulas:
            self.edit_formula()
        elif (new := self.prompts.text("Rename the column", "Name", old)) is not None:
            place = list(self.model.table.by_name).index(old)
            self._change("Rename a column", data_edits.with_name, old, new)
            if sort and sort.name == old:
                self.model.sort_by(sort._replace(name=self.model.table.columns[place].name))

    def add_computed(self) -> None:
        before = len(self.model.table.columns)
        self._ask("Add a computed column", ComputedDialog, None)
        if len(self.model.table.columns) > before:
            self.view.go_to(self.view.currentIndex().row(), before)

    def edit_formula(self) -> None:
        if self.name in self.model.sheet.formulas:
            self._ask("Change a formula", ComputedDialog, self.name)
        else:
            self.refused.emit(f"{self.name} has no formula. Select a computed column.")

    def set_up_column(self) -> None:
        self._ask_about_cells("Change a column's type, unit or codes", ColumnDialog)

    def order_levels(self) -> None:
        self._ask_about_cells("Change the levels", LevelsDialog)

    def _ask_about_cells(self, label: str, kind: Callable[..., EditDialog]) -> None:
        if self.name in self.model.sheet.formulas:
            self.refused.emit(f"{self.name} is a computed column, so only its name and its formula can be changed.")
        else:
            self._ask(label, kind, self.name)

    def _ask(self, label: str, kind: Callable[..., EditDialog], name: str | None) -> None:
        document = self.controller.document
        try:
            dialog = kind(document, name, self.view.window())
            if self.prompts.run(dialog) and dialog.outcome is not document:
                if self.controller.document.sheet is not document.sheet:
                    raise DataError("The data were replaced while the dialog was open, so nothing was changed.")
                self.controller.change(label, dialog.outcome)
        except InputError as error:
            self.refused.emit(str(error))

    # Files

    def save_csv(self) -> None:
        sheet = self.model.sheet
        # Not the source's own name, so that a hasty Enter does not replace the original.
        source = sheet.source.path if sheet.source else None
        suggestion = source.with_name(f"{source.stem} edited.csv") if source else Path("data.csv")
        if not (path := self.prompts.file_to_save("Save the data as CSV", str(suggestion), "CSV (*.csv)")):
            return
        if path.suffix.lower() not in (".csv", ".txt"):
            path = path.with_name(f"{path.name}.csv")
            question = f"{path.name} already exists."
            if path.exists() and not self.prompts.choose("Save the data as CSV", question, {"over": "Replace it"}):
                return
        rows, ending = None, f"Saved {path.name}"
        if sheet.excluded:
            aside = counted(int(sheet.aside.sum()), "row")
            question = f"The data have {aside} switched off or left out by the filter. A CSV file cannot mark that."
            ways = {"used": "Save only the rows in use", "all": "Save all rows"}
            if not (way := self.prompts.choose("Save the data as CSV", question, ways)):
                return
            rows = np.flatnonzero(~sheet.aside) if way == "used" else None
            ending += f", {'without' if way == 'used' else 'with'} the {aside} set aside"
        self._in_background("Saving…", partial(write_csv, path, sheet.shown, rows), lambda _: self.busy.emit(ending))

    def _in_background(self, activity: str, work: Callable[[], object], then: Callable[..., None]) -> None:
        def failed(error: InputError) -> None:
            self.busy.emit("")
            self.prompts.tell("That did not succeed", str(error))

        self.busy.emit(activity)
        self.controller.saves.start(Task(lambda _, send: send(work()), then, failed))
