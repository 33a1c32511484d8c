"""Dialogs that start data from nothing: simulated from a known truth, or tossed in by hand."""

import math
from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QScrollArea, QSpinBox, QWidget

from workbench.controller.runner import Runner, Task
from workbench.data.cells import parse_cell
from workbench.data.table import number_text
from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.phrases import counted, listed
from workbench.project.document import Document
from workbench.project.simulating import MOST_ROWS, predictor_names, simulated
from workbench.project.tossing import new_tosses
from workbench.results.scene import Scene
from workbench.results.wording import coarse_resolution, naming, shortened, tidy
from workbench.ui.dialogs.edit import EditDialog
from workbench.ui.widgets import Choice, configured, label

_MOST_FIELDS = 60
_SOURCES = {"typed": "As typed below", "prior": "Drawn from the prior"}


class SimulateDialog(EditDialog):
    def __init__(self, document: Document, scene: Scene, runner: Runner, parent: QWidget) -> None:
        """This raises `InputError` for a model that cannot be simulated."""
        model, sheet = scene.result.model, document.sheet
        kept = predictor_names(model)
        super().__init__("Simulate data", document, parent)
        self._runner, self._made = runner, document
        self._source = Choice("true values", _SOURCES)
        self._values, content = dict[str, QLineEdit](), QWidget()
        fields = QFormLayout(content)
        fields.setContentsMargins(0, 0, 0, 0)
        # Single numbers first, so that a long vector cannot crowd them out.
        parameters = sorted(model.structure.parameters, key=lambda each: len(each.element_names))
        for name in [name for each in parameters for name in each.element_names][:_MOST_FIELDS]:
            field = QLineEdit(_suggested(scene, name), placeholderText="drawn from the prior")
            self._values[name] = configured(field, objectName=f"true {name}", accessibleName=f"True {name}")
            fields.addRow(label(shortened(naming(model.structure, name).axis, 44)), field)
        area = QScrollArea(widgetResizable=True)
        area.setWidget(content)
        area.setFixedHeight(min(content.sizeHint().height() + 2, 240))
        self._rows = configured(QSpinBox(minimum=1, maximum=MOST_ROWS), objectName="simulated rows")
        self._rows.setValue(sheet.cells.rows if kept else max(sheet.cells.rows, 50))
        self._seed = configured(QSpinBox(minimum=0, maximum=2**31 - 1, value=1), objectName="simulation seed")
        self.form.addRow("True values", self._source)
        self.form.addRow(area)
        self.form.addRow("Rows", self._rows)
        self.form.addRow("Seed", self._seed)
        self.form.addRow(label(_consequences(document, kept), "task", "simulation consequences", wraps=True))
        self._go = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._go.setText("Replace the data" if sheet.cells.rows else "Simulate")
        self._source.chosen.connect(lambda source: content.setEnabled(source == "typed"))

    def _given(self) -> dict[str, float]:
        given = {}
        for name, field in self._values.items():
            if field.isEnabled() and (text := field.text().strip()):
                if (number := parse_cell(text)) is None or not math.isfinite(number) or "%" in text:
                    raise InputError(f'The true value of {name}, "{text}", is not a plain number such as 0.7.')
                given[name] = number
        return given

    def accept(self) -> None:
        try:
            given, document, rows, seed = self._given(), self.document, self._rows.value(), self._seed.value()
        except InputError as error:
            return self.complain(error)

        def work(job: Job, send: Callable[[object], None]) -> None:
            send(simulated(document, given, rows, seed))

        self._go.setEnabled(False)
        return self._runner.start(Task(work, self._done, self.complain))

    def _done(self, made: Document) -> None:
        self._made = made
        super().accept()

    def edited(self) -> Document:
        return self._made

    def complain(self, error: InputError | None) -> None:
        self._go.setEnabled(True)
        super().complain(error)


def _suggested(scene: Scene, name: str) -> str:
    """The last truth, or else the present estimate. Shares are left to the prior: rounded, they would not add up."""
    model, truth = scene.result.model, scene.view.truth
    prior = model.structure.elements[name][0].prior
    if prior and prior.name == "Dirichlet":
        return ""
    if truth and math.isfinite(known := truth.of(model, [name])[0]):
        return number_text(known)
    marginal = scene.result.posterior.marginal(name)
    return number_text(tidy(marginal.median, coarse_resolution(marginal)))


def _consequences(document: Document, kept: list[str]) -> str:
    sheet, said = document.sheet, []
    if sheet.cells.rows:
        everywhere = ", for all its analyses" * (len(document.analyses) > 1)
        said.append(f"This replaces the project's {counted(sheet.cells.rows, 'row')}{everywhere}. Undo reverses that.")
    if kept:
        said.append(f"The values of {listed(kept, 5)} are kept, and repeat if you ask for more rows.")
    if sheet.source:
        said.append(f"The file {sheet.source.path.name} is not touched.")
    return " ".join([*said, "The truth will be marked on the plots."])


class TossesDialog(EditDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__("New tosses", document, parent)
        self._sides = self.field("Outcome to count", "heads"), self.field("Other outcome", "tails")
        self.form.addRow(label("A new project with a flat prior, no data, and a key for each outcome.", "muted"))

    def edited(self) -> Document:
        return new_tosses(*(each.text() for each in self._sides))
