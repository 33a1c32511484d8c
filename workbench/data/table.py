"""The data: named columns, and the single numbers and matrices that a JSON file can hold. Never changed in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

UNSEEN = "not yet played in"


def number_text(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(number) + 0.0).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Values
    """Numbers, or in a text column each row's place in `levels`. NaN where a cell is empty or stray."""
    levels: tuple[str, ...] | None = None
    """The labels of a text column, in order of first appearance unless the user has ordered them."""
    strays: Mapping[int, str] = field(default_factory=dict)
    """Text in a number column, by row from 0. It is kept, and a fit that needs the column refuses to guess."""
    unit: str = ""
    missing_codes: tuple[str, ...] = ()
    """What stands for a missing value in this column, such as -999, as the user or the file declared."""
    coded: Mapping[int, str] = field(default_factory=dict)
    """The cells that hold one of those codes, by row from 0. They are NaN in `values`."""
    level_numbers: tuple[float, ...] | None = None
    """The number behind each of `levels`, where a file gave labels to numbers."""
    remembered_labels: Mapping[str, float] = field(default_factory=dict)
    """Labels and their numbers, in order, while `level_numbers` cannot hold them. They undo a change of type."""
    renamed_labels: Mapping[str, str] = field(default_factory=dict)
    """What the user calls a label of the source."""
    chosen: tuple[str, ...] = ()
    """Which of "type", "unit" and "codes" the user has set. These outlast a reload."""

    @property
    def rows(self) -> int:
        return len(self.values)

    def text(self, row: int) -> str:
        if row >= self.rows or np.isnan(self.values[row]):
            return self.strays.get(row) or self.coded.get(row, "")
        return number_text(self.values[row]) if self.levels is None else self.levels[int(self.values[row])]

    @property
    def is_text(self) -> bool:
        """Whether it has labels with no numbers behind them."""
        return bool(self.levels) and self.level_numbers is None

    @property
    def label_numbers(self) -> Mapping[str, float]:
        """The number of each label that has one."""
        if self.level_numbers is None:
            return self.remembered_labels
        return dict(zip(self.levels or (), self.level_numbers, strict=True))

    @cached_property
    def numbers(self) -> Values:
        return self.values if self.level_numbers is None else self.by_level(self.level_numbers)

    def by_level(self, numbers: Sequence[float]) -> Values:
        """Each row's number, from one for each of `levels`."""
        return np.array([*numbers, np.nan])[np.where(self.missing, -1, self.values).astype(np.intp)]

    @property
    def success(self) -> str:
        """The label that a text column most likely counts as a success: its first that is not a plain no."""
        levels = self.levels or ("",)
        return next((level for level in levels if level.lower() not in ("no", "n", "false", "f", "failure")), levels[0])

    @cached_property
    def missing(self) -> NDArray[np.bool_]:
        return np.isnan(self.values)

    @cached_property
    def groups(self) -> tuple[tuple[str, ...], NDArray[np.intp]]:
        """The labels that occur, and each row's place among them (0 where the cell is missing)."""
        if self.levels is not None:
            levels = np.where(self.missing, -1, self.values).astype(np.intp)
            occurs = np.bincount(levels + 1, minlength=len(self.levels) + 1)[1:] > 0
            return tuple(compress(self.levels, occurs)), np.append(np.cumsum(occurs) - 1, 0)[levels]
        distinct, first, inverse = np.unique(self.values[~self.missing], return_index=True, return_inverse=True)
        order, places = np.argsort(first), np.zeros(self.rows, dtype=np.intp)
        places[~self.missing] = np.argsort(order)[inverse]
        return tuple(map(number_text, distinct[order])), places


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...] = ()
    """They may differ in length."""
    extras: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Single numbers and matrices, by name."""
    notes: tuple[str, ...] = ()
    """What the reader skipped or changed, for the user to see."""
    excluded: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)
    """The rows that the user has set aside, under each reason. Their cells are missing here.

    `UNSEEN` rows keep their cells and are only not observed, so groups and centring are the same throughout a play.
    """
    broken: Mapping[str, str] = field(default_factory=dict)
    """Why a computed column cannot be worked out, by its name. Like `excluded`, it is derived and never saved."""

    @cached_property
    def rows(self) -> int:
        return max((column.rows for column in self.columns), default=0)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.by_name, *self.extras)
