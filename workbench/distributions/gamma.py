"""The gamma distribution and its inverse."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from workbench.distributions.base import (
    POSITIVE,
    Field,
    Form,
    Positive,
    Shape,
    VanishesAtZero,
    where_exists,
)
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Gamma(Positive):
    shape: Node
    rate: Node

    forms = (
        Form((Field("shape", POSITIVE, 2), Field("rate", POSITIVE))),
        Form((Field("shape", POSITIVE, 2), Field("scale", POSITIVE)), lambda shape, scale: (shape, 1 / scale)),
        Form((Field("mean", POSITIVE, 2), Field("sd", POSITIVE)), lambda mean, sd: ((mean / sd) ** 2, mean / sd**2)),
    )
    help = "For a positive quantity such as a rate. Its mean is shape / rate."

    @property
    def takes_ends(self) -> bool:
        return False

    def log_density(self, x: Node) -> Node:
        return self.shape * f.log(self.rate) - f.lgamma(self.shape) + f.weigh(self.shape - 1, f.log(x)) - self.rate * x

    def log_cdf(self, x: Node) -> Node:
        return f.log_tail(f.gammainc(self.shape, self.rate * x))

    def log_survival(self, x: Node) -> Node:
        return f.log_tail(f.gammaincc(self.shape, self.rate * x))

    def quantile(self, probability: Any) -> Array:
        return np.asarray(special.gammaincinv(self.shape.value, probability) / self.rate.value)

    def moments(self) -> tuple[Array, Array]:
        shape, rate = self.numbers()
        return shape / rate, shape / rate**2

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return np.asarray(random.standard_gamma(self.shape.value, shape) / self.rate.value)


@dataclass(frozen=True, eq=False)
class InverseGamma(VanishesAtZero):
    shape: Node
    scale: Node

    forms = (Form((Field("shape", POSITIVE, 3), Field("scale", POSITIVE))),)
    help = "One over a gamma variable: the conjugate prior for a variance."

    def log_density(self, x: Node) -> Node:
        return self.shape * f.log(self.scale) - f.lgamma(self.shape) - (self.shape + 1) * f.log(x) - self.scale / x

    def log_cdf(self, x: Node) -> Node:
        return f.log_tail(f.gammaincc(self.shape, self.scale / x))

    def log_survival(self, x: Node) -> Node:
        return f.log_tail(f.gammainc(self.shape, self.scale / x))

    def quantile(self, probability: Any) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return np.asarray(self.scale.value / special.gammainccinv(self.shape.value, probability))

    def moments(self) -> tuple[Array, Array]:
        shape, scale = self.numbers()
        mean = scale / where_exists(shape > 1, shape - 1)
        return mean, mean**2 / where_exists(shape > 2, shape - 2)
