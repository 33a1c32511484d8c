"""A message across the top of the window, which waits for the user without stopping them."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolBar, QWidget

from workbench.ui.widgets import configured, label


class Banner(QToolBar):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, movable=False)
        configured(self, objectName="banner")
        self.toggleViewAction().setVisible(False)
        self.text = ""
        self.hide()

    def say(self, text: str, actions: Mapping[str, Callable[[], None]]) -> None:
        for action in self.actions():
            self.removeAction(action)
            action.deleteLater()
        self.text = text
        message = label(text, name="banner text")
        message.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        message.setMinimumWidth(100)
        self.addWidget(message)
        for title, run in {**actions, "Later" if actions else "Close": self.hide}.items():
            button = configured(QPushButton(title), objectName=f"banner {title.lower()}")
            button.clicked.connect(partial(self._run, run))
            self.addWidget(button)
        self.show()

    def _run(self, run: Callable[[], None], _: bool = False) -> None:
        self.hide()
        run()
