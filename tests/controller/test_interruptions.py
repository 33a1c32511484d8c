"""Something else happens while a drag or a scene is still in hand."""

import threading

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.user import LEFT, pause, wait_until
from workbench.controller import controller as controller_module
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.project.document import Analysis

OTHER = "centre ~ Normal(2, 1)\n`wing length (mm)` ~ Normal(centre, 0.1)"


@pytest.fixture
def user(open_window):
    user = open_window()
    user.controller.change("Add", user.controller.document.with_added(Analysis("Other", OTHER)))
    user.command("Previous analysis")
    user.settle()
    return user


def test_a_handle_still_held_after_a_switch_leaves_the_other_analysis_alone(user):
    plot = user.panel("posterior").plot
    start = user.plot_point(*plot.figure.handles[0])

    def switch():
        if user.controller.document.current == 0:
            user.command("Next analysis")
        wait_until(lambda: user.controller.scene)

    user.drag(plot.view, [start + QPoint(offset, 0) for offset in (0, -20, -40)], switch)
    assert user.text == OTHER


def test_a_slider_that_goes_from_under_the_hand_ends_its_drag(user):
    slider, start = user.slider_point("mu sd")
    QTest.mousePress(slider, LEFT, pos=start)
    assert user.controller.dragging
    user.command("Next analysis")
    pause(5)
    assert not user.controller.dragging


def test_the_failure_of_an_earlier_scene_is_not_blamed_on_the_present_model(user, monkeypatch):
    build_scene, switched = controller_module.build_scene, threading.Event()

    def failing(result, *others):
        if result.model.script.text == OTHER:
            return build_scene(result, *others)
        switched.wait()
        raise InputError("It cannot be drawn.")

    monkeypatch.setattr(controller_module, "build_scene", failing)
    user.controller.refit_axes()
    user.command("Next analysis")
    switched.set()
    user.settle()
    assert user.controller.status.state is State.CURRENT
