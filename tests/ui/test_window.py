import pytest

from tests.user import pause
from workbench.project.examples import example_titles

DOCKS = {
    "demonstration",
    "lesson",
    "data",
    "model",
    "priors",
    "posterior",
    "predictive",
    "trace",
    "histogram",
    "answer",
    "questions",
    "checks",
    "formula",
    "learning",
    "notes",
    "setup",
    "compare",
}


def places(user):
    pause(20)
    return {
        name: dock.geometry()
        for name, dock in user.window.docks.items()
        if name not in ("model", "formula", "notes", "setup", "questions", "compare")
    }


def test_the_layout_is_remembered_and_can_be_reset(open_window):
    first = open_window()
    assert {dock.objectName() for dock in first.window.docks.values()} == DOCKS
    usual = places(first)
    first.command("Trace")
    first.window.docks["answer"].setFloating(True)
    first.window.close()

    second = open_window()
    assert second.window.docks["trace"].isHidden()
    assert second.window.docks["answer"].isFloating()
    second.window.resize(first.window.size())
    pause(20)
    second.command("Reset the layout")
    for name, place in places(second).items():
        assert (place.center() - usual[name].center()).manhattanLength() < 12, name


def test_the_usual_layout_fits_a_small_screen(open_window):
    smallest = open_window("eight-schools").window.minimumSizeHint()
    assert smallest.width() <= 1024
    assert smallest.height() <= 700


@pytest.mark.parametrize("name", example_titles())
def test_every_example_opens_with_every_plot_and_no_undeserved_warning(open_window, name):
    user = open_window(name)
    assert "up to date" in user.read("status")
    assert all(user.marks(panel) for panel in ("posterior", "predictive", "trace", "histogram"))
    warned = {check.topic for check in user.controller.scene.result.checks if check.level not in ("ok", "note")}
    # The ships' counts vary three times as much as Poisson counts do, and three reaction times are far out of line.
    assert warned == ({"fit"} if name in ("ship-damage", "sleep-loss") else set())


def test_the_model_is_saved_and_opened_as_text(open_window, tmp_path):
    user = open_window()
    user.enter("mu mean", 2)
    user.prompts.answers.append(tmp_path / "mine.txt")
    user.command("Save the model as")
    user.enter("mu mean", 3)
    user.open("Open a model", tmp_path / "mine.txt")
    assert user.read("mu mean") == "2"
