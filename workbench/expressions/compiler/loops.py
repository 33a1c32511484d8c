"""Write one fused loop over rows. The lanes past the last row are masked out of every reduction."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from workbench.expressions import graph
from workbench.expressions.compiler.arithmetic import arithmetic
from workbench.expressions.compiler.memory import BLOCK, Memory
from workbench.expressions.compiler.schedule import REDUCTIONS, Loop, in_memory, reduced, row_operands
from workbench.expressions.compiler.writer import Lanes
from workbench.expressions.graph import Node
from workbench.expressions.operations import TAIL_AREAS

# Below this, a separate unmasked loop costs more to compile than it saves.
_LONG_LOOP = 1500
# Below this, half of a full block's lanes would often be idle.
_WIDE_LOOP = 200


class LoopWriter:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.writer = memory.writer
        self.single = Lanes(memory.writer, 1)
        self.work = 0

    def write(self, loop: Loop) -> None:
        writer = self.writer
        lanes = Lanes(writer, BLOCK if loop.length >= _WIDE_LOOP else BLOCK // 2)
        targets = [reduced(result) if result.operation in REDUCTIONS else result for result in loop.results]
        nodes = self._row_nodes(targets, set(loop.results))
        self.work += (loop.length + BLOCK) * sum(map(_cost, [*nodes, *loop.results]))

        # What is the same in every row is fetched once, before the loop.
        scalars = (
            part for node, stored in nodes.items() if not stored for part in node.operands if part.length is None
        )
        fixed = {
            part: lanes.number(part.payload) if part.operation == "constant" else lanes.spread(self.memory.scalar(part))
            for part in dict.fromkeys(scalars)
        }
        touched = (
            part
            for node in [*nodes, *loop.results]
            for part in _addressed(node, nodes.get(node, False), node in loop.results)
        )
        addresses = {node: self.memory.vector(node) for node in dict.fromkeys(touched)}
        indexing = (node for node in [*nodes, *loop.results] if node.operation in ("gather", "scatter"))
        indices = (node.operands[1] for node in indexing if not nodes.get(node))
        positions = {index: self.memory.positions(index) for index in dict.fromkeys(indices)}

        carried: list[tuple[str, str]] = []
        for result in loop.results:
            if result.operation == "sum":
                carried.append((lanes.real, lanes.number(0)))
            elif result.operation == "sum_log1p":
                carried += [(lanes.real, lanes.number(1)), (lanes.real, lanes.number(0))]
            elif result.operation == "scatter":
                self.memory.clear(addresses[result], graph.size(result))
            elif result.operation == "vecmat":
                self.memory.clear(self._partial_sums(result), graph.size(result) * BLOCK)

        length = self.memory.length(loop.length)

        def body(row: str, running: list[str], masked: bool) -> list[str]:
            mask = self._mask(lanes, row, length) if masked else None
            block = _Block(lanes, row, addresses, positions, dict(fixed), mask)
            for node, stored in nodes.items():
                block.values[node] = self._row_value(block, node, stored)
            previous = iter(running)
            return [new for result in loop.results for new in self._accumulate(block, result, previous.__next__)]

        start = "0"
        if loop.length >= _LONG_LOOP:
            start = writer.value(f"and i64 {length}, {-lanes.width}")
            running = writer.loop("0", start, lanes.width, carried, lambda row, running: body(row, running, False))
            carried = [(lanes.real, value) for value in running]
        finals = iter(writer.loop(start, length, lanes.width, carried, lambda row, running: body(row, running, True)))
        for result in loop.results:
            self._finish(lanes, result, finals.__next__)

    def _row_nodes(self, targets: list[Node], results: set[Node]) -> dict[Node, bool]:
        """The vectors that a loop needs, operands first, each with whether it is simply read from memory."""

        def stored(node: Node) -> bool:
            return in_memory(node) or (node in self.memory.buffers and node not in results)

        found: dict[Node, bool] = {}
        pending = [(target, False) for target in reversed(targets)]
        while pending:
            node, ready = pending.pop()
            if node in found:
                continue
            if ready or stored(node):
                found[node] = stored(node)
            else:
                streamed = [] if node.operation == "gather" else row_operands(node)
                pending += [(node, True), *((operand, False) for operand in reversed(streamed))]
        return found

    def _mask(self, lanes: Lanes, row: str, length: str) -> str:
        left = lanes.spread(self.writer.value(f"sub i64 {length}, {row}"), "i64")
        numbers = ", ".join(f"i64 {lane}" for lane in range(lanes.width))
        return self.writer.value(f"icmp sgt {lanes.whole} {left}, <{numbers}>")

    def _row_value(self, block: _Block, node: Node, stored: bool) -> str:
        writer, lanes = self.writer, block.lanes
        if stored:
            return writer.load(lanes.real, writer.address(block.addresses[node], block.row))
        if node.operation == "gather":
            return lanes.join([writer.load("double", at) for at in block.indexed(node.operands[0], node.operands[1])])
        if node.operation == "matvec":
            weights = block.addresses[node.operands[1]]

            def term(column: str, entries: str, running: list[str]) -> list[str]:
                weight = lanes.spread(writer.load("double", writer.address(weights, column)))
                return [lanes.add(running[0], lanes.multiply(entries, weight))]

            return self._over_columns(block, node.operands[0], [(lanes.real, lanes.number(0))], term)[0]
        return arithmetic(self.memory, lanes, node, [block.values[operand] for operand in node.operands])

    def _over_columns(
        self, block: _Block, table: Node, carried: list[tuple[str, str]], body: Callable[..., list[str] | None]
    ) -> list[str]:
        """A matrix is laid out in blocks of rows, with each block's columns one after another."""
        writer = self.writer
        columns = self.memory.length(table.payload.shape[1])
        first_row = writer.value(f"and i64 {block.row}, {-BLOCK}")
        start = writer.address(block.addresses[table], writer.value(f"mul i64 {first_row}, {columns}"))
        start = writer.address(start, writer.value(f"sub i64 {block.row}, {first_row}"))

        def step(column: str, running: list[str]) -> list[str] | None:
            entries = writer.load(block.lanes.real, writer.address(start, column, f"[{BLOCK} x double]"))
            return body(column, entries, running)

        return writer.loop("0", columns, 1, carried, step)

    def _partial_sums(self, result: Node) -> str:
        return self.memory.buffer(("partial sums", result), graph.size(result) * BLOCK)

    def _accumulate(self, block: _Block, result: Node, previous: Callable[[], str]) -> list[str]:
        writer, lanes = self.writer, block.lanes
        if result.operation not in REDUCTIONS:
            writer.store(lanes.real, block.values[result], writer.address(block.addresses[result], block.row))
            return []
        value = block.values[reduced(result)]
        if block.mask:
            value = lanes.choose(block.mask, value, lanes.number(0))
        if result.operation == "sum":
            return [lanes.add(previous(), value)]
        if result.operation == "sum_log1p":
            # The product's power of two is moved out at every step, so it cannot overflow.
            product = lanes.multiply(previous(), lanes.add(lanes.number(1), value))
            # Times 0 keeps a NaN, which working on the bits would lose.
            exponent = lanes.add(lanes.exponent(product), lanes.multiply(value, lanes.number(0)))
            return [lanes.mantissa(product), lanes.add(previous(), exponent)]
        if result.operation == "scatter":
            for part, at in zip(lanes.split(value), block.indexed(result, result.operands[1]), strict=True):
                writer.store("double", self.single.add(writer.load("double", at), part), at)
            return []
        sums = self._partial_sums(result)

        def term(column: str, entries: str, _: list[str]) -> None:
            at = writer.address(sums, column, f"[{BLOCK} x double]")
            writer.store(lanes.real, lanes.add(writer.load(lanes.real, at), lanes.multiply(entries, value)), at)

        return self._over_columns(block, result.operands[0], [], term)

    def _finish(self, lanes: Lanes, result: Node, final: Callable[[], str]) -> None:
        writer, single = self.writer, self.single
        if result.operation == "sum":
            self.memory.scalars[result] = lanes.across("fadd", final())
        elif result.operation == "sum_log1p":
            product, twos = lanes.across("fmul", final()), lanes.across("fadd", final())
            self.memory.scalars[result] = single.add(
                single.log(product), single.multiply(twos, single.number(math.log(2)))
            )
        elif result.operation == "vecmat":
            sums, target = self._partial_sums(result), self.memory.vector(result)

            def collect(column: str, _: list[str]) -> None:
                partial = writer.load(lanes.real, writer.address(sums, column, f"[{BLOCK} x double]"))
                writer.store("double", lanes.across("fadd", partial), writer.address(target, column))

            writer.loop("0", self.memory.length(graph.size(result)), 1, [], collect)


