"""Spreads that shrink to nothing because the model can fit the data perfectly."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.distributions.base import ABOVE_ALL, BELOW_ALL
from workbench.errors import NoPosteriorError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.linear import ONE, as_power, linear_terms
from workbench.expressions.operations import Array
from workbench.inference.density import Density
from workbench.inference.priors import stated_prior
from workbench.language.coordinates import location_scale
from workbench.language.model import Model, Parameter, Structure, once_per_structure
from workbench.language.requirements import parameter_behind

# A spread this small, against the size of the data, is no more than their rounding.
_ROUNDING = 1e-14
_MOST_CELLS = 5_000_000


@dataclass(frozen=True, eq=False)
class Spread:
    """The unknown scale of observed values."""

    scale: Node
    location: Node
    values: Array
    """On the scale on which they have a location."""
    parameters: tuple[Parameter, ...]
    rounding: float
    usual: float
    """The spread if the model explained nothing."""

    def smallest(self, density: Density, points: Array) -> Array:
        """The least of its rows, at each row of points."""
        at = density.parameters(points, [parameter.node for parameter in self.parameters])
        scale = self.scale.operands[0] if self.scale.operation == "gather" else self.scale
        return np.asarray(density.model.numbers(scale, at=at)[0].min(axis=-1))


@once_per_structure
def observed_spreads(structure: Structure) -> list[Spread]:
    found = []
    for observation in structure.observations:
        shape = location_scale(observation.distribution)
        if shape and shape.scale.varies and len(observation.rows):
            values = observation.values.value
            values = values if shape is observation.distribution else np.log(values)
            used, size = graph.variables_in([shape.scale]), float(np.abs(values).max())
            parameters = tuple(each for each in structure.parameters if each.node in used)
            usual = float(values.std()) if np.ptp(values) else size or 1.0
            found.append(Spread(shape.scale, shape.location, values, parameters, max(_ROUNDING * size, 1e-100), usual))
    return found


def collapsed(density: Density, point: Array, share: float = 0.0) -> Spread | None:
    """A spread that at this point is down to rounding, or to this share of the data's own."""
    for spread in observed_spreads(density.model.structure):
        if spread.smallest(density, point[None])[0] < max(spread.rounding, share * spread.usual):
            return spread
    return None


def check_spreads(model: Model) -> None:
    """Raise if a linear formula fits rows exactly, and the prior of their spread does not stop it from vanishing.

    With n such rows and a formula of rank r, the likelihood grows as scale^-(n - r).
    """
    structure = model.structure
    for spread in observed_spreads(structure):
        parameter = spread.parameters[0]
        power = as_power(spread.scale, parameter.node)
        users = [each.distribution for each in structure.observations] + [each.prior for each in structure.parameters]
        if power is None or sum(parameter.node in graph.variables_in(user.nodes()) for user in users) > 1:
            continue
        for place, spare_rows in _perfect_fits(model, spread):
            prior = stated_prior(model, parameter, place)
            if prior is None:
                continue
            # How fast the prior's probability thins out, for each step in the log of the parameter.
            logs = -np.sign(power[1]) * np.array([100.0, 200.0])
            near, far = np.broadcast_to(prior.log_density_anywhere(graph.data(np.exp(logs))).value, 2) + logs
            if far > -np.inf and (near - far) / 100 <= abs(power[1]) * spare_rows + 1e-9:
                raise NoPosteriorError(
                    "the posterior does not exist: the data show no spread at all around the model, so nothing stops "
                    f"{parameter.element_names[place]} from running to {'0' if power[1] > 0 else 'infinity'}. "
                    "Add data that differ, or use a prior that rules out a tiny spread, such as LogNormal.",
                    parameter.line,
                )


def _perfect_fits(model: Model, spread: Spread) -> Iterator[tuple[int, int]]:
    """Each element of the spread whose rows can be fitted exactly, with the number of rows beyond the rank."""
    (location,) = graph.substitute([spread.location], {key: graph.data(value) for key, value in model.settings.items()})
    terms, count = linear_terms(location), len(spread.values)
    free = {each.node for each in model.structure.parameters if each.prior.support() == (BELOW_ALL, ABOVE_ALL)}
    if terms is None or any(atom is not ONE and parameter_behind(atom) not in free for atom in terms):
        return
    target = spread.values - terms.pop(ONE, 0.0)
    groupings = [atom.operands[1].value for atom in terms if atom.length is not None]
    own = {node.operands[1] for node in graph.walk([spread.scale]) if node.operation == "gather" and node.varies}
    if len(own) != (spread.parameters[0].node.length is not None):
        return
    owner = own.pop().value if own else np.zeros(count, dtype=np.intp)

    def spare(rows: Array) -> int | None:
        """None if these rows cannot be fitted exactly."""
        columns = [np.zeros((len(rows), 1))]
        for atom, coefficient in terms.items():
            column = np.broadcast_to(coefficient, count)[rows, None]
            if atom.length is not None:
                group = atom.operands[1].value[rows]
                if len(rows) * len(levels := np.unique(group)) > _MOST_CELLS:
                    return None
                column = column * (group[:, None] == levels)
            columns.append(column)
        matrix = np.hstack(columns)
        if not np.isfinite(matrix).all():
            return None
        matrix /= np.maximum(np.abs(matrix).max(axis=0), 1e-300)
        best, _, rank, _ = np.linalg.lstsq(matrix, target[rows], rcond=1e-13)
        return len(rows) - int(rank) if np.abs(target[rows] - matrix @ best).max() <= spread.rounding else None

    order = np.lexsort([*groupings[:1], owner]) if groupings or owner.any() else np.arange(count)
    for rows in np.split(order, np.flatnonzero(np.diff(owner[order])) + 1):
        # A few rows nearly always show some spread, which saves looking at the rest.
        if spare(rows[: 2 * len(terms) + 10]) is not None and (extra := spare(rows)):
            yield int(owner[rows[0]]), extra
