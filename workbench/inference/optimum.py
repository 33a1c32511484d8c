"""The joint mode and the maximum-likelihood estimate of a model with several parameters."""

import numpy as np

from workbench.distributions.base import ABOVE_ALL, BELOW_ALL
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.attempt import has_jumps
from workbench.inference.chains import Chains
from workbench.inference.density import JACOBIAN, PRIOR, Density
from workbench.inference.existence import unidentified
from workbench.inference.job import Job
from workbench.inference.metric import MOST_DENSE, Metric
from workbench.inference.peaks import climb, curvature
from workbench.inference.posterior import NO_BEST_FIT, NO_SINGLE_MODE, Estimate
from workbench.inference.spreads import collapsed
from workbench.language.coordinates import location_scale
from workbench.language.model import Model
from workbench.language.syntax import quoted

# A free coordinate this far out puts a bounded parameter on its bound, for all purposes.
_ON_A_BOUND = 12.0
_POLISHING_WORK = 2e9
_POLE = "There is no joint mode: the density is infinite at a bound."


def joint_mode(chains: Chains) -> Estimate:
    if spread := _collapsing_spread(chains.density):
        return Estimate(
            None, f"There is no joint mode: the density grows without limit as the spread of {spread} shrinks to 0."
        )
    density = chains.density.changed({JACOBIAN: 0.0})
    if _has_pole(density, chains):
        return Estimate(None, _POLE)
    return _top(density, chains, NO_SINGLE_MODE, _POLE)


def maximum_likelihood(chains: Chains) -> Estimate:
    model: Model = chains.density.model
    in_likelihood = graph.variables_in([model.structure.log_likelihood])
    if len(in_likelihood) < len(model.structure.parameters) or model.structure.dimension > MOST_DENSE:
        return Estimate(None, NO_BEST_FIT)
    if unidentified(model, chains):
        return Estimate(None, NO_BEST_FIT)
    return _top(chains.density.changed({JACOBIAN: 0.0, PRIOR: 0.0}), chains, NO_BEST_FIT, NO_BEST_FIT)


def _collapsing_spread(density: Density) -> str | None:
    """The name of members whose prior density has no limit when they all equal their location."""
    model, space = density.model, density.space
    for members in model.structure.parameters:
        shape = location_scale(members.prior)
        if shape is None:
            continue
        for parent, place in zip(model.structure.parameters, space.places(), strict=True):
            if parent.node not in graph.variables_in([shape.scale]):
                continue
            points = np.zeros((4, space.dimension))
            points[:, place] = np.array([[-30.0], [-60.0], [30.0], [60.0]])
            at = density.parameters(points, list(graph.variables_in([shape.scale, parent.log_prior])))
            scale, own = model.numbers(shape.scale, parent.log_prior, at=at)
            with np.errstate(all="ignore"):
                heights = (
                    own - np.log(np.broadcast_to(scale, (4, graph.size(members.node)))).sum(axis=1, keepdims=True)
                )[:, 0]
            if not _is_observed_spread(model, parent.node) and (
                heights[1] > heights[0] + 1 or heights[3] > heights[2] + 1
            ):
                return quoted(members.name)
    return None


def _is_observed_spread(model: Model, parameter: graph.Node) -> bool:
    """If the data's own spread shrinks too, the likelihood stops the density from growing."""
    return parameter in graph.variables_in([model.structure.log_likelihood])


