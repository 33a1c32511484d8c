"""The difference between the means of two groups."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from workbench.analyses import roles
from workbench.analyses.group_means import GroupMeans, group_setting, groups_picture, outcome_setting, spreads_setting
from workbench.analyses.measurements import side_question, told_side
from workbench.analyses.samples import alike_columns
from workbench.analyses.scales import Scale
from workbench.analyses.settings import Given, Level, Number, OneColumn, Option, SettingError
from workbench.analyses.tallies import check_lengths
from workbench.analyses.testing import TTested
from workbench.analyses.writing import Writer, is_level
from workbench.data.table import Table
from workbench.inference.posterior import Posterior
from workbench.phrases import listed
from workbench.results.bayes_factor import BayesFactor
from workbench.results.figures.marks import Figure
from workbench.results.figures.tables import estimates_table
from workbench.results.interpretation import Exhibit
from workbench.results.view import Question, View


class _OneOfMany(Level):
    def on_show(self, table: Table, given: Given) -> bool:
        return len(self.choices(table, given)) > 2 or bool(given[self.name])


class TwoGroups(GroupMeans, TTested):
    kind, title, order = "two-groups", "Two groups", 50
    question = "Is one group higher than another?"
    layouts = {
        "rows": "One row for each case",
        "wide": "One column for each group",
        "t": "Typed t and sizes",
        "summary": "Typed n, mean and sd",
    }

    outcome = outcome_setting()
    group = group_setting(2, 2)
    first_group = _OneOfMany(
        "Compare", "group", "The difference is this group minus the other.", layouts=("rows",)
    ).optional()
    second_group = _OneOfMany("With", "group", "The other of the two groups.", layouts=("rows",)).optional()
    first = OneColumn("First", roles.NUMBERS, "The difference is this group minus the second.", layouts=("wide",))
    second = OneColumn("Second", roles.NUMBERS, "The other group, which may be longer or shorter.", layouts=("wide",))
    t = Number("t", "Student's t for equal spreads, positive if the first group is higher.", layouts=("t",))
    n, mean, sd, names = GroupMeans.n, GroupMeans.mean, GroupMeans.sd, GroupMeans.names
    spreads = spreads_setting("unequal")
    priors_on = Option(
        "Priors on",
        {"both": "Both means", "each": "Each mean", "difference": "The difference"},
        "What you want to state a belief about in the Priors panel.",
        layouts=("rows", "wide", "summary"),
    )

    @classmethod
    def picture(cls) -> Figure:
        return groups_picture([0.34, 0.62])

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        found, columns = super().suggestion(table), alike_columns(table)
        if found and found["layout"] == "rows":
            return found
        return {"layout": "wide", "first": columns[0].name, "second": columns[1].name} if len(columns) == 2 else None

    def prepare(self) -> None:
        if self.layout == "rows":
            if len(self.group.groups[0]) > 2 or self.first_group or self.second_group:
                self.picked = self._pick()
            self.take_rows(self.outcome, self.group)
        elif self.layout == "wide":
            if self.first is self.second:
                raise SettingError("second", "Choose two different columns.")
            self.take_columns([self.first, self.second])
        elif len(self.n) != 2:
            raise SettingError("n", "Give two sizes, one for each group, as in 12, 30.")
        elif self.layout == "summary":
            self.take_typed(self.mean, self.sd)
        elif sum(self.n) < 3:
            raise SettingError("n", "A t statistic needs at least 3 values in all.")
        else:
            half = self.t * math.sqrt(1 / self.n[0] + 1 / self.n[1]) / 2
            self.take_typed([half, -half], [1.0, 1.0])

    def _pick(self) -> tuple[str, str]:
        if not self.first_group or not self.second_group:
            labels = self.group.groups[0]
            raise SettingError(
                "second_group" if self.first_group else "first_group",
                f"{self.group.name} has {len(labels):,} groups: {listed(labels, 5)}. Choose the two to compare. "
                "To compare every pair, start the analysis “Several groups”.",
            )
        if self.first_group == self.second_group:
            raise SettingError("second_group", "Choose two different groups.")
        if self.heavy_tails:
            advice = "Turn them off, or filter out the other groups in the Data panel."
            raise SettingError("heavy_tails", f"Heavy tails cannot be used with two groups that are picked. {advice}")
        # The model sees only summaries, so it cannot refuse these itself.
        for column in (each for each in (self.outcome, self.group) if each.strays):
            row, cell = min(column.strays.items())
            raise SettingError(
                "outcome", f'Row {row + 1} of {column.name} has "{cell}" among numbers. Correct that cell.'
            )
        check_lengths("group", self.outcome, self.group)
        return self.first_group, self.second_group

    def write(self, text: Writer) -> None:
        direction = "({} minus {})".format(*self.groups)
        if self.layout == "t":
            effect, sigma = self.write_standardised(text, f"effect size {direction}")
            middle = text.prior("mu_mid", "Normal(0, 100)", "midpoint of the two means")
            for place, sign in enumerate("+-"):
                distribution = f"Normal({middle} {sign} {effect} * {sigma} / 2, {sigma})"
                text.observe(self.samples.summary_text(place), distribution, f"a new value for {self.groups[place]}")
            return
        title = f"difference in mean {self.measure.words} {direction}"
        over = self.write_groups(text) if self.unequal or self.priors_on == "both" else ""
        by_row, means = self._write_means(text, over, title)
        sigma = self.write_data(text, over, by_row, means)
        if self.priors_on != "difference":
            text.define("difference", " - ".join(means), title, self.measure.unit)
        if self.unequal:
            first, second = self.members(sigma)
            text.define("spread_ratio", f"{first} / {second}", "ratio of the spreads ({} over {})".format(*self.groups))
            sigma = f"sqrt(({first}^2 + {second}^2) / 2)"
        text.define("effect_size", f"{self.name('difference')} / {sigma}", f"effect size {direction}")

    def _write_means(self, text: Writer, over: str, title: str) -> tuple[str, list[str]]:
        """Each row's mean and each group's, as formulas."""
        words, unit = f"mean {self.measure.words}", self.measure.unit

        def vague() -> str:
            return self.scale().location_prior()

        def about_zero() -> str:
            return Scale(0.0, self.scale().spread).location_prior()

        if self.priors_on == "both":
            mu = self.scaled(text, "mu", vague, words, unit, over)
            return f"{mu}[{over}]", self.members(mu)
        titles = {f"mu_{place}": f"{words} for {group}" for place, group in enumerate(self.groups, 1)}
        # These priors are about particular groups, unlike one that all the means share.
        among = "|".join(column.name for column in self.sources[1:])
        if self.priors_on == "each":
            means = [self.scaled(text, name, vague, own, unit, basis=f"{among}|{own}") for name, own in titles.items()]
        else:
            difference = self.scaled(text, "difference", about_zero, title, unit, basis=f"{among}|{title}")
            middle = self.scaled(text, "mu_mid", vague, "midpoint of the two means", unit)
            formulas = (f"{middle} {sign} {difference} / 2" for sign in "+-")
            means = [text.define(name, each, titles[name], unit) for name, each in zip(titles, formulas, strict=True)]
        if not self.reads_rows:
            return "", means
        terms = (f"{mean} * {is_level(self.group, label)}" for mean, label in zip(means, self.labels, strict=True))
        return " + ".join(terms), means

    @cached_property
    def means(self) -> Sequence[str]:
        return self.elements("mu") if self.priors_on == "both" else [self.name("mu_1"), self.name("mu_2")]

    @property
    def focus(self) -> str:
        return self.name("effect_size" if self.layout == "t" else "difference")

    @property
    def first_question(self) -> Question:
        return side_question(self.alternative)

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        marginal = posterior.marginal(self.focus)
        if not self.samples.total or marginal.atoms():
            return []
        above, chance = told_side(marginal, self.alternative)
        higher, lower = self.groups if above else self.groups[::-1]
        said = f"The chance that the mean is higher for {higher} than for {lower} is {chance}."
        return [said, *self.effect_sentences(posterior, view)]

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        return self._factor if self.samples.total else None

    @cached_property
    def _factor(self) -> BayesFactor:
        samples, (first, second) = self.samples, self.groups
        factor = self.two_sample_factor((first, second), samples.sizes, samples.means, samples.sds)
        return self.qualified(factor, self.unequal)

    def exhibits(self) -> Mapping[str, Exhibit]:
        return {} if self.layout == "t" else {**super().exhibits(), "groups": Exhibit("Groups", self._table, True)}

    def _table(self, posterior: Posterior, view: View, *_: object) -> Figure:
        rows = dict(zip(self.means, self.groups, strict=True))
        caption = f"Each group's mean {self.measure.phrase}, beside its data."
        return estimates_table(posterior, view, rows, "Group", self.data_columns([0, 1]), caption)
