"""How long a report takes, in the window and from the command line: `python -m tests.benchmarks.reports [WORD]`.

Run it alone on the machine, on a display or under `xvfb-run`.
"""

import gc
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from tests.reports.reading import export
from tests.user import User, wait_until
from workbench.analyses.running import prepared
from workbench.data.mapping import table_from_mapping
from workbench.inference.solve import one_thread_of_algebra
from workbench.project.document import Analysis, Document
from workbench.project.examples import example
from workbench.project.sheet import Sheet
from workbench.reports.choices import FORMATS
from workbench.ui.application import application


def simulated(kind, rows, **settings):
    random, group = np.random.default_rng(1), np.arange(rows) % 1000
    x = random.normal(size=rows)
    y = 50 + 2 * x + random.normal(0, 5, 1000)[group] + random.normal(0, 10, rows)
    table = table_from_mapping({"y": y, "x": x, "g": [f"g{each}" for each in group]})
    filled = prepared(kind, {"outcome": "y", **settings}, table, {})
    return Document(kind, Sheet(table), (Analysis(kind, filled.text, form=filled.form),))


CASES = {
    "closed form": lambda: example("midge-wings"),
    "regression": lambda: example("fuel-economy"),
    "100,000 rows": lambda: simulated("regression", 100_000, predictors="x"),
    "1,000 groups": lambda: simulated("several-groups", 10_000, group="g", pooling="yes"),
}


def measure(name, folder):
    user, ticks = User(CASES[name](), folder), []
    user.save(folder / "project.bayes")
    timer = QTimer(interval=2, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    for suffix in FORMATS:
        path = export(user, folder / f"report{suffix}", wait=False)
        ticks[:] = [time.perf_counter()]
        wait_until(lambda: not user.window.reporter.busy)
        seconds, stall, began = time.perf_counter() - ticks[0], np.diff(ticks).max(), time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "workbench", "report", folder / "project.bayes", "--out", path], check=True
        )
        print(
            f"{name:14}{suffix:6} window {seconds:5.2f} s (longest stall {1000 * stall:4.0f} ms)   "
            f"command line {time.perf_counter() - began:5.2f} s   {path.stat().st_size / 1000:5.0f} kB",
            flush=True,
        )
    user.leave()


if __name__ == "__main__":
    qt = application()
    gc.disable()
    with one_thread_of_algebra():
        for name in (name for name in CASES if "".join(sys.argv[1:]) in name):
            with tempfile.TemporaryDirectory() as folder:
                measure(name, Path(folder))
