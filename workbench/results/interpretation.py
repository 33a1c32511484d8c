"""What is known about a model beyond its text. Each everyday analysis knows more than this plain one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from workbench.inference.posterior import Posterior
from workbench.results.answer import Sentence
from workbench.results.bayes_factor import BayesFactor
from workbench.results.checks import Check
from workbench.results.figures.marks import Figure
from workbench.results.view import Question, View


@dataclass(frozen=True)
class Exhibit:
    """A further plot or table for the Posterior panel. It is built only while it is on screen."""

    title: str
    build: Callable[[Posterior, View, Figure | None, bool], Figure]
    """Also given its last figure, and whether a drag holds the axes still."""
    is_table: bool = False
    about_priors: bool = False
    """Whether its link belongs in the Priors panel, and not in the answer."""


class Interpretation:
    """Its methods run off the GUI thread. `conclusions` and `bayes_factor` run for every frame of a drag."""

    @property
    def focus(self) -> str | None:
        """The element that the answer is about at first."""
        return None

    @property
    def plot(self) -> str:
        """The plot that is shown at first: `density`, `forest`, `joint` or an exhibit."""
        return "density"

    @property
    def first_question(self) -> Question | None:
        """About the focus."""
        return None

    def headline(self, posterior: Posterior, view: View) -> Sentence | None:
        """What to say in place of the estimate of the focus, where that would mislead."""
        return None

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        """Sentences that follow the estimate, and answer the analysis's own question."""
        return []

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        return None

    def exhibits(self) -> Mapping[str, Exhibit]:
        return {}

    def checks(self, posterior: Posterior) -> list[Check]:
        return []
