"""Figures for paper, against renderers that are not Qt's."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from PySide6.QtGui import QImage
from scipy.ndimage import uniform_filter

from workbench.results.figures.marks import Area, Cards, Dots, Figure, Grid, Label, Line, Tiles
from workbench.ui import theme
from workbench.ui.plots.plot import Plot
from workbench.ui.plots.rendering import figure_pdf, figure_png, figure_svg

pytestmark = pytest.mark.usefixtures("qapp")
X = np.linspace(-1, 2, 200)
NOISE = np.random.default_rng(0).normal(0.5, 0.1, (2, 200))
CURVES = {
    "area": Area(X, 1.5 * np.sin(3 * X), "posterior", 0.4),
    "curve": Line(X, 1.5 * np.sin(3 * X), "posterior"),
    "dashed": Line(X, X / 2, "data", "dashed"),
    "rival": Line(X, 1 - X / 2, "prior", "dash dot"),
    "prior label": Label(1.0, 1.0, "Prior: drag the handles", "prior", swatch="long"),
}
FIGURES = {
    "curves": Figure(CURVES, x_label="<b> & μ\x01", y_label="up", title="A title", handles=((0.5, 0.5),)),
    "trace": Figure({"chain": Line(X, NOISE[0], "chain 0", "hair")}, y_label=""),
    "dots": Figure({"cloud": Dots(*NOISE, "posterior", 9, 0.3), "ring": Dots(X[90:91], X[90:91], "data", 14, 1, True)}),
    "tiles": Figure({"tiles": Tiles(np.arange(4.0), np.zeros(4), "prior", 0.5)}, (-1, 4), (-1, 1), x_axis=False),
    "cards": Figure({"cards": Cards((0, 14, 30, 51), 4, (1,), "prior")}, x_axis=False),
    "table": Figure(grid=Grid(("Group", "Median"), (("a", "1.5"), ("b", "2.5")))),
    "message": Figure(message="Nothing to draw."),
}


def pixels(png):
    image = QImage.fromData(png).convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(np.float32)


def by_resvg(figure):
    return bytes(resvg_py.svg_to_bytes(figure_svg(figure, 480, 320).decode(), dpi=96, width=960, height=640))


def by_poppler(figure):
    if not shutil.which("pdftoppm"):
        pytest.skip("pdftoppm is not installed")
    command = ["pdftoppm", "-r", "192"]
    return subprocess.run(command, input=figure_pdf(figure, 480, 320), capture_output=True, check=True).stdout


def difference(first, second):
    """The largest in any patch the size of a small letter, out of 255. Edges alone are smoothed differently."""
    return np.abs(uniform_filter(first - second, (12, 12), axes=(0, 1))).max()


@pytest.fixture(scope="module", params=FIGURES)
def ours_drawn(request, qapp):
    """A figure and our own pixels for it, which a blank page would not pass for."""
    ours = pixels(figure_png(FIGURES[request.param], 480, 320, 192))
    assert difference(ours, 255) > 35
    return FIGURES[request.param], ours


@pytest.mark.parametrize("render", [by_resvg, by_poppler])
def test_another_renderer_draws_the_same_picture(ours_drawn, render):
    figure, ours = ours_drawn
    assert difference(ours, pixels(render(figure))) < 35


def test_a_drawing_keeps_its_words_as_text_and_asks_for_no_drag():
    words = [
        each.text for each in ElementTree.fromstring(figure_svg(FIGURES["curves"], 480, 320)).findall(".//{*}text")
    ]
    assert {"Prior", "A title", "up", "0.4"} <= set(words)
    assert "<b> & μ" in "".join(words)


@pytest.mark.parametrize("size", [(113, 113), (113, 900), (900, 113), (600, 375)])
def test_no_word_runs_off_the_edge(size):
    ticks = ((0.1, "a very long name for one of the groups"), (0.9, "b"))
    words = {"title": "Title " * 30, "x_label": "W" * 90, "y_label": "up " * 30, "caption": "Caption " * 30}
    figure = replace(
        FIGURES["curves"], **words, x_ticks=((0.0, "the very first"), (1.0, "the very last")), y_ticks=ticks
    )
    drawn = pixels(figure_png(figure, *size, 192, captioned=True))
    assert drawn[[0, -1]].min() == drawn[:, [0, -1]].min() == 255 > drawn.min()


def test_it_is_the_same_on_a_worker_while_the_window_is_dark_and_enlarged(monkeypatch):
    usual = figure_png(FIGURES["curves"], 480, 320, 96)
    monkeypatch.setattr(theme, "is_dark", lambda: True)
    monkeypatch.setattr(theme, "_zoom", 2.0)
    with ThreadPoolExecutor(1) as worker:
        assert worker.submit(figure_png, FIGURES["curves"], 480, 320, 96).result() == usual
    assert theme.colour("panel").lightness() < 100


def test_long_tick_texts_stay_apart_in_a_narrow_plot(qtbot):
    qtbot.addWidget(plot := Plot("narrow"))
    plot.show_figure(Figure(x_range=(1e9 - 1.4, 1e9 + 0.4)))
    plot.show()
    for width in range(150, 420, 30):
        plot.resize(width, 200)
        plot.grab()
        areas = [box for _, _, box in plot.view.bottom_ticks() if box is not None]
        assert areas and not any(first.intersects(second) for first, second in combinations(areas, 2))
