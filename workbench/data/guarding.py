"""A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""

import re
from dataclasses import replace

from workbench.data.table import Column

_LIKE_A_FORMULA = re.compile(r"'*[-=+@\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")


def guarded(text: str) -> str:
    return "'" + text if _LIKE_A_FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and guarded(text[1:]) == text else text


def unguarded_cells(column: Column) -> Column:
    levels = column.levels
    if levels and "'" in "".join(levels) and len(set(plain := tuple(map(unguarded, levels)))) == len(levels):
        levels = plain
    return replace(column, levels=levels, strays={row: unguarded(text) for row, text in column.strays.items()})
