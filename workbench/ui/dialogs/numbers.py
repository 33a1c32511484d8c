"""The numbers behind a plot."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from workbench.phrases import counted
from workbench.results.figures.marks import Grid
from workbench.ui.plots.grid import GridView
from workbench.ui.widgets import configured, label

_NOTE = "One for each point, bar or interval on the plot. What runs off the plot is left out or empty."


class NumbersDialog(QDialog):
    copy_wanted = Signal()
    save_wanted = Signal()

    def __init__(self, grid: Grid, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle="The plot's numbers")
        table, buttons = GridView("numbers"), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        table.show_grid(grid)
        self.outcome = label(name="numbers outcome", wraps=True)
        for words, wanted in {"Copy": self.copy_wanted, "Save as CSV…": self.save_wanted}.items():
            button = buttons.addButton(words, QDialogButtonBox.ButtonRole.ActionRole)
            configured(button, objectName=f"{words.split()[0].lower()} numbers").clicked.connect(wanted)
        QShortcut(QKeySequence.StandardKey.Copy, self).activated.connect(self.copy_wanted)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(table, 1)
        column.addWidget(label(f"{counted(len(grid.rows), 'row')}. {_NOTE}", "muted", wraps=True))
        column.addWidget(self.outcome)
        column.addWidget(buttons)
        self.resize(min(max(table.sizeHint().width() + 30, 520), 1000), 520)
