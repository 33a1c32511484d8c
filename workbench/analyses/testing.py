"""The settings of the standard Bayes factors, and each as a ready `BayesFactor`.

Most rest on the data and the settings alone, so a plan keeps one in a cached property and a drag costs nothing.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from workbench.analyses.plan import Plan
from workbench.analyses.settings import Given, Number, Option
from workbench.distributions import Beta, StretchedBeta
from workbench.distributions.base import POSITIVE, Distribution
from workbench.inference.bayes_factors.base import NoBayesFactor
from workbench.inference.bayes_factors.linear import ANOVA_SCALE, REGRESSION_SCALE, anova_test, regression_test
from workbench.inference.bayes_factors.means import EffectPrior, t_test
from workbench.inference.posterior import Posterior
from workbench.inference.priors import stated_prior
from workbench.results.bayes_factor import BayesFactor

SECTION = "Bayes factor"
_OWN = "not on the priors of the estimate"


def alternative_setting(**rest: Any) -> Option:
    options = {"two-sided": "Either direction", "greater": "Greater", "less": "Less"}
    return Option("Alternative", options, "The direction that was expected before the data.", section=SECTION, **rest)


def anova_scale_setting(**rest: Any) -> Number:
    help = "How far the groups' means are expected to differ, in standard deviations."
    return Number("Prior scale", help, POSITIVE, default=f"{ANOVA_SCALE}", section=SECTION, **rest)


def regression_scale_setting(**rest: Any) -> Number:
    help = "How large the standardised slopes are expected to be."
    return Number("Prior scale", help, POSITIVE, default=f"{REGRESSION_SCALE:.8f}", section=SECTION, **rest)


def claims(subject: str, value: str, alternative: str) -> tuple[str, str]:
    """The alternative and the null, as in "the mean is above 0" and "the mean is exactly 0"."""
    relation = {"two-sided": "is not", "greater": "is above", "less": "is below"}[alternative]
    return f"{subject} {relation} {value}", f"{subject} is exactly {value}"


def mean_claims(names: tuple[str, str], alternative: str) -> tuple[str, str]:
    relation = {"two-sided": "differs from", "greater": "is above", "less": "is below"}[alternative]
    return f"the mean of {names[0]} {relation} that of {names[1]}", "the two means are equal"


def tested(
    clauses: tuple[str, str],
    at_width: Callable[[float], float],
    width: float,
    remark: str,
    width_label: str,
    widest: float = math.inf,
) -> BayesFactor:
    """`clauses` has the alternative and then the null. Where there is no Bayes factor, the remark says why."""
    try:
        return BayesFactor(*clauses, at_width(width), remark, width, at_width, width_label, widest)
    except NoBayesFactor as reason:
        return BayesFactor(*clauses, None, str(reason))


def tested_by_own_prior(
    clauses: tuple[str, str],
    posterior: Posterior,
    name: str,
    family: type[Beta | StretchedBeta],
    of_family: Callable[[float, float], float],
    of_any: Callable[[Distribution], float],
    remark: str = "",
) -> BayesFactor:
    """A test that follows the estimate's prior. One of the usual family can be widened, keeping its mean."""
    if (prior := stated_prior(posterior.model, *posterior.structure.elements[name])) is None:
        return BayesFactor(*clauses, None, "It needs a prior whose arguments are plain numbers.")
    if not isinstance(prior, family):
        try:
            return BayesFactor(*clauses, of_any(prior), remark)
        except NoBayesFactor as reason:
            return BayesFactor(*clauses, None, str(reason))
    a, b = map(float, prior.numbers())
    own = 2 / (a + b)
    label = "width of the prior: 2 / (a + b), with its mean held"
    return tested(clauses, lambda width: of_family(a * own / width, b * own / width), own, remark, label)


def _is_student(given: Given) -> bool:
    return given["effect_prior"] == "student-t"


