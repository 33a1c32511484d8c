"""Repeated data sets, against closed forms, SciPy's own intervals and brute-force integrals."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import workbench
from tests.lessons.estimating import KNOWN_SD, UNKNOWN_SD, WINGS, frame_of, go, played, run, says, turn
from workbench.inference.experiments import experiment_kind
from workbench.inference.job import Job
from workbench.inference.repetition import Study, Tally

ERROR = 0.13 / 3
WEIGHT = 0.08**2 / (0.08**2 + ERROR**2)


def table(frame):
    """For each figure: its simulated values, their errors and any exact values."""
    found, rows = {}, []
    for name, *cells in frame.figures[1].grid.rows:
        numbers = [float(cell.rstrip("%").replace(",", "") or "nan") for cell in cells]
        rows = rows if name.startswith(" ") else found.setdefault(name, [])
        rows.append(np.array(numbers))
    return found


def agrees(rows, expected):
    simulated, errors, exact = rows
    assert exact == pytest.approx(expected, rel=6e-4, abs=1e-12)
    assert (np.abs(simulated - expected) < 4 * errors).all()


def credible_coverage(truth):
    error = stats.norm((1 - WEIGHT) * (1.95 - truth), WEIGHT * ERROR)
    return 100 * np.diff(error.cdf(stats.norm.interval(0.95, 0, WEIGHT**0.5 * ERROR)))[0]


def study(model, data, size, interval=None):
    fitted = workbench.fit(model, data).model
    kind = experiment_kind(fitted)
    return Study(kind(fitted, size), 0.95, interval or next(iter(kind.intervals)), 1)


def test_the_lesson(open_window):
    user = open_window()
    user.lesson("06-two-views")
    assert says(user, f"{WEIGHT:.3f}", f"{1 - WEIGHT:.3f}")
    user.find("demonstration step").click()
    user.watch()
    assert frame_of(user).words.startswith("Data set 2 (9 values): truth 1.850")

    go(user, 2)
    bias, variance = np.array([0, 0.1 * (1 - WEIGHT)]), np.array([1, WEIGHT**2]) * ERROR**2
    for name, expected in (("Bias", bias), ("Variance", variance), ("MSE", bias**2 + variance)):
        agrees(table(frame_of(user))[name], expected)
    assert says(user, f"{bias[1]:.3f}", f"{variance[0]:.5f}", f"{bias[1] ** 2 + variance[1]:.5f}")
    turn(user, "n", 100)
    assert table(frame_of(user))["Variance"][2][0] == pytest.approx(0.13**2 / 100)

    go(user, 3)
    curve, reach = frame_of(user).figures[0].marks["posterior"], ERROR * ((1 + WEIGHT) / (1 - WEIGHT)) ** 0.5
    assert curve.y == pytest.approx(variance[1] + (1 - WEIGHT) ** 2 * (curve.x - 1.95) ** 2)
    assert says(user, f"{1.95 - reach:.2f} to {1.95 + reach:.2f}")
    user.enter("mu sd", 0.01)
    user.watch()
    assert table(frame_of(user))["MSE"][2][1] == pytest.approx((0.1 * ERROR**2 / (ERROR**2 + 1e-4)) ** 2, rel=1e-3)

    for step, truth, digits in ((4, 1.85, 1), (5, 1.70, 0)):
        go(user, step)
        agrees(table(frame_of(user))["Coverage"], [95, credible_coverage(truth)])
        assert says(user, f"{credible_coverage(truth):.{digits}f}%")

    go(user, 6)
    agrees(table(frame_of(user))["Bias"], [0, 0])
    agrees(table(frame_of(user))["MSE"], [ERROR**2, WEIGHT * ERROR**2])
    assert says(user, f"{WEIGHT * ERROR**2:.5f}", f"{ERROR**2:.5f}")
    go(user, 7)
    run(user)
    agrees(table(frame_of(user))["Coverage"], [95, 95])
    assert says(user, f"{1 - WEIGHT**0.5:.0%}")

    go(user, 8)
    k = np.arange(10)
    chances, (low, high) = 100 * stats.binom.pmf(k, 9, 0.1), stats.beta.interval(0.95, 1 + k, 10 - k)
    wald = chances @ (np.abs(k / 9 - 0.1) <= 1.959964 * np.sqrt(k * (9 - k) / 9**3))
    credible = chances @ ((low <= 0.1) & (high >= 0.1))
    agrees(table(frame_of(user))["Coverage"], [wald, credible])
    assert says(user, f"{wald:.0f}%", f"{credible:.1f}%")
    turn(user, "interval", "Exact (Clopper-Pearson)")
    assert table(frame_of(user))["Coverage"][2][0] > 95
    assert "Clopper-Pearson" in frame_of(user).words


@pytest.mark.parametrize(("interval", "method"), [("score", "wilson"), ("exact", "exact")])
@pytest.mark.parametrize("truth", [0.002, 0.31, 0.97])
def test_intervals_for_a_proportion_and_their_exact_coverage(interval, method, truth):
    made, k = study("p ~ Beta(2, 5)\ny ~ Binomial(9, p)", {"y": [6]}, 60, interval), np.arange(61)
    ends = np.array([stats.binomtest(each, 60).proportion_ci(method=method) for each in k])
    ends = np.array([ends, np.transpose(stats.beta.interval(0.95, 2 + k, 65 - k))])
    assert made.estimates(k[:, None] * 1.0, k)[..., 1:] == pytest.approx(ends, abs=1e-9)
    covered = (ends[..., 0] <= truth) & (truth <= ends[..., 1])
    assert made.exact_coverage(truth) == pytest.approx(covered @ stats.binom.pmf(k, 60, truth))


def test_a_rate_takes_its_exposures_in_turn():
    model, data = "rate ~ Gamma(3, 2)\ny ~ Poisson(rate * t)", {"y": [1, 4], "t": [0.5, 2]}
    k = np.arange(80)
    chances, errors = stats.poisson.pmf(k, 5.5 * 1.2), np.array([k / 5.5, (3 + k) / 7.5]) - 1.2
    found = table(played("two-views", model, data, 20_000, n=5, truth=1.2))
    agrees(found["Bias"], errors @ chances)
    agrees(found["MSE"], errors**2 @ chances)
    garwood = (np.nan_to_num(stats.chi2.ppf(0.025, 2 * k)) <= 13.2) & (stats.chi2.ppf(0.975, 2 * k + 2) >= 13.2)
    credible = np.abs(stats.gamma.cdf(1.2, 3 + k, scale=1 / 7.5) - 0.5) <= 0.475
    found = table(played("two-views", model, data, 20_000, n=5, truth=1.2, plot="intervals", interval="exact"))
    agrees(found["Coverage"], 100 * np.array([garwood, credible]) @ chances)
    agrees(table(played("two-views", model, data, 20_000, n=5, source="prior"))["MSE"], [1.5 / 5.5, 1.5 / 7.5])


@pytest.mark.parametrize(
    ("model", "log_prior", "log_density", "grid", "truth"),
    [
        ("t ~ StudentT(3, 0, 0.1)\ny ~ Normal(t, 1)", stats.t(3, 0, 0.1).logpdf, stats.norm.logpdf, (-5, 7), 1.5),
        ("t ~ Flat(lower=0)\ny ~ Normal(t, 1)", np.zeros_like, stats.norm.logpdf, (0, 6), 0.1),
        ("t ~ Normal(0, 3)\ny ~ Cauchy(t, 1)", stats.norm(0, 3).logpdf, stats.cauchy.logpdf, (-20, 20), 1.0),
        ("t ~ LogNormal(0, 1)\ny ~ Poisson(t)", stats.lognorm(1).logpdf, stats.poisson.logpmf, (0, 8), 0.3),
        (
            "t ~ Uniform(0, 20)\ny ~ Uniform(0, t)",
            np.zeros_like,
            lambda y, t: stats.uniform.logpdf(y, 0, t),
            (0, 20),
            5.0,
        ),
    ],
)
def test_posteriors_without_a_formula(model, log_prior, log_density, grid, truth):
    made = study(model, {"y": [1, 2]}, 6)
    batch, edges = made.batch(truth, 0)[:12], np.linspace(*grid, 40_001)
    t = (edges[1:] + edges[:-1]) / 2
    for sample, found in zip(batch.samples, batch.estimates[1], strict=True):
        if "Poisson" in model:
            heights = log_density(sample[0], 6 * t)
        else:
            heights = log_density(sample[:, None], t).sum(axis=0) * (6 / len(sample))
        weights = special.softmax(heights + log_prior(t))
        ends = np.interp([0.025, 0.975], np.cumsum(weights), edges[1:])
        assert found == pytest.approx([weights @ t, *ends], abs=2e-3 * np.ptp(ends))


def test_the_likelihood_ratio_interval_also_when_the_top_is_at_infinity():
    made = study("t ~ Normal(0, 2)\ny ~ Bernoulli(inv_logit(t))", {"y": [1, 0]}, 4)
    samples, drop = np.array([[1.0, 1, 1, 1], [1, 0, 1, 1]]), stats.chi2.ppf(0.95, 1) / 2
    all_, most = made.estimates(samples, np.array([0.5, 0.5]))[0]
    assert all_ == pytest.approx([np.inf, special.logit(np.exp(-drop / 4)), np.inf], abs=1e-3)

    def fallen(t):
        return stats.binom.logpmf(3, 4, special.expit(t)) - stats.binom.logpmf(3, 4, 0.75) + drop

    assert most == pytest.approx([np.log(3), optimize.brentq(fallen, -9, 1), optimize.brentq(fallen, 1, 9)], abs=1e-3)
    frame = played("two-views", "t ~ Normal(0, 2)\ny ~ Bernoulli(inv_logit(t))", {"y": [1, 0, 1]}, 200)
    assert frame.alarm
    assert "no finite maximum-likelihood estimate" in frame.words


def test_rounding_far_out_does_not_hide_a_finite_estimate():
    batch = study("t ~ Normal(0, 1)\ny ~ Truncated(Normal(t, 1), lower=0)", {"y": [1, 2]}, 4).several(0.0, 500, Job())
    best = batch.estimates[0, :, 0]
    assert stats.truncnorm.mean(-best, np.inf, best) == pytest.approx(batch.samples.mean(axis=1), abs=2e-3)


def test_any_family_is_calibrated_when_the_truth_comes_from_the_prior():
    model, data = "b ~ Normal(0, 1)\ny ~ StudentT(3, b * x, 1)", {"y": [1, -1, 2], "x": [1, -0.5, 2]}
    simulated, errors, exact = table(played("two-views", model, data, 4000, source="prior", plot="intervals"))[
        "Coverage"
    ]
    assert exact[1] == 95
    assert abs(simulated[1] - 95) < 4 * errors[1]


def test_the_monte_carlo_errors_are_those_of_the_kept_errors():
    repeats, tally = study("t ~ Gamma(2, 1)\ny ~ Poisson(t)", {"y": [1]}, 3).several(4.0, 500, Job()), Tally(np.ones(2))
    tally.add(repeats)
    errors = repeats.errors
    found, margins = tally.moments()
    assert found == pytest.approx(np.array([errors.mean(axis=1), errors.var(axis=1, ddof=1), (errors**2).mean(axis=1)]))
    assert margins == pytest.approx(
        stats.sem([errors, (errors - errors.mean(axis=1)[:, None]) ** 2, errors**2], axis=2)
    )


def test_the_data_sets_do_not_depend_on_the_batching():
    whole, pieces = (played("two-views", KNOWN_SD, {"y": WINGS}, *each) for each in ([1500], [1, 130, 7, 1362]))
    assert (whole.words, whole.figures[1].grid) == (pieces.words, pieces.figures[1].grid)


def test_no_rows_and_huge_values():
    agrees(table(played("two-views", KNOWN_SD, {"y": []}, 3000, source="prior"))["Bias"], [0, 0])
    found = table(played("two-views", "mu ~ Flat()\ny ~ Normal(mu, 1)", {"y": 1e9 + np.arange(100_000) % 3}, 3000))
    agrees(found["MSE"], [1e-5, 1e-5])


@pytest.mark.parametrize(
    ("model", "settings", "reason"),
    [
        (UNKNOWN_SD, {}, "one unknown"),
        ("mu ~ Known(2)\ny ~ Normal(mu, 1)", {}, "nothing to estimate"),
        ("mu ~ Flat()\ny ~ Normal(mu, 1)", {"source": "prior"}, "flat prior"),
        ("mu ~ Flat()\ny ~ Cauchy(mu, 1)", {"n": 1}, "no mean"),
        ("mu ~ Mixture(0.5, Known(2), 0.5, Normal(2, 1))\ny ~ Normal(mu, 1)", {}, "smooth prior"),
        ("b ~ Normal(0, 1)\ny ~ Normal(b * lag(y, 1), 1)", {}, "earlier rows"),
        ("t ~ Gamma(0.001, 0.001)\ny ~ Exponential(t)", {"source": "prior"}, "too extreme"),
    ],
)
def test_an_unsuitable_model_is_told_why(model, settings, reason):
    with pytest.raises(workbench.InputError, match=reason):
        played("two-views", model, {"y": WINGS}, **settings)
