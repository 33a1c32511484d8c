"""The means of separate groups, from rows, from a column for each group, or from typed summaries."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from workbench.analyses import roles
from workbench.analyses.complete import complete_rows
from workbench.analyses.measurements import SIZE, UNNAMED, Measured, shared_naming
from workbench.analyses.samples import Samples
from workbench.analyses.settings import Names, Numbers, OneColumn, Option, SettingError
from workbench.analyses.writing import Writer, list_text
from workbench.data.table import Column, Mask
from workbench.distributions.base import NOT_NEGATIVE
from workbench.inference.posterior import Posterior
from workbench.language.syntax import label_text, quoted
from workbench.phrases import counted, listed
from workbench.results.checks import Check
from workbench.results.figures.marks import Dots, Figure, Line, Mark
from workbench.results.wording import column_naming, rounded

_SPREADS = {"equal": "Equal", "unequal": "Unequal"}


def outcome_setting() -> OneColumn:
    return OneColumn("Outcome", roles.NUMBERS, "The column of measurements.", layouts=("rows",))


def group_setting(fewest: int, most: float) -> OneColumn:
    """A column with this many labels is chosen unasked."""
    role = roles.GROUPS
    role = roles.Role(
        role.words, role.fits, lambda each: roles.GROUPS.likely(each) and fewest <= each.distinct <= most, True
    )
    return OneColumn("Group", role, "The column that says which group each row is in.", layouts=("rows",))


def spreads_setting(default: str) -> Option:
    help = "Whether the values scatter as widely in one group as in another."
    return Option("Spreads", {default: _SPREADS[default]} | _SPREADS, help, layouts=("rows", "wide", "summary"))


def groups_picture(centres: Sequence[float]) -> Figure:
    marks: dict[str, Mark] = {}
    gap = 1 / len(centres)
    for place, centre in enumerate(centres):
        x, role = (place + 0.5) * gap, ("prior", "posterior", "prediction")[place]
        across, up = np.array([-0.1, 0.14, -0.16, 0.08, -0.04]), np.array([-0.22, -0.12, 0.1, 0.15, 0.25])
        marks[f"values {place}"] = Dots(x + gap * across, centre + up, role, 5, 0.6)
        marks[f"mean {place}"] = Line(x + gap * np.array([-0.3, 0.3]), np.full(2, centre), role)
    return Figure(marks)


class GroupMeans(Measured):
    n = Numbers("Sizes n", "How many values each group has.", SIZE, layouts=("t", "summary"))
    mean = Numbers("Means", "Each group's average.", layouts=("summary",))
    sd = Numbers("Sds", "Each group's standard deviation, not its standard error.", NOT_NEGATIVE, layouts=("summary",))
    names = Names("Names", "What to call the groups.", layouts=("t", "summary")).optional()
    spreads = spreads_setting("equal")

    labels: Sequence[str]
    """As the model's text has them."""
    sources: Sequence[Column] = ()
    """The outcome and the group, or a column for each group."""

    picked: Sequence[str] = ()
    """The labels that are compared, if not all are. The model then sees their summaries, and no other row."""

    @property
    def reads_rows(self) -> bool:
        return self.layout == "rows" and not self.picked

    def take_rows(self, outcome: Column, group: Column) -> None:
        if outcome is group:
            raise SettingError("group", "Choose different columns for the outcome and the group.")
        rows, (self.labels, places) = complete_rows(outcome, group), group.groups
        if len(self.labels) < 2:
            found = f"only “{self.labels[0]}”" if self.labels else "no labels yet"
            raise SettingError("group", f"{group.name} has {found}, and a comparison needs two groups.")
        self.sources, self.measure = (outcome, group), column_naming(outcome)
        if self.picked:
            places = np.array([self.picked.index(each) if each in self.picked else -1 for each in self.labels])[places]
            rows, self.labels = rows[places[rows] >= 0], self.picked
        # A bare number would read badly in a sentence.
        self.groups = [f"{group.name} {each}" if each.lstrip("-")[:1].isdigit() else each for each in self.labels]
        self._take(Samples.of_rows(outcome.numbers[rows], places[rows], len(self.labels)))

    def take_columns(self, columns: Sequence[Column]) -> None:
        self.sources, self.measure = columns, shared_naming(columns)
        words = [column_naming(column).words for column in columns]
        self.labels = self.groups = words if len(set(words)) == len(words) else [column.name for column in columns]
        self._take(Samples.of_lists([column.numbers for column in columns]))

    def take_typed(self, means: Sequence[float], sds: Sequence[float]) -> None:
        count = len(self.n)
        self.labels = self.names or [str(place + 1) for place in range(count)]
        self.measure, self.groups = UNNAMED, self.names or [f"group {label}" for label in self.labels]
        for name, noun, given in (("mean", "mean", means), ("sd", "sd", sds), ("names", "name", self.labels)):
            if len(given) != count:
                raise SettingError(name, f"There are {count} sizes and {counted(len(given), noun)}. Give one for each.")
        self._take(Samples.typed(self.n, means, sds))

    def _take(self, samples: Samples) -> None:
        self.samples, everyone = samples, range(len(self.groups))
        # The setting that holds the values.
        own = {"rows": "outcome", "wide": "columns" if "columns" in self.given else "first"}.get(self.layout, "sd")
        if len(samples.filled) == 1:
            empty = listed(self._among(samples.sizes == 0))
            raise SettingError(own, f"There are no values for {empty}, and a comparison needs two groups.")
        if flat := self._among(samples.sds == 0):
            if not samples.squares:
                reason = "so there is no spread to judge a difference by. Add values that differ."
                raise SettingError(own, f"The values do not vary within any group, {reason}")
            if self.unequal:
                advice = "Choose equal spreads, or add values that differ."
                raise SettingError(
                    "spreads", f"The values in {listed(flat)} are all equal, so have no spread. {advice}"
                )
        for sharing in ([each] for each in everyone) if self.unequal else [everyone]:
            self.refuse_ties(sharing)

    def _among(self, chosen: Mask) -> list[str]:
        return list(compress(self.groups, chosen))

    @property
    def unequal(self) -> bool:
        return self.spreads == "unequal" and self.layout != "t"

    @property
    def basis(self) -> str:
        return "|".join(column.name for column in self.sources[: 1 if self.layout == "rows" else None])

    @cached_property
    def means(self) -> Sequence[str]:
        return self.elements("mu")

    def elements(self, vector: str) -> list[str]:
        name = self.name(vector)
        return [f"{name}[{label}]" for label in self.labels]

    def members(self, vector: str) -> list[str]:
        """Its elements, as they are typed."""
        return [f"{vector}[{label_text(label)}]" for label in self.labels]

    def write_groups(self, text: Writer) -> str:
        """What a vector with one element for each group is declared over."""
        return quoted(self.sources[1].name) if self.reads_rows else text.define("group", list_text(self.labels))

    def write_data(self, text: Writer, over: str, by_row: str, means: Sequence[str]) -> str:
        """The spread, whose name it gives, and the observations. `by_row` is each row's mean in the layout `rows`."""
        words, unit, own = self.measure.words, self.measure.unit, over * self.unequal
        sigma = self.write_spread(text, own)
        family = self.write_family(text)
        if self.reads_rows:
            spread = f"{sigma}[{own}]" if own else sigma
            text.observe(quoted(self.sources[0].name), f"{family}{by_row}, {spread})", words, unit)
            return sigma
        for place, spread in enumerate(self.members(sigma) if own else [sigma] * len(means)):
            observed = quoted(self.sources[place].name) if self.layout == "wide" else self.samples.summary_text(place)
            text.observe(observed, f"{family}{means[place]}, {spread})", f"next {words} for {self.groups[place]}", unit)
        return sigma

    def data_columns(self, groups: Sequence[int]) -> dict[str, list[str]]:
        """For a table of these groups."""
        samples, finest = self.samples, np.sqrt(self.samples.squares) / max(self.samples.total, 1) / 10
        cells = {"n": (samples.sizes, 1.0), "Data mean": (samples.means, finest), "Data sd": (samples.sds, finest)}
        return {
            header: ["" if np.isnan(values[each]) else rounded(values[each], resolution) for each in groups]
            for header, (values, resolution) in cells.items()
        }

    def checks(self, posterior: Posterior) -> list[Check]:
        found, sizes = [], self.samples.sizes
        if self.samples.total and (empty := self._among(sizes == 0)):
            detail = "A group without data is left out of the comparisons."
            found.append(Check("rows", "note", f"There are no values for {listed(empty)}", detail))
        if self.picked:
            detail = "Rows of the other groups, and rows with no value, play no part."
            found.append(Check("rows", "note", f"Only {listed(self.groups)} are compared", detail))
        if self.unequal and (single := self._among(sizes == 1)):
            detail = "One value says nothing about a spread, so the prior decides it. Choose equal spreads."
            found.append(Check("prior", "warning", f"There is only one value for {listed(single)}", detail))
        return found
