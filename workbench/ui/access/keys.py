"""The letters that pick from a menu, and the page that lists the keys."""

import re
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

# Those that belong to one control, and so are not commands.
_LOCAL = """## Within a panel

| Where | Keys |
|---|---|
| Anywhere | Tab and Shift+Tab move between controls and links. Space presses a button, and Enter follows a link |
| Menus | Alt and the underlined letter opens one. A letter then picks from it |
| Posterior plot | Up and Down choose a handle or a dotted line. Left and Right move it, further with Shift |
| Forest plot | Up and Down choose the row that the answer is about |
| Any plot | The Menu key or Shift+F10 copies, saves or describes it |
| Sliders | The arrows take small steps, and Page Up and Page Down large ones |
| A demonstration's large plot | The arrows move what can be dragged, further with Shift |
| Data | Type to replace a cell, or F2 to correct it. Space switches a row off or on. Ctrl+Space selects the column \
and Shift+Space the row. The Data menu has the headers' commands |
| Leaving Data | Once you are working in the cells, Tab moves along them. Ctrl+Tab or F6 leaves |
| Model | Ctrl+Space lists the names |
| Chips | Left and Right choose a bin. Up, Down or a digit sets its pile |
| Lessons | Page Down and Page Up change the step |
| Presenting | Right and Left step, Space plays, B or a full stop blanks the screen, and Esc ends |
"""


def keys_page(window: QWidget) -> str:
    """In Markdown, from the commands in the window's menus, with each key as this system writes it."""
    menus = (menu for bar in window.findChildren(QMenuBar) for menu in bar.findChildren(QMenu))
    rows = (
        # Undo and Redo name their step after a colon.
        f"| {_plain(menu.title())} | {_plain(action.text()).partition(':')[0].removesuffix('…')} | {keys} |"
        for menu in menus
        for action in menu.actions()
        if (keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
    )
    return "\n".join(["# Keys", "", "| Menu | Command | Keys |", "|---|---|---|", *rows, "", _LOCAL])


def _plain(text: str) -> str:
    return re.sub("(&&)|&", r"\1", text)


def give_letters(menu: QMenu) -> None:
    """Each entry has a letter of its own while the menu is open. At other times its text is just its title."""
    menu.aboutToShow.connect(partial(_underline, menu))
    menu.aboutToHide.connect(partial(_restore, menu))


def _restore(menu: QMenu) -> None:
    for action in menu.actions():
        action.setText(_plain(action.text()))


def _underline(menu: QMenu) -> None:
    _restore(menu)
    taken, waiting = set[str](), menu.actions()
    # Initials are shared out before any other letter is.
    for pattern in (r"^\w", r"\b\w", r"\w"):
        for action in list(waiting):
            text = action.text()
            if free := next((each for each in re.finditer(pattern, text, re.A) if each[0].lower() not in taken), None):
                taken.add(free[0].lower())
                waiting.remove(action)
                action.setText(f"{text[: free.start()]}&{text[free.start() :]}")
