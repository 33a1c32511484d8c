"""The data as the user arranges them: the cells, with computed columns, a filter and rows switched off."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from workbench.data.options import AUTOMATIC, ReadOptions
from workbench.data.table import UNSEEN, Column, Mask, Table, Values
from workbench.errors import InputError, ModelError
from workbench.phrases import counted
from workbench.project.formulas import blanked, condition, needed, row_by_row, with_computed
from workbench.project.reloading import same_rows, set_up_like

SWITCHED_OFF = "switched off"
FILTERED = "left out by the filter"


@dataclass(frozen=True)
class Source:
    """The file that the cells came from, and how it was read."""

    path: Path
    options: ReadOptions = AUTOMATIC


@dataclass(frozen=True, eq=False)
class Sheet:
    cells: Table = field(default_factory=Table)
    """As read or typed."""
    source: Source | None = None
    edited: bool = False
    """Whether cells, rows or columns were changed in a way that reading the source again would lose."""
    formulas: Mapping[str, str] = field(default_factory=dict)
    """The computed columns by name, in order. Each may use those before it."""
    filter: str = ""
    switched_off: frozenset[int] = frozenset()
    original_names: Mapping[str, str] = field(default_factory=dict)
    """For each renamed column, its name in the source."""

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.cells.names, *self.formulas)

    @cached_property
    def off(self) -> Mask:
        mask = np.zeros(self.cells.rows, dtype=bool)
        mask[np.fromiter(self.switched_off, np.intp, len(self.switched_off))] = True
        return mask

    @cached_property
    def verdict(self) -> Values | str:
        """The filter's answer for each row (1, 0, or NaN where a value is missing), or else what is wrong with it."""
        if not self.filter:
            return np.ones(0)
        try:
            return condition(self._worked_out([self.filter], self._off_masks), self.filter)
        except ModelError as error:
            return error.reason

    @cached_property
    def table(self) -> Table:
        """What the models see. Rows that are set aside stay in place, with their cells missing."""
        if not (self.formulas or self.filter or self.switched_off):
            return self.cells
        if isinstance(self.verdict, str):
            raise InputError(f"The row filter cannot be used: {self.verdict}")
        masks = self._off_masks + self._filter_masks
        columns = tuple(blanked(column, masks) for column in self.cells.columns)
        computed = self._computed
        return replace(self.cells, columns=columns + computed.columns, excluded=self.excluded, broken=computed.broken)

    def first(self, rows: int | None) -> Table:
        """What the models see when only so many rows have been played in."""
        if rows is None or rows >= self.cells.rows:
            return self.table
        # A model is used again only for the very same table.
        if (found := self._parts.get(rows)) is None:
            table = self.table
            found = replace(table, excluded={**table.excluded, UNSEEN: np.arange(table.rows) >= rows})
            self._parts[rows] = found
        return found

    @cached_property
    def _parts(self) -> WeakValueDictionary[int, Table]:
        return WeakValueDictionary()

    @property
    def in_use(self) -> Table:
        """What the models see, or would but for a filter with an error."""
        return self.shown if isinstance(self.verdict, str) else self.table

    @cached_property
    def excluded(self) -> dict[str, Mask]:
        """Each row that is set aside, under one reason. A filter with an error sets none aside."""
        masks = {SWITCHED_OFF: self.off, FILTERED: np.zeros_like(self.off)}
        for mask in self._filter_masks:
            masks[FILTERED][: len(mask)] = mask & ~self.off[: len(mask)]
        return {reason: mask for reason, mask in masks.items() if mask.any()}

    @property
    def aside(self) -> Mask:
        """The rows that are set aside, for any reason."""
        return reduce(np.logical_or, self.excluded.values(), self.off)

    @cached_property
    def shown(self) -> Table:
        """What the user sees: every cell, and in rows set aside the computed values that need no mean, sd or sum."""
        if not self.formulas:
            return self.cells
        columns = self._computed.columns
        if self.excluded and (formulas := row_by_row(self.formulas)):
            aside, whole = self.aside, with_computed(self.cells, formulas, []).by_name
            columns = tuple(
                replace(column, values=np.where(aside[: column.rows], whole[column.name].values, column.values))
                if column.name in formulas and column.rows == whole[column.name].rows
                else column
                for column in columns
            )
        return replace(self.cells, columns=self.cells.columns + columns, broken=self._computed.broken)

    @cached_property
    def _off_masks(self) -> list[Mask]:
        """A row is switched off across the whole table, so there is a mask for each length of column."""
        return [self.off[:rows] for rows in {each.rows for each in self.cells.columns}] if self.switched_off else []

    @property
    def _filter_masks(self) -> list[Mask]:
        return [self.verdict != 1] if self.filter and not isinstance(self.verdict, str) else []

    @cached_property
    def _computed(self) -> Table:
        """The computed columns alone. They are worked out from the rows that are left."""
        table = self._worked_out([*self.formulas.values()], self._off_masks + self._filter_masks, every=True)
        return Table(table.columns[len(self.cells.columns) :], broken=table.broken)

    def _worked_out(self, texts: list[str], masks: list[Mask], every: bool = False) -> Table:
        """A table that is right in the columns which these texts need. Sparing the rest keeps typing quick."""
        names = needed(texts, self.formulas)
        columns = tuple(blanked(column, masks) if column.name in names else column for column in self.cells.columns)
        formulas = {name: formula for name, formula in self.formulas.items() if every or name in names}
        excluded = {"set aside": masks[-1]} if masks else {}
        return with_computed(replace(self.cells, columns=columns, excluded=excluded), formulas, masks)

    def reloaded(self, cells: Table, source: Source) -> Sheet:
        """With the source's new content, and everything that the user has set up."""
        earlier = {self.original_names.get(column.name, column.name): column for column in self.cells.columns}
        before = self.source.options if self.source else AUTOMATIC
        taken = {*self.formulas, *cells.extras, *(earlier[name].name for name in cells.by_name if name in earlier)}
        columns = list[Column]()
        for fresh in cells.columns:
            if fresh.name in earlier:
                new_codes = set(source.options.codes_for(fresh.name)) - set(before.codes_for(fresh.name))
                columns.append(set_up_like(earlier[fresh.name], fresh, new_codes))
                continue
            name = fresh.name
            while name in taken or (name != fresh.name and name in cells.names):
                name += "_"
            taken.add(name)
            columns.append(replace(fresh, name=name))
        pairs = zip(columns, cells.columns, strict=True)
        original_names = {column.name: fresh.name for column, fresh in pairs if column.name != fresh.name}
        cells = replace(cells, columns=tuple(columns))
        off = same_rows(self.switched_off, self.cells, cells)
        if lost := len(self.switched_off) - len(off):
            note = f"{counted(lost, 'row')} that had been switched off changed or went. Any that changed is on again."
            cells = replace(cells, notes=(*cells.notes, note))
        formulas = {name: formula for name, formula in self.formulas.items() if name not in cells.extras}
        return Sheet(cells, source, False, formulas, self.filter, off, original_names)
