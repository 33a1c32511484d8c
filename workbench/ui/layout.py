"""Where the window and its panels are: at first, and as the user left them."""

from __future__ import annotations

from collections.abc import Collection
from itertools import pairwise

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtWidgets import QMainWindow

from workbench.ui.panels.base import Dock

_VERSION = 6
_USUAL_SIZE = QSize(1500, 900)
_MAPPING_MS = 200
_FRAME = QSize(20, 50)
_PARTS = (
    ("data", "setup", "model", "priors"),
    ("posterior", "demonstration", "compare"),
    ("predictive", "learning", "trace", "histogram"),
    ("answer", "formula", "questions", "checks", "notes"),
)
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Layout:
    def __init__(self, window: QMainWindow, docks: dict[str, Dock], settings: QSettings) -> None:
        self.window, self.docks, self._settings = window, docks, settings
        window.resize(_USUAL_SIZE.boundedTo(window.screen().availableSize() - _FRAME))
        cramped = window.size() != _USUAL_SIZE
        self._arrange()
        if not window.restoreGeometry(self._remembered("geometry")) and cramped:
            window.setWindowState(Qt.WindowState.WindowMaximized)

    def _remembered(self, key: str) -> QByteArray:
        found = self._settings.value(key)
        return found if isinstance(found, QByteArray) else QByteArray()

    def restore(self) -> None:
        """When the window is first shown."""
        if not self.window.restoreState(self._remembered("docks"), _VERSION):
            self._size_docks()
        QTimer.singleShot(_MAPPING_MS, self.window, self._front_floating_docks)

    def remember(self) -> None:
        self._settings.setValue("geometry", self.window.saveGeometry())
        self._settings.setValue("docks", self.window.saveState(_VERSION))
        self._settings.sync()

    def _arrange(self) -> None:
        docks = self.docks
        for dock in docks.values():
            dock.setFloating(False)
            self.window.removeDockWidget(dock)
        self.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, docks["data"])
        for first, second, direction in (
            ("data", "posterior", _ACROSS),
            ("posterior", "answer", _ACROSS),
            ("data", "priors", _DOWN),
            ("answer", "checks", _DOWN),
            ("posterior", "predictive", _DOWN),
            ("predictive", "trace", _ACROSS),
            ("trace", "histogram", _ACROSS),
        ):
            docks[first].show()
            self.window.splitDockWidget(docks[first], docks[second], direction)
            docks[second].show()

    def _size_docks(self) -> None:
        """Done once the window has a size. Tabs made before then can leave a stray tab bar behind."""
        tabs = ("data", "setup"), ("data", "model"), ("answer", "questions"), ("checks", "formula"), ("checks", "notes")
        for front, behind in tabs:
            self.window.tabifyDockWidget(self.docks[front], self.docks[behind])
            self.docks[behind].show()
            self.docks[front].raise_()
        width, height = self.window.width(), self.window.height()
        sides = max(270, round(0.2 * width)), max(300, round(0.215 * width))
        middle = width - sum(sides) - 14
        for direction, sizes in (
            (_ACROSS, {"priors": sides[0], "posterior": middle, "answer": sides[1]}),
            (_ACROSS, {"predictive": 0.36 * middle, "trace": 0.38 * middle, "histogram": 0.26 * middle - 14}),
            (_DOWN, {"data": 0.4 * height, "priors": 0.46 * height}),
            (_DOWN, {"posterior": 0.5 * height, "predictive": 0.36 * height}),
            (_DOWN, {"answer": 0.61 * height, "checks": 0.25 * height}),
        ):
            self.window.resizeDocks(
                [self.docks[name] for name in sizes], [int(size) for size in sizes.values()], direction
            )
        for name in ("compare", "demonstration"):
            self.window.tabifyDockWidget(self.docks["posterior"], self.docks[name])
            self.docks[name].hide()

    def show_only(self, names: Collection[str]) -> None:
        """A lesson across the top; under it the inputs, the plots and the words, from left to right."""
        window, docks = self.window, self.docks
        for dock in docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        inputs, large, small, words = ([docks[name] for name in part if name in names] for part in _PARTS)
        columns = [column for column in (inputs, large or small, words) if column]
        root = docks["lesson"] if "lesson" in names else columns[0][0]
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, root)
        splits = [(root, column[0], _DOWN) for column in columns[:1] if "lesson" in names]
        splits += [(one[0], other[0], _ACROSS) for one, other in pairwise(columns)]
        splits += [(*pair, _DOWN) for part in (inputs, words, large[:1] + small[:1]) for pair in pairwise(part)]
        splits += [(*pair, _ACROSS) for part in (large, small) for pair in pairwise(part)]
        root.show()
        for first, second, direction in splits:
            window.splitDockWidget(first, second, direction)
            second.show()
        side = 45 * window.fontMetrics().averageCharWidth()
        middle = window.width() - side * (bool(inputs) + bool(words))
        widths = [side if column in (inputs, words) else middle for column in columns]
        window.resizeDocks([column[0] for column in columns], widths, _ACROSS)
        if "lesson" in names:
            window.resizeDocks([root, columns[0][0]], [window.height() // 4, 2 * window.height() // 3], _DOWN)

    def reset(self) -> None:
        self._arrange()
        self._size_docks()

    def _front_floating_docks(self) -> None:
        """One that appeared before this window did is not tied to it, and would stay behind it."""
        for dock in self.docks.values():
            if dock.isFloating() and dock.isVisible():
                dock.hide()
                dock.show()
