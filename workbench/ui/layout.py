"""Where the window and its panels are: at first, and as the user left them."""

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtWidgets import QMainWindow

from workbench.ui.panels.base import Dock

VERSION = 6
_USUAL_SIZE = QSize(1500, 900)
_MAPPING_MS = 200
_FRAME = QSize(20, 50)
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
        if not self.window.restoreState(self._remembered("docks"), VERSION):
            self._size_docks()
        QTimer.singleShot(_MAPPING_MS, self.window, self._front_floating_docks)

    def remember(self, geometry: QByteArray | None, docks: QByteArray | None) -> None:
        """These are the user's own, where a lesson or a presentation has put them aside."""
        self._settings.setValue("geometry", geometry or self.window.saveGeometry())
        self._settings.setValue("docks", docks or self.window.saveState(VERSION))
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
            (_DOWN, {"answer": 0.57 * height, "checks": 0.29 * height}),
        ):
            self.window.resizeDocks(
                [self.docks[name] for name in sizes], [int(size) for size in sizes.values()], direction
            )
        for name in ("compare", "demonstration"):
            self.window.tabifyDockWidget(self.docks["posterior"], self.docks[name])
            self.docks[name].hide()
        self.window.tabifyDockWidget(self.docks["trace"], self.docks["learning"])
        self.docks["learning"].hide()

    def reset(self) -> None:
        self._arrange()
        self._size_docks()

    def _front_floating_docks(self) -> None:
        """One that appeared before this window did is not tied to it, and would stay behind it."""
        for dock in self.docks.values():
            if dock.isFloating() and dock.isVisible():
                dock.hide()
                dock.show()
