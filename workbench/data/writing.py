"""A table as text for a spreadsheet: a CSV file, or a block for the clipboard."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from workbench.data.guarding import guarded, unguarded
from workbench.data.saving import replacing
from workbench.data.table import Column, Rows, Table, number_text

# Small enough that a thread which writes never keeps the others waiting for long.
_CELLS_AT_ONCE = 20_000
_SPLITS_A_CSV_CELL = re.compile(r'[,;|"\t\r\n]')
_SPLITS_A_COPIED_CELL = re.compile(r'["\t\r\n]')


def _quoted(text: str, splits: re.Pattern[str]) -> str:
    return '"' + text.replace('"', '""') + '"' if splits.search(text) else text


def _cells(column: Column, rows: Rows, for_file: bool) -> list[str]:
    def cell(text: str) -> str:
        return _quoted(guarded(text), _SPLITS_A_CSV_CELL if for_file else _SPLITS_A_COPIED_CELL)

    values = np.full(len(rows), np.nan)
    values[rows < column.rows] = column.values[rows[rows < column.rows]]
    levels = column.levels
    present = values[~np.isnan(values)].tolist()
    cells = np.full(len(rows), "", dtype=object)
    if levels is None:
        cells[~np.isnan(values)] = list(map(number_text, present))
    else:
        labels = {place: cell(levels[int(place)]) for place in set(present)}
        cells[~np.isnan(values)] = [labels[place] for place in present]
    # In a file, nothing would say that a code such as -999 is no measurement.
    for texts in filter(None, [column.strays] if for_file else [column.strays, column.coded]):
        for place in np.flatnonzero(np.isnan(values)).tolist():
            if text := texts.get(int(rows[place])):
                cells[place] = cell(text)
    return list(cells)


def _lines(columns: Sequence[Column], rows: Rows, for_file: bool) -> Iterator[list[str]]:
    step = max(_CELLS_AT_ONCE // len(columns), 1)
    for start in range(0, len(rows), step):
        cells = [_cells(column, rows[start : start + step], for_file) for column in columns]
        yield list(map(("," if for_file else "\t").join, zip(*cells, strict=True)))


def copied_text(columns: Sequence[Column], rows: Rows) -> str:
    text = "\n".join("\n".join(lines) for lines in _lines(columns, rows, for_file=False))
    # A last line feed only ends a row, so an empty row at the end needs one more.
    return text + "\n" if text[-1:] in ("", "\n") else text


def copied_names(columns: Sequence[Column]) -> str:
    return "\t".join(_quoted(guarded(column.name), _SPLITS_A_COPIED_CELL) for column in columns) + "\n"


def copied_cells(text: str) -> list[list[str]]:
    """The cells that `copied_text` was given."""
    return [list(map(unguarded, row)) or [""] for row in csv.reader(io.StringIO(text), delimiter="\t")]


def plain_csv(table: Table) -> str:
    """The names and the cells alone."""
    names = ",".join(_quoted(column.name, _SPLITS_A_CSV_CELL) for column in table.columns)
    blocks = _lines(table.columns, np.arange(table.rows), for_file=True)
    return "\n".join([names, *(line for lines in blocks for line in lines), ""])


def write_csv(path: Path, table: Table, rows: Rows | None = None) -> None:
    """In UTF-8 with a byte order mark, without which Excel assumes a regional code page."""
    columns = table.columns
    heads = [[guarded(column.name) for column in columns]]
    if any(column.unit for column in columns):
        heads.append([f"({column.unit})" if column.unit else "" for column in columns])
    # Spaces in a lone name could be taken for separators.
    splits = _SPLITS_A_CSV_CELL if len(columns) > 1 else re.compile(rf" |{_SPLITS_A_CSV_CELL.pattern}")
    # Readers skip an empty row, which would move the rows after it.
    empty = "," * (len(columns) - 1)
    with replacing(path) as stream:
        head = "".join(",".join(_quoted(cell, splits) for cell in cells) + "\r\n" for cells in heads)
        stream.write(head.encode("utf-8-sig", errors="replace"))
        for lines in _lines(columns, np.arange(table.rows) if rows is None else rows, for_file=True):
            text = "".join(f"NaN{line}\r\n" if line == empty else f"{line}\r\n" for line in lines)
            stream.write(text.encode(errors="replace"))
