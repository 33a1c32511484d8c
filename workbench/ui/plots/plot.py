"""A widget that shows any figure: its title, its canvas or table, and its caption, or else its message."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QVBoxLayout, QWidget

from workbench.results.figures.marks import Figure, Label, Mark
from workbench.results.figures.spoken import description
from workbench.ui.plots.canvas import Canvas
from workbench.ui.plots.grid import GridView
from workbench.ui.widgets import ShortenedLine, configured, label

_STILL_MS = 400


class _Caption(QWidget):
    """A label outside any layout, so that new figures in it do not lay the whole window out afresh."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._label = label(look="muted", name=name, wraps=True)
        self._label.setParent(self)
        self._label.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)

    def say(self, text: str) -> None:
        self._label.setText(text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            # The label is told of the new type after this widget is.
            QTimer.singleShot(0, self, self._fit)

    def _fit(self) -> None:
        height = self._label.heightForWidth(self.width()) if self._label.text() else 0
        self.setFixedHeight(height)
        self._label.resize(self.width(), height)


class Plot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=f"{name.capitalize()} plot", focusPolicy=Qt.FocusPolicy.TabFocus)
        # Words are found only for a figure that has come to rest, so a drag pays nothing for them.
        self._still = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._describe)
        self.view = Canvas()
        self.x_label, self.caption = ShortenedLine(f"{name} axis"), _Caption(f"{name} caption")
        self.message = label(look="muted", name=f"{name} message", wraps=True)
        for each in (self.x_label, self.message):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title = label(look="heading", name=f"{name} title", wraps=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title.hide()
        self.notes: list[Mark] = []
        """What is drawn over the figure, and leaves the program with it."""
        self._name = name
        self._table: GridView | None = None
        drawing = QWidget()
        column = self._column = QVBoxLayout(drawing)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        column.addWidget(self.title)
        column.addWidget(self.view, 1)
        column.addWidget(self.x_label)
        column.addWidget(self.caption)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(drawing)
        self._pages.addWidget(self.message)

        self.figure = Figure(message="…")

    def show_figure(self, figure: Figure) -> None:
        if figure is self.figure:
            return
        self.figure = figure
        self.setAccessibleDescription("")
        self._still.start()
        self._pages.setCurrentIndex(bool(figure.message))
        self.message.setText(figure.message)
        if figure.message:
            return
        if figure.grid and self._table is None:
            self._column.insertWidget(1, table := GridView(self._name), 1)
            self._table = table
        if self._table:
            self._table.setVisible(figure.grid is not None)
            self.view.setVisible(figure.grid is None)
            self.x_label.setVisible(figure.grid is None)
            if figure.grid:
                self._table.show_grid(figure.grid)
        self.x_label.setText(figure.x_label)
        self.title.setText(figure.title)
        self.title.setVisible(bool(figure.title))
        self.caption.say(figure.caption)
        self.view.show_figure(figure)

    def _describe(self) -> None:
        self.setAccessibleDescription(description(self.whole_figure))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._describe()

    def words_at(self, point: QPoint) -> str:
        """Those of the label that is drawn about there, or else of the vertical axis."""
        pixel, metrics = QPointF(self.view.mapFrom(self, point)), self.fontMetrics()
        for mark in self.figure.marks.values():
            if isinstance(mark, Label):
                away, width = pixel - self.view.pixel(mark.x, mark.y), metrics.horizontalAdvance(mark.text)
                across = abs(away.x() + (mark.anchor[0] - 0.5) * width) - width / 2
                if across < metrics.height() and abs(away.y()) < 2 * metrics.height():
                    return mark.text
        return (self.figure.y_label or "") * (pixel.x() < self.view.room.left())

    @property
    def whole_figure(self) -> Figure:
        notes = {f"question {number}": mark for number, mark in enumerate(self.notes)}
        return replace(self.figure, marks={**self.figure.marks, **notes})
