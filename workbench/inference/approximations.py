"""Rough versions of a posterior, to lay beside the real one: a coarse grid, and the normal curve at the mode."""

from dataclasses import dataclass

import numpy as np

from workbench.errors import InputError
from workbench.expressions import graph
from workbench.expressions.differentiate import gradient
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.language.model import Model, Structure, once_per_structure

MOST_UNKNOWNS = 100
_MOST_CELLS = 2_000_000
_NEWTON_STEPS = 12
# In units of each unknown's posterior spread.
_STEP = 1e-3
_NO_CURVATURE = "The posterior has no smooth, rounded peak inside its range."


def on_a_grid(marginal: Marginal, low: float, high: float, count: int) -> tuple[Array, Array]:
    """Evenly spaced points and their heights, scaled so that the area under the joined-up points is 1."""
    x = np.linspace(low, high, count)
    with np.errstate(all="ignore"):
        heights = marginal.log_density(x)
        if np.isposinf(heights).any():
            # A pole at a bound would take all the weight, so the points go to the middles of their cells.
            x = low + (np.arange(count) + 0.5) * (high - low) / count
            heights = marginal.log_density(x)
        y = np.nan_to_num(np.exp(heights - np.nanmax(heights)))
    if not y.any():
        raise InputError("Every point of this grid has probability zero. Use more points.")
    return x, y / ((y[1:] + y[:-1]).sum() / 2 * (x[1] - x[0]))


@once_per_structure
def _slopes(structure: Structure) -> list[Node]:
    return list(gradient(structure.log_likelihood + structure.log_prior, [each.node for each in structure.parameters]))


def _by_parameter(structure: Structure, points: Array) -> dict[Node, Array]:
    nodes = [each.node for each in structure.parameters]
    return dict(zip(nodes, np.split(points, np.cumsum([*map(graph.size, nodes)])[:-1], axis=1), strict=True))


def _side_by_side(structure: Structure, values: list[Array], count: int) -> Array:
    sizes = (graph.size(each.node) for each in structure.parameters)
    return np.hstack([np.broadcast_to(each, (count, size)) for each, size in zip(values, sizes, strict=True)])


def _gradients(model: Model, points: Array) -> Array:
    """NaN at a point outside the priors' ranges."""
    structure, found = model.structure, []
    ends = [each.smooth_prior.support() for each in structure.parameters]
    for some in np.array_split(points, min(len(points), 1 + len(points) * structure.rows_used // _MOST_CELLS)):
        at = _by_parameter(structure, some)
        slopes, lower, upper = (
            _side_by_side(structure, model.numbers(*nodes, at=at), len(some))
            for nodes in (_slopes(structure), *zip(*ends, strict=True))
        )
        found.append(np.where((lower < some) & (some < upper), slopes, np.nan))
    return np.vstack(found)


def _slope_and_bend(model: Model, point: Array, spread: Array, step: float) -> tuple[Array, Array]:
    """The gradient and minus the Hessian, in units of the spreads."""
    moves = np.diag((point + step * spread) - point)
    found = _gradients(model, np.vstack([point, point + moves, point - moves])) * spread
    above, below = np.split(found[1:], 2)
    bend = (below - above) / (2 * np.diag(moves) / spread)[:, None]
    bend = (bend + bend.T) / 2
    if not np.isfinite(found).all() or not np.isfinite(bend).all() or np.linalg.eigvalsh(bend)[0] < 1e-6:
        raise InputError(_NO_CURVATURE)
    return found[0], bend


@dataclass(frozen=True, eq=False)
class NormalApproximation:
    """Centred on the joint mode, on the scale that the user wrote, with the curvature there as its precision."""

    model: Model
    mode: Array
    spread: Array
    bend: Array

    @classmethod
    def of(cls, posterior: Posterior) -> NormalApproximation:
        """Where there is none, `InputError` says why."""
        model, structure = posterior.model, posterior.structure
        if not 0 < structure.dimension <= MOST_UNKNOWNS:
            raise InputError(f"It is worked out for models of 1 to {MOST_UNKNOWNS} unknowns.")
        if any(each.prior.atoms() or each.prior.name == "Dirichlet" for each in structure.parameters):
            raise InputError("Single values, or shares that add up to 1, have no curvature to match.")
        if posterior.mode.values is None and not posterior.mode.pending:
            raise InputError(posterior.mode.reason)
        marginals = [posterior.marginal(name) for each in structure.parameters for name in each.element_names]
        spread, point = np.array([(each.width, each.median) for each in marginals]).T
        if known := posterior.mode.values:
            point = np.concatenate([np.ravel(known[each.node]) for each in structure.parameters])
        with np.errstate(all="ignore"):
            # In a drag the mode is not known yet, and Newton's method finds it from the medians.
            for _ in range(_NEWTON_STEPS):
                slope, bend = _slope_and_bend(model, point, spread, _STEP)
                move = np.linalg.solve(bend, slope)
                if slope @ move < 1e-8:
                    # Across a kink the differences depend on the step.
                    wider = _slope_and_bend(model, point, spread, 3 * _STEP)[1]
                    if np.allclose(np.diag(wider), np.diag(bend), rtol=0.02):
                        return cls(model, point, spread, bend)
                    break
                point = point + spread * move / max(1.0, float(np.sqrt(slope @ move)))
        raise InputError(_NO_CURVATURE)

    def mean_and_sd(self, name: str) -> tuple[float, float]:
        """A derived quantity is taken to be linear near the mode: the delta method."""
        structure, moves = self.model.structure, np.diag((self.mode + _STEP * self.spread) - self.mode)
        quantity, place = structure.elements[name]
        points = np.vstack([self.mode, self.mode + moves, self.mode - moves])
        (values,) = self.model.numbers(graph.element(quantity.node, place), at=_by_parameter(structure, points))
        values = np.broadcast_to(values, (len(points), 1))[:, 0]
        above, below = np.split(values[1:], 2)
        slope = (above - below) / (2 * np.diag(moves) / self.spread)
        variance = float(slope @ np.linalg.solve(self.bend, slope))
        if not 0 < variance < np.inf:
            raise InputError("This quantity does not change smoothly near the mode.")
        return float(values[0]), variance**0.5
