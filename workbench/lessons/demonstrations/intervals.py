"""The many intervals that hold the same probability, found by sliding one end."""

import numpy as np

from workbench.inference.decisions import chance_within, interval_widths, sliding_interval
from workbench.inference.job import Job
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.focus import focus_of
from workbench.project.document import Settings
from workbench.results.figures.marks import Dots, Figure, Label, Line, Mark, padded
from workbench.results.wording import level_text, percent, tidy

_ROLES = {"Equal-tailed": "muted", "Shortest": "chain 2"}


class Intervals(Demonstration):
    name, title = "intervals", "Many intervals"
    help_page = "summaries"
    speeds = ()

    def begin(self, job: Job) -> None:
        self._focus, self._outside = focus_of(self.result, self.view), round(100 - 100 * self.view.level, 10)
        help = "The probability left below the interval. The rest of what it misses lies above."
        self._below = self.number("below", "Left below (%)", 0.8 * self._outside, (0, self._outside), help)

    def frame(self) -> Frame:
        focus, level = self._focus, self.view.level
        belows, widths, shortest = interval_widths(focus.marginal, level)
        chosen = {"Yours": self._below / 100, "Equal-tailed": (1 - level) / 2, "Shortest": shortest}
        ends = dict(zip(chosen, sliding_interval(focus.marginal, level, list(chosen.values())).T, strict=True))
        facts = tuple(
            (f"{name}: width {focus.text(high - low)}", f"{focus.text(low)} to {focus.text(high)}")
            for name, (low, high) in ends.items()
        )
        facts = (("Yours", facts[0][1]), ("Width", focus.text(float(np.ptp(ends["Yours"])))), *facts[1:])
        marks: dict[str, Mark] = {"width": Line(100 * belows, np.minimum(widths, 1e300), "posterior")}
        for name, below in reversed(chosen.items()):
            x, y = np.array([100 * below]), np.diff(ends[name])
            marks[name] = Dots(x, y, _ROLES[name], 10) if name in _ROLES else Dots(x, y, "data", 14, hollow=True)
            if name in _ROLES:
                marks[f"{name} name"] = Label(
                    x[0], y[0], name, _ROLES[name], (0.5, 0) if name == "Shortest" else (1, 1)
                )
        least = float(np.ptp(ends["Shortest"]))
        y_range = padded(least, max(widths[4:-4].max(), 1.02 * least), 0.2)
        curve = Figure(marks, padded(0, self._outside), y_range, "Left below (%)", "Width")
        return Frame((self._picture(ends), curve), self._words(*ends["Yours"]), facts, drag=self._pointed)

    def _words(self, low: float, high: float) -> str:
        marginal, level = self._focus.marginal, self.view.level
        if marginal.atoms() or marginal.discrete:
            held = percent(float(chance_within(marginal, low, high)), marginal.error / (marginal.width or 1), True)
            return f"Single values carry probability, so an interval may exceed {level_text(level)}. Yours: {held}."
        words = (
            f"{self._below:.3g}% lies below, {level_text(level)} inside and {self._outside - self._below:.3g}% above."
        )
        if len(pieces := marginal.highest_density(level)) > 1:
            total = self._focus.text(float(np.diff(pieces).sum()))
            return f"{words} The highest-density region is shorter still: {len(pieces)} pieces, {total} in all."
        return words

    def _picture(self, ends: dict[str, np.ndarray]) -> Figure:
        focus, marks = self._focus, dict[str, Mark]()
        if not focus.marginal.discrete:
            marks["inside"] = focus.shape.shaded([tuple(ends["Yours"])], "posterior", 0.35, focus.top)
        for order, (name, both) in enumerate(ends.items()):
            x, y = np.clip(both, *focus.x_range), np.full(2, -0.13 * order * focus.top)
            marks[name] = Line(x, y, _ROLES.get(name, "posterior"), "bar")
            if name in _ROLES:
                marks[f"{name} name"] = Label(x[1], y[1], name, _ROLES[name], (-0.05, 0.5))
            else:
                marks["ends"] = Dots(x, y, "data", 14, hollow=True)
        return focus.figure(marks, 0.35)

    def _pointed(self, x: float, _: float) -> Settings:
        """The pointer takes the end that can be where it is, or else the nearer one."""
        chance = 100 * float(self._focus.marginal.cdf(x))
        offers = (chance, chance - 100 * self.view.level)
        below = min(offers, key=lambda each: (max(-each, each - self._outside, 0), abs(each - self._below)))
        return {"below": min(max(tidy(below, self._outside / 500), 0.0), self._outside)}
