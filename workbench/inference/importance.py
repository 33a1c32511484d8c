"""What importance weights need. arviz-stats has the same and is the tests' reference, but it is slow to load."""

import math

import numpy as np
from scipy import special

from workbench.expressions.operations import Array

_SHORTEST_TAIL = 5


def _pareto_fit(excesses: Array) -> tuple[float, float]:
    """The shape and scale of a generalised Pareto for sorted values (Zhang and Stephens 2009)."""
    count = len(excesses)
    size, quartile = 30 + math.isqrt(count), excesses[int(count / 4 + 0.5) - 1]
    rates = 1 / excesses[-1] + (1 - np.sqrt(size / (np.arange(size) + 0.5))) / (3 * quartile)
    shapes = np.log1p(-np.outer(rates, excesses)).mean(axis=1)
    rate = rates @ special.softmax(count * (np.log(-rates / shapes) - shapes - 1))
    shape = np.log1p(-rate * excesses).mean()
    # Ten imagined values pull the shape towards a half.
    return float((count * shape + 5) / (count + 10)), float(-shape / rate)


def pareto_smoothed(log_weights: Array, efficiency: float) -> tuple[Array, float]:
    """The log weights with their tail smoothed, and its shape k (Vehtari, Simpson, Gelman, Yao and Gabry 2024).

    Where no tail can be fitted, they are unchanged and k is infinite. `efficiency` is the effective size per draw.
    """
    count = len(log_weights)
    length = max(_SHORTEST_TAIL, int(3 * math.sqrt(count / efficiency) if count * efficiency > 225 else count / 5))
    if length >= count or not np.isfinite(log_weights).all():
        return log_weights, math.inf
    smoothed = log_weights - log_weights.max()
    order = np.argsort(smoothed)[-length - 1 :]
    threshold, tail = smoothed[order[0]], smoothed[order[1:]]
    excesses = -np.exp(tail) * np.expm1(threshold - tail)
    if excesses[int(length / 4 + 0.5) - 1] <= excesses[0]:
        return log_weights, math.inf
    shape, scale = _pareto_fit(excesses)
    if not (math.isfinite(shape) and scale > 0):
        return log_weights, math.inf
    quantiles = scale * special.boxcox(length / (length - 0.5 - np.arange(length)), shape)
    smoothed[order[1:]] = np.minimum(np.log(np.exp(threshold) + quantiles), 0)
    return smoothed, shape


def _distance(ordered: Array, weights: Array) -> float:
    """The cumulative Jensen-Shannon distance between sorted draws and the same draws reweighted."""
    gaps, plain, weighted = np.diff(ordered), np.arange(1, len(ordered)) / len(ordered), weights.cumsum()[:-1]
    middle = (plain + weighted) / 2
    divergence = gaps @ (special.kl_div(plain, middle) + special.kl_div(weighted, middle))
    return math.sqrt(max(divergence, 0) / (2 * math.log(2) * (gaps @ middle)))


def power_sensitivity(values: Array, logs: Array, powers: tuple[float, ...]) -> float:
    """How fast the draws' distribution moves as a density with these logs is raised to powers near 1.

    It is the diagnostic of Kallioinen, Paananen, Bürkner and Vehtari (2023).
    """
    order = np.argsort(values)
    ordered, rates = values[order], []
    for power in powers:
        weights = special.softmax((power - 1) * logs[order])
        distance = max(_distance(ordered, weights), _distance(-ordered[::-1], weights[::-1]))
        rates.append(distance / abs(math.log2(power)))
    return float(np.mean(rates))
