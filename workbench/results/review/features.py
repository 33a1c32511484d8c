"""The features of the data that a model should reproduce, for each kind of outcome, the most telling first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.distributions.base import BELOW_ALL
from workbench.expressions.operations import Array
from workbench.results.review.replicates import Replicates, Statistic

_RARE = 0.004
# Extra spread among counts is common, and makes every interval too narrow, so less evidence is asked for it.
_RARE_SPREAD = 0.04
_FEWEST_FOR_SHAPE = 8


@dataclass(frozen=True)
class Feature:
    name: str
    statistic: Statistic
    chance: float
    """The share of simulations that are as extreme as the data."""
    complaint: str
    matters: bool = True
    """Whether the gap is large enough to matter. Many rows can reveal a trivial one."""
    cure: Literal["heavy tails", "extra spread", ""] = ""
    plot: Literal["statistic", "pattern", "overlay"] = "statistic"
    limit: float = _RARE
    advice: str = ""
    along: str = ""
    """The predictor that shows a pattern, if not the prediction."""


def features(replicates: Replicates) -> Iterator[Feature]:
    if replicates.is_whole:
        found = replicates.of_residuals(_mean_square)
        yield Feature("counts", found, found.as_high, "cannot reproduce the counts", plot="overlay", limit=0.01)
        return
    if replicates.is_classes:
        yield _classes(replicates)
        return
    yield _average(replicates)
    discrete = replicates.observation.distribution.discrete
    if discrete and not replicates.is_yes_or_no:
        yield from _counts(replicates)
    # A cause comes before its symptoms: a missed curve also makes for odd tails.
    if len(replicates.seen) >= _FEWEST_FOR_SHAPE:
        yield from _patterns(replicates)
    if replicates.is_yes_or_no:
        yield from _calibration(replicates)
    else:
        yield from () if discrete else _amounts(replicates)
        yield from _extremes(replicates)


def _mean_square(residuals: Array) -> Array:
    return np.asarray(np.einsum("sr,sr->s", residuals, residuals) / residuals.shape[1])


def _either_way(found: Statistic) -> float:
    return 2 * min(found.as_high, found.as_low)


def _average(replicates: Replicates) -> Feature:
    found = replicates.of_values(lambda values: values.mean(axis=1))
    side = "low" if found.value > found.typical else "high"
    advice = "Look for a missing intercept, a wrong Known value or too tight a prior."
    return Feature("average", found, _either_way(found), f"predicts values that are too {side}", advice=advice)


def _classes(replicates: Replicates) -> Feature:
    classes = np.arange(1, max(replicates.values.max(), replicates.seen.max()) + 1).astype(int)

    def tallies(values: Array) -> Array:
        return np.array([np.bincount(each.astype(int), minlength=len(classes) + 1)[1:] for each in values])

    expected = tallies(replicates.values).mean(axis=0)
    found = replicates.of_values(lambda values: _mean_square(np.sqrt(tallies(values)) - np.sqrt(expected)))
    return Feature("classes", found, found.as_high, "cannot reproduce how often each class occurs", plot="overlay")


def _calibration(replicates: Replicates) -> Iterator[Feature]:
    if replicates.varies:
        bins, (centre, _) = replicates.bins, replicates.centre_and_scale
        found = replicates.of_residuals(lambda residuals: _mean_square(residuals @ bins))
        gap = float(np.abs((replicates.seen - centre) @ bins).max())
        advice = "A predictor may need a log, a square or an interaction."
        complaint = "gives chances that do not match the outcomes"
        yield Feature("chances", found, found.as_high, complaint, gap > 0.1, "", "overlay", 0.01, advice)


def _counts(replicates: Replicates) -> Iterator[Feature]:
    spread = replicates.of_residuals(_mean_square)
    ratio = spread.value / spread.typical if spread.typical else np.inf
    zeros = replicates.of_values(lambda values: (values == 0).sum(axis=1))
    many = zeros.value - zeros.typical > 0.03 * len(replicates.seen)
    advice = f"They vary {ratio:.1f} times as much as it allows, so its intervals are too narrow."
    complaint = "cannot reproduce the spread of the counts"
    yield Feature(
        "spread", spread, spread.as_high, complaint, ratio > 1.3, "extra spread", "overlay", _RARE_SPREAD, advice
    )
    complaint = "cannot reproduce so many zeros"
    advice = "Some cases may be unable to have any: filter them out, or type a Mixture with Known(0)."
    yield Feature("number of zeros", zeros, zeros.as_high, complaint, many, "extra spread", limit=0.01, advice=advice)
    advice = "Its intervals are wider than they need be."
    complaint = "expects the counts to vary more than they do"
    if not replicates.shrinks_residuals:
        yield Feature("spread", spread, spread.as_low, complaint, ratio < 0.6, plot="overlay", advice=advice)


def _moment(residuals: Array, order: int) -> Array:
    centred = residuals - residuals.mean(axis=1, keepdims=True)
    squares = centred * centred
    return np.asarray(
        np.einsum("sr,sr->s", squares, centred if order == 3 else squares)
        / residuals.shape[1]
        / squares.mean(axis=1) ** (order / 2)
    )


def _amounts(replicates: Replicates) -> Iterator[Feature]:
    # The mean distance from the middle, which one far value sways less than it does the sd.
    spread = replicates.of_residuals(lambda each: np.abs(each - each.mean(axis=1, keepdims=True)).mean(axis=1))
    complaint = f"expects {'less' if spread.value > spread.typical else 'more'} spread than the data have"
    matters = not 0.8 * spread.typical < spread.value < 1.2 * spread.typical
    if len(replicates.seen) > 1 and not (replicates.shrinks_residuals and spread.value < spread.typical):
        yield Feature("spread", spread, _either_way(spread), complaint, matters, plot="overlay")
    if len(replicates.seen) < _FEWEST_FOR_SHAPE:
        return
    skew = replicates.of_residuals(lambda residuals: _moment(residuals, 3))
    gap, advice = abs(skew.value - skew.typical), "A log scale or another distribution may suit them better."
    complaint = "cannot reproduce how lopsided the data are"
    yield Feature("skewness", skew, _either_way(skew), complaint, gap > 0.8, "heavy tails", "overlay", advice=advice)
    tails = replicates.of_residuals(lambda residuals: _moment(residuals, 4))
    complaint, matters = "cannot reproduce so many far values", tails.value > tails.typical + 1.5
    yield Feature("tails", tails, tails.as_high, complaint, matters, "heavy tails", "overlay")
    complaint, advice = "has the wrong shape", "The data are flatter than it expects, and may hold two groups."
    matters = tails.value < min(1.7, tails.typical - 1)
    yield Feature("shape", tails, tails.as_low, complaint, matters, plot="overlay", advice=advice)


def _extremes(replicates: Replicates) -> Iterator[Feature]:
    """A sample of rows would miss them, and the rows' own residuals then serve."""
    family = replicates.observation.distribution
    if replicates.is_sample:
        return
    cure: Literal["heavy tails", "extra spread"] = "extra spread" if family.discrete else "heavy tails"
    if family.support()[0] is BELOW_ALL or replicates.seen.min() != 0:
        found = replicates.of_values(lambda values: values.min(axis=1))
        yield Feature("smallest value", found, found.as_low, "cannot reproduce the smallest value", True, cure)
    found = replicates.of_values(lambda values: values.max(axis=1))
    yield Feature("largest value", found, found.as_high, "cannot reproduce the largest value", True, cure)