def _has_pole(density: Density, chains: Chains) -> bool:
    """Whether, from some of the draws, the density still rises as a parameter comes very close to a bound."""
    space, some = density.space, chains.points[0, :: -(-chains.points.shape[1] // (20 if density.work < 1e6 else 2))]
    for parameter, place in zip(density.model.structure.parameters, space.places(), strict=True):
        lower, upper = space.supports[parameter]
        for side, bounded in ((-1, lower is not BELOW_ALL), (1, upper is not ABOVE_ALL)):
            if bounded and parameter.prior.name not in ("Ordered", "Dirichlet"):
                points = some.copy()
                points[:, place] = 100 * side
                found = density.function(points)
                if (np.isfinite(found[:, -1:]) & (side * found[:, place] > 1e-6)).any():
                    return True
    return False


def _polished(density: Density, metric: Metric, point: Array) -> Array:
    """Limited memory stalls where several kinks meet. Full BFGS does not (Lewis and Overton 2013)."""
    matrix, inverse = metric.matrix(), 0.01 * np.eye(len(point))
    # Exactly on a kink no direction looks uphill, so it starts a little way off.
    point = point + matrix @ np.random.default_rng(0).normal(0, 0.01, len(point))
    found = density.function(point[None])[0]
    for _ in range(min(100 * len(point), int(_POLISHING_WORK / (density.work + 20 * matrix.size)))):
        slope = found[:-1] @ matrix
        direction = inverse @ slope
        rise, move = slope @ direction, matrix @ direction
        short, long, length = 0.0, np.inf, 1.0
        for _ in range(30 if rise > 1e-12 else 0):
            trial = density.function((point + length * move)[None])[0]
            if not found[-1] + 1e-4 * length * rise <= trial[-1] < np.inf:
                long = length
            elif trial[:-1] @ move > 0.5 * rise:
                short = length
            else:
                break
            length = 2 * length if long == np.inf else (short + long) / 2
        else:
            break
        step, change = length * direction, slope - trial[:-1] @ matrix
        turned, overlap = inverse @ change, step @ change
        half = np.outer(step, 0.5 * (1 + change @ turned / overlap) * step - turned) / overlap
        point, found, inverse = point + length * move, trial, inverse + half + half.T
    return point


def _has_kinks(density: Density) -> bool:
    nodes = graph.walk([density.space.log_likelihood, density.space.log_prior], lambda node: node.varies)
    return any(node.varies and node.operation in ("abs", "min", "max") for node in nodes)


def _top(density: Density, chains: Chains, reason: str, at_pole: str) -> Estimate:
    peaks, metric, job = chains.start.peaks, chains.metric, Job()
    if has_jumps(density.model.structure):
        return Estimate(None, reason)
    starts = np.array([peak.point for peak in peaks])
    points, heights = climb(density, metric, starts, job, 500, 1e-13)
    kinked = _has_kinks(density)
    if kinked and points.shape[1] <= MOST_DENSE and np.isfinite(heights).all():
        with np.errstate(all="ignore"):
            polished = np.array([_polished(density, metric, point) for point in points])
        polished, reached = climb(density, metric, polished, job, 500, 1e-13)
        points, heights = np.where((reached > heights)[:, None], polished, points), np.fmax(reached, heights)
    # A second climb that still gains shows that there is no top.
    points, again = climb(density, metric, points, job, 500, 1e-13)
    best = int(np.nan_to_num(again, nan=-np.inf).argmax())
    point, tied = points[best], np.abs(again - again[best]) < 1e-6
    if not again[best] - heights[best] < 1e-4 or not np.abs(point).max() < 1e100 or not abs(again[best]) < 1e200:
        return Estimate(None, reason)
    if np.abs(metric.whiten(points[tied] - point)).max() > 0.1 or collapsed(
        density, point, 0.0 if peaks[0].settled else 1e-4
    ):
        return Estimate(None, reason)

    slope = (
        np.abs(metric.moves(np.eye(len(point))) @ density.function(point[None])[0, :-1])
        if density.model.structure.guards
        else 0
    )
    if not kinked and np.max(slope) > 1e-2:
        # The climb stopped where it met a wall, which need not be the wall's highest point.
        return Estimate(None, "The highest point lies on the edge of what the model allows, and was not located.")

    # Whether each coordinate has moved towards a bound, as against towards infinity.
    bounded = np.zeros(len(point), dtype=bool)
    for parameter, place in zip(density.model.structure.parameters, density.space.places(), strict=True):
        lower, upper = density.space.supports[parameter]
        bounded[place] = np.where(point[place] < starts[best, place], lower is not BELOW_ALL, upper is not ABOVE_ALL)
        if upper is ABOVE_ALL and lower is not BELOW_ALL and (point - starts[best])[place].max() > _ON_A_BOUND:
            return Estimate(None, reason)
    # On a bound the density has stopped changing, unless it has a pole there and the climb ran out of numbers.
    if (bounded & (np.abs(point) > 300)).any():
        return Estimate(None, at_pole)
    if len(point) <= MOST_DENSE and (bend := curvature(density, point, metric.matrix(), 0.01)) is not None:
        # Differences across kinks do not make a true Hessian, so there a negative value is no sign of a saddle.
        values = np.linalg.eigvalsh(bend)
        level = int(((np.abs(values) if kinked else values) < 1e-7).sum())
        if level > (bounded & (np.abs(point - starts[best]) > _ON_A_BOUND)).sum():
            return Estimate(None, reason)
    return Estimate(density.parameters(point))
