"""What a typed percentage means for a quantity of the model."""

from workbench.data.percentages import meant_by_percentage
from workbench.inference.posterior import Posterior
from workbench.results.wording import naming


def percentage_of(posterior: Posterior, name: str, number: float) -> float:
    named, (low, high) = naming(posterior.structure, name), posterior.bounds(posterior.structure.elements[name][0])
    # The bounds of a formula such as a / (a + b) are not worked out, so its title counts too.
    is_share = -1 <= low <= high <= 1 or named.words.startswith(("share of ", "difference in the share of "))
    return meant_by_percentage(number, named.unit, is_share)