def _patterns(replicates: Replicates) -> Iterator[Feature]:
    centre, discrete = replicates.centre_and_scale[0], replicates.observation.distribution.discrete
    if bends := replicates.bends:
        curves = np.column_stack([curve for _, curve in bends.values()])
        # The largest correlation of the residuals with any of the curves, so that trying many costs no false alarms.
        found = replicates.of_residuals(
            lambda each: np.abs(each @ curves).max(axis=1) / np.sqrt(_mean_square(each) * len(curves))
        )
        name = list(bends)[np.abs(replicates.residuals @ curves).argmax()]
        advice = f"{name or 'A predictor'} may need a log or a square."
        complaint, matters = "misses a curve" + f" in {name}" * bool(name), found.value > 0.25
        yield Feature("curve", found, found.as_high, complaint, matters, "", "pattern", advice=advice, along=name)
    upper = centre > centre.mean()
    if replicates.varies and not discrete and 0 < upper.sum() < upper.size:
        found = replicates.of_residuals(
            lambda each: np.log(np.abs(each[:, upper]).mean(axis=1) / np.abs(each[:, ~upper]).mean(axis=1))
        )
        gap, complaint = found.value - found.typical, "misses a change in the spread"
        advice = f"The data vary more where the prediction is {'high' if gap > 0 else 'low'}."
        yield Feature(
            "change in spread", found, _either_way(found), complaint, abs(gap) > 0.4, "", "pattern", advice=advice
        )
