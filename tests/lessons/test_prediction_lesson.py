"""Each step's numbers against closed forms, and each task through the panels that it shows."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy import stats

from workbench.lessons.script import bundled_lesson

NAME = "05-prediction"
WINGS = np.array([1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08])


def says(step, *phrases):
    written = bundled_lesson(NAME).steps[step - 1]
    text = " ".join(f"{written.text} {written.task}".split())
    assert [each for each in phrases if each not in text] == []


def slide_to(user, rows):
    slider = user.find("observations slider")
    assert slider.isVisible()
    while slider.value() != rows:
        QTest.keyClick(slider, Qt.Key.Key_Right if slider.value() < rows else Qt.Key.Key_Left)
    user.watch()


def predicts(user, mean, sd):
    assert f"mean {mean:.5f}, sd {sd:.5f}" in user.read("predictive caption")


def test_why_a_prediction_is_wider(open_window):
    user, variance = open_window(), 1 / (1 / 0.08**2 + 9 / 0.13**2)
    mean, sd = variance * (1.95 / 0.08**2 + WINGS.sum() / 0.13**2), variance**0.5
    low, high = stats.norm.interval(0.95, mean, sd)
    before, after = np.hypot(0.08, 0.13), np.hypot(sd, 0.13)
    assert ((low > WINGS) | (high < WINGS)).sum() == 5
    assert sd < 0.08 / 2
    says(1, f"{low:.2f} and {high:.2f}", "five")
    says(2, f"{sd:.4f}", f"{after:.4f}")
    says(3, f"{before:.4f}", f"{1 - after / before:.0%}")
    user.lesson(NAME, 2)
    predicts(user, mean, after)
    user.enter("mu sd", 0.001)
    assert "sd 0.13000" in user.read("predictive caption")
    user.lesson(NAME, 3)
    predicts(user, 1.95, before)
    slide_to(user, 9)
    predicts(user, mean, after)


def test_flat_and_point_mass_priors(open_window):
    user, caught = open_window(), 1 - 2 * stats.norm.sf(stats.norm.ppf(0.975), 0, 2**0.5)
    says(4, f"{0.13 * (10 / 9) ** 0.5:.4f}", f"{caught:.0%}", f"{0.13 * 2**0.5:.4f}")
    user.lesson(NAME, 4)
    predicts(user, WINGS.mean(), 0.13 * (10 / 9) ** 0.5)
    slide_to(user, 1)
    predicts(user, WINGS[0], 0.13 * 2**0.5)
    user.lesson(NAME, 5)
    assert (WINGS < 1.95).sum() == 8
    user.type_cells(["5"])
    predicts(user, 1.95, 0.13)


def means(user):
    return [each.result.posterior.marginal("mu").mean for each in user.controller.scene.rivals]


def test_priors_wash_out_unless_they_are_certain(open_window):
    user = open_window()
    user.lesson(NAME, 6)
    assert np.ptp(means(user)) == pytest.approx(150)
    slide_to(user, 36)
    assert np.ptp(means(user)) == pytest.approx(30)

    user.lesson(NAME, 7)
    result, sd = user.controller.scene.result, 80 / 104**0.5
    assert (np.ptp(means(user)), result.summary("mu").sd) == pytest.approx((300 * 4 / 104, sd))
    assert result.predictive.sd == pytest.approx(np.hypot(80, sd))
    says(7, f"{300 * 4 / 104:.1f}", f"{sd:.1f}", f"{np.hypot(80, sd):.1f}")
    user.enter("mu sd", 8)
    assert user.controller.scene.result.posterior.data_weight == pytest.approx(0.5)

    user.lesson(NAME, 8)
    assert means(user) == pytest.approx([1000 + (852.4 - 1000) / 5, 700])
    assert user.controller.scene.result.summary("mu").mle == pytest.approx(852.4)
