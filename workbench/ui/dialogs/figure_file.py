"""The kind, size and resolution of a figure's file, with a preview."""

from dataclasses import dataclass

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from workbench.controller.runner import Runner, Task
from workbench.results.figures.marks import Figure
from workbench.ui.plots.rendering import UNITS_PER_INCH, figure_image, figure_pdf, figure_png, figure_svg, pixel_size
from workbench.ui.widgets import Choice, Complaint, configured, label

_KINDS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF drawing"}
_CENTIMETRES, _RESOLUTIONS, _MOST_PIXELS = (3, 100), (72, 1200), 50_000_000
_UNITS_PER_CENTIMETRE = UNITS_PER_INCH / 2.54
_PREVIEW = QSize(560, 380)
_LIMITS = (
    "Each side may be {} to {} cm. A PNG may have {} to {} dots per inch, and {} million pixels. "
    "Drawings stay sharp at any size."
).format(*_CENTIMETRES, *_RESOLUTIONS, _MOST_PIXELS // 10**6)


@dataclass(frozen=True)
class FigureFile:
    kind: str = "png"
    width: float = 16.0
    height: float = 10.0
    """In centimetres."""
    dots_per_inch: int = 300
    captioned: bool = True

    @property
    def size(self) -> tuple[float, float]:
        return self.width * _UNITS_PER_CENTIMETRE, self.height * _UNITS_PER_CENTIMETRE

    def contents(self, figure: Figure) -> bytes:
        if self.kind == "png":
            return figure_png(figure, *self.size, self.dots_per_inch, self.captioned)
        return (figure_svg if self.kind == "svg" else figure_pdf)(figure, *self.size, self.captioned)


class FigureFileDialog(QDialog):
    def __init__(self, figure: Figure, last: FigureFile, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Save the figure")
        self._figure, self._runner, self._form = figure, runner, QFormLayout()
        self._kind = Choice("kind of file", _KINDS)
        self._kind.select(last.kind)
        self._form.addRow("Kind", self._kind)
        self._width, self._height = self._side("Width", last.width), self._side("Height", last.height)
        self._resolution = QSpinBox(minimum=_RESOLUTIONS[0], maximum=_RESOLUTIONS[1], suffix=" dots per inch")
        configured(self._resolution, objectName="resolution", value=last.dots_per_inch, singleStep=50)
        self._form.addRow("Resolution", self._resolution)
        self._captioned = configured(QCheckBox("With the caption"), checked=last.captioned)
        self._form.addRow(self._captioned)
        self._form.setRowVisible(self._captioned, bool(figure.caption))
        self._measures, self._problem = label(name="figure measures", wraps=True), Complaint("figure problem")
        for each in (self._measures, label(_LIMITS, "muted", wraps=True), self._problem):
            self._form.addRow(each)
        self._preview = configured(label(name="figure preview"), accessibleName="Preview", autoFillBackground=True)
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setBackgroundRole(self.palette().ColorRole.AlternateBase)
        self._preview.setFixedSize(_PREVIEW + QSize(20, 20))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._save = configured(buttons.addButton("Save…", buttons.ButtonRole.AcceptRole), objectName="save figure")
        across, column = QHBoxLayout(), QVBoxLayout(self)
        across.addLayout(self._form)
        across.addWidget(self._preview)
        column.addLayout(across)
        column.addWidget(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for changed in (self._kind.chosen, self._resolution.valueChanged, self._captioned.toggled):
            changed.connect(self._follow)
        self._follow()

    def _side(self, name: str, value: float) -> QDoubleSpinBox:
        field = QDoubleSpinBox(minimum=_CENTIMETRES[0], maximum=_CENTIMETRES[1], suffix=" cm", value=value)
        field.valueChanged.connect(self._follow)
        self._form.addRow(name, configured(field, objectName=name.lower()))
        return field

    @property
    def choice(self) -> FigureFile:
        sides = self._width.value(), self._height.value()
        return FigureFile(self._kind.key, *sides, self._resolution.value(), self._captioned.isChecked())

    def _follow(self) -> None:
        choice, figure, ratio = self.choice, self._figure, self.devicePixelRatioF()
        (width, height), is_picture = choice.size, choice.kind == "png"
        pixels = pixel_size(width, height, choice.dots_per_inch)
        inches = f"{width / UNITS_PER_INCH:.1f} × {height / UNITS_PER_INCH:.1f} inches"
        self._measures.setText(inches + f", {pixels.width():,} × {pixels.height():,} pixels" * is_picture)
        too_large = is_picture and pixels.width() * pixels.height() > _MOST_PIXELS
        self._problem.say("That is too many pixels. Lower the size or the resolution, or save a drawing." * too_large)
        self._save.setEnabled(not too_large)
        self._resolution.setEnabled(is_picture)
        scale = QSizeF(width, height).scaled(QSizeF(_PREVIEW), Qt.AspectRatioMode.KeepAspectRatio).width() / width
        dots = UNITS_PER_INCH * scale * ratio
        self._runner.start(
            Task(
                lambda _, send: send(figure_image(figure, width, height, dots, choice.captioned)),
                self._show,
                lambda error: self._problem.say(str(error)),
            )
        )

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self._preview.setPixmap(QPixmap.fromImage(image))
