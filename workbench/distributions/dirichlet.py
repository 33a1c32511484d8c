"""The Dirichlet distribution."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from workbench.distributions.base import (
    ONE,
    POSITIVE,
    ZERO,
    Distribution,
    Field,
    Form,
    Shape,
)
from workbench.distributions.beta import Beta
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Dirichlet(Distribution):
    concentration: Node

    forms = (Form((Field("concentration", POSITIVE),)),)
    help = "For a vector of shares that add up to 1: as if each kind had been counted `concentration` times."

    def support(self) -> tuple[Node, Node]:
        return ZERO, ONE

    def joint_log_density(self, x: Node, length: int | None) -> Node:
        each = f.weigh(self.concentration - 1, f.log(x)) - f.lgamma(self.concentration)
        return f.lgamma(graph.add_up(self.concentration, length)) + graph.add_up(each, length)

    def shares(self, length: int) -> Beta:
        """The distribution of each element by itself."""
        return Beta(self.concentration, graph.add_up(self.concentration, length) - self.concentration)

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        concentration = self.concentration.value
        # In logs, because gamma draws with a small shape round to 0.
        logs = np.log(random.standard_gamma(concentration + 1, shape)) + np.log(random.random(shape)) / concentration
        return np.asarray(special.softmax(logs, axis=-1))
