"""The mean of normal data, from Hoff's midge wings. The figures were computed with SciPy, apart from the product."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from scipy import integrate, optimize, stats

from tests.user import LEFT

WINGS = ["1.64", "1.70", "1.72", "1.74", "1.82", "1.82", "1.82", "1.90", "2.08"]


def test_typed_data_with_a_known_sd(open_window):
    user = open_window()
    user.command("Delete all rows")
    user.settle()
    assert (user.table["Mean (Bayes estimate)"], user.table["Posterior sd"]) == ("1.95000", "0.08000")
    assert user.table["Weight on the data"] == "0%"
    assert user.read("sentence").startswith("Before any data")
    assert f"sd {np.hypot(0.13, 0.08):.5f}" in user.read("predictive caption")

    user.type_cells(WINGS)
    assert user.read("row count") == "9 rows used, 0 left out"
    assert user.read("sentence") == "The mean wing length is about 1.84 mm, with 95% probability between 1.76 and 1.91."
    assert user.table == {
        "Mean (Bayes estimate)": "1.83746",
        "Median": "1.83746",
        "Most probable (MAP)": "1.83746",
        "Data alone (MLE)": "1.80444",
        "Posterior sd": "0.03810",
        "95% interval": "1.7628 to 1.9121",
        "Weight on the data": "77.32%",
        "Log evidence": "4.07534",
    }
    assert "mean 1.83746, sd 0.13547" in user.read("predictive caption")
    assert {"before", "after", "data"} <= set(user.marks("predictive"))
    assert {"prior", "likelihood", "posterior"} <= set(user.marks("posterior"))
    assert {"draws", "exact"} <= set(user.marks("histogram"))


def test_the_flat_and_point_mass_priors_are_exact_states(open_window):
    user = open_window()
    user.choose("mu family", "Flat")
    assert "mu ~ Flat()" in user.text
    assert [user.table[row] for row in ("Mean (Bayes estimate)", "Posterior sd")] == ["1.80444", "0.04333"]
    assert (user.table["Weight on the data"], user.table["Log evidence"]) == ("100%", "none")
    assert "mean 1.80444, sd 0.13703" in user.read("predictive caption")

    user.choose("mu family", "Normal")
    assert "mu ~ Normal(1.95, 0.08)" in user.text
    user.choose("mu family", "Known value")
    assert user.read("sentence") == "The mean wing length is taken to be exactly 1.95 mm."
    assert (user.table["Posterior sd"], user.table["Weight on the data"]) == ("0", "0%")
    assert "mean 1.95000, sd 0.13000" in user.read("predictive caption")
    assert "exact" in user.read("status")


def test_a_flat_prior_with_no_data_is_refused(open_window):
    user = open_window()
    user.choose("mu family", "Flat")
    user.command("Delete all rows")
    user.settle()
    assert "does not exist" in user.read("problem")


def test_a_student_prior_and_an_unknown_sd_work_by_other_methods(open_window):
    user, wings = open_window(), np.array(WINGS, dtype=float)
    user.choose("mu family", "Student-t")
    user.enter("mu scale", 0.08)
    grid = np.linspace(1.4, 2.4, 2001)
    heights = stats.t.pdf(grid, 4, 1.95, 0.08) * stats.norm.pdf(wings[:, None], grid, 0.13).prod(axis=0)
    assert "quadrature" in user.read("status")
    assert user.table["Mean (Bayes estimate)"] == f"{np.average(grid, weights=heights):.5f}"

    user.choose("sigma family", "HalfNormal")
    user.enter("sigma sd", 0.2)
    sds = np.linspace(0.02, 1, 500)[:, None]
    joint = stats.norm.pdf(wings[:, None, None], grid, sds).prod(axis=0) * stats.halfnorm.pdf(sds, 0, 0.2)
    heights = integrate.trapezoid(joint, axis=0) * stats.t.pdf(grid, 4, 1.95, 0.08)
    assert "NUTS" in user.read("status")
    assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(np.average(grid, weights=heights), abs=0.005)


def test_the_formula_follows_each_prior(open_window):
    user = open_window()
    shown = user.formulas()
    assert [each.split(" = ")[-1] for each in shown["Update"]] == ["0.7732", "1.83746", "0.03810"]
    user.choose("mu family", "Flat")
    assert user.formulas()["Posterior"] == (r"\mu \mid y \sim \mathrm{Normal}(1.80444, \text{sd}\;0.04333)",)
    user.choose("mu family", "Normal")
    user.choose("mu family", "Known value")
    assert user.formulas()["Prediction"][0].endswith(r"\mathrm{Normal}(1.95, \text{sd}\;0.13)")


def test_the_conjugate_prior_for_an_unknown_variance(open_window):
    user, wings = open_window(), np.array(WINGS, dtype=float)
    user.start("one-mean", conjugate=True)
    for name, value in {"mu mean": 1.9, "kappa0 value": 1, "v0 value": 0.01, "nu0 value": 1}.items():
        user.enter(name, value)
    low, high = map(float, user.table["95% interval"].split(" to "))
    assert [float(user.table["Mean (Bayes estimate)"]), low, high] == pytest.approx([1.814, 1.727, 1.901], abs=5e-4)
    assert "between 1.525 and 2.103" in user.read("predictive caption")
    assert user.formulas()["Posterior"][0].endswith("{StudentT}(10, 1.814, 0.03915)")
    user.choose("kind of plot", "Joint")
    assert len(user.marks("posterior")["contours"].x) > 50

    def log_density(mean, variance):
        prior = stats.norm.logpdf(mean, 1.9, variance**0.5) + stats.invgamma.logpdf(variance, 0.5, scale=0.005)
        return prior + stats.norm.logpdf(wings, mean, variance**0.5).sum()

    top = optimize.minimize(lambda at: -log_density(at[0], np.exp(at[1])), [1.8, -4]).x
    user.window.teaching.demonstrate("ascent")
    assert user.watch()["k"] == "0"
    QTest.mouseClick(user.find("demonstration step"), LEFT)
    assert user.watch()["k"] == "1"
    QTest.mouseClick(user.find("demonstration run"), LEFT)
    facts = user.watch()
    assert facts["μ, variance"] == facts["MAP"]
    mean, variance = map(float, facts["MAP"].split(", "))
    assert (mean, variance) == (pytest.approx(top[0], abs=5e-4), pytest.approx(np.exp(top[1]), abs=5e-5))
