"""A small log of unexpected errors, which never leaves the computer."""

import contextlib
import faulthandler
import logging
import sys
import threading
import time
import traceback
from types import TracebackType
from typing import BinaryIO

from workbench.system.places import log_file
from workbench.system.versions import library_versions, program_version

# A start trims the file to this size, and a run adds at most as much again.
_MOST_BYTES = 250_000
_LONGEST_ENTRY = 20_000
_LONGEST_SUMMARY = 300
_log = logging.getLogger(__name__)


def origin(record: logging.LogRecord) -> object:
    """The same for each repeat of one fault."""
    kind, _, trace = record.exc_info or (None, None, None)
    return record.msg, kind, tuple((frame.f_code, line) for frame, line in traceback.walk_tb(trace))


def summary(error: BaseException | None) -> str:
    return repr(error)[:_LONGEST_SUMMARY]


def advice() -> str:
    return f"The details are in {log_file()}, which you can send to whoever gave you the program."


def log_error(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
    _log.error("An unexpected error", exc_info=(kind, error or kind(), trace))
    # Python keeps the last error, and with it any painter that was active. Qt crashes if that outlives its paint.
    traceback.clear_frames(trace)


class _LogFile(logging.Handler):
    """Not a rotating file: Windows cannot rename one that another window, or the crash handler, holds open."""

    def __init__(self, stream: BinaryIO | None) -> None:
        super().__init__(logging.ERROR)
        self._stream, self._room, self._seen = stream, _MOST_BYTES, set[object]()

    def emit(self, record: logging.LogRecord) -> None:
        if origin(record) not in self._seen:
            self._seen.add(origin(record))
            text = self.format(record)
            if len(text) > _LONGEST_ENTRY:
                text = f"{text[: _LONGEST_ENTRY // 2]}\n…\n{text[-_LONGEST_ENTRY // 2 :]}"
            self.write(f"{program_version()}, {library_versions()}\n{text}\n")
            with contextlib.suppress(OSError, ValueError):
                if sys.stderr:
                    print(text, file=sys.stderr)

    def write(self, text: str) -> None:
        entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {text}\n".encode(errors="backslashreplace")
        self._room -= len(entry)
        if self._stream and self._room >= 0:
            with contextlib.suppress(OSError):
                self._stream.write(entry)


def start_log() -> None:
    """From now on it takes every error that nothing catches, on any thread, and the trace of a crash."""
    stream = None
    with contextlib.suppress(OSError):
        stream = log_file().open("ab", buffering=0)
        faulthandler.enable(stream)
        if stream.tell() > _MOST_BYTES:
            log_file().write_bytes(log_file().read_bytes()[-_MOST_BYTES // 2 :])
    logging.getLogger("workbench").addHandler(handler := _LogFile(stream))
    handler.write(f"Started {program_version()}")
    sys.excepthook = log_error
    threading.excepthook = lambda found: log_error(found.exc_type, found.exc_value, found.exc_traceback)
