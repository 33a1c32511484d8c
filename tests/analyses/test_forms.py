"""What holds for every kind of analysis, and how a form keeps its priors."""

import json
import re
from importlib.resources import files

import pytest
from PySide6.QtWidgets import QPushButton

from tests.user import pause
from workbench.analyses.catalogue import kinds
from workbench.cli.main import main
from workbench.data.mapping import table_from_mapping
from workbench.project.document import Document
from workbench.project.examples import example, example_titles
from workbench.project.sheet import Sheet

PROMISED = (
    "proportion two-proportions rate one-mean paired two-groups several-groups correlation table regression "
    "meta-analysis"
)
RESOURCES = files("workbench.resources")
HEIGHTS = {"height": [170, 181, 175, 168, 177, 172], "weight": [61, 80, 72, 60, 75, 69]}


def example_of(kind):
    return next(name for name in example_titles() if (form := example(name).analysis.form) and form.kind == kind)


def opened(open_window, data):
    return open_window(Document.of("Test", "mu ~ Normal(0, 1)", Sheet(table_from_mapping(data))))


def prior(user, name):
    return re.search(rf"^{name} ~ (.*?)  #", user.text, re.MULTILINE)[1]


@pytest.mark.parametrize("kind", PROMISED.split())
def test_a_kind_has_an_example_that_runs_from_the_command_line_and_a_page_for_every_setting(kind, capsys):
    name = example_of(kind)
    settings = [f"{setting}={text}" for setting, text in example(name).analysis.form.settings.items()]
    data = str(RESOURCES / "examples" / name / "data.csv")
    assert main(["analyse", kind, "--data", data, "--json", "--set", *settings]) == 0
    assert "95% probability" in json.loads(capsys.readouterr().out)["answer"]
    page = (files("workbench.manual") / "analyses" / f"{kind}.md").read_text(encoding="utf-8")
    if "analyses.md#the-t-test" in page:
        page += (files("workbench.manual") / "analyses.md").read_text(encoding="utf-8").split("### The t-test")[1]
    assert [each.name for each in kinds()[kind].settings()[1:] if f"`{each.name}`" not in page] == []


@pytest.mark.parametrize("kind", PROMISED.split())
def test_a_kind_is_suggested_for_its_own_example_and_every_exhibit_draws(open_window, kind):
    user = open_window(example_of(kind))
    user.start(kind)
    assert "up to date" in user.read("status")
    choice = user.find("kind of plot")
    for title in [choice.itemText(place) for place in range(3, choice.count())]:
        shown = user.exhibit(title)
        assert shown if isinstance(shown, dict) else shown.marks or shown.message
        user.window.grab()
    user.command("Help with this screen")
    assert user.find("help page").toPlainText().startswith(kinds()[kind].title)


@pytest.mark.parametrize("kind", PROMISED.split())
def test_with_no_data_a_form_says_what_it_needs(open_window, kind):
    user = opened(open_window, {})
    user.start(kind)
    assert re.match("Enter|Choose|Give", user.read("setup problem"))


def test_the_gallery_puts_first_what_suits_the_columns(open_window):
    user, order = opened(open_window, HEIGHTS), []
    user.prompts.answers.append(lambda gallery: order.extend(gallery.findChildren(QPushButton)))
    user.command("New analysis")
    names = [each.objectName().removeprefix("question ") for each in order]
    assert max(map(names.index, ["one-mean", "correlation"])) < min(map(names.index, ["proportion", "table"]))


def test_priors_stay_put_until_the_outcome_changes_or_the_user_asks(open_window):
    user = opened(open_window, HEIGHTS)
    user.start("one-mean")
    spread = prior(user, "sigma")
    user.enter("mu mean", 150)
    own = prior(user, "mu")
    user.window.docks["data"].raise_()
    user.type_cells(["400"], row=6)
    user.prompts.answers.append("stature")
    user.command("Rename the column")
    user.set(heavy_tails=True)
    assert "stature ~ StudentT" in user.text
    assert (prior(user, "mu"), prior(user, "sigma")) == (own, spread)
    user.command("Rescale the priors")
    assert not {prior(user, "mu"), prior(user, "sigma")} & {own, spread}
    user.set(outcome="weight")
    assert float(user.read("mu mean")) == pytest.approx(69.5, abs=1)


