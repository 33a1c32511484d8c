"""Numbers whose spelling tells them apart, such as 01234 and 1234, or the items 1.1 and 1.10."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from workbench.data.labels import distinct_cells
from workbench.data.notes import shown
from workbench.data.options import Progress
from workbench.data.pieces import GAP, Pieces
from workbench.data.spool import encoded
from workbench.data.table import Column

_NAME = re.compile(
    r"(?:(?:^|[\W_])(?i:id|identifier|code|key|no|nr|ref|zip|plot|item|question|section|chapter|version|release|sample"
    r"|subject|participant|patient|site|block|batch|lot|well|group|label|category|class|icd\d*|sku)|[a-z]I[Dd])\W*$"
)
_PADDED = re.compile(rf"{GAP} *(0[0-9]+) *{GAP}")
_LIKE_A_POWER = re.compile(rf"{GAP} *([0-9]+[eE][0-9]+) *{GAP}")
_ENDS_IN_ZERO = re.compile(rf"{GAP} *([0-9]+[.,][0-9]*[1-9]0+) *{GAP}")
_OUTLINE = re.compile(r"([1-9][0-9]*)\.([1-9][0-9]?)")
_NO_FRACTION = re.compile(r"^([0-9]+)\.0+$")
_SAMPLED = 1000


def with_spellings(column: Column, cells: Pieces, progress: Progress) -> tuple[Column, list[str]]:
    """A column of numbers as labels that keep those numbers, if it holds identifiers. Otherwise as it is."""
    named, top = _NAME.search(column.name) is not None, column.values[:_SAMPLED]
    if column.unit or not cells.rows:
        return column, []
    if not (np.any(top > np.floor(top)) or np.any(column.values > np.floor(column.values))):
        if example := _whole_identifier(cells, named):
            return _as_written(column, cells, progress), _note(column, f"{shown(example)} looks like an identifier")
    elif _may_merge(cells, named):
        labels, seen = _as_written(column, cells, progress), dict[float, str]()
        for label, number in labels.label_numbers.items():
            if (first := seen.setdefault(number, label)) != label:
                return labels, _note(column, f"{shown(first)} and {shown(label)} look like different identifiers")
    return column, []


def _note(column: Column, reason: str) -> list[str]:
    return [f"`{column.name}` was read as labels, because {reason}. Those that are numbers still work as numbers."]


def _whole_identifier(cells: Pieces, named: bool) -> str:
    for _, piece in cells:
        text = GAP + piece + GAP
        if _may_be_padded(text) and (found := _PADDED.search(text)):
            return found[1]
        if named and ("E" in text or "e" in text) and (found := _LIKE_A_POWER.search(text)):
            return found[1]
    return ""


def _may_be_padded(text: str) -> bool:
    """Far quicker than the pattern, which every column of counts would otherwise wait for."""
    codes = np.frombuffer(encoded(text), np.uint8)
    return bool(np.any((codes[:-2] <= ord(" ")) & (codes[1:-1] == ord("0")) & (codes[2:] >= ord("0"))))


def _may_merge(cells: Pieces, named: bool) -> bool:
    """For a column with fractions. Unless its name speaks for identifiers, its first cells must."""
    texts = (GAP + piece + GAP for _, piece in cells)
    if named:
        return any(_ENDS_IN_ZERO.search(text) or _PADDED.search(text) for text in texts)
    return _is_outline(next(texts))


def _is_outline(text: str) -> bool:
    """Whether they are like numbered items, which run from 1.1 to 1.10 with no gap, or like groups, which repeat."""
    if f".10{GAP}" not in text:
        return False
    steps, times = dict[str, set[int]](), Counter(filter(None, map(str.strip, text.split(GAP))))
    for cell in times:
        if found := _OUTLINE.fullmatch(cell):
            steps.setdefault(found[1], set()).add(int(found[2]))
        elif cell[0].isdigit():
            return False
    repeated = min(times.values()) > 1 and all(max(each) <= 10 for each in steps.values())
    return repeated or all(len(each) == max(each) for each in steps.values())


def _as_written(column: Column, cells: Pieces, progress: Progress) -> Column:
    texts, places = distinct_cells(cells, progress)
    numbers = np.full(len(texts), np.nan)
    numbers[places] = column.values
    kept = ~np.isnan(numbers)
    kept[places[list(column.strays)]] = True
    labels, numbers = list(compress(texts, kept.tolist())), numbers[kept]
    renumbered = np.where(kept, np.cumsum(kept) - 1, np.nan)
    # A million identifiers of plain digits need no second look.
    if not "".join(labels).isdecimal():
        # A program that exports 2 as 2.0 means no other identifier by it.
        order = dict[str, int]()
        merged = [order.setdefault(_NO_FRACTION.sub(r"\1", label), len(order)) for label in labels]
        renumbered[kept], labels, numbers = merged, list(order), numbers[np.unique(merged, return_index=True)[1]]
    written = replace(column, values=renumbered[places], levels=tuple(labels), strays={})
    if not column.strays:
        return replace(written, level_numbers=tuple(numbers.tolist()))
    known = compress(zip(labels, numbers.tolist(), strict=True), (~np.isnan(numbers)).tolist())
    return replace(written, remembered_labels=dict(known))
