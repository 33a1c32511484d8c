"""Every question that blocks until it is answered. Tests replace this one object."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QInputDialog,
    QMessageBox,
    QSpinBox,
    QWidget,
)

from workbench.inference.options import LIMITS, FitOptions
from workbench.ui.helping import offer_help
from workbench.ui.widgets import configured

_LARGEST_SPIN = 2**31 - 1


class Prompts:
    def __init__(self, window: QWidget) -> None:
        self.window = window

    def file_to_open(self, title: str, kinds: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self.window, title, "", f"{kinds};;All files (*)")
        return Path(name) if name else None

    def file_to_save(self, title: str, suggestion: str, kinds: str) -> Path | None:
        name, _ = QFileDialog.getSaveFileName(self.window, title, suggestion, kinds)
        return Path(name) if name else None

    def folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self.window, title)
        return Path(name) if name else None

    def run(self, dialog: QDialog) -> bool:
        """Whether it was accepted. Its widgets can be read until the event loop next runs."""
        offer_help(dialog)
        accepted = dialog.exec()
        dialog.deleteLater()
        return bool(accepted)

    def text(self, title: str, label: str, suggestion: str) -> str | None:
        text, accepted = QInputDialog.getText(self.window, title, label, text=suggestion)
        return text if accepted else None

    def pick(self, title: str, label: str, items: list[str]) -> str | None:
        item, accepted = QInputDialog.getItem(self.window, title, label, items, editable=False)
        return item if accepted else None

    def _box(self, title: str, text: str) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box

    def tell(self, title: str, text: str) -> None:
        box = self._box(title, text)
        box.exec()
        box.deleteLater()

    def choose(self, title: str, text: str, answers: dict[str, str]) -> str | None:
        box = self._box(title, text)
        buttons = {box.addButton(words, QMessageBox.ButtonRole.AcceptRole): key for key, words in answers.items()}
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.exec()
        box.deleteLater()
        return next((key for button, key in buttons.items() if button is box.clickedButton()), None)

    def sampler_settings(self, options: FitOptions) -> FitOptions | None:
        dialog = configured(QDialog(self.window), windowTitle="Sampler settings")
        form, fields = QFormLayout(dialog), {}
        for name, words in (("chains", "Chains"), ("draws", "Draws in each chain"), ("seed", "Seed")):
            least, most = LIMITS[name]
            fields[name] = QSpinBox(minimum=least, maximum=min(most, _LARGEST_SPIN), value=getattr(options, name))
            form.addRow(words, fields[name])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        form.addRow(buttons)
        accepted = self.run(dialog)
        chains, draws, seed = (field.value() for field in fields.values())
        return replace(options, chains=chains, draws=draws, seed=seed) if accepted else None
