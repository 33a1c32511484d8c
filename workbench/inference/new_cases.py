"""Predictions at new rows: the average outcome there, one new case, and the next several together."""

from dataclasses import replace

import numpy as np

from workbench.distributions import (
    BetaBinomial,
    Binomial,
    Cauchy,
    Exponential,
    Gamma,
    LogNormal,
    NegativeBinomial,
    Normal,
    Poisson,
    StudentT,
)
from workbench.distributions.base import Distribution
from workbench.distributions.categorical import Classes
from workbench.distributions.location_scale import LocationScale
from workbench.errors import InputError
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.draws import Draws
from workbench.inference.marginals import Certain, Marginal
from workbench.inference.outcome_tails import outcome_moments
from workbench.inference.posterior import Cloud, Posterior
from workbench.inference.prediction import Averaged, predictive, predictive_sketch
from workbench.language.model import Model, Observation
from workbench.language.new_rows import NewRows

_POINTS = 16_000
_QUICK_POINTS = 2000
_LEAST_NEWCOMERS = 8000
_MOST_SIMULATED = 2_000_000
MOST_SIMULATED_CASES = 2000
# A formula may leave its argument's range at this share of the points, which are then left out.
_NEGLIGIBLE = 0.002


def with_newcomers(model: Model, rows: NewRows, cloud: Cloud, typical: bool = False) -> Cloud:
    """With each new level drawn from its population, or if `typical`, put at its middle.

    The cloud may be the posterior's or the prior's. Raises `InputError` if the model does not hold at these rows.
    """
    values = dict(cloud.values)
    for number, (variable, population) in enumerate(rows.newcomers):
        shape, settled = (len(cloud.weights), graph.size(variable)), model.settled(population, values)
        with np.errstate(all="ignore"):
            drawn = settled.quantile(0.5) if typical else settled.draw(np.random.default_rng([1, number]), shape)
        values[variable] = np.broadcast_to(drawn, shape)
    sound = np.ones(len(cloud.weights), bool)
    for requirement in rows.requirements:
        sound &= np.atleast_1d(model.numbers(requirement.condition, at=values)[0]).all(axis=-1)
        if cloud.weights[~sound].sum() > _NEGLIGIBLE * cloud.weights.sum():
            raise InputError(f"The model does not hold at these values: {requirement.rule}, and there it may not be.")
    return Cloud(values, cloud.weights) if sound.all() else Cloud(values, cloud.weights).at(sound)


def averages(model: Model, rows: NewRows, cloud: Cloud) -> Array:
    """The mean outcome as (point, row), from a cloud with the newcomers. For trials it is the share of successes."""
    family = rows.distribution
    if isinstance(family, LocationScale | Binomial):
        # The centre stands for the average even where tails are too heavy for a mean.
        (found,) = model.numbers(family.p if isinstance(family, Binomial) else family.location, at=cloud.values)
    else:
        family = replace(family, trials=graph.constant(1)) if isinstance(family, BetaBinomial) else family
        with np.errstate(all="ignore"):
            found = model.settled(family, cloud.values).moments()[0]
    return np.broadcast_to(found, (len(cloud.weights), rows.count))


def cases(model: Model, rows: NewRows, cloud: Cloud, repeats: int) -> Array:
    """Simulated outcomes as (repeat, point, row). Rows share their noise where they can, which keeps a band smooth."""
    family, shape = rows.distribution, (repeats, len(cloud.weights), rows.count)
    shared = isinstance(family, LocationScale | LogNormal) and not (isinstance(family, StudentT) and family.df.length)
    try:
        with np.errstate(all="ignore"):
            settled = model.settled(family, cloud.values)
            return np.broadcast_to(settled.draw(np.random.default_rng(0), (*shape[:2], 1) if shared else shape), shape)
    except ValueError:
        raise InputError("The outcome could be larger here than numbers can hold. Use narrower priors.") from None


