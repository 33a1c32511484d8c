"""A slider with a typed field, for one constant of a distribution."""

import math

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider

from workbench.data.percentages import meant_by_percentage
from workbench.distributions.base import Domain
from workbench.results.wording import tidy
from workbench.ui.widgets import NumberField, configured

_STEPS = 1000
_HANDLE = 14
_LOG_REACH = math.log(20)
# So that the distance between the ends never overflows.
_FURTHEST = 1e300


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the panel must not move a prior that passes under the pointer.
        event.ignore()


class PriorSlider(QObject):
    """The slider's range is laid around the value, and laid afresh whenever the value comes to its end."""

    changed = Signal(float)

    def __init__(self, name: str, domain: Domain, parent: QObject, reaches_zero: bool) -> None:
        super().__init__(parent)
        self.domain, self._reaches_zero = domain, reaches_zero
        self.slider = configured(
            _Slider(Qt.Orientation.Horizontal),
            objectName=f"{name} slider",
            accessibleName=name,
            maximum=_STEPS,
            singleStep=10,
            pageStep=100,
        )
        self.slider.setMinimumSize(50, 20)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.field = NumberField(name, lambda value: "" if domain.contains(value) else f"must be {domain.words}")
        self.field.of_percentage = lambda number: meant_by_percentage(number, is_share=domain.high <= 1)
        self._logarithmic = domain.low == 0 and domain.high == math.inf
        self._ends: tuple[float, float] | None = None
        self._at_rest = (0, 0.0)
        """The position and the value when the slider was last let go."""
        self.slider.valueChanged.connect(self._slid)
        self.field.entered.connect(self.changed)

    def show_value(self, value: float, spread: float) -> None:
        """`spread` is how far a location may sensibly move."""
        self.field.show_number(value)
        if self.slider.isSliderDown():
            return
        at = (
            value
            if not self._logarithmic
            else math.log(value)
            if value > 0
            else self._ends[0]
            if self._ends
            else -_LOG_REACH
        )
        if math.isfinite(self.domain.high - self.domain.low):
            self._ends = self.domain.low, self.domain.high
        elif self._logarithmic and value <= 0:
            self._ends = self._ends or (-_LOG_REACH, _LOG_REACH)
        else:
            reach = _LOG_REACH if self._logarithmic else max(min(4 * spread, _FURTHEST), 1e-12 * abs(value))
            low, high = self._ends or (at, at)
            if not (
                low + 0.02 * (high - low) < at < high - 0.02 * (high - low) and reach / 4 < high - low < 16 * reach
            ):
                self._ends = at - reach, at + reach
        assert self._ends is not None
        low, high = self._ends
        self.slider.blockSignals(True)
        self.slider.setValue(round(_STEPS * min(max((at - low) / (high - low), 0), 1)))
        self.slider.blockSignals(False)
        self._at_rest = self.slider.value(), value

    def _slid(self, position: int) -> None:
        assert self._ends is not None
        low, high = self._ends
        # A hand that comes back means the very value that it left, which may have more digits than a pixel gives.
        half_a_pixel = 0.5 * _STEPS / max(self.slider.width() - _HANDLE, 1) + 1
        if self.slider.isSliderDown() and abs(position - self._at_rest[0]) <= half_a_pixel:
            self.changed.emit(self._at_rest[1])
            return
        if math.isfinite(self.domain.high) and not self.domain.includes_ends:
            position = min(max(position, 1), _STEPS - 1)
        at = low + (high - low) * position / _STEPS
        value = float(f"{math.exp(min(at, 700)):.3g}") if self._logarithmic else tidy(at, (high - low) / _STEPS * 1.001)
        if self._reaches_zero and position == 0:
            value = 0.0
        self.changed.emit(float(round(value)) if self.domain.whole else value)
