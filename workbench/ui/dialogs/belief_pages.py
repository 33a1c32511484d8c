"""The four ways to state a belief. Each page reads its fields, and raises `InputError` if they cannot be used."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from workbench.data.cells import parse_cell
from workbench.data.table import number_text
from workbench.distributions import Flat, Known
from workbench.distributions.elicitation import Belief
from workbench.distributions.statements import MEANINGS, Bounds, Quantiles, from_chips, from_quantiles, from_range
from workbench.errors import InputError
from workbench.project.eliciting import Subject
from workbench.results.wording import Naming, tidy
from workbench.ui.dialogs.chips import ChipBoard
from workbench.ui.widgets import Choice, configured, label, row

_QUANTILES = 7


def _number(field: QLineEdit, suffix: str = "") -> float:
    text = field.text().strip().removesuffix(suffix)
    number = parse_cell(text)
    if not text:
        raise InputError(f"Enter the {field.accessibleName()}.")
    if number is None or not math.isfinite(number):
        raise InputError(f'The {field.accessibleName()}, "{field.text()}", is not a number.')
    return number


def _chance(field: QLineEdit) -> float:
    return _number(field, "%") / 100


class Page(QWidget):
    changed = Signal()
    title, hint = "", ""

    def __init__(self, subject: Subject, named: Naming) -> None:
        super().__init__()
        self.subject, self.named = subject, named
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 8, 0, 0)
        self.column.addWidget(label(self.hint, "muted", wraps=True))
        self.fill()

    def fill(self) -> None:
        raise NotImplementedError

    def stated(self, bounds: Bounds) -> Quantiles | Belief:
        raise NotImplementedError

    def field(self, name: str, value: float | None, digits: int = 11) -> QLineEdit:
        made = configured(QLineEdit("" if value is None else number_text(value)), objectName=name, accessibleName=name)
        made.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits) + 14)
        made.textChanged.connect(self.changed)
        return made

    def unit(self) -> QWidget:
        return label(self.named.unit[:16], "muted")

    def present(self, *chances: float) -> list[float]:
        """Round values that say what the present prior does."""
        values, (low, high) = self.subject.present(list(chances)), self.subject.bounds()
        gap = (values[-1] - values[0]) / 20
        return [tidy(value, min(gap, (value - low) / 4, (high - value) / 4)) for value in values]


class RangePage(Page):
    title, hint = "Range", "Give a range that you would be surprised to find the true value outside."

    def fill(self) -> None:
        low, high = self.present(0.05, 0.95)
        if len(self.subject.own.form.fields) == 1 and self.subject.own.family not in (Flat, Known):
            # A family with one argument can hold only a range that starts where it does.
            low, high = self.subject.bounds()[0], self.present(0.05, 0.9)[1]
        self._chance = self.field("chance", 90, 6)
        self.low, self._high = self.field("lower end", low), self.field("upper end", high)
        form = QFormLayout()
        form.addRow("I am", row(self._chance, label("% sure that it is"), None))
        form.addRow("between", row(self.low, self.unit(), None))
        form.addRow("and", row(self._high, self.unit(), None))
        self.column.addLayout(form)
        self.column.addStretch()

    def stated(self, bounds: Bounds) -> Quantiles:
        chance = _chance(self._chance)
        # 0.9 means 90%: nobody is 0.9% sure of their range.
        return from_range(100 * chance if chance < 0.01 else chance, _number(self.low), _number(self._high), bounds)


class QuantilesPage(Page):
    title, hint = "Quantiles", "Give two or more values, each with the chance that the true value is below it."

    def fill(self) -> None:
        first = dict(enumerate(zip((25, 50, 75), self.present(0.25, 0.5, 0.75), strict=True)))
        self._rows = []
        for place in range(_QUANTILES):
            percent, value = first.get(place, (None, None))
            pair = self.field(f"chance in row {place + 1}", percent, 6), self.field(f"value in row {place + 1}", value)
            self.column.addLayout(row(pair[0], label("% that it is below"), pair[1], self.unit(), None))
            self._rows.append(pair)
        self.column.addStretch()

    def stated(self, bounds: Bounds) -> Quantiles:
        filled = ((chance, value) for chance, value in self._rows if value.text().strip())
        return from_quantiles([(_chance(chance), _number(value)) for chance, value in filled], bounds)


class GuessPage(Page):
    title, hint = "Best guess", "Give your best guess, and say how much data your knowledge is as good as."

    def fill(self) -> None:
        self._meaning = Choice("meaning", {key: MEANINGS[key].words for key in self.subject.meanings})
        self._guess, self._worth = self.field("best guess", self.present(0.1, 0.5, 0.9)[1]), self.field("worth", 10)
        self._spread, self._counted = self.field("sd of one observation", self.subject.known_spread), label()
        self._form, self._spread_row = QFormLayout(), row(self._spread, self.unit(), None)
        self._form.addRow("The quantity is", self._meaning)
        self._form.addRow("My best guess is", row(self._guess, self.unit(), None))
        self._form.addRow("It is worth", row(self._worth, self._counted, None))
        self._form.addRow("each with an sd of", self._spread_row)
        self.column.addLayout(self._form)
        self.column.addStretch()
        self._meaning.chosen.connect(self._meaning_chosen)
        self._meaning_chosen()

    def _meaning_chosen(self) -> None:
        self._counted.setText(MEANINGS[self._meaning.key].counted)
        self._form.setRowVisible(self._spread_row, self._meaning.key == "mean")
        self.changed.emit()

    def stated(self, bounds: Bounds) -> Belief:
        spread = _number(self._spread) if self._meaning.key == "mean" else 1.0
        return MEANINGS[self._meaning.key].belief(_number(self._guess), _number(self._worth), spread, bounds)


class ChipsPage(Page):
    title = "Chips"
    hint = "Pile chips where you would bet that the true value is: click, drag, or use the arrow keys and digits."

    def fill(self) -> None:
        (low, high), bounds = self.subject.present([0.005, 0.995]), self.subject.bounds()
        step = 10.0 ** math.floor(math.log10((high - low) / 3 or 1))
        low, high = tidy(math.floor(low / step) * step, step), tidy(math.ceil(high / step) * step, step)
        self._low, self._high = (
            self.field("first edge", max(low, bounds[0]), 8),
            self.field("last edge", min(high, bounds[1]), 8),
        )
        self._board = ChipBoard()
        clear = configured(QPushButton("Clear", autoDefault=False), objectName="clear chips")
        clear.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        clear.clicked.connect(self._board.clear)
        self._board.changed.connect(self.changed)
        self.column.addLayout(row(label("Bins from"), self._low, label("to"), self._high, None, clear))
        self.column.addWidget(self._board, 1)

    def stated(self, bounds: Bounds) -> Quantiles:
        low, high = _number(self._low), _number(self._high)
        self._board.show_range(low, high)
        return from_chips(low, high, self._board.chips, bounds)
