"""The likelihood as a curve along one number, and its maximum."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.expressions import graph
from workbench.expressions.evaluate import Values, evaluate
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.maxima import Curve, single_top
from workbench.inference.quadrature import Line
from workbench.language.model import Model, Structure, once_per_structure

_SHIFTING = ("add", "less", "less_equal", "min", "max")
_MOST_SHIFTS = 16
_WORK_BETWEEN_CHECKS = 2e8


def curve_maker(along: Node, expression: Node) -> Callable[[Values, Job], Curve]:
    """Prepare an expression of one variable, which is compiled only if it has rows to loop over."""
    if not any(node.varies and graph.size(node) > 1 for node in graph.walk([expression])):

        def interpreted(settings: Values, job: Job) -> Curve:
            def curve(points: Array) -> Array:
                found = evaluate(expression, {**settings, along: points.reshape(-1, 1)})
                return np.broadcast_to(found, (points.size, 1)).reshape(points.shape)

            return curve

        return interpreted

    # Not at the top, so that a closed form never waits for LLVM to load.
    from workbench.expressions.compiler.program import Program

    program = Program([along], [expression])

    def compiled(settings: Values, job: Job) -> Curve:
        function = program.bind(settings)

        def curve(points: Array) -> Array:
            found = []
            for chunk in np.array_split(
                points.reshape(-1, 1), 1 + int(points.size * program.work / _WORK_BETWEEN_CHECKS)
            ):
                job.check()
                found.append(function(chunk))
            return np.concatenate(found).reshape(points.shape)

        return curve

    return compiled


@once_per_structure
def data_landmarks(structure: Structure) -> Array:
    """The outcomes, and the data and constants that a formula adds to the parameter. Peaks often lie near them."""
    found = [np.empty(0)]
    for observation in structure.observations:
        formulas = graph.walk(observation.distribution.nodes(), lambda node: node.varies)
        shifts = {part for node in formulas if node.varies and node.operation in _SHIFTING for part in node.operands}
        known = [sign * node.value for node in formulas if node in shifts and node.known for sign in (1, -1)]
        for values in map(np.unique, [observation.values.value, *known[:_MOST_SHIFTS]]):
            found.append(values if len(values) <= 300 else values[np.linspace(0, len(values) - 1, 33).astype(int)])
    return np.concatenate(found)


class Likelihood:
    """The likelihood along the one unknown of a model, or along a Known value if there is no unknown."""

    def __init__(self, structure: Structure, along: Node) -> None:
        variable = along if along.varies else graph.variable("as if unknown")
        (expression,) = graph.substitute([structure.log_likelihood], {along: variable})
        self._make = curve_maker(variable, expression)
        self._settings = [node for node in graph.walk([expression]) if node.operation == "setting"]
        self._landmarks = data_landmarks(structure)
        domains = [straight.domain for straight in structure.straights if straight.parameter is along]
        self._bounds = (
            max((each.low for each in domains), default=-np.inf),
            min((each.high for each in domains), default=np.inf),
        )
        # A drag of the prior leaves the likelihood as it was.
        self._scaled, self._best = lru_cache(4)(self._find_scaled), lru_cache(4)(self._find_best)

    def _key(self, model: Model) -> tuple[float, ...]:
        return tuple(model.settings[node] for node in self._settings)

    def _curve(self, key: tuple[float, ...]) -> Curve:
        return self._make(dict(zip(self._settings, key, strict=True)), Job())

    def relative(self, model: Model, low: float, high: float, count: int) -> Array:
        """On an even grid, scaled so that its highest value is 1."""
        return self._scaled(self._key(model), low, high, count)

    def best(self, model: Model, hints: tuple[float, ...] = ()) -> float | None:
        """The maximum-likelihood estimate, if it is finite and unique. Hints are values near peaks that may hide."""
        return self._best(self._key(model), hints)

    def _find_scaled(self, key: tuple[float, ...], low: float, high: float, count: int) -> Array:
        grid = np.linspace(low, high, count)
        heights = self._curve(key)(grid)
        heights = np.where((heights < np.inf) & (grid >= self._bounds[0]) & (grid <= self._bounds[1]), heights, -np.inf)
        return np.asarray(np.exp(heights - heights.max()) if heights.max() > -np.inf else np.zeros(count))

    def _find_best(self, key: tuple[float, ...], hints: tuple[float, ...]) -> float | None:
        curve, line = self._curve(key), Line.between(*self._bounds)
        line = replace(line, log_likelihood=lambda points: curve(line.values(points)))
        knots = line.scan(np.concatenate([self._landmarks, hints]))
        heights = line.natural_heights(knots)
        near = line.values(knots[heights >= heights.max() - 2])
        width = max(float(np.ptp(np.clip(near, -1e3, 1e3))), 1e-3 * abs(float(np.clip(near[0], -1e12, 1e12))))
        best = single_top(line.natural_heights, knots, heights, width, line.values)
        return best if best is not None and abs(best) < 1e25 else None


@once_per_structure
def _likelihoods(structure: Structure) -> dict[Node, Likelihood]:
    return {}


def likelihood_along(structure: Structure, along: Node) -> Likelihood:
    known = _likelihoods(structure)
    return known.get(along) or known.setdefault(along, Likelihood(structure, along))
