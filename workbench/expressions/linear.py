"""Recognise simple shapes in an expression: linear in its unknowns, or a power of one of them."""

from typing import Any

from workbench.expressions import graph
from workbench.expressions.graph import Node, constant
from workbench.expressions.rows import by_row

ONE = constant(1)
MOST_TERMS = 1000

# A vector as a sum of known coefficients (numbers or columns) times atoms. An atom is a scalar or a gather.
Terms = dict[Node, Any]


def linear_terms(vector: Node) -> Terms | None:
    """The vector as known columns times unknowns, or None if it is not of that shape."""
    found: dict[Node, Terms] = {}
    for node in graph.walk([vector], by_row):
        terms = _terms(node, [found[operand] for operand in node.operands] if by_row(node) else [])
        if terms is None or len(terms) > MOST_TERMS:
            return None
        found[node] = terms
    return found[vector]


def _terms(node: Node, operands: list[Terms]) -> Terms | None:
    if node.known:
        return {ONE: node.payload}
    if node.length is None or node.operation == "gather":
        return {node: 1.0}
    match node.operation:
        case "broadcast":
            return {node.operands[0]: 1.0}
        case "matvec":
            table, weights = node.operands
            return _merged([(graph.element(weights, place), column) for place, column in enumerate(table.value.T)])
        case "negate":
            return {atom: -coefficient for atom, coefficient in operands[0].items()}
        case "add":
            return _merged([*operands[0].items(), *operands[1].items()])
        case "multiply" if min(map(len, operands)) == 1:
            products = [
                (left * right, left_coefficient * right_coefficient)
                for left, left_coefficient in operands[0].items()
                for right, right_coefficient in operands[1].items()
            ]
            if all(atom.length is None or atom.operation == "gather" for atom, _ in products):
                return _merged(products)
    return None


def _merged(pairs: list[tuple[Node, Any]]) -> Terms:
    terms: Terms = {}
    for atom, coefficient in pairs:
        if atom.known:
            atom, coefficient = ONE, coefficient * atom.payload
        terms[atom] = terms[atom] + coefficient if atom in terms else coefficient
    return terms


def as_power(expression: Node, unknown: Node) -> tuple[Node, float] | None:
    """(c, k) such that the expression is c * unknown^k, with c free of variables; or None."""
    found: dict[Node, tuple[Node, float]] = {}
    for node in graph.walk([expression], lambda node: node.varies):
        if node is unknown or not node.varies:
            found[node] = (ONE, 1.0) if node is unknown else (node, 0.0)
            continue
        parts = [found[operand] for operand in node.operands]
        factors = {"reciprocal": -1.0, "sqrt": 0.5, "square": 2.0, "broadcast": 1.0, "gather": 1.0}
        if node.operation == "multiply":
            power = parts[0][1] + parts[1][1]
        elif node.operation in factors:
            power = parts[0][1] * factors[node.operation]
        else:
            return None
        found[node] = (graph.rebuild(node, [coefficient for coefficient, _ in parts]), power)
    return found[expression]
