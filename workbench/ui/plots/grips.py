"""Things on a plot that the user can drag."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from workbench.results.figures.marks import Dots, Label, Line, Mark, segments
from workbench.ui import theme
from workbench.ui.plots.arrows import Arrows
from workbench.ui.plots.plot import Plot
from workbench.ui.widgets import announce

_REACH = 11
_HINT = "← → move it, ↑ ↓ choose another"


@dataclass(frozen=True)
class Grip:
    kind: str
    number: int
    x: float
    y: float | None = None
    """None for a vertical line, which can be taken anywhere along its length."""


class Grips(QObject):
    """Draws the grips, and turns the mouse and the arrow keys into their movements."""

    taken = Signal(object)
    moved = Signal(object, float)
    released = Signal(object)
    finished = Signal()
    """The button is up, whatever it did."""
    clicked = Signal(float, float)
    stepped = Signal(int)
    """Rows down, by the keys, where there is no grip."""
    swept = Signal(float, float)
    """A range, dragged across the open plot."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self.plot, self.grips = plot, list[Grip]()
        self._held: Grip | None = None
        self._pressed: QPointF | None = None
        self._offset, self._sweeping = 0.0, False
        self._chosen, self._note, self._keyed = 0, "", 0.0
        arrows = self._arrows = Arrows(plot)
        arrows.pressed.connect(self._nudge)
        arrows.released.connect(self._let_go)
        arrows.focus_changed.connect(lambda: self.show(self.grips, self._note))
        plot.view.installEventFilter(self)

    def show(self, grips: list[Grip], note: str = "") -> None:
        self.grips, self._note = grips, note
        dots = np.array([(each.x, each.y) for each in grips if each.y is not None]).reshape(-1, 2)
        (left, right), top = self.plot.figure.x_range, self.plot.figure.y_range[1]
        lines = np.array([each.x for each in grips if each.y is None and left <= each.x <= right])
        overlay: list[Mark] = [Line(*segments(lines, 0.0, lines, top), "muted", "dotted", in_pairs=True)]
        if len(lines):
            # With two lines, the side that has the more room.
            on_the_left = lines[0] - left > right - lines[-1]
            overlay.append(Label(lines[0 if on_the_left else -1], top, note, "muted", (float(on_the_left), 0.0)))
        self.plot.notes = overlay
        overlay = [*overlay, Dots(dots[:, 0], dots[:, 1], "prior", 14, hollow=True)]
        if grips and self._arrows.engaged:
            grip = grips[self._chosen % len(grips)]
            x, y = np.clip([grip.x], left, right), np.array([top / 2 if grip.y is None else grip.y])
            overlay += [Dots(x, y, "data", 7), Label(right, top, _HINT, "muted", (1.0, -0.8))]
        self.plot.view.show_overlay(overlay)

    def _nudge(self, across: float, up: float) -> None:
        """A key that is held down makes one drag."""
        if up and not self.grips:
            self.stepped.emit(-int(np.sign(up)))
        elif up:
            self._let_go()
            self._chosen = (self._chosen - int(np.sign(up))) % len(self.grips)
            self.show(self.grips, self._note)
            grip = self.grips[self._chosen]
            announce(self.plot, f"{grip.kind} handle {grip.number + 1}, at {grip.x:.4g}")
        elif self.grips and self._pressed is None:
            if self._held is None:
                self._held = self.grips[self._chosen % len(self.grips)]
                self._keyed = self._held.x
                self.taken.emit(self._held)
            self._keyed += across
            self.moved.emit(self._held, self._keyed)

    def _let_go(self) -> None:
        if self._pressed is None and (held := self._held):
            # The next key may come before the next figure does.
            same = held.kind, held.number
            self.grips = [replace(it, x=self._keyed) if (it.kind, it.number) == same else it for it in self.grips]
            self._release(QPointF())

    def _near(self, pixel: QPointF) -> Grip | None:
        def distance(grip: Grip) -> float:
            away = self.plot.view.pixel(grip.x, grip.y or 0.0) - pixel
            # A handle wins over a line that runs through it.
            return abs(away.x()) + _REACH / 2 if grip.y is None else away.manhattanLength() * 0.75

        return min((grip for grip in self.grips if distance(grip) <= _REACH * theme.zoom()), key=distance, default=None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        handlers: dict[QEvent.Type, Callable[[QPointF], None]] = {
            QEvent.Type.MouseButtonPress: self._press,
            QEvent.Type.MouseButtonDblClick: self._press,
            QEvent.Type.MouseMove: self._move,
            QEvent.Type.MouseButtonRelease: self._release,
        }
        if not isinstance(event, QMouseEvent) or event.type() not in handlers:
            return False
        if event.type() == QEvent.Type.MouseMove or event.button() == Qt.MouseButton.LeftButton:
            handlers[event.type()](event.position())
        return True

    def _press(self, pixel: QPointF) -> None:
        self._pressed, self._held, self._sweeping = pixel, self._near(pixel), False
        if self._held:
            self._offset = self._held.x - self.plot.view.place(pixel).x()
            self.taken.emit(self._held)

    def _move(self, pixel: QPointF) -> None:
        if self._held and self._pressed is not None:
            self.moved.emit(self._held, self.plot.view.place(pixel).x() + self._offset)
        elif self._pressed is None:
            shape = Qt.CursorShape.SizeHorCursor if self._near(pixel) else Qt.CursorShape.ArrowCursor
            self.plot.view.setCursor(shape)
        elif self._sweeping or abs(pixel.x() - self._pressed.x()) > _REACH / 2:
            self._sweeping = True
            self.swept.emit(*sorted(self.plot.view.place(end).x() for end in (self._pressed, pixel)))

    def _release(self, pixel: QPointF) -> None:
        held, self._held, self._pressed = self._held, None, None
        if held:
            self.released.emit(held)
        elif not self._sweeping:
            self.clicked.emit(self.plot.view.place(pixel).x(), self.plot.view.place(pixel).y())
        self.finished.emit()
