"""What the Bayes factors share: sides, the refusal, and an integral in log space."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from workbench.errors import InputError
from workbench.expressions.operations import Array

# Of the coarser rule. The answer is the finer one's, whose error is about the square of this.
_TOLERANCE = 1e-7
_MOST_ROUNDS = 60
_MOST_PANELS = 4000


class NoBayesFactor(InputError):
    """None exists, for the reason that the message gives."""


def side_of(alternative: str, null: float = 0.0) -> tuple[float, float]:
    """The values that an alternative allows."""
    return {"two-sided": (-math.inf, math.inf), "greater": (null, math.inf), "less": (-math.inf, null)}[alternative]


def _clenshaw_curtis(order: int) -> tuple[Array, Array]:
    """Nodes and weights on (0, 1), from the integrals of the Chebyshev polynomials."""
    degrees = np.arange(order + 1)
    angles = np.pi * degrees / order
    integrals = [0.0 if degree % 2 else 1 / (1 - degree**2) for degree in degrees]
    return (1 - np.cos(angles)) / 2, np.linalg.solve(np.cos(np.outer(degrees, angles)), integrals)


_NODES, _FINE = _clenshaw_curtis(16)
_COARSE = _clenshaw_curtis(8)[1]


def log_integral(
    log_height: Callable[[Array], Array], low: float, high: float, features: Iterable[tuple[float, float]]
) -> float:
    """Between finite ends. `features` has the place and width of each bump that the integrand may have.

    Panels widen geometrically away from each feature, and are split until two rules agree. The rules include a panel's
    ends, so a narrow peak between the features, or against an end, is climbed from both sides.
    """
    cuts = [np.array([low, high])]
    for place, width in features:
        reach = max(high - place, place - low, width)
        steps = width * 3.0 ** np.arange(math.ceil(math.log(reach / width, 3)) + 1)
        cuts += [place - steps, np.array([place]), place + steps]
    edges = np.unique(np.concatenate(cuts).clip(low, high))
    starts, widths, settled = edges[:-1], np.diff(edges), -math.inf
    for _ in range(_MOST_ROUNDS):
        with np.errstate(all="ignore"):
            logs = log_height(starts[:, None] + widths[:, None] * _NODES) + np.log(widths)[:, None]
        if not math.isfinite(top := max(float(logs.max()), settled)):
            break
        heights, earlier = np.exp(logs - top), math.exp(settled - top)
        areas = heights @ _FINE
        total = earlier + areas.sum()
        # A huge logarithm has rounding noise that no splitting removes.
        rough = np.abs(areas - heights[:, ::2] @ _COARSE) > max(_TOLERANCE, 1e-14 * abs(top)) * total
        if not rough.any():
            return top + math.log(total)
        if rough.sum() > _MOST_PANELS:
            break
        kept = earlier + areas[~rough].sum()
        settled = top + math.log(kept) if kept else -math.inf
        starts = (starts[rough, None] + widths[rough, None] * np.arange(4) / 4).ravel()
        widths = np.repeat(widths[rough] / 4, 4)
    raise NoBayesFactor("These numbers are too extreme for it to be worked out accurately.")
