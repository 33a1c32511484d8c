"""Every command, declared once. The menus and the toolbar are built from this list."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from workbench.controller.status import State
from workbench.project.examples import example_titles
from workbench.ui.command import Command
from workbench.ui.experiments import experiment_commands
from workbench.ui.exporting import export_commands
from workbench.ui.helping import help_commands

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_Key = QKeySequence.StandardKey
_METHODS = {
    "auto": "Automatic",
    "exact": "Closed form",
    "quadrature": "Quadrature",
    "nuts": "NUTS",
    "metropolis": "Metropolis",
}


def commands(window: MainWindow) -> list[Command]:
    return [
        *_file(window),
        *_edit(window),
        *_analysis(window),
        *window.teaching.commands(),
        *window.recording.commands(),
        *_view(window),
    ]


def _file(window: MainWindow) -> list[Command]:
    files = window.files
    return [
        Command("File", "New project", files.new_project, _Key.New),
        Command("File", "Open…", window.choose_file, _Key.Open, "mdi6.folder-open-outline"),
        Command("File/Open recent", "Clear this list", files.recent.clear, starts_group=True),
        *(
            Command("File/Examples", title, partial(files.open_example, name))
            for name, title in example_titles().items()
        ),
        Command("File", "Recover unsaved work…", window.recovery.choose),
        Command("File", "Save", files.save, _Key.Save, "mdi6.content-save-outline", starts_group=True),
        Command("File", "Save as…", files.save_as, "Ctrl+Shift+S"),
        Command("File", "Open a model…", files.choose_model, "Ctrl+Shift+O", starts_group=True),
        Command("File", "Save the model as…", files.save_model),
        *window.reporter.commands(),
        *export_commands(window),
        Command("File", "Quit", window.close, "Ctrl+Q", starts_group=True),
    ]


def _edit(window: MainWindow) -> list[Command]:
    controller = window.controller
    return [
        Command("Edit", "Undo", controller.undo, _Key.Undo, "mdi6.undo", lambda: controller.history.past),
        Command("Edit", "Redo", controller.redo, _Key.Redo, "mdi6.redo", lambda: controller.history.future),
        *window.share_menus.commands(),
        *window.importing.commands(),
        *window.data.commands(),
        *experiment_commands(window),
    ]


def _analysis(window: MainWindow) -> list[Command]:
    controller = window.controller

    def choose_method(method: str) -> None:
        controller.edit("Change the method", options=replace(controller.analysis.options, method=method))

    def is_method(method: str) -> bool:
        return controller.analysis.options.method == method

    def settings() -> None:
        if options := window.prompts.sampler_settings(controller.analysis.options):
            controller.edit("Change the sampler's settings", options=options)

    def switch_automatic() -> None:
        controller.automatic = not controller.automatic
        if controller.automatic and controller.status.state is State.PAUSED:
            controller.update()

    return [
        *window.tabs.commands(),
        Command("Analysis", "Ask…", window.questions.ask, "Ctrl+K", "mdi6.chat-question-outline", starts_group=True),
        window.pins.command(),
        Command(
            "Analysis",
            "Compare",
            partial(window.show_panel, "compare"),
            "Ctrl+Shift+K",
            "mdi6.scale-balance",
            lambda: len(controller.document.analyses) > 1,
        ),
        *(
            Command("Analysis/Method", title, partial(choose_method, key), checked=partial(is_method, key))
            for key, title in _METHODS.items()
        ),
        Command("Analysis", "Sampler settings…", settings),
        Command(
            "Analysis",
            "Update after every edit",
            switch_automatic,
            checked=lambda: controller.automatic,
            starts_group=True,
        ),
        Command("Analysis", "Update now", controller.update, "F5", enabled=lambda: not window.presentation.takes_f5),
        Command("Analysis", "Stop", window.stop, "Ctrl+."),
    ]


def _view(window: MainWindow) -> list[Command]:
    def switch(name: str) -> None:
        window.docks[name].hide() if is_open(name) else window.show_panel(name)

    def is_open(name: str) -> bool:
        return not window.docks[name].isHidden()

    return [
        *(
            Command("View", dock.windowTitle(), partial(switch, name), checked=partial(is_open, name))
            for name, dock in window.docks.items()
            if dock.widget() not in (window.compare, window.teaching.panel)
        ),
        Command("View", "Reset the layout", window.reset_layout, starts_group=True),
        *window.focus.commands(),
        *window.presentation.commands(),
        *help_commands(window),
        Command("Help", "About Bayes Workbench", window.show_about, starts_group=True),
    ]
