"""Fit a family to stated quantiles: exactly where it can have them, and else by least squares on the chances."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from workbench.distributions import Beta, Gamma, StretchedBeta, Uniform
from workbench.distributions.base import ABOVE_ALL, BELOW_ALL, Distribution
from workbench.distributions.elicitation import Belief, stretch, unstretch
from workbench.distributions.statements import Bounds, Quantiles, range_words
from workbench.distributions.truncated import Truncated
from workbench.errors import InputError
from workbench.expressions.graph import data
from workbench.expressions.operations import Array

UNLIMITED = (-math.inf, math.inf)
# The share of a stated tail by which an exact fit may miss it, and one that is not worth a change of family.
_EXACT, _NEAR = 1e-3, 0.04
# In sds: how far rounding may move a quantile of an exact fit, and of any other.
_ROUNDING, _ROUGH = 1e-5, 2e-3
_CHECKED = np.array([1e-4, 0.05, 0.5, 0.95, 1 - 1e-4])


def limited(distribution: Distribution, limits: Bounds) -> Distribution:
    if limits == UNLIMITED:
        return distribution
    low, high = limits
    return Truncated(
        BELOW_ALL if math.isinf(low) else data(low), ABOVE_ALL if math.isinf(high) else data(high), distribution
    )


def family_range(family: type[Distribution]) -> Bounds:
    if family is Uniform:
        return UNLIMITED
    lower, upper = Belief.usual(family, family.forms[0]).distribution.support()
    return float(lower.value), float(upper.value)


@dataclass(frozen=True)
class Match:
    """A belief, cut off at any limits, beside the quantiles that it was fitted to."""

    belief: Belief
    limits: Bounds = UNLIMITED
    stated: Quantiles | None = None

    @cached_property
    def distribution(self) -> Distribution:
        return limited(self.belief.distribution, self.limits)

    @cached_property
    def misses(self) -> Array:
        """The fitted chances minus the stated ones."""
        return self.distribution.cdf(np.array(self.stated.values)) - self.stated.chances if self.stated else np.zeros(1)

    @property
    def exact(self) -> bool:
        return self.within(_EXACT)

    def within(self, share: float) -> bool:
        """Whether no stated tail is missed by more than this share of it."""
        chances = np.array(self.stated.chances if self.stated else [0.5])
        return bool((np.abs(self.misses) <= share * np.minimum(chances, 1 - chances) + 1e-12).all())

    def rounded(self) -> Match:
        """With the fewest digits that leave even its far quantiles in place."""
        ends = family_range(self.belief.family)

        def places(match: Match) -> Array:
            return np.nan_to_num(stretch(match.distribution.quantile(_CHECKED), *ends), posinf=1e3, neginf=-1e3)

        wanted = places(self)
        tolerance = (_ROUNDING if self.exact else _ROUGH) * (np.abs(wanted - wanted[2]) + (wanted[3] - wanted[1]) / 3.3)
        fields = self.belief.form.fields
        for digits in range(1, 17):
            values = tuple(
                0.0 if field.domain.low < 0 and abs(value) < tolerance[2] / 2 else float(f"{value:.{digits}g}")
                for field, value in zip(fields, self.belief.values, strict=True)
            )
            short = replace(self, belief=replace(self.belief, values=values))
            if short.belief.valid and (np.abs(places(short) - wanted) <= tolerance).all():
                return short
        return self


def _least_squares(misses: Callable[[Array], Array], point: Array, steps: Array) -> Array:
    """Gauss-Newton, with the step halved until it helps. `steps` are small changes in each coordinate."""
    missed = misses(point)
    for _ in range(60):
        slopes = np.array([misses(point + step) - missed for step in np.diag(steps)]).T
        if not np.isfinite(slopes).all():
            break
        change = -np.linalg.lstsq(slopes, missed)[0]
        change *= steps / max(1.0, np.abs(change).max() / 2e5)
        for share in 0.5 ** np.arange(8):
            if (tried := misses(point + share * change)) @ tried < missed @ missed:
                break
        else:
            break
        settled = tried @ tried > (1 - 1e-7) * (missed @ missed) or np.abs(tried).max() < 1e-13
        point, missed = point + share * change, tried
        if settled:
            break
    return point


def _start(own: Belief, values: Array, chances: Array) -> tuple[Belief | None, float]:
    """A belief near the answer, and its sd on the scale that stretches the family's range over the whole line."""
    ends = family_range(own.family)
    places, scores = stretch(values, *ends), special.ndtri(chances)
    if len(values) == 1:
        # One value fixes one argument. The density is left level at the end of the range that was named.
        if len(own.chances) == 1:
            return own.matched(values), 1.0
        if own.family not in (Beta, StretchedBeta, Gamma):
            raise InputError(f"{own.family.__name__} needs two values inside the possible range. Choose the best fit.")
        return Belief(own.family, own.family.forms[0], (1.0, 1 / float(values[0]) if own.family is Gamma else 1.0)), 1.0
    spread = float(np.ptp(places) / np.ptp(scores))
    centre = float(np.mean(places - spread * scores))
    # A mean and a spread can be moved one at a time, which two shapes cannot.
    form = next((each for each in own.family.forms if each.names[0] == "mean"), own.family.forms[0])
    usual = own if form is own.form else Belief.usual(own.family, form)
    marks = (unstretch(np.array([centre, centre + each]), *ends) for each in (spread, min(spread / 3, 0.3)))
    return next(filter(None, (usual.matched(each[: len(own.chances)]) for each in marks)), None), spread


