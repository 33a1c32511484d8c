"""Give meaning to expressions: each becomes a node, with what is known about its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.data.table import Column, Table
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.language import arithmetic, hints, syntax
from workbench.language.alignment import Value, by_level, positions
from workbench.language.budget import Budget
from workbench.language.grouping import Grouping, grouping_of
from workbench.language.indexing import indexed
from workbench.language.requirements import Demands
from workbench.language.syntax import Expression, Span, did_you_mean, quoted
from workbench.language.written import DISTRIBUTION_NAMES

FUNCTION_NAMES = (*arithmetic.ELEMENTWISE, *arithmetic.SUMMARIES, "lag")


@dataclass
class Scope:
    table: Table
    defined: dict[str, Value] = field(default_factory=dict)
    names: tuple[str, ...] = ()
    """Every name that the text defines, for suggestions."""
    demands: Demands = field(default_factory=Demands)
    line: int = 0
    """The statement being read."""
    in_density: bool = False
    """Whether that statement is part of the density, and not only reported."""
    allows_infinity: bool = False
    has_empty_summary: bool = False
    """Whether a mean or an sd of no rows has been taken."""
    typed_columns: dict[str, Column] = field(default_factory=dict)
    """The lists of labels that the text defines."""
    _budget: Budget = field(default_factory=Budget)
    _loaded: dict[str, Value] = field(default_factory=dict)
    _groupings: dict[tuple[str, ...], Grouping] = field(default_factory=dict)

    def detached(self) -> Scope:
        """A copy for reading more formulas, which leaves this one as it is."""
        demands = Demands(ranges=dict(self.demands.ranges), priors=self.demands.priors)
        loaded, groupings = dict(self._loaded), dict(self._groupings)
        return replace(
            self, defined=dict(self.defined), demands=demands, _budget=Budget(), _loaded=loaded, _groupings=groupings
        )

    def number(self, expression: Expression) -> Value:
        """The value of an expression that must be a number or a vector of numbers."""
        match expression:
            case syntax.Number():
                return Value(graph.constant(expression.value))
            case syntax.Name():
                return self._named(expression.name, expression.span)
            case syntax.Brackets():
                return self.number(expression.operands[0])
            case syntax.Negation():
                value = self.number(expression.operands[0])
                return self._counted(replace(value, node=-value.node), expression.span)
            case syntax.ListOf():
                return self._list(expression)
            case syntax.Chain():
                return self._chain(expression)
            case syntax.Index():
                vector = self._named(expression.name, expression.span)
                return self._counted(indexed(self, vector, expression), expression.span)
            case syntax.Call():
                return self._call(expression)
            case syntax.Range():
                raise ModelError("a range such as 1:3 must be a vector's only index.", span=expression.span)
        raise ModelError(
            'text in quotes can only be compared with a column, as in arm == "Treated". '
            "A column's name takes no quotes, or backticks if it has spaces.",
            span=expression.span,
        )

    def whole_number(self, expression: Expression) -> int:
        node = self.number(expression).node
        if not node.known or node.length is not None or not float(node.value).is_integer() or node.value < 0:
            raise ModelError("a fixed whole number, 0 or more, is needed here.", span=expression.span)
        return int(node.value)

    # Names

    def knows(self, name: str) -> bool:
        return name in self.defined or name in self.table.names or name in self.typed_columns

    def column(self, expression: Expression) -> Column | None:
        """The table's column, if the expression is its bare name."""
        expression = syntax.bare(expression)
        return self._column(expression.name, expression.span) if isinstance(expression, syntax.Name) else None

    def _column(self, name: str, span: Span) -> Column | None:
        column = self.table.by_name.get(name) or self.typed_columns.get(name)
        if name in self.table.broken:
            reason = f"the computed column {quoted(name)} cannot be worked out: {self.table.broken[name]}"
            raise ModelError(reason, span=span)
        if column and column.strays:
            row = min(column.strays)
            raise ModelError(
                f'row {row + 1} of {quoted(name)} holds "{column.strays[row]}", which is not a number. '
                "Correct that cell, or empty it to leave the row out.",
                span=span,
                cell=(name, row),
            )
        return column

    def _named(self, name: str, span: Span) -> Value:
        if name not in self.defined and name not in self._loaded:
            self._loaded[name] = self._load(name, span)
        return self.defined.get(name) or self._loaded[name]

    def _load(self, name: str, span: Span) -> Value:
        shown = quoted(name)
        if column := self._column(name, span):
            if column.is_text and not column.missing.all():
                raise ModelError(
                    f'{shown} holds text, not numbers. Compare it, as in ({shown} == "{column.success}"), '
                    f"or use it as a group, as in mu[{shown}].",
                    span=span,
                )
            return Value(graph.data(column.numbers), (name,), column.missing if column.missing.any() else None)
        extra = self.table.extras.get(name)
        if extra is None:
            hint = hints.for_name(name, self.names, self.table.names)
            raise ModelError(f"{shown} is not a column, and no line defines it.{hint}", span=span)
        if extra.ndim:
            raise ModelError(f"{shown} is a matrix, which can only be used as in {shown} @ beta.", span=span)
        if np.isnan(extra):
            raise ModelError(f"{shown} has no value in the data. Give it one there.", span=span)
        return Value(graph.data(extra))

    # Groups

    def grouping(self, expressions: Sequence[Expression]) -> Grouping:
        columns = [self.group_column(expression) for expression in expressions]
        key = tuple(column.name for column in columns)
        if key not in self._groupings:
            parts = [self.defined.get(name) or Value(graph.constant(0), (name,)) for name in key]
            sources = tuple(dict.fromkeys(name for part in parts for name in part.columns)) or key
            lagged = frozenset(name for name in sources if all(name in part.lagged for part in parts))
            self._groupings[key] = replace(grouping_of(columns, expressions[0].span), sources=sources, lagged=lagged)
        return self._groupings[key]

    def group_column(self, expression: Expression) -> Column:
        if column := self.column(expression):
            return column
        expression = syntax.bare(expression)
        value = self.number(expression)
        if not isinstance(expression, syntax.Name) or not value.node.known or value.node.length is None:
            raise ModelError(
                "a group must be the name of a column. To group by a formula, name it first, as in old = age > 60.",
                span=expression.span,
            )
        absent = False if value.missing is None else value.missing
        return Column(expression.name, np.where(absent, np.nan, value.node.value))

    # Arithmetic

    def _counted(self, value: Value, span: Span) -> Value:
        self._budget.spend(value.node, span)
        return value

    def _apply(self, name: str, values: Sequence[Value], span: Span) -> Value:
        result = arithmetic.applied(name, values, span)
        if not self.allows_infinity:
            arithmetic.check_applied(name, values, result, span)
            arithmetic.demand_applied(self.demands, self.line, name, values, result, self.in_density)
        return self._counted(result, span)

    def _chain(self, chain: syntax.Chain) -> Value:
        if chain.operators[0] in ("==", "!=") and (matches := self._same_label(*chain.operands[:2])):
            return matches if chain.operators[0] == "==" else replace(matches, node=1 - matches.node)
        if chain.operators[0] in arithmetic.COMPARISONS:
            self._check_brackets(chain)
        operands, signs = list(chain.operands), ["", *chain.operators, ""]
        result: Value | None = None
        position = 0
        while position < len(operands):
            sign = signs[position]
            if sign == "@":
                raise ModelError("@ needs a matrix from the data on its left.", span=chain.span)
            if signs[position + 1] == "@":
                value = self._matrix_product(operands[position], operands[position + 1])
                position += 1
            else:
                value = self.number(operands[position])
            span = (chain.span[0], operands[position].span[1])
            result = value if result is None else self._apply(sign, [result, value], span)
            position += 1
        assert result is not None
        return result

    def _check_brackets(self, comparison: syntax.Chain) -> None:
        """In a + b * x > 0 the comparison takes in the whole sum, which is rarely what was meant."""
        term = comparison.operands[0]
        if isinstance(term, syntax.Chain) and term.operators[-1] in "+-":
            term = term.operands[-1]
        if not (isinstance(term, syntax.Chain) and term.operators[-1] == "*"):
            return
        before = (self.defined.get(name) for factor in term.operands[:-1] for name in syntax.names_in(factor))
        last = term.operands[-1]
        if isinstance(last, syntax.Name) and any(value and value.node.varies for value in before):
            if self.column(last) or self.number(last).columns:
                raise ModelError(
                    f"this compares the whole formula, not just {quoted(last.name)}. Put the comparison in brackets, "
                    f"as in b * ({quoted(last.name)} {comparison.operators[0]} ...), or else bracket the whole side.",
                    span=comparison.span,
                )

    def _same_label(self, left: Expression, right: Expression) -> Value | None:
        left, right = syntax.bare(left), syntax.bare(right)
        if isinstance(left, syntax.Text):
            left, right = right, left
        if not isinstance(right, syntax.Text) or not (column := self.column(left)):
            return None
        grouping = self.grouping([left])
        # A label is no slip just because all its rows are set aside, or it is a coin's side that has yet to come up.
        expected = self.table.excluded or (len(column.levels or ()) == 2 and "type" in column.chosen)
        aside = expected and right.value in (column.levels or ()) and right.value not in grouping.labels
        (place,) = grouping.places_of([right.value], right.span) if grouping.labels and not aside else (-1,)
        return self._counted(by_level(graph.data(grouping.rows.value == place), grouping), right.span)

    def _matrix_product(self, left: Expression, right: Expression) -> Value:
        left = syntax.bare(left)
        if isinstance(left, syntax.Negation):
            product = self._matrix_product(left.operands[0], right)
            return replace(product, node=-product.node)
        name = left.name if isinstance(left, syntax.Name) else ""
        table, weights = self.table.extras.get(name), self.number(right)
        if name in self.table.by_name and not self.table.by_name[name].rows:
            # An empty list cannot say that it is a matrix.
            table = np.zeros((0, graph.size(weights.node)))
        if table is None or table.ndim != 2:
            hint = did_you_mean(name, self.table.extras.keys() - {name}) or " To multiply by a column, write *."
            raise ModelError(f"@ needs a matrix from the data on its left.{hint}", span=left.span)
        width = table.shape[1]
        if weights.node.length != width or weights.missing is not None or weights.grouping:
            raise ModelError(
                f"{quoted(name)} has {width} columns, so after @ it needs a vector such as beta[1:{width}].",
                span=right.span,
            )
        missing = np.isnan(table).any(axis=1)
        product = Value(graph.matvec(graph.matrix(table), weights.node), (name,), missing if missing.any() else None)
        return self._counted(product, right.span)

    def _list(self, items: syntax.ListOf) -> Value:
        nodes = [self.number(item).node for item in items.operands]
        if any(node.length is not None for node in nodes):
            raise ModelError("a list holds single numbers, not vectors or columns.", span=items.span)
        return self._counted(Value(graph.stack(nodes), labels=positions(len(nodes))), items.span)

    def _call(self, call: syntax.Call) -> Value:
        name = call.name
        if name in DISTRIBUTION_NAMES:
            raise ModelError(
                f"{name} is a distribution, so it must come straight after ~. "
                f"Give the unknown a line of its own, as in theta ~ {name}(...).",
                span=call.span,
            )
        if name not in FUNCTION_NAMES:
            hint = hints.for_function(name, FUNCTION_NAMES, name in self.names or self.knows(name))
            raise ModelError(f"there is no function called {name}.{hint}", span=call.span)
        if any(call.keywords) or len(call.operands) != 1 + (name in ("min", "max", "lag")):
            raise ModelError(hints.for_arguments(name), span=call.span)
        first = self.number(call.operands[0])
        if name in arithmetic.SUMMARIES:
            result = arithmetic.summary(name, first, call.span)
            self.has_empty_summary |= result.node.known and bool(np.isnan(result.node.value))
            return self._counted(result, call.span)
        if name == "lag":
            return self._counted(arithmetic.lagged(first, self.whole_number(call.operands[1]), call.span), call.span)
        return self._apply(name, [first, *map(self.number, call.operands[1:])], call.span)
