"""The closed form for groups that share nothing: each has its own chance or rate, with a conjugate prior."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from workbench.distributions import Beta, Binomial, Gamma, Poisson
from workbench.distributions.base import Distribution
from workbench.expressions import graph
from workbench.expressions.graph import Node, data
from workbench.expressions.operations import Array
from workbench.inference.conjugate import beta_counts, gamma_counts
from workbench.inference.exact import Exact
from workbench.inference.posterior import NO_BEST_FIT, NO_SINGLE_MODE, Cloud, Estimate, Evidence, Posterior
from workbench.language.model import Model, Parameter, Structure, once_per_structure

_DRAWS = 50_000
_FEW_GROUPS = 12
_SCORES = np.linspace(-4.5, 4.5, 181)


@dataclass(frozen=True)
class _Tally:
    """For every element of every parameter in turn: successes and failures, or else events and exposure."""

    of_chances: bool
    first: Array
    second: Array
    places: dict[Node, slice]


def _multiples(node: Node, places: dict[Node, slice]) -> tuple[Array, Array] | None:
    """For each of a node's numbers, the one unknown element of which it is a known multiple, and the multiplier."""
    if node in places:
        return np.arange(places[node].start, places[node].stop), np.ones(graph.size(node))
    parts = [found for each in node.operands if each.varies and (found := _multiples(each, places))]
    if not parts or len(parts) != sum(not each.known for each in node.operands):
        return None
    elements, factors = parts[0]
    match node.operation:
        case "stack" if len(parts) == node.length:
            order = np.argsort(node.payload[1])
            return np.concatenate([each for each, _ in parts])[order], np.concatenate([by for _, by in parts])[order]
        case "gather" | "element":
            chosen = node.operands[1].value if node.operation == "gather" else [node.payload]
            return elements[chosen], factors[chosen]
        case "broadcast" | "multiply" if len(parts) == 1:
            factors = factors * next((each.value for each in node.operands if each.known), 1.0)
            return np.broadcast_to(elements, graph.size(node)), np.broadcast_to(factors, graph.size(node))
    return None


@once_per_structure
def _recognise(structure: Structure) -> _Tally | None:
    observations = [each for each in structure.observations if len(each.rows)]
    if structure.dimension < 2 or structure.guards or not observations:
        return None
    if any(node.varies for parameter in structure.parameters for node in parameter.prior.nodes()):
        return None
    ends = np.cumsum([0, *(graph.size(each.node) for each in structure.parameters)])
    places = {each.node: slice(ends[at], ends[at + 1]) for at, each in enumerate(structure.parameters)}
    of_chances, sums = isinstance(observations[0].distribution, Binomial), np.zeros((2, structure.dimension))
    for each in observations:
        family, counts = each.distribution, each.values.value
        if of_chances and isinstance(family, Binomial) and family.trials.known:
            found, rest = _multiples(family.p, places), family.trials.value - counts
            if not found or (found[1] != 1).any():
                return None
        elif not of_chances and isinstance(family, Poisson) and (found := _multiples(family.rate, places)):
            rest = found[1]
        else:
            return None
        elements, *columns = (np.broadcast_to(one, len(each.rows)) for one in (found[0], counts, rest))
        sums += [np.bincount(elements, column, structure.dimension) for column in columns]
    # An event with no exposure is impossible, which the other methods put into words.
    return None if not of_chances and sums[0, sums[1] == 0].any() else _Tally(of_chances, sums[0], sums[1], places)


def independent_posterior(model: Model) -> Posterior | None:
    if (tally := _recognise(model.structure)) is None:
        return None
    before = np.empty((2, model.structure.dimension))
    for parameter in model.structure.parameters:
        if not (counts := (beta_counts if tally.of_chances else gamma_counts)(model.settled(parameter.prior))):
            return None
        before[0, tally.places[parameter.node]], before[1, tally.places[parameter.node]] = counts
    after = before + np.array([tally.first, tally.second])
    return Independent(model, tally, before, after) if (after > 0).all() else None


@lru_cache(_FEW_GROUPS)
def _strata(group: int) -> tuple[Array, Array]:
    """Evenly spread normal scores in a random order, each as a place in `_SCORES` and a share of the next step."""
    scores = special.ndtri((np.random.default_rng(group).permutation(_DRAWS) + 0.5) / _DRAWS)
    places, shares = np.divmod((scores - _SCORES[0]) / (_SCORES[1] - _SCORES[0]), 1)
    return places.astype(np.intp), shares


