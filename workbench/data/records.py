"""Split lines of text into rows of cells."""

import csv
from collections.abc import Iterator, MutableSequence, Sequence
from typing import NamedTuple

from workbench.data.limits import MOST_CELLS, check_shape
from workbench.data.notes import first_few, shown
from workbench.data.options import DELIMITERS, Progress
from workbench.data.pieces import GAP, Pieces
from workbench.data.questions import Question
from workbench.data.splitting import split_block
from workbench.data.spool import Spool
from workbench.errors import DataError
from workbench.phrases import counted

_SAMPLE = 1 << 16


class Record(NamedTuple):
    line: int
    last_line: int
    """Later than `line` where a quoted cell holds a line break."""
    cells: list[str]


class OpenQuote(DataError):
    """The text ends inside a quoted cell, which the next block may close."""


def find_delimiter(text: str) -> str:
    """What separates the cells; empty if nothing does."""
    import clevercsv

    sample = text if len(text) <= _SAMPLE else text[: text.rfind("\n", 0, _SAMPLE) + 1 or _SAMPLE]
    dialect = clevercsv.Detector().detect(sample, delimiters=filter(None, DELIMITERS.values()))
    if dialect is None:
        raise Question("It is not clear what separates the columns.", "delimiter")
    return str(dialect.delimiter)


def records(text: str, delimiter: str, first_line: int = 1) -> Iterator[Record]:
    """Each row, with its cells stripped of spaces."""
    for line, last_line, cells in _rows(text, delimiter, first_line):
        yield Record(line, last_line, [cell.strip() for cell in cells])


def _rows(text: str, delimiter: str, first_line: int) -> Iterator[tuple[int, int, list[str]]]:
    lines = text.removesuffix("\n").split("\n")
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    # Strict, or one stray quotation mark would silently swallow the rows after it.
    reader = csv.reader([line + "\n" for line in lines], delimiter=delimiter or GAP, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            following = first_line + reader.line_num
            yield line, following - 1, cells
            line = following
    except csv.Error as error:
        kind = OpenQuote if "end of data" in str(error) else DataError
        text = lines[line - first_line]
        fault = "a quotation mark that does not enclose a whole cell" if '"' in text else "a cell that is too long"
        raise kind(f"Line {line:,} has {fault}: {shown(text)}. Correct it, or save the table again as CSV.") from None


class Body:
    """The rows below the header, gathered into columns."""

    def __init__(self, width: int, delimiter: str, keep_empty_rows: bool) -> None:
        spool = Spool()
        self.columns = [Pieces(spool) for _ in range(width)]
        self._delimiter, self._keep_empty_rows = delimiter, keep_empty_rows
        self._empty: list[int] = []
        self._short: list[int] = []

    def read(self, blocks: MutableSequence[str], line: int, progress: Progress) -> None:
        """Blocks end in a line feed. The list is emptied on the way, to free its memory."""
        width = len(self.columns)
        # To refuse at once a table that looks too large, and is.
        if blocks and blocks[0].count("\n") * len(blocks) * width > MOST_CELLS:
            check_shape(sum(block.count("\n") for block in blocks), width)
        total, carried = len(blocks), ""
        while blocks or carried:
            block, carried = carried + (blocks.pop(0) if blocks else ""), ""
            if not block:
                continue
            if split := split_block(block, self._delimiter, width, self._keep_empty_rows):
                for pieces, piece in zip(self.columns, split.pieces, strict=True):
                    pieces.add_joined(piece, split.rows)
                self._empty += [line + empty for empty in split.empty_lines]
                line, carried = line + split.lines, split.rest
            else:
                try:
                    for pieces, cells in zip(self.columns, self._split(block, line), strict=False):
                        pieces.add(cells)
                    line += block.count("\n")
                except OpenQuote:
                    if not blocks:
                        raise
                    carried = block
            check_shape(self.columns[0].rows, width)
            progress(1 - len(blocks) / total)

    def notes(self) -> list[str]:
        notes = []
        if self._empty:
            notes.append(f"{counted(len(self._empty), 'empty row')} skipped: {_lines(self._empty)}.")
        if self._short:
            notes.append(f"{counted(len(self._short), 'short row')} filled with missing values: {_lines(self._short)}.")
        return notes

    def _split(self, block: str, first_line: int) -> Sequence[Sequence[str]]:
        width, rows, empty, short = len(self.columns), [], [], []
        for line, _, cells in _rows(block, self._delimiter, first_line):
            if len(cells) != width or not cells[0].strip():
                if not "".join(cells).strip():
                    if not self._keep_empty_rows:
                        empty.append(line)
                        continue
                # Between spaces an empty cell leaves no trace, so there is no telling which one is missing.
                elif "".join(cells[width:]).strip() or (self._delimiter == " " and len(cells) < width):
                    raise self._ragged(line, cells)
                elif len(cells) < width:
                    short.append(line)
                cells = cells[:width] + [""] * (width - len(cells))
            rows.append(cells)
        self._empty += empty
        self._short += short
        return list(zip(*rows, strict=True))

    def _ragged(self, line: int, cells: list[str]) -> DataError:
        name = next(name for name, delimiter in DELIMITERS.items() if delimiter == self._delimiter)
        return Question(
            f"Line {line:,} has {counted(len(cells), 'cell')}, "
            f"but the table has {counted(len(self.columns), 'column')}: "
            f"{shown(self._delimiter.join(cells))}. Give each column a name and each row a cell for it, and put "
            f"quotation marks around any cell that holds a {name}. Or perhaps {name}s do not separate the columns.",
            "delimiter",
        )


def _lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {first_few([str(line) for line in lines])}"
