"""A fitted prior, over what the user stated."""

import numpy as np

from workbench.distributions.matching import Match
from workbench.inference.marginals import marginal_of
from workbench.results.beliefs import share_text
from workbench.results.figures.curves import Shape, extent
from workbench.results.figures.marks import Area, Dots, Figure, Label, Line, Mark, bars, padded, segments
from workbench.results.wording import Naming


def stated_figure(match: Match, named: Naming) -> Figure:
    marginal, stated = marginal_of(match.distribution), match.stated
    ends = (*extent(marginal, 0.003), *(stated.values if stated else ()))
    x_range = padded(min(ends), max(ends))
    shape = Shape.of(marginal, x_range)
    top, caption = shape.top or 1.0, ""
    marks: dict[str, Mark] = {}
    if stated and stated.piled:
        edges = np.array(stated.values)
        heights = np.diff(stated.chances) / np.diff(edges)
        top, caption = max(top, heights.max()), "Bars: your chips. Curve: the fitted prior."
        marks["stated"] = Area(*bars(edges, heights), "likelihood", 0.3)
    elif stated:
        values = np.array(stated.values)
        marks["range"] = shape.shaded([(values[0], values[-1])], "prior", 0.22, top)
        marks["stated"] = Line(*segments(values, 0.0, values, 1.08 * top), "likelihood", "dashed", True)
        marks["values"] = Dots(values, np.zeros(len(values)), "data", 8)
        caption = "The chance between the lines, as you stated it" + " (and as fitted)" * (not match.exact)
        middles = values[1:] / 2 + values[:-1] / 2
        for number, (chance, miss) in enumerate(zip(np.diff(stated.chances), np.diff(match.misses), strict=True)):
            fitted = f" ({share_text(chance + miss)})" if abs(miss) > 0.005 * chance and not match.exact else ""
            marks[f"chance {number}"] = Label(
                middles[number], 1.02 * top, share_text(round(chance, 12)) + fitted, "data"
            )
    marks |= shape.marks("prior", "prior", 0.12, top)
    return Figure(marks, x_range, (-0.03 * top, 1.25 * top), named.axis, caption=caption)
