"""Does something plausible, or not, to any widget. New controls are therefore covered without being named here."""

import html
import re

from PySide6.QtCore import QCoreApplication, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from tests.user import LEFT, pause
from workbench.ui.plots.canvas import Canvas

_NUMBERS = ["0", "1", "2", "3", "5", "12", "40", "0.5", "0.05", "0.9", "1.8", "-1", "-2.5", "90", "250"]
_ODDITIES = [
    "",
    " ",
    "1e9",
    "1e-9",
    "1e308",
    "-1e300",
    "inf",
    "nan",
    "50%",
    "1,5",
    "yes",
    "NA",
    "<b>x",
    "é μ",
    "a/(",
    "x>1",
]
_KEYS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End]
_LINK = re.compile(r'<a href="([^"]*)"')


def usable(widget):
    return isValid(widget) and widget.isVisible() and widget.isEnabled()


def _usable_inside(parent):
    """`findChildren` would tie a wrapper of each of Qt's own widgets to `parent` for good, and so seem a leak."""
    for child in parent.children():
        if isinstance(child, QWidget) and usable(child):
            yield child
            yield from _usable_inside(child)


class Hands:
    def __init__(self, chance, note):
        self.chance, self.note = chance, note
        self.words = list
        """Gives the names that mean something in the present project."""
        self._ways = {
            QAbstractButton: self._click,
            QComboBox: self._choose,
            QAbstractSpinBox: self._step,
            QLineEdit: self._enter,
            QPlainTextEdit: self._write,
            QSlider: self._slide,
            QTabBar: self._click_somewhere,
            QAbstractItemView: lambda view: self._click_somewhere(view.viewport()),
            Canvas: self.drag,
            QLabel: self._follow,
        }

    def value(self):
        number, word = self.chance.choice(_NUMBERS), self.chance.choice(self.words() or ["x"])
        values = number, self.chance.choice(_ODDITIES), word, f"{word} {self.chance.choice('>*/')} {number}"
        return self.chance.choices(values, [14, 4, 1, 1])[0]

    def point(self, widget):
        return QPoint(self.chance.randint(0, widget.width()), self.chance.randint(0, widget.height()))

    def work(self, parent):
        """One of the controls inside `parent`."""
        found = [
            each
            for each in _usable_inside(parent)
            if isinstance(each, tuple(self._ways)) and (not isinstance(each, QLabel) or _LINK.search(each.text()))
        ]
        if found:
            widget = self.chance.choice(found)
            self.note(f"{type(widget).__name__} {widget.objectName() or widget.accessibleName()!r}")
            next(way for kind, way in self._ways.items() if isinstance(widget, kind))(widget)

    def type(self, widget, text):
        self.note(repr(text))
        for letter in text:
            if usable(widget):
                QTest.sendKeyEvent(QTest.KeyAction.Click, widget, Qt.Key.Key_unknown, letter, Qt.KeyboardModifier(0))

    def press(self, widget, key):
        self.note(key.name)
        if usable(widget):
            QTest.keyClick(widget, key)

    def drag(self, widget, start=None, meanwhile=lambda: None):
        """A widget that goes in mid-drag hears no more of the mouse."""
        point = start or self.point(widget)
        self.note(f"drag from {point.toTuple()}")
        QTest.mousePress(widget, LEFT, pos=point)
        for _ in range(self.chance.randint(0, 4)):
            point += QPoint(round(self.chance.gauss(0, 40)), self.chance.randint(-5, 5))
            if usable(widget):
                QTest.mouseMove(widget, point)
                pause(self.chance.choice([0, 0, 15]))
                meanwhile()
        if isValid(widget):
            QTest.mouseRelease(widget, LEFT, pos=point)

    def context_menu(self, parent):
        point = self.point(parent)
        widget = parent.childAt(point) or parent
        place = parent.mapToGlobal(point)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, widget.mapFromGlobal(place), place)
        QCoreApplication.sendEvent(widget, event)
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self.pick_from(menu)

    def pick_from(self, menu):
        offered = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and each.text()]
        action = self.chance.choice(offered) if offered else None
        self.note(repr(action and action.text()))
        if action and (inner := QMenu.menuInAction(action)):
            inner.aboutToShow.emit()
            self.pick_from(inner)
        elif action:
            menu.hide()
            action.trigger()
        if isValid(menu):
            menu.close()

    def _click(self, button):
        self.note(repr(button.text()))
        # A click would wait in the menu's own event loop.
        if menu := hasattr(button, "menu") and button.menu():
            menu.aboutToShow.emit()
            self.pick_from(menu)
        else:
            button.click()

    def _choose(self, choice):
        if choice.count():
            place = self.chance.randrange(choice.count())
            self.note(repr(choice.itemText(place)))
            if choice.model().flags(choice.model().index(place, 0)) & Qt.ItemFlag.ItemIsEnabled:
                choice.setCurrentIndex(place)
                if isValid(choice):
                    choice.activated.emit(place)

    def _step(self, box):
        self.press(box, self.chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown]))

    def _enter(self, field):
        field.setFocus()
        field.selectAll()
        self.press(field, Qt.Key.Key_Backspace)
        self.type(field, self.value())
        if self.chance.random() < 0.9:
            self.press(field, self.chance.choice([Qt.Key.Key_Return, Qt.Key.Key_Return, Qt.Key.Key_Tab]))

    def _write(self, editor):
        cursor = editor.textCursor()
        cursor.setPosition(self.chance.randrange(editor.document().characterCount()))
        editor.setTextCursor(cursor)
        editor.setFocus()
        self.press(editor, Qt.Key.Key_Backspace) if self.chance.random() < 0.4 else self.type(editor, self.value())

    def _slide(self, slider):
        if self.chance.random() < 0.3:
            self.press(slider, self.chance.choice(_KEYS))
        else:
            self.drag(slider, self.handle(slider))

    @staticmethod
    def handle(slider):
        share = (slider.value() - slider.minimum()) / max(slider.maximum() - slider.minimum(), 1)
        return QPoint(7 + round(share * (slider.width() - 14)), slider.height() // 2)

    def _click_somewhere(self, widget):
        point = self.point(widget)
        self.note(f"click {point.toTuple()}")
        QTest.mouseClick(widget, LEFT, pos=point)

    def _follow(self, label):
        address = html.unescape(self.chance.choice(_LINK.findall(label.text())))
        self.note(repr(address))
        label.linkActivated.emit(address)
