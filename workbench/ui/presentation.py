"""Presentation mode: the whole screen, large type, locked axes, and only the chosen panels."""

import time
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QFontInfo
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QWidget

from workbench.controller.status import State
from workbench.lessons.panels import PANELS, USUAL_PANELS
from workbench.ui import theme
from workbench.ui.command import Command
from workbench.ui.layout import VERSION
from workbench.ui.widgets import configured

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

# The screen's width and height, in sizes of the type.
_LETTERS = QSize(64, 48)
_MOST_ENLARGED = 8
_WINDOW_MANAGER_MS = 150
_RETURN_SECONDS = 1.5


@dataclass(frozen=True)
class _Before:
    geometry: QByteArray
    place: QRect
    size: QSize
    state: Qt.WindowState
    docks: QByteArray
    shown: set[str]


class Presentation(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.before: _Before | None = None
        self._left: _Before | None = None
        self._back_by, self._filled = 0.0, False
        self._size, self._enlarged = QSize(), 0
        self.curtain = configured(QWidget(window), objectName="curtain", styleSheet="background: black")
        self.curtain.setCursor(Qt.CursorShape.BlankCursor)
        self.curtain.hide()
        window.installEventFilter(self)

    @property
    def active(self) -> bool:
        return self.before is not None

    @property
    def takes_f5(self) -> bool:
        """A clicker's start button sends it. It is not missed where fits start by themselves."""
        return (self.active or self.window.teaching.lesson is not None) and self.window.controller.automatic

    def _start(self) -> None:
        controller = self.window.controller
        controller.update() if controller.status.state is State.PAUSED else self.begin()

    def commands(self) -> list[Command]:
        def active() -> bool:
            return self.active

        def is_chosen(name: str) -> bool:
            return name in (self.window.stage.shown if self.active else self._chosen())

        docks = self.window.docks
        return [
            Command("Lessons", "Present the lesson", self._start, "F5", enabled=lambda: self.takes_f5),
            Command("View", "Present", self.switch, "F11", "mdi6.presentation", starts_group=True),
            *(
                Command(
                    "View/Panels to present",
                    f"Present {docks[name].windowTitle()}",
                    partial(self._switch_panel, name),
                    checked=partial(is_chosen, name),
                )
                for name in PANELS
                if name in docks
            ),
            Command("View", "Refit the axes", self.window.controller.refit_axes, "Ctrl+0"),
            Command("View", "Larger type", partial(self._enlarge, 1), "Ctrl+=", enabled=active),
            Command("View", "Smaller type", partial(self._enlarge, -1), "Ctrl+-", enabled=active),
        ]

    def _chosen(self) -> set[str]:
        """For presenting outside a lesson."""
        return set(str(self.window.settings.value("presented", "")).split()) & {*PANELS} or {*USUAL_PANELS}

    def _switch_panel(self, name: str) -> None:
        stage = self.window.stage
        names = (stage.shown if self.active else self._chosen()) ^ {name}
        if names - {"lesson"}:
            if "lesson" not in names:
                self.window.settings.setValue("presented", " ".join(sorted(names)))
            if self.active:
                stage.show_only(names)

    def show_chosen(self) -> None:
        """A demonstration that is on screen is what there is to present."""
        names, window = self._chosen(), self.window
        showing = window.controller.analysis.showing and not window.demonstration.visibleRegion().isEmpty()
        window.stage.show_only({"demonstration"} if showing and "demonstration" not in names else names)

    def switch(self) -> None:
        self.end() if self.active else self.begin()

    def begin(self, size: QSize | None = None) -> None:
        """With a `size`, as it would be on a screen of that size."""
        if self.active:
            return
        window = self.window
        place = window.normalGeometry() if window.isMaximized() else window.geometry()
        state, docks = window.windowState(), window.saveState(VERSION)
        self.before = _Before(window.saveGeometry(), place, window.size(), state, docks, window.stage.shown)
        if not window.teaching.lesson:
            self.show_chosen()
        if self._left and time.monotonic() < self._back_by and self.before.size != self._left.size:
            # The window manager has not yet brought the window back from the last presentation.
            self.before = self._left
            window.stage.behind = window.stage.behind if window.teaching.lesson else self._left.docks
        self._size = size or window.screen().size()
        self._dress()
        if size:
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.resize(size)
        else:
            window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
            QTimer.singleShot(_WINDOW_MANAGER_MS, self, self._fill_screen)
        # A field would keep some of the clicker's keys for itself.
        window.setFocus()

    def _fill_screen(self) -> None:
        """With no window manager, nobody acts on the request for full screen."""
        screen = self.window.screen().geometry()
        if self.active and self.window.geometry() != screen:
            self.window.windowHandle().setGeometry(screen)
            self._filled = True

    def end(self) -> None:
        before, self.before, window = self.before, None, self.window
        if before is None:
            return
        self.curtain.hide()
        self._dress()
        window.setWindowState(before.state)
        if not before.state & (Qt.WindowState.WindowMaximized | Qt.WindowState.WindowFullScreen):
            window.setGeometry(before.place)
        elif self._filled:
            window.windowHandle().resize(before.size)
        self._left, self._back_by, self._filled = before, time.monotonic() + _RETURN_SECONDS, False
        if not window.teaching.lesson:
            window.stage.strike()
        elif window.stage.shown == before.shown:
            window.stage.restore(before.docks)

    def _dress(self) -> None:
        window, active = self.window, self.active
        for bar in (window.menuBar(), window.statusBar(), *window.findChildren(QToolBar, "tools")):
            bar.setHidden(active)
        for dock in window.docks.values():
            dock.show_buttons(not active)
        # Panels that ask for more than the screen has must not push the window off it.
        window.setMinimumSize(active, active)
        window.controller.axes_locked = active
        self._set_type()
        self.changed.emit()

    def _enlarge(self, by: int) -> None:
        self._enlarged = min(max(self._enlarged + by, -_MOST_ENLARGED // 2), _MOST_ENLARGED)
        self._set_type()

    def _set_type(self) -> None:
        usual = QFontInfo(QApplication.font()).pixelSize()
        pixels = min(self._size.width() // _LETTERS.width(), self._size.height() // _LETTERS.height())
        theme.set_zoom(max(pixels * 1.08**self._enlarged / usual, 1.0) if self.active else 1.0)
        self.window.setStyleSheet(theme.style_sheet())
        if self.active:
            self.window.stage.fit()

    def blank(self) -> None:
        self.curtain.setGeometry(self.window.rect())
        self.curtain.setHidden(self.curtain.isVisible())
        self.curtain.raise_()

    def _offer(self, place: QPoint) -> None:
        """There is no menu bar to choose from."""
        menu = configured(QMenu(self.window), objectName="presenting")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.window.menus.by_path[path].menuAction() for path in ("Lessons", "Analysis", "View")])
        menu.addActions(self.window.menus.by_path["View/Panels to present"].actions())
        menu.insertSeparator(menu.actions()[3])
        self.window.menus.refresh()
        menu.popup(place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent) and self.active:
            self._offer(event.globalPos())
            return True
        if event.type() == QEvent.Type.MouseButtonPress:
            self.curtain.hide()
        return False
