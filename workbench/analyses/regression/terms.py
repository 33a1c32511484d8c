"""Predictors as they are typed or ticked, and the coefficients that follow from them."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, product

import numpy as np

from workbench.analyses.writing import is_level, plain_name
from workbench.data.table import Column, Mask, Table, Values
from workbench.errors import InputError, ModelError
from workbench.language import syntax
from workbench.language.parser import parse_line
from workbench.language.syntax import did_you_mean, quoted
from workbench.language.values import Scope
from workbench.phrases import listed
from workbench.results.wording import column_naming

MOST_LEVELS = 60
MOST_COEFFICIENTS = 150
_MOST_MULTIPLIED = 6
_POWERS = {2: ("²", "_squared"), 3: ("³", "_cubed")}


@dataclass(frozen=True)
class Variable:
    """A number for each row, or a factor, or one level of a factor set against its reference."""

    formula: str
    words: str = field(compare=False)
    values: Values = field(compare=False)
    columns: tuple[str, ...] = field(compare=False)
    unit: str = field(default="", compare=False)
    factor: Column | None = field(default=None, compare=False)
    level: str = field(default="", compare=False)
    reference: str = ""

    @property
    def label(self) -> str:
        return f"{self.words}: {self.level}" if self.level else self.words

    @property
    def one_unit(self) -> str:
        """As in "per day"."""
        return re.sub(r"^([a-z]{2,}[^su])s$", r"\1", self.unit).replace("inche", "inch") or "unit"

    @property
    def name(self) -> str:
        return plain_name(self.label.replace("²", "_squared").replace("³", "_cubed"))


Term = tuple[Variable, ...]
"""Variables that are multiplied. A square has the same one twice."""


def _split(text: str, signs: str) -> list[str]:
    """At these signs, where they stand outside brackets and quotes."""
    parts, depth = [""], 0
    for token in re.findall(r'`[^`]*`|"[^"]*"|.', text):
        depth += (token == "(") - (token == ")")
        if not depth and token in signs:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def with_name_replaced(text: str, old: str, new: str) -> str:
    if text == old:
        return new
    names = rf'"[^"]*"|`(?:[^`]|``)+`|{syntax.PLAIN_NAME}\(?'
    return re.sub(names, lambda found: quoted(new) if found[0] in (quoted(old), f"`{old}`") else found[0], text)


@dataclass(frozen=True)
class TermReader:
    table: Table
    factors: Collection[str] = ()
    """Number columns that are taken as labels."""
    logs: Collection[str] = ()

    def terms(self, text: str) -> list[Term]:
        """`a:b` is a product, and `a*b` is a, b and their product."""
        if text in self.table.by_name:
            return [self._multiplied(text)]
        found: list[Term] = []
        for summand in _split(text, "+"):
            crossed = [sum(map(self._multiplied, _split(part, ":")), ()) for part in _split(summand, "*")]
            if sum(map(len, crossed)) > _MOST_MULTIPLIED:
                raise InputError(f"{summand} multiplies more than {_MOST_MULTIPLIED} things.")
            found += [sum(some, ()) for size in range(len(crossed)) for some in combinations(crossed, size + 1)]
        return found

    def _multiplied(self, text: str) -> Term:
        if column := self._column(text):
            if column.levels is not None or column.name in self.factors:
                return (_factor(column),)
            return (self._number(f"log({quoted(column.name)})" if column.name in self.logs else quoted(column.name)),)
        if (call := re.fullmatch(r"(?:factor|C)\((.+)\)", text)) and (column := self._column(call[1].strip())):
            return (_factor(column),)
        base, *power = _split(text, "^")
        if power in (["2"], ["3"], ["4"]) and len(_split(base, "-/")) == 1:
            return self._multiplied(base) * int(power[0])
        return (self._number(re.sub(r"^I\(", "(", text)),)

    def _column(self, text: str) -> Column | None:
        columns = self.table.by_name
        return columns.get(text) or (columns.get(text[1:-1].replace("``", "`")) if text[:1] == "`" else None)

    def _number(self, text: str) -> Variable:
        line = f"x = {text}"
        try:
            statement = parse_line(line)
        except ModelError:
            raise InputError(self._unknown(text, "is neither a column nor a term such as log(x), x^2 or a:b")) from None
        assert statement is not None
        expression = syntax.bare(statement.value)
        for name in syntax.names_in(expression):
            if name not in (*self.table.names, *self.table.broken):
                raise InputError(self._unknown(name, "is not a column"))
        try:
            value = Scope(self.table).number(expression)
        except ModelError as error:
            raise InputError(error.reason) from None
        if not value.columns or value.node.length is None:
            raise InputError(f"{text} is the same in every row. The intercept is always included.")
        values = value.node.value if value.missing is None else np.where(value.missing, np.nan, value.node.value)
        source, columns = line[slice(*expression.span)], tuple(value.columns)
        if isinstance(expression, syntax.Name):
            named = column_naming(self.table.by_name[expression.name])
            return Variable(quoted(expression.name), named.words, values, columns, named.unit)
        formula = source if isinstance(expression, syntax.Call) else f"({source})"
        return Variable(formula, source.replace("`", ""), values, columns)

    def _unknown(self, text: str, fault: str) -> str:
        names = self.table.by_name
        return f"{text or 'an empty term'} {fault}.{did_you_mean(text, names) or f' The columns are {listed(names)}.'}"


def _factor(column: Column) -> Variable:
    words = column_naming(column).words
    return Variable(f"factor({quoted(column.name)})", words, column.values, (column.name,), factor=column)


def key_of(term: Iterable[Variable]) -> tuple[str, ...]:
    return tuple(sorted(each.formula for each in term))


def _multiplied_text(term: Term, part: int) -> list[str]:
    """Labels (0) or names (1), with their powers."""
    return [
        (each.label, each.name)[part] + ("" if power == 1 else _POWERS.get(power, (f"^{power}", f"_{power}"))[part])
        for each, power in Counter(term).items()
    ]


def term_label(term: Term) -> str:
    return " × ".join(_multiplied_text(term, 0))


def contains(outer: Term, inner: Term) -> bool:
    return not Counter(inner) - Counter(outer)


def completed_terms(terms: Iterable[Term]) -> list[Term]:
    """Each once. A product with a factor brings what the factor multiplies, which then serves the reference level."""
    found: dict[tuple[str, ...], Term] = {}

    def add(term: Term) -> None:
        if any(each.factor and power > 1 for each, power in Counter(term).items()):
            raise InputError(f"{term_label(term)} has no meaning, since labels have no powers.")
        for variable in reversed(term) if len(term) > 1 else ():
            if variable.factor:
                add(tuple(each for each in term if each != variable))
        found.setdefault(key_of(term), term)

    for term in terms:
        add(term)
    return list(found.values())


def present_labels(column: Column, usable: Mask) -> list[str]:
    """Those with usable rows, or with no such rows all of them. Plain numbers are put in rising order."""
    labels, places = column.groups
    counts = np.bincount(places[usable], minlength=len(labels))
    found = [label for label, count in zip(labels, counts, strict=True) if count] or list(column.levels or labels)
    return sorted(found, key=float) if column.levels is None else found


@dataclass(frozen=True, eq=False)
class Coefficient:
    term: Term
    variables: Term
    """What it multiplies: the term, with one level in place of each factor."""
    usable: Mask

    @property
    def label(self) -> str:
        alone = self.variables[0] if len(self.variables) == 1 else None
        return term_label(self.variables) + (f" vs {alone.reference}" if alone and alone.level else "")

    @property
    def name(self) -> str:
        is_slope = len(self.variables) == 1 and not self.variables[0].level
        return "slope_" * is_slope + "_by_".join(_multiplied_text(self.variables, 1))

    def column(self) -> Values:
        """On the usable rows, with each number centred."""
        parts = ((each.values[self.usable], each.level) for each in self.variables)
        return np.asarray(math.prod(values if level else values - values.mean() for values, level in parts))

    @cached_property
    def sizes(self) -> list[float | None]:
        """The sd of each variable, or None for one that is only ever 0 or 1."""
        return [None if each.level else _size(each.values[self.usable]) for each in self.variables]


def _size(values: Values) -> float | None:
    if not len(values) or not np.ptp(values):
        return 0.0
    return None if is_indicator(values) else float(values.std(ddof=1))


def is_indicator(values: Values) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def coefficients_of(terms: Sequence[Term], usable: Mask) -> list[Coefficient]:
    keys = set(map(key_of, terms))
    choices = {each: list(_contrasts(each, usable)) for each in dict.fromkeys(sum(terms, ()))}
    if (count := sum(math.prod(len(choices[each]) for each in term) for term in terms)) > MOST_COEFFICIENTS:
        raise InputError(f"these need {count:,} coefficients, and the limit is {MOST_COEFFICIENTS}. Choose fewer.")
    found = []
    for term in terms:
        # Centring inside a product would change the model, unless the model has all the lesser products too.
        whole = all(key_of(some) in keys for size in range(1, len(term)) for some in combinations(term, size))
        for variables in product(*(choices[each] for each in term)):
            found.append(Coefficient(term, variables if whole else (_fused(variables),), usable))
    return found


def _fused(variables: Term) -> Variable:
    return Variable(
        f"({' * '.join(each.formula for each in variables)})",
        term_label(variables).replace("×", "times"),
        np.asarray(math.prod(each.values for each in variables)),
        tuple(name for each in variables for name in each.columns),
    )


def _contrasts(variable: Variable, usable: Mask) -> Iterator[Variable]:
    if (column := variable.factor) is None:
        yield variable
        return
    labels = present_labels(column, usable)
    if len(labels) < 2:
        raise InputError(f"{column.name} has fewer than two labels in the usable rows, so there is nothing to compare.")
    if len(labels) > MOST_LEVELS:
        raise InputError(
            f"{column.name} has {len(labels):,} different labels, and a predictor can have {MOST_LEVELS}. "
            "If they name groups, such as schools or people, choose it under “Varying by”."
        )
    occurring, places = column.groups
    for label in labels[1:]:
        values = (places == (occurring.index(label) if label in occurring else -1)).astype(float)
        yield replace(variable, formula=is_level(column, label), values=values, level=label, reference=labels[0])
