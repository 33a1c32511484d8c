"""Lessons in the window: their layout, the student's work, recording, and presenting."""

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea, QToolBar
from scipy import stats

from tests import steps
from tests.user import LEFT, pause, wait_until
from workbench.lessons.panels import PANELS
from workbench.lessons.script import read_lesson
from workbench.project.file import open_project
from workbench.project.pins import with_pin
from workbench.ui import theme

Key = Qt.Key
PROJECTOR = QSize(1024, 768)
LESSON = r"""title = "Wings"
[[steps]]
title = "One"
text = "Short."
example = "midge-wings"
panels = ["data", "priors", "posterior"]
[[steps]]
title = "Two"
text = "Short."
analysis.view.level = 0.5
[[steps]]
title = "Three"
text = "LONG"
formulas = ['\frac{a}{b}']
task = "Look."
panels = ["demonstration"]
analysis.showing = {name = "sampler", steps = 5}
""".replace("LONG", "Many more words than before. " * 11)


def open_lesson(user, path):
    earlier = user.window.teaching.lesson
    user.window.open_file(path)
    wait_until(lambda: user.window.teaching.lesson is not earlier)
    user.watch()


@pytest.fixture
def path(tmp_path):
    (made := tmp_path / "wings.lesson").write_text(LESSON, encoding="utf-8")
    return made


@pytest.fixture
def student(open_window, path):
    open_lesson(user := open_window("pumps"), path)
    return user


def click(user, name, *answers):
    user.prompts.answers += answers
    QTest.mouseClick(user.find(name), LEFT)
    user.watch()


def press(user, key, modifier=Qt.KeyboardModifier.NoModifier):
    user.window.activateWindow()
    wait_until(user.window.isActiveWindow)
    QTest.keyClick(QApplication.focusWidget() or user.window, key, modifier)
    user.watch()


def places(user):
    pause(30)
    docks = user.window.docks
    return {name: dock.geometry() for name, dock in docks.items() if not dock.visibleRegion().isEmpty()}


def first_wing(user):
    return user.controller.document.sheet.cells.columns[0].values[0]


# Layout


def test_every_panel_can_be_shown_in_a_lesson_and_the_layout_comes_back(open_window, path):
    user = open_window()
    assert {*PANELS, "lesson"} == user.window.docks.keys()
    user.command("Trace")
    own = places(user)
    open_lesson(user, path)
    for name in PANELS:
        user.window.show_panel(name)
        assert name in places(user)
        user.window.stage.show_only(["lesson", "answer"])
    click(user, "lesson leave")
    assert places(user) == own
    for name in PANELS:
        user.window.show_panel(name)
        assert name in places(user)


def test_the_users_own_layout_is_the_one_remembered(open_window, path):
    user = open_window()
    user.window.resize(790, 740)
    user.command("Trace")
    own, size = places(user), user.window.size()
    open_lesson(user, path)
    user.window.presentation.begin(PROJECTOR)
    user.window.leave()
    again = open_window()
    assert (places(again).keys(), again.window.height()) == (own.keys(), size.height())
    assert again.window.findChild(QToolBar, "tools").isVisible()


def test_the_strip_is_as_tall_as_the_step_and_the_same_panels_stay_put(student):
    before = places(student)
    click(student, "lesson next")
    assert places(student) == before
    student.choose("lesson step", "3 of 3: Three")
    assert places(student)["lesson"].height() > before["lesson"].height()
    assert student.panel("lesson").findChild(QScrollArea).verticalScrollBar().maximum() == 0


@pytest.mark.parametrize("presenting", [False, True])
@pytest.mark.parametrize("example", ["midge-wings", "eight-schools"])
def test_answer_and_priors_fit_a_projector(open_window, example, presenting):
    user = open_window(example)
    user.window.resize(PROJECTOR)
    user.window.presentation.begin(PROJECTOR) if presenting else user.command("Reset the layout")
    user.choose("question", "is between")
    pause(50)
    for name in ("answer", "priors"):
        assert user.panel(name).findChild(QScrollArea).horizontalScrollBar().maximum() == 0
    assert user.window.minimumSizeHint().width() <= 1024


