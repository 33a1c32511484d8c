"""A group's label that is merged down over its rows belongs to each of them."""

from collections.abc import Iterable

from workbench.data.notes import first_few, shown
from workbench.data.numerals import numeral
from workbench.data.stored_cells import STORED


def fill_down(rows: list[list[str]], merged: Iterable[tuple[range, int]]) -> tuple[bool, list[str]]:
    """Whether any cell was filled, and notes. `merged` has the rows and the column of each merged cell."""
    filled, left = dict[str, None](), dict[str, None]()
    for places, column in sorted(merged, key=lambda each: each[0].start):
        top = rows[places.start]
        # A row with nothing else in it only makes the one above taller.
        below = [row for row in rows[places.start + 1 : places.stop] if any(row) and not row[column]]
        if not (below and top[column]):
            continue
        cell = shown(top[column].replace(STORED, ""))
        # A number that begins its row names a group, as a year does. Any other may be one measurement.
        if numeral(top[column]) and (any(top[:column]) or not top[column].isdecimal()):
            left[cell] = None
            continue
        filled[cell] = None
        for row in below:
            row[column] = top[column]
    notes = [f"Merged labels were filled down into each of their rows: {first_few(filled)}."] if filled else []
    if left:
        notes.append(f"Numbers that are merged over several rows count only in the first: {first_few(left)}.")
    return bool(filled), notes
