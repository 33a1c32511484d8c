"""Time the opening of large files: `python -m tests.benchmarks.reading [WORD ...]`.

Run it alone on the machine and on a real display, or under `xvfb-run`. Words choose among the rows.
Each file is read in a fresh process, and then opened in the window of another.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.tables import KINDS, TOO_LARGE

ROWS = 1_000_000


def peak_megabytes():
    """On Linux. The figure from `resource` would include the process that started this one."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def alone(path):
    from workbench.data.reading import read_table
    from workbench.errors import DataError

    began, refusal = time.process_time(), ""
    try:
        read_table(path)
    except DataError as error:
        refusal = str(error)
    return time.process_time() - began, peak_megabytes(), refusal


def in_window(path):
    """From the Open command until the table and its first answer show. A preview is accepted at once."""
    from tests.benchmarks.window import Watch, until_answered
    from tests.user import User, pause, wait_until
    from workbench.inference.solve import one_thread_of_algebra
    from workbench.ui.application import Collector, application

    Collector(application())
    with one_thread_of_algebra(), tempfile.TemporaryDirectory() as home:
        user = User("midge-wings", Path(home))
        pause(1500)
        before, watch, began = user.controller.document.sheet, Watch(user), time.perf_counter()
        user.panel("posterior").plot.view.viewport().removeEventFilter(watch)
        user.prompts.answers += [path, accept]
        user.command("Open")
        wait_until(lambda: user.controller.document.sheet is not before)
        until_answered(user)
        user.window.repaint()
        seconds = time.perf_counter() - began
        user.settle()
        figures = seconds, peak_megabytes(), watch.longest
        user.leave()
    return figures


def accept(dialog):
    dialog.way = "Open"
    return True


def measured(how, path):
    command = [sys.executable, "-m", "tests.benchmarks.reading", f"--{how}", str(path)]
    return json.loads(subprocess.check_output(command))


def main(words):
    def wanted(name):
        return all(word.lower() in name.lower() for word in words)

    with tempfile.TemporaryDirectory() as folder:
        print("| Cells | File, MB | Reading, s | Window, s | Window, MB | Longest stall, ms |\n" + "|---" * 6 + "|")
        for name in filter(wanted, KINDS):
            path = Path(folder) / ("data.json" if "JSON" in name else "data.csv")
            size = path.write_bytes(KINDS[name](ROWS))
            reading, _, refusal = measured("alone", path)
            assert not refusal, refusal
            seconds, peak, stall = measured("window", path)
            print(
                f"| {name} | {size / 1e6:.0f} | {reading:.1f} | {seconds:.1f} | {peak:.0f} | {1000 * stall:.0f} |",
                flush=True,
            )
        for name, (start, repeated, times) in TOO_LARGE.items():
            if wanted(f"refuse {name}"):
                path = Path(folder) / "data.csv"
                path.write_bytes(start + repeated * times)
                seconds, peak, refusal = measured("alone", path)
                print(f"{name}: {seconds:.1f} s and {peak:.0f} MB. {refusal}", flush=True)


if __name__ == "__main__":
    if measure := {"--alone": alone, "--window": in_window}.get("".join(sys.argv[1:2])):
        print(json.dumps(measure(Path(sys.argv[2]))))
    else:
        main(sys.argv[1:])
