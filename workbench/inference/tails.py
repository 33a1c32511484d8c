"""What the density does far from the bulk, where no draw goes: whether the posterior and its moments exist."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from workbench.distributions.base import ABOVE_ALL, BELOW_ALL
from workbench.errors import NoPosteriorError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.expressions.ranges import value_range
from workbench.language.building import parameter_ranges
from workbench.language.model import Model, Parameter

if TYPE_CHECKING:
    # A closed form uses this file too, and must not wait for LLVM to load.
    from workbench.inference.density import Density

_MOST_RAYS = 200
# The logs of two far distances. The second pair is for a parameter that is itself a log, and overflows at the first.
_FAR = np.array([60.0, 80.0])
_NEARER = np.log([150.0, 300.0])
# A heavy tail that starts this far below the bulk, in log density, moves no digit of a mean.
_FAINT = 10.0
# A divisor that is more sds than this from 0 is taken never to reach it.
_CLEAR_OF_ZERO = 4.5
# Operations through which a pole stays a pole.
_KEEP_POLES = ("add", "multiply", "negate", "square", "abs", "gather", "element", "broadcast", "sum")


def _sides(density: Density, parameter: Parameter) -> tuple[list[int], bool]:
    """The directions in which a parameter has no bound, and whether its coordinate is a logarithm."""
    lower, upper = density.space.supports[parameter]
    sides = [side for side, is_open in ((-1, lower is BELOW_ALL), (1, upper is ABOVE_ALL)) if is_open]
    return sides, len(sides) == 1


def refuse_level_tails(density: Density, point: Array) -> None:
    """Raise if the density does not fall as one number with a flat prior goes to infinity, such as a t's df."""
    # At one point alone another parameter may hide this one's effect, as a huge spread does.
    if (level := _level_rays(density, point)) and (level := level & _level_rays(density, 1e-30 * point)):
        line, name, side = min(level)
        raise NoPosteriorError(
            f"the posterior does not exist: the data do not rule out huge {'negative ' * (side < 0)}values of {name}, "
            "and neither does its flat prior. Give it a proper prior.",
            line,
        )


def _level_rays(density: Density, point: Array) -> set[tuple[int, str, int]]:
    """The line, name and direction of each number along which the density levels off or rises."""
    rays = [
        (place.start + element, logarithm, (parameter.line, parameter.element_names[element], side))
        for parameter, place in zip(density.model.structure.parameters, density.space.places(), strict=True)
        if not parameter.prior.proper
        for sides, logarithm in [_sides(density, parameter)]
        # The later coordinates of an ordered vector are the logs of its gaps.
        for element in range(1 if parameter.prior.name == "Ordered" else min(place.stop - place.start, _MOST_RAYS))
        for side in sides
    ][:_MOST_RAYS]
    if not rays:
        return set()
    points, logs = np.tile(point, (len(rays), 4, 1)), np.concatenate([_FAR, _NEARER])
    for along, (coordinate, logarithm, (_, _, side)) in zip(points, rays, strict=True):
        along[:, coordinate] = side * (np.tile(_FAR, 2) if logarithm else np.exp(logs))
    heights = density.function(points.reshape(-1, len(point)))[:, -1].reshape(-1, 4)
    overflows = np.isnan(heights[:, :2]).any(axis=1) & (heights[:, 2] == heights[:, 3])
    near, far = np.where(overflows[:, None], heights[:, 2:], heights[:, :2]).T
    return {rays[ray][2] for ray in np.flatnonzero((np.abs(near) < 1e12) & (near - 0.5 < far) & (far < np.inf))}


def moments_by_tails(density: Density, draws: Array, parameter: Parameter, element: int) -> int | None:
    """How many moments one number has, if the density along it falls too slowly for two; otherwise None."""
    space, (sides, logarithm) = density.space, _sides(density, parameter)
    plain = parameter.prior.name != "Ordered" and all(each.parameter is not parameter for each in space.hierarchies)
    if not sides or not plain or graph.size(parameter.node) > _MOST_RAYS:
        return None
    coordinate = space.places()[density.model.structure.parameters.index(parameter)].start + element
    column = draws[..., coordinate]
    centre, width = column.mean(), column.std()
    some = draws[0, :: -(-draws.shape[1] // (8 if density.work < 1e6 else 1))]
    limits = [2]
    for side in sides:
        points = np.repeat(some[:, None], 3, axis=1)
        points[:, 1:, coordinate] = centre + side * (_FAR if logarithm else width * np.exp(_FAR))
        own, near, far = density.function(points.reshape(-1, space.dimension))[:, -1].reshape(-1, 3).T
        with np.errstate(invalid="ignore"):
            slope = (near - far) / (_FAR[1] - _FAR[0])
            power = (slope if logarithm else slope - 1)[near + slope * _FAR[0] > own - _FAINT]
        limits += [int(each > 1.001) + int(each > 2.001) for each in power]
    return min(limits) if min(limits) < 2 else None


def moments_by_poles(model: Model, node: Node, element: int, draws_of: Callable[[Node], Array]) -> int | None:
    """0 for a ratio whose divisor may well be 0, as it then has no mean however tame its draws look; otherwise None."""
    for part in graph.walk([node], lambda part: part.operation in _KEEP_POLES):
        if part.operation != "reciprocal" or not part.varies:
            continue
        divisor = part.operands[0]
        low, high = value_range(divisor, parameter_ranges(model))
        if low < 0 < high:
            values = draws_of(graph.element(divisor, element) if divisor.length == node.length else divisor)
            values = values.reshape(len(values), -1)
            # The nearer tail is what counts, so the spread is measured on that side alone.
            edge, middle = np.quantile(values * np.sign(np.median(values, axis=1, keepdims=True)), [0.025, 0.5], axis=1)
            if (middle < _CLEAR_OF_ZERO * (middle - edge) / 1.96).any():
                return 0
    return None
