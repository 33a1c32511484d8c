"""Start Qt, show the window, and keep the process responsive."""

import ctypes
import gc
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from workbench.inference import engine
from workbench.inference.solve import one_thread_of_algebra
from workbench.project.document import SUFFIX, Document
from workbench.project.opening import empty_document
from workbench.system.places import NAME
from workbench.ui.faults import Faults
from workbench.ui.files import finish_typing
from workbench.ui.icons import program_icon
from workbench.ui.shield import shield_overrides
from workbench.ui.window import MainWindow

# Painting calls back into Python many times, and waits this long for a busy worker at each.
_SWITCH_SECONDS = 0.0002
_M_ARENA_MAX = -8
_READING_MS, _TIDYING_MS = 1000, 10_000
_COMMITTING_SECONDS = 20
# In CPU time: the most that a quiet tick uses, and the least work that is worth sweeping up after.
_QUIET_SECONDS, _SWEEP_SECONDS = 0.02, 3.0
_QUIET_TICKS = 12


class Collector(QObject):
    """Collects cycles on the GUI thread only. On a worker, the collector could destroy a Qt object."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = self._quiet_ticks = 0
        self._ticked = self._swept = time.process_time()
        """The CPU seconds that had been used at the last tick, and at the last sweep."""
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
        used = time.process_time()
        self._quiet_ticks = self._quiet_ticks + 1 if used - self._ticked < _QUIET_SECONDS else 0
        self._ticked = used
        if self._quiet_ticks >= _QUIET_TICKS and used - self._swept > _SWEEP_SECONDS:
            self.sweep()

    def sweep(self) -> None:
        """Free the results and data that were frozen along with an import. It is slow, so it waits for a lull."""
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
            library.malloc_trim(0)
        self._swept = time.process_time()


class Application(QApplication):
    """macOS names a double-clicked file in an event, which may come before there is a window."""

    file_asked_for = Signal()

    def __init__(self) -> None:
        self.files_asked_for: list[Path] = []
        super().__init__(sys.argv[:1])

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # It also passes on the words of Python's own command line.
        if event.file() not in sys.orig_argv and (path := Path(event.file())).is_file():
            self.files_asked_for.append(path)
            self.file_asked_for.emit()
        return True


def application() -> Application:
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "mallopt"):
        # One heap for all threads, so that what reading a large file frees can serve its fit.
        library.mallopt(_M_ARENA_MAX, 1)
    if sys.platform == "win32":
        # Otherwise the task bar takes the window for Python's, and shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("BayesWorkbench")
    QApplication.setApplicationName(NAME)
    QApplication.setApplicationDisplayName("Bayes Workbench")
    QApplication.setDesktopFileName(NAME)
    shield_overrides()
    found = QApplication.instance()
    made = found if isinstance(found, Application) else Application()
    made.setStyle("Fusion")
    # A box of buttons takes its icons before it has a parent, so the window's own style sheet would come too late.
    made.setStyleSheet("QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }")
    made.setWindowIcon(program_icon())
    sys.setswitchinterval(_SWITCH_SECONDS)
    return made


def run(document: Document, file: Path | None) -> int:
    qt = application()
    Collector(qt)
    engine.compile_in_background()
    qt.processEvents()
    file = file or (qt.files_asked_for.pop() if qt.files_asked_for else None)
    is_project = file is not None and file.suffix.lower() == SUFFIX
    with one_thread_of_algebra(), ExitStack() as ending:
        ending.callback(engine.end_background_compile)
        window = MainWindow(empty_document() if is_project else document)
        ending.callback(Faults(window).close)
        ending.callback(window.leave, keep_unsaved=True)
        _follow_system(qt, window)
        _show_when_read(window) if is_project else window.show()
        if file:
            window.open_file(file)
        QTimer.singleShot(_TIDYING_MS, window, engine.clear_old_caches)
        return qt.exec()


def _show_when_read(window: MainWindow) -> None:
    """So that the project is the first thing seen, unless it is slow to read."""
    timer = QTimer(window, singleShot=True)

    def hurry(progress: object) -> None:
        if progress is None and timer.isActive():
            timer.start(0)

    timer.timeout.connect(window.show)
    window.files.progressed.connect(hurry)
    timer.start(_READING_MS)


def _follow_system(qt: Application, window: MainWindow) -> None:
    def end() -> None:
        window.leave(keep_unsaved=True)
        qt.exit()

    def commit() -> None:
        # The user may yet call off the shutdown, so the window stays.
        finish_typing()
        window.keep_work().wait(_COMMITTING_SECONDS)

    # Nobody is there to answer a question after Ctrl-C, or when the system shuts down.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window, end))
    qt.commitDataRequest.connect(commit)
    # Windows may end the process straight after this signal.
    qt.aboutToQuit.connect(lambda: window.leave(keep_unsaved=True))
    qt.file_asked_for.connect(lambda: window.open_file(qt.files_asked_for.pop()))
