"""Saved questions follow a column or a label that is renamed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from workbench.language.syntax import quoted
from workbench.project import mentions
from workbench.project.document import Analysis, Document
from workbench.results.query import Query
from workbench.results.wording import symbol_of


def _reworded(document: Document, reword: Callable[[Query, Analysis], Query]) -> Document:
    analyses = tuple(
        replace(each, view=replace(each.view, queries=tuple(reword(query, each) for query in each.view.queries)))
        for each in document.analyses
    )
    return replace(document, analyses=analyses)


def with_column_renamed(document: Document, old: str, new: str) -> Document:
    def reword(query: Query, _: Analysis) -> Query:
        about = new if query.about == old else mentions.with_column_renamed(query.about, old, new)
        return replace(query, about=about, at=tuple((new if name == old else name, value) for name, value in query.at))

    return _reworded(document, reword)


def with_labels_renamed(document: Document, column: str, names: Mapping[str, str]) -> Document:
    def reword(query: Query, analysis: Analysis) -> Query:
        vectors = (name for name in mentions.names_used(analysis.text) if name)
        over_column = [name for name in vectors if f"{quoted(name)}[{quoted(column)}]" in analysis.text]
        elements = {
            f"{shown}[{mark}{label}{mark}]": f"{shown}[{mark}{new}{mark}]"
            for shown in {*over_column, *map(symbol_of, over_column)}
            for label, new in names.items()
            for mark in ("", '"')
            if label != new and label in query.about
        }
        at = tuple((name, names.get(value, value) if name == column else value) for name, value in query.at)
        return replace(query, about=_replaced(query.about, elements), at=at)

    return _reworded(document, reword)


def _replaced(text: str, changes: Mapping[str, str]) -> str:
    """All at once, since two labels may swap."""
    pattern = "|".join(rf"(?<![\w.]){re.escape(old)}" for old in changes)
    return re.sub(pattern, lambda found: changes[found[0]], text) if changes else text
