"""The headers of the data's grid. They paint themselves, because Qt's own look at every selected row to do so."""

from functools import lru_cache

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QWidget

from workbench.ui import theme
from workbench.ui.icons import icon
from workbench.ui.panels.table_model import TableModel

_MARGIN = 4


@lru_cache(maxsize=64)
def _picture(name: str, role: str, size: int, ratio: float, _dark: bool) -> QPixmap:
    """Drawn once, since a play repaints every row's icon at every step."""
    return icon(name, role).pixmap(QSize(size, size), ratio)


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, sheet: TableModel, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self.sheet = sheet
        self.setSectionsClickable(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    @property
    def icon_size(self) -> int:
        return self.fontMetrics().height() - 1

    def _begin(self, painter: QPainter, rect: QRect) -> QRect:
        """Paint the ground, and give the room inside it."""
        painter.fillRect(rect, theme.colour("panel"))
        painter.setPen(theme.colour("faint"))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.setPen(theme.colour("muted"))
        return rect.adjusted(_MARGIN, 0, -_MARGIN, 0)

    def _paint_icon(self, painter: QPainter, room: QRect, name: str, role: str = "muted") -> None:
        """At the left of the room, which then shrinks."""
        size = self.icon_size
        picture = _picture(name, role, size, self.devicePixelRatioF(), theme.is_dark())
        painter.drawPixmap(room.left(), room.center().y() - size // 2, picture)
        room.setLeft(room.left() + size + 1)


class ColumnHeader(_Header):
    def __init__(self, sheet: TableModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, sheet, parent)
        self.setStretchLastSection(True)
        self.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0" * 9))

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 8)

    def icons(self, place: int) -> list[tuple[str, str]]:
        table, sort, found = self.sheet.table, self.sheet.sorted_by, []
        name = table.columns[place].name if place < len(table.columns) else None
        if sort and sort.name == name:
            found.append(("mdi6.arrow-down" if sort.descending else "mdi6.arrow-up", "posterior"))
        if name in self.sheet.sheet.formulas:
            found.append(("mdi6.alert-outline", "problem") if name in table.broken else ("mdi6.function", "muted"))
        return found

    def paintSection(self, painter: QPainter, rect: QRect, place: int) -> None:
        room = self._begin(painter, rect)
        for name, role in self.icons(place):
            self._paint_icon(painter, room, name, role)
        title = self.sheet.headerData(place, self.orientation())
        shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter, shown)


class RowHeader(_Header):
    switched = Signal(int)
    """The line whose box was clicked."""

    def __init__(self, sheet: TableModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, sheet, parent)
        self.setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        digits = self.fontMetrics().horizontalAdvance("0" * max(len(str(self.count())), 2))
        return QSize(self.icon_size + digits + 3 * _MARGIN, 0)

    def paintSection(self, painter: QPainter, rect: QRect, line: int) -> None:
        room, row = self._begin(painter, rect), self.sheet.row(line)
        if (mark := self.sheet.row_mark(row)).icon:
            # Rows in use are the usual case, so theirs is the quiet mark.
            painter.setOpacity(1 if mark.ground else 0.4)
            self._paint_icon(painter, room, mark.icon)
            painter.setOpacity(1)
        painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(row + 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        on_a_box = at.x() <= _MARGIN + self.icon_size and self.logicalIndexAt(at) >= 0
        if event.button() == Qt.MouseButton.LeftButton and on_a_box:
            self.switched.emit(self.logicalIndexAt(at))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # Flicking a row off and on again quickly is two clicks.
        self.mousePressEvent(event)
