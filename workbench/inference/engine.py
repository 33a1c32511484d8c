"""Load the compiled samplers. The first compile holds the GIL for seconds, so a window has a child process do it."""

import contextlib
import hashlib
import shutil
import subprocess
import sys
import threading
import time
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from workbench.inference.job import Job, Progress
from workbench.system.children import start_child
from workbench.system.places import caches_folder

_KERNELS = "workbench.inference.kernels.ready"
_DIGITS = 16
_UNUSED_SECONDS = 30 * 24 * 3600
_child: subprocess.Popen[bytes] | None = None
_in_background = False
_starting = threading.Lock()


def _digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:_DIGITS]


@cache
def cache_folder() -> Path:
    """A folder for this exact code. numba's own test would miss a change in a file that a kernel calls into."""
    here, numba = Path(__file__).parent, find_spec("numba")
    assert numba and numba.origin
    sources = [*sorted((here / "kernels").glob("*.py")), here / "statistics.py", Path(numba.origin)]
    # The paths count, because numba compiles afresh when they change, as they do with a USB stick's drive letter.
    stamps = [(str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in sources]
    return caches_folder() / _digest([sys.version, *stamps])


def _mark() -> Path:
    """One for each kind of processor, since a USB stick or a network home meets several."""
    from workbench.expressions.compiler.program import this_processor

    return cache_folder() / f"compiled-{_digest(this_processor())}"


def mark_compiled() -> None:
    with contextlib.suppress(OSError):
        _mark().touch()
        # The folder's time is that of its last use.
        cache_folder().touch()


def clear_old_caches() -> None:
    for folder in caches_folder().glob("[0-9a-f]" * _DIGITS):
        with contextlib.suppress(OSError):
            if folder != cache_folder() and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)


def compile_in_background() -> None:
    global _in_background
    _in_background = True
    # Asking which processor this is would load LLVM before the first plot, so that is left to the first fit.
    if not any(cache_folder().glob("compiled-*")):
        _start_compiling()


def _start_compiling() -> None:
    global _child
    # If no child can be started, the first fit compiles.
    with _starting, contextlib.suppress(OSError):
        if _in_background and _child is None:
            _child = start_child(f"import {_KERNELS}", low_priority=True)


def end_background_compile() -> None:
    global _child, _in_background
    with _starting:
        child, _child, _in_background = _child, None, False
    if child:
        child.terminate()
        child.wait()


def wait_until_ready(job: Job) -> None:
    if _in_background and _KERNELS not in sys.modules and not _mark().exists():
        _start_compiling()
    while (child := _child) and child.poll() is None:
        job.report(Progress("Preparing the sampler, which is needed only once"))
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(0.05)
    job.check()
    kernels()


@cache
def kernels() -> Any:
    return import_module(_KERNELS)
