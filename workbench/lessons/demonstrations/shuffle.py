"""Metropolis on the orders of a deck of cards, beside the exact answers."""

import math
from functools import cached_property
from typing import Self

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.shuffle import IN_A_SUIT, MOST_LISTED, Deck, SwapChain
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.results.figures.marks import RANKS, Cards, Dots, Figure, Grid, Label, Line, Mark, segments
from workbench.results.wording import rounded

_SUITS = "♠♥♦♣"
_DECKS = {"52": "52 cards", "13": "13 cards", "6": "6 cards"}
_VIEWS = {"ranks": "Average rank by position", "last": "The last card", "cards": "Only the cards"}
_LISTINGS = {"orders": "All 720 orders, plotted", "list": "All 720 orders, listed"}
_SEED = 1


def _name(card: int) -> str:
    return RANKS[card % IN_A_SUIT] + _SUITS[card // IN_A_SUIT]


class Shuffle(Demonstration):
    name = "shuffle"
    title = "The weighted shuffle"
    help_page = "shuffle"
    looks = ("show",)
    uses_model = False
    speeds = (1, 3, 10, 30, 300, 3000, 30_000)
    long_run = 500_000

    def begin(self, job: Job) -> None:
        size = int(self.pick("deck", "Deck", _DECKS, "A small deck has few enough orders to list them all."))
        base = self.number(
            "base",
            "Base",
            math.pi,
            (0.1, 10),
            "How many times each position counts for more than the one before.",
            logarithmic=True,
        )
        views = _VIEWS | (_LISTINGS if size <= MOST_LISTED else {})
        self.shown = self.pick("show", "Show", views, "What to compare with the exact answer.")
        self.deck = Deck(size, base)
        self.chain = SwapChain(self.deck, _SEED)
        self.top = int(self.deck.ranks.max())
        self.last_chances = np.array([self.deck.chances(rank)[-1] for rank in range(1, self.top + 1)])

    def advance(self, steps: int, job: Job) -> None:
        self.chain.advance(steps, job)

    def resume(self, earlier: Self, steps: int, job: Job) -> None:
        self.chain = earlier.chain

    def frame(self) -> Frame:
        chain, deck = self.chain, self.deck
        (ranks, lasts), (rank_errors, last_errors) = chain.averages(), chain.errors() or (None, None)
        facts = [
            ("Steps", f"{chain.steps:,}"),
            ("Accepted", f"{chain.accepted / chain.steps:.1%}" if chain.steps else "–"),
        ]
        figures, highest = [self._cards()], "king" if self.top == IN_A_SUIT else str(self.top)
        if self.shown in _LISTINGS:
            orders, exact = deck.listing
            seen = np.array([chain.visits[order] for order in orders]) / max(chain.steps, 1)
            figures.insert(0, self._list(seen) if self.shown == "list" else self._orders(seen))
            facts += [
                ("Orders visited", f"{len(chain.visits)} of {len(orders)}"),
                ("Probability misplaced", f"{np.abs(seen - exact).sum() / 2:.1%}" if chain.steps else "–"),
            ]
        elif self.shown == "last":
            figures.append(self._last_card(lasts, last_errors))
            facts += [
                (f"Last is a {highest}", self._estimate(lasts, last_errors)),
                ("Exact", f"{self.last_chances[-1]:.5f}"),
            ]
        elif self.shown == "ranks":
            figures.append(self._ranks(ranks, rank_errors))
            facts += [
                ("Last card's mean rank", self._estimate(ranks, rank_errors)),
                ("Exact", f"{deck.mean_ranks[-1]:.4f}"),
            ]
        return Frame(tuple(figures), self._words(), tuple(facts))

    def _estimate(self, averages: Array, errors: Array | None) -> str:
        if errors is None:
            return f"{averages[-1]:.2f} (error unknown)" if self.chain.steps else "–"
        return f"{rounded(averages[-1], errors[-1] / 3)} ± {rounded(errors[-1], errors[-1] / 3)}"

    def _words(self) -> str:
        if (last := self.chain.last) is None:
            return "The chain starts from a fair shuffle. Each step proposes to swap two cards."
        (first, one), (second, other) = sorted(zip(last.places, last.cards, strict=True))
        swap = f"Swap {_name(one)} at {first + 1} with {_name(other)} at {second + 1}? Ratio {last.ratio:.4f}"
        if last.ratio >= 1:
            return f"{swap}, at least 1: accepted."
        return f"{swap}, drew {last.uniform:.4f}: {'accepted' if last.accepted else 'rejected'}."

    def _cards(self) -> Figure:
        last, size = self.chain.last, self.deck.size
        role = "prediction" if last and last.accepted else "problem"
        cards = Cards(tuple(self.chain.order), min(size, IN_A_SUIT), last.places if last else (), role)
        ends = ("top left", "bottom right") if size > IN_A_SUIT else ("on the left", "on the right")
        return Figure({"cards": cards}, x_label=f"Position 1 is {ends[0]}, and {size} {ends[1]}", x_axis=False)

    def _compared(
        self, exact: Array, seen: Array, errors: Array | None, top: float, size: float = 6
    ) -> dict[str, Mark]:
        x = np.arange(1.0, len(exact) + 1)
        marks: dict[str, Mark] = {}
        if self.chain.steps:
            if errors is not None:
                marks["errors"] = Line(*segments(x, seen - 2 * errors, x, seen + 2 * errors), "posterior", "thin", True)
            marks["chain"] = Dots(x, seen, "posterior", size)
        key = "Chain" if errors is None else "Chain ± 2 errors"
        return marks | {
            "exact": Line(x, exact, "data", "thin"),
            "exact label": Label(0.25 * len(x), top, "Exact", "data", (1, 0)),
            "chain label": Label(0.28 * len(x), top, key, "posterior", (0, 0)),
        }

    def _ranks(self, seen: Array, errors: Array | None) -> Figure:
        middle, spread = float(self.deck.ranks.mean()), float(self.deck.ranks.std())
        low, high = middle - 0.3 * spread, middle + 0.65 * spread
        marks = self._compared(self.deck.mean_ranks, seen, errors, high)
        return Figure(marks, (0.3, len(seen) + 0.7), (low, high), "position", "mean rank", whole_numbers=True)

    def _last_card(self, seen: Array, errors: Array | None) -> Figure:
        top, ticks = 2.3 / self.top, tuple((float(rank), name) for rank, name in enumerate(RANKS[: self.top], 1))
        marks = self._compared(self.last_chances, seen, errors, top)
        return Figure(marks, (0.5, self.top + 0.5), (0, top), "rank of the last card", "chance", x_ticks=ticks)

    def _orders(self, seen: Array) -> Figure:
        top = 2.3 / len(seen)
        marks = self._compared(self.deck.listing[1], seen, None, top, size=3)
        return Figure(marks, (-4, len(seen) + 5), (0, top), "orders, from the most probable to the least", "chance")

    @cached_property
    def _listed(self) -> list[tuple[str, str, str]]:
        orders, chances = self.deck.listing
        names = [" ".join(RANKS[card] for card in order) for order in orders]
        weights = self.deck.ranks[np.array(orders)] @ self.deck.base ** np.arange(1.0, self.deck.size + 1)
        return [
            (name, f"{weight:,.6g}", f"{chance:.6f}")
            for name, weight, chance in zip(names, weights, chances, strict=True)
        ]

    def _list(self, seen: Array) -> Figure:
        rows = ((*row, f"{share:.6f}") for row, share in zip(self._listed, seen.tolist(), strict=True))
        return Figure(grid=Grid(("Order", "Weight", "Exact chance", "Share of steps"), tuple(rows)))
