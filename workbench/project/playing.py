"""Playing the rows in one at a time: where a play stops, and whether a model can be played at all."""

from dataclasses import replace
from itertools import count

from workbench.distributions import Multinomial
from workbench.language.model import Structure
from workbench.project.document import Document

MOST_STEPS = 200


def stride(rows: int, most: int = MOST_STEPS) -> int:
    """The smallest round number of rows that gets through them all in at most so many steps."""
    return int(next(size for power in count() for digit in (1, 2, 5) if (size := digit * 10**power) * most >= rows))


def stop_before(seen: int, rows: int) -> int:
    return max(seen - 1, 0) // stride(rows) * stride(rows)


def stop_after(seen: int, rows: int) -> int:
    return min((seen // stride(rows) + 1) * stride(rows), rows)


def why_unplayable(structure: Structure) -> str:
    """Empty if it can be played."""
    observations = structure.observations
    if any(isinstance(each.distribution, Multinomial) for each in observations):
        return "A table of counts is one observation, so it cannot be played in."
    if observations and not any(structure.table.by_name.keys() & set(each.columns) for each in observations):
        return "Only data with one row for each case can be played in one at a time."
    return "" if observations and structure.table.rows else "No observations to play yet."


def following_rows(before: Document, document: Document) -> Document:
    """Rows that come or go end a play, or new ones would wait unseen. An edit that sets the position keeps it."""
    if before.sheet.cells.rows == document.sheet.cells.rows:
        return document
    earlier = {each.identity: each.rows_seen for each in before.analyses}
    analyses = (
        replace(each, rows_seen=None) if each.rows_seen == earlier.get(each.identity) else each
        for each in document.analyses
    )
    return replace(document, analyses=tuple(analyses))
