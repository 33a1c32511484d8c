"""Choose each hierarchy's coordinates from what the rest of the model says about its members."""

from typing import Any

import numpy as np

from workbench.expressions import graph
from workbench.expressions.differentiate import gradient
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.density import Density
from workbench.inference.peaks import probes
from workbench.language.coordinates import coordinates
from workbench.language.model import Structure, once_per_structure

_STEP = 0.01
# The data may place a member this many standard errors from where it is. More is a sign of a poor approximation.
_FURTHEST = 4.0
# A member that its data put this many standard errors from the location is an outlier.
_OUTLYING = 3.0


@once_per_structure
def hierarchy_pulls(structure: Structure) -> list[Node]:
    """For each hierarchy, the gradient of everything but its own prior, with respect to its coordinates."""
    space = coordinates(structure)
    return [gradient(space.log_density_without(each.parameter), [each.free])[0] for each in space.hierarchies]


def reanchored(density: Density, point: Array) -> tuple[Density, Array, float]:
    """Coordinates that suit this point, the same point in them, and the largest change of log scale."""
    space, point, change = density.space, point.copy(), 0.0
    places = dict(zip(space.variables, space.places(), strict=True))
    # Lower levels go first, since they decide how much of the data reaches the levels above.
    for hierarchy, pull in reversed(
        list(zip(space.hierarchies, hierarchy_pulls(density.model.structure), strict=True))
    ):
        if hierarchy.parameter.form == "NonCentred":
            continue
        place, size = places[hierarchy.free], graph.size(hierarchy.free)
        pattern = probes([slice(0, size)], size)
        points = np.tile(point, (1 + len(pattern), 1))
        points[1:, place] += _STEP * pattern
        pulls, members, widths, locations, offsets = (
            np.broadcast_to(part, (len(points), size))
            for part in density.numbers(
                [pull, hierarchy.inner, hierarchy.width, hierarchy.location, hierarchy.offset], points
            )
        )
        with np.errstate(all="ignore"):
            bend = ((pulls[0] - pulls[1:]) * pattern).sum(axis=0) / _STEP
            root = np.sqrt(np.maximum(bend, 0)) / widths[0]
            slope = np.clip(pulls[0] / widths[0], -_FURTHEST * root, _FURTHEST * root)
            distance = np.abs(members[0] + slope / root**2 - locations[0])
            slack = np.where(distance * root > _OUTLYING, distance, 0.0)
        usable = np.isfinite(root) & np.isfinite(slope)
        parts = {
            hierarchy.anchor: members[0] + offsets[0],
            hierarchy.root_information: root,
            hierarchy.slope: slope,
            hierarchy.slack: slack,
        }
        settings: dict[Node, Any] = {
            node: np.where(usable, part, 0.0).reshape(() if node.length is None else size)
            for node, part in parts.items()
        }
        moved = density.changed(settings)
        at_zero = point.copy()
        at_zero[place] = 0
        centres, new_widths = moved.numbers([hierarchy.inner, hierarchy.width], at_zero)
        with np.errstate(all="ignore"):
            free = (members[0] - centres) / new_widths
            change = max(change, float(np.nan_to_num(np.abs(np.log(new_widths / widths[0]))).max()))
        density, point[place] = moved, np.where(np.isfinite(free), free, 0.0)
    return density, point, change


def centred_where_asked(density: Density, point: Array) -> tuple[Density, Array]:
    """Coordinates that are the members themselves, but for a fixed shift and unit, and the same point in them."""
    space, point = density.space, point.copy()
    places = dict(zip(space.variables, space.places(), strict=True))
    for each in space.hierarchies:
        if each.parameter.form == "Centred":
            members, widths = density.numbers([each.inner, each.width], point)
            zero = np.zeros_like(members)
            settings = {each.anchor: members, each.root_information: zero + 1 / widths, each.slope: zero}
            density, point[places[each.free]] = density.changed({**settings, each.shrinking: 0.0}), 0
    return density, point
