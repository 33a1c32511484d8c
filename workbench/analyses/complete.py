"""The rows in which several columns all have a value."""

import numpy as np

from workbench.data.table import Column, Rows, Values


def complete_rows(*columns: Column) -> Rows:
    length = min(column.rows for column in columns)
    return np.flatnonzero(~np.any([column.missing[:length] for column in columns], axis=0))


def complete_numbers(*columns: Column) -> list[Values]:
    rows = complete_rows(*columns)
    return [column.numbers[rows] for column in columns]
