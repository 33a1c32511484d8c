"""One parameter's draws as they arrive, with statistics that cost little however long the chain has grown."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.draws import Points

MOST_DRAWS = 200_000
_FEWEST_DRAWS = 20


@dataclass(frozen=True, eq=False)
class Dependence:
    points: Points
    sd: float
    correlations: Array
    """By lag, from 0."""
    time: float
    """The number of draws that are worth one independent draw."""


def dependence(draws: Array) -> Dependence:
    """By Geyer's (1992) initial monotone sequence, bounded below as the engine's is."""
    count, offsets = len(draws), draws - draws[0]
    length = 1 << (2 * count - 1).bit_length()
    covariances = np.fft.irfft(np.abs(np.fft.rfft(offsets - offsets.mean(), length)) ** 2)[:count] / count
    if not covariances[0] > 0:
        return Dependence(Points(draws), 0.0, np.ones(count), count)
    correlations = covariances / covariances[0]
    pairs = np.minimum.accumulate(correlations[: count - 1 : 2] + correlations[1::2])
    time = max(2 * float(pairs[pairs > 0].sum()) - 1, 1 / math.log10(count))
    return Dependence(Points(draws), math.sqrt(covariances[0]), correlations, time)


class Tally:
    def __init__(self, centre: float) -> None:
        """Sums are taken about the centre, so that values near 1e9 keep their digits."""
        self.count, self._centre = 0, centre
        self._draws, self._sums = np.empty(MOST_DRAWS), np.zeros(MOST_DRAWS + 1)
        self._judged: tuple[int, Dependence | None] = 0, None

    @property
    def room(self) -> int:
        return MOST_DRAWS - self.count

    @property
    def draws(self) -> Array:
        return self._draws[: self.count]

    def add(self, draws: Array) -> None:
        first, self.count = self.count, self.count + len(draws)
        self._draws[first : self.count] = draws
        self._sums[first : self.count + 1] = np.cumsum(np.append(self._sums[first], draws - self._centre))

    def averages(self, counts: Array) -> Array:
        """Of the first so many draws."""
        return np.asarray(self._centre + self._sums[counts] / counts)

    @property
    def mean(self) -> float:
        return float(self.averages(np.array(self.count)))

    @property
    def dependence(self) -> Dependence | None:
        """Judged afresh only when the first two digits of the count change. None while there are too few draws."""
        used = self.count - self.count % 10 ** max(len(str(self.count)) - 2, 0)
        if used != self._judged[0] and used >= _FEWEST_DRAWS:
            self._judged = used, dependence(self._draws[:used])
        return self._judged[1]

    @property
    def effective_size(self) -> float | None:
        return self.count / self.dependence.time if self.dependence else None
