"""A plot that is no part of the scene, and so puts the user's edits on its figures itself."""

from collections.abc import Callable

from workbench.controller.controller import Controller
from workbench.results.figures.edits import edited
from workbench.results.figures.marks import Figure
from workbench.ui.plots.plot import Plot


class EditablePlot(Plot):
    def __init__(self, name: str, controller: Controller, topic: Callable[[], str] = str) -> None:
        """`topic` tells apart the things that this one plot shows at different times."""
        super().__init__(name)
        self._controller, self._topic = controller, topic
        self._plain, self._subject, self._edits = self.figure, name, controller.view.edits
        controller.document_changed.connect(self._follow)

    def show_figure(self, figure: Figure) -> None:
        if figure is not self._plain:
            self._plain, self._subject = figure, f"{self._name} {self._topic()}".strip()
            self._draw()

    def _follow(self) -> None:
        if self._controller.view.edits != self._edits:
            self._draw()

    def _draw(self) -> None:
        self._edits = self._controller.view.edits
        super().show_figure(edited(self._plain, self._subject, self._edits))
