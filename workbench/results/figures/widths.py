"""A Bayes factor against the width of its prior. Both axes hold logarithms to base 10."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from workbench.errors import InputError
from workbench.expressions.operations import Array
from workbench.results.bayes_factor import STRENGTHS, BayesFactor, power_of_ten, ratio_text
from workbench.results.figures.marks import Area, Dots, Extent, Figure, Label, Line, Mark, padded, steady

_POINTS = 15
_TEN = math.log(10)


@lru_cache(maxsize=8)
def _curve(factor: BayesFactor) -> tuple[Array, Array]:
    """From a thirtieth of the chosen width to ten times it. The curve is smooth, so a few integrals fix all of it."""
    assert factor.width and factor.at_width
    high = math.log10(min(10 * factor.width, factor.widest))
    ends = (high - 2.5, high)
    at_width = np.vectorize(factor.at_width)
    fitted = np.polynomial.Chebyshev.interpolate(lambda x: at_width(10**x) / _TEN, _POINTS - 1, ends)
    return (x := np.linspace(*ends, 120)), fitted(x)


def _power_text(power: float) -> str:
    size = f"{10 ** abs(power):,.0f}" if abs(power) < 5 else power_of_ten(round(abs(power)))
    return size if power >= 0 else f"1/{size}"


def _factor_ticks(low: float, high: float) -> tuple[tuple[float, str], ...]:
    if high - low < 4.5 and max(high, -low) < 5:
        sizes = [math.log10(digit) + power for power in range(5) for digit in (1, 3)]
        powers = sorted({sign * size + 0.0 for size in sizes for sign in (1, -1)})
    else:
        step = next(
            digit * 10**power for power in range(400) for digit in (1, 2, 5) if digit * 10**power * 7 > high - low
        )
        powers = [float(step * each) for each in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return tuple((power, _power_text(power)) for power in powers if low <= power <= high)


def _bands(x_range: Extent, y_range: Extent) -> dict[str, Mark]:
    """Darker for stronger evidence, and named where there is room."""
    marks: dict[str, Mark] = {}
    edges = [*(math.log10(least) for least, _ in reversed(STRENGTHS)), math.inf]
    for sign, role in ((1, "posterior"), (-1, "likelihood")):
        for depth, (band, (_, words)) in enumerate(zip(pairwise(edges), reversed(STRENGTHS), strict=True)):
            low, high = sorted(np.clip(sign * np.array(band), *y_range).tolist())
            if high > low:
                marks[f"{role} {words}"] = Area(np.array(x_range), np.full(2, high), role, 0.05 + 0.04 * depth, low)
            if high - low > 0.07 * (y_range[1] - y_range[0]):
                marks[f"{role} {words} label"] = Label(x_range[1], (low + high) / 2, words, "likelihood", (1.0, 0.5))
    return marks


def width_figure(factor: BayesFactor, earlier: Figure | None, held: bool) -> Figure:
    assert factor.width and factor.log_value is not None
    try:
        x, y = _curve(factor)
    except InputError as error:
        return Figure(message=f"The Bayes factor cannot be drawn for other widths. {error}")
    # There is room on the right for the bands' names, and above and below for what each side means.
    x_range = steady((x[0], x[-1] + 0.45), earlier, "x", held)
    y_range = steady(padded(min(y.min(), -0.6), max(y.max(), 0.6), 0.2), earlier, "y", held)
    chosen, value = math.log10(factor.width), factor.log_value / _TEN
    size = ratio_text(abs(factor.log_value))
    marks: dict[str, Mark] = {
        **_bands(x_range, y_range),
        "even": Line(np.array(x_range), np.zeros(2), "likelihood", "hair"),
        "width": Line(np.full(2, chosen), np.array([0.0, value]), "prior", "dashed"),
        "curve": Line(x, y, "posterior"),
        "chosen": Dots(np.array([chosen]), np.array([value]), "prior", 11),
        "value": Label(chosen, value, size if value >= 0 else f"1/{size}", "prior", (0.5, 1.2 if value >= 0 else -0.2)),
        "for": Label(x_range[0], y_range[1], f"↑ {factor.alternative}", "posterior", (0.0, 0.0)),
        "against": Label(x_range[0], y_range[0], f"↓ {factor.null}", "likelihood", (0.0, 1.0)),
    }
    powers = range(math.floor(x_range[0]), math.ceil(x_range[1]))
    widths = (digit * 10.0**power for power in powers for digit in (1, 2, 5))
    x_ticks = tuple((math.log10(each), f"{each:g}") for each in widths if x[0] <= math.log10(each) <= x[-1] + 1e-9)
    caption = "The dot is your prior. Where the curve stays in one band, the width hardly matters."
    label = factor.width_label or "width of the prior"
    return Figure(
        marks,
        x_range,
        y_range,
        label,
        "Bayes factor",
        _factor_ticks(*y_range),
        caption,
        x_ticks=x_ticks,
        logarithmic="xy",
    )
