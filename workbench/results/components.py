"""How the data shift the weights of a mixture prior's parts."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from workbench.distributions import Known
from workbench.distributions.base import Distribution
from workbench.distributions.mixture import Mixture
from workbench.expressions.operations import Array
from workbench.inference.exact import Conjugate, components
from workbench.inference.posterior import Posterior
from workbench.inference.priors import stated_prior
from workbench.language.model import Parameter, Structure
from workbench.phrases import listed
from workbench.results.beliefs import piece_text, share_text
from workbench.results.figures.marks import Figure, Grid
from workbench.results.interpretation import Exhibit
from workbench.results.wording import naming, percent

_MOST_ELEMENTS = 30
_DRAWS = 4000


@dataclass(frozen=True)
class Component:
    distribution: Distribution
    before: float
    after: float
    error: float

    @property
    def after_text(self) -> str:
        return percent(self.after, self.error, certain=self.before in (0, 1))


def _mixed(structure: Structure) -> list[Parameter]:
    mixtures = (each for each in structure.parameters if isinstance(each.prior, Mixture))
    return [each for each in mixtures if not any(node.varies for node in each.prior.nodes())]


def _shares(parts: list[tuple[float, Distribution]], values: Array) -> Array:
    """The chance that each value came from each part, as (part, value). An exact value outweighs any density."""
    on_atom = np.isin(values, [part.value.value for weight, part in parts if isinstance(part, Known) and weight])
    with np.errstate(all="ignore"):
        heights = [
            np.where(on_atom == isinstance(part, Known), np.log(weight) + part.log_densities(values), -np.inf)
            for weight, part in parts
        ]
        return np.asarray(special.softmax(np.nan_to_num(heights, nan=-1e300, posinf=1e300, neginf=-1e300), axis=0))


def component_weights(posterior: Posterior, parameter: Parameter, place: int = 0) -> list[Component]:
    """Given the parameter, the data say no more about its part, so the weights are posterior averages of `_shares`."""
    prior = stated_prior(posterior.model, parameter, place)
    assert prior is not None
    parts = components(prior)
    errors = np.zeros(len(parts))
    if isinstance(posterior, Conjugate) and len(updated := components(posterior.belief)) == len(parts):
        after = np.array([weight for weight, _ in updated])
    else:
        is_drawn = posterior.is_random or posterior.structure.dimension > 1
        cloud = posterior.cloud(_DRAWS) if is_drawn else posterior.rule()
        shares, weights = _shares(parts, cloud.values[parameter.node][:, place]), cloud.weights / cloud.weights.sum()
        after = shares @ weights
        if is_drawn:
            errors = np.sqrt(np.maximum((shares - after[:, None]) ** 2 @ weights, 1e-4) / posterior.worth(cloud))
    found = zip(parts, after.tolist(), errors.tolist(), strict=True)
    return [Component(part, weight, chance, error) for (weight, part), chance, error in found]


def component_sentences(posterior: Posterior, focus: str | None) -> list[str]:
    sentences = []
    for parameter in _mixed(posterior.structure)[:3] if posterior.structure.rows_used else ():
        if parameter.labels is not None:
            continue
        parts, named = component_weights(posterior, parameter), naming(posterior.structure, parameter.name)
        exact = [each for each in parts if isinstance(each.distribution, Known)]
        if exact and (len(exact) == 1 or len(parts) > 4):
            one = max(exact, key=lambda each: each.after)
            subject = f"The chance that {named.symbol} is {piece_text(one.distribution, named)}"
            # The answer's own sentence gives the present chance of the quantity on screen.
            is_said = parameter.name == focus and posterior.marginal(parameter.name).atoms()
            before_text = share_text(one.before)
            change = f"has gone from {before_text} to {one.after_text}"
            sentences.append(f"{subject} was {before_text} before the data." if is_said else f"{subject} {change}.")
        else:
            before, after = [share_text(each.before) for each in parts], [each.after_text for each in parts]
            sentences.append(
                f"The weights of the parts of the prior of {named.symbol} "
                f"have gone from {listed(before, 6)} to {listed(after, 6)}."
            )
    return sentences


def _factor_text(part: Component) -> str:
    """The factor by which the odds on this part have changed, unless rounding or the draws leave it unknown."""
    if not 0 < part.before < 1 or not 3 * part.error < part.after < 1 - 3 * part.error - 1e-12:
        return ""
    factor = math.exp(special.logit(part.after) - special.logit(part.before))
    return f"{factor:.{2 if part.error else 3}g}"


def _table(posterior: Posterior, *_: object) -> Figure:
    elements = [(each, *pair) for each in _mixed(posterior.structure) for pair in enumerate(each.element_names)]
    rows = []
    for parameter, place, name in elements[:_MOST_ELEMENTS]:
        named = naming(posterior.structure, name)
        for number, part in enumerate(component_weights(posterior, parameter, place), 1):
            title = f"{named.symbol}, part {number}" if len(elements) > 1 else f"Part {number}"
            says = piece_text(part.distribution, named)
            rows.append((title, says, share_text(part.before), part.after_text, _factor_text(part)))
    caption = "The Bayes factor is for that part against the others together."
    cut = f" These are the first {_MOST_ELEMENTS} of {len(elements):,}." * (len(elements) > _MOST_ELEMENTS)
    return Figure(grid=Grid(("Part", "It says", "Before", "After", "Bayes factor"), tuple(rows)), caption=caption + cut)


def component_exhibits(structure: Structure) -> dict[str, Exhibit]:
    return {"parts of the prior": Exhibit("Parts of the prior", _table, is_table=True)} if _mixed(structure) else {}
