"""Every edit to the data. Each takes a document and gives a new one, or raises `InputError`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data import editing, entry, levels
from workbench.data.table import Column, Rows, Table
from workbench.errors import DataError
from workbench.project import forms, mentions, pins, queries
from workbench.project.document import Document
from workbench.project.formulas import with_double_equals


def _with(document: Document, **changes: Any) -> Document:
    return replace(document, sheet=replace(document.sheet, **changes))


def _with_table(document: Document, cells: Table, places: Rows | None = None) -> Document:
    """With edited cells. `places` says where each row has gone."""
    sheet, off = document.sheet, document.sheet.switched_off
    if places is not None or cells.rows < sheet.cells.rows:
        rows = np.flatnonzero(sheet.off) if places is None else places[sheet.off]
        off = frozenset(rows[(rows >= 0) & (rows < cells.rows)].tolist())
    names = {name: original for name, original in sheet.original_names.items() if name in cells.by_name}
    return _with(document, cells=cells, edited=True, switched_off=off, original_names=names)


# Cells and rows


def with_cells(document: Document, rows: Rows, left: int, columns: Sequence[Sequence[str]]) -> Document:
    """Each of `columns` has a cell for each row, or one for them all. Places count the computed columns too."""
    sheet = document.sheet
    table, names = sheet.cells, [*sheet.cells.by_name, *sheet.formulas]
    cells = dict(zip(names[left:], columns, strict=False))
    if computed := next((name for name in cells if name in sheet.formulas), None):
        raise DataError(f"{computed} is a computed column, so its cells cannot be changed. Edit its formula.")
    for texts in columns[len(cells) :]:
        table = editing.with_new_column(table, len(table.columns), sheet.formulas)
        cells[table.columns[-1].name] = texts
    return _with_table(document, editing.with_cells(table, rows, cells)) if len(rows) and cells else document


def with_new_rows(document: Document, before: int, count: int) -> Document:
    cells = document.sheet.cells
    if before >= cells.rows:
        return document
    places = editing.places_after_inserting(cells.rows, before, count)
    return _with_table(document, editing.with_rows_moved(cells, places), places)


def without_rows(document: Document, rows: Rows) -> Document:
    cells = document.sheet.cells
    places = editing.places_after_deleting(cells.rows, rows)
    return _with_table(document, editing.with_rows_moved(cells, places), places) if (places < 0).any() else document


def with_rows_switched(document: Document, rows: Rows, off: bool) -> Document:
    before, chosen = document.sheet.switched_off, rows[rows < document.sheet.cells.rows].tolist()
    after = before.union(chosen) if off else before.difference(chosen)
    return document if len(after) == len(before) else _with(document, switched_off=after)


def with_filter(document: Document, condition: str) -> Document:
    condition = with_double_equals(condition.strip())
    return document if condition == document.sheet.filter else _with(document, filter=condition)


# Columns


def with_new_column(document: Document, place: int) -> Document:
    return _with_table(document, editing.with_new_column(document.sheet.cells, place, document.sheet.formulas))


def without_columns(document: Document, names: Collection[str]) -> Document:
    sheet = document.sheet
    kept = tuple(column for column in sheet.cells.columns if column.name not in names)
    if len(kept) < len(sheet.cells.columns):
        document = _with_table(document, replace(sheet.cells, columns=kept))
    return _with(document, formulas={name: formula for name, formula in sheet.formulas.items() if name not in names})


def _free_name(document: Document, name: str) -> str:
    if not (name := " ".join(name.split())):
        raise DataError("A column needs a name.")
    if name in document.sheet.names:
        raise DataError(f"There is already a column called {name}.")
    return name


def _reworded(document: Document, reword: Callable[[str], str]) -> Document:
    """With a change to every model, every formula and the filter."""
    sheet = document.sheet
    analyses = tuple(
        replace(pins.reworded(each, reword), text=reword(each.text), offered_text=reword(each.offered_text))
        for each in document.analyses
    )
    formulas = {name: reword(formula) for name, formula in sheet.formulas.items()}
    return _with(replace(document, analyses=analyses), formulas=formulas, filter=reword(sheet.filter))


def with_name(document: Document, old: str, new: str) -> Document:
    if old in (new, " ".join(new.split())):
        return document
    new = _free_name(document, new)
    for analysis in document.analyses:
        if {old, new} <= mentions.names_used(analysis.text):
            raise DataError(f"The model of {analysis.name} already uses the name {new}. Choose another.")
    document = _reworded(document, lambda text: mentions.with_column_renamed(text, old, new))
    sheet = document.sheet
    analyses = tuple(
        replace(each, view=replace(each.view, outcome=new)) if each.view.outcome == old else each
        for each in document.analyses
    )
    columns = tuple(replace(column, name=new) if column.name == old else column for column in sheet.cells.columns)
    originals = dict(sheet.original_names)
    if old in sheet.cells.by_name and (original := originals.pop(old, old)) != new:
        originals[new] = original
    document = _with(
        replace(document, analyses=analyses),
        cells=replace(sheet.cells, columns=columns),
        formulas={new if name == old else name: formula for name, formula in sheet.formulas.items()},
        original_names=originals,
    )
    document = queries.with_column_renamed(document, old, new)
    return forms.reworded(document, lambda form: form.with_column_renamed(old, new), in_order=True)


def with_formula(document: Document, old: str | None, name: str, formula: str) -> Document:
    """A new computed column, or the one called `old` changed. A formula with an error leaves its column empty."""
    if old is None:
        return _with(document, formulas={**document.sheet.formulas, _free_name(document, name): formula.strip()})
    if formula.strip() != document.sheet.formulas[old]:
        document = _with(document, formulas={**document.sheet.formulas, old: formula.strip()})
    return with_name(document, old, name)


def _with_column(document: Document, column: Column, chosen: str | None) -> Document:
    if chosen and chosen not in column.chosen:
        column = replace(column, chosen=(*column.chosen, chosen))
    return _with(document, cells=editing.with_column(document.sheet.cells, column))


def with_type(document: Document, name: str, labels: bool) -> Document:
    column = document.sheet.cells.by_name[name]
    changed = levels.as_labels(column) if labels else levels.as_numbers(column)
    return document if changed is column else _with_column(document, changed, "type")


def with_unit(document: Document, name: str, unit: str) -> Document:
    column, unit = document.sheet.cells.by_name[name], " ".join(unit.split())
    return document if unit == column.unit else _with_column(document, replace(column, unit=unit), "unit")


def with_codes(document: Document, name: str, codes: Sequence[str]) -> Document:
    column = document.sheet.cells.by_name[name]
    if tuple(codes) == column.missing_codes:
        return document
    return _with_column(document, entry.with_codes(column, codes), "codes")


def with_levels(document: Document, name: str, names: Mapping[str, str]) -> Document:
    """The labels in this order, under these names. A column of numbers becomes labels that keep their numbers."""
    column, names = document.sheet.cells.by_name[name], {label: new.strip() for label, new in names.items()}
    document = _with_column(document, levels.with_levels(column, names), "type" if column.levels is None else None)
    document = _reworded(document, lambda text: mentions.with_labels_renamed(text, name, names))
    document = queries.with_labels_renamed(document, name, names)
    only_renamed = list(names) == list(column.levels or ()) and len(set(names.values())) == len(names)
    return forms.reworded(document, lambda form: form.with_labels_renamed(name, names), in_order=only_renamed)
