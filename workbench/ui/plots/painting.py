"""One item that paints all of a figure's marks. An item for each would cost several times as much in a drag."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.results.figures.marks import Figure, Mark
from workbench.ui import theme
from workbench.ui.plots.brush import Brush, is_patterned


@contextmanager
def faults_reported() -> Iterator[None]:
    """An exception that escapes from painting into Qt can crash the process, and take the user's work with it."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


class Painting(pg.GraphicsObject):  # type: ignore[misc]
    """It lies in the view box's own pixels, so pens, dots and text need no scaling."""

    def __init__(self, box: Any) -> None:
        super().__init__(box)
        self.figure, self.overlay, self._room = Figure(), list[Mark](), QRectF()
        self._kept: tuple[tuple[object, ...], QPixmap] | None = None
        box.sigResized.connect(self._resized)

    def _resized(self, box: Any) -> None:
        self.prepareGeometryChange()
        self._room = box.rect()

    def boundingRect(self) -> QRectF:
        return self._room

    def paint(self, painter: QPainter, _: object, screen: QWidget | None = None) -> None:
        with faults_reported():
            figure = self.figure
            patterned = {name: each for name, each in figure.marks.items() if is_patterned(each)}
            if patterned and screen:
                painter.drawPixmap(0, 0, self._backdrop(replace(figure, marks=patterned), screen.devicePixelRatioF()))
                figure = replace(
                    figure, marks={name: each for name, each in figure.marks.items() if name not in patterned}
                )
            painter.setFont(theme.panel_font())
            Brush(figure, self._room, theme.zoom()).paint(painter, self.overlay)

    def _backdrop(self, figure: Figure, ratio: float) -> QPixmap:
        """Dashes are slow to paint, and the curves that have them stand still in a drag."""
        key = (*figure.marks.values(), figure.x_range, figure.y_range, self._room, ratio, theme.is_dark(), theme.zoom())
        if self._kept is None or self._kept[0] != key:
            picture = QPixmap((self._room.size() * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                Brush(figure, self._room, theme.zoom()).paint(painter)
            self._kept = key, picture
        return self._kept[1]
