"""The beta distribution, and the same stretched to suit a correlation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from workbench.distributions.base import (
    CORRELATION,
    FRACTION,
    ONE,
    POSITIVE,
    ZERO,
    Distribution,
    Field,
    Form,
    Shape,
)
from workbench.expressions import functions as f
from workbench.expressions.graph import Node, constant
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Beta(Distribution):
    a: Node
    b: Node

    forms = (
        Form((Field("a", POSITIVE, 2), Field("b", POSITIVE, 2))),
        Form(
            (Field("mean", FRACTION, 0.5), Field("size", POSITIVE, 4)),
            lambda mean, size: (mean * size, (1 - mean) * size),
        ),
    )
    help = "For a proportion: as if a successes and b failures had been seen already."

    @property
    def takes_ends(self) -> bool:
        return False

    def support(self) -> tuple[Node, Node]:
        return ZERO, ONE

    def log_density(self, x: Node) -> Node:
        return f.weigh(self.a - 1, f.log(x)) + f.weigh(self.b - 1, f.log1p(-x)) - f.log_beta(self.a, self.b)

    def log_cdf(self, x: Node) -> Node:
        return f.log_tail(f.betainc(self.a, self.b, x))

    def log_survival(self, x: Node) -> Node:
        return f.log_beta_tail(self.b, self.a, 1 - x, x)

    def quantile(self, probability: Any) -> Array:
        return np.asarray(special.betaincinv(*self.numbers(), probability))

    def moments(self) -> tuple[Array, Array]:
        a, b = self.numbers()
        return a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1))

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return random.beta(self.a.value, self.b.value, shape)


@dataclass(frozen=True, eq=False)
class StretchedBeta(Distribution):
    a: Node
    b: Node

    forms = (
        Beta.forms[0],
        Form(
            (Field("mean", CORRELATION, 0), Field("size", POSITIVE, 6)),
            lambda mean, size: ((1 + mean) * size / 2, (1 - mean) * size / 2),
        ),
    )
    help = "For a correlation: a Beta that is stretched to run from -1 to 1. A larger size is a firmer belief."

    @property
    def takes_ends(self) -> bool:
        return False

    @property
    def _plain(self) -> Beta:
        return Beta(self.a, self.b)

    def support(self) -> tuple[Node, Node]:
        return constant(-1), ONE

    def log_density(self, x: Node) -> Node:
        heights = f.weigh(self.a - 1, f.log1p(x)) + f.weigh(self.b - 1, f.log1p(-x))
        return heights - f.log_beta(self.a, self.b) - (self.a + self.b - 1) * float(np.log(2))

    def log_cdf(self, x: Node) -> Node:
        return self._plain.log_cdf((1 + x) / 2)

    def log_survival(self, x: Node) -> Node:
        return Beta(self.b, self.a).log_cdf((1 - x) / 2)

    def quantile(self, probability: Any) -> Array:
        return np.asarray(2 * self._plain.quantile(probability) - 1)

    def moments(self) -> tuple[Array, Array]:
        mean, variance = self._plain.moments()
        return 2 * mean - 1, 4 * variance

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return np.asarray(2 * self._plain.draw(random, shape) - 1)
