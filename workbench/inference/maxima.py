"""The maxima of a function of one number, found from its values alone, so kinks and jumps do no harm."""

from collections.abc import Callable

import numpy as np

from workbench.expressions.operations import Array

Curve = Callable[[Array], Array]

# The highest few maxima are always pursued, and many more if their knots come this close to the highest.
_FEW_MAXIMA, _MOST_MAXIMA, _CLOSE = 24, 400, 100.0
_CUTS = np.linspace(0, 1, 17)
_LADDER = 1.3 ** -np.arange(60.0)


def local_maxima(function: Curve, knots: Array, heights: Array, within: float = np.inf) -> tuple[Array, Array]:
    """The places and heights of the maxima that sorted knots bracket, the highest first.

    Only those whose knots come `within` this of the highest are pursued.
    """
    around = np.concatenate([[-np.inf], heights, [-np.inf]])
    tops = np.flatnonzero((heights > around[:-2]) & (heights >= around[2:]) & (heights >= heights.max() - within))
    tops = tops[np.argsort(-heights[tops])[:_MOST_MAXIMA]]
    tops = tops[(np.arange(len(tops)) < _FEW_MAXIMA) | (heights[tops] > heights.max() - _CLOSE)]
    places, best = knots[tops], heights[tops]
    low, high = knots[np.maximum(tops - 1, 0)], knots[np.minimum(tops + 1, len(knots) - 1)]
    active = np.flatnonzero(np.isfinite(best))
    for _ in range(24):
        if not len(active):
            break
        # The best point so far is always among the trials, so a needle once found is never lost.
        trials = np.sort(np.column_stack([low[active, None] + (high - low)[active, None] * _CUTS, places[active]]))
        found, rows = function(trials.ravel()).reshape(trials.shape), np.arange(len(active))
        top = found.argmax(axis=1)
        places[active], best[active] = trials[rows, top], found[rows, top]
        low[active] = np.where(trials < places[active, None], trials, trials[:, :1]).max(axis=1)
        high[active] = np.where(trials > places[active, None], trials, trials[:, -1:]).min(axis=1)
        with np.errstate(invalid="ignore"):
            uneven = best[active] - found.min(axis=1) > 1e-12 + 1e-15 * np.abs(best[active])
        active = active[uneven & ((high - low)[active] > 4 * np.spacing(np.abs(places[active])))]
    order = np.argsort(-best)
    return places[order], best[order]


def all_maxima(function: Curve, knots: Array) -> tuple[Array, Array]:
    """As `local_maxima`, with a second look around the highest, where a twin may hide between the same knots."""
    places, best = local_maxima(function, knots, function(knots))
    if not len(places):
        return places, best
    gap = np.diff(knots)[np.clip(np.searchsorted(knots, places[0]) + np.arange(-2, 2), 0, len(knots) - 2)].sum()
    around = np.unique(places[0] + gap * np.concatenate([-_LADDER, [0], _LADDER]))
    heights = function(around)
    # Only what stands clear of a valley counts, or rounding would pass for a mode.
    middle = int(np.searchsorted(around, places[0]))
    valleys = np.concatenate(
        [np.minimum.accumulate(heights[middle::-1])[:0:-1], np.minimum.accumulate(heights[middle:])]
    )
    rises = heights > valleys + 1e-3 + 1e-12 * np.abs(best[0])
    if not rises.any():
        return places, best
    others, tops = local_maxima(function, around, np.where(rises, heights, -np.inf))
    new = np.abs(others[:, None] - places).min(axis=1) > 1e-3 * np.abs(others - places[0])
    places, best = np.concatenate([places, others[new]]), np.concatenate([best, tops[new]])
    return places[np.argsort(-best)], np.sort(best)[::-1]


def single_top(
    function: Curve, knots: Array, heights: Array, width: float, value: Curve = lambda place: place
) -> float | None:
    """`value` at the one highest point, or None if there is a tie between points that are not close on this width."""
    if not heights.max() > -np.inf:
        return None
    places, best = local_maxima(function, knots, heights, within=2.0)
    level = best[0] - 1e-9 * (1 + abs(best[0]) / 1e3) if best[0] < np.inf else np.inf
    tied = value(np.concatenate([places[best >= level], knots[heights >= level]]))
    top = float(value(places[:1])[0])
    return top if np.isfinite(tied).all() and np.ptp(tied) <= 1e-2 * width else None
