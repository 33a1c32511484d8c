"""A poll, and people who disagree. The figures are those of the beta distributions, from SciPy."""

import math

import pytest
from scipy import special, stats

from tests.steps import numbers, state
from workbench.project.document import Document
from workbench.project.sheet import Sheet

PRIORS = {"Present prior": (45, 55), "Beta(1, 1)": (1, 1), "Optimist": (14, 3)}


def check_answers(user, successes, failures):
    shown, medians = user.exhibit("Pinned priors"), []
    assert list(shown) == list(PRIORS)
    evidence = {
        name: special.betaln(a + successes, b + failures) - special.betaln(a, b) for name, (a, b) in PRIORS.items()
    }
    for name, (a, b) in PRIORS.items():
        expected, row = stats.beta(a + successes, b + failures), shown[name]
        medians.append(float(row["Median"]))
        assert medians[-1] == pytest.approx(expected.median(), abs=5e-4)
        assert list(map(float, row["95% interval"].split(" to "))) == pytest.approx(expected.interval(0.95), abs=5e-4)
        assert float(row["P(p > 0.5)"].strip("over %")) == pytest.approx(100 * expected.sf(0.5), abs=0.011)
        assert f"{name}: {row['Median']}, {row['95% interval']}" in user.find("side by side").accessibleDescription()
        if name != "Present prior":
            ratio = math.exp(evidence[name] - evidence["Present prior"])
            assert float(row["Support"].removesuffix(" ×")) == pytest.approx(ratio, rel=0.05)
    user.choose("kind of plot", "Curves")
    return shown, max(medians) - min(medians)


def test_a_poll_and_people_who_disagree(open_window, tmp_path):
    user = open_window(Document.of("Poll", "mu ~ Normal(0, 1)", Sheet()))
    user.start("proportion", trials="50", successes="30")
    user.command("Pin prior")
    user.enter("p a", 14)
    user.enter("p b", 3)
    user.find("pinned priors").menu().actions()[0].trigger()
    user.pinned("Beta(14, 3)", "Rename…", "Optimist")
    # The prior is dragged, then stated as a range, and last typed, so that the figures below are exact.
    centre = user.panel("posterior").plot.figure.handles[0]
    user.drag_on_plot(centre, (0.45, centre[1]))
    assert stats.beta(float(user.read("p a")), float(user.read("p b"))).median() == pytest.approx(0.45, abs=0.01)
    low, high = stats.beta(45, 55).interval(0.9)
    state(user, "p", fields={"lower end": f"{low:.5f}", "upper end": f"{high:.5f}"})
    assert [float(user.read("p a")), float(user.read("p b"))] == pytest.approx([45, 55], rel=0.005)
    user.enter("p a", 45)
    user.enter("p b", 55)
    assert "between 0.42 and 0.58" in user.read("sentence")
    assert user.read("chance").startswith("50.00% (15.7")
    assert numbers(user.table["95% interval"]) == pytest.approx([0.420, 0.580], abs=5.5e-4)
    _, apart = check_answers(user, 30, 20)
    labels = {mark.text: mark.swatch for mark in user.marks("posterior").values() if hasattr(mark, "swatch")}
    assert labels["Optimist: prior"] == labels["Optimist: posterior"] != labels["Beta(1, 1): posterior"]

    user.set(trials="500", successes="300")
    shown, closer = check_answers(user, 300, 200)
    assert closer < apart / 4

    user.save(tmp_path / "poll.bayes")
    pupil = open_window()
    pupil.open("Open", tmp_path / "poll.bayes")
    assert pupil.exhibit("Pinned priors") == shown
