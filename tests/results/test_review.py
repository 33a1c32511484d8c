"""The review, on data whose faults are known because they were simulated."""

import numpy as np
import pytest

import workbench
from tests.benchmarks.checks import FAULTS, SOUND, warnings_of
from tests.inference.helpers import fit
from workbench.inference.job import Job
from workbench.results.review import run
from workbench.results.review.conflict import conflicts
from workbench.results.scene import build_scene
from workbench.results.view import View

RANDOM = np.random.default_rng(7)
X, NOISE = np.linspace(-2, 2, 120), RANDOM.normal(size=120)
CHANCES = RANDOM.random(120)
LINE = "a ~ Normal(0, 10); b ~ Normal(0, 10); "
NORMAL = LINE + "s ~ HalfNormal(10); y ~ Normal(a + b * x, s)"


def warned(result):
    return {check.topic: check.headline for check in reversed(result.checks) if check.level == "warning"}


def test_few_sound_analyses_get_a_warning():
    found = [each for case in SOUND for n in (10, 30) for each in warnings_of(case, SOUND[case], n, 5)]
    assert np.mean(list(map(bool, found))) < 0.1


def test_most_faults_are_caught_under_their_own_topic():
    caught = [
        topic in [check.topic for check in checks]
        for case, (topic, simulate) in FAULTS.items()
        for checks in warnings_of(case, simulate, 30, 4)
    ]
    assert np.mean(caught) >= 0.9


@pytest.mark.parametrize("sd", [1e-4, 0.03, 0.1, 1, 30])
@pytest.mark.parametrize("method", ["exact", "quadrature", "nuts"])
def test_the_distance_from_a_normal_prior_is_nearly_the_true_one_and_no_more(sd, method):
    text = f"mu ~ Normal({-5 * np.hypot(sd, 0.1)}, {sd}); summary(n=100, mean=0, sd=1) ~ Normal(mu, 1)"
    (found,) = conflicts(fit(text, method=method).posterior, Job())
    assert 3.5 < found.distance < 5.1


@pytest.mark.parametrize(
    ("text", "y", "topic", "words"),
    [
        (NORMAL, X**2 + NOISE / 2, "fit", "a curve"),
        (NORMAL, 3 * X + np.exp(0.4 * X) * NOISE.clip(-2, 2), "fit", "change in the spread"),
        ("m ~ Normal(0, 10); y ~ Normal(m, 3)", NOISE, "fit", "more spread"),
        ("m ~ Known(1); s ~ HalfNormal(5); y ~ Normal(m, s)", NOISE, "fit", "too high"),
        ("m ~ Uniform(1, 2); y ~ Normal(m, 1)", NOISE, "prior", "conflict"),
        ("p ~ Beta(200, 50); y ~ Bernoulli(p)", 1 * (CHANCES < 0.3), "prior", "conflict"),
        (LINE + "y ~ Bernoulli(inv_logit(a + b * x))", 1 * (X + NOISE / 4 > 1.6) + (X < -0.6), "fit", "curve in x"),
    ],
)
def test_a_fault_is_named_and_its_plots_are_drawn(text, y, topic, words):
    result = fit(text, {"x": X, "y": y}).reviewed(Job())
    assert words in warned(result)[topic]
    assert all(build_scene(result, View(plot=each)).figures["posterior"].marks for each in result.review.exhibits)


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("m ~ Flat(); s ~ Flat(lower=0); y ~ Normal(m, s)", NOISE),
        ("m ~ Normal(0, 1e4); s ~ HalfNormal(1e4); y ~ Normal(m, s)", NOISE),
        ("m ~ Normal(0, 1e3); s ~ Uniform(0, 1e4); y ~ Normal(m, s)", NOISE),
        ("m ~ Normal(0, 1e3); t ~ Gamma(0.001, 0.001); y ~ Normal(m, precision=t)", NOISE),
        ("m ~ Known(0); y ~ Normal(m, 1)", NOISE),
        ("m ~ Mixture(0.5, Known(0), 0.5, Normal(0, 1)); y ~ Normal(m, 1)", NOISE),
        ("m ~ Normal(0, 5); s ~ HalfCauchy(5); y ~ Cauchy(m, s)", np.tan(np.pi * (CHANCES - 0.5))),
        ("r ~ Gamma(1, 0.1); y ~ Exponential(r)", np.round(-np.log(CHANCES), 1)),
        ("r ~ Gamma(1, 0.1); y ~ Censored(Exponential(r), right=y >= 1)", np.minimum(-np.log(CHANCES), 1)),
        ("m ~ Normal(0, 5); y ~ Truncated(Normal(m, 1), lower=0)", np.abs(NOISE)),
        ("top ~ LogNormal(0, 1); y ~ Uniform(0, top)", CHANCES),
        ("p ~ Beta(1, 1); y ~ Bernoulli(p)", np.zeros(120)),
        ("r ~ Gamma(1, 0.001); y ~ Poisson(r)", np.zeros(120)),
        ("p[1:3] ~ Dirichlet(1); y ~ Categorical(p)", 1 + np.floor(3 * CHANCES)),
        ("p[1:3] ~ Dirichlet(1); y ~ Multinomial(p)", [20, 3, 40]),
        ("m ~ Normal(0, 5); y ~ Normal(m, 1)", [0.3]),
        ("m ~ Normal(0, 5); y ~ Normal(m, 1)", []),
    ],
)
def test_a_sound_model_is_checked_without_a_warning(text, y):
    result = fit(text, {"y": y}).reviewed(Job())
    assert warned(result) == {}
    assert not any("could not be finished" in check.text for check in result.checks)
    assert all(build_scene(result, View(plot=each)) for each in result.review.exhibits)


