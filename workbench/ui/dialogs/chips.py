"""A board on which chips are piled in bins, by mouse or by keyboard."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.results.wording import rounded
from workbench.ui import theme
from workbench.ui.widgets import configured

BINS, MOST_CHIPS = 10, 10
_MARGIN = 18


class ChipBoard(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="chips", accessibleName="Chips in bins", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(280, 170)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.chips, self._current, self._ends = [0] * BINS, BINS // 2, (0.0, 1.0)
        self._pressed = (0, 0)

    def show_range(self, low: float, high: float) -> None:
        self._ends = low, high
        self.update()

    def clear(self) -> None:
        self.chips = [0] * BINS
        self._pile(self._current, 0)
        self.changed.emit()

    def cell(self, place: int, height: int) -> QRectF:
        """Where the chip at this height, counted from 1, lies."""
        across, up = (self.width() - 2 * _MARGIN) / BINS, (self.height() - self.fontMetrics().height() - 6) / MOST_CHIPS
        return QRectF(_MARGIN + place * across, (MOST_CHIPS - height) * up, across, up)

    def _edge(self, place: int) -> str:
        low, high = self._ends
        text = rounded(low + (high - low) * place / BINS, abs(high - low) / 100)
        return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text

    def _pile(self, place: int, height: int) -> None:
        place, height = min(max(place, 0), BINS - 1), min(max(height, 0), MOST_CHIPS)
        self._current, earlier, self.chips[place] = place, self.chips[place], height
        self.setAccessibleDescription(f"{height} chips from {self._edge(place)} to {self._edge(place + 1)}")
        self.update()
        if height != earlier:
            self.changed.emit()

    def _under(self, point: QPointF) -> tuple[int, int]:
        corner = self.cell(0, MOST_CHIPS)
        place = int((point.x() - _MARGIN) // corner.width())
        return min(max(place, 0), BINS - 1), MOST_CHIPS - int(point.y() // corner.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, height = self._pressed = self._under(event.position())
        # A click on the top chip takes it away.
        self._pile(place, height - (height == self.chips[place]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and (under := self._under(event.position())) != self._pressed:
            self._pressed = under
            self._pile(*under)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, place = event.key(), self._current
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            place = min(max(place + (1 if key == Qt.Key.Key_Right else -1), 0), BINS - 1)
            self._pile(place, self.chips[place])
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._pile(place, self.chips[place] + (1 if key == Qt.Key.Key_Up else -1))
        elif event.text().isdecimal():
            self._pile(place, int(event.text()))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for place, count in enumerate(self.chips):
                empty = "selection" if self.hasFocus() and place == self._current else "ground"
                for height in range(1, MOST_CHIPS + 1):
                    painter.setBrush(theme.colour("prior" if height <= count else empty))
                    painter.drawRoundedRect(self.cell(place, height).adjusted(1.5, 1.5, -1.5, -1.5), 5, 5)
            painter.setPen(theme.colour("muted"))
            metrics = self.fontMetrics()
            widest = max(metrics.horizontalAdvance(self._edge(place)) for place in range(BINS + 1)) + 10
            every = next((step for step in (1, 2, 5) if step * self.cell(0, 0).width() > 1.3 * widest), BINS)
            for place in range(0, BINS + 1, every):
                corner, width = self.cell(place, 0).topLeft(), metrics.horizontalAdvance(self._edge(place))
                left = min(max(corner.x() - width / 2, 0), self.width() - width)
                painter.drawText(QPointF(left, corner.y() + 3 + metrics.ascent()), self._edge(place))
