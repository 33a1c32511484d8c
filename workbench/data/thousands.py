"""A lone point is a decimal point, but beside bare whole numbers, as in 1.200 and 950, it may well mark thousands."""

from collections.abc import Callable, Mapping

import numpy as np

from workbench.data.notes import shown
from workbench.data.questions import offer
from workbench.data.summary_rows import TOTAL, agreements
from workbench.data.table import Column
from workbench.data.totals import closing_totals


def with_points_settled(
    columns: list[Column], examples: Mapping[str, str], delimiter: str, as_thousands: Callable[[], list[Column]]
) -> tuple[list[Column], list[str]]:
    """`examples` has a cell of each column whose points could all be either. `as_thousands` reads the columns again."""
    places = [place for place, column in enumerate(columns) if column.name in examples]
    if places and (totals := closing_totals(columns)):

        def adds_up(column: Column) -> bool:
            return any(any(agreements([column], row, TOTAL, slice(totals[0]))) for row in totals)

        others = as_thousands()
        as_read, otherwise = ({place for place in places if adds_up(each[place])} for each in (columns, others))
        if as_read - otherwise:
            return columns, []
        if settling := otherwise - as_read:
            name = columns[min(settling)].name
            example = examples[name]
            return others, [
                f"In `{name}`, {shown(example)} was read as {example.replace('.', '')}, "
                "because the total adds up only if points mark thousands."
            ]
    # Semicolons separate the columns where the decimal mark is a comma.
    doubted = [columns[place].name for place in places if delimiter == ";" and _has_hundreds(columns[place])]
    return columns, [
        offer(
            f"In `{name}`, the point in {shown(examples[name])} was read as a decimal point, but the semicolons and "
            "the whole numbers beside it suggest that it marks thousands.",
            "decimal",
            {f"It is {examples[name].replace('.', '')}": ","},
        )
        for name in doubted
    ]


def _has_hundreds(column: Column) -> bool:
    return bool(np.any((np.abs(column.values) >= 100) & (column.values == np.floor(column.values))))
