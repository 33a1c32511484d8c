"""The Data panel: the grid, its menus, and how many rows are used."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from workbench.controller.controller import Controller
from workbench.controller.status import State, Status
from workbench.data.entry import stray_advice
from workbench.errors import ModelError
from workbench.phrases import counted, listed
from workbench.results.checks import rows_text
from workbench.ui.command import Command
from workbench.ui.icons import icon
from workbench.ui.pacing import PLAY_MS, Paced
from workbench.ui.panels.base import Panel
from workbench.ui.panels.sheet_actions import SheetActions
from workbench.ui.panels.sheet_view import SheetView
from workbench.ui.panels.table_model import TableModel
from workbench.ui.prompts import Prompts
from workbench.ui.widgets import Complaint, ShortenedLine, configured, label, tip

_Key = QKeySequence.StandardKey


class DataPanel(Panel):
    title = "Data"
    table_pasted = Signal(str)
    """A whole table, with its header."""

    def __init__(self, controller: Controller, prompts: Prompts) -> None:
        super().__init__(controller)
        self.model = TableModel(self)
        self.sheet = view = SheetView(self.model)
        self.do = do = SheetActions(controller, prompts, view)
        self.filter, self.activity = ShortenedLine("row filter"), ShortenedLine("data activity")
        self.problem, self.count = Complaint("data problem"), label(look="muted", name="row count", wraps=True)
        for widget in (self.filter, view, self.problem, self.count, self.activity):
            self.column.addWidget(widget, widget is view)
        self._history = controller.history
        self._declare_commands()
        self._icons = {
            self._tool("Filter the rows", do.filter_rows): "mdi6.filter-outline",
            self._tool("Add a computed column", do.add_computed): "mdi6.function-variant",
        }

        self.model.typed.connect(do.type_in)
        view.copying.connect(do.copy)
        view.cutting.connect(do.cut)
        view.pasting.connect(do.paste)
        view.clearing.connect(do.clear)
        view.switching.connect(do.switch_rows)
        view.numbers.switched.connect(do.switch_rows)
        view.names.sectionDoubleClicked.connect(self._header_double_clicked)
        view.customContextMenuRequested.connect(self._cell_menu)
        view.names.customContextMenuRequested.connect(self._column_menu)
        view.numbers.customContextMenuRequested.connect(self._row_menu)
        do.refused.connect(self.problem.say)
        do.busy.connect(self._show_activity)
        do.table_pasted.connect(self.table_pasted)
        controller.document_changed.connect(self._follow)
        self._played = Paced(self._show_status, PLAY_MS, self)
        controller.status_changed.connect(self._status_changed)
        self._follow()
        self._restyle()

    # Commands

    def _declare_commands(self) -> None:
        do, model = self.do, self.model

        def command(title: str, run: Callable[[], object], key: _Key | None = None, **options: Any) -> Command:
            options.setdefault("enabled", lambda: model.table.columns)
            return Command("Data", title, partial(self._run, run), key, **options)

        self._clipboard = [
            command("Cut", do.cut, _Key.Cut),
            command("Copy", do.copy, _Key.Copy),
            command("Copy with the column names", partial(do.copy, True)),
            command("Paste", do.paste, _Key.Paste, enabled=lambda: True),
            command("Clear", do.clear, _Key.Delete),
        ]
        self._for_rows = [
            command("Switch the rows off or on", do.switch_rows, starts_group=True),
            command("Switch all rows on", do.switch_all_on, enabled=lambda: model.sheet.switched_off),
            command("Filter the rows…", do.filter_rows),
            command("Insert rows above", do.insert_rows),
            command("Delete the selected rows", do.delete_rows),
        ]
        self._sorting = [
            command("Sort ascending", partial(do.sort, False), starts_group=True),
            command("Sort descending", partial(do.sort, True)),
            command("Back to the original order", partial(do.sort, None), enabled=lambda: model.sorted_by),
        ]
        self._for_a_column = [
            command("Rename the column…", do.rename_column, starts_group=True),
            command("Type, unit and missing codes…", do.set_up_column),
            command("Levels…", do.order_levels),
            command("Edit the formula…", do.edit_formula, enabled=lambda: model.sheet.formulas),
        ]
        self._for_columns = [
            command("Add a column", do.add_column, enabled=lambda: True, starts_group=True),
            command("Insert a column to the left", partial(do.add_column, True)),
            command("Add a computed column…", do.add_computed),
            command("Delete the selected columns", do.delete_columns),
        ]
        self._for_all = [
            command("Delete all rows", partial(do.delete_rows, True), starts_group=True),
            command("Save the data as CSV…", do.save_csv),
        ]

    def commands(self) -> list[Command]:
        """Without those of the clipboard, whose keys belong to whatever has the focus."""
        return [*self._for_rows, *self._sorting, *self._for_a_column, *self._for_columns, *self._for_all]

    def _run(self, run: Callable[[], object]) -> None:
        self.sheet.finish_typing()
        run()

    def _tool(self, name: str, run: Callable[[], None]) -> QToolButton:
        button = configured(QToolButton(), objectName=name.lower(), toolTip=name, accessibleName=name)
        configured(button, iconSize=QSize(16, 16), styleSheet="padding: 2px")
        button.clicked.connect(lambda: self._run(run))
        self.tools.append(button)
        return button

    def _restyle(self) -> None:
        for button, name in self._icons.items():
            button.setIcon(icon(name))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._restyle()

    def _header_double_clicked(self, place: int) -> None:
        self.sheet.selectColumn(place)
        (self.do.rename_column if place < len(self.model.table.columns) else self.do.add_column)()

    def _cell_menu(self, at: QPoint) -> None:
        self._menu([*self._clipboard, *self._for_rows, *self._for_this_column()], self.sheet.viewport(), at)

    def _column_menu(self, at: QPoint) -> None:
        if (place := self.sheet.names.logicalIndexAt(at)) not in self.sheet.selected()[1]:
            self.sheet.selectColumn(place)
        self._menu(
            [*self._clipboard[1:3], *self._sorting, *self._for_this_column(), *self._for_columns], self.sheet.names, at
        )

    def _row_menu(self, at: QPoint) -> None:
        if (line := self.sheet.numbers.logicalIndexAt(at)) not in self.sheet.selected()[0]:
            self.sheet.selectRow(line)
        self._menu([*self._clipboard, *self._for_rows], self.sheet.numbers, at)

    def _for_this_column(self) -> list[Command]:
        if self.sheet.selected()[1].start >= len(self.model.table.columns):
            return []
        rename, *for_cells, formula = self._for_a_column
        return [rename, formula] if self.do.name in self.model.sheet.formulas else [rename, *for_cells]

    def _menu(self, commands: Sequence[Command], under: QWidget, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for command in commands:
            if command.starts_group:
                menu.addSeparator()
            action = menu.addAction(command.title)
            action.setEnabled(bool(command.enabled()))
            if command.shortcut:
                action.setShortcut(QKeySequence(command.shortcut))
            action.triggered.connect(lambda _=False, command=command: command.run())
        menu.popup(under.mapToGlobal(at))

    # What is shown

    def _follow(self) -> None:
        sheet, model = self.controller.document.sheet, self.model
        if opened := self.controller.history is not self._history:
            self._history = self.controller.history
            model.sort_by(None)
        if model.rows_seen != (seen := self.controller.analysis.rows_seen):
            model.rows_seen = seen
            # Those of the last position would mark the newly played rows as missing.
            model.mark((), None)
            if not self.controller.scrubbing:
                self.sheet.redraw()
        if sheet is model.sheet:
            return
        if not self.do.editing:
            self.sheet.finish_typing(keep=False)
        titles = [(column.name, column.unit, column.levels is None) for column in model.table.columns]
        model.show_sheet(sheet, self.do.order)
        if opened or titles != [(column.name, column.unit, column.levels is None) for column in model.table.columns]:
            self.sheet.fit_columns()
        if opened:
            self.sheet.selectionModel().clear()
            self.sheet.scrollTo(model.index(0, 0))
        configured(self.filter, text=f"Filter: {sheet.filter}", toolTip=tip(sheet.filter), visible=bool(sheet.filter))
        for button in self._icons:
            button.setEnabled(bool(model.table.columns))
        self._show_activity("")
        self._show_count(counted(model.table.rows, "row"))
        self.problem.say(self._advice(self.do.typed) or self._own_problem())
        self.sheet.redraw()
        self._show_status()

    def _show_activity(self, text: str) -> None:
        configured(self.activity, text=text, visible=bool(text))

    def _show_count(self, rows: str) -> None:
        table, excluded = self.model.table, self.model.sheet.excluded
        aside = ", ".join(f"{mask.sum():,} {reason.removeprefix('left out ')}" for reason, mask in excluded.items())
        extras = f". Also loaded: {listed(table.extras)}" if table.extras else ""
        text = rows + (f" ({aside})" if aside else "") + extras
        self.count.setText(text if table.rows or extras else "No rows yet. Type, paste, or open a file.")

    def _advice(self, cell: tuple[str, int] | None) -> str:
        column = self.model.table.by_name.get(cell[0]) if cell else None
        advice = stray_advice(column, cell[1]) if cell and column else ""
        return f"Row {cell[1] + 1:,} of {cell[0]}: {advice}" if cell and advice else ""

    def _own_problem(self) -> str:
        sheet = self.model.sheet
        if isinstance(sheet.verdict, str):
            return f"The row filter cannot be used: {sheet.verdict}"
        return next((f"{name} cannot be worked out: {why}" for name, why in sheet.shown.broken.items()), "")

    def _status_changed(self, status: Status) -> None:
        if status.state is not State.WORKING:
            self._played.ask(self.controller.scrubbing)

    def _show_status(self) -> None:
        controller, model = self.controller, self.model
        status, scene = controller.status, controller.scene
        if status.state in (State.WORKING, State.PREVIEW) or controller.document.sheet is not model.sheet:
            return
        error = status.error if isinstance(status.error, ModelError) and status.error.cell else None
        fault = error.cell if error else None
        advice = self._advice(self.do.typed) or self._advice(fault)
        self.problem.say(advice or (f"Cannot use this: {error.reason}" if error else self._own_problem()))
        structure = scene.result.model.structure if scene and status.state is State.CURRENT else None
        self._show_count(rows_text(structure) if structure else counted(model.table.rows, "row"))
        model.mark(structure.observations if structure else (), fault)
        if fault and fault[0] in model.table.by_name and not self.sheet.hasFocus():
            self.sheet.scrollTo(model.index(model.line(fault[1]), list(model.table.by_name).index(fault[0])))
        self.sheet.redraw()
