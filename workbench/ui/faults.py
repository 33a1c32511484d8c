"""After an unexpected error, keep the work and tell the user once."""

import contextlib
import logging
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.system.log import advice, origin, summary
from workbench.ui.window import MainWindow

# One fault often brings others in its train.
_QUIET_SECONDS = 20
# Long enough for a failed task to bring up its own message.
_DELAY_MS = 150
_KEPT = "Your work is still in the window. Save it under a new name, and restart the program if it behaves oddly."
_KEPT_FOR_LATER = "The next start will offer back any work that was not saved."


class _Listener(logging.Handler):
    def __init__(self, tell: Callable[[str], None]) -> None:
        super().__init__(logging.ERROR)
        self._tell, self._seen = tell, set[object]()

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and origin(record) not in self._seen:
            self._seen.add(origin(record))
            self._tell(summary(record.exc_info[1]))


class Faults(QObject):
    """It hears whatever is logged as an error, on any thread."""

    _found = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._untold, self._quiet_until = window, "", 0.0
        self._timer = QTimer(self, interval=_DELAY_MS)
        self._timer.timeout.connect(self._tell_in_window)
        # Queued even on the GUI thread, which may be in the middle of painting.
        self._found.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self._listener = _Listener(self._found.emit)
        logging.getLogger("workbench").addHandler(self._listener)

    @Slot(str)
    def _take(self, error: str) -> None:
        if time.monotonic() >= self._quiet_until:
            self._untold, self._quiet_until = error, float("inf")
            self._timer.start()
        # If this fails too, the first error is the one worth telling.
        with contextlib.suppress(Exception):
            self._window.keep_work()

    def _tell_in_window(self) -> None:
        # A window that is hidden may be closing, and would take the message with it.
        if self._window.isVisible():
            self._timer.stop()
            self._tell(_KEPT)

    def _tell(self, about_work: str) -> None:
        error, self._untold = self._untold, ""
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox) and error in box.text():
            box.setText(f"{box.text()}\n\n{advice()}")
        else:
            words = f"The program met a fault of its own. {about_work}\n\n{advice()}\n\n{error}"
            self._window.prompts.tell("Something went wrong", words)
        self._quiet_until = time.monotonic() + _QUIET_SECONDS

    def close(self) -> None:
        """Once the window has closed, which may itself have failed."""
        logging.getLogger("workbench").removeHandler(self._listener)
        QApplication.sendPostedEvents(self)
        self._timer.stop()
        if self._untold:
            # Once the application has quit, a dialog runs only inside a new event loop.
            QTimer.singleShot(0, self, self._tell_and_quit)
            QApplication.exec()

    def _tell_and_quit(self) -> None:
        try:
            self._tell(_KEPT_FOR_LATER)
        finally:
            QApplication.exit()
