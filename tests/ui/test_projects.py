import json

import pytest
from PySide6.QtCore import QCoreApplication, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from tests.user import pause, wait_until
from workbench.cli.main import main
from workbench.inference import sampling
from workbench.project.file import open_project


@pytest.fixture
def forbid_sampling(monkeypatch):
    return lambda: monkeypatch.setattr(sampling, "find_start", None)


def names(user):
    tabs = user.find("analyses")
    return [tabs.tabText(place) for place in range(tabs.count())]


def click_tab(user, place):
    tabs = user.find("analyses")
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(place).center())
    user.settle()


def shown(user):
    return user.read("sentence"), user.table, user.read("chance"), user.text, user.find("notes text").toPlainText()


def test_analyses_are_added_duplicated_renamed_and_deleted(open_window):
    user = open_window()
    user.command("Duplicate the analysis")
    user.choose("mu family", "Flat")
    user.prompts.answers.append("Flat & simple")
    user.command("Rename the analysis")
    user.start("typed")
    assert names(user) == ["Midge wings", "Flat && simple", "First model"]
    user.command("Delete the analysis")
    user.settle()
    assert user.table["Mean (Bayes estimate)"] == "1.80444"
    click_tab(user, 0)
    assert user.table["Mean (Bayes estimate)"] == "1.83746"
    user.prompts.answers.append("Flat & simple")
    user.command("Rename the analysis")
    assert "already" in user.prompts.told[-1]
    user.command("Undo")
    assert len(names(user)) == 3


def test_an_analysis_that_fails_shows_no_other_ones_numbers(open_window):
    user = open_window()
    user.command("Duplicate the analysis")
    user.write_model("mu ~ Nrml(0, 1)")
    click_tab(user, 0)
    click_tab(user, 1)
    assert user.panel("answer").veil.opaque


def test_a_colleague_sees_the_same_numbers_without_a_fit(open_window, tmp_path, forbid_sampling):
    user = open_window("eight-schools")
    QTest.keyClicks(user.find("notes text"), "As in <Gelman>")
    user.enter("value", 7)
    user.enter("level", 89)
    first = shown(user)
    user.command("Duplicate the analysis")
    user.find("run again").click()
    user.choose("quantity", "τ")
    second = shown(user)
    user.save(tmp_path / "schools")

    colleague = open_window()
    forbid_sampling()
    colleague.open("Open", tmp_path / "schools.bayes")
    assert shown(colleague) == second
    # The first analysis has not been looked at, and its draws must still survive a save.
    colleague.save(tmp_path / "again.bayes", command="Save as")
    colleague.open("Open", tmp_path / "again.bayes")
    click_tab(colleague, 0)
    assert shown(colleague) == first
    assert not colleague.window.isWindowModified()

    colleague.command("Add a column")
    colleague.settle()
    assert shown(colleague) == first


def test_saved_draws_give_way_when_the_data_change(open_window, tmp_path):
    user = open_window("eight-schools")
    before = user.table
    user.save(tmp_path / "schools.bayes")
    user.open("Open", tmp_path / "schools.bayes")
    user.type_cells(["280"], column=1)
    assert float(user.table["Mean (Bayes estimate)"]) != float(before["Mean (Bayes estimate)"])
    user.command("Undo")
    user.settle()
    assert user.table == before


def test_fit_saves_what_it_printed(open_window, tmp_path, capsys, forbid_sampling):
    (tmp_path / "model.txt").write_text("m ~ Normal(0, 9)\ns ~ HalfNormal(3)\ny ~ StudentT(4, m, s)")
    (tmp_path / "y.csv").write_text("y\n1\n2\n4\n2.5\n")
    options = ["--data", str(tmp_path / "y.csv"), "--seed", "7", "--draws", "700", "--level", "0.8", "--json"]
    assert main(["fit", str(tmp_path / "model.txt"), *options, "--save", str(tmp_path / "y.bayes")]) == 0
    printed = json.loads(capsys.readouterr().out)
    user = open_window()
    forbid_sampling()
    user.open("Open", tmp_path / "y.bayes")
    assert user.read("sentence") == printed["answer"]
    assert user.controller.scene.result.parameters["s"].mean == printed["parameters"]["s"]["mean"]


