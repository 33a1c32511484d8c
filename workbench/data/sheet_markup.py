"""What a file says of a sheet beyond its values: its size before it is loaded, percentages, bare formulas, merging."""

import html
import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

import xlrd

from workbench.data.notes import shown
from workbench.errors import DataError

MOST_SHEET_CELLS = 25_000_000
"""From the first filled cell to the last. The library takes memory for the empty ones between them too."""

_CHUNK = 1 << 22
_CELL = re.compile(rb"<(?:\w+:)?c\s([^>]*[^/>])>(?:\s*<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*)</[^>]*>)\s*(<[^>]*>[^<]?))?")
_REFERENCE = re.compile(rb"""\br=["']([A-Z]+)(\d+)""")
_FILLED = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)[^>]*[^/>]>""")
_FORMULA = re.compile(rb"<(?:\w+:)?f\b")
_STYLE = re.compile(rb"""\bs=["'](\d+)""")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_RESULT = re.compile(rb"<(?:\w+:)?(?:v\b[^>/]*>[^<]|is>)")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_BUILT_IN_PERCENTAGES = ("9", "10")


class SheetTooLarge(DataError):
    """Another sheet of the same workbook may still be read."""


@dataclass
class Markup:
    """Cells are given by row and column, from 0."""

    percentages: set[tuple[int, int]] = field(default_factory=set)
    uncalculated: dict[tuple[int, int], str] = field(default_factory=dict)
    """The formulas that were saved without a result."""
    merged: list[tuple[range, int]] = field(default_factory=list)
    """The rows and the first column of each merged cell."""


def check_size(name: str, rows: int, columns: int, others: int = 0) -> None:
    if rows * columns + others > MOST_SHEET_CELLS:
        raise SheetTooLarge(
            f"The sheet {shown(name)} spreads over {rows:,} rows and {columns:,} columns, and a workbook may have "
            f"{MOST_SHEET_CELLS:,} cells. Delete any stray cell far from the table, or save the sheet as CSV."
        )


def xlsx_markup(archive: ZipFile, name: str) -> Markup:
    markup, styles = Markup(), _percentage_styles(archive)
    rows, columns = set[int](), set[int]()
    for chunk in _whole_rows(archive, _sheet_part(archive, name)):
        if filled := _FILLED.findall(chunk):
            letters, numbers = zip(*filled, strict=True)
            columns.update(map(_column_place, set(letters)))
            rows.update(map(int, set(numbers)))
            rows = {min(rows), max(rows)}
            check_size(name, max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)
        for left, top, bottom in _MERGED.findall(chunk):
            markup.merged.append((range(int(top) - 1, int(bottom)), _column_place(left)))
        for attributes, formula, following in _CELL.findall(chunk) if styles or _FORMULA.search(chunk) else ():
            if (reference := _REFERENCE.search(attributes)) is None:
                continue
            cell = int(reference[2]) - 1, _column_place(reference[1])
            if styles and (style := _STYLE.search(attributes)) and int(style[1]) in styles:
                markup.percentages.add(cell)
            # A formula whose result is text may rightly give none.
            if following and not _RESULT.match(following) and b'"str"' not in attributes:
                markup.uncalculated[cell] = "=" + html.unescape(formula.decode(errors="replace"))
    return markup


@cache
def _column_place(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _whole_rows(archive: ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as stream:
        rest = b""
        while chunk := stream.read(_CHUNK):
            whole, _, rest = (rest + chunk).rpartition(b"row>")
            yield whole
        yield rest


def _sheet_part(archive: ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == name)
    key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _percentage_styles(archive: ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {
        each.get("numFmtId")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if _is_percentage(each.get("formatCode", ""))
    }.union(_BUILT_IN_PERCENTAGES)
    return {place for place, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if each.get("numFmtId") in formats}


def _is_percentage(number_format: str) -> bool:
    return "%" in _LITERAL.sub("", number_format)


def xls_markup(content: bytes, name: str) -> Markup | None:
    """None if the formats cannot be read."""
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        sheet = book.sheet_by_name(name)
    except Exception:
        # It raises errors of many kinds, also for files whose values calamine can read.
        return None
    formats = {key for key, each in book.format_map.items() if _is_percentage(each.format_str or "")}
    styles = {place for place, each in enumerate(book.xf_list) if each.format_key in formats}
    cells = ((row, column) for row in range(sheet.nrows) for column in range(sheet.row_len(row)))
    return Markup(
        percentages={cell for cell in cells if sheet.cell_xf_index(*cell) in styles},
        merged=[(range(top, bottom), left) for top, bottom, left, _ in sheet.merged_cells],
    )


def open_document_markup(archive: ZipFile) -> dict[str, Markup]:
    """For every sheet, by name."""
    walk, parser = _OpenDocument(), expat.ParserCreate()
    parser.StartElementHandler = walk.enter
    with archive.open("content.xml") as stream:
        parser.ParseFile(stream)
    return walk.sheets


class _OpenDocument:
    """A row or cell there may stand for any number of equal ones."""

    def __init__(self) -> None:
        self.sheets: dict[str, Markup] = {}
        self._name = ""
        self._rows = self._columns = range(0)
        self._filled_rows = self._filled_columns = range(0)
        self._earlier_cells = 0
        self._bare: list[tuple[int, int]] = []

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns = _next(self._columns, attributes.get("table:number-columns-repeated"))
            self._bare = []
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._filled(attributes)
        elif tag == "text:p":
            # A formula that shows something, if only an error, was calculated.
            while self._bare:
                del self.sheets[self._name].uncalculated[self._bare.pop()]
        elif tag == "table:table-row":
            self._rows, self._columns = _next(self._rows, attributes.get("table:number-rows-repeated")), range(0)
        elif tag == "table:table":
            self._earlier_cells += len(self._filled_rows) * len(self._filled_columns)
            self._name = attributes.get("table:name", "")
            self._rows = self._filled_rows = self._filled_columns = range(0)
            self.sheets[self._name] = Markup()

    def _filled(self, attributes: dict[str, str]) -> None:
        self._filled_rows = _spanning(self._filled_rows, self._rows)
        self._filled_columns = _spanning(self._filled_columns, self._columns)
        check_size(self._name, len(self._filled_rows), len(self._filled_columns), self._earlier_cells)
        markup, kind = self.sheets[self._name], attributes.get("office:value-type")
        cells = ((row, column) for row in self._rows for column in self._columns)
        if spanned := attributes.get("table:number-rows-spanned"):
            markup.merged.append((range(self._rows.start, self._rows.start + int(spanned)), self._columns.start))
        if kind == "percentage":
            markup.percentages.update(cells)
        elif kind is None and attributes.get("calcext:value-type") is None:
            self._bare = list(cells)
            markup.uncalculated |= dict.fromkeys(self._bare, "=" + attributes["table:formula"].partition("=")[2])


def _next(last: range, repeats: str | None) -> range:
    return range(last.stop, last.stop + int(repeats or 1))


def _spanning(first: range, second: range) -> range:
    return range(min(first.start, second.start), max(first.stop, second.stop)) if first else second
