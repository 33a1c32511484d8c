"""The handle through which long work is stopped and watched."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.errors import Stopped
from workbench.expressions.operations import Array


@dataclass(frozen=True)
class Progress:
    activity: str
    fraction: float | None = None
    partial: Any = None
    """The chains so far, if there are any."""


@dataclass(frozen=True)
class Job:
    watcher: Callable[[Progress], None] | None = None
    flag: Array = field(default_factory=lambda: np.zeros(1, dtype=np.int64))
    """Not 0 once the job should stop. It is an array so that compiled loops can read it."""

    def stop(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        if self.flag[0]:
            raise Stopped

    def report(self, progress: Progress) -> None:
        self.check()
        if self.watcher:
            self.watcher(progress)