def test_python_runs_the_review_only_when_its_checks_are_read(monkeypatch):
    calls, review_of = [], run.review_of
    monkeypatch.setattr(run, "review_of", lambda *given: calls.append(1) or review_of(*given))
    result = workbench.fit("m ~ Normal(0, 5)\ny ~ Normal(m, 1)", {"y": NOISE})
    assert result.parameters and not calls
    assert {check["topic"] for check in result.to_dict()["checks"]} == {"sampling", "rows", "prior", "fit"}
    assert len(calls) == 1


@pytest.mark.parametrize("spread", ["2", "sigma"])
def test_a_code_among_the_values_is_named_and_no_other_row(spread):
    y = np.random.default_rng(3).normal(10, 2, 40)
    y[17] = -99999
    text = f"mu ~ Normal(0, 50)\ny ~ Normal(mu, {spread})" + "\nsigma ~ HalfNormal(20)" * (spread == "sigma")
    (check,) = [each for each in workbench.fit(text, {"y": y}).checks if each.topic == "fit"]
    assert check.detail == "Row 18 is far from what the other rows predict. Its value is -99999."


@pytest.mark.parametrize(("prior", "level"), [("Normal(8, 0.5)", "warning"), ("Normal(0, 10)", "ok")])
def test_ordered_priors_are_tested_for_conflict(prior, level):
    result = workbench.fit(f"c[1:2] ~ Ordered({prior})\ny ~ OrderedLogistic(0, c)", {"y": [1, 2, 3] * 40})
    assert [each.level for each in result.checks if each.topic == "prior"] == [level]


def test_an_exact_value_that_the_data_reject_is_not_the_most_probable():
    text = "p ~ Mixture(0.5, Known(0.3), 0.5, Beta(1, 1))\nk ~ Binomial(274, p)"
    assert [workbench.fit(text, {"k": [k]}).parameters["p"].map for k in (44, 82)] == [None, 0.3]


@pytest.mark.parametrize("slip", [0, 12])
def test_one_far_row_is_found_among_very_many(slip):
    x, y = np.random.default_rng(5).normal(size=(2, 250_000))
    y[123_456] = slip
    text = "b ~ Normal(0, 10)\nsigma ~ HalfNormal(5)\ny ~ Normal(b * x, sigma)"
    warnings = [each.detail for each in workbench.fit(text, {"x": x, "y": y}).checks if each.level == "warning"]
    assert [each.partition(" is far")[0] for each in warnings] == ["Row 123457"] * bool(slip)


@pytest.mark.parametrize(
    ("successes", "trials", "words"),
    [(1, 3, "too few"), (0, 40, "close to 0"), (40, 40, "close to 1"), (44, 274, "The data outweigh")],
)
def test_a_flat_prior_is_said_to_matter_where_the_data_are_thin(successes, trials, words):
    result = workbench.fit("p ~ Beta(1, 1)\nk ~ Binomial(n, p)", {"k": [successes], "n": [trials]})
    (check,) = [each for each in result.checks if each.topic == "prior"]
    assert words in check.detail
