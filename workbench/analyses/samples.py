"""Measurements in one or more groups, whichever way they were given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.analyses import roles
from workbench.analyses.scales import Scale
from workbench.data.table import Column, Rows, Table, Values, number_text

_MOST_COMPARED = 30


@dataclass(frozen=True, eq=False)
class Samples:
    sizes: Values
    means: Values
    """NaN for an empty group."""
    sds: Values
    """With n - 1, so NaN for a single value."""
    rows: tuple[Values, Rows] | None = None
    """Each value and its group, unless only summaries are known."""

    @classmethod
    def of_rows(cls, values: Values, places: Rows, count: int) -> Samples:
        sizes, origins = np.bincount(places, minlength=count).astype(float), np.zeros(count)
        # Measured from one of the group's own values, equal values have an sd of exactly 0.
        origins[places] = values
        with np.errstate(all="ignore"):
            offsets = values - origins[places]
            shifts = np.bincount(places, offsets, count) / sizes
            variances = np.bincount(places, (offsets - shifts[places]) ** 2, count) / (sizes - 1)
        return cls(sizes, origins + shifts, np.sqrt(np.where(sizes > 1, variances, np.nan)), (values, places))

    @classmethod
    def of_lists(cls, lists: Sequence[Values]) -> Samples:
        filled = [each[~np.isnan(each)] for each in lists]
        places = np.repeat(np.arange(len(filled)), list(map(len, filled)))
        return cls.of_rows(np.concatenate(filled), places, len(filled))

    @classmethod
    def typed(cls, sizes: Sequence[float], means: Sequence[float], sds: Sequence[float]) -> Samples:
        return cls(np.array(sizes), np.array(means), np.where(np.array(sizes) > 1, sds, np.nan))

    @property
    def total(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def filled(self) -> Rows:
        """The groups that have values."""
        return np.flatnonzero(self.sizes)

    @cached_property
    def sorted_values(self) -> list[Values]:
        if self.rows is None:
            return [np.empty(0)] * len(self.sizes)
        values, places = self.rows
        pieces = np.split(values[np.argsort(places, kind="stable")], np.cumsum(self.sizes[:-1]).astype(np.intp))
        return list(map(np.sort, pieces))

    @property
    def squares(self) -> float:
        """About each group's own mean."""
        return float(np.nansum((self.sizes - 1) * self.sds**2))

    def scale(self, plausible: tuple[float, float] | None, what: str) -> Scale:
        """Of all the values together."""
        if self.rows:
            return Scale.of(self.rows[0], plausible, what)
        centre = float(np.average(self.means, weights=self.sizes))
        squares = self.squares + float(self.sizes @ (self.means - centre) ** 2)
        if plausible or not 0 < squares < math.inf:
            return Scale.of(self.means[:1], plausible, what)
        return Scale(centre, math.sqrt(squares / (self.total - 1)))

    def summary_text(self, group: int) -> str:
        n, mean, sd = (number_text(np.nan_to_num(each[group])) for each in (self.sizes, self.means, self.sds))
        return f"summary(n={n}, mean={mean}, sd={sd})"


def alike_columns(table: Table) -> list[Column]:
    """The largest set of columns that seem to measure one thing: one unit, and ranges that are close together."""
    found = [(each, roles.facts(each)) for each in table.columns[:_MOST_COMPARED]]
    found = [(each, facts) for each, facts in found if roles.NUMBERS.fits(facts) and roles.NUMBERS.likely(facts)]

    def alike(one: roles.Facts, other: roles.Facts) -> bool:
        whole = max(one.high, other.high) - min(one.low, other.low)
        return whole < 4 * min(one.high - one.low, other.high - other.low)

    sets = ([each for each, its in found if each.unit == column.unit and alike(own, its)] for column, own in found)
    return max(sets, key=len, default=[])
