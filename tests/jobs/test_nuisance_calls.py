"""Nuisance calls. The figures are those of Gamma(21, 6) and its negative binomial, from SciPy."""

import numpy as np
import pytest
from scipy import stats

from tests.steps import ask, numbers
from tests.user import pause, wait_until


def test_nuisance_calls(open_window):
    user = open_window("nuisance-calls")
    user.command("Delete all rows")
    user.settle()
    for name, value in (("shape", 3), ("rate", 1), ("shape", 10), ("rate", 2)):
        user.enter(f"lambda {name}", value)
    implied = user.marks("predictive")["before"]
    counts = (implied.x[::2] + implied.x[1::2]) / 2
    assert implied.y[::2] == pytest.approx(stats.nbinom(10, 2 / 3).pmf(np.round(counts)))
    assert user.exhibit("Prior: simulated data").marks
    user.choose("kind of plot", "Curves")

    user.type_cells(["6", "2", "2", "1"])
    assert numbers(user.table["95% interval"]) == pytest.approx([2.167, 5.148], abs=5.5e-4)
    user.window.show_panel("formula")
    pause(20)
    wait_until(lambda: user.window.formula.sections and not user.window.formula.behind)
    page = " ".join(line for section in user.window.formula.sections for line in section.formulas)
    for part in ("10 + 11 = 21", "2 + 4 = 6", "{Gamma}(21,"):
        assert part in page

    ask(user, "next observations", count=1, relation="exactly", value="0")
    assert "3.93%" in user.read("reply 1")
