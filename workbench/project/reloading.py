"""Carry what the user has set up over to a table that was read again."""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.data.entry import with_codes
from workbench.data.levels import as_labels, as_numbers, with_levels
from workbench.data.table import Column, Table
from workbench.errors import DataError

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def set_up_like(old: Column, fresh: Column, new_codes: Collection[str]) -> Column:
    """Only what the user chose is imposed, so that other reading options can still change the rest."""
    fresh = replace(fresh, name=old.name, chosen=old.chosen)
    if "type" in old.chosen and old.levels is not None:
        fresh = as_labels(fresh)
    if fresh.levels is not None and (old.levels is not None or "type" in old.chosen):
        names = {label: old.renamed_labels.get(label, label) for label in fresh.levels}
        order = {label: place for place, label in enumerate(old.levels or old.remembered_labels)}
        ordered = sorted(names, key=lambda label: order.get(names[label], len(order)))
        fresh = with_levels(fresh, {label: names[label] for label in ordered})
    elif "type" in old.chosen:
        fresh = replace(fresh, remembered_labels=old.remembered_labels)
    if "type" in old.chosen and old.levels is None:
        # If it holds no numbers now it stays as labels, which a model that wants numbers will say.
        with contextlib.suppress(DataError):
            fresh = as_numbers(fresh)
    if "codes" in old.chosen:
        fresh = with_codes(fresh, [*old.missing_codes, *(code for code in fresh.missing_codes if code in new_codes)])
    return replace(fresh, renamed_labels=old.renamed_labels, unit=old.unit if "unit" in old.chosen else fresh.unit)


def same_rows(rows: Collection[int], old: Table, fresh: Table) -> frozenset[int]:
    """Where these rows are now, judged by their content. Among equal rows, the second stays the second."""
    names = [name for name in old.by_name if name in fresh.by_name]
    if not rows or not names:
        return frozenset()
    before, after = (_fingerprints([table.by_name[name] for name in names], table.rows) for table in (old, fresh))
    return frozenset(np.flatnonzero(np.isin(after, before[list(rows)])).tolist())


def _fingerprints(columns: Sequence[Column], rows: int) -> NDArray[np.uint64]:
    """For each row a hash of its cells, and of how many equal rows come before it."""
    keys = np.zeros(rows, dtype=np.uint64)
    for column in columns:
        values = column.values if column.levels is None else column.by_level([hash(each) for each in column.levels])
        cells = np.where(column.missing, 0.5**99, values + 0.0)
        cells[list(column.strays)] = [hash(text) for text in column.strays.values()]
        keys[: column.rows] ^= cells.view(np.uint64)
        keys *= _MIXER
        keys ^= keys >> np.uint64(29)
    order = np.argsort(keys, kind="stable")
    keys[order] += (np.arange(rows) - np.searchsorted(keys[order], keys[order])).astype(np.uint64)
    return keys
