"""The lesson's numbers against quadrature over the spread, and against the engine."""

import numpy as np
import pytest
from scipy import stats

from tests.inference.helpers import midpoints
from workbench.lessons.script import bundled_lesson

NAME = "11-shrinkage-and-the-funnel"
EFFECTS, ERRORS = np.array([28, 8, -3, 7, -1, 1, 18, 12]), np.array([15, 10, 16, 11, 9, 11, 10, 18])


def says(step, *phrases):
    return all(phrase in bundled_lesson(NAME).steps[step - 1].text for phrase in phrases)


def given(tau):
    """The mean and variance of the overall effect, each school's mean and pull, and the likelihood of the spread."""
    variances = ERRORS**2 + np.asarray(tau)[..., None] ** 2
    variance = 1 / (1 / 25 + (1 / variances).sum(axis=-1))
    mean, pulls = variance * (EFFECTS / variances).sum(axis=-1), ERRORS**2 / variances
    log = np.log(variance) + mean**2 / variance - (np.log(variances) + EFFECTS**2 / variances).sum(axis=-1)
    return mean, variance, pulls * mean[..., None] + (1 - pulls) * EFFECTS, pulls, np.exp(log / 2)


def assert_mean(user, name, expected):
    found = user.controller.scene.result.summary(name)
    assert found.mean == pytest.approx(expected, abs=4.5 * (found.mcse_mean or 1e-6))


def test_pooling_with_a_known_spread(open_window):
    user = open_window()
    for step, tau in ((1, 50), (2, 0), (3, 10)):
        user.lesson(NAME, step)
        assert user.find("tau value").isVisible()
        for school, mean in zip("ABCDEFGH", given(tau)[2], strict=True):
            assert_mean(user, f"theta[{school}]", mean)
    assert says(2, f"{given(0)[0]:.1f} with sd {given(0)[1] ** 0.5:.1f}")
    assert says(3, f"goes {given(10)[3][0]:.0%}", f"only {given(10)[3][4]:.0%}")


def test_estimating_the_spread(open_window):
    user, tau = open_window(), midpoints(0, 200, 20_000)
    mean, variance, schools, _, likelihood = given(tau)
    weights = likelihood * stats.halfcauchy.pdf(tau, scale=5)
    weights /= weights.sum()
    overall, neck = weights @ mean, weights[tau < 1].sum()
    spread = weights @ (variance + mean**2) - overall**2
    new = (spread + weights @ tau**2) ** 0.5
    assert says(4, f"mean is {weights @ tau:.1f}", f"shrink to {weights @ schools[:, 0]:.1f}")
    assert says(6, f"{neck:.0%} of the posterior")
    assert says(7, f"{overall:.1f} points", f"sd is {new:.1f}, against {spread**0.5:.1f}")

    user.lesson(NAME, 4)
    assert_mean(user, "tau", weights @ tau)
    assert_mean(user, "theta[A]", weights @ schools[:, 0])

    user.lesson(NAME, 5)
    centred = user.marks("posterior")
    assert np.median(centred["divergences"].y) < np.quantile(centred["draws"].y, 0.25)
    user.choose("against", "τ")
    assert user.marks("posterior")["draws"].y.min() > 0

    user.lesson(NAME, 6)
    assert user.find("theta sampling form").isVisible()
    assert user.marks("posterior")["draws"].y.min() < centred["draws"].y.min() - 1
    assert user.controller.scene.result.posterior.marginal("tau").cdf(1) == pytest.approx(neck, abs=0.03)

    user.lesson(NAME, 7)
    assert_mean(user, "theta_new", overall)
    assert user.controller.scene.result.summary("theta_new").sd == pytest.approx(new, rel=0.1)
    before = np.ptp(user.marks("posterior")["new"].x)
    user.type_cells(["80"], column=1)
    assert np.ptp(user.marks("posterior")["new"].x) > 1.3 * before
