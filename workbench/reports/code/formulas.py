"""The model's expressions as terms. Rows are picked here, so that the exported data have no gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import batched

import numpy as np

from workbench.data.table import number_text
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.language import syntax
from workbench.language.alignment import Value
from workbench.language.arithmetic import COMPARISONS, SUMMARIES
from workbench.language.grouping import Grouping
from workbench.language.indexing import indexed
from workbench.language.model import Model
from workbench.language.syntax import Expression
from workbench.language.values import Scope
from workbench.reports.code.names import Names
from workbench.reports.code.terms import Datum, Definition, Levels, Size, Term, Variable, call, literal, named
from workbench.results.wording import titled

# A longer sum is split up, or it would nest too deeply to write or to compile.
_TERMS_IN_BRACKETS = 40
_COMPARISON_WORDS = dict(zip(COMPARISONS, ("is", "not", "below", "at most", "above", "at least"), strict=True))


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows or elements of a vector that a statement wants. A single number takes no notice of them."""

    positions: Array
    size: Size
    owner: str
    line: int

    def are_all(self, length: int | None) -> bool:
        return np.array_equal(self.positions, np.arange(length or 0))


class Formulas:
    def __init__(self, model: Model) -> None:
        self.model, self.scope = model, model.structure.context.scope
        self.names = Names([*self.scope.names, *model.structure.table.names])
        self.declared: dict[str, Variable] = {}
        """The parameters and definitions that have been translated, by the user's names."""
        self.sizes: dict[object, Size] = {}
        self._made: dict[tuple[object, ...], Variable] = {}
        self._values: dict[Expression, Value] = {}

    def _reader(self) -> Scope:
        # The model has been checked, and reading it again must not count towards its limits.
        return replace(self.scope.detached(), allows_infinity=True)

    def value(self, expression: Expression) -> Value:
        if expression not in self._values:
            self._values[expression] = self._reader().number(expression)
        return self._values[expression]

    def numbers(self, value: Value, rows: Rows) -> Array:
        (numbers,) = self.model.numbers(value.node)
        return numbers if value.node.length is None else np.broadcast_to(numbers, value.node.length)[rows.positions]

    def size_of(self, value: Value) -> Size:
        if not (groups := value.grouping):
            return Size(graph.size(value.node))
        if groups.columns not in self.sizes:
            words = " ".join(groups.columns)
            levels = Levels(self.names.fresh(f"{words} level"), " and ".join(groups.columns), groups.labels)
            self.sizes[groups.columns] = Size(len(groups.labels), self.names.fresh(f"N {words}"), levels)
        return self.sizes[groups.columns]

    def every_row(self, value: Value, owner: str, line: int) -> Rows:
        return Rows(np.arange(graph.size(value.node)), self.size_of(value), owner, line)

    def datum(
        self, name: str, values: Array, rows: Rows, note: str = "", whole: bool = False, picks_from: Size | None = None
    ) -> Term:
        key = (name, values.shape, values.astype(float).tobytes(), picks_from and picks_from.count)
        if key not in self._made:
            own, size = self.names.claim(name, rows.owner), rows.size if values.ndim else None
            note = "" if (note or name).replace(" ", "_") == own else note or name
            self._made[key] = Datum(own, size, note, values=values, picks_from=picks_from)
        found = self._made[key]
        assert isinstance(found, Datum)
        found.whole |= whole or picks_from is not None
        return replace(named(found), low=float(values.min()), high=float(values.max()))

    def wording(self, expression: Expression, line: int) -> str:
        """Words to name an expression by."""
        match expression := syntax.bare(expression):
            case syntax.Name():
                return expression.name
            case syntax.Chain(operators=(sign,)) if sign in COMPARISONS or sign == "-":
                left, right = (self.wording(each, line) for each in expression.operands)
                return f"{left} {_COMPARISON_WORDS.get(sign, 'minus')} {right}"
            case syntax.Number():
                return number_text(expression.value)
        return self.model.script.source(line, expression.span)

    def worked_out(self, expression: Expression, rows: Rows) -> Term:
        """A formula of data, as data."""
        name, source = self.wording(expression, rows.line), self.model.script.source(rows.line, expression.span)
        return self.datum(name, self.numbers(self.value(expression), rows), rows, source)

    def lined_up(self, expression: Expression, rows: Rows, groups: Grouping | None) -> Term:
        """With its levels in the order of `groups`."""
        own = self.value(expression).grouping
        if groups and own and own is not groups:
            rows = replace(rows, positions=np.array(own.places_of(groups.labels, expression.span))[rows.positions])
        return self.term(expression, rows)

    def term(self, expression: Expression, rows: Rows) -> Term:
        match expression:
            case syntax.Number():
                return literal(expression.value)
            case syntax.Brackets():
                return self.term(expression.operands[0], rows)
            case syntax.Negation():
                return -self.term(expression.operands[0], rows)
            case syntax.Name():
                return self._named(expression, rows)
            case syntax.ListOf():
                items = tuple(self.term(expression.operands[place], rows) for place in rows.positions)
                return Term("list", items, size=rows.size)
            case syntax.Index():
                return self._indexed(expression, rows)
            case syntax.Chain():
                return self._chain(expression, rows)
        assert isinstance(expression, syntax.Call)
        return self._call(expression, rows)

    def define(self, name: str, rows: Rows | None = None) -> Variable:
        """What a line with `=` defines: whole, or for some rows only."""
        value, line = self.scope.defined[name], self.model.script.defining(name)
        key = (name, rows and rows.positions.tobytes())
        if key not in self._made:
            own = self.names.claim(name, rows.owner if rows else "")
            rows = replace(rows, line=line.number) if rows else self.every_row(value, name, line.number)
            formula, note = self.term(line.statement.value, rows), note_on(name, own, line.statement.title)
            if formula.operation == "list" and all(each.operation == "number" for each in formula.operands):
                self._made[key] = Datum(own, rows.size, note, values=self.numbers(value, rows))
            else:
                size = formula.size and rows.size
                self._made[key] = Definition(own, size, note, line.number, formula=formula)
        return self._made[key]

    def _named(self, expression: syntax.Name, rows: Rows) -> Term:
        name, value = expression.name, self.value(expression)
        if name not in self.scope.defined:
            return self.datum(name, self.numbers(value, rows), rows)
        if self._by_row(value):
            return named(self.define(name, rows))
        whole = named(self.declared.get(name) or self.define(name))
        if whole.size is None or rows.are_all(value.node.length):
            return whole
        first = int(rows.positions[0])
        if np.array_equal(rows.positions, first + np.arange(rows.size.count)):
            return Term("slice", (whole,), first, size=rows.size)
        return self._gathered(whole, f"place in {name}", rows)

    def _by_row(self, value: Value) -> bool:
        return value.node.length is not None and (value.labels is None or value.missing is not None)

    def _gathered(self, whole: Term, name: str, rows: Rows) -> Term:
        return Term("gather", (whole, self.datum(name, rows.positions, rows, picks_from=whole.size)), size=rows.size)

    def _indexed(self, index: syntax.Index, rows: Rows) -> Term:
        name = syntax.Name(index.span, index.name)
        vector = self.value(name)
        by_row = self._by_row(vector)
        if by_row and not vector.node.varies:
            return self.worked_out(index, rows)
        # Indexing the positions themselves shows which element each row gets.
        numbered = replace(vector, node=graph.data(np.arange(graph.size(vector.node))))
        places = self.numbers(indexed(self._reader(), numbered, index), rows).astype(np.intp)
        if by_row and not places.ndim:
            return Term("element", (self.term(name, replace(rows, positions=places[None], size=Size(1))),), 0)
        if places.ndim and (by_row or isinstance(index.operands[0], syntax.Range)):
            return self.term(name, replace(rows, positions=places))
        whole = self.term(name, self.every_row(vector, rows.owner, rows.line))
        if not places.ndim:
            return Term("element", (whole,), int(places))
        words = " ".join(self.wording(each, rows.line) for each in index.operands)
        return self._gathered(whole, words, replace(rows, positions=places))

    def _chain(self, chain: syntax.Chain, rows: Rows) -> Term:
        value = self.value(chain)
        if chain.operators[0] in COMPARISONS:
            if value.node.length is not None and not value.node.varies:
                return self.worked_out(chain, rows)
            left, right = (self.lined_up(each, rows, value.grouping) for each in chain.operands)
            return call("indicator", call(chain.operators[0], left, right))
        signs, parts = ["", *chain.operators, ""], []
        for place, operand in enumerate(chain.operands):
            if signs[place + 1] == "@":
                parts.append((signs[place], self._product(operand, chain.operands[place + 1], rows)))
            elif signs[place] != "@":
                parts.append((signs[place], self.lined_up(operand, rows, value.grouping)))
        if chain.operators[0] not in "+-":
            return _joined(parts)
        return _joined([("+", _joined(group)) for group in batched(parts, _TERMS_IN_BRACKETS, strict=False)])

    def _product(self, left: Expression, right: Expression, rows: Rows) -> Term:
        if isinstance(left := syntax.bare(left), syntax.Negation):
            return -self._product(left.operands[0], right, rows)
        assert isinstance(left, syntax.Name)
        matrix = self.datum(left.name, self.scope.table.extras[left.name][rows.positions], rows)
        weights = self.term(right, self.every_row(self.value(right), rows.owner, rows.line))
        return Term("@", (matrix, weights), size=rows.size)

    def _call(self, expression: syntax.Call, rows: Rows) -> Term:
        name, (first, *others), value = expression.name, expression.operands, self.value(expression)
        if name not in (*SUMMARIES, "lag"):
            return call(name, *(self.lined_up(each, rows, value.grouping) for each in expression.operands))
        if not value.node.varies and (name == "lag" or self.value(first).columns or not self.value(first).node.length):
            return self.worked_out(expression, rows)
        if name == "lag":
            return self.term(first, replace(rows, positions=rows.positions - self._reader().whole_number(others[0])))
        inner = self.value(first)
        filled = self.every_row(inner, rows.owner, rows.line)
        if inner.missing is not None:
            filled = replace(filled, positions=np.flatnonzero(~inner.missing), size=Size(int((~inner.missing).sum())))
        return Term(name, (self.term(first, filled),)) if filled.size.count else literal(0)


def _joined(parts: Sequence[tuple[str, Term]]) -> Term:
    (sign, first), *rest = parts
    return reduce(lambda left, part: call(part[0], left, part[1]), rest, -first if sign == "-" else first)


def note_on(name: str, identifier: str, title: str) -> str:
    """The title, after the user's own name if that had to change."""
    return ": ".join(filter(None, [name * (name != identifier), title_note(title)]))


def title_note(title: str, first: int = 1) -> str:
    """With its labels spelt out beside the numbers that stand for them."""
    named = titled("", title)
    key = ", ".join(f"{number} = {label}" for number, label in enumerate(named.labels, first))
    return "; ".join(filter(None, [named.phrase, key]))
