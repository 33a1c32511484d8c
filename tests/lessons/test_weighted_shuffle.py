"""The weighted shuffle: closed forms against exact fractions, and the chain against the closed forms."""

import math
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from workbench.errors import Stopped
from workbench.inference.job import Job
from workbench.inference.shuffle import Deck, SwapChain
from workbench.lessons.script import bundled_lesson

LESSON = "10-the-weighted-shuffle"
BASES = (0.1, 1, 1.2, math.pi, 10)


def weight(order, base):
    return sum((card % 13 + 1) * Fraction(base) ** place for place, card in enumerate(order, 1))


def run(size, base, steps, seed=1):
    chain = SwapChain(Deck(size, base), seed)
    chain.advance(steps, Job())
    return chain


def listed(base):
    orders = list(permutations(range(6)))
    weights = [weight(order, base) for order in orders]
    total = sum(weights)
    return np.array(orders), np.array([float(each / total) for each in weights])


@pytest.mark.parametrize("base", BASES)
def test_closed_forms_match_a_list_of_every_order(base):
    deck, (orders, chances) = Deck(6, base), listed(base)
    assert deck.mean_ranks == pytest.approx(chances @ (orders + 1))
    for rank in range(1, 7):
        assert deck.chances(rank) == pytest.approx(chances @ (orders + 1 == rank))
    assert dict(zip(*deck.listing, strict=True)) == pytest.approx(dict(zip(map(tuple, orders), chances, strict=True)))


def test_the_numbers_in_the_lesson():
    said = [" ".join([each.text, *each.formulas]) for each in bundled_lesson(LESSON).steps]
    deck = Deck(52, math.pi)
    assert f"{math.factorial(52):.0e}" == "8e+67" and "8 × 10⁶⁷" in said[0]
    assert f"{deck.mean_ranks[-1]:.4f}" == "8.3509" and "8.3509" in said[2]
    assert f"{deck.chances(13)[-1]:.5f}" == "0.12146" and "0.12146" in said[3] and f"{1 / 13:.5f}" in said[3]
    assert f"1 proposal in {math.comb(52, 2) // 51}" in said[3]
    for base in (math.pi, 1.2):
        shares = base ** np.arange(1, 53) / (base ** np.arange(1, 53)).sum()
        assert f"{shares[-1]:.0%}" in said[4]
        assert Deck(52, base).mean_ranks == pytest.approx(7 + 2 * (52 * shares - 1) / 51)
    assert f"{listed(math.pi)[1].max():.6f}" in said[5]


@pytest.mark.parametrize("base", BASES)
def test_each_decision_follows_the_exact_ratio_after_a_long_run(base):
    chain = run(52, base, 100_000)
    for _ in range(150):
        before = list(chain.order)
        chain.advance(1, Job())
        (first, second), proposed = chain.last.places, list(before)
        proposed[first], proposed[second] = before[second], before[first]
        assert chain.last.ratio == pytest.approx(float(weight(proposed, base) / weight(before, base)), rel=1e-12)
        assert chain.order == (proposed if chain.last.uniform < chain.last.ratio else before)


def test_batching_changes_nothing_and_the_tallies_are_plain_averages():
    whole, single, seen = run(52, math.pi, 9000), run(52, math.pi, 0), []
    for _ in range(9000):
        single.advance(1, Job())
        seen.append(np.array(single.order) % 13 + 1)
    assert (whole.order, whole.last) == (single.order, single.last)
    assert np.array_equal(whole.errors()[0], single.errors()[0])
    assert whole.averages()[0] == pytest.approx(np.mean(seen, axis=0))
    assert whole.averages()[1][-1] == pytest.approx(np.mean(np.array(seen)[:, -1] == 13))


def test_the_errors_are_honest():
    scores = []
    for seed in range(200):
        chain = run(52, math.pi, 20_000, seed)
        (ranks, lasts), (rank_errors, last_errors) = chain.averages(), chain.errors()
        scores.append([(ranks[-1] - 8.3509) / rank_errors[-1], (lasts[-1] - 0.12146) / last_errors[-1]])
    # Four standard errors of a mean and of an sd of 200 scores.
    assert np.abs(np.mean(scores, axis=0)).max() < 4 / math.sqrt(200)
    assert np.abs(np.std(scores, axis=0) - 1).max() < 4 / math.sqrt(400)


def test_a_small_deck_visits_each_order_as_often_as_it_should():
    chain, (orders, chances) = run(6, math.pi, 0), listed(math.pi)
    counts = dict.fromkeys(map(tuple, orders), 0)
    for _ in range(30_000):
        # Far enough apart to be independent.
        chain.advance(31, Job())
        counts[tuple(chain.order)] += 1
    assert stats.chisquare(list(counts.values()), 30_000 * chances).pvalue > 1e-3


def test_it_stops():
    (job := Job()).stop()
    with pytest.raises(Stopped):
        run(52, math.pi, 0).advance(10**12, job)


def test_through_the_window(open_window):
    user = open_window()
    user.lesson(LESSON, 2)
    assert user.read("status") == "The weighted shuffle"
    cards = user.window.demonstration.plots[0].figure.marks["cards"]
    assert sorted(cards.order) == list(range(52)) and len(cards.marked) == 2
    assert user.window.demonstration.facts.words.endswith("rejected.")

    user.lesson(LESSON, 4)
    user.find("demonstration run").click()
    facts = user.watch()
    estimate, error = map(float, facts["Last is a king"].split(" ± "))
    assert (facts["Steps"], facts["Exact"]) == ("520,000", "0.12146") and abs(estimate - 0.12146) < 4 * error < 0.02

    user.lesson(LESSON, 6)
    user.find("demonstration run").click()
    assert float(user.watch()["Probability misplaced"][:-1]) < 3
    rows = user.window.demonstration.plots[0].figure.grid.rows
    assert len({row[0] for row in rows}) == 720 and rows[-1][0] == "6 5 4 3 2 A"
