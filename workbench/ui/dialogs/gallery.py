"""The dialog that starts an analysis from the user's question."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from workbench.analyses.catalogue import kinds
from workbench.analyses.plan import Plan
from workbench.analyses.settings import items
from workbench.data.table import Table
from workbench.phrases import listed
from workbench.results.figures.marks import Figure
from workbench.ui.plots.brush import Brush
from workbench.ui.widgets import configured, label, row

_ACROSS = 3


class _Picture(QWidget):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._figure = figure
        self.setFixedSize(84, 60)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            Brush(self._figure, self.rect().toRectF()).paint(painter)


def _card(plan: type[Plan], remark: str) -> QPushButton:
    card = configured(QPushButton(), objectName=f"question {plan.kind}", accessibleName=plan.question)
    card.setProperty("look", "card")
    card.setAutoDefault(True)
    card.setMinimumSize(330, 5 * card.fontMetrics().height() + 12)
    words = QVBoxLayout()
    words.setSpacing(2)
    words.addStretch()
    words.addWidget(label(plan.question, look="heading", wraps=True))
    words.addWidget(label(plan.title + (f": {remark}" if remark else ""), look="muted", wraps=True))
    words.addStretch()
    across = QHBoxLayout(card)
    across.setSpacing(10)
    across.setContentsMargins(8, 2, 6, 2)
    across.addWidget(_Picture(plan.picture()))
    across.addLayout(words, 1)
    for part in card.findChildren(QWidget):
        part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return card


def _columns_used(plan: type[Plan], table: Table) -> list[str]:
    given = plan.suggestion(table) or {}
    names = (name for setting, text in given.items() if setting != "layout" for name in (text, *items(text)))
    return [name for name in dict.fromkeys(names) if name in table.by_name]


class Gallery(QDialog):
    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle="New analysis")
        self.kind: str | None = None
        """Once accepted, the kind that was chosen, or None for a model to be typed."""
        used = {plan: _columns_used(plan, table) for plan in kinds().values()}
        suited, others = [plan for plan in used if used[plan]], [plan for plan in used if not used[plan]]
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 12, 16, 12)
        column.addWidget(label("What do you want to know?", look="large"))
        for heading, plans in (("These suit your columns", suited), ("Other questions" if suited else "", others)):
            if heading and plans:
                column.addWidget(label(heading, look="title"))
            grid = QGridLayout()
            for place, plan in enumerate(plans):
                names = listed([name if len(name) < 18 else name[:16] + "…" for name in used[plan]], 2)
                grid.addWidget(card := _card(plan, names), *divmod(place, _ACROSS))
                card.clicked.connect(partial(self._choose, plan.kind))
            for place in range(_ACROSS):
                grid.setColumnStretch(place, 1)
            column.addLayout(grid)
        typed, cancel = (
            configured(QPushButton("Type a model instead"), objectName="question typed"),
            QPushButton("Cancel"),
        )
        typed.clicked.connect(partial(self._choose, None))
        cancel.clicked.connect(self.reject)
        column.addSpacing(4)
        column.addLayout(row(typed, None, cancel))

    def _choose(self, kind: str | None, _: bool = False) -> None:
        self.kind = kind
        self.accept()
