"""The commands that play data in, toss them, or simulate them."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.controller.status import State
from workbench.errors import InputError
from workbench.project.document import Document
from workbench.ui.command import Command

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def experiment_commands(window: MainWindow) -> list[Command]:
    step = window.scrubber.scrubbing.step
    return [
        Command("Data", "Simulate data…", partial(simulate, window), starts_group=True),
        Command("Data", "New tosses…", partial(_new_tosses, window)),
        Command("Data", "Play in the next row", partial(step, 1), "Ctrl+]"),
        Command("Data", "Take back the last row played", partial(step, -1), "Ctrl+["),
    ]


def simulate(window: MainWindow) -> None:
    from workbench.ui.dialogs.simulate import SimulateDialog

    controller = window.controller
    window.scrubber.scrubbing.pause()
    try:
        if controller.scene is None or controller.status.state is not State.CURRENT:
            raise InputError("There is no up-to-date model to simulate from. Finish the analysis first.")
        dialog = SimulateDialog(controller.document, controller.scene, controller.previews, window)
    except InputError as error:
        window.prompts.tell("Simulate data", str(error))
        return
    accepted = window.prompts.run(dialog)
    controller.previews.stop()
    if accepted:
        controller.change("Simulate data", dialog.outcome)


def _new_tosses(window: MainWindow) -> None:
    from workbench.ui.dialogs.simulate import TossesDialog

    def begin(document: Document) -> None:
        window.files.take(document)
        window.show_panel("posterior")
        window.docks["posterior"].widget().setFocus()

    if window.prompts.run(dialog := TossesDialog(window.controller.document, window)):
        window.files.guard(partial(begin, dialog.outcome))
