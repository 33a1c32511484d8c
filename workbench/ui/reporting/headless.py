"""Qt with no window, which is all that drawing a report needs."""

import sys

from PySide6.QtWidgets import QApplication

from workbench.reports.description import Press
from workbench.ui.reporting.press import press


def press_without_a_window() -> Press:
    if QApplication.instance() is None:
        # Windows always has a desktop, and off the screen Qt finds no fonts there.
        QApplication(["bayes-workbench", *["-platform", "offscreen"] * (sys.platform != "win32")])
    return press()
