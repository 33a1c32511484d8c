"""Several of a model's numbers together: which is highest, and how each pair differs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.draws import Draws
from workbench.inference.posterior import Cloud, Posterior
from workbench.results.wording import percent

_POINTS = 20_000


@dataclass(frozen=True, eq=False)
class Joint:
    values: Array
    """As (point, name)."""
    weights: Array
    """They add up to 1."""
    effective_size: float

    @classmethod
    def of(cls, posterior: Posterior, names: Sequence[str]) -> Joint:
        cloud = posterior.cloud(_POINTS)
        return cls(cls.values_at(posterior, names, cloud), cloud.weights / cloud.weights.sum(), posterior.worth(cloud))

    @staticmethod
    def values_at(posterior: Posterior, names: Sequence[str], cloud: Cloud) -> Array:
        elements = [posterior.structure.elements[name] for name in names]
        quantities = list(dict.fromkeys(quantity for quantity, _ in elements))
        found = posterior.model.numbers(*(each.node for each in quantities), at=cloud.values)
        shapes = ((len(cloud.weights), graph.size(each.node)) for each in quantities)
        whole = dict(zip(quantities, map(np.broadcast_to, found, shapes, strict=True), strict=True))
        return np.column_stack([whole[quantity][:, place] for quantity, place in elements])

    def chance(self, probability: float) -> str:
        """To the digits that these points support."""
        return self.chances([probability])[0]

    def chances(self, probabilities: Sequence[float]) -> list[str]:
        """For one sentence, so all have the digits of the least certain."""
        error = math.sqrt(max(1e-3, *(each * (1 - each) for each in probabilities)) / self.effective_size)
        return [percent(each, error) for each in probabilities]

    def marginal(self, values: Array) -> Draws:
        """Of a number that is worked out at each point."""
        return Draws(values, self.weights if np.ptp(self.weights) else None, effective_size=lambda: self.effective_size)

    def evened(self, count: int) -> Joint:
        """So many points of equal weight, for a plot that needs plain quantiles."""
        picks = np.searchsorted(np.cumsum(self.weights), (np.arange(count) + 0.5) / count)
        return Joint(self.values[picks], np.full(count, 1 / count), min(self.effective_size, count))

    def _share(self, winners: Array) -> Array:
        # Exact ties, as under full pooling, share the win.
        return np.asarray(self.weights @ (winners / winners.sum(axis=1, keepdims=True)))

    @cached_property
    def highest(self) -> Array:
        """Each one's chance of being the highest."""
        return self._share(self.values == self.values.max(axis=1, keepdims=True))

    @cached_property
    def lowest(self) -> Array:
        return self._share(self.values == self.values.min(axis=1, keepdims=True))

    def shortfalls(self, higher_is_better: bool) -> Array:
        """How far each falls short of the best, at each point. Its mean is the expected loss of choosing that one."""
        signed = self.values if higher_is_better else -self.values
        return np.asarray(signed.max(axis=1, keepdims=True) - signed)
