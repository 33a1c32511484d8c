"""Steps through dialogs and panels that several tests take, each for a `User`."""

import re

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QSpinBox, QWidget

from tests.user import LEFT, pause, wait_until


def filling(kind, **fields):
    def fill(dialog):
        box = dialog.findChild(QComboBox, "ask kind")
        box.setCurrentIndex(next(place for place in range(box.count()) if kind in box.itemText(place)))
        for name, value in fields.items():
            field = dialog.findChild(QWidget, "ask " + name.replace("_", " ", 1))
            assert field.isVisible(), name
            if isinstance(field, QSpinBox):
                field.setValue(value)
            else:
                (field.setCurrentText if isinstance(field, QComboBox) else field.setText)(value)
        keep = dialog.findChild(QWidget, "ask keep")
        wait_until(keep.isEnabled, 20)
        keep.click()
        return dialog.result()

    return fill


def ask(user, kind, **fields):
    user.prompts.answers.append(filling(kind, **fields))
    user.command("Ask")
    user.settle()
    pause(10)


def offered(user, panel):
    """Opens the menu in a panel's title bar, and gives its entries by their words."""
    user.find(f"share {panel}").click()
    menu = QApplication.activePopupWidget()
    menu.hide()
    return {action.text(): action for action in menu.actions() if action.text()}


def copied(user, panel, title):
    clipboard = QApplication.clipboard()
    clipboard.setText("before")
    offered(user, panel)[title].trigger()
    wait_until(lambda: clipboard.text() != "before", 20)
    return clipboard.mimeData()


def state(user, name, way=0, fields=None, work=lambda find: None):
    """Fills in the dialog and uses the prior if it can be used. Gives what the dialog said."""
    said = {}

    def answer(dialog):
        def find(name):
            return dialog.findChild(QWidget, name)

        find("ways").setCurrentIndex(way)
        for field, text in (fields or {}).items():
            find(field).selectAll()
            QTest.keyClicks(find(field), str(text))
        work(find)
        wait_until(lambda: dialog.belief or not find("use prior").isEnabled())
        said.update({each: find(each).text() for each in ("read back", "misfit", "belief refusal")})
        QTest.mouseClick(find("use prior"), LEFT)
        return dialog.result()

    user.prompts.answers.append(answer)
    QTest.mouseClick(user.find(f"{name} state"), LEFT)
    user.settle()
    return said


def compared(user):
    """The table, by analysis."""
    wait_until(lambda: user.window.compare.comparing.is_current)
    grid = user.find("comparison table").cells.grid
    return {row[0]: dict(zip(grid.headers[1:], row[1:], strict=True)) for row in grid.rows}


def new_project(user):
    user.command("New project")
    user.settle()
    return user


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text)]


def check_mean(user, quantity, expected):
    """The mean in the Answer panel is within four Monte Carlo errors, once its rounding is allowed for."""
    user.choose("quantity", quantity)
    scene, shown = user.controller.scene, user.table["Mean (Bayes estimate)"]
    error, rounding = scene.result.summary(str(scene.view.focus)).mcse_mean, 10 ** -len(shown.partition(".")[2]) / 2
    assert float(shown) == pytest.approx(expected, abs=4 * error + rounding)


def press(user, keys):
    """With the focus on the Posterior panel, as after a click on its plot."""
    user.panel("posterior").setFocus()
    for key in keys:
        QTest.keyClick(user.panel("posterior"), key)
    user.settle()


def click(user, name, times=1):
    for _ in range(times):
        assert user.find(name).isVisible() and user.find(name).isEnabled(), name
        QTest.mouseClick(user.find(name), LEFT)
        wait_until(lambda: not user.controller.scrubbing)
        user.settle()


def overlay(user, title):
    (action,) = [each for each in user.find("overlays").menu().actions() if each.text() == title]
    action.trigger()
    user.settle()


def simulate(user, rows, seed=1, source="As typed below", **truth):
    """Gives what the dialog said would happen, and why it would not, if it would not."""
    said = []

    def answer(dialog):
        for name, value in truth.items():
            dialog.findChild(QWidget, f"true {name}").setText(str(value))
        dialog.findChild(QWidget, "true values").setCurrentText(source)
        dialog.findChild(QWidget, "simulated rows").setValue(rows)
        dialog.findChild(QWidget, "simulation seed").setValue(seed)
        dialog.accept()
        wait_until(lambda: dialog.result() or dialog.problem.text())
        said.extend([dialog.findChild(QWidget, "simulation consequences").text(), dialog.problem.text()])
        return dialog.result()

    user.prompts.answers.append(answer)
    user.command("Simulate data")
    user.settle()
    return said


def learnt(user):
    """The marks of the Learning panel, once it has them all."""
    wait_until(lambda: user.window.learning.is_complete)
    return user.marks("learning")
