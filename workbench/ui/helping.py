"""The Help menu's commands, and which page of the manual suits what is on screen."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from workbench.ui.access.keys import keys_page
from workbench.ui.command import Command

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_KEY = "F1"
# The other panels are explained by the page of the analysis.
PANEL_TOPICS = {
    "data": "editing",
    "model": "language",
    "priors": "priors",
    "learning": "playing",
    "questions": "questions",
    "checks": "checks",
    "formula": "formula",
    "compare": "comparing",
    "trace": "window#panels",
    "histogram": "window#panels",
}
# By the name of the class, so that no dialog is imported before it is wanted.
DIALOG_TOPICS = {
    "AskDialog": "questions",
    "BeliefDialog": "priors#say-it-in-your-own-words",
    "ColumnDialog": "editing#columns",
    "ComputedDialog": "editing#computed-columns-and-the-filter",
    "FigureFileDialog": "figures#save-a-figure",
    "FilterDialog": "editing#computed-columns-and-the-filter",
    "Gallery": "analyses",
    "LevelsDialog": "editing#columns",
    "NumbersDialog": "figures#see-the-numbers",
    "PlotEditDialog": "figures#change-the-title-labels-and-ranges",
    "Preview": "data#the-preview",
    "Recorder": "teaching#recording-your-own-lesson",
    "ReportDialog": "reports",
    "SimulateDialog": "playing#simulate-data-from-a-known-truth",
    "TossesDialog": "playing#one-key-for-each-toss",
}


def help_commands(window: MainWindow) -> list[Command]:
    return [
        Command("Help", "Help with this screen", lambda: show_help(window, _screen_topic(window)), _KEY),
        Command("Help", "A first analysis", partial(show_help, window, "first-analysis")),
        Command("Help", "Contents and search", partial(show_help, window, "README")),
        Command("Help", "Glossary", partial(show_help, window, "glossary")),
        Command("Help", "Keys", partial(show_help, window, "keys")),
    ]


def show_help(owner: QWidget, topic: str) -> None:
    from workbench.ui import manual
    from workbench.ui.dialogs.help import Help

    top = owner
    while above := top.parentWidget():
        top = above
    manual.MADE["keys"] = keys_page(top)
    existing = (each for each in owner.children() if isinstance(each, Help))
    (next(existing, None) or Help(owner)).show_page(topic)


def offer_help(dialog: QDialog) -> None:
    """A modal dialog blocks the main window's keys and its Help, so it needs its own."""
    if topic := DIALOG_TOPICS.get(type(dialog).__name__):
        QShortcut(QKeySequence(_KEY), dialog).activated.connect(partial(show_help, dialog, topic))


def analysis_topic(window: MainWindow) -> str:
    form = window.controller.analysis.form
    return form.kind if form else "window"


def _screen_topic(window: MainWindow) -> str:
    if topic := DIALOG_TOPICS.get(type(QApplication.activeWindow()).__name__) or window.teaching.help_page:
        return topic
    focus = QApplication.focusWidget()
    for name, topic in PANEL_TOPICS.items():
        # A panel keeps the focus when another tab covers it.
        if focus and window.docks[name].isAncestorOf(focus) and not window.docks[name].visibleRegion().isEmpty():
            # The table has the focus from the start, before anyone has turned to it.
            if focus is not window.data.sheet or window.data.sheet.selectionModel().hasSelection():
                return topic
    return analysis_topic(window)
