"""Data sets simulated from the fitted model, and the statistics in which the real one may stand out among them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.distributions import Multinomial
from workbench.distributions.base import Distribution
from workbench.distributions.binomial import Trials
from workbench.distributions.categorical import Classes
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.mixture import Mixture
from workbench.distributions.truncated import Truncated
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.expressions.rows import take
from workbench.inference.job import Job
from workbench.inference.loo import MOST_TESTED
from workbench.inference.pointwise import widest_step
from workbench.inference.posterior import Posterior
from workbench.inference.prediction import has_predictors
from workbench.language.model import Observation, Structure

MOST_ROWS = 3000
_COUNT, _BLOCK, _MOST_BINS, _MOST_PREDICTORS = 1000, 100_000, 10, 20


@dataclass(frozen=True, eq=False)
class Statistic:
    observed: Array
    """One number, or one for each draw where the statistic also depends on the parameters."""
    simulated: Array

    @property
    def value(self) -> float:
        return float(np.median(self.observed))

    @property
    def typical(self) -> float:
        return float(np.median(self.simulated))

    @property
    def as_high(self) -> float:
        """The share of simulations that reach the data's value. One that is undefined counts as doing so."""
        return float(np.mean(~(self.simulated < self.observed)))

    @property
    def as_low(self) -> float:
        return float(np.mean(~(self.simulated > self.observed)))


