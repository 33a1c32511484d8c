"""What a review leaves behind."""

from collections.abc import Callable
from dataclasses import dataclass, field

from workbench.results.checks import Check
from workbench.results.figures.marks import Figure
from workbench.results.interpretation import Exhibit

PLOT_PREFIX = "check "
OTHER_PRIORS = f"{PLOT_PREFIX}other priors"


@dataclass(eq=False)
class Review:
    checks: list[Check] = field(default_factory=list)
    exhibits: dict[str, Exhibit] = field(default_factory=dict)

    def plot(self, title: str, draw: Callable[[], Figure]) -> str:
        """Offer a plot, and give its name. That follows from the title, so the plot stays on screen across fits."""
        self.exhibits[PLOT_PREFIX + title] = Exhibit(f"Check: {title}", lambda *_: draw())
        return PLOT_PREFIX + title


def shown_exhibits(review: Review | None, plot: str | None, held: bool) -> dict[str, Exhibit]:
    """Until the review is done, a check's plot that is on screen keeps its place."""
    if review or not plot or not plot.startswith(PLOT_PREFIX):
        return review.exhibits if review else {}
    waiting = Figure(message="This check follows when the drag ends." if held else "This check is still to come.")
    return {plot: Exhibit(f"Check: {plot.removeprefix(PLOT_PREFIX)}", lambda *_: waiting)}
