"""The value of an expression, and how the rows or elements of several values line up."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.language.grouping import Grouping
from workbench.language.syntax import Span, quoted
from workbench.phrases import listed


@dataclass(frozen=True, eq=False)
class Value:
    node: Node
    columns: tuple[str, ...] = ()
    """The columns whose rows it follows."""
    missing: Array | None = None
    labels: tuple[str, ...] | None = None
    """Its elements' names, if it follows a vector of parameters."""
    grouping: Grouping | None = None
    """The levels that those elements stand for."""
    lagged: frozenset[str] = frozenset()
    """The columns of which it uses earlier rows only."""
    shift: int = 0
    """How many rows back it reads its first column."""

    def cell(self, row: int) -> tuple[str, int] | None:
        return (self.columns[0], row - self.shift) if self.columns else None

    def uses_own_row_of(self, column: str) -> bool:
        return column in self.columns and column not in self.lagged


def by_level(node: Node, groups: Grouping) -> Value:
    """A value that follows the rows of a grouping's columns."""
    return Value(node, groups.sources, groups.missing, lagged=groups.lagged)


def positions(length: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, length + 1)))


def together(values: Sequence[Value], span: Span) -> tuple[list[Node], Value]:
    """The values' nodes, lined up element by element, and a value that describes their common rows."""
    vectors = [value for value in values if value.node.length is not None]
    columns = tuple(dict.fromkeys(name for value in vectors for name in value.columns))
    grouping = next((value.grouping for value in vectors if value.grouping), None)
    if grouping and columns:
        raise ModelError(
            f"a quantity with one element for each {grouping.words} meets the rows of {quoted(columns[0])}. "
            f"Write [{grouping.text}] after it, so that each row gets its own element.",
            span=span,
        )
    if len({value.node.length for value in vectors}) > 1:
        sizes = listed(dict.fromkeys(map(_described, vectors)))
        raise ModelError(
            f"these have different lengths: {sizes}. Only a single number goes with any length: "
            "pick one element with an index, or give each column a line of its own.",
            span=span,
        )
    if grouping and any(value.grouping is None for value in vectors):
        grouping.require_rising("matched with a plain vector", span)
    nodes = [
        graph.gather(value.node, graph.index(value.grouping.places_of(grouping.labels, span)))
        if grouping and value.grouping and value.grouping is not grouping
        else value.node
        for value in values
    ]
    masks = [value.missing for value in vectors if value.missing is not None]
    return nodes, Value(
        vectors[0].node if vectors else graph.constant(0),
        columns,
        reduce(operator.or_, masks) if masks else None,
        grouping.labels if grouping else next((value.labels for value in vectors if value.labels), None),
        grouping,
        frozenset(name for name in columns if not any(value.uses_own_row_of(name) for value in vectors)),
        next((value.shift for value in vectors if value.columns), 0),
    )


def _described(value: Value) -> str:
    count = graph.size(value.node)
    plural = "" if count == 1 else "s"
    if value.columns:
        return f"{quoted(value.columns[0])} ({count:,} row{plural})"
    each = f", one for each {value.grouping.words}" if value.grouping else ""
    return f"a vector ({count:,} element{plural}{each})"
