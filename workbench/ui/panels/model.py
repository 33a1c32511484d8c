"""The Model panel: the text, with its errors marked in place."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QToolButton

from workbench.controller.controller import Controller
from workbench.controller.status import State, Status
from workbench.errors import ModelError
from workbench.language.model import Parameter, Structure
from workbench.phrases import listed
from workbench.project.defaults import default_lines
from workbench.results.scene import Scene
from workbench.ui.pacing import Paced
from workbench.ui.panels.base import Panel
from workbench.ui.panels.editor import Editor, qt_length
from workbench.ui.widgets import Complaint, configured, label, tip

_FOLLOWING_MS = 100


def roles_text(structure: Structure) -> str:
    """Which names the model takes as data and which as unknowns."""
    roles = {
        "Observed": [each.name for each in structure.observations],
        "Unknown": [each.name for each in structure.quantities if isinstance(each, Parameter)],
        "Known": [each.name for each in structure.quantities if each.prior and not isinstance(each, Parameter)],
        "Derived": [each.name for each in structure.quantities if each.prior is None],
    }
    return " ".join(f"{role}: {listed(names)}." for role, names in roles.items() if names)


def _shared_start(first: str, second: str) -> int:
    differences = (place for place, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(first), len(second)))


class ModelPanel(Panel):
    title = "Model"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.editor, self.problem = Editor(), Complaint("model problem")
        self.roles = label(look="muted", name="roles", wraps=True)
        self.free = configured(QToolButton(), text="Edit as text", objectName="edit as text")
        self.free.setToolTip(tip("Leave the form behind, and change this model in any way that you like."))
        self.free.clicked.connect(self._leave_form)
        self.free.setParent(self)
        self.tools = [self.free]
        self.column.addWidget(self.editor, 1)
        self.column.addWidget(self.problem)
        self.column.addWidget(self.roles)
        self._following = False
        self._follow()
        self.editor.textChanged.connect(self._typed)
        self._paced = Paced(self._follow, _FOLLOWING_MS, self)
        controller.document_changed.connect(lambda: self._paced.ask(controller.dragging))
        controller.status_changed.connect(self._show_status)
        controller.scene_changed.connect(self._show_roles)

    def _leave_form(self) -> None:
        self.controller.edit("Edit as text", form=None, offered_text=default_lines(self.controller.analysis))

    def _typed(self) -> None:
        if not self._following:
            # Typing on one line is undone as one step.
            gesture = ("typing", self.editor.textCursor().blockNumber())
            self.controller.edit("Edit the model", gesture, typing=True, text=self.editor.source())

    def _follow(self) -> None:
        """Replace only what differs, so that the cursor and the scroll position stay."""
        old, new = self.editor.source(), self.controller.analysis.text.replace("\r\n", "\n").replace("\r", "\n")
        self._following = True
        if self.editor.isReadOnly() != (by_form := self.controller.analysis.form is not None):
            self.editor.setReadOnly(by_form)
        self.free.setVisible(by_form and bool(new))
        self.editor.know_columns(self.controller.document.sheet.names)
        if old != new:
            start = _shared_start(old, new)
            end = _shared_start(old[start:][::-1], new[start:][::-1])
            cursor = QTextCursor(self.editor.document())
            cursor.setPosition(qt_length(old[:start]))
            cursor.setPosition(qt_length(old[: len(old) - end]), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(new[start : len(new) - end])
        self._following = False

    def _show_status(self, status: Status) -> None:
        self._paced.ask(self.controller.dragging)
        # An error stays marked until the next attempt has an outcome, so that typing does not make it blink.
        if status.state is not State.WORKING or status.activity:
            error = status.error if isinstance(status.error, ModelError) else None
            self.problem.say(str(error or ""))
            self.roles.setVisible(error is None)
            self.editor.mark(error.line if error else None, error.span if error else None)

    def _show_roles(self, scene: Scene) -> None:
        self.roles.setText(roles_text(scene.result.model.structure))
