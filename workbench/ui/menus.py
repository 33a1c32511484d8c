"""The menus and the toolbar, built from the list of commands."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QToolButton

from workbench.ui.access.keys import give_letters
from workbench.ui.command import Command
from workbench.ui.commands import commands
from workbench.ui.icons import icon
from workbench.ui.widgets import configured, tip

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

# The room is better spent on the tabs of the analyses.
_KNOWN_BY_ICON = ("Save", "Undo", "Redo")


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.controller = window, window.controller
        self._dragged_step: int | None = None
        self._actions: dict[QAction, Command] = {}
        self.controller.document_changed.connect(self._follow_document)
        toolbar = window.addToolBar("Tools")
        toolbar.setObjectName("tools")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        toolbar.setIconSize(QSize(20, 20))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        menus = self.by_path = dict[str, QMenu]()
        for command in commands(window):
            if command.menu not in menus:
                parent, _, title = command.menu.rpartition("/")
                if parent and parent not in menus:
                    menus[parent] = self._menu(window.menuBar(), parent)
                menus[command.menu] = self._menu(menus.get(parent) or window.menuBar(), title)
            action = QAction(command.title, window, checkable=command.checked is not None)
            if command.shortcut:
                action.setShortcuts(
                    [QKeySequence(command.shortcut)] if isinstance(command.shortcut, str) else command.shortcut
                )
                # A floating panel is a window of its own.
                action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
                # The menu bar is hidden in a presentation, and its shortcuts would go with it.
                window.addAction(action)
            action.triggered.connect(self._run)
            if command.starts_group:
                menus[command.menu].addSeparator()
            menus[command.menu].addAction(action)
            if command.icon:
                action.setIcon(icon(command.icon))
                action.setIconText(command.title.removesuffix("…"))
                toolbar.addAction(action)
                if command.title in _KNOWN_BY_ICON:
                    toolbar.widgetForAction(action).setProperty(
                        "toolButtonStyle", Qt.ToolButtonStyle.ToolButtonIconOnly
                    )
            self._actions[action] = command
        examples = configured(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), text="Examples")
        examples.setToolButtonStyle(toolbar.toolButtonStyle())
        examples.setIcon(icon("mdi6.book-open-outline"))
        examples.setMenu(menus["File/Examples"])
        toolbar.insertWidget(toolbar.actions()[2], examples)
        toolbar.addSeparator()
        toolbar.addWidget(window.tabs)
        self._recent = menus["File/Open recent"]
        self._recent.aboutToShow.connect(self._list_recent)
        self.refresh()

    def _list_recent(self) -> None:
        for action in self._recent.actions()[:-2]:
            self._recent.removeAction(action)
            action.deleteLater()
        end = self._recent.actions()[0]
        for path in self.window.files.recent.paths:
            action = QAction(f"{path.name}  ({path.parent})".replace("&", "&&"), self._recent)
            action.triggered.connect(lambda _=False, path=path: self.window.open_file(path))
            self._recent.insertAction(end, action)

    def _menu(self, parent: QMenu | QMenuBar, title: str) -> QMenu:
        menu = parent.addMenu(f"&{title}" if isinstance(parent, QMenuBar) else title)
        menu.aboutToShow.connect(self.refresh)
        give_letters(menu)
        return menu

    def _run(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        self._actions[action].run()
        self.refresh()

    def _follow_document(self) -> None:
        # A drag or a play is one step of the history, so only its first frame can change a command.
        step = len(self.controller.history.past) if self.controller.moving else None
        if step is None or step != self._dragged_step:
            self.refresh()
        self._dragged_step = step

    def refresh(self) -> None:
        history = self.controller.history
        steps = {"Undo": history.past, "Redo": history.future}
        for action, command in self._actions.items():
            action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())
            if command.title in steps:
                step = f": {steps[command.title][-1].label}" if steps[command.title] else ""
                action.setText(command.title + step.replace("&", "&&"))
                action.setToolTip(tip(command.title + step))

    def restyle(self) -> None:
        for action, command in self._actions.items():
            if command.icon:
                action.setIcon(icon(command.icon))
