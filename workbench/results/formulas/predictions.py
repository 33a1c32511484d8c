"""The distribution of one more observation, in a model of one unknown or none."""

from workbench.distributions import (
    Beta,
    Binomial,
    Exponential,
    Gamma,
    InverseGamma,
    NegativeBinomial,
    Normal,
    Poisson,
    StudentT,
)
from workbench.distributions.base import ONE, Distribution
from workbench.expressions.graph import data
from workbench.expressions.linear import as_power
from workbench.inference.conjugate import kernel_of
from workbench.inference.exact import Exact, components
from workbench.results.formulas.kernels import numbers_of, shared
from workbench.results.formulas.working import Section, Working, distribution_latex, shown

NEXT = r"\tilde{y} \mid y \sim "


def section(*formulas: str, note: str = "") -> Section:
    return Section("Prediction", "prediction", formulas, note)


def by_integral(name: str = r"\theta") -> Section:
    return section(rf"p(\tilde{{y}} \mid y) = \int p(\tilde{{y}} \mid {name})\,p({name} \mid y)\,d{name}")


def is_family(distribution: Distribution) -> bool:
    return bool(distribution.forms) and all(each.size == 1 for each in distribution.numbers())


def blend_latex(distribution: Distribution) -> str:
    parts = components(distribution)
    if len(parts) == 1:
        return distribution_latex(distribution)
    return " + ".join(rf"{shown(weight)}\;{distribution_latex(part)}" for weight, part in parts)


def chance_line(belief: Distribution) -> str:
    a, b = numbers_of(belief)
    return Working(a_n=a, b_n=b).line("chance = a_n / (a_n + b_n)", float(belief.moments()[0]))


def count_lines(belief: Distribution, exposure: float = 1.0) -> list[str]:
    a, b = numbers_of(belief)
    mean = exposure * float(belief.moments()[0])
    line = Working(a_n=a, b_n=b, t=exposure).line(f"mean = {'' if exposure == 1 else 't * '}a_n / b_n", mean)
    return [line, NEXT + distribution_latex(NegativeBinomial(data(mean), data(a)))]


def prediction(posterior: Exact, belief: Distribution | None, name: str) -> Section:
    model, observations = posterior.model, posterior.structure.observations
    if len(observations) != 1:
        return by_integral(name)
    family = observations[0].distribution
    has_rows = any(node.length is not None for node in family.nodes())
    closed = None if has_rows else posterior.closed_predictive(observations[0], False)
    closed = closed if closed and all(is_family(part) for _, part in components(closed)) else None
    stated = [NEXT + blend_latex(closed)] if closed else []
    if belief is None or not kernel_of(posterior.structure):
        return section(*stated) if stated else by_integral(name)
    unknown = posterior.structure.parameters[0].node
    factor = shared(model, [family.nodes()[-1]], {unknown: 1.0})
    power = (as_power(family.nodes()[-1], unknown) or (ONE, 0))[1]
    if isinstance(belief, Beta) and isinstance(family, Binomial):
        return section(chance_line(belief), *stated)
    if isinstance(belief, Gamma) and isinstance(family, Poisson) and power == 1:
        note = "" if factor == 1 else f"For an exposure of {factor or 1:g}."
        return section(*count_lines(belief, factor or 1.0), note=note)
    if isinstance(belief, Normal) and isinstance(closed, Normal):
        work = Working(s_n=numbers_of(belief)[1], sigma=factor or 0.0)
        return section(work.line("spread = sqrt(s_n^2 + sigma^2)", numbers_of(closed)[1]), *stated)
    if isinstance(belief, Gamma | InverseGamma) and factor == 1 and not has_rows:
        (a, b), sign = numbers_of(belief), 1 if isinstance(belief, Gamma) else -1
        if isinstance(family, Exponential) and power == sign:
            tail = rf"(1 + t / b_n)^{{-a_n}} = (1 + t / ({shown(b)}))^{{-{shown(a)}}}"
            return section(rf"P(\tilde{{y}} > t \mid y) = {tail}")
        if isinstance(family, Normal) and -2 * power == sign and not family.location.varies:
            student = StudentT(data(2 * a), data(model.numbers(family.location)[0]), data((b / a) ** 0.5))
            line = Working(a_n=a, b_n=b).line("spread = sqrt(b_n / a_n)", numbers_of(student)[2])
            return section(line, NEXT + distribution_latex(student), note="It has 2aₙ degrees of freedom.")
    return section(*stated) if stated else by_integral(name)
