"""State a belief in one's own terms, and see the prior that fits it while doing so."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from workbench.controller.runner import Runner, Task
from workbench.distributions.elicitation import Belief
from workbench.distributions.matching import Match
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.project.eliciting import Subject, belief_source
from workbench.results.beliefs import match_text, misfit_text
from workbench.results.figures.marks import Figure
from workbench.results.figures.stated import stated_figure
from workbench.results.wording import Naming
from workbench.ui.clipboard import copied_figure
from workbench.ui.dialogs.belief_pages import ChipsPage, GuessPage, QuantilesPage, RangePage
from workbench.ui.plots.plot import Plot
from workbench.ui.widgets import Choice, Complaint, configured, label, row

FAMILY_NAMES = {"Known": "Known value", "StudentT": "Student-t"}


class BeliefDialog(QDialog):
    def __init__(self, subject: Subject, named: Naming, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle=f"The prior of {named.symbol}", objectName="belief")
        self._subject, self._named, self._runner = subject, named, runner
        self.belief: Belief | None = None
        """What the fields say, once it has been fitted."""
        self._fitting = self._wanted = False
        first = RangePage(subject, named)
        others = (QuantilesPage, *[GuessPage] * bool(subject.meanings), ChipsPage)
        self._pages = [first, *(kind(subject, named) for kind in others)]
        self._tabs = configured(QTabBar(expanding=False), objectName="ways", accessibleName="Way to state the belief")
        self._stack = QStackedWidget()
        self._stack.setFixedWidth(max(self._pages[-1].minimumSizeHint().width(), 360))
        for page in self._pages:
            self._tabs.addTab(page.title)
            self._stack.addWidget(page)
            page.changed.connect(self._changed)
        names = (each.__name__ for each in subject.families)
        self._family = Choice(
            "fitted family", {"": "Best fit"} | {name: FAMILY_NAMES.get(name, name) for name in names}
        )
        self.plot = configured(Plot("belief"), contextMenuPolicy=Qt.ContextMenuPolicy.ActionsContextMenu)
        self.plot.addAction("Copy the figure").triggered.connect(self._copy_figure)
        self._prior, self._misfit = label(look="heading", name="fitted prior"), label("", "muted", "misfit", True)
        self._words, self._refusal = label(name="read back", wraps=True), Complaint("belief refusal")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._use = configured(
            buttons.addButton("Use this prior", QDialogButtonBox.ButtonRole.AcceptRole), objectName="use prior"
        )
        self._use.setProperty("look", "primary")
        self._use.setDefault(True)
        self._lay_out(buttons)
        self._tabs.currentChanged.connect(self._changed)
        self._family.chosen.connect(self._changed)
        buttons.accepted.connect(self._use_it)
        buttons.rejected.connect(self.reject)
        first.low.setFocus()
        first.low.selectAll()
        self._changed()

    def _copy_figure(self) -> None:
        if not self.plot.figure.message:
            copied_figure(self.plot.figure).offer()

    def _lay_out(self, buttons: QWidget) -> None:
        named, left, middle, said = self._named, QVBoxLayout(), QHBoxLayout(), QWidget()
        left.addWidget(self._tabs)
        left.addWidget(self._stack, 1)
        left.addLayout(row(label("Family"), self._family, None))
        middle.setSpacing(20)
        left.setSpacing(4)
        middle.addLayout(left)
        middle.addWidget(self.plot, 1)
        lines = QVBoxLayout(said)
        lines.setContentsMargins(0, 6, 0, 0)
        lines.setAlignment(Qt.AlignmentFlag.AlignTop)
        for each in (self._refusal, self._prior, self._words, self._misfit):
            lines.addWidget(each)
        # The fields must not move as the words grow and shrink.
        said.setFixedHeight(6 * self.fontMetrics().height() + 16)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 14, 18, 14)
        about = f"the {named.words}" if named.words else named.symbol
        column.addWidget(label(f"What do you believe about {about}, before seeing the data?", "large", wraps=True))
        column.addLayout(middle, 1)
        column.addWidget(said)
        column.addWidget(buttons)
        self.resize(900, 570)

    def _changed(self) -> None:
        page = self._pages[self._tabs.currentIndex()]
        self._stack.setCurrentWidget(page)
        self._family.setEnabled(not isinstance(page, GuessPage))
        subject, named, family = self._subject, self._named, self._family.key if self._family.isEnabled() else ""
        self.belief, self._wanted = None, False
        try:
            stated = page.stated(subject.bounds(family))
        except InputError as error:
            self._runner.stop()
            return self._failed(error)

        def work(job: Job, send: Callable[[object], None]) -> None:
            found = (
                Match(stated, subject.piece.limits)
                if isinstance(stated, Belief)
                else subject.match(stated, family, job.check)
            )
            found = found.rounded()
            send((found.belief, stated_figure(found, named), match_text(found, named), misfit_text(found, named)))

        self._fitting = True
        self._use.setEnabled(True)
        return self._runner.start(Task(work, self._fitted, self._failed))

    def _fitted(self, outcome: tuple[Belief, Figure, str, str]) -> None:
        belief, figure, words, misfit = outcome
        self.belief, self._fitting = belief, False
        self._say(figure, "", belief_source(belief), words, misfit)
        if self._wanted:
            self.accept()

    def _failed(self, error: InputError) -> None:
        self._fitting = False
        self._use.setEnabled(False)
        self._say(Figure(message="The prior will be drawn here."), str(error), "", "", "")

    def _say(self, figure: Figure, refusal: str, *texts: str) -> None:
        self.plot.show_figure(figure)
        self._refusal.say(refusal)
        for shown, text in zip((self._prior, self._words, self._misfit), texts, strict=True):
            shown.setText(text)

    def _use_it(self) -> None:
        # Enter may come hard on the last digit, before its fit.
        self._wanted = self._fitting
        if self.belief:
            self.accept()
