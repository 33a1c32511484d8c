"""Tossing a globe. The figures are those of Beta(7, 4), from SciPy."""

import numpy as np
import pytest
from scipy import stats

from tests.steps import ask, click, numbers, overlay, press


def test_tossing_a_globe(open_window):
    user = open_window()

    def name_the_outcomes(dialog):
        dialog.findChild(object, "outcome to count").setText("water")
        dialog.findChild(object, "other outcome").setText("land")
        dialog.accept()
        return dialog.result()

    user.open("New tosses", name_the_outcomes)
    assert user.read("sentence").startswith("Before any data")
    assert (user.read("p a"), user.read("p b")) == ("1", "1")
    assert (user.read("toss success").split(), user.read("toss failure").split()) == (["W", "water"], ["L", "land"])

    press(user, "l")
    assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(1 / 3, abs=1e-4)
    user.command("Undo")
    press(user, "wlwwl")
    user.command("Undo")
    press(user, "wlwlw")
    assert user.read("observations seen") == "9 of 9"

    for button, seen, now, before in (("step back", 8, (6, 4), (6, 3)), ("step forward", 9, (7, 4), (6, 4))):
        click(user, button)
        assert user.read("observations seen") == f"{seen} of 9"
        for name, shapes in (("posterior", now), ("ghost", before)):
            curve = user.marks("posterior")[name]
            assert curve.y == pytest.approx(stats.beta(*shapes).pdf(curve.x), abs=1e-9)

    overlay(user, "Coarse grid")
    grid, x = user.marks("posterior")["grid points"], np.linspace(0, 1, 10)
    weights = stats.binom.pmf(6, 9, x)
    assert grid.x == pytest.approx(x)
    assert grid.y / grid.y.sum() == pytest.approx(weights / weights.sum())

    user.enter("level", 89)
    assert numbers(user.table["89% interval"]) == pytest.approx([0.400, 0.845], abs=5.5e-4)
    assert "interval area" in user.marks("posterior")
    user.choose("kind of interval", "Highest density")
    assert numbers(user.table["89% interval"]) == pytest.approx([0.421, 0.862], abs=5.5e-4)
    ask(user, "above, below", relation="below", value="0.5")
    assert "17.19%" in user.read("reply 1")
    ask(user, "next observations", count=9, relation="exactly", value="6")
    assert "exactly 6 is 20.00%" in user.read("reply 2")


def test_the_example_can_be_emptied_and_tossed_again(open_window):
    user = open_window("globe-tosses")
    user.command("Delete all rows")
    user.settle()
    press(user, "llw")
    assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(2 / 5, abs=1e-4)
