"""One immutable result, which feeds every panel, the command line and the Python call."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from workbench.errors import InputError
from workbench.expressions.operations import Array
from workbench.inference.draws import Draws
from workbench.inference.job import Job
from workbench.inference.marginals import Interval, Marginal
from workbench.inference.options import FitOptions
from workbench.inference.posterior import Posterior
from workbench.inference.prediction import predictive
from workbench.inference.sampled import Sampled
from workbench.language.model import Model, Quantity
from workbench.language.syntax import did_you_mean
from workbench.results.answer import Sentence, doubt, sentence
from workbench.results.asking import reply_to
from workbench.results.bayes_factor import BayesFactor
from workbench.results.checks import Check
from workbench.results.components import component_exhibits, component_sentences
from workbench.results.figures.effects import effect_exhibits
from workbench.results.figures.implied import implied_exhibits
from workbench.results.figures.marks import Figure
from workbench.results.figures.widths import width_figure
from workbench.results.interpretation import Exhibit, Interpretation
from workbench.results.play import Play, part_in_use
from workbench.results.query import Query, read_query
from workbench.results.reply import Reply
from workbench.results.review.findings import Review
from workbench.results.view import View, main_element


@dataclass(frozen=True)
class Summary:
    """One number's posterior. A figure that does not exist or does not apply is None."""

    mean: float | None
    sd: float | None
    median: float
    map: float | None
    mle: float | None
    eti: Interval
    hdi: list[Interval]
    atoms: list[tuple[float, float]]
    """Single values with probability of their own, each with that probability."""
    ess_bulk: float | None = None
    ess_tail: float | None = None
    rhat: float | None = None
    mcse_mean: float | None = None


@dataclass(frozen=True)
class Prediction:
    mean: float | None
    sd: float | None
    eti: Interval


@dataclass(frozen=True)
class Rows:
    used: int
    left_out: int


@dataclass(frozen=True)
class Seconds:
    compile: float = 0.0
    sample: float = 0.0


