"""Where chains start: around the posterior's peaks, with its curvature as the first metric."""

from dataclasses import dataclass

import numpy as np

from workbench.distributions import Beta, Gamma
from workbench.expressions import graph
from workbench.expressions.operations import Array
from workbench.inference.density import Density
from workbench.inference.hierarchy import centred_where_asked, reanchored
from workbench.inference.job import Job
from workbench.inference.metric import MOST_DENSE, Metric
from workbench.inference.mixtures import has_mixture, on_outliers, placed_on_data, relabelled
from workbench.inference.peaks import Peak, climb, find_peak, rescaled, resting_place
from workbench.inference.spreads import Spread, collapsed
from workbench.inference.tails import refuse_level_tails

# A peak whose share of the probability is under exp(-this) gets no chain.
_NEGLIGIBLE = 6.0
_NOTICEABLE_VARIANCE = 0.2
_OVERDISPERSION = 1.5
_MOST_ROUNDS = 5
_NARROW_POPULATION = 1000
_SHRINKAGES = 10.0 ** -np.array([0, 2, 4, 6, 9, 12, 18, 24, 36])


@dataclass(frozen=True, eq=False)
class Start:
    density: Density
    peaks: tuple[Peak, ...]
    """Those that hold a real share of the probability, the largest first."""
    missed_share: float = 0.0
    """The probability in peaks that are too small for a chain, yet far enough away to widen the sd."""

    def points(self, chains: int, random: np.random.Generator) -> Array:
        """Dispersed starting points, dealt out over the peaks so that chains which cannot cross will disagree."""
        peaks = [self.peaks[chain % len(self.peaks)] for chain in range(chains)]
        size = len(peaks[0].point)
        centres, floors = np.array([peak.point for peak in peaks]), np.array([peak.height for peak in peaks])
        moves = _OVERDISPERSION * np.array([peak.metric.moves(random.standard_normal(size)) for peak in peaks])
        for _ in range(40):
            found = self.density.function(centres + moves)
            too_far = ~(found[:, -1] > floors - 4 * size - 20) | ~np.isfinite(found).all(axis=1)
            if not too_far.any():
                return np.asarray(centres + moves)
            moves[too_far] *= -0.6
        return np.where(too_far[:, None], centres, centres + moves)


def find_start(density: Density, random: np.random.Generator, job: Job, near: Peak | None = None) -> Start:
    """With `near`, the peak of a similar density, only the peak that lies uphill from there is sought."""
    if near and np.isfinite(density.function(near.point[None])).all():
        return Start(density, (find_peak(density, near.point, job, near.metric),))
    first = _possible_point(density, random)
    refuse_level_tails(density, first)
    plain, (density, peak) = density, _settle(density, first, job)
    if spread := collapsed(density, peak.point, 0.0 if peak.settled else 1e-4):
        return Start(plain, (_beside_funnel(plain, first, spread, job),))
    if (not peak.settled or _has_narrowed(density, peak.point)) and (held := _unstandardised_parents(plain)).any():
        return Start(plain, (resting_place(plain, first, held, job),))
    if density.space.forces_centring:
        # In this form the density has no top: it grows without limit as the spread shrinks.
        density, point = centred_where_asked(density, peak.point)
        return Start(density, (resting_place(density, point, np.ones(len(point), dtype=bool), job),))
    others = _other_peaks(density, peak, random, job) if len(peak.point) <= MOST_DENSE else []
    if not others:
        return Start(density, (peak,))
    if (best := max(others, key=lambda each: each.height)).height > peak.height + 1:
        # The mirror images of a lesser peak say nothing about those of this one.
        twins = _other_peaks(density, best, random, job)
        others += [twin for twin in twins if all(_apart(known, twin.point[None])[0] for known in (peak, *others))]
    masses = {each: each.height + each.metric.log_volume() for each in (peak, *others)}
    ranked = sorted(masses, key=lambda each: -masses[each])
    kept = [each for each in ranked if masses[each] > masses[ranked[0]] - _NEGLIGIBLE]
    shares = {each: np.exp(masses[each] - masses[ranked[0]]) for each in ranked[len(kept) :]}
    # A peak adds its share, times its squared distance in sds, to the variance.
    distances = {each: np.square(kept[0].metric.whiten(each.point[None] - kept[0].point)).sum() for each in shares}
    missed = sum(share for each, share in shares.items() if share * distances[each] > _NOTICEABLE_VARIANCE)
    if peak not in kept and density.space.hierarchies:
        density, peak = _settle(density, kept[0].point, job)
        kept = [peak]
    return Start(density, tuple(kept), float(missed))


def _unstandardised_parents(density: Density) -> Array:
    """The coordinates that shape a population such as a Beta one, whose density can rise for ever as it narrows."""
    parameters, standardised = density.model.structure.parameters, {h.parameter for h in density.space.hierarchies}
    parents = graph.variables_in(node for each in parameters if each not in standardised for node in each.prior.nodes())
    return np.repeat([each.node in parents for each in parameters], list(map(graph.size, density.space.variables)))


def _has_narrowed(density: Density, point: Array) -> bool:
    """Whether a Gamma or Beta population is so narrow here that this may be the tip of its funnel."""
    priors = (each.prior for each in density.model.structure.parameters if graph.size(each.node) > 1)
    sizes = [
        each.shape if isinstance(each, Gamma) else each.a + each.b for each in priors if isinstance(each, Gamma | Beta)
    ]
    sizes = graph.substitute([each for each in sizes if each.varies], density.space.values)
    return bool(sizes) and any(np.max(each) > _NARROW_POPULATION for each in density.numbers(sizes, point))


