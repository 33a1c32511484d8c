"""A report's blocks as strips across the page, between which a page may end."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtSvg import QSvgRenderer

from workbench.reports import description as page
from workbench.reports.description import WIDTH, Block, Formula, Heading, Paragraph, Picture, Table, caption_of
from workbench.reports.tables import PADDING, column_widths, right_aligned
from workbench.results.answer import Sentence
from workbench.ui.plots.rendering import paint_figure

_LEADING = 1.3
_KEPT_WHOLE = 330
_UNBROKEN_LINES = 10


@dataclass(frozen=True)
class Strip:
    height: float
    paint: Callable[[QPainter], None]
    """With its top left corner at the origin."""
    above: float = 0.0
    """Room before it, except at the top of a page."""
    keeps: bool = False
    """Whether it stays on one page with the next."""
    header: Strip | None = None
    """What to repeat over it at the top of a page."""


def _font(size: int, bold: bool = False) -> QFont:
    font = QFont(["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"])
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class Text:
    """Plain words, wrapped to a width."""

    def __init__(
        self,
        words: Sentence,
        size: int,
        width: float = WIDTH,
        colour: str = page.INK,
        accent: str = "",
        alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    ) -> None:
        self._layout = layout = QTextLayout(str(words).replace("\n", "\u2028").replace("\t", " "), _font(size))
        self._colour, self.step = QColor(f"#{colour}"), _LEADING * size
        option, bold, look = QTextOption(alignment), QTextLayout.FormatRange(), QTextCharFormat()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        if re.search("[a-z]", str(words)):
            # An English sentence may start with a name in Arabic or Hebrew.
            option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        look.setFontWeight(QFont.Weight.Bold)
        look.setForeground(QColor(f"#{accent or colour}"))
        bold.start, bold.length, bold.format = _units(words.before), _units(words.estimate), look
        layout.setTextOption(option)
        layout.setFormats([bold])
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            # A letter from another font must not move the baseline.
            line.setPosition(QPointF(0, size - line.ascent()))
        layout.endLayout()
        self.lines = layout.lineCount()

    def paint_line(self, line: int, left: float, painter: QPainter, top: float = 0.0) -> None:
        painter.setPen(self._colour)
        self._layout.lineAt(line).draw(painter, QPointF(left, top))

    def paint(self, painter: QPainter, left: float, top: float) -> None:
        for line in range(self.lines):
            self.paint_line(line, left, painter, top + line * self.step)

    def strips(self, above: float, keeps: bool = False, whole: bool = False, left: float = 0.0) -> list[Strip]:
        """No first or last line is left alone on a page."""
        last = self.lines - 1
        return [
            Strip(
                self.step,
                partial(self.paint_line, line, left),
                above * (line == 0),
                keeps if line == last else whole or line in (0, last - 1),
            )
            for line in range(self.lines)
        ]


def _rule(painter: QPainter, y: float, width: float, colour: str) -> None:
    painter.setPen(QPen(QColor(f"#{colour}"), 0.7))
    painter.drawLine(QLineF(0, y, width, y))


def _tinted(strip: Strip, top: float, bottom: float) -> Strip:
    height = top + strip.height + bottom

    def paint(painter: QPainter) -> None:
        # Strips overlap a little, or a viewer would show a seam between them.
        reach = QRectF(0, 0, WIDTH, height + (not bottom))
        painter.fillRect(reach, QColor(f"#{page.WARNING_GROUND}"))
        painter.fillRect(QRectF(0, 0, 3, reach.height()), QColor(f"#{page.WARNING}"))
        painter.translate(0, top)
        strip.paint(painter)

    return replace(strip, height=height, paint=paint)


def _paragraph(block: Paragraph) -> list[Strip]:
    words, size = block.words, page.TYPE_SIZES[block.look]
    match block.look:
        case "title":
            return Text(Sentence("", str(words)), size).strips(0, True)
        case "subtitle":
            rule = Strip(4, lambda painter: _rule(painter, 0, WIDTH, page.RULE), 6, True)
            return [*Text(words, size, colour=page.MUTED).strips(2, True), rule]
        case "warning":
            lines = Text(words, size, WIDTH - 24).strips(8, whole=True, left=13)
            return [_tinted(each, 5 * (each is lines[0]), 5 * (each is lines[-1])) for each in lines]
        case "item":
            first, *rest = Text(words, size, WIDTH - 18).strips(5, left=18)

            def paint(painter: QPainter) -> None:
                Text(Sentence("•"), size).paint(painter, 4, 0)
                first.paint(painter)

            return [replace(first, paint=paint), *rest]
    text = Text(words, size, accent=page.ACCENT * (block.look == "answer"))
    return text.strips(8, block.introduces, text.lines <= _UNBROKEN_LINES)


def _table(table: Table) -> Iterator[Strip]:
    widths = column_widths(table, QFontMetricsF(_font(page.TABLE_SIZE, True)).horizontalAdvance)
    sides = [Qt.AlignmentFlag.AlignRight if each else Qt.AlignmentFlag.AlignLeft for each in right_aligned(table)]

    def row(cells: tuple[str, ...], is_header: bool, is_last: bool) -> Strip:
        texts = [
            Text(
                Sentence("", cell) if is_header else Sentence(cell),
                page.TABLE_SIZE,
                width - 2 * PADDING,
                alignment=side,
            )
            for cell, width, side in zip(cells, widths, sides, strict=True)
        ]
        height = max(each.lines * each.step for each in texts) + 6

        def paint(painter: QPainter) -> None:
            for text, left in zip(texts, accumulate(widths, initial=PADDING), strict=False):
                text.paint(painter, left, 3)
            for y in (0, height) if is_header else (height,):
                _rule(painter, y, sum(widths), page.INK if is_header or is_last else page.RULE)

        return Strip(height, paint)

    header, count = replace(row(table.grid.headers, True, False), above=4, keeps=True), len(table.grid.rows)
    rows = [row(cells, False, place == count - 1) for place, cells in enumerate(table.grid.rows)]
    whole = sum(each.height for each in rows) <= _KEPT_WHOLE
    yield from Text(caption_of(table), page.TABLE_SIZE).strips(14, True, True)
    yield header
    for place, strip in enumerate(rows):
        keeps = bool(table.note) if place == count - 1 else whole or place < 2 or place >= count - 3
        yield replace(strip, keeps=keeps, header=header)
    if table.note:
        yield from Text(Sentence(table.note), page.TABLE_SIZE, colour=page.MUTED).strips(4, whole=True)


def paint_formula(formula: Formula, painter: QPainter) -> None:
    QSvgRenderer(formula.svg).render(painter, QRectF(0, 0, formula.width, formula.height))


def strips_of(block: Block) -> list[Strip]:
    match block:
        case Heading(text, level):
            colour = page.ACCENT if level == 1 else page.INK
            return Text(Sentence("", text), page.HEADING_SIZES[level], colour=colour).strips(24 - 4 * level, True, True)
        case Paragraph():
            return _paragraph(block)
        case Formula():
            return [Strip(block.height, partial(paint_formula, block), 4, block.continues)]
        case Picture(figure, height):
            drawn = Strip(height, lambda painter: paint_figure(painter, figure, QRectF(0, 0, WIDTH, height)), 12, True)
            return [drawn, *Text(caption_of(block), page.TABLE_SIZE).strips(4, whole=True)]
    return list(_table(block))
