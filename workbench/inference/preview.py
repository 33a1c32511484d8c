"""Quick posteriors for while a prior is being dragged. The settled result is always a fresh fit."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.chains import Chains
from workbench.inference.integrated import Integrated, integrated_posterior
from workbench.inference.job import Job
from workbench.inference.moving import Moved, moved
from workbench.inference.options import FitOptions
from workbench.inference.posterior import Posterior
from workbench.inference.sampled import Sampled
from workbench.inference.sampling import sample_briefly
from workbench.language.model import Model, Structure, once_per_structure

# Reweighted draws must be worth at least the first share of themselves. Past the second, nothing better is sought.
_LEAST_WORTH, _AMPLE_WORTH = 0.2, 0.7


@once_per_structure
def _beyond_priors(structure: Structure) -> set[Node]:
    """The settings that touch more than a prior's height. Weights for those would look perfect and be wrong."""
    ends = [end for parameter in structure.parameters for end in parameter.smooth_prior.support()]
    reported = [quantity.node for quantity in structure.quantities]
    return set(graph.walk([structure.log_likelihood, structure.prior_guards, *ends, *reported]))


def only_priors_differ(model: Model, earlier: Model) -> bool:
    return model.structure is earlier.structure and not model.changed_settings(earlier) & _beyond_priors(
        model.structure
    )


def integrated_preview(model: Model, earlier: Integrated, job: Job) -> Posterior:
    # A narrow part of a mixture could move into the middle of a wide panel, and be missed.
    reusable = only_priors_differ(model, earlier.model) and earlier.parameter.prior.name != "Mixture"
    return integrated_posterior(model, job, earlier.integral.panels if reusable else None)


def sampled_preview(model: Model, earlier: Chains, options: FitOptions, job: Job) -> Sampled:
    """The earlier draws reweighted, or else moved. Only where neither will do is there a short new run."""
    origin = earlier.origin if isinstance(earlier, Moved) else earlier
    best: tuple[float, Chains, Array | None] = 0.0, earlier, None
    for chains in _candidates(model, origin, earlier, job):
        log_weights = _log_ratios(model, chains)
        if log_weights is None:
            continue
        if isinstance(chains, Moved) and chains.log_weights is not None:
            log_weights = log_weights + chains.log_weights
        weights = special.softmax(log_weights)
        if (worth := float(1 / (weights @ weights) / chains.count)) > best[0]:
            best = worth, chains, weights if np.ptp(weights) else None
        if worth > _AMPLE_WORTH:
            break
    if best[0] < _LEAST_WORTH:
        return Sampled(model, sample_briefly(model, earlier, options, job), options.seed, preview=True)
    return Sampled(model, best[1], options.seed, best[2], preview=True)


def _candidates(model: Model, origin: Chains, latest: Chains, job: Job) -> Iterator[Chains]:
    """The cheapest first."""
    yield from dict.fromkeys((origin, latest))
    if found := moved(model, origin, latest.start.peaks[0], job):
        yield found


def _log_ratios(model: Model, chains: Chains) -> Array | None:
    earlier, parameters = chains.density.model, model.structure.parameters
    if not only_priors_differ(model, earlier):
        return None
    changed = model.changed_settings(earlier)
    log_prior = f.add_all(each.log_prior for each in parameters if changed & set(graph.walk([each.log_prior])))
    needed = graph.variables_in([log_prior])
    if sum(map(graph.size, needed)) * chains.count > 5_000_000:
        return None
    at = {each.node: chains.values(each).reshape(-1, chains.count).T for each in parameters if each.node in needed}
    with np.errstate(invalid="ignore"):
        log_ratios = model.numbers(log_prior, at=at)[0] - earlier.numbers(log_prior, at=at)[0]
    return np.broadcast_to(log_ratios, (chains.count, 1))[:, 0] if np.isfinite(log_ratios).all() else None
