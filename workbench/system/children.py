"""Start another Python on this very copy of the package, with no console window."""

import contextlib
import os
import subprocess
import sys

_NICENESS = 10


def start_child(statements: str, *, piped: bool = False, low_priority: bool = False) -> subprocess.Popen[bytes]:
    """With `piped`, its standard input and output are pipes. Anything else that it prints is dropped."""
    options = ["-I"] * sys.flags.isolated + ["-B"] * sys.dont_write_bytecode
    program = f"import sys; sys.path[:] = sys.argv[1:]; {statements}"
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS * low_priority
    stream = subprocess.PIPE if piped else subprocess.DEVNULL
    child = subprocess.Popen(
        [sys.executable, *options, "-c", program, *sys.path],
        stdin=stream,
        stdout=stream,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        creationflags=flags,
    )
    if low_priority and sys.platform != "win32":
        give_way(child.pid)
    return child


def give_way(process_or_thread: int) -> None:
    """Lower its priority below the window's."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process_or_thread, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
