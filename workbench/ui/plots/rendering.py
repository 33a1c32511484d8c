"""A whole figure for paper. It needs no widget and is safe on a worker thread. Sizes are in 1/96 inch."""

import html
import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from workbench.results.figures.marks import Figure
from workbench.results.figures.paper import for_paper
from workbench.ui import theme
from workbench.ui.plots.page import Page, paper_font

UNITS_PER_INCH = 96
_PDF_DOTS_PER_INCH = 1200
# It takes little over half the time of the usual, for a file a seventh larger.
_QUICK_COMPRESSION = 20
_METRES_PER_INCH = 0.0254
_SHRINKINGS = [0.92**times for times in range(60)]
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def paint_figure(painter: QPainter, figure: Figure, room: QRectF, captioned: bool = False) -> None:
    """Where the words have no room at their usual size, the whole figure is drawn smaller."""
    figure = for_paper(figure if captioned else replace(figure, caption=""))
    for scale in _SHRINKINGS:
        if (page := Page(figure, room.size() / scale)).fits:
            break
    painter.save()
    try:
        with theme.on_paper():
            painter.fillRect(room, theme.colour("panel"))
            painter.translate(room.topLeft())
            painter.scale(scale, scale)
            page.paint(painter)
    finally:
        painter.restore()


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def pixel_size(width: float, height: float, dots_per_inch: float) -> QSize:
    return (QSizeF(width, height) * dots_per_inch / UNITS_PER_INCH).toSize()


def figure_image(figure: Figure, width: float, height: float, dots_per_inch: float, captioned: bool = False) -> QImage:
    image = QImage(pixel_size(width, height, dots_per_inch), QImage.Format.Format_RGB32)
    image.fill(0xFFFFFFFF)
    with QPainter(image) as painter:
        painter.scale(image.width() / width, image.height() / height)
        paint_figure(painter, figure, QRectF(0, 0, width, height), captioned)
    image.setDotsPerMeterX(round(dots_per_inch / _METRES_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_of(image: QImage) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = QImageWriter(buffer, b"png")
        writer.setCompression(_QUICK_COMPRESSION)
        writer.write(image)

    return _written(write)


def figure_png(figure: Figure, width: float, height: float, dots_per_inch: float, captioned: bool = False) -> bytes:
    return png_of(figure_image(figure, width, height, dots_per_inch, captioned))


def figure_svg(figure: Figure, width: float, height: float, captioned: bool = False) -> bytes:
    def write(buffer: QBuffer) -> None:
        # The default, SVG Tiny, has no clipping.
        svg, room = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), QRectF(0, 0, width, height)
        svg.setOutputDevice(buffer)
        svg.setResolution(UNITS_PER_INCH)
        svg.setSize(room.size().toSize())
        svg.setViewBox(room)
        svg.setTitle(figure.title or figure.x_label)
        with QPainter(svg) as painter:
            paint_figure(painter, figure, room, captioned)

    # Another computer may lack the font, and would fall back on one with serifs.
    family = html.escape(paper_font().family())
    text = _written(write).decode().replace(f'font-family="{family}"', f"font-family=\"'{family}', sans-serif\"")
    return _NOT_IN_XML.sub(" ", text).encode()


def figure_pdf(figure: Figure, width: float, height: float, captioned: bool = False) -> bytes:
    def write(buffer: QBuffer) -> None:
        pdf, inches = QPdfWriter(buffer), QSizeF(width, height) / UNITS_PER_INCH
        pdf.setResolution(_PDF_DOTS_PER_INCH)
        pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(figure.title or figure.x_label)
        with QPainter(pdf) as painter:
            painter.scale(pdf.width() / width, pdf.height() / height)
            paint_figure(painter, figure, QRectF(0, 0, width, height), captioned)

    return _written(write)
