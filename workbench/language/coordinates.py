"""Coordinates without bounds, in which samplers and optimisers move."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from workbench.distributions.base import ABOVE_ALL, BELOW_ALL, ONE, ZERO, Distribution
from workbench.distributions.cauchy import Cauchy
from workbench.distributions.dirichlet import Dirichlet
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.log_normal import LogNormal
from workbench.distributions.ordered import Ordered
from workbench.distributions.student_t import StudentT
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.differentiate import gradient
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.sums import total
from workbench.language.model import Parameter, Structure, once_per_structure

_MOST_TERMS = 100


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Members whose location or scale is itself unknown.

    Given those, and a normal approximation to what the data say about each member, a member is normal
    with a known mean and sd; its coordinate counts sds from that mean (Kleppe 2019). With no information
    this is the non-centred form, and with much it is the centred one. Any settings give a valid change
    of variables, so a poor approximation costs speed and never correctness.
    """

    parameter: Parameter
    free: Node
    location: Node
    offset: Node
    """What is added to every member on the way to the data. The data place the sum, so the anchor is of that."""
    inner: Node
    """The members, on the scale on which they have a location and a scale."""
    width: Node
    """How far a member moves for one unit of its coordinate."""
    anchor: Node
    """Settings: where the approximation was made, the square root of its curvature, and its slope there."""
    root_information: Node
    slope: Node
    slack: Node
    """A setting that widens the scale for an outlier, which heavy tails leave in place however small the scale is."""
    shrinking: Node
    """A setting of 1, or of 0 for the exactly centred form. Even a forced form needs the other to find its start."""


@dataclass(frozen=True, eq=False)
class Coordinates:
    variables: tuple[Node, ...]
    """One for each parameter."""
    values: dict[Node, Node]
    """Each parameter, in terms of the variables."""
    supports: dict[Parameter, tuple[Node, Node]]
    """The prior's bounds, narrowed by any that the data set; in terms of earlier parameters."""
    log_likelihood: Node
    log_priors: dict[Parameter, Node]
    log_jacobians: dict[Parameter, Node]
    prior_guards: Node
    hierarchies: tuple[Hierarchy, ...]

    @property
    def log_prior(self) -> Node:
        return f.add_all(self.log_priors.values()) + self.prior_guards

    @property
    def log_jacobian(self) -> Node:
        return f.add_all(self.log_jacobians.values())

    def log_density_without(self, left_out: Parameter) -> Node:
        others = (parameter for parameter in self.log_priors if parameter is not left_out)
        return self.log_likelihood + f.add_all(self.log_priors[each] + self.log_jacobians[each] for each in others)

    @property
    def dimension(self) -> int:
        return sum(map(graph.size, self.variables))

    @property
    def forces_centring(self) -> bool:
        return any(each.parameter.form == "Centred" for each in self.hierarchies)

    def places(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(accumulate(map(graph.size, self.variables), initial=0))]

    def split(self, points: Array) -> dict[Node, Array]:
        """The variables' values at one point, or at each row of points."""
        return {
            variable: points[place.start] if variable.length is None and points.ndim == 1 else points[..., place]
            for variable, place in zip(self.variables, self.places(), strict=True)
        }


def unbounded(free: Node, lower: Node, upper: Node) -> tuple[Node, Node]:
    """A value between the bounds, and the log of its rate of change with the free coordinate."""
    if lower is BELOW_ALL:
        return (free, ZERO) if upper is ABOVE_ALL else (upper - f.exp(-free), -free)
    if upper is ABOVE_ALL:
        return lower + f.exp(free), free
    return lower + (upper - lower) * f.sigmoid(free), f.log(upper - lower) - f.softplus(free) - f.softplus(-free)


def free_coordinates(values: Array, lower: Array | float, upper: Array | float) -> Array:
    """The inverse of `unbounded`. It is infinite on a bound, and NaN past one."""
    with np.errstate(all="ignore"):
        free = np.where(lower > -np.inf, np.log(values - lower), 0) - np.where(
            upper < np.inf, np.log(upper - values), 0
        )
    return np.where(np.isinf(lower) & np.isinf(upper), values, free)


