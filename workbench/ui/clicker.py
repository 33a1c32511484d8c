"""The keys that a presenter's clicker sends."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit, QPlainTextEdit

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class Clicker(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, presentation = window, window.presentation
        forward, back = partial(self._move, 1), partial(self._move, -1)
        self._pages = self._keys({"PgDown": forward, "PgUp": back})
        self._plain = self._keys(
            {"Right": forward, "Left": back, "Space": self._play, "B": self._toss_or_blank, ".": presentation.blank}
        )
        self._escape = self._keys({"Esc": presentation.end})
        self._keys({"Shift+F5": presentation.begin})
        presentation.changed.connect(self._enable)
        window.teaching.changed.connect(self._enable)
        qt = QApplication.instance()
        assert isinstance(qt, QApplication)
        qt.focusChanged.connect(self._enable)
        self._enable()

    def _keys(self, keys: dict[str, Callable[[], None]]) -> list[QShortcut]:
        return [QShortcut(QKeySequence(key), self.window, run) for key, run in keys.items()]

    def _enable(self) -> None:
        presenting = self.window.presentation.active
        typing = isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit | QAbstractItemView)
        for keys, enabled in (
            (self._pages, presenting or (self.window.teaching.lesson is not None and not typing)),
            (self._plain, presenting and not typing),
            (self._escape, presenting),
        ):
            for key in keys:
                key.setEnabled(enabled)

    def _move(self, by: int) -> None:
        window = self.window
        player = window.demonstration.player
        if window.presentation.curtain.isVisible():
            window.presentation.blank()
        elif window.teaching.lesson:
            window.teaching.go_to(window.teaching.place + by)
        elif window.demonstration.isVisible() and player.showing:
            player.step() if by > 0 else player.step_back()
        else:
            window.scrubber.scrubbing.step(by)

    def _play(self) -> None:
        if self.window.demonstration.isVisible():
            self.window.demonstration.switch_playing()
        elif self.window.scrubber.isVisible():
            self.window.scrubber.play_or_pause()

    def _toss_or_blank(self) -> None:
        """B may be the key for one side of a coin."""
        coin = self.window.scrubber.coin
        if coin and "B" in coin.keys and self.window.scrubber.isVisible():
            self.window.scrubber.toss(coin.keys.index("B"))
        else:
            self.window.presentation.blank()
