"""A figure in words, for those who cannot see it. Every number is read from the marks that are drawn."""

from collections.abc import Iterator

import numpy as np

from workbench.expressions.operations import Array
from workbench.phrases import counted, listed
from workbench.results.figures.marks import RANKS, Area, Cards, Dots, Figure, Label, Line
from workbench.results.figures.paper import for_paper
from workbench.results.wording import rounded

_MOST = 12
_SUITS = "spades", "hearts", "diamonds", "clubs"
# The marks that matter even where they carry no label.
_NAMES = {
    "posterior": "Posterior",
    "draws": "Draws",
    "data": "Data",
    "trace": "Draws",
    "average": "Average",
    "here": "Present point",
    "curve": "Curve",
    "width": "Width",
    "expected loss": "Expected loss",
    "divergences": "Divergences",
}


def description(figure: Figure) -> str:
    if figure.message:
        return figure.message
    figure = for_paper(figure)
    if grid := figure.grid:
        parts = [f"A table of {counted(len(grid.rows), 'row')}, with {listed(filter(None, grid.headers), _MOST)}"]
    else:
        parts = list(_Reading(figure).sentences())
    said = (figure.title, *parts, figure.caption.replace("\n", ". ").replace(" · ", ", "))
    return " ".join(each if each[-1] in ".…?" else f"{each}." for each in said if each)


