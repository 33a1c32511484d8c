"""Starting points for mixtures and heavy tails, whose densities have local modes that a blind search misses."""

import numpy as np

from workbench.distributions import Cauchy, StudentT
from workbench.distributions.mixture import Mixture
from workbench.distributions.poisson import Poisson
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.density import Density
from workbench.language.coordinates import free_coordinates, location_scale
from workbench.language.model import Parameter
from workbench.language.requirements import parameter_behind

_SPREAD_OUT = (0, 0.25, 0.5, 0.75, 1)


def has_mixture(density: Density) -> bool:
    observations = density.model.structure.observations
    return any(isinstance(each.distribution, Mixture) and len(each.rows) for each in observations)


def on_outliers(density: Density, point: Array) -> list[Array]:
    """Copies of the point with a heavy-tailed family centred on some of the data, each of which can hold a mode."""
    structure, found = density.model.structure, []
    standardised = {each.parameter for each in density.space.hierarchies}
    centres = {
        parameter_behind(each.distribution.location): np.quantile(each.values.value, _SPREAD_OUT, method="nearest")
        for each in structure.observations
        if isinstance(each.distribution, StudentT | Cauchy) and len(each.rows)
    }
    for parameter, place in zip(structure.parameters, density.space.places(), strict=True):
        if parameter.node in centres and parameter not in standardised and parameter.labels is None:
            free = _coordinates_of(density, parameter, np.unique(centres[parameter.node])[:, None], point)
            found += [np.where(np.arange(len(point)) == place.start, at, point) for at in free[np.isfinite(free)]]
    return found


def relabelled(density: Density, point: Array) -> Array:
    """The point with the first two single numbers of each family of prior swapped."""
    kinds: dict[str, list[int]] = {}
    for parameter, place in zip(density.model.structure.parameters, density.space.places(), strict=True):
        if parameter.labels is None:
            kinds.setdefault(parameter.prior.name, []).append(place.start)
    swapped = point.copy()
    for places in kinds.values():
        swapped[places[:2]] = point[places[1::-1]]
    return swapped


def placed_on_data(density: Density, point: Array, count: int, random: np.random.Generator) -> Array:
    """Copies of the point with even weights, and with the parts centred on values of the data."""
    structure, points = density.model.structure, np.tile(point, (count, 1))
    wanted: dict[Node | None, Array] = {}
    weights: set[Node] = set()
    for observation in structure.observations:
        mixture, observed = observation.distribution, observation.values.value
        if not isinstance(mixture, Mixture) or not len(observed):
            continue
        weights |= graph.variables_in(mixture.weights)
        for part in mixture.components:
            shape = location_scale(part)
            with np.errstate(all="ignore"):
                values = np.log(observed) if shape and shape is not part else observed
                if shape and (scale := parameter_behind(shape.scale)):
                    wanted[scale] = np.full((count, graph.size(scale)), values.std() / len(mixture.components))
                centre = shape.location if shape else part.rate if isinstance(part, Poisson) else None
                if centre and (centre := parameter_behind(centre)):
                    # The tails are favoured, because a small part far out is the easiest to miss.
                    wanted[centre] = np.quantile(values, random.beta(0.6, 0.6, (count, graph.size(centre))))
    standardised = {each.parameter for each in density.space.hierarchies}
    for parameter, place in zip(structure.parameters, density.space.places(), strict=True):
        if parameter.node in weights:
            points[:, place] = 0
        elif parameter.node in wanted and parameter not in standardised and parameter.prior.name != "Dirichlet":
            free = _coordinates_of(density, parameter, wanted[parameter.node], point)
            points[:, place] = np.where(np.isfinite(free), free, point[place])
    return points


def _coordinates_of(density: Density, parameter: Parameter, values: Array, point: Array) -> Array:
    """Not finite for a value outside the parameter's bounds."""
    lower, upper = density.model.numbers(*density.space.supports[parameter], at=density.parameters(point))
    free = free_coordinates(values, lower, upper)
    if parameter.prior.name != "Ordered":
        return free
    free = np.sort(free)
    with np.errstate(all="ignore"):
        return np.hstack([free[:, :1], np.log(np.diff(free))])
