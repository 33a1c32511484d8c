"""Run the checks, and print a line for each."""

import gc
import sys
import tempfile
from pathlib import Path

from workbench.inference import engine
from workbench.inference.job import Job
from workbench.inference.solve import one_thread_of_algebra
from workbench.phrases import counted
from workbench.ui.application import Collector, application
from workbench.ui.self_test.bench import Bench, Failure
from workbench.ui.self_test.checks import Check, checks


def run_checks(screenshots: Path | None) -> int:
    gc.disable()
    Collector(application())
    engine.compile_in_background()
    # The compile yields to all other work, so on a busy machine it could outlast any check's patience.
    engine.wait_until_ready(Job())
    with one_thread_of_algebra(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        bench = Bench(Path(home), screenshots)
        # Qt would only print an exception in a slot, and carry on.
        sys.excepthook = lambda _, error, __: bench.faults.append(repr(error))
        try:
            passed = [_passes(bench, name, check) for name, check in checks()]
        finally:
            sys.excepthook = sys.__excepthook__
            bench.window.leave()
            engine.end_background_compile()
    print(f"{sum(passed)} of {counted(len(passed), 'check')} passed.")
    return int(not all(passed))


def _passes(bench: Bench, name: str, check: Check) -> bool:
    try:
        bench.clear()
        passed, words = True, check(bench)
    except Exception as error:
        passed, words = False, str(error) if isinstance(error, Failure) else repr(error)
    print(f"{'ok    ' if passed else 'FAILED'} {name}: {' '.join(words.split())}", flush=True)
    return passed
