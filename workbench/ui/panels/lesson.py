"""The Lesson panel: one step's words, formulas and task, across the top of the window and no taller than they are."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout

from workbench.controller.controller import Controller
from workbench.lessons.script import Lesson, Step
from workbench.results.typesetting import typeset
from workbench.ui import theme
from workbench.ui.formulas import Formulas
from workbench.ui.panels.base import Panel
from workbench.ui.widgets import FittedChoice, configured, label, tip

# A longer step scrolls, so that the panels under it keep some room.
_MOST_OF_THE_WINDOW = 0.55
_GAP = 18
_SHARES = (0.55, 0.5, 0.6, 0.45, 0.65, 0.7)


def _flowing(paragraph: str) -> str:
    """On one line, which wraps anywhere but at an equals sign."""
    return " ".join(paragraph.split()).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


class LessonPanel(Panel):
    title = "Lesson"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.steps = FittedChoice("lesson step", letters=12)
        self.steps.setMaxVisibleItems(20)
        self.back, self.next, self.leave = (
            configured(QPushButton(text), objectName=f"lesson {text.lower()}") for text in ("Back", "Next", "Leave")
        )
        self.next.setProperty("look", "primary")
        self.tools = [self.steps, self.back, self.next, self.leave]
        self.heading = label(look="heading", name="lesson heading", wraps=True)
        self.text, self.task = label(name="lesson text", wraps=True), label("", "task", "lesson task", wraps=True)
        self.formulas = Formulas("lesson formulas")
        self._sides, self._columns = QHBoxLayout(), (QVBoxLayout(), QVBoxLayout())
        self.scrolling(takes_focus=True).addLayout(self._sides)
        self._area = self.findChildren(QScrollArea)[0]
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._sides.setSpacing(_GAP)
        for side, widgets in zip(self._columns, ((self.heading, self.text), (self.formulas, self.task)), strict=True):
            self._sides.addLayout(side, 1)
            side.setSpacing(4)
            for widget in widgets:
                side.addWidget(widget)
            side.addStretch()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._step: Step | None = None

    def show_step(self, lesson: Lesson, place: int) -> None:
        step = self._step = lesson.steps[place]
        count = len(lesson.steps)
        self.steps.offer(
            {str(n): f"{n + 1} of {count}: {each.title}" for n, each in enumerate(lesson.steps)}, str(place)
        )
        self.steps.setToolTip(tip(f"{lesson.title}: go to a step"))
        self.back.setEnabled(place > 0)
        self.next.setEnabled(place + 1 < count)
        self.heading.setText(step.title)
        self.text.setText("\n".join(map(_flowing, step.text.strip().split("\n\n"))))
        self.task.setText(f"Try: {_flowing(step.task)}")
        self.task.setVisible(bool(step.task))
        self._show_formulas()
        self._fit()

    def _show_formulas(self) -> None:
        if self._step:
            self.formulas.show_formulas([typeset(each, theme.colour("data").name()) for each in self._step.formulas])
            self.formulas.setVisible(bool(self._step.formulas))

    def _fit(self) -> None:
        """The two sides share the width in the way that takes the least height, with the formulas near full size."""
        if self._step is None:
            return
        margins = self.column.contentsMargins()
        width = self.width() - margins.left() - margins.right() - _GAP - 2
        for side in self._columns:
            side.invalidate()

        def height(share: float) -> int:
            widths = round(share * width), round((1 - share) * width)
            return max(side.heightForWidth(each) for side, each in zip(self._columns, widths, strict=True))

        roomy = [share for share in _SHARES if (1 - share) * width >= 0.9 * self.formulas.sizeHint().width()]
        share = min(roomy or [min(_SHARES)], key=height)
        self._sides.setStretch(0, round(100 * share))
        self._sides.setStretch(1, round(100 * (1 - share)))
        self._sides.invalidate()
        needed = self._sides.heightForWidth(width + _GAP + 2) + margins.top() + margins.bottom()
        most = round(_MOST_OF_THE_WINDOW * self.window().height())
        policy = Qt.ScrollBarPolicy
        self._area.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if needed > most else policy.ScrollBarAlwaysOff)
        self.setFixedHeight(min(needed, most))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            # The window is in the middle of laying itself out.
            QTimer.singleShot(0, self, self._fit)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_formulas()
        elif event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._fit)
