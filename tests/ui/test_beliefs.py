"""Stating a belief, limits, mixtures, and what the priors imply, through the window."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy import stats

from tests.shared import CASES, needs_shared
from tests.steps import state
from tests.user import LEFT, pause
from workbench.data.mapping import table_from_mapping
from workbench.data.reading import read_table
from workbench.project.document import Document
from workbench.project.sheet import Sheet
from workbench.results.components import component_weights
from workbench.results.fitting import fit


def document(text, **columns):
    return Document.of("Test", text, Sheet(table_from_mapping(columns)))


def more(user, name, words):
    (action,) = [each for each in user.find(f"{name} more").menu().actions() if each.text() == words]
    action.trigger()
    user.settle()
    pause(5)


def follow(user, name, address):
    user.find(name).linkActivated.emit(address)
    user.settle()
    return user.panel("posterior").plot.figure


def cases(*kinds):
    return [each for each in json.loads((CASES / "other-programs.json").read_text()) if each["kind"] in kinds]


@needs_shared
def test_a_range_for_a_slope_and_the_lines_that_it_implies(open_window):
    user = open_window(Document.of("Scores", "mu ~ Normal(0, 1)", Sheet(read_table(CASES / "kidiq/data.csv"))))
    user.start("regression")
    before = user.text
    said = state(user, "slope", fields={"lower end": 0, "upper end": 1})
    assert "It matches" in said["misfit"]
    assert float(user.read("slope mean")) == 0.5
    assert float(user.read("slope sd")) == pytest.approx(0.5 / stats.norm.ppf(0.95), rel=2e-5)
    assert "Prior" not in user.read("exhibits")
    lines = [mark for name, mark in follow(user, "implied", "1").marks.items() if name.startswith("line")]
    slopes = [(line.y[-1] - line.y[0]) / (line.x[-1] - line.x[0]) for line in lines]
    assert stats.kstest(slopes, stats.norm(0.5, 0.304).cdf).pvalue > 0.01
    user.command("Undo")
    assert user.text == before
    user.choose("slope family", "Flat")
    assert "choose another family for slope" in follow(user, "implied", "0").message


def test_a_poll_as_a_range_and_as_a_guess(open_window):
    user = open_window("globe-tosses")
    state(user, "p", fields={"chance": 95, "lower end": 0.35, "upper end": 0.55})
    assert stats.beta(float(user.read("p a")), float(user.read("p b"))).cdf([0.35, 0.55]) == pytest.approx(
        [0.025, 0.975], abs=1e-5
    )
    state(user, "p", 2, {"best guess": 0.45, "worth": 100})
    assert "Beta(45, 55)" in user.text
    assert "between 0 and 1, so 1.2" in state(user, "p", fields={"upper end": 1.2})["belief refusal"]
    assert "Beta(45, 55)" in user.text


def test_a_guess_at_a_mean_uses_the_known_spread_and_its_units(open_window):
    user = open_window()
    assert "between 1.87 and 2.13 mm" in state(user, "mu", 2, {"best guess": 2, "worth": 4})["read back"]
    assert "Normal(2, 0.065)" in user.text


def test_chips_by_mouse_and_keyboard(open_window):
    def pile(find):
        board = find("chips")
        for place, height in ((3, 1), (4, 4), (5, 4), (5, 4), (5, 4)):
            QTest.mouseClick(board, LEFT, pos=board.cell(place, height).center().toPoint())
        for key in (Qt.Key.Key_Right, Qt.Key.Key_2, Qt.Key.Key_Down):
            QTest.keyClick(board, key)
        assert board.chips == [0, 0, 0, 1, 4, 4, 1, 0, 0, 0]

    user = open_window()
    assert "furthest off" in state(user, "mu", 3, {"first edge": 1, "last edge": 3}, pile)["misfit"]
    assert "Normal(2, " in user.text
    assert float(user.read("mu sd")) == pytest.approx(0.2 / stats.norm.ppf(0.9), rel=0.02)


def test_limits_come_and_go(open_window):
    user = open_window()
    before = user.text
    more(user, "mu", "Add a lower limit")
    user.enter("mu lower limit", 1.85)
    assert "It cannot be below 1.85 mm." in user.read("mu belief")
    expected = stats.truncnorm((1.85 - 1.83746) / 0.0381, np.inf, 1.83746, 0.0381).mean()
    assert float(user.table["Mean (Bayes estimate)"]) == pytest.approx(expected, abs=3e-5)
    assert len(user.panel("posterior").plot.figure.handles) == 2
    more(user, "mu", "Remove the lower limit")
    assert user.text == before


@needs_shared
def test_mixtures_of_betas(open_window):
    user = open_window()
    for case in cases("beta_mix"):
        given = case["inputs"]
        counts = {"k": [given["successes"]], "n": [given["successes"] + given["failures"]]}
        user.controller.open(document("p ~ Beta(2, 2)\nk ~ Binomial(n, p)", **counts))
        user.settle()
        for name in ("p", "p part 2")[: len(given["weights"]) - 1]:
            more(user, name, "Mix in another part")
        for number, (weight, (a, b)) in enumerate(zip(given["weights"], given["components"], strict=True), 1):
            for field, value in (("weight", weight), ("a", a), ("b", b)):
                user.enter(f"p part {number} {field}", value)
        shown = [row["After"] for row in user.exhibit("Parts of the prior").values()]
        assert shown == [f"{weight:.2%}" for weight in case["expected"]["weights"]]
        assert shown[0] in user.read("conclusions")


@needs_shared
def test_hypotheses_and_listed_values_are_built_in_the_panel(open_window):
    user = open_window()
    for case in cases("hyp", "disc_pois"):
        given = case["inputs"]
        wanted = given.get("hypotheses") or [{"point": value} for value in given["values"]]
        if "y" in given:
            user.controller.open(document("p ~ Gamma(2, 1)\ny ~ Poisson(p)", y=given["y"]))
        else:
            counts = {"k": [given["successes"]], "n": [given["successes"] + given["failures"]]}
            user.controller.open(document("p ~ Beta(2, 2)\nk ~ Binomial(n, p)", **counts))
        user.settle()
        for count in range(1, len(wanted)):
            more(user, "p" if count == 1 else "p part 1", "Mix in another part")
        for number, each in enumerate(wanted, 1):
            if "point" in each:
                user.choose(f"p part {number} family", "Known value")
            for field, value in each.items():
                user.enter(f"p part {number} {field.replace('point', 'value')}", value)
        for number, weight in enumerate(given.get("prior", ()), 1):
            user.enter(f"p part {number} weight", weight)
        shown = [row["After"] for row in user.exhibit("Parts of the prior").values()]
        assert shown == [f"{weight:.2%}" for weight in case["expected"]["posterior"]]


def test_a_point_mass_with_a_slab(open_window):
    user = open_window(document("p ~ Beta(1, 1)\nk ~ Binomial(n, p)", k=[20], n=[60]))
    more(user, "p", "Mix in an exact value")
    assert "p is exactly 0.5 (a chance of 50%), or else" in user.read("p belief")
    spike = stats.binom.pmf(20, 60, 0.5)
    assert f"exactly 0.5 is {spike / (spike + 1 / 61):.2%}" in user.read("sentence")
    assert "exactly 0.5 was 50% before the data." in user.read("conclusions")
    state(user, "p part 2", 2, {"best guess": 0.3, "worth": 10})
    assert "Mixture(0.5, Known(0.5), 0.5, Beta(3, 7))" in user.text
    centre, _ = user.panel("posterior").plot.figure.handles
    user.drag_on_plot(centre, (0.4, centre[1]))
    assert stats.beta(float(user.read("p part 2 a")), float(user.read("p part 2 b"))).median() == pytest.approx(
        0.4, abs=0.01
    )
    more(user, "p part 1", "Remove this part")
    assert user.text.startswith("p ~ Beta(")


def test_several_unknowns_refuse_a_point_mass_and_a_heading_takes_the_focus(open_window):
    user = open_window("eight-schools")
    more(user, "mu", "Mix in an exact value")
    assert "a model with one unknown, and this has 10" in user.read("mu refusal")
    QTest.mouseClick(user.find("tau heading"), LEFT, pos=QPoint(20, 8))
    user.settle()
    assert user.controller.view.focus == "tau"


@needs_shared
@pytest.mark.parametrize("method", ["auto", "quadrature"])
def test_lists_of_hypotheses_agree_with_other_programs(method):
    for case in cases("hyp", *["disc_binom", "disc_pois"] * (method == "auto")):
        given, expected = case["inputs"], case["expected"]
        hypotheses = given.get("hypotheses") or [{"point": value} for value in given["values"]]
        parts = (
            f"Known({each['point']})" if "point" in each else f"Beta({each['a']}, {each['b']})" for each in hypotheses
        )
        weights = given.get("prior") or [1 / len(hypotheses)] * len(hypotheses)
        prior = f"p ~ Mixture({', '.join(f'{weight}, {part}' for weight, part in zip(weights, parts, strict=True))})\n"
        if "y" in given:
            result = fit(prior + "y ~ Poisson(p)", {"y": given["y"]})
            assert np.exp(result.log_evidence) == pytest.approx(expected["marginal_likelihood"], rel=1e-9)
        else:
            counts = {"k": [given["successes"]], "n": [given["successes"] + given["failures"]]}
            result = fit(prior + "k ~ Binomial(n, p)", counts, method=method)
        found = component_weights(result.posterior, result.model.structure.parameters[0])
        assert [each.after for each in found] == pytest.approx(expected["posterior"], rel=1e-9)
        for count, chance in enumerate(expected.get("predictive", ()) if method == "auto" else ()):
            trials = given["future_n"]
            ways = fit(prior + "k ~ Binomial(n, p)", {"k": [*counts["k"], count], "n": [*counts["n"], trials]})
            assert np.exp(ways.log_evidence - result.log_evidence) == pytest.approx(chance, rel=1e-9)


def test_the_weights_under_mcmc_agree_with_a_formula():
    text = "a ~ Mixture(0.3, Normal(0, 0.5), 0.7, Normal(0, 3))\nb ~ Normal(0, 1)\ny ~ Normal(a + b, 1)"
    result = fit(text, {"y": [2.0]}, method="nuts")
    first, second = (weight * stats.norm.pdf(2, 0, (sd**2 + 2) ** 0.5) for weight, sd in ((0.3, 0.5), (0.7, 3)))
    part = component_weights(result.posterior, result.model.structure.elements["a"][0])[0]
    assert part.after == pytest.approx(first / (first + second), abs=4 * part.error)


def test_the_counts_that_a_prior_implies_with_no_rows_glide_with_a_drag(open_window):
    user = open_window(document("rate ~ Gamma(10, 2)\ncalls ~ Poisson(rate)", calls=[]))
    figure = follow(user, "implied", "0")
    low, high = stats.nbinom(10, 2 / 3).ppf([0.025, 0.975])
    assert f"lie from {low:.0f} to {high:.0f}." in figure.caption
    (slider, start), centres = user.slider_point("rate shape"), []

    def followed():
        user.catch_up()
        sets = (user.marks("posterior")[f"set {number}"] for number in range(1, 9))
        centres.append([np.average(each.x, weights=each.y - each.level) for each in sets])

    user.drag(slider, [start - QPoint(2 * step, 0) for step in range(5)], followed)
    assert (np.diff(centres, axis=0) <= 1e-9).all()
    assert centres[-1] != centres[0]