class _Reading:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.unread = {name: mark.text for name, mark in figure.marks.items() if isinstance(mark, Label) and mark.text}
        is_scale = all(text == f"{height:g}" for height, text in figure.y_ticks)
        self.has_rows = not figure.y_label and not is_scale

    def sentences(self) -> Iterator[str]:
        figure = self.figure
        if figure.x_label:
            against = f"{figure.y_label} against " if figure.y_label else ""
            ends = "" if figure.x_ticks or self._cards() else f", from {self._span(np.array(figure.x_range), 'x')}"
            yield f"A plot of {against}{figure.x_label}{ends}"
        for cards in self._cards():
            names = (f"{RANKS[card % 13]} of {_SUITS[card // 13]}" for card in cards.order)
            yield f"The cards, in order: {listed(names, _MOST)}"
        yield from self._interval()
        yield from self._rows()
        # From the front, where the main curve is.
        yield from [said for name in reversed(list(figure.marks)) if (said := self._mark(name))][:_MOST]
        if self.unread:
            yield f"Labels: {'; '.join(list(dict.fromkeys(self.unread.values()))[:_MOST])}"

    def _cards(self) -> list[Cards]:
        return [mark for mark in self.figure.marks.values() if isinstance(mark, Cards)]

    def _number(self, value: float, axis: str) -> str:
        figure = self.figure
        (low, high), ticks = (figure.x_range, figure.x_ticks) if axis == "x" else (figure.y_range, figure.y_ticks)
        if axis == "y" and not low <= value <= high:
            return "a value above the plot" if value > high else "a value below the plot"
        if axis in figure.logarithmic:
            value = 10 ** min(value, 300)
            return rounded(value, value / 10)
        if ticks:
            return min(ticks, key=lambda tick: abs(tick[0] - value))[1]
        return rounded(value, max((high - low) / 50, float(axis == "x" and figure.whole_numbers)))

    def _span(self, values: Array, axis: str) -> str:
        return " to ".join(dict.fromkeys(self._number(float(end), axis) for end in (values.min(), values.max())))

    def _interval(self) -> Iterator[str]:
        shaded, bar = self.figure.marks.get("interval area"), self.figure.marks.get("interval")
        if isinstance(bar, Line) and (level := self.unread.pop("interval level", "")):
            pieces = (
                " to ".join(self.unread.pop(f"end {piece} {side}", "beyond the plot") for side in (0, 1))
                for piece in range(min(len(bar.x) // 2, 3))
            )
            yield f"The {level} interval runs from {' and from '.join(pieces)}" + ", among others" * (len(bar.x) > 6)
        elif isinstance(shaded, Area) and len(shaded.x):
            yield f"The shading runs from {self._span(shaded.x, 'x')}"

    def _rows(self) -> Iterator[str]:
        """Of a plot with a level bar, and perhaps a dot on it, for each name on the vertical axis."""
        figure = self.figure
        if not self.has_rows:
            return
        yield f"It has {counted(len(figure.y_ticks), 'row')}"
        bars, dots = (
            [
                mark
                for name, mark in figure.marks.items()
                if name.startswith(stem) and isinstance(mark, Line | Dots) and len(mark.x) == len(mark.y)
            ]
            for stem in ("interval", "median")
        )
        for height, name in figure.y_ticks[:_MOST]:
            found = [
                f"{words} {self._span(x, 'x')}"
                for words, marks in (("median", dots), ("interval", bars))
                for mark in marks
                if len(x := mark.x[(abs(mark.y - height) < 0.01) & np.isfinite(mark.x)])
            ]
            yield ": ".join(filter(None, [name, ", ".join(found)]))

    def _mark(self, name: str) -> str:
        figure, mark = self.figure, self.figure.marks[name]
        stem = name.removesuffix(" area").removesuffix(" spike tops")
        if not isinstance(mark, Line | Area | Dots) or (name.endswith(" area") and stem in figure.marks):
            return ""
        label = next((each for each in (f"{stem} label", f"{stem} name") if each in figure.marks), "")
        title = getattr(figure.marks.get(label), "text", "") or _NAMES.get(stem, _NAMES.get(stem.rstrip(" 0123456789")))
        seen = np.isfinite(mark.y) & (figure.x_range[0] <= mark.x) & (mark.x <= figure.x_range[1])
        if not title or not seen.any() or not (shape := self._shape(mark, mark.x[seen], mark.y[seen])):
            return ""
        self.unread.pop(label, None)
        if title.isdigit():
            title = f"Chain {title}"
        elif not label and (number := stem.rpartition(" ")[2]).isdigit() and f"{stem.split()[0]} 1" in figure.marks:
            title = f"{title} {int(number) + 1}"
        return f"{title}: {shape}"

    def _shape(self, mark: Line | Area | Dots, x: Array, y: Array) -> str:
        figure = self.figure
        has_heights = bool(figure.y_label) or (figure.y_label is not None and not figure.y_ticks)
        if isinstance(mark, Dots):
            up = f" across and {self._span(y, 'y')} up" * has_heights
            return f"{len(x):,} points, " * (len(x) > 1) + f"at {self._span(x, 'x')}{up}"
        if x.min() == x.max():
            return f"at {self._span(x, 'x')}"
        if isinstance(mark, Line) and (mark.in_pairs or mark.arrow):
            return ""
        if has_heights and isinstance(mark, Line):
            if y.min() == y.max():
                return f"level at {self._span(y, 'y')}"
            first, last = self._number(y[0], "y"), self._number(y[-1], "y")
            return f"starts at {first}, ends at {last}, and ranges from {self._span(y, 'y')}"
        is_curve = not has_heights and not self.has_rows and len(x) > 2 and (np.diff(x) >= 0).all()
        return self._peak(x, y) if is_curve else ""

    def _peak(self, x: Array, y: Array) -> str:
        top = np.flatnonzero(y >= y.max() - 1e-9 * abs(y.max()))
        if len(top) == len(y):
            return "level"
        low, high = self.figure.x_range
        if np.ptp(x[top]) > max((high - low) / 20, self.figure.whole_numbers):
            return f"highest within {self._span(x[top], 'x')}"
        if x[top[0]] == low or x[top[-1]] == high:
            return f"highest at the {'left' if x[top[0]] == low else 'right'} edge of the plot"
        return f"highest near {self._number(float(x[top].mean()), 'x')}"
