"""Playing cards, drawn from shapes so that no font needs to have the suits."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from workbench.results.figures.marks import RANKS, Cards
from workbench.ui import theme

# Cards look the same in a dark theme.
_PAPER, _EDGE, _BLACK, _RED = "#fffefb", "#8d96a6", "#14181e", "#c8102e"
_NARROWEST, _WIDEST = 0.68, 0.95
"""A card's width, as a share of its height."""
_LEAST_HEIGHT_FOR_PIPS = 100
_CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_PIPS = {
    1: ((0, 0),),
    2: ((0, -1), (0, 1)),
    3: ((0, -1), (0, 0), (0, 1)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}


@cache
def _suit(suit: int) -> QPainterPath:
    """A spade, heart, diamond or club, from -1 to 1 each way."""
    shape, stem = QPainterPath(), QPainterPath()
    if suit == 2:
        shape.addPolygon(QPolygonF([QPointF(*each) for each in ((0, -1), (0.75, 0), (0, 1), (-0.75, 0))]))
        return shape
    if suit == 3:
        shape.setFillRule(Qt.FillRule.WindingFill)
        for x, y in ((0, -0.55), (-0.5, 0.17), (0.5, 0.17)):
            shape.addEllipse(QPointF(x, y), 0.45, 0.45)
    else:
        shape.moveTo(0, 1)
        shape.cubicTo(-1.75, -0.5, -0.4, -1.45, 0, -0.5)
        shape.cubicTo(0.4, -1.45, 1.75, -0.5, 0, 1)
        if suit == 1:
            return shape
        shape = QTransform(1, 0, 0, -0.85, 0, -0.15).map(shape)
    stem.addPolygon(QPolygonF([QPointF(*each) for each in ((0.1, -0.2), (0.1, 0.5), (0.35, 1))]))
    for corner in ((-0.35, 1), (-0.1, 0.5), (-0.1, -0.2)):
        stem.lineTo(*corner)
    # Joined at a large size, since the union flattens curves to about a unit.
    larger = QTransform.fromScale(100, 100)
    return larger.inverted()[0].map(larger.map(shape).united(larger.map(stem)))


def _paint_face(painter: QPainter, card: int, width: int, height: int) -> None:
    (suit, place), font = divmod(card, len(RANKS)), painter.font()
    ink = QColor(_RED if suit in (1, 2) else _BLACK)
    pips = _PIPS.get(place + 1) if height >= _LEAST_HEIGHT_FOR_PIPS else None
    font.setBold(True)
    font.setPixelSize(max(round(0.17 * height if pips else min(0.43 * height, 0.6 * width)), 1))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(_EDGE))
    painter.setBrush(QColor(_PAPER))
    painter.drawRoundedRect(QRectF(0.5, 0.5, width - 1, height - 1), 0.1 * width, 0.1 * width)
    painter.setPen(ink)
    painter.setFont(font)
    painter.save()
    for _ in range(2 if pips else 1):
        painter.drawText(QPointF(0.07 * width, 0.03 * height + 0.9 * font.pixelSize()), RANKS[place])
        painter.setTransform(QTransform(-1, 0, 0, -1, width, height), True)
    painter.restore()
    spots = [(0.5 + 0.15 * x, 0.5 + 0.21 * y) for x, y in pips] if pips else [(0.6, 0.72)]
    size = height * (0.085 if pips and place else 0.2)
    for x, y in spots:
        painter.fillPath(QTransform(size, 0, 0, size, x * width, y * height).map(_suit(suit)), ink)


@lru_cache(maxsize=128)
def _face(card: int, width: int, height: int, ratio: float) -> QPixmap:
    picture = QPixmap(QSize(width, height) * ratio)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        _paint_face(painter, card, width, height)
    return picture


def paint_cards(painter: QPainter, cards: Cards, room: QRectF) -> None:
    rows = -(-len(cards.order) // cards.columns)
    across, down = room.width() / cards.columns, room.height() / rows
    gap = max(0.11 * min(across, down), 3.0)
    width, height = min(across - gap, _WIDEST * (down - gap)), min(down - gap, (across - gap) / _NARROWEST)
    if min(width, height) < 2:
        return
    first = room.center() - QPointF(cards.columns * (width + gap) - gap, rows * (height + gap) - gap) / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for place, card in enumerate(cards.order):
        row, column = divmod(place, cards.columns)
        corner = (first + QPointF(column * (width + gap), row * (height + gap))).toPoint()
        if theme.is_on_paper():
            painter.translate(corner)
            _paint_face(painter, card, int(width), int(height))
            painter.translate(-corner)
        else:
            painter.drawPixmap(corner, _face(card, int(width), int(height), painter.device().devicePixelRatioF()))
        if place in cards.marked:
            painter.setPen(QPen(theme.colour(cards.role), min(max(gap, 4.0), 7.0)))
            painter.setBrush(theme.colour(cards.role, 0.2))
            painter.drawRoundedRect(QRectF(corner, QSize(int(width), int(height))), 0.1 * width, 0.1 * width)
