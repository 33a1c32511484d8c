"""Tables that fit a page: how much of one is shown, and how its columns share the width."""

import re
from collections.abc import Callable
from itertools import batched
from unicodedata import east_asian_width

from workbench.reports.description import WIDTH, Table
from workbench.results.figures.marks import Grid
from workbench.results.wording import Naming, shortened

MOST_ROWS = 40
PADDING = 6
_MOST_BESIDE, _MOST_COLUMNS, _MOST_LETTERS = 7, 21, 300
_NUMERIC = re.compile(r"[-−+<>≈$€£ ]*[\d.∞]|(none|best|unknown|does not exist|may not exist)?$|(over|under) \d")
_UNBROKEN = 130


def bounded(grid: Grid, caption: str, note: str = "", of_words: bool = False) -> list[Table]:
    """A wide table is continued in further ones."""
    rows, columns = len(grid.rows), len(grid.headers) - 1
    limits = ((rows, MOST_ROWS, "rows"), (columns, _MOST_COLUMNS, "columns"))
    cuts = [
        f"Only the first {most} of {count:,} {noun} are shown here." for count, most, noun in limits if count > most
    ]
    parts = list(batched(range(1, min(columns, _MOST_COLUMNS) + 1), _MOST_BESIDE, strict=False)) or [()]
    tables: list[Table] = []
    for part in parts:
        headers, *cells = (
            tuple(shortened(row[place], _MOST_LETTERS) for place in (0, *part))
            for row in (grid.headers, *grid.rows[:MOST_ROWS])
        )
        below = " ".join([note, *cuts]).strip() if part is parts[-1] else ""
        tables.append(Table(Grid(headers, tuple(cells)), caption + " (Continued.)" * bool(tables), below, of_words))
    return tables


def row_name(named: Naming) -> str:
    """With its symbol, by which the formulas know it."""
    return f"{named.symbol}: {named.phrase}" if named.words and named.axis != named.phrase else named.phrase


def in_a_caption(named: Naming) -> str:
    return "the " * bool(named.words) + named.phrase


def right_aligned(table: Table) -> list[bool]:
    """For each column, whether it holds numbers."""
    return [
        bool(place) and not table.of_words and all(_NUMERIC.match(row[place]) for row in table.grid.rows)
        for place in range(len(table.grid.headers))
    ]


def rough_width(text: str, size: float) -> float:
    """On the wide side, for where the font is not known."""
    shares = (
        1.0 if east_asian_width(each) in "WF" or each in "MWmw@%" else 0.72 if each.isupper() else 0.53 for each in text
    )
    return size * sum(shares)


def column_widths(table: Table, measure: Callable[[str], float], room: float = WIDTH) -> list[float]:
    """Words wrap before numbers do. A narrow table is not stretched across the page."""
    least, most = [], []
    for place, is_numeric in enumerate(right_aligned(table)):
        header, cells = table.grid.headers[place], [row[place] for row in table.grid.rows]
        unbroken = [*header.split(), *(cells if is_numeric else " ".join(cells).split())]
        least.append(min(max(map(measure, unbroken), default=0), _UNBROKEN) + 2 * PADDING + 2)
        most.append(min(max(map(measure, [header, *cells])) + 2 * PADDING + 2, room))
    if sum(most) <= room:
        spare = (min(room, max(1.4 * sum(most), 0.6 * room)) - sum(most)) / len(most)
        return [each + spare for each in most]
    if sum(least) >= room:
        return [each * room / sum(least) for each in least]
    share = (room - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]
