"""Gradient ascent to the MAP, with the pulls of the likelihood and the prior drawn apart."""

import math
from dataclasses import replace

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.ascent import Climb, engine_mode, safe_step
from workbench.inference.job import Job
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.viewpoint import chosen_plane, chosen_start, start_dragger
from workbench.phrases import counted
from workbench.results.figures.backdrop import backdrop
from workbench.results.figures.marks import Dots, Figure, Label, Line, Mark
from workbench.results.wording import rounded, symbol_of

_RULES = {"constant": "Constant", "decaying": "Decaying", "search": "Line search"}
_PULLS = {"Likelihood": "likelihood", "Prior": "prior", "Sum": "posterior"}
# In posterior widths.
_AGREEMENT = 0.01
_SLOW = 2000


class Ascent(Demonstration):
    name, title = "ascent", "Gradient ascent to the MAP"
    help_page = "gradient-ascent"
    speeds = (1, 3, 10, 30, 300)
    long_run = 10_000

    def begin(self, job: Job) -> None:
        help = "The same η each time; η / √(k + 1); or η halved until the step climbs enough, and then tried doubled."
        self._rule = self.pick("rule", "Step", _RULES, help)
        place, plane = len(self.controls), chosen_plane(self)
        self._plane, self._mode, self._ground = (
            plane,
            engine_mode(plane),
            backdrop(plane, job, 0.3 if len(plane.axes) == 1 else 0.05),
        )
        usual = float(f"{safe_step(plane, job):.2g}")
        usual, ends = usual * (4 if self._rule == "search" else 1), (usual / 100, usual * 100)
        step = self.number("eta", "η", usual, ends, "What the gradient is multiplied by at first.", logarithmic=True)
        self.controls.insert(place, self.controls.pop())
        self._climb = Climb(plane, chosen_start(self, plane, self._ground, job), self._rule, step)
        self._ranges = np.array([self._ground.x_range, self._ground.y_range])[: len(plane.axes)]

    def advance(self, steps: int, job: Job) -> None:
        self._climb.advance(steps, job)

    def frame(self) -> Frame:
        climb, (words, alarm) = self._climb, self._account()
        counts, points = (np.array(each) for each in zip(*climb.path, (climb.count, climb.point), strict=True))
        points = np.nan_to_num(points[:, self._plane.axes], posinf=1e300, neginf=-1e300)
        pulls = None
        if climb.ending != "outside":
            pulls = np.array([climb.parts.likelihood_gradient, climb.parts.prior_gradient])[:, self._plane.axes]
        facts = (
            ("k", f"{climb.count:,}"),
            ("η", f"{climb.eta:.3g}"),
            (", ".join(map(symbol_of, self._plane.shown)), self._text(climb.point)),
            *(
                (f"{name} pull", "none" if pulls is None else ", ".join(f"{each + 0.0:.4g}" for each in pulls[place]))
                for place, name in enumerate(("Likelihood", "Prior"))
            ),
            ("MAP", self._text(self._mode) if self._mode is not None else "…" if self._pending else "none"),
        )
        figures = self._picture(points, pulls), self._history(counts, points[:, 0])
        return Frame(figures, words, facts, alarm, start_dragger(self._plane), climb.ending is not None)

    @property
    def _pending(self) -> bool:
        return self.result.posterior.mode.pending

    def _text(self, point: Array) -> str:
        return ", ".join(rounded(point[axis], self._plane.widths[axis] / 100) for axis in self._plane.axes)

    def _account(self) -> tuple[str, bool]:
        climb, mode, plane = self._climb, self._mode, self._plane
        if mode is None and not self._pending:
            words, _ = self._progress() if climb.ending else ("", False)
            return f"{self.result.posterior.mode.reason} {words}".strip(), True
        if mode is not None and climb.ending in ("level", "stuck") and self._near(climb.point, mode):
            balance = "the pulls cancel" if climb.ending == "level" else "no step climbs any higher"
            return f"Arrived after {counted(climb.count, 'step')}: {balance}, and this is the model's MAP.", False
        if mode is not None and (np.abs(mode - np.array(plane.bounds)) < 1e-4 * plane.widths).any():
            words = "The MAP lies on the edge of the allowed range, where the pulls need not cancel."
            return words + " The last step crossed the edge." * (climb.ending == "outside"), True
        return self._progress()

    def _near(self, point: Array, mode: Array) -> bool:
        return bool((np.abs(point - mode) < _AGREEMENT * self._plane.widths).all())

    def _progress(self) -> tuple[str, bool]:
        climb = self._climb
        elsewhere = ", and this is not the MAP. Try another start." if self._mode is not None else "."
        if climb.ending == "outside":
            return f"Step {climb.count:,} left the values that the model allows: η is too large here.", True
        if climb.ending == "level":
            return f"The pulls cancel here, as on any local peak or level ground{elsewhere}", True
        if climb.ending == "stuck":
            return f"The climb is stuck, at a kink or an edge or with steps too small to count{elsewhere}", True
        if climb.ending == "diverged" or (climb.falls >= 2 and self._rule == "constant"):
            return "It diverges: η is too large, so each step overshoots and lands lower than the last.", True
        if climb.oscillates:
            return "It oscillates: the steps jump across the top and get no closer. Make η smaller.", True
        if climb.falls:
            return "That step overshot so far that it landed lower than it began.", True
        if climb.overshot:
            return "That step overshot the top, but it still gained height.", False
        if climb.count >= _SLOW:
            return "It crawls: η is too small, or the posterior is far narrower in one direction than another.", False
        return "Each step is η times the sum of the two pulls. Drag on the plot to choose the start.", False

    def _lifted(self, points: Array) -> tuple[Array, Array]:
        """One parameter walks on its density curve."""
        if points.shape[1] == 2:
            return points[:, 0], points[:, 1]
        curve = self._ground.marks["posterior"]
        assert isinstance(curve, Line)
        return points[:, 0], np.interp(points[:, 0], curve.x, curve.y).clip(0, 0.95 * self._ground.y_range[1])

    def _picture(self, points: Array, pulls: Array | None) -> Figure:
        marks, (x, y) = dict(self._ground.marks), self._lifted(points)
        marks["path"] = Line(x, y, "data", "thin" if len(x) < 40 else "hair")
        marks["steps"] = Dots(x[:60], y[:60], "data", 5)
        marks["start"] = Dots(x[:1], y[:1], "data", 12, hollow=True)
        if self._mode is not None:
            top = self._lifted(self._mode[None, self._plane.axes])
            marks["MAP"] = Dots(*top, "posterior", 14, hollow=True)
            marks["MAP name"] = Label(top[0][0], top[1][0], "MAP", "posterior", (0.5, 1.15))
        factor = 1.0
        inside = ((self._ranges[:, 0] <= points[-1]) & (points[-1] <= self._ranges[:, 1])).all()
        if pulls is not None and np.isfinite(pulls).all() and inside:
            moves = self._climb.eta * np.vstack([pulls, pulls.sum(axis=0)])
            # Short steps are magnified by a round factor, or no arrow could be seen.
            longest = float(np.abs(moves / np.diff(self._ranges).T).max())
            factor = 10.0 ** math.floor(math.log10(max(0.3 / longest, 1))) if longest > 1e-7 else 1.0
            factor *= next((each for each in (5, 2) if 1e-7 < longest <= 0.3 / each / factor), 1)
            marks |= self._arrows(np.array([x[-1], y[-1]]), factor * moves)
        marks["here"] = Dots(x[-1:], y[-1:], "data", 10)
        scale = "Arrows: η × gradient" + f", drawn {factor:,.0f} times as long" * (factor > 1)
        scale = scale if inside else "The point is off the plot"
        return replace(self._ground, marks=marks, caption=f"{scale}. {self._ground.caption}".strip())

    def _arrows(self, here: Array, moves: Array) -> dict[str, Mark]:
        marks: dict[str, Mark] = {}
        top, flat = self._ground.y_range[1], moves.shape[1] == 1
        if flat:
            marks["plumb"] = Line(
                here[[0, 0]], np.array([min(0.1 * top, here[1]), max(0.46 * top, here[1])]), "muted", "dotted"
            )
        for order, ((name, role), move) in enumerate(zip(_PULLS.items(), moves, strict=True)):
            tail = np.array([here[0], top * (0.46 - 0.18 * order)]) if flat else here
            tip = tail + np.append(move, 0.0)[:2]
            marks[name] = Line(np.array([tail[0], tip[0]]), np.array([tail[1], tip[1]]), role, arrow=True)
            if flat or np.abs(move / np.diff(self._ranges)[:, 0]).max() > 0.03:
                marks[f"{name} name"] = Label(tip[0], tip[1], name, role, (float(move[0] < 0), 0.5))
        return marks

    def _history(self, counts: Array, values: Array) -> Figure:
        last = 10 * 4 ** math.ceil(math.log(max(counts[-1], 10) / 10, 4))
        marks: dict[str, Mark] = {}
        if self._mode is not None:
            marks["MAP"] = Line(np.array([0, last]), self._mode[self._plane.axes[:1] * 2], "posterior", "thin")
            marks["MAP name"] = Label(last, self._mode[self._plane.axes[0]], "MAP", "posterior", (1, 1))
        marks["path"] = Line(counts, values, "data", "thin" if len(counts) < 40 else "hair")
        marks["steps"] = Dots(counts[:41], values[:41], "data", 5 if last <= 40 else 1)
        symbol = symbol_of(self._plane.shown[0])
        return Figure(marks, (-0.03 * last, 1.02 * last), self._ground.x_range, "Step k", symbol, whole_numbers=True)
