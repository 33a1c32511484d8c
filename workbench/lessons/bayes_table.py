"""Bayes' theorem for a few hypotheses, laid out as it is done by hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.expressions.operations import Array
from workbench.results.figures.marks import Figure, Grid


def from_log(log: float) -> str:
    """Four digits, also of a number that is too small or too large for a double."""
    if log == -math.inf:
        return "0"
    if abs(log) < 9:
        return f"{math.exp(log):.4g}"
    power = math.floor(log / math.log(10))
    digits, carried = f"{math.exp(log - power * math.log(10)):.3e}".split("e")
    return f"{float(digits):g}e{power + int(carried)}"


def chance_text(chance: float) -> str:
    """Only a certainty reads as 1."""
    return "over 0.9999" if 0.99995 <= chance < 1 else from_log(math.log(chance) if chance else -math.inf)


@dataclass(frozen=True, eq=False)
class BayesTable:
    names: Sequence[str]
    priors: Array
    log_likelihoods: Array

    @property
    def log_products(self) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.priors) + self.log_likelihoods)

    @property
    def log_evidence(self) -> float:
        return float(np.logaddexp.reduce(self.log_products))

    @property
    def possible(self) -> bool:
        return self.log_evidence > -math.inf

    @property
    def posteriors(self) -> Array:
        return np.asarray(np.exp(self.log_products - self.log_evidence))

    def posterior_text(self, place: int) -> str:
        if not self.possible:
            return "undefined"
        log = self.log_products[place] - self.log_evidence
        has_rivals = np.isfinite(self.log_products).sum() > 1
        return chance_text(min(math.exp(log), 1 - 1e-9)) if has_rivals and log > -1 else from_log(log)

    def figure(self) -> Figure:
        columns = zip(self.names, self.priors, self.log_likelihoods, self.log_products, strict=True)
        rows = [
            (name, chance_text(prior), from_log(likelihood), from_log(product), self.posterior_text(place))
            for place, (name, prior, likelihood, product) in enumerate(columns)
        ]
        total = ("Sum", "1", "", from_log(self.log_evidence), "1" if self.possible else "")
        return Figure(grid=Grid(("Hypothesis", "Prior", "Likelihood", "Product", "Posterior"), (*rows, total)))
