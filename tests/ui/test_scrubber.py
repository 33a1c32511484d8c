"""Playing rows in, toss keys, overlays and simulation, through the window. Expected values are closed forms."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy import optimize, stats

from tests.steps import click, compared, learnt, overlay, press, simulate
from tests.user import wait_until
from workbench.data.mapping import table_from_mapping
from workbench.project.document import Document
from workbench.project.sheet import Sheet

MEAN = "Mean (Bayes estimate)"


def document(text, **columns):
    return Document.of("Test", text, Sheet(table_from_mapping(columns)))


def slide(user, steps):
    user.find("observations slider").setValue(steps)
    wait_until(lambda: not user.controller.scrubbing)
    user.settle()


def test_a_play_shows_every_step_on_the_same_axes_and_is_one_undo(open_window):
    y = np.random.default_rng(1).normal(1, 1, 950)
    user, scenes = open_window(document("mu ~ Normal(0, 1)\ny ~ Normal(mu, 1)", y=y)), {}
    user.controller.scene_changed.connect(lambda scene: scenes.setdefault(scene.result.rows.used, scene))
    click(user, "play the observations")
    assert list(scenes) == list(range(0, 951, 5))
    for seen, scene in scenes.items():
        assert scene.result.posterior.marginal("mu").mean == pytest.approx(y[:seen].sum() / (seen + 1))
    for name in ("posterior", "predictive"):
        assert len({(each.figures[name].x_range, each.figures[name].y_range) for each in scenes.values()}) == 1
    user.command("Undo")
    assert not user.controller.history.past


def test_a_part_is_plain_to_see_also_when_saved_and_compared(open_window, tmp_path):
    user = open_window("nuisance-calls")
    slide(user, 2)
    user.save(tmp_path / "part.bayes")
    other = open_window()
    other.open("Open", tmp_path / "part.bayes")
    assert float(other.table[MEAN]) == 18 / 4
    for name in ("sentence", "status", "row count", "observations seen"):
        assert "2 of 4" in other.read(name)
    assert [other.window.data.model.row_mark(row).muted for row in range(4)] == [False, False, True, True]
    other.controller.change("Copy", other.controller.document.with_added(other.controller.analysis))
    other.enter("lambda shape", 3)
    other.command("Compare")
    compared(other)
    assert other.read("comparison remarks").count("only 2 of 4 rows") == 2
    user.type_cells(["4"], row=4)
    assert user.read("observations seen") == "5 of 5"


def test_a_form_keeps_its_priors_and_its_plot_and_counts_only_the_rows_seen(open_window):
    user = open_window("chick-feeds")
    text, plot = user.text, user.controller.view.plot
    slide(user, 0)
    slide(user, 60)
    assert (user.text, user.controller.view.plot) == (text, plot)
    user = open_window(document("mu ~ Normal(0, 1)", cured=["yes", "no", "no", "yes", "yes"]))
    user.start("proportion")
    slide(user, 3)
    assert "1 in 3" in " ".join(user.controller.scene.conclusions)


def test_a_play_goes_on_past_a_step_with_no_posterior(open_window):
    user = open_window(document("mu ~ Flat()\ny ~ Normal(mu, 1)", y=[1.0, 3.0]))
    slide(user, 0)
    assert "posterior" in user.veiled()
    click(user, "step forward")
    assert float(user.table[MEAN]) == 1


def test_typed_counts_say_why_they_cannot_be_played(open_window):
    user = open_window(document("mu ~ Normal(0, 1)"))
    user.start("proportion", trials="9", successes="6")
    assert "one row for each case" in user.read("nothing to play")


def test_learning_is_worked_out_only_once_it_is_shown(open_window):
    user = open_window("nuisance-calls")
    slide(user, 3)
    assert user.window.learning.plot.figure.message
    click(user, "plot the estimate against n")
    expected, marks = stats.gamma([10, 16, 18, 20, 21], scale=1 / np.arange(2, 7)), learnt(user)
    assert marks["estimate"].y == pytest.approx(expected.mean())
    assert marks["interval"].y == pytest.approx([*expected.ppf(0.975), *expected.ppf(0.025)[::-1]])
    assert marks["now"].x[0] == 3


def test_a_key_typed_into_a_cell_is_no_toss(open_window):
    user = open_window("globe-tosses")
    user.type_cells(["land"])
    assert user.read("observations seen") == "9 of 9"
    user.panel("posterior").setFocus()
    QTest.keyClick(user.window, "w")
    press(user, [Qt.Key.Key_Left])
    assert user.read("observations seen") == "9 of 10"


def test_overlays_and_the_ghost_follow_a_drag_and_never_refit(open_window):
    user = open_window("globe-tosses")
    slide(user, 8)
    fitted = user.controller.scene.result
    for title in ("Exact posterior", "Normal approximation", "MCMC histogram"):
        overlay(user, title)
    user.find("grid points").setValue(21)
    user.settle()
    assert user.controller.scene.result is fitted
    user.controller.begin_drag()
    user.controller.drag_to("Drag", lambda: user.text.replace("Beta(1, 1)", "Beta(3, 2)"))
    user.catch_up()
    marks = user.marks("posterior")
    assert user.controller.scene.result.preview
    assert marks["normal"].y == pytest.approx(
        stats.norm(7 / 11, (7 * 4 / 11**3) ** 0.5).pdf(marks["normal"].x), rel=1e-4
    )
    for name, shapes in (("exact", (8, 5)), ("ghost", (8, 4)), ("grid points", (8, 5))):
        assert marks[name].y == pytest.approx(stats.beta(*shapes).pdf(marks[name].x), abs=1e-3)
    assert len(marks["grid points"].x) == 21
    assert "histogram" in marks
    user.controller.end_drag()


@pytest.mark.parametrize(
    ("text", "y"),
    [("p ~ Beta(1, 1)\ny ~ Bernoulli(p)", [1, 1, 1]), ("mu ~ Laplace(0, 0.1)\ny ~ Normal(mu, 1)", [0.5])],
)
def test_a_peak_on_a_bound_or_a_kink_has_no_normal_approximation(open_window, text, y):
    user = open_window(document(text, y=y))
    overlay(user, "Normal approximation")
    assert "normal" not in user.marks("posterior")
    assert user.read("posterior caption").startswith("Normal approximation: none.")


def test_the_normal_approximation_of_a_regression_near_a_billion(open_window):
    x, y = np.array([-1.0, 0, 2, 3, 5]), np.array([0.3, 1.1, 1.7, 3.9, 4.4])
    text = "b ~ Flat()\na ~ Flat()\ns ~ LogNormal(0, 1)\ny ~ Normal(a + b * x, s)"
    user = open_window(document(text, x=x, y=y + 1e9))
    overlay(user, "Normal approximation")
    line = stats.linregress(x, y)
    found = optimize.minimize_scalar(
        lambda s: -stats.norm.logpdf(y, line.intercept + line.slope * x, s).sum() - stats.lognorm.logpdf(s, 1),
        bounds=(0.01, 5),
    )
    curve = user.marks("posterior")["normal"]
    expected = stats.norm(line.slope, found.x / np.sqrt(((x - x.mean()) ** 2).sum()))
    assert curve.y == pytest.approx(expected.pdf(curve.x), rel=0.01)


def test_a_simulated_regression_keeps_its_predictors_and_marks_its_truth(open_window, tmp_path):
    text = "b ~ Normal(0, 5)\na ~ Normal(0, 5)\ns ~ HalfNormal(2)\nlog(y) ~ Normal(a + b * x, s)"
    user = open_window(document(text, x=[0.0, 1, 2, 3], y=[1.0, 2, 5, 7]))
    real = user.controller.document.sheet
    assert "outside the range" in simulate(user, 10, s=-1)[1]
    assert "replaces the project's 4 rows" in simulate(user, 400, b=0.5, a=-1, s=0.3)[0]
    x, y = (each.values for each in user.controller.document.sheet.cells.columns)
    assert list(x) == [0, 1, 2, 3] * 100
    assert stats.kstest(np.log(y), "norm").pvalue < 0.01 < stats.kstest((np.log(y) + 1 - 0.5 * x) / 0.3, "norm").pvalue
    click(user, "plot the estimate against n")
    assert learnt(user)["truth"].y[0] == user.controller.scene.figures["trace"].marks["truth"].y[0] == 0.5
    assert user.marks("posterior")["truth"].x[0] == user.marks("histogram")["truth"].x[0] == 0.5
    assert list(user.exhibit("Forest").marks["truth"].x) == [0.5, -1, 0.3]
    assert user.exhibit("Joint").marks["truth"].y[0] == -1

    user.enter("b sd", 2)
    user.save(tmp_path / "simulated.bayes")
    other = open_window()
    other.open("Open", tmp_path / "simulated.bayes")
    assert "truth" in other.marks("posterior")
    other.type_cells(["9"], column=1)
    assert "truth" not in other.marks("posterior")
    user.write_model(text.replace("b * x", "b * x^2"))
    assert "truth" not in user.marks("posterior")
    while user.controller.history.past:
        user.command("Undo")
    assert user.controller.document.sheet is real


def test_a_truth_from_the_prior_follows_the_seed(open_window):
    user, truths = open_window("eight-schools"), []
    for seed in (1, 2, 1):
        assert not simulate(user, 8, seed, "Drawn from the prior")[1]
        truths.append(user.marks("posterior")["truth"].x[0])
    assert truths[0] == truths[2] != truths[1]


def test_the_title_bar_fits_a_narrow_panel(open_window):
    assert open_window().window.docks["posterior"].titleBarWidget().sizeHint().width() <= 450


def test_the_histogram_overlay_stops_at_a_bound(open_window):
    user = open_window(document("rate ~ Exponential(1)\ny ~ Poisson(rate)", y=[0]))
    overlay(user, "MCMC histogram")
    assert user.marks("posterior")["histogram"].x.min() >= 0


def test_a_knob_keeps_its_digits_far_from_zero(open_window):
    user = open_window(document("mu ~ Flat()\ny ~ Normal(mu, 1)", y=[1e9 + 1, 1e9 + 2]))
    user.window.teaching.demonstrate("losses")
    user.watch()
    user.enter("demonstration guess", "1000000001.25")
    user.watch()
    assert user.read("demonstration guess") == "1000000001.25"
