"""A widget for each kind of setting. Each shows text, and reports the user's changes as text."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QWidget,
    QWidgetAction,
)

from workbench.analyses.settings import Setting, Switch, items, joined
from workbench.ui.widgets import Choice, configured, is_undo_or_redo, tip

Choices = Mapping[str, str] | None
Report = Callable[[str], None]


class Field:
    widget: QWidget

    def show(self, text: str, choices: Choices) -> None:
        raise NotImplementedError


class _Tick(Field):
    def __init__(self, setting: Setting[Any], report: Report) -> None:
        self.widget = self._box = QCheckBox(setting.label)
        self._box.clicked.connect(lambda on: report("yes" if on else "no"))

    def show(self, text: str, choices: Choices) -> None:
        self._box.setChecked(text.lower() in ("yes", "true", "1"))


class _One(Field):
    def __init__(self, setting: Setting[Any], report: Report) -> None:
        self.widget = self._choice = Choice("", letters=6)
        self._blank = {} if setting.default else {"": "Choose…" if setting.required else setting.example or "None"}
        self._choice.chosen.connect(report)

    def show(self, text: str, choices: Choices) -> None:
        # What was chosen stays on show even if it has gone from the data, and the form then says so.
        offered = {**self._blank, **(choices or {})}
        self._choice.offer(offered if text in offered else {**offered, text: text}, text)


class _Several(Field):
    def __init__(self, setting: Setting[Any], report: Report) -> None:
        self.widget = self._button = QPushButton()
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._button.setProperty("look", "list")
        self._report, self._blank = report, "Choose…" if setting.required else "None"
        self._chosen, self._offered = list[str](), dict[str, str]()
        self._list, menu = configured(QListWidget(), accessibleName=setting.label), QMenu(self._button)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self._list)
        menu.addAction(holder)
        menu.aboutToShow.connect(self._list.setFocus)
        self._button.setMenu(menu)
        self._list.itemClicked.connect(self._toggle)
        space = QShortcut(QKeySequence("Space"), self._list)
        space.activated.connect(lambda: self._toggle(self._list.currentItem()) if self._list.currentItem() else None)

    def show(self, text: str, choices: Choices) -> None:
        self._chosen = items(text)
        offered = {**(choices or {}), **{key: key for key in self._chosen if key not in (choices or {})}}
        self._button.setText(", ".join(map(offered.__getitem__, self._chosen)).replace("&", "&&") or self._blank)
        if offered != self._offered:
            self._offered = offered
            self._list.clear()
            self._list.addItems(list(offered.values()))
            self._list.setFixedHeight(min(max(len(offered), 1), 14) * (self._list.fontMetrics().height() + 6) + 8)
        for row, key in enumerate(offered):
            # The whole row toggles, so the box itself must not.
            self._list.item(row).setFlags(Qt.ItemFlag.ItemIsEnabled)
            self._list.item(row).setCheckState(
                Qt.CheckState.Checked if key in self._chosen else Qt.CheckState.Unchecked
            )

    def _toggle(self, item: QListWidgetItem) -> None:
        key = list(self._offered)[self._list.row(item)]
        self._report(joined([each for each in self._chosen if each != key] + [key] * (key not in self._chosen)))


class _Line(QLineEdit):
    def event(self, event: QEvent) -> bool:
        # Once the text is entered, undo belongs to the document.
        passed = is_undo_or_redo(event) and not self.isModified()
        return not passed and super().event(event)


class _Typed(Field):
    def __init__(self, setting: Setting[Any], report: Report) -> None:
        self.widget = self._line = _Line(placeholderText=setting.example or "optional" * (not setting.required))
        self._report, self._shown = report, ""
        self._line.editingFinished.connect(self._finished)

    def _finished(self) -> None:
        self._line.setModified(False)
        if self._line.text() != self._shown:
            self._shown = self._line.text()
            self._report(self._shown.strip())

    def show(self, text: str, choices: Choices) -> None:
        if text != self._shown:
            self._shown = text
            self._line.setText(text)
            self._line.setCursorPosition(0)


class _Block(Field):
    def __init__(self, setting: Setting[Any], report: Report) -> None:
        self.widget = self._lines = QPlainTextEdit(placeholderText=setting.example, tabChangesFocus=True)
        self._lines.setProperty("look", "field")
        self._lines.setFixedHeight(4 * self._lines.fontMetrics().height() + 12)
        self._lines.textChanged.connect(lambda: report(self._lines.toPlainText()))

    def show(self, text: str, choices: Choices) -> None:
        if text != self._lines.toPlainText().strip():
            self._lines.blockSignals(True)
            self._lines.setPlainText(text)
            self._lines.blockSignals(False)


def field_for(setting: Setting[Any], choices: Choices, report: Report) -> Field:
    if choices is None:
        field: Field = (_Block if setting.tall else _Typed)(setting, report)
    else:
        field = (_Tick if isinstance(setting, Switch) else _Several if setting.several else _One)(setting, report)
    configured(field.widget, objectName=f"set {setting.name}", accessibleName=setting.label, toolTip=tip(setting.help))
    return field
