"""Choose the best method for a model, and run it."""

import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from workbench.errors import InputError, NoPosteriorError
from workbench.inference import engine
from workbench.inference.attempt import has_jumps
from workbench.inference.chains import Chains
from workbench.inference.density import density_program
from workbench.inference.exact import conjugate_posterior, unmoved_posterior
from workbench.inference.existence import check_existence
from workbench.inference.hierarchy import hierarchy_pulls
from workbench.inference.independent import independent_posterior
from workbench.inference.integrated import integrated_posterior, suits_quadrature
from workbench.inference.job import Job, Progress
from workbench.inference.mean_and_variance import mean_and_variance_posterior
from workbench.inference.options import FitOptions
from workbench.inference.posterior import Posterior
from workbench.inference.sampled import Sampled
from workbench.inference.sampling import check_size, sample
from workbench.inference.spreads import observed_spreads
from workbench.inference.stored import StoredChains, restored
from workbench.language.model import Model, Parameter
from workbench.language.syntax import quoted


@dataclass(frozen=True)
class Solution:
    posterior: Posterior
    began: float
    ended: float
    """When the method itself ran, after any compiling."""


@cache
def _linear_algebra() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread_of_algebra() -> AbstractContextManager[object]:
    """BLAS threads spin against the chains, and would make the last digits depend on the number of cores."""
    limited: AbstractContextManager[object] = _linear_algebra().limit(limits=1, user_api="blas")
    return limited


def closed_form(model: Model) -> Posterior | None:
    forms = (unmoved_posterior, conjugate_posterior, mean_and_variance_posterior, independent_posterior)
    return next(filter(None, (form(model) for form in forms)), None)


def can_sample(model: Model) -> bool:
    parameters = model.structure.parameters
    return bool(parameters) and not any(parameter.prior.atoms() for parameter in parameters)


def solve(model: Model, options: FitOptions, job: Job, kept: StoredChains | None = None) -> Solution:
    check_existence(model)
    method, began = options.method, time.perf_counter()
    if method in ("auto", "exact") or not model.structure.parameters:
        if posterior := closed_form(model):
            return Solution(posterior, began, time.perf_counter())
        if method == "exact":
            raise InputError("This model has no closed form. Choose the automatic method.")
    if method in ("auto", "quadrature") and suits_quadrature(model.structure):
        return Solution(integrated_posterior(model, job), began, time.perf_counter())
    if method == "quadrature":
        count = model.structure.dimension
        raise InputError(f"Quadrature is for one parameter, and this model has {count:,}. Choose the automatic method.")
    if not can_sample(model):
        raise InputError("A sampler cannot visit the single values in this prior. Choose the automatic method.")
    if suits_quadrature(model.structure) and not model.structure.proper:
        # Its test of the tails is surer than anything that draws can show.
        integrated_posterior(model, job)

    prepare_sampler(model, options, job)
    began = time.perf_counter()
    chains = (kept and restored(kept, model, options)) or sample(model, options, method, job)
    ended = time.perf_counter()
    sampled = Sampled(model, chains, options.seed)
    _refuse_runaway(sampled, chains)
    return Solution(sampled, began, ended)


def prepare_sampler(model: Model, options: FitOptions, job: Job) -> None:
    check_size(model, options)
    job.report(Progress("Compiling"))
    density_program(model.structure)
    hierarchy_pulls(model.structure)
    engine.wait_until_ready(job)


def _refuse_runaway(posterior: Sampled, chains: Chains) -> None:
    """Where no rule applies, draws that drift without end are the only sign that there is no posterior."""
    structure, peak = posterior.structure, chains.start.peaks[0]
    if peak.settled and chains.attempts == 1:
        return
    some = chains.points[:, :: -(-chains.points.shape[1] // 50)]
    for spread in observed_spreads(structure):
        if max((spread.smallest(chains.density, chain) < 10 * spread.rounding).mean() for chain in some) > 0.2:
            parameter = spread.parameters[0]
            reason = "leave no spread at all. This happens when the model can fit the data perfectly"
            raise NoPosteriorError(
                f"the posterior may not exist: the draws of {quoted(parameter.name)} {reason}.", parameter.line
            )
    for parameter in structure.parameters:
        if parameter.prior.proper:
            continue
        stuck = any(not posterior.mixing(each).rhat < 1.1 for each in parameter.element_names[:50])
        if np.abs(chains.values(parameter)).max() > 1e30 or (stuck and _wanders(chains, parameter)):
            raise NoPosteriorError(
                f"the posterior may not exist: the draws of {quoted(parameter.name)} drift without end, "
                "so the data do not seem to settle it. Give it a proper prior.",
                parameter.line,
            )


def _wanders(chains: Chains, parameter: Parameter) -> bool:
    """Chains that disagree may be merely slow. These cover far more ground than the density's curvature allows."""
    peak = chains.start.peaks[0]
    place = chains.density.space.places()[chains.density.model.structure.parameters.index(parameter)]
    if not peak.settled:
        return not has_jumps(chains.density.model.structure) and not chains.density.model.structure.guards
    widths = np.abs(peak.metric.moves(np.random.default_rng(0).standard_normal((20, len(peak.point))))).max(axis=0)
    return bool((np.ptp(chains.points[..., place], axis=1) > 1000 * widths[place]).any())
