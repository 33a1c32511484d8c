"""Read a binary file in a process of its own.

Its libraries hold the GIL, cannot be stopped, and may abort on a damaged file.
"""

import contextlib
import os
import pickle
import queue
import sys
import threading
from pathlib import Path
from typing import IO, Any

from workbench.data.findings import Findings
from workbench.data.options import Progress, ReadOptions
from workbench.data.table import Table
from workbench.errors import DataError
from workbench.system.children import start_child

WORKBOOK, SPSS, STATA = "a workbook", "an SPSS file", "a Stata file"
_MOST_MEMORY = 4 << 30
_PATIENCE = 0.03


def read_apart(path: Path, kind: str, options: ReadOptions, progress: Progress, findings: Findings) -> Table:
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
    with start_child(f"from {__name__} import serve; serve()", piped=True) as child:
        assert child.stdin and child.stdout
        listener = threading.Thread(target=_listen, args=(child.stdout, messages), daemon=True)
        listener.start()
        try:
            with child.stdin:
                pickle.dump((path, kind, options), child.stdin)
            message: Any = 0.0
            while isinstance(message, float):
                progress(message)
                with contextlib.suppress(queue.Empty):
                    message = messages.get(timeout=_PATIENCE)
        finally:
            child.kill()
            listener.join()
    if message is None:
        raise _unreadable(path, kind)
    outcome, found = message
    vars(findings).update(vars(found))
    if isinstance(outcome, DataError):
        raise outcome
    assert isinstance(outcome, Table)
    return outcome


def _listen(stream: IO[bytes], messages: queue.SimpleQueue[Any]) -> None:
    """Only what our own child wrote is unpickled, never any part of the file."""
    try:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(stream))
    finally:
        messages.put(None)


def _unreadable(path: Path, kind: str) -> DataError:
    return DataError(
        f"{path.name} cannot be read as {kind}: it is damaged, incomplete or too large. "
        "Open it in the program that made it, and save it as CSV."
    )


def serve() -> None:
    """The child's side. It sends shares of progress, then the table or the refusal with the findings."""
    path, kind, options = pickle.load(sys.stdin.buffer)
    # Whatever a library prints must not get among the messages.
    stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.platform == "linux":
        import resource

        # For the formats whose size cannot be known before they are loaded.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))

    def send(message: object) -> None:
        pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
        stream.flush()

    findings = Findings()
    try:
        send((_read(path, kind, options, lambda share: send(float(share)), findings), findings))
    except DataError as error:
        send((error, findings))
    except Exception:
        # The libraries raise errors of many kinds for a damaged file.
        send((_unreadable(path, kind), findings))


def _read(path: Path, kind: str, options: ReadOptions, progress: Progress, findings: Findings) -> Table:
    if kind == WORKBOOK:
        from workbench.data.workbook import table_from_workbook

        return table_from_workbook(path, options, progress, findings)
    from workbench.data.labelled import table_from_labelled

    return table_from_labelled(path, kind == SPSS, options, progress, findings)
