"""The distribution of one number, however it was obtained."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from workbench.distributions.base import Distribution
from workbench.distributions.beta import Beta
from workbench.distributions.gamma import Gamma
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.mixture import Mixture
from workbench.distributions.search import search_quantile
from workbench.distributions.uniform import Known
from workbench.expressions.graph import data
from workbench.expressions.operations import Array
from workbench.inference.maxima import single_top

Interval = tuple[float, float]

_KNOT_CHANCES = np.concatenate([[0], special.expit(np.sinh(np.linspace(-3.4, 3.4, 401))), [1]])
# A moment with more than this share of its size out beyond `FAR` is taken not to exist.
FAR, _FAR_SHARE = 1e60, 1e-3


def tail_chances(level: float) -> Array:
    """Those at the ends of an equal-tailed interval."""
    return np.array([(1 - level) / 2, (1 + level) / 2])


class Marginal:
    discrete = False
    error = 0.0
    """The Monte Carlo error of the mean."""
    _latest_interval: tuple[float, Interval] | None = None

    @property
    def moments(self) -> tuple[float | None, float | None]:
        """The mean and the sd; None where one does not exist."""
        raise NotImplementedError

    @property
    def mean(self) -> float | None:
        return self.moments[0]

    @property
    def sd(self) -> float | None:
        return self.moments[1]

    @cached_property
    def median(self) -> float:
        return float(self.quantile(0.5))

    @cached_property
    def width(self) -> float:
        """A spread that always exists, and equals the sd for a normal distribution."""
        low, high = self.quantile(np.array([0.025, 0.975]))
        return float(high - low) / 3.92 or self.sd or 0.0

    def quantile(self, probability: Any) -> Array:
        raise NotImplementedError

    def draw(self, random: np.random.Generator, count: int) -> Array:
        return self.quantile(random.random(count))

    def cdf(self, x: Any) -> Array:
        raise NotImplementedError

    def density(self, x: Any) -> Array:
        """Of the continuous part; or, for a discrete quantity, the probability of each value."""
        raise NotImplementedError

    def atoms(self) -> list[tuple[float, float]]:
        """Single values that hold probability of their own, with that probability."""
        return []

    def knots(self) -> Array:
        """Rising points that follow the shape closely."""
        points = self.quantile(_KNOT_CHANCES)
        return np.unique(points[np.isfinite(points)])

    def probability(self, low: float, high: float) -> float:
        """P(low < X < high)."""
        under_high = 1.0 if high == np.inf else float(self.cdf(np.nextafter(high, -np.inf)))
        return min(max(under_high - (0.0 if low == -np.inf else float(self.cdf(low))), 0.0), 1.0)

    def log_density(self, x: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(np.nan_to_num(self.density(x), nan=0.0, posinf=np.inf)))

    @cached_property
    def peak(self) -> float | None:
        """The most probable value, if there is just one."""
        if atoms := sorted(self.atoms(), key=lambda atom: -atom[1]):
            if atoms[0][1] < 1 - sum(chance for _, chance in atoms) - 1e-9:
                # Its infinite density would make it the mode however improbable it had become.
                return None
            return atoms[0][0] if len(atoms) == 1 or atoms[1][1] < atoms[0][1] * (1 - 1e-9) else None
        knots = self.knots()
        return single_top(self.log_density, knots, self.log_density(knots), self.width)

    def equal_tailed(self, level: float) -> Interval:
        # The sentence, the table and the plot all ask, and a quantile may take a search.
        if (latest := self._latest_interval) is None or latest[0] != level:
            low, high = self.quantile(tail_chances(level))
            latest = self._latest_interval = level, (float(low), float(high))
        return latest[1]

    def highest_density(self, level: float) -> list[Interval]:
        """The smallest region with this probability. It may be in several pieces."""
        knots = self.knots()
        # Midpoints reveal a gap that the quantiles step over.
        knots = np.unique(np.concatenate([knots, knots[:-1] / 2 + knots[1:] / 2]))
        return self._between(densest_chances(self.cdf(knots), self.log_density(knots), level))

    def _between(self, chances: Array) -> list[Interval]:
        # At a gap with no probability a quantile could be either side, so inner ends are moved slightly inward.
        inner = chances.ravel()[1:-1]
        inner = inner + np.minimum(2e-6, np.diff(chances).min() / 4) * (-1.0) ** np.arange(1, len(inner) + 1)
        ends = self.quantile(np.concatenate([chances[0, :1], inner, chances[-1, 1:]])).reshape(-1, 2)
        pieces = [(float(ends[0, 0]), float(ends[0, 1]))]
        for (low, high), skipped in zip(ends[1:], chances[1:, 0] - chances[:-1, 1], strict=True):
            # A jump in the density can open a slit that is not there.
            if skipped < 1e-4 and low - pieces[-1][1] < 1e-3 * min(high - low, self.width):
                low = pieces.pop()[0]
            pieces.append((float(low), float(high)))
        return pieces


def densest_chances(chances: Array, heights: Array, level: float) -> Array:
    """The ranges of cumulative probability where the log density is highest, which together hold `level`."""
    chances = np.concatenate([[0], chances, [1]])
    finite = heights[np.isfinite(heights)]
    heights = np.clip(heights, finite.min(initial=0) - 20, finite.max(initial=0) + 20)
    # The slight tilt settles a flat top in favour of its middle.
    heights = np.concatenate([heights[:1], heights, heights[-1:]]) - 1e-7 * np.abs(chances - 0.5)
    masses, lower, upper = (
        np.diff(chances),
        np.minimum(heights[:-1], heights[1:]),
        np.maximum(heights[:-1], heights[1:]),
    )
    rise = np.maximum(upper - lower, 1e-300)

    def held(threshold: float) -> float:
        return float(masses @ (np.clip(upper - threshold, 0, rise) / rise))

    # Between two neighbouring heights the mass held is linear in the threshold.
    levels = np.unique(heights)
    first, last = 0, len(levels) - 1
    while last - first > 1:
        middle = (first + last) // 2
        first, last = (middle, last) if held(levels[middle]) >= level else (first, middle)
    threshold = np.interp(level, [held(levels[last]), held(levels[first])], [levels[last], levels[first]])
    inside = heights > threshold
    crossed = np.flatnonzero(inside[:-1] != inside[1:])
    share = (threshold - heights[crossed]) / (heights[crossed + 1] - heights[crossed])
    ends = [[0.0] * int(inside[0]), chances[crossed] + share * masses[crossed], [1.0] * int(inside[-1])]
    pieces = np.concatenate(ends).reshape(-1, 2)
    return np.asarray(pieces[pieces[:, 1] - pieces[:, 0] > 1e-6 * level])


def weighted_moments(
    values: Array, weights: Array, extra_variance: Array | float = 0.0
) -> tuple[float | None, float | None]:
    """The mean and sd from a quadrature rule that reaches far enough out to show when they do not exist."""
    with np.errstate(all="ignore"):
        used = weights > 0
        values, extra, weights = values[used], np.broadcast_to(extra_variance, values.shape)[used], weights[used]
        weights = weights / weights.sum()
        # Past the range of doubles the rule has nothing to say, and `FAR` has already spoken.
        sound = (np.abs(values) < 1e150) | (weights > 1e-12)
        values, extra, weights = values[sound], extra[sound], weights[sound]
        reach = np.fmax(np.abs(values), np.sqrt(extra))
        far = reach > FAR

        def settles(terms: Array) -> bool:
            whole, outer = terms.sum(), terms[far].sum()
            # A tail that only just converges has a fair share out there, but one that is plainly dwindling.
            dwindles = outer <= 10 * _FAR_SHARE * whole and terms[reach > 1e20 * FAR].sum() < 0.25 * outer
            return bool(np.isfinite(whole) and (outer <= _FAR_SHARE * whole or dwindles))

        if not settles(weights * np.abs(values)):
            return None, None
        centre = values[weights.argmax()]
        shift = weights @ (values - centre)
        squares = weights * ((values - centre - shift) ** 2 + extra)
        return float(centre + shift), float(np.sqrt(squares.sum())) if settles(squares) else None


class Formula(Marginal):
    """A distribution with numbers for its arguments."""

    def __init__(self, distribution: Distribution) -> None:
        self.distribution = distribution
        self.discrete = distribution.discrete

    @cached_property
    def moments(self) -> tuple[float | None, float | None]:
        with np.errstate(all="ignore"):
            mean, variance = map(float, self.distribution.moments())
        return mean if np.isfinite(mean) else None, variance**0.5 if np.isfinite(variance) else None

    @cached_property
    def peak(self) -> float | None:
        shape = self.distribution
        if isinstance(shape, Beta) and shape.a.value > 1 < shape.b.value:
            return float((shape.a.value - 1) / (shape.a.value + shape.b.value - 2))
        if isinstance(shape, Gamma) and shape.shape.value > 1:
            return float((shape.shape.value - 1) / shape.rate.value)
        return float(shape.location.value) if isinstance(shape, LocationScale) else super().peak

    def quantile(self, probability: Any) -> Array:
        return self.distribution.quantile(probability)

    def cdf(self, x: Any) -> Array:
        return np.broadcast_to(self.distribution.cdf(x), np.shape(x))

    def density(self, x: Any) -> Array:
        return np.broadcast_to(self.distribution.density(x), np.shape(x))

    def log_density(self, x: Array) -> Array:
        heights = np.broadcast_to(self.distribution.log_densities(x), x.shape)
        return np.where(np.isnan(heights), -np.inf, heights)


class Certain(Formula):
    def __init__(self, value: float) -> None:
        super().__init__(Known(data(value)))
        self.value = value

    def cdf(self, x: Any) -> Array:
        return np.asarray(np.asarray(x) >= self.value, dtype=float)

    def density(self, x: Any) -> Array:
        return np.zeros(np.shape(x))

    def atoms(self) -> list[tuple[float, float]]:
        return [(self.value, 1.0)]

    def highest_density(self, level: float) -> list[Interval]:
        return [(self.value, self.value)]


class Blend(Marginal):
    """A mixture of marginals."""

    def __init__(self, weights: Sequence[float], parts: Sequence[Marginal]) -> None:
        self.parts = [(weight / sum(weights), part) for weight, part in zip(weights, parts, strict=True) if weight > 0]
        self.discrete = any(part.discrete for part in parts)

    @cached_property
    def moments(self) -> tuple[float | None, float | None]:
        weights, means, sds = np.array([(weight, *part.moments) for weight, part in self.parts], dtype=float).T
        return weighted_moments(means, weights, sds**2)

    def cdf(self, x: Any) -> Array:
        return np.asarray(sum(weight * part.cdf(x) for weight, part in self.parts))

    def density(self, x: Any) -> Array:
        return np.asarray(sum(weight * part.density(x) for weight, part in self.parts))

    def quantile(self, probability: Any) -> Array:
        each = np.array([part.quantile(probability) for _, part in self.parts])
        low, high = each.min(axis=0), each.max(axis=0)
        for value, _ in self.atoms():
            # A probability that falls in an atom's jump needs no search.
            before, after = self.cdf(np.array([np.nextafter(value, -np.inf), value]))
            inside = (before < probability) & (probability <= after)
            low, high = np.where(inside, value, low), np.where(inside, value, high)
        found = search_quantile(self.cdf, probability, low, high, self.discrete)
        return np.where(np.abs(found) < 1e300, found, np.copysign(np.inf, found))

    def draw(self, random: np.random.Generator, count: int) -> Array:
        """Part by part, which needs no search."""
        counts = random.multinomial(count, [weight for weight, _ in self.parts])
        each = [part.draw(random, some) for (_, part), some in zip(self.parts, counts, strict=True) if some]
        return random.permutation(np.concatenate(each))

    def atoms(self) -> list[tuple[float, float]]:
        found: dict[float, float] = {}
        for weight, part in self.parts:
            for value, share in part.atoms():
                found[value] = found.get(value, 0.0) + weight * share
        return sorted(found.items())

    def knots(self) -> Array:
        return np.unique(np.concatenate([part.knots() for _, part in self.parts]))

    def highest_density(self, level: float) -> list[Interval]:
        if not self.atoms():
            return super().highest_density(level)
        # An atom has no width, so the atoms are taken first.
        chosen = []
        for value, share in sorted(self.atoms(), key=lambda atom: -atom[1]):
            if level > 1e-12:
                chosen.append(value)
                level -= share
        smooth = [pair for pair in self.parts if not pair[1].atoms()]
        pieces = []
        if level > 1e-12 and smooth:
            weights = [weight for weight, _ in smooth]
            rest = smooth[0][1] if len(smooth) == 1 else Blend(weights, [part for _, part in smooth])
            pieces = rest.highest_density(level / sum(weights))
        return sorted(pieces + [(at, at) for at in chosen if not any(low <= at <= high for low, high in pieces)])


def marginal_of(distribution: Distribution) -> Marginal:
    if isinstance(distribution, Known):
        return Certain(float(distribution.value.value))
    if isinstance(distribution, Mixture) and not distribution.discrete:
        weights = [float(weight.value) for weight in distribution.weights]
        return Blend(weights, [marginal_of(component) for component in distribution.components])
    return Formula(distribution)
