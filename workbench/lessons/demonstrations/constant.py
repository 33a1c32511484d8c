"""Metropolis on a density that has been multiplied by a constant, which changes nothing."""

import math
from dataclasses import replace

import numpy as np

from workbench.errors import InputError
from workbench.inference.job import Job
from workbench.inference.walkers.metropolis import Metropolis
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.viewpoint import chosen_line
from workbench.lessons.walks.moves import Ground, metropolis_move
from workbench.lessons.walks.walk import FULL, Walk, chosen_width
from workbench.results.figures.backdrop import backdrop
from workbench.results.figures.marks import Area, Dots, Line, Mark

_LARGEST = 10.0


class Constant(Demonstration):
    name, title = "constant", "The constant cancels"
    help_page = "samplers"
    looks = ("constant",)
    long_run = 50_000

    def begin(self, job: Job) -> None:
        plane = chosen_line(self)
        if plane.hidden:
            raise InputError(
                f"One curve can show the density of only one unknown, and this model has {len(plane.names)}."
            )
        help = "The area under the curve. A probability density would have 1."
        self._constant = self.number("constant", "Constant c", 7, (0.1, _LARGEST), help)
        figure = backdrop(plane, job)
        curve = figure.marks["posterior"]
        assert isinstance(curve, Line)
        marks: dict[str, Mark] = {
            "posterior area": Area(curve.x, self._constant * curve.y, "posterior", 0.12),
            "posterior": replace(curve, y=self._constant * curve.y),
        }
        y_range = _LARGEST * figure.y_range[0], _LARGEST * figure.y_range[1]
        self._ground = Ground(plane, replace(figure, marks=marks, y_range=y_range, y_label="c × posterior density"))
        # The sampler is given prior times likelihood, scaled to the curve that is drawn.
        density = plane.posterior.marginal(plane.shown[0]).log_density(plane.centre)
        shift = math.log(self._constant) + float(
            np.nan_to_num(density - plane.heights(plane.centre[None], job), neginf=0)[0]
        )
        width = chosen_width(self, plane, "Proposal sd")
        self._walker = Metropolis(plane, plane.ranked(0.2), self.result.options.seed, width, shift)
        self.walk = Walk(self._walker)

    def advance(self, steps: int, job: Job) -> None:
        self.walk.advance(steps, job)

    def frame(self) -> Frame:
        walk, ground, move = self.walk, self._ground, metropolis_move(self._walker, self._ground)
        marks = {**ground.figure.marks, **move.marks, "here": Dots(*ground.at(self._walker.point), "data", 9)}
        facts = (
            ("Area under the curve", f"{self._constant:g}"),
            ("Draws", f"{walk.tally.count:,}"),
            ("Accepted", walk.accepted),
            ("Average", walk.average),
        )
        figures = replace(ground.figure, marks=marks), walk.trace(), walk.histogram()
        return Frame(
            figures,
            FULL if walk.full else move.words if walk.tally.count else "Press Step or Play.",
            facts,
            finished=walk.full,
        )
