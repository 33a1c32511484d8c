"""Keep a copy of unsaved work, and offer back the copies of windows that crashed.

Each window has a copy and a lock of its own. A copy whose lock can be taken belongs to no living window.
"""

import contextlib
import json
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from workbench.controller.runner import Task
from workbench.data.saving import write_text
from workbench.errors import DataError, InputError
from workbench.inference.job import Job
from workbench.project.document import SUFFIX
from workbench.system.places import is_portable, recalled, remembered
from workbench.ui.banner import Banner
from workbench.ui.files import Files, Place

if TYPE_CHECKING:
    from workbench.project.description import Contents

_DELAY_SECONDS = 2.0
# Copying a large project takes at most this share of the time.
_SHARE = 0.1


@dataclass(frozen=True)
class Orphan:
    copy: Path
    name: str
    place: Place | None
    time: datetime

    @property
    def words(self) -> str:
        return f"{self.name}, from {self.time.day} {self.time:%B at %H:%M:%S}"


def lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    # A lock left on a USB stick names another computer, so only its age can free it. One that is held is never freed.
    lock.setStaleLockTime(1 if is_portable() else 0)
    return lock


def _delete(copy: Path) -> None:
    for path in (copy, copy.with_suffix(".json"), *copy.parent.glob(f".{copy.stem}.*.draft")):
        with contextlib.suppress(OSError):
            path.unlink()


def is_abandoned(copy: Path) -> bool:
    if free := (lock := lock_of(copy)).tryLock(0):
        lock.unlock()
    return free


def _orphan(copy: Path) -> Orphan | None:
    if not is_abandoned(copy):
        return None
    when = datetime.fromtimestamp(copy.stat().st_mtime)
    try:
        origin = json.loads(copy.with_suffix(".json").read_bytes())
        place = origin["path"] and Place(recalled(origin["path"]), (*origin["stamp"],))
        return Orphan(copy, origin["name"], place, when)
    except OSError, ValueError, KeyError, TypeError:
        return Orphan(copy, "A project", None, when)


class Recovery(QObject):
    def __init__(self, files: Files, folder: Path, banner: Banner, parent: QObject) -> None:
        super().__init__(parent)
        self.files, self.controller, self.banner = files, files.controller, banner
        self.copy = folder / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = lock_of(self.copy)
        self._copied: object = None
        """The revision that the copy holds, or is about to."""
        self._seconds, self._complained = 0.0, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep)
        files.changed.connect(self._changed)
        # A save that never ends must not take the latest edits with it.
        files.saving.connect(self.keep)

    def _changed(self) -> None:
        if not self.files.modified:
            self._forget()
        elif not self._timer.isActive():
            self._timer.start(round(1000 * max(_DELAY_SECONDS, self._seconds / _SHARE)))

    def _forget(self) -> None:
        self._timer.stop()
        if self._copied:
            self._copied = None
            self.controller.saves.start(Task(lambda *_: _delete(self.copy), self._kept, self._failed))

    def _claim(self) -> None:
        try:
            self.copy.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise DataError(f"{self.copy.parent} cannot be made: {error.strerror}.") from None
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def keep(self) -> None:
        document, settled, place = self.controller.document, self.controller.settled, self.files.place
        if not self.files.modified or self._copied is self.controller.history.revision:
            return
        self._copied = self.controller.history.revision
        origin = {"name": self.files.name, "path": place and remembered(place.path), "stamp": place and place.stamp}

        def write(_: Job, send: Callable[[object], None]) -> None:
            from workbench.project.file import save_project

            began = time.monotonic()
            self._claim()
            save_project(self.copy, document, [each for each in settled.chains(document).values() if each])
            write_text(self.copy.with_suffix(".json"), json.dumps(origin))
            send(time.monotonic() - began)

        self.controller.saves.start(Task(write, self._kept, self._failed))

    def _kept(self, seconds: float) -> None:
        self._seconds, self._complained = seconds, False

    def _failed(self, error: InputError) -> None:
        if not self._complained:
            self._complained = True
            self.banner.say(f"No safety copy of your work can be kept, so save it soon. {error}", {})

    def close(self, keep: bool) -> None:
        """With `keep`, the copy stays for the next window to offer."""
        (self.keep if keep else self._forget)()
        self._timer.stop()
        self.controller.saves.start(Task(lambda *_: self._lock.unlock(), self._kept, self._failed))

    # Other windows' copies

    def orphans(self) -> list[Orphan]:
        """The newest first."""
        found = []
        for copy in self.copy.parent.glob(f"*{SUFFIX}"):
            # Another window may take one at any moment.
            with contextlib.suppress(FileNotFoundError):
                found.append(_orphan(copy) if copy != self.copy else None)
        return sorted(filter(None, found), key=lambda orphan: orphan.time, reverse=True)

    def offer(self) -> None:
        if orphans := self.orphans():
            first, more = orphans[0], f" There are {len(orphans) - 1} more." * (len(orphans) > 2)
            more = more or " There is one more." * (len(orphans) == 2)
            actions = {"Recover": partial(self._recover, first), "Delete": partial(self._discard, first)}
            self.banner.say(f"The program closed before this work was saved: {first.words}.{more}", actions)

    def choose(self) -> None:
        orphans = {f"{number}. {each.words}": each for number, each in enumerate(self.orphans(), 1)}
        if not orphans:
            self.files.prompts.tell("Recover unsaved work", "There is none. It is kept only after a crash.")
        elif chosen := self.files.prompts.pick("Recover unsaved work", "Project", list(orphans)):
            self._recover(orphans[chosen])

    def _discard(self, orphan: Orphan) -> None:
        question = f"Delete the only copy of this work? {orphan.words}."
        if self.files.prompts.choose("Delete unsaved work", question, {"delete": "Delete"}):
            _delete(orphan.copy)
        self.offer()

    def _recover(self, orphan: Orphan) -> None:
        def recovered(contents: Contents, _: Place) -> None:
            self.files.take_recovered(contents, orphan.place)
            self.keep()

            def hand_over(*_: object) -> None:
                # In turn after this window's own copy, so that there is always one.
                if self.copy.exists():
                    _delete(orphan.copy)

            self.controller.saves.start(Task(hand_over, self._kept, self._failed))

        self.files.read_project(orphan.copy, recovered)
