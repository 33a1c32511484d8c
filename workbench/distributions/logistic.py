"""The logistic distribution."""

import math
from dataclasses import dataclass
from typing import Any

from scipy import special

from workbench.distributions.location_scale import LOCATION_AND_SCALE, LocationScale
from workbench.expressions import functions as f
from workbench.expressions.graph import Node


@dataclass(frozen=True, eq=False)
class Logistic(LocationScale):
    location: Node
    scale: Node

    forms = (LOCATION_AND_SCALE,)
    help = "A bell with slightly heavy tails. Logistic(0, 1) on the log odds is flat on the probability."

    def standard_log_density(self, z: Node) -> Node:
        return -f.softplus(z) - f.softplus(-z)

    def standard_log_cdf(self, z: Node) -> Node:
        return -f.softplus(-z)

    def standard_quantile(self, probability: Any) -> Any:
        return special.logit(probability)

    def standard_moments(self) -> tuple[Any, Any]:
        return 0.0, math.pi**2 / 3
