"""Someone who has only the keys, and what a screen reader and a resting pointer are told."""

import html
import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAccessible, QHelpEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QToolTip

from tests.user import pause, wait_until


def press(*keys):
    for each in keys:
        combination = QKeySequence(each)[0]
        target = QApplication.activePopupWidget() or QApplication.focusWidget() or QApplication.activeWindow()
        QTest.keyClick(target, combination.key(), combination.keyboardModifiers())


def write(text):
    for letter in text:
        QTest.keyClicks(QApplication.focusWidget(), letter)


def activate(window):
    window.activateWindow()
    wait_until(window.isActiveWindow, 10)
    pause(1)


def go_to(name, key="Tab"):
    """To the control with this object name or accessible name."""
    for _ in range(300):
        if (now := QApplication.focusWidget()) and name in (now.objectName(), now.accessibleName()):
            return now
        press(key)
    raise AssertionError(f"{key} never reaches {name}")


def spoken_name(widget):
    # On Linux, Qt gives a list's present choice in place of its name.
    if isinstance(widget, QComboBox):
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def hover(widget, point=None):
    point = point or widget.rect().center()
    QToolTip.showText(point, "-")
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point)))
    text = html.unescape(re.sub("<[^>]+>", "", QToolTip.text())).removeprefix("-")
    QToolTip.hideText()
    return text


def header_hovers(table):
    model, across = table.model(), Qt.Orientation.Horizontal
    return {
        model.headerData(place, across): model.headerData(place, across, Qt.ItemDataRole.ToolTipRole)
        for place in range(model.columnCount())
    }
