"""The answer across a range of priors."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from workbench.data.table import number_text
from workbench.distributions.elicitation import CENTRE, SHOULDER
from workbench.errors import InputError
from workbench.inference.existence import check_existence
from workbench.inference.integrated import Integrated, integrated_posterior
from workbench.inference.job import Job
from workbench.inference.options import FitOptions
from workbench.inference.posterior import Posterior
from workbench.inference.preview import sampled_preview
from workbench.inference.sampled import Sampled
from workbench.inference.solve import closed_form
from workbench.language.beliefs import stated_belief
from workbench.language.building import build_model
from workbench.language.model import Parameter
from workbench.language.script import Place, read_script
from workbench.results.answer import chance, question_text
from workbench.results.figures.marks import Dots, Figure, Label, Line, Mark, padded, segments
from workbench.results.review.widening import widened
from workbench.results.view import View
from workbench.results.wording import level_text, naming, symbol_of, tidy

_WIDTHS = {"Much narrower": 0.25, "Narrower": 0.5, "Yours": 1.0, "Wider": 2.0, "Much wider": 10.0}


@dataclass(eq=False)
class OtherPriors:
    posterior: Posterior
    parameters: list[Parameter]
    _fits: dict[str, Posterior | None] = field(default_factory=dict)
    """By the model's text."""

    def _rivals(self, varied: list[Parameter]) -> Iterator[tuple[str, dict[Place, str]]]:
        model = self.posterior.model
        for words, factor in _WIDTHS.items():
            if (changes := {} if factor == 1 else widened(model, varied, factor)) or factor == 1:
                yield words, changes
        line = model.script.line(varied[0].line)
        belief = stated_belief(model.script, line.number) if len(varied) == 1 else None
        if belief and line.distribution and CENTRE in belief.chances:
            ends = belief.distribution.quantile(np.array([1 - SHOULDER, SHOULDER]))
            for words, to in zip(("Lower", "Higher"), ends, strict=True):
                moved = zip(line.distribution.arguments, belief.values, belief.dragged(0, to).values, strict=True)
                changes = {
                    (line.number, given.span): number_text(tidy(new, min(abs(new), 10 * abs(new - old)) / 50))
                    for (_, given), old, new in moved
                    if not np.isclose(new, old, rtol=1e-12, atol=1e-6 * np.ptp(ends))
                }
                if changes:
                    yield words, changes

    def _fit(self, text: str) -> Posterior | None:
        """Draws are reweighted where that will do, as in a drag."""
        present = self.posterior
        if text not in self._fits:
            self._fits[text] = None
            with suppress(InputError):
                check_existence(model := build_model(text, present.structure.table, present.model))
                found = closed_form(model)
                if found is None and isinstance(present, Sampled):
                    found = sampled_preview(model, present.chains, FitOptions(seed=present.seed), Job())
                elif found is None and isinstance(present, Integrated):
                    found = integrated_posterior(model, Job())
                self._fits[text] = found
        return self._fits[text]

    def figure(self, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
        focus, script = str(view.focus), posterior.model.script
        own = [
            each for each in self.parameters if focus in each.element_names and widened(posterior.model, [each], 0.5)
        ]
        varied = own or [each for each in self.parameters if widened(posterior.model, [each], 0.5)]
        if not varied:
            return Figure(message="No prior has a width in plain numbers to vary. Pin a rival prior instead.")
        rows = {}
        for words, changes in self._rivals(varied):
            text, line = script.rewritten(changes), varied[0].line
            if fitted := self._fit(text) if changes else posterior:
                rival = read_script(text)
                prior = f": {rival.right_side(line)}" * (len(varied) == 1)
                rows[words + (prior if len(prior) < 32 else "")] = fitted.marginal(focus), not changes

        regions = [np.array(view.region(marginal)) for marginal, _ in rows.values()]
        ends = np.concatenate([*map(np.ravel, regions), *(each.equal_tailed(view.level) for each, _ in rows.values())])
        low, high = padded(ends[np.isfinite(ends)].min(), ends[np.isfinite(ends)].max())
        right, marks = high + 0.3 * (high - low), dict[str, Mark]()
        if question := view.question:
            asked = np.array([end for end in question.finite_ends if low < end < high])
            marks["asked"] = Line(*segments(asked, 0.5 - len(rows), asked, 0.5), "muted", "dashed", True)
            marks["chances"] = Label(right, 0.8, f"P({question_text(symbol_of(focus), question)})", "muted", (1, 0.5))
        for place, ((marginal, is_present), region) in enumerate(zip(rows.values(), regions, strict=True)):
            role, region = "posterior" if is_present else "likelihood", region.clip(low, high)
            marks[f"interval {place}"] = Line(
                *segments(region[:, 0], -place, region[:, 1], -place), role, "curve", True
            )
            marks[f"median {place}"] = Dots(np.array([marginal.median]), np.array([-place]), role, 8)
            if question:
                marks[f"chance {place}"] = Label(right, -place, chance(marginal, question), role, (1, 0.5))
        which = f"priors for {symbol_of(varied[0].name)}" if len(varied) == 1 else "widths of all the priors"
        return Figure(
            marks,
            (low, right),
            (0.4 - len(rows), 1.3),
            naming(posterior.structure, focus).axis,
            "",
            tuple((-place, words) for place, words in enumerate(rows)),
            f"The median and the {level_text(view.level)} interval under other {which}.",
        )
