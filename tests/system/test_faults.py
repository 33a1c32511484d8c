"""The real program, in a process of its own, with faults put into it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.project.examples import example
from workbench.project.file import open_project, save_project

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only here can the program's folders be moved")

# `steps` is a generator, which goes on whenever the condition that it has yielded holds.
PROGRAM = """
import json, os, sys, threading
from pathlib import Path
from PySide6.QtCore import QTimer, QUrl, SLOT
from PySide6.QtGui import QFileOpenEvent, QPainter
from PySide6.QtWidgets import QApplication, QMessageBox
from workbench.cli.main import main
from workbench.controller.runner import Task
from workbench.inference import engine
from workbench.ui.application import application
from workbench.ui.window import MainWindow

engine.compile_in_background = lambda: None
engine.wait_until_ready = lambda job: [job.check() or threading.Event().wait(0.02) for _ in iter(int, 1)]
told, waiting = [], lambda: True
sys.stdout = sys.stderr = None

def say(*found):
    os.write(1, json.dumps(found).encode())

def tick():
    global waiting
    if isinstance(box := qt.activeModalWidget(), QMessageBox):
        if not box.property("seen"):
            box.setProperty("seen", True)
            QTimer.singleShot(400, box, lambda: (told.append(box.text()), box.accept()))
    elif waiting and waiting():
        waiting = None
        waiting = next(going, None)

def shown():
    return next((each for each in qt.topLevelWidgets() if isinstance(each, MainWindow) and each.isVisible()), None)

def after(milliseconds):
    timer = QTimer(qt, singleShot=True)
    timer.start(milliseconds)
    return lambda: not timer.isActive()

def edited():
    yield lambda: shown() and shown().controller.scene
    shown().controller.edit("Type", notes="my unsaved notes")
    shown().recovery._timer.stop()
    return shown()

STEPS
qt = application()
going, timer = steps(), QTimer(interval=10, timeout=tick)
timer.start()
status = main(sys.argv[1:])
say(*told)
sys.exit(status)
"""


def run(home, steps, *arguments, status=0):
    ended = subprocess.run(
        [sys.executable, "-c", PROGRAM.replace("STEPS", steps), *arguments],
        env=os.environ | {"XDG_DATA_HOME": str(home)},
        capture_output=True,
        timeout=60,
        cwd=Path(__file__).parents[2],
    )
    assert ended.returncode == status, log(home)
    return json.loads(ended.stdout or "[]")


def log(home):
    return (home / "bayes-workbench" / "log.txt").read_text()


def kept_notes(home):
    return [open_project(each).document.analysis.notes for each in home.glob("bayes-workbench/recovery/*.bayes")]


STORM = """
from workbench.ui.panels.base import Dock
from workbench.ui.plots.plot import _Caption
from workbench.ui.panels.scrubber import Scrubber
broken = set()

def breakable(owner, name):
    sound = getattr(owner, name)
    def method(self, *given):
        if not broken:
            return sound(self, *given)
        painter = QPainter(self) if name == "paintEvent" else None
        raise type(name, (Exception,), {})(f"in {name}")
    setattr(owner, name, method)

for name in ("paintEvent", "resizeEvent", "changeEvent", "sizeHint"):
    breakable(_Caption, name)
breakable(Scrubber, "eventFilter")

def steps():
    window = yield from edited()
    broken.add(True)
    threading.Thread(target=lambda: 1 / 0).start()
    for step in range(3):
        QTimer.singleShot(0, lambda: int("in a slot"))
        QTimer.singleShot(0, lambda: window.resize(1100 + 50 * step, 700))
        QTimer.singleShot(0, window.repaint)
        QTimer.singleShot(0, window.grab)
        QTimer.singleShot(0, window._restyle)
        yield after(150)
    yield lambda: told and window.recovery.copy.with_suffix(".json").exists()
    yield after(300)
    say(*told)
    os._exit(0)
"""


def test_a_storm_of_faults_brings_one_message_a_safety_copy_and_a_log(tmp_path):
    (told,) = run(tmp_path, STORM)
    assert "fault of its own" in told and str(tmp_path / "bayes-workbench" / "log.txt") in told
    assert kept_notes(tmp_path) == ["my unsaved notes"]
    for words in ("in paintEvent", "in eventFilter", "ZeroDivisionError", "Traceback", "numpy 2.", "Python 3."):
        assert words in log(tmp_path)
    assert log(tmp_path).count("ValueError: invalid literal") == 1


FAULTS_IN_CLOSING = """
def steps():
    window = yield from edited()
    window.recording.guard = window.arrangement.remember = window.formula.stop = lambda *_: 1 / 0
    QTimer.singleShot(0, window, SLOT("close()"))
"""


def test_faults_in_closing_lose_no_work(tmp_path):
    told = run(tmp_path, FAULTS_IN_CLOSING)
    assert len(told) == 1 and "The next start will offer" in told[0]
    assert kept_notes(tmp_path) == ["my unsaved notes"]


SHUTDOWN = """
def steps():
    window = yield from edited()
    window.files._read(lambda _: 1 / 0, print)
    yield lambda: told
    yield after(400)
    window.controller.edit("Type", notes="typed at the last moment")
    say(*told)
    qt.commitDataRequest.emit(None)
    import ctypes
    ctypes.string_at(0)
"""


def test_the_end_of_the_session_keeps_the_work_and_a_crash_leaves_a_trace(tmp_path):
    (tmp_path / "bayes-workbench").mkdir()
    (tmp_path / "bayes-workbench" / "log.txt").write_text("old\n" * 1_000_000)
    (told,) = run(tmp_path, SHUTDOWN, status=-signal.SIGSEGV)
    assert "ZeroDivisionError" in told and "log.txt" in told
    assert kept_notes(tmp_path) == ["typed at the last moment"]
    assert "Segmentation fault" in log(tmp_path) and "in string_at" in log(tmp_path)
    assert "A background task failed" in log(tmp_path) and len(log(tmp_path)) < 500_000


DOUBLE_CLICKS = """
first, second = (QFileOpenEvent(QUrl.fromLocalFile(f"FOLDER/{name}.bayes")) for name in ("first", "second"))
application().sendEvent(application(), first)

def steps():
    yield shown
    told.append(shown().files.name)
    qt.sendEvent(qt, second)
    yield lambda: shown().files.name == "second"
    shown().close()
"""


def test_the_systems_open_file_event_before_and_after_the_window_exists(tmp_path):
    for name in ("first", "second"):
        save_project(tmp_path / f"{name}.bayes", example("midge-wings"), [])
    patient = "import workbench.ui.application as module; module._READING_MS = 60_000"
    assert run(tmp_path, patient + DOUBLE_CLICKS.replace("FOLDER", str(tmp_path))) == ["first"]


@pytest.mark.parametrize(("arguments", "status", "words"), [([], 1, "numpy"), (["lost.bayes"], 2, "no file called")])
def test_a_failure_before_the_window_is_shown_without_a_console(tmp_path, arguments, status, words):
    (zenity := tmp_path / "zenity").write_text('#!/bin/sh\necho "$@" >> "$0.shown"\n')
    zenity.chmod(0o700)
    program = "import sys; sys.stdout = sys.stderr = sys.modules['numpy'] = None; import workbench.__main__"
    given = {"PATH": str(tmp_path), "XDG_DATA_HOME": str(tmp_path), "DISPLAY": "unused", "QT_QPA_PLATFORM": "minimal"}
    ended = subprocess.run([sys.executable, "-c", program, *arguments], env=os.environ | given, timeout=60)
    assert ended.returncode == status
    assert words in (tmp_path / "zenity.shown").read_text()
