"""A guess to drag, and what it is expected to cost under the loss behind each of the mean, median and MAP."""

import math

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.decisions import absolute_loss, chance_within
from workbench.inference.draws import Points
from workbench.inference.job import Job
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.lessons.focus import focus_of
from workbench.project.document import Settings
from workbench.results.figures.marks import Dots, Figure, Label, Line, Mark, padded
from workbench.results.wording import rounded, tidy

_LOSSES = {"squared": "Squared error", "absolute": "Absolute error", "miss": "All or nothing"}
_LOSS_ROLE = "chain 2"


class Losses(Demonstration):
    name, title = "losses", "Mean, median and MAP"
    help_page = "summaries"
    speeds = ()

    def begin(self, job: Job) -> None:
        focus = self._focus = focus_of(self.result, self.view)
        marginal, (low, high) = focus.marginal, focus.x_range
        self._span = span = high - low
        self._loss = self.pick("loss", "Loss", _LOSSES, "What a wrong guess costs.")
        usual = tidy(low + 0.6 * span, span / 100)
        self._guess = self.number("guess", "Guess", usual, (low, high), "Your one number. Drag it on the plot, too.")
        self._tolerance = 0.0
        if self._loss == "miss":
            usual, ends = tidy(span / 40, span / 400), (span / 1000, span / 2)
            help = "A guess this close to the truth costs nothing, and any other costs 1."
            self._tolerance = self.number("tolerance", "Within", usual, ends, help, logarithmic=True)

        posterior = self.result.posterior
        quantity, place = posterior.structure.elements[focus.name]
        mode = posterior.at(posterior.mode, quantity)
        joint = None if mode is None else float(mode[place])
        self._summaries = {"Mean": marginal.mean, "Median": marginal.median}
        self._alone = posterior.structure.parameters == (quantity,) and posterior.structure.dimension == 1
        # A marginal's peak is not the MAP once other unknowns are averaged out, or the scale is changed.
        self._summaries |= {"MAP": joint} if self._alone else {"Peak": marginal.peak, "Joint MAP": joint}

    def _expected(self, guesses: Array) -> Array:
        marginal = self._focus.marginal
        if self._loss == "miss":
            return 1 - chance_within(marginal, guesses - self._tolerance, guesses + self._tolerance)
        if marginal.mean is None or (self._loss == "squared" and marginal.sd is None):
            return np.full(len(guesses), np.inf)
        if self._loss == "absolute":
            return absolute_loss(marginal, guesses)
        return np.asarray((guesses - marginal.mean) ** 2 + (marginal.sd or 0.0) ** 2)

    def frame(self) -> Frame:
        focus, marginal = self._focus, self._focus.marginal
        named = [each for each in self._summaries.values() if each is not None]
        x = np.unique([*np.linspace(*focus.x_range, 241), *named, *(at for at, _ in marginal.atoms()), self._guess])
        losses = self._expected(x)
        own = float(losses[np.searchsorted(x, self._guess)])
        best = {"squared": marginal.mean, "absolute": marginal.median}.get(self._loss, self._best_window(x, losses))
        facts = [(name, self._summary_text(name, value)) for name, value in self._summaries.items()]
        if best is None or own == math.inf:
            lacking = "mean" if marginal.mean is None else "variance"
            words = (
                f"The posterior's tails are so heavy that it has no {lacking}: every guess has infinite expected loss."
            )
            curve = Figure(message="The expected loss is infinite for every guess.")
            facts += [("Expected loss", "infinite"), ("Least possible", "infinite")]
            best = None
        else:
            least = float(losses[np.searchsorted(x, best)])
            words, curve = self._words(), self._curve(x, losses, own, best, least)
            facts += [("Expected loss", self._loss_text(own)), ("Least possible", self._loss_text(least))]
        return Frame((self._picture(x, best), curve), words, tuple(facts), own == math.inf, self._pointed)

    def _best_window(self, x: Array, losses: Array) -> float:
        tied = np.flatnonzero(losses <= losses.min() + 1e-12)
        return float(x[tied[len(tied) // 2]])

    def _summary_text(self, name: str, value: float | None) -> str:
        marginal = self._focus.marginal
        if value is None:
            return "…" if "MAP" in name and self.result.posterior.mode.pending else "none"
        # A top that is read from draws or a grid is far less certain than a mean.
        rough = name == "Peak" and isinstance(marginal, Points) and not marginal.discrete
        return (
            f"about {rounded(value, marginal.width / (1 if marginal.error else 10))}"
            if rough
            else self._focus.text(value)
        )

    def _loss_text(self, loss: float) -> str:
        marginal = self._focus.marginal
        share = marginal.error / marginal.width if marginal.width else 0.0
        return rounded(loss, max(loss * max(2 * share, 1e-3), 1e-4 * (self._loss == "miss")))

    def _words(self) -> str:
        if self._loss != "miss":
            return f"The {'mean' if self._loss == 'squared' else 'median'} has the least expected {self._loss} error."
        if self._focus.marginal.atoms() or self._focus.marginal.discrete:
            return "As the tolerance shrinks, the best guess moves to the likeliest value with probability of its own."
        if self._summaries["MAP" if self._alone else "Peak"] is None:
            return "No single value is the most probable, so a shrinking tolerance picks out no one guess."
        if self._alone:
            return "As the tolerance shrinks, the best guess moves to the MAP."
        return "As the tolerance shrinks, the best guess moves to this curve's peak, which need not be the joint MAP."

    def _picture(self, x: Array, best: float | None) -> Figure:
        top, guess = self._focus.top, self._guess
        marks: dict[str, Mark] = {}
        if self._loss == "miss":
            low, high = guess - self._tolerance, guess + self._tolerance
            if not self._focus.marginal.discrete:
                marks["window"] = self._focus.shape.shaded([(low, high)], "posterior", 0.35, top)
            x, cost = np.array([min(x[0], low), low, low, high, high, max(x[-1], high)]), np.repeat([0.25, 0, 0.25], 2)
        else:
            cost = (np.abs(x - guess) / (0.6 * self._span)) ** (2 if self._loss == "squared" else 1)
        marks["loss"] = Line(x, top * cost, _LOSS_ROLE, "thin")
        far = 0 if guess - x[0] > x[-1] - guess else -1
        marks["loss name"] = Label(x[far], top * min(cost[far], 0.85), "Loss", _LOSS_ROLE, (-far, 1))
        shown = sorted((at, name) for name, at in self._summaries.items() if at is not None and x[0] <= at <= x[-1])
        for order, (at, name) in enumerate(shown):
            height = top * (0.9 - 0.13 * order)
            marks[name] = Line(np.full(2, at), np.array([0, height]), "posterior", "dotted")
            marks[f"{name} name"] = Label(at, height, name, "posterior", (0, 0.6))
        if best is not None:
            marks["best"] = Dots(np.array([best]), np.zeros(1), "posterior", 9)
        marks["guess"] = Dots(np.array([guess]), np.zeros(1), "data", 14, hollow=True)
        marks["guess name"] = Label(guess, -0.02 * top, "Guess", "data", (0.5, 0))
        return self._focus.figure(marks, 0.16)

    def _curve(self, x: Array, losses: Array, own: float, best: float, least: float) -> Figure:
        marks: dict[str, Mark] = {
            "expected loss": Line(x, losses, _LOSS_ROLE),
            "best": Dots(np.array([best]), np.array([least]), "posterior", 9),
            "best name": Label(best, least, "Best", "posterior", (0.5, 0)),
            "guess": Dots(np.array([self._guess]), np.array([own]), "data", 14, hollow=True),
        }
        low, high = padded(least, losses.max(), 0.2)
        return Figure(marks, self._focus.x_range, (low, high - (high - low) / 10), "Guess", "Expected loss")

    def _pointed(self, x: float, _: float) -> Settings:
        low, high = self._focus.x_range
        return {"guess": min(max(tidy(x, self._span / 300), low), high)}
