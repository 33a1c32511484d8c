"""A model on the scale that the user wrote, seen in one or two of its parameters.

A point always has every parameter. What is seen is its shadow on the chosen axes, never a slice through the others.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.distributions.base import ABOVE_ALL, BELOW_ALL
from workbench.errors import InputError
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.differentiate import gradient
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import value_range
from workbench.expressions.sums import total
from workbench.inference.job import Job
from workbench.inference.posterior import Posterior
from workbench.language.building import parameter_ranges
from workbench.language.coordinates import coordinates
from workbench.language.model import Structure, once_per_structure
from workbench.language.syntax import quoted

if TYPE_CHECKING:
    from workbench.expressions.compiler.program import Function, Program

_MOST_UNKNOWNS = 200
_WORK_BETWEEN_CHECKS = 2e7
_CLOUD = 4000


class Parts(NamedTuple):
    """At each point. Where the model rules a point out, a log is minus infinity and the gradients mean nothing."""

    log_prior: Array
    log_likelihood: Array
    prior_gradient: Array
    likelihood_gradient: Array


def unknowns(structure: Structure) -> list[str]:
    """The names of a point's coordinates. A model that cannot be walked through raises `InputError`."""
    names = [name for parameter in structure.parameters for name in parameter.element_names]
    if not names:
        raise InputError("Every value in this model is known. Give one a prior that is not a known value.")
    if len(names) > _MOST_UNKNOWNS:
        raise InputError(f"This model has {len(names):,} unknowns, and at most {_MOST_UNKNOWNS} can be followed here.")
    for parameter in structure.parameters:
        if parameter.prior.name == "Dirichlet":
            raise InputError(f"The shares in {quoted(parameter.name)} add up to 1, so one cannot be moved by itself.")
        if parameter.prior.atoms():
            raise InputError(
                f"The prior of {quoted(parameter.name)} puts probability on single values, which small steps never hit."
            )
    return names


def _log_prior(structure: Structure) -> Node:
    """A family's formula holds only inside its range, so the ranges are added to it."""
    conditions = []
    for parameter in structure.parameters:
        node, (lower, upper) = parameter.node, parameter.prior.support()
        conditions += [] if lower is BELOW_ALL else [f.less(lower, node)]
        conditions += [] if upper is ABOVE_ALL else [f.less(node, upper)]
        if parameter.prior.name == "Ordered":
            places = range(1, graph.size(node))
            conditions += [f.less(graph.element(node, place - 1), graph.element(node, place)) for place in places]
    return structure.log_prior + f.add_all(total(f.require(each), each.length) for each in conditions)


def _program(structure: Structure, outputs: Callable[[list[Node]], list[Node]]) -> Program:
    # Not at the top, so that a closed form never waits for LLVM to load.
    from workbench.expressions.compiler.program import Program

    variables = [parameter.node for parameter in structure.parameters if parameter.element_names]
    return Program(variables, outputs(variables))


@once_per_structure
def _height_program(structure: Structure) -> Program:
    return _program(structure, lambda _: [_log_prior(structure) + structure.log_likelihood])


@once_per_structure
def _parts_program(structure: Structure) -> Program:
    logs = [_log_prior(structure), structure.log_likelihood]
    return _program(structure, lambda variables: [*logs, *(each for log in logs for each in gradient(log, variables))])


def _possible(logs: Array) -> Array:
    return np.where(logs < np.inf, logs, -np.inf)


class Plane:
    def __init__(self, posterior: Posterior, shown: Sequence[str]) -> None:
        self.posterior, self.model, self.shown = posterior, posterior.model, tuple(shown)
        self.names = unknowns(posterior.structure)
        self.axes = [self.names.index(name) for name in shown]
        """The places in a point of the parameters that are shown."""
        self.hidden = len(self.names) - len(shown)

    @cached_property
    def height_function(self) -> Function:
        """The log of prior times likelihood, as it is compiled: NaN also means that a point is ruled out."""
        return _height_program(self.model.structure).bind(self.model.settings)

    @cached_property
    def parts_function(self) -> Function:
        """The `Parts`, end to end."""
        return _parts_program(self.model.structure).bind(self.model.settings)

    def heights(self, points: Array, job: Job) -> Array:
        """The log of prior times likelihood at each row."""
        function, found = self.height_function, []
        for chunk in np.array_split(points, 1 + int(len(points) * function.program.work / _WORK_BETWEEN_CHECKS)):
            job.check()
            found.append(function(chunk)[:, 0])
        return _possible(np.concatenate(found))

    def parts(self, points: Array) -> Parts:
        """At one point, or at each row."""
        found = self.parts_function(np.atleast_2d(points)).reshape(*points.shape[:-1], -1)
        prior, likelihood = np.split(found[..., 2:], 2, axis=-1)
        return Parts(_possible(found[..., 0]), _possible(found[..., 1]), prior, likelihood)

    def placed(self, *shown: Array | float) -> Array:
        """Points with these values on the axes, which broadcast into a grid, and the `centre` in all the rest."""
        values = np.stack(np.broadcast_arrays(*shown), axis=-1)
        points = np.tile(self.centre, (*values.shape[:-1], 1))
        points[..., self.axes] = values
        return points

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and the highest point. A bound that rests on another parameter is given at its widest."""
        structure, ranges = self.model.structure, parameter_ranges(self.model)
        ends = []
        for parameter in structure.parameters:
            lower, upper = coordinates(structure).supports[parameter]
            ends += [(value_range(lower, ranges)[0], value_range(upper, ranges)[1])] * len(parameter.element_names)
        low, high = np.array(ends).T
        return low, high

    @cached_property
    def cloud(self) -> Array:
        """Equally likely points of the posterior, from the engine."""
        values = self.posterior.cloud(_CLOUD).evened().values
        return np.column_stack([values[each.node] for each in self.model.structure.parameters if each.element_names])

    def ranked(self, share: float) -> Array:
        """A point with about this share of the posterior to its left, and of middling height, so not in a funnel."""
        place = int(share * len(self.cloud))
        near = self.cloud[np.argsort(self.cloud[:, self.axes[0]])[max(place - 10, 0) : place + 11]]
        return np.array(near[np.argsort(self.heights(near, Job()))[len(near) // 2]])

    @cached_property
    def centre(self) -> Array:
        """The posterior medians, or a point of the posterior if those together are impossible."""
        medians = np.median(self.cloud, axis=0)
        return medians if self.heights(medians[None], Job())[0] > -np.inf else self.cloud[len(self.cloud) // 2]

    @cached_property
    def widths(self) -> Array:
        return spreads(self.cloud)


def spreads(points: Array) -> Array:
    """For each column, a spread that always exists, and equals the sd for a normal distribution."""
    return np.asarray(np.ptp(np.quantile(points, [0.1587, 0.8413], axis=0), axis=0) / 2)
