"""A question that is saved with an analysis, and how it is spelt on the command line."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.data.cells import parse_cell
from workbench.data.percentages import is_percentage
from workbench.data.table import number_text
from workbench.errors import InputError

KINDS = {
    "chance": "The chance that a quantity is above, below or between values",
    "equivalence": "Whether a quantity is close enough to make no difference",
    "estimate": "The value of a formula, such as a difference or a ratio",
    "ranks": "Which is the highest, and which the lowest",
    "next": "What the next observations will be",
    "predict": "A prediction for values that I type",
}
ABOUT_OUTCOMES = ("next", "predict")
RELATIONS = {">": "above", "<": "below", ">=": "at least", "<=": "at most", "=": "exactly", "between": "between"}
MOST_CASES = 1_000_000

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?: ?%)?"
_CONDITION = (
    rf"(?:(?P<sign>[<>]=?|==?)\s*(?P<value>{_NUMBER})|between\s+(?P<low>{_NUMBER})\s+and\s+(?P<high>{_NUMBER}))"
)
_FORECAST = r"(?P<kind>next(?: (?P<count>\d{1,9}))?|predict)(?: of (?P<of>.+?))??"
_CELL = re.compile(r"""\s*(?:`([^`]+)`|([^=,`]+?))\s*=\s*(?:"([^"]*)"|([^,"]*?))\s*(?:,|$)""")


@dataclass(frozen=True)
class Query:
    kind: str = "estimate"
    about: str = ""
    """A quantity or a formula; for ranks a vector or several quantities; else an outcome, or empty for the first."""
    relation: str = ""
    """One of `RELATIONS`, where a chance is asked for."""
    values: tuple[float, ...] = ()
    count: int = 1
    at: tuple[tuple[str, str], ...] = ()
    """Columns, each with its value in the new row."""
    in_percent: bool = False
    """Whether the values were typed with a % sign, whose meaning depends on the quantity."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS or self.relation not in (*RELATIONS, ""):
            raise InputError("This kind of question is not known.")
        if self.kind == "chance" and not self.relation:
            raise InputError("A chance needs a value to compare with.")
        wanted = 2 if self.relation == "between" or self.kind == "equivalence" else int(bool(self.relation))
        if len(self.values) != wanted or not all(map(math.isfinite, self.values)):
            raise InputError("Give a number for each end." if wanted == 2 else "Give a number to compare with.")
        if wanted == 2 and not self.values[0] < self.values[1]:
            raise InputError("The lower end must come first, and be less than the upper one.")
        if not 1 <= self.count <= MOST_CASES:
            raise InputError(f"Ask about 1 to {MOST_CASES:,} further observations.")

    @classmethod
    def typed(cls, kind: str, about: str, relation: str, texts: Sequence[str], **rest: Any) -> Query:
        values = tuple(math.nan if (number := parse_cell(text)) is None else number for text in texts)
        signs = {is_percentage(text) for text, value in zip(texts, values, strict=True) if abs(value) > 0}
        if len(signs) > 1:
            raise InputError("Give both ends with a % sign, or neither.")
        return cls(kind, about, relation, values, in_percent=True in signs, **rest)

    @property
    def texts(self) -> list[str]:
        return [number_text(value) + "%" * self.in_percent for value in self.values]

    def in_units(self, of_percentage: Callable[[float], float]) -> Query:
        """With plain numbers in place of percentages."""
        if not self.in_percent:
            return self
        return replace(self, values=tuple(map(of_percentage, self.values)), in_percent=False)

    @property
    def condition(self) -> str:
        """Such as `between 1 and 2`."""
        return f"{RELATIONS.get(self.relation, 'between')} {' and '.join(self.texts)}"

    def __str__(self) -> str:
        """As `read_query` reads it."""
        if self.kind == "equivalence":
            return f"{self.about} within {' to '.join(self.texts)}"
        condition = self.condition if len(self.values) > 1 else " ".join([self.relation, *self.texts])
        cells = (f'{name}="{value}"' if "," in value else f"{name}={value}" for name, value in self.at)
        opening = {"ranks": "ranks", "next": f"next {self.count}", "predict": "predict"}.get(self.kind, "")
        about = f"of {self.about}" if opening and self.about else self.about
        return " ".join(filter(None, [opening, about, condition, "at " + ", ".join(cells) if self.at else ""]))


def _condition(found: re.Match[str]) -> tuple[str, tuple[str, ...]]:
    if found["sign"]:
        return found["sign"].replace("==", "="), (found["value"],)
    return ("between", (found["low"], found["high"])) if found["low"] else ("", ())


def _cells(text: str) -> tuple[tuple[str, str], ...]:
    cells: dict[str, str] = {}
    while text:
        if not (found := _CELL.match(text)) or (name := found[1] or found[2]) in cells:
            raise InputError(f"After at, give each column once, as in x=1.5, group=A. This cannot be read: {text}")
        cells[name], text = found[3] or found[4] or "", text[found.end() :]
    return tuple(cells.items())


def read_query(text: str) -> Query:
    text = " ".join(text.replace("−", "-").replace("≥", ">=").replace("≤", "<=").split())
    if len(text) > 2000:
        raise InputError("A question can have at most 2,000 characters.")
    if found := re.fullmatch(r"ranks (?:of )?(.+)", text):
        return Query("ranks", found[1])
    if re.match(r"(next|predict)\b(?![.\[])", text):
        if not (found := re.fullmatch(rf"{_FORECAST}(?: ?{_CONDITION})?(?: at (?P<at>.+))?", text)):
            raise InputError(f'"{text}" cannot be read. Write it like "next 9 >= 6" or "predict at x=1.5, group=A".')
        kind, count = found["kind"].split()[0], int(found["count"] or 1)
        return Query.typed(kind, found["of"] or "", *_condition(found), count=count, at=_cells(found["at"] or ""))
    if found := re.fullmatch(rf"(.+) within ({_NUMBER}) to ({_NUMBER})", text):
        return Query.typed("equivalence", found[1], "", (found[2], found[3]))
    if found := re.fullmatch(rf"({_NUMBER}) ?<=? ?(.+?) ?<=? ?({_NUMBER})", text):
        return Query.typed("chance", found[2], "between", (found[1], found[3]))
    if found := re.fullmatch(rf"(.*?[^ !]) ?{_CONDITION}", text):
        return Query.typed("chance", found[1], *_condition(found))
    return Query("estimate", text)
