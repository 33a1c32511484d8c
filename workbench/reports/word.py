"""A report as a Word document. Its looks are styles, so that the reader can change each in one place."""

from collections.abc import Callable
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from workbench.reports import description as page
from workbench.reports.description import Block, Formula, Heading, Paper, Paragraph, Picture, Press, Report, Table
from workbench.reports.tables import PADDING, column_widths, right_aligned, rough_width

_STYLES: dict[page.Look, str] = {
    "title": "Title",
    "subtitle": "Subtitle",
    "answer": "Answer",
    "body": "Body Text",
    "item": "List Bullet",
    "warning": "Warning",
    "small": "Small Print",
}
# Each style's type size, colour, and room above and below.
_LOOKS = {
    **{name: (page.TYPE_SIZES[look], page.INK, 0, 8) for look, name in _STYLES.items()},
    "Subtitle": (page.TYPE_SIZES["subtitle"], page.MUTED, 0, 8),
    "Heading 1": (page.HEADING_SIZES[1], page.ACCENT, 20, 7),
    "Heading 2": (page.HEADING_SIZES[2], page.INK, 16, 6),
    "Caption": (page.TABLE_SIZE, page.INK, 6, 6),
    "Figure": (page.TABLE_SIZE, page.INK, 4, 0),
    "Table Text": (page.TABLE_SIZE, page.INK, 3, 3),
    "Table Number": (page.TABLE_SIZE, page.INK, 3, 3),
    "Table Note": (page.TABLE_SIZE, page.MUTED, 4, 6),
    "Footer": (11, page.MUTED, 0, 0),
}
_DOTS_PER_INCH, _FORMULA_DOTS_PER_INCH = 192, 288
_KEPT_WHOLE = 15


def _length(size: float) -> Length:
    return Pt(0.75 * size)