def _points(posterior: Posterior, rows: NewRows, most: int) -> tuple[Cloud, float]:
    """And the number of independent draws that they are worth."""
    cloud = posterior.cloud(most)
    worth = posterior.worth(cloud)
    if rows.newcomers:
        cloud = cloud.at(
            np.tile(np.arange(len(cloud.weights)), max(1, min(most, _LEAST_NEWCOMERS) // len(cloud.weights)))
        )
        worth = worth if posterior.structure.parameters else len(cloud.weights)
    return with_newcomers(posterior.model, rows, cloud), worth


def _draws(values: Array, cloud: Cloud, worth: float, finite: int = 2) -> Marginal:
    """With fewer than two `finite` moments, the draws are not asked which exist."""
    weights = np.broadcast_to(cloud.weights, values.shape).ravel() if np.ptp(cloud.weights) else None
    if not np.ptp(values):
        return Certain(float(values.flat[0]))
    return Draws(values, weights, effective_size=lambda: worth, finite_moments=finite if finite < 2 else None)


def average_at(posterior: Posterior, rows: NewRows, quick: bool = False) -> Marginal | None:
    """At the first row. None where the outcome has no mean."""
    cloud, worth = _points(posterior, rows, _QUICK_POINTS if quick else _POINTS)
    values = averages(posterior.model, rows, cloud)[:, 0]
    single = rows.distribution.map(lambda node: graph.element(node, 0), rows_only=True)
    finite = 2 if quick or isinstance(single, LocationScale) else outcome_moments(posterior.model, single, cloud)[1]
    return _draws(values, cloud, worth, finite) if np.isfinite(values).all() else None


def is_totalled(family: Distribution) -> bool:
    """Whether several cases are told by their total, and not by their average."""
    return family.discrete and not isinstance(family, Classes)


def _together(family: Distribution, count: int) -> Distribution | None:
    """The total or the average of several cases, where that has a family. For a binomial they are trials."""
    match family:
        case Binomial():
            return Binomial(graph.constant(count), family.p)
        case Poisson():
            return Poisson(family.rate * count)
        case NegativeBinomial():
            return NegativeBinomial(family.mean * count, family.dispersion * count)
        case Normal():
            return Normal(family.location, family.scale * count**-0.5)
        case Exponential():
            return Gamma(graph.constant(count), family.rate * count)
        case Gamma():
            return Gamma(family.shape * count, family.rate * count)
    return family if count == 1 or isinstance(family, Cauchy) else None


def next_at(
    posterior: Posterior, observation: Observation, rows: NewRows, count: int | None = None, quick: bool = False
) -> Marginal:
    """One new case at the first row; or the next `count` together. `quick` is for a frame of a drag."""
    single = rows.distribution.map(lambda node: graph.element(node, 0), rows_only=True)
    family = single if count is None else _together(single, count)
    most = _QUICK_POINTS if quick else _POINTS
    if family is None:
        assert count is not None
        return _simulated_together(posterior, rows, single, count, most)
    new = replace(observation, distribution=family)
    if not rows.newcomers and not any(each.condition.varies for each in rows.requirements):
        for requirement in rows.requirements:
            requirement.check(posterior.model.settings)
        found = predictive_sketch(posterior, new, False) if quick else predictive(posterior, new)
        if isinstance(found, Averaged) and (posterior.structure.dimension > 1 or posterior.is_random):
            found.error = found.width / posterior.worth(found.cloud) ** 0.5
        if found:
            return found
    cloud, worth = _points(posterior, rows, most)
    if quick:
        return _draws(
            cases(posterior.model, replace(rows, distribution=family, count=1), cloud, 4)[..., 0], cloud, worth
        )
    found = predictive(posterior, new, cloud)
    assert found is not None
    found.error = found.width / worth**0.5
    return found


def _simulated_together(posterior: Posterior, rows: NewRows, family: Distribution, count: int, most: int) -> Marginal:
    if count > MOST_SIMULATED_CASES:
        raise InputError(
            f"Each {family.name} case has to be simulated, so ask about {MOST_SIMULATED_CASES:,} or fewer."
        )
    most = min(most, _MOST_SIMULATED * most // _POINTS // count)
    cloud, worth = _points(posterior, rows, most)
    if len(cloud.weights) == 1:
        cloud, worth = cloud.at(np.zeros(most, np.intp)), most
    drawn = cases(posterior.model, replace(rows, distribution=family, count=1), cloud, count)[..., 0]
    finite = outcome_moments(posterior.model, family, cloud)[0]
    return _draws(drawn.sum(axis=0) if is_totalled(family) else drawn.mean(axis=0), cloud, worth, finite)
