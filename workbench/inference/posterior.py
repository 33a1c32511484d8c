"""What every posterior offers, whichever method made it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.distributions.base import Distribution
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import Range, value_range
from workbench.inference.job import Job
from workbench.inference.likelihood import likelihood_along
from workbench.inference.marginals import Certain, Marginal
from workbench.language.building import parameter_ranges
from workbench.language.model import Model, Observation, Quantity


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points that stand for a joint distribution: for each parameter, a (point, element) array."""

    values: dict[Node, Array]
    weights: Array

    def at(self, points: Array) -> Cloud:
        return Cloud({node: values[points] for node, values in self.values.items()}, self.weights[points])

    def evened(self) -> Cloud:
        """As many points of equal weight, each repeated as often as its own weight asks."""
        if not np.ptp(self.weights):
            return self
        count, running = len(self.weights), np.cumsum(self.weights)
        points = np.searchsorted(running, (np.arange(count) + 0.5) / count * running[-1])
        return Cloud(self.at(points).values, np.ones(count))


@dataclass(frozen=True, eq=False)
class Estimate:
    """One value for each parameter, or the reason why there is none."""

    values: dict[Node, Array] | None
    reason: str = ""
    pending: bool = False

    @classmethod
    def single(cls, parameter: Node, value: float | None, reason: str) -> Estimate:
        shape = () if parameter.length is None else 1
        return cls(None, reason) if value is None else cls({parameter: np.full(shape, value)})


WHILE_DRAGGING = Estimate(None, "It follows when the drag ends.", pending=True)
NO_SINGLE_MODE = "No single value is the most probable."
NO_BEST_FIT = "The data alone do not single out one finite value."


@dataclass(frozen=True)
class Evidence:
    """The log of the probability of the data under the model, with its Monte Carlo error."""

    log_value: float
    error: float = 0.0


class Posterior:
    method = ""
    is_random = False
    """Whether it is known only through draws."""
    data_weight: float | None = None
    """The share of the posterior mean that comes from the data, where a closed form has one."""

    def __init__(self, model: Model, how: str) -> None:
        self.model, self.structure = model, model.structure
        self.how = how
        """A sentence on how it was computed."""
        self._marginals: dict[str, Marginal] = {}

    def marginal(self, name: str, keep: bool = True) -> Marginal:
        """`keep` is turned off to go through thousands of elements, whose sorted draws would fill the memory."""
        if name in self._marginals:
            return self._marginals[name]
        quantity, place = self.structure.elements[name]
        node = graph.element(quantity.node, place)
        found = self._marginal(quantity, place) if node.varies else Certain(float(self.model.numbers(node)[0]))
        return self._marginals.setdefault(name, found) if keep else found

    def _marginal(self, quantity: Quantity, place: int) -> Marginal:
        raise NotImplementedError

    def cloud(self, most: int) -> Cloud:
        """About this many equally important points, or fewer."""
        raise NotImplementedError

    def draw(self, random: np.random.Generator, count: int) -> dict[Node, Array]:
        """Independent (draw, element) arrays of the parameters, where the method is not itself a sampler."""
        raise NotImplementedError

    def worth(self, cloud: Cloud) -> float:
        """The number of independent draws that one of its clouds is worth."""
        return float(cloud.weights.sum() ** 2 / (cloud.weights @ cloud.weights))

    def rule(self) -> Cloud:
        """The points that give the most accurate averages."""
        return self.cloud(20_000)

    def closed_predictive(self, observation: Observation, before: bool) -> Distribution | None:
        """A new observation's distribution, before or after the data, where it has a closed form."""
        return None

    @cached_property
    def evidence(self) -> Evidence | None:
        return None

    def work_out_evidence(self, job: Job) -> None:
        """Ahead of its first use, in a way that can be stopped."""
        _ = self.evidence

    @cached_property
    def mode(self) -> Estimate:
        """The joint mode, on the scale that the user wrote. This serves a model of one parameter."""
        parameter = self.structure.parameters[0]
        return Estimate.single(parameter.node, self.marginal(parameter.element_names[0]).peak, NO_SINGLE_MODE)

    @cached_property
    def best_fit(self) -> Estimate:
        """The maximum-likelihood estimate. This serves a model of one parameter."""
        parameter = self.structure.parameters[0].node
        return Estimate.single(parameter, likelihood_along(self.structure, parameter).best(self.model), NO_BEST_FIT)

    def at(self, estimate: Estimate, quantity: Quantity) -> Array | None:
        """The quantity's elements at an estimate."""
        if estimate.values is None and quantity.node.varies:
            return None
        return np.broadcast_to(self.model.numbers(quantity.node, at=estimate.values)[0], graph.size(quantity.node))

    @cached_property
    def _ranges(self) -> dict[Node, Range]:
        return parameter_ranges(self.model)

    def bounds(self, quantity: Quantity) -> Range:
        return value_range(quantity.node, self._ranges)
