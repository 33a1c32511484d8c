"""Carry a sheet's numbers and errors through the search for the table, which works on text, without changing them."""

import re
from dataclasses import replace

from workbench.data.pieces import GAP, Pieces
from workbench.data.table import Column

STORED = "\u200b"
"""Begins a cell that holds a true number, or else an error. It has no width, so numerals and names ignore it."""

_FRACTION = re.compile(rf"{STORED}(-?\d+)(?:\.(\d+))?(?:e([-+]\d+))?")
_ERROR = re.compile(rf"{STORED}[^{GAP}]*")


def without_marks(pieces: Pieces) -> Pieces:
    """With 1.204 as 1204e-3, which is the same number under either decimal mark and speaks for neither."""

    def respelled(found: re.Match[str]) -> str:
        whole, fraction, exponent = found.groups("")
        return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}"

    made = Pieces()
    for _, piece in pieces:
        # Like a bound, an error is a stray that does not make its column one of text.
        made.add(_ERROR.sub("<0", _FRACTION.sub(respelled, piece)).split(GAP))
    return made


def as_shown(pieces: Pieces) -> Pieces:
    made = Pieces()
    for _, piece in pieces:
        made.add(piece.replace(STORED, "").split(GAP))
    return made


def with_strays_as_shown(column: Column, shown: Pieces) -> Column:
    if not column.strays:
        return column
    cells = [cell for _, piece in shown for cell in piece.split(GAP)]
    return replace(column, strays={row: cells[row].strip() for row in column.strays})
