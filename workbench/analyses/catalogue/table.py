"""A contingency table."""

import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from scipy import special

from workbench.analyses import roles
from workbench.analyses.complete import complete_rows
from workbench.analyses.plan import Plan
from workbench.analyses.settings import Names, NumberTable, OneColumn, Option, SettingError
from workbench.analyses.successes import obvious_success
from workbench.analyses.testing import SECTION, tested
from workbench.analyses.writing import Writer, is_level, list_text
from workbench.data.table import Column, Table
from workbench.distributions.base import COUNT
from workbench.errors import InputError
from workbench.inference.bayes_factors.counts import table_test
from workbench.inference.posterior import Posterior
from workbench.language.arguments import MOST_CLASSES
from workbench.phrases import counted, listed
from workbench.results.answer import Sentence, chance
from workbench.results.bayes_factor import BayesFactor
from workbench.results.checks import Check
from workbench.results.figures.crossed import Crossed, counts_table, shares_figure, shares_table
from workbench.results.figures.marks import Area, Figure
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.view import Question, View
from workbench.results.wording import coarse_resolution, column_naming, level_text, rounded

_COLUMNS, _TYPED = ("counts", "rows"), ("typed",)
_CONVINCING = math.log(3)
_PLANS = {"rows": "Row totals", "columns": "Column totals", "total": "Grand total", "nothing": "Nothing (Poisson)"}