@dataclass
class _Block:
    """One pass of a loop's body."""

    lanes: Lanes
    row: str
    addresses: dict[Node, str]
    positions: dict[Node, str]
    values: dict[Node, str]
    mask: str | None

    def indexed(self, vector: Node, positions: Node) -> list[str]:
        """For each lane, the address of its row's group in the vector."""
        writer = self.lanes.writer
        start = writer.address(self.positions[positions], self.row, "i32")
        groups = (writer.load("i32", writer.address(start, lane, "i32")) for lane in range(self.lanes.width))
        return [writer.address(self.addresses[vector], writer.value(f"zext i32 {group} to i64")) for group in groups]


def _addressed(node: Node, stored: bool, is_result: bool) -> list[Node]:
    """The vectors in memory that a loop touches for this node."""
    if stored:
        return [node]
    own = [node] if is_result and node.length is not None else []
    return [*own, *node.operands[: {"gather": 1, "vecmat": 1, "matvec": 2}.get(node.operation, 0)]]


def _cost(node: Node) -> int:
    if node.operation in ("matvec", "vecmat"):
        return int(node.operands[0].payload.shape[1])
    if node.operation in TAIL_AREAS:
        return 1000
    return {"exp": 20, "log": 30, "gather": 6, "scatter": 10, "reciprocal": 6, "sqrt": 8}.get(node.operation, 1)
