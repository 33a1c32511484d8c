"""A chain in progress, with the knobs that set it up and the figures that judge it."""

import math
from dataclasses import replace

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.inference.plane import Plane
from workbench.inference.walkers.gibbs import Gibbs
from workbench.inference.walkers.hamiltonian import Hamiltonian
from workbench.inference.walkers.metropolis import Metropolis
from workbench.inference.walkers.tally import MOST_DRAWS, Tally
from workbench.inference.walkers.walker import Walker
from workbench.lessons.demonstration import Demonstration
from workbench.results.figures.curves import Shape, extent
from workbench.results.figures.marks import Area, Figure, Line, Mark, bars, padded
from workbench.results.view import View
from workbench.results.wording import level_text, rounded, symbol_of

_METHODS = {"metropolis": "Metropolis", "gibbs": "Gibbs", "hamiltonian": "Hamiltonian", "nuts": "NUTS"}
_TRAIL, _BINS, _BATCH = 250, 36, 5000
_LONG, _TOO_FEW = 1000, 20
TRACED = 300
NOT_YET = "…"
FULL = f"The chain has {MOST_DRAWS:,} draws, which is as many as are kept."


def chosen_width(shown: Demonstration, plane: Plane, label: str) -> float:
    spread, symbol = float(plane.widths[plane.axes[0]]), symbol_of(plane.shown[0])
    size = 10.0 ** round(math.log10(spread))
    usual = float(f"{2.4 * spread / len(plane.names) ** 0.5:.1g}")
    others = " Those of the other unknowns are in proportion to their posterior spreads." * (len(plane.names) > 1)
    help = f"The sd of the normal jump that is proposed, in the units of {symbol}.{others}"
    return shown.number("width", label, usual, (size / 1000, size * 100), help, logarithmic=True)


def chosen_walker(shown: Demonstration, plane: Plane, start: Array) -> Walker:
    method, seed = shown.pick("method", "Sampler", _METHODS, "How the next draw is found."), shown.result.options.seed
    if method == "metropolis":
        return Metropolis(plane, start, seed, chosen_width(shown, plane, "Proposal sd"))
    if method == "gibbs":
        return Gibbs(plane, start, seed)
    help = "The time that one leapfrog step takes. At a typical speed it covers this many posterior sds."
    size = shown.number("size", "Step size", 0.15, (0.01, 5), help, logarithmic=True)
    if method == "nuts":
        return Hamiltonian(plane, start, seed, size, None)
    length = shown.number("length", "Leapfrogs", 12, (1, 100), "The steps in each trajectory.", whole=True)
    return Hamiltonian(plane, start, seed, size, int(length))


def long_run(walker: Walker) -> int:
    """As many steps as take about a second on a small model."""
    return 50_000 if isinstance(walker, Metropolis) else 2000 if isinstance(walker, Gibbs) else 20_000


class Walk:
    """All its figures are about the parameter that runs across."""

    def __init__(self, walker: Walker) -> None:
        plane = walker.plane
        self.walker, self.symbol = walker, symbol_of(plane.shown[0])
        self.marginal = plane.posterior.marginal(plane.shown[0])
        self.reference = "Full fit" if plane.posterior.is_random else "Exact"
        self.tally = Tally(self.marginal.median)
        self.trail = walker.point[None, plane.axes]
        """The start and the draws, or the latest of them, on the axes."""
        self.extent = padded(*extent(self.marginal), 0.1)
        low, high = np.clip(self.extent, *(end[plane.axes[0]] for end in plane.bounds))
        self._edges = np.linspace(low, high, _BINS + 1)
        self._counts, self._shape = np.zeros(_BINS), Shape.of(self.marginal, self.extent)
        self._region: tuple[object, str] = None, NOT_YET

    @property
    def full(self) -> bool:
        return not self.tally.room

    @property
    def doubt(self) -> str:
        """A warning, if a long chain has hardly begun to explore."""
        if self.tally.count < _LONG or (self.tally.effective_size or 0) >= _TOO_FEW:
            return ""
        return "The chain has explored too little for its average or its error to be trusted."

    def advance(self, steps: int, job: Job) -> None:
        while batch := min(steps, _BATCH, self.tally.room):
            draws = self.walker.advance(batch, job)[:, self.walker.plane.axes]
            self.tally.add(draws[:, 0])
            self._counts += np.diff(np.sort(draws[:, 0]).searchsorted(self._edges))
            self.trail = np.vstack([self.trail, draws[-_TRAIL:]])[-_TRAIL:]
            steps -= batch

    def trace(self) -> Figure:
        latest = self.tally.draws[-TRACED:]
        marks = {"trace": Line(np.arange(len(latest)), latest, "posterior", "hair")}
        label = f"last {TRACED} draws of {self.symbol}"
        return Figure(marks, (0, TRACED), self.extent, label, "", whole_numbers=True)

    def histogram(self) -> Figure:
        top = 1.45 * self._shape.top
        # The first draws pile up towards the curve, where a true density would tower over it.
        heights = self._counts / max(self.tally.count, 60) / np.diff(self._edges)
        marks: dict[str, Mark] = {
            "draws": Area(*bars(self._edges, np.minimum(heights, top)), "posterior", 0.45),
            **self._shape.marks("exact", "data", 0, top),
            "exact label": replace(self._shape.label(self.reference, "data", 0, top), y=top, anchor=(0.5, 0.0)),
        }
        return Figure(marks, self.extent, (-0.03 * top, top), f"draws of {self.symbol}")

    @property
    def error(self) -> float | None:
        """The Monte Carlo error of the average."""
        found, size = self.tally.dependence, self.tally.effective_size
        return found.sd / math.sqrt(size) if found and size and found.sd else None

    @property
    def accepted(self) -> str:
        return f"{self.walker.moves / self.tally.count:.1%}" if self.tally.count else NOT_YET

    @property
    def autocorrelation(self) -> str:
        found = self.tally.dependence
        return rounded(float(found.correlations[1]), 0.01) if found else NOT_YET

    @property
    def effective_size(self) -> str:
        return f"{size:,.0f}" if (size := self.tally.effective_size) else NOT_YET

    @property
    def average(self) -> str:
        return rounded(self.tally.mean, self.error or self.marginal.width / 10) if self.tally.count else NOT_YET

    @property
    def answer(self) -> tuple[str, str]:
        mean, resolution = self.marginal.mean, max(self.marginal.error, self.marginal.width / 50)
        return f"{self.reference} mean", "none" if mean is None else rounded(mean, resolution)

    def interval(self, view: View) -> tuple[str, str]:
        """From the draws alone."""
        if (found := self.tally.dependence) is not self._region[0] and found and found.sd:
            error = 2 * found.sd * math.sqrt(found.time / len(found.correlations))
            pieces = (" to ".join(rounded(end, error) for end in piece) for piece in view.region(found.points))
            self._region = found, ", ".join(pieces)
        return f"{level_text(view.level)} of draws", self._region[1]
