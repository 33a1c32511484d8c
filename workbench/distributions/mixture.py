"""A weighted mixture of distributions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from workbench.distributions.base import (
    ABOVE_ALL,
    BELOW_ALL,
    ZERO,
    Distribution,
    Shape,
)
from workbench.distributions.categorical import adds_up_to_one
from workbench.distributions.search import search_quantile
from workbench.distributions.uniform import Known
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Mixture(Distribution):
    weights: tuple[Node, ...]
    components: tuple[Distribution, ...]

    help = "Mixture(w1, D1, w2, D2, ...): from D1 with chance w1, from D2 with chance w2, and so on."

    @property
    def spread_out(self) -> list[tuple[Node, Distribution]]:
        """The weights and components, without those that are single values."""
        return [pair for pair in zip(self.weights, self.components, strict=True) if not isinstance(pair[1], Known)]

    @property
    def discrete(self) -> bool:
        return any(component.discrete for component in self.components)

    @property
    def takes_ends(self) -> bool:
        return any(component.takes_ends for component in self.components)

    def support(self) -> tuple[Node, Node]:
        lowers, uppers = zip(*(component.support() for component in self.components), strict=True)
        return (
            BELOW_ALL if BELOW_ALL in lowers else reduce(f.minimum, dict.fromkeys(lowers)),
            ABOVE_ALL if ABOVE_ALL in uppers else reduce(f.maximum, dict.fromkeys(uppers)),
        )

    def conditions(self) -> list[tuple[Node, str]]:
        return [(adds_up_to_one(f.add_all(self.weights)), "the weights must add up to 1"), *super().conditions()]

    def atoms(self) -> list[tuple[Node, Node]]:
        pairs = zip(self.weights, self.components, strict=True)
        return [] if self.discrete else [(at, weight * share) for weight, part in pairs for at, share in part.atoms()]

    def _blend(self, terms: Iterable[Node]) -> Node:
        return reduce(f.logaddexp, (f.log(weight) + term for weight, term in zip(self.weights, terms, strict=True)))

    def log_density(self, x: Node) -> Node:
        """At an atom this is its probability, which outweighs any density."""
        outline = (self.support(), self.takes_ends)
        return self._log_density(x, lambda component: (component.support(), component.takes_ends) == outline)

    def log_density_anywhere(self, x: Node) -> Node:
        return self._log_density(x, lambda component: False)

    def _log_density(self, x: Node, takes_x: Callable[[Distribution], bool]) -> Node:
        on_atom = f.add_all(f.equal(x, value) for value, _ in self.atoms())

        def term(component: Distribution) -> Node:
            if isinstance(component, Known):
                return component.log_density_anywhere(x)
            if on_atom is not ZERO:
                # The component may have a pole on the atom, so it is evaluated elsewhere and then dropped.
                elsewhere = f.select(on_atom, component.interior(), x)
                return component.log_density_anywhere(elsewhere) + f.require(f.equal(on_atom, 0))
            return component.log_density(x) if takes_x(component) else component.log_density_anywhere(x)

        return self._blend(map(term, self.components))

    def log_cdf(self, x: Node) -> Node:
        return self._blend(component.log_cdf_anywhere(x) for component in self.components)

    def log_survival(self, x: Node) -> Node:
        return self._blend(component.log_survival_anywhere(x) for component in self.components)

    def cdf(self, x: Any) -> Array:
        pairs = zip(self.weights, self.components, strict=True)
        return np.asarray(sum(weight.value * component.cdf(x) for weight, component in pairs))

    def quantile(self, probability: Any) -> Array:
        each = [component.quantile(probability) for component in self.components]
        return search_quantile(self.cdf, probability, reduce(np.minimum, each), reduce(np.maximum, each), self.discrete)

    def moments(self) -> tuple[Array, Array]:
        parts = [(weight.value, *part.moments()) for weight, part in zip(self.weights, self.components, strict=True)]
        mean = sum(np.where(weight > 0, weight * centre, 0.0) for weight, centre, _ in parts)
        spreads = (
            np.where(weight > 0, weight * (spread + (centre - mean) ** 2), 0.0) for weight, centre, spread in parts
        )
        return np.asarray(mean), np.asarray(sum(spreads))

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        chance, drawn = random.random(shape), np.zeros(shape)
        for weight, component in zip(self.weights, self.components, strict=True):
            drawn = np.where(chance >= 0, component.draw(random, shape), drawn)
            chance = chance - weight.value
        return drawn
