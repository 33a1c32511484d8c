"""Evaluate a graph with NumPy, at one point or at many."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.expressions.graph import Node, walk
from workbench.expressions.operations import Array, function_for

Values = Mapping[Node, Any]


class Evaluator:
    """The order of work for some outputs, worked out once for many calls."""

    def __init__(self, outputs: Iterable[Node]) -> None:
        outputs = list(outputs)
        order = walk(outputs)
        places = {node: place for place, node in enumerate(order)}
        wanted = set(outputs)
        last_use = {operand: node for node in order for operand in node.operands if operand not in wanted}
        self._known = [node.payload if node.known else None for node in order]
        self._given = [(places[node], node) for node in order if node.depends and not node.operands]
        self._outputs = [places[output] for output in outputs]
        # Thousands of draws of a long vector are too large to keep past their last use.
        self._steps = [
            (
                places[node],
                function_for(node.operation, node.payload),
                [places[operand] for operand in node.operands],
                [places[operand] for operand in node.operands if last_use.get(operand) is node],
            )
            for node in order
            if node.operands
        ]

    def __call__(self, values: Values) -> list[Array]:
        """The outputs' values, given those of the settings and variables."""
        found: list[Any] = self._known.copy()
        for place, node in self._given:
            found[place] = values[node]
        with np.errstate(all="ignore"):
            for place, function, operands, finished in self._steps:
                found[place] = function(*[found[operand] for operand in operands])
                for operand in finished:
                    found[operand] = None
        return [np.asarray(found[place]) for place in self._outputs]


# Quadrature and drags ask for the same few outputs again and again.
_evaluator = lru_cache(maxsize=64)(Evaluator)


def evaluate_all(outputs: Iterable[Node], values: Values) -> list[Array]:
    return _evaluator(tuple(outputs))(values)


def evaluate(output: Node, values: Values) -> Array:
    return evaluate_all([output], values)[0]
