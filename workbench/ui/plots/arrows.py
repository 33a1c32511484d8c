"""The arrow keys, as a way to drag on a plot."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent

from workbench.ui.plots.plot import Plot
from workbench.ui.widgets import BY_KEYS

_WAYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_INTERRUPTIONS = Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason
_SMALL, _LARGE = 0.01, 0.1


class Arrows(QObject):
    pressed = Signal(float, float)
    """A step across and up, in the figure's own units."""
    released = Signal()
    focus_changed = Signal()

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot, self._was_sought = plot, False
        plot.installEventFilter(self)

    @property
    def engaged(self) -> bool:
        """A plot that has only inherited the focus must not take a presenter's clicks for drags."""
        return self._was_sought and self._plot.hasFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            if event.reason() not in _INTERRUPTIONS:
                self._was_sought = event.gotFocus() and event.reason() in BY_KEYS
            self.released.emit()
            self.focus_changed.emit()
        if not isinstance(event, QKeyEvent) or event.key() not in _WAYS or not self.engaged:
            return False
        if event.type() == QEvent.Type.KeyPress:
            figure, (across, up) = self._plot.figure, _WAYS[event.key()]
            (left, right), (bottom, top) = figure.x_range, figure.y_range
            share = _LARGE if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _SMALL
            self.pressed.emit(share * across * (right - left), share * up * (top - bottom))
        elif event.type() == QEvent.Type.KeyRelease and not event.isAutoRepeat():
            self.released.emit()
        # This also keeps them from a presentation's shortcuts.
        event.accept()
        return True
