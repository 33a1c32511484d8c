"""What the priors say by themselves."""

from collections.abc import Callable

import numpy as np

from workbench.distributions.base import Distribution, Shape
from workbench.distributions.dirichlet import Dirichlet
from workbench.distributions.ordered import Ordered
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import value_range
from workbench.inference.draws import Draws
from workbench.inference.marginals import Certain, Marginal, marginal_of
from workbench.language.building import parameter_ranges
from workbench.language.model import Model, Parameter, Quantity, Structure, once_per_structure


def ancestors(structure: Structure, nodes: list[Node]) -> list[Parameter]:
    """The parameters that these expressions depend on, directly or through priors; parents first."""
    needed = graph.variables_in(nodes)
    for parameter in reversed(structure.parameters):
        if parameter.node in needed:
            needed |= graph.variables_in(parameter.prior.nodes())
    return [parameter for parameter in structure.parameters if parameter.node in needed]


@once_per_structure
def informed(structure: Structure) -> set[Node]:
    """The parameters about which the data say something."""
    arguments = [node for each in structure.observations if len(each.rows) for node in each.distribution.nodes()]
    return {parameter.node for parameter in ancestors(structure, [*arguments, structure.prior_guards])}


def stated_prior(model: Model, quantity: Quantity, place: int) -> Distribution | None:
    """One element's own prior, if that is a formula of plain numbers."""
    prior = quantity.prior
    if prior is None or isinstance(prior, Ordered) or any(node.varies for node in prior.nodes()):
        return None
    if isinstance(prior, Dirichlet):
        prior = prior.shares(graph.size(quantity.node))
    return model.settled(prior.map(lambda node: graph.element(node, place)))


def draw_priors(
    model: Model,
    nodes: list[Node],
    count: int,
    seed: int = 0,
    draw: Callable[[Distribution, np.random.Generator, Shape], Array] = lambda prior, *rest: prior.draw(*rest),
) -> dict[Node, Array] | None:
    """Independent draws of the parameters that these expressions need; None if a prior is not proper.

    Each parameter has its own stream, so the draws move smoothly when a prior is dragged.
    """
    needed = ancestors(model.structure, nodes)
    if not all(parameter.prior.proper for parameter in needed):
        return None
    drawn: dict[Node, Array] = {}
    with np.errstate(all="ignore"):
        for parameter in needed:
            random, shape = np.random.default_rng([seed, parameter.line]), (count, graph.size(parameter.node))
            try:
                drawn[parameter.node] = np.broadcast_to(
                    draw(model.settled(parameter.prior, drawn), random, shape), shape
                )
            except ValueError:
                # A vague prior drew an argument beyond what NumPy's generators take.
                return None
    return drawn


def prior_marginal(model: Model, name: str) -> Marginal | None:
    """One number's distribution before the data; None if it is not proper."""
    quantity, place = model.structure.elements[name]
    node = graph.element(quantity.node, place)
    if not node.varies:
        return Certain(float(model.numbers(node)[0]))
    if stated := stated_prior(model, quantity, place):
        return marginal_of(stated) if stated.proper else None
    if isinstance(quantity, Parameter) and not isinstance(quantity.prior, Ordered | Dirichlet):
        # One member of a large hierarchy needs its parents' draws, and not its siblings'.
        prior = quantity.prior.map(lambda argument: graph.element(argument, place))
        parents = draw_priors(model, prior.nodes(), 4000)
        if parents is None or not prior.proper:
            return None
        with np.errstate(all="ignore"):
            values = model.settled(prior, parents).draw(np.random.default_rng(0), (4000, 1))
    else:
        size = sum(graph.size(parameter.node) for parameter in ancestors(model.structure, [node]))
        drawn = draw_priors(model, [node], int(np.clip(1_000_000 // size, 200, 8000)))
        if drawn is None:
            return None
        (values,) = model.numbers(node, at=drawn)
    values = values[np.isfinite(values)]
    return Draws(values, bounds=value_range(quantity.node, parameter_ranges(model))) if len(values) > 100 else None
