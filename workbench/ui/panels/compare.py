"""The Compare panel: which analysis of the outcome on screen does best, and whether the difference is clear."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QLabel, QProgressBar, QPushButton, QWidget

from workbench.controller.comparing import Comparing
from workbench.controller.controller import Controller
from workbench.results.comparison.comparison import MEANING, Comparison
from workbench.ui.panels.base import Panel, Veil
from workbench.ui.panels.rich_text import link, marked_up, rich_label
from workbench.ui.plots.editable import EditablePlot
from workbench.ui.plots.grid import GridView
from workbench.ui.widgets import Complaint, configured, label

_GRACE_MS = 200


class ComparePanel(Panel):
    title = "Compare"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.comparing = Comparing(controller)
        self.bar = configured(QProgressBar(textVisible=False), maximumWidth=120)
        self.button = configured(QPushButton("Stop"), objectName="stop comparing")
        self.button.setStyleSheet("padding: 0 8px")
        self.tools = [self.bar, self.button]

        self.sentence, self.warnings = rich_label("comparison", "sentence"), Complaint("comparison warnings")
        self.remarks = label(name="comparison remarks", wraps=True)
        self.factors = label(name="comparison bayes factors", wraps=True)
        self.reasons, self._shows_reasons = rich_label("comparison reasons", links=True), False
        self.reasons.linkActivated.connect(self._disclose_reasons)
        self.refusals = label(name="comparison refusals", wraps=True)
        self.meaning = label(look="muted", name="comparison legend", wraps=True)
        self.table, self.plot, self.figures = GridView("comparison"), EditablePlot("comparison", controller), QWidget()
        across = QHBoxLayout(self.figures)
        across.setContentsMargins(0, 0, 0, 0)
        across.addWidget(self.table, 5)
        across.addWidget(self.plot, 3)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        column = self.scrolling()
        for part in (self.sentence, self.remarks, self.figures, self.warnings, self.factors, self.reasons):
            column.addWidget(part)
        column.addWidget(self.refusals)
        column.addWidget(self.meaning)
        column.addStretch()
        for each in (self.remarks, self.factors, self.refusals):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for each_part in (self.bar, self.button, self.figures, self.reasons, self.meaning):
            each_part.hide()

        self.veil = Veil(self)
        self._shown: Comparison | None = None
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._show_state)
        self.button.clicked.connect(self._pressed)
        self.comparing.changed.connect(self._follow)

    def _pressed(self) -> None:
        if self.comparing.is_stopped:
            self.comparing.resume()
        elif self.comparing.progress:
            self.comparing.stop()
        else:
            self.controller.stop()

    def _follow(self) -> None:
        comparing = self.comparing
        if comparing.comparison and comparing.comparison is not self._shown:
            self._show(comparing.comparison)
        if comparing.is_current or comparing.is_stopped or self.veil.text:
            self._grace.stop()
            self._show_state()
        elif not self._grace.isActive():
            # A comparison that is replaced at once would only flicker if it were veiled meanwhile.
            self._grace.start()

    def _show_state(self) -> None:
        current, stopped, progress = self.comparing.is_current, self.comparing.is_stopped, self.comparing.progress
        activity = f"{progress.activity if progress else 'Updating'}…"
        self.veil.say("" if current else "Out of date" if stopped else activity)
        self.button.setText("Compare again" if stopped else "Stop")
        self.button.setVisible(not current and not self.controller.dragging)
        self.bar.setVisible(progress is not None)
        self.bar.setValue(round(100 * (progress.fraction or 0)) if progress else 0)

    def _disclose_reasons(self) -> None:
        self._shows_reasons = not self._shows_reasons
        if self._shown:
            self._show_factors(self._shown)

    def _show_factors(self, comparison: Comparison) -> None:
        """Each missing Bayes factor takes a paragraph to explain, so several are folded away."""
        missing = [each for each in comparison.bayes_factors if each.log_value is None]
        folded = missing if len(missing) > 1 else []
        shown = (each for each in comparison.bayes_factors if self._shows_reasons or each not in folded)
        _say(self.factors, "\n\n".join(each.text for each in shown))
        offer = f"{len(folded)} pairs have no Bayes factor yet. {link('reasons', 'Why not?')}"
        _say(self.reasons, (link("reasons", "Less") if self._shows_reasons else offer) * bool(folded))

    def _show(self, comparison: Comparison) -> None:
        self._shown = comparison
        self.sentence.setText(marked_up(comparison.sentence))
        _say(self.remarks, " ".join(comparison.remarks))
        self.warnings.say("\n".join(comparison.warnings))
        self._show_factors(comparison)
        _say(self.refusals, "\n".join(comparison.refusals))
        _say(self.meaning, f"{comparison.legend}\n{MEANING * bool(comparison.scores)}".strip())
        self.figures.setVisible(bool(comparison.scores))
        if comparison.scores:
            self.table.show_grid(comparison.grid)
            # A long name is shortened, so that the figures stay in view.
            self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.plot.show_figure(comparison.figure)
            line = self.table.verticalHeader().defaultSectionSize()
            self.figures.setFixedHeight(max(line * (len(comparison.scores) + 2), self.plot.minimumSizeHint().height()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._shown:
            self._show(self._shown)


def _say(text_label: QLabel, text: str) -> None:
    text_label.setText(text)
    text_label.setVisible(bool(text))
