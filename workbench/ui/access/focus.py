"""Where Tab and F6 lead, and a ring that shows it."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QChildEvent, QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QLayout, QScrollArea, QTabBar, QToolBar, QWidget

from workbench.ui import theme
from workbench.ui.command import Command

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_BY_KEYS = Qt.WidgetAttribute.WA_KeyboardFocusChange
_Reason = Qt.FocusReason


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`: PySide keeps its wrapper of an item that Qt has deleted, which then corrupts memory."""
    if layout is None:
        return
    inner = (each for each in layout.children() if isinstance(each, QLayout))
    parts: list[QWidget | QLayout] = [*widgets, *inner]
    places = {layout.indexOf(part): part for part in parts}
    for part in (places[place] for place in sorted(places) if place >= 0):
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]


def _stops(widget: QWidget) -> Iterator[QWidget]:
    """In the order of the layout. Qt's own is that of making, which puts each rebuilt control last."""
    if not widget.isVisible() or not widget.isEnabled():
        return
    is_blank = isinstance(widget, QLabel) and not widget.text()
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy() and not is_blank:
        yield widget
    children = [each for each in widget.children() if isinstance(each, QWidget) and not each.isWindow()]
    for child in dict.fromkeys([*_laid_out(widget.layout(), children), *children]):
        yield from _stops(child)


def _give_focus(widget: QWidget, reason: Qt.FocusReason) -> None:
    widget.setFocus(reason)
    around = widget.parentWidget()
    while around:
        if isinstance(around, QScrollArea):
            around.ensureWidgetVisible(widget, 0, 20)
        around = around.parentWidget()


class FocusRing(QWidget):
    """Lies over a control until that loses the focus."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(control.size())
        control.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("data"), 1.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.75, 0.75, -0.75, -0.75), 3, 3)


class Focus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window = window
        qt = QApplication.instance()
        assert isinstance(qt, QApplication)
        qt.focusChanged.connect(self._follow)
        window.installEventFilter(self)

    def commands(self) -> list[Command]:
        return [
            Command("View/Go to", "Next panel", partial(self._next_panel, 1), "F6"),
            Command("View/Go to", "Previous panel", partial(self._next_panel, -1), "Shift+F6"),
            Command("View/Go to", "The panel behind this one", self._panel_behind, "Ctrl+F6"),
        ]

    def tab(self, forward: bool) -> bool:
        """Whether there was anywhere to go."""
        window, now = self.window, self.window.focusWidget()
        bars = [each for each in window.children() if isinstance(each, QToolBar)]
        stacks = [each for each in window.children() if isinstance(each, QTabBar) and _is_in_front(each)]
        docks = [each for each in self._panels() if not each.isFloating()]
        stops: list[QWidget] = []
        for part in (*bars, *sorted((*docks, *stacks), key=_column_order), window.statusBar()):
            found = _panel_stops(part) if isinstance(part, QDockWidget) else list(_stops(part))
            if now and now not in found and part.isAncestorOf(now):
                # What was clicked may be no stop itself.
                found.insert(0, now)
            stops += found
        if stops:
            place = stops.index(now) if now in stops else -int(forward)
            way, reason = (1, _Reason.TabFocusReason) if forward else (-1, _Reason.BacktabFocusReason)
            wanted = stops[(place + way) % len(stops)]
            # Qt also asks when the control with the focus is hidden or disabled, and then nothing should scroll.
            is_gone = now and not (now.isVisible() and now.isEnabled())
            wanted.setFocus() if is_gone else _give_focus(wanted, reason)
        return bool(stops)

    def _panels(self) -> list[QDockWidget]:
        return sorted(filter(_is_in_front, self.window.docks.values()), key=_column_order)

    def _present(self) -> QDockWidget | None:
        now = QApplication.focusWidget()
        return next((dock for dock in self.window.docks.values() if now and dock.isAncestorOf(now)), None)

    def _next_panel(self, way: int) -> None:
        panels, now = [each for each in self._panels() if _panel_stops(each)], self._present()
        if panels:
            _enter(panels[((panels.index(now) if now in panels else -int(way > 0)) + way) % len(panels)])

    def _panel_behind(self) -> None:
        if now := self._present():
            others = self.window.tabifiedDockWidgets(now)
            stack = [
                each for each in self.window.docks.values() if each is now or (each in others and each.isVisible())
            ]
            (wanted := stack[(stack.index(now) + 1) % len(stack)]).raise_()  # type: ignore[arg-type]
            _enter(wanted)

    def _follow(self, _: QWidget | None, now: QWidget | None) -> None:
        if now is None or QApplication.activePopupWidget():
            return
        top = now.window()
        if QApplication.mouseButtons():
            top.setAttribute(_BY_KEYS, False)
        elif top.testAttribute(_BY_KEYS) and now.focusPolicy() & Qt.FocusPolicy.TabFocus:
            FocusRing(now)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt makes the tabs of stacked panels as it needs them.
        if isinstance(event, QChildEvent) and event.polished() and isinstance(tabs := event.child(), QTabBar):
            tabs.setAccessibleName("Stacked panels")
        return False


def _is_in_front(part: QWidget) -> bool:
    return not part.visibleRegion().isEmpty()


def _column_order(part: QWidget) -> tuple[bool, int, int]:
    return part.isWindow(), part.x(), part.y()


def _panel_stops(dock: QDockWidget) -> list[QWidget]:
    """Its content comes before its title bar."""
    return [stop for part in (dock.widget(), dock.titleBarWidget()) if part for stop in _stops(part)]


def _enter(dock: QDockWidget) -> None:
    for first in _panel_stops(dock)[:1]:
        first.activateWindow()
        first.window().setAttribute(_BY_KEYS)
        _give_focus(first, _Reason.ShortcutFocusReason)
