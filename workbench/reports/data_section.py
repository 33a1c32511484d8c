"""The data that were used, and those that were left out and why."""

from collections.abc import Iterator

import numpy as np

from workbench.data.table import Column, Rows
from workbench.language.model import Structure
from workbench.phrases import listed
from workbench.reports.description import Block, said
from workbench.reports.findings import Finding
from workbench.reports.model_section import settings
from workbench.reports.tables import bounded
from workbench.results.checks import rows_text
from workbench.results.figures.marks import Grid
from workbench.results.wording import column_naming, rounded


def rows_said(finding: Finding) -> str:
    result = finding.scene.result
    counts = rows_text(result.model.structure)
    checks = [check for check in result.first_checks if check.topic == "rows"]
    texts = (check.detail if check.headline == counts else check.text for check in checks)
    kept = f"The filter keeps the rows where {finding.sheet.filter}." * bool(finding.sheet.filter)
    return " ".join(filter(None, [f"{counts}.", kept, *texts]))


def _used(structure: Structure) -> Iterator[tuple[Column, Rows]]:
    """Each column of the table that the model reads, with the rows whose values it takes."""
    real = [each for each in structure.observations if not each.summarised]
    for name in dict.fromkeys(name for each in real for name in each.columns):
        if (column := structure.table.by_name.get(name)) and name not in structure.context.scope.typed_columns:
            rows = np.unique(np.concatenate([each.rows for each in real if name in each.columns]))
            if len(rows := np.intersect1d(rows, np.flatnonzero(~column.missing), assume_unique=True)):
                yield column, rows


def _described(column: Column, rows: Rows) -> str:
    values = column.values[rows]
    if column.levels is not None:
        counts = np.bincount(values.astype(np.intp), minlength=len(column.levels))
        return listed((f"{level} ({count:,})" for level, count in zip(column.levels, counts, strict=True) if count), 6)
    low, high = float(values.min()), float(values.max())
    if low == high:
        return f"{low:.10g}"
    sd = float(values.std(ddof=1))
    mean = rounded(float(values.mean()), sd / 100)
    return f"mean {mean}, sd {rounded(sd, sd / 100)}, from {low:.10g} to {high:.10g}"


def data_section(finding: Finding) -> Iterator[Block]:
    sheet, result = finding.sheet, finding.scene.result
    used = list(_used(result.model.structure))
    if used and sheet.source:
        # Only the name: the folders would tell a reader about the writer's computer.
        name = sheet.source.path.name.rpartition("\\")[2]
        yield said(f"The data are from the file {name}{', and were edited afterwards' * sheet.edited}.")
    yield said(rows_said(finding))
    for column, _ in used:
        if formula := sheet.formulas.get(column.name):
            yield said(f"The column {column.name} is computed as {formula}.")
    if used:
        rows = tuple((column_naming(each).phrase, f"{len(rows):,}", _described(each, rows)) for each, rows in used)
        yield from bounded(Grid(("Column", "Values used", "Summary"), rows), "The data that were used.", of_words=True)
    elif result.rows.used:
        yield from settings(result)
