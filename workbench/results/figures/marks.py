"""What a figure is made of. Each mark has a role, such as `prior`, which the theme gives a colour."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from workbench.expressions.operations import Array

Extent = tuple[float, float]
Pattern = Literal["long", "dots", "dash dot", "short", "dash dot dot", "long short"]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
_MOST_DWARFED = 20


@dataclass(frozen=True, eq=False)
class Line:
    x: Array
    y: Array
    role: str
    style: Literal["curve", "dashed", "dotted", "hair", "thin", "bar"] | Pattern = "curve"
    in_pairs: bool = False
    """Whether the points make separate segments, two by two."""
    arrow: bool = False
    """Whether its last point has an arrowhead."""


@dataclass(frozen=True, eq=False)
class Area:
    """The region between an outline and a level."""

    x: Array
    y: Array
    role: str
    opacity: float
    level: float = 0.0


@dataclass(frozen=True, eq=False)
class Dots:
    x: Array
    y: Array
    role: str
    size: float = 6.0
    opacity: float = 1.0
    hollow: bool = False


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    role: str
    anchor: tuple[float, float] = (0.5, 1.0)
    """The point of the text that sits at (x, y): (0, 0) is its top left and (1, 1) its bottom right."""
    swatch: Pattern | None = None
    """A piece of line to show before the text."""
    dodges: bool = False
    """Whether it may move a little, to keep clear of curves and handles."""


@dataclass(frozen=True, eq=False)
class Tiles:
    """Boxes that each nearly fill one unit of the plot, however large that is."""

    x: Array
    y: Array
    role: str
    opacity: float = 1.0
    is_round: bool = False


RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")


@dataclass(frozen=True)
class Cards:
    """Playing cards in rows, which fill the plot. They count from 0 through spades, hearts, diamonds and clubs."""

    order: tuple[int, ...]
    columns: int
    marked: tuple[int, ...]
    role: str
    """Of the outline around the marked places."""


Mark = Tiles | Cards | Line | Area | Dots | Label


@dataclass(frozen=True)
class Grid:
    """A table of text, whose first column names its rows."""

    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    names: int = 1
    """How many of the first columns hold names."""


@dataclass(frozen=True, eq=False)
class Figure:
    marks: Mapping[str, Mark] = field(default_factory=dict)
    """By name, from the back to the front."""
    x_range: Extent = (0.0, 1.0)
    y_range: Extent = (0.0, 1.0)
    x_label: str = ""
    y_label: str | None = None
    """None for no vertical axis."""
    y_ticks: tuple[tuple[float, str], ...] = ()
    caption: str = ""
    message: str = ""
    """What to say in place of the plot."""
    handles: tuple[tuple[float, float], ...] = ()
    """Where the prior can be dragged."""
    whole_numbers: bool = False
    x_ticks: tuple[tuple[float, str], ...] = ()
    grid: Grid | None = None
    """A table in place of the marks."""
    locked: bool = False
    """Whether the next figure is to keep these axes for as long as its curves can be seen on them."""
    x_axis: bool = True
    title: str = ""
    height: str = ""
    """What a curve's height is, where no vertical axis says so."""
    logarithmic: str = ""
    """The axes, `x` and `y`, along which the marks hold logarithms to base 10."""
    numbers: Callable[[], Grid | None] | None = None
    """The numbers behind a figure whose marks are not placed by them."""
    key: str = ""
    """What the user's edits know this plot by."""
    unedited: Figure | None = None
    """The figure without those edits, if there are any."""
    fixed: str = ""
    """The axes, `x` and `y`, whose ranges a figure that is drawn after this one must take as they are."""


def segments(x0: Array, y0: Array | float, x1: Array, y1: Array | float) -> tuple[Array, Array]:
    """The points of a line that is drawn in pairs."""
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    return np.column_stack([x0, x1]).ravel(), np.column_stack([y0, y1]).ravel()


def bars(edges: Array, heights: Array, gap: float = 0.1) -> tuple[Array, Array]:
    """The outline of a histogram, with this share of each bin left empty."""
    inset = np.diff(edges) * gap / 2
    x = np.column_stack([edges[:-1] + inset] * 2 + [edges[1:] - inset] * 2).ravel()
    return x, np.outer(heights, [0, 1, 1, 0]).ravel()


def padded(low: float, high: float, share: float = 0.05) -> Extent:
    low, high = max(float(low), -1e300), min(float(high), 1e300)
    room = (high - low) * share if high - low > 1e-14 * abs(low) else 0.1 * abs(low) or 1.0
    return low - room, high + room


def _locked(wanted: Extent, earlier: Extent, fits: bool, headroom: float) -> Extent:
    """It gives way only where a curve would run off the plot, or shrink to nothing on it."""
    span = wanted[1] - wanted[0]
    top = wanted[1] + headroom * span if wanted[1] > earlier[1] else earlier[1]
    low, high = earlier if fits else (min(earlier[0], wanted[0]), top)
    return (low, high) if high - low < _MOST_DWARFED * span else wanted


def fixed_span(figure: Figure | None) -> Extent | None:
    """The horizontal range, if the user has set it."""
    return figure.x_range if figure and "x" in figure.fixed else None


def steady(wanted: Extent, figure: Figure | None, axis: Literal["x", "y"], held: bool) -> Extent:
    """Axes hold still during a drag, and afterwards move only if the old range no longer suits."""
    if figure is None:
        return wanted
    earlier = figure.x_range if axis == "x" else figure.y_range
    if axis in figure.fixed:
        return earlier
    slack = 0.04 * (wanted[1] - wanted[0])
    fits = earlier[0] <= wanted[0] + slack and wanted[1] - slack <= earlier[1]
    if figure.locked and not held:
        return _locked(wanted, earlier, fits, 0.25 * (axis == "y"))
    return earlier if held or (fits and earlier[1] - earlier[0] < 1.4 * (wanted[1] - wanted[0])) else wanted
