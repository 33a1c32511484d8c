"""The menu of pinned priors, in the Priors panel's title bar: pin, rename, make current, swap and remove."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from workbench.controller.controller import Controller
from workbench.errors import InputError
from workbench.project import pins
from workbench.project.document import Document, Pin
from workbench.ui.command import Command
from workbench.ui.prompts import Prompts
from workbench.ui.widgets import configured, tip

_HINT = "Keep the present priors as a rival. Then change them, and see both answers side by side."


class PinMenu(QPushButton):
    def __init__(self, controller: Controller, prompts: Prompts) -> None:
        super().__init__()
        configured(self, objectName="pinned priors", accessibleName="Pinned priors", toolTip=tip(_HINT))
        self.setStyleSheet("padding: 1px 18px 1px 6px")
        self._controller, self._prompts = controller, prompts
        self._menu = QMenu(self, toolTipsVisible=True)
        self.setMenu(self._menu)
        self._menu.addAction("Pin the present priors").triggered.connect(self.pin)
        self._menu.addSeparator()
        self._shown: tuple[Pin, ...] | None = None
        self._submenus: list[QMenu] = []
        controller.document_changed.connect(self._refresh)
        self._refresh()

    def command(self) -> Command:
        return Command("Analysis", "Pin prior", self.pin, "Ctrl+Shift+P", "mdi6.pin-outline")

    def pin(self) -> None:
        self._change("Pin prior", pins.with_pin)

    def _change(self, step: str, edit: Callable[..., Document], *arguments: object) -> None:
        try:
            self._controller.change(step, edit(self._controller.document, *arguments))
        except InputError as error:
            self._prompts.tell(step, str(error))

    def _rename(self, pin: Pin) -> None:
        if (name := self._prompts.text("Rename the pinned prior", "Whose belief is this?", pin.name)) is not None:
            self._change("Rename the pinned prior", pins.with_pin_renamed, pin, name)

    def _refresh(self) -> None:
        if (present := self._controller.analysis.pins) == self._shown:
            return
        for submenu in self._submenus:
            self._menu.removeAction(submenu.menuAction())
            submenu.deleteLater()
        self._shown, self._submenus = present, list(map(self._submenu, present))
        self.setText(f"Pinned: {len(present)}" if present else "Pin")

    def _submenu(self, pin: Pin) -> QMenu:
        menu = QMenu(pin.name.replace("&", "&&"), self._menu)
        self._menu.addMenu(menu).setToolTip(tip("; ".join(f"{each.name}: {each.text}" for each in pin.priors)))
        for title, run in {
            "Rename…": partial(self._rename, pin),
            "Make current": partial(self._change, "Use the pinned prior", pins.with_pin_current, pin),
            "Swap with the present prior": partial(self._change, "Swap priors", pins.with_pin_swapped, pin),
            "Remove": partial(self._change, "Remove the pinned prior", pins.without_pin, pin),
        }.items():
            menu.addAction(title).triggered.connect(lambda _=False, run=run: run())
        return menu
