"""The mean difference between two measurements of each case."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.analyses import roles
from workbench.analyses.complete import complete_numbers
from workbench.analyses.guessing import named_pair
from workbench.analyses.measurements import shared_naming
from workbench.analyses.samples import alike_columns
from workbench.analyses.scales import Scale
from workbench.analyses.settings import Given, OneColumn, SettingError
from workbench.analyses.single_mean import SingleMean
from workbench.data.table import Table
from workbench.language.syntax import quoted
from workbench.results.figures.marks import Dots, Figure, Line, segments
from workbench.results.figures.samples import paired_figure
from workbench.results.interpretation import Exhibit
from workbench.results.wording import Naming, column_naming


class Paired(SingleMean):
    kind, title, order = "paired", "Paired measurements", 45
    question = "Did it change, measured twice on each case?"
    layouts = {"rows": "One row for each pair", "t": "Typed t and n", "summary": "Typed mean difference"}
    subject = "the mean difference"

    first = OneColumn("First", roles.NUMBERS, "The difference is this column minus the second.", layouts=("rows",))
    second = OneColumn("Second", roles.NUMBERS, "The other measurement of the same cases.", layouts=("rows",))

    @classmethod
    def picture(cls) -> Figure:
        before, after = np.array([0.14, 0.3, 0.46, 0.6]), np.array([0.4, 0.72, 0.56, 0.88])
        left, right = np.full(4, 0.22), np.full(4, 0.78)
        lines = Line(*segments(left, before, right, after), "faint", "thin", True)
        return Figure({"pairs": lines, "a": Dots(left, before, "prior", 7), "b": Dots(right, after, "posterior", 7)})

    @classmethod
    def guessed(cls, table: Table, given: Given) -> dict[str, str]:
        if given["layout"] == "rows" and not {"first", "second"} & given.keys() and (pair := named_pair(table)):
            given = {**given, "first": pair[0].name, "second": pair[1].name}
        return super().guessed(table, given)

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        columns = named_pair(table) or alike_columns(table)[:2]
        # Columns of very different lengths are separate groups.
        if len(columns) < 2 or (len(complete_numbers(*columns)[0]) < 0.9 * max((~c.missing).sum() for c in columns)):
            return None
        return {"layout": "rows", "first": columns[0].name, "second": columns[1].name}

    def prepare(self) -> None:
        if self.layout != "rows":
            self.take(Naming("", "difference"))
            return
        if self.first is self.second:
            raise SettingError("second", "Choose two different columns.")
        self._names = column_naming(self.first).words, column_naming(self.second).words
        if self._names[0] == self._names[1]:
            self._names = self.first.name, self.second.name
        self._shared, self._pairs = shared_naming([self.first, self.second]), complete_numbers(self.first, self.second)
        differences = self._pairs[0] - self._pairs[1]
        # Rounding in the subtraction must not pass for a spread.
        if len(differences) and np.ptp(differences) < 1e-15 * np.abs(self._pairs).max():
            differences[:] = differences[0]
        self.observed = f"{quoted(self.first.name)} - {quoted(self.second.name)}"
        self.take(replace(self._shared, words="difference ({} minus {})".format(*self._names)), differences)

    @property
    def basis(self) -> str:
        return self.observed if self.layout == "rows" else ""

    @property
    def spread_title(self) -> str:
        return "spread of the differences"

    def scale_of_mean(self) -> Scale:
        """Centred on no difference, so that it favours neither direction."""
        scale = self.scale()
        return scale if self.plausible else Scale(0.0, math.hypot(scale.centre, scale.spread))

    def side_clause(self, above: bool) -> str:
        if self.layout != "rows" or self.null:
            return super().side_clause(above)
        return f"{self._names[0]} is {'higher' if above else 'lower'} than {self._names[1]} on average"

    def exhibits(self) -> Mapping[str, Exhibit]:
        found = dict(super().exhibits())
        if found:
            first, second = self._pairs
            found["pairs"] = Exhibit("Pairs", lambda *_: paired_figure(first, second, self._names, self._shared.phrase))
        return found
