"""On demand: the exported code really runs, and agrees with our posterior. docs/architecture.md says how."""

import os
import runpy
import subprocess
import sys
import time
from functools import cache

import numpy as np
import pytest

from tests.reports.code.agreement import check_densities, identifiers
from tests.reports.code.models import OWN, SHARED, model_called
from tests.reports.code.stan_programs import CHOICE, compile_together, executable
from workbench.inference.job import Job
from workbench.inference.options import FitOptions
from workbench.reports.code.files import code_files
from workbench.reports.code.program import Unknown
from workbench.reports.code.terms import ZERO
from workbench.reports.code.translation import translate
from workbench.results.fitting import fit_model

pytestmark = [
    pytest.mark.skipif(not os.environ.get("RUN_EXPORTED_CODE"), reason="RUN_EXPORTED_CODE is not set"),
    pytest.mark.filterwarnings("ignore"),
]
every_model = pytest.mark.parametrize("name", [*SHARED, *reversed(OWN)])
WARM_UP, DRAWS, POINTS = 300, 500, 4


@cache
def fitted(name):
    return fit_model(model_called(name), FitOptions(threads=1), Job(), time.perf_counter())


def exported(name, target, folder):
    for file, text in code_files(target, model_called(name), FitOptions(), name).items():
        (folder / file).write_text(text, encoding="utf-8")


def check_draws(result, draws):
    """Means and quartiles, within five Monte Carlo errors of the two runs together."""
    from arviz_stats.base import array_stats

    for quantity, identifier in identifiers(result.model).items():
        values = np.asarray(draws[identifier], float).reshape(DRAWS, -1)
        for element, column in zip(quantity.element_names, values.T, strict=True):
            ours = result.posterior.marginal(element)
            our_size = result.posterior.mixing(element).ess_bulk if result.posterior.is_random else 4000

            def worth(series, our_size=our_size):
                return 1 / (1 / min(float(array_stats.ess(series[None], method="mean")), DRAWS) + 1 / our_size)

            if ours.sd is not None:
                assert abs(column.mean() - ours.mean) <= 5 * ours.sd / worth(column) ** 0.5, element
            if ours.atoms() or len(np.unique(result.draws(element) if result.sampled else column)) < 10:
                continue
            assert array_stats.ess(column[None]) > 15, element
            for share in (0.25, 0.75):
                below = 1.0 * (column < ours.quantile(share))
                assert abs(below.mean() - share) < 5 * (share * (1 - share) / worth(below)) ** 0.5, element


def head_start(result):
    """A start and a covariance spare slow code its warm-up, if it has many rows and only free or positive unknowns."""
    structure, names = result.model.structure, identifiers(result.model)
    for each in (unknowns := translate(result.model, "").all(Unknown)):
        plain = each.bounds in ((None, None), (ZERO, None)) and not each.ordered and each.law.name != "Dirichlet"
        if not plain or each.name not in names.values() or structure.rows_used < 20:
            return None
    cloud = result.posterior.cloud(4000).values
    start = {names[each]: cloud[each.node][0].reshape(each.node.length or ()) for each in structure.parameters}
    nodes = {names[each]: each.node for each in structure.parameters}
    free = [(np.log if each.bounds[0] else np.array)(cloud[nodes[each.name]]) for each in unknowns]
    return start, np.atleast_2d(np.cov(np.hstack(free).T))


@pytest.fixture(scope="module")
def compiled(request):
    """The programs of all the Stan tests that were selected."""
    names = [each.callspec.params["name"] for each in request.session.items if each.originalname == "test_stan"]
    compile_together(code_files("stan", model_called(name), FitOptions(), name)["model.stan"] for name in names)


@every_model
def test_stan(name, tmp_path, compiled, monkeypatch):
    import cmdstanpy

    exported(name, "stan", tmp_path)
    path = executable((tmp_path / "model.stan").read_text(encoding="utf-8"))
    monkeypatch.setenv(CHOICE, path.name)
    result, data = fitted(name), str(tmp_path / "stan-data.json")
    program, settings = cmdstanpy.CmdStanModel(exe_file=path), {"iter_warmup": WARM_UP}
    if found := head_start(result):
        start, covariance = found
        settings = {"inits": start, "inv_metric": covariance, "step_size": 0.5, "iter_warmup": 0}
        settings |= {"metric": "dense_e", "adapt_engaged": False}
    elif result.model.structure.dimension < 12:
        settings["metric"] = "dense_e"
    draws = program.sample(data, chains=1, iter_sampling=DRAWS, seed=1, sig_figs=17, show_progress=False, **settings)
    draws = draws.stan_variables()
    points = [{key: values[100 * place] for key, values in draws.items()} for place in range(POINTS)]
    heights = [program.log_prob(point, data, jacobian=False, sig_figs=17)["lp__"][0] for point in points]
    check_densities(result.model, points, heights)
    check_draws(result, draws)


@every_model
def test_pymc(name, tmp_path):
    import pymc
    import pytensor

    exported(name, "pymc", tmp_path)
    result, model = fitted(name), runpy.run_path(str(tmp_path / "pymc_model.py"))["model"]
    # Compiling takes longer than a short run does, so only the gradient of a harder model is compiled.
    with pytensor.config.change_flags(mode="FAST_COMPILE", cxx=""):
        if found := head_start(result):
            start, covariance = found
            mode = {"mode": "NUMBA" if result.rows.used > 200 else "FAST_COMPILE"}
            step = pymc.NUTS(model=model, scaling=covariance, is_cov=True, step_scale=1, compile_kwargs=mode)
            settings = {"initvals": start, "step": step, "tune": 30}
        else:
            step = pymc.NUTS(model.continuous_value_vars, model=model, compile_kwargs={"mode": "NUMBA"})
            settings = {"step": step, "tune": WARM_UP}
        quiet = {"progressbar": False, "compute_convergence_checks": False}
        trace = pymc.sample(DRAWS, chains=1, random_seed=1, model=model, nuts_sampler="pymc", **quiet, **settings)
    check_draws(result, {key: values.values[0] for key, values in trace.posterior.items()})

    random, outputs = np.random.default_rng(1), model.unobserved_value_vars
    evaluate = model.compile_fn([model.logp(jacobian=False), *outputs], inputs=model.value_vars, mode="FAST_COMPILE")
    start = model.initial_point()
    moved = [
        {key: value + random.normal(0, 0.2, value.shape).astype(value.dtype) for key, value in start.items()}
        for _ in range(POINTS)
    ]
    heights, *values = zip(*map(evaluate, moved), strict=True)
    points = [dict(zip((each.name for each in outputs), point, strict=True)) for point in zip(*values, strict=True)]
    check_densities(result.model, points, heights)


def test_the_pymc_script_runs_as_its_header_says(tmp_path):
    exported("mendels-peas", "pymc", tmp_path)
    done = subprocess.run([sys.executable, tmp_path / "pymc_model.py"], capture_output=True, text=True, check=True)
    assert "r_hat" in done.stdout
