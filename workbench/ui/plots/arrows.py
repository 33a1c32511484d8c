"""The arrow keys, as a way to drag on a plot."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent

from workbench.ui.plots.plot import Plot

_WAYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_SMALL, _LARGE = 0.01, 0.1


class Arrows(QObject):
    pressed = Signal(float, float)
    """A step across and up, in the figure's own units."""
    released = Signal()
    focus_changed = Signal()

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            self.released.emit()
            self.focus_changed.emit()
        if not isinstance(event, QKeyEvent) or event.key() not in _WAYS or not self._plot.hasFocus():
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
