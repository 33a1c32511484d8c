"""The Answer panel's table of answers under the present and the pinned priors."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from workbench.results.figures.tables import estimate_headers
from workbench.results.rivals import Comparison, Entry
from workbench.ui import theme
from workbench.ui.widgets import configured, label

_GAP = 5
_Align = Qt.AlignmentFlag


class _Numbers(QWidget):
    """It paints its own text: labels would have the whole panel laid out again for each frame of a drag."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.headers: tuple[str, ...] = ()
        self.entries: tuple[Entry, ...] = ()

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(0, line + (2 * line + _GAP) * len(self.entries))

    def _cells(self, painter: QPainter, top: int, texts: tuple[str, ...]) -> None:
        metrics = self.fontMetrics()
        widths = [metrics.horizontalAdvance(text) for text in texts]
        # The interval is centred where it has room, and is the first to be cut where it has none.
        room = self.width() - widths[0] - widths[2] - 4 * _GAP
        middle = metrics.elidedText(texts[1], Qt.TextElideMode.ElideRight, room)
        width = min(widths[1], room)
        left = min(max((self.width() - width) // 2, widths[0] + 2 * _GAP), self.width() - widths[2] - 2 * _GAP - width)
        for x, text in ((0, texts[0]), (left, middle), (self.width() - widths[2] - 1, texts[2])):
            painter.drawText(x, top + metrics.ascent(), text)

    def paintEvent(self, event: QPaintEvent) -> None:
        line, bold = self.fontMetrics().height(), QFont(self.font())
        bold.setBold(True)
        with QPainter(self) as painter:
            painter.setPen(theme.colour("muted"))
            self._cells(painter, 0, self.headers)
            for place, entry in enumerate(self.entries):
                top = line + _GAP + place * (2 * line + _GAP)
                painter.fillRect(0, top - 3, self.width(), 1, theme.colour("faint"))
                evidence = _evidence(entry)
                painter.setPen(theme.colour("muted"))
                painter.drawText(QRect(0, top, self.width(), line), _Align.AlignRight, evidence)
                painter.setPen(theme.colour("data"))
                self._cells(painter, top + line, entry.cells or ("–",) * 3)
                room = self.width() - self.fontMetrics().horizontalAdvance(evidence) - _GAP
                name = QFontMetrics(bold).elidedText(entry.name, Qt.TextElideMode.ElideRight, room)
                painter.setFont(bold)
                painter.drawText(0, top + self.fontMetrics().ascent(), name)
                painter.setFont(self.font())


def _evidence(entry: Entry) -> str:
    return f"support {entry.support}" if entry.support else ""


class SideBySide(QWidget):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="side by side", accessibleName="Answers under each prior")
        self.numbers, self.remarks = _Numbers(), label(look="muted", name="rival remarks", wraps=True)
        self.numbers.setToolTip(
            "<p>Support is the ratio of the evidence: how many times more probable the data are under that prior "
            "than under the present one.</p>"
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 4)
        column.addWidget(self.numbers)
        column.addWidget(self.remarks)
        self.hide()

    def show_comparison(self, comparison: Comparison | None) -> None:
        self.setVisible(comparison is not None)
        if comparison is None:
            return
        numbers, count = self.numbers, len(self.numbers.entries)
        numbers.headers = (*estimate_headers(comparison.view), comparison.chance_header)
        numbers.entries = comparison.entries
        if len(numbers.entries) != count:
            numbers.updateGeometry()
        numbers.update()
        spoken = (f"{each.name}: {', '.join(each.cells)}." for each in numbers.entries if each.cells)
        self.setAccessibleDescription(" ".join(spoken))
        remarks = "\n".join(f"{each.name}: {each.remark}" for each in comparison.pinned if each.remark)
        self.remarks.setText(remarks)
        self.remarks.setVisible(bool(remarks))
