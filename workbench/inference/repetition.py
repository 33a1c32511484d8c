"""How the maximum-likelihood and Bayes estimators fare over repeated data sets: by simulation, and exactly.

Wherever there are two of something, maximum likelihood comes first.
"""

import math
from dataclasses import dataclass

import numpy as np

from workbench.errors import InputError
from workbench.expressions.operations import Array
from workbench.inference.batches import Posteriors
from workbench.inference.experiments import Experiment, Measurements, Summed
from workbench.inference.job import Job
from workbench.inference.marginals import marginal_of
from workbench.inference.priors import stated_prior

_ROWS_AT_ONCE, _MOST_AT_ONCE = 1500, 128
_CUTS = np.linspace(0, 1, 33)


@dataclass(frozen=True, eq=False)
class Repeats:
    truths: Array
    samples: Array
    estimates: Array
    """By estimator, then data set: the estimate and its interval's ends."""

    def __getitem__(self, chosen: slice) -> Repeats:
        return Repeats(self.truths[chosen], self.samples[chosen], self.estimates[:, chosen])

    def __add__(self, later: Repeats) -> Repeats:
        return Repeats(
            np.concatenate([self.truths, later.truths]),
            np.concatenate([self.samples, later.samples]),
            np.concatenate([self.estimates, later.estimates], axis=1),
        )

    @property
    def errors(self) -> Array:
        return np.asarray(self.estimates[..., 0] - self.truths)

    @property
    def covered(self) -> Array:
        return np.asarray((self.estimates[..., 1] <= self.truths) & (self.truths <= self.estimates[..., 2]))


