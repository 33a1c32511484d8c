"""What the user is working on: data and named analyses. A document is replaced, never changed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from workbench.analyses.form import Form, fill
from workbench.data.table import UNSEEN, Table
from workbench.errors import InputError
from workbench.inference.options import FitOptions
from workbench.project.formulas import blanked
from workbench.project.sheet import Sheet
from workbench.results.interpretation import Interpretation
from workbench.results.view import View

SUFFIX = ".bayes"
MOST_ANALYSES = 200
MOST_PINS = 6

Settings = Mapping[str, float | str]


@dataclass(frozen=True)
class PinnedPrior:
    name: str
    text: str
    key: str = ""
    basis: str = ""
    """With `key`, what a form knows this line by."""


@dataclass(frozen=True)
class Pin:
    """Priors that are kept beside an analysis's own, as a rival."""

    name: str
    priors: tuple[PinnedPrior, ...]


@dataclass(frozen=True)
class Showing:
    """The demonstration that goes with an analysis."""

    name: str
    settings: Settings = field(default_factory=dict)
    steps: int = 0
    """How many it has taken when it is first shown."""
    speed: int = 0
    """Steps a second, or 0 for its usual speed."""


@dataclass(frozen=True)
class Analysis:
    name: str
    text: str
    options: FitOptions = field(default_factory=FitOptions)
    sampler: str = "nuts"
    """Which sampler runs where the method leaves that open."""
    offered_text: str = ""
    """The model as the program supplied it, in an example or as a first model for new data."""
    notes: str = ""
    view: View = field(default_factory=View)
    form: Form | None = None
    """What writes the text, unless the user types it."""
    pins: tuple[Pin, ...] = ()
    showing: Showing | None = None
    rows_seen: int | None = None
    """How many of the first rows have been played in, or None for all of them."""
    identity: object = field(default_factory=object, compare=False, repr=False)
    """The same through every edit of one analysis."""

    def __post_init__(self) -> None:
        if self.rows_seen is not None and self.rows_seen < 0:
            raise InputError("The number of rows seen cannot be negative.")


@dataclass(frozen=True)
class Inputs:
    """All that a fit depends on."""

    sheet: Sheet
    text: str
    options: FitOptions
    sampler: str
    form: Form | None
    rows_seen: int | None = None

    @property
    def table(self) -> Table:
        return self.sheet.first(self.rows_seen)

    def at(self, rows: int | None) -> Inputs:
        """At another place in the play. Its end is the same as no play at all."""
        return replace(self, rows_seen=None if rows is None or rows >= self.sheet.cells.rows else rows)

    def interpretation(self) -> Interpretation:
        """This raises where the form cannot be used, and the text is then not to be fitted."""
        if self.form is None:
            return Interpretation()
        whole, table = fill(self.form, self.sheet.table, self.text), self.table
        if (unseen := table.excluded.get(UNSEEN)) is None:
            return whole.plan
        # A form reads the cells for itself, so it must not find the unseen ones.
        columns = tuple(blanked(each, [unseen[: each.rows]]) for each in table.columns)
        with suppress(InputError):
            if (part := fill(self.form, replace(table, columns=columns), self.text)).text == whole.text:
                return part.plan
        return Interpretation()


@dataclass(frozen=True)
class Document:
    title: str
    sheet: Sheet
    analyses: tuple[Analysis, ...]
    current: int = 0
    """The place of the analysis on screen."""

    @classmethod
    def of(cls, title: str, text: str, sheet: Sheet, offered: bool = False) -> Document:
        return cls(title, sheet, (Analysis(title, text, offered_text=text if offered else ""),))

    @property
    def analysis(self) -> Analysis:
        return self.analyses[self.current]

    def inputs(self, analysis: Analysis) -> Inputs:
        return Inputs(self.sheet, analysis.text, analysis.options, analysis.sampler, analysis.form, analysis.rows_seen)

    def with_analysis(self, **changes: Any) -> Document:
        changed = replace(self.analysis, **changes)
        return replace(self, analyses=tuple(changed if each is self.analysis else each for each in self.analyses))

    def with_added(self, analysis: Analysis) -> Document:
        """Beside the current one, under a name of its own, and on screen."""
        if len(self.analyses) >= MOST_ANALYSES:
            raise InputError(f"A project holds at most {MOST_ANALYSES} analyses.")
        taken, place = {each.name for each in self.analyses}, self.current + 1
        stem, _, last = analysis.name.rpartition(" ")
        # A copy of "Regression 2" is "Regression 3".
        stem = stem if last.isdigit() and stem in taken else analysis.name
        names = (analysis.name if number == 1 else f"{stem} {number}" for number in count(1))
        added = replace(analysis, name=next(name for name in names if name not in taken), identity=object())
        return replace(self, analyses=(*self.analyses[:place], added, *self.analyses[place:]), current=place)

    def with_renamed(self, name: str) -> Document:
        name = " ".join(name.split())
        if not name:
            raise InputError("An analysis needs a name.")
        if any(each.name == name and each is not self.analysis for each in self.analyses):
            raise InputError(f"There is already an analysis called {name}.")
        return self.with_analysis(name=name)

    def without_current(self) -> Document:
        others = tuple(each for each in self.analyses if each is not self.analysis)
        if not others:
            raise InputError("A project needs at least one analysis.")
        return replace(self, analyses=others, current=min(self.current, len(others) - 1))
