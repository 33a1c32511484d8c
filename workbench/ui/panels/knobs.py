"""A demonstration's settings, in as many columns as there is room for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSlider, QWidget

from workbench.lessons.demonstration import Control, Number, Pick, Text
from workbench.results.wording import tidy
from workbench.ui.widgets import Choice, NumberField, configured, label, row, tip

_STEPS = 1000
_LETTERS_IN_A_COLUMN = 40


class _Slide(QWidget):
    changed = Signal(float)

    def __init__(self, control: Number) -> None:
        super().__init__()
        self._control = control
        self._scale: Callable[[float], float] = math.log if control.logarithmic else float
        self._back: Callable[[float], float] = math.exp if control.logarithmic else float
        self._low, self._span = self._scale(control.low), self._scale(control.high) - self._scale(control.low)
        name = f"demonstration {control.name}"
        self.slider = configured(
            QSlider(Qt.Orientation.Horizontal), objectName=f"{name} slider", accessibleName=control.label
        )
        self.slider.setRange(0, min(_STEPS, round(self._span)) if control.whole and not control.logarithmic else _STEPS)
        self.slider.setSingleStep(max(self.slider.maximum() // 100, 1))
        self.slider.setMinimumSize(40, 20)
        limits = f"must be from {self._short(control.low, 4):.15g} to {self._short(control.high, 4):.15g}"
        self.field = NumberField(name, lambda value: "" if control.low <= value <= control.high else limits)
        self.field.setAccessibleName(control.label)
        self.setLayout(row(self.slider, self.field))
        self.slider.valueChanged.connect(self._slid)
        self.field.entered.connect(self.changed)

    def _short(self, value: float, digits: int) -> float:
        """Far from zero, the digits that tell the slider's places apart come later."""
        control = self._control
        reach = max(abs(control.low), abs(control.high)) / (control.high - control.low or math.inf)
        return float(f"{value:.{digits + int(math.log10(max(reach, 1)))}g}")

    def _slid(self, position: int) -> None:
        control, value = self._control, self._back(self._low + self._span * position / self.slider.maximum())
        value = float(f"{value:.3g}") if control.logarithmic else tidy(value, self._span / _STEPS * 1.001)
        self.changed.emit(min(max(float(round(value)) if control.whole else value, control.low), control.high))

    def select(self, value: float) -> None:
        self.field.show_number(self._short(value, 6))
        if not self.slider.isSliderDown():
            self.slider.blockSignals(True)
            self.slider.setValue(round(self.slider.maximum() * (self._scale(value) - self._low) / (self._span or 1)))
            self.slider.blockSignals(False)


class _Entry(QLineEdit):
    changed = Signal(str)

    def __init__(self, control: Text) -> None:
        super().__init__()
        configured(self, objectName=f"demonstration {control.name}", accessibleName=control.label)
        self._shown = ""
        self.editingFinished.connect(self._finished)

    def _finished(self) -> None:
        if self.text() != self._shown:
            self.changed.emit(self.text())

    def select(self, value: str) -> None:
        if value != self._shown:
            self._shown = value
            self.setText(value)
            self.setCursorPosition(0)


class Knobs(QWidget):
    changed = Signal(str, object)
    released = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        self._grid.setVerticalSpacing(3)
        self._knobs: dict[str, tuple[Control, QWidget, _Slide | Choice | _Entry]] = {}
        self._arranged: tuple[object, ...] = ()

    def show_controls(self, controls: Sequence[Control]) -> None:
        """A knob that stays is kept, because it may be in the user's hand."""
        earlier, self._knobs = self._knobs, {}
        for control in controls:
            kept = earlier.get(control.name)
            if kept and replace(kept[0], value=control.value) == control:  # type: ignore[arg-type]
                self._knobs[control.name] = earlier.pop(control.name)
            else:
                self._knobs[control.name] = self._made(control)
            self._knobs[control.name][2].select(control.value)  # type: ignore[arg-type]
        for widget in (each for _, *widgets in earlier.values() for each in widgets):
            self._grid.removeWidget(widget)
            widget.setObjectName("")
            widget.hide()
            widget.deleteLater()
        self._arrange()

    def _made(self, control: Control) -> tuple[Control, QWidget, _Slide | Choice | _Entry]:
        knob: _Slide | Choice | _Entry
        if isinstance(control, Pick):
            knob = Choice(f"demonstration {control.name}", control.options, letters=6)
            knob.setAccessibleName(control.label)
            knob.chosen.connect(partial(self.changed.emit, control.name))
        elif isinstance(control, Text):
            knob = _Entry(control)
            knob.changed.connect(partial(self.changed.emit, control.name))
        else:
            knob = _Slide(control)
            knob.changed.connect(partial(self.changed.emit, control.name))
            knob.slider.sliderReleased.connect(self.released)
            knob.field.refused.connect(self.refused)
        title = label(control.label)
        for widget in (title, knob):
            widget.setToolTip(tip(control.help))
        return control, title, knob

    def _arrange(self) -> None:
        columns = max(self.width() // (_LETTERS_IN_A_COLUMN * self.fontMetrics().averageCharWidth()), 1)
        if (arranged := (columns, *(knob for _, _, knob in self._knobs.values()))) == self._arranged:
            return
        self._arranged = arranged
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, 0)
        for place, (_, title, knob) in enumerate(self._knobs.values()):
            line, column = divmod(place, columns)
            self._grid.addWidget(title, line, 2 * column)
            self._grid.addWidget(knob, line, 2 * column + 1)
            self._grid.setColumnStretch(2 * column + 1, 1)
        self.setMinimumWidth(100)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
