"""Phrases shared by the readers' notes and messages."""

from collections.abc import Collection, Iterable

from workbench.phrases import listed

_MOST_LISTED = 5
_LONGEST = 60


def shown(text: str) -> str:
    text = " ".join(text.replace("\u200b", "").split())
    return f'"{text}"' if len(text) <= _LONGEST else f'"{text[:_LONGEST]}..."'


def shown_row(cells: Iterable[str]) -> str:
    return shown(", ".join(filter(None, map(str.strip, cells))))


def first_few(items: Collection[str]) -> str:
    return listed(items, _MOST_LISTED)
