"""Draws as CSV. ArviZ and R load them where they are installed."""

import csv
import json
import runpy
import shutil
import subprocess

import numpy as np
import pytest
from scipy import stats

from workbench.data.mapping import table_from_mapping
from workbench.errors import Stopped
from workbench.inference.job import Job
from workbench.inference.options import FitOptions
from workbench.project.document import Analysis, Document
from workbench.project.settled import Settled
from workbench.project.sheet import Sheet
from workbench.reports import draws
from workbench.reports.exporting import export

LEVELS = ["a, b", "c[1]", '=1+1 "Ж"']
GROUPS = {"g": LEVELS * 3, "y": [1.0, 2.5, 4, 1.4, 2, 3.1, 0.2, 2.2, 3.9]}
HIERARCHY = """
`mean (m)` ~ Normal(0, 5)
tau ~ HalfNormal(2)
sigma ~ Known(1)
theta[g] ~ Normal(`mean (m)`, tau)
y ~ Normal(theta[g], sigma)
gap = theta["a, b"] - theta["c[1]"]
"""


def exported(folder, text, data, job=None, **options):
    document = Document("A", Sheet(table_from_mapping(data)), (Analysis("First", text, FitOptions(**options)),))
    settled, inputs = Settled(), document.inputs(document.analysis)
    settled.remember(document, inputs, result := settled.result_or_fit(inputs, Job()))
    export("draws", folder, document, settled, job or Job())
    with (folder / "draws.csv").open() as file:
        headers, *rows = csv.reader(file)
    return result, dict(zip(headers, np.array(rows, float).T, strict=True))


@pytest.fixture(scope="module")
def hierarchy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draws")
    return folder, *exported(folder, HIERARCHY, GROUPS, chains=3, draws=400)


def test_the_file_holds_the_very_draws_of_the_answer(hierarchy):
    folder, result, columns = hierarchy
    assert list(columns) == [
        *(".chain", ".iteration", ".draw", "lp__", "accept_stat__", "stepsize__", "n_leapfrog__", "divergent__"),
        *("energy__", "mean_m", "tau", "sigma", "theta[1]", "theta[2]", "theta[3]", "gap"),
    ]
    assert columns["theta[2]"] == pytest.approx(result.draws("theta[c[1]]").ravel(), rel=1e-12)
    assert columns["gap"] == pytest.approx(columns["theta[1]"] - columns["theta[2]"])
    assert (columns["sigma"] == 1).all()
    assert columns[".chain"].tolist() == [1] * 400 + [2] * 400 + [3] * 400
    assert columns[".iteration"].tolist() == list(range(1, 401)) * 3
    assert json.loads((folder / "draws-key.json").read_text("utf-8"))["quantities"]["theta"]["labels"] == LEVELS


def test_writing_in_pieces_changes_nothing(hierarchy, tmp_path, monkeypatch):
    monkeypatch.setattr(draws, "_NUMBERS_AT_ONCE", 16 * 70)
    _, columns = exported(tmp_path, HIERARCHY, GROUPS, chains=3, draws=400)
    assert np.array(list(columns.values())) == pytest.approx(np.array(list(hierarchy[2].values())), rel=1e-12)


def test_arviz_agrees_on_shapes_means_and_rhat(hierarchy):
    arviz, (folder, result, _) = pytest.importorskip("arviz"), hierarchy
    trace = runpy.run_path(str(folder / "read_draws.py"))["trace"]
    assert trace.posterior["theta"].shape == (3, 400, 3)
    assert trace.sample_stats["diverging"].sum() == result.divergences
    rhats = arviz.rhat(trace, var_names=["theta"])
    for level in LEVELS:
        ours = result.summary(f"theta[{level}]")
        assert float(trace.posterior["theta"].sel(theta__level=level).mean()) == pytest.approx(ours.mean)
        assert float(rhats["theta"].sel(theta__level=level)) == pytest.approx(ours.rhat)


def test_r_agrees_on_shapes_means_and_rhat(hierarchy):
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(posterior)"]).returncode:
        pytest.skip("R's posterior package is not installed")
    folder, result, _ = hierarchy
    (loading,) = [line for line in (folder / "draws-readme.txt").read_text("utf-8").splitlines() if "<-" in line]
    asking = "x <- posterior::as_draws_rvars(draws)$theta; cat(posterior::nchains(x), mean(x), posterior::rhat(x))"
    printed = subprocess.check_output(["Rscript", "-e", f"{loading}; {asking}"], cwd=folder)
    ours = [result.summary(f"theta[{level}]") for level in LEVELS]
    expected = [3, *(each.mean for each in ours), *(each.rhat for each in ours)]
    assert list(map(float, printed.split())) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("text", "data", "method", "name", "twin"),
    [
        ("p ~ Beta(2, 3)\n6 ~ Binomial(9, p)", {}, "exact", "p", stats.beta(8, 6)),
        ("p ~ Beta(2, 3)\n6 ~ Binomial(9, p)", {}, "quadrature", "p", stats.beta(8, 6)),
        (
            "r[g] ~ Gamma(2, 1)\nk ~ Poisson(r[g])",
            {"g": ["a", "b"], "k": [3, 7]},
            "exact",
            "r[2]",
            stats.gamma(9, 0, 0.5),
        ),
        ("a ~ Normal(1, 3)\nb ~ Normal(0, 4)\nc = a + b", {}, "exact", "c", stats.norm(1, 5)),
        (
            "v ~ InverseGamma(2, 3)\nm ~ Normal(0, variance=v)\ny ~ Normal(m, variance=v)",
            {"y": [-1.0, 1.0]},
            "exact",
            "v",
            stats.invgamma(3, scale=4),
        ),
    ],
)
def test_an_exact_posterior_gives_independent_draws(tmp_path, text, data, method, name, twin):
    _, columns = exported(tmp_path, text, data, method=method)
    values = columns[name]
    assert "lp__" not in columns
    assert len(np.unique(values)) == 4000
    assert stats.kstest(values, twin.cdf).pvalue > 0.001
    assert abs(np.corrcoef(values[1:], values[:-1])[0, 1]) < 4 / 4000**0.5


@pytest.mark.parametrize("method", ["exact", "quadrature"])
def test_a_known_value_is_drawn_as_often_as_it_is_probable(tmp_path, method):
    _, columns = exported(
        tmp_path, "p ~ Mixture(0.5, Known(0.5), 0.5, Beta(1, 1))\n6 ~ Binomial(9, p)", {}, method=method
    )
    chance = stats.binom.pmf(6, 9, 0.5) / (stats.binom.pmf(6, 9, 0.5) + 1 / 10)
    assert stats.binomtest(int((columns["p"] == 0.5).sum()), 4000, chance).pvalue > 0.001


def test_stopping_leaves_the_earlier_file_whole(tmp_path):
    (tmp_path / "draws.csv").write_text("mine")
    job = Job(lambda progress: job.stop() if progress.fraction > 0.3 else None)
    with pytest.raises(Stopped):
        exported(tmp_path, "p ~ Beta(1, 1)", {}, job)
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"draws.csv": "mine"}
