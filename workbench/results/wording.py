"""Numbers and names as they are shown. A number has only the digits that its error supports."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.layout import UNIT
from workbench.data.numerals import CURRENCY
from workbench.data.table import Column
from workbench.distributions.binomial import Trials
from workbench.distributions.categorical import Classes
from workbench.inference.marginals import Marginal
from workbench.language.model import Observation, Structure

_GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu nu pi rho sigma tau phi psi omega".split()  # noqa: SIM905
_SYMBOLS = {name: unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}") for name in _GREEK}


NAMELESS = "the outcome"
_MONEY = rf"({CURRENCY})( per .*)?"


def rounded(value: float, resolution: float) -> str:
    """The value, as far as the decimal place in which the resolution has its first digit."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "-∞"
    if not 0 < resolution < math.inf:
        return f"{value:.12g}"
    place = math.floor(math.log10(resolution) + 1e-9)
    if abs(value) >= 1e13 or (place < -6 and abs(value) < 1e-4):
        digits = math.floor(math.log10(abs(value))) - place if value else -1
        return f"{value:.{min(digits, 15)}e}" if digits >= 0 else "0"
    text = f"{round(float(value), -place) + 0.0:,.{min(max(-place, 0), 16)}f}"
    return text if abs(value) >= 1e4 else text.replace(",", "")


def tidy(value: float, resolution: float) -> float:
    """Without the digits that a hand on a mouse cannot mean."""
    return round(float(value), -math.floor(math.log10(resolution))) + 0.0 if 0 < resolution < math.inf else value


def fine_resolution(marginal: Marginal) -> float:
    """For tables: four digits of the spread, or as many as the Monte Carlo error allows."""
    return max(marginal.error, marginal.width / 1000)


def coarse_resolution(marginal: Marginal) -> float:
    """For sentences and plots: one or two digits of the spread."""
    if marginal.discrete and marginal.width > 1:
        return 1.0
    return max(marginal.error, min(marginal.width / 3.5, max(abs(marginal.median), marginal.width) / 10))


def percent(probability: float, error: float = 0.0, certain: bool = False) -> str:
    """A probability never rounds to 0% or 100% unless it is certain to be so."""
    resolution = 1.0 if error > 0.003 else 0.1 if error else 0.01
    if not certain and not resolution / 200 <= probability <= 1 - resolution / 200:
        return f"under {resolution:g}%" if probability < 0.5 else f"over {100 - resolution:g}%"
    return f"{rounded(100 * probability, resolution)}%" if 0 < probability < 1 else f"{probability:.0%}"


def level_text(level: float) -> str:
    return f"{100 * level:.10g}%"


@dataclass(frozen=True)
class Naming:
    symbol: str
    words: str = ""
    unit: str = ""
    labels: tuple[str, ...] = ()
    """What its numbered elements or classes are called, in order."""

    @property
    def subject(self) -> str:
        return f"The {self.words}" if self.words else self.symbol

    @property
    def axis(self) -> str:
        symbol = (
            ""
            if f"{self.words} ".startswith(re.sub(r"\[\d+\]", "", self.symbol).replace("_", " ") + " ")
            else self.symbol
        )
        return " ".join(filter(None, [self.words, symbol, self.unit and f"({self.unit})"]))

    @property
    def phrase(self) -> str:
        return (self.words or self.symbol) + (f" ({self.unit})" if self.unit else "")

    def with_currency(self, number: str) -> str:
        """For a number beside one that has the unit. A sign of money goes with each."""
        return self.with_unit(number).partition(" per ")[0] if re.fullmatch(_MONEY, self.unit) else number

    def with_unit(self, number: str) -> str:
        if money := re.fullmatch(_MONEY, self.unit):
            return re.sub(r"(?<![^ ])-?(?=\d)", lambda sign: sign[0] + money[1], number) + (money[2] or "")
        return number + ("" if not self.unit else "%" if self.unit == "%" else f" {self.unit}")


