"""One proportion."""

import math
from functools import cached_property

import numpy as np

from workbench.analyses import roles
from workbench.analyses.complete import complete_numbers
from workbench.analyses.plan import Plan
from workbench.analyses.settings import Number, OneColumn, SettingError
from workbench.analyses.successes import Success, observe_successes, success_checks
from workbench.analyses.testing import SECTION, alternative_setting, claims, tested_by_own_prior
from workbench.analyses.writing import Writer, is_level, list_text
from workbench.data.table import number_text
from workbench.distributions import Beta
from workbench.distributions.base import COUNT, FRACTION
from workbench.inference.bayes_factors.counts import binomial_test, binomial_test_of_any_prior
from workbench.inference.posterior import Posterior
from workbench.language.syntax import quoted
from workbench.results.bayes_factor import BayesFactor
from workbench.results.checks import Check
from workbench.results.figures.marks import Dots, Figure
from workbench.results.view import Question, View


class Proportion(Plan):
    kind, title, order = "proportion", "One proportion", 10
    question = "How often does it happen?"
    layouts = {"rows": "One row for each case", "counts": "Columns of counts", "typed": "Typed counts"}

    outcome = OneColumn("Outcome", roles.TWO_CLASSES, "The column that says what happened.", layouts=("rows",))
    success = Success("Count", "outcome", "The value whose share you want.", layouts=("rows",))
    successes = OneColumn(
        "Successes", roles.COUNTS, "The column of times that it happened.", "succ|yes|event|^k$", layouts=("counts",)
    )
    trials = OneColumn(
        "Out of", roles.COUNTS, "The column of times that it could have.", "trial|total|^n$", True, layouts=("counts",)
    )
    typed_successes = Number("Successes", "How many times it happened.", COUNT, layouts=("typed",)).named("successes")
    typed_trials = Number("Out of", "How many times it could have.", COUNT, layouts=("typed",)).named("trials")
    null = Number("Test against", "The share that the Bayes factor tests.", FRACTION, default="0.5", section=SECTION)
    alternative = alternative_setting()

    @classmethod
    def picture(cls) -> Figure:
        y, x = np.divmod(np.arange(15.0), 5)
        x, y = 0.14 + 0.18 * x, 0.78 - 0.28 * y
        return Figure({"yes": Dots(x[:6], y[:6], "posterior", 11), "no": Dots(x[6:], y[6:], "border", 11)})

    def prepare(self) -> None:
        if self.layout == "typed" and self.typed_successes > self.typed_trials:
            raise SettingError("successes", "There cannot be more successes than trials.")
        if self.layout == "counts" and self.successes is self.trials:
            raise SettingError("trials", "Choose different columns for the successes and the trials.")

    @property
    def basis(self) -> str:
        if self.layout == "rows":
            # An empty column has no values yet to choose from, and its prior must outlast the first of them.
            obvious = self.success == Proportion.success.implied(self.table, self.given)
            return f"{self.outcome.name}|{'' if obvious else self.success}"
        return self.successes.name if self.layout == "counts" else ""

    def write(self, text: Writer) -> None:
        what = "successes"
        if self.layout != "typed":
            what = f"“{self.success}” in {self.outcome.name}" if self.layout == "rows" else self.successes.name
        p = text.prior("p", "Beta(1, 1)", f"share of {what}")
        if self.layout == "rows":
            observe_successes(text, is_level(self.outcome, self.success), p, self.outcome, self.success)
        elif self.layout == "counts":
            text.observe(quoted(self.successes.name), f"Binomial({quoted(self.trials.name)}, {p})")
        else:
            # As lists, the numbers are data and get no sliders.
            successes = text.define("successes", list_text([self.typed_successes]))
            trials = text.define("trials", list_text([self.typed_trials]))
            text.observe(successes, f"Binomial({trials}, {p})", "successes in as many trials again")

    @cached_property
    def _tally(self) -> tuple[float, float]:
        """The successes and the failures."""
        if self.layout == "typed":
            return self.typed_successes, self.typed_trials - self.typed_successes
        if self.layout == "counts":
            successes, trials = complete_numbers(self.successes, self.trials)
            return float(successes.sum()), float((trials - successes).sum())
        labels, places = self.outcome.groups
        places = places[~self.outcome.missing]
        count = int((places == labels.index(self.success)).sum()) if self.success in labels else 0
        return count, len(places) - count

    @property
    def first_question(self) -> Question:
        return Question(-math.inf, self.null) if self.alternative == "less" else Question(self.null, math.inf)

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        successes, failures = self._tally
        if not (total := successes + failures):
            return []
        return [f"The data have {successes:,.0f} in {total:,.0f}, which is {successes / total:.3g}."]

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        if not sum(self._tally):
            return None
        return tested_by_own_prior(
            claims("the share", number_text(self.null), self.alternative),
            posterior,
            self.name("p"),
            Beta,
            lambda a, b: binomial_test(*self._tally, self.null, a, b, self.alternative),
            lambda prior: binomial_test_of_any_prior(*self._tally, self.null).under(prior, self.alternative),
        )

    def checks(self, posterior: Posterior) -> list[Check]:
        return list(success_checks(self.outcome, self.success)) if self.layout == "rows" else []
