"""What is known while a script is checked, one statement after another."""

import numpy as np

from workbench.data.table import Table
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.language import syntax
from workbench.language.alignment import Value
from workbench.language.model import Observation, Quantity
from workbench.language.script import Line, Script
from workbench.language.syntax import Expression, Span
from workbench.language.values import Scope

MOST_PARAMETERS = 100_000
MOST_REPORTED = 2 * MOST_PARAMETERS


class Context:
    def __init__(self, script: Script, table: Table) -> None:
        self.script, self.table = script, table
        self.scope = Scope(table, names=tuple(line.statement.name for line in script.lines if line.statement.name))
        self.demands = self.scope.demands
        self.quantities: list[Quantity] = []
        self.observations: list[Observation] = []
        self.outcomes: dict[int, Value] = {}
        """What each observed line is about."""
        self.declared_behind: dict[str, frozenset[str]] = {}
        """For each name, the parameters and Known values that it is, or is worked out from."""
        self._settings = {
            control.place: graph.constant(0) if script.pools(control) else graph.setting(number)
            for number, control in enumerate(script.controls)
        }
        self._parameter_count = self._reported_count = 0

    def setting(self, line: int, expression: Expression) -> Node | None:
        return self._settings.get((line, expression.span))

    def value(self, line: Line, expression: Expression) -> Value:
        setting = self.setting(line.number, expression)
        return Value(setting) if setting else self.scope.number(expression)

    def declared_in(self, expression: Expression) -> frozenset[str]:
        return frozenset().union(*(self.declared_behind.get(name, ()) for name in set(syntax.names_in(expression))))

    def waits_for_rows(self, node: Node) -> bool:
        """Whether a node needs the mean or sd of a column that has no rows yet."""
        parts = graph.walk([node]) if self.scope.has_empty_summary else []
        return any(part.known and part.value.size and np.isnan(part.value).all() for part in parts)

    def count_parameters(self, count: int, span: Span) -> None:
        self._parameter_count += count
        if self._parameter_count > MOST_PARAMETERS:
            raise ModelError(f"this makes more than {MOST_PARAMETERS:,} parameters, which is the limit.", span=span)

    def report(self, quantity: Quantity) -> None:
        self._reported_count += graph.size(quantity.node)
        if self._reported_count > MOST_REPORTED:
            raise ModelError(f"this makes more than {MOST_REPORTED:,} numbers to report, which is the limit.")
        self.quantities.append(quantity)
