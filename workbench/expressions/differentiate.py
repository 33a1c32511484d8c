"""Reverse-mode differentiation. A derivative is more nodes, from a table of rules."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node, Operand, as_node, constant
from workbench.expressions.guards import Hazards, guarded_product, hazards_below, merged, on_infinite_data
from workbench.expressions.operations import ELEMENTWISE

# A partial derivative, as a function of the node and its operands.
Partial = Callable[..., Operand]


def _by_difference(position: int) -> Partial:
    """For the shapes of incomplete gamma and beta functions, whose derivatives have no closed form."""

    def partial(node: Node, *operands: Node) -> Node:
        step = 1e-6 * operands[position]
        above, below = (
            graph.apply(node.operation, *operands[:position], operands[position] + shift, *operands[position + 1 :])
            for shift in (step, -step)
        )
        return (above - below) / (2 * step)

    return partial


def _gamma_density(shape: Node, x: Node) -> Node:
    return f.exp(f.weigh(shape - 1, f.log(x)) - x - f.lgamma(shape))


def _student_density(df: Node, x: Node) -> Node:
    return f.exp(-0.5 * (df + 1) * f.log1p(f.square(x) / df) - 0.5 * f.log(df) - f.log_beta(0.5 * df, constant(0.5)))


def _beta_density(a: Node, b: Node, x: Node) -> Node:
    return f.exp(f.weigh(a - 1, f.log(x)) + f.weigh(b - 1, f.log1p(-x)) - f.log_beta(a, b))


def _normal_hazard(log_cdf: Node, x: Node) -> Node:
    # Far out the two logarithms cancel to nothing, and two terms of the series are exact.
    return f.select(f.less(x, -1000), -x - f.reciprocal(x), f.exp(-0.5 * f.square(x) - f.LOG_ROOT_TWO_PI - log_cdf))


PARTIALS: dict[str, tuple[Partial, ...]] = {
    "add": (lambda y, a, b: 1, lambda y, a, b: 1),
    "multiply": (lambda y, a, b: b, lambda y, a, b: a),
    "weigh": (lambda y, a, b: b, lambda y, a, b: a),
    "negate": (lambda y, x: -1,),
    "reciprocal": (lambda y, x: -f.square(y),),
    "square": (lambda y, x: 2 * x,),
    "power": (lambda y, a, b: f.weigh(b, a ** (b - 1)), lambda y, a, b: f.weigh(y, f.log(a))),
    "sqrt": (lambda y, x: 0.5 / y,),
    "abs": (lambda y, x: f.less(0, x) - f.less(x, 0),),
    "exp": (lambda y, x: y,),
    "expm1": (lambda y, x: f.exp(x),),
    "log": (lambda y, x: 1 / x,),
    "log1p": (lambda y, x: 1 / (1 + x),),
    "sin": (lambda y, x: f.cos(x),),
    "cos": (lambda y, x: -f.sin(x),),
    "sigmoid": (lambda y, x: y * f.sigmoid(-x),),
    "softplus": (lambda y, x: f.sigmoid(x),),
    "logaddexp": (lambda y, a, b: f.sigmoid(f.gap(a, b)), lambda y, a, b: f.sigmoid(-f.gap(a, b))),
    "lgamma": (lambda y, x: f.digamma(x),),
    "log_rising": (lambda y, x, k: f.digamma(x + k) - f.digamma(x), lambda y, x, k: f.digamma(x + k)),
    "log_ndtr": (_normal_hazard,),
    "stdtr": (_by_difference(0), lambda y, df, x: _student_density(df, x)),
    "gammainc": (_by_difference(0), lambda y, shape, x: _gamma_density(shape, x)),
    "gammaincc": (_by_difference(0), lambda y, shape, x: -_gamma_density(shape, x)),
    "betainc": (_by_difference(0), _by_difference(1), lambda y, a, b, x: _beta_density(a, b, x)),
}
# These pass the adjoint to the operand that they chose. Multiplying by 0 or 1 would turn an infinite one into NaN.
_CHOICES: dict[str, tuple[Callable[..., Node], ...]] = {
    "min": (lambda d, a, b: f.select(f.less(b, a), 0, d), lambda d, a, b: f.select(f.less(b, a), d, 0)),
    "max": (lambda d, a, b: f.select(f.less(b, a), d, 0), lambda d, a, b: f.select(f.less(b, a), 0, d)),
    "select": (
        lambda d, c, a, b: constant(0),
        lambda d, c, a, b: f.select(c, d, 0),
        lambda d, c, a, b: f.select(c, 0, d),
    ),
}
_STEPS = ("less", "less_equal", "equal", "floor", "round")


def gradient(output: Node, variables: Sequence[Node]) -> list[Node]:
    """The derivative of a scalar with respect to each variable."""
    order = graph.walk([output], lambda node: node.varies)
    needed = set(variables)
    for node in order:
        if any(operand in needed for operand in node.operands):
            needed.add(node)

    shares: defaultdict[Node, list[Node]] = defaultdict(list, {output: [constant(1)]})
    element_shares: defaultdict[Node, dict[int, Node]] = defaultdict(dict)
    adjoints: dict[Node, Node] = {}
    hazards, infinite = {output: Hazards()}, on_infinite_data(order)
    for node in reversed(order):
        if node in element_shares:
            shares[node].append(graph.place(element_shares[node], graph.size(node)))
        adjoint = adjoints[node] = f.add_all(shares[node])
        if adjoint.equals(0) or node.operation in _STEPS:
            continue
        for position, operand in enumerate(node.operands):
            if operand not in needed:
                continue
            hazards[operand] = merged(hazards.get(operand), hazards_below(node, position, hazards[node], infinite))
            if node.operation == "element":
                element_shares[operand][node.payload] = adjoint
            else:
                shares[operand].append(_share(node, position, adjoint, hazards[node]))
    return [graph.broadcast(adjoints.get(variable, constant(0)), variable.length) for variable in variables]


def _share(node: Node, position: int, adjoint: Node, hazards: Hazards) -> Node:
    """What a node passes back to one operand."""
    operand = node.operands[position]
    if node.operation in ELEMENTWISE:
        if node.operation in _CHOICES:
            share = _CHOICES[node.operation][position](adjoint, *node.operands)
        else:
            partial = as_node(PARTIALS[node.operation][position](node, *node.operands))
            share = guarded_product(node, adjoint, partial, hazards)
        return graph.add_up(share, node.length) if operand.length is None else share
    match node.operation:
        case "sum":
            return adjoint
        case "broadcast":
            return graph.add_up(adjoint, node.length)
        case "stack":
            return graph.element(adjoint, node.payload[1][position])
        case "gather":
            return graph.scatter(adjoint, node.operands[1], graph.size(operand))
        case "scatter":
            return graph.gather(adjoint, node.operands[1])
        case "matvec":
            return graph.vecmat(node.operands[0], adjoint)
        case "vecmat":
            return graph.matvec(node.operands[0], adjoint)
    raise NotImplementedError(f"no derivative for {node.operation}")
