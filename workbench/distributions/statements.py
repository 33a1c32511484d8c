"""A belief in the user's own terms: a range, quantiles, chips in bins, or a best guess worth so many observations."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.distributions import Beta, Gamma, InverseGamma, LogNormal, Normal, StretchedBeta
from workbench.distributions.base import CORRELATION, FRACTION, POSITIVE, REAL, Distribution, Domain
from workbench.distributions.elicitation import Belief
from workbench.errors import InputError

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Quantiles:
    """The chance of lying below each value. The values rise."""

    values: tuple[float, ...]
    chances: tuple[float, ...]
    piled: bool = False
    """Whether they come from chips, and so make a histogram."""


def range_words(low: float, high: float) -> str:
    if math.isinf(low) or math.isinf(high):
        return f"above {low:.12g}" if math.isinf(high) else f"below {high:.12g}"
    return f"between {low:.12g} and {high:.12g}"


def _check_possible(values: Sequence[float], bounds: Bounds, ends: bool) -> None:
    for value in values:
        if not abs(value) < 1e150:
            raise InputError(f"{value:.12g} is too large to work with. Use larger units.")
        if not bounds[0] <= value <= bounds[1] or (value in bounds and not ends):
            raise InputError(f"This quantity lies {range_words(*bounds)}, so {value:.12g} cannot be used here.")


def _check_chance(chance: float) -> None:
    if not 0 < chance < 1:
        raise InputError("A chance must be above 0% and below 100%. To rule values out, give the prior a limit.")


def from_range(chance: float, low: float, high: float, bounds: Bounds) -> Quantiles:
    """The rest is shared by the two sides, unless one end is as far as the quantity can go."""
    _check_chance(chance)
    if not low < high:
        raise InputError("The range must run from a smaller value to a larger one.")
    _check_possible((low, high), bounds, ends=True)
    if (low, high) == bounds:
        raise InputError("That range holds every possible value, so it is certain. Give a narrower one.")
    below = 0.0 if low == bounds[0] else 1 - chance if high == bounds[1] else (1 - chance) / 2
    return Quantiles((low, high), (below, 1.0 if high == bounds[1] else below + chance))


def from_quantiles(pairs: Sequence[tuple[float, float]], bounds: Bounds) -> Quantiles:
    """Each pair is a chance and the value that it lies below, in any order."""
    if len(pairs) < 2:
        raise InputError("Give at least two values, each with its chance.")
    ordered = sorted(pairs)
    for chance, _ in ordered:
        _check_chance(chance)
    for (less, first), (more, second) in pairwise(ordered):
        if less == more:
            raise InputError(f"The chance {100 * less:.10g}% is given twice. Change or clear one of them.")
        if not first < second:
            raise InputError(
                f"A greater chance needs a greater value, but {100 * less:.10g}% goes with {first:.12g} "
                f"and {100 * more:.10g}% with {second:.12g}."
            )
    chances, values = zip(*ordered, strict=True)
    _check_possible(values, bounds, ends=False)
    return Quantiles(values, chances)


def from_chips(low: float, high: float, chips: Sequence[int], bounds: Bounds) -> Quantiles:
    edges, used = np.linspace(low, high, len(chips) + 1), np.flatnonzero(chips)
    if not (np.diff(edges) > 0).all():
        raise InputError("The bins must run from a smaller value to a larger one.")
    _check_possible((low, high), bounds, ends=True)
    if len(used) < 3:
        raise InputError("Place chips in at least three bins. If that is too wide, give the bins a narrower range.")
    kept, chances = slice(used[0], used[-1] + 2), np.cumsum([0, *chips]) / sum(chips)
    return Quantiles(tuple(edges[kept].tolist()), tuple(chances[kept].tolist()), piled=True)


@dataclass(frozen=True)
class Meaning:
    """What it is for a guess at some kind of quantity to be worth so many observations."""

    words: str
    counted: str
    domain: Domain
    family: type[Distribution]
    arguments: Callable[[float, float, float], tuple[float, float]]
    """From the guess, its worth and the spread of one observation."""

    def belief(self, guess: float, worth: float, spread: float, bounds: Bounds) -> Belief:
        _check_possible([guess], (max(self.domain.low, bounds[0]), min(self.domain.high, bounds[1])), ends=False)
        if not worth > 0:
            raise InputError("The guess must be worth more than 0. A fraction, such as 0.5, is allowed.")
        if not spread > 0:
            raise InputError("The sd of one observation must be above 0.")
        found = Belief(self.family, self.family.forms[0], self.arguments(guess, worth, spread))
        if not found.valid:
            raise InputError("These numbers are too extreme to make a prior from.")
        return found


MEANINGS = {
    "mean": Meaning("an average", "observations", REAL, Normal, lambda at, n, sd: (at, sd / math.sqrt(n))),
    "share": Meaning("a share of cases", "cases", FRACTION, Beta, lambda at, n, _: (at * n, (1 - at) * n)),
    "rate": Meaning("a rate of events", "units of exposure", POSITIVE, Gamma, lambda at, n, _: (at * n, n)),
    "waits": Meaning("a rate, from waiting times", "waiting times", POSITIVE, Gamma, lambda at, n, _: (n, n / at)),
    "variance": Meaning("a variance", "observations", POSITIVE, InverseGamma, lambda at, n, _: (n / 2, n * at / 2)),
    # The log of the sd of n normal values has a variance of about 1 / 2n.
    "sd": Meaning(
        "a spread (sd)", "observations", POSITIVE, LogNormal, lambda at, n, _: (math.log(at), (2 * n) ** -0.5)
    ),
    "correlation": Meaning(
        "a correlation", "pairs", CORRELATION, StretchedBeta, lambda at, n, _: ((1 + at) * n / 2, (1 - at) * n / 2)
    ),
}
