"""Cut a block of regular rows into columns in a few array operations, with no string made for any one cell."""

import csv
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.data.pieces import GAP
from workbench.data.spool import decoded, encoded

Bytes = NDArray[np.uint8]
Places = NDArray[np.intp]

_FEED, _SPACE, _QUOTE = b'\n "'
# The bytes with which white space can begin, and with which it can end, in UTF-8.
_WHITE = [character.encode() for character in map(chr, range(0x3001)) if character.isspace()]
_OPENS_WHITE = np.isin(np.arange(256), [white[0] for white in _WHITE])
_CLOSES_WHITE = np.isin(np.arange(256), [white[-1] for white in _WHITE])


class Split(NamedTuple):
    pieces: list[str]
    """For each column, its cells joined by `GAP`."""
    rows: int
    empty_lines: list[int]
    """Those that were skipped, counted from 0."""
    lines: int
    rest: str
    """A last row in which a quotation mark is still open."""


def split_block(block: str, delimiter: str, width: int, keep_empty_rows: bool) -> Split | None:
    """The cells as the `csv` module reads them, but for white space around them. None if any row is irregular."""
    content = encoded(block.replace("\t", " ") if delimiter == " " else block)
    codes = np.frombuffer(content, np.uint8)
    ends = np.flatnonzero((codes == ord(delimiter or GAP)) | (codes == _FEED) | (codes == _QUOTE))
    kinds = codes[ends]
    feeds, quotes, rest = ends[kinds == _FEED], ends[kinds == _QUOTE], ""
    if len(quotes):
        ends = ends[~(np.logical_xor.accumulate(kinds == _QUOTE) | (kinds == _QUOTE))]
    last_cells = np.flatnonzero(codes[ends] == _FEED)
    # Between spaces, the lines of a quoted cell are trimmed too.
    if not len(last_cells) or (delimiter == " " and len(last_cells) < len(feeds)):
        return None
    row_ends = ends[last_cells]
    if len(quotes) % 2:
        ends, quotes = ends[: last_cells[-1] + 1], quotes[quotes < row_ends[-1]]
        rest = decoded(content[row_ends[-1] + 1 :])
    starts = np.append(0, ends[:-1] + 1)
    if delimiter == " ":
        filled = ends > starts
        starts, ends, last_cells = starts[filled], ends[filled], np.cumsum(filled)[last_cells] - 1
    elif " " in block:
        _skip_spaces(codes, starts)
    if len(quotes) and not _skip_quotes(codes, quotes, starts, ends):
        return None

    counts = np.diff(last_cells, prepend=-1)
    # Whether each cell is sure to hold more than white space.
    solid = (ends > starts) & ~(_OPENS_WHITE[codes[starts]] & _CLOSES_WHITE[codes[ends - 1]])
    empty = np.zeros(len(counts), dtype=bool)
    if not keep_empty_rows and not (solid.all() and counts.all()):
        empty = _per_row(ends > starts, last_cells) == 0
        if (_per_row(solid, last_cells)[~empty] == 0).any():
            return None
        kept = np.repeat(~empty, counts)
        starts, ends, solid = starts[kept], ends[kept], solid[kept]
    if not len(ends) or (counts[~empty] != width).any() or (ends - starts).max() > csv.field_size_limit():
        return None
    if delimiter == " " and not solid[ends > starts].all():
        return None
    pieces = _columns(codes, starts.reshape(-1, width).T, ends.reshape(-1, width).T)
    if len(quotes):
        pieces = [piece.replace('""', '"') if '"' in piece else piece for piece in pieces]
    empty_lines = np.searchsorted(feeds, row_ends[empty]).tolist()
    return Split(pieces, len(ends) // width, empty_lines, int(np.searchsorted(feeds, row_ends[-1])) + 1, rest)


def _skip_spaces(codes: Bytes, starts: Places) -> None:
    padded = np.flatnonzero(codes[starts] == _SPACE)
    while len(padded):
        starts[padded] += 1
        padded = padded[codes[starts[padded]] == _SPACE]


def _skip_quotes(codes: Bytes, quotes: Places, starts: Places, ends: Places) -> bool:
    """Move the bounds of quoted cells inwards, if every quotation mark encloses a cell or is doubled inside one."""
    opening, closing = quotes[::2], quotes[1::2]
    single = opening[1:] != closing[:-1] + 1
    quoted = np.flatnonzero(codes[starts] == _QUOTE)
    starts[quoted] += 1
    ends[quoted] -= 1
    return np.array_equal(opening[np.append(True, single)] + 1, starts[quoted]) and np.array_equal(
        closing[np.append(single, True)], ends[quoted]
    )


def _per_row(chosen: NDArray[np.bool_], last_cells: Places) -> Places:
    """How many of each row's cells are chosen."""
    return np.diff(np.append(0, np.cumsum(chosen))[last_cells + 1], prepend=0)


def _columns(codes: Bytes, starts: Places, ends: Places) -> list[str]:
    """`starts` and `ends` have a row for each column."""
    rows, lengths, starts = starts.shape[1], (ends - starts).ravel(), starts.ravel()
    following = np.cumsum(lengths + 1)
    places = following - lengths - 1
    # What is left unwritten is the gaps.
    packed = np.zeros(following[-1], np.uint8)
    for length in (np.flatnonzero(np.bincount(lengths)[1:]) + 1).tolist():
        alike = np.flatnonzero(lengths == length)
        _runs(packed, length)[places[alike]] = _runs(codes, length)[starts[alike]]
    content = packed.tobytes()
    bounds = zip(places[::rows].tolist(), following[rows - 1 :: rows].tolist(), strict=True)
    return [decoded(content[start : end - 1]) for start, end in bounds]


def _runs(codes: Bytes, length: int) -> NDArray[np.void]:
    """A view whose item at each place is the bytes that start there, so that one index copies a whole cell."""
    return np.ndarray(len(codes) - length + 1, f"V{length}", codes.data, strides=(1,))