def _uniform(stated: Quantiles, bounds: Bounds) -> Belief:
    first = stated.values[0]
    width, lower = np.polyfit(stated.chances, np.array(stated.values) - first, 1)
    ends = max(float(first + lower), bounds[0]), min(float(first + lower + width), bounds[1])
    return Belief(Uniform, Uniform.forms[0], ends)


def match_family(own: Belief, stated: Quantiles, limits: Bounds = UNLIMITED, bounds: Bounds = UNLIMITED) -> Match:
    """`own` gives the family and any held argument. The statement is about the prior after its `limits`."""
    family, ends = own.family, family_range(own.family)
    if family is Uniform:
        return Match(_uniform(stated, bounds), limits, stated)
    inner = (np.array(stated.chances) > 0) & (np.array(stated.chances) < 1)
    values, chances = np.array(stated.values)[inner], np.array(stated.chances)[inner]
    if not ends[0] < values[0] <= values[-1] < ends[1]:
        raise InputError(f"{family.__name__} is for values {range_words(*ends)}. Choose another family.")
    start, spread = _start(own, values, chances)
    failure = InputError(f"No {family.__name__} prior comes near these values. Choose another family.")
    if start is None:
        raise failure
    fields = start.form.fields
    free = [place for place, field in enumerate(fields) if not field.held]
    if len(values) < len(free):
        free = free[1:] if stated.chances[0] == 0 or family is Gamma else free[:1]
    ranges = [(fields[place].domain.low, fields[place].domain.high) for place in free]

    def match_at(point: Array) -> Match:
        moved = dict(
            zip(free, (float(unstretch(at, *each)) for at, each in zip(point, ranges, strict=True)), strict=True)
        )
        return Match(replace(start, values=tuple(moved.get(*pair) for pair in enumerate(start.values))), limits, stated)

    def distances(point: Array) -> Array:
        # Unlike chances, these still say which way to go from far out in a tail.
        return np.asarray(
            (stretch(match_at(point).distribution.quantile(chances), *ends) - stretch(values, *ends)) / spread
        )

    with np.errstate(all="ignore"):
        point = np.array([stretch(np.asarray(start.values[at]), *each) for at, each in zip(free, ranges, strict=True)])
        locates = [fields[at].name in ("mean", "loc", "mu") or (at == 1 and fields[0].name == "shape") for at in free]
        steps = np.maximum(1e-5 * np.where(locates, spread, 1.0), 8 * np.spacing(np.abs(point)))
        point = _least_squares(distances, point, steps)
        if not match_at(point).exact:
            point = _least_squares(lambda each: match_at(each).misses, point, steps)
        found = match_at(point)
        if not found.belief.valid or not np.isfinite(found.misses).all():
            raise failure
    arguments = tuple(float(node.value) for node in found.belief.form.convert(*map(data, found.belief.values)))
    return replace(found, belief=Belief(family, family.forms[0], arguments))


def best_match(
    candidates: Sequence[Belief], stated: Quantiles, limits: Bounds, check: Callable[[], None] = lambda: None
) -> Match:
    """The first that is exact, or else the closest. A later one must be clearly closer than an earlier one."""
    best: Match | None = None
    for candidate in candidates:
        check()
        with contextlib.suppress(InputError):
            found = match_family(candidate, stated, limits)
            if found.exact or (candidate is candidates[0] and len(stated.values) > 2 and found.within(_NEAR)):
                return found
            if best is None or found.misses @ found.misses < 0.9 * (best.misses @ best.misses):
                best = found
    if best is None:
        raise InputError("No family comes near these values. Try a wider range.")
    return best
