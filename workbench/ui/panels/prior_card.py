"""The controls for one line of the model. They edit its text, and follow it."""

import html
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from workbench.controller.controller import Controller
from workbench.distributions import Flat, Known
from workbench.distributions.base import NOT_NEGATIVE, POSITIVE
from workbench.language.beliefs import Piece, pieces_of, stated_distribution
from workbench.language.checker import observed_lines
from workbench.language.script import Control, Line, Script
from workbench.language.syntax import names_in
from workbench.phrases import listed
from workbench.project import priors
from workbench.project.prior_pieces import makes_sense
from workbench.results.beliefs import belief_text
from workbench.results.wording import Naming, symbol_of, titled
from workbench.ui import theme
from workbench.ui.pacing import Paced
from workbench.ui.panels.prior_piece import PieceControls
from workbench.ui.panels.prior_slider import PriorSlider
from workbench.ui.panels.rich_text import rich_label
from workbench.ui.prompts import Prompts
from workbench.ui.widgets import Complaint, label, row

# A longer label goes above its slider, which would otherwise have no room.
_LONGEST_BESIDE = 9
_READ_BACK_MS = 100


def _controls(script: Script, line: Line) -> list[Control]:
    return [control for control in script.controls if control.line == line.number]


def card_key(script: Script, line: Line, observed: bool) -> object:
    """Equal for as long as the line needs the same controls."""
    families = tuple((part.name, part.form) for part in line.distribution.parts()) if line.distribution else ()
    fields = tuple(control.field for control in _controls(script, line))
    name = line.statement.name or script.source(line.number, line.statement.target.span)
    return name, observed, families, fields, priors.needed_range(script, name)


def _holds(piece: Piece, control: Control) -> bool:
    return control == piece.weight or piece.written.span[0] <= control.span[0] < piece.written.span[1]


