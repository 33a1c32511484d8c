"""Outcomes that fall in one of several classes, numbered from 1."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.distributions.base import (
    ONE,
    PROBABILITY,
    REAL,
    ZERO,
    Counts,
    Field,
    Form,
)
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node, constant
from workbench.expressions.operations import Array
from workbench.expressions.sums import total

_SHARES = Form((Field("p", PROBABILITY, whole_vector=True),))


def adds_up_to_one(whole: Node) -> Node:
    return f.less(f.absolute(whole - 1), 1e-8)


def _pick(vector: Node, position: Node) -> Node:
    """Elements at positions from 0; a position past an end takes that end."""
    last = graph.size(vector) - 1
    if position.known and not vector.known:
        places = np.clip(np.nan_to_num(position.value), 0, last).astype(np.intp)
        return graph.gather(vector, graph.index(places)) if places.ndim else graph.element(vector, int(places))
    position = f.minimum(f.maximum(position, 0), last)
    return f.add_all(f.weigh(f.equal(position, place), graph.element(vector, place)) for place in range(last + 1))


class Classes(Counts):
    @property
    def classes(self) -> int:
        raise NotImplementedError

    def support(self) -> tuple[Node, Node]:
        return ONE, constant(self.classes)

    def quantile(self, probability: Any) -> Array:
        passed = (self.cdf(float(number)) < probability for number in range(1, self.classes))
        return np.asarray(sum(passed, np.ones_like(probability, dtype=float)))

    def moments(self) -> tuple[Array, Array]:
        chances = [(number, self.density(float(number))) for number in range(1, self.classes + 1)]
        mean = np.asarray(sum(number * chance for number, chance in chances))
        return mean, np.asarray(sum((number - mean) ** 2 * chance for number, chance in chances))


@dataclass(frozen=True, eq=False)
class Categorical(Classes):
    p: Node

    forms = (_SHARES,)
    help = "One of several classes; class k has chance p[k]."

    @property
    def classes(self) -> int:
        return graph.size(self.p)

    def conditions(self) -> list[tuple[Node, str]]:
        return [(adds_up_to_one(graph.add_up(self.p, self.p.length)), "the chances must add up to 1")]

    def log_density(self, x: Node) -> Node:
        return _pick(f.log(self.p), x - 1)

    def log_cdf(self, x: Node) -> Node:
        return f.log(_pick(graph.matvec(graph.matrix(np.tri(self.classes)), self.p), x - 1))

    def log_survival(self, x: Node) -> Node:
        return f.log(_pick(graph.matvec(graph.matrix(1 - np.tri(self.classes)), self.p), x - 1))

    def quantile(self, probability: Any) -> Array:
        # Through the CDF's expression, the work would grow with the square of the number of classes.
        steps = np.moveaxis(np.cumsum(self.p.value, axis=-1), -1, 0)[:-1]
        passed = ((step[..., None] if step.ndim else step) < probability for step in steps)
        return np.asarray(sum(passed, np.ones_like(probability, dtype=float)))


@dataclass(frozen=True, eq=False)
class OrderedLogistic(Classes):
    eta: Node
    cutpoints: Node

    forms = (Form((Field("eta", REAL, 0), Field("cutpoints", REAL, whole_vector=True))),)
    help = "Ordered classes, such as ratings: P(y <= k) = inv_logit(cutpoints[k] - eta)."

    @property
    def classes(self) -> int:
        return graph.size(self.cutpoints) + 1

    def conditions(self) -> list[tuple[Node, str]]:
        points = [graph.element(self.cutpoints, place) for place in range(self.classes - 1)]
        return [(f.less(*pair), "the cutpoints must rise") for pair in itertools.pairwise(points)]

    def log_density(self, x: Node) -> Node:
        # A difference of two inverse logits, written as a product so that nothing cancels.
        has_upper, has_lower = f.less(x, self.classes), f.less(1, x)
        upper, lower = _pick(self.cutpoints, x - 1), _pick(self.cutpoints, x - 2)
        gaps = f.weigh(has_upper * has_lower, self._log_gap(x))
        return (
            gaps - f.weigh(has_upper, f.softplus(self.eta - upper)) - f.weigh(has_lower, f.softplus(lower - self.eta))
        )

    def _log_gap(self, x: Node) -> Node:
        points = [graph.element(self.cutpoints, place) for place in range(self.classes - 1)]
        gaps = [f.log1mexp(low - high) for low, high in itertools.pairwise(points)]
        return _pick(graph.stack(gaps), x - 2) if gaps else ZERO

    def log_cdf(self, x: Node) -> Node:
        return -f.weigh(f.less(x, self.classes), f.softplus(self.eta - _pick(self.cutpoints, x - 1)))


@dataclass(frozen=True, eq=False)
class Multinomial(Counts):
    """The whole column of counts is one observation."""

    p: Node

    forms = (Form((Field("p", PROBABILITY),)),)
    help = "A column of counts, one for each class, where class k has chance p[k]."
    has_cdf_formula = False

    def conditions(self) -> list[tuple[Node, str]]:
        return Categorical(self.p).conditions()

    def joint_log_density(self, x: Node, length: int | None) -> Node:
        return f.lgamma(graph.add_up(x, length) + 1) + total(f.weigh(x, f.log(self.p)) - f.lgamma(x + 1), length)
