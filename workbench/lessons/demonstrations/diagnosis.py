"""A diagnostic test, as a thousand people and as Bayes' theorem."""

import numpy as np

from workbench.expressions.operations import Array
from workbench.inference.job import Job
from workbench.lessons.bayes_table import BayesTable, chance_text
from workbench.lessons.demonstration import Demonstration, Frame
from workbench.results.figures.marks import Figure, Label, Mark, Tiles

_COLUMNS, _ROWS = 40, 25
_PEOPLE = _COLUMNS * _ROWS
# One sign for each test that was taken.
_RESULTS = {
    "+": "Positive",
    "-": "Negative",
    "++": "Positive twice",
    "+-": "Positive, then negative",
    "--": "Negative twice",
}


def _about(people: float) -> str:
    return f"{people:.0f}" if people >= 99.95 else f"{people:.3g}"


def _whole_people(shares: Array) -> Array:
    """Rounded by largest remainder, so that nobody is lost."""
    counts = np.floor(_PEOPLE * shares + 1e-9).astype(int)
    counts[np.argsort(counts - _PEOPLE * shares, kind="stable")[: _PEOPLE - counts.sum()]] += 1
    return np.asarray(counts)


class Diagnosis(Demonstration):
    name = "diagnosis"
    title = "A diagnostic test"
    help_page = "bayes-theorem"
    uses_model = False
    speeds = ()

    def begin(self, job: Job) -> None:
        self.prevalence = self.number(
            "prevalence", "Prevalence", 0.01, (1e-6, 1), "The share of those tested who are ill.", logarithmic=True
        )
        self.sensitivity = self.number(
            "sensitivity", "Sensitivity", 0.9, (0, 1), "The share of the ill who test positive."
        )
        self.specificity = self.number(
            "specificity", "Specificity", 0.9, (0, 1), "The share of the healthy who test negative."
        )
        self.results = self.pick("results", "Result", _RESULTS, "Two tests are taken to err independently.")

    def table(self, results: str) -> BayesTable:
        chances = {"+": (self.sensitivity, 1 - self.specificity), "-": (1 - self.sensitivity, self.specificity)}
        with np.errstate(divide="ignore"):
            logs = np.log([chances[sign] for sign in results]).sum(axis=0)
        return BayesTable(("Ill", "Healthy"), np.array([self.prevalence, 1 - self.prevalence]), logs)

    @property
    def accuracy(self) -> float:
        return self.prevalence * self.sensitivity + (1 - self.prevalence) * self.specificity

    def frame(self) -> Frame:
        table, said = self.table(self.results), _RESULTS[self.results].lower()
        ill, healthy = np.exp(table.log_products)
        words = (
            f"In {_PEOPLE:,} people, expect {_about(_PEOPLE * (ill + healthy))} to test {said}, "
            f"and {_about(_PEOPLE * ill)} of those to be ill."
        )
        facts = (
            ("Ill if positive (PPV)", self.table("+").posterior_text(0)),
            ("Healthy if negative (NPV)", self.table("-").posterior_text(1)),
            ("Accuracy", chance_text(self.accuracy)),
        )
        words = words if table.possible else f"With these settings nobody can test {said}."
        return Frame((self._people(ill, healthy), table.figure()), words, facts, alarm=not table.possible)

    def _people(self, ill: float, healthy: float) -> Figure:
        """The ill are round and stand together, and so do those with the result."""
        shares = np.maximum([self.prevalence - ill, ill, healthy, 1 - self.prevalence - healthy], 0)
        said, other = " ".join(self.results).replace("-", "−"), {"+": "−", "-": "+"}.get(self.results, "other")
        groups = (
            (f"ill, {other}", "problem", 0.3, 0, 1),
            (f"ill, {said}", "problem", 1.0, 0, 0),
            (f"healthy, {said}", "posterior", 1.0, 1, 0),
            (f"healthy, {other}", "posterior", 0.16, 1, 1),
        )
        marks: dict[str, Mark] = {}
        crowds = np.split(np.arange(_PEOPLE), np.cumsum(_whole_people(shares))[:-1])
        for (name, role, opacity, column, line), people, share in zip(groups, crowds, shares, strict=True):
            x, y = column * 0.45 * _COLUMNS, _ROWS + 4.2 - 3 * line
            marks[name] = Tiles(people // _ROWS, _ROWS - 1 - people % _ROWS, role, opacity, is_round=not column)
            marks[f"{name} key"] = Tiles(np.array([x]), np.array([y]), role, opacity, is_round=not column)
            marks[f"{name} label"] = Label(x + 0.5, y, f"{_about(round(_PEOPLE * share, 9))} {name}", "data", (0, 0.5))
        return Figure(marks, (-0.5, _COLUMNS - 0.5), (-0.5, _ROWS + 6), x_axis=False)
