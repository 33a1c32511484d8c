"""What a report needs of Qt: pages of PDF, and pictures. None of it needs a widget or the GUI thread."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from workbench import __version__
from workbench.reports.description import A4, LETTER, MARGIN, MUTED, WIDTH, Formula, Paper, Press, Report
from workbench.results.answer import Sentence
from workbench.ui.plots.rendering import UNITS_PER_INCH, figure_png, figure_svg, png_of
from workbench.ui.reporting.strips import Strip, Text, paint_formula, strips_of

# By the Unicode locale data.
_USING_LETTER = {"BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"}

Page = list[tuple[float, Strip]]


def _runs(strips: Sequence[Strip], room: float) -> Iterator[list[Strip]]:
    """Strips that stay together, as far as one page can hold them."""
    run: list[Strip] = []
    for strip in strips:
        if run and (not run[-1].keeps or _height([*run, strip]) > room):
            yield run
            run = []
        run.append(strip)
    yield run


def _height(strips: Sequence[Strip]) -> float:
    return sum(each.above + each.height for each in strips)


def paginated(strips: Sequence[Strip], room: float) -> list[Page]:
    """Each strip with its distance from the top of the text."""
    pages: list[Page] = [[]]
    top = 0.0
    for run in _runs(strips, room):
        if top and top + _height(run) > room:
            pages.append([])
            top, run = 0.0, [*filter(None, [run[0].header]), *run]
        for strip in run:
            top += strip.above * bool(top)
            pages[-1].append((top, strip))
            top += strip.height
    return pages


def _pdf(report: Report, paper: Paper, done: Callable[[float], None]) -> bytes:
    strips: list[Strip] = []
    for place, block in enumerate(report.blocks):
        done(place / len(report.blocks) / 2)
        strips += strips_of(block)
    room = paper.height - 2 * MARGIN
    # The short form is measured for a usual font. In a wider one it is made smaller, and stays one page.
    scale = min(1.0, room / (_height(strips) + 1)) if report.one_page else 1.0
    pages, buffer = paginated(strips, room / scale), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(report.title)
    writer.setCreator(f"Bayes Workbench {__version__}")
    writer.setResolution(UNITS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4 if paper == A4 else QPageSize.PageSizeId.Letter))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            for top, strip in page:
                done((1 + (number - 1) / len(pages)) / 2)
                painter.save()
                painter.translate((paper.width - WIDTH * scale) / 2, MARGIN + top * scale)
                painter.scale(scale, scale)
                strip.paint(painter)
                painter.restore()
            words = Sentence(f"Page {number} of {len(pages)}")
            footer = Text(words, 11, paper.width, MUTED, alignment=Qt.AlignmentFlag.AlignHCenter)
            footer.paint(painter, 0, paper.height - 0.7 * MARGIN)
    return bytes(buffer.data().data())


def _formula_png(formula: Formula, dots_per_inch: int) -> bytes:
    scale = dots_per_inch / UNITS_PER_INCH
    image = QImage(round(formula.width * scale), round(formula.height * scale), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint_formula(formula, painter)
    return png_of(image.convertToFormat(QImage.Format.Format_Grayscale8))


def press() -> Press:
    country = QLocale.territoryToCode(QLocale().territory())
    return Press(LETTER if country in _USING_LETTER else A4, figure_svg, figure_png, _formula_png, _pdf)
