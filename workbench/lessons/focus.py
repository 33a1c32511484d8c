"""The posterior of the quantity in focus, as the demonstrations of its summaries draw it."""

from functools import lru_cache

import numpy as np

from workbench.errors import InputError
from workbench.inference.marginals import Certain
from workbench.inference.posterior import Posterior
from workbench.results.figures.curves import Shape, extent
from workbench.results.figures.marks import Figure, Mark, padded
from workbench.results.result import Result
from workbench.results.view import View
from workbench.results.wording import fine_resolution, naming, rounded


class Focus:
    def __init__(self, posterior: Posterior, name: str, level: float) -> None:
        self.name, self.naming, self.marginal = name, naming(posterior.structure, name), posterior.marginal(name)
        marginal = self.marginal
        if isinstance(marginal, Certain) or not np.ptp(marginal.knots()):
            raise InputError(f"{self.naming.subject} has only one possible value, so there is nothing to summarise.")
        ends = [*extent(marginal), *marginal.equal_tailed(level), *([] if marginal.mean is None else [marginal.mean])]
        self.x_range = padded(min(ends), max(ends), 0.5 if marginal.discrete and np.ptp(ends) < 3 else 0.06)
        self.shape = Shape.of(marginal, self.x_range)
        self.top = 1.35 * self.shape.top or 1.0

    def text(self, value: float) -> str:
        return rounded(value, max(fine_resolution(self.marginal), self.marginal.width / 300))

    def figure(self, marks: dict[str, Mark], room_below: float) -> Figure:
        curve = self.shape.marks("posterior", "posterior", 0.12, self.top)
        return Figure(curve | marks, self.x_range, (-room_below * self.top, self.top), self.naming.axis)


# A demonstration is made afresh at each move of a drag.
_focus = lru_cache(maxsize=1)(Focus)


def focus_of(result: Result, view: View) -> Focus:
    if not result.reliable:
        raise InputError("This fit cannot be trusted, so it is not summarised. The Checks panel says why.")
    return _focus(result.posterior, view.focus or result.main, view.level)
