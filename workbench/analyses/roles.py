"""What a column must hold to play a part in an analysis."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from workbench.data.table import Column

# A form is filled from a sample, so that it opens at once. The model checks every row.
_SAMPLE = 20_000
_FEW = 12


@dataclass(frozen=True)
class Facts:
    count: int
    distinct: int
    numeric: bool
    whole: bool
    low: float
    high: float
    numbers_rows: bool
    """Whether it seems only to number or name the rows."""

    @property
    def is_binary(self) -> bool:
        return self.whole and self.low >= 0 and self.high <= 1


_known: WeakKeyDictionary[Column, Facts] = WeakKeyDictionary()


def facts(column: Column) -> Facts:
    if column not in _known:
        values = column.numbers[~column.missing]
        top, values = values[:_SAMPLE], values[:: len(values) // _SAMPLE + 1]
        distinct = len(np.unique(values))
        counting = len(values) > 3 and not column.is_text and bool((top[1:] == top[:-1] + 1).all())
        named = re.search(r"(^|[\W_])id$", column.name, re.IGNORECASE) is not None and distinct == len(values)
        _known[column] = Facts(
            len(values),
            distinct,
            not column.is_text or not len(values),
            bool((values == np.rint(values)).all()),
            float(values.min(initial=np.inf)),
            float(values.max(initial=-np.inf)),
            counting or named,
        )
    return _known[column]


@dataclass(frozen=True)
class Role:
    words: str
    """What it needs, as in "must hold ..."."""
    fits: Callable[[Facts], bool]
    """Whether a column is offered and accepted."""
    likely: Callable[[Facts], bool]
    """Whether one that fits is chosen unasked."""
    of_labels: bool = False


def _repeats(each: Facts) -> bool:
    return 2 <= each.distinct <= each.count / 1.5 and (not each.numeric or (each.whole and each.distinct <= _FEW))


NUMBERS = Role(
    "numbers", lambda each: each.numeric, lambda each: each.distinct >= min(each.count, 3) > 0 and not each.numbers_rows
)
POSITIVE = Role("numbers above 0", lambda each: each.numeric and each.low > 0, NUMBERS.likely)
NOT_NEGATIVE = Role("numbers of 0 or more", lambda each: each.numeric and each.low >= 0, NUMBERS.likely)
COUNTS = Role(
    "counts: whole numbers of 0 or more", lambda each: each.numeric and each.whole and each.low >= 0, NUMBERS.likely
)
CLASSES = Role("labels, or a few distinct numbers", lambda each: each.whole or each.distinct <= _FEW, _repeats, True)
TWO_CLASSES = Role(CLASSES.words, CLASSES.fits, lambda each: each.distinct == 2 and each.count > 2, True)
GROUPS = Role(
    "labels, or numbers that repeat", lambda each: each.whole or each.distinct <= each.count / 2, _repeats, True
)
LABELS = Role("labels or whole numbers", lambda each: each.whole, lambda each: not each.numeric, True)
ANYTHING = Role("anything", lambda _: True, lambda each: each.distinct > 1 and not each.numbers_rows)
