"""Bounds on the values that an expression can take, by interval arithmetic."""

import math
from collections.abc import Mapping

import numpy as np

from workbench.expressions.graph import Node, walk
from workbench.expressions.operations import ELEMENTWISE

Range = tuple[float, float]
EVERYTHING: Range = (-math.inf, math.inf)

_RISING = ("exp", "expm1", "sigmoid", "softplus", "add", "min", "max", "logaddexp")
_RISING_FROM = {"sqrt": 0.0, "log": 0.0, "log1p": -1.0}


def value_range(expression: Node, given: Mapping[Node, Range]) -> Range:
    """Bounds that certainly hold, though they may be wider than the truth."""
    found: dict[Node, Range] = {}
    with np.errstate(all="ignore"):
        for node in walk([expression]):
            low, high = given.get(node) or _range(node, [found[operand] for operand in node.operands])
            found[node] = EVERYTHING if math.isnan(low) or math.isnan(high) else (float(low), float(high))
    return found[expression]


def _range(node: Node, operands: list[Range]) -> Range:
    if node.known:
        return (node.value.min(), node.value.max()) if node.value.size else (0.0, 0.0)
    if not operands:
        return EVERYTHING
    operation, (low, high) = node.operation, operands[0]
    if operation in _RISING or low >= _RISING_FROM.get(operation, math.nan):
        lows, highs = zip(*operands, strict=True)
        return ELEMENTWISE[operation](*lows), ELEMENTWISE[operation](*highs)
    match operation:
        case "gather" | "element" | "broadcast":
            return low, high
        case "stack":
            lows, highs = zip(*operands, *[(0.0, 0.0)] * (len(operands) < node.payload[0]), strict=True)
            return min(lows), max(highs)
        case "negate":
            return -high, -low
        case "multiply" | "weigh":
            corners = [left * right if left and right else 0.0 for left in operands[0] for right in operands[1]]
            return min(corners), max(corners)
        case "reciprocal" if low >= 0:
            return np.divide(1.0, high), np.divide(1.0, abs(low))
        case "square" | "abs":
            return 0.0, ELEMENTWISE[operation](max(-low, high))
        case "power" if low >= 0:
            return 0.0, math.inf
        case "less" | "less_equal" | "equal":
            return 0.0, 1.0
        case "sin" | "cos":
            return -1.0, 1.0
    return EVERYTHING
