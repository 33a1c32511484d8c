"""The size of the data, to which default priors are scaled."""

from dataclasses import dataclass

import numpy as np

from workbench.analyses.settings import Given, SettingError, Span
from workbench.data.table import Table, Values, number_text
from workbench.results.wording import tidy

_FEWEST = 3
# Beyond this, squares overflow.
_LARGEST = 1e140


class PlausibleRange(Span):
    """Declared as `plausible = PlausibleRange().optional()`. The form shows it only when it is needed or filled."""

    def __init__(self) -> None:
        super().__init__(
            "Plausible range", "Where nearly all values should lie, to scale the default priors by.", in_data_units=True
        )
        self.name = "range"

    def on_show(self, table: Table, given: Given) -> bool:
        return bool(given[self.name])


def two_digits(value: float) -> str:
    return number_text(float(f"{value:.2g}"))


@dataclass(frozen=True)
class Scale:
    centre: float
    spread: float

    @classmethod
    def of(cls, values: Values, plausible: tuple[float, float] | None, what: str) -> Scale:
        if plausible:
            return cls(plausible[0] / 2 + plausible[1] / 2, (plausible[1] - plausible[0]) / 4)
        values = values[~np.isnan(values)].clip(-_LARGEST, _LARGEST)
        if len(values) < _FEWEST or not (spread := float(values.std(ddof=1))) > 0 or not np.ptp(values):
            cause = "too few values" if len(values) < _FEWEST else "no spread"
            raise SettingError(
                "range", f"Give a plausible range for {what}. It has {cause} from which to scale the default priors."
            )
        return cls(float(values.mean()), spread)

    def location_prior(self, width: float = 5) -> str:
        return f"Normal({number_text(tidy(self.centre, self.spread))}, {two_digits(width * self.spread)})"

    def spread_prior(self, width: float = 2.5) -> str:
        return f"HalfNormal({two_digits(width * self.spread)})"
