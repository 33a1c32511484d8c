"""What a run of MCMC leaves behind, and how well its chains mixed."""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.rows import narrowed
from workbench.inference.density import Density
from workbench.inference.engine import kernels
from workbench.inference.metric import Metric
from workbench.inference.start import Start
from workbench.inference.statistics import DIVERGENT, MOST_DEPTH, STEPS
from workbench.language.model import Quantity

_NUMBERS_AT_ONCE = 100_000
_SHORT_VECTOR = 200
_MOST_KEPT = 500_000
# Past this many quantities, only those that a quick first look finds worst get the full diagnostics at once.
_MOST_DIAGNOSED = 100


@dataclass(frozen=True)
class Mixing:
    ess_bulk: float
    ess_tail: float
    ess_mean: float
    rhat: float
    """NaN for a quantity that never changes."""


@dataclass(frozen=True, eq=False)
class Chains:
    """Arrays run over (chain, iteration, coordinate or statistic)."""

    sampler: str
    start: Start
    warm_up: Array
    points: Array
    statistics: Array
    metric: Metric
    step_size: float
    thinning: int = 1
    attempts: int = 1
    _values: dict[Quantity, Array] = field(default_factory=dict, init=False)
    _mixing: dict[tuple[Quantity, int], Mixing] = field(default_factory=dict, init=False)
    _thinned: dict[int, dict[Node, Array]] = field(default_factory=dict, init=False)

    @property
    def density(self) -> Density:
        return self.start.density

    @property
    def count(self) -> int:
        return int(self.points.shape[0] * self.points.shape[1])

    @property
    def divergences(self) -> int:
        """How many trajectories diverged, for each `count` of them. Thinning runs many more than that."""
        return math.ceil(float(self.statistics[..., DIVERGENT].sum()) / self.thinning)

    @property
    def too_deep(self) -> int:
        """The draws for which every trajectory was cut short by the limit on its length."""
        return int((self.statistics[..., STEPS] >= self.thinning * (2**MOST_DEPTH - 1)).sum())

    def values(self, quantity: Quantity) -> Array:
        """A quantity's draws, as (element, chain, draw)."""
        if quantity not in self._values:
            self._values[quantity] = values_at(self.density, quantity.node, self.points)
        return self._values[quantity]

    def element(self, quantity: Quantity, place: int) -> Array:
        """One element's draws, as (chain, draw). One element of a long vector does not wait for the rest."""
        if quantity in self._values or graph.size(quantity.node) <= _SHORT_VECTOR:
            return np.asarray(self.values(quantity)[place])
        return np.asarray(values_at(self.density, graph.element(quantity.node, place), self.points)[0])

    def thinned(self, step: int) -> dict[Node, Array]:
        """The parameters at every so many draws. Each frame of a drag asks for the same few steps."""
        if (found := self._thinned.get(step)) is None:
            found = self.density.parameters(self.points.reshape(self.count, -1)[::step])
            if sum(each.size for each in found.values()) <= _MOST_KEPT:
                self._thinned[step] = found
        return dict(found)

    def mixing(self, quantity: Quantity, place: int) -> Mixing:
        if (quantity, place) not in self._mixing:
            self._mixing[quantity, place] = mixing(self.element(quantity, place))
        return self._mixing[quantity, place]

    @cached_property
    def watched(self) -> dict[str, Mixing]:
        """The quantities whose mixing speaks for the fit."""
        structure = self.density.model.structure
        names = [name for name, (quantity, _) in structure.elements.items() if quantity.node.varies]
        if len(names) > _MOST_DIAGNOSED:
            sizes, rhats = kernels().plain_mixing(self.points).T
            by_coordinate = [
                name
                for parameter, free in zip(structure.parameters, self.density.space.variables, strict=True)
                for name in parameter.element_names[: graph.size(free)]
            ]
            worst = [by_coordinate[place] for order in (sizes, -rhats) for place in np.argsort(order)[:15]]
            short = [name for name in names if graph.size(structure.elements[name][0].node) <= 10]
            names = [*short[:_MOST_DIAGNOSED], *worst]
        return {name: self.mixing(*structure.elements[name]) for name in names}

    @cached_property
    def worst_rhat(self) -> tuple[float, str]:
        return max((1.0 if math.isnan(each.rhat) else each.rhat, name) for name, each in self.watched.items())

    @cached_property
    def least_size(self) -> tuple[float, str]:
        return min((min(each.ess_bulk, each.ess_tail), name) for name, each in self.watched.items())

    @cached_property
    def crosses_between_peaks(self) -> bool:
        """Whether every chain goes back and forth between the largest peak and each other one."""
        peaks, flat = self.start.peaks, self.points.reshape(self.count, -1)
        distances = [np.square(peak.metric.whiten(flat - peak.point)).sum(axis=1) for peak in peaks]
        nearest = np.argmin(distances, axis=0).reshape(self.points.shape[:2])
        return all(np.count_nonzero(np.diff(nearest == peak), axis=1).min() >= 4 for peak in range(len(peaks)))


def values_at(density: Density, node: Node, points: Array) -> Array:
    """An expression of the parameters at (chain, draw, coordinate) points. Its elements become the first axis."""
    (node,) = graph.substitute([node], density.space.values)
    node = narrowed(node)
    computed = (part for part in graph.walk([node], lambda part: part.varies) if part.varies and part.operands)
    rows = max(8, _NUMBERS_AT_ONCE // max(map(graph.size, computed), default=1))
    values = np.empty((graph.size(node), *points.shape[:-1]))
    # Unfinished chains go one by one, since joining them would copy all their coordinates.
    runs = points.reshape(1, -1, points.shape[-1]) if points.flags.c_contiguous and points.size else points
    filled = values.reshape(len(values), *runs.shape[:-1])
    for chain, own in enumerate(runs):
        for first in range(0, len(own), rows):
            filled[:, chain, first : first + rows].T[:] = density.numbers([node], own[first : first + rows])[0]
    return values


@lru_cache(maxsize=4)
def _normal_scores(count: int) -> Array:
    return np.asarray(special.ndtri((np.arange(2, 2 * count + 1) / 2 - 3 / 8) / (count + 1 / 4)))


def mixing(draws: Array) -> Mixing:
    """The diagnostics of one quantity's (chain, draw) array."""
    if draws.shape[1] % 2:
        draws = np.delete(draws, draws.shape[1] // 2, axis=1)
    values = np.ascontiguousarray(draws).ravel()
    return Mixing(*kernels().ranked_mixing(values, values.argsort(), _normal_scores(len(values)), 2 * len(draws)))
