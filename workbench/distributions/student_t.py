"""Student's t distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from workbench.distributions.base import (
    POSITIVE,
    Field,
    Form,
    Shape,
    where_exists,
)
from workbench.distributions.location_scale import LOCATION_AND_SCALE, LocationScale
from workbench.expressions import functions as f
from workbench.expressions.graph import Node

# Compiled code sums log(1 + z^2 / df) as a product, in which z would be rounded away at a much larger df.
_AS_GOOD_AS_NORMAL = 1e9


@dataclass(frozen=True, eq=False)
class StudentT(LocationScale):
    df: Node
    location: Node
    scale: Node

    forms = (Form((Field("df", POSITIVE, 4, held=True), *LOCATION_AND_SCALE.fields)),)
    help = "A bell curve with heavy tails, which allows for surprises. The fewer the df, the heavier the tails."

    def standard_log_density(self, z: Node) -> Node:
        df = f.minimum(self.df, _AS_GOOD_AS_NORMAL)
        height = f.log_rising(0.5 * df, 0.5) - 0.5 * f.log(df) - 0.5 * math.log(math.pi)
        return height - 0.5 * (df + 1) * f.log1p(f.square(z / f.sqrt(df)))

    def standard_log_cdf(self, z: Node) -> Node:
        return f.log_tail(f.stdtr(self.df, z))

    def standard_quantile(self, probability: Any) -> Any:
        ends = np.where(probability < 0.5, -np.inf, np.inf)
        return np.where((probability == 0) | (probability == 1), ends, special.stdtrit(self.df.value, probability))

    def standard_moments(self) -> tuple[Any, Any]:
        df = self.df.value
        return where_exists(df > 1, 0.0), df / where_exists(df > 2, df - 2)

    def standard_draw(self, random: np.random.Generator, shape: Shape) -> Any:
        return random.standard_t(self.df.value, shape)
