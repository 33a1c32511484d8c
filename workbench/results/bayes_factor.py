"""A Bayes factor, and how it is said."""

import math
from collections.abc import Callable
from dataclasses import dataclass

STRENGTHS = ((100, "extreme"), (30, "very strong"), (10, "strong"), (3, "moderate"))


@dataclass(frozen=True, eq=False)
class BayesFactor:
    alternative: str
    null: str
    """Each a clause, such as "the mean is 0". Either may come first in the sentence, so neither has a pronoun."""
    log_value: float | None
    """For the alternative."""
    remark: str = ""
    """A sentence on the prior that it rests on, where that is not the estimate's; or on why there is no value."""
    width: float | None = None
    at_width: Callable[[float], float] | None = None
    """Its log under other widths of that prior."""
    width_label: str = ""
    widest: float = math.inf
    """The most that the width can be."""
    caution: str = ""
    """The part of the remark that must be read with the value, where the rest may be folded away."""

    @property
    def sentence(self) -> str:
        if self.log_value is None:
            return f"There is no Bayes factor. {self.remark}"
        favoured, other = (self.alternative, self.null) if self.log_value >= 0 else (self.null, self.alternative)
        size = abs(self.log_value)
        if ratio_text(size) == "1":
            return f"The data are as probable if {self.alternative} as if {self.null}: no evidence either way."
        strength = next(
            (f"{words} evidence for the first" for least, words in STRENGTHS if size >= math.log(least)), None
        )
        return (
            f"The data are {ratio_text(size)} times as probable if {favoured} as if {other}: "
            f"{strength or 'too little evidence to choose'}."
        )


def ratio_text(log_ratio: float, digits: int = 3) -> str:
    """This many digits, however far it is beyond the range of doubles."""
    if abs(log_ratio) < math.log(1e4):
        return f"{float(f'{math.exp(log_ratio):.{digits}g}'):,g}"
    power, rest = divmod(log_ratio / math.log(10), 1)
    leading, _, carried = f"{10**rest:.{digits - 1}e}".partition("e")
    return f"{leading} × {power_of_ten(int(power) + int(carried))}"


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
