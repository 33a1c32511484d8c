"""What may be wrong in a column that was read without trouble."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from workbench.data.notes import shown
from workbench.data.questions import offer
from workbench.data.table import Column, Table
from workbench.phrases import counted

_MISSING_CODES = (-99999, -9999, -999, -99, 99, 999, 9999, 99999)
_UNREAD = "that cannot be read like its other numbers"
_ABOUT_STRAYS = re.compile(rf"`(.*)` has [\d,]+ cells? {_UNREAD}")
_SUBTOTAL = re.compile(r"sub-?total.*|total|.+ total", re.IGNORECASE)


def doubts(columns: Iterable[Column]) -> Iterator[str]:
    for column in columns:
        if column.strays:
            yield _strays(column)
        if column.levels is None:
            yield from _missing_codes(column)
        elif label := next(filter(_SUBTOTAL.fullmatch, column.levels[:1000]), None):
            yield f"`{column.name}` has rows labelled {shown(label)}. They count as data, so delete any that are sums."


def current_notes(table: Table) -> Iterator[str]:
    """The notes on how it was read, with those about stray cells as the cells now stand."""
    for note in table.notes:
        if not (found := _ABOUT_STRAYS.match(note)):
            yield note
        elif (column := table.by_name.get(found[1])) and column.strays:
            yield _strays(column)


def _strays(column: Column) -> str:
    row = min(column.strays)
    return (
        f"`{column.name}` has {counted(len(column.strays), 'cell')} {_UNREAD}, "
        f"starting with {shown(column.strays[row])} in row {row + 1:,}."
    )


def _missing_codes(column: Column) -> Iterator[str]:
    values = column.values
    for extreme in (np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)):
        if extreme in _MISSING_CODES:
            others = values[(values != extreme) & ~column.missing]
            if len(others) > 1 and np.max(others * np.sign(extreme)) < abs(extreme) / 3:
                yield offer(
                    f"`{column.name}` holds {extreme:.0f}, far from its other values. "
                    "It counts as data, but may mean a missing value.",
                    "missing",
                    {f"Count {extreme:.0f} as missing": f"{column.name}={extreme:.0f}"},
                )
