"""The experiment behind a model of one parameter, with any number of rows, ready to be run again and again.

Estimates come as rows of three: the estimate and the two ends of its interval.
"""

import re
from typing import Any, ClassVar

import numpy as np
from scipy import special

from workbench.distributions import Binomial, Flat, Multinomial, Normal, Poisson, Uniform
from workbench.distributions.base import Distribution
from workbench.distributions.categorical import Classes
from workbench.distributions.truncated import Censored
from workbench.errors import InputError
from workbench.expressions import graph
from workbench.expressions.linear import as_power
from workbench.expressions.operations import Array
from workbench.expressions.rows import take
from workbench.inference.batches import likelihood_estimates
from workbench.inference.conjugate import beta_counts, gamma_counts, is_itself
from workbench.inference.marginals import tail_chances
from workbench.inference.maxima import Curve
from workbench.inference.prediction import has_predictors
from workbench.language.model import Model
from workbench.phrases import counted

_USUAL_SIZE = 10
_FOR_COUNTS = {"score": "Score (Wilson)", "wald": "Wald", "exact": "Exact (Clopper-Pearson)"}


class Experiment:
    intervals: ClassVar[dict[str, str]]
    """The confidence intervals on offer, the usual one first."""
    most_rows: ClassVar[int] = 1_000_000

    def __init__(self, model: Model, size: int) -> None:
        """Rows that differ, by exposure or predictor, are taken in turn from the data."""
        self.model, self.size = model, size
        self.parameter, self.observation = model.structure.parameters[0].node, model.structure.observations[0]
        self.family: Any = self.observation.distribution

    @classmethod
    def usual_size(cls, model: Model) -> int:
        return len(model.structure.observations[0].rows) or _USUAL_SIZE

    def draw(self, truths: Array, random: np.random.Generator) -> Array:
        """One row for each truth: a data set, or all that matters of it."""
        raise NotImplementedError

    def log_likelihood(self, samples: Array) -> Curve:
        raise NotImplementedError

    def classical(self, samples: Array, truths: Array, level: float, interval: str) -> Array:
        """The truths serve only as somewhere for a search to start."""
        raise NotImplementedError

    def described(self, sample: Array) -> str:
        return ", ".join(f"{value:.4g}" for value in sample[:5]) + ", …" * (len(sample) > 5)


class Summed(Experiment):
    """One statistic says everything, and the maximum-likelihood estimate is that statistic over `amount`."""

    discrete: ClassVar[bool] = True
    amount: float

    def _total(self, per_row: Array) -> float:
        laps, rest = divmod(self.size, per_row.size)
        return float(laps * per_row.sum() + per_row.ravel()[:rest].sum())

    def variance(self, mean: Any, variance: float = 0.0) -> Any:
        """Of the maximum-likelihood estimate's error, for a truth with this mean and variance."""
        raise NotImplementedError

    def cdf(self, statistics: Array, truth: float) -> Array:
        raise NotImplementedError

    def data_weight(self, prior: Distribution) -> float | None:
        """None unless the prior is conjugate."""
        raise NotImplementedError

    def conjugate(self, prior: Any, samples: Array, level: float) -> Array:
        raise NotImplementedError

    def span(self, truth: float, sds: float) -> tuple[float, float]:
        """Of the statistic."""
        centre, reach = truth * self.amount, sds * self.amount * self.variance(truth) ** 0.5
        if not self.discrete:
            return centre - reach, centre + reach
        return max(np.floor(centre - reach - sds / 4), 0.0), np.ceil(centre + reach + sds / 4)


