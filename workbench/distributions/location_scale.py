"""Symmetric families that are a standard shape, shifted and stretched, and their positive halves."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.distributions.base import POSITIVE, REAL, Distribution, Field, Form, Positive, Shape
from workbench.expressions import functions as f
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array

LOCATION_AND_SCALE = Form((Field("loc", REAL, 0), Field("scale", POSITIVE)))


class LocationScale(Distribution):
    location: Node
    scale: Node

    def standard_log_density(self, z: Node) -> Node:
        raise NotImplementedError

    def standard_log_cdf(self, z: Node) -> Node:
        raise NotImplementedError

    def standard_quantile(self, probability: Any) -> Any:
        raise NotImplementedError

    def standard_moments(self) -> tuple[Any, Any]:
        raise NotImplementedError

    def standard_draw(self, random: np.random.Generator, shape: Shape) -> Any:
        return self.standard_quantile(random.random(shape))

    def log_density(self, x: Node) -> Node:
        return self.standard_log_density((x - self.location) / self.scale) - f.log(self.scale)

    def log_cdf(self, x: Node) -> Node:
        return self.standard_log_cdf((x - self.location) / self.scale)

    def log_survival(self, x: Node) -> Node:
        return self.standard_log_cdf((self.location - x) / self.scale)

    def quantile(self, probability: Any) -> Array:
        return np.asarray(self.location.value + self.scale.value * self.standard_quantile(np.asarray(probability)))

    def moments(self) -> tuple[Array, Array]:
        mean, variance = self.standard_moments()
        return self.location.value + mean, self.scale.value**2 * variance

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return np.asarray(self.location.value + self.scale.value * self.standard_draw(random, shape))


@dataclass(frozen=True, eq=False)
class Half(Positive):
    """The size of a symmetric variable that is centred on 0."""

    scale: Node

    def whole(self) -> LocationScale:
        raise NotImplementedError

    def log_density(self, x: Node) -> Node:
        return math.log(2) + self.whole().log_density(x)

    def log_survival(self, x: Node) -> Node:
        return math.log(2) + self.whole().log_survival(x)

    def log_cdf(self, x: Node) -> Node:
        # Close to 0 the complement has no digits left, and the density is flat.
        close = f.less(x, 1e-5 * self.scale)
        far = f.log1mexp(self.log_survival(f.maximum(1e-5 * self.scale, x)))
        return f.select(close, f.log(x) + self.log_density(0.5 * x), far)

    def quantile(self, probability: Any) -> Array:
        probability = np.asarray(probability)
        far = np.abs(self.whole().quantile(0.5 - 0.5 * probability))
        return np.where(probability < 1e-5, probability / self.density(0.0), far)
