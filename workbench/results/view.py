"""What the user has chosen to look at. None of it ever causes a refit."""

import math
from dataclasses import dataclass

from workbench.errors import InputError
from workbench.inference.marginals import Interval, Marginal
from workbench.language.model import Parameter, Structure
from workbench.language.script import Script
from workbench.language.syntax import names_in
from workbench.results.figures.edits import PlotEdit
from workbench.results.query import Query
from workbench.results.truth import Truth

INTERVAL_KINDS = {
    "equal-tailed": "Equal-tailed",
    "highest-density": "Highest density",
    "at-least": "At least",
    "at-most": "At most",
}
OVERLAYS = {
    "exact": "Exact posterior",
    "grid": "Coarse grid",
    "normal": "Normal approximation",
    "histogram": "MCMC histogram",
}
GRID_POINTS = 3, 200


@dataclass(frozen=True)
class Question:
    """Does the quantity lie between these? Either end may be infinite."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not self.low <= self.high or not self.finite_ends:
            raise InputError("A question needs a value to ask about, and its lower end must come first.")

    @property
    def finite_ends(self) -> list[float]:
        return [end for end in (self.low, self.high) if math.isfinite(end)]


@dataclass(frozen=True)
class View:
    focus: str | None = None
    """The element, or a formula of elements, that the answer and the plots are about."""
    partner: str | None = None
    """The other axis of the joint plot."""
    plot: str | None = None
    """`density`, `forest`, `joint`, or the name of an exhibit."""
    chain_plot: str = "trace"
    outcome: str | None = None
    whole_prior: bool = False
    level: float = 0.95
    interval: str = "equal-tailed"
    question: Question | None = None
    queries: tuple[Query, ...] = ()
    """The saved questions."""
    overlays: tuple[str, ...] = ()
    """Keys of `OVERLAYS`."""
    grid_points: int = 10
    truth: Truth | None = None
    edits: tuple[PlotEdit, ...] = ()

    def __post_init__(self) -> None:
        check_level(self.level)
        if not GRID_POINTS[0] <= self.grid_points <= GRID_POINTS[1]:
            raise InputError("A grid has from {} to {} points.".format(*GRID_POINTS))
        if unknown := set(self.overlays) - OVERLAYS.keys():
            raise InputError(f"There is no overlay called {min(unknown)}.")

    def region(self, marginal: Marginal) -> list[Interval]:
        match self.interval:
            case "highest-density":
                return marginal.highest_density(self.level)
            case "at-least":
                return [(float(marginal.quantile(1 - self.level)), math.inf)]
            case "at-most":
                return [(-math.inf, float(marginal.quantile(self.level)))]
        return [marginal.equal_tailed(self.level)]


def check_level(level: float) -> None:
    if not 0 < level < 1:
        hint = f" For {level:g}%, write {level / 100:g}." if 1 < level < 100 else ""
        raise InputError(f"The level must lie between 0 and 1, such as 0.95.{hint}")


def main_element(script: Script, structure: Structure) -> str:
    """What the model seems to be about: a number derived for its own sake, or else its first line's unknown."""
    used = {name for line in script.lines for name in names_in(line.statement.value)}
    quantities = [quantity for quantity in structure.quantities if quantity.element_names]
    asked = [each for each in quantities if each.prior is None and each.labels is None and each.name not in used]
    unknown = [each for each in quantities if isinstance(each, Parameter)]
    return (asked or unknown or quantities)[0].element_names[0]
