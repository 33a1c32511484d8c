"""A figure's axes and marks on the screen, and where its units lie in pixels."""

import html
import math
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.results.figures.marks import Figure, Mark
from workbench.results.figures.ticks import placed_ticks, round_ticks
from workbench.results.wording import rounded
from workbench.ui import theme
from workbench.ui.plots.brush import Brush, is_patterned

# The topmost tick's text stands half above its axis, and the outer ones beyond the ends of theirs.
_LEFT, _TOP, _RIGHT, _OVERHANG = 12, 6, 14, 15
_TICK, _TEXT_GAP, _LEAST_BELOW = 4, 3, 24


class _Marks(pg.GraphicsWidget):  # type: ignore[misc]
    """One item for all of a figure's marks. An item for each would cost several times as much in a drag."""

    def __init__(self) -> None:
        super().__init__()
        self.figure, self.overlay = Figure(), list[Mark]()
        self._kept: tuple[tuple[object, ...], QPixmap] | None = None

    def paint(self, painter: QPainter, _: object, screen: QWidget | None = None) -> None:
        marks = self.figure.marks
        patterned = {name: each for name, each in marks.items() if is_patterned(each)}
        if patterned:
            painter.drawPixmap(0, 0, self._backdrop(patterned, painter.device().devicePixelRatioF()))
        self._paint(painter, {name: each for name, each in marks.items() if name not in patterned}, self.overlay)

    def _paint(self, painter: QPainter, marks: dict[str, Mark], overlay: list[Mark]) -> None:
        painter.setFont(theme.panel_font())
        brush = Brush(replace(self.figure, marks=marks), self.rect(), theme.zoom())
        brush.paint(painter, overlay, list(filter(is_patterned, self.figure.marks.values())))

    def _backdrop(self, patterned: dict[str, Mark], ratio: float) -> QPixmap:
        """Dashes are slow to paint, and the curves that have them stand still in a drag."""
        figure, size = self.figure, self.size()
        key = (*patterned.values(), figure.x_range, figure.y_range, size, ratio, theme.is_dark(), theme.zoom())
        if self._kept is None or self._kept[0] != key:
            picture = QPixmap(math.ceil(size.width() * ratio), math.ceil(size.height() * ratio))
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                self._paint(painter, patterned, [])
            self._kept = key, picture
        return self._kept[1]


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Its scene is in its own pixels. Mouse events come to the canvas itself, where a filter can watch them."""

    def __init__(self) -> None:
        self.room = QRectF(0, 0, 1, 1)
        """What the axes enclose."""
        self._laid_for: tuple[object, ...] = ()
        self._axes: dict[str, Any] = {}
        super().__init__()
        self._marks = _Marks()
        self._axes = {side: pg.AxisItem(side, maxTickLength=_TICK) for side in ("bottom", "left")}
        for axis in self._axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 9.0)], autoExpandTextSpace=False)
        for item in (*self._axes.values(), self._marks):
            self.addItem(item)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(120, 70)
        self.setMouseTracking(True)

    def sizeHint(self) -> QSize:
        return QSize(480, 320)

    @property
    def figure(self) -> Figure:
        return self._marks.figure

    def show_figure(self, figure: Figure) -> None:
        self._marks.figure = figure
        self._lay_out()
        self._marks.update()

    def show_overlay(self, overlay: list[Mark]) -> None:
        self._marks.overlay = overlay
        self._marks.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._lay_out()

    def _lay_out(self) -> None:
        # The library sends events before this object is whole.
        if not self._axes or self._laid_for == (frame := self._frame()):
            return
        restyled, self._laid_for = self._laid_for[:2] != frame[:2], frame
        figure, zoom, metrics = self.figure, theme.zoom(), QFontMetrics(theme.panel_font())
        beside, below = 0, max(_LEAST_BELOW, metrics.height() + 7) * figure.x_axis
        if figure.y_label is not None:
            step = float(np.ptp(figure.y_range)) / 8
            texts = [text for _, text in figure.y_ticks] or [rounded(end, step) for end in figure.y_range]
            beside = max(map(metrics.horizontalAdvance, texts)) + 12 + (metrics.height() + 6) * bool(figure.y_label)
        left, top = round(_LEFT * zoom) + beside, round(_TOP * zoom)
        width, height = self.width() - left - round(_RIGHT * zoom), self.height() - top - below
        room = self.room = QRectF(left, top, max(width, 1), max(height, 1))
        self._marks.setGeometry(room)

        bottom, side = self._axes.values()
        if restyled:
            self._restyle()
        bottom.setVisible(figure.x_axis)
        side.setVisible(figure.y_label is not None)
        if side.labelText != (name := html.escape(figure.y_label or "")) or restyled:
            side.setLabel(name or None, color=theme.colour("muted").name())
        bottom.setHeight(below)
        side.setWidth(beside)
        bottom.setGeometry(QRectF(left, room.bottom(), room.width(), below))
        side.setGeometry(QRectF(left - beside, top, beside, room.height()))
        # The ticks are given in pixels, which keeps their digits whatever the figure's units.
        upright = figure.y_ticks or round_ticks(figure.y_range, room.height() / zoom, upright=True)
        side.setRange(0, room.height())
        side.setTicks([placed_ticks(upright, figure.y_range, 0, room.height())])
        bottom.setRange(room.left(), room.right())
        bottom.setTicks([[(x, text if box else "") for x, text, box in self.bottom_ticks()]])

    def _frame(self) -> tuple[object, ...]:
        """All that the axes depend on."""
        figure = self.figure
        across = figure.x_range, figure.x_ticks, figure.x_axis, figure.whole_numbers
        return theme.is_dark(), theme.zoom(), *across, figure.y_range, figure.y_ticks, figure.y_label, self.size()

    def _restyle(self) -> None:
        self.setBackground(theme.colour("panel"))
        for axis in self._axes.values():
            axis.setTickFont(theme.panel_font())
            axis.label.setFont(theme.panel_font())
            axis.setPen(theme.colour("muted"), width=round(theme.zoom()))
            axis.setTextPen(theme.colour("muted"))

    def pixel(self, x: float, y: float) -> QPointF:
        (left, right), (bottom, top), room = self.figure.x_range, self.figure.y_range, self.room
        across, down = (x - left) / (right - left), (top - y) / (top - bottom)
        return room.topLeft() + QPointF(across * room.width(), down * room.height())

    def place(self, pixel: QPointF) -> QPointF:
        """In the figure's own units."""
        (left, right), (bottom, top), room = self.figure.x_range, self.figure.y_range, self.room
        across, down = (pixel.x() - room.left()) / room.width(), (pixel.y() - room.top()) / room.height()
        return QPointF(left + across * (right - left), top - down * (top - bottom))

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
