"""The lesson's numbers against SciPy and closed forms, and its tasks through the window."""

import math
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy import stats

from workbench.lessons.script import bundled_lesson

NAME = "09-why-mcmc"
POSTERIOR = stats.beta(15, 7)


def says(step, *phrases):
    return all(phrase in bundled_lesson(NAME).steps[step - 1].text for phrase in phrases)


def number(text):
    return float(text.replace(",", "").removesuffix("%"))


def metropolis_theory(width):
    """The acceptance rate, the autocorrelation and the draws per effective draw, from the chain's matrix on a grid."""
    grid = (np.arange(1000) + 0.5) / 1000
    mass = POSTERIOR.pdf(grid) / POSTERIOR.pdf(grid).sum()
    moves = stats.norm.pdf(grid, grid[:, None], width) / 1000 * np.minimum(1, mass / mass[:, None])
    matrix, centred = moves + np.diag(1 - moves.sum(axis=1)), grid - mass @ grid
    weights = mass * centred / (mass @ centred**2)
    summed = np.linalg.solve(np.eye(1000) - matrix + mass, centred)
    return mass @ moves.sum(axis=1), weights @ matrix @ centred, 2 * weights @ summed - 1


def run(user):
    user.find("demonstration run").click()
    return user.watch()


def test_the_average_of_draws(open_window):
    user = open_window()
    user.lesson(NAME, 1)
    assert says(1, f"mean, {POSTERIOR.mean():.3f}", f"sd {POSTERIOR.std():.3f}")
    facts = run(user)
    assert (facts["Draws"], facts["Exact mean"]) == ("2,100", "0.682")
    error = POSTERIOR.std() / math.sqrt(2100)
    assert number(facts["Monte Carlo error"]) == pytest.approx(error, rel=0.15)
    assert number(facts["Average"]) == pytest.approx(POSTERIOR.mean(), abs=4 * error)

    user.lesson(NAME, 5)
    assert says(5, f"about {round(metropolis_theory(0.02)[2], -2):.0f} draws")
    creeping = number(user.watch()["Monte Carlo error"])
    user.enter("demonstration width", 0.2)
    error = POSTERIOR.std() * math.sqrt(metropolis_theory(0.2)[2] / 10_000)
    assert number(user.watch()["Monte Carlo error"]) == pytest.approx(error, rel=0.15)
    assert creeping > 3 * error


def test_the_acceptance_rates():
    assert says(4, *(f"about {metropolis_theory(width)[0]:.0%}" for width in (0.02, 0.2, 2)))


def test_the_constant_cancels(open_window):
    user, seen = open_window(), {}
    user.lesson(NAME, 3)
    assert says(3, f"1/{math.exp(-user.controller.scene.result.posterior.evidence.log_value):.0f} here")
    assert stats.betabinom.pmf(14, 20, 1, 1) == pytest.approx(1 / 21)
    for constant in (1, 10):
        user.enter("demonstration constant", constant)
        user.watch()
        frame = user.window.demonstration.player.frame
        there, here, ratio = re.search(r"(\S+) / (\S+) = (\S+)\.", frame.words).groups()
        places = frame.figures[0].marks["jump"].x
        assert [float(here), float(there)] == pytest.approx(constant * POSTERIOR.pdf(places), rel=0.006)
        seen[constant] = ratio, frame.figures[1].marks["trace"].y.tolist()
    assert seen[1] == seen[10]


def test_gibbs_and_hamiltonian_on_the_ridge(open_window):
    user, design = open_window(), np.column_stack([np.ones(5), np.arange(1, 6)])
    covariance = np.linalg.inv(design.T @ design)
    correlation = covariance[0, 1] / math.sqrt(covariance[0, 0] * covariance[1, 1])
    assert says(6, f"correlation {correlation:.2f}", f"autocorrelation {correlation**2:.2f}")

    user.lesson(NAME, 6)
    plot = user.window.demonstration.plots[0]
    pixel = plot.view.pixel(4, 0).toPoint()
    user.drag(plot.view, [pixel + QPoint(9, 9), pixel])
    user.watch()
    assert plot.figure.marks["draws"].x[0] == pytest.approx(4, abs=0.05)
    gibbs = run(user)
    assert number(gibbs["Autocorrelation"]) == pytest.approx(correlation**2, abs=0.06)

    # Leapfrog steps are stable up to twice the sd across the ridge.
    user.lesson(NAME, 7)
    assert number(run(user)["Accepted"]) > 95
    for size in (0.5, 0.8):
        user.enter("demonstration size", size)
        assert (user.watch()["Divergences"] != "0") == (size > 2 * math.sqrt(1 - abs(correlation)))

    user.lesson(NAME, 8)
    nuts = run(user)
    assert nuts["Divergences"] == "0"
    user.enter("demonstration size", 0.04)
    user.watch()
    # The trajectories are about as long as before, so each takes several times the steps.
    assert 2 < number(nuts["Draws"]) / number(run(user)["Draws"]) < 5
