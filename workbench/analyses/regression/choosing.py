"""The settings that only a regression has: its family, its predictors, and the checklists that shape them."""

import re
from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np

from workbench.analyses import roles
from workbench.analyses.regression.families import FAMILIES
from workbench.analyses.regression.terms import MOST_LEVELS, with_name_replaced
from workbench.analyses.settings import Given, Option, Setting, items, joined
from workbench.analyses.successes import Success
from workbench.data.table import Column, Table
from workbench.language.syntax import quoted

_SPELLINGS = {
    "normal": ("gaussian", "linear"),
    "student-t": ("t", "student", "robust"),
    "logistic": ("binomial", "bernoulli", "logit", "binary"),
    "negative-binomial": ("negbin", "negbinom", "negbinomial", "nb"),
    "ordinal": ("ordered", "orderedlogistic", "orderedlogit", "cumulative"),
}
_OTHER_PARTS = ("outcome", "trials", "exposure", "varying")


class FamilyOption(Option):
    of = "outcome"

    def __init__(self, help: str, layouts: tuple[str, ...]) -> None:
        super().__init__("Family", {name: family.label for name, family in FAMILIES.items()}, help, layouts=layouts)
        # It follows from the outcome, so there is no one default.
        self.default, self.required = "", True

    def meant(self, table: Table, given: Given) -> str:
        """The usual spelling of the one that is given, or else the one that the other settings call for."""
        if text := given.get(self.name, "").strip():
            bare = re.sub(r"[\W_]", "", text.lower())
            return next((name for name in FAMILIES if bare in (name.replace("-", ""), *_SPELLINGS.get(name, ()))), text)
        column = table.by_name.get(given.get("outcome", ""))
        if given.get("trials") or given.get("success"):
            return "logistic"
        if given.get("exposure") or column is None:
            return "poisson" if column else "normal"
        each = roles.facts(column)
        if column.levels is not None:
            return "logistic" if each.distinct <= 2 else "ordinal"
        return "logistic" if each.count and each.is_binary else "normal"

    def guess(self, table: Table, given: Given) -> str:
        name = given.get("outcome", "")
        plain = self.meant(table, {"outcome": name})
        if plain == "normal" and (column := table.by_name.get(name)):
            each = roles.facts(column)
            if each.whole and each.distinct == 2 and each.count > 2:
                return "logistic"
            if each.whole and each.low == 0 and np.nanmedian(column.numbers) <= 10:
                return "negative-binomial"
        return plain


class SuccessOfTwo(Success):
    def guess(self, table: Table, given: Given) -> str:
        """Among more than two values, none is plainly the one that counts."""
        column = table.by_name.get(given.get(self.of, ""))
        return super().guess(table, given) if column and roles.facts(column).distinct <= 2 else ""


class Terms(Setting[tuple[str, ...]]):
    """Names of columns, or terms made of them, which are read together with the other settings."""

    several = True

    def parse(self, text: str, table: Table, given: Given) -> tuple[str, ...]:
        return (text,) if text in table.by_name else tuple(dict.fromkeys(items(text)))

    def with_column_renamed(self, text: str, old: str, new: str) -> str:
        return joined(with_name_replaced(each, old, new) for each in items(text))


class Predictors(Terms):
    of = "outcome"

    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        return {name: name for name in table.by_name if name != given.get("outcome")}

    def guess(self, table: Table, given: Given) -> str:
        """Those that are ticked already, or else one to start from."""
        taken = {given.get(part) for part in _OTHER_PARTS}
        if kept := [each for each in items(given.get(self.name, "")) if each not in taken]:
            return joined(kept)
        for role in (roles.NUMBERS, roles.CLASSES):
            for column in table.columns:
                if column.name not in taken and role.fits(each := roles.facts(column)) and role.likely(each):
                    if each.numeric or each.distinct <= MOST_LEVELS:
                        return joined([column.name])
        return ""


class AmongPredictors(Terms):
    """A checklist of the ticked columns that suit. Unticking a predictor unticks it here."""

    of = "predictors"

    def __init__(
        self, label: str, help: str, suits: Callable[[Column], bool], when: Callable[[Given], bool] = lambda _: True
    ) -> None:
        super().__init__(label, help, layouts=("rows",), when=when)
        self.suits, self.required = suits, False

    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        names = items(given.get(self.of, ""))
        return {name: name for name in names if name in table.by_name and self.suits(table.by_name[name])}

    def guess(self, table: Table, given: Given) -> str:
        offered = self.choices(table, given)
        return joined(each for each in items(given.get(self.name, "")) if each in offered)


class Pairs(AmongPredictors):
    def choices(self, table: Table, given: Given) -> Mapping[str, str]:
        names = list(super().choices(table, given))
        return {f"{quoted(one)}:{quoted(other)}": f"{one} × {other}" for one, other in combinations(names, 2)}


def has_many_numbers(column: Column) -> bool:
    return column.levels is None and roles.facts(column).distinct > 2


def has_positive_numbers(column: Column) -> bool:
    return has_many_numbers(column) and roles.facts(column).low > 0


def has_few_numbers(column: Column) -> bool:
    each = roles.facts(column)
    return column.levels is None and each.distinct <= min(MOST_LEVELS, each.count - 1)
