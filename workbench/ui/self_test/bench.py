"""A real window with nobody at it, in which every fault and every question is a failure."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSize, QTimer
from PySide6.QtWidgets import QDialog

from workbench.controller.status import State
from workbench.project.examples import FIRST_EXAMPLE, example
from workbench.results.scene import Scene
from workbench.ui.pacing import Paced
from workbench.ui.panels.base import Veil
from workbench.ui.prompts import Prompts
from workbench.ui.window import MainWindow

PROJECTOR = QSize(1024, 768)
# The first start compiles the sampler.
_PATIENCE_SECONDS = 300


class Failure(Exception):
    """In words for the person who runs the test."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Failure(fault)


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop, loop.quit)
    loop.exec()


class _Unanswered(Prompts):
    def __init__(self, faults: list[str]) -> None:
        self._faults = faults

    def tell(self, title: str, text: str) -> None:
        self._faults.append(f"{title}: {text}")

    def choose(self, title: str, text: str, answers: dict[str, str]) -> None:
        self.tell(title, text)

    def run(self, dialog: QDialog) -> bool:
        self.tell("An unexpected question", dialog.windowTitle())
        return False


class Bench:
    def __init__(self, home: Path, screenshots: Path | None) -> None:
        """`home` is an empty folder, in place of the user's own."""
        self.home, self._screenshots = home, screenshots
        self.faults: list[str] = []
        self.window = MainWindow(example(FIRST_EXAMPLE), home, _Unanswered(self.faults))
        self.window.show()
        self.window.presentation.begin(PROJECTOR)

    def clear(self) -> None:
        """Whatever the last check left behind must not fail the next."""
        if self.window.teaching.lesson:
            self.window.teaching.leave()
        self.window.files.detach()
        self.faults.clear()

    def wait_until(self, condition: Callable[[], object], awaited: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            pause(3)
            require(not self.faults, "; ".join(self.faults))
            if condition():
                return
            require(time.monotonic() < deadline, f"{awaited} never came")

    def settled(self) -> Scene:
        """With the chains, the checks and the pinned priors."""
        controller = self.window.controller

        def done() -> bool:
            require(controller.status.state is not State.FAILED, str(controller.status.error))
            scene, rivals = controller.scene, controller.rivals.now()
            if controller.status.state is not State.CURRENT or not scene or scene.result.review is None:
                return False
            return scene.view == controller.view and scene.rivals == rivals and not any(each.pending for each in rivals)

        self.wait_until(done, "the result")
        assert controller.scene
        return controller.scene

    def paint(self, name: str) -> None:
        """Even if no picture is wanted, because painting can fail too."""
        self.wait_until(lambda: not any(each.owed for each in self.window.findChildren(Paced)), "the text")
        self.wait_until(
            lambda: not any(each.isVisible() for each in self.window.findChildren(Veil)), "a panel's result"
        )
        pause(100 if self._screenshots else 0)
        picture = self.window.grab()
        require(not self.faults, "; ".join(self.faults))
        if self._screenshots:
            require(picture.save(str(self._screenshots / f"{name}.png")), f"{name}.png cannot be written")
