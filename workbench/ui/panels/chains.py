"""The Trace and Histogram panels, which fill while the chains run."""

from dataclasses import replace

from PySide6.QtWidgets import QPushButton

from workbench.controller.controller import Controller
from workbench.results.scene import Figures, Scene
from workbench.ui.panels.base import ResultPanel
from workbench.ui.plots.plot import Plot
from workbench.ui.widgets import Choice, configured, row

_SAMPLERS = {"nuts": "NUTS", "metropolis": "Metropolis"}


class _ChainPanel(ResultPanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot = Plot(self.title.lower())
        self.column.addWidget(self.plot, 1)
        controller.chains_running.connect(self._running)

    def show_scene(self, scene: Scene) -> None:
        self.plot.show_figure(scene.figures[self.title.lower()])

    def _running(self, figures: Figures) -> None:
        self.freshen()
        if self.isVisible():
            self.plot.show_figure(figures[self.title.lower()])


class HistogramPanel(_ChainPanel):
    title = "Histogram"


class TracePanel(_ChainPanel):
    title = "Trace"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.kind = Choice(
            "view of the chains", {"trace": "Trace", "rank": "Ranks", "autocorrelation": "Autocorrelation"}
        )
        self.sampler = Choice("sampler", _SAMPLERS)
        again = configured(
            QPushButton("Run again"), objectName="run again", toolTip="Run new chains, with the next seed."
        )
        self.tools = [self.kind]
        self.column.addLayout(row(self.sampler, again, None))
        self.kind.chosen.connect(lambda kind: controller.look(chain_plot=kind))
        self.sampler.chosen.connect(self._choose_sampler)
        again.clicked.connect(self._run_again)
        controller.document_changed.connect(self._show_sampler)

    def show_scene(self, scene: Scene) -> None:
        self.kind.select(scene.view.chain_plot)
        super().show_scene(scene)

    def _show_sampler(self) -> None:
        analysis = self.controller.analysis
        self.sampler.select(analysis.options.method if analysis.options.method in _SAMPLERS else analysis.sampler)

    def _choose_sampler(self, sampler: str) -> None:
        options = self.controller.analysis.options
        options = replace(options, method=sampler) if options.method in _SAMPLERS else options
        self.controller.edit("Change the sampler", sampler=sampler, options=options)

    def _run_again(self) -> None:
        options = self.controller.analysis.options
        self.controller.edit("Run new chains", options=replace(options, seed=options.seed + 1))
