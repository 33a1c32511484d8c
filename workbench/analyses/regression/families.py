"""The kinds of outcome. Each says what the predictors act on, how large that is, and how the data follow from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np

from workbench.analyses.regression.terms import present_labels
from workbench.analyses.scales import Scale, two_digits
from workbench.analyses.settings import SettingError
from workbench.analyses.successes import observe_successes, success_checks
from workbench.analyses.writing import DISPERSION, FREEDOM, Writer, is_level
from workbench.data.table import Column, Mask, Values
from workbench.language.syntax import quoted
from workbench.phrases import listed
from workbench.results.checks import Check
from workbench.results.wording import column_naming

FAMILY_PARAMETERS = {
    "sigma": "Spread about the fit",
    "nu": "Degrees of freedom",
    "dispersion": "Dispersion",
    "cuts": "Cut",
}
_MOST_CLASSES = 30


@dataclass(frozen=True, eq=False)
class Family:
    outcome: Column
    usable: Mask
    plausible: tuple[float, float] | None = None
    success: str | None = None
    size: Column | None = None
    """The trials or the exposure."""
    stated_order: tuple[str, ...] | None = None

    label: ClassVar[str]
    ratio: ClassVar[str] = ""
    """What the exponential of a coefficient is called, where that has a meaning."""
    logs: ClassVar[str] = ""
    """The unit of a coefficient in that case."""
    is_measured: ClassVar[bool] = False
    """Whether it has a spread of its own."""

    def check(self) -> None:
        """Raises `SettingError` if the outcome does not suit."""
        if self.outcome.is_text:
            raise SettingError("family", f"{self.outcome.name} holds text. Choose the logistic or the ordinal family.")

    def refuse_rows(self, column: Column, wrong: Mask, need: str, setting: str = "family") -> None:
        if (wrong := wrong & self.usable).any():
            row = int(wrong.argmax())
            raise SettingError(setting, f"{need}, and row {row + 1} of {column.name} has {column.text(row)}.")

    def refuse_other_than_counts(self) -> None:
        Family.check(self)
        numbers = self.outcome.numbers
        wrong = (numbers < 0) | (numbers != np.rint(numbers))
        self.refuse_rows(self.outcome, wrong, "This family needs whole numbers of 0 or more")

    @property
    def values(self) -> Values:
        return self.outcome.numbers[self.usable]

    @property
    def words(self) -> str:
        return column_naming(self.outcome).words

    @property
    def subject(self) -> str:
        """What a coefficient adds to, or with a `ratio`, what its exponential multiplies."""
        return self.words

    @property
    def linear_words(self) -> str:
        """What a coefficient adds to."""
        return f"log {self.subject}" if self.ratio else self.subject

    @property
    def unit(self) -> str:
        return self.logs or column_naming(self.outcome).unit

    @cached_property
    def scale(self) -> Scale:
        """Of what a coefficient adds to."""
        return Scale(0.0, 1.0)

    def observe(self, text: Writer, linear: str) -> None:
        raise NotImplementedError

    def sides(self) -> Values | None:
        """For each usable row, the way (+1 or -1) in which its prediction can go on for ever at no cost, or 0."""
        return None

    def checks(self) -> list[Check]:
        return []


class Normal(Family):
    label, is_measured = "Normal (amounts)", True

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.values, self.plausible, self.outcome.name)

    def spread(self, text: Writer) -> str:
        return text.prior("sigma", lambda: self.scale.spread_prior(), "spread about the fit", self.unit)

    def observe(self, text: Writer, linear: str) -> None:
        text.observe(quoted(self.outcome.name), f"Normal({linear}, {self.spread(text)})")


class StudentT(Normal):
    label = "Student-t (outliers)"

    def observe(self, text: Writer, linear: str) -> None:
        spread = self.spread(text)
        freedom = text.prior("nu", *FREEDOM)
        text.observe(quoted(self.outcome.name), f"StudentT({freedom}, {linear}, {spread})")


class LogNormal(Normal):
    label, ratio, logs = "Log-normal (skewed)", "Ratio", "log units"

    def check(self) -> None:
        super().check()
        self.refuse_rows(self.outcome, self.outcome.numbers <= 0, "The log-normal family needs numbers above 0")

    @cached_property
    def scale(self) -> Scale:
        if self.plausible and self.plausible[0] <= 0:
            raise SettingError("range", "For the log-normal family, the plausible range must start above 0.")
        ends = self.plausible and (math.log(self.plausible[0]), math.log(self.plausible[1]))
        return Scale.of(np.log(self.values), ends, self.outcome.name)

    def observe(self, text: Writer, linear: str) -> None:
        text.observe(quoted(self.outcome.name), f"LogNormal({linear}, {self.spread(text)})")


class Logistic(Family):
    label, ratio, logs = "Logistic (yes or no)", "Odds ratio", "log odds"

    def check(self) -> None:
        if self.size:
            self.refuse_other_than_counts()
            need = f"There cannot be more successes than {self.size.name}"
            self.refuse_rows(self.outcome, self.outcome.numbers > self.size.numbers, need, "trials")
        elif not self.success:
            raise SettingError(
                "success" if self.outcome.is_text else "trials",
                f"{self.outcome.name} has more than two values. If it counts successes, choose the column of trials "
                "under “Out of”. Otherwise choose the one value that counts, under “Count”.",
            )

    @property
    def subject(self) -> str:
        if self.size or str(self.success).lower() in ("1", "yes", "true"):
            return f"odds of {self.words}"
        return f"odds of “{self.success}” in {self.words}"

    def observe(self, text: Writer, linear: str) -> None:
        if self.size:
            text.observe(quoted(self.outcome.name), f"Binomial({quoted(self.size.name)}, inv_logit({linear}))")
            return
        if self.success == "1" and self.outcome.levels is None and set(self.outcome.groups[0]) <= {"0", "1"}:
            happened = quoted(self.outcome.name)
        else:
            name = " ".join(f"{self.words}: {self.success}".split())
            happened = text.define(name, is_level(self.outcome, str(self.success)))
        observe_successes(text, happened, f"inv_logit({linear})", self.outcome, str(self.success))

    def sides(self) -> Values:
        if self.size:
            return np.asarray((self.values == self.size.numbers[self.usable]) * 1.0 - (self.values == 0))
        labels, places = self.outcome.groups
        return np.array([1.0 if label == self.success else -1.0 for label in labels])[places[self.usable]]

    def checks(self) -> list[Check]:
        return list(success_checks(self.outcome, self.success)) if self.success else []


class Poisson(Family):
    label, ratio, logs = "Poisson (counts)", "Rate ratio", "log units"

    def check(self) -> None:
        self.refuse_other_than_counts()

    @property
    def subject(self) -> str:
        return f"rate of {self.words}"

    @cached_property
    def scale(self) -> Scale:
        exposure = float(self.size.numbers[self.usable].sum()) if self.size else len(self.values)
        # Half an event keeps the logarithm finite when none was seen.
        return Scale(math.log((float(self.values.sum()) + 0.5) / (exposure or 0.5)), 1.0)

    def average(self, linear: str) -> str:
        return f"exp({linear} + log({quoted(self.size.name)}))" if self.size else f"exp({linear})"

    def observe(self, text: Writer, linear: str) -> None:
        text.observe(quoted(self.outcome.name), f"Poisson({self.average(linear)})")

    def sides(self) -> Values:
        return np.where(self.values == 0, -1.0, 0.0)


class NegativeBinomial(Poisson):
    label = "Negative binomial (counts)"

    def observe(self, text: Writer, linear: str) -> None:
        dispersion = text.prior("dispersion", *DISPERSION)
        text.observe(quoted(self.outcome.name), f"NegativeBinomial({self.average(linear)}, {dispersion})")


class Ordinal(Family):
    label, ratio, logs = "Ordinal (ratings)", "Odds ratio", "log odds"

    @cached_property
    def classes(self) -> list[str]:
        """From the lowest."""
        labels, numbers = present_labels(self.outcome, self.usable), self.outcome.label_numbers
        if self.stated_order:
            if missed := [label for label in labels if label not in self.stated_order]:
                raise SettingError("order", f"The order must name every value, and it lacks {listed(missed)}.")
            return sorted(labels, key=self.stated_order.index)
        return sorted(labels, key=numbers.__getitem__) if self.outcome.level_numbers else labels

    @property
    def order_words(self) -> str:
        return " < ".join(self.classes)

    def check(self) -> None:
        if not 2 <= len(self.classes) <= _MOST_CLASSES:
            reason = f"needs from 2 to {_MOST_CLASSES} different values, and {self.outcome.name} has"
            raise SettingError("family", f"The ordinal family {reason} {len(self.classes):,}.")

    @property
    def subject(self) -> str:
        return f"odds of a higher {self.words}"

    @property
    def ranks(self) -> Values:
        """From 0, on the usable rows."""
        labels, places = self.outcome.groups
        ranks = [self.classes.index(label) if label in self.classes else math.nan for label in labels]
        return np.array(ranks, float)[places[self.usable]]

    def cutpoints(self, text: Writer, width: Callable[[], float], basis: str) -> str:
        title, over = f"cutpoint of {self.words}", f"1:{len(self.classes) - 1}"
        labels = [f"{low} to {high}" for low, high in pairwise(self.classes)]
        return text.prior(
            "cuts", lambda: f"Ordered(Normal(0, {two_digits(width())}))", title, self.unit, over, basis, labels=labels
        )

    def observe(self, text: Writer, linear: str) -> None:
        """`linear` ends with the cutpoints, as a second argument."""
        ranked = quoted(self.outcome.name)
        if self.outcome.levels is not None or self.classes != [str(each + 1) for each in range(len(self.classes))]:
            parts = (f"{rank} * {is_level(self.outcome, label)}" for rank, label in enumerate(self.classes, 1))
            ranked = text.define(" ".join(f"rank of {self.words}".split()), " + ".join(parts))
        text.observe(ranked, f"OrderedLogistic({linear})", self.words, labels=self.classes)

    def checks(self) -> list[Check]:
        if self.stated_order or not self.outcome.is_text:
            return []
        # Nothing records whether the user ordered the labels, so only one that differs from the file's is trusted.
        firsts = np.unique(self.ranks, return_index=True)[1]
        doubtful = bool((np.diff(firsts) > 0).all()) or not self.usable.all()
        detail = f"It is taken to be {self.order_words}. Confirm or change that under “Order”."
        if doubtful:
            headline = f"The order of {self.outcome.name} may be only that of first appearance"
            return [Check("fit", "warning", headline, detail)]
        return [Check("fit", "note", f"The order of {self.outcome.name} is that of the column's labels", detail)]


FAMILIES: dict[str, type[Family]] = {
    "normal": Normal,
    "student-t": StudentT,
    "log-normal": LogNormal,
    "logistic": Logistic,
    "poisson": Poisson,
    "negative-binomial": NegativeBinomial,
    "ordinal": Ordinal,
}
