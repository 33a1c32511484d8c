"""Leave-one-out cross-validation: how well each row is predicted from all the others, without refitting.

The posterior without a row is the posterior divided by that row's likelihood. With one parameter that is integrated
by the posterior's own rule. Otherwise draws are reweighted, with Pareto smoothing (Vehtari, Gelman and Gabry 2017).
"""

import math
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from workbench.distributions import Multinomial
from workbench.expressions.operations import Array
from workbench.inference.importance import pareto_smoothed
from workbench.inference.job import Job
from workbench.inference.pointwise import alike_rows, log_likelihoods, on_rows, tail_chances, widest_step
from workbench.inference.posterior import Cloud, Posterior
from workbench.inference.prediction import uncensored
from workbench.language.model import Observation

_MOST_DRAWS, _FEWEST_DRAWS = 4000, 200
# Budgets, in points times rows.
_FIRST_LOOK, _FIRST_TAILS, _BLOCK, _WIDEST = 1_500_000, 30_000, 100_000, 4_000_000
_FEWEST_FOR_TAILS = 16
# A row is looked at closely if its weights have a larger relative variance, or one of them is this many times the mean.
_MILD_VARIANCE, _MILD_WEIGHT = 0.1, 5.0
_MOST_LOOKED_AT = 1500
MOST_TESTED, _SUSPECTS_IN_A_BLOCK, _SAMPLED = 200_000, 25, 10_000


@dataclass(frozen=True, eq=False)
class LeftOut:
    """One observed statement. Each array runs over `observation.rows`."""

    observation: Observation
    elpd: Array
    """The log density of the row's value, given all other rows."""
    p_loo: Array
    """How much higher that is once the row itself is included. The sum is the effective number of parameters."""
    pareto_k: Array
    """NaN where the weights needed no smoothing. Infinite where the posterior cannot stand in for the one without."""
    at_most: Array
    """P(Y <= y) given all other rows, which is the LOO-PIT. NaN for a censored row."""
    at_least: Array
    """P(Y >= y), which keeps its digits when it is tiny. For counts, both include the value itself."""
    k_limit: float
    """The largest Pareto k that this number of draws can bear."""
    error: float
    """The Monte Carlo error of the sum of `elpd`."""

    @property
    def doubtful(self) -> Array:
        """Which rows sway the fit so much that their figures are unreliable, and probably flatter the model."""
        return np.asarray(self.pareto_k > self.k_limit)


_kept: WeakKeyDictionary[Posterior, tuple[LeftOut, ...]] = WeakKeyDictionary()
_keeping = threading.Lock()


def can_leave_out(observation: Observation) -> bool:
    """A summary has no rows of its own, and a multinomial's rows are one observation."""
    whole = observation.summarised or isinstance(observation.distribution, Multinomial)
    return bool(len(observation.rows)) and not whole


def leave_one_out(posterior: Posterior, job: Job | None = None) -> tuple[LeftOut, ...]:
    """One for each observed statement that `can_leave_out`. It is worked out once for each posterior."""
    with _keeping:
        if posterior in _kept:
            return _kept[posterior]
    observations = filter(can_leave_out, posterior.structure.observations)
    with np.errstate(all="ignore"):
        found = tuple(_Rows(posterior, each, job or Job()).left_out() for each in observations)
    with _keeping:
        return _kept.setdefault(posterior, found)


def leave_suspects_out(posterior: Posterior, job: Job) -> dict[Observation, LeftOut]:
    """Of very many rows, only the least likely and an even sample. Each result's observation then has just those."""
    if posterior.structure.rows_used <= MOST_TESTED:
        return {each.observation: each for each in leave_one_out(posterior, job)}
    observations = filter(can_leave_out, posterior.structure.observations)
    with np.errstate(all="ignore"):
        return {each: _Rows(posterior, _suspects(posterior, each, job), job).left_out() for each in observations}


