"""The posterior mean as the running average of a chain's draws, with its Monte Carlo error."""

import math

import numpy as np

from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.walkers.tally import MOST_DRAWS
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.viewpoint import chosen_line
from workbench.lessons.walks.walk import FULL, NOT_YET, Walk, chosen_walker, long_run
from workbench.results.figures.marks import Area, Dots, Figure, Label, Line, Mark
from workbench.results.wording import rounded

_COUNTS = np.unique(np.geomspace(1, MOST_DRAWS, 350).astype(int))
_TICKS = tuple((float(power), f"{10**power:,}") for power in range(5))


class Averaging(Demonstration):
    name, title = "averaging", "The average of draws"
    help_page = "samplers"
    speeds = (3, 30, 100, 500)

    def begin(self, job: Job) -> None:
        plane = chosen_line(self)
        self.walk = Walk(walker := chosen_walker(self, plane, plane.ranked(0.2)))
        mean, sd = self.walk.marginal.moments
        if mean is None or sd is None:
            raise InputError(
                f"The posterior of {self.walk.symbol} has tails too heavy for a finite sd, "
                "so the average of its draws does not settle in the usual way."
            )
        self._mean, self._sd, self.long_run = mean, sd, long_run(walker)

    def advance(self, steps: int, job: Job) -> None:
        self.walk.advance(steps, job)

    def _figure(self) -> Figure:
        walk, tally, right = self.walk, self.walk.tally, math.log10(MOST_DRAWS)
        marks: dict[str, Mark] = {
            "answer": Line(np.array([0, right]), np.full(2, self._mean), "data", "thin"),
            "answer label": Label(right, self._mean + 0.1 * self._sd, walk.answer[0], "data", (1.0, 1.0)),
        }
        if tally.count:
            counts = np.append(_COUNTS[: _COUNTS.searchsorted(tally.count)], tally.count)
            x, y = np.log10(counts), tally.averages(counts)
            if walk.error:
                reach = 2 * walk.error * np.sqrt(tally.count / counts)
                outline = np.r_[x, x[::-1], x[0]], np.r_[y - reach, (y + reach)[::-1], y[0] - reach[0]]
                marks["band"] = Area(*outline, "posterior", 0.2, float(outline[1][0]))
            marks["average"] = Line(x, y, "posterior", "thin")
            marks["latest"] = Dots(x[-1:], y[-1:], "posterior", 9)
        y_range = self._mean - 1.5 * self._sd, self._mean + 1.5 * self._sd
        caption = "The band is two Monte Carlo errors either side."
        return Figure(
            marks,
            (0, right),
            y_range,
            "draws",
            f"average of {walk.symbol}",
            caption=caption,
            x_ticks=_TICKS,
            logarithmic="x",
        )

    def frame(self) -> Frame:
        walk = self.walk
        facts = (
            ("Draws", f"{walk.tally.count:,}"),
            ("Effective size", walk.effective_size),
            ("Average", walk.average),
            ("Monte Carlo error", rounded(walk.error, walk.error / 10) if walk.error else NOT_YET),
            walk.answer,
        )
        figures = self._figure(), walk.trace(), walk.histogram()
        return Frame(figures, walk.doubt or FULL * walk.full, facts, bool(walk.doubt), finished=walk.full)
