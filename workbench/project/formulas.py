"""Work out computed columns and the filter: the model language's expressions, joined by and, or and not."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise

import numpy as np

from workbench.data.table import Column, Mask, Table, Values
from workbench.errors import ModelError
from workbench.language import syntax
from workbench.language.arithmetic import SUMMARIES
from workbench.language.parser import MOST_NESTING, parse_line
from workbench.language.script import MOST_CHARACTERS
from workbench.language.syntax import did_you_mean, quoted
from workbench.language.values import Scope
from workbench.project.mentions import CONNECTIVES, Token, names_used, tokens

_KEEP_OR_BLANK = np.array([1.0, np.nan])
_LONE_EQUALS = re.compile(r"(?<![=<>])=(?![=<>])")
_DECIMAL_COMMA = re.compile(r"(?<![\w.])([0-9]+),([0-9]+)")
_HOW_TO_JOIN = "and, or and not go between whole conditions, as in age > 30 and (dose == 1 or dose == 2)."


def needed(texts: Collection[str], formulas: Mapping[str, str]) -> set[str | None]:
    """The columns that these texts use, directly or through computed columns."""
    names = {name for text in texts for name in names_used(text)}
    for name, formula in reversed(list(formulas.items())):
        if name in names:
            names |= names_used(formula)
    return names


def row_by_row(formulas: Mapping[str, str]) -> dict[str, str]:
    """Those that take no summary of the rows, directly or through another computed column."""
    plain: dict[str, str] = {}
    for name, formula in formulas.items():
        summarises = any(word.name in SUMMARIES and after.source == "(" for word, after in pairwise(tokens(formula)))
        if not summarises and names_used(formula) & formulas.keys() <= plain.keys():
            plain[name] = formula
    return plain


def with_double_equals(condition: str) -> str:
    """Nothing is assigned in a filter, so a single = can only compare."""
    for token in reversed(tokens(condition)):
        if token.source == "=" and _LONE_EQUALS.match(condition, token.start):
            condition = f"{condition[: token.start]}={condition[token.start :]}"
    return condition


def blanked(column: Column, masks: Sequence[Mask]) -> Column:
    """With some rows made missing. A column whose length is not a mask's is no part of that mask's rows."""
    gone = reduce(np.logical_or, (mask for mask in masks if len(mask) == column.rows), np.zeros(column.rows, bool))
    if not gone.any():
        return column
    strays = {row: text for row, text in column.strays.items() if not gone[row]}
    # Multiplying is several times quicker than choosing, where the rows that go follow no pattern.
    values = _KEEP_OR_BLANK.take(gone.view(np.uint8))
    values *= column.values
    return replace(column, values=values, strays=strays)


def with_computed(table: Table, formulas: Mapping[str, str], masks: Sequence[Mask]) -> Table:
    """One that cannot be worked out is left empty, and the table says why."""
    for name, formula in formulas.items():
        try:
            column, broken = replace(blanked(computed(table, formula), masks), name=name), table.broken
        except ModelError as error:
            column, broken = Column(name, np.full(table.rows, np.nan)), {**table.broken, name: error.reason}
        table = replace(table, columns=(*table.columns, column), broken=broken)
    return table


def computed(table: Table, formula: str) -> Column:
    return Column("", _Formula(table, formula).values(condition=False))


def condition(table: Table, formula: str) -> Values:
    """1 where it holds, 0 where it does not, and NaN where a missing value leaves that open."""
    return _Formula(table, formula).values(condition=True)


def _is(token: Token, word: str) -> bool:
    return token.kind == "name" and token.source.lower() == word


class _Formula:
    def __init__(self, table: Table, text: str) -> None:
        self.table, self.text, self.scope = table, " ".join(text.splitlines()), Scope(table)

    def values(self, condition: bool) -> Values:
        if len(self.text) > MOST_CHARACTERS:
            raise ModelError(f"a formula can have at most {MOST_CHARACTERS:,} characters.")
        if not (parts := tokens(self.text)):
            raise ModelError("the formula is empty.")
        values = self._joined(parts, condition, 0)
        return values if values.ndim else np.full(self.table.rows, values)

    def _joined(self, parts: list[Token], condition: bool, nesting: int) -> Values:
        if not parts:
            raise ModelError(f"a condition is missing: {_HOW_TO_JOIN}")
        if nesting > MOST_NESTING:
            raise ModelError(f"this is nested more than {MOST_NESTING} deep.")
        if not any(_is(part, word) for part in parts for word in CONNECTIVES):
            return self._plain(self.text[parts[0].start : parts[-1].end], condition)
        depths = list(accumulate((part.source == "(") - (part.source == ")") for part in parts))
        if depths[-1]:
            raise ModelError("the round brackets do not pair up.")
        for word, settles in (("or", 1.0), ("and", 0.0)):
            if cuts := [place for place, part in enumerate(parts) if _is(part, word) and not depths[place]]:
                pieces = (parts[start + 1 : end] for start, end in pairwise([-1, *cuts, len(parts)]))
                return _combined([self._joined(piece, True, nesting + 1) for piece in pieces], settles)
        if _is(parts[0], "not"):
            return np.asarray(1 - self._joined(parts[1:], True, nesting + 1))
        if len(parts) > 1 and all(depths[:-1]):
            return self._joined(parts[1:-1], condition, nesting + 1)
        raise ModelError(_HOW_TO_JOIN)

    def _plain(self, text: str, condition: bool) -> Values:
        try:
            statement = parse_line(f"_ = {text}")
        except ModelError:
            if found := _DECIMAL_COMMA.search(text):
                meant = f"{found[1]}.{found[2]}" + f" or {found[1]}{found[2]}" * (len(found[2]) == 3)
                raise ModelError(f"a number has no comma in a formula. For {found[0]}, write {meant}.") from None
            raise
        assert statement
        for name in syntax.names_in(statement.value):
            if name not in self.table.names:
                raise ModelError(f"there is no column called {quoted(name)}.{self._hint(name)}")
        value = self.scope.number(statement.value)
        values = np.where(False if value.missing is None else value.missing, np.nan, value.node.value)
        if np.isinf(values).any():
            raise ModelError(f"{text} gives a number that is too large to hold.")
        if values.ndim and not value.columns:
            raise ModelError(f"{text} is a list, and does not go row by row.")
        if condition and ((values != 0) & (values != 1) & ~np.isnan(values)).any():
            raise ModelError(f"{text} is not a condition. Compare it with something, as in {text} > 0.")
        return values

    def _hint(self, name: str) -> str:
        if any(name in (column.levels or ()) for column in self.table.columns):
            return f' Put a label in quotes: "{name}".'
        return did_you_mean(name, self.table.names)


def _combined(conditions: list[Values], settles: float) -> Values:
    """One true condition settles an "or", and one false condition an "and", even if the others are missing."""
    if len({len(each) for each in conditions if each.ndim}) > 1:
        raise ModelError("these conditions are about columns of different lengths.")
    settled = reduce(np.logical_or, (each == settles for each in conditions))
    return np.where(settled, settles, reduce(np.maximum, conditions))
