"""One mean."""

import numpy as np

from workbench.analyses import roles
from workbench.analyses.measurements import UNNAMED
from workbench.analyses.settings import OneColumn
from workbench.analyses.single_mean import SingleMean
from workbench.language.syntax import quoted
from workbench.results.figures.marks import Area, Dots, Figure, Line
from workbench.results.wording import column_naming


class OneMean(SingleMean):
    kind, title, order = "one-mean", "One mean", 40
    question = "What is the typical value?"
    layouts = {"rows": "One row for each case", "t": "Typed t and n", "summary": "Typed n, mean and sd"}

    outcome = OneColumn("Outcome", roles.NUMBERS, "The column of measurements.", layouts=("rows",))

    @classmethod
    def picture(cls) -> Figure:
        x = np.linspace(0.06, 0.94, 60)
        y = 0.3 + 0.6 * np.exp(-0.5 * ((x - 0.5) / 0.12) ** 2)
        values = np.array([0.14, 0.3, 0.41, 0.5, 0.59, 0.72, 0.86])
        marks = Area(x, y, "posterior", 0.25, 0.3), Line(x, y, "posterior"), Dots(values, 0.14 + 0 * values, "data", 5)
        return Figure(dict(zip(("area", "curve", "values"), marks, strict=True)))

    def prepare(self) -> None:
        if self.layout == "rows":
            self.observed = quoted(self.outcome.name)
            self.take(column_naming(self.outcome), self.outcome.numbers)
        else:
            self.take(UNNAMED)

    @property
    def basis(self) -> str:
        return self.outcome.name if self.layout == "rows" else ""

    @property
    def compares(self) -> bool:
        near = abs(self.samples.means[0]) < 2 * (self.known_sd or self.samples.sds[0])
        return bool(self.null or near) or self.alternative != "two-sided" or self.layout == "t"
