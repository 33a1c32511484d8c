"""Where generated code finds its numbers: the table, the workspace and registers.

Every vector in memory is padded to whole blocks of lanes, which keeps loads and stores in bounds.
"""

from collections.abc import Hashable
from typing import Literal

from workbench.expressions import graph
from workbench.expressions.compiler.writer import Lanes, Writer
from workbench.expressions.graph import Node

BLOCK = 8

# A slot of the table holds a whole number, a scalar's bits, or the address of a vector or of a SciPy function.
Slot = (
    tuple[Literal["whole"], int]
    | tuple[Literal["scalar", "array", "positions"], Node]
    | tuple[Literal["function"], str]
)


def padded(length: int) -> int:
    return (length // BLOCK + 1) * BLOCK


class Memory:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.slots: dict[Hashable, tuple[int, Slot]] = {}
        self.scalars: dict[Node, str] = {}
        self.buffers: dict[Hashable, int] = {}
        self.workspace_size = 0

    def slot(self, key: Hashable, slot: Slot, kind: str) -> str:
        number, _ = self.slots.setdefault(key, (len(self.slots), slot))
        return self.writer.load(kind, self.writer.address("%table", number, "i64"))

    def whole(self, key: Hashable, number: int) -> str:
        return self.slot(key, ("whole", number), "i64")

    def length(self, length: int) -> str:
        return self.whole(("length", length), length)

    def buffer(self, key: Hashable, size: int) -> str:
        if key not in self.buffers:
            self.buffers[key] = self.workspace_size
            self.workspace_size += padded(size)
        return self.writer.address("%workspace", self.whole(("buffer", key), self.buffers[key]))

    def vector(self, vector: Node) -> str:
        if vector.varies:
            return self.buffer(vector, graph.size(vector))
        return self.slot(vector, ("array", vector), "ptr")

    def positions(self, index: Node) -> str:
        return self.slot(("positions", index), ("positions", index), "ptr")

    def scalar(self, node: Node) -> str:
        if node.operation == "constant":
            return Lanes(self.writer, 1).number(node.payload)
        return self.scalars[node] if node.varies else self.slot(node, ("scalar", node), "double")

    def copy(self, source: str, target: str, length: int) -> None:
        def move(row: str, _: list[str]) -> None:
            value = self.writer.load("double", self.writer.address(source, row))
            self.writer.store("double", value, self.writer.address(target, row))

        self.writer.loop("0", self.length(length), 1, [], move)

    def clear(self, target: str, length: int) -> None:
        def zero(row: str, _: list[str]) -> None:
            self.writer.store(f"<{BLOCK} x double>", "zeroinitializer", self.writer.address(target, row))

        self.writer.loop("0", self.length(length), BLOCK, [], zero)
