"""Losses and sliding intervals, against SciPy."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import workbench
from tests.lessons.estimating import SCALE, UNKNOWN_SD, WINGS, frame_of, go, played, point_at, says, turn

RATE = stats.gamma(3, scale=0.5)


def shortest(shape, level):
    def ends(below):
        return shape.ppf([below, below + level])

    found = optimize.minimize_scalar(lambda below: np.ptp(ends(below)), bounds=(0, 1 - level), options={"xatol": 1e-9})
    return ends(found.x)


def test_the_lesson(open_window):
    user = open_window()
    user.lesson("07-summaries")
    facts = user.watch()
    assert [facts[name] for name in ("Mean", "Median", "MAP")] == ["1.500", f"{RATE.median():.3f}", "1.000"]
    assert float(facts["Expected loss"]) == pytest.approx(RATE.expect(lambda rate: (rate - 3) ** 2))
    assert says(user, f"{RATE.mean():g}", f"{RATE.var():g}", "Gamma}(3, 2)")
    assert float(point_at(user, 1.5, 0.1)["Expected loss"]) == pytest.approx(RATE.var(), abs=2e-3)

    facts = go(user, 2)
    assert says(user, f"{RATE.median():.3f}")
    for name, guess in (("Expected loss", 3), ("Least possible", RATE.median())):
        assert float(facts[name]) == pytest.approx(RATE.expect(lambda rate, g=guess: abs(rate - g)), abs=5e-4)

    assert go(user, 3)["Expected loss"] == f"{1 - RATE.cdf(3.3) + RATE.cdf(1.7):.4f}"
    turn(user, "tolerance", 0.01)
    assert frame_of(user).figures[1].marks["best"].x == pytest.approx([1], abs=0.01)

    facts = go(user, 4)
    assert (facts["Peak"], facts["Joint MAP"]) == (f"{SCALE / 6:.5f}", f"{SCALE / 6.5:.5f}")
    assert says(user, f"{SCALE / 6:.4f}", f"{SCALE / 6.5:.4f}")

    low, high = RATE.interval(0.95)
    assert go(user, 5)["Yours"] == "{:.3f} to {:.3f}".format(*RATE.ppf([0.045, 0.995]))
    assert says(user, f"{low:.2f} to {high:.2f}")
    dragged = np.array(point_at(user, 4.0, 0.0)["Yours"].split(" to "), dtype=float)
    assert dragged[1] == pytest.approx(4.0, abs=0.03)
    assert np.ptp(RATE.cdf(dragged)) == pytest.approx(0.95, abs=2e-4)

    ends = shortest(RATE, 0.95)
    assert go(user, 6)[f"Shortest: width {np.ptp(ends):.3f}"] == "{:.3f} to {:.3f}".format(*ends)
    assert says(user, "{:.2f} to {:.2f}".format(*ends), f"{np.ptp(ends):.2f}", f"{high - low:.2f}")
    assert RATE.pdf(ends[0]) == pytest.approx(RATE.pdf(ends[1]), rel=1e-4)

    go(user, 7)
    x = np.linspace(-40, 40, 80_001)
    weights = special.softmax(stats.norm.logpdf(x, 1, 8) + stats.cauchy.logpdf([[-5], [5]], x).sum(axis=0))
    assert abs(weights @ x) < 1
    total = 1e-3 * np.searchsorted(np.cumsum(np.sort(weights)[::-1]), 0.5)
    assert f"2 pieces, {total:.2f} in all" in frame_of(user).words


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_a_posterior_with_no_mean_has_infinite_expected_loss(loss):
    frame = played("losses", "t ~ Flat()\ny ~ Cauchy(t, 1)", {"y": [1.0]}, loss=loss)
    assert (dict(frame.facts)["Mean"], dict(frame.facts)["Expected loss"]) == ("none", "infinite")
    assert "no mean" in frame.words


def test_heavy_tails_with_a_mean_but_no_variance():
    model = "t ~ StudentT(1.5, 0, 1)"
    assert "no variance" in played("losses", model, None).words
    least = float(dict(played("losses", model, None, loss="absolute").facts)["Least possible"])
    assert least == pytest.approx(stats.t(1.5).expect(abs), abs=1e-3)


def test_atoms():
    model = "t ~ Mixture(0.4, Known(0), 0.6, Normal(1, 1))"
    curve = played("losses", model, None, loss="absolute").figures[1].marks["expected loss"]
    assert curve.y == pytest.approx(0.4 * np.abs(curve.x) + 0.6 * stats.foldnorm.mean(np.abs(1 - curve.x)), abs=1e-5)
    assert abs(played("losses", model, None, loss="miss", tolerance=0.01).figures[1].marks["best"].x[0]) <= 0.01
    frame = played("intervals", model, None, level=0.5, below=20)
    assert f"Yours: {0.7 - 0.6 * stats.norm.cdf(-1):.2%}" in frame.words


def test_a_pole_puts_the_shortest_interval_on_its_bound():
    facts = dict(played("intervals", "p ~ Beta(0.5, 0.5)\ny ~ Binomial(9, p)", {"y": [0]}).facts)
    high = f"{stats.beta.ppf(0.95, 0.5, 9.5):.4f}"
    assert facts[f"Shortest: width {high}"] == f"0.0000 to {high}"


def test_a_formula_in_focus_has_a_peak_of_its_own():
    facts = dict(played("losses", "t ~ Normal(0, 0.5)", None, focus="exp(t)").facts)
    assert (facts["Peak"], facts["Joint MAP"]) == (f"about {np.exp(-0.25):.2f}", "1.000")


def test_the_curve_of_a_formula_has_no_ripples_to_move_its_peak():
    def marginal(model):
        return workbench.fit(model, None).posterior.marginal("q")

    skewed, x = marginal("t ~ Normal(0, 0.5)\nq = exp(t)"), np.linspace(0.5, 2.5, 200)
    assert skewed.density(x) == pytest.approx(stats.lognorm.pdf(x, 0.5), rel=1e-3)
    assert skewed.peak == pytest.approx(np.exp(-0.25), abs=2e-3)
    assert marginal("t ~ Beta(1, 1)\nq = 2 * t + 1").peak is None


def test_draws_give_only_a_rough_peak():
    facts = dict(played("losses", UNKNOWN_SD.replace("InverseGamma(0.5, 0.005)", "HalfNormal(1)"), {"y": WINGS}).facts)
    assert facts["Peak"].startswith("about")


@pytest.mark.parametrize("name", ["losses", "intervals"])
def test_a_known_value_is_not_summarised(name):
    with pytest.raises(workbench.InputError, match="only one possible value"):
        played(name, "t ~ Known(1)\ny ~ Normal(t, 1)", {"y": WINGS})
