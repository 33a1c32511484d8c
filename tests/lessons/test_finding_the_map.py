"""Gradient ascent, against gradients and modes worked out by hand."""

import numpy as np
import pytest

from tests.lessons.estimating import (
    KNOWN_SD,
    SCALE,
    UNKNOWN_SD,
    WINGS,
    frame_of,
    go,
    played,
    point_at,
    run,
    says,
    turn,
)

OF_DATA, OF_PRIOR = 9 / 0.13**2, 1 / 0.08**2
BEND = OF_DATA + OF_PRIOR
TOP = (OF_DATA * WINGS.mean() + OF_PRIOR * 1.95) / BEND


def path(frame):
    return frame.figures[0].marks["path"]


def test_the_lesson(open_window):
    user = open_window()
    user.lesson("08-finding-the-map")
    assert float(point_at(user, 1.95, 1.0)["μ"]) == pytest.approx(1.95, abs=0.002)
    assert run(user)["μ"] == f"{TOP:.4f}"

    facts, pull = go(user, 2), OF_PRIOR * (1.95 - TOP)
    assert (facts["Likelihood pull"], facts["Prior pull"]) == (f"{-pull:.2f}", f"{pull:.2f}")
    assert says(user, f"{WINGS.mean():.3f}", f"{TOP:.3f}", f"+{pull:.1f}", f"{OF_DATA:.1f}", f"{OF_PRIOR:.2f}")
    user.enter("mu sd", 0.05)
    assert user.watch()["μ"] == f"{(OF_DATA * WINGS.mean() + 400 * 1.95) / (OF_DATA + 400):.4f}"

    go(user, 3)
    assert path(frame_of(user)).x[:4] == pytest.approx(TOP + (1.76 - TOP) * (1 - 0.0026 * BEND) ** np.arange(4))
    assert says(user, f"{BEND:.1f}", f"{1 / BEND:.5f}")

    go(user, 4)
    assert says(user, f"{2 / BEND:.4f}")
    run(user)
    assert frame_of(user).words.startswith("It diverges")
    assert frame_of(user).alarm
    assert frame_of(user).finished
    turn(user, "eta", 0.0029)
    run(user)
    assert frame_of(user).words.startswith("Arrived")

    go(user, 5)
    assert 0.005 / 3**0.5 < 2 / BEND < 0.005 / 2**0.5
    run(user)
    assert frame_of(user).words.startswith("Arrived")

    v, steps = SCALE / 6.5, []
    for step in (6, 7):
        go(user, step)
        facts = run(user)
        assert facts["μ, v"] == facts["MAP"] == f"1.8140, {v:.5f}"
        assert frame_of(user).words.startswith("Arrived")
        steps.append(int(facts["k"]))
    assert steps[1] < steps[0]
    go(user, 6)
    assert says(user, f"{6.5 / v**2 / (10 / v):.0f} times", f"{v:.4f}")
    turn(user, "eta", 0.00005)
    run(user)
    assert frame_of(user).alarm

    go(user, 8)
    assert float(run(user)["θ"]) < 0
    assert "not the MAP" in frame_of(user).words
    point_at(user, 2.0, 0.05)
    run(user)
    assert frame_of(user).words.startswith("Arrived")


@pytest.mark.parametrize("rule", ["constant", "decaying"])
def test_each_step_is_the_rule_on_the_users_own_scale(rule):
    points = [np.array([1.7, 0.05])]
    for k in range(21):
        mu, v = points[-1]
        likelihood = np.array([(WINGS - mu).sum() / v, -4.5 / v + ((WINGS - mu) ** 2).sum() / 2 / v**2])
        prior = np.array([(1.9 - mu) / v, -2 / v + (0.005 + (mu - 1.9) ** 2 / 2) / v**2])
        points.append(points[-1] + 2e-5 / (k + 1) ** (0.5 * (rule == "decaying")) * (likelihood + prior))
    frame = played("ascent", UNKNOWN_SD, {"y": WINGS}, 7, 13, rule=rule, eta=2e-5, **{"start mu": 1.7, "start v": 0.05})
    assert np.column_stack([path(frame).x, path(frame).y])[:21] == pytest.approx(np.array(points[:21]))
    marks = frame.figures[0].marks
    arrows = np.array([np.diff([marks[name].x, marks[name].y])[:, 0] for name in ("Likelihood", "Prior", "Sum")])
    assert arrows / arrows[0, 0] == pytest.approx(np.array([likelihood, prior, likelihood + prior]) / likelihood[0])
    assert (marks["Likelihood"].role, marks["Prior"].role) == ("likelihood", "prior")


@pytest.mark.parametrize("rule", ["constant", "search"])
@pytest.mark.parametrize(
    ("model", "y", "top"),
    [
        (UNKNOWN_SD, WINGS, [1.814, SCALE / 6.5]),
        ("mu ~ Flat()\ns ~ Flat(lower=0)\ny ~ Normal(mu, s)", 1e6 * WINGS, [1e6 * WINGS.mean(), 1e6 * WINGS.std()]),
        ("mu ~ Flat()\ny ~ Normal(mu, 1)", 1e9 + np.arange(100_000) % 2, [1e9 + 0.5]),
        ("p ~ Beta(2, 2)\ny ~ Binomial(1000000, p)", [3], [4 / 1_000_002]),
        (KNOWN_SD, [], [1.95]),
    ],
)
def test_the_usual_step_arrives_at_any_scale(model, y, top, rule):
    frame = played("ascent", model, {"y": y}, 10_000, rule=rule)
    assert frame.words.startswith("Arrived")
    span = np.ptp(frame.figures[0].x_range)
    assert path(frame).x[-1] == pytest.approx(top[0], rel=0, abs=1e-4 * span)
    assert len(top) == 1 or path(frame).y[-1] == pytest.approx(top[1], rel=1e-3)


@pytest.mark.parametrize(
    ("model", "y", "settings", "words"),
    [
        ("p ~ Beta(1, 1)\ny ~ Binomial(9, p)", [6], {"eta": 0.2}, "left the values"),
        ("t ~ Flat()\ny ~ Logistic(t, 1)", [0.0], {"eta": 6, "start t": 1}, "oscillates"),
        ("t ~ Laplace(0, 0.2)\ny ~ Normal(t, 1)", [1.0], {}, "oscillates"),
        ("p ~ Beta(1, 1)\ny ~ Binomial(9, p)", [0], {}, "edge of the allowed range"),
        ("p ~ Beta(0.5, 0.5)\ny ~ Bernoulli(p)", [], {}, "No single value"),
        ("tau ~ HalfNormal(5)\nt[1:3] ~ Normal(0, tau)\ny ~ Normal(t, 3)", [1, 4, -2], {}, "no joint mode"),
    ],
)
def test_a_climb_that_cannot_arrive_says_why(model, y, settings, words):
    frame = played("ascent", model, {"y": y}, 3000, **settings)
    assert words in frame.words
    assert frame.alarm
    assert len(path(frame).x) < 700
