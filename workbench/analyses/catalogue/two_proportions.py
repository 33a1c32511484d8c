"""Two or more proportions, as in an A/B test."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from workbench.analyses import roles
from workbench.analyses.settings import Names, Numbers, OneColumn, Option, SettingError, Switch
from workbench.analyses.successes import Success, observe_successes, success_checks
from workbench.analyses.tallies import OWN_PRIORS, POOLING, GuessedColumn, Tallied, Tally, check_lengths, typed_column
from workbench.analyses.testing import tested
from workbench.analyses.writing import Writer, is_level, list_text
from workbench.data.table import Column, Table, Values
from workbench.distributions.base import COUNT
from workbench.inference.bayes_factors.counts import table_test
from workbench.inference.posterior import Posterior
from workbench.language.syntax import quoted
from workbench.results.bayes_factor import BayesFactor
from workbench.results.checks import Check
from workbench.results.figures.marks import Area, Figure, Line, Mark
from workbench.results.joint import Joint
from workbench.results.view import Question, View
from workbench.results.wording import Naming, coarse_resolution, column_naming, level_text, rounded

_ROWS, _COUNTS, _TYPED = ("rows",), ("counts",), ("typed",)
# With a row for each group, there may be only two values.
_FEW_COUNTS = replace(roles.COUNTS, likely=lambda each: not each.numbers_rows)


class TwoProportions(Tallied):
    kind, title, order = "two-proportions", "Two or more proportions", 15
    question = "Does it happen more often in one group?"
    layouts = {"rows": "One row for each case", "counts": "Columns of counts", "typed": "Typed counts"}
    symbol, noun, size_header = "p", "share", "Out of"
    measures = {
        "{} minus {}": np.subtract,
        "Ratio of {} to {}": np.divide,
        "Odds ratio of {} to {}": lambda first, second: first * (1 - second) / (second * (1 - first)),
    }

    outcome = OneColumn(
        "Outcome",
        roles.TWO_CLASSES,
        "The column that says what happened.",
        hint="outcome|result|succ|conver|click|surviv|died|pass|respon|cured",
        layouts=_ROWS,
    )
    success = Success("Count", "outcome", "The value whose share you want.", layouts=_ROWS)
    group = OneColumn("Group", roles.GROUPS, "The column that says which group each case is in.", layouts=_ROWS)
    successes = OneColumn(
        "Successes", _FEW_COUNTS, "How often it happened.", hint="succ|yes|event|conver|click|^k$", layouts=_COUNTS
    )
    trials = OneColumn(
        "Out of",
        roles.COUNTS,
        "How many cases there were in all.",
        hint="trial|total|visit|patients|^n$",
        only_hinted=True,
        layouts=_COUNTS,
    )
    counted_group = (
        GuessedColumn("Group", roles.LABELS, "With none, each row is a group.", layouts=_COUNTS)
        .named("group")
        .optional()
    )
    typed_successes = Numbers("Successes", "How often it happened in each group.", COUNT, layouts=_TYPED).named(
        "successes"
    )
    typed_trials = Numbers("Out of", "How many cases each group had.", COUNT, layouts=_TYPED).named("trials")
    names = Names("Names", "What to call the groups, if not A, B and so on.", layouts=_TYPED).optional()
    better = Option("Better is", {"higher": "Higher", "lower": "Lower"}, "Whether the best share is the highest.")
    pooling = Switch("Pool the groups", POOLING)
    own_priors = Switch("A prior for each", OWN_PRIORS, when=lambda given: not Switch.is_on(given["pooling"]))

    @classmethod
    def picture(cls) -> Figure:
        marks: dict[str, Mark] = {}
        for name, left, share, role in (("first", 0.16, 0.36, "prior"), ("second", 0.56, 0.7, "posterior")):
            x = np.array([left, left, left + 0.28, left + 0.28])
            marks[f"{name} whole"] = Area(x, np.array([0.08, 0.92, 0.92, 0.08]), "border", 0.7, 0.08)
            marks[name] = Area(x, np.array([0.08, share, share, 0.08]), role, 0.9, 0.08)
        return Figure({**marks, "floor": Line(np.array([0.06, 0.94]), np.full(2, 0.08), "faint", "hair")})

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        """A column's name may suggest an outcome though it has many values."""
        given = super().suggestion(table)
        outcome = table.by_name.get(given.get("outcome", "")) if given else None
        return None if outcome and roles.facts(outcome).distinct > 2 else given

    def prepare(self) -> None:
        self.pooled, self.separate_priors = self.pooling, self.own_priors
        events, sizes, self.grouped_by, what = self._cases()
        if (over := np.flatnonzero(events > sizes)).size:
            where = "Group" if self.is_typed else "Row"
            raise SettingError("successes", f"{where} {over[0] + 1} has more successes than trials.")
        self.named, self.tally = Naming("p", f"share of {what}"), Tally.of(events, sizes, self.grouped_by)
        if len(self.tally.labels) < 2:
            raise SettingError(
                "successes" if self.is_typed else "group",
                "There must be at least two groups to compare. For a single one, choose One proportion.",
            )

    def _cases(self) -> tuple[Values, Values, Column | None, str]:
        """Each row's successes, trials and group, and words for what is counted."""
        if self.layout == "rows":
            if self.outcome is self.group:
                raise SettingError("group", "The group must be a different column from the outcome.")
            check_lengths("group", self.outcome, self.group)
            labels, places = self.outcome.groups
            events = places == (labels.index(self.success) if self.success in labels else -1)
            what = f"“{self.success}” in {self.outcome.name}"
            return events.astype(float), np.where(self.outcome.missing, np.nan, 1), self.group, what
        if self.layout == "counts":
            check_lengths("trials", self.successes, self.trials, self.counted_group)
            return self.successes.numbers, self.trials.numbers, self.counted_group, column_naming(self.successes).words
        count = len(self.typed_successes)
        if len(self.typed_trials) != count:
            raise SettingError("trials", "Give as many numbers of trials as of successes: one for each group.")
        letters = [chr(ord("A") + place) if count <= 26 else f"group {place + 1}" for place in range(count)]
        group = typed_column("names", self.names or letters, count)
        return np.array(self.typed_successes), np.array(self.typed_trials), group, "successes"

    @property
    def basis(self) -> str:
        return self.named.words

    def write(self, text: Writer) -> None:
        p = self._population(text) if self.pooled else self.declare_unpooled(text, "Beta(1, 1)")
        if self.layout == "rows":
            observe_successes(text, is_level(self.outcome, self.success), p, self.outcome, self.success)
        elif self.layout == "counts":
            text.observe(quoted(self.successes.name), f"Binomial({quoted(self.trials.name)}, {p})")
        else:
            successes = text.define("successes", list_text(self.typed_successes))
            text.observe(successes, f"Binomial({text.define('trials', list_text(self.typed_trials))}, {p})")
        if self.is_pair:
            (one, two), (first, second) = map(self.typed_element, self.compared), map(self.words, self.compared)
            text.define(
                "difference", f"{one} - {two}", f"difference in the {self.named.words} ({first} minus {second})"
            )
            text.define("ratio", f"{one} / {two}", f"ratio of the share for {first} to that for {second}")
            odds = f"({one} / (1 - {one})) / ({two} / (1 - {two}))"
            text.define("odds_ratio", odds, f"odds ratio of {first} to {second}")

    def _population(self, text: Writer) -> str:
        index = self.declare_index(text)
        # This makes every typical share equally likely, as Beta(1, 1) does without pooling.
        mu = text.prior("mu", "Logistic(0, 1)", "typical log odds")
        tau = text.prior("tau", "HalfNormal(1)", "spread of the groups' log odds")
        log_odds = text.prior("log_odds", f"Normal({mu}, {tau})", "log odds", over=index)
        text.define("typical", f"inv_logit({mu})", f"{self.named.words} in a typical group")
        return self.by_row(text.define("p", f"inv_logit({log_odds})", self.named.words), index)

    @property
    def focus(self) -> str:
        if self.lone is not None:
            return self.element(self.lone)
        return self.name("difference") if self.is_pair else self.extreme(self.better == "higher")

    @property
    def first_question(self) -> Question | None:
        return Question(0, math.inf) if self.is_pair and self.lone is None else None

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        if self.lone is not None:
            return [self.no_comparison]
        joint = self.joint(posterior)
        said = [self.ranking(joint, self.better == "higher")]
        losses, resolution = self._losses(joint)
        if not losses.any():
            return said
        if self.is_pair:
            said.append(self._ratio(posterior, view))
        best, other = np.argsort(losses, kind="stable")[:2]
        least, more = (_points(losses[at], resolution[at]) for at in (best, other))
        return [
            *said,
            f"If {self.better} is better, choosing {self.words(self.compared[best])} has the least expected loss: "
            f"{least} percentage points, against {more} for {self.words(self.compared[other])}.",
        ]

    def _ratio(self, posterior: Posterior, view: View) -> str:
        ratio, (first, second) = posterior.marginal(self.name("ratio")), map(self.words, self.compared)
        median, low, high = (
            rounded(each, min(coarse_resolution(ratio), each / 5))
            for each in (ratio.median, *ratio.equal_tailed(view.level))
        )
        interval = f"{level_text(view.level)}: {low} to {high}"
        return f"The share for {first} is about {median} times that for {second} ({interval})."

    def _losses(self, joint: Joint) -> tuple[Values, Values]:
        """In percentage points, each with the resolution that the draws support."""
        gaps = 100 * joint.shortfalls(self.better == "higher")
        losses = joint.weights @ gaps
        errors = np.sqrt(np.abs(joint.weights @ gaps**2 - losses**2) / joint.effective_size)
        # The loss of a clear winner lies in a tail that the draws hardly reach.
        return losses, np.maximum(np.maximum(2 * errors, losses / 100), 10 * losses.max() / joint.effective_size)

    def checks(self, posterior: Posterior) -> list[Check]:
        counted = success_checks(self.outcome, self.success) if self.layout == "rows" else ()
        return [*counted, *super().checks(posterior)]

    def rank_columns(self, joint: Joint) -> dict[str, list[str]]:
        chances = joint.highest if self.better == "higher" else joint.lowest
        return {
            "Chance best": list(map(joint.chance, chances)),
            "Loss (points)": list(map(_points, *self._losses(joint), strict=True)),
        }

    def raw_estimates(self, level: float) -> Values:
        """With the intervals of Clopper and Pearson."""
        yes, no, tail = self.tally.events, self.tally.sizes - self.tally.events, (1 - level) / 2
        with np.errstate(all="ignore"):
            low = np.where(yes > 0, special.betaincinv(yes, no + 1, tail), 0)
            high = np.where(no > 0, special.betaincinv(yes + 1, no, 1 - tail), 1)
            return np.column_stack([yes / (yes + no), low, high])

    @cached_property
    def _factor(self) -> BayesFactor:
        counts = np.column_stack([self.tally.events, self.tally.sizes - self.tally.events])
        return tested(
            ("the shares differ", "the shares are equal"),
            lambda width: table_test(counts[self.compared], "rows", 1 / width),
            1.0,
            "It takes the groups' sizes as fixed, and rests on a Beta(1, 1) prior for each share, "
            "whatever the priors of the estimate.",
            "width of the prior: 1 / a in Beta(a, a)",
            widest=1,
        )

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        return self._factor if self.lone is None else None


def _points(loss: float, resolution: float) -> str:
    if not resolution:
        return "0"
    step = 10 ** math.ceil(math.log10(resolution))
    return rounded(loss, resolution) if loss >= resolution else f"under {rounded(step, step)}"
