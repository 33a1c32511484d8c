"""Read a column of text, in which the spellings of one word are one group."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from workbench.data.notes import first_few, shown
from workbench.data.numerals import NEVER_LABELS, is_missing
from workbench.data.options import Progress, ReadOptions
from workbench.data.pieces import GAP, Pieces
from workbench.data.questions import offer
from workbench.data.table import Column

# With more labels than this the column holds identifiers, and their spellings are left alone.
_MOST_COMPARED = 20_000
_SHORT_WORDS = {"yes", "no", "low", "mid", "old", "new", "men", "boy", "pre", "red", "on", "off"}
_ANSWERS = {"yes", "no", "y", "n", "success", "failure", "pass", "fail", "positive", "negative"}
_PAIRED_LETTERS = re.compile(r"(?:(.)\1\W?)+")


def label_column(name: str, pieces: Pieces, options: ReadOptions, progress: Progress) -> tuple[Column, list[str]]:
    levels, codes = distinct_cells(pieces, progress)
    markers = {*NEVER_LABELS, *options.codes_for(name), *_unanswered(levels)}
    kept = np.ones(len(levels), dtype=bool)
    for start in range(0, len(levels), _MOST_COMPARED):
        some = slice(start, start + _MOST_COMPARED)
        if not markers.isdisjoint(levels[some]):
            kept[some] = [label not in markers for label in levels[some]]
    absent = sorted(levels[place] for place in np.flatnonzero(~kept).tolist())
    notes = []
    if written := [shown(label) for label in absent if label]:
        notes.append(f"In `{name}`, {first_few(written)} was read as a missing value.")
    if absent:
        levels = list(compress(levels, kept.tolist()))
    renumbered = np.full(len(kept), np.nan)
    if len(levels) > _MOST_COMPARED:
        renumbered[kept] = np.arange(len(levels))
    else:
        spellings = _spellings(name, levels, options.merge_labels, notes)
        order = {label: place for place, label in enumerate(dict.fromkeys(spellings))}
        renumbered[kept], levels = [order[label] for label in spellings], list(order)
        if doubtful := list(filter(is_missing, levels)):
            note = f"In `{name}`, {first_few(list(map(shown, doubtful)))} was kept as a label, but may mean no value."
            answers = {f"Count {shown(label)} as missing": f"{name}={label}" for label in doubtful[:3]}
            notes.append(offer(note, "missing", answers))
    return Column(name, renumbered[codes], tuple(levels)), notes


def _unanswered(labels: list[str]) -> list[str]:
    """NA may be North America, but not among yes and no."""
    if len(labels) > len(_ANSWERS):
        return []
    others = {label.casefold() for label in labels if not is_missing(label)}
    return list(filter(is_missing, labels)) if len(others) > 1 and others <= _ANSWERS else []


def distinct_cells(pieces: Pieces, progress: Progress) -> tuple[list[str], NDArray[np.intp]]:
    """The cells in order of first appearance, and each row's place among them."""
    return (_mostly_distinct if _looks_like_identifiers(pieces) else _mostly_repeated)(pieces, progress)


def _looks_like_identifiers(pieces: Pieces) -> bool:
    if pieces.rows <= _MOST_COMPARED:
        return False
    cells = next(iter(pieces))[1].split(GAP)
    return 2 * len(set(cells)) > len(cells)


def _mostly_repeated(pieces: Pieces, progress: Progress) -> tuple[list[str], NDArray[np.intp]]:
    places: defaultdict[str, int] = defaultdict(count().__next__)
    codes = np.empty(pieces.rows, dtype=np.intp)
    for rows, piece in pieces:
        codes[rows] = np.fromiter(map(places.__getitem__, map(str.strip, piece.split(GAP))), np.intp)
        progress(rows.stop / pieces.rows)
    return list(places), codes


def _mostly_distinct(pieces: Pieces, progress: Progress) -> tuple[list[str], NDArray[np.intp]]:
    """Without a dictionary of them all, which is slow to fill and holds the interpreter as it grows."""
    cells, hashes = list[str](), np.empty(pieces.rows, dtype=np.int64)
    for rows, piece in pieces:
        cells += map(str.strip, piece.split(GAP))
        hashes[rows] = np.fromiter(map(hash, cells[rows]), np.int64)
        progress(rows.stop / pieces.rows)
    shared = _rows_that_share(hashes)
    # Only cells that share a hash can be equal.
    if not len(shared):
        return cells, np.arange(pieces.rows)
    first_rows, seen = np.arange(pieces.rows), dict[str, int]()
    first_rows[shared] = [seen.setdefault(cells[row], row) for row in shared.tolist()]
    new = first_rows == np.arange(pieces.rows)
    return list(compress(cells, new.tolist())), (np.cumsum(new) - 1)[first_rows]


def _rows_that_share(hashes: NDArray[np.int64]) -> NDArray[np.intp]:
    ordered = np.sort(hashes)
    return np.flatnonzero(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))


def tidied(text: str) -> str:
    """Without the differences that cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def _spellings(name: str, labels: list[str], merge: str, notes: list[str]) -> list[str]:
    """The spelling that each label takes: the first in the column, of those that are the same word."""
    labels = [tidied(label) or label for label in labels]
    alike = defaultdict(list)
    for label in dict.fromkeys(labels):
        alike[unicodedata.normalize("NFKC", label).casefold().removesuffix(".")].append(label)
    groups = {key: group for key, group in alike.items() if len(group) > 1 and merge != "none"}
    # One code among them, such as Aa beside aa, shows that capitals carry meaning throughout the column.
    if merge == "all" or all(_is_word(key, group) for key, group in groups.items()):
        taken = {label: group[0] for group in groups.values() for label in group[1:]}
        if taken:
            changes = first_few([f"{shown(label)} as {shown(first)}" for label, first in taken.items()])
            note = f"In `{name}`, spellings were merged: {changes}."
            notes.append(offer(note, "merge_labels", {"Keep them apart": "none"}))
        return [taken.get(label, label) for label in labels]
    pairs = first_few([" / ".join(map(shown, group)) for group in groups.values()])
    note = f"In `{name}`, labels that look alike were kept as separate groups: {pairs}. They can be merged."
    notes.append(offer(note, "merge_labels", {"Merge them": "all"}))
    return labels


def _is_word(key: str, spellings: Iterable[str]) -> bool:
    if key in _SHORT_WORDS:
        return True
    words = [word for label in spellings for word in re.findall(r"[^\W\d_]+", label)]
    ordinary = all(word.isupper() or word[1:] == word[1:].lower() for word in words)
    return ordinary and max(map(len, words), default=0) >= 4 and not _PAIRED_LETTERS.fullmatch(key)
