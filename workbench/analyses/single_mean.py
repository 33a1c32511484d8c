"""The mean of one set of values, which may be the differences of pairs."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache

from workbench.analyses.measurements import SIZE, Measured, side_question, told_side
from workbench.analyses.samples import Samples
from workbench.analyses.scales import Scale, two_digits
from workbench.analyses.settings import Given, Number, SettingError, Switch
from workbench.analyses.testing import TTested, claims
from workbench.analyses.writing import Writer, list_text
from workbench.data.table import Values, number_text
from workbench.distributions.base import NOT_NEGATIVE, POSITIVE
from workbench.inference.posterior import Posterior
from workbench.results.bayes_factor import BayesFactor
from workbench.results.view import Question, View
from workbench.results.wording import Naming, tidy

_WITH_UNITS = ("rows", "summary")


def _is_normal(given: Given) -> bool:
    return given["layout"] != "rows" or not Switch.is_on(given["heavy_tails"])


class SingleMean(Measured, TTested):
    t = Number("t", "The t statistic, with its sign.", layouts=("t",))
    n = Number("Number n", "How many values, or pairs, there were.", SIZE, layouts=("t", "summary"))
    mean = Number("Mean", "The average of the values, or of the pairs' differences.", layouts=("summary",))
    sd = Number(
        "Sd", "Their standard deviation, not the standard error.", NOT_NEGATIVE, layouts=("summary",)
    ).optional()
    null = Number(
        "Compare with",
        "The value that the effect size and the test start from.",
        default="0",
        in_data_units=True,
        layouts=_WITH_UNITS,
    )
    known_sd = Number(
        "Known sd",
        "The true standard deviation, if it is known; left empty, it is estimated.",
        POSITIVE,
        in_data_units=True,
        layouts=_WITH_UNITS,
        when=_is_normal,
    ).optional()
    conjugate = Switch(
        "Conjugate prior",
        "The textbook prior, with an exact answer: guesses of the mean and variance, each worth some observations.",
        layouts=_WITH_UNITS,
        when=lambda given: _is_normal(given) and not given["known_sd"],
    )

    subject = "the mean"
    observed: str
    """What stands left of `~`, in the layout `rows`."""

    def take(self, measure: Naming, values: Values | None = None) -> None:
        """Without values, the typed numbers are the data."""
        self.measure, self.groups = measure, [""]
        if values is not None:
            self.samples = Samples.of_lists([values])
            self.refuse_ties([0])
        elif self.layout == "t":
            if self.n < 2:
                raise SettingError("n", "A t statistic needs an n of at least 2.")
            self.samples = Samples.typed([self.n], [self.t / math.sqrt(self.n)], [1.0])
        elif self.sd is None and not self.known_sd and self.n > 1:
            raise SettingError("sd", "Enter a value for “Sd”, or for “Known sd”.")
        else:
            self.samples = Samples.typed([self.n], [self.mean], [math.nan if self.sd is None else self.sd])

    def scale(self) -> Scale:
        if self.known_sd and self.samples.total and not self.plausible:
            return Scale(float(self.samples.means[0]), max(self.known_sd, float(self.samples.sds[0])))
        return super().scale()

    def scale_of_mean(self) -> Scale:
        return self.scale()

    def write(self, text: Writer) -> None:
        if self.layout == "t":
            effect, sigma = self.write_standardised(text, "effect size")
            text.observe(self.samples.summary_text(0), f"Normal({effect} * {sigma}, {sigma})", "a new value, in sds")
            return
        words, unit = self.measure.words, self.measure.unit
        mu, sigma = self._write_conjugate(text) if self.conjugate else self._write_separate(text)
        if self.layout == "summary" and self.sd is None:
            mean, n = text.define("mean", list_text([self.mean])), text.define("n", list_text([self.n]))
            text.observe(mean, f"Normal({mu}, {sigma} / sqrt({n}))", "average of as many new values")
        else:
            observed = self.observed if self.layout == "rows" else self.samples.summary_text(0)
            text.observe(observed, f"{self.write_family(text)}{mu}, {sigma})", f"next {words}", unit)
        gap = f"({mu} {'-' if self.null > 0 else '+'} {number_text(abs(self.null))})" if self.null else mu
        text.define("effect_size", f"{gap} / {sigma}", "effect size")

    def _write_separate(self, text: Writer) -> tuple[str, str]:
        words, unit = self.measure.words, self.measure.unit
        mu = self.scaled(text, "mu", lambda: self.scale_of_mean().location_prior(), f"mean {words}", unit)
        if self.known_sd:
            return mu, text.prior("sigma", f"Known({number_text(self.known_sd)})", self.spread_title, unit)
        return mu, self.write_spread(text)

    def _write_conjugate(self, text: Writer) -> tuple[str, str]:
        words, unit = self.measure.words, self.measure.unit
        given = f"variance={self.name('variance')} / {self.name('kappa0')}"

        def of_mean() -> str:
            scale = self.scale()
            return f"Normal({number_text(tidy(scale.centre, scale.spread / 10))}, {given})"

        mu = self.scaled(text, "mu", of_mean, f"mean {words}", unit, basis=given)
        text.prior("kappa0", "Known(0.05)", "observations that the mean's prior is worth")
        guess = self.scaled(
            text, "v0", lambda: f"Known({two_digits(self.scale().spread ** 2)})", "guess of the variance", ""
        )
        worth = text.prior("nu0", "Known(1)", "observations that this guess is worth")
        variance = text.prior("variance", f"InverseGamma({worth} / 2, {worth} * {guess} / 2)", f"variance of {words}")
        return mu, text.define("sigma", f"sqrt({variance})", self.spread_title, unit)

    @property
    def focus(self) -> str:
        return self.name("effect_size" if self.layout == "t" else "mu")

    @property
    def compares(self) -> bool:
        """Whether the user can be taken to care about the null value. Nobody asks if a mean height is above 0."""
        return True

    @property
    def first_question(self) -> Question | None:
        return side_question(self.alternative, self.null) if self.compares else None

    def side_clause(self, above: bool) -> str:
        subject = "the effect" if self.layout == "t" else self.subject
        return f"{subject} is {'above' if above else 'below'} {self.measure.with_unit(number_text(self.null))}"

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        marginal = posterior.marginal(self.focus)
        if not self.samples.total or not self.compares or marginal.atoms():
            return []
        above, chance = told_side(marginal, self.alternative, self.null)
        return [f"The chance that {self.side_clause(above)} is {chance}.", *self.effect_sentences(posterior, view)]

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        if not self.samples.total:
            return None
        # The model says whether the sd is known, since the Priors panel can change that too.
        sigma = self.name("sigma")
        is_known = (
            self.layout != "t" and not self.heavy_tails and not posterior.structure.elements[sigma][0].node.varies
        )
        return self._factor_given(posterior.marginal(sigma).median if is_known else None)

    @cached_property
    def _factor_given(self) -> Callable[[float | None], BayesFactor]:
        @lru_cache(maxsize=1)
        def factor(known_sd: float | None) -> BayesFactor:
            if self.layout == "t":
                return self.t_factor(claims("the effect", "0", self.alternative), self.t, self.n, self.n - 1)
            n, mean, sd = self.samples.total, float(self.samples.means[0]), float(self.samples.sds[0])
            return self.qualified(self.one_sample_factor(self.subject, n, mean, sd, self.null, known_sd))

        return factor
