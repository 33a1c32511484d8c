"""A table from a mapping of names to numbers, lists and matrices, as Python or a JSON file gives them."""

import math
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.cells import parse_cell, read_columns
from workbench.data.doubts import doubts
from workbench.data.labels import tidied
from workbench.data.notes import shown
from workbench.data.numerals import numeral
from workbench.data.options import AUTOMATIC, ReadOptions
from workbench.data.pieces import Pieces
from workbench.data.table import Column, Table, Values, number_text
from workbench.errors import DataError

_NUMBERS = (Real, Decimal, np.bool_)
_LARGEST_EXACT = 2**53


def table_from_mapping(mapping: Mapping[Any, Any], options: ReadOptions = AUTOMATIC) -> Table:
    """Anything with `items` will do, such as a pandas data frame. The table shares no memory with it."""
    if not hasattr(mapping, "items"):
        raise DataError('The data must be a file\'s path, or give names to its values, as in {"y": [1, 2]}.')
    arrays: dict[str, NDArray[Any]] = {}
    for name, array in _arrays(mapping):
        if not name or name in arrays:
            raise DataError(f"The data give `{name}` more than once." if name else "One of the data's names is empty.")
        arrays[name] = array
    columns, extras, texts, notes = {}, {}, {}, []
    for name, array in arrays.items():
        if array.ndim == 0 and isinstance(text := array.item(), str) and numeral(text) is None:
            notes.append(f"`{name}` was skipped, because it is a single piece of text: {shown(text)}.")
        elif array.ndim != 1:
            extras[name] = _numbers(name, array)
        elif _holds_text(name, array):
            texts[name] = Pieces.of([_cell(value) for value in array])
        else:
            values = _numbers(name, array)
            codes = options.codes_for(name)
            absent = np.isin(values, [code for code in map(parse_cell, codes) if code is not None])
            coded = {row: number_text(values[row]) for row in np.flatnonzero(absent).tolist()}
            values[absent] = np.nan
            columns[name] = Column(name, values, missing_codes=codes, coded=coded)
    read, read_notes = read_columns(texts, options)
    columns |= {column.name: column for column in read}
    ordered = tuple(columns[name] for name in arrays if name in columns)
    return Table(ordered, extras, (*notes, *read_notes, *doubts(ordered)))


def _arrays(mapping: Mapping[Any, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    rows: list[Any] | None = None
    for key, given in mapping.items():
        name = tidied(str(key))
        if isinstance(given, Mapping):
            # A data frame turned into a dictionary or JSON has each column's values under their row numbers.
            rows = list(given) if rows is None else rows
            if not all(str(row).isdecimal() for row in given) or given.keys() != set(rows):
                raise DataError(f"`{name}` must be a number, a list or a matrix, but it holds names of its own.")
            given = [given[row] for row in rows]
        elif isinstance(given, Set):
            raise DataError(f"`{name}` is a set, which has no order and no repeats. Give it as a list.")
        elif isinstance(given, Iterator):
            given = list(given)
        if np.ma.isMaskedArray(given):
            given = given.tolist()
        try:
            # As objects, or NumPy would write the numbers of a mixed list as text.
            array = np.asarray(given) if hasattr(given, "dtype") else np.array(given, dtype=object)
        except ValueError:
            raise DataError(f"The rows of `{name}` differ in length.") from None
        if array.ndim > 2:
            raise DataError(f"`{name}` has {array.ndim} dimensions, and the most is 2.")
        yield name, array


def _holds_text(name: str, array: NDArray[Any]) -> bool:
    """Whole numbers too long to hold exactly count as text, because they are identifiers."""
    if array.dtype.kind == "m":
        raise DataError(f"`{name}` holds lengths of time with no plain unit. Give them as numbers, such as days.")
    if array.dtype.kind in "iu":
        return bool(array.max(initial=0) > _LARGEST_EXACT)
    if array.dtype.kind != "O":
        return array.dtype.kind not in "bfc"
    kinds = set(map(type, array)) - {type(None)}
    if any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        raise DataError(f"The rows of `{name}` differ in length.")
    if any(issubclass(kind, Mapping) for kind in kinds):
        raise DataError(f"`{name}` must be a list of numbers or labels, but its items hold names of their own.")
    if kinds == {int}:
        return bool(max(filter(None, array), default=0) > _LARGEST_EXACT)
    return not all(issubclass(kind, _NUMBERS) for kind in kinds)


def _numbers(name: str, array: NDArray[Any]) -> Values:
    refusal = DataError(f"`{name}` must be a number, a list, or a matrix of numbers.")
    if array.dtype.kind in "cmM":
        raise refusal
    if array.dtype.kind in "OU" and any(issubclass(kind, str) for kind in set(map(type, array.flat))):
        values = [parse_cell(_cell(value)) for value in array.flat]
        if None in values:
            raise refusal
        array = np.array(values).reshape(array.shape)
    try:
        numbers = np.array(array, dtype=float)
    except TypeError, ValueError, OverflowError:
        raise refusal from None
    if np.isinf(numbers).any():
        raise DataError(f"`{name}` holds an infinite value. Correct it, or make it missing.")
    return numbers


def _cell(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else number_text(float(value))
    return "" if value is None else str(value)
