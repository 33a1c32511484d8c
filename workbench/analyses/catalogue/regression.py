"""Regression: one outcome on any number of predictors, with intercepts and slopes that may vary by group."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from workbench.analyses import roles
from workbench.analyses.plan import Plan
from workbench.analyses.regression import choosing, reporting
from workbench.analyses.regression.choosing import AmongPredictors
from workbench.analyses.regression.equation import Equation
from workbench.analyses.regression.families import FAMILIES
from workbench.analyses.regression.least_squares import LeastSquares
from workbench.analyses.regression.summarised import Summarised
from workbench.analyses.regression.terms import (
    Term,
    TermReader,
    coefficients_of,
    completed_terms,
    key_of,
    present_labels,
    term_label,
)
from workbench.analyses.scales import PlausibleRange
from workbench.analyses.settings import Given, Names, Number, OneColumn, SettingError, Switch
from workbench.analyses.testing import SECTION, regression_scale_setting
from workbench.analyses.writing import Writer
from workbench.data.table import Column, Mask, Table
from workbench.distributions.base import COUNT, Domain
from workbench.errors import InputError
from workbench.inference.posterior import Posterior
from workbench.results.bayes_factor import BayesFactor
from workbench.results.checks import Check
from workbench.results.figures.marks import Area, Dots, Figure, Line
from workbench.results.interpretation import Exhibit
from workbench.results.view import Question, View

_ROWS, _TYPED = ("rows",), ("typed",)
# Columns that say how much a row counts for, and so call for another analysis.
_ABOUT_ROWS = re.compile(r"se|standard.error|counts?|freq(uency)?", re.IGNORECASE)
_SHARE = Domain("from 0 to 1", 0, 1, includes_ends=True)
_OUTCOME = roles.Role(
    "anything", lambda _: True, lambda each: each.distinct == 2 or (each.numeric and roles.NUMBERS.likely(each))
)


def _with(*families: str) -> Callable[[Given], bool]:
    return lambda given: given["family"] in families


def _is_tested(given: Given) -> bool:
    return given["layout"] == "typed" or (given["family"] == "normal" and not given["varying"])


class Regression(Plan):
    kind, title, order = "regression", "Regression", 90
    question = "How does it depend on other things?"
    layouts = {"rows": "One row for each case", "typed": "Typed R²"}

    outcome = OneColumn(
        "Outcome", _OUTCOME, "The column to explain or predict.", hint="^y$|outcome|response", layouts=_ROWS
    )
    family = choosing.FamilyOption("The kind of outcome. If none is given, it follows from the column.", _ROWS)
    trials = OneColumn(
        "Out of", roles.COUNTS, "The trials, if the outcome counts successes.", layouts=_ROWS, when=_with("logistic")
    ).optional()
    success = choosing.SuccessOfTwo(
        "Count",
        "outcome",
        "The value whose chance is predicted.",
        layouts=_ROWS,
        when=lambda given: given["family"] == "logistic" and not given["trials"],
    ).optional()
    exposure = OneColumn(
        "Exposure",
        roles.POSITIVE,
        "The time, area or population in which each count arose.",
        layouts=_ROWS,
        when=_with("poisson", "negative-binomial"),
    ).optional()
    classes = (
        Names("Order", "The outcome's values from lowest to highest.", layouts=_ROWS, when=_with("ordinal"))
        .named("order")
        .optional()
    )
    predictors = choosing.Predictors(
        "Predictors", "Columns; on the command line also terms such as log(x), x^2, a:b and a*b.", layouts=_ROWS
    ).optional()
    factors = AmongPredictors("As labels", "Predictors whose numbers only name categories.", choosing.has_few_numbers)
    logs = AmongPredictors("Log of", "Predictors whose ratios matter, not their gaps.", choosing.has_positive_numbers)
    squares = AmongPredictors("Curved in", "Predictors that also get a squared term.", choosing.has_many_numbers)
    interactions = choosing.Pairs("Interactions", "Pairs in which each changes the other's effect.", lambda _: True)
    varying = OneColumn(
        "Varying by", roles.GROUPS, "Groups, such as schools, that each get their own intercept.", layouts=_ROWS
    ).optional()
    slopes = AmongPredictors(
        "Own slopes",
        "Predictors whose effect differs between those groups.",
        lambda _: True,
        lambda given: bool(given["varying"]),
    )
    centre = Switch(
        "Measure from typical values",
        "Turn this off to put a prior on the ordinary intercept, where every predictor is 0.",
        on=True,
        layouts=_ROWS,
    )
    plausible = PlausibleRange().optional()

    n = Number("Rows", "The number of cases.", COUNT, layouts=_TYPED)
    p = Number("Predictors", "The number of coefficients besides the intercept.", COUNT, layouts=_TYPED)
    r_squared = Number("R²", "The share of the variance explained, not adjusted.", _SHARE, layouts=_TYPED)
    scale = regression_scale_setting(when=_is_tested)
    null_p = Number(
        "Against",
        "The predictors in a lesser model to test against.",
        COUNT,
        default="0",
        layouts=_TYPED,
        section=SECTION,
    )
    null_r_squared = Number("Its R²", "That model's R².", _SHARE, default="0", layouts=_TYPED, section=SECTION)

    @classmethod
    def remedy(cls, change: str, given: Given) -> dict[str, str]:
        return (
            {} if given.get("trials") else {"family": "student-t" if change == "heavy tails" else "negative-binomial"}
        )

    @classmethod
    def picture(cls) -> Figure:
        x = np.linspace(0.06, 0.94, 15)
        y, half = 0.12 + 0.76 * x, np.hypot(0.06, 0.3 * (x - 0.5))
        band = Area(
            np.r_[x, x[::-1], x[0]],
            np.r_[y - half, (y + half)[::-1], y[0] - half[0]],
            "posterior",
            0.22,
            y[0] - half[0],
        )
        scatter = np.array([0.12, -0.13, 0.17, -0.08, -0.2, 0.13, -0.12])
        return Figure(
            {"band": band, "line": Line(x, y, "posterior"), "data": Dots(x[1::2], y[1::2] + scatter, "data", 5)}
        )

    @classmethod
    def completed(cls, given: Given, table: Table) -> dict[str, str]:
        found = super().completed({**given, "family": cls.family.meant(table, given)}, table)
        found["success"] = found["success"] or vars(cls)["success"].guess(table, found)
        return found

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        found = super().suggestion(table)
        # One measurement and one column of labels is better served by a comparison of groups.
        measured = (roles.facts(each) for each in table.columns if not _ABOUT_ROWS.fullmatch(each.name))
        numbers = sum(each.numeric and roles.NUMBERS.likely(each) for each in measured)
        suits = numbers > 1 or (numbers and found and (found.get("family") == "logistic" or len(table.columns) > 3))
        return found if suits and found and "predictors" in found and table.rows > 3 else None

    def prepare(self) -> None:
        if self.layout == "typed":
            null = int(self.null_p), self.null_r_squared
            self._summary: Summarised | None = Summarised(int(self.n), int(self.p), self.r_squared, null, self.scale)
            return
        self._summary, size = None, self.trials or self.exposure
        terms = self._terms()
        usable = self._usable(terms, [each for each in (self.outcome, size, self.varying) if each])
        family = FAMILIES[self.family](self.outcome, usable, self.plausible, self.success, size, self.classes)
        family.check()
        try:
            coefficients = coefficients_of(terms, usable)
        except InputError as error:
            raise SettingError("predictors", f"Predictors: {error}") from None
        if family.is_measured:
            self._refuse_identifiers(terms, usable)
        own = {key_of(term) for term in self._among("slopes", self.slopes, terms)}
        if own - set(map(key_of, terms)):
            raise SettingError("slopes", "A product can vary by group only if it is among the predictors.")
        varying = [each for each in coefficients if key_of(each.term) in own]
        self.equation = Equation(self.table, family, coefficients, self.centre, self.varying, varying)

    def _read_terms(self, setting: str, texts: tuple[str, ...] | None) -> list[Term]:
        reader = TermReader(self.table, self.factors or (), self.logs or ())
        try:
            return completed_terms(term for text in texts or () for term in reader.terms(text))
        except InputError as error:
            raise vars(Regression)[setting].refusal(str(error)) from None

    def _among(self, setting: str, texts: tuple[str, ...] | None, terms: list[Term]) -> list[Term]:
        found, variables = self._read_terms(setting, texts), set(sum(terms, ()))
        for term in found:
            if not variables.issuperset(term):
                raise vars(Regression)[setting].refusal(f"{term_label(term)} is not among the predictors.")
        return found

    def _terms(self) -> list[Term]:
        terms = self._read_terms("predictors", self.predictors)
        self._among("factors", self.factors, terms)
        logs, squares = self._among("logs", self.logs, terms), self._among("squares", self.squares, terms)
        for setting, chosen in (("logs", logs), ("squares", squares)):
            if labels := [term for term in chosen if term[0].factor]:
                raise SettingError(setting, f"{term_label(labels[0])} is taken as labels, so it cannot be transformed.")
        products = self._among("interactions", self.interactions, terms)
        return completed_terms([*terms, *(term * 2 for term in squares), *products])

    def _usable(self, terms: list[Term], others: list[Column]) -> Mask:
        variables = dict.fromkeys(sum(terms, ()))
        for variable in variables:
            if self.outcome.name in variable.columns:
                raise SettingError("predictors", f"{self.outcome.name} is the outcome, so it cannot be a predictor.")
            if (factor := variable.factor) and factor is self.varying:
                reason = "already gives each group its own intercept. Untick it under “Predictors”."
                raise SettingError("predictors", f"Varying by {factor.name} {reason}")
        columns = [*(each.values for each in variables), *(each.values for each in others)]
        if len(set(map(len, columns))) > 1:
            raise SettingError("predictors", "These columns differ in length, so their rows cannot be matched.")
        return np.asarray(~np.isnan(columns).any(axis=0))

    def _refuse_identifiers(self, terms: list[Term], usable: Mask) -> None:
        columns = [("predictors", each.factor) for each in set(sum(terms, ()))] + [("varying", self.varying)]
        for setting, column in columns:
            if column and len(present_labels(column, usable)) == usable.sum() > 3:
                reason = "has a different label in every row, so it cannot be told from noise. Leave it out."
                raise SettingError(setting, f"{column.name} {reason}")

    @property
    def basis(self) -> str:
        if self._summary:
            return "typed"
        family = self.equation.family
        return "|".join(
            [self.outcome.name, family.ratio, family.success or "", family.size.name if family.size else ""]
        )

    def write(self, text: Writer) -> None:
        (self._summary or self.equation).write(text)

    @property
    def focus(self) -> str:
        if self._summary:
            return self.name("explained")
        equation = self.equation
        return next(
            iter([*equation.names.values(), *equation.spreads, *equation.intercepts]), f"{self.name('cuts')}[1]"
        )

    @property
    def plot(self) -> str:
        return f"effect of {self.equation.coefficients[0].variables[0].columns[0]}" if self._has_terms else "density"

    @property
    def _has_terms(self) -> bool:
        return not self._summary and bool(self.equation.coefficients)

    @property
    def first_question(self) -> Question | None:
        return reporting.ABOVE_ZERO if self._has_terms else None

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        return reporting.conclusions(self.equation, posterior, view) if self._has_terms else []

    @cached_property
    def _least_squares(self) -> LeastSquares:
        return LeastSquares(self.equation.family, self.equation.coefficients, self.scale)

    @cached_property
    def _factor(self) -> BayesFactor:
        if self._summary:
            return self._summary.factor()
        if _is_tested(self.given):
            return self._least_squares.factor
        lacking = "with varying effects" if self.family == "normal" else f"for the {self.family} family"
        return BayesFactor("", "", None, f"No standard one exists {lacking}.")

    def bayes_factor(self, posterior: Posterior) -> BayesFactor:
        return self._factor

    def exhibits(self) -> Mapping[str, Exhibit]:
        if self._summary:
            return {}
        found = reporting.exhibits(self.equation)
        if self._factor.log_value is not None:
            found["terms"] = Exhibit("Bayes factors of terms", lambda *_: self._least_squares.table, is_table=True)
        return found

    def checks(self, posterior: Posterior) -> list[Check]:
        return [] if self._summary else reporting.checks(self.equation, posterior)
