"""Show how a file was read and what was skipped, and let the user change any of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from workbench.controller.runner import Runner, Task
from workbench.data.attempt import Attempt, attempt, source_name
from workbench.data.options import ReadOptions
from workbench.data.table import Table
from workbench.errors import InputError
from workbench.inference.job import Job, Progress
from workbench.phrases import counted
from workbench.ui.dialogs.preview_controls import Controls
from workbench.ui.dialogs.preview_notes import Notes
from workbench.ui.dialogs.preview_tables import CellsModel, Grid, LinesModel
from workbench.ui.widgets import configured, label, row

_SIZE = 1100, 660
_LINES_SHOWN = 6
_LONGEST_LINE = 4000


def reading(source: Path | str, options: ReadOptions) -> Callable[[Job, Callable[[object], None]], None]:
    """The work of a task that sends an `Attempt`."""
    activity = f"Reading {source_name(source)}"
    return lambda job, send: send(attempt(source, options, lambda share: job.report(Progress(activity, share))))


class Preview(QDialog):
    """Once accepted, `attempt` holds a table, and `way` is the words of the button that was pressed."""

    def __init__(self, first: Attempt, ways: list[str], runner: Runner, parent: QWidget | None) -> None:
        super().__init__(parent)
        configured(self, objectName="preview", windowTitle=f"How {source_name(first.source)} is read")
        self.attempt, self.way, self.busy = first, ways[0], False
        self._runner, self._options = runner, first.options
        # A wrong choice may stop the reading early, and its control must stay so that it can be put right.
        self._applies = set[str]()
        self._controls, self._notes = Controls(), Notes()
        self._controls.changed.connect(self._change)
        self._notes.answered.connect(self._answer)
        self._lines, self._cells = LinesModel(self), CellsModel(self)
        self._written, self._read = Grid("as written", self._lines), Grid("as read", self._cells)
        self._written.horizontalHeader().hide()
        self._written_panel, self._notes_title = (
            _panel(label("As written", "title"), self._written),
            label(look="title"),
        )
        self._size = label(look="muted", name="size")
        self._bar = configured(QProgressBar(textVisible=False), objectName="progress", maximumWidth=200, visible=False)
        self._accepting = [QPushButton(way) for way in ways]
        self._lay_out()
        self._show(first)
        self.finished.connect(self._stop)

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox()
        buttons.addButton(QPushButton("Cancel", autoDefault=False), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.rejected.connect(self.reject)
        for button in self._accepting:
            buttons.addButton(button, QDialogButtonBox.ButtonRole.AcceptRole)
            button.clicked.connect(partial(self._take, button.text()))
        self._accepting[0].setProperty("look", "primary")
        right, body, whole = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        body.addWidget(_panel(self._controls, None))
        right.addWidget(_panel(self._notes_title, self._notes))
        right.addWidget(self._written_panel)
        right.addWidget(_panel(row(label("As read", "title"), self._size, None), self._read), 1)
        body.addLayout(right, 1)
        whole.setContentsMargins(8, 8, 8, 8)
        whole.setSpacing(8)
        whole.addLayout(body, 1)
        whole.addLayout(row(self._bar, None, buttons))
        # Only now, when it is in the dialog, which would otherwise forget it.
        self._accepting[0].setDefault(True)
        self.resize(*_SIZE)

    def _answer(self, option: str, value: Any) -> None:
        self._change(option, (*self._options.missing, value) if option == "missing" else value)

    def _change(self, option: str, value: Any) -> None:
        changes = {option: value}
        if option == "sheet":
            # The rows of one sheet say nothing about another.
            changes |= {"header": None, "units": None, "skip_end": None}
        self._options = replace(self._options, **changes)
        self._set_busy(True)
        self._runner.start(Task(reading(self.attempt.source, self._options), self._show, self._fail, self._progress))

    def _progress(self, progress: Progress) -> None:
        self._bar.setValue(round(100 * (progress.fraction or 0)))
        self._bar.show()

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self._bar.hide()
        for widget in (self._read, self._notes):
            widget.setEnabled(not busy)
        for button in self._accepting:
            button.setEnabled(not busy and isinstance(self.attempt.outcome, Table))

    def _show(self, latest: Attempt) -> None:
        self.attempt, findings, outcome = latest, latest.findings, latest.outcome
        self._applies.update(findings.applies)
        self._controls.show_options(latest.options, findings, self._applies)
        self._lines.show_lines(findings)
        self._written.setShowGrid(bool(findings.sheets))
        self._written.horizontalHeader().setStretchLastSection(not findings.sheets)
        self._written.fit_columns(160 if findings.sheets else _LONGEST_LINE)
        line_height = self._written.verticalHeader().defaultSectionSize()
        self._written.setFixedHeight(min(len(findings.lines), _LINES_SHOWN) * line_height + 10)
        self._written_panel.setVisible(bool(findings.lines))
        if isinstance(outcome, Table):
            self._cells.show_table(outcome)
            self._read.fit_columns()
            self._size.setText(_size(outcome))
            self._notes_title.setText("Notes")
            self._notes.show_notes(outcome.notes)
            self._set_busy(False)
        else:
            self._show_problem(outcome)

    def _fail(self, error: InputError) -> None:
        self._show(replace(self.attempt, options=self._options, outcome=error))

    def _show_problem(self, problem: InputError) -> None:
        self._cells.show_table(Table())
        self._size.setText("nothing yet")
        self._notes_title.setText("To settle first")
        self._notes.show_problem(problem)
        self._set_busy(False)

    def _take(self, way: str) -> None:
        self.way = way
        self.accept()

    def _stop(self) -> None:
        if self.busy:
            self._runner.stop()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._notes.fit_height()
        if self._accepting[0].isEnabled():
            self._accepting[0].setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._notes.fit_height()


def _panel(*parts: QWidget | QHBoxLayout | None) -> QFrame:
    """Parts one above another. None is a stretchy gap."""
    panel = QFrame()
    panel.setProperty("look", "panel")
    layout = QVBoxLayout(panel)
    layout.setContentsMargins(14, 10, 14, 10)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return panel


def _size(table: Table) -> str:
    others = f", and {counted(len(table.extras), 'other value')}" if table.extras else ""
    return f"{counted(table.rows, 'row')}, {counted(len(table.columns), 'column')}{others}"
