"""The numbers behind a figure: a row for each point, bar or interval that can be seen on it."""

import math
import re
from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.results.figures.marks import RANKS, Area, Cards, Dots, Extent, Figure, Grid, Label, Line, Tiles
from workbench.results.figures.paper import for_paper
from workbench.results.figures.ticks import Ticks

_SUITS = "spades", "hearts", "diamonds", "clubs"
_ONLY_FOR_THE_EYE = re.compile(
    r"interval area|now|now point|chosen|even|width|pulls|zero.*|question .*|.* spikes|.* key"
)
_WORDS = {"halves": "middle 50%", "raw": "own data alone", "raw intervals": "own data alone, interval"}


@dataclass(frozen=True)
class _Series:
    """What has no second end, or no height that means anything, has NaN there."""

    name: str
    x: Array
    y: Array
    x_end: Array
    y_end: Array
    rise: Array
    """Of a bar, above its own foot."""


def figure_numbers(figure: Figure) -> Grid:
    if grid := figure.numbers() if figure.numbers else figure.grid:
        return grid
    figure = for_paper(figure)
    for mark in figure.marks.values():
        if isinstance(mark, Cards):
            cards = (divmod(card, len(RANKS)) for card in mark.order)
            rows = ((str(at), f"{RANKS[rank]} of {_SUITS[suit]}") for at, (suit, rank) in enumerate(cards, 1))
            return Grid(("Place", "Card"), tuple(rows))
    series = [
        _series(_name(name, figure), mark, figure)
        for name, mark in figure.marks.items()
        if isinstance(mark, Line | Area | Dots | Tiles) and len(mark.x) and _says_something(name, mark, figure)
    ]
    if not series:
        return Grid(("Part",), ())
    x, y, x_end, y_end = map(np.concatenate, zip(*((s.x, s.y, s.x_end, s.y_end) for s in series), strict=True))
    rise = np.concatenate([each.rise for each in series])
    if "x" in figure.logarithmic:
        x, x_end = _powers(x), _powers(x_end)
    if "y" in figure.logarithmic:
        y, y_end = _powers(y), _powers(y_end)
    across, up = figure.x_label or "across", figure.y_label or figure.height or "value"
    columns = [("Part", [each.name for each in series for _ in each.x])]
    numbers = []
    if _has_names(figure, "x"):
        columns.append((across, _nearest(figure.x_ticks, x)))
    else:
        numbers += [(across, x), (f"{across}, other end", x_end)]
    if _has_names(figure, "y"):
        columns.append(("Row", _nearest(figure.y_ticks, y - np.nan_to_num(rise) / 2)))
    if figure.y_label or not _has_names(figure, "y"):
        numbers += [(up, y), (f"{up}, other end", y_end)]
    else:
        numbers.append(("relative height", rise))
    names = len(columns)
    for heading, values in numbers:
        if np.isfinite(values).any():
            columns.append((heading, [f"{each + 0.0:.10g}" if math.isfinite(each) else "" for each in values.tolist()]))
    headers, cells = zip(*columns, strict=True)
    return Grid(headers, tuple(zip(*cells, strict=True)), names)


def _powers(logarithms: Array) -> Array:
    with np.errstate(over="ignore"):
        return 10.0**logarithms


def _has_names(figure: Figure, axis: str) -> bool:
    """Whether places on this axis stand for names, and not for amounts."""
    ticks = figure.x_ticks if axis == "x" else figure.y_ticks
    return axis not in figure.logarithmic and any(text != f"{place:g}" for place, text in ticks)


def _says_something(name: str, mark: Line | Area | Dots | Tiles, figure: Figure) -> bool:
    is_under_a_curve = name.endswith(" area") and name.removesuffix(" area") in figure.marks
    is_guide = (mark.role == "faint" and not isinstance(mark, Tiles)) or (isinstance(mark, Area) and len(mark.x) == 2)
    return not (is_under_a_curve or is_guide or _ONLY_FOR_THE_EYE.fullmatch(name))


