"""What the two languages have in common: operators with as few brackets as they need, and lines of a decent length."""

import re
from collections.abc import Callable

from workbench.reports.code.names import one_line
from workbench.reports.code.terms import Term

_WIDTH = 100
_TIGHTNESS = {"or": 0, "+": 2, "-": 2, "*": 3, "/": 3, "@": 3, "negate": 4, "^": 5}
_TIGHTNESS |= dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 1)
_TIGHTEST = 6


def is_operator(term: Term) -> bool:
    return term.operation in _TIGHTNESS


def _tightness(term: Term) -> int:
    if term.operation in ("safe", "repeat"):
        return _tightness(term.operands[0])
    return _TIGHTNESS.get("negate" if term.operation == "number" and term.number < 0 else term.operation, _TIGHTEST)


def operation_text(term: Term, sign: str, spell: Callable[[Term], str], left: str | None = None) -> str:
    """`left` replaces the spelling of the first operand."""
    own, first, last = _tightness(term), term.operands[0], term.operands[-1]
    right = f"({spell(last)})" if _tightness(last) <= own else spell(last)
    if term.operation == "negate":
        return f"-{right}"
    left = left or spell(first)
    loose = _tightness(first) < own or (_tightness(first) == own and term.operation == "^")
    return f"{f'({left})' if loose else left} {sign} {right}"


def wrapped(code: str, indent: str, comment: str = "", note: str = "") -> list[str]:
    """Broken before a sum's terms and after commas. The code holds no quoted text with either."""
    lines: list[str] = []
    for piece in re.split(r"(?<=,) | (?=[-+?:] )", code):
        if lines and len(lines[-1]) + len(piece) < _WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"{indent}{'    ' * bool(lines)}{piece}")
    if not (note := one_line(note)):
        return lines
    beside = f"{lines[0]}  {comment} {note}"
    return [beside] if len(lines) == 1 and len(beside) <= _WIDTH else [f"{indent}{comment} {note}", *lines]
