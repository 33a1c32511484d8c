"""How what is on screen stands to the document."""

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
