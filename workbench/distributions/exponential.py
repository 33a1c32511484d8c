"""The exponential distribution."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from workbench.distributions.base import (
    POSITIVE,
    Field,
    Form,
    Positive,
)
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Exponential(Positive):
    rate: Node

    forms = (
        Form((Field("rate", POSITIVE),)),
        Form((Field("mean", POSITIVE),), lambda mean: (1 / mean,)),
        Form((Field("scale", POSITIVE),), lambda scale: (1 / scale,)),
    )
    help = "Waiting times at a steady rate. Its mean is 1 / rate."

    def log_density(self, x: Node) -> Node:
        return f.log(self.rate) - self.rate * x

    def log_cdf(self, x: Node) -> Node:
        return f.log1mexp(self.log_survival(x))

    def log_survival(self, x: Node) -> Node:
        return -self.rate * x

    def quantile(self, probability: Any) -> Array:
        return np.asarray(-special.log1p(-np.asarray(probability)) / self.rate.value)

    def moments(self) -> tuple[Array, Array]:
        return 1 / self.rate.value, self.rate.value**-2.0
