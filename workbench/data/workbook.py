"""A table from one sheet of an Excel or OpenDocument workbook."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from pathlib import Path

import numpy as np
import python_calamine as calamine

from workbench.data.dates import date_text, duration_text
from workbench.data.delimited import table_from_blocks
from workbench.data.findings import Findings
from workbench.data.limits import MOST_BYTES
from workbench.data.merged_cells import fill_down
from workbench.data.notes import first_few, shown
from workbench.data.numerals import numeral
from workbench.data.options import Progress, ReadOptions, stage
from workbench.data.questions import Question, offer
from workbench.data.sheet_markup import Markup, SheetTooLarge, check_size, open_document_markup, xls_markup, xlsx_markup
from workbench.data.stored_cells import STORED
from workbench.data.table import Column, Table, number_text
from workbench.data.text import text_blocks
from workbench.errors import DataError
from workbench.phrases import counted

_OPTIONS = ("sheet", "header", "units", "skip_end", "decimal", "dates", "missing", "merge_labels", "true_false")
# calamine leaves an OpenDocument time as this text where it is no time of day.
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")
_ROWS_SEEN = 60
_ONE_LINE = str.maketrans({"\t": " ", "\n": " ", "\r": " ", STORED: None})


class _Book:
    def __init__(self, path: Path) -> None:
        self._content = path.read_bytes()
        self._archive, self._markup = None, dict[str, Markup]()
        locked = DataError(f"{path.name} is protected by a password. Save a copy without one, and open that.")
        if self._content.startswith(b"PK"):
            self._archive = zipfile.ZipFile(io.BytesIO(self._content))
            if sum(member.file_size for member in self._archive.infolist()) > MOST_BYTES:
                raise DataError(
                    f"{path.name} unpacks to more than {MOST_BYTES / 1e9:g} GB. Save the sheet that you need as CSV."
                )
            if "content.xml" in self._archive.namelist():
                if b"encryption-data" in self._archive.read("META-INF/manifest.xml"):
                    raise locked
                # The library loads every sheet of such a file at once, so they are all measured first.
                self._markup = open_document_markup(self._archive)
            elif "encrypted-package" in self._archive.namelist():
                raise locked
        elif "EncryptedPackage".encode("utf-16-le") in self._content:
            raise locked
        try:
            # By its path the library expects the format of the suffix, but only then says what is wrong.
            named = not self._archive and path.suffix == ".xls"
            self._book = calamine.load_workbook(path if named else io.BytesIO(self._content))
        except calamine.PasswordError:
            raise locked from None
        sheets = [each for each in self._book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        self.names = tuple(each.name for each in sheets)
        self.visible = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]

    def load(self, name: str) -> _Sheet:
        if self._archive and "xl/workbook.xml" in self._archive.namelist():
            self._markup[name] = xlsx_markup(self._archive, name)
        elif not self._archive and (markup := xls_markup(self._content, name)):
            self._markup[name] = markup
        return _Sheet(self._book.get_sheet_by_name(name, load_merged_cells=False), self._markup.get(name))


class _Sheet:
    def __init__(self, cells: calamine.CalamineSheet, markup: Markup | None) -> None:
        self.name, self._cells, self.markup = cells.name, cells, markup or Markup()
        self.has_formats = markup is not None
        corners = [corner for corner in (cells.start, cells.end) if corner] + list(self.markup.uncalculated)
        rows, columns = [row for row, _ in corners], [column for _, column in corners]
        self.row_places = range(min(rows, default=0), max(rows, default=-1) + 1)
        self._column_places = range(min(columns, default=0), max(columns, default=-1) + 1)
        check_size(self.name, len(self.row_places), len(self._column_places))

    def rows(self, most: int | None = None) -> Iterator[list[str]]:
        """Each cell as text, with what is not text in the sheet marked as stored."""
        top, left = self._cells.start or (0, 0)
        stored = self._cells.to_python(nrows=most, preserve_errors=True) if self._cells.start else []
        percentages, uncalculated, columns = self.markup.percentages, self.markup.uncalculated, self._column_places
        for row in islice(self.row_places, most):
            values = stored[row - top] if 0 <= row - top < len(stored) else []
            texts = [""] * len(columns)
            if values and values.count("") < len(values):
                texts[left - columns.start : left - columns.start + len(values)] = map(_text, values)
            for place, column in enumerate(columns) if percentages or uncalculated else ():
                if (row, column) in uncalculated:
                    texts[place] = STORED + uncalculated[row, column].translate(_ONE_LINE)
                elif (row, column) in percentages and texts[place] and type(values[column - left]) in (float, int):
                    # In decimal, because 0.07 * 100 is not 7.
                    texts[place] = f"{STORED}{number_text(float(Decimal(str(values[column - left])).scaleb(2)))}%"
            yield texts

    def merged_from(self, first_line: int) -> list[tuple[range, int]]:
        """The cells that are merged downwards on this line or a later one, by their places in `rows`."""
        top, columns = self.row_places.start, self._column_places
        return [
            (range(rows.start - top, rows.stop - top), column - columns.start)
            for rows, column in self.markup.merged
            if len(rows) > 1 and first_line - 1 <= rows.start < self.row_places.stop and column in columns
        ]

    def holds_table(self) -> bool:
        """A cover sheet has a few lines of words, and a table has numbers or runs on."""
        filled = [cells for row in self.rows(_ROWS_SEEN) if (cells := list(filter(None, row)))]
        return sum(any(map(numeral, row)) for row in filled) > 1 or sum(len(row) > 1 for row in filled) > 4


def table_from_workbook(path: Path, options: ReadOptions, progress: Progress, findings: Findings) -> Table:
    book = _Book(path)
    findings.applies, findings.sheets = _OPTIONS, book.names
    progress(0.1)
    try:
        sheet = _first_table(book) if options.sheet is None else book.load(_named(book.names, options.sheet))
    except SheetTooLarge as error:
        raise (Question(str(error), "sheet") if len(book.names) > 1 else error) from None
    if sheet is None or not sheet.row_places:
        if sheet is None:
            findings.applies = ()
        raise DataError(f"{path.name} is empty." if sheet is None else f"The sheet {shown(sheet.name)} is empty.")
    findings.chosen["sheet"] = sheet.name
    table = _table(sheet.rows(), sheet.row_places, options, stage(progress, 0.4, 1), findings)
    notes: list[str] = []
    if options.sheet is None and (others := [shown(name) for name in book.names if name != sheet.name]):
        notes.append(
            offer(f"The sheet {shown(sheet.name)} was read. The workbook also has {first_few(others)}.", "sheet", {})
        )
    if sheet.markup.uncalculated:
        notes.append(
            f"The workbook holds no result for {counted(len(sheet.markup.uncalculated), 'formula')}. "
            "Open it in a spreadsheet program and save it again, so that the results are stored."
        )
    # Only now is it known where the data begin. Merged titles and names stay as they are.
    if merged := sheet.merged_from(findings.first_data_line or 1):
        rows = list(sheet.rows())
        filled, said = fill_down(rows, merged)
        notes += said
        if filled:
            table = _table(rows, sheet.row_places, options, stage(progress, 1, 1), findings)
    if not sheet.has_formats and (shares := [f"`{each.name}`" for each in table.columns if _may_be_shares(each)]):
        notes.append(
            f"The formats of this workbook cannot be read. If it shows {first_few(shares)} as percentages, "
            "45% was read as 0.45. To read it as 45, save the workbook as .xlsx."
        )
    return replace(table, notes=(*notes, *table.notes))


def _table(
    rows: Iterable[list[str]], places: range, options: ReadOptions, progress: Progress, findings: Findings
) -> Table:
    lines = []
    for place, row in enumerate(rows):
        quoted = ('"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in row)
        lines.append(("\t".join(quoted) if '"' in (line := "\t".join(row)) else line) + "\n")
        if place % 1000 == 0:
            progress(0.5 * place / len(places))
    blocks, tabbed = text_blocks("".join(lines)), replace(options, delimiter="\t")
    return table_from_blocks(blocks, tabbed, stage(progress, 0.5, 1), findings, places[0] + 1)


def _may_be_shares(column: Column) -> bool:
    sizes = np.abs(column.values[~column.missing])
    return not column.unit and bool(np.any(sizes % 1) and 2 * np.count_nonzero(sizes <= 1) >= len(sizes))


def _named(names: tuple[str, ...], wanted: str) -> str:
    if wanted in names:
        return wanted
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise Question(
        f"There is no sheet {shown(wanted)}. The workbook has {first_few(list(map(shown, names)))}.", "sheet"
    )


def _first_table(book: _Book) -> _Sheet | None:
    """The first visible sheet that holds a table, else the first that holds anything."""
    filled = None
    for name in book.visible:
        sheet = book.load(name)
        if len(book.visible) > 1 and sheet.holds_table():
            return sheet
        filled = filled or (sheet if sheet.row_places else None)
    hidden = (book.load(name) for name in book.names if name not in book.visible)
    return filled or next((sheet for sheet in hidden if sheet.row_places), None)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (float, int)):
        text = number_text(value)
        return text if text.isdecimal() else STORED + text
    if isinstance(value, str):
        if found := _DURATION.fullmatch(value):
            return found[1] + duration_text(3600 * int(found[2]) + 60 * int(found[3]) + float(found[4]))
        return value.translate(_ONE_LINE)
    if isinstance(value, datetime.timedelta):
        return duration_text(value.total_seconds())
    if isinstance(value, calamine.CellError):
        return value.value if value.type == calamine.CellErrorType.NA else STORED + value.value
    assert isinstance(value, datetime.date | datetime.time)
    return date_text(value)
