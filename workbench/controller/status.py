"""How what is on screen stands to the document."""

import time
from dataclasses import dataclass
from enum import Enum

from workbench.errors import InputError


class State(Enum):
    CURRENT = "up to date"
    WORKING = "updating…"
    PREVIEW = "preview"
    FAILED = "out of date"
    PAUSED = "out of date: press F5 to update"


@dataclass(frozen=True)
class Status:
    state: State
    error: InputError | None = None
    activity: str = ""
    """What is running, if that takes long enough to mention. It may go on after the answer is up to date."""
    fraction: float | None = None
    seconds_left: float | None = None


class Countdown:
    """The time left, at the pace since the fraction last started to grow."""

    def __init__(self) -> None:
        self._began = self._first = 0.0

    def seconds_left(self, fraction: float) -> float | None:
        now = time.monotonic()
        if not self._began or fraction < self._first:
            self._began, self._first = now, fraction
        elif fraction > self._first and now - self._began > 0.5:
            return (now - self._began) * (1 - fraction) / (fraction - self._first)
        return None
