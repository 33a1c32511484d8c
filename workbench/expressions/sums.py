"""Sums over rows, rewritten so that as little as possible is left to do for each row.

A sum is pushed through additions and scalar factors, which turns most exponential families into
their sufficient statistics. What is left is shortened by sums of squares, by taking a few groups
one at a time, and by merging identical rows.
"""

import numpy as np

from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node, constant
from workbench.expressions.operations import Array
from workbench.expressions.rows import by_row, row_values, sources, take
from workbench.expressions.squares import sum_of_squares

# Nested definitions can double the number of terms at each level; past this they stay whole.
_MOST_STEPS = 5000
_FEW_GROUPS = 4
_WORTH_MERGING = 3
_FEWEST_TO_SHORTEN = 16
_MERGE_SAMPLE = 4096

# factor * sum(weights * node) over `length` rows. The factor is a scalar and the weights are known.
Piece = tuple[Node, Node, Node | None, int]


def total(node: Node, length: int | None) -> Node:
    if length is None:
        return node
    finished: list[Node] = []
    pending: list[Piece] = [(constant(1), node, None, length)]
    for _ in range(_MOST_STEPS):
        if not pending:
            break
        factor, node, weights, length = pending.pop()
        outcome = _step(node, weights, length)
        if isinstance(outcome, Node):
            finished.append(factor * outcome)
        else:
            pending.extend((factor * piece[0], *piece[1:]) for piece in reversed(outcome))
    return f.add_all([*finished, *(piece[0] * _plain(*piece[1:]) for piece in pending)])


def _plain(node: Node, weights: Node | None, length: int) -> Node:
    if weights is None:
        return graph.add_up(node, length)
    if node.length is None:
        return f.weigh(graph.add_up(weights, length), node)
    return graph.add_up(_weighted(node, weights), length)


def _weighted(node: Node, weights: Node | None) -> Node:
    """A row of weight 0 counts for nothing, even if it is infinite."""
    if weights is None:
        return node
    return weights * node if weights.value.all() else f.weigh(weights, node)


def _step(node: Node, weights: Node | None, length: int) -> Node | list[Piece]:
    if length == 0:
        return constant(0)
    if node.length is None or node.known:
        return _plain(node, weights, length)
    one = constant(1)
    first, last = (node.operands[0], node.operands[-1]) if node.operands else (node, node)
    match node.operation:
        case "broadcast":
            return [(one, first, weights, length)]
        case "add":
            return [(one, first, weights, length), (one, last, weights, length)]
        case "negate":
            return [(-one, first, weights, length)]
        case "multiply" if first.length is None:
            return [(first, last, weights, length)]
        case "weigh" if last.length is None:
            return f.weigh(total(_weighted(first, weights), length), last)
        case "weigh" if first.length is None:
            return f.weigh(first, total(_weighted(last, weights), length))
        case "multiply" | "weigh" if first.known or (last.known and node.operation == "multiply"):
            known, other = (first, last) if first.known else (last, first)
            return [(one, other, _weighted(known, weights), length)]
        case "square" if first.operation == "multiply" and first.operands[0].length is None:
            return [(f.square(first.operands[0]), f.square(first.operands[1]), weights, length)]
        case "gather":
            counts = graph.scatter(weights or one, last, graph.size(first))
            return [(one, first, counts, graph.size(first))]
        case "matvec":
            return [(one, last, graph.vecmat(first, weights or one), graph.size(last))]
        case "square" if shorter := sum_of_squares(first, None if weights is None else weights.value):
            return shorter
    return (
        _chosen_rows(node, weights, length)
        or _by_group(node, weights, length)
        or _merged(node, weights, length)
        or _plain(node, weights, length)
    )


def _on_rows(node: Node, weights: Node | None, rows: Node, instead: dict[Node, Node] | None = None) -> Piece:
    kept = None if weights is None else graph.gather(weights, rows)
    return constant(1), take(node, rows, instead), kept, graph.size(rows)


def _where(column: Node, number: float) -> Node:
    return graph.remember(("where", column, number), lambda: graph.index(np.flatnonzero(column.value == number)))


def _chosen_rows(node: Node, weights: Node | None, length: int) -> list[Piece] | None:
    """Weights of 0 and 1 choose rows, and the others need not be computed at all."""
    # Choosing rows of a stored vector would give a gather, whose sum leads back here.
    if weights is None or not by_row(node) or not ((weights.value == 0) | (weights.value == 1)).all():
        return None
    return [_on_rows(node, None, _where(weights, 1))]


def _by_group(node: Node, weights: Node | None, length: int) -> list[Piece] | None:
    """Within one group, a grouped parameter is a scalar."""
    gathers = [source for source in sources([node]) if source.operation == "gather"]
    groupings = {source.operands[1] for source in gathers}
    if len(groupings) != 1 or length < _FEWEST_TO_SHORTEN:
        return None
    groups = max(graph.size(source.operands[0]) for source in gathers)
    if groups > _FEW_GROUPS:
        return None
    grouping = groupings.pop()
    return [
        _on_rows(node, weights, rows, {source: graph.element(source.operands[0], group) for source in gathers})
        for group in range(groups)
        if (rows := _where(grouping, group)).length
    ]


def _merged(node: Node, weights: Node | None, length: int) -> Node | None:
    """Rows with the same data give the same term, which is then computed once and counted."""
    if length < _FEWEST_TO_SHORTEN:
        return None
    found = [row_values(source) for source in sources([node])]
    columns = [column for values in found if values is not None for column in np.atleast_2d(values.T)]
    if any(values is None for values in found):
        return None
    # A sample with few repeats shows cheaply that merging will not pay.
    stride = max(1, length // _MERGE_SAMPLE)
    if stride > 1 and len(distinct_rows([column[::stride] for column in columns])[0]) > 0.9 * length / stride:
        return None
    first, group = distinct_rows(columns)
    if len(first) * _WORTH_MERGING > length:
        return None
    counts = np.bincount(group, None if weights is None else weights.value)
    return _plain(take(node, graph.index(first)), graph.data(counts), len(first))


def distinct_rows(columns: list[Array]) -> tuple[Array, Array]:
    """The first row of each distinct kind, and each row's kind."""
    first = kind = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        _, first, kind = np.unique(kind * len(values) + codes, return_index=True, return_inverse=True)
        if len(first) == len(column):
            break
    return first, kind
