"""A sampler at work on the user's model, one move at a time."""

from dataclasses import replace

import numpy as np

from workbench.inference.job import Job
from workbench.inference.walkers.gibbs import Gibbs
from workbench.inference.walkers.hamiltonian import Hamiltonian
from workbench.inference.walkers.metropolis import Metropolis
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.viewpoint import chosen_plane, chosen_start, start_dragger
from workbench.lessons.walks.moves import Ground, Move, gibbs_move, metropolis_move
from workbench.lessons.walks.trajectories import hamiltonian_move, with_momentum
from workbench.lessons.walks.walk import FULL, Walk, chosen_walker, long_run
from workbench.results.figures.backdrop import backdrop
from workbench.results.figures.marks import Dots, Line, Mark

_FOOTSTEPS = 25


class Sampler(Demonstration):
    name, title = "sampler", "A sampler at work"
    help_page = "samplers"
    speeds = (1, 3, 10, 30, 100, 500)

    def begin(self, job: Job) -> None:
        plane = chosen_plane(self)
        figure = backdrop(plane, job)
        walker = chosen_walker(self, plane, chosen_start(self, plane, figure, job))
        # The sampler's knobs come first.
        self.controls.sort(key=lambda control: control.name in ("across", "up"))
        if isinstance(walker, Hamiltonian) and len(plane.axes) == 1:
            figure = with_momentum(figure)
        self.walk, self._ground, self.long_run = Walk(walker), Ground(plane, figure), long_run(walker)

    def advance(self, steps: int, job: Job) -> None:
        self.walk.advance(steps, job)

    def _move(self) -> tuple[Move, list[tuple[str, str]]]:
        """With the facts that only this sampler has."""
        walker, accepted = self.walk.walker, ("Accepted", self.walk.accepted)
        if isinstance(walker, Metropolis):
            return metropolis_move(walker, self._ground), [accepted]
        if isinstance(walker, Gibbs):
            return gibbs_move(walker, self._ground), []
        assert isinstance(walker, Hamiltonian)
        facts = [*[accepted] * bool(walker.length), ("Divergences", f"{walker.divergences:,}")]
        return hamiltonian_move(walker, self._ground), facts

    def _footsteps(self) -> dict[str, Mark]:
        walker, latest = self.walk.walker, self.walk.trail[-_FOOTSTEPS:]
        if self._ground.is_curve or isinstance(walker, Hamiltonian):
            return {}
        x, y = latest.T
        if isinstance(walker, Gibbs):
            # It goes across and then up, and may be half way through a draw.
            x, y = np.repeat(np.vstack([latest, walker.point[walker.plane.axes]]), 2, axis=0).T
            x, y = x[1:], y[:-1]
        return {"footsteps": Line(x, y, "muted", "hair")}

    def frame(self) -> Frame:
        walk, ground, (move, own) = self.walk, self._ground, self._move()
        up = np.zeros(len(walk.trail)) if ground.is_curve else walk.trail[:, 1]
        marks: dict[str, Mark] = {
            **ground.figure.marks,
            "draws": Dots(walk.trail[:, 0], up, "posterior", 5, 0.4),
            **self._footsteps(),
            **move.marks,
            "here": Dots(*ground.at(walk.walker.point), "data", 9),
        }
        facts = (
            ("Draws", f"{walk.tally.count:,}"),
            *own,
            ("Autocorrelation", walk.autocorrelation),
            ("Effective size", walk.effective_size),
            ("Average", walk.average),
            walk.answer,
            walk.interval(self.view),
        )
        figures = replace(ground.figure, marks=marks), walk.trace(), walk.histogram()
        words = f"{FULL if walk.full else move.words} {walk.doubt}".strip()
        return Frame(figures, words, facts, move.alarm, start_dragger(ground.plane), walk.full)
