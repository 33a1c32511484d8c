"""The elementwise operations by name, for writing formulas."""

import math
import sys
from collections.abc import Callable, Iterable
from functools import partial

from workbench.expressions.graph import Node, Operand, apply, as_node, constant


def _named(operation: str) -> Callable[..., Node]:
    return partial(apply, operation)


absolute = _named("abs")
betainc = _named("betainc")
cos = _named("cos")
digamma = _named("digamma")
equal = _named("equal")
exp = _named("exp")
expm1 = _named("expm1")
floor = _named("floor")
gammainc = _named("gammainc")
gammaincc = _named("gammaincc")
less = _named("less")
less_equal = _named("less_equal")
lgamma = _named("lgamma")
log = _named("log")
log1p = _named("log1p")
log_ndtr = _named("log_ndtr")
log_rising = _named("log_rising")
logaddexp = _named("logaddexp")
maximum = _named("max")
minimum = _named("min")
nearest = _named("round")
reciprocal = _named("reciprocal")
select = _named("select")
sigmoid = _named("sigmoid")
sin = _named("sin")
softplus = _named("softplus")
sqrt = _named("sqrt")
square = _named("square")
stdtr = _named("stdtr")
weigh = _named("weigh")

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


def gap(left: Node, right: Node) -> Node:
    """left - right, and 0 where both are the same infinity."""
    return select(equal(left, right), 0.0, left - right)


def logit(probability: Node) -> Node:
    return log(probability) - log1p(-probability)


def log1mexp(value: Node) -> Node:
    """log(1 - exp(value)) for a value of at most 0, with its digits kept at both ends."""
    split = -math.log(2)
    return select(less(split, value), log(-expm1(maximum(value, split))), log1p(-exp(minimum(value, split))))


def log_tail(probability: Node) -> Node:
    """The log of a tail area. One too small to have a reciprocal counts as 0, or its gradient would overflow."""
    return log(select(less(probability, sys.float_info.min), 0.0, probability))


def log_beta_tail(a: Node, b: Node, x: Node, rest: Node) -> Node:
    """The log of the beta CDF at x. `rest` is 1 - x, worked out so that it keeps its digits when x rounds to 1."""
    # From the other end, unless the answer is so small that the subtraction would lose it.
    turn = less(rest, 1e-8) * less(rest * a, b + 15)
    area = betainc(select(turn, b, a), select(turn, a, b), select(turn, rest, x))
    return log_tail(select(turn, 1 - area, area))


def log_beta(a: Node, b: Node) -> Node:
    small, large = minimum(a, b), maximum(a, b)
    return lgamma(small) - log_rising(large, small)


def log_choose(trials: Node, successes: Node) -> Node:
    return -log1p(trials) - log_beta(trials - successes + 1, successes + 1)


def require(condition: Node) -> Node:
    """A term for a log density: 0 where the condition holds, and minus infinity elsewhere."""
    return select(condition, 0.0, -math.inf)


def add_all(terms: Iterable[Operand]) -> Node:
    return sum(map(as_node, terms), constant(0))


def polynomial(value: Node, coefficients: Iterable[float]) -> Node:
    """The polynomial with these coefficients, the constant term first."""
    result = constant(0)
    for coefficient in reversed(list(coefficients)):
        result = result * value + coefficient
    return result
