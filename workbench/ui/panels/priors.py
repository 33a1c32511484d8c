"""The Priors panel: a card for each line of the model that has something to adjust."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.controller.controller import Controller
from workbench.errors import InputError
from workbench.language.checker import observed_lines
from workbench.language.script import read_script
from workbench.results.figures.implied import SIMULATED
from workbench.ui.panels.base import Panel, Veil
from workbench.ui.panels.prior_card import PriorCard, card_key
from workbench.ui.panels.rich_text import link, rich_label
from workbench.ui.prompts import Prompts
from workbench.ui.widgets import label

_MOST_CARDS = 40


class PriorsPanel(Panel):
    title = "Priors"
    wanted = Signal(str)

    def __init__(self, controller: Controller, prompts: Prompts) -> None:
        super().__init__(controller)
        self._prompts = prompts
        self.list = self.scrolling()
        self.list.setSpacing(12)
        self.remark = label(look="muted", wraps=True)
        self.list.addWidget(self.remark)
        self.list.addStretch()
        self.implied = rich_label("implied", links=True)
        self.implied.linkActivated.connect(self._show_implied)
        self.column.addWidget(self.implied)
        self._plots: dict[str, str | None] = {}
        self._focus: tuple[object, str] | None = None
        # A card has no place until it has been laid out.
        self._reveal = QTimer(self, singleShot=True, interval=30)
        self._reveal.timeout.connect(self._scroll_to_focus)
        self.veil = Veil(self)
        self.cards: dict[object, PriorCard] = {}
        self._earlier_priors: dict[tuple[object, ...], str] = {}
        controller.document_changed.connect(self._refresh)
        controller.scene_changed.connect(self._follow_scene)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self.controller.document
        try:
            script = read_script(document.analysis.text)
        except InputError:
            script = None
        self.veil.say(
            "" if script else "Fill in Setup first" if document.analysis.form else "Correct the model's text first",
            opaque=not document.analysis.text,
        )
        for card in self.cards.values():
            card.setEnabled(script is not None)
        if script is None:
            return

        observed = observed_lines(script, document.sheet.names)
        adjustable = {control.line for control in script.controls}
        lines = [
            line
            for line in script.lines
            if line.number in adjustable or (line.distribution and line.number not in observed)
        ]
        # Constants and the data's settings are not priors, so they come after them.
        lines.sort(key=lambda line: line.distribution is None or line.number in observed)
        # A card lives for as long as its controls do, so a slider is never taken from under the hand.
        # Another analysis gets cards of its own, whose sliders are laid around its own values.
        owner = document.analysis.identity
        wanted = {(owner, card_key(script, line, line.number in observed)): line for line in lines[:_MOST_CARDS]}
        focused = self.focusWidget()
        in_hand = focused.objectName() if focused and focused.hasFocus() else ""
        for key in self.cards.keys() - wanted.keys():
            gone = self.cards.pop(key)
            self.list.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for place, (key, line) in enumerate(wanted.items()):
            if key not in self.cards:
                self.cards[key] = PriorCard(
                    self.controller, self._prompts, script, line, line.number in observed, self._earlier_priors
                )
            if self.list.indexOf(self.cards[key]) != place:
                self.list.insertWidget(place, self.cards[key])
            self.cards[key].show_line(script, line)
        if in_hand and focused and not focused.hasFocus():
            self._give_back_focus(in_hand)
        self.remark.setText(f"These are the first {_MOST_CARDS} priors. Change the others in the Model panel.")
        self.remark.setVisible(len(lines) > _MOST_CARDS)
        self._follow_scene()

    def _give_back_focus(self, name: str) -> None:
        """So that the arrow keys can go on through the families, though each makes a new card."""
        for card in self.cards.values():
            if again := card.findChild(QWidget, name):
                card.show()
                again.setFocus()

    def _follow_scene(self) -> None:
        scene = self.controller.scene
        self.implied.setVisible(scene is not None and SIMULATED in scene.exhibits)
        if scene is None:
            return
        name = scene.result.model.structure.elements[str(scene.view.focus)][0].name
        for card in self.cards.values():
            card.show_focus(card.name == name and not card.observed)
        if self._focus != (focus := (self.controller.analysis.identity, name)):
            self._focus = focus
            self._reveal.start()
        plots = [key for key, each in scene.exhibits.items() if each.about_priors]
        self._plots = {"simulated data": SIMULATED}
        if lines := plots[1:]:
            self._plots["lines"] = next((key for key in lines if name.endswith(key.rpartition(" ")[2])), lines[0])
        if scene.view.plot in plots:
            self._plots = {words: key for words, key in self._plots.items() if key != scene.view.plot}
            self._plots["back to the posterior"] = None
        links = (link(str(place), words) for place, words in enumerate(self._plots))
        self.implied.setText("They imply: " * (scene.view.plot not in plots) + " · ".join(links))

    def _show_implied(self, place: str) -> None:
        self.controller.look(plot=list(self._plots.values())[int(place)])
        self.wanted.emit("posterior")

    def _scroll_to_focus(self) -> None:
        area, card = (
            self.findChildren(QScrollArea)[0],
            next((each for each in self.cards.values() if each.in_focus), None),
        )
        if card and not self.controller.dragging:
            area.ensureVisible(0, card.geometry().bottom(), 0, 0)
            area.ensureVisible(0, card.y(), 0, 0)
