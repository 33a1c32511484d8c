"""Time the real window against the speed targets: `python -m tests.benchmarks.window [WORD ...]`.

Run it alone on the machine and on a real display, or under `xvfb-run`. Words choose among the rows.
Rows that need the shared cases are left out without them.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from tests.benchmarks.drags import document, drags
from tests.benchmarks.models import logistic, shared_case
from tests.shared import CASES
from tests.user import LEFT, User, pause, wait_until
from workbench.controller.status import State
from workbench.inference.options import FitOptions
from workbench.inference.solve import one_thread_of_algebra
from workbench.ui.application import Collector, application

SMALL_CASES = ("eight-schools", "kidiq", "wells", "radon", "robust-two-groups")
DRAG_SECONDS = 3

# Runs the program as its command does. It reports the first painted plot, and the longest stall until the chains show.
START = """
import sys, time
from PySide6.QtCore import QTimer, Qt
from PySide6.QtWidgets import QApplication
from workbench.cli.main import main

def watched(run=QApplication.exec):
    (window,) = [each for each in QApplication.topLevelWidgets() if hasattr(each, "controller")]
    beats = []

    def beat():
        scene = window.controller.scene
        if scene and not beats:
            window.repaint()
            print(time.time())
        if scene:
            beats.append(time.perf_counter())
        if scene and scene.result.complete:
            print(max((later - earlier for earlier, later in zip(beats, beats[1:])), default=0))
            timer.stop()
            window.close()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=beat)
    timer.start()
    return run()

QApplication.exec = staticmethod(watched)
sys.exit(main([]))
"""


def start(cold):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_DATA_HOME": folder} | ({"XDG_CACHE_HOME": folder} if cold else {})
        began = time.time()
        ended = subprocess.run([sys.executable, "-c", START], env=environment, stdout=subprocess.PIPE, check=True)
    painted, stall = map(float, ended.stdout.split())
    return painted - began, stall


class Watch(QObject):
    """Counts the posterior plot's paints that show a new result, and times the event loop's longest gap."""

    def __init__(self, user):
        super().__init__(user.window)
        self.user, self.frames, self.shown, self.longest, self.last = user, 0, None, 0.0, time.perf_counter()
        self.veils, self.axes = 0, set()
        user.panel("posterior").plot.view.viewport().installEventFilter(self)
        QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self.beat).start()

    def beat(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now
        self.veils += self.user.panel("posterior").veil.isVisible()

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.user.controller.scene.result is not self.shown:
            self.frames, self.shown = self.frames + 1, self.user.controller.scene.result
            figure = self.user.panel("posterior").plot.figure
            self.axes.add((figure.x_range, figure.y_range))
        return False


def until_answered(user):
    began = time.perf_counter()
    wait_until(lambda: user.controller.status.state is State.CURRENT)
    return time.perf_counter() - began


def drag(user, control):
    """A hand that sweeps a third of the slider to and fro each second, with a mouse that reports 250 times a second."""
    (slider, start_point), watch = user.slider_point(control), Watch(user)
    QTest.mousePress(slider, LEFT, pos=start_point)
    began, spent, point = time.perf_counter(), time.process_time(), start_point
    while (elapsed := time.perf_counter() - began) < DRAG_SECONDS:
        point = start_point + QPoint(round(slider.width() / 3 * (abs((2 * elapsed + 0.5) % 2 - 1) - 0.5) * 2), 0)
        QTest.mouseMove(slider, point)
        pause(4)
    frames, spent, flickers = watch.frames, time.process_time() - spent, bool(watch.veils) + len(watch.axes) - 1
    QTest.mouseRelease(slider, LEFT, pos=point + QPoint(9, 0))
    return frames / DRAG_SECONDS, 1000 * spent / max(frames, 1), flickers, until_answered(user), watch.longest


def edit(user):
    """Each edit changes the density's shape, so it must be compiled afresh."""
    text, seconds, watch = user.text, [], Watch(user)
    for power in range(2, 7):
        user.write_model(f"{text}\nextra ~ Normal(0, 1)\nother ~ Normal(0.01 * extra ^ {power}, 1)", settle=False)
        seconds.append(until_answered(user))
        user.settle()
    return statistics.median(seconds), watch.longest


def stop(user):
    watch = Watch(user)
    user.controller.edit("longer", options=FitOptions(draws=100_000))
    wait_until(lambda: user.controller.status.seconds_left)
    pause(1000)
    began = time.perf_counter()
    user.command("Stop")
    wait_until(lambda: not any(thread.name.startswith("chain") for thread in threading.enumerate()))
    return time.perf_counter() - began, watch.longest


def report(what, value, unit, target, higher_is_better=False):
    met = value >= target if higher_is_better else value <= target
    print(f"| {what} | {value:.3g} {unit} | {target:g} {unit} | {'yes' if met else 'NO'} |", flush=True)


def main(words):
    def wanted(name):
        return all(word.lower() in name.lower() for word in words)

    print("| What | Measured | Target | Met |\n|---|---|---|---|")
    stalls = {}
    if wanted("start"):
        seconds, stalls["very first start"] = start(cold=True)
        report("Very first start, to the first plot", seconds, "s", 3)
        runs = [start(cold=False) for _ in range(6)][1:]
        report("Start, to the first plot", statistics.median(seconds for seconds, _ in runs), "s", 1.5)
        stalls["start"] = max(stall for _, stall in runs)

    qt = application()
    Collector(qt)

    def timed(name, made, measure):
        with tempfile.TemporaryDirectory() as home:
            user = User(made, Path(home))
            *figures, stalls[name] = measure(user)
            user.leave()
        return figures

    for each in drags():
        if wanted(f"drag {(name := each.name)}"):
            rate, cost, flickers, settled = timed(f"drag, {name}", each.make(), partial(drag, control=each.control))
            report(f"Drag: {name} ({cost:.0f} ms of processor a redraw)", rate, "redraws/s", each.target, True)
            if flickers:
                report(f"Veils and moves of the axes: {name}", flickers, "times", 0)
            if name.startswith("MCMC") and "100,000" not in name:
                report(f"Settle: {name}", settled, "s", 0.3)
    for case in SMALL_CASES if CASES.is_dir() else ():
        if wanted(f"edit {case}"):
            report(
                f"Edited text to answer: {case}", *timed(f"edit, {case}", document(*shared_case(case)), edit), "s", 0.3
            )
    if wanted("stop"):
        report(
            "Stop, in a logistic fit of 20,000 rows",
            *timed("long fit", document(*logistic(20_000, 10)), stop),
            "s",
            0.2,
        )
    for name, stall in stalls.items():
        report(f"Longest stall: {name}", 1000 * stall, "ms", 50)


if __name__ == "__main__":
    with one_thread_of_algebra():
        main(sys.argv[1:])
