"""The midge wings again, with no mouse and with only what a screen reader would say."""

import re

import pytest
from scipy import stats

from tests.ui.keyboard import activate, go_to, press, write
from tests.user import wait_until

WINGS = [1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08, 1.95]


def said(plot, pattern):
    wait_until(plot.accessibleDescription, 10)
    return [
        float(each) for each in re.search(pattern.replace("#", r"(\d+\.\d+)"), plot.accessibleDescription()).groups()
    ]


def test_the_midge_wings(open_window):
    user = open_window()
    activate(user.window)
    go_to("data table", "F6")
    press("Ctrl+End", "Down")
    write("1.95")
    press("Return", "F6")
    for name, value in (("mu mean", "1.9"), ("mu sd", "0.1")):
        go_to(name)
        write(value)
        press("Return")
    user.settle()

    plot = go_to("Posterior plot", "F6")
    precision = 1 / 0.1**2 + len(WINGS) / 0.13**2
    posterior = stats.norm((1.9 / 0.1**2 + sum(WINGS) / 0.13**2) / precision, precision**-0.5)
    assert said(plot, "95% interval runs from # to #") == pytest.approx(posterior.interval(0.95), abs=0.005)
    peaks = said(plot, r"Posterior: highest near #\. Likelihood \(scaled\): highest near #\. Prior: highest near #")
    assert peaks == pytest.approx([posterior.mean(), sum(WINGS) / len(WINGS), 1.9], abs=0.004)

    left, right = plot.figure.x_range
    press("Shift+Right")
    user.settle()
    assert said(plot, "Prior: highest near #") == pytest.approx([1.9 + (right - left) / 10], abs=0.005)
    press("Ctrl+Z")
    user.settle()
    press("Up", "Shift+Right")
    user.settle()
    asked = user.controller.view.question.low
    assert asked > 1.83
    assert f"{posterior.sf(asked):.2%}" in user.read("chance")

    go_to("ask more")
    user.prompts.answers.append(lambda dialog: False)
    press("Tab", "Return")
    assert not user.prompts.answers
    go_to("Hide Answer")
    press("Space")
    assert user.window.docks["answer"].isHidden()
    press("Alt+H", "K")
    assert re.search(r"Next panel\s+F6", user.find("help page").toPlainText())
