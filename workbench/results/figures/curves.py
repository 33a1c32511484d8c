"""A marginal distribution as marks."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.marginals import Interval, Marginal
from workbench.results.figures.marks import Area, Dots, Extent, Label, Line, Mark, bars, padded, segments
from workbench.results.wording import percent

_POINTS = 160
_MOST_BARS = 60


_extents: WeakKeyDictionary[Marginal, dict[float, Extent]] = WeakKeyDictionary()


def extent(marginal: Marginal, tail: float = 0.001) -> Extent:
    """Where nearly all of it lies. Heavy tails are cut short, or the peak would be a sliver."""
    known = _extents.setdefault(marginal, {})
    if tail not in known:
        low, lower, upper, high = marginal.quantile(np.array([tail, 0.1, 0.9, 1 - tail]))
        reach = 1.5 * (upper - lower) or math.inf
        values = [value for value, _ in marginal.atoms()]
        known[tail] = float(min([max(low, lower - reach), *values])), float(max([min(high, upper + reach), *values]))
    return known[tail]


def height_of(marginal: Marginal) -> str:
    return "chance" if marginal.discrete else "density"


def count_edges(x_range: Extent) -> Array:
    """The edges of bins that each hold the same number of whole values."""
    first, last = math.ceil(x_range[0]), math.floor(x_range[1])
    step = max(1, math.ceil((last - first + 1) / _MOST_BARS))
    return first - 0.5 + float(step) * np.arange(max(1, math.ceil((last - first + 1) / step)) + 1)


@dataclass(frozen=True, eq=False)
class Shape:
    """A density on a grid, or for a discrete quantity, the chance of each value in bins with these edges."""

    marginal: Marginal
    x: Array
    y: Array

    @classmethod
    def of(cls, marginal: Marginal, x_range: Extent) -> Shape:
        if marginal.discrete:
            edges = count_edges(x_range)
            return cls(marginal, edges, np.diff(marginal.cdf(edges)) / np.diff(edges))
        # A narrow peak in a wide view needs points of its own.
        low, high = extent(marginal)
        low, high = np.clip(padded(low, high, 0.12), *x_range)
        x = np.unique(np.concatenate([np.linspace(*x_range, _POINTS // 2), np.linspace(low, high, _POINTS)]))
        return cls(marginal, x, np.nan_to_num(marginal.density(x), posinf=1e300))

    @property
    def top(self) -> float:
        """The height that a plot should allow. A pole at a bound is cut off."""
        highest = float(self.y.max())
        width = self.marginal.width
        return highest if self.marginal.discrete or not width else min(highest, 2.5 / width)

    def marks(self, name: str, role: str, opacity: float, ceiling: float) -> dict[str, Mark]:
        y = np.minimum(self.y, 3 * ceiling)
        found: dict[str, Mark] = {}
        if self.marginal.discrete and opacity:
            found[f"{name} area"] = Area(*bars(self.x, y, 0.15), role, 2.5 * opacity)
        elif self.marginal.discrete:
            found[name] = Line(np.repeat(self.x, 2)[1:-1], np.repeat(y, 2), role)
        elif y.any():
            found = {f"{name} area": Area(self.x, y, role, opacity)} if opacity else {}
            found[name] = Line(self.x, y, role)
        if atoms := self.marginal.atoms():
            values, chances = np.array(atoms).T
            tops = 0.85 * ceiling * chances
            found[f"{name} spikes"] = Line(*segments(values, 0.0, values, tops), role, in_pairs=True)
            found[f"{name} spike tops"] = Dots(values, tops, role, 8)
            for number, (value, chance) in enumerate(atoms[:8] if len(atoms) > 1 or chances[0] < 1 else []):
                side = (1.2, 0.5) if role == "prior" else (-0.2, 0.5)
                found[f"{name} chance {number}"] = Label(value, tops[number], percent(chance), role, side)
        return found

    def shaded(self, region: list[Interval], role: str, opacity: float, ceiling: float) -> Area:
        outlines = []
        for low, high in np.clip(region, self.x[0], self.x[-1]):
            x = np.concatenate([[low], self.x[(self.x > low) & (self.x < high)], [high]])
            y = np.minimum(np.interp(x, self.x, self.y), 3 * ceiling)
            outlines.append([np.concatenate([[low], x, [high]]), np.concatenate([[0], y, [0]])])
        x, y = np.hstack(outlines)
        return Area(x, y, role, opacity)

    def label(self, text: str, role: str, side: int, ceiling: float, share: float = 0.7) -> Label:
        """Beside the curve where it has fallen to this share of its height, or above its top if `side` is 0."""
        x = self.x if len(self.x) == len(self.y) else (self.x[1:] + self.x[:-1]) / 2
        if not self.y.any() and self.marginal.atoms():
            value, chance = max(self.marginal.atoms(), key=lambda atom: atom[1])
            return Label(value, 0.85 * ceiling * chance * (share if side else 1.03), text, role, (0.5 - 0.6 * side, 1))
        return beside(x, np.minimum(self.y, 0.88 * ceiling), text, role, side, share)


def beside(x: Array, y: Array, text: str, role: str, side: int, share: float) -> Label:
    high = np.flatnonzero(y >= share * y.max())
    place = int(y.argmax()) if side == 0 else high[-1 if side > 0 else 0]
    return Label(float(x[place]), float(y[place]), text, role, (0.5 - 0.52 * side, 1.0), dodges=True)
