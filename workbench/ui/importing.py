"""Bring data into the window: read them in the background, and let the user see and settle how."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.controller.controller import Controller
from workbench.data.attempt import Attempt
from workbench.data.options import AUTOMATIC
from workbench.data.reading import SUFFIXES
from workbench.data.table import Table
from workbench.project.sheet import Sheet, Source
from workbench.ui.command import Command
from workbench.ui.dialogs.preview import Preview, reading
from workbench.ui.files import REFUSED, Files
from workbench.ui.prompts import Prompts

DATA_FILES = " ".join(f"*{suffix}" for suffix in SUFFIXES)
_AS_NEW, _IN_PLACE = "Open as a new project", "Replace this project's data"


class Importing(QObject):
    def __init__(self, controller: Controller, prompts: Prompts, files: Files, window: QWidget) -> None:
        super().__init__(window)
        self.controller, self.prompts, self.files, self._window = controller, prompts, files, window

    def commands(self) -> list[Command]:
        def paste() -> None:
            self.open_data(QGuiApplication.clipboard().text())

        def source() -> Source | None:
            return self.controller.document.sheet.source

        return [
            Command("Data", "Paste a whole table", paste, "Ctrl+Shift+V"),
            Command("Data", "Reload from the file", self.reload, "Ctrl+R", enabled=source),
            Command("Data", "How the file is read…", self.review, enabled=source),
        ]

    def open_data(self, source: Path | str) -> None:
        """A file, or the text of a pasted table."""

        def read(first: Attempt) -> None:
            ways = [_AS_NEW, _IN_PLACE] if self.files.holds_work else ["Open"]
            plain = isinstance(first.outcome, Table) and not first.outcome.notes and not self.files.holds_work
            if settled := (first, ways[0]) if plain else self._preview(first, ways):
                self.files.take_data(_sheet(settled[0]), as_new=settled[1] != _IN_PLACE)

        self.files.start_reading(reading(source if isinstance(source, str) else source.absolute(), AUTOMATIC), read)

    def reload(self) -> None:
        sheet = self.controller.document.sheet

        def read(first: Attempt) -> None:
            familiar = isinstance(first.outcome, Table) and set(first.outcome.notes) <= set(sheet.cells.notes)
            if settled := (first, "") if familiar else self._preview(first, ["Reload"]):
                self._put_in(_sheet(settled[0]), agreed=sheet.cells)

        if self._may_lose_edits():
            self._read_again(read)

    def review(self) -> None:
        def read(first: Attempt) -> None:
            if settled := self._preview(first, ["Read it this way"]):
                self._put_in(_sheet(settled[0]), agreed=None)

        self._read_again(read)

    def _read_again(self, then: Callable[[Attempt], None]) -> None:
        source = self.controller.document.sheet.source
        assert source is not None
        path: Path | None = source.path
        if not source.path.is_file():
            question = f"{source.path.name} is no longer in {source.path.parent}."
            wanted = self.prompts.choose("The file has moved", question, {"locate": "Find it…"})
            path = self.prompts.file_to_open(f"Find {source.path.name}", f"Data ({DATA_FILES})") if wanted else None
        if path:
            self.files.start_reading(reading(path.absolute(), source.options), then)

    def _may_lose_edits(self) -> bool:
        if not self.controller.document.sheet.edited:
            return True
        question = "Reading the file again replaces the cells that you have changed here. Undo brings them back."
        return self.prompts.choose("Reload the data", question, {"reload": "Reload"}) is not None

    def _put_in(self, fresh: Sheet, agreed: Table | None) -> None:
        """`agreed` is the cells that the user has already let go."""
        sheet, source = self.controller.document.sheet, fresh.source
        assert source is not None
        if sheet.cells is not agreed and not self._may_lose_edits():
            return

        def made(reloaded: Sheet) -> None:
            document = self.controller.document
            if document.sheet is sheet:
                self.controller.change("Reload the data", replace(document, sheet=reloaded))
                if len(reloaded.switched_off) < len(sheet.switched_off):
                    self.prompts.tell("Rows that were switched off", reloaded.cells.notes[-1])
            else:
                self._put_in(fresh, sheet.cells)

        self.files.start_reading(lambda _, send: send(sheet.reloaded(fresh.cells, source)), made)

    def _preview(self, first: Attempt, ways: list[str]) -> tuple[Attempt, str] | None:
        """The reading that the user accepted, and with which button."""
        if not isinstance(first.outcome, Table) and not first.findings.applies:
            self.prompts.tell(REFUSED, str(first.outcome))
            return None
        dialog = Preview(first, ways, self.controller.files, self._window)
        return (dialog.attempt, dialog.way) if self.prompts.run(dialog) else None


def _sheet(accepted: Attempt) -> Sheet:
    assert isinstance(accepted.outcome, Table)
    source = Source(accepted.source, accepted.options) if isinstance(accepted.source, Path) else None
    return Sheet(accepted.outcome, source)
