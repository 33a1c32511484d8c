"""Each number in the lesson, against SciPy and against what the window shows."""

import numpy as np
import pytest
from scipy import stats

from tests.steps import click, learnt, numbers, press, simulate
from workbench.lessons.script import bundled_lesson

NAME, MEAN = "02-a-proportion", "Mean (Bayes estimate)"
AFTER = stats.beta(7, 4)


def says(step, *parts):
    text = bundled_lesson(NAME).steps[step - 1].text
    assert [part for part in parts if part not in text] == []


def test_tosses_and_steps(open_window):
    user = open_window()
    user.lesson(NAME)
    press(user, "lww")
    curve = user.marks("posterior")["posterior"]
    assert curve.y == pytest.approx(stats.beta(3, 2).pdf(curve.x))
    user.window.teaching.go_to(1)
    user.settle()
    for name, shapes in (("ghost", (2, 1)), ("posterior", (2, 2))):
        curve = user.marks("posterior")[name]
        assert curve.y == pytest.approx(stats.beta(*shapes).pdf(curve.x))
    click(user, "step forward")
    assert user.read("observations seen") == "3 of 9"


def test_the_numbers(open_window):
    user = open_window()
    user.lesson(NAME, 4)
    says(3, "Beta(7, 4)", f"{AFTER.mean():.3f}")
    assert float(user.table[MEAN]) == pytest.approx(AFTER.mean(), abs=1e-4)
    assert float(user.table["Most probable (MAP)"]) == pytest.approx(6 / 9, abs=1e-4)
    lows = AFTER.ppf(chances := np.linspace(0, 0.11, 20001))
    best = (AFTER.ppf(chances + 0.89) - lows).argmin()
    for kind, ends in (
        ("Equal-tailed", AFTER.interval(0.89)),
        ("Highest density", (lows[best], AFTER.ppf(chances[best] + 0.89))),
    ):
        user.choose("kind of interval", kind)
        assert numbers(user.table["89% interval"]) == pytest.approx(ends, abs=1e-4)
        says(4, "{:.3f} to {:.3f}".format(*ends))
    says(4, f"{AFTER.cdf(0.5):.0%}")
    assert user.read("chance").startswith(f"{AFTER.cdf(0.5):.2%}")

    user.lesson(NAME, 5)
    says(5, f"{9 / 29:.0%}", f"{stats.beta(16, 13).mean():.3f}")
    posterior = user.controller.scene.result.posterior
    assert (posterior.data_weight, posterior.marginal("p").mean) == pytest.approx((9 / 29, 16 / 29))

    user.lesson(NAME, 6)
    normal, curve = stats.norm(2 / 3, (2 / 81) ** 0.5), user.marks("posterior")["normal"]
    says(6, f"sd {normal.std():.3f}", f"{normal.sf(1):.1%}")
    assert curve.y == pytest.approx(normal.pdf(curve.x), rel=1e-4)

    user.lesson(NAME, 7)
    averaged = stats.betabinom(9, 7, 4).pmf(6)
    says(7, f"{stats.binom(9, 2 / 3).pmf(6):.0%}", f"{averaged:.0%}")
    assert f"{averaged:.2%}" in user.read("reply 1")
    assert "asked" in user.marks("posterior")


def test_closing_in(open_window):
    user = open_window()
    user.lesson(NAME, 8)
    simulate(user, 400, p=0.71)
    marks = learnt(user)
    widths = [np.ptp(marks["interval"].y[marks["interval"].x == rows]) for rows in (100, 400)]
    assert widths[0] / widths[1] == pytest.approx(2, rel=0.1)
    assert marks["truth"].y[0] == 0.71
