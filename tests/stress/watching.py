"""Notices what must never happen: a fault on any thread, a warning, a hang, or a result that is stale."""

import logging
import sys
import threading
import time
import traceback
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QtMsgType, qInstallMessageHandler

from tests.user import pause
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.project.settled import Settled

HANG_SECONDS = 120
_PATIENCE_SECONDS = 2


class Faults(logging.Handler):
    """The program catches its own faults so as to carry on. Every such way out ends here."""

    def __init__(self, found):
        super().__init__(logging.WARNING)
        self.found = found
        logging.getLogger().addHandler(self)
        sys.excepthook = lambda _, error, __: self.raised(error)
        threading.excepthook = sys.unraisablehook = lambda details: self.raised(details.exc_value)
        qInstallMessageHandler(self._qt_said)

    def raised(self, error):
        self.found("".join(traceback.format_exception(error)))

    def emit(self, record):
        self.found(self.format(record))

    def _qt_said(self, kind, _, text):
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg) and "This plugin does not support" not in text:
            self.found(f"{''.join(traceback.format_stack(limit=8)[:-1])}Qt: {text}")


def check_scene(controller):
    """Cheap enough for every time that the status bar says "up to date"."""
    if controller.status.state is not State.CURRENT:
        return
    assert controller.scene, "up to date with nothing to show"
    result, inputs = controller.scene.result, controller.inputs
    assert not result.preview, "a preview is called up to date"
    assert result.model.script.text == inputs.text, "the result is for another model"
    assert replace(result.options, method=inputs.options.method) == inputs.options, "the result is for other options"
    assert result.model.structure.table is inputs.table, "the result is for other data"
    assert not any("nan" in row.value for row in controller.scene.rows), f"not a number: {controller.scene.rows}"


def wait_for_answer(user):
    """Whether one came. A slow fit is left running, once it has shown that it is alive."""
    controller, began, status = user.controller, time.monotonic(), None

    def answered():
        if controller.status.state is State.CURRENT:
            return controller.scene.view == controller.view
        return controller.status.state in (State.FAILED, State.PAUSED)

    while not answered():
        if status and controller.status != status:
            return False
        waited = time.monotonic() - began
        status = status or (controller.status if waited > _PATIENCE_SECONDS else None)
        assert waited < HANG_SECONDS / 2, f"no answer and no progress: {controller.status}"
        pause(10)
    return True


def check_against_fresh_fit(user):
    """With no result, structure or saved draws to reuse."""
    controller = user.controller
    scene, inputs, status = controller.scene, controller.inputs, controller.status
    assert user.text == inputs.text, "the Model panel shows another model"
    if status.state is State.PAUSED:
        return
    try:
        fresh = Settled().result_or_fit(inputs, Job())
    except InputError as error:
        assert status.state is State.FAILED, f"an answer is shown, but a fresh fit says: {error}"
        return
    assert status.state is State.CURRENT, f"a fresh fit works, but the window says: {status.error}"
    found = [each.posterior.marginal(scene.view.focus) for each in (scene.result, fresh)]
    np.testing.assert_array_equal(*([each.median, *each.equal_tailed(0.9)] for each in found), "not a fresh fit's")
    assert scene.conclusions == fresh.conclusions(scene.view), "the conclusions are not those of a fresh fit"
    if user.panel("answer").isVisible():
        assert user.read("sentence").split() == str(scene.sentence).split(), "the Answer panel shows another sentence"
