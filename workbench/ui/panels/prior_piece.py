"""The family and the buttons for one piece of a prior: all of it, or one part of a mixture."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QPushButton

from workbench.distributions import FAMILIES, Flat
from workbench.distributions.base import Form
from workbench.distributions.elicitation import CENTRE, SHOULDER
from workbench.distributions.location_scale import LocationScale
from workbench.errors import InputError
from workbench.language.beliefs import Piece, belief_in, stated_belief
from workbench.language.script import read_script
from workbench.language.written import HIERARCHY_FORMS, Written
from workbench.project import prior_pieces, priors
from workbench.project.eliciting import Subject
from workbench.ui.dialogs.belief import FAMILY_NAMES, BeliefDialog
from workbench.ui.widgets import Choice, configured, tip

if TYPE_CHECKING:
    from workbench.ui.panels.prior_card import PriorCard

_FORM_NAMES = {"": "Automatic", "Centred": "Centred", "NonCentred": "Non-centred"}


class PieceControls(QObject):
    def __init__(self, card: PriorCard, place: int) -> None:
        super().__init__(card)
        self.card, self.place, self.controller = card, place, card.controller
        self.name = f"{card.name} part {place + 1}" if len(card.pieces) > 1 else card.name

    @property
    def piece(self) -> Piece:
        return self.card.pieces[self.place]

    @property
    def _part(self) -> Written:
        assert self.piece.family is not None
        return self.piece.family

    def choices(self) -> list[Choice]:
        script, line, part = self.card.script, self.card.line, self.piece.family
        families = priors.family_choices(script, line, self.piece)
        if part is None or part.form is None or not families or line.distribution is None:
            return []
        own, family = FAMILIES[part.name], Choice(f"{self.name} family", letters=7)
        family.offer({each.__name__: FAMILY_NAMES.get(each.__name__, each.__name__) for each in families}, part.name)
        family.setToolTip(tip(own.help))
        family.chosen.connect(self._choose_family)
        if belief_in(script, line.number, part) is None:
            if not issubclass(own, LocationScale) or line.distribution.name not in (part.name, *HIERARCHY_FORMS):
                return [family]
            form = Choice(f"{self.name} sampling form", letters=7)
            form.offer(_FORM_NAMES, line.distribution.name)
            form.setToolTip(tip("How the sampler moves through a hierarchy. It changes the speed, and not the model."))
            form.chosen.connect(self._choose_hierarchy_form)
            return [family, form]
        if len(own.forms) == 1 or own is Flat:
            return [family]
        form = Choice(f"{self.name} form", letters=7)
        form.offer(
            {str(place): ", ".join(each.names) for place, each in enumerate(own.forms)}, str(own.forms.index(part.form))
        )
        form.chosen.connect(self._choose_form)
        return [family, form]

    def buttons(self) -> list[QPushButton]:
        if self.piece.belief is None:
            return []
        state = configured(QPushButton("Set from a range…"), objectName=f"{self.name} state")
        state.setToolTip(tip("State your belief as a range, as quantiles, as a best guess, or with chips."))
        state.clicked.connect(self._state)
        more = configured(QPushButton("More"), objectName=f"{self.name} more", accessibleName=f"More for {self.name}")
        more.setProperty("look", "list")
        more.setToolTip(tip("Limits, mixtures and exact values"))
        more.setMenu(menu := QMenu(more))
        cut = prior_pieces.cut_around(self.card.line, self.piece)
        present = [field.name for field, _ in cut.arguments] if cut else []
        for side in prior_pieces.SIDES:
            words = (
                f"Remove the {side} limit"
                if side in present
                else f"Add {'an' if side == 'upper' else 'a'} {side} limit"
            )
            menu.addAction(words, partial(self._limit, words, side))
        menu.addSeparator()
        menu.addAction("Mix in another part", self._add_part)
        menu.addAction("Mix in an exact value", self._add_exact_value)
        if len(self.card.pieces) > 1:
            menu.addAction("Remove this part", self._remove)
        return [state, more]

    def _edit(self, label: str, edit: Callable[..., str], *arguments: object) -> None:
        try:
            text = edit(self.card.script, self.card.line, *arguments)
        except InputError as error:
            self.card.refusal.say(str(error))
        else:
            self.card.refusal.say("")
            self.controller.edit(f"{label} ({self.card.name})", text=text)

    def _limit(self, words: str, side: str) -> None:
        self._edit(words, prior_pieces.with_limit_toggled, self.piece, side)

    def _add_part(self) -> None:
        self._edit("Mix in another part", prior_pieces.with_piece_added, self.piece)

    def _add_exact_value(self) -> None:
        scene = self.controller.scene
        unknowns = scene.result.model.structure.dimension if scene else 1
        self._edit("Mix in an exact value", prior_pieces.with_exact_value, self.piece, unknowns)

    def _remove(self) -> None:
        self._edit("Remove a part", prior_pieces.without_piece, self.place)

    def _state(self) -> None:
        card, runner, belief = self.card, self.controller.previews, self.piece.belief
        assert belief is not None
        subject = Subject(card.script, card.line, self.piece, belief, self._near())
        dialog = BeliefDialog(subject, card.each, runner, card.window())
        accepted = card.prompts.run(dialog)
        runner.stop()
        if accepted and dialog.belief:
            self.controller.edit(f"State the prior of {card.name}", text=subject.text_with(dialog.belief))

    @property
    def _home(self) -> tuple[str, str]:
        # Keyed by the supplied model too, so that one example's priors never turn up in another.
        return self.controller.analysis.offered_text, self.name

    def _choose_family(self, name: str) -> None:
        script, line, earlier, part = self.card.script, self.card.line, self.card.earlier, self._part
        earlier[*self._home, part.name] = script.source(line.number, part.span)
        if part.name in ("Flat", "Known") and (*self._home, name) in earlier:
            text = script.rewritten({(line.number, part.span): earlier[*self._home, name]})
            self.controller.edit(f"Change the prior of {self.card.name}", text=text)
        else:
            self._change(name, None)

    def _choose_form(self, place: str) -> None:
        self._change(self._part.name, FAMILIES[self._part.name].forms[int(place)])

    def _near(self) -> tuple[float, float]:
        near, scene = (0.0, 1.0), self.controller.scene
        if scene and (element := self.card.first_element):
            marginal = scene.result.posterior.marginal(element)
            near = marginal.median, 10 * marginal.width
        # A flat prior has no centre, so the belief that the user last stated counts before the data do.
        for text in (text for key, text in self.card.earlier.items() if key[:2] == self._home and key[2] != "Flat"):
            if (belief := stated_belief(read_script(f"x ~ {text}"), 1)) and belief.valid:
                centre, shoulder = belief.distribution.quantile(np.array([CENTRE, SHOULDER]))
                near = centre, shoulder - centre or near[1]
        return near

    def _change(self, family: str, form: Form | None) -> None:
        text = priors.with_family(self.card.script, self.card.line, self._part, FAMILIES[family], form, self._near())
        self.controller.edit(f"Change the prior of {self.card.name}", text=text)

    def _choose_hierarchy_form(self, form: str) -> None:
        text = priors.with_hierarchy_form(self.card.script, self.card.line, form or None)
        self.controller.edit(f"Change the form of {self.card.name}", text=text)
