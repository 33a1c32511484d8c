"""The Report command: ask what is wanted, write it in the background, and offer to open it."""

from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from workbench.controller.runner import Runner, Task
from workbench.data.saving import file_stem
from workbench.errors import InputError
from workbench.inference.job import Job, Progress
from workbench.reports.choices import Choices
from workbench.ui.command import Command
from workbench.ui.files import finish_typing

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class Reporter(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._runner = window, Runner("reports", window.controller)
        self.busy = False

    def commands(self) -> list[Command]:
        icon = "mdi6.file-document-outline"
        return [
            Command("File", "Report…", self._ask, "Ctrl+P", icon, starts_group=True),
            Command("File", "Export one page…", lambda: self._save(Choices(short=True), ".pdf")),
        ]

    def _ask(self) -> None:
        from workbench.ui.dialogs.report import ReportDialog

        window = self._window
        dialog = ReportDialog(window.controller.document, window.settings, window)
        if window.prompts.run(dialog):
            dialog.remember()
            self._save(dialog.choices, dialog.format.key)

    def _save(self, choices: Choices, suffix: str) -> None:
        files, document = self._window.files, self._window.controller.document
        if self.busy:
            self._window.prompts.tell("A report is being written", "Wait for it to finish, or press Stop.")
            return
        known = files.place or document.sheet.source
        name = files.name if choices.analysis is None and not choices.short else document.analysis.name
        name = file_stem(name)
        if path := files.where_to_save("report", (known.path.parent if known else Path()) / (name + suffix), suffix):
            self.write(path, choices)

    def write(self, path: Path, choices: Choices) -> None:
        """Of the project as it stands now, whatever is edited meanwhile."""
        finish_typing()
        controller, title = self._window.controller, self._window.files.name
        document, settled, scene = controller.document, copy(controller.settled), controller.scene

        def work(job: Job, send: Callable[[object], None]) -> None:
            from workbench.reports.findings import Sources
            from workbench.reports.writing import write_report
            from workbench.ui.reporting.press import press

            write_report(path, Sources(document, title, settled, scene), choices, press(), job)
            send(path)

        self._show(Progress(f"Writing {path.name}"))
        self._runner.start(Task(work, self._written, self._failed, self._show))

    def stop(self) -> None:
        self._runner.stop()
        self._show(None)

    def _show(self, progress: Progress | None) -> None:
        self.busy = progress is not None
        self._window.files.progressed.emit(progress)

    def _written(self, path: Path) -> None:
        self._show(None)
        self._window.banner.say(f"The report is saved as {path.name}.", {"Open it": partial(self._open, path)})

    def _open(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._window.prompts.tell("The report was not opened", f"No program here opens {path.suffix} files.")

    def _failed(self, error: InputError) -> None:
        self._show(None)
        self._window.prompts.tell("The report was not written", str(error))