def test_each_demonstration_is_in_the_lessons_menu(open_window):
    user = open_window()
    lessons = user.window.menus.by_path["Lessons"]
    lessons.aboutToShow.emit()
    (menu,) = [each.menu() for each in lessons.actions() if each.menu()]
    title = user.window.demonstration.player.kinds["sampler"].title
    next(each for each in menu.actions() if each.text() == title).trigger()
    user.watch()
    assert user.window.demonstration.player.frame
    assert user.window.demonstration.plots[0].view.height() > 200


# The student's work


def test_trying_things_never_nags(student):
    student.enter("mu mean", 1.7)
    click(student, "lesson next")
    student.enter("mu sd", 0.5)
    assert student.window.close()
    assert not student.prompts.told


def test_what_was_typed_is_there_on_going_back_and_on_undo(student):
    student.type_cells(["1.5"])
    click(student, "lesson next")
    assert first_wing(student) == 1.64
    click(student, "lesson back")
    assert first_wing(student) == 1.5
    student.command("Reset this step")
    assert first_wing(student) == 1.64
    student.command("Undo")
    click(student, "lesson next")
    student.command("Undo")
    assert (student.read("lesson heading"), first_wing(student)) == ("One", 1.5)
    assert not student.prompts.told


@pytest.mark.parametrize("leaves", [False, True])
def test_quitting_asks_about_what_was_typed_in_another_step(student, leaves, tmp_path):
    student.type_cells(["1.5"])
    click(student, "lesson next")
    if leaves:
        click(student, "lesson leave")
    student.prompts.answers.append("back")
    assert not student.window.close()
    assert first_wing(student) == 1.5
    student.prompts.answers += ["save", tmp_path / "mine.bayes"]
    student.window.close()
    wait_until(lambda: not student.window.isVisible())
    assert open_project(tmp_path / "mine.bayes").document.sheet.cells.columns[0].values[0] == 1.5


def test_next_asks_once_the_student_has_a_file_and_never_writes_over_it(student, tmp_path):
    student.type_cells(["1.5"])
    student.save(mine := tmp_path / "mine.bayes")
    saved = mine.read_bytes()
    click(student, "lesson next", None)
    assert (student.read("lesson heading"), first_wing(student)) == ("One", 1.5)
    click(student, "lesson next", "go")
    assert student.read("lesson heading") == "Two"
    student.save(tmp_path / "other.bayes")
    assert mine.read_bytes() == saved


def test_next_asks_before_it_replaces_the_students_own_data(student, tmp_path):
    (data := tmp_path / "own.csv").write_text("y\n1\n2\n4\n")
    student.open("Open", data)
    click(student, "lesson next", None)
    assert first_wing(student) == 1
    click(student, "lesson next", "go")
    assert first_wing(student) == 1.64


def test_a_faulty_lesson_leaves_the_work_alone(student, path):
    path.write_text(LESSON.replace('"priors"', '"prier"'))
    student.open("Open a lesson", path)
    assert "step 1" in student.prompts.told[-1]
    assert student.read("lesson heading") == "One"


# Recording


def test_a_teacher_records_words_orders_and_hands_out_steps(open_window, tmp_path):
    user = open_window()
    user.command("Record a step")
    user.enter("recorded title", "The prior")
    user.find("recorded formulas").setPlainText(r"\frac{a")
    wait_until(lambda: user.read("recorded problem"))
    click(user, "recorder save", made := tmp_path / "class.lesson")
    wait_until(lambda: "step 1: This is not a formula" in user.prompts.told[-1])
    assert not made.exists()
    user.find("recorded formulas").setPlainText(r"\mu \sim N(0, 1)")
    wait_until(lambda: user.find("recorded preview").formulas)
    user.window.teaching.demonstrate("sampler")
    user.watch()
    user.window.demonstration.player.step(7)
    facts = user.watch()
    for _ in range(2):
        click(user, "recorder record a step")
    click(user, "recorder delete", "delete")
    click(user, "recorder up")
    user.prompts.answers.append(None)
    assert not user.window.close()
    click(user, "recorder save", made)
    wait_until(lambda: not user.window.recording.modified)
    assert [step.title for step in read_lesson(made).steps] == ["Step 2", "The prior"]

    open_lesson(student := open_window("pumps"), made)
    assert student.window.demonstration.player.taken == 7
    assert student.watch() == facts


