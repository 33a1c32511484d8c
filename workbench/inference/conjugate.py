"""Closed forms, recognised from the model itself, so that typed text gets them too."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.distributions import (
    Beta,
    BetaBinomial,
    Binomial,
    Exponential,
    Flat,
    Gamma,
    InverseGamma,
    Known,
    NegativeBinomial,
    Normal,
    Poisson,
    Uniform,
)
from workbench.distributions.base import ABOVE_ALL, ONE, ZERO, Distribution
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node, constant, data
from workbench.expressions.linear import as_power
from workbench.expressions.operations import Array
from workbench.expressions.sums import total
from workbench.language.model import Observation, Structure, once_per_structure


@dataclass(frozen=True)
class Update:
    posterior: Distribution
    data_weight: float | None = None
    """The share of the posterior mean that comes from the data."""


@dataclass(frozen=True)
class Kernel:
    """What the data say about a single parameter, as a few sums."""

    words: str
    statistics: tuple[Node, ...]
    update: Callable[..., Update | None]
    """From a prior and the statistics; None if that prior is not conjugate."""


def is_itself(node: Node, parameter: Node) -> bool:
    power = as_power(node, parameter)
    return power is not None and power[1] == 1 and power[0].known and bool((power[0].value == 1).all())


def normal_summary(observations: list[tuple[Observation, Node]]) -> tuple[Node, Node, Node]:
    """The total precision, the weighted mean and the weighted squares about it, for data with these sds."""
    # Measured from the data's own centre, so that values near 1e9 keep their digits.
    centre = data(next((each.values.value.mean() for each, _ in observations if len(each.rows)), 0.0))
    precision, first, second = (
        f.add_all(
            total((each.values - centre) ** order * f.square(1 / sd), len(each.rows)) for each, sd in observations
        )
        for order in (0, 1, 2)
    )
    shift = f.weigh(first, 1 / precision)
    return precision, centre + shift, f.maximum(second - shift * first, 0.0)


def _normal_mean(observations: tuple[Observation, ...], parameter: Node) -> Kernel | None:
    pairs = [(each, normal) for each in observations if isinstance(normal := each.distribution, Normal)]
    if len(pairs) < len(observations) or any(d.scale.varies or not is_itself(d.location, parameter) for _, d in pairs):
        return None
    precision, mean, _ = normal_summary([(each, normal.scale) for each, normal in pairs])
    return Kernel("normal data with a known sd", (precision, mean), _update_normal_mean)


def _update_normal_mean(prior: Distribution, precision: float, mean: float) -> Update | None:
    if isinstance(prior, Flat) and prior.is_unbounded and precision > 0:
        return Update(Normal(data(mean), data(precision**-0.5)), 1.0)
    if not isinstance(prior, Normal):
        return None
    centre, sd = map(float, prior.numbers())
    if not precision:
        return Update(prior, 0.0)
    error = precision**-0.5
    both = float(np.hypot(sd, error))
    weight, rest = (sd / both) ** 2, (error / both) ** 2
    moved = mean + rest * (centre - mean) if weight > 0.5 else centre + weight * (mean - centre)
    return Update(Normal(data(moved), data(sd / both * error)), weight)


def _chance(observations: tuple[Observation, ...], parameter: Node) -> Kernel | None:
    successes = failures = ZERO
    for each in observations:
        if not isinstance(each.distribution, Binomial) or not is_itself(each.distribution.p, parameter):
            return None
        successes += total(each.values, len(each.rows))
        failures += total(each.distribution.trials - each.values, len(each.rows))
    return Kernel("counts of successes", (successes, failures), _update_chance)


def beta_counts(prior: Distribution) -> tuple[Array, Array] | None:
    """The successes and failures that a prior is worth, if it is a Beta by any name."""
    if isinstance(prior, Uniform) and (prior.numbers()[0] == 0).all() and (prior.numbers()[1] == 1).all():
        prior = Beta(ONE, ONE)
    return (prior.a.value, prior.b.value) if isinstance(prior, Beta) else None


def _update_chance(prior: Distribution, successes: float, failures: float) -> Update | None:
    if not (counts := beta_counts(prior)):
        return None
    a, b = map(float, counts)
    return Update(
        Beta(data(a + successes), data(b + failures)), (successes + failures) / (a + b + successes + failures)
    )


def _gamma_terms(observation: Observation, parameter: Node) -> tuple[float, Node, Node] | None:
    """(k, a, b) such that the likelihood is t^a exp(-b t), where t is the parameter to the power k."""
    distribution, values, count = observation.distribution, observation.values, len(observation.rows)
    if isinstance(distribution, Poisson | Exponential) and (power := as_power(distribution.rate, parameter)):
        if isinstance(distribution, Poisson):
            return power[1], total(values, count), total(power[0], count)
        return power[1], data(count), total(power[0] * values, count)
    if isinstance(distribution, Normal) and not distribution.location.varies:
        if power := as_power(distribution.scale, parameter):
            return (
                -2 * power[1],
                data(count / 2),
                0.5 * total(f.square((values - distribution.location) / power[0]), count),
            )
    return None


def _rate(observations: tuple[Observation, ...], parameter: Node) -> Kernel | None:
    terms = [found for each in observations if (found := _gamma_terms(each, parameter))]
    powers = {power for power, _, _ in terms}
    if len(terms) < len(observations) or powers not in ({1}, {-1}):
        return None
    statistics = (constant(powers.pop()), f.add_all(a for _, a, _ in terms), f.add_all(b for _, _, b in terms))
    return Kernel(f"{observations[0].distribution.name} data", statistics, update_rate)


def gamma_counts(prior: Distribution) -> tuple[Array, Array] | None:
    """The events and the exposure that a prior is worth, if it is a Gamma by any name."""
    if isinstance(prior, Flat) and prior.upper is ABOVE_ALL and (prior.lower.value == 0).all():
        return ONE.value, ZERO.value
    if isinstance(prior, Exponential):
        return ONE.value, prior.rate.value
    return (prior.shape.value, prior.rate.value) if isinstance(prior, Gamma) else None


def update_rate(prior: Distribution, power: float, events: float, exposure: float) -> Update | None:
    if power == 1 and (counts := gamma_counts(prior)):
        shape, rate = map(float, counts)
        if rate + exposure > 0:
            return Update(Gamma(data(shape + events), data(rate + exposure)), exposure / (rate + exposure))
    if power == -1 and isinstance(prior, InverseGamma):
        return Update(InverseGamma(prior.shape + events, prior.scale + exposure))
    return None


@once_per_structure
def kernel_of(structure: Structure) -> Kernel | None:
    if structure.dimension != 1 or not structure.observations:
        return None
    parameter = structure.parameters[0].node
    found = (recognise(structure.observations, parameter) for recognise in (_normal_mean, _chance, _rate))
    return next(filter(None, found), None)


def closed_predictive(family: Distribution, parameter: Node, belief: Distribution) -> Distribution | None:
    """A new observation, with the parameter averaged over the belief. The family's other arguments are numbers."""
    if isinstance(belief, Known):
        return family.map(lambda node: graph.substitute([node], {parameter: belief.value})[0])
    if (
        isinstance(belief, Normal)
        and isinstance(family, Normal)
        and family.location is parameter
        and family.scale.known
    ):
        return Normal(belief.location, data(np.hypot(belief.scale.value, family.scale.value)))
    if isinstance(belief, Beta) and isinstance(family, Binomial) and family.p is parameter:
        return BetaBinomial(family.trials, belief.a, belief.b)
    if isinstance(belief, Gamma) and isinstance(family, Poisson):
        power = as_power(family.rate, parameter)
        if power and power[1] == 1:
            return NegativeBinomial(power[0] * belief.shape / belief.rate, belief.shape)
    return None
