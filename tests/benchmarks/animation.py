"""Painted frames a second of every animated lesson step, in presentation mode.

xvfb-run -a -s "-screen 0 1024x768x24" python -m tests.benchmarks.animation [LESSON ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject

from tests.user import User, pause
from workbench.inference import engine
from workbench.inference.solve import one_thread_of_algebra
from workbench.lessons.script import lesson_titles
from workbench.ui.application import Collector, application

TARGET = 30
SECONDS = 2
# With fewer steps a second than this, there is not a new frame to paint each time.
BRISK = 100


class Paints(QObject):
    """Counts a paint only if it shows a new frame."""

    def __init__(self, panel):
        super().__init__(panel)
        self.player, self.times, self._last = panel.player, [], None
        panel.plots[0].view.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.player.frame is not self._last:
            self._last = self.player.frame
            self.times.append(time.perf_counter())
        return False


def measure(user, speed):
    panel = user.window.demonstration
    panel.player.set_speed(speed)
    panel.player.restart()
    user.watch()
    paints, end = Paints(panel), time.perf_counter() + SECONDS
    panel.player.play()
    while panel.player.playing and time.perf_counter() < end:
        pause(50)
    panel.player.pause()
    paints.deleteLater()
    return np.diff(paints.times)


def main():
    Collector(application())
    engine.kernels()
    print("| Lesson | Step | Steps a second | Frames a second | Longest gap (ms) | |\n|---|---|---|---|---|---|")
    with one_thread_of_algebra(), tempfile.TemporaryDirectory() as home:
        user = User("midge-wings", Path(home))
        user.window.presentation.begin()
        for name in sys.argv[1:] or lesson_titles():
            user.lesson(name)
            for place, step in enumerate(user.window.teaching.lesson.steps):
                if "demonstration" not in step.panels:
                    continue
                user.window.teaching.go_to(place)
                speeds = user.window.demonstration.player.kinds[step.document.analysis.showing.name].speeds
                for speed in [each for each in speeds if each >= BRISK] or speeds[-1:]:
                    gaps = measure(user, speed)
                    if len(gaps) < 5:
                        print(f"| {name} | {place + 1} | {speed:,} | | | ends at once |", flush=True)
                        continue
                    rate = 1 / gaps.mean()
                    verdict = "MISSED" * bool(rate < min(TARGET, 0.95 * speed))
                    row = f"{name} | {place + 1} | {speed:,} | {rate:.0f} | {1000 * gaps.max():.0f} | {verdict}"
                    print(f"| {row} |", flush=True)
        user.leave()


if __name__ == "__main__":
    main()
