"""Text, names and numbers in LaTeX, and the places where a long formula may be broken."""

import re
import unicodedata
from decimal import Decimal

from workbench.results.wording import shortened, symbol_of

TEXT = re.compile(r"\\text\s*\{((?:\\text[a-z]+\{\}|\\.|[^\\{}])*)\}")
_ESCAPES = {letter: "\\" + letter for letter in "{}$%_&#"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}
_LETTERS = {escape: letter for letter, escape in _ESCAPES.items()} | {"\\ ": " ", r"\,": " "}
_MOST_LETTERS = 40
_TOKEN = re.compile(rf"{TEXT.pattern}|\\[a-zA-Z]+|\\.|.")
_CLAUSES = ("=", r"\sim", r"\propto")
# A product or a bracket is broken only after this many characters.
_KEPT_TOGETHER = 17


def text(words: str) -> str:
    """Whatever they hold stays text."""
    letters = unicodedata.normalize("NFC", shortened(words, _MOST_LETTERS))
    return r"\text{" + "".join(_ESCAPES.get(each, each if each.isprintable() else " ") for each in letters) + "}"


def plain_text(escaped: str) -> str:
    return re.sub(r"\\text[a-z]+\{\}|\\.", lambda found: _LETTERS.get(found[0], found[0]), escaped)


def symbol(name: str) -> str:
    """A letter or a Greek letter's name becomes that letter, with any ending as a subscript. The rest is text."""
    found = re.fullmatch(r"([A-Za-z]+)(?:_?([0-9]{1,3})|_(\w+))?", name)
    if not found or (len(found[1]) > 1 and symbol_of(found[1]) == found[1]) or (found[3] and len(found[3]) > 12):
        return text(name)
    letter, ending = found[1] if len(found[1]) == 1 else "\\" + found[1], found[2] or found[3]
    if not ending:
        return letter
    return f"{letter}_{{{ending if found[2] or re.fullmatch('[A-Za-z]', ending) else text(ending)}}}"


def number(value: Decimal) -> str:
    """With every digit that it has."""
    if not value:
        return "0"
    power, digits = value.adjusted(), len(value.as_tuple().digits)
    if -5 <= power < 6 or 0 <= power < max(digits, 7) or (power < 16 and digits > 6 and power > 0):
        return f"{value:f}"
    return rf"{value.scaleb(-power):f} \times 10^{{{power}}}"


def exactly(value: float) -> Decimal:
    return Decimal(repr(float(value))).normalize()


def clauses(latex: str) -> list[list[str]]:
    """A formula in pieces that can each be typeset alone. A line is best broken between two of the inner lists."""
    found, groups, brackets, last = [[""]], 0, 0, ""
    starts = (r"\quad",) if r", \quad" in latex else _CLAUSES
    for match in _TOKEN.finditer(latex):
        token = match[0]
        groups += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        brackets += (token in ("(", "[")) - (token in (")", "]"))
        is_sign = token in ("+", "-", r"\times") and last not in ("", "(", "[", ",", "=", r"\;")
        is_joint = last == "," or (is_sign and not latex.startswith(r"\times 10^", match.start()))
        is_main = not brackets and token != r"\times"
        if not groups and token in starts and not brackets and last:
            found.append([""])
        elif not groups and is_joint and (is_main or len(found[-1][-1]) > _KEPT_TOGETHER):
            # The empty group keeps a sign from being taken for that of a number.
            found[-1].append("{}" if is_sign else "")
        if token != r"\quad" or groups or brackets:
            found[-1][-1] += token
        elif len(found) > 1:
            found[-2][-1] += r"\;\;"
        last = last if token.isspace() else token
    return [[piece.strip() for piece in clause if piece.strip()] for clause in found]
