"""Look through a column's cells to see whether they are numbers, and how they are written; then read them."""

import math
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from workbench.data.decimals import bare_numbers, magnitudes, shapes
from workbench.data.notes import first_few, shown
from workbench.data.numerals import MISSING, is_bound, is_missing, numeral
from workbench.data.options import Progress
from workbench.data.pieces import GAP, Pieces
from workbench.data.table import Column, Values
from workbench.phrases import counted

_NOT_A_WORD = re.compile(GAP + r"(?:[^A-Za-z]|[Ii][Nn][Ff]|[A-Z]+\$|$)")
# An exponent, or a character from the full-width forms.
_MORE_THAN_DIGITS = re.compile("[eE\uff01-\uff5e]")
_LONG_CODE = re.compile(r"\s*\d{16,}\s*")


class Survey:
    def __init__(self, name: str, pieces: Pieces, codes: tuple[str, ...], progress: Progress) -> None:
        self.name, self.pieces = name, pieces
        self.shows: Counter[str] = Counter()
        """For each decimal mark, how many cells speak for it."""
        self.doubtful: dict[str, str] = {}
        """For each mark, a cell in which it could be either kind of mark."""
        self._codes = codes
        self._numbers = self._words = 0
        self._units: Counter[str] = Counter()
        self._markers: Counter[str] = Counter()
        self._accounting = ""
        self._values = np.empty(pieces.rows)
        self._read_with: list[str] = []
        """For each piece, the decimal marks under which its bare numbers are already right."""
        self._finished: list[bool] = []
        """For each piece, whether all its other cells are missing."""
        for rows, piece in pieces:
            self._look(rows, piece)
            progress(rows.stop / pieces.rows)
            if 2 * self._words > pieces.rows:
                break

    @property
    def holds_numbers(self) -> bool:
        return self._numbers >= self._words

    @property
    def holds_long_codes(self) -> bool:
        """Whether it is whole numbers so long that different ones would round to the same value."""
        for _, piece in self.pieces:
            if not all(_LONG_CODE.fullmatch(cell) or is_missing(cell) for cell in _distinct(piece)):
                return False
        return any(
            cell.strip().isdecimal() and (len(cell) > 300 or int(cell) != float(cell))
            for _, piece in self.pieces
            for cell in _distinct(piece)
        )

    def _look(self, rows: slice, piece: str) -> None:
        piece, coded = self._without_codes(piece)
        self._markers.update(coded)
        bare = bare_numbers(piece)
        self._values[rows] = bare.values
        self._numbers += len(bare.values) - len(bare.others)
        self._units[""] += int(np.count_nonzero(bare.values != 0)) - len(bare.others)
        if bare.marked > bare.doubtful:
            self.shows[bare.mark] += bare.marked - bare.doubtful
        if bare.doubtful:
            self.doubtful.setdefault(bare.mark, bare.example)
        filled = self._numbers + self._words
        if bare.others:
            self._look_closely(bare.others)
        self._read_with.append(bare.mark if bare.marked else ".,")
        self._finished.append(self._numbers + self._words == filled)

    def _without_codes(self, piece: str) -> tuple[str, list[str]]:
        """With the cells that hold the user's codes emptied; and those cells."""
        if not any(code in piece for code in self._codes):
            return piece, []
        cells = piece.split(GAP)
        rows = [row for row, cell in enumerate(cells) if cell.strip() in self._codes]
        coded = [cells[row] for row in rows]
        for row in rows:
            cells[row] = ""
        return GAP.join(cells), coded

    def _look_closely(self, cells: list[str]) -> None:
        piece = GAP.join(cells)
        if not _NOT_A_WORD.search(GAP + piece) and MISSING.isdisjoint(map(str.strip, piece.lower().split(GAP))):
            self._words += len(cells)
            return
        written = shapes(piece)
        for shape, times in Counter(written).items():
            if is_missing(shape):
                self._markers[shape] += times
            elif (found := numeral(shape)) is None:
                if is_bound(shape):
                    self._numbers += times
                else:
                    self._words += times
            else:
                self._numbers += times
                if found.unit or found.point or found.comma:
                    self._units[found.unit] += times
                if found.accounting and not self._accounting:
                    self._accounting = cells[written.index(shape)]
                if found.point is None or found.comma is None:
                    self.shows["," if found.point is None else "."] += times
                elif found.point != found.comma and (mark := "," if "," in shape else ".") not in self.doubtful:
                    self.doubtful[mark] = cells[written.index(shape)].strip()

    def column(self, mark: str, progress: Progress) -> tuple[Column, list[str]]:
        # 45% beside 0.5, or dollars beside euros, are not on one scale. A bare number beside dollars is.
        units = +self._units
        if "%" not in units:
            del units[""]
        unit = max(units, key=units.__getitem__, default="")
        values, strays = self._values, dict[int, str]()
        wrong = [mark not in marks or unit == "%" for marks in self._read_with]
        if any(wrong) or not all(self._finished):
            for (rows, piece), again, finished in zip(self.pieces, wrong, self._finished, strict=True):
                if again:
                    values[rows] = np.nan
                if again or not finished:
                    strays |= _read_rest(values[rows], rows.start, self._without_codes(piece)[0], mark, unit)
                progress(rows.stop / len(values))
        for code in self._codes:
            if (found := numeral(code)) and (number := found.value(mark)) is not None:
                coded = values == number
                self._markers[code] += int(coded.sum())
                values[coded] = np.nan
        return Column(self.name, values, strays=strays, unit=unit), self._notes()

    def _notes(self) -> list[str]:
        notes = []
        if markers := {cell: times for cell, times in self._markers.items() if times and cell.strip()}:
            spellings = first_few(dict.fromkeys(map(shown, markers)))
            notes.append(f"In `{self.name}`, {counted(sum(markers.values()), 'cell')} read as missing: {spellings}.")
        if self._accounting:
            notes.append(f"In `{self.name}`, numbers written like {shown(self._accounting)} were read as negative.")
        return notes


def _distinct(piece: str) -> Iterator[str]:
    """The first cell usually settles the matter, so it comes before the piece is split."""
    yield piece.partition(GAP)[0]
    yield from set(piece.split(GAP))


def _read_rest(values: Values, first_row: int, piece: str, mark: str, unit: str) -> dict[int, str]:
    """Fill in those of the piece's values that are still NaN, and return its strays."""
    cells, unread = piece.split(GAP), np.flatnonzero(np.isnan(values))
    if len(unread) < len(cells):
        piece = GAP.join([cells[row] for row in unread.tolist()])
    written = shapes(piece)
    signs = {shape: _sign(shape, mark, unit) for shape in set(written)}
    values[unread] = magnitudes(piece, mark) * np.fromiter(map(signs.__getitem__, written), float, len(written))
    strays = {}
    for row in np.flatnonzero(np.isnan(values)).tolist():
        if (value := _value(cells[row], mark, unit)) is None:
            strays[first_row + row] = cells[row].strip()
        else:
            values[row] = value
    return strays


def _sign(shape: str, mark: str, unit: str) -> float:
    """NaN if the cells of this shape must be read one by one."""
    value = None if _MORE_THAN_DIGITS.search(shape) else _value(shape, mark, unit)
    return math.nan if value is None or math.isnan(value) else math.copysign(1, value)


def _value(cell: str, mark: str, unit: str) -> float | None:
    if is_missing(cell):
        return math.nan
    if (found := numeral(cell)) is None:
        return None
    value = found.value(mark)
    return value if found.unit == unit or (not found.unit and (unit != "%" or value == 0)) else None
