"""Three Metropolis chains side by side, whose proposals differ tenfold in width."""

from functools import partial

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.walkers.metropolis import Metropolis
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.viewpoint import chosen_line
from workbench.lessons.walks.walk import FULL, TRACED, Walk, chosen_width
from workbench.results.figures.marks import Figure, Grid, Line, Mark

_LAGS = 40
_ROLES = ("chain 2", "chain 0", "chain 3")


def _listed(series: dict[tuple[str, str], Array]) -> Grid:
    rows = ((*names, str(at), f"{value:.10g}") for names, values in series.items() for at, value in enumerate(values))
    return Grid(("Proposal sd", "Part", "Place or lag", "Value"), tuple(rows), names=2)


class Widths(Demonstration):
    name, title = "widths", "Three proposal widths"
    help_page = "samplers"
    long_run = 50_000
    beside = False

    def begin(self, job: Job) -> None:
        plane = chosen_line(self)
        middle, seed = chosen_width(self, plane, "Middle sd"), self.result.options.seed
        widths = (middle / 10, middle, middle * 10)
        self.walks = {f"{each:.6g}": Walk(Metropolis(plane, plane.centre, seed, each)) for each in widths}

    def advance(self, steps: int, job: Job) -> None:
        for walk in self.walks.values():
            walk.advance(steps, job)

    def _figure(self) -> Figure:
        """A row for each chain, with its trace on the left and its autocorrelation on the right."""
        marks: dict[str, Mark] = {}
        series: dict[tuple[str, str], Array] = {}
        for row, ((width, walk), role) in enumerate(zip(self.walks.items(), _ROLES, strict=True)):
            latest, (low, high) = walk.tally.draws[-TRACED:], walk.extent
            series[width, f"draw of {walk.symbol}"] = latest.copy()
            heights = ((latest - low) / (high - low)).clip(0, 1) - row
            marks[f"trace {row}"] = Line(0.64 * np.arange(len(latest)) / TRACED, heights, role, "hair")
            marks[f"zero {row}"] = Line(np.array([0.7, 1]), np.full(2, 0.15 - row), "faint", "thin")
            if found := walk.tally.dependence:
                series[width, "correlation"] = found.correlations[: _LAGS + 1]
                heights = 0.15 + 0.75 * found.correlations[: _LAGS + 1] - row
                marks[f"lags {row}"] = Line(0.7 + 0.3 * np.arange(len(heights)) / _LAGS, heights, role)
        rows = tuple((0.5 - row, f"sd {width}") for row, width in enumerate(self.walks))
        columns = (0.32, f"last {TRACED} draws of {walk.symbol}"), (0.82, f"correlation, lags 0–{_LAGS}")
        return Figure(marks, (0, 1), (-2, 1), "", "", rows, x_ticks=columns, numbers=partial(_listed, series))

    def frame(self) -> Frame:
        rows = tuple(
            (width, walk.accepted, walk.autocorrelation, walk.effective_size, walk.average)
            for width, walk in self.walks.items()
        )
        table = Grid(("sd", "Accepted", "Autocorrelation", "Effective size", "Average"), rows)
        walk = next(iter(self.walks.values()))
        facts = ("Draws in each", f"{walk.tally.count:,}"), walk.answer
        return Frame((self._figure(), Figure(grid=table)), FULL * walk.full, facts, finished=walk.full)
