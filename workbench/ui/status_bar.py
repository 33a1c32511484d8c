"""The status bar: what is on screen, whether it is up to date, and the progress of slow work."""

import math

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy, QStatusBar

from workbench.controller.controller import Controller
from workbench.controller.status import State
from workbench.inference.job import Progress
from workbench.ui.widgets import configured, label

_METHODS = {"exact": "exact", "quadrature": "quadrature", "nuts": "NUTS", "metropolis": "Metropolis"}
_WORTH_SHOWING_MS = 250


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.summary, self.activity = label(name="status"), label(look="muted", name="activity")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.summary.setIndent(6)
        self.summary.setMinimumHeight(self.fontMetrics().height() + 8)
        self.bar, self.stop = (
            configured(QProgressBar(textVisible=False), maximumWidth=160),
            configured(QPushButton("Stop"), objectName="stop"),
        )
        self.addWidget(self.summary, 1)
        for widget in (self.activity, self.bar, self.stop):
            self.addPermanentWidget(widget)
            widget.hide()
        self._reading: Progress | None = None
        self._delay = QTimer(self, singleShot=True, interval=_WORTH_SHOWING_MS)
        self._delay.timeout.connect(self._reveal)
        controller.status_changed.connect(self._refresh)
        controller.document_changed.connect(self._refresh)
        self._refresh()

    def show_reading(self, progress: Progress | None) -> None:
        self._reading = progress
        self._refresh()

    def _refresh(self) -> None:
        controller, status = self.controller, self.controller.status
        method = [_METHODS[controller.scene.result.method]] if controller.scene else []
        seen, rows = controller.analysis.rows_seen, controller.document.sheet.cells.rows
        part = [f"only {seen:,} of {rows:,} rows"] if seen is not None and seen < rows else []
        # Some demonstrations need no model, and then nothing is out of date.
        idle = controller.analysis.showing and not controller.analysis.text and not controller.analysis.form
        state = [] if idle else [status.state.value]
        self.summary.setText(" · ".join([controller.analysis.name, *part, *method, *state]))
        activity, fraction = (
            (self._reading.activity, self._reading.fraction) if self._reading else (status.activity, status.fraction)
        )
        if status.seconds_left is not None and not self._reading:
            seconds = math.ceil(status.seconds_left)
            activity += f": about {f'{seconds} s' if seconds < 100 else f'{round(seconds / 60)} min'} left"
        self.activity.setText(activity)
        self.bar.setValue(round(100 * (fraction or 0)))
        if not activity and status.state is not State.WORKING:
            self._delay.stop()
            self._reveal(False)
        elif self.stop.isHidden() and not self._delay.isActive():
            self._delay.start()

    def _reveal(self, shown: bool = True) -> None:
        for widget in (self.activity, self.bar, self.stop):
            widget.setVisible(shown)
