"""Round ticks, as many as there is room for, each with just enough digits."""

import math

from workbench.results.figures.marks import Extent
from workbench.results.wording import rounded

Ticks = tuple[tuple[float, str], ...]


def _tick_step(extent: Extent, pixels: float, upright: bool, whole_numbers: bool) -> float:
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
    if not extent[1] > extent[0]:
        return ()
    step = _tick_step(extent, pixels, upright, whole_numbers)
    counts = range(math.ceil(extent[0] / step - 1e-9), math.floor(extent[1] / step + 1e-9) + 1)
    return tuple((count * step, rounded(count * step, step)) for count in counts)


def placed_ticks(ticks: Ticks, extent: Extent, start: float, end: float) -> list[tuple[float, str]]:
    """Those within the extent, by their pixels on an axis from `start` to `end`."""
    shares = (((value - extent[0]) / (extent[1] - extent[0]), text) for value, text in ticks)
    return sorted((start + share * (end - start), text) for share, text in shares if -1e-6 <= share <= 1 + 1e-6)
