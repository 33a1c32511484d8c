"""The order in which a sorted view shows the rows."""

import re

import numpy as np

from workbench.data.levels import number_of_label
from workbench.data.table import Column, Rows

# Splitting every label of a column of identifiers would take seconds.
_MOST_SPLIT = 20_000


def label_key(label: str) -> tuple[float, list[str | tuple[int, str]]]:
    """Numbers by size, then words whatever their capitals, with plot 2 before plot 10."""
    number, parts = number_of_label(label), re.split(r"([0-9]+)", label.casefold())
    words = [(len(part.lstrip("0")), part.lstrip("0")) if place % 2 else part for place, part in enumerate(parts)]
    return np.inf if number is None else number, words


def sorted_rows(column: Column, rows: int, descending: bool) -> Rows:
    """Equal cells keep their order, and missing ones come last."""
    keys = column.values
    if column.levels is not None:
        labels = list(map(label_key, column.levels)) if len(column.levels) <= _MOST_SPLIT else column.levels
        keys = column.by_level(np.argsort(sorted(range(len(labels)), key=labels.__getitem__)).tolist())
    keys = np.concatenate([-keys if descending else keys, np.full(rows - column.rows, np.nan)])
    keys[np.isnan(keys)] = np.inf
    # Two quick sorts, the second of which breaks ties, take far less time than one stable sort.
    order = np.argsort(keys)
    ranks = np.cumsum(np.concatenate([[False], keys[order][1:] != keys[order][:-1]]))[:rows]
    return np.asarray(np.sort(ranks << 32 | order) & 0xFFFFFFFF)
