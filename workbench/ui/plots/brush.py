"""Paint a figure's marks, on the screen or on paper."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from workbench.expressions.operations import Array
from workbench.results.figures.marks import Area, Cards, Dots, Figure, Label, Line, Mark, Tiles
from workbench.ui import theme
from workbench.ui.plots.cards import paint_cards
from workbench.ui.plots.dodging import boxes_around, clear_of_curves, clear_of_labels

# A jagged trace is hundreds of times slower to draw at any width but one device pixel, which 0 stands for.
_WIDTHS = {"curve": 2.2, "dashed": 1.7, "dotted": 1.2, "thin": 1.4, "hair": 0, "bar": 4.5, "printed hair": 0.6}
_DASHES = {"dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
_PATTERNS = {
    "long": (9, 3),
    "dots": (1.5, 2),
    "dash dot": (7, 2, 1.5, 2),
    "short": (3.5, 3.5),
    "dash dot dot": (6, 2, 1.5, 2, 1.5, 2),
    "long short": (11, 2, 3.5, 2),
}
_PATTERN_WIDTH, _SWATCH = 1.4, 30
_FAR_OUTSIDE, _PIECE = 3000, 12
_STRAY_PIXELS = 0.12
_SMOOTH = QPainter.RenderHint.Antialiasing


@lru_cache(maxsize=64)
def _pen(colour: int, style: str, zoom: float) -> QPen:
    width = zoom * _WIDTHS.get(style, _PATTERN_WIDTH)
    made = QPen(QColor.fromRgba(colour), width, _DASHES.get(style, Qt.PenStyle.SolidLine))
    if style in _PATTERNS:
        made.setDashPattern(_PATTERNS[style])
    made.setCapStyle(Qt.PenCapStyle.RoundCap if style == "bar" else Qt.PenCapStyle.FlatCap)
    return made


def _polygon(points: Array) -> QPolygonF:
    """Filled through its memory, since a call for each point would be slow."""
    made = QPolygonF()
    made.resize(len(points))
    if len(points):
        memory: Any = VoidPtr(made.data(), 16 * len(points), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory).reshape(-1, 2)[:] = points
    return made


def is_patterned(mark: Mark) -> bool:
    return isinstance(mark, Line) and mark.style in _PATTERNS


class Brush:
    """Paints a figure's marks into a rectangle at the origin."""

    def __init__(self, figure: Figure, room: QRectF, zoom: float = 1.0) -> None:
        self.figure, self._room, self._zoom = figure, room, zoom
        self._on_paper = theme.is_on_paper()

    def pixels(self, x: Array, y: Array) -> Array:
        (left, right), (bottom, top) = self.figure.x_range, self.figure.y_range
        points = np.empty((len(x), 2))
        points[:, 0] = (x - left) * (self._room.width() / (right - left))
        points[:, 1] = (top - y) * (self._room.height() / (top - bottom))
        return np.asarray(np.minimum(np.maximum(points, -_FAR_OUTSIDE), self._room.width() + _FAR_OUTSIDE))

    def paint(self, painter: QPainter, overlay: Sequence[Mark] = (), behind: Sequence[Mark] = ()) -> None:
        """What is `behind` has been painted already, and labels keep clear of it too."""
        marks = [
            mark for mark in (*self.figure.marks.values(), *overlay) if isinstance(mark, Label | Cards) or len(mark.x)
        ]
        painter.setClipRect(
            self._room, Qt.ClipOperation.IntersectClip if self._on_paper else Qt.ClipOperation.ReplaceClip
        )
        for mark in marks:
            match mark:
                case Line():
                    self._line(painter, mark)
                case Area():
                    self._area(painter, mark)
                case Tiles():
                    self._tiles(painter, mark)
                case Cards():
                    paint_cards(painter, mark, self._room)
                case Dots():
                    self._dots(painter, mark)
        self._labels(painter, [mark for mark in reversed(marks) if isinstance(mark, Label)], [*marks, *behind])

    def _obstacles(self, marks: list[Mark]) -> Array:
        """A box around each piece of a curve, and around each handle."""
        boxes = [np.empty((0, 4))]
        for mark in marks:
            if isinstance(mark, Line) and mark.style != "hair":
                points, step = self.pixels(mark.x, mark.y), 1 + mark.in_pairs
                boxes.append(boxes_around(points[:-1:step], points[1::step], self._zoom))
            elif isinstance(mark, Dots) and mark.hollow:
                points = self.pixels(mark.x, mark.y)
                boxes.append(boxes_around(points, points, self._zoom * mark.size / 2))
        return np.vstack(boxes)

    def _line(self, painter: QPainter, line: Line) -> None:
        points = self.pixels(line.x, line.y)
        painter.setRenderHint(_SMOOTH, line.style != "hair" or self._on_paper)
        style = "printed hair" if line.style == "hair" and self._on_paper else line.style
        painter.setPen(_pen(theme.colour(line.role).rgba(), style, self._zoom))
        if line.in_pairs:
            painter.drawLines(_polygon(points).toList())
        elif style == "printed hair":
            # A wide line that crosses itself is slow to paint, and short pieces seldom do.
            for start in range(0, len(points) - 1, _PIECE):
                painter.drawPolyline(_polygon(points[start : start + _PIECE + 1]))
        else:
            painter.drawPolyline(_polygon(points if line.style == "hair" else _thinned(points)))
        if line.arrow and (length := np.hypot(*(back := points[-2] - points[-1]))) > 1:
            back *= min(10 * self._zoom / length, 1)
            side = 0.5 * back[::-1] * [1, -1]
            painter.drawPolyline(_polygon(points[-1] + np.array([back + side, [0, 0], back - side])))

    def _area(self, painter: QPainter, area: Area) -> None:
        outline = self.pixels(np.concatenate([area.x, area.x[[-1, 0]]]), np.concatenate([area.y, [area.level] * 2]))
        # Bars need smoothing to look evenly spaced. Under a curve, the curve hides the edge.
        painter.setRenderHint(_SMOOTH, self._on_paper or (len(area.x) > 3 and bool(area.x[2] == area.x[3])))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(area.role, area.opacity))
        painter.drawPolygon(_polygon(outline))

    def _dots(self, painter: QPainter, dots: Dots) -> None:
        points = _polygon(self.pixels(dots.x, dots.y))
        painter.setRenderHint(_SMOOTH)
        layers = [
            (theme.colour(dots.role, dots.opacity), dots.size),
            *[(theme.colour("panel"), dots.size - 4.4)] * dots.hollow,
        ]
        for colour, size in layers:
            if self._on_paper:
                # In a PDF the points would make one shape, and not darken where they overlap.
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                for point in points.toList():
                    painter.drawEllipse(point, size / 2, size / 2)
                continue
            painter.setPen(QPen(colour, size * self._zoom, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(points)

    def _tiles(self, painter: QPainter, tiles: Tiles) -> None:
        corners = self.pixels(tiles.x - 0.5, tiles.y + 0.5)
        sizes = self.pixels(tiles.x + 0.5, tiles.y - 0.5).round() - corners.round()
        colour, gap = theme.colour(tiles.role, tiles.opacity), 1 + int(sizes.min() > 9)
        painter.setRenderHint(_SMOOTH, tiles.is_round)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for place in np.hstack([corners.round(), sizes - gap]).tolist():
            (painter.drawEllipse if tiles.is_round else painter.drawRect)(QRectF(*place))

    def _labels(self, painter: QPainter, labels: list[Label], marks: list[Mark]) -> None:
        """Only here is a text's size known. Each is kept inside the plot, and clear of those placed before it."""
        metrics, room, taken = painter.fontMetrics(), self._room, list[QRectF]()
        height, places = metrics.height(), np.array([(label.x, label.y) for label in labels]).reshape(-1, 2)
        obstacles = self._obstacles(marks if any(label.dodges for label in labels) else [])
        for label, (x, y) in zip(labels, self.pixels(*places.T).tolist(), strict=True):
            indent = _SWATCH * self._zoom if label.swatch else 0
            width = label_width(label, metrics.horizontalAdvance(label.text), self._zoom)
            x, y = x - label.anchor[0] * width, y - label.anchor[1] * (height + 8) + 4
            area = QRectF(max(min(x, room.width() - width), 0), max(min(y, room.height() - height), 0), width, height)
            free = clear_of_curves(area, obstacles, taken, room) if label.dodges else None
            taken.append(area := free or clear_of_labels(area, taken, room))
            if free is None and (label.role == "prior" or label.swatch or label.dodges):
                # It may have to cross a curve.
                painter.fillRect(area.adjusted(3, 1, -3, -1), theme.colour("panel", 0.7))
            if label.swatch:
                painter.setPen(_pen(theme.colour(label.role).rgba(), label.swatch, self._zoom))
                start = QPointF(area.left() + 4, area.center().y())
                painter.drawLine(start, start + QPointF(indent - 4, 0))
            painter.setPen(theme.text_colour(label.role))
            painter.drawText(QPointF(area.left() + 4 + indent, area.top() + metrics.ascent()), label.text)


def label_width(label: Label, text_width: float, zoom: float) -> float:
    return text_width + 8 + _SWATCH * zoom * bool(label.swatch)


def _thinned(points: Array) -> Array:
    """Only the points that the eye needs: many where the curve bends, and few where it runs straight."""
    if len(points) < 40:
        return points
    steps = points[1:] - points[:-1]
    (across, up), lengths = steps.T, np.hypot(*steps.T)
    # A chord strays from its arc by length * turn / 8, so each point uses up the root of that.
    turns = np.abs(np.arctan2(across[:-1] * up[1:] - up[:-1] * across[1:], across[:-1] * across[1:] + up[:-1] * up[1:]))
    used = np.floor(np.cumsum(np.sqrt(turns * (lengths[:-1] + lengths[1:]) / (16 * _STRAY_PIXELS))))
    kept = np.ones(len(points), dtype=bool)
    kept[2:-1] = (used[1:] != used[:-1]) | (turns[1:] > 0.3)
    return np.asarray(points[kept])