def _add(parent: Any, tag: str, **attributes: object) -> Any:
    parent.append(child := OxmlElement(f"w:{tag}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()}))
    return child


def _paragraph(document: Document, style: str, text: str = "") -> WordParagraph:
    paragraph = document.add_paragraph(text)
    # By its identifier, since looking a style up by its name is slow.
    paragraph._p.style = style.replace(" ", "")
    return paragraph


def _strong(paragraph: WordParagraph, text: str) -> Any:
    run = paragraph.add_run(text)._r
    run.style = "Strong"
    return run


def _field(paragraph: WordParagraph, instruction: str, shown: str) -> None:
    """A number that Word keeps up to date."""
    _add(paragraph._p, "fldSimple", instr=instruction).append(_strong(paragraph, shown))


def _restyle(document: Document) -> None:
    styles: Any = document.styles
    for name, (size, colour, above, below) in _LOOKS.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's own fonts and rules would otherwise show through.
        style.element._remove_rPr()
        for each in style.element.xpath("w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            each.getparent().remove(each)
        if name == "Warning":
            properties = style.element.get_or_add_pPr()
            _add(_add(properties, "pBdr"), "left", val="single", sz=18, space=6, color=page.WARNING)
            _add(properties, "shd", val="clear", color="auto", fill=page.WARNING_GROUND)
            style.paragraph_format.left_indent, style.paragraph_format.keep_together = _length(10), True
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.color.rgb = "Arial", _length(size), RGBColor.from_string(colour)
        font.bold = name.startswith(("Title", "Heading")) or None
        spacing.space_before, spacing.space_after, spacing.line_spacing = _length(above), _length(below), 1.08
        spacing.widow_control = True
    styles["Caption"].paragraph_format.keep_together = True
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Footer"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    properties = _add(styles.add_style("Report Table", WD_STYLE_TYPE.TABLE).element, "tblPr")
    borders, margins = _add(properties, "tblBorders"), _add(properties, "tblCellMar")
    for side, colour in (("top", page.INK), ("bottom", page.INK), ("insideH", page.RULE)):
        _add(borders, side, val="single", sz=4, space=0, color=colour)
    for side in ("left", "right"):
        _add(margins, side, w=_length(PADDING).twips, type="dxa")


def _blank(title: str, paper: Paper) -> Document:
    document = docx.Document()
    about, section = document.core_properties, document.sections[0]
    about.title, about.author, about.comments, about.last_modified_by = title, "", "", ""
    about.created = about.modified = datetime.now(UTC)
    section.page_width, section.page_height = _length(paper.width), _length(paper.height)
    section.left_margin = section.right_margin = _length((paper.width - page.WIDTH) / 2)
    section.top_margin = section.bottom_margin = _length(page.MARGIN)
    section.footer_distance = _length(page.MARGIN / 2)
    _restyle(document)
    _field(section.footer.paragraphs[0], "PAGE", "1")
    return document


def _caption(document: Document, kind: str, block: Picture | Table) -> WordParagraph:
    paragraph = _paragraph(document, "Caption")
    _strong(paragraph, f"{kind} ")
    _field(paragraph, rf"SEQ {kind} \* ARABIC", str(block.number))
    _strong(paragraph, ".")
    paragraph.add_run(f" {block.caption}")
    return paragraph


def _image(document: Document, png: bytes, height: float, alternative: str) -> WordParagraph:
    paragraph = _paragraph(document, "Figure")
    shape = paragraph.add_run().add_picture(BytesIO(png), _length(page.WIDTH), _length(height))
    shape._inline.docPr.set("descr", alternative)
    return paragraph


def _table(document: Document, table: Table) -> None:
    _caption(document, "Table", table).paragraph_format.keep_with_next = True
    texts = (table.grid.headers, *table.grid.rows)
    widths = [_length(each) for each in column_widths(table, lambda text: 1.06 * rough_width(text, page.TABLE_SIZE))]
    made = document.add_table(len(texts), len(widths), "Report Table")
    made.autofit = False
    for column, width in zip(made.columns, widths, strict=True):
        column.width = width
    styles = ["TableNumber" if each else "TableText" for each in right_aligned(table)]
    for place, (row, cells) in enumerate(zip(made.rows, texts, strict=True)):
        for tag in ("cantSplit", "tblHeader") if place == 0 else ("cantSplit",):
            _add(row._tr.get_or_add_trPr(), tag)
        left = len(texts) - place - (not table.note)
        for cell, text, width, style in zip(row.cells, cells, widths, styles, strict=True):
            cell.width, paragraph = width, cell.paragraphs[0]
            paragraph._p.style = style
            paragraph.add_run(text).bold = place == 0 or None
            if left and (len(texts) <= _KEPT_WHOLE or place < 3 or left < 3):
                paragraph.paragraph_format.keep_with_next = True
    if table.note:
        _paragraph(document, "Table Note", table.note)


def _write(document: Document, block: Block, press: Press) -> None:
    match block:
        case Heading(text, level):
            _paragraph(document, f"Heading {level}", text)
        case Paragraph(words, look, introduces):
            paragraph = _paragraph(document, _STYLES[look], words.before)
            _strong(paragraph, words.estimate)
            paragraph.add_run(words.after)
            paragraph.paragraph_format.keep_with_next = introduces or None
        case Formula():
            paragraph = _image(document, press.formula_png(block, _FORMULA_DOTS_PER_INCH), block.height, block.text)
            paragraph.paragraph_format.keep_with_next = block.continues or None
        case Picture():
            png = press.figure_png(block.figure, page.WIDTH, block.height, _DOTS_PER_INCH)
            _image(document, png, block.height, block.alternative).paragraph_format.keep_with_next = True
            _caption(document, "Figure", block)
        case Table():
            _table(document, block)


def word_document(report: Report, press: Press, done: Callable[[float], None]) -> bytes:
    document = _blank(report.title, press.paper)
    for place, block in enumerate(report.blocks):
        done(place / len(report.blocks))
        _write(document, block, press)
    document.save(stream := BytesIO())
    return stream.getvalue()
