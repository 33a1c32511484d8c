"""Rewrite the larger operations in terms of those that the code writer knows."""

import math
from collections.abc import Callable, Sequence

from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.simplify import never_negative

# Stirling's series is accurate to double precision from here up; smaller arguments are shifted by this much.
_SHIFT = 8
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)


def _decay(x: Node) -> Node:
    return f.exp(-f.absolute(x))


def _sigmoid(x: Node) -> Node:
    return f.select(f.less(x, 0), _decay(x), 1.0) * f.reciprocal(1 + _decay(x))


def _stirling_remainder(z: Node) -> Node:
    terms = (number / (2 * order * (2 * order - 1)) for order, number in enumerate(_BERNOULLI, 1))
    return f.polynomial(f.square(1 / z), terms) / z


def _rising_product(x: Node) -> Node:
    return math.prod((x + step for step in range(1, _SHIFT)), start=x)


def _lgamma(x: Node) -> Node:
    small = f.less(x, _SHIFT)
    z = x + _SHIFT * small
    shifted = (z - 0.5) * f.log(z) - z + f.LOG_ROOT_TWO_PI + _stirling_remainder(z)
    return shifted - f.log(f.select(small, _rising_product(x), 1.0))


def _log_rising(x: Node, k: Node) -> Node:
    small = f.less(x, _SHIFT)
    z = x + _SHIFT * small
    shifted = (z - 0.5) * f.log1p(k / z) + k * (f.log(z + k) - 1) + _stirling_remainder(z + k) - _stirling_remainder(z)
    return shifted - f.log(f.select(small, _rising_product(x + k) / _rising_product(x), 1.0))


def _digamma(x: Node) -> Node:
    z = x + _SHIFT
    inverse_square = f.square(1 / z)
    series = f.polynomial(inverse_square, (number / (2 * order) for order, number in enumerate(_BERNOULLI, 1)))
    # Not 1 / (x + step), which for x = exp(u) would be simplified to a sigmoid, after those have been lowered.
    steps = f.add_all(f.reciprocal(x + step) for step in range(_SHIFT))
    return f.log(z) - 0.5 / z - series * inverse_square - steps


def _log1p(x: Node) -> Node:
    # The second term restores what was rounded away in 1 + x.
    rounded = 1 + x
    lost = f.select(f.less(f.absolute(x), 0.5), (x - (rounded - 1)) * f.reciprocal(rounded), 0.0)
    return graph.make("log", (rounded,), None, rounded.length) + lost


def _expm1(x: Node) -> Node:
    series = x * f.polynomial(x, (1 / math.factorial(order) for order in range(1, 12)))
    return f.select(f.less(f.absolute(x), 0.2), series, f.exp(x) - 1)


def _is_odd(whole: Node) -> Node:
    return 1 - f.equal(f.nearest(0.5 * whole), 0.5 * whole)


def _power(base: Node, exponent: Node) -> Node:
    sign = f.select(f.equal(f.nearest(exponent), exponent), 1 - 2 * _is_odd(exponent), math.nan)
    return f.exp(f.weigh(exponent, f.log(f.absolute(base)))) * f.select(f.less(base, 0), sign, 1.0)


def _wave(x: Node, phase: float) -> Node:
    """sin(x + phase * pi), reduced by a multiple of pi that is subtracted in three exact parts."""
    turns = f.nearest(x / math.pi + phase)
    for part in (3.1415926218032837, 3.1786509424591713e-08, 1.2246467991473532e-16):
        x = x - (turns - phase) * part
    series = x * f.polynomial(f.square(x), ((-1) ** order / math.factorial(2 * order + 1) for order in range(11)))
    return series * (1 - 2 * _is_odd(turns))


def _floor(x: Node) -> Node:
    return f.nearest(x) - f.less(x, f.nearest(x))


def _extreme(choose: Callable[..., Node], first: Node, second: Node) -> Node:
    """The instruction passes on a NaN only from its first operand, and NumPy from either."""
    if not first.varies or not second.varies:
        return choose(first, second) if first.varies else choose(second, first)
    return f.select(f.equal(second, second), choose(first, second), second)


def _soft_sum(vector: Node) -> Node | None:
    """A sum of logarithms is the logarithm of a product, which costs a multiplication for each row."""
    if vector.operation == "softplus":
        plain, inside = f.maximum(vector.operands[0], 0.0), _decay(vector.operands[0])
    elif vector.operation == "logaddexp":
        plain, inside = f.maximum(*vector.operands), _decay(f.gap(*vector.operands))
    elif vector.operation == "log1p" and never_negative(vector.operands[0]):
        plain, inside = graph.constant(0), vector.operands[0]
    else:
        return None
    if inside.length is None:
        return None
    return graph.add_up(plain, vector.length) + graph.make("sum_log1p", (inside,), None, None)


_LOWERINGS: dict[str, Callable[..., Node]] = {
    "sigmoid": _sigmoid,
    "softplus": lambda x: f.maximum(x, 0.0) + f.log1p(_decay(x)),
    "logaddexp": lambda a, b: f.maximum(a, b) + f.log1p(_decay(f.gap(a, b))),
    "lgamma": _lgamma,
    "log_rising": _log_rising,
    "digamma": _digamma,
    "expm1": _expm1,
    "power": _power,
    "floor": _floor,
    "min": lambda a, b: _extreme(f.minimum, a, b),
    "max": lambda a, b: _extreme(f.maximum, a, b),
    "sin": lambda x: _wave(x, 0.0),
    "cos": lambda x: _wave(x, 0.5),
}


def _rewrite(outputs: Sequence[Node], rule: Callable[[Node, list[Node]], Node | None]) -> list[Node]:
    new: dict[Node, Node] = {}
    for node in graph.walk(outputs, lambda node: node.varies):
        if not node.varies or not node.operands:
            new[node] = node
            continue
        operands = [new[operand] for operand in node.operands]
        # Not simplified again, or the simplifier would restore what was just taken apart.
        new[node] = rule(node, operands) or graph.make(node.operation, tuple(operands), node.payload, node.length)
    return [new[output] for output in outputs]


def lower(outputs: Sequence[Node]) -> list[Node]:
    def large(node: Node, operands: list[Node]) -> Node | None:
        rule = _LOWERINGS.get(node.operation)
        return graph.broadcast(rule(*operands), node.length) if rule else None

    outputs = _rewrite(outputs, lambda node, operands: _soft_sum(operands[0]) if node.operation == "sum" else None)
    outputs = _rewrite(outputs, large)
    return _rewrite(outputs, lambda node, operands: _log1p(*operands) if node.operation == "log1p" else None)
