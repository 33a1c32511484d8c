"""The Demonstration panel: a demonstration's settings, figures and running account, with step, play and speed."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from workbench.controller.controller import Controller
from workbench.controller.player import Player
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.results.figures.marks import Dots, Line
from workbench.ui.pacing import Paced
from workbench.ui.panels.base import Panel
from workbench.ui.panels.facts import Facts
from workbench.ui.panels.knobs import Knobs
from workbench.ui.plots.arrows import Arrows
from workbench.ui.plots.editable import EditablePlot
from workbench.ui.plots.plot import Plot
from workbench.ui.widgets import Choice, Complaint, FittedChoice, configured, label, row

_TEXT_MS = 100
# The marks from which the arrow keys set out.
_DRAGGED = "start", "guess", "truth", "ends", "here"
_ACROSS, _DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom


class DemonstrationPanel(Panel):
    title = "Demonstration"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.player = Player(controller, self)
        self.kind = FittedChoice("kind of demonstration", letters=14)
        self.tools = [self.kind]
        self.plots: list[Plot] = []
        self._kind: type[Demonstration] | None = None
        self._long_run = 0
        self._pointer: tuple[float, float] | None = None
        """Where the arrow keys have led."""

    def _build(self) -> None:
        """Left until it is first shown, to spare the program's start."""
        player = self.player
        self.knobs, self.complaint, self.facts = Knobs(), Complaint("demonstration complaint"), Facts("demonstration")
        self.message = label(look="muted", name="demonstration message", wraps=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stage = QWidget()
        self._all, self._small = QBoxLayout(_ACROSS, self._stage), QBoxLayout(_DOWN)
        self._all.setContentsMargins(0, 0, 0, 0)
        self.plots.append(self._new_plot("demonstration"))
        self._all.addWidget(self.plots[0], 3)
        self._all.addLayout(self._small, 2)
        self.plots[0].view.installEventFilter(self)
        arrows = Arrows(self.plots[0])
        arrows.pressed.connect(self._nudge)
        arrows.released.connect(lambda: self.controller.history.end_gesture())
        arrows.focus_changed.connect(self._forget_pointer)

        self.speed = Choice("demonstration speed")
        self.speed.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        restart, step, self.play, self.run = buttons = [
            configured(QPushButton(text), objectName=f"demonstration {text.lower()}")
            for text in ("Restart", "Step", "Play", "Run")
        ]
        self._transport = QWidget()
        self._transport.setLayout(row(*buttons[:3], self.speed, self.run, None))
        for widget in (self.knobs, self.complaint, self.message, self._stage, self.facts, self._transport):
            self.column.addWidget(widget, widget in (self.message, self._stage))
        self._paced = Paced(self._show_text, _TEXT_MS, self)

        self.kind.chosen.connect(player.choose)
        self.knobs.changed.connect(lambda name, value: player.set({name: value}, ("demonstration", name)))
        self.knobs.released.connect(lambda: self.controller.history.end_gesture())
        self.knobs.refused.connect(self.complaint.say)
        self.speed.chosen.connect(lambda speed: player.set_speed(int(speed)))
        restart.clicked.connect(player.restart)
        step.clicked.connect(lambda: player.step())
        self.run.clicked.connect(lambda: player.step(self._long_run))
        self.play.clicked.connect(self.switch_playing)
        player.playing_changed.connect(lambda playing: self.play.setText("Pause" if playing else "Play"))
        player.loaded.connect(self._show_choices)
        player.shown.connect(self._show)
        player.refused.connect(self._refuse)
        self.controller.document_changed.connect(self._show_choices)

    def _new_plot(self, name: str) -> Plot:
        return EditablePlot(name, self.controller, lambda: self._kind.name if self._kind else "")

    def switch_playing(self) -> None:
        if self.player.playing:
            self.player.pause()
        elif self._kind and self._kind.speeds:
            self.player.play()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.plots:
            self._build()
        self._show_choices()
        self.player.want(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.want(False)

    def _show_choices(self) -> None:
        showing, kinds = self.player.showing, self.player.kinds
        self.kind.offer({name: kind.title for name, kind in kinds.items()})
        if showing and (kind := kinds.get(showing.name)):
            self.kind.select(showing.name)
            self.speed.offer({str(each): f"{each:,} a second" for each in kind.speeds}, str(self.player.speed))
        else:
            self.kind.clear_choice()

    def _show(self, shown: Demonstration, frame: Frame) -> None:
        if (kind := type(shown)) is not self._kind:
            self._kind = kind
            self._all.setDirection(_ACROSS if kind.beside else _DOWN)
            self._small.setDirection(_DOWN if kind.beside else _ACROSS)
            self._transport.setVisible(bool(kind.speeds))
            self.message.hide()
            for widget in (self.knobs, self._stage, self.facts):
                widget.show()
        self._long_run = shown.long_run
        self.run.setText(f"Run {shown.long_run:,}")
        self.run.setVisible(shown.long_run > 0)
        self.knobs.show_controls(shown.controls)
        while len(self.plots) < len(frame.figures):
            self.plots.append(plot := self._new_plot(f"demonstration {len(self.plots) + 1}"))
            self._small.addWidget(plot, 1)
        # A table at the side takes just the width of its columns.
        self._all.setStretch(1, 2 * any(not (kind.beside and each.grid) for each in frame.figures[1:]))
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(frame.figures))
        for plot, figure in zip(self.plots, frame.figures, strict=False):
            plot.show_figure(figure)
        pointer = Qt.CursorShape.CrossCursor if frame.drag else Qt.CursorShape.ArrowCursor
        self.plots[0].view.setCursor(pointer)
        self._paced.ask(self.player.playing)

    def _show_text(self) -> None:
        if frame := self.player.frame:
            self.facts.say(frame.words, frame.facts, frame.alarm)

    def _refuse(self, reason: str) -> None:
        # The settings stay, in case one of them is the cause.
        self.knobs.setVisible(bool(self._kind and self.player.showing and self._kind.name == self.player.showing.name))
        self._kind = None
        self.message.setText(reason)
        self.message.show()
        for widget in (self._stage, self.facts, self._transport):
            widget.hide()

    def _forget_pointer(self) -> None:
        self._pointer = None

    def _nudge(self, across: float, up: float) -> None:
        frame, figure = self.player.frame, self.plots[0].figure
        if frame and frame.drag:
            low, high = np.transpose([figure.x_range, figure.y_range])
            dots = (mark for mark in map(figure.marks.get, _DRAGGED) if isinstance(mark, Dots | Line) and len(mark.x))
            start = self._pointer or next(((each.x[0], each.y[0]) for each in dots), (low + high) / 2)
            x, y = self._pointer = tuple(np.clip(np.add(start, (across, up)), low, high).tolist())
            self.player.set(frame.drag(x, y), "demonstration drag")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        frame = self.player.frame
        if not isinstance(event, QMouseEvent) or not frame or not frame.drag:
            return False
        if event.buttons() & Qt.MouseButton.LeftButton:
            place = self.plots[0].view.place(event.position())
            self.player.set(frame.drag(place.x(), place.y()), "demonstration drag")
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self.controller.history.end_gesture()
        return True
