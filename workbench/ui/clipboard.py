"""What goes on the clipboard. It is made ready on any thread, and offered on the GUI thread."""

import base64
import html
from dataclasses import dataclass

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from workbench.data.pasting import Pasteable, escaped, html_page
from workbench.results.figures.marks import Figure, Grid

FIGURE_SIZE = 600, 375
"""In 1/96 inch: the width of a page's text."""
MOST_IN_HTML = 50_000
"""Cells. HTML is many times longer than the text, so a larger table goes without."""
_DOTS_PER_INCH = 300


@dataclass(frozen=True)
class Copied:
    text: str = ""
    html: str = ""
    image: QImage | None = None
    png: bytes = b""
    """The image again, since Qt's own forms of it may lose its size on paper."""

    def offer(self) -> None:
        data = QMimeData()
        if self.text:
            data.setText(self.text)
        if self.html:
            data.setHtml(self.html)
        if self.image is not None:
            data.setData("image/png", self.png)
            data.setImageData(self.image)
        QGuiApplication.clipboard().setMimeData(data)


def pasteable(grid: Grid) -> Pasteable:
    return Pasteable(grid.headers, grid.rows, range(grid.names))


def copied_table(grid: Grid) -> Copied:
    table = pasteable(grid)
    return Copied(table.separated("\t"), table.html() if len(grid.rows) * len(grid.headers) <= MOST_IN_HTML else "")


def copied_figure(figure: Figure, sentence: str = "") -> Copied:
    from workbench.ui.plots.rendering import figure_image, png_of

    image = figure_image(figure, *FIGURE_SIZE, _DOTS_PER_INCH, captioned=True)
    if not sentence:
        return Copied(image=image, png=png_of(image))
    # A program that was offered the bare image too might take it and drop the sentence.
    source, (width, height) = base64.b64encode(png_of(image)).decode(), FIGURE_SIZE
    words = html.escape(figure.title or figure.x_label)
    picture = f'<img src="data:image/png;base64,{source}" width="{width}" height="{height}" alt="{words}">'
    return Copied(sentence, html_page(f"<p>{picture}</p><p>{escaped(sentence)}</p>"))
