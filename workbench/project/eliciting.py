"""What a stated belief is about: the values and the families that suit one piece of a prior."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.data.table import number_text
from workbench.distributions import CONTINUOUS, FAMILIES, Flat, Gamma, Known, LogNormal, Normal, Uniform
from workbench.distributions.base import Distribution
from workbench.distributions.elicitation import Belief
from workbench.distributions.matching import UNLIMITED, Match, best_match, family_range, limited, match_family
from workbench.distributions.statements import MEANINGS, Bounds, Quantiles
from workbench.language.beliefs import Piece, stated_belief
from workbench.language.script import Line, Script
from workbench.language.syntax import Name, names_in
from workbench.language.written import Written, form_text
from workbench.project.priors import family_choices, needed_range


def _shared(*ranges: Bounds) -> Bounds:
    return max(low for low, _ in ranges), min(high for _, high in ranges)


@dataclass(frozen=True)
class Subject:
    script: Script
    line: Line
    piece: Piece
    own: Belief
    near: tuple[float, float]
    """A centre and a spread to start from, if the present prior has none."""

    @cached_property
    def _needed(self) -> Bounds:
        needed = needed_range(self.script, self.line.statement.name)
        return _shared((needed.low, needed.high), self.piece.limits)

    @cached_property
    def _natural(self) -> Bounds:
        """The present prior knows what a formula hides, as that the rate in `rate * time` is positive."""
        if self.own.family not in (Flat, Known, Uniform):
            return family_range(self.own.family)
        ends = tuple(float(end.value) for end in self.own.distribution.support())
        if ends in ((0, 1), (-1, 1)):
            return ends[0], ends[1]
        return (0, np.inf) if ends[0] == 0 < ends[1] else UNLIMITED

    def bounds(self, family: str = "") -> Bounds:
        """The possible values. A family that the user chooses is not held to the range of the present one."""
        return self._needed if family else _shared(self._needed, self._natural)

    @cached_property
    def families(self) -> list[type[Distribution]]:
        return [each for each in family_choices(self.script, self.line, self.piece) if each in CONTINUOUS]

    def _blank(self, family: type[Distribution]) -> Belief:
        usual = Belief.usual(family, family.forms[0])
        if family is not self.own.family or not usual.form.fields[0].held:
            return usual
        return replace(usual, values=(self.own.values[0], *usual.values[1:]))

    def match(self, stated: Quantiles, family: str, check: Callable[[], None] = lambda: None) -> Match:
        """With no family, the best of those that cover just the possible values."""
        limits = self.piece.limits
        if family:
            return match_family(self._blank(FAMILIES[family]), stated, limits, self._needed)
        # A uniform prior rules values out, which nobody means by being fairly sure.
        open_ended = [each for each in self.families if each is not Uniform]
        suited = [each for each in open_ended if _shared(family_range(each), limits) == self.bounds()]
        ordered = dict.fromkeys((self.own.family, Normal, Gamma, LogNormal, *open_ended))
        return best_match(
            [self._blank(each) for each in ordered if each in (suited or open_ended)], stated, limits, check
        )

    def present(self, chances: list[float]) -> list[float]:
        """Quantiles of the present prior, or of a stand-in, for the fields to start from."""
        found = limited(self.own.distribution, self.piece.limits)
        if self.own.family in (Flat, Known) or not self.own.valid:
            centre, spread = self.near
            if self.own.family is Known:
                centre, spread = self.own.values[0], abs(self.own.values[0]) / 4
            found = limited(Belief(Normal, Normal.forms[0], (centre, spread or 1.0)).distribution, self.bounds())
        return [float(each) for each in found.quantile(np.array(chances))]

    @cached_property
    def _uses(self) -> list[tuple[Written, str]]:
        parts = (part for line in self.script.lines if line.distribution for part in line.distribution.parts())
        name = self.line.statement.name
        return [(part, field.name) for part in parts for field, value in part.arguments if name in names_in(value)]

    @cached_property
    def meanings(self) -> list[str]:
        """What a best guess could be a guess at, with the likeliest first."""
        fields = {"waits" if part.name == "Exponential" else field for part, field in self._uses}
        fields |= {"sd"} if "scale" in fields else set()
        own = self.own.family
        allowed = [key for key, each in MEANINGS.items() if each.family in self.families]
        exact = [
            key for key in allowed if _shared(family_range(MEANINGS[key].family), self.piece.limits) == self.bounds()
        ]
        return sorted(exact or allowed, key=lambda key: (key not in fields, MEANINGS[key].family is not own))

    @cached_property
    def known_spread(self) -> float | None:
        """The sd of one observation about this mean, where the model gives it."""
        for part, field in self._uses:
            if part.name == "Normal" and field == "mean" and part.form is Normal.forms[0]:
                spread = part.arguments[1][1]
                for line in self.script.lines:
                    if isinstance(spread, Name) and line.statement.name == spread.name:
                        belief = stated_belief(self.script, line.number)
                        return belief.values[0] if belief and belief.family is Known else None
                    if line.distribution is part:
                        for control in self.script.controls:
                            if control.place == (line.number, spread.span):
                                return control.value
        return None

    def text_with(self, belief: Belief) -> str:
        assert self.piece.family is not None
        return self.script.rewritten({(self.line.number, self.piece.family.span): belief_source(belief)})


def belief_source(belief: Belief) -> str:
    return form_text(belief.family.__name__, belief.form, list(map(number_text, belief.values)))
