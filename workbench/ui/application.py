"""Start Qt, show the window, and keep the process responsive."""

import ctypes
import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from workbench.inference import engine
from workbench.inference.solve import one_thread_of_algebra
from workbench.project.document import Document
from workbench.ui.icons import icon
from workbench.ui.window import MainWindow

# Painting calls back into Python many times, and waits this long for a busy worker at each.
_SWITCH_SECONDS = 0.0002
_M_ARENA_MAX = -8


class Collector(QObject):
    """Collects cycles on the GUI thread only. On a worker, the collector could destroy a Qt object."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = 0
        timer = QTimer(self, interval=400)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        if len(sys.modules) != self._modules:
            # What an import made lives for ever, and walking through it would stall the window.
            self._modules = len(sys.modules)
            gc.freeze()
        elif gc.get_count()[0] > 100:
            gc.collect(2 if gc.get_count()[2] >= 5 else 1)


def application() -> QApplication:
    if sys.platform == "linux":
        # One heap for all threads, so that what reading a large file frees can serve its fit.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    found = QApplication.instance()
    made = found if isinstance(found, QApplication) else QApplication(sys.argv[:1])
    made.setApplicationName("bayes-workbench")
    made.setApplicationDisplayName("Bayes Workbench")
    made.setStyle("Fusion")
    sys.setswitchinterval(_SWITCH_SECONDS)
    return made


def run(document: Document, file: Path | None) -> int:
    qt = application()
    qt.setWindowIcon(icon("mdi6.chart-bell-curve", "posterior"))
    Collector(qt)
    engine.compile_in_background()
    with one_thread_of_algebra():
        window = MainWindow(document)

        def end(*_: object) -> None:
            window.leave(keep_unsaved=True)
            qt.exit()

        # Nobody is there to answer a question after Ctrl-C, or when the system shuts down.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: QTimer.singleShot(0, window, end))
        window.show()
        if file:
            window.open_file(file)
        try:
            return qt.exec()
        finally:
            window.leave(keep_unsaved=True)
            engine.end_background_compile()
