"""Successes in a number of trials: Bernoulli, binomial and beta-binomial."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy import special

from workbench.distributions.base import (
    COUNT,
    ONE,
    PROBABILITY,
    ZERO,
    Counts,
    Field,
    Form,
    Shape,
)
from workbench.distributions.beta import Beta
from workbench.distributions.search import search_quantile
from workbench.expressions import functions as f
from workbench.expressions.graph import Node, data
from workbench.expressions.operations import Array

_MOST_TERMS = 2_000_000
_TRIALS = Field("n", COUNT, 10, held=True)
_CHANCE = Field("p", PROBABILITY, 0.5)


class Trials(Counts):
    trials: Node

    def support(self) -> tuple[Node, Node]:
        return ZERO, self.trials


@dataclass(frozen=True, eq=False)
class Binomial(Trials):
    trials: Node
    p: Node

    forms: ClassVar[tuple[Form, ...]] = (Form((_TRIALS, _CHANCE)),)
    help = "The number of successes in n trials that each succeed with chance p."

    def log_density(self, x: Node) -> Node:
        if self.trials is ONE and self.p.operation == "sigmoid" and self.p.length is not None:
            # One logarithm a row in place of two.
            return -f.softplus((1 - 2 * x) * self.p.operands[0])
        ways = ZERO if self.trials is ONE else f.log_choose(self.trials, x)
        if self.p.operation == "sigmoid" and self.p.length is not None and x.known and self.trials.known:
            # The same saving, counted from each row's commoner outcome so that no large terms cancel.
            others = self.trials.value - x.value
            turned = data(np.where(x.value > others, -1.0, 1.0)) * self.p.operands[0]
            return ways + f.weigh(data(np.minimum(x.value, others)), turned) - f.weigh(self.trials, f.softplus(turned))
        return ways + f.weigh(x, f.log(self.p)) + f.weigh(self.trials - x, f.log1p(-self.p))

    def log_cdf(self, x: Node) -> Node:
        some = f.log_beta_tail(f.maximum(self.trials - x, 1), x + 1, 1 - self.p, self.p)
        return f.select(f.less(x, self.trials), some, 0.0)

    def log_survival(self, x: Node) -> Node:
        some = f.log_tail(f.betainc(x + 1, f.maximum(self.trials - x, 1), self.p))
        return f.select(f.less(x, self.trials), some, -math.inf)

    def moments(self) -> tuple[Array, Array]:
        trials, p = self.numbers()
        return trials * p, trials * p * (1 - p)

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return random.binomial(self.trials.value.astype(np.int64), self.p.value, shape).astype(float)


class Bernoulli(Binomial):
    forms = (Form((_CHANCE,), lambda p: (ONE, p)),)
    help = "One yes-or-no outcome: 1 with chance p, and otherwise 0."


@dataclass(frozen=True, eq=False)
class BetaBinomial(Trials):
    trials: Node
    a: Node
    b: Node

    forms = tuple(
        Form((_TRIALS, *form.fields), lambda n, *rest, form=form: (n, *form.convert(*rest))) for form in Beta.forms
    )
    help = "Successes in n trials whose chance itself varies, as Beta(a, b)."
    # Its CDF is a sum of terms, which has no place in a compiled density.
    has_cdf_formula = False

    def log_density(self, x: Node) -> Node:
        orders = f.log_rising(self.a, x) + f.log_rising(self.b, self.trials - x)
        return f.log_choose(self.trials, x) + orders - f.log_rising(self.a + self.b, self.trials)

    def cdf(self, x: Any) -> Array:
        trials, a, b = self.numbers()
        shape = np.broadcast(trials, a, b).shape
        if trials.max(initial=0) * math.prod(shape) <= _MOST_TERMS:
            places = np.clip(np.floor(x) + 1, 0, self._running_totals.shape[-1] - 1).astype(np.intp)
            return np.asarray(self._running_totals[np.arange(math.prod(shape)).reshape(shape), places])
        count = np.floor(x)
        inside = _chance_below(a, b, np.maximum(count + 1, 1), np.maximum(trials - count, 1))
        return np.where(count < 0, 0.0, np.where(count >= trials, 1.0, inside))

    @cached_property
    def _running_totals(self) -> Array:
        """For each set of arguments, the CDF at -1, 0, 1 and so on."""
        columns = [part.reshape(-1, 1) for part in np.broadcast_arrays(*self.numbers())]
        each = BetaBinomial(*map(data, columns)).density(np.arange(-1.0, columns[0].max(initial=0) + 1))
        return np.asarray(np.minimum(each.cumsum(axis=-1), 1.0))

    def quantile(self, probability: Any) -> Array:
        trials = self.trials.value
        if not any(map(np.ndim, self.numbers())) and trials <= _MOST_TERMS:
            return np.asarray(np.minimum(np.searchsorted(self._running_totals[0, 1:], probability), trials))
        return search_quantile(self.cdf, probability, 0.0, trials, discrete=True, cuts=1)

    def moments(self) -> tuple[Array, Array]:
        trials = self.trials.value
        mean, variance = Beta(self.a, self.b).moments()
        return trials * mean, trials * variance * (self.a.value + self.b.value + trials)

    def draw(self, random: np.random.Generator, shape: Shape) -> Array:
        return Binomial(self.trials, data(Beta(self.a, self.b).draw(random, shape))).draw(random, shape)


def _chance_below(a: Array, b: Array, c: Array, d: Array) -> Array:
    """P(Beta(a, b) < Beta(c, d)). At most k of n trials succeed if the chance is below Beta(k + 1, n - k)."""
    # The wider one's CDF is smooth across the narrower one, so a short Gauss rule averages it well.
    swap = Beta(data(a), data(b)).moments()[1] < c * d / ((c + d) ** 2 * (c + d + 1))
    a, b, c, d = (np.where(swap, *pair)[..., None] for pair in ((c, a), (d, b), (a, c), (b, d)))
    nodes, weights = np.polynomial.hermite_e.hermegauss(20)
    average = special.betainc(a, b, special.betaincinv(c, d, special.ndtr(nodes))) @ (weights / weights.sum())
    return np.asarray(np.where(swap, 1 - average, average))
