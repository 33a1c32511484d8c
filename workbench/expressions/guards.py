"""Keep 0 * infinity out of gradients.

A branch that is not taken gets an adjoint of 0, but its derivative may be infinite or NaN. A product
that lets the zero win costs a comparison, so it is used only where the graph shows that this can happen.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import TAIL_AREAS

# Operations whose slope can be infinite at a finite operand.
_POLES = ("log", "log1p", "sqrt", "reciprocal", "power", "lgamma", "log_rising", *TAIL_AREAS)


class Dropped(IntEnum):
    """How much care is needed because a node's value may go unused."""

    NEVER = 0
    OWN_POLE = 1
    """It may sit on a pole of its own operation, as in 0 * log(0)."""
    ANY_POLE = 2
    """So may anything that it is computed from."""
    ANYTHING = 3
    """It may be computed from nonsense."""


class Hazards(NamedTuple):
    """What is known about a node's adjoint."""

    dropped: Dropped = Dropped.NEVER
    steep: bool = False
    """Whether it can be infinite where the output is finite, as below sqrt(0)."""


def merged(first: Hazards | None, second: Hazards) -> Hazards:
    """For a node with two uses. If one of them always counts, an infinite slope is real."""
    return second if first is None else Hazards(min(first.dropped, second.dropped), first.steep or second.steep)


def hazards_below(node: Node, position: int, above: Hazards, infinite: set[Node]) -> Hazards:
    inherited = Dropped.NEVER if above.dropped == Dropped.OWN_POLE else above.dropped
    dropped = max(inherited, _drops(node, position))
    if dropped and node.operands[position] in infinite:
        dropped = Dropped.ANYTHING
    return Hazards(dropped, above.steep or node.operation in ("sqrt", "power"))


def _drops(node: Node, position: int) -> Dropped:
    match node.operation:
        case "select":
            return Dropped.ANYTHING
        case "logaddexp" | "min" | "max":
            return Dropped.ANY_POLE
        case "element":
            return Dropped.OWN_POLE
        case "weigh" if position == 1:
            weight = node.operands[0]
            if not weight.known:
                return Dropped.OWN_POLE
            return Dropped.NEVER if weight.value.all() else Dropped.ANY_POLE
        case "gather":
            source, positions = node.operands
            if not np.bincount(positions.value, minlength=graph.size(source)).all():
                return Dropped.ANY_POLE
    return Dropped.NEVER


def on_infinite_data(order: list[Node]) -> set[Node]:
    """Of nodes listed operands first, those computed from data such as log(0)."""
    found: set[Node] = set()
    for node in order:
        if (node.operation == "data" and not np.isfinite(node.value).all()) or not found.isdisjoint(node.operands):
            found.add(node)
    return found


def guarded_product(node: Node, adjoint: Node, partial: Node, hazards: Hazards) -> Node:
    """The adjoint times a partial derivative of the node."""
    if partial.known:
        if hazards.steep and not partial.value.all():
            return f.weigh(partial, adjoint)
        risky = hazards.dropped != Dropped.NEVER and not np.isfinite(partial.value).all()
    elif node.operation in _POLES:
        risky = hazards.dropped >= Dropped.OWN_POLE
    else:
        risky = hazards.dropped >= (Dropped.ANY_POLE if node.operation == "exp" else Dropped.ANYTHING)
    return f.weigh(adjoint, partial) if risky else adjoint * partial
