"""Each number in the lesson, against SciPy and against what the window shows."""

import pytest
from scipy import stats

from workbench.lessons.script import bundled_lesson

NAME = "03-a-rate"


def gamma(shape, rate):
    return stats.gamma(shape, scale=1 / rate)


def says(step, *parts):
    text = bundled_lesson(NAME).steps[step - 1].text
    assert [part for part in parts if part not in text] == []


def draws(user, name, expected):
    curve = user.marks("posterior")[name]
    assert curve.y == pytest.approx(expected.pdf(curve.x))


def test_the_numbers(open_window):
    user = open_window()
    user.lesson(NAME)
    says(1, "{:.1f} and {:.1f}".format(*gamma(10, 2).interval(0.95)))
    draws(user, "posterior", gamma(10, 2))

    user.lesson(NAME, 2)
    implied, found = stats.nbinom(10, 2 / 3), user.controller.scene.result.predictive_marginal
    says(2, f"sd {implied.std():.1f}", f"{implied.pmf(0):.1%}")
    assert (*found.moments, found.cdf(0)) == pytest.approx((5, implied.std(), implied.pmf(0)))

    user.lesson(NAME, 3)
    says(3, f"{16 / 3:.2f} down to {18 / 4}")
    draws(user, "ghost", gamma(16, 3))
    draws(user, "posterior", gamma(18, 4))

    user.lesson(NAME, 4)
    says(4, "{:.2f} and {:.2f}".format(*gamma(21, 6).interval(0.95)))
    draws(user, "posterior", gamma(21, 6))

    user.lesson(NAME, 5)
    says(5, f"{12 / 4.2:.2f}", f"{111 / 24:.1f}", f"{11 / 4}")
    means = [each.result.posterior.marginal("lambda").mean for each in user.controller.scene.rivals]
    assert means == pytest.approx([12 / 4.2, 111 / 24])

    user.lesson(NAME, 6)
    tomorrow = stats.nbinom(21, 6 / 7)
    says(6, f"{tomorrow.var() - 3.5:.2f}", f"{tomorrow.pmf(0):.1%}", f"{stats.poisson(3.5).pmf(0):.1%}")
    assert f"{tomorrow.pmf(0):.2%}" in user.read("reply 1")

    user.lesson(NAME, 7)
    says(7, "Gamma(123, 41)", f"mean {123 / 41:.1f} and sd {gamma(123, 41).std():.2f}")
    draws(user, "posterior", gamma(123, 41))
    user.paste("1000\t365", row=3)
    draws(user, "posterior", gamma(1123, 406))
