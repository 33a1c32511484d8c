"""A regression that is known only by its rows, its number of predictors and its R^2."""

import math
from dataclasses import dataclass

from workbench.analyses.settings import SettingError
from workbench.analyses.testing import regression_factor
from workbench.analyses.writing import Writer, list_text
from workbench.results.bayes_factor import BayesFactor

_MOST_PREDICTORS = 200


@dataclass(frozen=True)
class Summarised:
    rows: int
    predictors: int
    r_squared: float
    null: tuple[int, float]
    """The predictors and R^2 of a lesser model."""
    scale: float

    def __post_init__(self) -> None:
        if not 1 <= self.predictors <= _MOST_PREDICTORS:
            raise SettingError("p", f"The number of predictors must be from 1 to {_MOST_PREDICTORS}.")
        if self.rows < self.predictors + 2:
            raise SettingError("n", f"It takes at least {self.predictors + 2} rows to fit this many predictors.")
        if self.r_squared >= 1:
            raise SettingError("r_squared", "An R² of 1 is a perfect fit, which leaves no spread to judge it by.")
        if self.null[0] >= self.predictors:
            raise SettingError("null_p", "The lesser model must have fewer predictors.")
        if self.null[1] > self.r_squared or (self.null[1] and not self.null[0]):
            raise SettingError("null_r_squared", "The lesser model's R² cannot be higher, and is 0 with no predictors.")

    def write(self, text: Writer) -> None:
        """The Zellner-Siow model sees only the length of the standardised slopes, so they can be made equal."""
        rows, count, left = self.rows, self.predictors, self.rows - self.predictors - 1
        text.comment("With the outcome's sd as the unit, and the predictors made independent and equally strong.")
        sigma = text.prior("sigma", "HalfNormal(2.5)", "spread about the fit")
        size = text.prior("g", f"InverseGamma(0.5, {self.scale**2 / 2:.6g})", "variance of the standardised slopes")
        slopes = text.prior("slopes", f"Normal(0, {sigma} * sqrt({size}))", "standardised slope", over=f"1:{count}")
        estimate = float(f"{math.sqrt(self.r_squared * (rows - 1) / (rows * count)):.8g}")
        estimates = text.define("estimates", list_text([estimate] * count))
        text.observe(estimates, f"Normal({slopes}, {sigma} / sqrt({rows}))")
        residual = math.sqrt((1 - self.r_squared) * (rows - 1) / left)
        text.observe(f"summary(n={left}, mean={residual:.8g}, sd=0)", f"Normal(0 * {sigma}, {sigma})", "residual")
        signal = f"sum({slopes}^2)"
        text.define("explained", f"{signal} / ({signal} + {sigma}^2)", "share of the variance that is explained")

    def factor(self) -> BayesFactor:
        clauses = "the outcome depends on the predictors", "the outcome is unrelated to the predictors"
        if self.null[0]:
            clauses = "the added predictors matter", "the added predictors do not matter"
        return regression_factor(clauses, self.rows, self.predictors, self.r_squared, self.scale, self.null)
