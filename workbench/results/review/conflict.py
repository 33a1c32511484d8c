"""How far the data lie from a prior, in standard deviations of the prior and the data's estimate combined.

There are two estimates, and each errs on the low side. One suits a prior that the data can move, and the other a prior
that is too tight or too bounded to move.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from workbench.distributions import Dirichlet, Flat, Uniform
from workbench.distributions.base import REAL, Distribution, Domain
from workbench.distributions.ordered import Ordered
from workbench.distributions.truncated import Truncated
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.posterior import Cloud, Posterior
from workbench.inference.priors import informed
from workbench.language.model import Parameter, Structure

_POINTS, _MOST_NUMBERS, _ROW_BUDGET = 4000, 400_000, 200_000
_MOST_SHIFTED, _MOST_STEPS = 12, 30
_FALSE_ALARMS = 0.01


@dataclass(frozen=True)
class Conflict:
    parameter: Parameter
    element: str
    distance: float
    """Positive where the data lie above the prior."""


def top_level(structure: Structure) -> list[Parameter]:
    """The parameters whose priors are beliefs about them. The members of a population have a model instead."""
    return [
        each
        for each in structure.parameters
        if each.node in informed(structure)
        and (each.node.length is None or not any(node.varies for node in each.prior.nodes()))
    ]


def natural_range(structure: Structure, parameter: Parameter) -> Domain:
    domains = (each.domain for each in structure.straights if each.parameter is parameter.node)
    return max(domains, key=lambda domain: (domain.low, -domain.high), default=REAL)


def conflicts(posterior: Posterior, job: Job) -> list[Conflict]:
    """The worst first."""
    judged = [each for each in top_level(posterior.structure) if each.prior.proper]
    count = sum(graph.size(each.node) for each in judged)
    if not count:
        return []
    cloud = posterior.cloud(int(np.clip(_MOST_NUMBERS // count, 200, _POINTS)))
    worth, cloud = posterior.worth(cloud), cloud.evened()
    found, stiff = {}, []
    for parameter in judged:
        job.check()
        distances, variances = _by_scores(posterior, parameter, cloud, worth)
        found[parameter] = distances
        if not isinstance(parameter.prior, Dirichlet | Ordered) and not parameter.prior.atoms():
            places = np.flatnonzero((variances > 0.5) | isinstance(parameter.prior, Uniform | Truncated))
            stiff += [(parameter, int(place)) for place in places]
    few = cloud.at(_spread(len(cloud.weights), int(np.clip(_ROW_BUDGET // posterior.structure.rows_used, 8, 100))))
    for parameter, place in sorted(stiff, key=lambda each: -abs(found[each[0]][each[1]]))[:_MOST_SHIFTED]:
        found[parameter][place] = max(
            found[parameter][place], _by_shifts(posterior, parameter, place, few, job), key=abs
        )
    limit = -special.ndtri(_FALSE_ALARMS / 2 / count)
    clashes = (
        Conflict(parameter, parameter.element_names[place], float(distances[place]))
        for parameter, distances in found.items()
        for place in np.flatnonzero(np.abs(distances) > limit)
    )
    return sorted(clashes, key=lambda each: -abs(each.distance))


def _spread(total: int, count: int) -> Array:
    return ((np.arange(count) + 0.5) / count * total).astype(int)


def _by_scores(posterior: Posterior, parameter: Parameter, cloud: Cloud, worth: float) -> tuple[Array, Array]:
    """Where the prior is a standard normal, a posterior of mean m and variance v puts the data at m / sqrt(1 - v)."""
    written = parameter.prior
    written = written.shares(graph.size(parameter.node)) if isinstance(written, Dirichlet) else written
    # Any one of sorted values, picked at random, has the distribution from which they were drawn.
    written = written.inner if isinstance(written, Ordered) else written
    prior, values = posterior.model.settled(written, cloud.values), cloud.values[parameter.node]
    chances = prior.cdf(values)
    for atom, weight in prior.atoms():
        chances = chances - (values == atom.value) * weight.value / 2
    scores = special.ndtri(np.clip(chances, 1e-16, 1 - 1e-16))
    mean, variance = scores.mean(axis=0), scores.var(axis=0)
    size = np.maximum(np.abs(mean) - 2 * np.sqrt(variance / worth), 0)
    narrowing = np.maximum(np.maximum(1 - variance, 0) + 2 * variance * math.sqrt(2 / worth), 0.1)
    typical = posterior.model.settled(written, {node: np.median(each, axis=0) for node, each in cloud.values.items()})
    return np.nan_to_num(np.sign(mean) * size / np.sqrt(narrowing)) * _thins_out(typical, mean > 0), variance


def _thins_out(prior: Distribution, upwards: Array) -> Array:
    """A vague prior, such as HalfNormal(1000), has little of its mass near 0, yet it does not doubt such values."""
    edge, middle = prior.quantile(np.where(upwards, 0.999, 0.001)), prior.quantile(np.full(len(upwards), 0.5))
    return np.asarray((prior.density(edge) < 0.5 * prior.density(middle)) | bool(prior.atoms()))


def _by_shifts(posterior: Posterior, parameter: Parameter, place: int, cloud: Cloud, job: Job) -> float:
    """Moving the prior to the data would raise the log evidence by half the squared distance.

    By Jensen's inequality that is at least the mean gain in log likelihood from moving the draws as far.
    """
    structure, model, values = posterior.structure, posterior.model, cloud.values[parameter.node]
    children = (
        each.log_prior for each in structure.parameters if parameter.node in graph.variables_in(each.prior.nodes())
    )
    rest = f.add_all([structure.log_likelihood, *children])
    domain = natural_range(structure, parameter)
    low, high = (float(np.median(end)) for end in model.numbers(*parameter.prior.support(), at=cloud.values))
    if isinstance(parameter.prior, Uniform | Truncated | Flat):
        # These limits are the user's own, and the data may lie beyond them.
        low, high = domain.low, domain.high
    own = values[:, place]
    free = (
        special.logit((own - low) / (high - low)) if high < math.inf else np.log(own - low) if low > -math.inf else own
    )

    def height(shift: float) -> float:
        job.check()
        moved, to = values.copy(), free + shift
        moved[:, place] = (
            low + (high - low) * special.expit(to) if high < math.inf else low + np.exp(to) if low > -math.inf else to
        )
        return float(
            np.nan_to_num(model.numbers(rest, at=cloud.values | {parameter.node: moved})[0].mean(), nan=-np.inf)
        )

    start, step = height(0.0), float(free.std()) / 2
    best, shift = max((height(each), each) for each in (step, -step))
    for _ in range(_MOST_STEPS if best > start else 0):
        if (further := height(shift := 1.5 * shift)) <= best:
            break
        best = further
    return math.copysign(math.sqrt(2 * (best - start)), shift) if best > start else 0.0
