"""The panels in their docks, and how they call on one another."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow

from workbench.controller.controller import Controller
from workbench.project.document import Document
from workbench.ui import theme
from workbench.ui.panels.answer import AnswerPanel
from workbench.ui.panels.base import Dock
from workbench.ui.panels.chains import HistogramPanel, TracePanel
from workbench.ui.panels.checks import ChecksPanel
from workbench.ui.panels.compare import ComparePanel
from workbench.ui.panels.data import DataPanel
from workbench.ui.panels.demonstration import DemonstrationPanel
from workbench.ui.panels.formula import FormulaPanel
from workbench.ui.panels.learning import LearningPanel
from workbench.ui.panels.model import ModelPanel
from workbench.ui.panels.notes import NotesPanel
from workbench.ui.panels.pins import PinMenu
from workbench.ui.panels.posterior import PosteriorPanel
from workbench.ui.panels.predictive import PredictivePanel
from workbench.ui.panels.priors import PriorsPanel
from workbench.ui.panels.questions import QuestionsPanel
from workbench.ui.panels.setup import SetupPanel
from workbench.ui.prompts import Prompts


class Workspace(QMainWindow):
    def __init__(self, document: Document, prompts: Prompts | None) -> None:
        super().__init__(dockNestingEnabled=True)
        self.controller = Controller(document, self)
        self.prompts = prompts or Prompts(self)
        self.docks: dict[str, Dock] = {}
        self._restyle()

        self.data = DataPanel(self.controller, self.prompts)
        self.setup = SetupPanel(self.controller)
        self.answer, self.questions = AnswerPanel(self.controller), QuestionsPanel(self.controller, self.prompts)
        checks = ChecksPanel(self.controller)
        self.pins = PinMenu(self.controller, self.prompts)
        controller, priors = self.controller, PriorsPanel(self.controller, self.prompts)
        priors.tools.append(self.pins)
        inputs = self.data, self.setup, ModelPanel(controller), priors
        posterior, self.learning = PosteriorPanel(controller), LearningPanel(controller)
        self.scrubber = posterior.scrubber
        self.installEventFilter(self.scrubber)
        plots = (
            posterior,
            PredictivePanel(controller),
            self.learning,
            TracePanel(controller),
            HistogramPanel(controller),
        )
        for panel in (*inputs, *plots, self.answer, self.questions, checks, NotesPanel(controller)):
            self.docks[panel.title.lower()] = Dock(panel, self)
        self.formula = FormulaPanel(controller)
        self.docks["formula"] = Dock(self.formula, self)
        self.compare = ComparePanel(self.controller)
        self.docks["compare"] = Dock(self.compare, self)
        self.docks["compare"].visibilityChanged.connect(self.compare.comparing.want)
        self.demonstration = DemonstrationPanel(controller)
        self.docks["demonstration"] = Dock(self.demonstration, self)

        self.answer.question_wanted.connect(self.questions.ask)
        self.questions.wanted.connect(self.show_panel)
        priors.wanted.connect(self.show_panel)
        checks.wanted.connect(self.show_panel)
        checks.rows_wanted.connect(self.data.sheet.show_rows)
        self.scrubber.learning_wanted.connect(lambda: self.show_panel("learning"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def show_panel(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()

    def stop(self) -> None:
        self.compare.comparing.stop()
        self.demonstration.player.stop()
        self.scrubber.scrubbing.pause()
        self.learning.stop()
        self.controller.stop()

    def _close_panels(self) -> None:
        self.formula.stop()
        self.demonstration.player.close()
        self.scrubber.scrubbing.pause()

    def _restyle(self) -> None:
        theme.is_dark.cache_clear()
        QApplication.setPalette(theme.palette())
        self.setStyleSheet(theme.style_sheet())
        for dock in self.docks.values():
            dock.restyle()
