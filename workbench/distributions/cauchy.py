"""The Cauchy distribution and its positive half."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.distributions.base import (
    POSITIVE,
    ZERO,
    Field,
    Form,
)
from workbench.distributions.location_scale import LOCATION_AND_SCALE, Half, LocationScale
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Cauchy(LocationScale):
    location: Node
    scale: Node

    forms = (LOCATION_AND_SCALE,)
    help = "A bell with tails so heavy that it has no mean. Half of it lies within one scale of loc."

    def standard_log_density(self, z: Node) -> Node:
        return -f.log1p(f.square(z)) - math.log(math.pi)

    def standard_log_cdf(self, z: Node) -> Node:
        return f.log_tail(f.stdtr(1.0, z))

    def standard_quantile(self, probability: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.sign(probability - 0.5) / np.tan(np.pi * np.minimum(probability, 1 - probability))

    def standard_moments(self) -> tuple[Any, Any]:
        return math.nan, math.nan


class HalfCauchy(Half):
    forms = (Form((Field("scale", POSITIVE),)),)
    help = "For a positive quantity: half of it lies under the scale, and very large values stay possible."

    def whole(self) -> LocationScale:
        return Cauchy(ZERO, self.scale)

    def moments(self) -> tuple[Array, Array]:
        return self.whole().moments()
