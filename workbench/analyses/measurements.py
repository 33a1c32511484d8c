"""What the analyses of means share: heavy tails, typed summaries, the plot of the data, and their sentences."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.analyses.plan import Plan
from workbench.analyses.samples import Samples
from workbench.analyses.scales import PlausibleRange, Scale
from workbench.analyses.settings import Given, SettingError, Switch
from workbench.analyses.writing import Writer
from workbench.data.table import Column, Rows
from workbench.distributions.base import Domain
from workbench.inference.marginals import Marginal
from workbench.inference.posterior import Posterior
from workbench.language.summaries import MOST_SUMMARISED
from workbench.results.answer import chance, region_text
from workbench.results.bayes_factor import BayesFactor
from workbench.results.figures.marks import Figure
from workbench.results.figures.samples import evenly, samples_figure
from workbench.results.interpretation import Exhibit
from workbench.results.view import Question, View
from workbench.results.wording import Naming, coarse_resolution, column_naming, level_text, rounded

SIZE = Domain(f"a whole number from 1 to {MOST_SUMMARISED:,}", 1, MOST_SUMMARISED, includes_ends=True, whole=True)
UNNAMED = Naming("", "value")
_MOST_DRAWN = 40


class Measured(Plan):
    """In the layout `t` the data's units are unknown, so the model is about the effect size alone."""

    heavy_tails = Switch(
        "Heavy tails", "Allow for outliers, so that a few far values cannot pull the mean.", layouts=("rows", "wide")
    )
    plausible = PlausibleRange().optional()

    samples: Samples
    measure: Naming
    """What was measured."""
    groups: Sequence[str]
    """Each in the words that stand for it."""
    # `prepare` sets those three.

    @classmethod
    def remedy(cls, change: str, given: Given) -> dict[str, str]:
        # The switch would put an estimate in the place of a known sd.
        return {} if given.get("known_sd") else {"heavy_tails": "yes"}

    @cached_property
    def means(self) -> Sequence[str]:
        """The element that is each group's mean."""
        return [self.name("mu")]

    def scale(self) -> Scale:
        return self.samples.scale(
            self.plausible, self.measure.words if self.measure.symbol else f"the {self.measure.words}"
        )

    def scaled(
        self,
        text: Writer,
        name: str,
        default: Callable[[], str],
        title: str,
        unit: str,
        over: str = "",
        basis: str = "",
    ) -> str:
        """A prior whose default is scaled to the data."""
        return text.prior(name, default, title, unit, over, basis, follows=self.samples.rows is None)

    @property
    def spread_title(self) -> str:
        return f"spread of {self.measure.words}"

    def write_spread(self, text: Writer, over: str = "") -> str:
        return self.scaled(
            text, "sigma", lambda: self.scale().spread_prior(), self.spread_title, self.measure.unit, over
        )

    def write_family(self, text: Writer) -> str:
        """The data's distribution, as far as its location."""
        if not self.heavy_tails:
            return "Normal("
        # At least one degree of freedom, so that the values have a mean (Kruschke, 2013).
        excess = text.prior("nu_minus_1", "Exponential(mean=29)", "tails' degrees of freedom, less 1")
        nu = text.define("nu", f"{excess} + 1", "number of degrees of freedom")
        return f"StudentT({nu}, "

    def write_standardised(self, text: Writer, title: str) -> tuple[str, str]:
        """The effect size and the spread, for data that stand in for a t statistic."""
        effect = text.prior("effect_size", "Cauchy(0, 0.707)", title)
        sigma = text.prior("sigma", "LogNormal(0, 3)", "true spread, over that of the sample")
        text.comment("These summaries have the same t, in units of the sample's sd.")
        return effect, sigma

    def effect_sentences(self, posterior: Posterior, view: View) -> list[str]:
        marginal = posterior.marginal(self.name("effect_size"))
        if self.layout == "t" or marginal.atoms():
            return []
        resolution = coarse_resolution(marginal)
        size, region = rounded(marginal.median, resolution), region_text(view.region(marginal), resolution)
        unit = "times the spread" if self.heavy_tails else "standard deviations"
        return [f"The effect size is about {size} {unit} ({level_text(view.level)}: {region})."]

    def qualified(self, factor: BayesFactor, unequal_spreads: bool = False) -> BayesFactor:
        """With a word on what the estimate allows for and the test does not."""
        allowed = ["heavy tails"] * self.heavy_tails + ["unequal spreads"] * unequal_spreads
        if not allowed or factor.log_value is None:
            return factor
        remark = f"Unlike the estimate, it does not allow for {' or '.join(allowed)}."
        return replace(factor, remark=f"{factor.remark} {remark}", caution=remark)

    @cached_property
    def drawn(self) -> Rows:
        """The groups that a plot has room for."""
        if len(self.groups) <= _MOST_DRAWN:
            return np.arange(len(self.groups))
        ranked = np.argsort(-self.samples.means, kind="stable")[: max(len(self.samples.filled), 1)]
        return np.asarray(ranked[evenly(len(ranked), _MOST_DRAWN // 2)])

    def drawn_means(self, posterior: Posterior) -> dict[str, Marginal]:
        return {self.groups[each]: posterior.marginal(self.means[each]) for each in self.drawn}

    def captioned(self, figure: Figure) -> Figure:
        if len(self.drawn) == len(self.groups):
            return figure
        which = f"These are {len(self.drawn)} of {len(self.groups):,} groups, from the highest average to the lowest."
        return replace(figure, caption=f"{figure.caption} {which}")

    def exhibits(self) -> Mapping[str, Exhibit]:
        return {"data": Exhibit("Data and estimate", self._data)} if self.samples.rows and self.samples.total else {}

    def _data(self, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
        values = [self.samples.sorted_values[each] for each in self.drawn]
        return self.captioned(
            samples_figure(self.drawn_means(posterior), values, view, earlier, held, self.measure.phrase)
        )

    def refuse_ties(self, groups: Sequence[int]) -> None:
        """For groups that share a spread. At one degree of freedom, this many equal values leave it no posterior."""
        if not self.heavy_tails:
            return
        lists = [values for each in groups if len(values := self.samples.sorted_values[each])]
        ties = sum(int(np.unique(values, return_counts=True)[1].max()) for values in lists)
        if ties - len(lists) > sum(map(len, lists)) - ties:
            where = f" in {self.groups[groups[0]]}" * (len(groups) == 1 < len(self.groups))
            reason = "so heavy tails would take all the others for outliers. Turn heavy tails off."
            raise SettingError("heavy_tails", f"Most of the values{where} are equal, {reason}")


def shared_naming(columns: Sequence[Column]) -> Naming:
    """For several columns that hold one kind of measurement."""
    units = {column_naming(column).unit for column in columns}
    return replace(UNNAMED, unit=units.pop() if len(units) == 1 else "")


def side_question(alternative: str, null: float = 0.0) -> Question:
    return Question(-math.inf, null) if alternative == "less" else Question(null, math.inf)


def told_side(marginal: Marginal, alternative: str, null: float = 0.0) -> tuple[bool, str]:
    """The side that was expected, or else the likelier: whether it is above, and its chance in words."""
    above = marginal.median > null if alternative == "two-sided" else alternative == "greater"
    return above, chance(marginal, side_question("greater" if above else "less", null))
