"""The normal distribution and its positive half."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from workbench.distributions.base import (
    POSITIVE,
    REAL,
    ZERO,
    Field,
    Form,
    Shape,
)
from workbench.distributions.location_scale import Half, LocationScale
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


def spread_forms(*leading: Field) -> tuple[Form, ...]:
    return (
        Form((*leading, Field("sd", POSITIVE))),
        Form((*leading, Field("variance", POSITIVE)), lambda *given: (*given[:-1], f.sqrt(given[-1]))),
        Form((*leading, Field("precision", POSITIVE)), lambda *given: (*given[:-1], 1 / f.sqrt(given[-1]))),
    )


@dataclass(frozen=True, eq=False)
class Normal(LocationScale):
    location: Node
    scale: Node

    forms = spread_forms(Field("mean", REAL, 0))
    help = "The bell curve. About 95% of it lies within two sd of the mean."

    def standard_log_density(self, z: Node) -> Node:
        return -0.5 * f.square(z) - f.LOG_ROOT_TWO_PI

    def standard_log_cdf(self, z: Node) -> Node:
        return f.log_ndtr(z)

    def standard_quantile(self, probability: Any) -> Any:
        return special.ndtri(probability)

    def standard_moments(self) -> tuple[Any, Any]:
        return 0.0, 1.0

    def standard_draw(self, random: np.random.Generator, shape: Shape) -> Any:
        return random.standard_normal(shape)


class HalfNormal(Half):
    forms = spread_forms()
    help = "The positive half of a bell curve: small values are likeliest. A usual prior for a spread."

    def whole(self) -> LocationScale:
        return Normal(ZERO, self.scale)

    def moments(self) -> tuple[Array, Array]:
        return self.scale.value * math.sqrt(2 / math.pi), self.scale.value**2 * (1 - 2 / math.pi)
