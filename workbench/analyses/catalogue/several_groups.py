"""The means of several groups, separate or partially pooled."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import special

from workbench.analyses import roles
from workbench.analyses.group_means import GroupMeans, group_setting, groups_picture, outcome_setting
from workbench.analyses.samples import alike_columns
from workbench.analyses.settings import Columns, SettingError, Switch, joined
from workbench.analyses.testing import (
    alternative_setting,
    anova_factor,
    anova_scale_setting,
    mean_claims,
    tested,
    two_sample_t,
)
from workbench.analyses.writing import Writer
from workbench.data.table import Table
from workbench.inference.bayes_factors.base import NoBayesFactor
from workbench.inference.bayes_factors.means import EffectPrior, t_test
from workbench.inference.posterior import Posterior
from workbench.results.bayes_factor import BayesFactor, ratio_text
from workbench.results.checks import Check
from workbench.results.figures.marks import Figure, Grid
from workbench.results.figures.several import forest
from workbench.results.figures.tables import (
    differences_table,
    estimate_cells,
    estimate_headers,
    estimates_table,
    rank_columns,
)
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.view import View

# Ranking more groups than this would slow a drag, so it is left to the table.
_MOST_RANKED = 50
_MOST_TESTED = 12
_MOST_LINES = 200


class SeveralGroups(GroupMeans):
    kind, title, order = "several-groups", "Several groups", 55
    question = "Which of several groups differ, and which is highest?"
    layouts = {"rows": "One row for each case", "wide": "One column for each group", "summary": "Typed n, mean and sd"}

    outcome = outcome_setting()
    group = group_setting(3, math.inf)
    columns = Columns("Groups", roles.NUMBERS, "A column for each group; their lengths may differ.", layouts=("wide",))
    n, mean, sd, names, spreads = GroupMeans.n, GroupMeans.mean, GroupMeans.sd, GroupMeans.names, GroupMeans.spreads
    pooling = Switch(
        "Partial pooling", "Let the groups inform each other, which reins in those that are extreme by luck."
    )
    anova_scale = anova_scale_setting()
    alternative = alternative_setting()

    @classmethod
    def picture(cls) -> Figure:
        return groups_picture([0.42, 0.64, 0.32])

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        found, columns = super().suggestion(table), alike_columns(table)
        if found and found["layout"] == "rows":
            return found
        return {"layout": "wide", "columns": joined(each.name for each in columns)} if len(columns) > 2 else None

    def prepare(self) -> None:
        if self.layout == "rows":
            self.take_rows(self.outcome, self.group)
            return
        name, count = ("columns", len(self.columns)) if self.layout == "wide" else ("n", len(self.n))
        if count < 2:
            raise SettingError(name, "A comparison needs at least two groups.")
        if count > _MOST_LINES:
            raise SettingError(name, f"For more than {_MOST_LINES} groups, give one row for each case.")
        if self.layout == "wide":
            self.take_columns(self.columns)
        else:
            self.take_typed(self.mean, self.sd)

    def write(self, text: Writer) -> None:
        over, words, unit = self.write_groups(text), f"mean {self.measure.words}", self.measure.unit
        if self.pooling:
            overall = self.scaled(text, "mu_all", lambda: self.scale().location_prior(), f"overall {words}", unit)
            tau = self.scaled(
                text, "tau", lambda: self.scale().spread_prior(1.5), "spread between the groups' means", unit
            )
            mu = text.prior("mu", f"Normal({overall}, {tau})", words, unit, over)
        else:
            mu = self.scaled(text, "mu", lambda: self.scale().location_prior(), words, unit, over)
        sigma = self.write_data(text, over, f"{mu}[{over}]", self.members(mu))
        if self.pooling:
            within = f"sqrt(mean({sigma}^2))" if self.unequal else sigma
            text.define("effect_size", f"{tau} / {within}", "spread between groups, over that within them")

    @cached_property
    def _compared(self) -> list[int]:
        """A group with no data would win or lose on its prior alone. Many are listed from the highest down."""
        if not self.samples.total:
            return list(range(len(self.groups)))
        filled = self.samples.filled.tolist()
        return filled if len(filled) <= _MOST_RANKED else sorted(filled, key=lambda each: -self.samples.means[each])

    @cached_property
    def _rows(self) -> dict[str, str]:
        return {self.means[each]: self.groups[each] for each in self._compared}

    @property
    def focus(self) -> str:
        if self.pooling:
            return self.name("tau")
        return self.means[int(np.nanargmax(self.samples.means)) if self.samples.total else 0]

    @property
    def plot(self) -> str:
        return "data" if self.samples.rows and not self.pooling else "means"

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        if not self.samples.total:
            return []
        if len(self._rows) > _MOST_RANKED:
            luck = " Among so many, the extremes owe much to luck, which partial pooling allows for." * (
                not self.pooling
            )
            return [f"The table “Groups” ranks the {len(self._rows):,} groups.{luck}"]
        joint, groups = Joint.of(posterior, list(self._rows)), list(self._rows.values())
        if not np.ptp(joint.values[0]):
            return ["These priors give every group the same mean."]
        return [
            f"The {end} mean is most likely that of {groups[shares.argmax()]}, "
            f"with a chance of {joint.chance(shares.max())}."
            for end, shares in (("highest", joint.highest), ("lowest", joint.lowest))
        ]

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        return self._factor if self.samples.total else None

    @cached_property
    def _factor(self) -> BayesFactor:
        samples = self.samples
        if self.alternative != "two-sided" and len(self._compared) == 2:
            return self.qualified(self._directed_factor(*self._compared), self.unequal)
        factor = self.qualified(anova_factor(samples.sizes, samples.means, samples.sds, self.anova_scale), self.unequal)
        if self.alternative == "two-sided":
            return factor
        return replace(factor, remark=f"{factor.remark} It has no direction; the tests in “Effect sizes” have yours.")

    def _directed_factor(self, first: int, second: int) -> BayesFactor:
        return tested(
            mean_claims((self.groups[first], self.groups[second]), self.alternative),
            lambda scale: self._pair_test((first, second), scale),
            self.anova_scale,
            "This t-test assumes normal values with one spread. It rests on a Cauchy(0, "
            f"{self.anova_scale * math.sqrt(2):.3g}) prior for the effect in standard deviations, cut at 0, not on "
            "the priors of the estimate.",
            "scale of the prior on the groups' effects (standard deviations)",
        )

    def _pair_test(self, pair: tuple[int, int], scale: float) -> float:
        samples = self.samples
        statistic = two_sample_t(*(each[list(pair)] for each in (samples.sizes, samples.means, samples.sds)))
        # With this scale, the t-test and the ANOVA of two groups agree.
        return t_test(*statistic, EffectPrior(scale=scale * math.sqrt(2)), self.alternative)

    def checks(self, posterior: Posterior) -> list[Check]:
        found = super().checks(posterior)
        if self.alternative != "two-sided" and len(self._compared) > 2:
            detail = "Among more than two groups it tests for any difference. “Effect sizes” has one-sided tests."
            found.append(Check("fit", "note", "The Bayes factor has no direction", detail))
        return found

    def exhibits(self) -> Mapping[str, Exhibit]:
        return {
            **super().exhibits(),
            "means": Exhibit("Shrinkage" if self.pooling else "Means", self._forest),
            "groups": Exhibit("Groups", self._table, True),
            "differences": Exhibit("Differences", self._differences, True),
            "effects": Exhibit("Effect sizes", self._effects, True),
        }

    def _forest(self, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
        samples, raw = self.samples, None
        if self.pooling:
            df = samples.sizes - 1 if self.unequal else np.float64(samples.total - len(samples.filled))
            with np.errstate(all="ignore"):
                sds = samples.sds if self.unequal else np.sqrt(samples.squares / df)
                reach = special.stdtrit(df, (1 + view.level) / 2) * sds / np.sqrt(samples.sizes)
            raw = np.column_stack([samples.means, samples.means - reach, samples.means + reach])[self.drawn]
        label = f"mean {self.measure.phrase}"
        return self.captioned(forest(self.drawn_means(posterior), view, earlier, held, label, raw))

    def _table(self, posterior: Posterior, view: View, *_: object) -> Figure:
        further = rank_columns(Joint.of(posterior, list(self._rows))) | self.data_columns(self._compared)
        caption = f"Each group's mean {self.measure.phrase}, beside its data."
        return estimates_table(posterior, view, self._rows, "Group", further, caption)

    def _differences(self, posterior: Posterior, view: View, *_: object) -> Figure:
        return differences_table(posterior, view, self._rows, f"Differences in mean {self.measure.phrase}.")

    def _effects(self, posterior: Posterior, view: View, *_: object) -> Figure:
        groups = self._compared[:_MOST_TESTED]
        spreads = self.elements("sigma") if self.unequal else [self.name("sigma")] * len(self.groups)
        joint = Joint.of(posterior, [names[each] for names in (self.means, spreads) for each in groups])
        means, sds = (dict(zip(groups, half, strict=True)) for half in np.split(joint.values.T, 2))
        rows = []
        for (first, second), factor in self._pair_factors.items():
            sizes = (means[first] - means[second]) * math.sqrt(2) / np.hypot(sds[first], sds[second])
            words = f"{self.groups[first]} minus {self.groups[second]}"
            rows.append((words, *estimate_cells(joint.marginal(sizes), view), factor))
        side = {"two-sided": "a difference", "greater": "a difference above 0", "less": "a difference below 0"}
        caption = (
            "Differences over the spread. Each Bayes factor is a t-test of that pair alone, for "
            f"{side[self.alternative]} against none, with no allowance for the number of pairs."
        ) + f" These are the first {len(groups)} groups." * (len(groups) < len(self._compared))
        return Figure(grid=Grid(("Effect size", *estimate_headers(view), "Bayes factor"), tuple(rows)), caption=caption)

    @cached_property
    def _pair_factors(self) -> dict[tuple[int, int], str]:
        found = {}
        for pair in combinations(self._compared[:_MOST_TESTED], 2):
            try:
                found[pair] = ratio_text(self._pair_test(pair, self.anova_scale))
            except NoBayesFactor:
                found[pair] = "none"
        return found
