"""One background thread, on which the latest task wins, or else every task runs in turn."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal, Slot

from workbench.errors import InputError, Stopped
from workbench.inference.job import Job, Progress

_log = logging.getLogger(__name__)
_REPORT_SECONDS = 0.1
_CLOSING_SECONDS = 10


@dataclass(frozen=True, eq=False)
class Task:
    """`work` runs on the thread. What it sends, its progress and any error reach the others on the GUI thread."""

    work: Callable[[Job, Callable[[object], None]], None]
    received: Callable[..., None]
    failed: Callable[[InputError], None]
    progressed: Callable[[Progress], None] | None = None


class Runner(QObject):
    _posted = Signal(object)

    def __init__(self, name: str, parent: QObject, in_turn: bool = False) -> None:
        """`parent` is the controller or one of its parts, so that closing the controller ends the thread.

        Tasks that run `in_turn` are never stopped or dropped, not even by closing.
        """
        super().__init__(parent)
        self._in_turn = in_turn
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._changed = threading.Condition()
        self._waiting = deque[tuple[Task, Job]](maxlen=None if in_turn else 1)
        self._latest: Job | None = None
        self._closed = False
        # A daemon, so that a step which cannot be interrupted never keeps a closed window's process alive.
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    def start(self, task: Task) -> None:
        """Stop the last task without waiting for it. Nothing more that it sends will be delivered."""
        self.stop()
        activity, due = "", 0.0

        def watch(progress: Progress) -> None:
            nonlocal activity, due
            # Each report costs the worker a repaint's worth of the interpreter.
            if task.progressed and (progress.partial or progress.activity != activity or time.monotonic() > due):
                activity, due = progress.activity, time.monotonic() + _REPORT_SECONDS
                self._post(job, task.progressed, progress)

        job = self._latest = Job(watch if task.progressed else None)
        with self._changed:
            self._waiting.append((task, job))
            self._changed.notify()

    def stop(self) -> None:
        if self._latest and not self._in_turn:
            self._latest.stop()

    def close(self) -> None:
        self.stop()
        with self._changed:
            self._closed = True
            self._changed.notify()

    def join(self) -> None:
        self._thread.join(None if self._in_turn else _CLOSING_SECONDS)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if not self._waiting:
                    return
                waiting = self._waiting.popleft()
            self._run(*waiting)
            del waiting

    def _run(self, task: Task, job: Job) -> None:
        try:
            job.check()
            task.work(job, partial(self._post, job, task.received))
        except Stopped:
            pass
        except InputError as error:
            self._post(job, task.failed, error.with_traceback(None))
        except Exception as error:
            _log.exception("A background task failed")
            self._post(
                job, task.failed, InputError(f"The program met a fault of its own ({error!r}). Your work is unchanged.")
            )

    def _post(self, job: Job, receiver: Callable[..., None], value: object) -> None:
        with self._changed:
            if not self._closed:
                self._posted.emit(partial(self._pass_on, job, receiver, value))

    @staticmethod
    def _pass_on(job: Job, receiver: Callable[..., None], value: object) -> None:
        # A queued signal still arrives after its task was replaced, so this is decided on arrival.
        if not job.flag[0]:
            receiver(value)

    @Slot(object)
    def _deliver(self, delivery: Callable[[], None]) -> None:
        delivery()
