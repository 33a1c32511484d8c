"""A seeded random user works the real window: `python -m tests.stress SEED COUNT [--log FILE]`.

Each action's choices follow from the seed and its number. A replay can still part from the run where a result
arrives at another moment, so the log says just what was done.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import time
from collections import deque
from pathlib import Path
from random import Random

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from tests.stress import memory, watching
from tests.stress.actions import RandomUser
from tests.stress.answers import RandomPrompts
from tests.stress.hands import Hands
from tests.user import pause
from workbench.inference import engine
from workbench.inference.solve import one_thread_of_algebra
from workbench.project.examples import example
from workbench.ui.application import Collector, application

_READING_EVERY = 500
_LEAST_READINGS = 10
# Milliseconds after an action, and their weights. With None the next is already queued, as when typing ahead.
_RESTS = [None, 0, 10, 100], [28, 6, 5, 1]


class Run(QObject):
    def __init__(self, seed, folder, log):
        super().__init__()
        self.seed, self.log, self.chance = seed, log, Random()
        self.failures, self.readings, self.recent = {}, [], deque([""], maxlen=6)
        self.answers = self.compared = 0
        self.collector = Collector(self)
        self.faults = watching.Faults(self.fail)
        for scheme in ("file", "http", "https", "mailto"):
            QDesktopServices.setUrlHandler(scheme, self, "open_nothing")
        hands = Hands(self.chance, self.note)
        self.user = RandomUser(folder / "home", RandomPrompts(hands, folder / "files"), hands)
        self.user.controller.status_changed.connect(self.status_changed)

    @Slot(QUrl)
    def open_nothing(self, address):
        self.note(f"(opens {address.toString()})")

    def note(self, words):
        self.recent[-1] += f" {words}"
        print(f" {words}", end="", file=self.log, flush=True)

    def fail(self, account):
        """The run goes on, and each kind of failure is told once."""
        kind = tuple(line for line in account.splitlines() if line.startswith("  File"))[-2:] or account
        self.note("FAILED")
        if kind not in self.failures:
            self.failures[kind] = account
            print("FAILED after", *self.recent, account, sep="\n", flush=True)

    def status_changed(self, status):
        self.answers += status.state is watching.State.CURRENT
        watching.check_scene(self.user.controller)

    def step(self, number):
        faulthandler.dump_traceback_later(watching.HANG_SECONDS, exit=True)
        self.chance.seed(f"{self.seed} {number}")
        rest, waits = self.chance.choices(*_RESTS)[0], self.chance.random()
        self.recent.append(str(number))
        print(f"\n{number}", end="", file=self.log)
        try:
            self.user.act()
            if rest is not None:
                pause(rest)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            watching.check_scene(self.user.controller)
            assert not self.user.controller.dragging, "a drag has outlasted the hand"
            if waits < 0.06 and watching.wait_for_answer(self.user) and waits < 0.02:
                self.compared += 1
                watching.check_against_fresh_fit(self.user)
        except Exception as error:
            self.faults.raised(error)

    def read_memory(self, number):
        """Always with the same project open, so that readings can be compared."""
        window = self.user.window
        window.stop()
        if window.teaching.lesson:
            window.teaching.leave()
        window.files.take(example("midge-wings"))
        watching.wait_for_answer(self.user)
        # A person would pause now and then, which is when the program sweeps.
        self.collector.sweep()
        self.readings.append(reading := memory.measure())
        figures = ", ".join(f"{value} {name}" for name, value in reading.items())
        print(f"{number} actions, {time.process_time():.0f} CPU s: {figures}", flush=True)

    def perform(self, count):
        for number in range(1, count + 1):
            self.step(number)
            if number % _READING_EVERY == 0 or number == count:
                self.read_memory(number)
        self.user.leave()
        faulthandler.cancel_dump_traceback_later()
        if len(self.readings) >= _LEAST_READINGS and (growing := memory.growing(self.readings)):
            self.fail(f"Still growing: {', '.join(growing)}")
        print(f"{self.answers} answers checked, {self.compared} against a fresh fit, {len(self.failures)} failures")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--log", type=Path, default=os.devnull, help="a file for a line about each action")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    faulthandler.enable()
    application()
    engine.kernels()
    with tempfile.TemporaryDirectory() as folder, options.log.open("w", encoding="utf-8") as log:
        run = Run(options.seed, Path(folder), log)
        with one_thread_of_algebra():
            run.perform(options.count)
    return bool(run.failures)


if __name__ == "__main__":
    sys.exit(main())
