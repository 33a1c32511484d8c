"""The Learning panel: the estimate and its interval against the number of rows. It works only while it is visible."""

from collections.abc import Callable

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QToolButton

from workbench.controller.controller import Controller
from workbench.controller.runner import Runner, Task
from workbench.controller.status import State, Status
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.posterior import Posterior
from workbench.project.document import Inputs
from workbench.project.learning import learn, learning_stops
from workbench.project.playing import why_unplayable
from workbench.results.figures.learning import Learnt, learning_figure
from workbench.results.figures.marks import Figure
from workbench.results.scene import Scene
from workbench.ui.pacing import Paced
from workbench.ui.panels.base import ResultPanel
from workbench.ui.plots.editable import EditablePlot
from workbench.ui.widgets import configured

_DRAWING_MS = 150


class LearningPanel(ResultPanel):
    title = "Learning"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot = EditablePlot("learning", controller, lambda: str(controller.view.focus))
        self._runner = Runner("learning", controller)
        self.column.addWidget(self.plot)
        self.simulate = configured(QToolButton(), text="Simulate…", objectName="simulate", styleSheet="padding: 2px")
        self.simulate.setToolTip("Simulate data from a known truth, and watch the estimate find it.")
        self.tools = [self.simulate]
        self._drawing = Paced(self._draw, _DRAWING_MS, self)
        self._inputs: Inputs | None = None
        self._asked: tuple[object, ...] = ()
        self._kept: dict[int, Posterior | None] = {}
        self._steps: dict[int, Learnt | None] = {}
        self._stops: list[int] = []
        self._running = False

    @property
    def is_complete(self) -> bool:
        return bool(self._stops) and len(self._steps) == len(self._stops)

    def show_scene(self, scene: Scene) -> None:
        controller, view = self.controller, scene.view
        if controller.status.state is not State.CURRENT:
            return
        if reason := why_unplayable(scene.result.model.structure):
            self.stop()
            self._inputs = None
            self.plot.show_figure(Figure(message=reason))
            return
        inputs, asked = controller.inputs.at(None), (view.focus, view.level, view.interval)
        if (inputs, asked) != (self._inputs, self._asked):
            self.stop()
            self._kept = self._kept if inputs == self._inputs else {}
            self._inputs, self._asked, self._steps = inputs, asked, {}
            self._stops = learning_stops(inputs.sheet.cells.rows, scene.result.posterior.is_random)
        if not self._running and not self.is_complete:
            stops, kept, settled = (
                [each for each in self._stops if each not in self._steps],
                self._kept,
                controller.settled,
            )

            def work(job: Job, send: Callable[[object], None]) -> None:
                learn(inputs, view, stops, kept, settled, job, send)

            self._running = True
            self._runner.start(Task(work, self._received, self._failed))
        self._draw()

    def _status_changed(self, status: Status) -> None:
        super()._status_changed(status)
        if status.state is State.CURRENT and self.isVisible():
            self._show_latest()
        elif self.controller.inputs.at(None) != self._inputs:
            self.stop()

    def freshen(self) -> None:
        super().freshen()
        if self.controller.status.state is State.PREVIEW:
            self.veil.say("Follows when the drag ends")

    def _received(self, step: tuple[int, Learnt | None]) -> None:
        self._steps[step[0]] = step[1]
        self._running = not self.is_complete
        self._drawing.ask(may_wait=self._running)

    def _failed(self, error: InputError) -> None:
        self.plot.show_figure(Figure(message=str(error)))

    def _draw(self) -> None:
        scene, inputs = self.controller.scene, self.controller.inputs
        if scene and inputs.at(None) == self._inputs and self.controller.status.state is State.CURRENT:
            rows, result = inputs.sheet.cells.rows, scene.result
            seen = rows if inputs.rows_seen is None else min(inputs.rows_seen, rows)
            now = {seen: Learnt.of(result.posterior, scene.view) if result.reliable else None}
            self.plot.show_figure(learning_figure(self._steps | now, rows, seen, result.model, scene.view))

    def stop(self) -> None:
        self._running = False
        self._runner.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()
