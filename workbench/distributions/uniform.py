"""The uniform distribution, and the two limits of belief: none at all, and certainty."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.distributions.base import (
    ABOVE_ALL,
    BELOW_ALL,
    ONE,
    REAL,
    ZERO,
    Distribution,
    Field,
    Form,
)
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Bounded(Distribution):
    lower: Node
    upper: Node

    def support(self) -> tuple[Node, Node]:
        return self.lower, self.upper

    def conditions(self) -> list[tuple[Node, str]]:
        return [(f.less(self.lower, self.upper), "lower must be less than upper"), *super().conditions()]


class Uniform(Bounded):
    forms = (Form((Field("lower", REAL, 0), Field("upper", REAL))),)
    help = "Every value between the two ends is as likely as any other, and nothing else is possible."

    def log_density(self, x: Node) -> Node:
        return -f.log(self.upper - self.lower)

    def log_cdf(self, x: Node) -> Node:
        return f.log(x - self.lower) + self.log_density(x)

    def log_survival(self, x: Node) -> Node:
        return f.log(self.upper - x) + self.log_density(x)

    def quantile(self, probability: Any) -> Array:
        lower, upper = self.numbers()
        return np.asarray(lower + (upper - lower) * np.asarray(probability))

    def moments(self) -> tuple[Array, Array]:
        lower, upper = self.numbers()
        return (lower + upper) / 2, (upper - lower) ** 2 / 12


class Flat(Bounded):
    forms = (
        Form((), lambda: (BELOW_ALL, ABOVE_ALL)),
        Form((Field("lower", REAL, 0),), lambda lower: (lower, ABOVE_ALL)),
        Form((Field("upper", REAL, 0),), lambda upper: (BELOW_ALL, upper)),
        Uniform.forms[0],
    )
    help = "No preference for any value. It is not a true distribution, so the data must settle the matter."

    @property
    def proper(self) -> bool:
        return False

    @property
    def is_unbounded(self) -> bool:
        return self.support() == (BELOW_ALL, ABOVE_ALL)

    def log_density(self, x: Node) -> Node:
        return ZERO


@dataclass(frozen=True, eq=False)
class Known(Distribution):
    value: Node

    forms = (Form((Field("value", REAL),)),)
    help = "Certainty: all the probability on one value, which no data can move."

    def support(self) -> tuple[Node, Node]:
        return self.value, self.value

    def atoms(self) -> list[tuple[Node, Node]]:
        return [(self.value, ONE)]

    def log_density(self, x: Node) -> Node:
        return ZERO

    def log_cdf(self, x: Node) -> Node:
        return ZERO

    def quantile(self, probability: Any) -> Array:
        return np.asarray(self.value.value + np.zeros_like(probability))

    def moments(self) -> tuple[Array, Array]:
        return self.value.value, np.zeros_like(self.value.value)
