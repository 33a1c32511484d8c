"""Show a message when the window cannot, because Qt itself may be what failed."""

import contextlib
import ctypes
import os
import stat
import subprocess
import sys

from workbench.system.children import start_child

_TITLE = "Bayes Workbench"
_ERROR_ICON = 0x10
_IN_QT = (
    "from PySide6.QtWidgets import QApplication, QMessageBox; from PySide6.QtCore import Qt; qt = QApplication(); "
    "QMessageBox(windowTitle={!a}, text={!a}, textFormat=Qt.TextFormat.PlainText).exec()"
)


def errors_go_unread() -> bool:
    """After a double click, standard error is missing, the null device or the system's journal."""
    try:
        mode = os.fstat(sys.stderr.fileno()).st_mode
    except AttributeError, OSError:
        return sys.stderr is None
    return stat.S_ISSOCK(mode) or (stat.S_ISCHR(mode) and not sys.stderr.isatty())


def alert(text: str) -> None:
    if os.environ.get("QT_QPA_PLATFORM") == "offscreen":
        return
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, _ERROR_ICON)
    elif sys.platform == "darwin":
        script = f'on run given\ndisplay alert "{_TITLE}" message (item 1 of given)\nend run'
        _has_run("osascript", "-e", script, text)
    elif os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        shown = _has_run("zenity", "--error", "--no-markup", "--title", _TITLE, "--text", text)
        shown = shown or _has_run("kdialog", "--title", _TITLE, "--error", text)
        if not shown and start_child(_IN_QT.format(_TITLE, text)).wait():
            _has_run("xmessage", "-center", text)


def _has_run(*command: str) -> bool:
    with contextlib.suppress(OSError):
        subprocess.run(command, capture_output=True, check=False)
        return True
    return False
