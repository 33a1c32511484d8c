"""A column of TRUE and FALSE becomes 1 and 0, whichever program wrote it."""

from dataclasses import replace

import numpy as np

from workbench.data.numerals import is_missing
from workbench.data.table import Column

# As spreadsheets write them in several languages.
_TRUTH = dict.fromkeys(["true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"], 1.0) | dict.fromkeys(
    ["false", "falsch", "faux", "falso", "onwaar"], 0.0
)


def truth_of(text: str) -> float | None:
    return _TRUTH.get(text.lower())


def with_truth_as_numbers(column: Column) -> Column:
    levels = column.levels or ()
    if column.level_numbers or not all(level.lower() in _TRUTH or is_missing(level) for level in levels):
        return column
    numbers = np.array([*(_TRUTH.get(level.lower(), np.nan) for level in levels), np.nan])
    if np.isnan(numbers).all():
        return column
    return replace(column, values=numbers[np.nan_to_num(column.values, nan=-1).astype(int)], levels=None)
