"""For each kind of data with a conjugate prior: what is counted, and how that moves the prior."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.distributions import Binomial, Exponential, InverseGamma, Normal, Poisson
from workbench.distributions.base import Distribution
from workbench.expressions.graph import Node
from workbench.inference.conjugate import beta_counts, gamma_counts, kernel_of
from workbench.language.model import Model, Observation
from workbench.results.formulas.working import Working


@dataclass(frozen=True)
class Evidence:
    """What the data say about one parameter."""

    statistics: tuple[str, ...]
    note: str
    update: Callable[[Distribution, Distribution], list[str]]
    """The lines from a prior to its posterior."""


def numbers_of(distribution: Distribution) -> list[float]:
    return [float(each.item()) for each in distribution.numbers()]


def shared(model: Model, nodes: list[Node], at: dict[Node, float]) -> float | None:
    """The one value that these have in every row, if there is one."""
    values = np.concatenate([np.ravel(each) for each in model.numbers(*nodes, at=at)])
    return float(values[0]) if len(values) and (values == values[0]).all() else None


def _used(model: Model) -> list[Observation]:
    return [each for each in model.structure.observations if len(each.rows)]


def count_of(model: Model) -> int:
    return sum(len(each.rows) for each in _used(model))


def factor_of(model: Model, at: dict[Node, float]) -> float | None:
    """The last argument of the data's distributions, an sd or a rate, if all rows have the same."""
    return shared(model, [each.distribution.nodes()[-1] for each in _used(model)], at)


def evidence_of(model: Model, name: str) -> Evidence | None:
    if (kernel := kernel_of(model.structure)) is None or not count_of(model):
        return None
    statistics = [float(each) for each in model.numbers(*kernel.statistics)]
    if isinstance(model.structure.observations[0].distribution, Binomial):
        return chance_evidence(*statistics)
    return _normal_mean(model, *statistics) if len(statistics) == 2 else _rate(model, name, *statistics)


def _normal_mean(model: Model, precision: float, mean: float) -> Evidence:
    sd = factor_of(model, {})
    work = Working(n=count_of(model), ybar=mean, sigma=sd or 0.0, P=precision)
    work.sds["ybar"] = precision**-0.5
    worth, error = ("n / sigma^2", "sigma / sqrt(n)") if sd else ("P", "1 / sqrt(P)")

    def update(prior: Distribution, posterior: Distribution) -> list[str]:
        centre, spread = numbers_of(posterior)
        work.sds["m_n"] = spread
        if not isinstance(prior, Normal):
            return [work.line("m_n = ybar", centre), work.line(f"s_n = {error}", spread)]
        work.values["m_0"], work.values["s_0"] = numbers_of(prior)
        work.sds["m_0"] = work.values["s_0"]
        return [
            work.line(f"w = ({worth}) / ({worth} + 1 / s_0^2)", (spread * precision**0.5) ** 2),
            work.line("m_n = w * ybar + (1 - w) * m_0", centre),
            work.line(f"s_n = 1 / sqrt({worth} + 1 / s_0^2)", spread),
        ]

    if sd:
        return Evidence((work.listed("n", "ybar", "sigma"),), "", update)
    sums = work.defined("P", r"\Sigma\,1 / \sigma_i^2"), work.defined("ybar", r"\Sigma\,(y_i / \sigma_i^2) / P")
    return Evidence(sums, "Each value counts by its precision.", update)


def _adding(work: Working, first: str, second: str) -> Callable[[Distribution, Distribution], list[str]]:
    def update(prior: Distribution, posterior: Distribution) -> list[str]:
        work.values["a_0"], work.values["b_0"] = prior_counts(prior)
        a, b = numbers_of(posterior)
        return [work.line(f"a_n = a_0 + {first}", a), work.line(f"b_n = b_0 + {second}", b)]

    return update


def prior_counts(prior: Distribution) -> list[float]:
    counts = prior.numbers() if isinstance(prior, InverseGamma) else beta_counts(prior) or gamma_counts(prior)
    assert counts is not None
    return [float(each.item()) for each in counts]


def chance_evidence(successes: float, failures: float) -> Evidence:
    work = Working(y=successes, n=successes + failures)
    return Evidence((work.listed("y", "n"),), "y successes in n trials.", _adding(work, "y", "n - y"))


def count_evidence(events: float, exposure: float) -> Evidence:
    work = Working(y=events, t=exposure)
    return Evidence((work.listed("y", "t"),), "y events in a total exposure of t.", _adding(work, "y", "t"))


def _rate(model: Model, name: str, power: float, first: float, second: float) -> Evidence:
    families = {type(each.distribution) for each in _used(model)}
    is_plain = factor_of(model, {model.structure.parameters[0].node: 1.0}) == 1
    work = Working(n=count_of(model), A=first, B=second)
    if families == {Poisson} and is_plain:
        work.values["S"] = first
        return Evidence((work.listed("n"), work.defined("S", r"\Sigma\,y_i")), "", _adding(work, "S", "n"))
    if families == {Poisson}:
        return count_evidence(first, second)
    if families == {Exponential} and is_plain:
        work.values["S"] = second
        return Evidence((work.listed("n"), work.defined("S", r"\Sigma\,y_i")), "", _adding(work, "n", "S"))
    if families == {Normal} and is_plain:
        work.values["S"] = 2 * second
        squares = work.defined("S", r"\Sigma\,(y_i - m)^2")
        return Evidence((work.listed("n"), squares), "m is the known mean.", _adding(work, "n / 2", "S / 2"))
    shape = rf"{name}^{{A}}\,e^{{-B\,{name}}}" if power == 1 else rf"{name}^{{-A}}\,e^{{-B / {name}}}"
    return Evidence((rf"p(y \mid {name}) \propto {shape}", work.listed("A", "B")), "", _adding(work, "A", "B"))
