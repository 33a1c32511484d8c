"""The Predictive panel."""

from workbench.controller.controller import Controller
from workbench.results.scene import Scene
from workbench.ui.panels.base import ResultPanel
from workbench.ui.plots.plot import Plot
from workbench.ui.widgets import Choice


class PredictivePanel(ResultPanel):
    title = "Predictive"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.outcome, self.plot = Choice("outcome", letters=6), Plot("predictive")
        self.tools = [self.outcome]
        self.outcome.hide()
        self.column.addWidget(self.plot)
        self.outcome.chosen.connect(lambda name: controller.look(outcome=name))

    def show_scene(self, scene: Scene) -> None:
        names = {
            each.name: each.title if each.summarised and each.title else each.name
            for each in scene.result.model.structure.observations
        }
        self.outcome.offer(names, scene.view.outcome)
        self.outcome.setVisible(len(names) > 1)
        self.plot.show_figure(scene.figures["predictive"])
