"""Order the work into scalar steps and fused loops."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.expressions import graph
from workbench.expressions.graph import Node

REDUCTIONS = ("sum", "sum_log1p", "scatter", "vecmat")
# Vectors that are never computed row by row, so they are always read from memory.
_IN_MEMORY = ("variable", "stack", "scatter", "vecmat")
# The operand that an operation reads at arbitrary positions.
_READ_WHOLE = {"element": 0, "gather": 0, "matvec": 1}


@dataclass(frozen=True)
class Loop:
    """One pass over `length` rows. Its results are reductions, and vectors that are kept in memory."""

    length: int
    results: tuple[Node, ...]


def in_memory(node: Node) -> bool:
    return not node.varies or node.operation in _IN_MEMORY


def reduced(node: Node) -> Node:
    """The vector that a reduction runs over."""
    return node.operands[1 if node.operation == "vecmat" else 0]


def row_operands(node: Node) -> list[Node]:
    """The vector operands that are read at the current row."""
    whole = _READ_WHOLE.get(node.operation)
    return [
        operand
        for position, operand in enumerate(node.operands)
        if operand.length is not None and position != whole and operand.operation != "matrix"
    ]


def schedule(outputs: Sequence[Node]) -> list[Node | Loop]:
    """Steps in a valid order. The longest loops wait as long as they can, so that they run only once."""
    order = [node for node in graph.walk(outputs, lambda node: node.varies) if node.varies]
    kept = {node.operands[_READ_WHOLE[node.operation]] for node in order if node.operation in _READ_WHOLE}
    kept = {node for node in kept | set(outputs) if node.length is not None and not in_memory(node)}

    steps: list[Node | Loop] = []
    finished: set[Node] = set()
    pending = order
    while pending:
        computable: set[Node] = set()
        ready: dict[int, list[Node]] = {}
        for node in pending:
            streamed = row_operands(node)
            if not all(
                not operand.varies or operand in finished or (operand in computable and operand in streamed)
                for operand in node.operands
            ):
                continue
            if node.operation in REDUCTIONS:
                ready.setdefault(graph.size(reduced(node)), []).append(node)
            elif node.length is None or in_memory(node):
                steps.append(node)
                finished.add(node)
            else:
                computable.add(node)
                if node in kept:
                    ready.setdefault(node.length, []).append(node)
        if not ready:
            break
        length = min(ready)
        steps.append(Loop(length, tuple(ready[length])))
        finished.update(ready[length])
        pending = [node for node in pending if node not in finished]
    return steps
