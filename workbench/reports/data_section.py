"""The data that were used, and those that were left out and why."""

from collections.abc import Iterator

import numpy as np

from workbench.data.table import Column, Rows
from workbench.language.model import Structure
from workbench.language.script import Script
from workbench.language.syntax import Index, Name, descend
from workbench.phrases import listed
from workbench.reports.description import Block, said
from workbench.reports.findings import Finding
from workbench.reports.model_section import settings
from workbench.reports.tables import bounded
from workbench.results.checks import rows_text
from workbench.results.figures.marks import Grid
from workbench.results.wording import column_naming, rounded, shortened, tidy

_LONGEST_LABEL = 36


def filter_said(finding: Finding) -> str:
    return f"A filter kept the rows where {finding.sheet.filter}." * bool(finding.sheet.filter)


def rows_said(finding: Finding) -> str:
    result = finding.scene.result
    structure = result.model.structure
    counts = rows_text(structure)
    # With one outcome and nothing set aside, the check on its gaps would only repeat the counts.
    repeats = len(structure.counted) == 1 and structure.rows_left_out and not structure.table.excluded
    checks = [check for check in result.first_checks if check.topic == "rows"]
    texts = (each.detail if each.headline == counts or (repeats and each.remedies) else each.text for each in checks)
    return " ".join(filter(None, [f"{counts}.", filter_said(finding), *texts]))


def _used(structure: Structure) -> Iterator[tuple[Column, Rows]]:
    """Each column of the table that the model reads, with the rows whose values it takes."""
    real = [each for each in structure.observations if not each.summarised]
    for name in dict.fromkeys(name for each in real for name in each.columns):
        if (column := structure.table.by_name.get(name)) and name not in structure.context.scope.typed_columns:
            rows = np.unique(np.concatenate([each.rows for each in real if name in each.columns]))
            if len(rows := np.intersect1d(rows, np.flatnonzero(~column.missing), assume_unique=True)):
                yield column, rows


def _grouping(script: Script) -> set[str]:
    """The columns that pick a group's parameter. Their numbers are only labels."""
    parts = (part for line in script.lines for part, _ in descend(line.statement.value) if isinstance(part, Index))
    return {each.name for part in parts for each in part.operands if isinstance(each, Name)}


def _described(column: Column, rows: Rows, is_grouping: bool) -> str:
    values = column.values[rows]
    if column.levels is not None or is_grouping:
        _, firsts, counts = np.unique(values, return_index=True, return_counts=True)
        labels = (shortened(column.text(row), _LONGEST_LABEL) for row in rows[firsts])
        return listed((f"{label} ({count:,})" for label, count in zip(labels, counts, strict=True)), 6)
    low, high = float(values.min()), float(values.max())
    if low == high:
        return f"{low:.12g}"
    sd = float(values.std(ddof=1))
    mean = rounded(float(values.mean()), sd / 100)
    low, high = (tidy(each, min(sd, abs(each)) / 1000) for each in (low, high))
    return f"mean {mean}, sd {rounded(sd, sd / 100)}, from {low:.12g} to {high:.12g}"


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
        grouping = _grouping(result.model.script)
        rows = tuple(
            (column_naming(each).phrase, f"{len(rows):,}", _described(each, rows, each.name in grouping))
            for each, rows in used
        )
        yield from bounded(Grid(("Column", "Values used", "Summary"), rows), "The data that were used.", of_words=True)
    elif result.rows.used:
        yield from settings(result)
