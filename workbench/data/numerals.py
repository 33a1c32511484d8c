"""The ways in which people write one number, or the lack of one."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

NEVER_LABELS = frozenset(
    ["", ".", "n/a", "N/A", "NaN", "NaT", "<NA>", "#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"]
)
"""Missing in any column."""
MISSING = {marker.casefold() for marker in NEVER_LABELS} | {
    *("na", "n.a.", "n.a", "null", "none", "missing", "-nan", "\\n", "?", "..", "...", "-", "--", "–", "—"),
    *("#nv", "#wert!", "#zahl!", "#¡div/0!", "#valeur!", "#n/d"),
}
"""Missing in a column of numbers, in any capitals."""

CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪]"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:(?P<before>{CURRENCY}) ?(?P<inner>[-+(])?)?"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.,])?)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf"(?P<minus>-)? ?(?P<after>%|{CURRENCY})?(?P<close>\))?"
)
# The accounting format writes zero as a dash beside the currency.
_ACCOUNTING_ZERO = re.compile(rf"({CURRENCY}) *[-—]|[-—] *({CURRENCY})")
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{other}' ])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*{lakhs})(?:[{mark}]{tail})?"
    )
    # A comma that ends a cell is punctuation, whereas "12." is a number.
    for mark, other, lakhs, tail in [
        (".", ",", "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}", "[0-9]*"),
        (",", ".", "", "[0-9]+"),
    ]
}
_TYPOGRAPHY = str.maketrans("−–‐‑’", "----'", "\u200b\u200e\u200f")
# NFKC would turn 10² into 102.
_WIDE = {code: unicodedata.normalize("NFKC", chr(code)) for code in [*range(0xFF01, 0xFF5F), 0xA0, 0x2009, 0x202F]}
_PLAIN = _WIDE | _TYPOGRAPHY
_BOUND = re.compile(r"[<>≤≥~≈]=? ?-?[0-9.,]+ ?%?|[-+]?(?:inf|infinity|∞)", re.IGNORECASE)


class Numeral(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. None where it cannot be read so."""

    point: float | None
    comma: float | None
    unit: str
    accounting: bool
    """Negative by its brackets, or by a minus sign at the end."""

    def value(self, mark: str) -> float | None:
        return self.point if mark == "." else self.comma


def is_missing(cell: str) -> bool:
    """Whether the cell stands for no value in a column of numbers."""
    return cell.strip().casefold() in MISSING


def is_bound(cell: str) -> bool:
    """Whether it is like "<0.5": not a number, but a sign that its column is one of numbers."""
    return _BOUND.fullmatch(cell.strip()) is not None


@lru_cache(maxsize=1 << 14)
def numeral(cell: str) -> Numeral | None:
    text = (cell if cell.isascii() else cell.translate(_PLAIN)).strip()
    if (found := _DRESSED.fullmatch(text)) is None:
        zero = _ACCOUNTING_ZERO.fullmatch(text)
        return Numeral(0.0, 0.0, zero[1] or zero[2], False) if zero else None
    opened, sign, before, inner, digits, exponent, minus, after, closed = found.groups("")
    signs = opened + sign + inner + minus
    if len(signs) > 1 or (signs == "(") != bool(closed) or (before and after) or digits == ".":
        return None
    negative = signs not in ("", "+")
    point, comma = (_value(digits, exponent, mark, negative) for mark in ".,")
    if point is None and comma is None:
        return None
    return Numeral(point, comma, before or after, bool(closed or minus))


def _value(digits: str, exponent: str, mark: str, negative: bool) -> float | None:
    other = "," if mark == "." else "."
    # Nobody writes thousands marks before an exponent.
    if not _DIGITS[mark].fullmatch(digits) or (exponent and other in digits):
        return None
    value = float(digits.replace(other, "").replace(" ", "").replace("'", "").replace(",", ".") + exponent)
    if math.isinf(value):
        return None
    return -value if negative else value
