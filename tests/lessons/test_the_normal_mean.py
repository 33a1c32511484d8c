"""Each step's numbers against a posterior found by integration, and each task through the panels that it shows."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy import stats

from workbench.lessons.script import bundled_lesson

NAME = "04-the-normal-mean"
WINGS = np.array([1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08])


def integrated(values, sd, centre, width):
    grid = np.linspace(-3, 5, 400_001)
    logs = stats.norm.logpdf(grid, centre, width) + sum(stats.norm.logpdf(each, grid, sd) for each in values)
    mean = np.average(grid, weights=(weights := np.exp(logs - logs.max())))
    return mean, np.average((grid - mean) ** 2, weights=weights) ** 0.5


def answer(user):
    return pytest.approx([float(user.table[row]) for row in ("Mean (Bayes estimate)", "Posterior sd")], abs=5e-5)


def weight(user):
    return float(user.table["Weight on the data"].rstrip("%"))


def says(step, *phrases):
    text = " ".join(bundled_lesson(NAME).steps[step - 1].text.split())
    assert [each for each in phrases if each not in text] == []


def test_the_special_case(open_window):
    user, values = open_window(), [1.2, 2.5, 0.9, 1.4]
    user.lesson(NAME, 1)
    says(1, "6/(4 + 2) = 1", "1/6")
    for variance in (0.5, 1):
        user.enter("theta variance", variance)
        assert list(integrated(values, 1, 0, variance**0.5)) == answer(user)
        assert [6 / (4 + 1 / variance), (4 + 1 / variance) ** -0.5] == answer(user)


def test_completing_the_square_and_the_weighted_average(open_window):
    user, (mean, sd) = open_window(), integrated(WINGS, 0.13, 1.95, 0.08)
    first, second = 1 / 0.08**2, 9 / 0.13**2
    a, b, mu = first + second, 1.95 * first + WINGS.mean() * second, np.linspace(1, 3, 7)
    q = first * (mu - 1.95) ** 2 + second * (mu - WINGS.mean()) ** 2
    assert np.ptp(q - a * (mu - b / a) ** 2) < 1e-9
    says(2, f"{WINGS.mean():.3f}")
    says(3, f"{first:.2f} + {second:.2f} = {a:.2f}", f"{sd:.4f}")
    says(4, f"w = {(share := (1.95 - mean) / (1.95 - WINGS.mean())):.3f}", f"{share:.0%}", f"{mean:.3f}")

    user.lesson(NAME, 3)
    assert [mean, sd] == answer(user)
    assert [b / a, a**-0.5] == answer(user)
    user.drag_on_plot((1.95, peak := stats.norm.pdf(0, 0, 0.08)), (2.05, peak))
    assert (float(user.table["Mean (Bayes estimate)"]) > 1.85, user.table["Posterior sd"]) == (True, f"{sd:.5f}")
    user.lesson(NAME, 4)
    user.drag_on_plot((2.03, side := stats.norm.pdf(0.08, 0, 0.08)), (1.95 + 0.13 / 3, side))
    assert float(user.formulas()["Update"][0].split(" = ")[-1]) == pytest.approx(0.5, abs=0.03)


def test_the_limits_in_n(open_window):
    user, weights = open_window(), []
    user.lesson(NAME, 5)
    assert answer(user) == [1.95, 0.08]
    for count in (1, 2, 3):
        QTest.keyClick(user.find("observations slider"), Qt.Key.Key_Right)
        user.watch()
        assert list(integrated(WINGS[:count], 0.13, 1.95, 0.08)) == answer(user)
        weights.append(weight(user))
    says(5, f"{weights[0]:.0f}%")
    assert weights[1] < 50 < weights[2]

    user.lesson(NAME, 6)
    mean, sd = integrated([1.8], 0.13 / 30, 1.95, 0.08)
    assert [mean, sd] == answer(user)
    says(6, f"{(1.95 - mean) / 0.15:.1%}", f"{sd:.4f}")
    user.write_model(user.text.replace("n=900", "n=90000"))
    assert float(user.table["Posterior sd"]) == pytest.approx(sd / 10, rel=0.002)


@pytest.mark.parametrize(
    ("step", "width", "further", "family", "limit", "phrases"),
    [
        (7, 0.01, 0.001, "Known value", [1.95, 0], [f"{9 / 0.13**2:.0f}", f"{9 / (9 + 13**2):.0%}"]),
        (8, 1, 100, "Flat", [WINGS.mean(), 0.13 / 3], [f"{WINGS.mean():.3f}", f"{0.13 / 3:.4f}"]),
    ],
)
def test_the_limits_in_the_prior(open_window, step, width, further, family, limit, phrases):
    user = open_window()
    user.lesson(NAME, step)
    says(step, *phrases)
    assert list(integrated(WINGS, 0.13, 1.95, width)) == answer(user)
    user.enter("mu sd", further)
    assert list(integrated(WINGS, 0.13, 1.95, further)) == answer(user)
    user.choose("mu family", family)
    assert limit == answer(user)
