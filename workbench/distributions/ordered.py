"""A vector whose elements are drawn independently and then sorted."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.distributions.base import (
    Distribution,
    Shape,
)
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Ordered(Distribution):
    inner: Distribution

    help = "Ordered(D): a vector that rises from its first element to its last, such as cutpoints."

    @property
    def proper(self) -> bool:
        return self.inner.proper

    def support(self) -> tuple[Node, Node]:
        return self.inner.support()

    def joint_log_density(self, x: Node, length: int | None) -> Node:
        return self.inner.joint_log_density(x, length) + math.lgamma((length or 1) + 1)

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return np.sort(self.inner.draw(random, shape), axis=-1)