def location_scale(prior: Distribution) -> LocationScale | None:
    return prior.logarithm() if isinstance(prior, LogNormal) else prior if isinstance(prior, LocationScale) else None


@once_per_structure
def coordinates(structure: Structure) -> Coordinates:
    variables, hierarchies = {}, []
    values: dict[Node, Node] = {}
    priors, jacobians, supports = {}, {}, {}
    roots = [each for each in structure.parameters if not any(node.varies for node in each.prior.nodes())]
    for parameter in dict.fromkeys([*roots, *structure.parameters]):
        prior = parameter.smooth_prior.map(lambda node: graph.substitute([node], values)[0])
        length = parameter.node.length
        free = graph.variable(
            ("free", parameter.name), length - 1 if length and isinstance(prior, Dirichlet) else length
        )
        variables[parameter] = free
        shape = location_scale(prior)
        support = parameter.smooth_prior.support()
        supports[parameter] = _narrowed(structure, parameter, set(values))
        grouped = shape and (parameter.form == "NonCentred" or shape.location.varies or shape.scale.varies)
        if shape and grouped and supports[parameter] == support:
            (offset,) = graph.substitute([_offset(structure, parameter, roots)], values)
            hierarchy, log_prior, log_jacobian = _standardised(parameter, shape, free, offset)
            hierarchies.append(hierarchy)
            value = hierarchy.inner
            if isinstance(prior, LogNormal):
                value, log_prior, log_jacobian = f.exp(value), log_prior - value, log_jacobian + value
            values[parameter.node] = value
            priors[parameter] = total(log_prior, length)
            jacobians[parameter] = total(log_jacobian, length)
        else:
            lower, upper = graph.substitute(supports[parameter], values)
            values[parameter.node], log_jacobian = _transformed(prior, free, length, lower, upper)
            priors[parameter] = graph.substitute([parameter.log_prior], values)[0]
            jacobians[parameter] = log_jacobian
    likelihood, guards = graph.substitute([structure.log_likelihood, structure.prior_guards], values)
    in_order = tuple(variables[parameter] for parameter in structure.parameters)
    return Coordinates(in_order, values, supports, likelihood, priors, jacobians, guards, tuple(hierarchies))


def _narrowed(structure: Structure, parameter: Parameter, earlier: set[Node]) -> tuple[Node, Node]:
    """Data such as those of Uniform(0, top) put a wall in the density. Made into a bound, it troubles no sampler."""
    lower, upper = parameter.smooth_prior.support()
    if isinstance(parameter.prior, Dirichlet | Ordered):
        return lower, upper
    for guard in structure.guards:
        comparison = guard.condition.operation in ("less", "less_equal")
        if comparison and graph.variables_in([guard.condition]) - earlier == {parameter.node}:
            smaller, larger = guard.condition.operands
            if wall := _wall(smaller, larger, parameter.node):
                is_lower, end = wall
                if is_lower:
                    lower = end if lower is BELOW_ALL else f.maximum(lower, end)
                else:
                    upper = end if upper is ABOVE_ALL else f.minimum(upper, end)
    return lower, upper


def _wall(smaller: Node, larger: Node, unknown: Node) -> tuple[bool, Node] | None:
    """Whether smaller < larger bounds the unknown from below, and where; None if it is no simple bound."""
    for is_lower, own, other in ((True, larger, smaller), (False, smaller, larger)):
        if own.operation == "gather" and own.operands[0] is unknown and other.known:
            ends = np.full(graph.size(unknown), -np.inf if is_lower else np.inf)
            (np.maximum if is_lower else np.minimum).at(ends, own.operands[1].value, other.value)
            return (is_lower, graph.data(ends)) if np.isfinite(ends).all() else None
    room = larger - smaller
    if unknown.length is not None or room.length is not None:
        return None
    (slope,) = gradient(room, [unknown])
    linear = {"add", "negate", "multiply", "variable"}
    if not slope.known or not slope.value or any(n.varies and n.operation not in linear for n in graph.walk([room])):
        return None
    return bool(slope.value > 0), -graph.substitute([room], {unknown: ZERO})[0] / slope


