import gc
import subprocess
import sys
import weakref
from pathlib import Path

from PySide6.QtWidgets import QSpacerItem, QWidgetItem
from shiboken6 import delete, getAllValidWrappers

from tests.stress.memory import growing
from workbench.ui import application


def stress(*lines, actions):
    """In a process of its own, since it takes over the hooks and the collector."""
    script = "\n".join([*lines, "import runpy", "runpy.run_module('tests.stress', run_name='__main__')"])
    command = [sys.executable, "-c", script, "1", str(actions)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)


def test_a_short_run_meets_no_fault(qapp):
    run = stress(actions=100)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "100 actions" in run.stdout


def test_faults_that_the_program_survives_fail_the_run(qapp):
    run = stress(
        "from PySide6.QtCore import qWarning",
        "from workbench.ui.window import MainWindow",
        "from workbench.controller.runner import Task",
        "from tests.stress.actions import RandomUser",
        "MainWindow.moveEvent = lambda *_: [][0]",
        "def act(user):",
        "    qWarning('a warning')",
        "    user.controller.saves.start(Task(lambda *_: 1 / 0, print, print))",
        "    user.controller.history.document = user.controller.document.with_analysis(text='')",
        "RandomUser.act = act",
        actions=1,
    )
    assert run.returncode == 1
    for fault in ("IndexError", "Qt: a warning", "ZeroDivisionError", "the result is for another model"):
        assert fault in run.stdout


def test_a_steady_leak_is_told_from_a_cache_that_fills():
    level = {"resident MB": 500, "Python objects": 9000, "threads": 15, "graph nodes": 900}
    readings = [level | {"Qt objects": 2000 + 100 * each, "LLVM modules": min(12 * each, 48)} for each in range(20)]
    assert growing(readings) == ["Qt objects"]


def test_tab_leaves_no_wrapper_that_could_outlive_its_layout_item(open_window):
    assert open_window().window.focusNextPrevChild(True)
    assert not [each for each in getAllValidWrappers() if isinstance(each, QWidgetItem | QSpacerItem)]


def test_garbage_that_was_frozen_with_an_import_is_freed_in_a_lull(qapp, monkeypatch):
    class Cycle:
        pass

    seconds = 0
    monkeypatch.setattr(application.time, "process_time", lambda: seconds)
    collector, cycle = application.Collector(qapp), Cycle()
    try:
        cycle.itself, alive = cycle, weakref.ref(cycle)
        collector._collect()
        del cycle
        for _ in range(30):
            seconds += 1
            collector._collect()
        assert alive()
        for _ in range(30):
            collector._collect()
        assert not alive()
    finally:
        delete(collector)
        gc.unfreeze()
        gc.enable()
