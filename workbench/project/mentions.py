"""Find a column or a label where a model or a formula mentions it. This works on text with errors in it too."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from workbench.language.syntax import PLAIN_NAME, label_text, quoted

CONNECTIVES = ("and", "or", "not")
_TOKEN = re.compile(
    r"(?P<comment>#[^\r\n]*)"
    r"""|(?P<text>"(?:[^"\r\n]|"")*"|'[^'\r\n]*'|[“”][^“”\r\n]*[“”]|[‘’][^‘’\r\n]*[‘’])"""
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{PLAIN_NAME}|`(?:[^`\r\n]|``)+`)"
    r"|(?P<sign>[=!<>]=|\S|[\r\n])"
)
_SAMENESS = ("==", "!=", "≠")


class Token(NamedTuple):
    kind: str
    source: str
    start: int
    end: int

    @property
    def name(self) -> str | None:
        if self.kind != "name":
            return None
        return self.source[1:-1].replace("``", "`") if self.source.startswith("`") else self.source


_NOTHING = Token("", "", 0, 0)


def tokens(text: str) -> list[Token]:
    found = (Token(match.lastgroup or "", match[0], *match.span()) for match in _TOKEN.finditer(text))
    return [token for token in found if token.kind != "comment"]


def name_text(name: str) -> str:
    """A column as it must be typed in a formula."""
    return f"`{name}`" if name.lower() in CONNECTIVES else quoted(name)


def _names(text: str) -> Iterator[Token]:
    """The names of values, without those of functions and of arguments."""
    found = [_NOTHING, *tokens(text), _NOTHING]
    for before, token, after in zip(found, found[1:], found[2:], strict=False):
        if token.name and after.source != "(" and not (after.source == "=" and before.source in ("(", ",")):
            yield token


def names_used(text: str) -> set[str | None]:
    return {token.name for token in _names(text)}


def _rewritten(text: str, changes: Mapping[Token, str]) -> str:
    for token in sorted(changes, key=lambda token: -token.start):
        text = text[: token.start] + changes[token] + text[token.end :]
    return text


def with_column_renamed(text: str, old: str, new: str) -> str:
    changes = {token: name_text(new) for token in _names(text) if token.name == old}
    # A title that speaks of "the mean of" the column follows too.
    said = re.compile(rf"(?<= of ){re.escape(old)}(?=$| \()")
    titles = (match for match in _TOKEN.finditer(text) if match[0].startswith("#:"))
    changes |= {Token("comment", each[0], *each.span()): said.sub(lambda _: new, each[0]) for each in titles}
    return _rewritten(text, changes)


def with_labels_renamed(text: str, column: str, names: Mapping[str, str]) -> str:
    """A label follows where it is compared with its column, or picks an element of a vector over that column."""
    found = [_NOTHING, _NOTHING, *tokens(text), _NOTHING, _NOTHING]
    indexes: dict[Token, tuple[str | None, int]] = {}
    """For what stands alone in square brackets: the vector, and which of its indexes this is."""
    vector, position = None, 0
    for before, token, after in zip(found, found[1:], found[2:], strict=False):
        if token.source == "[":
            vector, position = before.name, 0
        elif token.source == "]":
            vector = None
        elif token.source == ",":
            position += 1
        elif vector and before.source in ("[", ",") and after.source in ("]", ","):
            indexes[token] = vector, position
    over_column = {index for token, index in indexes.items() if token.name == column}

    changes = {}
    for place, token in enumerate(found):
        label = token.source[1:-1].replace('""', '"') if token.kind == "text" else token.source
        if token.kind not in ("text", "number") or names.get(label, label) == label:
            continue
        compared = any(
            found[place + side].source in _SAMENESS and found[place + 2 * side].name == column for side in (-1, 1)
        )
        if (compared and token.kind == "text") or indexes.get(token) in over_column:
            changes[token] = label_text(names[label])
    return _rewritten(text, changes)
