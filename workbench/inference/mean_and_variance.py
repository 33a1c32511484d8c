"""The closed form for normal data with unknown mean and variance.

The variance has an inverse-gamma prior, or the precision a gamma one. The mean's prior is flat, or is
normal with an sd in proportion to the data's.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.distributions import Flat, Normal, StudentT
from workbench.distributions.base import ZERO, Distribution
from workbench.expressions import functions as f
from workbench.expressions.graph import Node, data
from workbench.expressions.linear import as_power
from workbench.expressions.operations import Array
from workbench.inference.conjugate import is_itself, normal_summary, update_rate
from workbench.inference.exact import Exact, log_height, log_likelihood_at, typical
from workbench.inference.marginals import Formula
from workbench.inference.posterior import NO_BEST_FIT, Cloud, Estimate, Evidence, Posterior
from workbench.inference.priors import stated_prior
from workbench.language.model import Model, Observation, Parameter, Structure, once_per_structure


@dataclass(frozen=True)
class _Shape:
    mean: Parameter
    spread: Parameter
    power: float
    """Every sd is in proportion to the spread to this power."""
    statistics: tuple[Node, ...]
    """The prior's centre and worth in observations, then the data's worth, mean and squares."""


@dataclass(frozen=True)
class _Belief:
    centre: float
    worth: float
    spread: Distribution


@once_per_structure
def _recognise(structure: Structure) -> _Shape | None:
    scalars = all(parameter.labels is None for parameter in structure.parameters)
    if len(structure.parameters) != 2 or not scalars or not structure.observations:
        return None
    return _in_roles(structure, *structure.parameters) or _in_roles(structure, *structure.parameters[::-1])


def _in_roles(structure: Structure, mean: Parameter, spread: Parameter) -> _Shape | None:
    # That a multiple of a power of the spread is above 0 rests on the settings alone, and is checked with them.
    if not all(each.link == "exp" and each.shown and as_power(each.shown, spread.node) for each in structure.guards):
        return None
    pairs, powers = [], set()
    for each in structure.observations:
        normal = each.distribution
        if not isinstance(normal, Normal) or not is_itself(normal.location, mean.node):
            return None
        factor, power = as_power(normal.scale, spread.node) or (ZERO, 0.0)
        pairs.append((each, factor))
        powers.add(power)
    prior = mean.prior
    if isinstance(prior, Normal) and not prior.location.varies:
        factor, power = as_power(prior.scale, spread.node) or (ZERO, 0.0)
        centre, worth = prior.location, f.square(1 / factor)
        powers.add(power)
    elif isinstance(prior, Flat) and prior.is_unbounded:
        centre = worth = ZERO
    else:
        return None
    return (
        _Shape(mean, spread, powers.pop(), (centre, worth, *normal_summary(pairs)))
        if powers in ({0.5}, {-0.5})
        else None
    )


def mean_and_variance_posterior(model: Model) -> Posterior | None:
    shape = _recognise(model.structure)
    prior = stated_prior(model, shape.spread, 0) if shape else None
    if shape is None or prior is None:
        return None
    if not all(model.numbers(each.condition, at={shape.spread.node: 1.0})[0].all() for each in model.structure.guards):
        return None
    centre, worth, count, mean, squares = map(float, model.numbers(*shape.statistics))
    if not worth + count:
        return None
    weight = count / (worth + count)
    events, exposure = (
        (model.structure.rows_used - (worth == 0)) / 2,
        (squares + worth * weight * (mean - centre) ** 2) / 2,
    )
    update = update_rate(prior, -2 * shape.power, events, exposure)
    if update is None:
        return None
    after = _Belief(mean + (1 - weight) * (centre - mean) if count else centre, worth + count, update.posterior)
    return MeanAndVariance(model, shape, _Belief(centre, worth, prior), after, (mean, squares))


class MeanAndVariance(Exact):
    def __init__(
        self, model: Model, shape: _Shape, before: _Belief, after: _Belief, sample: tuple[float, float]
    ) -> None:
        super().__init__(model, "This prior and normal data with an unknown mean and spread give a closed form.")
        self.shape, self.before, self.after, self.sample = shape, before, after, sample

    @staticmethod
    def _student(belief: _Belief, own_variance: float = 0.0) -> Distribution:
        """The mean, plus noise whose variance is this multiple of the data's."""
        shape, rate = [1.0, *map(float, belief.spread.numbers())][-2:]
        return StudentT(
            data(2 * shape), data(belief.centre), data((rate / shape * (1 / belief.worth + own_variance)) ** 0.5)
        )

    def _mean_given(self, belief: _Belief, spread: Node) -> Distribution:
        return Normal(data(belief.centre), spread**self.shape.power / belief.worth**0.5)

    def formula(self, parameter: Parameter, place: int) -> Distribution:
        return self.after.spread if parameter is self.shape.spread else self._student(self.after)

    def cloud(self, most: int) -> Cloud:
        return Cloud(self.draw(np.random.default_rng(0), most), np.ones(most))

    def draw(self, random: np.random.Generator, count: int) -> dict[Node, Array]:
        spread = self.after.spread.draw(random, (count, 1))
        mean = self._mean_given(self.after, data(spread)).draw(random, (count, 1))
        return {self.shape.spread.node: spread, self.shape.mean.node: mean}

    def closed_predictive(self, observation: Observation, before: bool) -> Distribution | None:
        assert isinstance(observation.distribution, Normal)
        if before and not self.structure.proper:
            return None
        (factor,) = self.model.numbers(observation.distribution.scale, at={self.shape.spread.node: 1.0})
        return self._student(self.before if before else self.after, float(factor) ** 2)

    def _log_density(self, belief: _Belief, mean: float, spread: float) -> float:
        return log_height(belief.spread, spread) + log_height(self._mean_given(belief, data(spread)), mean)

    def _estimate(self, mean: float, spread: float) -> Estimate:
        return Estimate({self.shape.mean.node: np.asarray(mean), self.shape.spread.node: np.asarray(spread)})

    @cached_property
    def evidence(self) -> Evidence | None:
        if not self.structure.proper:
            return None
        mean, spread = self.after.centre, typical(self.after.spread)
        likelihood = log_likelihood_at(self.model, {self.shape.mean.node: mean, self.shape.spread.node: spread})
        return Evidence(
            likelihood + self._log_density(self.before, mean, spread) - self._log_density(self.after, mean, spread)
        )

    @cached_property
    def mode(self) -> Estimate:
        # At the mean's centre, its conditional density counts as half an observation more.
        update = update_rate(self.after.spread, -2 * self.shape.power, 0.5, 0.0)
        assert update is not None
        return self._estimate(self.after.centre, Formula(update.posterior).peak or 0.0)

    @cached_property
    def best_fit(self) -> Estimate:
        mean, squares = self.sample
        if not squares > 0:
            return Estimate(None, NO_BEST_FIT)
        return self._estimate(mean, (squares / self.structure.rows_used) ** (2 * self.shape.power))