class ContingencyTable(Plan):
    kind, title, order = "table", "Contingency table", 80
    question = "Are two kinds of category related?"
    layouts = {"rows": "One row for each case", "counts": "A column of counts", "typed": "Typed table"}

    rows = OneColumn("Rows", roles.CLASSES, "The groups that are compared.", layouts=_COLUMNS)
    columns = OneColumn("Columns", roles.CLASSES, "The classes that each group is split into.", layouts=_COLUMNS)
    counts = OneColumn(
        "Counts",
        roles.COUNTS,
        "How many cases each row of the data stands for.",
        r"^(counts?|freq\w*|n|number|cases)$",
        True,
        layouts=("counts",),
    )
    typed = NumberTable("Counts", "One line for each row, without totals.", COUNT, layouts=_TYPED).named("counts")
    row_names = Names("Row names", "From the top down.", layouts=_TYPED).named("rows").optional()
    column_names = Names("Column names", "From left to right.", layouts=_TYPED).named("columns").optional()
    sampling = Option("Fixed", _PLANS, "Which totals were settled before the data were gathered.", section=SECTION)

    @classmethod
    def picture(cls) -> Figure:
        tiles = [(0.1, 0.6, 0.53), (0.63, 0.9, 0.53), (0.1, 0.33, 0.1), (0.36, 0.9, 0.1)]
        return Figure(
            {
                f"tile {place}": Area(
                    np.array(ends), np.full(2, foot + 0.38), ("posterior", "prior")[place % 2], 0.8, foot
                )
                for place, (*ends, foot) in enumerate(tiles)
            }
        )

    @classmethod
    def suggestion(cls, table: Table) -> dict[str, str] | None:
        """To overlook a column of counts would take each cell for one case."""
        with_counts = cls.guessed(table, {"layout": "counts"})
        if {"rows", "columns", "counts"} <= with_counts.keys():
            with suppress(InputError):
                cls(with_counts, table)
                return with_counts
        return super().suggestion(table)

    def prepare(self) -> None:
        crossed = self._typed() if self.layout == "typed" else self._tallied()
        # Shares are taken within the totals that were fixed, since the others say nothing about the population.
        self.crossed = crossed.turned if self.sampling == "columns" else crossed

    def _typed(self) -> Crossed:
        counts = np.array(self.typed)
        if min(counts.shape) < 2:
            raise SettingError("counts", "The table needs at least two rows and two columns, as in 15 5; 8 12.")
        _check_size("counts", *counts.shape)
        labels = []
        for noun, names, size in zip(("row", "column"), (self.row_names, self.column_names), counts.shape, strict=True):
            if names and len(names) != size:
                raise SettingError(f"{noun}s", f"The table has {size} {noun}s, and {counted(len(names), 'name')}.")
            labels.append(names or tuple(f"{noun} {place + 1}" for place in range(size)))
        return Crossed(counts, labels[0], labels[1])

    def _tallied(self) -> Crossed:
        used = (self.rows, self.columns, *([self.counts] if self.layout == "counts" else []))
        if len(set(used)) < len(used):
            raise SettingError("columns", "Choose a different column for each part of the table.")
        kept, labels, places = complete_rows(*used), [], []
        for name, column in zip(("rows", "columns"), used, strict=False):
            names, codes = column.groups[0], column.groups[1][kept]
            occurs = np.bincount(codes, minlength=len(names)) > 0
            if occurs.sum() < 2:
                found = f"only one, “{names[codes[0]]}”" if len(kept) else "none"
                raise SettingError(name, f"{column.name} needs at least two values. The complete rows have {found}.")
            labels.append(tuple(label for label, seen in zip(names, occurs, strict=True) if seen))
            places.append((np.cumsum(occurs) - 1)[codes])
        shape = len(labels[0]), len(labels[1])
        _check_size("rows", *shape)
        weights = self.counts.numbers[kept] if self.layout == "counts" else np.ones(len(kept))
        # The form has looked at a sample only, and the model sees just the sums.
        if len(wrong := kept[(weights < 0) | (weights != np.rint(weights))]):
            reason = f"must hold {roles.COUNTS.words}. Row {wrong[0] + 1} has {self.counts.text(wrong[0])}."
            raise SettingError("counts", f"{self.counts.name} {reason}")
        if stray := next((each for each in used if each.strays), None):
            row, cell = min(stray.strays.items())
            raise SettingError("rows", f'Row {row + 1} of {stray.name} has "{cell}" among numbers. Correct that cell.')
        counts = np.bincount(places[0] * shape[1] + places[1], weights, shape[0] * shape[1]).reshape(shape)
        return Crossed(counts, labels[0], labels[1], column_naming(self.rows).words, column_naming(self.columns).words)

    @property
    def basis(self) -> str:
        return "" if self.layout == "typed" else f"{self.rows.name}|{self.columns.name}"

    @property
    def _is_fourfold(self) -> bool:
        return self.crossed.counts.shape == (2, 2)

    @property
    def _both(self) -> str:
        return f"{self.crossed.row_words or 'the rows'} and {self.crossed.column_words or 'the columns'}"

    @property
    def _counted(self) -> int:
        """The column whose share is told in a table of 2 by 2: the one that plainly means a success, or the first."""
        labels = self.crossed.column_labels
        return int(obvious_success(Column("", np.arange(2.0), labels)) == labels[1])

    @property
    def _empty_rows(self) -> list[str]:
        totals = self.crossed.counts.sum(axis=1)
        return [self.crossed.row(int(place)) for place in np.flatnonzero(totals == 0)] if totals.any() else []

    def write(self, text: Writer) -> None:
        crossed = self.crossed
        text.comment(f"The cells are numbered along each row in turn. Rows: {', '.join(crossed.row_labels)}.")
        text.comment(f"Columns: {', '.join(crossed.column_labels)}.")
        cells = [f"{row} with {column}" for row in crossed.row_labels for column in crossed.column_labels]
        share = text.prior("share", "Dirichlet(1)", "share of the cases", over=f"1:{len(cells)}", labels=cells)
        if self.layout == "rows":
            down, across = (self.columns, self.rows) if self.sampling == "columns" else (self.rows, self.columns)
            steps = ((down, crossed.row_labels, len(crossed.column_labels)), (across, crossed.column_labels, 1))
            terms = (
                f"{place * step} * {is_level(column, label)}".removeprefix("1 * ")
                for column, labels, step in steps
                for place, label in enumerate(labels[1:], 1)
            )
            cell = text.define("cell", " + ".join(["1", *terms]))
            text.observe(cell, f"Categorical({share})", self._both, labels=cells)
        else:
            counts = text.define("counts", list_text(crossed.counts.ravel()))
            text.observe(counts, f"Multinomial({share})", self._both, labels=cells)
        (self._write_comparison if self._is_fourfold else self._write_association)(text, share)

    def _write_comparison(self, text: Writer, share: str) -> None:
        what, first, second = self.crossed.column(self._counted), self.crossed.row(0), self.crossed.row(1)
        one, other = (
            text.define(
                name,
                f"{share}[{cell + self._counted}] / ({share}[{cell}] + {share}[{cell + 1}])",
                f"share of {what} in {row}",
            )
            for name, cell, row in (("p_first", 1, first), ("p_second", 3, second))
        )
        text.define("difference", f"{one} - {other}", f"share of {what} in {first} minus that in {second}")
        diagonals = f"{share}[1] * {share}[4]", f"{share}[2] * {share}[3]"
        odds = f"{diagonals[self._counted]} / ({diagonals[1 - self._counted]})"
        text.define("odds_ratio", odds, f"odds ratio of {what}, for {first} against {second}")

    def _write_association(self, text: Writer, share: str) -> None:
        shape, margins = self.crossed.counts.shape, []
        for noun, places, size in zip(("row", "column"), np.indices(shape) + 1, shape, strict=True):
            index = text.define(noun, list_text(places.ravel()))
            sums = ", ".join(f"sum({share} * ({index} == {place + 1}))" for place in range(size))
            margins.append(f"{text.define(f'{noun}_share', f'[{sums}]', f'share of the cases in the {noun}')}[{index}]")
        even = text.define("if_unrelated", " * ".join(margins), "share if there were no association")
        formula = f"sqrt(sum(({share} - {even})^2 / {even}) / {min(shape) - 1})"
        text.define("V", formula, "association on Cramér's scale of 0 to 1")

    @property
    def focus(self) -> str:
        if self._is_fourfold and self._empty_rows:
            return self.name("p_first" if self.crossed.counts[0].any() else "p_second")
        return self.name("difference" if self._is_fourfold else "V")

    @property
    def plot(self) -> str:
        return "density" if self._is_fourfold else "shares"

    @property
    def first_question(self) -> Question | None:
        if self._is_fourfold:
            return None if self._empty_rows else Question(0, math.inf)
        # Noise alone lifts V above 0, so the question is whether it is beyond what noise seldom exceeds.
        rows, columns = self.crossed.counts.shape
        squares = special.chdtri((rows - 1) * (columns - 1), 0.05)
        return Question(min(float(f"{self._noise(squares):.2g}"), 0.9), math.inf)

    def _noise(self, squares: float) -> float:
        """The posterior's V for unrelated columns whose chi-squared is this. Its own doubt adds as much again."""
        counts = self.crossed.counts
        return math.sqrt(2 * squares / (counts.sum() + counts.size) / (min(counts.shape) - 1))

    def _is_related(self, posterior: Posterior) -> bool:
        factor = self.bayes_factor(posterior)
        if factor and factor.log_value is not None:
            return factor.log_value >= _CONVINCING
        return factor is not None and table_test(self.crossed.counts, "rows", 1) >= _CONVINCING

    def headline(self, posterior: Posterior, view: View) -> Sentence | None:
        """V is above 0 whatever the truth, so its estimate is told only where the test finds an association."""
        if self._is_fourfold or not self.crossed.counts.any() or self._is_related(posterior):
            return None
        marginal = posterior.marginal(self.focus)
        most = rounded(float(marginal.quantile(view.level)), coarse_resolution(marginal))
        limit = f"With {level_text(view.level)} probability, any association is below {most} on Cramér's 0-to-1 scale."
        return Sentence("The data show ", "no clear association", f" between {self._both}. {limit}")

    def conclusions(self, posterior: Posterior, view: View) -> list[str]:
        crossed = self.crossed
        if not crossed.counts.any():
            return []
        if self._is_fourfold and self._empty_rows:
            return ["The other row has no cases, so the two cannot be compared."]
        if self._is_fourfold:
            difference, odds = posterior.marginal(self.focus), posterior.marginal(self.name("odds_ratio"))
            more, side = (0, Question(0, math.inf)) if difference.median > 0 else (1, Question(-math.inf, 0))
            commoner = f"{crossed.column(self._counted)} is commoner in {crossed.row(more)}"
            low, high = odds.equal_tailed(view.level)
            # A ratio is uncertain in proportion to its size.
            middle, *ends = (
                rounded(each, each * min(math.log(high / low) / 20, 0.3)) for each in (odds.median, low, high)
            )
            return [
                f"The chance that {commoner} is {chance(difference, side)}.",
                f"The odds ratio, first to second, is about {middle}, with "
                f"{level_text(view.level)} probability between {ends[0]} and {ends[1]}.",
            ]
        surprise = (crossed.counts - crossed.expected) / np.sqrt(crossed.expected + 1e-300)
        row, column = divmod(int(np.abs(surprise).argmax()), surprise.shape[1])
        noise = self._noise((surprise.shape[0] - 1) * (surprise.shape[1] - 1))
        floor = f"With no association, chance alone would give about {noise:.2g} for this many cases."
        if not self._is_related(posterior):
            return [floor]
        return [
            floor,
            f"The cell that stands out most is {crossed.row(row)} with {crossed.column(column)}: "
            f"{crossed.counts[row, column]:,.0f} against {crossed.expected[row, column]:,.1f} expected.",
        ]

    def bayes_factor(self, posterior: Posterior) -> BayesFactor | None:
        crossed, model = self.crossed, posterior.model
        if not crossed.counts.sum():
            return None
        clauses = f"{self._both} are related", f"{self._both} are independent"
        prior = next(each.prior for each in model.structure.quantities if each.name == self.name("share"))
        stated = np.unique(model.settled(prior).numbers()[0]) if prior and prior.name == "Dirichlet" else np.empty(0)
        if len(stated) != 1:
            return BayesFactor(*clauses, None, "It needs a Dirichlet prior with one concentration for all the cells.")
        fixed = "rows" if self.sampling == "columns" else self.sampling
        plan = "no total" if fixed == "nothing" else f"the {_PLANS[self.sampling].lower()}"
        return tested(
            clauses,
            lambda width: table_test(crossed.counts, fixed, 1 / width),
            1 / float(stated[0]),
            f"It takes {plan} as fixed in advance.",
            "width of the prior: 1 / concentration",
            widest=1,
        )

    def exhibits(self) -> Mapping[str, Exhibit]:
        crossed = self.crossed

        def cells(posterior: Posterior) -> Joint:
            return Joint.of(posterior, [f"{self.name('share')}[{place + 1}]" for place in range(crossed.counts.size)])

        return {
            "shares": Exhibit("Plot of shares", lambda fit, view, *_: shares_figure(crossed, cells(fit), view)),
            "share-table": Exhibit(
                "Table of shares", lambda fit, view, *_: shares_table(crossed, cells(fit), view), True
            ),
            "counts": Exhibit("Observed and expected", lambda *_: counts_table(crossed), True),
        }

    def checks(self, posterior: Posterior) -> list[Check]:
        detail = "Only the prior is known there. Add its counts, or leave it out."
        empty = [Check("prior", "warning", f"There are no cases in {listed(self._empty_rows)}", detail)]
        return [*(empty if self._empty_rows else ()), *self._rows_left_out()]

    def _rows_left_out(self) -> list[Check]:
        """The model of a column of counts sees only their sums, so the rows that they lack are told here."""
        if self.layout != "counts":
            return []
        used = (self.rows, self.columns, self.counts)
        left = np.ones(self.table.rows, bool)
        for rows in (complete_rows(*used), *map(np.flatnonzero, self.table.excluded.values())):
            left[rows] = False
        if not left.any():
            return []
        detail = f"They lack a label or a count. The first is row {left.argmax() + 1}."
        return [Check("rows", "warning", f"The table leaves out {counted(int(left.sum()), 'row')} of the data", detail)]


def _check_size(setting: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_CLASSES:
        reason = f"A table of {rows:,} by {columns:,} has more than {MOST_CLASSES} cells. Merge some categories."
        raise SettingError(setting, reason)
