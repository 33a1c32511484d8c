"""The Weibull distribution."""

from dataclasses import dataclass
from typing import Any

from workbench.distributions.base import (
    POSITIVE,
    Field,
    Form,
    Positive,
)
from workbench.expressions import functions as f
from workbench.expressions.graph import Node, data
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Weibull(Positive):
    shape: Node
    scale: Node

    forms = (Form((Field("shape", POSITIVE, 2), Field("scale", POSITIVE))),)
    help = "Lifetimes. The risk rises with age if the shape is over 1, and falls if it is under 1."

    @property
    def takes_ends(self) -> bool:
        return False

    def log_density(self, x: Node) -> Node:
        log_ratio = f.log(x) - f.log(self.scale)
        return f.log(self.shape) - f.log(self.scale) + f.weigh(self.shape - 1, log_ratio) + self.log_survival(x)

    def log_cdf(self, x: Node) -> Node:
        return f.log1mexp(self.log_survival(x))

    def log_survival(self, x: Node) -> Node:
        return -f.exp(self.shape * (f.log(x) - f.log(self.scale)))

    def quantile(self, probability: Any) -> Array:
        return (self.scale * (-f.log1p(-data(probability))) ** (1 / self.shape)).value

    def moments(self) -> tuple[Array, Array]:
        first, second = (f.lgamma(1 + order / self.shape) for order in (1, 2))
        mean = self.scale * f.exp(first)
        return mean.value, (mean**2 * f.expm1(second - 2 * first)).value
