"""Open a data file, or read pasted text."""

from dataclasses import replace
from pathlib import Path

from workbench.data.apart import SPSS, STATA, WORKBOOK, read_apart
from workbench.data.dates import with_dates
from workbench.data.delimited import table_from_blocks
from workbench.data.findings import Findings
from workbench.data.json_text import table_from_json
from workbench.data.limits import check_bytes
from workbench.data.numerals import numeral
from workbench.data.options import AUTOMATIC, Progress, ReadOptions, stage, unwatched
from workbench.data.records import find_delimiter, records
from workbench.data.table import Table
from workbench.data.text import read_blocks, text_blocks
from workbench.data.truth import with_truth_as_numbers
from workbench.errors import DataError

__all__ = ["SUFFIXES", "ReadOptions", "read_table", "split_cells", "table_from_text"]

_BINARY = dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], WORKBOOK) | {
    ".sav": SPSS,
    ".zsav": SPSS,
    ".dta": STATA,
}
SUFFIXES = (".csv", ".tsv", ".txt", ".json", *_BINARY)
_SIGNATURES = {
    b"PK\x03\x04": WORKBOOK,
    b"\xd0\xcf\x11\xe0": WORKBOOK,
    b"$FL2": SPSS,
    b"$FL3": SPSS,
    b"<stata_dta>": STATA,
}
_MARKUP = (b"<!doctype", b"<html", b"<table", b"<?xml", b"<head", b"<meta", b"<style", b"<div", b"mime-version")
_CELL_OPTIONS = ("decimal", "dates", "missing", "merge_labels", "true_false")
_TEXT_OPTIONS = ("delimiter", "header", "units", "skip_end", *_CELL_OPTIONS)


def read_table(
    path: Path, options: ReadOptions = AUTOMATIC, progress: Progress | None = None, findings: Findings | None = None
) -> Table:
    """`progress` is told the share that is done, every few milliseconds, and may raise to cancel.

    `findings` is filled in on the way.
    """
    progress, findings = progress or unwatched, findings or Findings()
    if kind := _binary_kind(path):
        table = read_apart(path, kind, options, progress, findings)
    else:
        table = _read_text(path, options, progress, findings)
    table = _standardised(table, options, progress, findings)
    progress(1)
    return table


def table_from_text(
    text: str, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched, findings: Findings | None = None
) -> Table:
    """A pasted table, with or without a header."""
    findings = findings or Findings()
    findings.applies = _TEXT_OPTIONS if text.strip() else ()
    return _standardised(table_from_blocks(text_blocks(text), options, progress, findings), options, progress, findings)


def _binary_kind(path: Path) -> str | None:
    """Judged by the content, whatever the file is called. None for text."""
    try:
        check_bytes(path.name, path.stat().st_size)
        if not path.is_file():
            # Looking into a pipe would use up its beginning.
            return None
        with path.open("rb") as file:
            start = file.read(512)
    except OSError as error:
        raise DataError(f"{path} cannot be opened: {error.strerror}.") from None
    suffix = path.suffix.lower()
    if not start:
        raise DataError(f"{path.name} is empty.")
    if kind := next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), None):
        return kind
    if start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower().startswith(_MARKUP):
        raise DataError(
            f"{path.name} is a web page or XML, which cannot be read as a table. "
            "Open it in a spreadsheet program, and save it as a workbook or as CSV."
        )
    # Old Stata files have no signature. Instruments and web sites often call their text exports .xls.
    if suffix == ".dta" and b"\0" in start:
        return STATA
    if suffix in _BINARY and suffix != ".xls":
        raise DataError(f"{path.name} is not {_BINARY[suffix]}. If it holds text, rename it to end in .csv.")
    return None


def _read_text(path: Path, options: ReadOptions, progress: Progress, findings: Findings) -> Table:
    def found(encoding: str) -> None:
        findings.chosen["encoding"] = encoding
        findings.applies = ("encoding", *(_CELL_OPTIONS if suffix == ".json" else _TEXT_OPTIONS))

    suffix, advice = path.suffix.lower(), "Open it in the program that made it, and save it as CSV."
    as_rows = suffix != ".json"
    blocks = read_blocks(path, options.encoding, stage(progress, 0, 0.1), advice=advice, found=found, as_rows=as_rows)
    if not any(block.strip() for block in blocks):
        findings.applies = ()
        raise DataError(f"{path.name} is empty.")
    if suffix == ".json":
        findings.see(blocks[0], 1)
        return table_from_json("".join(blocks), options, stage(progress, 0.1, 1))
    table = table_from_blocks(blocks, options, stage(progress, 0.1, 1), findings)
    if suffix == ".xls":
        return replace(table, notes=(f"{path.name} is not a workbook but text, and was read as that.", *table.notes))
    return table


def _standardised(table: Table, options: ReadOptions, progress: Progress, findings: Findings) -> Table:
    """Dates and truth values, which every format spells in its own way."""
    columns, notes, order = with_dates(table.columns, options.dates, progress)
    if order:
        findings.chosen["dates"] = order
    if options.true_false:
        columns = list(map(with_truth_as_numbers, columns))
    for name in options.coded_columns:
        if name not in table.by_name:
            notes.append(f"A missing code was given for `{name}`, but no column has that name.")
    return replace(table, columns=tuple(columns), notes=(*table.notes, *notes))


def split_cells(text: str) -> list[list[str]]:
    """A block pasted into the grid, as rows of one length. Empty rows inside it keep their places."""
    text = "".join(text_blocks(text))
    if not text:
        return []
    lines = text.removesuffix("\n").split("\n")
    # A spreadsheet's clipboard has tabs between cells, so without tabs it is one column unless it is plainly a table.
    try:
        rows = [row.cells or [""] for row in records(text, "\t" if "\t" in text else _pasted_delimiter(text, lines))]
    except DataError:
        # Spreadsheets leave a cell's own quotation marks as they are.
        rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def _pasted_delimiter(text: str, lines: list[str]) -> str:
    if not text.strip() or any(map(numeral, lines)):
        return ""
    delimiter = find_delimiter(text)
    rows = [row.cells for row in records(text, delimiter) if any(row.cells)]
    if len(set(map(len, rows))) != 1:
        return ""
    # "New York" and "Smith, Ann" are single cells.
    numbers = [numeral(cell) is not None for cell in rows[-1]]
    return (
        delimiter if all(numbers) or (delimiter != " " and len(rows) > 1 and any(numbers)) or delimiter in ";|" else ""
    )
