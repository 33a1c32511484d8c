"""A table of counts: beside what independence would give, and as the shares within each of its rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.expressions.operations import Array
from workbench.results.figures.marks import Area, Dots, Figure, Grid, Label, Line, Mark, segments
from workbench.results.figures.tables import estimate_cells, estimate_headers
from workbench.results.joint import Joint
from workbench.results.view import View
from workbench.results.wording import level_text

_MOST_LABELLED = 30
_MOST_LETTERS = 28


@dataclass(frozen=True, eq=False)
class Crossed:
    counts: Array
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]
    row_words: str = ""
    column_words: str = ""
    """The names of the two classifications, where they have any."""

    @property
    def turned(self) -> Crossed:
        return Crossed(self.counts.T, self.column_labels, self.row_labels, self.column_words, self.row_words)

    @cached_property
    def expected(self) -> Array:
        return np.outer(self.counts.sum(axis=1), self.counts.sum(axis=0) / (self.counts.sum() or 1))

    def row(self, place: int) -> str:
        return f"{self.row_words} “{self.row_labels[place]}”".strip()

    def column(self, place: int) -> str:
        return f"{self.column_words} “{self.column_labels[place]}”".strip()

    def within_rows(self, cells: Joint) -> Array:
        """From the cells' shares of the whole, as (point, row, column)."""
        shares = cells.values.reshape(-1, *self.counts.shape)
        return np.asarray(shares / shares.sum(axis=2, keepdims=True))


def counts_table(crossed: Crossed) -> Figure:
    counts = crossed.counts
    rows = [
        (label, *(f"{seen:,.0f} ({due:,.1f})" for seen, due in zip(row, expected, strict=True)), f"{row.sum():,.0f}")
        for label, row, expected in zip(crossed.row_labels, counts, crossed.expected, strict=True)
    ]
    totals = ("Total", *(f"{each:,.0f}" for each in (*counts.sum(axis=0), counts.sum())))
    corner = " by ".join(filter(None, [crossed.row_words, crossed.column_words]))
    grid = Grid((corner, *crossed.column_labels, "Total"), (*rows, totals))
    return Figure(grid=grid, caption="Each count, and in brackets what it would be with no association.")


def shares_table(crossed: Crossed, cells: Joint, view: View) -> Figure:
    shares = crossed.within_rows(cells)
    rows = tuple(
        (
            f"{crossed.column_labels[column]} among {crossed.row_labels[row]}",
            f"{crossed.counts[row, column]:,.0f} of {crossed.counts[row].sum():,.0f}",
            *estimate_cells(cells.marginal(shares[:, row, column]), view),
        )
        for row, column in np.ndindex(crossed.counts.shape)
    )
    grid = Grid(("Share", "Seen", *estimate_headers(view)), rows)
    return Figure(grid=grid, caption="The shares within each row of the table, which add up to 1.")


def shares_figure(crossed: Crossed, cells: Joint, view: View) -> Figure:
    """A panel for each column, with a bar for each row. With no association, each panel's bars are of one length."""
    (rows, columns), counts = crossed.counts.shape, crossed.counts
    tail = (1 - view.level) / 2
    low, middle, high = np.quantile(crossed.within_rows(cells.evened(1000)), [tail, 0.5, 1 - tail], axis=0)
    # Shares are drawn against the longest, in steps, so that the bars keep their scale through a drag.
    full = (1.1 + 0.04 * columns) * np.ceil(4 * high.max()) / 4
    left, y = np.broadcast_arrays(np.arange(float(columns)), -np.arange(float(rows))[:, None])

    def x(shares: Array) -> Array:
        return np.asarray((left + shares / full).ravel())

    marks: dict[str, Mark] = {}
    for row, column in np.ndindex(rows, columns):
        reach, level = np.array([column, column + middle[row, column] / full]), float(-row)
        marks[f"bar {row} {column}"] = Area(reach, np.full(2, level + 0.28), "posterior", 0.25, level - 0.28)
    overall = np.arange(columns) + counts.sum(axis=0) / (counts.sum() or 1) / full
    marks["overall"] = Line(*segments(overall, 0.5, overall, 0.5 - rows), "likelihood", "dotted", True)
    marks["intervals"] = Line(*segments(x(low), y.ravel(), x(high), y.ravel()), "posterior", "curve", True)
    marks["medians"] = Dots(x(middle), y.ravel(), "posterior", 8 if rows < 15 else 5)
    if counts.size <= _MOST_LABELLED:
        for place, (at, level, share) in enumerate(zip(x(high), y.ravel(), middle.ravel(), strict=True)):
            marks[f"share {place}"] = Label(at, level, f"{share:.0%}", "posterior", (-0.2, 0.5))
    every = -(-rows // _MOST_LABELLED), -(-columns // 10)
    y_ticks = tuple((-float(row), label[:_MOST_LETTERS]) for row, label in enumerate(crossed.row_labels))
    letters = max(80 // columns, 8)
    x_ticks = tuple((column + 0.4, label[:letters]) for column, label in enumerate(crossed.column_labels))
    caption = f"Each row's shares, with {level_text(view.level)} intervals. Dotted: the share in all rows together."
    x_range, y_range = (-0.03, float(columns)), (0.4 - rows, 0.6)
    labels = crossed.column_words, crossed.row_words
    figure = Figure(marks, x_range, y_range, *labels, y_ticks[:: every[0]], caption, x_ticks=x_ticks[:: every[1]])
    return replace(figure, numbers=lambda: shares_table(crossed, cells, view).grid)