class Replicates:
    """Arrays run over (simulation, row). Of many rows, a seeded sample stands in for all."""

    def __init__(self, posterior: Posterior, observation: Observation, job: Job) -> None:
        self.observation, self._job, self._dimension = observation, job, posterior.structure.dimension
        family, self.seen = observation.distribution, observation.values.value
        self.is_whole, random = isinstance(family, Multinomial), np.random.default_rng([0, observation.line])
        self.is_sample = len(self.seen) > MOST_ROWS and not self.is_whole
        rows = observation.rows
        if self.is_sample:
            # A huge table leaves little memory to spare.
            size = MOST_ROWS if len(self.seen) <= MOST_TESTED else MOST_ROWS // 3
            chosen = np.sort(random.choice(len(self.seen), size, replace=False))
            self.seen, rows = self.seen[chosen], rows[chosen]
            family = family.map(lambda node: take(node, graph.index(chosen)), rows_only=True)
        self._predictors = _predictors(posterior.structure, observation, rows)
        cloud = posterior.cloud(_COUNT).evened()
        points = np.resize(np.arange(len(cloud.weights)), _COUNT)
        step = max(1, 10 * _BLOCK // max(10 * len(self.seen), widest_step(observation)))
        self.values = np.empty((_COUNT, len(self.seen)), float)
        self._moments: list[tuple[Array, Array]] = []
        self._blocks = [slice(start, start + step) for start in range(0, _COUNT, step)]
        for block in self._blocks:
            job.check()
            self._simulate(posterior.model.settled(family, cloud.at(points[block]).values), block, random)

    def _simulate(self, family: Distribution, block: slice, random: np.random.Generator) -> None:
        shape = self.values[block].shape
        if self.is_whole:
            chances = np.broadcast_to(family.numbers()[0], shape).clip(0, 1)
            chances, total = chances / chances.sum(axis=1, keepdims=True), int(self.seen.sum())
            self.values[block] = random.multinomial(total, chances)
            self._moments.append((total * chances, total * chances))
            return
        self.values[block] = family.draw(random, shape)
        if not isinstance(family, Truncated | Mixture | Classes):
            mean, variance = (
                (family.location.value, family.scale.value**2)
                if isinstance(family, LocationScale)
                else family.moments()
            )
            self._moments.append((np.broadcast_to(mean, shape), np.broadcast_to(variance, shape)))

    @property
    def is_yes_or_no(self) -> bool:
        family = self.observation.distribution
        return isinstance(family, Trials) and (upper := family.support()[1]).known and upper.value.max() <= 1

    @property
    def shrinks_residuals(self) -> bool:
        """Whether the data must look tighter than simulations, for being measured from a middle fitted to them."""
        return not self._moments and len(self.seen) < 50 * self._dimension

    @property
    def is_classes(self) -> bool:
        return isinstance(self.observation.distribution, Classes)

    @cached_property
    def centre_and_scale(self) -> tuple[Array, Array]:
        """Of each row's prediction. Quartiles serve where tails may be too heavy for moments."""
        values = self.values if has_predictors(self.observation) else self.values[:, :20].reshape(-1, 1)
        if self.observation.distribution.discrete:
            centre, scale = values.mean(axis=0), np.maximum(values.std(axis=0), 0.03)
        else:
            low, centre, high = np.sort(values, axis=0)[[len(values) // 4, len(values) // 2, 3 * len(values) // 4]]
            scale = (high - low) / 1.349
        return np.broadcast_to(centre, self.seen.shape), np.broadcast_to(scale, self.seen.shape)

    @property
    def residuals(self) -> Array:
        centre, scale = self.centre_and_scale
        return np.asarray((self.seen - centre) / scale)

    @cached_property
    def varies(self) -> bool:
        """Whether the predictions differ between rows by more than the noise of the simulation."""
        centre, scale = self.centre_and_scale
        return bool(centre.std() > 0.1 * np.median(scale))

    def of_values(self, statistic: Callable[[Array], Array]) -> Statistic:
        return Statistic(
            statistic(self.seen[None]), np.concatenate([statistic(self.values[each]) for each in self._each()])
        )

    def of_residuals(self, statistic: Callable[[Array], Array]) -> Statistic:
        """From each draw's own mean and sd, or where those are costly, from the middle of all the simulations."""
        observed, simulated = list[Array](), list[Array]()
        for place, block in enumerate(self._each()):
            centre, scale = self.centre_and_scale
            if self._moments:
                centre, scale = self._moments[place][0], np.sqrt(np.maximum(self._moments[place][1], 1e-300))
            simulated.append(statistic((self.values[block] - centre) / scale))
            if self._moments or not observed:
                observed.append(statistic(np.atleast_2d((self.seen - centre) / scale)))
        return Statistic(np.concatenate(observed), np.concatenate(simulated))

    def _each(self) -> Iterator[slice]:
        for block in self._blocks:
            self._job.check()
            yield block

    @cached_property
    def bins(self) -> Array:
        return bins_along(self.centre_and_scale[0])

    @cached_property
    def bends(self) -> dict[str, tuple[Array, Array]]:
        """Each predictor, and the prediction under no name, with a unit vector: its square, less any straight lines."""
        centre, scale = self.centre_and_scale
        along = self._predictors | ({"": centre} if self.varies else {})
        standard = {name: (each - each.mean()) / each.std() for name, each in along.items()}
        lines = np.linalg.qr(np.column_stack([np.ones(len(scale)), *standard.values()]) / scale[:, None])[0]
        found = {}
        for name, each in standard.items():
            square = each * each / scale
            bent = square - lines @ (lines.T @ square)
            # Two groups lie on a line whatever their means.
            if (size := np.linalg.norm(bent)) > 0.25 * np.linalg.norm(square):
                found[name] = along[name], bent / size
        return found


def _predictors(structure: Structure, observation: Observation, rows: Array) -> dict[str, Array]:
    own = structure.context.outcomes[observation.line].columns
    columns = (structure.table.by_name.get(name) for name in observation.columns if name not in own)
    numbers = {
        each.name: each.numbers[rows] for each in columns if each and not each.is_text and each.rows > rows.max()
    }
    return dict([each for each in numbers.items() if np.ptp(each[1]) > 0][:_MOST_PREDICTORS])


def bins_along(values: Array) -> Array:
    """Weights, as (row, bin), that average the rows of like value."""
    # Ties are broken at random, or data that were sorted by their outcome would fill the bins unevenly.
    shuffled = np.random.default_rng(0).permutation(len(values))
    order = shuffled[np.argsort(values[shuffled], kind="stable")]
    parts = np.array_split(order, int(np.clip(len(order) // 15, min(3, len(order)), _MOST_BINS)))
    weights = np.zeros((len(order), len(parts)))
    for place, part in enumerate(parts):
        weights[part, place] = 1 / len(part)
    return weights