def _suspects(posterior: Posterior, observation: Observation, job: Job) -> Observation:
    count, cloud = len(observation.rows), posterior.cloud(1000).evened()
    cloud, step = cloud.at(np.linspace(0, len(cloud.weights) - 1, 6).astype(int)[1:-1]), _BLOCK // 4
    chosen = [np.arange(0, count, 1 + count // _SAMPLED)]
    for start in range(0, count, step):
        job.check()
        block = np.arange(start, min(start + step, count))
        logs = log_likelihoods(posterior.model, observation, block, cloud).min(axis=0)
        chosen.append(block[np.argsort(logs)[:_SUSPECTS_IN_A_BLOCK]])
    places = np.unique(np.concatenate(chosen))
    family, values = on_rows(observation, places)
    return replace(observation, values=values, distribution=family, rows=observation.rows[places])


class _Rows:
    """All distinct rows get a first look with as many points as time allows, and those that matter a close one."""

    def __init__(self, posterior: Posterior, observation: Observation, job: Job) -> None:
        self.posterior, self.model, self.observation, self.job = posterior, posterior.model, observation, job
        self.places, self.sets = alike_rows(observation)
        self.repeats = np.bincount(self.sets)
        self.by_rule = not posterior.is_random and posterior.structure.dimension <= 1
        self.elpd, self.fitted, self.unevenness, self.pareto_k = np.full((4, len(self.places)), np.nan)
        self.tails = np.empty((2, len(self.places)))

    def left_out(self) -> LeftOut:
        posterior, count = self.posterior, len(self.places)
        most = min(_MOST_DRAWS, max(_FEWEST_DRAWS, _WIDEST // widest_step(self.observation)))
        full = first = _possible(posterior.rule() if self.by_rule else posterior.cloud(most))
        if len(full.weights) > (affordable := max(_FEWEST_DRAWS, _FIRST_LOOK // count)):
            first = _possible(posterior.cloud(affordable))
        error = self._first_look(first)
        uneven = np.argsort(-np.nan_to_num(self.unevenness, nan=np.inf))[:_MOST_LOOKED_AT]
        self._close_look(uneven[~(self.unevenness[uneven] <= 1)], full)
        self.pareto_k[self._decisive() | ~np.isfinite(self.elpd)] = np.inf
        limit = 0.7 if self.by_rule else min(0.7, 1 - 1 / math.log10(max(len(full.weights), 11)))
        by_row = (each[self.sets] for each in (self.elpd, self.fitted - self.elpd, self.pareto_k, *self.tails))
        elpd, p_loo, pareto_k, at_most, at_least = by_row
        return LeftOut(self.observation, elpd, p_loo, pareto_k, at_most, at_least, limit, error)

    def _blocks(self, chosen: Array, cloud: Cloud) -> Iterator[tuple[Array, Array]]:
        step = max(1, _BLOCK // len(cloud.weights))
        for start in range(0, len(chosen), step):
            self.job.check()
            block = chosen[start : start + step]
            yield block, log_likelihoods(self.model, self.observation, self.places[block], cloud)

    def _first_look(self, cloud: Cloud) -> float:
        """Plain importance sampling. Gives the Monte Carlo error of the sum."""
        shares, sway = cloud.weights, np.zeros(len(cloud.weights))
        stride = max(1, len(shares) // max(_FEWEST_FOR_TAILS, _FIRST_TAILS // len(self.places)))
        # Points of unequal weight cannot be thinned by skipping.
        some = np.arange(stride // 2, len(shares), stride) if not np.ptp(shares) else np.arange(len(shares))
        few = cloud.at(some)
        for block, logs in self._blocks(np.arange(len(self.places)), cloud):
            if np.ptp(shares):
                weights = self._weigh(block, logs, np.log(shares)[:, None] - logs, shares)
                ratios = weights / shares[:, None]
                self.unevenness[block] = ((weights * ratios).sum(axis=0) - 1) / _MILD_VARIANCE
            else:
                least = logs.min(axis=0)
                ratios = np.exp(np.maximum(least - logs, -700))
                mean = shares @ ratios
                self.elpd[block] = least - np.log(mean)
                self.fitted[block] = least + np.log(shares @ (1 / ratios))
                ratios /= mean
                variance = np.einsum("pr,pr->r", ratios, ratios) / len(shares) - 1
                self.unevenness[block] = np.maximum(variance / _MILD_VARIANCE, 1 / mean / _MILD_WEIGHT)
            sway += ratios @ self.repeats[block]
            self._note_tails(block, few, ratios[some] * few.weights[:, None])
        return 0.0 if self.by_rule else float(np.std(sway) / math.sqrt(self.posterior.worth(cloud)))

    def _close_look(self, chosen: Array, cloud: Cloud) -> None:
        shares = cloud.weights
        for block, logs in self._blocks(chosen, cloud):
            log_weights = np.log(shares)[:, None] - logs
            if not self.by_rule:
                efficiency = self.posterior.worth(cloud) / len(shares)
                for column, row in enumerate(block):
                    log_weights[:, column], self.pareto_k[row] = pareto_smoothed(log_weights[:, column], efficiency)
            weights = self._weigh(block, logs, log_weights, shares)
            if self.by_rule:
                self.pareto_k[block[weights[_fringe(cloud)].sum(axis=0) > 0.05]] = np.inf
            self._note_tails(block, cloud, weights)

    def _weigh(self, block: Array, logs: Array, log_weights: Array, shares: Array) -> Array:
        # A rule's outermost points can round onto the end of a range, where a row is impossible.
        log_weights = np.where(np.isfinite(logs), log_weights, -np.inf)
        log_weights -= _log_sum(log_weights)
        self.elpd[block] = _log_sum(log_weights + logs)
        self.fitted[block] = _log_sum(np.log(shares)[:, None] + logs)
        return np.asarray(np.exp(log_weights))

    def _note_tails(self, block: Array, cloud: Cloud, weights: Array) -> None:
        self.tails[:, block] = tail_chances(self.model, self.observation, self.places[block], cloud, weights)

    def _decisive(self) -> Array:
        """The rows that alone rule out some values of the parameters, which no reweighting can bring back."""
        found, values = np.zeros(len(self.places), bool), self.observation.values.value[self.places]
        ends = uncensored(self.observation).distribution.support()
        for end, place in zip(ends, (values.argmin(), values.argmax()), strict=True):
            found[place] |= end.varies
        for parameter in self.posterior.structure.parameters if self.by_rule else ():
            for atom, _ in parameter.prior.atoms():
                point = Cloud({parameter.node: self.model.numbers(atom)[0].reshape(1, 1)}, np.ones(1))
                impossible = np.isneginf(log_likelihoods(self.model, self.observation, self.places, point)[0])
                found |= impossible & (impossible.sum() == 1)
        return np.asarray(found & (self.repeats == 1))


def _possible(cloud: Cloud) -> Cloud:
    cloud = cloud.at(np.flatnonzero(cloud.weights > 0))
    return Cloud(cloud.values, cloud.weights / cloud.weights.sum())


def _fringe(cloud: Cloud) -> Array:
    """The outermost points of a rule, beyond which it cannot see."""
    order = np.argsort(next(iter(cloud.values.values())).ravel())
    shares = cloud.weights[order]
    return np.asarray(order[np.minimum(shares.cumsum(), shares[::-1].cumsum()[::-1]) < 1e-11])


def _log_sum(logs: Array) -> Array:
    top = logs.max(axis=0)
    return np.asarray(top + np.log(np.exp(logs - top).sum(axis=0)))
