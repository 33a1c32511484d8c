"""A model's compiled log density and gradient, in coordinates without bounds."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.differentiate import gradient
from workbench.expressions.evaluate import Values, evaluate_all
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.language.coordinates import Coordinates, coordinates
from workbench.language.model import Model, Structure, once_per_structure

if TYPE_CHECKING:
    from workbench.expressions.compiler.program import Function, Program

# Switches, so that the same code gives the posterior, its mode and the likelihood alone.
PRIOR, JACOBIAN = graph.setting("prior"), graph.setting("jacobian")


@once_per_structure
def density_program(structure: Structure) -> Program:
    # Not at the top, so that a closed form never waits for LLVM to load.
    from workbench.expressions.compiler.program import Program

    space = coordinates(structure)
    log_density = space.log_likelihood + f.weigh(PRIOR, space.log_prior) + f.weigh(JACOBIAN, space.log_jacobian)
    return Program(space.variables, [*gradient(log_density, space.variables), log_density])


@dataclass(frozen=True, eq=False)
class Density:
    model: Model
    extra_settings: Values
    """The switches, and the settings that shape each hierarchy's coordinates."""

    @classmethod
    def of(cls, model: Model) -> Density:
        extra: dict[Node, Any] = {PRIOR: 1.0, JACOBIAN: 1.0}
        for hierarchy in coordinates(model.structure).hierarchies:
            zero = 0.0 if hierarchy.anchor.length is None else np.zeros(hierarchy.anchor.length)
            extra |= dict.fromkeys(
                (hierarchy.anchor, hierarchy.root_information, hierarchy.slope, hierarchy.slack), zero
            )
            extra[hierarchy.shrinking] = 1.0
        return cls(model, extra)

    def changed(self, settings: Values) -> Density:
        return Density(self.model, {**self.extra_settings, **settings})

    @property
    def space(self) -> Coordinates:
        return coordinates(self.model.structure)

    @cached_property
    def settings(self) -> Values:
        return {**self.model.settings, **self.extra_settings}

    @cached_property
    def function(self) -> Function:
        return density_program(self.model.structure).bind(self.settings)

    @property
    def work(self) -> int:
        return self.function.program.work

    def target(self, workspace: Array) -> tuple[int, int, int, int]:
        """What a kernel needs to call this density. The caller keeps this object and the workspace alive."""
        program = self.function.program
        return program.machine_code.address, self.function.table.ctypes.data, workspace.ctypes.data, program.input_size

    def numbers(self, nodes: list[Node], points: Array) -> list[Array]:
        """The values of expressions in the coordinates, at one point or at each row."""
        return evaluate_all(nodes, {**self.settings, **self.space.split(points)})

    def parameters(self, points: Array, wanted: list[Node] | None = None) -> dict[Node, Array]:
        """The parameters on the scale that the user wrote."""
        wanted = list(self.space.values) if wanted is None else wanted
        return dict(zip(wanted, self.numbers([self.space.values[node] for node in wanted], points), strict=True))
