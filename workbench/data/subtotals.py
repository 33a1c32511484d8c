"""Find the rows within a table that add up a group of the rows above them."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.data.summary_rows import SUM_WORDS, TOTAL, agreements
from workbench.data.table import Column, Mask

_LABEL = re.compile(rf"\b(?:sub|zwischen)?(?:{SUM_WORDS})\b", re.IGNORECASE)
# Beyond these, the labels are identifiers and the rows are a group of observations.
_MOST_LABELS = 20_000
_MOST_SUBTOTALS = 10_000
_MOST_MISSES = 20


def subtotal_rows(columns: Sequence[Column]) -> list[int]:
    """Also the totals of several groups. None if most rows with such a label do not add up, as with "Total protein"."""
    labelled = _labelled(columns)
    candidates = np.flatnonzero(labelled).tolist()
    if not 0 < len(candidates) <= _MOST_SUBTOTALS:
        return []
    observations = np.flatnonzero(~labelled)
    found, convincing, group, section = list[int](), False, 0, 0
    for place, row in enumerate(candidates):
        end = row - place
        for start in dict.fromkeys([group, section, 0]):
            agree = agreements(columns, row, TOTAL, observations[start:end])
            # Neighbouring observations often share some of their values, so one row must be repeated whole.
            if agree and (all(agree) if end - start == 1 else 2 * sum(agree) >= len(agree)):
                found.append(row)
                convincing |= end - start > 1 and (all(agree) or len(found) > 1)
                section = section if start == group else end
                break
        group = end
        if place - len(found) > _MOST_MISSES:
            return []
    return found if convincing and 2 * len(found) > len(candidates) else []


def _labelled(columns: Sequence[Column]) -> Mask:
    labelled = np.zeros(columns[0].rows, dtype=bool)
    for column in columns:
        texts = dict(enumerate(column.levels)) if column.levels and len(column.levels) <= _MOST_LABELS else {}
        if places := [place for place, label in texts.items() if _LABEL.search(label)]:
            labelled |= np.isin(column.values, places)
        if 0 < len(column.strays) <= _MOST_LABELS:
            labelled[[row for row, text in column.strays.items() if _LABEL.search(text)]] = True
    return labelled
