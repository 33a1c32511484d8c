"""The log-normal distribution."""

from dataclasses import dataclass
from typing import Any

from workbench.distributions.base import (
    POSITIVE,
    REAL,
    Field,
    Form,
    VanishesAtZero,
)
from workbench.distributions.normal import Normal
from workbench.expressions import functions as f
from workbench.expressions.graph import Node, data
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class LogNormal(VanishesAtZero):
    mu: Node
    sigma: Node

    forms = (Form((Field("mu", REAL, 0), Field("sigma", POSITIVE))),)
    help = "A positive quantity whose logarithm is normal, with mean mu and sd sigma."

    def logarithm(self) -> Normal:
        return Normal(self.mu, self.sigma)

    def log_density(self, x: Node) -> Node:
        return self.logarithm().log_density(f.log(x)) - f.log(x)

    def log_cdf(self, x: Node) -> Node:
        return self.logarithm().log_cdf(f.log(x))

    def log_survival(self, x: Node) -> Node:
        return self.logarithm().log_survival(f.log(x))

    def quantile(self, probability: Any) -> Array:
        return f.exp(data(self.logarithm().quantile(probability))).value

    def moments(self) -> tuple[Array, Array]:
        mean = f.exp(self.mu + 0.5 * self.sigma**2)
        return mean.value, (mean**2 * f.expm1(self.sigma**2)).value