def symbol_of(name: str) -> str:
    """With Greek letters, also throughout a formula, but never in a label."""
    word = r"\[[^\]]*\]|`[^`]*`|(?<![\w.])[a-z]+(?=$|[\[_\d]|\s*[-+*/^),<>=])"
    return re.sub(word, lambda found: _SYMBOLS.get(found[0], found[0]), name)


def titled(symbol: str, title: str) -> Naming:
    """A title such as `wing length (mm)` ends with its unit. After that may come labels, as in `{low | high}`."""
    if labelled := re.fullmatch(r"(.*?)\s*\{([^{}]* \| [^{}]*)\}", title):
        return replace(titled(symbol, labelled[1]), labels=tuple(labelled[2].split(" | ")))
    found = re.fullmatch(r"(.*?)\s*\(([^()]*)\)", title)
    return Naming(symbol, found[1], found[2]) if found else Naming(symbol, title)


def column_naming(column: Column) -> Naming:
    """A column's words and unit. The unit may stand in its name, as in `wing length (mm)`."""
    named = titled(column.name, column.name)
    if named.words and (named.unit == column.unit or UNIT.fullmatch(named.unit)):
        return Naming(column.name, named.words, column.unit or named.unit)
    return Naming(column.name, column.name, column.unit)


def outcome_naming(structure: Structure, observation: Observation) -> Naming:
    column, given = structure.table.by_name.get(observation.name), titled(observation.name, observation.title)
    # Data that are typed left of ~ have no name of their own.
    has_name = observation.columns or structure.context.script.line(observation.line).statement.name
    named = column_naming(column) if column else Naming(observation.name, observation.name if has_name else NAMELESS)
    # The title of a formula says more than the formula does.
    is_particular = observation.summarised and "value" not in given.words
    is_titled = given.words and not column and (observation.columns or given.labels or is_particular)
    words = given.words.removeprefix("next ") if is_titled else named.words
    return Naming(named.symbol, words, named.unit or given.unit, given.labels)


def class_names(structure: Structure, observation: Observation) -> dict[int, str]:
    """What the values of an outcome stand for, where they are only the numbers of classes."""
    family, labels = observation.distribution, outcome_naming(structure, observation).labels
    if not isinstance(family, Classes):
        return dict(enumerate(labels)) if isinstance(family, Trials) and len(labels) == 2 else {}
    if len(labels) == family.classes:
        return dict(enumerate(labels, 1))
    column = structure.table.by_name.get(observation.name)
    if not column or not column.levels:
        return {}
    numbers, firsts = np.unique(observation.values.value, return_index=True)
    return {int(number): column.text(observation.rows[first]) for number, first in zip(numbers, firsts, strict=True)}


def shortened(text: str, most: int) -> str:
    """The middle goes, since both ends may tell it from its neighbours."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[most // 2 + 1 - most :]}"


def short_value(text: str) -> str:
    """A cell's text, without the long tail of digits that a number may have."""
    return f"{float(text):.5g}" if re.fullmatch(r"-?\d{1,5}\.\d{5,}", text) else text


def element_label(structure: Structure, name: str) -> str:
    """What tells an element from the rest of its vector, or nothing if it has only its place."""
    quantity, place = structure.elements[name]
    if not quantity.labels:
        return ""
    if len(given := titled(name, quantity.title).labels) == len(quantity.labels):
        return given[place]
    if not (label := quantity.labels[place]).isdigit():
        return label
    # A bare number would be lost in a sentence.
    grouping = structure.context.scope.defined[quantity.name].grouping
    return f"{grouping.columns[0]} {label}" if grouping else ""


def naming(structure: Structure, name: str) -> Naming:
    quantity, place = structure.elements[name]
    named = titled(symbol_of(name), quantity.title)
    if quantity.labels and named.words:
        label = element_label(structure, name) or f"number {quantity.labels[place]}"
        return Naming(named.symbol, f"{named.words} for {label}", named.unit)
    return named
