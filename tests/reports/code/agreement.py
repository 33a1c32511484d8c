"""Whether exported code has the density of the model."""

import numpy as np
import pytest

from workbench.language.coordinates import location_scale
from workbench.reports.code.names import Names


def identifiers(model):
    structure = model.structure
    names = Names([*structure.context.scope.names, *structure.table.names])
    return {each: names.claim(each.name) for each in structure.quantities if each.node.varies}


def check_densities(model, points, log_densities):
    """Theirs and ours differ by a constant, once ours is in the same variables. Derived quantities are equal."""
    structure, names, differences = model.structure, identifiers(model), []
    if any(each.prior.atoms() for each in structure.parameters):
        return
    for point, theirs in zip(points, log_densities, strict=True):
        at = {each.node: np.asarray(point[names[each]], float) for each in structure.parameters}
        (ours,) = model.numbers(structure.log_likelihood + structure.log_prior, at=at)
        for each in structure.parameters:
            value, prior = at[each.node], model.settled(each.prior, at)
            if f"{names[each]}_z" in point:
                stretch = location_scale(prior).scale.value * (value if prior.name == "LogNormal" else 1)
                ours = ours + np.log(np.broadcast_to(stretch, value.shape)).sum()
            if f"{names[each]}_free" in point:
                lower, upper = (end.value for end in prior.support())
                ours = ours + sum(np.log(gap).sum() for gap in (value - lower, upper - value) if np.isfinite(gap).all())
        assert np.isfinite(ours)
        differences.append(float(theirs - ours))
        for quantity, identifier in names.items():
            assert point[identifier] == pytest.approx(model.numbers(quantity.node, at=at)[0], rel=1e-6, abs=1e-9)
    assert np.ptp(log_densities) > 0.01
    assert np.ptp(differences) < 1e-6 * max(1, np.ptp(log_densities))
