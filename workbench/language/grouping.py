"""The levels of one or more columns, for a parameter with one element for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.data.table import Column
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.sums import distinct_rows
from workbench.language.syntax import Span, closest, quoted
from workbench.phrases import listed


@dataclass(frozen=True, eq=False)
class Grouping:
    columns: tuple[str, ...]
    labels: tuple[str, ...]
    rows: Node
    """Each row's level, and 0 where it is missing."""
    missing: Array | None
    sources: tuple[str, ...]
    """The table's columns behind it; they differ from `columns` for a group that a formula defines."""
    lagged: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return ", ".join(map(quoted, self.columns))

    @property
    def words(self) -> str:
        return listed(map(quoted, self.columns))

    @cached_property
    def places(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.labels)}

    def first_row(self, level: int) -> int:
        return int(((self.rows.value == level) & (True if self.missing is None else ~self.missing)).argmax())

    def require_rising(self, use: str, span: Span) -> None:
        """Numbered levels that appear out of order would be taken for positions."""
        try:
            numbers = [float(label) for label in self.labels]
        except ValueError:
            return
        if numbers != sorted(numbers):
            raise ModelError(
                f"the levels of {self.words} first appear as {listed(self.labels)}, and would be {use} that "
                f"way round. Put the rows in order, or number the levels from 1 and declare [1:{len(numbers)}].",
                span=span,
            )

    def places_for(self, other: Grouping, span: Span) -> list[int]:
        """The places of another column's levels among these."""
        for level, label in enumerate(other.labels):
            if label not in self.places:
                row = other.first_row(level)
                raise ModelError(
                    f'row {row + 1} of {other.words} is "{label}", which is not a level of {self.words}. '
                    f"Correct that cell, or index with [{self.text}].",
                    span=span,
                    cell=(other.sources[0], row),
                )
        return self.places_of(other.labels, span)

    def places_of(self, labels: Sequence[str], span: Span) -> list[int]:
        for label in labels:
            if label not in self.places:
                near = closest(label, self.labels[:1000])
                known = f"Its levels are {listed(self.labels)}." if self.labels else "It has no rows yet."
                hint = f'Did you mean "{near}"?' if near and not label.isdigit() else known
                if label.isdigit() and self.labels:
                    hint = f"A number here is a label, not a position. {hint}"
                raise ModelError(f'{self.words} has no level "{label}". {hint}', span=span)
        return [self.places[label] for label in labels]


def grouping_of(columns: Sequence[Column], span: Span) -> Grouping:
    """The combinations of levels that occur. With several columns they are in order of first appearance."""
    if len({column.rows for column in columns}) > 1:
        sizes = listed(f"{quoted(column.name)} ({column.rows:,} rows)" for column in columns)
        raise ModelError(f"these have different lengths: {sizes}. Groups must come from the same rows.", span=span)
    missing = np.any([column.missing for column in columns], axis=0)
    labels, places = columns[0].groups
    if len(columns) > 1:
        present = np.flatnonzero(~missing)
        first, kind = distinct_rows([column.groups[1][present] for column in columns])
        order = np.argsort(first)
        places = np.zeros(len(missing), dtype=np.intp)
        places[present] = np.argsort(order)[kind]
        labels = tuple(",".join(column.text(row) for column in columns) for row in present[first[order]])
        if len(set(labels)) < len(labels):
            raise ModelError("commas in these labels give two groups the same name. Remove the commas.", span=span)
    names = tuple(column.name for column in columns)
    return Grouping(names, labels, graph.index(places), missing if missing.any() else None, names)
