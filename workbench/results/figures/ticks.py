"""Round ticks, as many as there is room for, each with just enough digits."""

import math

from workbench.results.figures.marks import Extent
from workbench.results.wording import rounded

Ticks = tuple[tuple[float, str], ...]


def tick_step(extent: Extent, pixels: float, upright: bool, whole_numbers: bool) -> float:
    low, high = extent
    letters = max(len(rounded(end, (high - low) / 5)) for end in extent)
    room = 34 if upright else 14 + 7 * letters
    least = max((high - low) * room / pixels, (high - low) / 12, 1.0 if whole_numbers else 0.0)
    power = 10.0 ** math.floor(math.log10(least))
    steps = [step * power for step in (1, 2, 5, 10)]
    wanted = next(place for place, step in enumerate(steps) if step >= least)
    # One tick alone gives no scale.
    lonely = math.floor(high / steps[wanted]) <= math.ceil(low / steps[wanted])
    return steps[wanted - (lonely and wanted > 0)]


def round_ticks(extent: Extent, pixels: float, upright: bool, whole_numbers: bool = False) -> Ticks:
    step = tick_step(extent, pixels, upright, whole_numbers)
    counts = range(math.ceil(extent[0] / step - 1e-9), math.floor(extent[1] / step + 1e-9) + 1)
    return tuple((count * step, rounded(count * step, step)) for count in counts)
