"""Copy, save, edit and tabulate a figure or a table. The slow part of each is done off the GUI thread."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.controller.runner import Task
from workbench.data.saving import file_stem, replacing
from workbench.results.figures.edits import PlotEdit
from workbench.results.figures.marks import Figure, Grid
from workbench.ui.clipboard import Copied, copied_figure, copied_table, pasteable

if TYPE_CHECKING:
    from workbench.ui.dialogs.figure_file import FigureFile
    from workbench.ui.window import MainWindow

_NOTICE_MS = 4000


class Sharing(QObject):
    done = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.controller = window, window.controller
        self._last_file: FigureFile | None = None
        self.done.connect(lambda words: window.statusBar().showMessage(words, _NOTICE_MS))

    def _in_background[Outcome](self, work: Callable[[], Outcome], then: Callable[[Outcome], object]) -> None:
        def received(outcome: Outcome) -> None:
            then(outcome)

        self.controller.saves.start(
            Task(
                lambda _, send: send(work()),
                received,
                lambda error: self.window.prompts.tell("That could not be done", str(error)),
            )
        )

    def _copy(self, what: str, make: Callable[[], Copied]) -> None:
        def offer(copied: Copied) -> None:
            copied.offer()
            self.done.emit(f"Copied the {what}")

        self._in_background(make, offer)

    def copy_figure(self, figure: Figure, sentence: str = "") -> None:
        self._copy("figure and the sentence" if sentence else "figure", partial(copied_figure, figure, sentence))

    def copy_table(self, grid: Grid) -> None:
        self._copy("table", partial(copied_table, grid))

    def copy_sentence(self, sentence: str) -> None:
        self._copy("sentence", partial(Copied, sentence))

    def _save(self, noun: str, suffix: str, contents: Callable[[], bytes]) -> None:
        files = self.window.files
        stem = file_stem(self.controller.analysis.name)
        folder = files.place.path.parent if files.place else Path()
        if not (path := files.where_to_save(noun, folder / f"{stem} {noun}{suffix}".strip(), suffix)):
            return
        source = self.controller.document.sheet.source
        if source and source.path and path.exists() and source.path.exists() and path.samefile(source.path):
            self.window.prompts.tell("Not saved", f"{path.name} is the file that your data came from. Choose another.")
            return

        def write() -> str:
            made = contents()
            with replacing(path) as stream:
                stream.write(made)
            return f"Saved {path.name}"

        self._in_background(write, self.done.emit)

    def save_table(self, grid: Grid) -> None:
        self._save("table", ".csv", lambda: pasteable(grid).separated(",").encode("utf-8-sig", "replace"))

    def save_figure(self, figure: Figure) -> None:
        from workbench.ui.dialogs.figure_file import FigureFile, FigureFileDialog

        dialog = FigureFileDialog(figure, self._last_file or FigureFile(), self.controller.previews, self.window)
        accepted = self.window.prompts.run(dialog)
        self.controller.previews.stop()
        if accepted:
            choice = self._last_file = dialog.choice
            self._save("figure", f".{choice.kind}", partial(choice.contents, figure))

    def show_numbers(self, figure: Figure) -> None:
        from workbench.results.figures.numbers import figure_numbers
        from workbench.ui.dialogs.numbers import NumbersDialog

        def show(grid: Grid) -> None:
            dialog = NumbersDialog(grid, self.window)
            dialog.copy_wanted.connect(partial(self.copy_table, grid))
            dialog.save_wanted.connect(partial(self.save_table, grid))
            self.done.connect(dialog.outcome.setText)
            self.window.prompts.run(dialog)

        self._in_background(partial(figure_numbers, figure), show)

    def edit_plot(self, figure: Figure) -> None:
        from workbench.ui.dialogs.plot_edit import PlotEditDialog

        dialog = PlotEditDialog(self.controller.document, figure, self.window)
        if self.window.prompts.run(dialog):
            self._apply("Edit the plot", dialog.edit)

    def reset_plot(self, figure: Figure) -> None:
        self._apply("Reset the plot", PlotEdit(figure.key))

    def _apply(self, label: str, edit: PlotEdit) -> None:
        from workbench.ui.dialogs.plot_edit import with_plot_edit

        self.controller.change(label, with_plot_edit(self.controller.document, edit))
