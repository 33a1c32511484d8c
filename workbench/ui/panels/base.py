"""What all panels share: the dock around them, and the look of a result that is out of date."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QScrollArea, QToolButton, QVBoxLayout, QWidget

from workbench.controller.controller import Controller
from workbench.controller.status import State, Status
from workbench.results.scene import Scene
from workbench.ui import theme
from workbench.ui.icons import icon
from workbench.ui.pacing import PLAY_MS, Paced
from workbench.ui.widgets import configured, label, row

# A result that is replaced sooner than this would only flicker if it were veiled meanwhile.
_GRACE_MS = 120
_TEXT_MS = 40
_PREVIEW_GRACE_MS = 500
# Long enough for a short new run on a large model. The status bar says "preview" meanwhile.
_DRAG_GRACE_MS = 3000


class Panel(QWidget):
    title = ""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(10, 2, 10, 8)
        self.column.setSpacing(6)
        self.tools: list[QWidget] = []
        """Controls for the dock's title bar."""
        self.toolbar = QWidget(self)
        """What holds them there."""

    def scrolling(self, takes_focus: bool = False) -> QVBoxLayout:
        """A column for content that may be taller than the panel. One with no controls needs the focus, to scroll."""
        area, content = configured(QScrollArea(widgetResizable=True), accessibleName=self.title), QWidget()
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus if takes_focus else Qt.FocusPolicy.NoFocus)
        area.setMinimumWidth(39 * self.fontMetrics().averageCharWidth())
        area.setWidget(content)
        self.column.addWidget(area)
        inner = QVBoxLayout(content)
        inner.setContentsMargins(0, 0, 2, 0)
        inner.setSpacing(6)
        return inner


class Veil(QWidget):
    """Fades what is under it, and says why."""

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        configured(self, objectName="veil")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.text, self.opaque = "", False
        self.cover(covered)

    def cover(self, covered: QWidget) -> None:
        self.setParent(covered)
        self.hide()
        covered.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and watched is self.parent():
            self.resize(event.size())
        return False

    def say(self, text: str, opaque: bool = False) -> None:
        if (text, opaque) != (self.text, self.opaque):
            self.text, self.opaque = text, opaque
            self.setVisible(bool(text))
            self.raise_()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(self.rect(), theme.colour("panel", 1.0 if self.opaque else 0.62))
        badge = QRectF(self.fontMetrics().boundingRect(self.text).adjusted(-10, -4, 10, 4))
        # In a corner, so that the last good numbers stay readable.
        badge.moveBottomRight(QPointF(self.width() - 6, self.height() - 4))
        painter.setPen(theme.colour("border"))
        painter.setBrush(theme.colour("ground"))
        painter.drawRoundedRect(badge, 10, 10)
        painter.setPen(theme.colour("data"))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self.text)


class ResultPanel(Panel):
    """Shows the latest scene while it is visible, and is veiled while that scene is out of date."""

    is_text = leads_a_play = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.veil = Veil(self)
        self._paced = Paced(self._show_latest, _TEXT_MS, self)
        self._played = Paced(self._show_latest, PLAY_MS, self)
        self._grace = QTimer(self, singleShot=True)
        self._grace.timeout.connect(self._overdue)
        controller.scene_changed.connect(self._scene_changed)
        controller.status_changed.connect(self._status_changed)
        controller.document_changed.connect(self._document_changed)

    def show_scene(self, scene: Scene) -> None:
        raise NotImplementedError

    def _scene_changed(self, scene: Scene) -> None:
        self.toolbar.show()
        if self.isVisible() and self.controller.scrubbing and not self.leads_a_play:
            self._played.ask(may_wait=True)
        elif self.isVisible():
            self._paced.ask(self.is_text and scene.result.preview)
        if scene.result.preview and self.controller.status.state is State.PREVIEW:
            self.freshen()

    def freshen(self) -> None:
        self._grace.stop()
        self.veil.say("")

    def _status_changed(self, status: Status) -> None:
        if status.state in (State.CURRENT, State.PREVIEW):
            self.freshen()
        elif status.state is not State.WORKING:
            self._grace.stop()
            self._cover("Out of date" if self.controller.scene else "No result")
        elif status.fraction is None and not self.veil.text and not self._grace.isActive():
            previewed = self.controller.scene and self.controller.scene.result.preview
            wait = _PREVIEW_GRACE_MS if previewed else _GRACE_MS
            self._grace.start(_DRAG_GRACE_MS if self.controller.dragging else wait)

    def _document_changed(self) -> None:
        if self.controller.scene is None and self.veil.text and self.controller.status.state is State.WORKING:
            self._cover("Updating…")
        elif self.controller.dragging and not self._grace.isActive():
            self._grace.start(_DRAG_GRACE_MS)

    def _overdue(self) -> None:
        self._cover(self.veil.text or "Updating…")

    def _cover(self, text: str) -> None:
        # With no scene, what is underneath belongs to another analysis.
        self.veil.say(text, opaque=self.controller.scene is None)
        self.toolbar.setVisible(self.controller.scene is not None)

    def _show_latest(self) -> None:
        if self.controller.scene:
            self.show_scene(self.controller.scene)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_latest()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_latest()


class Dock(QDockWidget):
    def __init__(self, panel: Panel, parent: QWidget) -> None:
        super().__init__(panel.title, parent)
        configured(self, objectName=panel.title.lower())
        self.setWidget(panel)
        self._buttons = {
            "mdi6.open-in-new": self._button(f"Float or dock {panel.title}"),
            "mdi6.close": self._button(f"Hide {panel.title}"),
        }
        floater, closer = self._buttons.values()
        floater.clicked.connect(self._float)
        closer.clicked.connect(self.close)
        bar = QWidget(self)
        panel.toolbar.setLayout(tools := row(*panel.tools))
        tools.setSpacing(4)
        bar.setLayout(layout := row(label(panel.title, "title"), None, panel.toolbar, floater, closer))
        layout.setContentsMargins(10, 5, 4, 2)
        layout.setSpacing(2)
        self.setTitleBarWidget(bar)
        self._bar = layout
        self._features = self.features()
        self.show_buttons(True)
        self.restyle()

    def _button(self, name: str) -> QToolButton:
        button = configured(
            QToolButton(),
            toolTip=name,
            accessibleName=name,
            iconSize=QSize(12, 12),
            focusPolicy=Qt.FocusPolicy.TabFocus,
        )
        button.setFixedSize(18, 20)
        button.setStyleSheet("padding: 0")
        return button

    def add_button(self, icon_name: str, name: str) -> QToolButton:
        """Before those that float and hide the panel."""
        button = configured(self._button(name), iconSize=QSize(15, 15))
        self._bar.insertWidget(self._bar.count() - len(self._buttons), button)
        self._buttons[icon_name] = button
        self.restyle()
        return button

    def paintEvent(self, event: QPaintEvent) -> None:
        # With a title bar of our own, the system draws no frame around a floating panel.
        if self.isFloating():
            painter = QPainter(self)
            painter.setPen(theme.colour("muted"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def show_buttons(self, shown: bool) -> None:
        """Without them it stays where it is."""
        shown = shown and self.objectName() != "lesson"
        for button in self._buttons.values():
            button.setVisible(shown)
        self.setFeatures(self._features if shown else QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)

    def _float(self) -> None:
        self.setFloating(not self.isFloating())

    def restyle(self) -> None:
        for name, button in self._buttons.items():
            button.setIcon(icon(name))