def without_link(node: Node) -> Node:
    """The linear predictor inside an exp or an inverse logit."""
    if node.operation == "gather":
        return graph.gather(without_link(node.operands[0]), node.operands[1])
    if node.operation == "multiply" and any(operand.known for operand in node.operands):
        other = node.operands[node.operands[0].known]
        return without_link(other) if without_link(other) is not other else node
    return node.operands[0] if node.operation in ("exp", "sigmoid") else node


def _offset(structure: Structure, members: Parameter, roots: list[Parameter]) -> Node:
    """The average of the other terms beside the members, such as an intercept, or a slope times the year."""
    if members.form or isinstance(members.prior, LogNormal):
        return ZERO
    others = {each.node: ZERO for each in structure.parameters if each not in roots}
    for observation in structure.observations:
        count = len(observation.rows)
        for predictor in map(without_link, observation.distribution.nodes()):
            if count and predictor.length == count and members.node in graph.variables_in([predictor]):
                (rows,) = gradient(total(predictor, count), [members.node])
                offset = total(graph.substitute([predictor], others)[0], count) / count
                cheap = all(graph.size(node) <= _MOST_TERMS for node in graph.walk([offset]) if node.varies)
                if rows.known and rows.value.sum() == count and offset.varies and cheap:
                    return offset
    return ZERO


def _standardised(parameter: Parameter, shape: LocationScale, free: Node, offset: Node) -> tuple[Hierarchy, Node, Node]:
    anchor, root_information, slope, slack = (
        graph.setting((part, parameter.name), free.length) for part in ("anchor", "root information", "slope", "slack")
    )
    shrinking = graph.setting(("shrinking", parameter.name))
    stretch = f.sqrt(1 + f.square(slack / shape.scale)) if isinstance(shape, StudentT | Cauchy) else ONE
    scale = stretch * shape.scale
    balance = f.square(root_information * scale)
    precision = (shrinking if parameter.form == "Centred" else ONE) + balance
    shrink = 1 / f.sqrt(precision)
    pull = slope + f.square(root_information) * (anchor - (offset + shape.location))
    # The density is stated in this, because (member - location) / scale rounds to 0 at a tiny scale.
    standard = stretch * shrink * (free + shrink * scale * pull)
    inner = shape.location + shape.scale * standard
    hierarchy = Hierarchy(
        parameter,
        free,
        shape.location,
        offset,
        inner,
        scale * shrink,
        anchor,
        root_information,
        slope,
        slack,
        shrinking,
    )
    log_scale = f.log(shape.scale)
    log_jacobian = log_scale + f.log(stretch) - 0.5 * f.log(precision)
    return hierarchy, shape.standard_log_density(standard) - log_scale, log_jacobian


def _transformed(prior: Distribution, free: Node, length: int | None, lower: Node, upper: Node) -> tuple[Node, Node]:
    stretch = ZERO
    if length and isinstance(prior, Dirichlet):
        # The log of each share against the last.
        places = np.arange(length)
        log_ratios = graph.gather(free, graph.index(np.minimum(places, length - 2))) * graph.data(places < length - 1)
        log_shares = log_ratios - f.log(graph.add_up(f.exp(log_ratios), length))
        return f.exp(log_shares), graph.add_up(log_shares, length)
    if length and isinstance(prior, Ordered):
        later = graph.data(np.arange(length) > 0)
        stretch = graph.add_up(later * free, length)
        free = graph.matvec(graph.matrix(np.tri(length)), f.select(later, f.exp(later * free), free))
    value, log_rate = unbounded(free, lower, upper)
    return value, stretch + total(log_rate, length)
