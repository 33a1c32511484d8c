"""The binomial test, and the tests of independence of Gunel and Dickey (1974)."""

import math

import numpy as np
from scipy import special

from workbench.expressions.operations import Array
from workbench.inference.bayes_factors.base import NoBayesFactor, log_integral
from workbench.inference.bayes_factors.bounded import BoundedTest


def log_beta_kernel(log_odds: Array, a: float, b: float) -> Array:
    """p^a (1 - p)^b, which is a Beta's density over the log odds, but for its constant."""
    return np.asarray(a * special.log_expit(log_odds) + b * special.log_expit(-log_odds))


def log_beta_area(a: float, b: float, null: float, alternative: str) -> float:
    """The beta function, taken only over the side of `null` that the alternative allows."""
    whole = float(special.betaln(a, b))
    if alternative == "two-sided":
        return whole
    share = (special.betaincc if alternative == "greater" else special.betainc)(a, b, null)
    if share > 1e-250:
        return whole + math.log(share)
    # So far into a tail, the integrand falls from the edge at least as fast as it starts to.
    edge, slope = float(special.logit(null)), a - (a + b) * null
    low, high = sorted([edge, edge - 50 / slope])
    return log_integral(lambda log_odds: log_beta_kernel(log_odds, a, b), low, high, [(edge, 1 / abs(slope))])


def _log_chance(successes: float, failures: float, share: float) -> float:
    """Of the cases in the order that they came."""
    return successes * math.log(share) + failures * math.log1p(-share)


def binomial_test(
    successes: float, failures: float, null: float = 0.5, a: float = 1, b: float = 1, alternative: str = "two-sided"
) -> float:
    """Under the alternative, the share is Beta(a, b)."""
    after = log_beta_area(a + successes, b + failures, null, alternative)
    return after - log_beta_area(a, b, null, alternative) - _log_chance(successes, failures, null)


def binomial_test_of_any_prior(successes: float, failures: float, null: float) -> BoundedTest:
    base, yes, no = _log_chance(successes, failures, null), successes + 0.5, failures + 0.5
    peak = math.log(yes / no), math.sqrt(1 / yes + 1 / no)
    return BoundedTest((0, 1), null, lambda log_odds: log_beta_kernel(log_odds, successes, failures) - base, peak)


def _log_sequence(counts: Array, concentration: float) -> float:
    """The chance of the cases in the order that they came, if each row has its own Dirichlet shares."""
    cells = special.gammaln(counts + concentration) - special.gammaln(concentration)
    whole = concentration * counts.shape[-1]
    return float(cells.sum() - np.sum(special.gammaln(counts.sum(axis=-1) + whole) - special.gammaln(whole)))


def table_test(counts: Array, fixed: str = "rows", concentration: float = 1.0) -> float:
    """For association. `fixed` is the sampling plan: `rows`, `columns`, `total`, or `nothing` for Poisson counts."""
    if fixed == "columns":
        return table_test(counts.T, "rows", concentration)
    rows, columns = counts.shape
    if min(rows, columns) < 2:
        raise NoBayesFactor("The table needs at least two rows and two columns.")
    if concentration < 1:
        raise NoBayesFactor("The prior's concentration must be at least 1.")
    if not (total := float(counts.sum())):
        return 0.0
    # The null's priors are the alternative's, conditioned on independence.
    across = _log_sequence(counts.sum(axis=0), rows * (concentration - 1) + 1)
    if fixed == "rows":
        return _log_sequence(counts, concentration) - across
    down = _log_sequence(counts.sum(axis=1), columns * (concentration - 1) + 1)
    joint = _log_sequence(counts.ravel(), concentration) - across - down
    if fixed == "total":
        return joint
    shape, freedom = counts.size * concentration, (rows - 1) * (columns - 1)
    totals = special.betaln(shape - freedom, total) - special.betaln(shape, total)
    return float(joint + totals - freedom * math.log1p(total / shape))