class Measurements(Summed):
    intervals: ClassVar = {"z": "z (known sd)"}
    discrete, amount = False, 1.0

    def __init__(self, model: Model, size: int) -> None:
        super().__init__(model, size)
        self.error = self._total(model.numbers(self.family.scale)[0] ** -2.0) ** -0.5

    def draw(self, truths: Array, random: np.random.Generator) -> Array:
        return random.normal(truths, self.error)[:, None]

    def log_likelihood(self, samples: Array) -> Curve:
        return lambda values: -0.5 * ((values - samples) / self.error) ** 2

    def classical(self, samples: Array, truths: Array, level: float, interval: str) -> Array:
        return np.hstack([samples, samples + self.error * special.ndtri(tail_chances(level))])

    def described(self, sample: Array) -> str:
        return counted(self.size, "value")

    def variance(self, mean: Any, variance: float = 0.0) -> Any:
        return self.error**2 + np.zeros_like(mean)

    def cdf(self, statistics: Array, truth: float) -> Array:
        return np.asarray(special.ndtr((statistics - truth) / self.error))

    def data_weight(self, prior: Distribution) -> float | None:
        if isinstance(prior, Flat) and prior.is_unbounded:
            return 1.0
        return float(1 / (1 + (self.error / prior.scale.value) ** 2)) if isinstance(prior, Normal) else None

    def conjugate(self, prior: Any, samples: Array, level: float) -> Array:
        weight = self.data_weight(prior) or 0.0
        mean = samples + (1 - weight) * (prior.location.value - samples) if prior.proper else samples
        return np.hstack([mean, mean + self.error * weight**0.5 * special.ndtri(tail_chances(level))])


class Successes(Summed):
    """Its size is the number of trials, however they are split into rows."""

    intervals: ClassVar = _FOR_COUNTS

    def __init__(self, model: Model, size: int) -> None:
        super().__init__(model, size)
        self.amount = size

    @classmethod
    def usual_size(cls, model: Model) -> int:
        observation = model.structure.observations[0]
        (trials,) = model.numbers(observation.distribution.support()[1])
        return int(np.broadcast_to(trials, len(observation.rows)).sum()) or _USUAL_SIZE

    def draw(self, truths: Array, random: np.random.Generator) -> Array:
        return random.binomial(self.size, truths)[:, None].astype(float)

    def log_likelihood(self, samples: Array) -> Curve:
        return lambda values: special.xlogy(samples, values) + special.xlog1py(self.size - samples, -values)

    def classical(self, samples: Array, truths: Array, level: float, interval: str) -> Array:
        size, best, z = self.size, samples / self.size, special.ndtri(tail_chances(level))
        if interval == "exact":
            ends = special.betaincinv(samples + np.arange(2), size - samples + np.arange(2)[::-1], tail_chances(level))
            ends = np.where(np.isnan(ends), best, ends)
        elif interval == "wald":
            ends = best + z * np.sqrt(self.variance(best))
        else:
            ends = (samples + z**2 / 2 + z * np.sqrt(samples * (1 - best) + z**2 / 4)) / (size + z**2)
        return np.hstack([best, np.where(best == np.arange(2), best, ends.clip(0, 1))])

    def described(self, sample: Array) -> str:
        return f"{sample[0]:,.0f} in {self.size:,}"

    def variance(self, mean: Any, variance: float = 0.0) -> Any:
        return (mean * (1 - mean) - variance) / self.size

    def cdf(self, statistics: Array, truth: float) -> Array:
        return Binomial(graph.data(self.size), graph.data(truth)).cdf(statistics)

    def span(self, truth: float, sds: float) -> tuple[float, float]:
        low, high = super().span(truth, sds)
        return low, min(high, self.size)

    def data_weight(self, prior: Distribution) -> float | None:
        return float(self.size / (self.size + sum(counts))) if (counts := beta_counts(prior)) else None

    def conjugate(self, prior: Any, samples: Array, level: float) -> Array:
        counts = beta_counts(prior)
        assert counts
        a, b = counts[0] + samples, counts[1] + self.size - samples
        return np.hstack([a / (a + b), special.betaincinv(a, b, tail_chances(level))])


class Events(Summed):
    intervals: ClassVar = _FOR_COUNTS | {"score": "Score", "exact": "Exact (Garwood)"}

    def __init__(self, model: Model, size: int) -> None:
        super().__init__(model, size)
        self.amount = self._total(model.numbers(self.family.rate, at={self.parameter: np.ones(1)})[0])
        if not self.amount > 0:
            raise InputError("These rows have no exposure, so no event can happen. Raise n.")

    def draw(self, truths: Array, random: np.random.Generator) -> Array:
        return Poisson(graph.passing(truths * self.amount)).draw(random, truths.shape)[:, None]

    def log_likelihood(self, samples: Array) -> Curve:
        return lambda values: special.xlogy(samples, values) - values * self.amount

    def classical(self, samples: Array, truths: Array, level: float, interval: str) -> Array:
        z = special.ndtri(tail_chances(level))
        if interval == "exact":
            ends = np.nan_to_num(special.gammaincinv(samples + np.arange(2), tail_chances(level)))
        elif interval == "wald":
            ends = samples + z * np.sqrt(samples)
        else:
            ends = samples + z**2 / 2 + z * np.sqrt(samples + z**2 / 4)
        return np.asarray(np.hstack([samples, ends.clip(0)]) / self.amount)

    def described(self, sample: Array) -> str:
        return counted(int(sample[0]), "event")

    def variance(self, mean: Any, variance: float = 0.0) -> Any:
        return mean / self.amount

    def cdf(self, statistics: Array, truth: float) -> Array:
        return Poisson(graph.data(truth * self.amount)).cdf(statistics)

    def data_weight(self, prior: Distribution) -> float | None:
        return float(self.amount / (self.amount + counts[1])) if (counts := gamma_counts(prior)) else None

    def conjugate(self, prior: Any, samples: Array, level: float) -> Array:
        counts = gamma_counts(prior)
        assert counts
        shape = counts[0] + samples
        return np.asarray(
            np.hstack([shape, special.gammaincinv(shape, tail_chances(level))]) / (counts[1] + self.amount)
        )


