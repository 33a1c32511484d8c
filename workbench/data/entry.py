"""Put typed or pasted text into a column, and honour the column's codes for a missing value."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.cells import parse_cell
from workbench.data.levels import day_number, labelled, number_of_label, read_numbers
from workbench.data.numerals import CURRENCY, is_bound, is_missing, numeral
from workbench.data.table import Column, Rows, number_text

_UNIT_SIGN = re.compile(f"%|{CURRENCY}")


def written(column: Column, rows: Rows, cells: Sequence[str]) -> Column:
    """The column with a cell for each of these rows, or with one cell for them all."""
    distinct: dict[str, int] = {}
    places = np.broadcast_to([distinct.setdefault(cell.strip(), len(distinct)) for cell in cells], len(rows))
    texts, values = list(distinct), column.values.copy()
    values[rows] = np.nan
    column = replace(column, strays=_without(column.strays, rows), coded=_without(column.coded, rows))
    if np.isnan(values).all() and not column.strays and "type" not in column.chosen:
        column = _typed_like(column, texts)

    def cells_among(chosen: list[bool]) -> dict[int, str]:
        hit = np.array(chosen, dtype=bool)[places]
        return {row: texts[place] for row, place in zip(rows[hit].tolist(), places[hit].tolist(), strict=True)}

    codes = [text in column.missing_codes for text in texts]
    column = replace(column, coded={**column.coded, **cells_among(codes)})
    entries = ["" if is_code else text for text, is_code in zip(texts, codes, strict=True)]
    if column.levels is None:
        column, numbers = _with_unit(column, entries, read_numbers(column, entries))
        values[rows] = np.array(numbers, dtype=float)[places]
        strays = {**column.strays, **cells_among([number is None for number in numbers])}
        return _coded(replace(column, values=values, strays=strays))

    order = {label: place for place, label in enumerate(column.levels)}
    known = dict(column.label_numbers)
    labels = [_label(entry, order, known) if entry else "" for entry in entries]
    values[rows] = np.array([order.setdefault(label, len(order)) if label else np.nan for label in labels])[places]
    return _coded(labelled(column, values, list(order), known))


def _without(cells: Mapping[int, str], rows: Rows) -> dict[int, str]:
    kept = dict(cells)
    for row in rows.tolist() if kept else ():
        kept.pop(row, None)
    return kept


def _typed_like(column: Column, texts: list[str]) -> Column:
    """With nothing else in it, a column takes its type from what comes in."""
    filled = [text for text in texts if text and text not in column.missing_codes]
    if not filled or column.label_numbers:
        return column
    # As in a file, bounds such as <0.5 and numbers with a doubtful mark speak for numbers too.
    is_text = 2 * sum(not (numeral(text) or is_bound(text) or is_missing(text)) for text in filled) > len(filled)
    return replace(column, levels=(column.levels or ()) if is_text else None)


def _with_unit(column: Column, texts: list[str], numbers: list[float | None]) -> tuple[Column, list[float | None]]:
    """A column with no unit takes the one that is typed. A number on another scale than the column's is a stray."""
    if not _UNIT_SIGN.search("".join(texts)):
        return column, numbers
    units = [
        found.unit if number is not None and (found := numeral(text)) else ""
        for text, number in zip(texts, numbers, strict=True)
    ]
    unit = next(filter(None, units), "")
    # As in a file, a bare number beside dollars is on their scale, but 0.5 beside 45% is not.
    if unit and not column.unit and (unit != "%" or column.missing.all()):
        column = replace(column, unit=unit, chosen=tuple(dict.fromkeys([*column.chosen, "unit"])))
    return column, [None if _clashes(unit, column) else number for unit, number in zip(units, numbers, strict=True)]


def _clashes(unit: str, column: Column) -> bool:
    """A column's unit in words, such as USD, may be just what the sign means."""
    return unit not in column.unit and (not column.unit or _UNIT_SIGN.search(column.unit) is not None)


def stray_advice(column: Column, row: int) -> str:
    """Why a stray that looks like a number was not taken as one. Empty for any other cell."""
    text = column.strays.get(row, "")
    if (found := numeral(text)) is None:
        return ""
    if parse_cell(text) is None and found.point is not None and found.comma is not None:
        readings = " or ".join(map(number_text, (found.point, found.comma)))
        return f"{text} is ambiguous: it could be {readings}. Type the one that you mean."
    if _clashes(found.unit, column):
        own = f"is in {column.unit}" if column.unit else "has no unit"
        return f"{text} is in {found.unit}, but {column.name} {own}. Type the bare number, on the column's scale."
    return ""


def _label(text: str, levels: Mapping[str, int], numbers: dict[str, float]) -> str:
    """Where labels have numbers, typing a number gives its label. A new number is added to `numbers`."""
    if text in levels or not numbers:
        return text
    number = number_of_label(text)
    if number is None and (number := day_number(text)) is None:
        return text
    label = next((label for label, known in numbers.items() if known == number), text)
    numbers[label] = number
    return label


def _code_numbers(codes: Sequence[str]) -> list[float]:
    return [number for number in map(parse_cell, codes) if number is not None and not math.isnan(number)]


def _coded(column: Column) -> Column:
    """With every cell that holds a code made missing."""
    codes, numbers, known = column.missing_codes, _code_numbers(column.missing_codes), column.label_numbers
    if not codes:
        return column
    if column.levels is not None:
        numbers = [place for place, label in enumerate(column.levels) if label in codes or known.get(label) in numbers]
    rows = np.flatnonzero(np.isin(column.values, numbers))
    spelling = {
        number: number_text(number) if column.levels is None else column.levels[int(number)] for number in numbers
    }
    coded = dict(zip(rows.tolist(), map(spelling.__getitem__, column.values[rows].tolist()), strict=True))
    coded |= {row: text for row, text in column.strays.items() if text in codes}
    if not coded:
        return column
    values = column.values.copy()
    values[rows] = np.nan
    strays = {row: text for row, text in column.strays.items() if row not in coded}
    return replace(column, values=values, strays=strays, coded={**column.coded, **coded})


def with_codes(column: Column, codes: Sequence[str]) -> Column:
    """With these codes for a missing value. The cells of a code that is given up get their values back."""
    codes = tuple(dict.fromkeys(code.strip() for code in codes if code.strip()))
    given_up = set(column.missing_codes) - set(codes)
    column = replace(column, missing_codes=codes)
    freed = {row: text for row, text in column.coded.items() if text not in codes} if given_up else {}
    if not freed:
        return _coded(column)
    return written(column, np.array(list(freed), dtype=np.intp), list(freed.values()))
