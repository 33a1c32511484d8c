"""Typeset formulas, one under another, as large as the text around them where there is room."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.results.typesetting import SIZE, Typeset
from workbench.ui.widgets import configured

_GAP = 6
_BESIDE_TEXT = 1.05


class Formulas(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.capitalize())
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.formulas: tuple[Typeset, ...] = ()

    def show_formulas(self, formulas: Sequence[Typeset]) -> None:
        height, self.formulas = self.heightForWidth(self.width()), tuple(formulas)
        self.setAccessibleDescription("; ".join(each.latex for each in formulas))
        if height != self.heightForWidth(self.width()):
            self.updateGeometry()
        self.update()

    def _scale(self, formula: Typeset, width: float) -> float:
        return min(_BESIDE_TEXT * self.fontMetrics().height() / SIZE, width / formula.width)

    def heightForWidth(self, width: int) -> int:
        return round(sum(each.height * self._scale(each, width) + _GAP for each in self.formulas))

    def sizeHint(self) -> QSize:
        width = round(max((each.width * self._scale(each, 1e9) for each in self.formulas), default=0))
        return QSize(width, self.heightForWidth(width))

    def paintEvent(self, event: QPaintEvent) -> None:
        top = _GAP / 2
        with QPainter(self) as painter:
            for each in self.formulas:
                scale = self._scale(each, self.width())
                QSvgRenderer(each.svg).render(painter, QRectF(0, top, each.width * scale, each.height * scale))
                top += each.height * scale + _GAP
