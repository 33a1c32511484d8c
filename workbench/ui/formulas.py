"""Typeset formulas, one under another, as large as the text around them. A long one is broken where it has joints."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.results.typesetting import SIZE, Jointed, Typeset, lines_of
from workbench.ui.widgets import configured

_GAP = 4
_BESIDE_TEXT = 1.05


class Formulas(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.capitalize())
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.formulas: tuple[Typeset | Jointed, ...] = ()
        self._pictures: dict[tuple[Typeset, float], QPixmap] = {}

    def show_formulas(self, formulas: Sequence[Typeset | Jointed]) -> None:
        if tuple(formulas) == self.formulas:
            return
        height, self.formulas = self.heightForWidth(self.width()), tuple(formulas)
        self.setAccessibleDescription("; ".join(each.latex for each in formulas))
        if height != self.heightForWidth(self.width()):
            self.updateGeometry()
        self.update()

    def placed(self, width: float) -> list[tuple[Typeset, QRectF]]:
        """Only a piece that is wider than a whole line is made smaller."""
        found, top, usual = [], _GAP / 2, _BESIDE_TEXT * self.fontMetrics().height() / SIZE
        for formula in self.formulas:
            for indent, pieces in lines_of(formula, width / usual):
                scale = min(usual, max(width, 1) / (indent + sum(each.width for each in pieces)))
                left, base = indent * scale, round(top + scale * max(each.ascent for each in pieces))
                for each in pieces:
                    box = QRectF(left, base - each.ascent * scale, each.width * scale, each.height * scale)
                    found.append((each, box))
                    left, top = box.right(), max(top, box.bottom())
            top += _GAP
        return found

    def heightForWidth(self, width: int) -> int:
        return math.ceil(max((box.bottom() + _GAP / 2 for _, box in self.placed(width)), default=0))

    def sizeHint(self) -> QSize:
        width = math.ceil(max((box.right() for _, box in self.placed(1e9)), default=0))
        return QSize(width, self.heightForWidth(width))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        # In a drag most pieces stay as they are, so their pictures are kept.
        earlier, self._pictures, ratio = self._pictures, {}, self.devicePixelRatioF()
        with QPainter(self) as painter:
            for piece, box in self.placed(self.width()):
                scale = ratio * box.width() / piece.width
                key, above = (piece, scale), math.ceil(piece.ascent * scale)
                if key in earlier:
                    self._pictures[key] = earlier[key]
                if box.intersects(event.rect()):
                    picture = self._pictures[key] = self._pictures.get(key) or _picture(piece, scale, above, ratio)
                    painter.drawPixmap(QPointF(box.left(), box.top() + (piece.ascent * scale - above) / ratio), picture)


def _picture(piece: Typeset, scale: float, above: int, ratio: float) -> QPixmap:
    """With the baseline between two rows of pixels, so that neighbours line up."""
    box = QRectF(0, above - piece.ascent * scale, piece.width * scale, piece.height * scale)
    picture = QPixmap(math.ceil(box.right()), math.ceil(box.bottom()))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(piece.svg).render(painter, box)
    picture.setDevicePixelRatio(ratio)
    return picture
