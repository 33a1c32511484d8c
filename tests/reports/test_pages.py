"""The pages of the PDF, as an independent reader of that format finds them.

With WORKBENCH_ALL_REPORTS=1 in the environment, every example is laid out.
"""

import os
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QLocale

from tests.reports.reading import pdf_pages, plain
from workbench.inference.job import Job
from workbench.project.examples import example, example_titles
from workbench.project.settled import Settled
from workbench.reports.choices import Choices
from workbench.reports.composing import compose
from workbench.reports.description import A4, LETTER, MARGIN, WIDTH, Heading, Picture, Report, Table, caption_of, said
from workbench.reports.findings import Sources
from workbench.reports.tables import bounded
from workbench.results.figures.marks import Figure, Grid, Line
from workbench.ui.reporting.press import press

SOME = ("aspirin", "eight-schools", "hair-and-eyes")


def squeezed(text):
    return "".join(plain(text).split())


def check_pages(report, paper):
    """Gives each page's text."""
    texts = []
    with pypdfium2.PdfDocument(press().pdf(report, paper, lambda _: None)) as document:
        for number, page in enumerate(document, 1):
            text, footer = squeezed(page.get_textpage().get_text_range()), f"Page{number}of{len(document)}"
            assert text.endswith(footer)
            texts.append(text.removesuffix(footer))
            assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])), "figures are vectors"
            ink = page.render(96 / 72 / 2, grayscale=True).to_numpy().squeeze() < 250
            side, top = int((paper.width - WIDTH) / 4) - 2, MARGIN // 2 - 2
            assert ink.any() and not (ink[:, :side].any() or ink[:, -side:].any() or ink[:top].any())
            assert not ink[-top : -top + 7].any(), "nothing runs on towards the page's number"
    for block in report.blocks:
        if isinstance(block, Heading):
            assert not any(text.endswith(squeezed(block.text)) for text in texts)
        elif isinstance(block, Picture | Table):
            caption = squeezed(str(caption_of(block)))
            ((before, _, after),) = [text.partition(caption) for text in texts if caption in text]
            if isinstance(block, Picture):
                assert before and squeezed(block.figure.x_label)[:20] in before
            else:
                assert after.startswith(squeezed("".join([*block.grid.headers, *block.grid.rows[0]])))
                assert all(squeezed("".join(row)) in "".join(texts) for row in block.grid.rows)
    return texts


@pytest.mark.parametrize("name", example_titles() if os.environ.get("WORKBENCH_ALL_REPORTS") else SOME)
def test_every_example_is_laid_out_whole(qapp, name):
    sources = Sources(example(name), "Project", Settled())
    assert len(check_pages(compose(sources, Choices(), Job()), A4)) > 1
    short = compose(sources, Choices(short=True), Job())
    # Without leave to shrink, as in a word processor.
    assert len(check_pages(replace(short, one_page=False), LETTER)) == 1


@pytest.mark.parametrize("lines", range(20, 36))
def test_what_belongs_together_stays_together_wherever_the_page_ends(qapp, lines):
    figure = Figure({"line": Line(np.arange(2.0), np.arange(2.0), "posterior")}, x_label="across")
    grid = Grid(("Name", "Size"), tuple((f"row {place}", f"{place}.5") for place in range(100)))
    for block in (Picture(figure, 120, "A line."), *bounded(grid, "Sizes.")):
        report = Report("", (*[said("Words.")] * lines, Heading("A heading", 1), block))
        texts = check_pages(report, LETTER)
    assert all("NameSize" in text for text in texts if "row" in text)
    assert texts[-1].endswith("row3939.5Onlythefirst40of100rowsareshownhere.")


def test_a_wide_table_is_continued_and_long_words_wrap(qapp):
    grid = Grid(tuple(f"Column{'W' * place}" for place in range(30)), (("x" * 150, *["-1.25 to 3.75"] * 29),))
    tables = [replace(each, number=place) for place, each in enumerate(bounded(grid, "Wide."))]
    assert "Onlythefirst21of29columns" in check_pages(Report("", tuple(tables)), A4)[-1]


def test_the_short_form_is_one_page_however_much_there_is_to_say(qapp, tmp_path):
    document = example("ship-damage").with_analysis(name="W" * 500, notes="A note. " * 2000)
    report = compose(Sources(document, "M" * 500, Settled()), Choices(short=True), Job())
    (page,) = check_pages(replace(report, one_page=False), LETTER)
    assert "Warning:" in page and "Lefttothefullreport:" in page and "Anote" not in page
    (path := tmp_path / "long.pdf").write_bytes(
        press().pdf(replace(report, blocks=report.blocks * 2), A4, lambda _: None)
    )
    assert len(pdf_pages(path)) == 1


@pytest.mark.parametrize(("locale", "points"), [("en_US", (612, 792)), ("fr_CA", (612, 792)), ("en_GB", (595, 842))])
def test_the_paper_follows_the_locale(qapp, locale, points):
    usual = QLocale()
    QLocale.setDefault(QLocale(locale))
    try:
        local = press()
    finally:
        QLocale.setDefault(usual)
    with pypdfium2.PdfDocument(local.pdf(Report("", (said("Words."),)), local.paper, lambda _: None)) as document:
        assert document[0].get_size() == points
