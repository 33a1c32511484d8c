"""Whatever has no hover text of its own explains the statistical terms that it shows."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QStyle, QTabBar, QToolTip, QWidget

from workbench.ui.widgets import explained


@runtime_checkable
class _PaintsWords(Protocol):
    def words_at(self, point: QPoint) -> str: ...


def _paragraph_at(label: QLabel, point: QPoint) -> tuple[str, int]:
    """With the place in it that is pointed at. A label does not tell, so its text is laid out again."""
    document, room = QTextDocument(documentMargin=0, defaultFont=label.font()), label.contentsRect()
    (document.setHtml if label.textFormat() == Qt.TextFormat.RichText else document.setPlainText)(label.text())
    document.setDefaultTextOption(label.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask)
    document.setTextWidth(room.width() if label.wordWrap() else -1)
    area = QStyle.alignedRect(label.layoutDirection(), label.alignment(), document.size().toSize(), room)
    place = document.documentLayout().hitTest(QPointF(point - area.topLeft()), Qt.HitTestAccuracy.FuzzyHit)
    block = document.findBlock(max(place, 0))
    return block.text(), place - block.position()


def _words_at(widget: QWidget, point: QPoint) -> tuple[str, int]:
    match widget:
        case QLabel():
            return _paragraph_at(widget, point)
        case QAbstractButton():
            return widget.text(), 0
        case QComboBox():
            return widget.currentText(), 0
        case QTabBar():
            return widget.tabText(widget.tabAt(point)), 0
        case _PaintsWords():
            return widget.words_at(point), 0
    return "", 0


class Terms(QObject):
    """A request for a hover text that no widget answers rises to its window, so only windows are watched."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        qt = QApplication.instance()
        assert isinstance(qt, QApplication)
        qt.focusChanged.connect(self._follow_focus)
        window.installEventFilter(self)

    def watch_sender(self) -> None:
        """For a panel that has become a window."""
        self.sender().installEventFilter(self)

    def _follow_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        if now:
            now.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or not isinstance(watched, QWidget):
            return False
        under = watched.childAt(event.pos())
        while under and under is not watched and event.type() == QEvent.Type.ToolTip:
            if text := explained(*_words_at(under, under.mapFrom(watched, event.pos()))):
                QToolTip.showText(event.globalPos(), text, under)
                return True
            under = under.parentWidget()
        return False
