"""A widget that draws any figure. Items are kept from frame to frame, so a drag only changes their numbers."""

import html
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QVBoxLayout, QWidget

from workbench.results.figures.marks import Figure, Mark
from workbench.results.figures.ticks import tick_step
from workbench.results.wording import rounded
from workbench.ui import theme
from workbench.ui.plots.grid import GridView
from workbench.ui.plots.painting import Painting, faults_reported
from workbench.ui.widgets import ShortenedLine, configured, label

_TEXT_GAP = 3


class _Axis(pg.AxisItem):  # type: ignore[misc]
    whole_numbers = False

    def paint(self, *arguments: object) -> None:
        with faults_reported():
            super().paint(*arguments)

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        if not high > low or not pixels > 0:
            return []
        return [(tick_step((low, high), pixels / theme.zoom(), self.orientation == "left", self.whole_numbers), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [rounded(value, spacing) for value in values]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """A text that would run into the one before it is left out."""
        specs = super().generateDrawSpecs(painter)
        if specs and self.orientation == "bottom":
            texts, reach = sorted(specs[2], key=lambda each: each[0].left()), -np.inf
            specs[2].clear()
            for each in texts:
                if each[0].left() >= reach:
                    specs[2].append(each)
                    reach = each[0].right() + _TEXT_GAP
        return specs


class _Caption(QWidget):
    """A label outside any layout, so that new figures in it do not lay the whole window out afresh."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._label = label(look="muted", name=name, wraps=True)
        self._label.setParent(self)
        self._label.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)

    def say(self, text: str) -> None:
        self._label.setText(text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            # The label is told of the new type after this widget is.
            QTimer.singleShot(0, self, self._fit)

    def _fit(self) -> None:
        height = self._label.heightForWidth(self.width()) if self._label.text() else 0
        self.setFixedHeight(height)
        self._label.resize(self.width(), height)


class Plot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=f"{name.capitalize()} plot")
        self.axes = {side: _Axis(side, maxTickLength=4) for side in ("bottom", "left")}
        self.view = pg.PlotWidget(axisItems=self.axes, enableMenu=False)
        self.view.setMinimumSize(120, 70)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.view.hideButtons()
        self.box = self.view.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        for axis in self.axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 1.0)])

        self.x_label, self.caption = ShortenedLine(f"{name} axis"), _Caption(f"{name} caption")
        self.message = label(look="muted", name=f"{name} message", wraps=True)
        for each in (self.x_label, self.message):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title = label(look="heading", name=f"{name} title", wraps=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title.hide()
        self.notes: list[Mark] = []
        """What is drawn over the figure, and leaves the program with it."""
        self._name = name
        self._table: GridView | None = None
        drawing = QWidget()
        column = self._column = QVBoxLayout(drawing)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        column.addWidget(self.title)
        column.addWidget(self.view, 1)
        column.addWidget(self.x_label)
        column.addWidget(self.caption)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(drawing)
        self._pages.addWidget(self.message)

        self.painting = Painting(self.box)
        self.figure = Figure(message="…")
        self._styled: tuple[bool, float] | None = None
        self._restyle()

    def show_figure(self, figure: Figure) -> None:
        if figure is self.figure:
            return
        earlier, self.figure = self.figure, figure
        self._pages.setCurrentIndex(bool(figure.message))
        self.message.setText(figure.message)
        if figure.message:
            return
        if figure.grid and self._table is None:
            self._column.insertWidget(1, table := GridView(self._name), 1)
            self._table = table
        if self._table:
            self._table.setVisible(figure.grid is not None)
            self.view.setVisible(figure.grid is None)
            self.x_label.setVisible(figure.grid is None)
            if figure.grid:
                self._table.show_grid(figure.grid)
        if earlier.message or _frame(earlier) != _frame(figure):
            self._set_frame(figure)
        self.title.setText(figure.title)
        self.title.setVisible(bool(figure.title))
        self.caption.say(figure.caption)
        self.painting.figure = figure
        self.painting.update()

    @property
    def whole_figure(self) -> Figure:
        notes = {f"question {number}": mark for number, mark in enumerate(self.notes)}
        return replace(self.figure, marks={**self.figure.marks, **notes})

    def place(self, pixel: QPointF) -> QPointF:
        """In the figure's own units."""
        return QPointF(self.box.mapSceneToView(self.view.viewportTransform().inverted()[0].map(pixel)))

    def _set_frame(self, figure: Figure) -> None:
        self.axes["bottom"].whole_numbers = figure.whole_numbers
        self.box.setRange(xRange=figure.x_range, yRange=figure.y_range, padding=0)
        self.x_label.setText(figure.x_label)
        self.axes["bottom"].setVisible(figure.x_axis)
        self.axes["bottom"].setHeight(None if figure.x_axis else 0)
        self.axes["bottom"].setTicks([list(figure.x_ticks)] if figure.x_ticks else None)
        left = self.axes["left"]
        left.setVisible(figure.y_label is not None)
        left.setTicks([list(figure.y_ticks)] if figure.y_ticks else None)
        left.setLabel(html.escape(figure.y_label or "") or None, color=theme.colour("muted").name())
        # The library measures its tick texts only as it paints them, which is too late for this frame.
        texts = [text for _, text in figure.y_ticks] or left.tickStrings(
            list(figure.y_range), 1, np.ptp(figure.y_range) / 8
        )
        metrics = QFontMetrics(theme.panel_font())
        width = max(map(metrics.horizontalAdvance, texts)) + 12 + (metrics.height() + 6) * bool(figure.y_label)
        left.setWidth(0 if figure.y_label is None else width)
        self.setAccessibleDescription(f"{figure.x_label}. {figure.caption}")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        if self._styled == (style := (theme.is_dark(), theme.zoom())):
            return
        self._styled, font = style, theme.panel_font()
        # The topmost tick's text stands half above the axis.
        self.view.getPlotItem().layout.setContentsMargins(*(each * theme.zoom() for each in (12, 6, 14, 0)))
        self.axes["bottom"].setHeight(QFontMetrics(font).height() + 7)
        self.view.setBackground(theme.colour("panel"))
        for axis in self.axes.values():
            axis.setTickFont(font)
            axis.label.setFont(font)
            axis.setPen(theme.colour("muted"), width=round(theme.zoom()))
            axis.setTextPen(theme.colour("muted"))
        self._set_frame(self.figure)


def _frame(figure: Figure) -> tuple[object, ...]:
    return (
        figure.x_range,
        figure.y_range,
        figure.x_label,
        figure.y_label,
        figure.x_ticks,
        figure.y_ticks,
        figure.whole_numbers,
        figure.x_axis,
    )
