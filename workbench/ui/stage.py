"""Only a few panels, for a lesson or a presentation. The user's own layout waits behind them."""

from collections.abc import Collection
from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QMainWindow, QToolBar

from workbench.lessons.panels import INPUTS, LARGE_PLOTS, SMALL_PLOTS, WORDS
from workbench.ui.layout import VERSION
from workbench.ui.panels.base import Dock

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_MOST_STACKED = 3
# A window manager may resize the window several times on its way out of full screen.
_SETTLING_MS = 600


class Stage(QObject):
    def __init__(self, window: QMainWindow, docks: dict[str, Dock]) -> None:
        super().__init__(window)
        self.window, self.docks = window, docks
        self.behind: QByteArray | None = None
        """The user's own layout, while the stage is set."""
        self._restored = QByteArray()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._resized)
        window.installEventFilter(self)

    @property
    def shown(self) -> set[str]:
        return {name for name, dock in self.docks.items() if not dock.isHidden()}

    def show_only(self, names: Collection[str]) -> None:
        """A lesson across the top; under it the inputs, the plots and the words, from left to right."""
        window, docks, wanted = self.window, self.docks, self.docks.keys() & names
        if self.behind is None:
            self.behind = window.saveState(VERSION)
        elif wanted == self.shown and not any(docks[name].isFloating() for name in wanted):
            return
        self._settling.stop()
        self._clear()
        inputs, large, small, words = self._parts(wanted)
        columns = [column for column in (inputs, large or small, words) if column]
        root = docks["lesson"] if "lesson" in wanted else columns[0][0]
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, root)
        stacks = inputs[:_MOST_STACKED], words[:_MOST_STACKED], large[:1] + small[:1]
        splits = [(root, column[0], _DOWN) for column in columns[:1] if "lesson" in wanted]
        splits += [(one[0], other[0], _ACROSS) for one, other in pairwise(columns)]
        splits += [(*pair, _DOWN) for part in stacks for pair in pairwise(part)]
        splits += [(*pair, _ACROSS) for part in (large, small) for pair in pairwise(part)]
        root.show()
        for first, second, direction in splits:
            window.splitDockWidget(first, second, direction)
            second.show()
        for part in (inputs, words):
            for first, second in pairwise(part[_MOST_STACKED - 1 :]):
                window.tabifyDockWidget(first, second)
                second.show()
        self.fit()

    def _parts(self, names: Collection[str]) -> list[list[Dock]]:
        parts = INPUTS, LARGE_PLOTS, SMALL_PLOTS, WORDS
        return [[self.docks[name] for name in part if name in names] for part in parts]

    def _clear(self) -> None:
        for dock in self.docks.values():
            dock.setFloating(False)
            self.window.removeDockWidget(dock)

    def fit(self) -> None:
        window, shown = self.window, self.shown
        inputs, large, small, words = self._parts(shown)
        width, plots = window.width(), large or small
        side = min(46 * self.docks["lesson"].widget().fontMetrics().averageCharWidth(), 0.285 * width)
        # A formula shrinks to the width that it is given.
        right = max(side, (0.32 if inputs else 0.44) * width) if "formula" in shown else side
        middle = width - side * bool(inputs) - right * bool(words)
        sizes = (side, middle, right) if plots else (0.4 * width, 0, 0.6 * width)
        columns = [(part[0], size) for part, size in zip((inputs, plots, words), sizes, strict=True) if part]
        height = window.height() - self.docks["lesson"].minimumSizeHint().height() * ("lesson" in shown)
        for direction, shares in (
            (_ACROSS, columns),
            *((_ACROSS, [(dock, middle / len(part)) for dock in part]) for part in (large, small)),
            *((_DOWN, [(dock, height / len(part)) for dock in part[:_MOST_STACKED]]) for part in (inputs, words)),
            (_DOWN, [(part[0], share * height) for part, share in ((large, 0.58), (small, 0.42)) if part]),
        ):
            if len(shares) > 1:
                window.resizeDocks([dock for dock, _ in shares], [round(size) for _, size in shares], direction)

    def strike(self) -> None:
        """Bring the user's own layout back."""
        if (state := self.behind) is not None:
            self.behind = None
            self._clear()
            self.restore(state)

    def restore(self, state: QByteArray) -> None:
        self._restored = state
        self._settling.start()
        self._apply()

    def _apply(self) -> None:
        # Which bars are showing is part of Qt's state, and no part of ours.
        bars = {bar: bar.isHidden() for bar in self.window.findChildren(QToolBar)}
        self.window.restoreState(self._restored, VERSION)
        for bar, hidden in bars.items():
            bar.setHidden(hidden)

    def _resized(self) -> None:
        if self._settling.isActive():
            self._apply()
        elif self.behind is not None:
            self.fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            # Qt may be in the middle of moving docks, and crashes if they are moved again before it has done.
            self._soon.start()
        return False
