"""Read a run of cells as numbers all at once. The values are correctly rounded, as `float` gives them."""

from typing import NamedTuple

import fastnumbers
import numpy as np
from numpy.typing import NDArray

from workbench.data.pieces import GAP
from workbench.data.spool import decoded, encoded
from workbench.data.table import Values

_SHAPES = bytes.maketrans(b"23456789", b"11111111")
_DRESS = {mark: bytes(set(range(256)) - set(f"0123456789{mark}{GAP}".encode())) for mark in ".,"}


class Bare(NamedTuple):
    """The cells of a piece that are written like -12.5 or 1e3, with nothing around them."""

    values: Values
    """NaN for the other cells."""
    others: list[str]
    mark: str
    marked: int
    """How many have the mark."""
    doubtful: int
    """In how many of those it could mark thousands."""
    example: str
    """The first of those."""


def bare_numbers(piece: str) -> Bare:
    # Or "½" and the digits of other scripts would pass for numbers.
    content = piece.encode("ascii", "replace")
    mark = "," if "," in piece and "." not in piece and _commas_precede_digits(content) else "."
    if mark == ",":
        content = content.replace(b",", b".")
    cells = content.split(b"\0")
    values = _floats(cells)
    unread = np.flatnonzero(np.isnan(values)).tolist()
    if len(unread) == len(cells):
        return Bare(values, piece.split(GAP), ".", 0, 0, "")
    if not unread or (mark == "." and piece.isascii()):
        others = [cells[row].decode() for row in unread]
    else:
        others = list(map(piece.split(GAP).__getitem__, unread))
    if mark in "".join(others):
        content = b"\0".join([cells[row] for row in np.flatnonzero(~np.isnan(values)).tolist()])
    marked, doubtful = _points(content)
    example = ""
    if len(doubtful):
        start = content.rfind(b"\0", 0, doubtful[0]) + 1
        example = content[start : doubtful[0] + 4].decode().strip().replace(".", mark)
    return Bare(values, others, mark, marked, len(doubtful), example)


def shapes(piece: str) -> list[str]:
    """The cells with 1 for each digit but 0. A shape is written just as its cells are, and a column has few."""
    return decoded(encoded(piece).translate(_SHAPES)).split(GAP)


def magnitudes(piece: str, mark: str) -> Values:
    """The number made by each cell's digits and decimal mark alone, or NaN."""
    return _floats(encoded(piece).translate(bytes.maketrans(b",", b"."), _DRESS[mark]).split(b"\0"))


def _floats(cells: list[bytes]) -> Values:
    values = np.empty(len(cells))
    fastnumbers.try_array(cells, values, on_fail=np.nan)
    values[np.isinf(values)] = np.nan
    return values


def _is_digit(codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (codes >= ord("0")) & (codes <= ord("9"))


def _commas_precede_digits(content: bytes) -> bool:
    """Because "12." is a number, but "12," is not."""
    codes = np.frombuffer(content + b"\0", np.uint8)
    return not ((codes[:-1] == ord(",")) & ~_is_digit(codes[1:])).any()


def _points(content: bytes) -> tuple[int, NDArray[np.intp]]:
    """How many points there are, and where they are like that of 1.204: after 1 to 999, and before three digits."""
    codes = np.frombuffer(bytes(4) + content + bytes(4), np.uint8)
    digits, points = _is_digit(codes), codes[4:-4] == ord(".")
    places = np.flatnonzero(points & digits[7:-1] & ~digits[8:]) + 4
    if len(places):
        exponent = np.isin(codes[places + 4], list(b"eE"))
        places = places[digits[places + 1] & digits[places + 2] & digits[places - 1] & ~exponent]
        two = digits[places - 2]
        three = two & digits[places - 3]
        places = places[(codes[places - 1 - two - three] != ord("0")) & ~(three & digits[places - 4])]
    return int(np.count_nonzero(points)), places - 4
