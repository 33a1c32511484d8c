"""A sentence over a row of named figures. It keeps its height as they change, so that the plots above hold still."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.ui import theme
from workbench.ui.widgets import configured

_GAP = 22
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap


class Facts(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, objectName=f"{name} facts", accessibleName=f"{name.capitalize()} figures")
        self.words, self.facts, self.alarm = "", dict[str, str](), False
        self._widths: dict[str, int] = {}
        self._words_height = 0

    def say(self, words: str, facts: tuple[tuple[str, str], ...], alarm: bool) -> None:
        if [name for name, _ in facts] != list(self.facts):
            self._forget()
        self.words, self.facts, self.alarm = words, dict(facts), alarm
        self.setAccessibleDescription(" ".join([words, *(f"{name}: {value}." for name, value in facts)]))
        self._fit()
        self.update()

    def words_at(self, point: QPoint) -> str:
        names = (name for name, place in zip(self.facts, self._places(), strict=True) if place.contains(point))
        return next(names, self.words if point.y() < self._words_height else "")

    def _forget(self) -> None:
        self._widths, self._words_height = {}, 0

    def _bold(self) -> QFont:
        font = self.font()
        font.setBold(True)
        return font

    def _places(self) -> list[QRect]:
        places, x, y, height = [], 0, self._words_height, 2 * self.fontMetrics().height() + 3
        for width in self._widths.values():
            if x and x + width > self.width():
                x, y = 0, y + height
            places.append(QRect(x, y, width, height - 3))
            x += width + _GAP
        return places

    def _fit(self) -> None:
        plain, bold = self.fontMetrics(), QFontMetrics(self._bold())
        if self.words:
            needed = plain.boundingRect(QRect(0, 0, self.width(), 0), _WRAPPED, self.words).height() + 4
            self._words_height = max(self._words_height, needed)
        for name, value in self.facts.items():
            self._widths[name] = max(
                self._widths.get(name, 0), plain.horizontalAdvance(name), bold.horizontalAdvance(value)
            )
        self.setFixedHeight(max((each.bottom() + 1 for each in self._places()), default=self._words_height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._forget()
            self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._forget()
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.colour("problem" if self.alarm else "data"))
            painter.drawText(self.rect(), _WRAPPED, self.words)
            for (name, value), place in zip(self.facts.items(), self._places(), strict=True):
                for text, font, role, side in (
                    (name, self.font(), "muted", Qt.AlignmentFlag.AlignTop),
                    (value, self._bold(), "data", Qt.AlignmentFlag.AlignBottom),
                ):
                    painter.setFont(font)
                    painter.setPen(theme.colour(role))
                    painter.drawText(place, side | Qt.TextFlag.TextDontClip, text)
