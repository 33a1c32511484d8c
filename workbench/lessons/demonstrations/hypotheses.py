"""A handful of typed hypotheses about a proportion or a rate. They become model text for the ordinary engine."""

import math
import re
from dataclasses import replace

import numpy as np

from workbench.data.mapping import table_from_mapping
from workbench.distributions import Binomial, Poisson
from workbench.errors import InputError, ModelError
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.prediction import predictive
from workbench.language.building import build_model
from workbench.language.model import Model
from workbench.lessons.bayes_table import chance_text
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.weighing import weighed, weighing_frame
from workbench.phrases import counted
from workbench.results.figures.marks import Area, Figure, Grid, bars

_KINDS = {"binomial": "Successes and failures", "poisson": "Counts of events"}
_MOST_HYPOTHESES, _MOST_OUTCOMES = 50, 500
_WEIGHTS_HELP = "One for each hypothesis, on any scale. Leave it empty for equal weights."


def _items(text: str) -> list[str]:
    return re.findall(r"\w+\s*\([^()]*\)|[^\s,;]+", text)


def _number(text: str) -> float:
    """Not negative. It may be a fraction such as 1/3."""
    above, slash, below = text.partition("/")
    try:
        value = float(above) / (float(below) if slash else 1)
    except ValueError, ZeroDivisionError:
        value = math.nan
    if not 0 <= value < 1e15:
        raise InputError(f'"{text}" is not a number from 0 up. Write numbers such as 0.25 or 1/3, with commas between.')
    return value


def _part(text: str, family: str, most: float) -> str:
    if spread := re.fullmatch(r"(\w+)\s*\((.*)\)", text):
        numbers = [_number(each) for each in _items(spread[2])]
        if spread[1].capitalize() != family or len(numbers) != 2 or 0 in numbers:
            raise InputError(
                f"A hypothesis is one value, or {family} with two positive numbers, such as {family}(2, 3)."
            )
        return f"{family}({numbers[0]!r}, {numbers[1]!r})"
    if (value := _number(text)) > most:
        raise InputError(f"A proportion cannot be {text}. It lies between 0 and 1.")
    return f"Known({value!r})"


def _mixture(hypotheses: str, weighting: str, family: str, most: float) -> str:
    parts = [_part(each, family, most) for each in _items(hypotheses)]
    weights = [_number(each) for each in _items(weighting)] or [1.0] * len(parts)
    if not 2 <= len(parts) <= _MOST_HYPOTHESES:
        raise InputError(f"Give from 2 to {_MOST_HYPOTHESES} hypotheses, with commas between.")
    if len(weights) != len(parts):
        given = f"There are {len(parts)} hypotheses and {counted(len(weights), 'weight')}."
        raise InputError(f"{given} Give one weight for each, or none for equal weights.")
    if not (total := sum(weights)):
        raise InputError("At least one weight must be above 0.")
    return f"Mixture({', '.join(f'{weight / total!r}, {part}' for weight, part in zip(weights, parts, strict=True))})"


class Hypotheses(Demonstration):
    name = "hypotheses"
    title = "A handful of hypotheses"
    help_page = "bayes-theorem"
    uses_model = False
    speeds = ()

    def begin(self, job: Job) -> None:
        self.of_trials = self.pick("data", "Data", _KINDS, "Whether a proportion or a rate is unknown.") == "binomial"
        self.problem = ""
        try:
            self.posterior, self.table = weighed(self._proportion() if self.of_trials else self._rate())
        except InputError as error:
            # Shown as a frame, so that the fields stay in view to be put right.
            reason = error.reason if isinstance(error, ModelError) else str(error)
            self.problem = reason[0].upper() + reason[1:]

    def _ask_ahead(self, label: str) -> None:
        self.ahead = self.number(
            "ahead", label, 0, (0, 50), "Above 0, the plot and table show a prediction.", whole=True
        )

    def _proportion(self) -> Model:
        values = self.text("proportions", "Hypotheses", "0.25, 0.5, 0.75", "Proportions, or priors such as Beta(1, 1).")
        weights = self.text("weights", "Weights", "", _WEIGHTS_HELP)
        successes = self.number("successes", "Successes", 6, (0, 1000), "How many trials succeeded.", whole=True)
        failures = self.number("failures", "Failures", 3, (0, 1000), "How many trials failed.", whole=True)
        self._ask_ahead("Next trials")
        trials = successes + failures
        text = f"p ~ {_mixture(values, weights, 'Beta', 1)}\ny ~ Binomial({max(trials, 1)}, p)"
        return build_model(text, table_from_mapping({"y": [successes] if trials else []}))

    def _rate(self) -> Model:
        values = self.text(
            "rates", "Hypotheses", "1, 2, 4", "Rates, or priors such as Gamma(2, 1): a shape and a rate."
        )
        weights = self.text("rate weights", "Weights", "", _WEIGHTS_HELP)
        typed = self.text("counts", "Counts", "2, 0, 3", "The number of events in each period.")
        self._ask_ahead("Next periods")
        counts = [_number(each) for each in _items(typed)]
        if any(count % 1 for count in counts):
            raise InputError("Counts must be whole numbers.")
        text = f"lambda ~ {_mixture(values, weights, 'Gamma', math.inf)}\ny ~ Poisson(lambda)"
        return build_model(text, table_from_mapping({"y": counts}))

    def prediction(self) -> tuple[Array, Array]:
        """The outcomes ahead and their chances. Of very many outcomes, only some at even steps are given."""
        structure = self.posterior.structure
        unknown, ahead = structure.parameters[0].node, graph.constant(self.ahead)
        family = Binomial(ahead, unknown) if self.of_trials else Poisson(unknown * ahead)
        found = predictive(self.posterior, replace(structure.observations[0], distribution=family))
        assert found is not None
        low, high = (0, self.ahead) if self.of_trials else found.quantile(np.array([1e-4, 1 - 1e-4]))
        outcomes = np.arange(low, high + 1.0, 1 + (high - low) // _MOST_OUTCOMES)
        return outcomes, found.density(outcomes)

    def frame(self) -> Frame:
        if self.problem:
            return Frame((Figure(message=self.problem),))
        frame = weighing_frame(self.posterior, self.table)
        if not self.ahead:
            return frame
        outcomes, chances = self.prediction()
        what, unit = ("successes", "trial") if self.of_trials else ("events", "period")
        step = outcomes[1] - outcomes[0] if len(outcomes) > 1 else 1.0
        edges = np.append(outcomes, outcomes[-1] + step) - step / 2
        plot = Figure(
            {"prediction": Area(*bars(edges, chances, 0.25), "prediction", 0.9)},
            (edges[0], edges[-1]),
            (0, 1.1 * chances.max() or 1.0),
            f"{what} in the next {counted(int(self.ahead), unit)}",
            "chance",
            whole_numbers=True,
        )
        rows = tuple((f"{each:.0f}", chance_text(chance)) for each, chance in zip(outcomes, chances, strict=True))
        words = "Each hypothesis predicts, and counts for as much as its posterior."
        return replace(frame, figures=(plot, Figure(grid=Grid((what.capitalize(), "Chance"), rows))), words=words)
