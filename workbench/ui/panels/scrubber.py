"""Under the Posterior plot: play the observations in, and toss a coin with one key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QBoxLayout, QPushButton, QSlider, QToolButton, QWidget

from workbench.controller.controller import Controller
from workbench.controller.scrubbing import Scrubbing
from workbench.language.model import Structure
from workbench.project.playing import stride
from workbench.project.tossing import Coin, tossable, with_toss
from workbench.results.wording import shortened
from workbench.ui.icons import icon
from workbench.ui.widgets import ShortenedLine, configured, label, row, tip

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_TAKES_TEXT = Qt.WidgetAttribute.WA_InputMethodEnabled
_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


class Scrubber(QWidget):
    learning_wanted = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller, self.scrubbing = controller, Scrubbing(controller)
        self.coin: Coin | None = None
        self._structure: Structure | None = None
        self._icons: dict[QToolButton, str] = {}
        scrubbing = self.scrubbing
        self._play = self._button("Play the observations", "mdi6.play", self.play_or_pause)
        self._back = self._button("Step back", "mdi6.skip-previous", partial(scrubbing.step, -1))
        self._forward = self._button("Step forward", "mdi6.skip-next", partial(scrubbing.step, 1))
        self._all = self._button("Use all the rows", "mdi6.close", scrubbing.finish)
        learning = self._button("Plot the estimate against n", "mdi6.chart-line", self.learning_wanted.emit)
        self.slider = configured(
            QSlider(Qt.Orientation.Horizontal), objectName="observations slider", accessibleName="Observations"
        )
        self.slider.setProperty("look", "rows")
        self.slider.setToolTip("Observations seen so far. The arrow keys step.")
        self._count, self._why = label(name="observations seen"), ShortenedLine("nothing to play")
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._sides = [configured(QPushButton(), objectName=f"toss {side}") for side in ("success", "failure")]
        self._controls, self._tosses = QWidget(), QWidget()
        parts = self._play, self._back, self.slider, self._forward, self._count, self._all, learning
        self._controls.setLayout(controls := row(*parts))
        controls.setSpacing(2)
        self._tosses.setLayout(row(*self._sides))
        self._parts = row(self._tosses, self._controls, self._why)
        self.setLayout(self._parts)
        self._parts.setStretch(1, 1)
        self._parts.setStretch(2, 1)
        # It keeps its room, or the slider would change length under the hand.
        policy = self._all.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._all.setSizePolicy(policy)

        for side, button in enumerate(self._sides):
            button.clicked.connect(partial(self.toss, side))
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(lambda: controller.history.end_gesture())
        for signal in (scrubbing.changed, controller.scene_changed, controller.document_changed):
            signal.connect(self._follow)
        self._shown: tuple[object, ...] = ()
        self._follow()

    def _button(self, name: str, picture: str, run: Callable[[], None]) -> QToolButton:
        button = configured(QToolButton(), objectName=name.lower(), toolTip=name, accessibleName=name)
        configured(button, styleSheet="padding: 2px", icon=icon(picture))
        button.clicked.connect(lambda: run())
        self._icons[button] = picture
        return button

    def play_or_pause(self) -> None:
        (self.scrubbing.pause if self.scrubbing.playing else self.scrubbing.play)()

    def _slid(self, steps: int) -> None:
        self.scrubbing.go_to(min(steps * stride(self.scrubbing.rows), self.scrubbing.rows))

    def toss(self, side: int) -> None:
        # So that the keys work after a click, wherever the focus was.
        self.setFocus()
        if self.coin and self.coin.column in self.controller.document.sheet.cells.by_name:
            self.controller.change(
                f"Toss {self.coin.sides[side]}", with_toss(self.controller.document, self.coin, side)
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """For the keys that no field has taken, so that typing a W into a cell never tosses."""
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent) or not self.isVisible():
            return False
        # A table passes on the very key with which it starts to edit a cell.
        focus = QApplication.focusWidget()
        is_typing = focus is not None and (focus.testAttribute(_TAKES_TEXT) or isinstance(focus, QAbstractItemView))
        if is_typing or event.modifiers() & _COMMANDING:
            return False
        if self.coin and (key := event.text().upper()) in self.coin.keys:
            if not event.isAutoRepeat():
                self.toss(self.coin.keys.index(key))
            return True
        if by := _STEPS.get(Qt.Key(event.key())):
            self.scrubbing.step(by)
        return bool(by)

    def _follow(self) -> None:
        controller, scrubbing = self.controller, self.scrubbing
        model = controller.scene.result.model if controller.scene else None
        if (structure := model.structure if model else None) is not self._structure:
            self._structure, self.coin = structure, tossable(model, controller.document.sheet) if model else None
        engaged = controller.analysis.rows_seen is not None
        state = scrubbing.seen, scrubbing.rows, scrubbing.playing, scrubbing.objection, engaged, self.coin
        if state != self._shown:
            self._shown = state
            self._show(*state)

    def _show(self, seen: int, rows: int, playing: bool, objection: str, engaged: bool, coin: Coin | None) -> None:
        self._tosses.setVisible(coin is not None)
        for button, key, side in zip(self._sides, coin.keys if coin else (), coin.sides if coin else (), strict=False):
            button.setText(f"{key}  {shortened(side, 12)}".replace("&", "&&") if key != side else side)
            button.setToolTip(tip(f"Add one {side}. Its key is {key}, whenever you are not typing in a field."))
        self._controls.setVisible(not objection or engaged)
        self._why.setVisible(bool(objection) and not engaged)
        configured(self._why, text="Press a key for each toss." if coin else objection, toolTip=tip(objection))
        self.slider.blockSignals(True)
        self.slider.setRange(0, -(-rows // stride(rows)))
        self.slider.setValue(-(-seen // stride(rows)))
        self.slider.blockSignals(False)
        self._count.setText(f"{seen:,} of {rows:,}")
        self._count.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{rows:,} of {rows:,}") + 18)
        for each in self._icons:
            each.setIconSize(QSize(height := self.fontMetrics().height() + 2, height))
        self._back.setEnabled(seen > 0)
        self._forward.setEnabled(seen < rows)
        self._all.setVisible(engaged)
        if self._icons[self._play] != (picture := "mdi6.pause" if playing else "mdi6.play"):
            self._icons[self._play] = picture
            self._play.setIcon(icon(picture))
        if self._count.property("look") != (look := "partial" if seen < rows else ""):
            self._count.setProperty("look", look)
            self._count.style().polish(self._count)
        self._arrange()

    def _arrange(self) -> None:
        """The toss buttons take a line of their own rather than squeeze the slider."""
        needed = self._tosses.sizeHint().width() + self._controls.sizeHint().width()
        stacked = self.coin is not None and self.width() < needed
        self._parts.setDirection(QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "_shown"):
            for button, picture in self._icons.items():
                button.setIcon(icon(picture))
            self._shown = ()
            self._follow()
