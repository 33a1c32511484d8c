"""Small parts that several panels share."""

import html
import math
from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QLineEdit, QSizePolicy, QWidget

from workbench.data.cells import parse_cell
from workbench.data.percentages import is_percentage, meant_by_percentage
from workbench.data.table import number_text
from workbench.errors import InputError
from workbench.results.glossary import terms_in

BY_KEYS = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason, Qt.FocusReason.ShortcutFocusReason
_MOST_TERMS, _MOST_EXPLAINED = 3, 60


def configured[Widget: QWidget](widget: Widget, **properties: object) -> Widget:
    """The widget with these Qt properties. Constructors take them too, but are not typed for inherited ones."""
    for name, value in properties.items():
        assert widget.metaObject().indexOfProperty(name) >= 0, name
        widget.setProperty(name, value)
    return widget


def label(text: str = "", look: str = "", name: str = "", wraps: bool = False, kind: type[QLabel] = QLabel) -> QLabel:
    """Always plain text, so that a column called <b> stays <b>."""
    made = configured(kind(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps), objectName=name)
    made.setProperty("look", look)
    if wraps:
        # A long word must not be able to widen its panel.
        made.setMinimumWidth(40)
    return made


def is_undo_or_redo(event: QEvent) -> bool:
    """Whether a field is being offered these keys before the window's commands are."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    return any(map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))


def tip(text: str) -> str:
    return f"<p>{html.escape(text)}</p>" if text else ""


def explained(text: str, near: int = 0) -> str:
    """A hover text for the statistical terms in this text, which is empty if there are none."""
    terms = terms_in(text, near)[:_MOST_TERMS]
    return "".join(f"<p><b>{html.escape(each.name)}.</b> {html.escape(each.sentence)}</p>" for each in terms)


def announce(source: QWidget, text: str) -> None:
    """To a screen reader, if there is one."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, text))


def row(*parts: QWidget | None) -> QHBoxLayout:
    """Widgets side by side. None is a stretchy gap."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout


class Choice(QComboBox):
    """A choice among keys. `chosen` fires only for the user's own choice, never for `offer`."""

    chosen = Signal(str)

    def __init__(self, name: str, options: Mapping[str, str] | None = None, letters: int = 0) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.capitalize(), focusPolicy=Qt.FocusPolicy.StrongFocus)
        if letters:
            self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setMinimumContentsLength(letters)
        self._options: dict[str, str] = {}
        self._offering = False
        self.offer(options or {})
        self.currentIndexChanged.connect(self._changed)

    def offer(self, options: Mapping[str, str], current: str | None = None) -> None:
        self._offering = True
        if options != self._options:
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
            longest = max(options.values(), key=len, default="")
            self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 40, 500))
        self._offering = False
        self.select(current)

    def select(self, key: str | None) -> None:
        if key in self._options and key != self.key:
            self._offering = True
            self.setCurrentIndex(list(self._options).index(key))
            self._offering = False

    def clear_choice(self) -> None:
        self._offering = True
        self.setCurrentIndex(-1)
        self._offering = False

    @property
    def key(self) -> str:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else ""

    def _changed(self) -> None:
        if not self._offering:
            self.chosen.emit(self.key)

    def minimumSizeHint(self) -> QSize:
        """In a narrow panel it gives way, because a scroll bar would hide more."""
        usual = super().minimumSizeHint()
        return QSize(min(usual.width(), 7 * self.fontMetrics().averageCharWidth() + 26), usual.height())

    def showPopup(self) -> None:
        for place in range(min(self.count(), _MOST_EXPLAINED)):
            self.setItemData(place, explained(self.itemText(place)), Qt.ItemDataRole.ToolTipRole)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change a choice that passes under the pointer.
        event.ignore()


class FittedChoice(Choice):
    """As wide as its present choice, where there is room."""

    def sizeHint(self) -> QSize:
        least, metrics = super().sizeHint(), self.fontMetrics()
        wanted = metrics.horizontalAdvance(self.currentText()) + 6 * metrics.averageCharWidth()
        return QSize(max(least.width(), wanted), least.height())

    def _changed(self) -> None:
        self.updateGeometry()
        self.setToolTip(tip(self.currentText()) + explained(self.currentText()))
        super()._changed()


class NumberField(QLineEdit):
    """A typed number. What is not acceptable stays in the field, marked, and `refused` says why."""

    entered = Signal(float)
    refused = Signal(str)

    def __init__(self, name: str, objection: Callable[[float], str] = lambda _: "", suffix: str = "") -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.capitalize())
        self._objection, self._suffix, self._shown = objection, suffix, ""
        self.of_percentage: Callable[[float], float] = lambda number: meant_by_percentage(number, suffix)
        """What a number typed with a % sign stands for. It raises `InputError` where that has no meaning."""
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self._finished)

    def _size_for(self, digits: int) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * digits) + 14, super().sizeHint().height())

    def sizeHint(self) -> QSize:
        return self._size_for(7)

    def minimumSizeHint(self) -> QSize:
        return self._size_for(5)

    def show_number(self, number: float) -> None:
        text = number_text(float(f"{number:.14g}")) + self._suffix
        if text != self._shown:
            self._shown = text
            self.setText(text)
            self.setCursorPosition(0)
            self._mark("")

    def event(self, event: QEvent) -> bool:
        # Once a number is entered, undo belongs to the document and no longer to this field's text.
        if is_undo_or_redo(event) and self.text() == self._shown:
            return False
        return super().event(event)

    def _finished(self) -> None:
        if self.text() == self._shown:
            self._mark("")
            return
        number = parse_cell(self.text().strip().removesuffix(self._suffix))
        if number is not None and is_percentage(self.text()):
            try:
                number = self.of_percentage(number)
            except InputError as error:
                self._mark(f"{self.accessibleName()}: {error}")
                return
        if number is None or math.isnan(number):
            self._mark(f'{self.accessibleName()}: "{self.text()}" is not a number.')
        elif objection := self._objection(number):
            self._mark(f"{self.accessibleName()} {objection}.")
        else:
            self._shown = ""
            self.show_number(number)
            self.entered.emit(number)

    def _mark(self, problem: str) -> None:
        if problem or self.property("invalid"):
            self.setProperty("invalid", bool(problem))
            self.setAccessibleDescription(problem)
            self.style().polish(self)
            self.refused.emit(problem)


class ShortenedLine(QLabel):
    """One quiet line, which ends in an ellipsis where there is no room for it all."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        configured(self, objectName=name)
        self.setProperty("look", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def shown(self) -> str:
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.contentsRect().width())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self.shown)


class Complaint(QLabel):
    """A message in place, which takes no room when there is nothing to say."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        configured(self, objectName=name)
        self.setProperty("look", "problem")
        self.setMinimumWidth(40)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))
