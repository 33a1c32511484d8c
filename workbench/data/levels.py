"""A column's type and its labels: numbers as labels and back again, and the order and names of the levels."""

import contextlib
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from workbench.data.cells import AmbiguousNumbers, column_from_cells, parse_cell
from workbench.data.table import Column, Values, number_text
from workbench.errors import DataError

DAYS = "days since 1970"
_FIRST_DAY = date(1970, 1, 1)


def day_number(text: str) -> float | None:
    """The days from the start of 1970 to a date written as 2024-03-31."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        with contextlib.suppress(ValueError):
            return float((date.fromisoformat(text) - _FIRST_DAY).days)
    return None


def read_numbers(column: Column, texts: Sequence[str]) -> list[float | None]:
    """What texts mean in a column of numbers: NaN for a missing value, and None for a stray."""
    known, numbers = column.label_numbers, None
    if len(texts) > 1:
        # A run of numbers settles its decimal mark as a whole. If it cannot, its doubtful cells are strays.
        with contextlib.suppress(AmbiguousNumbers):
            if (run := column_from_cells(column.name, texts)).levels is None or run.level_numbers:
                numbers = [None if row in run.strays else number for row, number in enumerate(run.numbers.tolist())]
    return [
        known.get(text, day_number(text) if column.unit == DAYS else None) if number is None else number
        for text, number in zip(texts, numbers or map(parse_cell, texts), strict=True)
    ]


def labelled(column: Column, values: Values, levels: Sequence[str], numbers: Mapping[str, float]) -> Column:
    """A column of labels, which also works as numbers if every label in use has one."""
    column = replace(column, values=values, levels=tuple(levels), level_numbers=None, remembered_labels={})
    if not numbers:
        return column
    rows = level_counts(column)
    if any(count and label not in numbers for label, count in zip(levels, rows, strict=True)):
        return replace(column, remembered_labels={label: numbers[label] for label in levels if label in numbers})
    kept = {label: place for place, label in enumerate(label for label in levels if label in numbers)}
    values = column.by_level([kept.get(label, math.nan) for label in levels])
    return replace(column, values=values, levels=tuple(kept), level_numbers=tuple(numbers[label] for label in kept))


def level_counts(column: Column) -> list[int]:
    places = column.values[~column.missing].astype(np.intp)
    return list(np.bincount(places, minlength=len(column.levels or ())).tolist())


def as_labels(column: Column) -> Column:
    if column.levels is not None:
        return column
    numbers = dict(column.remembered_labels)
    names = {number: label for label, number in reversed(numbers.items())}
    texts, places = column.groups
    labels = [names.get(float(text), text) for text in texts]
    numbers |= {label: float(text) for label, text in zip(labels, texts, strict=True)}
    order = {label: place for place, label in enumerate(dict.fromkeys([*numbers, *column.strays.values()]))}
    values = np.where(column.missing, np.nan, np.array([*(order[label] for label in labels), 0])[places])
    values[list(column.strays)] = [order[text] for text in column.strays.values()]
    unit = "" if column.unit == DAYS and any(map(day_number, column.remembered_labels)) else column.unit
    return labelled(replace(column, strays={}, unit=unit), values, list(order), numbers)


def as_numbers(column: Column) -> Column:
    """A label that is no number is kept as a stray."""
    if column.levels is None:
        return column
    levels = column.levels
    if any(day_number(label) is not None for label in levels):
        column = replace(column, unit=DAYS)
    known = column.label_numbers
    found = [known.get(label, number) for label, number in zip(levels, read_numbers(column, levels), strict=True)]
    numbers = {
        label: number
        for label, number in zip(levels, found, strict=True)
        if number is not None and not math.isnan(number)
    }
    if not numbers and not column.missing.all():
        raise DataError(
            f"None of the labels of {column.name} is a number, or a date such as 2024-03-31. "
            f'For zeros and ones, add a computed column that compares it with "{column.success}".'
        )
    values = column.by_level([numbers.get(label, math.nan) for label in levels])
    strays = {row: column.text(row) for row in np.flatnonzero(np.isnan(values) & ~column.missing).tolist()}
    return replace(column, values=values, levels=None, level_numbers=None, strays=strays, remembered_labels=numbers)


def with_levels(column: Column, names: Mapping[str, str]) -> Column:
    """These labels first, in this order and under these names. Labels that get one name are merged."""
    column = as_labels(column)
    old = column.levels or ()
    names = {label: name.strip() for label, name in names.items() if label in old}
    if not all(names.values()):
        raise DataError("A level needs a name. To leave its rows out, make it a missing code.")
    names |= {label: label for label in old if label not in names}
    order = {name: place for place, name in enumerate(dict.fromkeys(names.values()))}
    known, numbers = column.label_numbers, dict[str, float]()
    for label, name in names.items():
        if label in known and (name == label or name not in numbers):
            # A 5 that is renamed 6 must not go on counting as 5.
            recoded = number_of_label(name) if number_of_label(label) == known[label] else None
            numbers[name] = known[label] if recoded is None else recoded
    renamed = {label: name for label, name in names.items() if label not in column.renamed_labels.values()}
    renamed |= {source: names.get(label, label) for source, label in column.renamed_labels.items()}
    column = replace(column, renamed_labels={source: name for source, name in renamed.items() if source != name})
    return labelled(column, column.by_level([order[names[label]] for label in old]), list(order), numbers)


def number_of_label(label: str) -> float | None:
    """The number that a label spells out in the plainest way."""
    number = parse_cell(label)
    return number if number is not None and not math.isnan(number) and number_text(number) == label else None
