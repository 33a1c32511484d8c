"""The statements of any model as LaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from workbench.language import syntax
from workbench.language.script import Script
from workbench.language.syntax import Expression, bare
from workbench.language.written import DISTRIBUTION_NAMES
from workbench.results.formulas.latex import exactly, number, symbol, text

_SIGNS = {"==": "=", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}
_COMPARISONS = (*_SIGNS, "<", ">")
_FUNCTIONS = {"log10": r"\log_{10}", "inv_logit": r"\mathrm{logit}^{-1}"}
# Textbooks disagree on what these second arguments are, so they are always named.
_SECOND = {"Normal": "sd", "Gamma": "rate"}
_MOST_ITEMS = 12
# What is inside a fraction, a root or a script cannot be broken across lines.
_UNBROKEN_LETTERS = 36


def model_latex(script: Script) -> list[str]:
    """One formula for each statement."""
    write = Notation().of
    return [
        f"{write(each.target)} {_relation(each.relation)} {write(each.value)}"
        for each in (line.statement for line in script.lines)
    ]


def _relation(sign: str) -> str:
    return r"\sim" if sign == "~" else sign


def call_latex(name: str, arguments: list[str], keywords: tuple[str | None, ...] = ()) -> str:
    """A distribution or a function, whose arguments are already LaTeX."""
    keywords = keywords if any(keywords) else (None, _SECOND.get(name), *[None] * len(arguments))
    named = (
        rf"{text(keyword)}\;{argument}" if keyword else argument
        for keyword, argument in zip(keywords, arguments, strict=False)
    )
    is_word = name in DISTRIBUTION_NAMES or re.fullmatch("[a-z]+", name)
    head = _FUNCTIONS.get(name, rf"\mathrm{{{name}}}" if is_word else text(name))
    return f"{head}({', '.join(named)})"


@dataclass(frozen=True)
class Notation:
    name: Callable[[str], str] = symbol
    inline: bool = False
    """Whether a division is written with a slash."""

    def of(self, part: Expression) -> str:
        match part:
            case syntax.Number():
                return number(exactly(part.value))
            case syntax.Text():
                return text(f"“{part.value}”")
            case syntax.Name():
                return self.name(part.name)
            case syntax.Negation():
                return "-" + self._factor(part.operands[0])
            case syntax.Brackets():
                return _bracketed(self.of(bare(part)))
            case syntax.Range():
                return ":".join(map(self.of, part.operands))
            case syntax.ListOf():
                items = [self.of(each) for each in part.operands[:_MOST_ITEMS]]
                return "[" + ", ".join(items + [r"\ldots"] * (len(part.operands) > _MOST_ITEMS)) + "]"
            case syntax.Index():
                return self._index(part)
            case syntax.Call():
                return self._call(part)
        assert isinstance(part, syntax.Chain)
        return self._chain(part)

    def _small(self, part: Expression) -> str:
        return replace(self, inline=True).of(bare(part))

    def _factor(self, part: Expression) -> str:
        """In brackets if it starts with a minus or has a power of ten, which could be misread beside a sign."""
        written = self.of(part)
        is_number = isinstance(part, syntax.Number | syntax.Name) and r"\times 10^" in written
        return f"({written})" if written.startswith("-") or is_number else written

    def _index(self, part: syntax.Index) -> str:
        name, places = self.name(part.name), ", ".join(map(self._small, part.operands))
        return f"{name}_{{{places}}}" if "_{" not in name and _is_short(*part.operands) else f"{name}[{places}]"

    def _call(self, part: syntax.Call) -> str:
        if part.name == "sqrt" and _is_short(part):
            return rf"\sqrt{{{self._small(part.operands[0])}}}"
        return call_latex(part.name, [self._small(each) for each in part.operands], part.keywords)

    def _chain(self, part: syntax.Chain) -> str:
        signs, (first, *rest) = part.operators, part.operands
        if signs[0] == "^":
            base = self._factor(first)
            return (
                f"{base}^{{{self._small(rest[0])}}}" if _is_short(rest[0]) else f"{base} {text('^')} {self.of(rest[0])}"
            )
        if signs[0] in _COMPARISONS:
            return f"{self.of(first)} {_SIGNS.get(signs[0], signs[0])} {self.of(rest[0])}"
        if signs[0] in "+-":
            terms = (f" {sign} {_after_sign(self.of(each))}" for sign, each in zip(signs, rest, strict=True))
            return self.of(first) + "".join(terms)
        if (
            not self.inline
            and signs.count("/") == 1
            and signs[-1] == "/"
            and _is_short(*part.operands[:-1])
            and _is_short(rest[-1])
        ):
            above = replace(part, operands=part.operands[:-1], operators=signs[:-1]) if len(signs) > 1 else first
            return rf"\frac{{{self._small(above)}}}{{{self._small(rest[-1])}}}"
        written = self._factor(first)
        for place, (sign, each) in enumerate(zip(signs, rest, strict=True)):
            factor = self._factor(each)
            touches = "/" not in signs[:place] and not re.match(r"[\d(]", factor) and r"\text" not in written + factor
            written += (" / " if sign == "/" else r"\," if touches else r" \times ") + factor
        return written


def _is_short(*parts: Expression) -> bool:
    return parts[-1].span[1] - parts[0].span[0] <= _UNBROKEN_LETTERS


def _bracketed(written: str) -> str:
    return rf"\left({written}\right)" if r"\frac" in written and len(written) < 80 else f"({written})"


def _after_sign(written: str) -> str:
    return f"({written})" if written.startswith("-") else written
