"""A drag on a model that needs MCMC: it stays still where it should, and going back changes nothing."""

import pytest
from PySide6.QtCore import QPoint

from tests.user import pause
from workbench.controller.status import State

# More digits than a slider or a handle would give.
MODEL = """mu ~ Normal(4.3217, 5.0423)
tau ~ HalfCauchy(5)
theta[school] ~ Normal(mu, tau)
effect ~ Normal(theta[school], se)"""


def grasp(user, by):
    if by == "slider":
        return user.slider_point("mu sd")
    plot = user.panel("posterior").plot
    return plot.view, user.plot_point(*plot.figure.handles[0])


def everything(user):
    draws = user.controller.scene.result.draws("mu").tobytes()
    return user.text, user.read("sentence"), user.read("chance"), user.table, draws


@pytest.fixture
def user(open_window):
    user = open_window("eight-schools")
    user.write_model(MODEL)
    user.choose("quantity", "μ")
    user.choose("kind of plot", "Curves")
    return user


@pytest.mark.parametrize("by", ["slider", "handle"])
def test_dragging_away_and_back_restores_the_very_same_numbers(user, by):
    before, (widget, start), frames = everything(user), grasp(user, by), []
    first = user.panel("posterior").plot.figure

    def watch():
        user.catch_up()
        figure = user.panel("posterior").plot.figure
        frames.append(user.read("sentence"))
        assert user.controller.status.state is State.PREVIEW
        assert (figure.x_range, figure.y_range) == (first.x_range, first.y_range)
        assert not user.veiled()

    user.drag(widget, [start + QPoint(offset, 0) for offset in (0, -15, -30, -45, -20, 10, 0)], watch)
    assert len(set(frames)) > 2
    assert everything(user) == before


def test_a_drag_that_is_back_before_its_first_frame_leaves_no_preview(user):
    before, (widget, start) = everything(user), grasp(user, "slider")
    user.drag(widget, [start, start + QPoint(30, 0), start], lambda: None)
    pause(200)
    user.settle()
    assert everything(user) == before
