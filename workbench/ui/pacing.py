"""Rewrite text less often than plots are drawn. Each change lays its panel out again, and nobody reads that fast."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

# How often all but the main plot are redrawn while rows are being played in.
PLAY_MS = 90


class Paced(QObject):
    def __init__(self, show: Callable[[], None], milliseconds: int, parent: QObject) -> None:
        super().__init__(parent)
        self._show, self.owed = show, False
        self._rest = QTimer(self, singleShot=True, interval=milliseconds)
        self._rest.timeout.connect(self._rested)

    def ask(self, may_wait: bool) -> None:
        self.owed = may_wait and self._rest.isActive()
        if not self.owed:
            self._show()
            if may_wait:
                self._rest.start()

    def _rested(self) -> None:
        if self.owed:
            self.ask(may_wait=True)
