"""A figure's axes and marks on the screen, and where its units lie in pixels."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.results.figures.marks import Figure, Mark
from workbench.results.figures.ticks import placed_ticks, round_ticks
from workbench.results.wording import rounded
from workbench.ui import theme
from workbench.ui.plots.brush import Brush, is_patterned

# The topmost tick's text stands half above its axis, and the outer ones beyond the ends of theirs.
_LEFT, _TOP, _RIGHT, _OVERHANG = 12, 6, 14, 15
_TICK, _TEXT_GAP, _LEAST_BELOW = 4, 3, 24


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figure, self.overlay = Figure(), list[Mark]()
        self._measured: tuple[tuple[object, ...], QRectF] | None = None
        self._kept: tuple[tuple[object, ...], QPixmap] | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 70)
        self.setMouseTracking(True)

    def sizeHint(self) -> QSize:
        return QSize(480, 320)

    @property
    def _frame(self) -> tuple[object, ...]:
        """All that the axes depend on."""
        figure = self.figure
        across = figure.x_range, figure.x_ticks, figure.x_axis, figure.whole_numbers
        return *across, figure.y_range, figure.y_ticks, figure.y_label, self.size(), theme.zoom()

    @property
    def room(self) -> QRectF:
        """What the axes enclose."""
        if self._measured is None or self._measured[0] != self._frame:
            figure, zoom, metrics = self.figure, theme.zoom(), QFontMetrics(theme.panel_font())
            beside, below = 0, max(_LEAST_BELOW, metrics.height() + 7) * figure.x_axis
            if figure.y_label is not None:
                step = float(np.ptp(figure.y_range)) / 8
                texts = [text for _, text in figure.y_ticks] or [rounded(end, step) for end in figure.y_range]
                beside = max(map(metrics.horizontalAdvance, texts)) + 12 + (metrics.height() + 6) * bool(figure.y_label)
            left, top = round(_LEFT * zoom) + beside, round(_TOP * zoom)
            width, height = self.width() - left - round(_RIGHT * zoom), self.height() - top - below
            self._measured = self._frame, QRectF(left, top, max(width, 1), max(height, 1))
        return self._measured[1]

    def pixel(self, x: float, y: float) -> QPointF:
        (left, right), (bottom, top), room = self.figure.x_range, self.figure.y_range, self.room
        across, down = (x - left) / (right - left), (top - y) / (top - bottom)
        return room.topLeft() + QPointF(across * room.width(), down * room.height())

    def place(self, pixel: QPointF) -> QPointF:
        """In the figure's own units."""
        (left, right), (bottom, top), room = self.figure.x_range, self.figure.y_range, self.room
        across, down = (pixel.x() - room.left()) / room.width(), (pixel.y() - room.top()) / room.height()
        return QPointF(left + across * (right - left), top - down * (top - bottom))

    def paintEvent(self, event: QPaintEvent) -> None:
        marks = self.figure.marks
        patterned = {name: each for name, each in marks.items() if is_patterned(each)}
        others = {name: each for name, each in marks.items() if name not in patterned}
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop(patterned))
            self._paint_marks(painter, others, self.overlay)

    def _paint_marks(self, painter: QPainter, marks: dict[str, Mark], overlay: list[Mark]) -> None:
        room = self.room
        painter.setFont(theme.panel_font())
        painter.translate(room.topLeft())
        brush = Brush(replace(self.figure, marks=marks), QRectF(QPointF(), room.size()), theme.zoom())
        brush.paint(painter, overlay, list(filter(is_patterned, self.figure.marks.values())))

    def _backdrop(self, patterned: dict[str, Mark]) -> QPixmap:
        """The axes and the dashed curves, which are slow to paint and stand still in a drag."""
        ratio = self.devicePixelRatioF()
        key = (*self._frame, *patterned.values(), ratio, theme.is_dark())
        if self._kept is None or self._kept[0] != key:
            picture = QPixmap(math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))
            picture.setDevicePixelRatio(ratio)
            picture.fill(theme.colour("panel"))
            with QPainter(picture) as painter:
                painter.setFont(theme.panel_font())
                painter.setPen(QPen(theme.colour("muted"), round(theme.zoom())))
                if self.figure.x_axis:
                    self._paint_bottom_axis(painter)
                if self.figure.y_label is not None:
                    self._paint_left_axis(painter, self.figure.y_label)
                self._paint_marks(painter, patterned, [])
            self._kept = key, picture
        return self._kept[1]

    def bottom_ticks(self) -> list[tuple[float, str, QRectF | None]]:
        """Each tick's pixel, its text and that text's box. One that would run into the last has no box."""
        figure, room, metrics = self.figure, self.room, QFontMetrics(theme.panel_font())
        ticks = figure.x_ticks or round_ticks(figure.x_range, room.width() / theme.zoom(), False, figure.whole_numbers)
        found, reach = [], room.left() - _OVERHANG
        for x, text in placed_ticks(ticks, figure.x_range, room.left(), room.right()):
            width = metrics.horizontalAdvance(text)
            box = QRectF(x - width / 2, room.bottom() + _TICK + 2, width, metrics.height())
            fits = box.left() >= reach and box.right() <= room.right() + _OVERHANG
            reach = box.right() + _TEXT_GAP if fits else reach
            found.append((x, text, box if fits else None))
        return found

    def _paint_bottom_axis(self, painter: QPainter) -> None:
        room = self.room
        painter.drawLine(QLineF(room.left() - 1, room.bottom() + 1, room.right() + 1, room.bottom() + 1))
        for x, text, box in self.bottom_ticks():
            painter.drawLine(QLineF(x, room.bottom(), x, room.bottom() + _TICK))
            if box is not None:
                painter.drawText(QPointF(box.left(), box.top() + painter.fontMetrics().ascent()), text)

    def _paint_left_axis(self, painter: QPainter, name: str) -> None:
        figure, room, metrics = self.figure, self.room, painter.fontMetrics()
        painter.drawLine(QLineF(room.left() - 1, room.top() - 1, room.left() - 1, room.bottom() + 1))
        ticks = figure.y_ticks or round_ticks(figure.y_range, room.height() / theme.zoom(), upright=True)
        for y, text in placed_ticks(ticks, figure.y_range, room.bottom(), room.top()):
            painter.drawLine(QLineF(room.left() - _TICK, y, room.left(), y))
            start = room.left() - _TICK - 5 - metrics.horizontalAdvance(text)
            painter.drawText(QPointF(start, y + metrics.ascent() - metrics.height() / 2), text)
        painter.save()
        painter.translate(round(_LEFT * theme.zoom()) - 1, room.center().y())
        painter.rotate(-90)
        painter.drawText(QPointF(-metrics.horizontalAdvance(name) / 2, metrics.ascent()), name)
        painter.restore()