def _beside_funnel(density: Density, point: Array, spread: Spread, job: Job) -> Peak:
    """Where a model can fit the data perfectly its top is down a funnel, far from the bulk of the probability."""
    held = np.zeros(len(point), dtype=bool)
    for parameter, place in zip(density.model.structure.parameters, density.space.places(), strict=True):
        held[place] = parameter in spread.parameters
    points = point + held * np.arange(-50.0, 50.0)[:, None]
    with np.errstate(all="ignore"):
        misses = np.abs(np.log(spread.smallest(density, points) / (0.5 * spread.usual)))
    misses[~np.isfinite(density.function(points)).all(axis=1) | np.isnan(misses)] = np.inf
    return resting_place(density, points[misses.argmin()] if misses.min() < np.inf else point, held, job)


def _settle(density: Density, point: Array, job: Job) -> tuple[Density, Peak]:
    """Find the top, and in a hierarchy coordinates that suit it."""
    for _ in range(_MOST_ROUNDS):
        density, point = _approach(density, point, job)
        peak = find_peak(density, point, job)
        if not density.space.hierarchies or not abs(peak.height) < 1e200:
            break
        # The coordinates were fitted where this last climb began, so it must not have gone far.
        if peak.settled and np.abs(peak.metric.whiten(peak.point - point)).max() < 1:
            break
        point = peak.point
    return density, peak


def _approach(density: Density, point: Array, job: Job) -> tuple[Density, Array]:
    """In a hierarchy, climb cheaply and refit the coordinates by turns, until they stop changing."""
    scale = np.ones(len(point))
    for attempt in range(8 if density.space.hierarchies else 0):
        moved, moved_point, change = reanchored(density, point)
        if not np.isfinite(moved.function(moved_point[None])).all():
            break
        density, point = moved, moved_point
        if attempt and change < 0.15:
            break
        scale = rescaled(density, point, scale)
        (point,), _ = climb(density, Metric.diagonal(scale), point[None], job, 50, 1e-2)
    return density, point


def _possible_point(density: Density, random: np.random.Generator) -> Array:
    size = density.space.dimension
    # Not exactly 0, where the parts of a mixture are alike and a climb could not tell them apart.
    point = random.uniform(-0.3, 0.3, size)
    # Times a huge predictor even that is absurd, so it is shrunk until shrinking no longer gains much.
    found = density.function(point * _SHRINKAGES[:, None])
    heights = np.where(np.isfinite(found).all(axis=1), found[:, -1], -np.inf)
    if (best := heights.max()) > -np.inf:
        return np.asarray(point * _SHRINKAGES[(heights > best - 3 * abs(best) - 100).argmax()])
    for reach in (0.0, 1e-3, 1e-6, 1e-9, 1, 3, 10, 30, 100, 1e3, 1e4, 1e6, 1e9, 1e12):
        # Each coordinate has a size of its own, since one may need to be huge and another near 0.
        points = random.uniform(-reach, reach, (64, size))
        points[32:] *= reach ** -random.integers(0, 2, (32, size)).astype(float) if reach > 1 else 1
        found = density.function(points)
        if (possible := np.isfinite(found).all(axis=1)).any():
            return np.asarray(points[possible][found[possible, -1].argmax()])
    raise density.model.impossible(density.parameters(point))


def _other_peaks(density: Density, peak: Peak, random: np.random.Generator, job: Job) -> list[Peak]:
    """Climb from far-flung starts. Mirror images are tried too, since signs and labels are often symmetric."""
    point, size = peak.point, len(peak.point)
    reach = np.maximum(np.abs(point), 1.0) + 3 * np.linalg.norm(peak.metric.matrix(), axis=1)
    offsets = reach * random.uniform(-1, 1, (3, size))
    reversed_vectors = np.concatenate([point[place][::-1] for place in density.space.places()])
    scattered, mirrored = np.vstack([point + offsets, point - offsets]), np.vstack([-point, reversed_vectors])
    heavy, metric = density.work > 1_000_000, peak.metric
    if has_mixture(density):
        scattered = placed_on_data(density, point, 3 if heavy else 8, random)
        mirrored = np.vstack([relabelled(density, point), reversed_vectors])
        # This peak may be a poor one, whose shape is no guide elsewhere.
        metric = Metric.diagonal(rescaled(density, scattered[0], np.ones(size)))
    elif heavy:
        scattered = scattered[-1:]
    else:
        scattered = np.vstack([scattered, *on_outliers(density, point)])
    climbs = climb(density, metric, scattered, job, 60, 0.05), climb(density, peak.metric, mirrored, job, 60, 0.05)
    ends, heights = (np.concatenate(parts) for parts in zip(*climbs, strict=True))

    found = [peak]
    apart = (heights > peak.height - 30 - size) & _apart(peak, ends)
    for end in ends[apart][np.argsort(-heights[apart])]:
        if all(_apart(known, end[None])[0] for known in found):
            other = find_peak(density, end, job)
            if other.settled and all(_apart(known, other.point[None])[0] for known in found):
                found.append(other)
    return found[1:]


def _apart(peak: Peak, points: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.linalg.norm(peak.metric.whiten(points - peak.point), axis=1) > 3)
