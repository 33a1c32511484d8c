"""The Posterior panel: one quantity's curves with the prior's handles, a forest plot, or a joint plot."""

import math
from functools import partial
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from workbench.controller.controller import Controller
from workbench.language.model import Structure
from workbench.project.priors import with_handle
from workbench.results.answer import question_text
from workbench.results.figures.several import forest_names, logarithms
from workbench.results.scene import Scene
from workbench.results.view import Question
from workbench.results.wording import symbol_of, tidy
from workbench.ui.panels.base import ResultPanel
from workbench.ui.panels.overlay_menu import OverlayMenu
from workbench.ui.panels.scrubber import Scrubber
from workbench.ui.plots.grips import Grip, Grips
from workbench.ui.plots.plot import Plot
from workbench.ui.widgets import FittedChoice, configured

_MOST_CHOICES = 20_000
_PLOTS = {"density": "Curves", "forest": "Forest", "joint": "Joint"}


class PosteriorPanel(ResultPanel):
    title, leads_a_play = "Posterior", True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.whole_prior = configured(
            QCheckBox("Whole prior"), toolTip="Widen the plot until all of the prior and its handles show."
        )
        self.focus, self.partner = FittedChoice("quantity", letters=2), FittedChoice("against", letters=2)
        self.kind = FittedChoice("kind of plot", _PLOTS, letters=5)
        self.overlays = OverlayMenu(controller)
        self.tools = [self.whole_prior, self.overlays, self.focus, self.partner, self.kind]
        self.plot = Plot("posterior")
        self.scrubber = Scrubber(controller)
        self.column.addWidget(self.plot, 1)
        self.column.addWidget(self.scrubber)
        # A step with no posterior must not fade the controls that lead past it.
        self.veil.cover(self.plot)
        # So that a click on the plot takes the toss keys away from the Data panel.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.installEventFilter(self.scrubber)
        self.grips = Grips(self.plot)
        self._structure: Structure | None = None
        self._formulas: list[str] = []
        self._text = ""

        self.whole_prior.toggled.connect(lambda on: controller.look(whole_prior=on))
        self.focus.chosen.connect(lambda name: controller.look(focus=name))
        self.partner.chosen.connect(lambda name: controller.look(partner=name))
        self.kind.chosen.connect(lambda kind: controller.look(plot=kind))
        self.grips.taken.connect(self._taken)
        self.grips.moved.connect(self._moved)
        self.grips.released.connect(self._released)
        self.grips.finished.connect(lambda: controller.history.end_gesture())
        self.grips.swept.connect(self._swept)
        self.grips.clicked.connect(lambda _, height: self._choose_row(round(-height)))
        self.grips.stepped.connect(partial(self._choose_row, from_present=True))

    def show_scene(self, scene: Scene) -> None:
        view, structure, figure = scene.view, scene.result.model.structure, scene.figures["posterior"]
        asked = (each.query.about for each in scene.replies if each.answered and not each.exhibit)
        chosen = (*map(structure.elements.name_of, asked), view.focus, view.partner)
        formulas = [name for name in dict.fromkeys(chosen) if name and name not in structure.elements]
        if structure is not self._structure or formulas != self._formulas:
            self._structure, self._formulas = structure, formulas
            names = {name: symbol_of(name) for name in (*islice(structure.elements, _MOST_CHOICES), *formulas)}
            self.focus.offer(names)
            self.partner.offer(names | {name: symbol_of(name) for name in logarithms(scene.result.posterior)})
        self.focus.select(view.focus)
        self.focus.setVisible(self.focus.count() > 1)
        self.partner.select(view.partner)
        self.kind.offer(_PLOTS | {name: each.title for name, each in scene.exhibits.items()}, view.plot)
        self.whole_prior.setChecked(self.controller.view.whole_prior)
        self.partner.setVisible(view.plot == "joint" and view.partner is not None)
        self.whole_prior.setVisible(view.plot == "density")
        self.overlays.setVisible(view.plot == "density")
        self.overlays.follow()
        self.plot.show_figure(figure)

        grips = [Grip("prior", number, *place) for number, place in enumerate(figure.handles)]
        if view.plot == "density" and view.question:
            ends = enumerate((view.question.low, view.question.high))
            grips += [Grip("question", number, end) for number, end in ends if math.isfinite(end)]
        note = f"P({question_text(symbol_of(str(view.focus)), view.question)}): {scene.chance}" if view.question else ""
        self.grips.show(grips, note)

    def _tidied(self, value: float) -> float:
        low, high = self.plot.figure.x_range
        return tidy(value, (high - low) / 150)

    def _taken(self, grip: Grip) -> None:
        if grip.kind == "prior":
            self._text = self.controller.analysis.text
            self.controller.begin_drag()

    def _released(self, grip: Grip) -> None:
        if grip.kind == "prior":
            self.controller.end_drag()

    def _moved(self, grip: Grip, to: float) -> None:
        scene, question = self.controller.scene, self.controller.view.question
        if grip.kind == "question" and scene and scene.view.question and question:
            other = question.high if grip.number == 0 else question.low
            end = min(self._tidied(to), other) if grip.number == 0 else max(self._tidied(to), other)
            self.controller.look("question", question=Question(*sorted((end, other))))
        elif grip.kind == "prior" and scene:
            name = scene.result.model.structure.elements[str(scene.view.focus)][0].name
            # Each position starts from the text as it was taken, so going back restores that to the letter.
            text, (low, high) = self._text, self.plot.figure.x_range
            is_back = abs(to - grip.x) < 0.5 * (high - low) / self.plot.width()
            self.controller.drag_to(
                "Drag the prior", (lambda: text) if is_back else partial(with_handle, text, name, grip.number, to)
            )

    def _swept(self, low: float, high: float) -> None:
        if self.controller.view.plot == "density":
            self.controller.look("question", question=Question(self._tidied(low), self._tidied(high)))

    def _choose_row(self, row: int, from_present: bool = False) -> None:
        scene = self.controller.scene
        if scene and scene.view.plot == "forest":
            names = forest_names(scene.result.posterior, str(scene.view.focus))
            if from_present and (present := self.controller.view.focus or scene.view.focus) in names:
                row += names.index(str(present))
            self.controller.look(focus=names[min(max(row, 0), len(names) - 1)])
