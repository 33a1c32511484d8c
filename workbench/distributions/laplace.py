"""The Laplace, or double exponential, distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.distributions.location_scale import LOCATION_AND_SCALE, LocationScale
from workbench.expressions import functions as f
from workbench.expressions.graph import Node


@dataclass(frozen=True, eq=False)
class Laplace(LocationScale):
    location: Node
    scale: Node

    forms = (LOCATION_AND_SCALE,)
    help = "A sharp peak with exponential tails. As a prior it pulls small effects to its centre."

    def standard_log_density(self, z: Node) -> Node:
        return -f.absolute(z) - math.log(2)

    def standard_log_cdf(self, z: Node) -> Node:
        # Not abs(z), whose slope counts as 0 at 0, where this function is smooth.
        return f.select(f.less(z, 0), z - math.log(2), f.log1p(-0.5 * f.exp(-f.maximum(0, z))))

    def standard_quantile(self, probability: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.sign(0.5 - probability) * np.log(2 * np.minimum(probability, 1 - probability))

    def standard_moments(self) -> tuple[Any, Any]:
        return 0.0, 2.0
