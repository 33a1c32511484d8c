"""Orders of a deck, weighted by the sum over positions n of rank(n) * base^n: exact answers, and a Metropolis chain."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job

IN_A_SUIT = 13
MOST_LISTED = 6
# About 15 times as many steps as a position of a full deck takes to forget its card.
_BLOCK = 512
_LEAST_BATCHES, _MOST_BATCHES = 16, 64


@dataclass(frozen=True, eq=False)
class Deck:
    size: int
    base: float

    @cached_property
    def ranks(self) -> Array:
        return np.arange(self.size) % IN_A_SUIT + 1

    @cached_property
    def shares(self) -> Array:
        """base^n over its sum. A weight is then an average of ranks, from 1 to 13, whatever the base."""
        logs = np.arange(self.size) * math.log(self.base)
        powers = np.exp(logs - logs.max())
        return np.asarray(powers / powers.sum())

    def chances(self, rank: int) -> Array:
        """Of this rank at each position: its share of the deck, times its orders' mean weight over that of all."""
        others = (self.ranks.sum() - rank) / (self.size - 1)
        weights = rank * self.shares + others * (1 - self.shares)
        return np.asarray(np.mean(self.ranks == rank) * weights / self.ranks.mean())

    @cached_property
    def mean_ranks(self) -> Array:
        mean = self.ranks.mean()
        return np.asarray(mean + self.ranks.var() / mean * (self.size * self.shares - 1) / (self.size - 1))

    @cached_property
    def listing(self) -> tuple[list[tuple[int, ...]], Array]:
        """Every order of a small deck with its probability, the most probable first."""
        orders = list(permutations(range(self.size)))
        weights = self.ranks[np.array(orders)] @ self.shares
        ranking = np.argsort(-weights, kind="stable")
        return [orders[place] for place in ranking], weights[ranking] / weights.sum()


@dataclass(frozen=True)
class Proposal:
    places: tuple[int, int]
    cards: tuple[int, int]
    """Those that stood at the places before it."""
    ratio: float
    uniform: float
    accepted: bool


class SwapChain:
    """It tallies the rank at each position, and then how often each rank comes last."""

    def __init__(self, deck: Deck, seed: int) -> None:
        self.deck, self._random = deck, np.random.default_rng(seed)
        self.order: list[int] = self._random.permutation(deck.size).tolist()
        self.steps = self.accepted = 0
        self.last: Proposal | None = None
        self.visits = Counter[tuple[int, ...]]()
        """Kept only for a deck that is small enough to list."""
        self._ranks: list[int] = deck.ranks.tolist()
        # A position's total is its present rank times the steps, plus this. So a step touches only two totals.
        self._corrections = [0] * deck.size
        self._lasts = [0] * max(self._ranks)
        self._batch, self._batch_ends = _BLOCK, [self._totals()]
        self._draw_block()

    def _draw_block(self) -> None:
        size = self.deck.size
        first = self._random.integers(size, size=_BLOCK)
        second = (first + self._random.integers(1, size, size=_BLOCK)) % size
        self._moves = list(zip(first.tolist(), second.tolist(), self._random.random(_BLOCK).tolist(), strict=True))
        # Summed afresh, so that rounding cannot build up.
        self._weight = float(self.deck.ranks[self.order] @ self.deck.shares)

    def _totals(self) -> Array:
        return np.concatenate([self.deck.ranks[self.order] * self.steps + self._corrections, self._lasts])

    def advance(self, steps: int, job: Job) -> None:
        end = self.steps + steps
        while self.steps < end:
            job.check()
            done = self.steps % _BLOCK
            self._take(self._moves[done : done + end - self.steps])
            if self.steps % _BLOCK == 0:
                self._draw_block()
            if self.steps % self._batch == 0:
                self._batch_ends.append(self._totals())
                if len(self._batch_ends) > _MOST_BATCHES:
                    self._batch, self._batch_ends = 2 * self._batch, self._batch_ends[::2]

    def _take(self, moves: list[tuple[int, int, float]]) -> None:
        order, ranks, shares, weight = self.order, self._ranks, self.deck.shares.tolist(), self._weight
        corrections, lasts, listed = self._corrections, self._lasts, self.deck.size <= MOST_LISTED
        for step, (first, second, uniform) in enumerate(moves, self.steps):
            one, other = order[first], order[second]
            gain = ranks[other] - ranks[one]
            proposed = weight + gain * (shares[first] - shares[second])
            ratio = proposed / weight
            if uniform < ratio:
                order[first], order[second], weight = other, one, proposed
                corrections[first] -= gain * step
                corrections[second] += gain * step
                self.accepted += 1
            lasts[ranks[order[-1]] - 1] += 1
            if listed:
                self.visits[tuple(order)] += 1
        self.steps, self._weight = self.steps + len(moves), weight
        self.last = Proposal((first, second), (one, other), ratio, uniform, uniform < ratio)

    def averages(self) -> list[Array]:
        """The mean rank at each position, and the share of steps with each rank last."""
        return np.split(self._totals() / max(self.steps, 1), [self.deck.size])

    def errors(self) -> list[Array] | None:
        """Their Monte Carlo errors by batch means, once there are enough batches."""
        if len(self._batch_ends) <= _LEAST_BATCHES:
            return None
        means = np.diff(self._batch_ends, axis=0) / self._batch
        return np.split(means.std(axis=0, ddof=1) * math.sqrt(self._batch / self.steps), [self.deck.size])
