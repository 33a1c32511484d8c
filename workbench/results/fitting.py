"""From model text and data to a result. The window, the command line and the Python call all come through here."""

import contextlib
import os
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.data.mapping import table_from_mapping
from workbench.data.reading import read_table
from workbench.data.table import Table
from workbench.errors import InputError
from workbench.inference.integrated import Integrated, suits_quadrature
from workbench.inference.job import Job
from workbench.inference.options import FitOptions
from workbench.inference.posterior import Posterior
from workbench.inference.preview import integrated_preview, sampled_preview
from workbench.inference.sampled import Sampled
from workbench.inference.sampling import sample
from workbench.inference.solve import can_sample, closed_form, one_thread_of_algebra, prepare_sampler, solve
from workbench.inference.stored import StoredChains, restored
from workbench.language.building import build_model
from workbench.language.model import Model
from workbench.results.checks import run_checks
from workbench.results.interpretation import Interpretation
from workbench.results.result import Result, Seconds
from workbench.results.view import check_level

# In the units of `Density.work`: a short run of a density this cheap fits between two frames.
_LIVE_ILLUSTRATION = 5000

Data = str | os.PathLike[str] | Mapping[str, Any] | Table | None


def table_of(data: Data) -> Table:
    if isinstance(data, str | os.PathLike):
        return read_table(Path(data))
    return data if isinstance(data, Table) else table_from_mapping({} if data is None else data)


def interpreted(result: Result, interpretation: Interpretation) -> Result:
    checks = (*result.first_checks, *interpretation.checks(result.posterior))
    return replace(result, interpretation=interpretation, first_checks=checks)


def fit(
    model_text: str,
    data: Data = None,
    *,
    level: float = 0.95,
    **options: Any,
) -> Result:
    """Fit a model to a data file, or to a mapping of names to numbers, lists and matrices.

    The options are `method`, `chains`, `draws`, `seed` and `threads`, as on the command line.
    Bad input, or a posterior that does not exist, raises `workbench.InputError`.
    """
    check_level(level)
    chosen = FitOptions(**options)
    table = table_of(data)
    began = time.perf_counter()
    with one_thread_of_algebra():
        result = fit_model(build_model(model_text, table), chosen, Job(), began)
    return replace(result, level=level, complete=True, reviews_itself=True)


def fit_model(
    model: Model, options: FitOptions, job: Job, began: float, sampler: str = "nuts", kept: StoredChains | None = None
) -> Result:
    """The answer, without the extras that `completed` adds. `began` is when work on the model's text began.

    `kept` holds chains that were saved for these same inputs, which then stand in for new ones.
    """
    if options.method == "auto" and sampler != "nuts" and not (suits_quadrature(model.structure) or closed_form(model)):
        options = replace(options, method=sampler)
    solution = solve(model, options, job, kept)
    seconds = Seconds(solution.began - began, solution.ended - solution.began)
    return Result(solution.posterior, options, run_checks(solution.posterior), seconds, complete=False)


def completed(result: Result, sampler: str, job: Job, kept: StoredChains | None = None) -> Result:
    """With what may take longer than the answer: the evidence, and chains to illustrate an exact posterior."""
    illustration = None
    if not isinstance(result.posterior, Sampled) and can_sample(result.model):
        # The answer stands without them, so a model that the sampler refuses simply has none.
        with contextlib.suppress(InputError):
            prepare_sampler(result.model, result.options, job)
            chains = kept and restored(kept, result.model, result.options)
            chains = chains or sample(result.model, result.options, sampler, job)
            illustration = Sampled(result.model, chains, result.options.seed)
    result.posterior.work_out_evidence(job)
    return replace(result, illustration=illustration, complete=True)


def preview(model: Model, earlier: Result, job: Job) -> Result | None:
    """A quick result for a model that differs from the earlier one only in its constants, if there is a quick way."""
    options, play = earlier.options, earlier.play
    if model.structure is not earlier.model.structure:
        return None
    if (posterior := _previewed(model, earlier.posterior, options, job)) is None:
        return None
    if play and (ghost := play.previous):
        play = replace(play, previous=None)
        with contextlib.suppress(InputError):
            play = replace(play, previous=_previewed(replace(model, structure=ghost.structure), ghost, options, job))
    chains = earlier.illustration and earlier.illustration.chains
    live = chains and chains.density.work < _LIVE_ILLUSTRATION
    illustration = sampled_preview(model, chains, options, job) if chains and live else None
    return Result(
        posterior,
        options,
        earlier.checks,
        preview=True,
        illustration=illustration,
        complete=not isinstance(posterior, Sampled),
        interpretation=earlier.interpretation,
        play=play,
    )


def _previewed(model: Model, before: Posterior, options: FitOptions, job: Job) -> Posterior | None:
    if options.method in ("auto", "exact") and (exact := closed_form(model)):
        return exact
    if isinstance(before, Integrated):
        return integrated_preview(model, before, job)
    return sampled_preview(model, before.chains, options, job) if isinstance(before, Sampled) else None
