"""Work on the rows of a vector expression."""

from collections.abc import Iterable, Mapping

from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import ELEMENTWISE, Array


def by_row(node: Node) -> bool:
    """Whether each row of the node comes from the same row of its operands."""
    return node.length is not None and node.operation in ELEMENTWISE


def sources(outputs: Iterable[Node]) -> list[Node]:
    """The vectors from which the outputs are computed row by row."""
    return [node for node in graph.walk(outputs, by_row) if node.length is not None and not by_row(node)]


def row_values(source: Node) -> Array | None:
    """The known numbers that tell one row of a source from another, if there are any."""
    if source.known:
        return source.value
    if source.operation == "gather":
        return source.operands[1].value
    return source.operands[0].value if source.operation == "matvec" else None


def take(node: Node, rows: Node, instead: Mapping[Node, Node] | None = None) -> Node:
    """The expression on the chosen rows only. `instead` replaces some of its sources outright."""
    new = dict(instead or {})
    for part in graph.walk([node], by_row):
        if part in new:
            continue
        if part.length is None:
            new[part] = part
        elif by_row(part):
            new[part] = graph.rebuild(part, [new[operand] for operand in part.operands])
        elif part.operation == "broadcast":
            new[part] = part.operands[0]
        elif part.operation == "matvec":
            new[part] = graph.matvec(_matrix_rows(part.operands[0], rows), part.operands[1])
        else:
            new[part] = graph.gather(part, rows)
    return new[node]


def _matrix_rows(table: Node, rows: Node) -> Node:
    return graph.remember(("matrix rows", table, rows), lambda: graph.matrix(table.value[rows.value]))


def narrowed(node: Node) -> Node:
    """The same expression, in which an element of a computed vector is computed by itself."""
    new: dict[Node, Node] = {}
    for part in graph.walk([node], lambda part: part.varies):
        if not part.varies or not part.operands:
            new[part] = part
        elif part.operation == "element":
            vector = new[part.operands[0]]
            picked = {source: graph.element(source, part.payload) for source in sources([vector])}
            new[part] = take(vector, graph.index([part.payload]), picked)
        else:
            new[part] = graph.rebuild(part, [new[operand] for operand in part.operands])
    return new[node]
