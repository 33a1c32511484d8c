"""How Metropolis works, with no model text typed. The figures are from SciPy and the chain's own transition matrix."""

import re

import pytest
from PySide6.QtWidgets import QMenu
from scipy import stats

from tests.lessons.test_why_mcmc import metropolis_theory, number, run
from tests.user import wait_until
from workbench.project.document import Document
from workbench.project.sheet import Sheet


def test_how_metropolis_works(open_window):
    user = open_window(Document.of("Coin", "mu ~ Normal(0, 1)", Sheet()))
    user.start("proportion", trials="20", successes="14")
    user.choose("kind of interval", "Highest density")
    assert [float(end) for end in user.table["95% interval"].split(" to ")] == pytest.approx([0.491, 0.864], abs=1e-3)
    (menu,) = [each for each in user.window.findChildren(QMenu) if each.title() == "Demonstrations"]
    menu.parent().aboutToShow.emit()
    wait_until(menu.actions)
    next(each for each in menu.actions() if each.text() == "A sampler at work").trigger()
    user.watch()
    user.enter("demonstration width", 0.2)
    user.watch()

    outcomes, panel = set(), user.window.demonstration
    for _ in range(60):
        user.find("demonstration step").click()
        user.watch()
        words, marks = panel.facts.words, panel.plots[0].figure.marks
        origin, target = marks["jump"].x
        assert words.startswith(f"From {origin:.3f} it proposes {target:.3f}")
        if 0 < target < 1:
            there, here, ratio = map(float, re.search(r"(\S+) / (\S+) = (\S+)\.", words).groups())
            expected = stats.binom.pmf(14, 20, [target, origin])
            assert [there, here, ratio] == pytest.approx([*expected, expected[0] / expected[1]], rel=0.006)
            uniform = re.search(r"uniform draw (\S+)", words)
            assert ("accept" in words) == (float(uniform[1]) < ratio if uniform else ratio >= 1)
        else:
            assert "outside the possible range" in words
        assert marks["here"].x[0] == (target if "accept" in words else origin)
        outcomes.add(("accept" in words, "uniform" in words))
    assert len(outcomes) == 4

    user.find("demonstration restart").click()
    user.watch()
    assert user.read("demonstration run") == "Run 50,000"
    facts = run(user)
    assert (facts["Draws"], facts["Exact mean"]) == ("50,000", "0.682")
    assert number(facts["Average"]) == pytest.approx(15 / 22, abs=0.004)
    assert [float(end) for end in facts["95% of draws"].split(" to ")] == pytest.approx([0.491, 0.864], abs=0.015)

    user.choose("kind of demonstration", "Three proposal widths")
    user.watch()
    assert run(user)["Draws in each"] == "50,000"
    rows = user.find("demonstration 2 table").cells.grid.rows
    assert [row[0] for row in rows] == ["0.02", "0.2", "2"]
    for width, accepted, autocorrelation, size, _ in (map(number, row) for row in rows):
        rate, memory, time = metropolis_theory(width)
        assert accepted == pytest.approx(100 * rate, abs=1)
        assert autocorrelation == pytest.approx(memory, abs=0.02)
        assert size == pytest.approx(50_000 / time, rel=0.3)