@dataclass(frozen=True, eq=False)
class Result:
    posterior: Posterior = field(repr=False)
    options: FitOptions
    first_checks: tuple[Check, ...]
    """Those that come with the answer."""
    seconds: Seconds = Seconds()
    level: float = 0.95
    preview: bool = False
    """True during a drag. The numbers are then approximate, and the checks are those of the last full fit."""
    illustration: Sampled | None = field(default=None, repr=False)
    """Chains for Trace and Histogram, where the answer itself needed none."""
    complete: bool = True
    """False while the evidence and the illustration are still to come."""
    interpretation: Interpretation = field(default_factory=Interpretation, repr=False)
    review: Review | None = field(default=None, repr=False)
    """The checks that take longer, once they are done."""
    reviews_itself: bool = False
    """Whether the first use of `checks` runs the review. The window runs it in the background instead."""
    play: Play | None = field(default=None, repr=False)

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        review = self.review or (self.reviewed(Job()).review if self.reviews_itself else None)
        return (*self.first_checks, *(review.checks if review else ()))

    def reviewed(self, job: Job) -> Result:
        # Not at the top, so that the first answer does not wait for it.
        from workbench.results.review.run import review_of

        return replace(self, review=review_of(self.posterior, self.main, self.first_checks, job))

    @property
    def model(self) -> Model:
        return self.posterior.model

    @property
    def method(self) -> str:
        return self.posterior.method

    @property
    def sampled(self) -> Sampled | None:
        return self.posterior if isinstance(self.posterior, Sampled) else self.illustration

    @property
    def rows(self) -> Rows:
        return Rows(self.model.structure.rows_used, self.model.structure.rows_left_out)

    @property
    def divergences(self) -> int | None:
        return self.sampled.chains.divergences if self.sampled and self.method == "nuts" else None

    @property
    def log_evidence(self) -> float | None:
        return evidence.log_value if (evidence := self.posterior.evidence) else None

    @property
    def log_evidence_error(self) -> float | None:
        return evidence.error if (evidence := self.posterior.evidence) else None

    @cached_property
    def main(self) -> str:
        return self.interpretation.focus or main_element(self.model.script, self.model.structure)

    @property
    def reliable(self) -> bool:
        return all(check.level != "problem" for check in self.first_checks)

    def sentence(self, view: View) -> Sentence:
        """About the view's focus."""
        said, part = self._sentence(view), part_in_use(self.model.structure.table)
        return replace(said, before=f"Only {part} so far. {said.before}") if part else said

    def _sentence(self, view: View) -> Sentence:
        own = self.interpretation.headline(self.posterior, view) if view.focus == self.main and self.reliable else None
        if own is None:
            return sentence(self.posterior, self.checks, str(view.focus), view)
        return replace(own, after=f"{own.after} {doubt(self.checks)}".rstrip())

    def conclusions(self, view: View) -> list[str]:
        if not self.reliable:
            return []
        return [
            *self.interpretation.conclusions(self.posterior, view),
            *component_sentences(self.posterior, view.focus),
        ]

    @cached_property
    def bayes_factor(self) -> BayesFactor | None:
        return self.interpretation.bayes_factor(self.posterior)

    @property
    def log_bf10(self) -> float | None:
        return self.bayes_factor.log_value if self.bayes_factor else None

    @cached_property
    def exhibits(self) -> dict[str, Exhibit]:
        found, factor = dict(self.interpretation.exhibits()), self.bayes_factor
        if factor and factor.at_width and factor.log_value is not None:
            found["bayes-factor"] = Exhibit("Bayes factor", lambda _, __, *frame: width_figure(factor, *frame))
        structure = self.model.structure
        found |= {name: each for name, each in effect_exhibits(structure).items() if name not in found}
        return found | component_exhibits(structure) | implied_exhibits(structure)

    @cached_property
    def tables(self) -> dict[str, Figure]:
        """By their titles."""
        view = View(self.main, level=self.level)
        tables = (each for each in self.exhibits.values() if each.is_table and self.reliable)
        return {each.title: each.build(self.posterior, view, None, False) for each in tables}

    @cached_property
    def answer(self) -> str:
        view = View(self.main, level=self.level)
        return " ".join([str(self.sentence(view)), *self.conclusions(view)])

    @cached_property
    def predictive_marginal(self) -> Marginal | None:
        """A new observation, where the model has one outcome and no predictors."""
        observations = self.model.structure.observations
        return predictive(self.posterior, observations[0]) if len(observations) == 1 else None

    @cached_property
    def predictive(self) -> Prediction | None:
        found = self.predictive_marginal
        return Prediction(*found.moments, found.equal_tailed(self.level)) if found else None

    @cached_property
    def parameters(self) -> dict[str, Summary]:
        if isinstance(self.posterior, Sampled):
            # All of a vector at once is much quicker than one element at a time.
            for quantity in self.model.structure.quantities:
                self.posterior.chains.values(quantity)
        return {name: self.summary(name) for name in self.model.structure.elements}

    @cached_property
    def _estimates(self) -> dict[Quantity, list[Array | None]]:
        posterior = self.posterior
        return {
            each: [
                posterior.at(posterior.mode, each),
                posterior.at(posterior.best_fit, each) if each.node.varies else None,
            ]
            for each in self.model.structure.quantities
        }

    def summary(self, name: str) -> Summary:
        marginal, (quantity, place) = self.posterior.marginal(name, keep=False), self.model.structure.elements[name]
        mode, best_fit = (
            None if values is None else plain(float(values[place])) for values in self._estimates[quantity]
        )
        mixed: tuple[float | None, ...] = ()
        if isinstance(self.posterior, Sampled) and quantity.node.varies:
            mixing = self.posterior.mixing(name)
            mixed = (mixing.ess_bulk, mixing.ess_tail, mixing.rhat, None if marginal.mean is None else marginal.error)
        elif isinstance(marginal, Draws):
            mixed = (None, None, None, marginal.error)
        regions = marginal.equal_tailed(self.level), marginal.highest_density(self.level)
        return Summary(*marginal.moments, marginal.median, mode, best_fit, *regions, marginal.atoms(), *mixed)

    def draws(self, name: str) -> Array:
        """One number's MCMC draws, as (chain, draw)."""
        elements = self.model.structure.elements
        if name not in elements:
            raise InputError(f"The model reports nothing called {name}.{did_you_mean(name, elements)}")
        if self.sampled is None:
            raise InputError(f'The {self.method} method makes no draws. Fit with method="nuts" to get some.')
        return self.sampled.chains.element(*elements[name]).copy()

    def ask(self, question: str | Query) -> Reply:
        """Such as `p > 0.5`, `-a / b` or `predict at x=2`. One that cannot be answered raises `InputError`."""
        query = read_query(question) if isinstance(question, str) else question
        return reply_to(self.posterior, self.checks, query, View(level=self.level))

    def to_dict(self, replies: Sequence[Reply] = ()) -> dict[str, Any]:
        """What `bayes-workbench fit --json` prints."""
        whole = {
            "method": self.method,
            "rows": asdict(self.rows),
            "parameters": {name: vars(summary) for name, summary in self.parameters.items()},
            "predictive": self.predictive and asdict(self.predictive),
            "log_evidence": self.log_evidence,
            "log_evidence_error": self.log_evidence_error,
            "log_bf10": self.log_bf10,
            "bayes_factor": (factor := self.bayes_factor) and {"text": factor.sentence, "remark": factor.remark},
            "tables": {title: asdict(table.grid) for title, table in self.tables.items() if table.grid},
            "divergences": self.divergences,
            "answer": self.answer,
            "questions": [reply.to_dict() for reply in replies],
            "checks": [{"topic": check.topic, "level": check.level, "text": check.text} for check in self.checks],
            "seconds": asdict(self.seconds),
        }
        return {key: plain(value) for key, value in whole.items()}


def plain(value: Any) -> Any:
    """Only what JSON can hold."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value