def test_a_recording_outlasts_a_crash(open_window):
    user = open_window()
    user.command("Record a step")
    user.find("recorded formulas").setPlainText(r"\frac{a")
    user.window.leave(keep_unsaved=True)
    click(again := open_window(), "banner recover")
    wait_until(lambda: again.window.recording.modified)
    assert r"\frac{a" in again.window.recording.lesson.steps[0].text


def test_the_scene_of_a_poll_is_saved_for_the_class(open_window, tmp_path):
    user = open_window()
    user.write_model("p ~ Beta(5, 1)\nyes = [30]\nyes ~ Binomial(50, p)\n")
    user.command("Delete all rows")
    user.controller.change("Pin", with_pin(user.controller.document, "Hopeful"))
    user.write_model("p ~ Beta(45, 55)\nyes = [30]\nyes ~ Binomial(50, p)\n")
    user.prompts.answers.append(tmp_path / "poll")
    user.command("Save this scene as a lesson")
    wait_until((tmp_path / "poll.lesson").exists)
    open_lesson(student := open_window(), tmp_path / "poll.lesson")
    shown = [float(end) for end in student.table["95% interval"].split(" to ")]
    assert shown == pytest.approx(stats.beta(75, 75).interval(0.95), abs=1e-4)
    assert [pin.name for pin in student.controller.analysis.pins] == ["Hopeful"]


# Presenting


