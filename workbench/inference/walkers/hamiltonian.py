"""Hamiltonian Monte Carlo: with a fixed number of leapfrog steps (Neal 2011), or doubling until a U-turn.

NUTS has the stopping rule of Hoffman and Gelman (2014), and weighs its points by exp(-energy) (Betancourt 2017).
"""

import math
from collections import deque
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Plane
from workbench.inference.walkers.free import FreeAxis
from workbench.inference.walkers.walker import Walker

MOST_DOUBLINGS = 8
_DIVERGENT = 1000.0
_DIVERGENCES_KEPT = 300


class State(NamedTuple):
    position: Array
    """In free coordinates."""
    momentum: Array
    force: Array
    energy: float
    point: Array
    time: int
    """In leapfrog steps from the start. NUTS also runs backwards."""


@dataclass(eq=False)
class Trajectory:
    states: list[State]
    """In the order in which they were worked out."""
    kept: int = 1
    """How many of them can be picked."""
    ending: Literal["length", "turn", "inner turn", "divergence"] = "length"
    picked: int = 0
    uniform: float = math.nan


class Hamiltonian(Walker):
    """A step shows one leapfrog step of the latest trajectory, or else its outcome."""

    def __init__(self, plane: Plane, start: Array, seed: int, step_size: float, length: int | None) -> None:
        """Without a `length` it is NUTS."""
        super().__init__(plane, start, seed)
        self.step_size, self.length = step_size, length
        self.latest: Trajectory | None = None
        self.revealed = self.divergences = 0
        self.diverged_from = deque[Array](maxlen=_DIVERGENCES_KEPT)
        free = [FreeAxis(plane, place) for place in range(len(start))]
        self._bounded = [(place, axis) for place, axis in enumerate(free) if axis.bounded]
        self._centres, self._scales = np.array([(axis.centre, axis.scale) for axis in free]).T
        self._position = np.array([axis.coordinate(value) for axis, value in zip(free, self.point, strict=True)])
        self._input, self._parts, self._evaluate = plane.parts_function.in_place()

    @property
    def decided(self) -> bool:
        return self.latest is None or self.revealed == len(self.latest.states)

    def _step(self, job: Job) -> bool:
        if self.latest is None or self.decided:
            momentum = self._normals.standard_normal(len(self.point))
            first = self._state(self._position, momentum, 0.0, 0)._replace(point=self.point)
            self.latest = self._fixed(first, self.length, job) if self.length else self._doubled(first, job)
            self.revealed = 0
        self.revealed += 1
        if self.decided:
            if self.latest.ending == "divergence":
                self.divergences += 1
                self.diverged_from.append(self.point)
            picked = self.latest.states[self.latest.picked]
            self.point, self._position = picked.point, picked.position
            self.moves += self.latest.picked > 0
        return self.decided

    def _state(self, position: Array, momentum: Array, kick: float, time: int) -> State:
        """The momentum is first pushed by the force there, for as long as `kick`."""
        point, rates, size = self._centres + self._scales * position, self._scales.copy(), len(position)
        force, stretch = np.zeros(size), 0.0
        for place, axis in self._bounded:
            point[place], rates[place], force[place] = axis.value(position[place])
            stretch += np.log(rates[place])
        self._input[:] = point
        self._evaluate()
        parts = self._parts
        force += rates * (parts[2 : 2 + size] + parts[2 + size :])
        momentum = momentum + kick * force
        energy = float(0.5 * (momentum @ momentum) - parts[0] - parts[1] - stretch)
        return State(position, momentum, force, energy if math.isfinite(energy) else math.inf, point, time)

    def _leapfrog(self, path: Trajectory, state: State, direction: int, job: Job) -> State | None:
        """Adds the next state to the path, and gives it unless it diverged."""
        job.check()
        step = direction * self.step_size
        momentum = state.momentum + 0.5 * step * state.force
        path.states.append(
            state := self._state(state.position + step * momentum, momentum, 0.5 * step, state.time + direction)
        )
        if state.energy - path.states[0].energy < _DIVERGENT:
            return state
        path.ending = "divergence"
        return None

    def _fixed(self, first: State, length: int, job: Job) -> Trajectory:
        path = Trajectory([first], uniform=1 - self._uniforms.random())
        for _ in range(length):
            if not self._leapfrog(path, path.states[-1], 1, job):
                return path
        path.kept = length + 1
        path.picked = length * (math.log(path.uniform) <= first.energy - path.states[-1].energy)
        return path

    def _doubled(self, first: State, job: Job) -> Trajectory:
        path, ends = Trajectory([first]), {-1: first, 1: first}
        for _ in range(MOST_DOUBLINGS):
            direction = 1 if self._uniforms.random() < 0.5 else -1
            if not self._extended(path, ends[direction], direction, job):
                break
            self._pick_again(path)
            ends[direction], path.kept = path.states[-1], len(path.states)
            if _turned(ends[-1], ends[1]):
                path.ending = "turn"
                break
        return path

    def _pick_again(self, path: Trajectory) -> None:
        """The new half takes the pick with chance min(1, its weight / the old half's), which favours long moves."""
        energies = np.array([state.energy for state in path.states])
        weights = np.exp(energies.min() - energies)
        running, (whether, which) = np.cumsum(weights[path.kept :]), self._uniforms.random(2)
        if whether * weights[: path.kept].sum() < running[-1]:
            path.picked = path.kept + int(running.searchsorted(which * running[-1]))

    def _extended(self, path: Trajectory, end: State, direction: int, job: Job) -> bool:
        """Whether the new half stands. If part of it turns, a start there would not have reached this path."""
        for count in range(1, path.kept + 1):
            if not (state := self._leapfrog(path, end, direction, job)):
                return False
            end, span = state, 2
            while count % span == 0:
                if _turned(path.states[-span], end):
                    path.ending = "inner turn"
                    return False
                span *= 2
        return True


def _turned(one: State, other: State) -> bool:
    chord = (other.position - one.position) * (other.time - one.time)
    return bool(chord @ one.momentum < 0 or chord @ other.momentum < 0)
