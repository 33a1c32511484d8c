"""Load the compiled samplers. The first compile holds the GIL for seconds, so a window has a child process do it."""

import contextlib
import hashlib
import subprocess
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

from workbench.inference.job import Job, Progress

_KERNELS = "workbench.inference.kernels.ready"
_child: subprocess.Popen[bytes] | None = None


@cache
def cache_folder() -> Path:
    """A folder for this exact code. numba's own test would miss a change in a file that a kernel calls into."""
    here, numba = Path(__file__).parent, find_spec("numba")
    assert numba and numba.origin
    sources = [*sorted((here / "kernels").glob("*.py")), here / "statistics.py", Path(numba.origin)]
    stamp = repr([sys.version, *((str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in sources)])
    return platformdirs.user_cache_path("bayes-workbench") / hashlib.sha256(stamp.encode()).hexdigest()[:16]


def mark_compiled() -> None:
    if cache_folder().is_dir():
        (cache_folder() / "compiled").touch()


def compile_in_background() -> None:
    global _child
    if _child is None and not (cache_folder() / "compiled").exists():
        # The child must find this very copy of the package, wherever it was started from.
        program = f"import sys; sys.path[:] = sys.argv[1:]; import {_KERNELS}"
        quiet = subprocess.DEVNULL
        _child = subprocess.Popen([sys.executable, "-c", program, *sys.path], stdin=quiet, stdout=quiet, stderr=quiet)


def end_background_compile() -> None:
    global _child
    child, _child = _child, None
    if child:
        child.terminate()
        child.wait()


def wait_until_ready(job: Job) -> None:
    while (child := _child) and child.poll() is None:
        job.report(Progress("Preparing the sampler, which is needed only once"))
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(0.05)
    job.check()
    kernels()


@cache
def kernels() -> Any:
    return import_module(_KERNELS)