def test_presenting_enlarges_and_leaving_restores_everything(open_window):
    user = open_window()
    window, field = user.window, user.find("mu mean")
    before = places(user), window.geometry(), field.font().pointSizeF()
    press(user, Key.Key_F11)
    assert window.isFullScreen()
    press(user, Key.Key_Escape)
    window.presentation.begin(QSize(1920, 1080))
    assert places(user).keys() == {"priors", "posterior", "answer"}
    assert not window.menuBar().isVisible() and not window.findChild(QToolBar, "tools").isVisible()
    assert field.fontMetrics().height() >= 22
    user.command("Present Trace")
    assert "trace" in places(user)
    user.enter("mu mean", 1.7)
    press(user, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert "1.95" in user.text
    press(user, Key.Key_Escape)
    assert (places(user), window.geometry(), field.font().pointSizeF()) == before
    assert theme.zoom() == 1 and window.menuBar().isVisible()


def test_locked_axes_hold_until_a_curve_would_leave_them(open_window):
    user = open_window()
    user.window.presentation.begin(PROJECTOR)
    plot = user.panel("posterior").plot
    first = plot.figure.x_range
    user.enter("sigma value", 0.05)
    user.enter("mu mean", 1.82)
    user.enter("mu sd", 0.02)
    assert plot.figure.x_range == first
    assert np.max(plot.figure.marks["posterior"].y) < plot.figure.y_range[1]
    press(user, Key.Key_0, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: np.ptp(plot.figure.x_range) < np.ptp(first) / 2)
    user.enter("mu mean", 2.5)
    assert plot.figure.x_range[1] > user.controller.scene.result.posterior.marginal("mu").quantile(0.99)


def test_the_clicker_works_a_lesson(student):
    window, teaching = student.window, student.window.teaching
    press(student, Key.Key_F5)
    assert window.presentation.active
    for key, place in ((Key.Key_Right, 1), (Key.Key_Left, 0), (Key.Key_PageDown, 1), (Key.Key_PageUp, 0)):
        press(student, key)
        assert teaching.place == place
    student.find("mu mean").setFocus()
    press(student, Key.Key_Right)
    assert teaching.place == 0
    press(student, Key.Key_PageDown)
    for key in (Key.Key_B, Key.Key_Period):
        press(student, key)
        assert window.grab().toImage().pixelColor(200, 200).name() == "#000000"
        press(student, Key.Key_PageDown)
        assert teaching.place == 1 and window.presentation.curtain.isHidden()
    press(student, Key.Key_PageDown)
    QTest.keyClick(window, Key.Key_Space)
    wait_until(lambda: window.demonstration.player.taken > 5)
    QTest.keyClick(window, Key.Key_Space)
    assert not window.demonstration.player.playing


def test_outside_a_lesson_the_clicker_works_the_observations_or_the_demonstration(open_window):
    user = open_window()
    press(user, Key.Key_F5, Qt.KeyboardModifier.ShiftModifier)
    press(user, Key.Key_PageUp)
    wait_until(lambda: user.controller.analysis.rows_seen == 8)
    user.window.teaching.demonstrate("sampler")
    user.watch()
    press(user, Key.Key_PageDown)
    after_one = dict(user.watch())
    press(user, Key.Key_PageDown)
    assert user.watch() != after_one
    press(user, Key.Key_PageUp)
    assert user.watch() == after_one


def test_help_opens_at_the_demonstration_or_else_the_lesson(open_window):
    user = open_window()
    for lesson, heading in (("08-finding-the-map", "Gradient ascent"), ("03-a-rate", "Lessons and presenting")):
        user.lesson(lesson)
        user.command("Help with this screen")
        assert user.find("help page").toPlainText().startswith(heading)


def test_another_view_of_a_run_keeps_its_steps(open_window):
    user = open_window()
    user.lesson("06-two-views")
    player = user.window.demonstration.player
    player.step(30)
    user.watch()
    words = player.frame.words
    assert words.startswith("Data set 31 ")
    for plot in ("Intervals", "Estimates"):
        user.choose("demonstration plot", plot)
        user.watch()
    assert player.frame.words == words
    user.enter("demonstration n", 20)
    user.watch()
    assert player.frame.words.startswith("Data set 1 ")


def test_tosses_grow_the_curve_on_locked_axes_and_leave_the_slider_room(open_window):
    user = open_window("globe-tosses")
    user.window.presentation.begin(PROJECTOR)
    steps.press(user, "wl")
    figure = user.panel("posterior").plot.figure
    steps.press(user, "wlw")
    now = user.panel("posterior").plot.figure
    assert (now.x_range, now.y_range) == (figure.x_range, figure.y_range)
    assert figure.marks["posterior"].y.max() < now.marks["posterior"].y.max() < now.y_range[1]
    assert user.find("observations slider").width() > 80


def test_pinned_beliefs_stay_in_view_during_a_play(open_window):
    user, ranges = open_window(), set()
    user.lesson("05-prediction", 8)
    for rows in (0, 30, 99):
        user.window.scrubber.scrubbing.go_to(rows)
        wait_until(lambda: not user.controller.scrubbing)
        user.settle()
        ranges.add(user.panel("posterior").plot.figure.x_range)
    ((low, high),) = ranges
    assert low < 700 < 1010 < high


def test_what_the_priors_imply_brings_its_plot_on_stage(open_window):
    user = open_window()
    user.lesson("03-a-rate", 2)
    user.follow("implied", "simulated data")
    assert user.panel("posterior").isVisible()


def test_a_recorded_step_is_named_by_typing_at_once(open_window):
    user = open_window()
    user.command("Record a step")
    QTest.keyClicks(user.window.recording.recorder.focusWidget(), "Wings")
    assert [step.title for step in user.window.recording.lesson.steps] == ["Wings"]


def test_the_shuffle_keeps_its_chain_when_its_view_changes(open_window):
    user = open_window()
    user.lesson("10-the-weighted-shuffle", 4)
    user.window.demonstration.player.step(7)
    user.watch()
    user.choose("demonstration show", "Only the cards")
    assert user.watch()["Steps"] == "20,007"
