"""The Checks panel: the gravest first, each with its plot and its remedies a click away."""

import html

from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip

from workbench.controller.controller import Controller
from workbench.controller.status import State
from workbench.errors import InputError
from workbench.project.remedies import with_remedy
from workbench.results.checks import ENERGY_PLOT, Check, Remedy
from workbench.results.review.findings import OTHER_PRIORS, PLOT_PREFIX
from workbench.results.scene import Scene
from workbench.ui import theme
from workbench.ui.panels.base import ResultPanel
from workbench.ui.panels.rich_text import coloured, link, rich_label
from workbench.ui.widgets import Complaint, explained, tip

# The gravest first. Each has a sign as well as a colour.
_LOOKS = {"problem": ("✕", "problem"), "warning": ("!", "problem"), "note": ("•", "muted"), "ok": ("✓", "prediction")}
_TOPICS = ("sampling", "prior", "fit", "rows")


def _paragraph(place: int, check: Check) -> str:
    """A check that is fine takes one line, and gives its detail when it is pointed at."""
    sign, role = _LOOKS[check.level]
    headline = html.escape(check.headline)
    headline = headline if check.level == "ok" else f"<b>{headline}</b>"
    style = f"color: {theme.colour('data').name()}; text-decoration: none"
    first = f'<b>{coloured(sign, theme.text_colour(role))}</b> <a href="{place}" style="{style}">{headline}</a>'
    words = "Other priors" if check.plot == OTHER_PRIORS else "Plot"
    links = [link(f"{place} {number}", each.label) for number, each in enumerate(check.remedies)]
    offers = " · ".join(links + [link(f"{place} plot", words)] * bool(check.plot))
    if check.level == "ok":
        return f'<p style="margin: 0 0 2px 0">{first}{" · " * bool(offers)}{offers}</p>'
    detail = coloured(check.detail, theme.colour("muted")).replace("\n", "<br>") * bool(check.detail)
    return f'<p style="margin: 0 0 4px 0">{first}{"<br>" * bool(detail or offers)}{detail} {offers}</p>'


class ChecksPanel(ResultPanel):
    title = "Checks"
    wanted = Signal(str)
    """The name of a panel to bring forward."""
    rows_wanted = Signal(object)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.text, self.waiting = rich_label("check list", links=True), rich_label("checking", links=True)
        self.refusal = Complaint("check refusal")
        self._checks: list[Check] = []
        column = self.scrolling()
        for each in (self.refusal, self.text, self.waiting):
            column.addWidget(each)
        column.addStretch()
        self.text.linkActivated.connect(self._follow)
        self.text.linkHovered.connect(self._explain)
        self.waiting.linkActivated.connect(controller.resume_checks)
        controller.checks_stopped.connect(self._show_waiting)
        controller.document_changed.connect(self._forget_refusal)

    def show_scene(self, scene: Scene) -> None:
        # A preview has the last full fit's checks, so in a drag there is nothing to do.
        if scene.result.preview and self.text.text():
            return
        self._checks = sorted(
            scene.result.checks, key=lambda check: (list(_LOOKS).index(check.level), _TOPICS.index(check.topic))
        )
        self.text.setText("".join(_paragraph(*each) for each in enumerate(self._checks)))
        self._show_waiting(False)

    def _show_waiting(self, stopped: bool) -> None:
        scene, muted = self.controller.scene, theme.colour("muted")
        text = coloured("Checking the priors and the fit…", muted)
        if stopped:
            text = f"{coloured('The priors and the fit are not checked yet.', muted)} {link('resume', 'Check now')}"
        self.waiting.setText(text if scene and scene.result.review is None else "")
        self.waiting.setVisible(bool(self.waiting.text()))

    def _forget_refusal(self) -> None:
        self.refusal.say("")

    def _explain(self, address: str) -> None:
        check = self._checks[int(address)] if address.isdigit() else None
        detail = check.detail if check and check.level == "ok" else ""
        self.text.setToolTip(tip(detail) + explained(detail))
        QToolTip.showText(QCursor.pos(), self.text.toolTip(), self.text)

    def _follow(self, address: str) -> None:
        # What is out of date may name rows and lines that have since moved.
        if self.controller.status.state is State.CURRENT:
            place, _, remedy = address.partition(" ")
            check = self._checks[int(place)]
            self._apply(check.remedies[int(remedy)]) if remedy.isdigit() else self._open(check)

    def _open(self, check: Check) -> None:
        changes: dict[str, object] = {"focus": check.about} if check.about else {}
        if check.plot == "trace":
            self.controller.look(chain_plot="trace", **changes)
        elif check.plot:
            changes |= {"whole_prior": True} if check.plot == "density" else {}
            self.controller.look(plot=PLOT_PREFIX * (check.plot == ENERGY_PLOT) + check.plot, **changes)
        if check.plot:
            self.wanted.emit("trace" if check.plot == "trace" else "posterior")

    def _apply(self, remedy: Remedy) -> None:
        if remedy.action == "show":
            self.wanted.emit("data")
            self.rows_wanted.emit(remedy.rows)
            return
        try:
            self.controller.change(remedy.label, with_remedy(self.controller.document, remedy))
        except InputError as error:
            self.refusal.say(str(error))