class Rows(Experiment):
    """Any other family. Every row is drawn, and every data set is fitted numerically."""

    intervals: ClassVar = {"ratio": "Likelihood-ratio"}
    most_rows = 200

    def __init__(self, model: Model, size: int) -> None:
        super().__init__(model, size)
        if has_predictors(self.observation):
            rows = graph.index(np.arange(size) % len(self.observation.rows))
            self.family = self.family.map(lambda node: take(node, rows), rows_only=True)
        self._values = graph.variable("simulated rows", size)
        self._log_density = self.family.log_density_anywhere(self._values)
        domains = [each.domain for each in model.structure.straights if each.parameter is self.parameter]
        # Where the family sets no range of its own, the prior's is the parameter's.
        ends = [(each.low, each.high) for each in domains if np.isfinite([each.low, each.high]).any()]
        lows, highs = np.array(ends).T if ends else model.numbers(*model.structure.parameters[0].prior.support())
        self._bounds = float(lows.max()), float(highs.min())

    def draw(self, truths: Array, random: np.random.Generator) -> Array:
        shape = (len(truths), self.size)
        family = self.model.settled(self.family, {self.parameter: truths[:, None]})
        return np.broadcast_to(family.draw(random, shape), shape)

    def log_likelihood(self, samples: Array) -> Curve:
        def curve(values: Array) -> Array:
            at = {self.parameter: values[..., None], self._values: samples[:, None]}
            return np.asarray(self.model.numbers(self._log_density, at=at)[0].sum(axis=-1))

        return curve

    def classical(self, samples: Array, truths: Array, level: float, interval: str) -> Array:
        return likelihood_estimates(self.log_likelihood(samples), self._bounds, truths, level)


def experiment_kind(model: Model) -> type[Experiment]:
    structure = model.structure
    if not structure.dimension:
        raise InputError("Every value is given as known, so there is nothing to estimate. Choose another prior.")
    if structure.dimension > 1:
        raise InputError(
            f"This needs a model with one unknown, and yours has {structure.dimension:,}. "
            "Make the others known values in the Priors panel."
        )
    if len(structure.observations) != 1:
        raise InputError("This needs a model with exactly one line of observed data.")
    (parameter,), (observation,) = structure.parameters, structure.observations
    family, node = observation.distribution, parameter.node
    if parameter.prior.atoms():
        raise InputError("This needs a smooth prior, and yours gives single values a probability of their own.")
    if not any(each.varies for each in family.nodes()):
        raise InputError("The data say nothing about the unknown, so there is no estimate to judge.")
    if isinstance(family, Censored | Multinomial | Classes) or re.search(r"\blag\s*\(", model.script.text):
        raise InputError("New data sets are not simulated for censored values, classes, or rows that use earlier rows.")
    if structure.guards and not isinstance(family, Uniform):
        raise InputError("The model rules out some values that the prior allows. Narrow the prior's range to match.")
    if isinstance(family, Binomial) and is_itself(family.p, node):
        return Successes
    if has_predictors(observation) and not len(observation.rows):
        raise InputError("New data sets copy their predictors from your rows, and there are no rows yet.")
    if isinstance(family, Normal) and not family.scale.varies and is_itself(family.location, node):
        return Measurements
    power = as_power(family.rate, node) if isinstance(family, Poisson) else None
    return Events if power and power[1] == 1 else Rows
