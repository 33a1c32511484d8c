"""Counts of events: Poisson, and negative binomial for counts that vary more."""

from dataclasses import dataclass

import numpy as np

from workbench.distributions.base import (
    NOT_NEGATIVE,
    POSITIVE,
    Counts,
    Field,
    Form,
    Shape,
)
from workbench.expressions import functions as f
from workbench.expressions.graph import Node, data
from workbench.expressions.operations import Array


@dataclass(frozen=True, eq=False)
class Poisson(Counts):
    rate: Node

    forms = (Form((Field("rate", NOT_NEGATIVE),)),)
    help = "The number of events that come independently at a steady rate."

    def log_density(self, x: Node) -> Node:
        return f.weigh(x, f.log(self.rate)) - self.rate - f.lgamma(x + 1)

    def log_cdf(self, x: Node) -> Node:
        return f.log_tail(f.gammaincc(x + 1, self.rate))

    def log_survival(self, x: Node) -> Node:
        return f.log_tail(f.gammainc(x + 1, self.rate))

    def moments(self) -> tuple[Array, Array]:
        return self.rate.value, self.rate.value

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        # NumPy refuses huge rates, at which the draw equals the rate to nine digits anyway.
        rate = self.rate.value
        return np.where(rate < 1e18, random.poisson(np.fmin(rate, 1e18), shape), rate)


@dataclass(frozen=True, eq=False)
class NegativeBinomial(Counts):
    mean: Node
    dispersion: Node

    forms = (Form((Field("mean", NOT_NEGATIVE), Field("dispersion", POSITIVE))),)
    help = "Counts that vary more than Poisson ones: the variance is mean + mean^2 / dispersion."

    def log_density(self, x: Node) -> Node:
        log_ratio = f.log(self.mean) - f.log(self.dispersion)
        ways = f.log_rising(self.dispersion, x) - f.lgamma(x + 1)
        return ways + f.weigh(x, log_ratio) - (x + self.dispersion) * f.log1p(self.mean / self.dispersion)

    def log_cdf(self, x: Node) -> Node:
        # Past this the distribution is Poisson's to eight digits, and the ratio below would round towards 1.
        dispersion = f.minimum(self.dispersion, 1e8 * (1 + self.mean))
        return f.log_tail(f.betainc(dispersion, x + 1, dispersion / (dispersion + self.mean)))

    def log_survival(self, x: Node) -> Node:
        both = self.dispersion + self.mean
        return f.log_beta_tail(x + 1, self.dispersion, self.mean / both, self.dispersion / both)

    def moments(self) -> tuple[Array, Array]:
        return self.mean.value, (self.mean + self.mean**2 / self.dispersion).value

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        noise = data(random.standard_gamma(self.dispersion.value, shape))
        return Poisson(noise * self.mean / self.dispersion).draw(random, shape)
