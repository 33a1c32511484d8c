"""Local rewrites. They save work, and they keep densities exact far into the tails:
log(inv_logit(u)) is finite for every u, though inv_logit(u) rounds to 0 or 1.
"""

from collections.abc import Callable

from workbench.expressions import functions as f
from workbench.expressions.graph import SIMPLIFICATIONS, Node, constant


def _rule[Rule: Callable[..., Node | None]](operation: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        SIMPLIFICATIONS[operation] = function
        return function

    return register


def _inside(node: Node, *operations: str) -> Node | None:
    """x, if the node is these one-operand operations, outermost first, applied to x."""
    for operation in operations:
        if node.operation != operation:
            return None
        node = node.operands[0]
    return node


def never_negative(node: Node) -> bool:
    if node.known:
        return bool((node.value >= 0).all())
    return node.operation in ("exp", "sigmoid", "square", "sqrt", "abs", "softplus")


def _belongs_first(node: Node, other: Node) -> bool:
    """Constants, then scalars, go on the left, where other rules look for them."""
    return (node.operation != "constant", node.length is not None) < (
        other.operation != "constant",
        other.length is not None,
    )


@_rule("add")
def _add(left: Node, right: Node) -> Node | None:
    if _belongs_first(right, left):
        return right + left
    if left.equals(0):
        return right
    if _inside(right, "negate") is left or _inside(left, "negate") is right:
        return constant(0)
    if left.equals(1) and (odds := _inside(right, "negate", "sigmoid")):
        return f.sigmoid(-odds)
    return None


@_rule("multiply")
def _multiply(left: Node, right: Node) -> Node | None:
    if _belongs_first(right, left):
        return right * left
    if left.equals(0):
        return left
    if left.equals(1):
        return right
    if left.equals(-1):
        return -right
    if left is right:
        return f.square(left)
    if inner := _inside(left, "negate"):
        return -(inner * right)
    if inner := _inside(right, "negate"):
        return -(left * inner)
    if left.length is None and right.length is not None and right.operation == "multiply":
        scalar, vector = right.operands
        if scalar.length is None:
            return (left * scalar) * vector
    if (odds := _inside(left, "exp")) and _inside(right, "sigmoid") is -odds:
        return f.sigmoid(odds)
    return None


@_rule("divide")
def _divide(top: Node, bottom: Node) -> Node | None:
    if not top.equals(1):
        return top * (1 / bottom)
    if inner := _inside(bottom, "reciprocal"):
        return inner
    if inner := _inside(bottom, "exp"):
        return f.exp(-inner)
    if bottom.operation == "add" and bottom.operands[0].equals(1) and (inner := _inside(bottom.operands[1], "exp")):
        return f.sigmoid(-inner)
    if bottom.operation == "multiply" and bottom.length is not None and bottom.operands[0].length is None:
        return (1 / bottom.operands[0]) * (1 / bottom.operands[1])
    return f.reciprocal(bottom)


@_rule("reciprocal")
def _reciprocal(value: Node) -> Node | None:
    inner = _inside(value, "exp")
    return f.exp(-inner) if inner else _inside(value, "reciprocal")


@_rule("negate")
def _negate(value: Node) -> Node | None:
    return _inside(value, "negate")


@_rule("abs")
def _abs(value: Node) -> Node | None:
    inner = _inside(value, "negate")
    return f.absolute(inner) if inner else value if never_negative(value) else None


@_rule("square")
def _square(value: Node) -> Node | None:
    inner = _inside(value, "negate")
    return f.square(inner) if inner else None


@_rule("sqrt")
def _sqrt(value: Node) -> Node | None:
    inner = _inside(value, "exp")
    return f.exp(0.5 * inner) if inner else None


@_rule("power")
def _power(base: Node, exponent: Node) -> Node | None:
    if exponent.operation != "constant":
        return None
    number = float(exponent.payload)
    if number == 0:
        return constant(1)
    if number == 0.5:
        return f.sqrt(base)
    if -16 <= number < 0:
        return 1 / base**-number
    if number.is_integer() and 1 <= number <= 16:
        half = f.square(base ** (number // 2))
        return half * base if number % 2 else half
    return None


@_rule("log")
def _log(value: Node) -> Node | None:
    if inner := _inside(value, "exp"):
        return inner
    if inner := _inside(value, "sigmoid"):
        return -f.softplus(-inner)
    if inner := _inside(value, "reciprocal"):
        return -f.log(inner)
    if inner := _inside(value, "sqrt"):
        return 0.5 * f.log(inner)
    if value.operation == "add" and value.operands[0].equals(1):
        return f.log1p(value.operands[1])
    if value.operation == "multiply" and any(map(never_negative, value.operands)):
        return f.log(value.operands[0]) + f.log(value.operands[1])
    return None


@_rule("log1p")
def _log1p(value: Node) -> Node | None:
    inner = _inside(value, "negate", "sigmoid")
    return -f.softplus(inner) if inner else None


@_rule("weigh")
def _weigh(weight: Node, value: Node) -> Node | None:
    if value.equals(0) or weight.operation == "constant":
        return weight * value
    if weight.known and weight.length is None and weight.value.all():
        return weight * value
    return None


@_rule("select")
def _select(condition: Node, chosen: Node, otherwise: Node) -> Node | None:
    if condition.known and condition.value.ndim < 2 and not (condition.value.any() and not condition.value.all()):
        return chosen if condition.value.any() else otherwise
    return chosen if chosen is otherwise else None
