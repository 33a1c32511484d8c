"""What the tests of the lessons on estimators, summaries and ascent have in common."""

import numpy as np

import workbench
from workbench.inference.job import Job
from workbench.lessons.demonstrations import demonstration
from workbench.results.view import View

WINGS = np.array([1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08])
KNOWN_SD = "mu ~ Normal(1.95, 0.08)\ny ~ Normal(mu, 0.13)"
UNKNOWN_SD = "mu ~ Normal(1.9, variance=v)\nv ~ InverseGamma(0.5, 0.005)\ny ~ Normal(mu, variance=v)"
# Given the data, v is InverseGamma(5, SCALE), and mu is Normal(1.814, variance v / 10).
SCALE = 0.005 + (9 * WINGS.var() + 0.9 * (WINGS.mean() - 1.9) ** 2) / 2


def played(name, model, data, *batches, focus=None, level=0.95, **settings):
    result = workbench.fit(model, data)
    shown = demonstration(name)(settings, result, View(focus or result.main, level=level), Job())
    for steps in batches:
        shown.advance(steps, Job())
    return shown.frame()


def says(user, *numbers):
    """Whether the step's text and formulas have each of these."""
    step = user.window.teaching.lesson.steps[user.window.teaching.place]
    written = " ".join(" ".join([step.text, *step.formulas]).split())
    return all(number in written for number in numbers)


def go(user, step):
    user.window.teaching.go_to(step - 1)
    return user.watch()


def turn(user, knob, value):
    (user.choose if isinstance(value, str) else user.enter)(f"demonstration {knob}", value)
    return user.watch()


def run(user):
    user.find("demonstration run").click()
    return user.watch()


def frame_of(user):
    return user.window.demonstration.player.frame


def point_at(user, x, y):
    plot = user.window.demonstration.plots[0]
    pixel = plot.view.pixel(x, y).toPoint()
    user.drag(plot.view, [pixel, pixel])
    return user.watch()
