"""Full pooling: as a prior's spread goes to Known(0), all its probability gathers on one value."""

import math

from workbench.distributions.base import ABOVE_ALL, BELOW_ALL, ZERO, Distribution
from workbench.distributions.gamma import Gamma
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.log_normal import LogNormal
from workbench.distributions.truncated import Truncated
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.language.context import Context
from workbench.language.script import Line
from workbench.language.syntax import Expression
from workbench.language.written import Written

_SPREADS = {
    "Normal": ("sd", "variance", "precision"),
    "HalfNormal": ("sd", "variance", "precision"),
    "LogNormal": ("sigma",),
    "Gamma": ("sd",),
    **dict.fromkeys(("StudentT", "Cauchy", "HalfCauchy", "Laplace", "Logistic", "Exponential"), ("scale",)),
}


def vanished_spread(context: Context, line: Line, written: Written) -> Expression | None:
    """The argument that a Known value turns into no spread at all, if there is one."""
    # Only a light tail, cut off from its peak, gathers on the cut.
    if written.name == "Truncated" and written.inner[0].name == "Normal":
        written = written.inner[0]
    if written.name not in _SPREADS:
        return None
    field, expression = written.arguments[-1]
    behind = [context.scope.defined[name].node for name in context.declared_in(expression)]
    if field.name not in _SPREADS[written.name] or not any(node.known for node in behind):
        return None
    context.scope.allows_infinity = True
    spread = context.value(line, expression)
    context.scope.allows_infinity = False
    if not spread.node.known:
        return None
    numbers = spread.node.value if spread.missing is None else spread.node.value[~spread.missing]
    return expression if (numbers == (math.inf if field.name == "precision" else 0)).all() else None


def limit(prior: Distribution) -> Node:
    """The value that is left of a prior that `vanished_spread` accepts, built with any spread."""
    if isinstance(prior, Truncated):
        value = limit(prior.inner)
        value = value if prior.lower is BELOW_ALL else f.maximum(value, prior.lower)
        return value if prior.upper is ABOVE_ALL else f.minimum(value, prior.upper)
    if isinstance(prior, LogNormal):
        return f.exp(prior.logarithm().location)
    if isinstance(prior, Gamma):
        shape, rate = prior.nodes()
        return shape / rate
    return prior.location if isinstance(prior, LocationScale) else ZERO
