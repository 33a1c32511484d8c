"""The Posterior panel's menu of what to lay over the curve."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QMenu, QSpinBox, QToolButton, QWidget, QWidgetAction

from workbench.controller.controller import Controller
from workbench.results.view import GRID_POINTS, OVERLAYS
from workbench.ui.icons import icon
from workbench.ui.widgets import configured, label, row


class OverlayMenu(QToolButton):
    def __init__(self, controller: Controller) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        configured(self, objectName="overlays", accessibleName="Overlays", styleSheet="padding: 2px")
        self.setToolTip("Overlays: the exact posterior, a coarse grid, the normal approximation, the MCMC histogram")
        self._controller, menu = controller, QMenu(self)
        self._choices = {name: menu.addAction(title) for name, title in OVERLAYS.items()}
        for action in self._choices.values():
            action.setCheckable(True)
            action.triggered.connect(self._chosen)
        self._points = configured(QSpinBox(), objectName="grid points", accessibleName="Points in the grid")
        self._points.setRange(*GRID_POINTS)
        self._points.valueChanged.connect(self._points_chosen)
        holder, action = QWidget(), QWidgetAction(menu)
        holder.setLayout(layout := row(label("Points in the grid"), self._points))
        layout.setContentsMargins(10, 4, 10, 4)
        action.setDefaultWidget(holder)
        menu.addSeparator()
        menu.addAction(action)
        menu.aboutToShow.connect(self.follow)
        self.setMenu(menu)
        self.setIcon(icon("mdi6.layers-outline"))

    def follow(self) -> None:
        view = self._controller.view
        for name, action in self._choices.items():
            action.setChecked(name in view.overlays)
        self._points.setValue(view.grid_points)

    def _chosen(self) -> None:
        self._controller.look(overlays=tuple(name for name, action in self._choices.items() if action.isChecked()))

    def _points_chosen(self, count: int) -> None:
        if count != (view := self._controller.view).grid_points:
            self._controller.look(grid_points=count, overlays=tuple(dict.fromkeys((*view.overlays, "grid"))))
            self.follow()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.setIcon(icon("mdi6.layers-outline"))
        elif event.type() == QEvent.Type.FontChange:
            self.setIconSize(QSize(height := self.fontMetrics().height() + 2, height))
        super().changeEvent(event)
