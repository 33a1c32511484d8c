"""Where a figure's title, axes, marks and caption go on paper."""

import re
from itertools import accumulate, pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption

from workbench.results.figures.marks import Figure, Grid, Label
from workbench.results.figures.ticks import placed_ticks, round_ticks
from workbench.ui import theme
from workbench.ui.plots.brush import Brush, label_width

_TYPE, _TITLE_TYPE = 12, 14
_MARGIN, _GAP, _TICK, _CELL_GAP = 6, 4, 4, 18
_LEAST_PLOT = QSizeF(170, 90)


def paper_font(heading: bool = False, pixels: int = _TYPE) -> QFont:
    """Unhinted and in pixels, so that a text is as wide on every device."""
    font = QFont(QFontInfo(QFont()).family())
    font.setPixelSize(pixels)
    font.setBold(heading)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


class _Paragraph:
    def __init__(self, text: str, width: float, font: QFont) -> None:
        self._font, self._width, self._metrics = font, width, QFontMetricsF(font)
        text, self._lines = re.sub(r"[\s\x00-\x1f]+", " ", text).strip(), list[str]()
        layout, option = QTextLayout(text, font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        # Qt counts in UTF-16.
        units = text.encode("utf-16-le", "replace")
        while text and (line := layout.createLine()).isValid():
            line.setLineWidth(max(width, _TYPE))
            self._lines.append(units[2 * line.textStart() :][: 2 * line.textLength()].decode("utf-16-le").strip())
        layout.endLayout()
        self.height = len(self._lines) * self._metrics.height() + _GAP * bool(text)

    def paint(self, painter: QPainter, left: float, top: float, role: str = "data") -> None:
        painter.setFont(self._font)
        painter.setPen(theme.colour(role))
        for number, line in enumerate(self._lines):
            _write(painter, line, left + self._width / 2, top + number * self._metrics.height(), 0.5)


def _write(painter: QPainter, text: str, x: float, top: float, anchor: float) -> None:
    metrics = QFontMetricsF(painter.font())
    painter.drawText(QPointF(x - anchor * metrics.horizontalAdvance(text), top + metrics.ascent()), text)


class Page:
    def __init__(self, figure: Figure, size: QSizeF) -> None:
        self._figure, self._font = figure, paper_font()
        metrics = QFontMetricsF(self._font)
        self._width_of, self._line = metrics.horizontalAdvance, metrics.height()
        width = size.width() - 2 * _MARGIN
        self._title = _Paragraph(figure.title, width, paper_font(True, _TITLE_TYPE))
        self._caption = _Paragraph(figure.caption, width, self._font)
        self._message = _Paragraph(figure.message, width, self._font)
        top = _MARGIN + self._title.height
        self._body = QRectF(_MARGIN, top, width, size.height() - _MARGIN - self._caption.height - top)
        if figure.message:
            self.fits = self._message.height <= self._body.height() and width > 4 * _TYPE
        else:
            self.fits = self._lay_out_table(figure.grid) if figure.grid else self._lay_out_plot()

    def _lay_out_table(self, grid: Grid) -> bool:
        bold = QFontMetricsF(paper_font(True)).horizontalAdvance
        columns = zip(grid.headers, *grid.rows, strict=True)
        widths = [max([bold(header), *map(self._width_of, cells)]) + _CELL_GAP for header, *cells in columns]
        self._edges = list(accumulate(widths, initial=self._body.center().x() - sum(widths) / 2))
        return sum(widths) <= self._body.width() and (len(grid.rows) + 1) * (self._line + _GAP) <= self._body.height()

    def _lay_out_plot(self) -> bool:
        figure, body, line = self._figure, self._body, self._line
        plot = self._plot = body.adjusted(0, line / 2, 0, -(line + _TICK + _GAP if figure.x_axis else line / 2))
        self._x_label = _Paragraph(figure.x_label, body.width(), self._font)
        plot.setBottom(plot.bottom() - self._x_label.height)
        self._y_label = _Paragraph(figure.y_label or "", plot.height(), self._font)
        self._up, self._across = list[tuple[float, str]](), list[tuple[float, str]]()
        if figure.y_label is not None:
            ticks = figure.y_ticks or round_ticks(figure.y_range, max(plot.height(), 1), upright=True)
            self._up = placed_ticks(ticks, figure.y_range, plot.bottom(), plot.top())
            widest = max((self._width_of(text) for _, text in self._up), default=0)
            plot.setLeft(plot.left() + self._y_label.height + widest + _TICK + _GAP)
        if figure.x_axis:
            ticks = figure.x_ticks or round_ticks(figure.x_range, max(plot.width(), 1), False, figure.whole_numbers)
            # The texts at the ends stand out beyond the axis.
            for x, text in placed_ticks(ticks, figure.x_range, plot.left(), plot.right()):
                half = self._width_of(text) / 2
                plot.setLeft(max(plot.left(), body.left() + half) if x - half < body.left() else plot.left())
                plot.setRight(min(plot.right(), body.right() - half) if x + half > body.right() else plot.right())
            self._across = placed_ticks(ticks, figure.x_range, plot.left(), plot.right())
        labels = [mark for mark in figure.marks.values() if isinstance(mark, Label)]
        widest = max((label_width(each, self._width_of(each.text), 1.0) for each in labels), default=0)
        spans = [(x - self._width_of(text) / 2, x + self._width_of(text) / 2) for x, text in self._across]
        return (
            plot.width() >= max(_LEAST_PLOT.width(), widest)
            and plot.height() >= _LEAST_PLOT.height()
            and all(first[1] + _GAP / 2 <= second[0] for first, second in pairwise(spans))
            and bool(np.all(np.diff([y for y, _ in self._up]) >= 0.85 * line))
        )

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._title.paint(painter, _MARGIN, _MARGIN)
        self._caption.paint(painter, _MARGIN, self._body.bottom() + _GAP, "muted")
        if self._figure.message:
            self._message.paint(painter, _MARGIN, self._body.center().y() - self._message.height / 2, "muted")
        elif self._figure.grid:
            self._paint_table(painter, self._figure.grid)
        else:
            self._paint_axes(painter)
            painter.translate(self._plot.topLeft())
            Brush(self._figure, QRectF(QPointF(), self._plot.size())).paint(painter)

    def _paint_table(self, painter: QPainter, grid: Grid) -> None:
        top, edges, step = self._body.top(), self._edges, self._line + _GAP
        painter.setPen(theme.colour("data"))
        painter.drawLine(QLineF(edges[0], top + step - _GAP / 2, edges[-1], top + step - _GAP / 2))
        for number, cells in enumerate((grid.headers, *grid.rows)):
            painter.setFont(paper_font(heading=not number))
            for place, text in enumerate(cells):
                x = edges[place + 1] - _GAP if place else edges[0] + _GAP
                _write(painter, text, x, top + number * step, float(place > 0))

    def _paint_axes(self, painter: QPainter) -> None:
        plot, body = self._plot, self._body
        # A label of one line is centred on the axis, if it can be.
        spare = max(body.width() - self._width_of(self._figure.x_label), 0) / 2
        shift = min(plot.center().x() - body.center().x(), spare)
        self._x_label.paint(painter, body.left() + shift, body.bottom() - self._x_label.height + _GAP)
        painter.save()
        painter.translate(body.left(), plot.bottom())
        painter.rotate(-90)
        self._y_label.paint(painter, 0, 0)
        painter.restore()
        painter.setFont(self._font)
        painter.setPen(QPen(theme.colour("muted"), 1, c=Qt.PenCapStyle.SquareCap))
        if self._figure.x_axis:
            painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        if self._figure.y_label is not None:
            painter.drawLine(plot.bottomLeft(), plot.topLeft())
        for x, text in self._across:
            painter.drawLine(QLineF(x, plot.bottom(), x, plot.bottom() + _TICK))
            _write(painter, text, x, plot.bottom() + _TICK + _GAP / 2, 0.5)
        for y, text in self._up:
            painter.drawLine(QLineF(plot.left() - _TICK, y, plot.left(), y))
            _write(painter, text, plot.left() - _TICK - _GAP, y - self._line / 2, 1.0)
