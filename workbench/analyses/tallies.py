"""Counts in groups, each group with a share or a rate of its own: their text, their ranks and their exhibits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from workbench.analyses.plan import Plan
from workbench.analyses.settings import Given, OneColumn, SettingError
from workbench.analyses.writing import Writer, is_level, list_text
from workbench.data.table import Column, Table, Values
from workbench.inference.posterior import Posterior
from workbench.language.syntax import label_text, quoted
from workbench.phrases import listed
from workbench.results.checks import Check
from workbench.results.figures.marks import Figure, Grid
from workbench.results.figures.several import MOST_TREES, forest
from workbench.results.figures.tables import MOST_ROWS, estimate_cells, estimate_headers, estimates_table
from workbench.results.interpretation import Exhibit
from workbench.results.joint import Joint
from workbench.results.view import View
from workbench.results.wording import Naming

_MOST_GROUPS = 5000
_MOST_OWN_PRIORS = 8
_MOST_PAIRED = 12
OWN_PRIORS = f"Give each of up to {_MOST_OWN_PRIORS} groups a prior of its own, in place of one for all."
POOLING = "Treat the groups as members of one population, so that those with little data borrow from the rest."

Measure = Callable[[Values, Values], Values]


class GuessedColumn(OneColumn):
    """A new form fills it in even though it is optional."""

    def guess(self, table: Table, given: Given) -> str:
        return next(iter(self.candidates(table, given)), "")


def check_lengths(setting: str, *columns: Column | None) -> None:
    given = [each for each in columns if each]
    if len({each.rows for each in given}) > 1:
        sizes = listed(f"{each.name} ({each.rows:,} rows)" for each in given)
        raise SettingError(setting, f"These must have the same number of rows: {sizes}.")


def typed_column(name: str, names: Sequence[str], count: int) -> Column:
    if len(names) != count:
        raise SettingError(name, f"Give one name for each of the {count} numbers, with commas between them.")
    return Column(name, np.arange(float(count)), tuple(names))


@dataclass(frozen=True, eq=False)
class Tally:
    labels: tuple[str, ...]
    events: Values
    sizes: Values
    """The trials or the exposure."""

    @classmethod
    def of(cls, events: Values, sizes: Values, group: Column | None) -> Tally:
        """With no group, each row is one. A row with a missing value counts for nothing."""
        labels, places = group.groups if group else (range(1, len(events) + 1), np.arange(len(events)))
        if len(labels) > _MOST_GROUPS:
            reason = f"That makes {len(labels):,} groups, and at most {_MOST_GROUPS:,} can be compared."
            raise SettingError("group", f"{reason} Choose a column with fewer labels as the group.")
        used = ~np.isnan(events + sizes + (group.values if group else 0))
        sums = (np.bincount(places[used], each[used], len(labels)).astype(float) for each in (events, sizes))
        return cls(tuple(map(str, labels)), *sums)


class Tallied(Plan):
    """A subclass sets these attributes in `prepare`."""

    symbol: str
    noun: str
    """What each group has one of, such as "share"."""
    named: Naming
    tally: Tally
    grouped_by: Column | None
    """A column of the table, or typed names. With none, each row is a group."""
    pooled: bool
    separate_priors: bool
    measures: Mapping[str, Measure]
    """The ways to compare one group with another, by words with a place for each name."""
    size_header: str

    def raw_estimates(self, level: float) -> Values:
        """What each group's own data say, as (group, [estimate, low, high])."""
        raise NotImplementedError

    def rank_columns(self, joint: Joint) -> dict[str, list[str]]:
        raise NotImplementedError

    @property
    def is_typed(self) -> bool:
        return self.layout == "typed"

    # The text

    def declare_index(self, text: Writer) -> str:
        """What stands in brackets when a parameter is declared for each group."""
        if self.grouped_by is None:
            return f"1:{len(self.tally.labels)}"
        if self.is_typed:
            return text.define("group", list_text(self.tally.labels))
        return quoted(self.grouped_by.name)

    def by_row(self, vector: str, index: str) -> str:
        return f"{vector}[{index}]" if self.grouped_by else vector

    def declare_unpooled(self, text: Writer, default: str | Callable[[], str]) -> str:
        """Gives the formula for each row's share or rate."""
        words, unit, labels = self.named.words, self.named.unit, self.tally.labels
        if not self.separate_priors:
            index = self.declare_index(text)
            return self.by_row(text.prior(self.symbol, default, words, unit, index, follows=self.is_typed), index)
        if len(labels) > _MOST_OWN_PRIORS:
            reason = f"At most {_MOST_OWN_PRIORS} groups can each have a prior of their own, and there are"
            raise SettingError("own_priors", f"{reason} {len(labels):,}. Untick that, or pool the groups.")
        own = [
            text.prior(
                f"{self.symbol}_{label}", default, f"{words} for {self.words(place)}", unit, follows=self.is_typed
            )
            for place, label in enumerate(labels)
        ]
        if self.grouped_by is None or self.is_typed:
            return f"[{', '.join(own)}]"
        terms = (f"{place} * {is_level(self.grouped_by, label)}" for place, label in enumerate(labels, 1))
        return f"{text.define(self.symbol, '[' + ', '.join(own) + ']')}[{text.define('place', ' + '.join(terms))}]"

    def element(self, place: int) -> str:
        label = self.tally.labels[place]
        return self.name(f"{self.symbol}_{label}") if self.separate_priors else f"{self.name(self.symbol)}[{label}]"

    def typed_element(self, place: int) -> str:
        if self.separate_priors:
            return quoted(self.element(place))
        label = self.tally.labels[place]
        return f"{quoted(self.name(self.symbol))}[{label_text(label) if self.grouped_by else label}]"

    def words(self, place: int) -> str:
        """A bare number would be lost in a sentence."""
        label, group = self.tally.labels[place], self.grouped_by
        return label if group and group.levels else f"{group.name if group else 'row'} {label}"

    # What is said

    @cached_property
    def compared(self) -> list[int]:
        """A group with no data would only hand its prior a chance of winning, so it is not ranked among several."""
        with_data = np.flatnonzero(self.tally.sizes).tolist()
        return with_data if len(with_data) > 1 else list(range(len(self.tally.labels)))

    @cached_property
    def lone(self) -> int | None:
        """The only group that has data, if there are others. Any comparison would then be with a prior."""
        with_data = np.flatnonzero(self.tally.sizes)
        return int(with_data[0]) if len(with_data) == 1 < len(self.tally.labels) else None

    @property
    def no_comparison(self) -> str:
        return f"No other group has data, so the {self.noun}s cannot be compared."

    @property
    def is_pair(self) -> bool:
        return len(self.compared) == 2

    @property
    def plot(self) -> str:
        return "groups" if len(self.compared) > 2 else "density"

    def extreme(self, highest: bool) -> str:
        """The element whose data look highest or lowest, once those with few are drawn towards the rest."""
        events, sizes = self.tally.events[self.compared], self.tally.sizes[self.compared]
        smoothed = (events + 1) / (sizes + (sizes.sum() or 1) / (events.sum() + 1))
        return self.element(self.compared[int(smoothed.argmax() if highest else smoothed.argmin())])

    def joint(self, posterior: Posterior) -> Joint:
        return Joint.of(posterior, [self.element(place) for place in self.compared])

    def ranking(self, joint: Joint, highest: bool) -> str:
        if (joint.values[:50] == joint.values[:50, :1]).all():
            return f"The priors make the {self.noun} the same in every group."
        chances = joint.highest if highest else joint.lowest
        top = np.argsort(-chances, kind="stable")[:2]
        first, second = (self.words(self.compared[at]) for at in top)
        chance, rest = joint.chances(chances[top].tolist())
        if self.is_pair:
            side = "higher" if highest else "lower"
            return f"The chance that the {self.noun} is {side} for {first} than for {second} is {chance}."
        runner_up = f", then {second} ({rest})" if chances.max() < 0.99 else ""
        side = "highest" if highest else "lowest"
        return f"The {side} {self.noun} is most likely that of {first} ({chance}){runner_up}."

    def checks(self, posterior: Posterior) -> list[Check]:
        empty = [self.words(int(place)) for place in np.flatnonzero(self.tally.sizes == 0)]
        ranked = len(self.compared) == len(self.tally.labels)
        if not empty or not self.tally.sizes.any() or not (self.grouped_by or ranked):
            return []
        detail = "Only the prior is known there." if ranked else "Only groups with data are compared."
        return [Check("prior", "warning" if ranked else "note", f"There are no data for {listed(empty)}", detail)]

    def exhibits(self) -> Mapping[str, Exhibit]:
        plot = {"groups": Exhibit("Shrinkage" if self.pooled else "Groups", self._forest)}
        if self.lone is not None:
            return plot
        return {
            **plot,
            "ranks": Exhibit("Table of groups", self._table, is_table=True),
            "pairs": Exhibit("Comparisons", self._pairs, is_table=True),
        }

    def _forest(self, posterior: Posterior, view: View, earlier: Figure | None, held: bool) -> Figure:
        shown = self.compared[:MOST_TREES]
        rows = {self.words(place): posterior.marginal(self.element(place)) for place in shown}
        figure = forest(rows, view, earlier, held, self.named.phrase, self.raw_estimates(view.level)[shown])
        more = f" These are the first {len(shown)} of {len(self.compared):,}." * (len(shown) < len(self.compared))
        return replace(figure, caption=figure.caption + more)

    def _table(self, posterior: Posterior, view: View, *_: object) -> Figure:
        shown = self.compared[:MOST_ROWS]
        events, sizes = self.tally.events[shown], self.tally.sizes[shown]
        further = {
            "Raw": [f"{a / b:.3g}" if b else "none" for a, b in zip(events, sizes, strict=True)],
            self.size_header: [f"{each:,.9g}" for each in sizes],
            **self.rank_columns(self.joint(posterior)),
        }
        rows = {self.element(place): self.words(place) for place in self.compared}
        return estimates_table(posterior, view, rows, "Group", further, f"The {self.named.phrase} in each group.")

    def _pairs(self, posterior: Posterior, view: View, *_: object) -> Figure:
        shown = self.compared[:_MOST_PAIRED]
        joint, rows = Joint.of(posterior, [self.element(place) for place in shown]), []
        for (at, first), (other, second) in combinations(enumerate(shown), 2):
            one, two = joint.values[:, at], joint.values[:, other]
            chances = [joint.chance(float(joint.weights @ (one > two)))]
            for words, measure in self.measures.items():
                with np.errstate(all="ignore"):
                    cells = estimate_cells(joint.marginal(measure(one, two)), view)
                rows.append(
                    (words.format(self.words(first), self.words(second)), *cells, chances.pop() if chances else "")
                )
        caption = f"Each pair's {self.noun}s, and the chance that the first is the higher."
        caption += f" These are the first {len(shown)} groups." * (len(shown) < len(self.compared))
        return Figure(
            grid=Grid(("Comparison", *estimate_headers(view), "First is higher"), tuple(rows)), caption=caption
        )
