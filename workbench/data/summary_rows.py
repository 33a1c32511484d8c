"""The labels of rows that summarise others, and whether such a row's numbers follow from them."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.data.table import Column, Rows, Values

SUM_WORDS = "totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|soma|gesamt|insgesamt"


class Statistic(NamedTuple):
    labels: str
    """A regular expression."""
    of: Callable[[Values], float]
    by_chance: bool = False
    """Whether an observation may well have such a label and such a value, as the tallest child may be called Max."""

    def is_called(self, label: str) -> bool:
        return re.fullmatch(rf"(?:{self.labels})\W*", label, re.IGNORECASE) is not None


def _variance(values: Values, lost: int = 1) -> float:
    return float(np.var(values, ddof=lost)) if len(values) > 1 else math.nan


_DEVIATION = r"s\.?d|st(?:d|andard)?[. _]*dev(?:iation)?(?:\.?[sp])?|std|standardabweichung|stabw|écart[- ]type"
TOTAL = Statistic(rf"(?:grand |sub-?|overall )?(?:{SUM_WORDS})\b.*|all|overall|итого|合计|合計", np.sum)
MEAN = Statistic(r"(?:mean|average|avg|mittelwert|moyenne|media|promedio)\b.*", np.mean)
_STATISTICS = (
    TOTAL,
    MEAN,
    Statistic("median|médiane|mediana", np.median),
    Statistic(_DEVIATION, lambda values: math.sqrt(_variance(values))),
    Statistic(_DEVIATION, lambda values: math.sqrt(_variance(values, lost=0))),
    Statistic("var|variance|varianz", _variance),
    Statistic(
        r"s\.?e\.?m?|st(?:d|andard)?[. _]*err(?:or)?(?: of (?:the )?mean)?|standardfehler",
        lambda values: math.sqrt(_variance(values) / len(values)),
    ),
    Statistic("min|minimum|lowest", np.min, by_chance=True),
    Statistic("max|maximum|highest", np.max, by_chance=True),
    Statistic("range", np.ptp, by_chance=True),
    Statistic("n|count|anzahl", len, by_chance=True),
)


def named_statistics(columns: Sequence[Column], row: int) -> list[Statistic]:
    """What the row's label calls it, unless that is a group which other rows belong to."""
    for column in columns:
        if column.levels is None and row not in column.strays:
            continue
        if named := [statistic for statistic in _STATISTICS if statistic.is_called(column.text(row))]:
            if column.levels is None or np.count_nonzero(column.values == column.values[row]) == 1:
                return named
    return []


def agreements(columns: Sequence[Column], row: int, statistic: Statistic, over: slice | Rows) -> list[bool]:
    """For each number in the row, whether it is the statistic of those rows, to within their rounding."""
    found = []
    for column in columns:
        if column.is_text or math.isnan(value := float(column.numbers[row])):
            continue
        values = column.numbers[over]
        if np.any(values := values[~np.isnan(values)]):
            with np.errstate(over="ignore", invalid="ignore"):
                exact = float(statistic.of(values))
            found.append(
                math.isclose(exact, value, rel_tol=1e-9) or abs(exact - value) <= _slack(statistic, value, values)
            )
    return found


def _slack(statistic: Statistic, value: float, values: Values) -> float:
    if statistic is not TOTAL:
        return 0.5000001 * 10.0 ** -_decimals([value])
    decimals = _decimals([value, *values[:20]])
    return 0.5 * 10.0**-decimals * (1 + math.sqrt(len(values))) if decimals else 0


def _decimals(values: Sequence[float]) -> int:
    return max(len(np.format_float_positional(value).partition(".")[2]) for value in values)