class Independent(Exact):
    def __init__(self, model: Model, tally: _Tally, before: Array, after: Array) -> None:
        """The two arguments of the priors and of the posteriors are each given as (argument, element)."""
        how = "Each group's prior and counts give a closed form. What combines groups comes from independent draws."
        super().__init__(model, how)
        self.tally, self.before, self._after = tally, before, after

    def family(self, arguments: Array) -> Distribution:
        return (Beta if self.tally.of_chances else Gamma)(data(arguments[0]), data(arguments[1]))

    def _by_parameter(self, values: Array) -> dict[Node, Array]:
        return {node: values[..., place] for node, place in self.tally.places.items()}

    def _point(self, values: Array) -> dict[Node, Array]:
        return {node: each if node.length else each[0] for node, each in self._by_parameter(values).items()}

    def formula(self, parameter: Parameter, place: int) -> Distribution:
        return self.family(self._after[:, self.tally.places[parameter.node].start + place])

    @cached_property
    def _draws(self) -> Array:
        if (size := self.structure.dimension) > _FEW_GROUPS:
            count = max(200_000 // size, min(4000, 4_000_000 // size), 100)
            return self.family(self._after).draw(np.random.default_rng(0), (count, size))
        # A Latin hypercube through a table of quantiles is quicker than fresh draws, and moves smoothly in a drag.
        draws = np.empty((size, _DRAWS))
        for group, arguments in enumerate(self._after.T):
            table, (places, shares) = self.family(arguments).quantile(special.ndtr(_SCORES)), _strata(group)
            draws[group] = table[places] + shares * np.diff(table)[places]
        return draws.T

    def cloud(self, most: int) -> Cloud:
        draws = self._draws[:most]
        return Cloud(self._by_parameter(draws), np.ones(len(draws)))

    def draw(self, random: np.random.Generator, count: int) -> dict[Node, Array]:
        return self._by_parameter(self.family(self._after).draw(random, (count, self.structure.dimension)))

    @cached_property
    def _means(self) -> Array:
        return self.family(self._after).moments()[0]

    def _finite_moments(self, node: Node) -> int | None:
        """Where a ratio grows as distance^-k to an end, at which the density is distance^(a - 1), it needs m k < a."""
        parts, places = graph.walk([node], lambda part: part.varies), self.tally.places
        if not any(part.varies and part.operation in ("reciprocal", "power") for part in parts):
            return None
        used = {int(found[0][0]) for part in parts if part.length is None and (found := _multiples(part, places))}
        distances, limit = np.array([2.0**-40, 2.0**-50]), 2
        for element in used:
            for side, values in enumerate([distances, 1 - distances] if self.tally.of_chances else [distances]):
                points = np.tile(self._means, (2, 1))
                points[:, element] = values * (1 if self.tally.of_chances else self._means[element])
                near, nearer = np.abs(self.model.numbers(node, at=self._by_parameter(points))[0]).ravel()
                if nearer > near > 0:
                    power = np.log2(nearer / near) / 10 + 1e-6
                    limit = min(limit, sum(order * power < self._after[side, element] for order in (1, 2)))
        return int(limit) if limit < 2 else None

    @cached_property
    def evidence(self) -> Evidence | None:
        if not self.structure.proper:
            return None
        # The likelihood is a constant times a kernel with a known integral, and one point gives that constant.
        (likelihood,) = self.model.numbers(self.structure.log_likelihood, at=self._point(self._means))
        first, second, point = self.tally.first, self.tally.second, self._means
        if self.tally.of_chances:
            kernel = special.xlogy(first, point) + special.xlog1py(second, -point)
            before, after = (special.betaln(a, b) for a, b in (self.before, self._after))
        else:
            kernel = special.xlogy(first, point) - second * point
            before, after = (special.gammaln(a) - a * np.log(b) for a, b in (self.before, self._after))
        return Evidence(float(likelihood + (after - before - kernel).sum()))

    def _best(self, first: Array, second: Array, reason: str) -> Estimate:
        whole = first + second if self.tally.of_chances else second
        if (first < 0).any() or (second < 0).any() or not whole.all():
            return Estimate(None, reason)
        return Estimate(self._point(first / whole))

    @cached_property
    def mode(self) -> Estimate:
        return self._best(self._after[0] - 1, self._after[1] - self.tally.of_chances, NO_SINGLE_MODE)

    @cached_property
    def best_fit(self) -> Estimate:
        return self._best(self.tally.first, self.tally.second, NO_BEST_FIT)
