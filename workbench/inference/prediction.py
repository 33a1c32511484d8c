"""What a new observation may be, before and after the data."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.distributions import Multinomial
from workbench.distributions.base import ABOVE_ALL, Distribution
from workbench.distributions.search import search_quantile
from workbench.distributions.truncated import Censored, Truncated
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.expressions.rows import take
from workbench.inference.draws import Draws
from workbench.inference.marginals import Marginal, marginal_of, weighted_moments
from workbench.inference.outcome_tails import outcome_moments
from workbench.inference.posterior import Cloud, Posterior
from workbench.inference.priors import draw_priors
from workbench.language.model import Model, Observation

_MOST_ROWS = 64
_SIMULATED = 8000
_MOST_INTEGRALS = 400


def uncensored(observation: Observation) -> Observation:
    distribution = observation.distribution
    return replace(observation, distribution=distribution.inner) if isinstance(distribution, Censored) else observation


def has_predictors(observation: Observation) -> bool:
    """Whether the distribution differs from row to row."""
    lengths: list[int | None] = []

    def note(node: graph.Node) -> graph.Node:
        lengths.append(node.length)
        return node

    uncensored(observation).distribution.map(note, rows_only=True)
    return any(length is not None for length in lengths)


class Averaged(Marginal):
    """A family's distribution, averaged over weighted values of its arguments."""

    def __init__(self, model: Model, family: Distribution, cloud: Cloud, finite_moments: int = 2) -> None:
        self._model, self._family, self.cloud, self._finite = model, family, cloud, finite_moments
        kept = cloud.weights > 1e-13 * cloud.weights.sum()
        self._each = model.settled(family, {node: values[kept] for node, values in cloud.values.items()})
        self._weights = cloud.weights[kept] / cloud.weights[kept].sum()
        self.discrete = family.discrete

    def _average(self, values: Array, shape: tuple[int, ...]) -> Array:
        each = np.broadcast_to(np.nan_to_num(values), (len(self._weights), int(np.prod(shape))))
        return np.asarray(self._weights @ each).reshape(shape)

    def cdf(self, x: Any) -> Array:
        return self._average(self._each.cdf(np.ravel(x)), np.shape(x))

    def density(self, x: Any) -> Array:
        return self._average(self._each.density(np.ravel(x)), np.shape(x))

    def quantile(self, probability: Any) -> Array:
        lower, upper = (end.value for end in self._each.support())
        resolution = 0.0 if self.discrete or lower.min() > -np.inf else 1e-7 * (self.sd or 0.0)
        return search_quantile(self.cdf, probability, lower.min(), upper.max(), self.discrete, 1, resolution)

    @cached_property
    def moments(self) -> tuple[float | None, float | None]:
        values, weights = self.cloud.values, self.cloud.weights
        if isinstance(self._family, Truncated) and not np.ptp(weights):
            # Each draw's moments are an integral of their own.
            some = slice(None, None, -(-len(weights) // _MOST_INTEGRALS))
            values, weights = {node: each[some] for node, each in values.items()}, weights[some]
        with np.errstate(all="ignore"):
            found = self._model.settled(self._family, values).moments()
        means, variances = (np.broadcast_to(each, (len(weights), 1))[:, 0] for each in found)
        mean, sd = weighted_moments(means, weights, variances)
        finite = self._finite and min(self._finite, outcome_moments(self._model, self._family, self.cloud)[0])
        if not np.ptp(weights) and self._family.support()[1] is ABOVE_ALL:
            # These are draws, whose averages are finite even where the moment is not. Their tails tell.
            of_means, of_variances = Draws(means), Draws(variances)
            finite = min(finite, (of_means.mean is not None) + (None not in (of_means.sd, of_variances.mean)))
        return mean if finite > 0 else None, sd if finite > 1 else None


def predictive(posterior: Posterior, observation: Observation, cloud: Cloud | None = None) -> Marginal | None:
    """A new observation, as accurately as it can be had, or else over `cloud`; None if it depends on predictors."""
    observation = uncensored(observation)
    if has_predictors(observation) or isinstance(observation.distribution, Multinomial):
        return None
    if cloud is None and (closed := posterior.closed_predictive(observation, before=False)):
        return marginal_of(closed)
    finite = 2
    if posterior.structure.dimension > 1 and not observation.distribution.discrete:
        # Draws cannot show that a moment is infinite, but a parameter without that moment is a sure sign.
        used = graph.variables_in(observation.distribution.nodes())
        names = [
            name for each in posterior.structure.parameters if each.node in used for name in each.element_names[:20]
        ]
        finite = min(
            (sum(moment is not None for moment in posterior.marginal(name).moments) for name in names), default=2
        )
    return Averaged(posterior.model, observation.distribution, cloud or posterior.rule(), finite)


def predictive_sketch(posterior: Posterior, observation: Observation, before: bool) -> Marginal | None:
    """New observations at rows like the data's, good enough to draw. None where there is no such distribution."""
    observation, model = uncensored(observation), posterior.model
    family, rows = observation.distribution, 1
    if isinstance(family, Multinomial):
        return None
    if has_predictors(observation):
        if not len(observation.rows):
            return None
        rows = min(len(observation.rows), _MOST_ROWS)
        # Rows spread evenly over the outcome's range stand in best for all of them.
        chosen = graph.remember(("sketch rows", observation.values), lambda: _spread_rows(observation, rows))
        family = family.map(lambda node: take(node, chosen), rows_only=True)
    elif closed := posterior.closed_predictive(observation, before):
        return marginal_of(closed)

    count = min(_SIMULATED // rows, max(50, 500_000 // max(posterior.structure.dimension, 1)))
    if before:
        drawn = draw_priors(model, family.nodes(), count)
        cloud = None if drawn is None else Cloud(drawn, np.ones(count))
    else:
        cloud = posterior.cloud(count)
    return _simulated(model, family, cloud, rows) if cloud else None


def _spread_rows(observation: Observation, count: int) -> graph.Node:
    order = np.argsort(observation.values.value, kind="stable")
    return graph.index(order[((np.arange(count) + 0.5) / count * len(order)).astype(int)])


def _simulated(model: Model, family: Distribution, cloud: Cloud, rows: int) -> Marginal | None:
    repeats = max(1, _SIMULATED // (len(cloud.weights) * rows))
    shape = (repeats, len(cloud.weights), rows)
    try:
        with np.errstate(all="ignore"):
            values = np.broadcast_to(model.settled(family, cloud.values).draw(np.random.default_rng(0), shape), shape)
    except ValueError:
        # A vague prior drew an argument beyond what NumPy's generators take.
        return None
    usable, weights = np.isfinite(values), np.broadcast_to(cloud.weights[:, None], shape)
    if not weights[usable].sum() > 0:
        return None
    lower, upper = (
        float(end.value) if end.operation == "constant" else sign * np.inf
        for end, sign in zip(family.support(), (-1, 1), strict=True)
    )
    return Draws(values[usable], weights[usable] if np.ptp(cloud.weights) else None, (lower, upper))