class TTested(Plan):
    """A plan that inherits this has the settings of a t-test. Sds have n - 1, and may be NaN for a single value."""

    alternative = alternative_setting()
    effect_prior = Option(
        "Effect prior",
        {"cauchy": "Cauchy", "normal": "Normal", "student-t": "Student-t"},
        "The family of the test's prior on the effect, which is measured in standard deviations.",
        section=SECTION,
    )
    effect_location = Number(
        "Centre", "The effect that is expected if there is one, in standard deviations.", default="0", section=SECTION
    )
    effect_scale = Number(
        "Scale",
        "How far from the centre the effect may well be, in standard deviations.",
        POSITIVE,
        default=f"{EffectPrior.scale:.8f}",
        section=SECTION,
    )
    effect_df = Number(
        "Prior df",
        "Fewer degrees of freedom give heavier tails.",
        POSITIVE,
        default="3",
        when=_is_student,
        section=SECTION,
    )

    def one_sample_factor(
        self, subject: str, n: float, mean: float, sd: float, null: float = 0.0, known_sd: float | None = None
    ) -> BayesFactor:
        """Also for the differences of pairs. `subject` is such as "the mean of height"."""
        t = _ratio((mean - null) * math.sqrt(n), known_sd or sd)
        return self.t_factor(claims(subject, f"{null:.12g}", self.alternative), t, n, math.inf if known_sd else n - 1)

    def two_sample_factor(
        self, names: tuple[str, str], sizes: ArrayLike, means: ArrayLike, sds: ArrayLike
    ) -> BayesFactor:
        """The effect is the first group minus the second."""
        clauses = mean_claims(names, self.alternative)
        return self.t_factor(clauses, *two_sample_t(sizes, means, sds), "normal values with one spread")

    def t_factor(
        self, clauses: tuple[str, str], t: float, size: float, df: float, assumed: str = "normal values"
    ) -> BayesFactor:
        """`size` is n, or n1 n2 / (n1 + n2) for two groups. An infinite `df` is for a known sd."""
        family, freedom = {
            "cauchy": ("Cauchy(", 1.0),
            "normal": ("Normal(", math.inf),
            "student-t": (f"StudentT({self.effect_df:g}, ", self.effect_df),
        }[self.effect_prior]
        prior, alternative = EffectPrior(self.effect_location, self.effect_scale, freedom), self.alternative
        cut = "" if alternative == "two-sided" else ", cut at 0"
        remark = (
            f"This {'z' if df == math.inf else 't'}-test assumes {assumed}. It rests on a {family}{prior.location:g}, "
            f"{prior.scale:.3g}) prior for the effect in standard deviations{cut}, {_OWN}."
        )
        return tested(
            clauses,
            lambda scale: t_test(t, size, df, replace(prior, scale=scale), alternative),
            prior.scale,
            remark,
            "scale of the prior on the effect (standard deviations)",
        )


def two_sample_t(sizes: ArrayLike, means: ArrayLike, sds: ArrayLike) -> tuple[float, float, float]:
    """Student's t, its effective size and its degrees of freedom."""
    n, mean, sd = (np.asarray(each, float) for each in (sizes, means, sds))
    size, df = _ratio(float(n.prod()), float(n.sum())), float(n.sum() - 2)
    pooled = math.hypot(*np.where(n > 1, sd * np.sqrt(np.abs(n - 1) / max(df, 1)), 0.0))
    return _ratio(float(mean[0] - mean[1]) * math.sqrt(size), pooled), size, df


def _ratio(above: float, below: float) -> float:
    return above / below if below > 0 else math.nan


def anova_factor(sizes: ArrayLike, means: ArrayLike, sds: ArrayLike, scale: float = ANOVA_SCALE) -> BayesFactor:
    n, mean, sd = (np.asarray(each, float) for each in (sizes, means, sds))
    return tested(
        ("the groups' means differ", "the groups' means are all equal"),
        lambda width: anova_test(n, mean, sd, width),
        scale,
        "This ANOVA assumes normal values with one spread. It rests on a Cauchy prior of scale "
        f"{scale:.3g} for the groups' effects in standard deviations, {_OWN}.",
        "scale of the prior on the groups' effects (standard deviations)",
    )


def regression_factor(
    clauses: tuple[str, str],
    n: float,
    predictors: int,
    r_squared: float,
    scale: float = REGRESSION_SCALE,
    null: tuple[int, float] = (0, 0.0),
) -> BayesFactor:
    """`predictors` is the rank of the design less the intercept. `null` has that and R^2 for a model nested in it."""
    return tested(
        clauses,
        lambda width: regression_test(n, predictors, r_squared, width) - regression_test(n, *null, width),
        scale,
        f"It rests on the Zellner-Siow prior of scale {scale:.3g} for the standardised slopes, {_OWN}.",
        "scale of the prior on the standardised slopes",
    )