def test_the_modified_mark_follows_edits_undo_and_saving(open_window, tmp_path):
    user = open_window()
    user.choose("kind of plot", "Forest")
    assert not user.window.isWindowModified()
    user.enter("mu mean", 2)
    assert user.window.isWindowModified()
    user.save(tmp_path / "wings.bayes")
    assert (user.window.windowTitle(), user.window.isWindowModified()) == ("wings[*]", False)
    user.enter("value", 1.9)
    assert user.window.isWindowModified()
    user.command("Undo")
    assert not user.window.isWindowModified()
    user.command("Undo")
    assert user.window.isWindowModified()


def test_closing_asks_and_can_be_cancelled_or_save(open_window, tmp_path):
    user = open_window()
    user.enter("mu mean", 2)
    user.prompts.answers += [None, "save", None]
    assert not user.window.close()
    assert not user.window.close()
    user.prompts.answers += ["save", tmp_path / "wings.bayes"]
    user.window.close()
    wait_until(lambda: not user.window.isVisible())
    assert "Normal(2, 0.08)" in open_project(tmp_path / "wings.bayes").document.analysis.text
    assert not list((tmp_path / "home" / "recovery").iterdir())


def test_an_example_never_replaces_unsaved_work_unasked(open_window):
    user = open_window()
    user.enter("mu mean", 2)
    user.prompts.answers += [None, "discard"]
    user.command("Pump failures")
    assert "Normal(2, 0.08)" in user.text
    user.command("Pump failures")
    assert "Poisson" in user.text


def test_a_cell_that_is_still_being_typed_is_saved(open_window, tmp_path):
    user = open_window()
    sheet = user.find("data table")
    sheet.setFocus()
    sheet.setCurrentIndex(sheet.model().index(9, 0))
    QTest.keyClicks(sheet, "3")
    user.save(tmp_path / "wings.bayes")
    assert open_project(tmp_path / "wings.bayes").document.sheet.cells.columns[0].values[-1] == 3


def test_recent_files_are_shared_and_open(open_window, tmp_path):
    open_window("nuisance-calls").save(tmp_path / "calls.bayes")
    user = open_window()
    (menu,) = [each for each in user.window.findChildren(QMenu) if each.title() == "Open recent"]
    for _ in range(2):
        menu.aboutToShow.emit()
    assert [action.text().split(" ")[0] for action in menu.actions()] == ["calls.bayes", "", "Clear"]
    menu.actions()[0].trigger()
    wait_until(lambda: "Poisson" in user.text)


def test_one_window_does_not_save_over_anothers_work_unasked(open_window, tmp_path):
    first, second, path = open_window(), open_window(), tmp_path / "wings.bayes"
    first.save(path)
    second.open("Open", path)
    pause(20)
    first.enter("mu mean", 2.25)
    first.save()
    second.enter("mu mean", 3)
    second.save("beside", tmp_path / "other.bayes")
    assert "Normal(2.25," in open_project(path).document.analysis.text
    assert "Normal(3," in open_project(tmp_path / "other.bayes").document.analysis.text


def test_a_damaged_project_leaves_the_window_as_it_was(open_window, tmp_path):
    user = open_window()
    user.save(path := tmp_path / "wings.bayes")
    path.write_bytes(path.read_bytes()[:500])
    user.enter("mu mean", 2)
    user.open("Open", path)
    assert "damaged" in user.prompts.told[-1]
    assert "Normal(2, 0.08)" in user.text


@pytest.mark.parametrize("name", ["heights.csv", "heights.bayes"])
def test_a_dropped_file_opens(open_window, tmp_path, name):
    (tmp_path / "heights.csv").write_text("height\n170\n180\n175\n")
    first = open_window()
    first.open("Open", tmp_path / "heights.csv")
    first.save(tmp_path / "heights.bayes")
    user, dropped = open_window(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / name)])
    hand = QPointF(600, 300), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
    for event in (QDragEnterEvent(*hand), QDropEvent(*hand)):
        QCoreApplication.sendEvent(user.window, event)
    wait_until(lambda: "height ~" in user.text)
    user.settle()
    assert user.read("row count") == "3 rows used, 0 left out"