class Study:
    """An experiment with the model's prior. A truth of None is drawn from the prior for each data set."""

    def __init__(self, experiment: Experiment, level: float, interval: str, seed: int) -> None:
        prior = stated_prior(experiment.model, experiment.model.structure.parameters[0], 0)
        assert prior is not None
        self.experiment, self.prior, self.level, self.interval, self.seed = experiment, prior, level, interval, seed
        self.summed = experiment if isinstance(experiment, Summed) else None
        self.weight = self.summed.data_weight(prior) if self.summed else None
        self._posteriors = Posteriors(prior) if self.weight is None else None
        self.at_once = _MOST_AT_ONCE if self.summed else min(_ROWS_AT_ONCE // experiment.size, _MOST_AT_ONCE // 2)

    def estimates(self, samples: Array, truths: Array) -> Array:
        experiment, level = self.experiment, self.level
        with np.errstate(all="ignore"):
            classical = experiment.classical(samples, truths, level, self.interval)
            if self._posteriors is None:
                assert self.summed
                return np.stack([classical, self.summed.conjugate(self.prior, samples, level)])
            # The interval on show may have no width.
            guide = experiment.classical(samples, truths, 0.95, "score") if self.summed else classical
            return np.stack([classical, self._posteriors.estimates(experiment.log_likelihood(samples), guide, level)])

    def batch(self, truth: float | None, number: int) -> Repeats:
        """Each batch has its own stream, so that the data sets do not depend on how many are asked for at a time."""
        if truth is None and not self.prior.proper:
            raise InputError("No truth can be drawn from a flat prior. Hold the truth fixed, or choose another prior.")
        random, count = np.random.default_rng([self.seed, number]), self.at_once
        with np.errstate(all="ignore"):
            truths = self.prior.draw(random, (count,)) if truth is None else np.full(count, truth)
            try:
                samples = self.experiment.draw(truths, random)
            except ValueError:
                samples = np.full(1, np.nan)
        # A vague prior's draws can round to its bound, where no interval can be told from the truth.
        if not np.isfinite(samples).all() or np.isin(truths, [end.value for end in self.prior.support()]).mean() > 0.02:
            raise InputError("Some true values are too extreme to compute with. Choose a less vague prior.")
        return Repeats(truths, samples, self.estimates(samples, truths))

    def several(self, truth: float | None, least: int, job: Job) -> Repeats:
        found = self.batch(truth, 0)
        while len(found.truths) < least:
            job.check()
            found += self.batch(truth, len(found.truths) // self.at_once)
        return found

    def exact_moments(self, truth: float | Array | None) -> Array:
        """Of the error: the mean, variance and mean square for each estimator. NaN where there is no formula."""
        found = np.full((3, 2, np.size(0 if truth is None else truth)), np.nan)
        if self.summed:
            mean, spread = self.prior.moments() if truth is None else (truth, 0.0)
            mean = np.atleast_1d(mean)
            found[0, 0], found[1, 0] = 0.0, self.summed.variance(mean, float(spread))
            if (weight := self.weight) is not None:
                # The posterior mean is then a straight line in the statistic.
                found[0, 1] = self.summed.conjugate(self.prior, mean[:, None] * self.summed.amount, 0.5)[:, 0] - mean
                found[1, 1] = weight**2 * found[1, 0] + (1 - weight) ** 2 * spread
                found[0, 1, np.abs(found[0, 1]) < 4 * np.spacing(np.abs(mean))] = 0.0
        if truth is None and marginal_of(self.prior).mean is not None:
            found[0, 1] = 0.0
        found[2] = found[0] ** 2 + found[1]
        return found

    def exact_coverage(self, truth: float | None) -> list[float]:
        known = self.level if isinstance(self.experiment, Measurements) else math.nan
        if truth is None or not self.summed:
            return [known, self.level if truth is None else math.nan]
        return [self._chance_below(truth, each, 1) - self._chance_below(truth, each, 2) for each in range(2)]

    def _chance_below(self, truth: float, estimator: int, end: int) -> float:
        """That this end falls below the truth. Under any prior it rises with the statistic, so one cut decides."""
        assert self.summed
        low, high = self.summed.span(truth, 24.0 if self.summed.discrete else 6.0)
        for _ in range(12 if self.summed.discrete else 4):
            cuts = low + (high - low) * _CUTS
            cuts = np.unique(np.rint(cuts)) if self.summed.discrete else cuts
            ends = self.estimates(cuts[:, None], cuts)[estimator, :, end]
            below = int((ends <= truth if end == 1 else ends < truth).sum())
            if below in (0, len(cuts)):
                return float(below > 0)
            low, high = cuts[below - 1 : below + 1]
            if self.summed.discrete and high - low == 1:
                break
        return float(self.summed.cdf(np.array(low), truth))


class Tally:
    """Running totals, in constant memory. Each figure comes with its Monte Carlo error."""

    def __init__(self, centres: Array) -> None:
        """Errors are measured from `centres`, near their means, so that a large bias costs no digits."""
        self.count, self._centres = 0, centres
        self._powers = np.zeros((4, 2))
        self.hits, self.widths, self._largest = np.zeros((3, 2))

    def add(self, repeats: Repeats) -> None:
        offsets = repeats.errors - self._centres[:, None]
        self.count += len(repeats.truths)
        self.hits += repeats.covered.sum(axis=1)
        with np.errstate(all="ignore"):
            self._powers += [(offsets**power).sum(axis=1) for power in range(1, 5)]
            self.widths += (repeats.estimates[..., 2] - repeats.estimates[..., 1]).sum(axis=1)
            self._largest = np.maximum(self._largest, (offsets**2).max(axis=1))

    @property
    def infinite(self) -> Array:
        return np.asarray(~np.isfinite(self._powers[0]))

    @property
    def dominated(self) -> bool:
        """Whether one data set of many makes up much of the variance, as it does when that is infinite."""
        return self.count >= 500 and bool((self._largest > 0.2 * self._powers[1]).any())

    def moments(self) -> tuple[Array, Array]:
        """As `Study.exact_moments`, from two data sets or more."""
        with np.errstate(all="ignore"):
            shift, second, third, fourth = self._powers / self.count
            variance, bias = np.maximum(second - shift**2, 0), self._centres + shift
            skew = third - 3 * shift * second + 2 * shift**3
            of_squares = fourth - 4 * shift * third + 6 * shift**2 * second - 3 * shift**4 - variance**2
            spreads = [variance, of_squares, of_squares + 4 * bias * skew + 4 * bias**2 * variance]
            found = np.array([bias, variance * self.count / (self.count - 1), variance + bias**2])
            return found, np.sqrt(np.maximum(spreads, 0) / (self.count - 1))

    def coverage(self) -> tuple[Array, Array]:
        # Half a hit and half a miss keep a perfect record from claiming no error.
        share = (self.hits + 0.5) / (self.count + 1)
        return self.hits / self.count, np.sqrt(share * (1 - share) / self.count)
