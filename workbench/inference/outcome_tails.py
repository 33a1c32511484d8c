"""Whether a new outcome's moments exist.

An average over draws is always finite. The true one is not if, as a parameter moves far out or towards a bound,
the family's moment grows as fast as the posterior falls. A Weibull's mean does so as its shape nears 0.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy import special

from workbench.distributions import LogNormal, Weibull
from workbench.distributions.base import ABOVE_ALL, BELOW_ALL, Distribution
from workbench.distributions.mixture import Mixture
from workbench.distributions.truncated import Truncated
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.posterior import Cloud
from workbench.language.building import parameter_ranges
from workbench.language.model import Model

_STEP = 0.25
# The logs of how far a ray goes. Beside a bound other than 0, doubles run out sooner.
_NEAREST, _FARTHEST, _FARTHEST_BY_A_BOUND = -20.0, 80.0, 20.0
_TAME_ARGUMENT, _TAME_LOG = 1e70, 1e10
_LEVEL = 1e-3
_MOST_ELEMENTS = 50


def _log_moments(family: Distribution) -> Array:
    """The logs of the mean's size, of its square and of the mean square, on a first axis. Infinite if there is none."""
    if (lower := family.support()[0]) is not BELOW_ALL and family.support()[1] is not ABOVE_ALL:
        first = np.log(np.maximum(np.abs(lower.value), np.abs(family.support()[1].value)))
        second = 2 * first
    elif isinstance(family, Truncated):
        return _log_moments(family.inner)
    elif isinstance(family, Mixture):
        pairs = zip(family.weights, family.components, strict=True)
        shares = [(np.log(weight.value), _log_moments(part)) for weight, part in pairs]
        terms = (np.where(log > -np.inf, logs + log * np.array([[[1]], [[2]], [[1]]]), -np.inf) for log, logs in shares)
        return np.asarray(reduce(np.logaddexp, terms))
    elif isinstance(family, Weibull):
        # This family's moments and the next's overflow long before their arguments do.
        shape, scale = family.shape.value, np.log(family.scale.value)
        first, second = (order * scale + special.gammaln(1 + order / shape) for order in (1, 2))
    elif isinstance(family, LogNormal):
        first, second = (order * family.mu.value + (order * family.sigma.value) ** 2 / 2 for order in (1, 2))
    else:
        mean, variance = (np.where(np.isnan(each), np.inf, np.abs(each)) for each in family.moments())
        first, second = np.log(mean), np.log(variance + mean**2)
    return np.stack(np.broadcast_arrays(first, 2 * first, second)).reshape(3, -1, 1)


def _rays(centre: float, lower: float, upper: float) -> Iterator[tuple[Array, int]]:
    """Values at even steps of a log distance, and the sign with which a step changes the log of their spacing."""
    for side, bound in ((-1, lower), (1, upper)):
        if np.isinf(bound):
            yield centre + side * np.exp(np.arange(_NEAREST, _FARTHEST, _STEP)), 1
        else:
            logs = np.arange(0, _FARTHEST_BY_A_BOUND if bound else _FARTHEST, _STEP)
            yield bound + (centre - bound) * np.exp(-logs), -1


def _diverges(model: Model, family: Distribution, at: dict[Node, Array], moved: Node, spacing: int) -> Array:
    count, settled = len(at[moved]), model.settled(family, at)
    nudged = settled.map(lambda node: graph.data(node.value * (1 + 1e-9)))
    logs, beside = (np.broadcast_to(_log_moments(each), (3, count, 1))[..., 0] for each in (settled, nudged))
    # Rounding that lands an argument on a pole, as in 2 + exp(-50), proves nothing.
    sound = (logs == beside) | (np.abs(logs - beside) < _LEVEL * (1 + np.abs(logs)).clip(max=_TAME_LOG))
    sound &= (np.abs(logs) < _TAME_LOG) | np.isinf(logs)
    for sizes in (np.abs(node.value) for node in settled.nodes() if np.ndim(node.value) == 2):
        sound &= ((sizes == 0) | ((sizes > 1 / _TAME_ARGUMENT) & (sizes < _TAME_ARGUMENT))).all(axis=1)

    def heights(places: Array) -> Array:
        chosen = {**at, moved: at[moved][places]}
        return np.ravel(sum(model.numbers(model.structure.log_prior, model.structure.log_likelihood, at=chosen)))

    found = np.zeros(3, bool)
    for order, (along, usable) in enumerate(zip(logs, sound, strict=True)):
        reached = np.flatnonzero(np.logical_and.accumulate(usable))
        if len(absent := reached[along[reached] == np.inf]):
            found[order] = heights(absent[:1])[0] > -np.inf
        elif len(reached) > 1 and (growth := along[reached[-1]] - along[reached[-2]]) > _LEVEL:
            near, far = np.broadcast_to(heights(reached[-2:]), 2)
            found[order] = growth + far - near + spacing * _STEP > -_LEVEL * _STEP
    return found


def outcome_moments(model: Model, family: Distribution, cloud: Cloud) -> tuple[int, int]:
    """How many moments, up to 2, the outcome may have; and how many the family's mean may have."""
    used, ranges, lost = graph.variables_in(family.nodes()), parameter_ranges(model), np.zeros(3, bool)
    start = cloud.at(np.array([cloud.weights.argmax()])).values
    for node in (each.node for each in model.structure.parameters if each.node in used):
        for element in range(graph.size(node) if graph.size(node) <= _MOST_ELEMENTS else 0):
            for values, spacing in _rays(start[node][0, element], *ranges[node]):
                moved = np.repeat(start[node], len(values), axis=0)
                moved[:, element] = values
                with np.errstate(all="ignore"):
                    lost |= _diverges(model, family, {**start, node: moved}, node, spacing)
    return (0, 0) if lost[0] else (2 - int(lost[1:].any()), 2 - int(lost[1]))
