"""The Pearson correlation of two measurements."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from workbench.analyses import roles
from workbench.analyses.complete import complete_numbers
from workbench.analyses.measurements import side_question, told_side
from workbench.analyses.plan import Plan
from workbench.analyses.scales import Scale
from workbench.analyses.settings import Number, OneColumn, SettingError
from workbench.analyses.testing import alternative_setting, claims, tested_by_own_prior
from workbench.analyses.writing import Writer, list_text
from workbench.data.table import Column, Values
from workbench.distributions import StretchedBeta
from workbench.distributions.base import CORRELATION, Domain
from workbench.inference.bayes_factors.correlation import correlation_test, correlation_test_of_any_prior
from workbench.inference.posterior import Posterior
from workbench.language.syntax import quoted
from workbench.results.bayes_factor import BayesFactor
from workbench.results.figures.marks import Dots, Figure, Line
from workbench.results.figures.pairs import pairs_figure
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.view import Question, View
from workbench.results.wording import column_naming, rounded

_PAIRS = Domain("a whole number, 3 or more", 3, includes_ends=True, whole=True)
_UNKNOWNS = ("rho", "mean_x", "mean_y", "sd_x", "sd_y")
# Nearer to 1 than this, what is left of the scatter is mostly rounding.
_PERFECT = 1 - 1e-12


class Correlation(Plan):
    kind, title, order = "correlation", "Correlation", 70
    question = "Do two measurements rise and fall together?"
    layouts = {"rows": "One row for each case", "typed": "Typed r and n"}

    x = OneColumn("First (x)", roles.NUMBERS, "The measurement along the plot.", layouts=("rows",))
    y = OneColumn("Second (y)", roles.NUMBERS, "The measurement up the plot.", layouts=("rows",))
    r = Number("Correlation r", "Pearson's correlation in the sample.", CORRELATION, layouts=("typed",))
    n = Number("Pairs n", "How many pairs it was worked out from.", _PAIRS, layouts=("typed",))
    alternative = alternative_setting()

    @classmethod
    def picture(cls) -> Figure:
        x = np.linspace(0.12, 0.88, 11)
        y = 0.15 + 0.7 * x + np.array([5, -9, 13, -4, 17, -14, 3, -17, 12, -7, 8]) / 100
        line = Line(np.array([0.06, 0.94]), np.array([0.19, 0.81]), "prior", "thin")
        return Figure({"line": line, "points": Dots(x, y, "posterior", 6)})

    def prepare(self) -> None:
        if self.layout == "typed":
            return
        if self.x is self.y:
            raise SettingError("y", "Choose two different columns.")
        if self.x.rows != self.y.rows:
            lengths = f"{self.x.name} has {self.x.rows:,} values and {self.y.name} has {self.y.rows:,}"
            raise SettingError("y", f"A correlation needs pairs, but {lengths}.")
        if not (count := len(self._pairs[0])):
            return
        if count < _PAIRS.low:
            raise SettingError(
                "y", f"A correlation needs at least 3 rows with both values, and the data have only {count}."
            )
        for name, column, values in zip("xy", (self.x, self.y), self._pairs, strict=True):
            if not np.ptp(values):
                raise SettingError(name, f"{column.name} is the same in every row, so it has no correlation.")
        if abs(self._sample[0]) > _PERFECT:
            reason = f"lie exactly on a line, so their correlation is {self._sample[0]:.0f} and nothing is uncertain."
            raise SettingError("y", f"{self.x.name} and {self.y.name} {reason} One may be worked out from the other.")

    @cached_property
    def _pairs(self) -> list[Values]:
        return complete_numbers(self.x, self.y)

    @cached_property
    def _sample(self) -> tuple[float, float]:
        """r and n."""
        if self.layout == "typed":
            return self.r, self.n
        if not (count := len(self._pairs[0])):
            return 0.0, 0
        first, second = ((each - each.mean()) / np.ptp(each) for each in self._pairs)
        return float(np.corrcoef(first, second)[0, 1]), count

    @property
    def _words(self) -> tuple[str, str]:
        return (column_naming(self.x).words, column_naming(self.y).words) if self.layout == "rows" else ("x", "y")

    def write(self, text: Writer) -> None:
        of = " of {} and {}".format(*self._words) * (self.layout == "rows")
        pair = "|".join(sorted([self.x.name, self.y.name])) if self.layout == "rows" else ""
        rho = text.prior("rho", "StretchedBeta(mean=0, size=6)", f"correlation{of}", basis=pair)
        if self.layout == "typed":
            self._write_typed(text, rho)
            return
        mean_x, sd_x = self._write_margin(text, "x", self.x, self._pairs[0])
        mean_y, sd_y = self._write_margin(text, "y", self.y, self._pairs[1])
        x, y, across, up = quoted(self.x.name), quoted(self.y.name), column_naming(self.x), column_naming(self.y)
        slope = text.define(
            "slope", f"{rho} * {sd_y} / {sd_x}", f"change in {up.words} per unit of {across.words}", up.unit
        )
        text.comment("Together, these two lines say that the pairs are bivariate normal.")
        scatter = f"{sd_y} * sqrt(1 - {rho}^2)"
        text.observe(y, f"Normal({mean_y} + {slope} * ({x} - {mean_x}), {scatter})", up.words, up.unit)
        if (~self.x.missing).sum() > len(self._pairs[0]):
            text.comment("The comparison is 1, or missing in a row that lacks the second value.")
            x = f"{x} * ({y} == {y})"
        text.observe(x, f"Normal({mean_x}, {sd_x})", across.words, across.unit)

    def _write_margin(self, text: Writer, axis: str, column: Column, values: Values) -> tuple[str, str]:
        def scale() -> Scale:
            return Scale.of(values, None, column.name) if len(values) else Scale(0, 1)

        # Priors that were written with no data to go by give way when some arrive.
        named, basis = column_naming(column), column.name + "|no data" * (not len(values))
        mean = text.prior(
            f"mean_{axis}", lambda: scale().location_prior(), f"mean of {named.words}", named.unit, basis=basis
        )
        sd = text.prior(
            f"sd_{axis}", lambda: _spread_prior(scale().spread), f"spread of {named.words}", named.unit, basis=basis
        )
        return mean, sd

    def _write_typed(self, text: Writer, rho: str) -> None:
        sd_x = text.prior("sd_x", _spread_prior(1), "true spread of x, over that of its sample")
        sd_y = text.prior("sd_y", _spread_prior(1), "true spread of y, over that of its sample")
        r, n = text.define("r", list_text([self.r])), text.define("n", list_text([self.n]))
        text.comment("With both samples scaled to variance 1, this is the exact likelihood of bivariate normal pairs.")
        scatter = text.define("scatter", f"{sd_y} * sqrt(1 - {rho}^2)", "spread of y about the line")
        text.observe(r, f"Normal({rho} * {sd_y} / {sd_x}, {scatter} / sqrt({n} - 1))", "slope in a new sample")
        for name, value, lost, spread in (("variance_x", "[1]", 1, sd_x), ("unexplained", f"1 - {r}^2", 2, scatter)):
            text.observe(text.define(name, value), f"Gamma(({n} - {lost}) / 2, ({n} - 1) / (2 * {spread}^2))")

    @property
    def focus(self) -> str:
        return self.name("rho")

    @property
    def first_question(self) -> Question:
        return side_question(self.alternative)

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        (r, n), marginal = self._sample, posterior.marginal(self.focus)
        if not n:
            return []
        said = [f"In the {n:,.0f} pairs themselves, r is {rounded(r, min(0.001, (1 - abs(r)) / 10))}."]
        if marginal.atoms():
            return said
        (rises, chance), (x, y) = told_side(marginal, self.alternative), self._words
        return [f"The chance that {y} tends to {'rise' if rises else 'fall'} as {x} rises is {chance}.", *said]

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        if not self._sample[1]:
            return None
        return tested_by_own_prior(
            claims("the correlation", "0", self.alternative),
            posterior,
            self.focus,
            StretchedBeta,
            lambda a, b: correlation_test(*self._sample, a, b, self.alternative),
            lambda prior: correlation_test_of_any_prior(*self._sample).under(prior, self.alternative),
            "It rests on your prior for the correlation, with the standard flat priors for the means and spreads.",
        )

    def exhibits(self) -> Mapping[str, Exhibit]:
        return {"scatter": Exhibit("Scatter plot", self._scatter)} if self.layout == "rows" and self._sample[1] else {}

    def _scatter(self, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
        joint = Joint.of(posterior, list(map(self.name, _UNKNOWNS)))
        return pairs_figure(self._pairs, (column_naming(self.x), column_naming(self.y)), joint, view, earlier, held)


def _spread_prior(spread: float) -> str:
    """Nearly flat on the log scale, like the Bayes factor's, so that the estimate and the test agree."""
    return f"LogNormal({round(math.log(spread), 2) + 0.0:g}, 1.5)"
