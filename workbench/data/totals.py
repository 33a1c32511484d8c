"""Leave out the totals and other summaries among a table's rows. A row is one only if its numbers check out."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from workbench.data.editing import places_after_deleting, with_rows_moved
from workbench.data.levels import labelled, level_counts
from workbench.data.notes import first_few, shown_row
from workbench.data.subtotals import subtotal_rows
from workbench.data.summary_rows import MEAN, TOTAL, Statistic, agreements, named_statistics
from workbench.data.table import Column, Table
from workbench.phrases import counted

_MOST_ROWS = 16
_MOST_UNKNOWN = 3
_KEPT = "It was kept: delete it if it is not an observation."


class Trimmed(NamedTuple):
    columns: list[Column]
    notes: list[str]
    at_end: int = 0
    """How many of the last rows went."""


def without_totals(columns: list[Column]) -> Trimmed:
    if not columns:
        return Trimmed(columns, [])
    rows, subtotals = columns[0].rows, subtotal_rows(columns)
    rest = _without(columns, subtotals)
    summaries, doubted = _closing_block(rest)
    notes: list[str] = []
    if not (subtotals or summaries or doubted):
        summaries, notes = _unlabelled_total(rest)
    for row in doubted:
        notes.append(
            f"Row {row + 1 - sum(each < row for each in summaries):,}, {_shown(rest, row)}, looks like a summary, "
            f"but the rows above do not show that it is one. {_KEPT}"
        )
    gone = {*subtotals, *(np.delete(np.arange(rows), subtotals)[summaries].tolist() if summaries else ())}
    end = rows
    while end - 1 in gone:
        end -= 1
    within = [row for row in subtotals if row < end]
    skipped = [
        f"Skipped as a summary of the rows above it: {_shown(columns, row)}." for row in sorted(gone.difference(within))
    ]
    if within:
        some = first_few([_shown(columns, row) for row in within])
        skipped.insert(0, f"Skipped {counted(len(within), 'subtotal')} of the rows above: {some}.")
    return Trimmed(_without(rest, summaries), [*skipped, *notes], rows - end)


def closing_totals(columns: Sequence[Column]) -> list[int]:
    """The last rows that are labelled as totals, whether or not they add up."""
    return [row for row in _last_rows(columns) if TOTAL in named_statistics(columns, row)]


def _last_rows(columns: Sequence[Column]) -> range:
    return range(max(1, columns[0].rows - _MOST_ROWS), columns[0].rows)


def _closing_block(columns: Sequence[Column]) -> tuple[list[int], list[int]]:
    """The rows that summarise the observations, and those that only seem to."""
    rows = columns[0].rows
    named = {row: statistics for row in _last_rows(columns) if (statistics := named_statistics(columns, row))}

    def checked(start: int) -> list[int]:
        return [row for row in named if row >= start and any(_holds(columns, row, each, start) for each in named[row])]

    def weight(found: list[int]) -> tuple[int, int]:
        return sum(not named[row][0].by_chance for row in found), len(found)

    first = rows
    while first - 1 in named:
        first -= 1
    # A row of data may be labelled N or Max, so the block begins where the most rows are shown to be summaries.
    found = max(map(checked, named), key=weight, default=[])
    if found and _is_convincing(columns, {row: named[row] for row in found}, at_end=found[0] >= first):
        start = min([found[0], *(row for row in range(first, rows) if not named[row][0].by_chance)])
        return found, [row for row in range(start, rows) if row not in found]
    last = list(range(first, rows))
    return [], last if len(last) > 1 or weight(last)[0] or found == last else []


def _is_convincing(columns: Sequence[Column], found: dict[int, list[Statistic]], at_end: bool) -> bool:
    """Whether these rows are unlikely to be observations whose labels and numbers fit by chance."""
    telling = [row for row, statistics in found.items() if not statistics[0].by_chance]
    if len(found) > 1:
        return at_end or bool(telling)
    if at_end or not telling:
        return bool(telling)
    # A few rows with labels that are not known here may follow it.
    [row] = telling
    exact = any(all(agree) for each in found[row] if (agree := agreements(columns, row, each, slice(row))))
    return exact and columns[0].rows - row - 1 <= _MOST_UNKNOWN <= row


def _holds(columns: Sequence[Column], row: int, statistic: Statistic, observations: int) -> bool:
    agree = agreements(columns, row, statistic, slice(observations))
    # A row of totals often has means or rates in some of its columns.
    return any(agree) and (statistic in (TOTAL, MEAN) or 2 * sum(agree) >= len(agree))


def _unlabelled_total(columns: Sequence[Column]) -> tuple[list[int], list[str]]:
    last = columns[0].rows - 1
    if last > 1 and (agree := agreements(columns, last, TOTAL, slice(last))) and all(agree):
        labels = [column for column in columns if column.levels is not None]
        if len(agree) > 1 and any(column.missing[-1] and not column.missing[:-1].any() for column in labels):
            return [last], []
        if last > 3:
            return [], [f"The last row is the sum of the rows above. {_KEPT}"]
    return [], []


def _shown(columns: Sequence[Column], row: int) -> str:
    return shown_row(column.text(row) for column in columns)


def _without(columns: list[Column], rows: list[int]) -> list[Column]:
    """Also without the labels that only these rows have."""
    if not rows:
        return columns
    table = with_rows_moved(Table(tuple(columns)), places_after_deleting(columns[0].rows, np.array(rows)))
    return [column if column.levels is None else _with_used_levels(column) for column in table.columns]


def _with_used_levels(column: Column) -> Column:
    used = np.array(level_counts(column)) > 0
    values = column.by_level((np.cumsum(used) - 1).tolist())
    return labelled(column, values, list(compress(column.levels or (), used.tolist())), column.label_numbers)