GROUPED = {**HEIGHTS, "sex": [*"fmmfmf"], "town": [*"aabbab"]}


def test_the_users_prior_outlasts_another_group_and_an_option_that_comes_and_goes(open_window, tmp_path):
    user = opened(open_window, GROUPED)
    user.start("two-groups", outcome="height", group="sex")
    user.enter("mu mean", 150)
    user.set(group="town")
    assert (user.read("mu mean"), user.read("priors set aside")) == ("150", "")
    user.set(priors_on="The difference")
    assert "Your prior for the mean height, Normal(150" in user.read("priors set aside")
    user.save(path := tmp_path / "kept.bayes")
    user.open("Open", path)
    user.set(priors_on="Both means")
    assert (user.read("mu mean"), user.read("priors set aside")) == ("150", "")


def test_a_forest_leaves_the_answer_as_it_is(open_window):
    user = opened(open_window, GROUPED)
    user.start("two-groups", outcome="height", group="sex")
    answer = user.read("sentence")
    assert len(user.exhibit("Forest").y_ticks) == 2
    assert user.read("sentence") == answer


def test_the_chance_box_reads_a_percentage_or_says_why_not(open_window):
    user = opened(open_window, GROUPED)
    user.start("proportion", outcome="sex")
    user.enter("value", "40%")
    assert user.read("value") == "0.4"
    user.start("one-mean")
    user.enter("value", "40%")
    assert "without the % sign" in user.read("answer refusal")


def test_an_analysis_with_no_result_offers_no_choice_of_plot(open_window):
    user = opened(open_window, HEIGHTS)
    user.start("meta-analysis")
    assert not user.find("kind of plot").isVisible()
    user.start("one-mean")
    assert user.find("kind of plot").isVisible()


def test_too_little_data_asks_for_a_range(open_window):
    user = opened(open_window, {"height": [170]})
    user.start("one-mean", outcome="height")
    assert "plausible range" in user.read("setup problem")
    user.set(range="140, 200")
    assert "up to date" in user.read("status")
    assert user.read("mu mean") == "170"


def test_a_form_whose_column_has_gone_shows_no_answer_and_keeps_its_priors(open_window):
    user = opened(open_window, HEIGHTS)
    user.start("one-mean")
    user.enter("mu mean", 150)
    user.command("Delete the selected columns")
    user.settle()
    assert "no column called height" in user.read("problem")
    user.command("Undo")
    user.settle()
    assert (user.read("mu mean"), user.read("problem")) == ("150", "")


def test_edit_as_text_frees_the_model(open_window):
    user = open_window("globe-tosses")
    user.start("proportion")
    user.window.docks["model"].raise_()
    pause(1)
    assert user.find("model text").isReadOnly()
    user.find("edit as text").click()
    user.write_model(user.text.replace("Beta(1, 1)", "Beta(3, 2)"))
    assert user.table["Mean (Bayes estimate)"] == f"{9 / 14:.4f}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("proporton", "Did you mean proportion"),
        ("proportion --set successes=3", "--set trials="),
        ("proportion --set successes=3 trails=9", "Did you mean trials"),
        ("proportion --set successes=3 trials=9 success=yes", "does not go with"),
        ("proportion --set successes=3 trials=9 trials=8", "twice"),
        ("proportion --set successes=3 trials=9 --prior q~Beta(1,1)", "They are for p"),
        ("proportion --set successes", "NAME=VALUE"),
    ],
)
def test_a_slip_on_the_command_line_is_named(arguments, cause, capsys):
    assert main(["analyse", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
