"""Write the function for a scheduled graph.

    void evaluate(double *point, double *outputs, int64 *table, double *workspace)

Lengths, addresses and known numbers all come from the table, so the text depends only on the shape of the graph.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.expressions import graph
from workbench.expressions.compiler.arithmetic import arithmetic
from workbench.expressions.compiler.loops import LoopWriter
from workbench.expressions.compiler.memory import BLOCK, Memory, Slot
from workbench.expressions.compiler.schedule import Loop, schedule
from workbench.expressions.compiler.writer import Lanes, Writer
from workbench.expressions.graph import Node


@dataclass(frozen=True)
class Code:
    text: str
    slots: tuple[Slot, ...]
    workspace_size: int
    work: int
    """Roughly the operations in one call."""


def write_code(variables: Sequence[Node], outputs: Sequence[Node]) -> Code:
    return _Emitter(variables, outputs).code()


class _Emitter:
    def __init__(self, variables: Sequence[Node], outputs: Sequence[Node]) -> None:
        self.writer = Writer()
        self.single = Lanes(self.writer, 1)
        self.outputs = outputs
        self.memory = Memory(self.writer)
        self.loops = LoopWriter(self.memory)
        self.work = 0
        self.offsets = dict(zip(variables, _offsets(variables), strict=False))

    def code(self) -> Code:
        for step in schedule(self.outputs):
            if isinstance(step, Loop):
                self.loops.write(step)
            else:
                self._single(step)
        for number, (output, offset) in enumerate(zip(self.outputs, _offsets(self.outputs), strict=False)):
            target = self.writer.address("%outputs", self.memory.whole(("output", number), offset))
            if output.length is None:
                self.writer.store("double", self.memory.scalar(output), target)
            else:
                self.memory.copy(self.memory.vector(output), target, output.length)
        body = "\n".join(self.writer.lines)
        text = "\n".join([*self.writer.declarations, _FUNCTIONS.replace("BODY", body)])
        slots = tuple(slot for _, slot in self.memory.slots.values())
        return Code(text, slots, self.memory.workspace_size, self.work + self.loops.work)

    def _single(self, node: Node) -> None:
        writer, memory = self.writer, self.memory
        self.work += BLOCK
        if node.operation == "variable":
            source = writer.address("%point", memory.whole(("variable", node), self.offsets[node]))
            if node.length is None:
                memory.scalars[node] = writer.load("double", source)
            else:
                memory.copy(source, memory.vector(node), node.length)
        elif node.operation == "element":
            memory.scalars[node] = writer.load("double", writer.address(memory.vector(node.operands[0]), node.payload))
        elif node.operation == "stack":
            # Positions that are not written keep the zero that a new workspace holds.
            target = memory.vector(node)
            for position, operand in zip(node.payload[1], node.operands, strict=True):
                writer.store("double", memory.scalar(operand), writer.address(target, position))
        else:
            operands = [memory.scalar(each) for each in node.operands]
            memory.scalars[node] = arithmetic(memory, self.single, node, operands)


def _offsets(nodes: Sequence[Node]) -> list[int]:
    offsets = [0]
    for node in nodes:
        offsets.append(offsets[-1] + graph.size(node))
    return offsets


_FUNCTIONS = """
define void @evaluate(ptr noalias %point, ptr noalias %outputs, ptr noalias %table, ptr noalias %workspace) #0 {
entry:
BODY
ret void
}

define void @evaluate_many(ptr %points, ptr %outputs, ptr %table, ptr %workspace, i64 %count, i64 %wide, i64 %tall) {
entry:
br label %next
next:
%number = phi i64 [0, %entry], [%following, %next]
%before = mul i64 %number, %wide
%above = mul i64 %number, %tall
%point = getelementptr double, ptr %points, i64 %before
%output = getelementptr double, ptr %outputs, i64 %above
call void @evaluate(ptr %point, ptr %output, ptr %table, ptr %workspace)
%following = add i64 %number, 1
%more = icmp slt i64 %following, %count
br i1 %more, label %next, label %done
done:
ret void
}

attributes #0 = { noinline nounwind "min-legal-vector-width"="512" }
"""