class PriorCard(QWidget):
    def __init__(
        self,
        controller: Controller,
        prompts: Prompts,
        script: Script,
        line: Line,
        observed: bool,
        earlier: dict[tuple[object, ...], str],
    ) -> None:
        """`earlier` keeps each prior that was replaced by another family, so that changing back restores it."""
        super().__init__()
        self.controller, self.prompts, self.earlier = controller, prompts, earlier
        self.script, self.line, self.observed = script, line, observed
        self.pieces = [] if observed else pieces_of(script, line.number)
        self.name, self.in_focus = line.statement.name or "data", False
        self.heading = rich_label(f"{self.name} heading")
        self.belief = label(look="muted", name=f"{self.name} belief", wraps=True)
        self._paced = Paced(self._read_back, _READ_BACK_MS, self)
        self.refusal = Complaint(f"{self.name} refusal")
        if self.pieces:
            flags = Qt.TextInteractionFlag
            self.heading.setTextInteractionFlags(flags.LinksAccessibleByMouse | flags.LinksAccessibleByKeyboard)
            self.heading.setToolTip("Show this quantity in the plots and the answer")
            self.heading.linkActivated.connect(self._take_focus)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(8, 0, 0, 0)
        self._column.setSpacing(4)
        self._column.addWidget(self.heading)
        self.sliders: dict[int, PriorSlider] = {}
        for place in range(len(self.pieces)):
            self._add_piece(PieceControls(self, place))
        self._add_sliders(None, self.name)
        if len(self.pieces) != 1:
            self._column.addWidget(self.belief)
        self._column.addWidget(self.refusal)

    def _add_piece(self, controls: PieceControls) -> None:
        if len(self.pieces) > 1:
            self._column.addWidget(label(f"Part {controls.place + 1}", "title"))
        if choices := controls.choices():
            self._column.addLayout(row(*choices))
        self._add_sliders(controls.piece, controls.name)
        if len(self.pieces) == 1:
            self._column.addWidget(self.belief)
        if buttons := controls.buttons():
            self._column.addLayout(row(*buttons, None))

    def _add_sliders(self, piece: Piece | None, name: str) -> None:
        """Those of one piece, or with None, all that are left."""
        grid, line = QGridLayout(), self.line
        parts = line.distribution.parts() if line.distribution else ()
        limits = {value.span for part in parts if part.name == "Truncated" for _, value in part.arguments}
        for number, control in enumerate(_controls(self.script, line)):
            if number in self.sliders or (piece and not _holds(piece, control)):
                continue
            words = (
                "weight" if piece and control == piece.weight else control.field.name if line.distribution else "value"
            )
            shown = {"lower": "at least", "upper": "at most"}[words] if control.span in limits else words
            slider = self.sliders[number] = self._slider(
                number, control, piece, name, words + " limit" * (shown != words)
            )
            top, above = grid.rowCount(), len(shown) > _LONGEST_BESIDE
            grid.addWidget(label(shown), top, 0, 1, 3 if above else 1)
            grid.addWidget(slider.slider, top + above, int(not above), 1, 1 + above)
            grid.addWidget(slider.field, top + above, 2)
        if grid.count():
            grid.setColumnStretch(1, 1)
            self._column.addLayout(grid)

    def _slider(self, number: int, control: Control, piece: Piece | None, name: str, words: str) -> PriorSlider:
        domain, pools = control.field.domain, False
        if piece and piece.written.name == "Known" and control != piece.weight:
            # A known spread may be 0, which pools a hierarchy's members completely.
            needed = priors.needed_range(self.script, self.line.statement.name)
            observed = observed_lines(self.script, self.controller.document.sheet.names)
            users = (line for line in self.script.lines if line.distribution and line.number not in observed)
            pools = needed is POSITIVE and any(self.name in names_in(line.statement.value) for line in users)
            domain = NOT_NEGATIVE if pools else needed
        made = PriorSlider(f"{name} {words}", domain, self, reaches_zero=pools)
        made.field.setAccessibleName(f"The {words} of {name}")
        made.slider.setAccessibleName(f"Slider for the {words} of {name}")
        made.changed.connect(partial(self._set, number))
        made.slider.sliderPressed.connect(self.controller.begin_drag)
        made.slider.sliderReleased.connect(self._released)
        made.field.refused.connect(self.refusal.say)
        return made

    @property
    def _named(self) -> Naming:
        statement = self.line.statement
        return titled(symbol_of(self.script.source(self.line.number, statement.target.span)), statement.title)

    @property
    def each(self) -> Naming:
        """What one value is called."""
        named = self._named
        return replace(named, symbol=f"each {symbol_of(self.name)}") if "[" in named.symbol else named

    @property
    def first_element(self) -> str | None:
        scene = self.controller.scene
        quantities = scene.result.model.structure.quantities if scene else ()
        return next((name for each in quantities if each.name == self.name for name in each.element_names), None)

    def _take_focus(self) -> None:
        if element := self.first_element:
            plot = self.controller.view.plot
            self.controller.look(focus=element, plot=plot if plot in ("forest", "joint") else "density")

    def show_focus(self, in_focus: bool) -> None:
        if in_focus != self.in_focus:
            self.in_focus = in_focus
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, 1, 3, self.height() - 2), theme.colour("prior" if self.in_focus else "ground"))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._show_heading()

    def show_line(self, script: Script, line: Line) -> None:
        unchanged = self.heading.text() and line.statement is self.line.statement and line.number == self.line.number
        self.script, self.line = script, line
        if not unchanged:
            self.pieces = [] if self.observed else pieces_of(script, line.number)
            self.refusal.say("")
            self._show()

    def _show_heading(self) -> None:
        named = self._named
        words = named.words[:1].upper() + named.words[1:] if self.pieces else "Data" if self.observed else "Constant"
        text = f"<b>{html.escape(words or named.symbol)}</b>"
        if words:
            look = f"background: {theme.colour('ground').name()}; color: {theme.colour('muted').name()}"
            text += f' &nbsp;<span style="{look}">&nbsp;<i>{html.escape(named.symbol)}</i>&nbsp;</span>'
        plain = f"text-decoration: none; color: {theme.colour('data').name()}"
        self.heading.setText(f'<a href="focus" style="{plain}">{text}</a>' if self.pieces else text)

    def _show(self) -> None:
        self._paced.ask(self.controller.dragging)
        for number, control in enumerate(_controls(self.script, self.line)):
            self.sliders[number].show_value(control.value, self._reach(control))

    def _read_back(self) -> None:
        script, line = self.script, self.line
        self._show_heading()
        stated = (
            stated_distribution(script, line.number, line.distribution) if self.pieces and line.distribution else None
        )
        written = script.right_side(line.number) if line.distribution else ""
        if self.pieces and (parents := dict.fromkeys(map(symbol_of, names_in(line.statement.value)))):
            written += f". This follows from {listed(parents, 4)}, so state your belief there."
        self.belief.setText(belief_text(stated, self.each) if stated else written)
        self.belief.setVisible(bool(self.belief.text()))

    def _reach(self, control: Control) -> float:
        """How far a location may sensibly move: by the spread of its own piece, or else by that of another."""
        for piece in sorted(self.pieces, key=lambda each: not _holds(each, control)):
            if (belief := piece.belief) and belief.valid and belief.family not in (Flat, Known):
                marks = belief.marks()
                spread = belief.values[1] if control.field.name == "mu" else float(np.ptp(marks) or marks[0])
                if 0 < spread < np.inf:
                    return spread
        return abs(control.value) / 8 or 1.0

    def _released(self) -> None:
        self.controller.end_drag()
        self._show()

    def _set(self, number: int, value: float) -> None:
        script, line, control = self.script, self.line.number, _controls(self.script, self.line)[number]
        label = f"Change the {control.field.name} of {self.name}"

        def dragged() -> str:
            # A slider stops where the prior would stop making sense, as when a lower end meets the upper.
            text = priors.with_value(script, control, value)
            return text if makes_sense(text, line) or not makes_sense(script.text, line) else self.script.text

        if self.controller.dragging:
            self.controller.drag_to(label, dragged)
        else:
            # A run of arrow keys on one slider is undone as one.
            gesture = (self.name, number) if self.sliders[number].slider.hasFocus() else None
            self.controller.edit(label, gesture, text=priors.with_value(script, control, value))
