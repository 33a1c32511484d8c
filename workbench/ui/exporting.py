"""File > Export: the analysis on screen as draws or as code."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.controller.runner import Task
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.inference.job import Progress
from workbench.phrases import listed
from workbench.ui.command import Command
from workbench.ui.files import finish_typing

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_TITLES = {"draws": "Draws as CSV", "stan": "Stan program", "pymc": "PyMC script"}


def export_commands(window: MainWindow) -> list[Command]:
    return [Command("File/Export", f"{title}…", partial(_export, window, key)) for key, title in _TITLES.items()]


def _export(window: MainWindow, target: str) -> None:
    from workbench.reports.exporting import export, in_the_way

    controller, prompts, progressed = window.controller, window.prompts, window.files.progressed
    title = f"Export: {_TITLES[target]}"

    def tell(text: object) -> None:
        progressed.emit(None)
        prompts.tell(title, str(text))

    finish_typing()
    window.scrubber.scrubbing.pause()
    document, settled = controller.document, controller.settled
    if target == "draws" and controller.status.state is not State.CURRENT:
        tell("The answer is not up to date, so there are no draws to export. Finish or update the analysis first.")
        return
    if (folder := prompts.folder(f"{title}. Choose a folder")) is None:
        return
    try:
        found = in_the_way(target, folder, document)
    except InputError as error:
        tell(error)
        return
    question = f"That folder already has {listed(found)}. Any changes that you made there would be lost."
    if found and not prompts.choose(title, question, {"over": "Replace"}):
        return
    progressed.emit(Progress("Exporting"))
    controller.exports.start(
        Task(
            lambda job, send: send(export(target, folder, document, settled, job)),
            lambda names: tell(f"Wrote {listed(names)} in {folder}."),
            tell,
            progressed.emit,
        )
    )