def _name(name: str, figure: Figure) -> str:
    stem = name.removesuffix(" area").removesuffix(" spike tops")
    single = ", single value" * name.endswith(" spike tops")
    if isinstance(label := figure.marks.get(f"{stem} label"), Label) and label.text:
        return label.text.removeprefix("| ") + single
    if numbered := re.fullmatch(r"(\D+) (\d+)", stem):
        words, place = numbered[1], int(numbered[2])
        if isinstance(label := figure.marks.get(f"label {place}"), Label):
            stem = f"{words}, {label.text}"
        elif figure.y_ticks or not {f"{words} {place + step}" for step in (-1, 1)} & figure.marks.keys():
            stem = words
    stem = re.sub(r"(?<= )\d+\b", lambda found: str(int(found[0]) + 1), stem) if "," not in stem else stem
    stem = _WORDS.get(stem, stem)
    return stem[:1].upper() + stem[1:] + single


def _series(name: str, mark: Line | Area | Dots | Tiles, figure: Figure) -> _Series:
    x, y = np.asarray(mark.x, float), np.asarray(mark.y, float)
    is_area, half = isinstance(mark, Area), len(x) // 2
    if isinstance(mark, Line) and mark.in_pairs:
        return _spans(name, x[::2], y[::2], x[1::2], y[1::2], figure)
    # A band runs out along one edge and back along the other.
    if is_area and half and np.array_equal(x[:half], x[half : 2 * half][::-1]):
        edges = np.sort([y[:half], y[half : 2 * half][::-1]], axis=0)
        return _spans(name, x[:half], edges[0], x[:half], edges[1], figure)
    if is_area and len(x) % 4 == 0 and np.array_equal(x[::2], x[1::2]):
        x, y = _middles(x[::4], x[2::4]), y[1::4]
    elif isinstance(mark, Line) and len(x) > 2 and _is_stepped(x, y):
        x, y = _middles(x[::2], x[1::2]), y[::2]
    # A curve is flattened where it runs off the plot, so its numbers there would be wrong.
    seen = _within(x, figure.x_range) & _within(y, figure.y_range)
    x, y, nothing = x[seen], y[seen], np.full(seen.sum(), np.nan)
    # Under a density, dots and flat priors stand at any convenient height.
    is_placed = bool(figure.height) and (isinstance(mark, Dots) or (isinstance(mark, Line) and len(mark.x) == 2))
    return _Series(
        name, x, nothing if is_placed else y, nothing, nothing, y - mark.level if isinstance(mark, Area) else nothing
    )


def _is_stepped(x: Array, y: Array) -> bool:
    return np.array_equal(y[::2], y[1::2]) and np.array_equal(x[1:-1:2], x[2::2]) and bool(np.all(x[1::2] > x[::2]))


def _middles(left: Array, right: Array) -> Array:
    middles = (left + right) / 2
    return np.where(np.abs(middles) < 1e-9 * (right - left), 0.0, middles)


def _spans(name: str, x: Array, y: Array, x_end: Array, y_end: Array, figure: Figure) -> _Series:
    def ends(first: Array, second: Array, extent: Extent) -> tuple[Array, Array]:
        """An end that reaches the edge of the plot may have been cut there."""
        inside = [np.where((extent[0] < each) & (each < extent[1]), each, np.nan) for each in (first, second)]
        return np.where(first == second, first, inside[0]), np.where(first == second, np.nan, inside[1])

    (x, x_end), (y, y_end) = ends(x, x_end, figure.x_range), ends(y, y_end, figure.y_range)
    if figure.height:
        y = y_end = np.full(len(x), np.nan)
    return _Series(name, x, y, x_end, y_end, np.full(len(x), np.nan))


def _within(values: Array, extent: Extent) -> Array:
    return (extent[0] <= values) & (values <= extent[1])


def _nearest(ticks: Ticks, values: Array) -> list[str]:
    places, texts = zip(*ticks, strict=True)
    away = np.nan_to_num(np.abs(values[:, None] - np.array(places)), nan=np.inf)
    return [texts[at] if gap <= 0.5 else "" for at, gap in zip(away.argmin(axis=1), away.min(axis=1), strict=True)]
