"""Limits on how much work a model's formulas can ask for."""

from dataclasses import dataclass, field

from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.language.syntax import Span

MOST_STEPS = 3_000
# The rules that simplify products and logarithms call themselves once for each level.
MOST_DEPTH = 150
# Each step of arithmetic on columns is worked out at once and kept.
MOST_COMPUTED_CELLS = 200_000_000


@dataclass
class Budget:
    _steps: int = 0
    _cells: int = 0
    _depths: dict[Node, int] = field(default_factory=dict)

    def spend(self, node: Node, span: Span) -> None:
        """Count the work that is new in this node."""
        if node.known:
            self._cells += graph.size(node)
        for part in graph.walk([node], lambda part: part not in self._depths):
            if not part.known and part not in self._depths:
                deepest = max((self._depths.get(operand, 0) for operand in part.operands), default=0)
                self._depths[part] = deepest + (part.operation not in ("add", "negate"))
                self._steps += len(part.operands) if part.operation == "stack" else bool(part.operands)
        if self._cells > MOST_COMPUTED_CELLS:
            reason = f"work out more than {MOST_COMPUTED_CELLS:,} cells from the data. Use fewer steps or fewer rows."
        elif self._steps > MOST_STEPS:
            reason = f"take more than {MOST_STEPS:,} steps. Use vectors, groups or X @ beta in place of long sums."
        elif self._depths.get(node, 0) > MOST_DEPTH:
            reason = f"apply more than {MOST_DEPTH} products and functions one after another. Simplify them."
        else:
            return
        raise ModelError(f"this is past a limit: the formulas {reason}", span=span)
