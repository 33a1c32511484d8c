"""Edits to a table. Each gives a new table that shares the columns which did not change."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from workbench.data.entry import written
from workbench.data.limits import check_shape
from workbench.data.table import Column, Rows, Table


def with_column(table: Table, column: Column) -> Table:
    """With this column in place of the one of its name."""
    return replace(table, columns=tuple(column if each.name == column.name else each for each in table.columns))


def with_new_column(table: Table, place: int, taken: Collection[str] = ()) -> Table:
    check_shape(table.rows, len(table.columns) + 1)
    names = (f"column{number}" for number in count(len(table.columns) + 1))
    name = next(name for name in names if name not in table.names and name not in taken)
    column = Column(name, np.full(table.rows, np.nan))
    return replace(table, columns=(*table.columns[:place], column, *table.columns[place:]))


def places_after_deleting(size: int, rows: Rows) -> Rows:
    """Where each row goes, and -1 for those deleted."""
    kept = np.ones(size, dtype=bool)
    kept[rows[rows < size]] = False
    places = np.full(size, -1)
    places[kept] = np.arange(np.count_nonzero(kept))
    return places


def places_after_inserting(size: int, before: int, added: int) -> Rows:
    places = np.arange(size)
    places[before:] += added
    return places


def with_rows_moved(table: Table, places: Rows) -> Table:
    """With each row at its new place. Places that no row takes are empty."""
    kept = places >= 0
    every_target = places[kept]

    def moved(values: np.ndarray) -> np.ndarray:
        own = kept[: len(values)]
        targets = every_target[: np.count_nonzero(own)]
        if not len(targets) or targets[-1] == len(targets) - 1:
            return values[own]
        result = np.full((targets[-1] + 1, *values.shape[1:]), np.nan)
        result[targets] = values[own]
        return result

    def texts(cells: Mapping[int, str]) -> dict[int, str]:
        return {row: text for row, text in zip(places[list(cells)].tolist(), cells.values(), strict=True) if row >= 0}

    check_shape(int(places.max(initial=0)) + 1, len(table.columns))
    columns = tuple(
        replace(column, values=moved(column.values), strays=texts(column.strays), coded=texts(column.coded))
        for column in table.columns
    )
    # A matrix of predictors has to stay beside its outcomes.
    matrices = {name: moved(array) for name, array in table.extras.items() if array.shape[:1] == (table.rows,)}
    return replace(table, columns=columns, extras={**table.extras, **matrices})


def with_cells(table: Table, rows: Rows, cells: Mapping[str, Sequence[str]]) -> Table:
    """With typed or pasted cells in these rows of the named columns, and grown as far as they need."""
    # Columns of other lengths, as JSON allows, are not part of these rows.
    lengths, needed = {table.by_name[name].rows for name in cells}, int(rows.max()) + 1
    check_shape(needed, len(table.columns))
    related = {each.name: _resized(each, max(each.rows, needed)) for each in table.columns if each.rows in lengths}
    related |= {name: written(related[name], rows, texts) for name, texts in cells.items()}
    # Empty rows at the end are not rows, or clearing the last cell would count as a missing value.
    filled = max(map(_last_filled, related.values()), default=0)
    related = {name: _resized(column, min(filled, column.rows)) for name, column in related.items()}
    return replace(table, columns=tuple(related.get(column.name, column) for column in table.columns))


def _last_filled(column: Column) -> int:
    if not column.rows or column.text(column.rows - 1):
        return column.rows
    present = ~column.missing
    last_value = column.rows - int(present[::-1].argmax()) if present.any() else 0
    return max(last_value, max(column.strays, default=-1) + 1, max(column.coded, default=-1) + 1)


def _resized(column: Column, rows: int) -> Column:
    if rows == column.rows:
        return column
    return replace(column, values=np.concatenate([column.values[:rows], np.full(max(rows - column.rows, 0), np.nan)]))
