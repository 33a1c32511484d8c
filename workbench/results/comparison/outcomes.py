"""Whether two models are about the very same values, and which row of one is which row of the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.table import Table
from workbench.distributions.binomial import Bernoulli
from workbench.distributions.categorical import Classes, Multinomial
from workbench.errors import InputError
from workbench.expressions.operations import Array
from workbench.inference.pointwise import censoring
from workbench.inference.prediction import uncensored
from workbench.language.model import Model, Observation
from workbench.phrases import counted, listed

_MOST_NAMED = 5


def rows_named(rows: Array) -> str:
    """Such as "rows 2 and 6", from positions counted from 0."""
    more = [f"{len(rows) - _MOST_NAMED:,} more"] * (len(rows) > _MOST_NAMED)
    return f"row{'s' * (len(rows) > 1)} {listed([*(str(row + 1) for row in rows[:_MOST_NAMED]), *more], 9)}"


def observed(model: Model) -> list[Observation]:
    return [each for each in model.structure.observations if len(each.rows)]


@dataclass(frozen=True, eq=False)
class _Part:
    """The values of one observed statement, or of one group in it."""

    name: str
    columns: frozenset[str]
    rows: Array
    values: Array
    places: Array
    """Among all the values of the model, statement after statement."""
    is_label: bool
    """Whether the numbers only name classes."""

    def at(self, chosen: Array | slice) -> _Part:
        return replace(
            self, columns=frozenset(), rows=self.rows[chosen], values=self.values[chosen], places=self.places[chosen]
        )

    def equals(self, other: _Part) -> bool:
        if self.columns and self.columns == other.columns:
            if not np.array_equal(self.rows, other.rows):
                return False
            if self.is_label and other.is_label:
                # Counting "no" in place of "yes" leaves every probability as it is.
                pairs = np.unique(self.values + 1j * other.values)
                return len(pairs) == len(np.unique(self.values)) == len(np.unique(other.values))
        if len(self.values) != len(other.values):
            return False
        return bool(np.abs(self.values - other.values).max() <= 1e-12 * np.abs(self.values).max())


class Outcome:
    """All that a model predicts. Making one raises `InputError` if that cannot be compared with anything."""

    def __init__(self, model: Model) -> None:
        observations, self.table = observed(model), model.structure.table
        if not observations:
            raise InputError("It has no rows of data, so there is nothing to predict.")
        if any(each.summarised for each in observations):
            raise InputError("It is fitted to a summary, and a comparison needs the rows themselves.")
        starts = np.cumsum([0, *(len(each.rows) for each in observations)])
        self.parts = [
            _Part(
                each.name,
                frozenset(model.structure.context.outcomes[each.line].columns),
                each.rows,
                each.values.value,
                start + np.arange(len(each.rows)),
                isinstance(each.distribution, Bernoulli | Classes),
            )
            for start, each in zip(starts, observations, strict=False)
        ]
        self.censoring = np.concatenate([censoring(model, each) for each in observations])
        self.has_mass = np.concatenate([_has_mass(model, each) for each in observations])
        self.fixed_total = any(isinstance(each.distribution, Multinomial) for each in observations)

    @property
    def name(self) -> str:
        return listed([part.name for part in self.parts], 4)

    def places_in(self, other: Outcome, own_name: str) -> Array:
        """Where each of these values is among the other's. `InputError` says why the other is not about them."""
        pairs = _paired(self.parts, other.parts) or _across_layouts(self.parts, other.parts, other.table)
        pairs = pairs or [(own, its) for its, own in _across_layouts(other.parts, self.parts, self.table)]
        if not pairs:
            raise InputError(self._difference(other, own_name))
        places = np.empty(len(self.censoring), np.intp)
        for own, its in pairs:
            places[own.places] = its.places
        if (self.censoring != other.censoring[places]).any():
            raise InputError(f"It does not take the same rows to be censored as {own_name}, so the data differ.")
        if (self.has_mass != other.has_mass[places]).any():
            kinds = ["a density, as for measurements", "a probability of their own, as for counts"]
            its_kind, own_kind = kinds if self.has_mass.sum() > other.has_mass.sum() else kinds[::-1]
            raise InputError(
                f"It gives values of {other.name} {its_kind}, and {own_name} gives them {own_kind}. "
                "The two are not on one scale."
            )
        if self.fixed_total != other.fixed_total:
            raise InputError(f"Of this and {own_name}, one takes the total count as given and the other predicts it.")
        return places

    def _difference(self, other: Outcome, own_name: str) -> str:
        unmatched = [
            [part for part in mine if not any(map(part.equals, theirs))]
            for mine, theirs in ((self.parts, other.parts), (other.parts, self.parts))
        ]
        for own, its in zip(*unmatched, strict=False):
            same_columns, same_rows = own.columns and own.columns == its.columns, np.array_equal(own.rows, its.rows)
            if same_columns and not same_rows:
                odd = np.setxor1d(own.rows, its.rows)
                return (
                    f"It uses different rows: {counted(len(its.rows), 'row')}, against {len(own.rows):,} in "
                    f"{own_name}. To compare them, switch off or filter out {rows_named(odd)}, which only one uses."
                )
            if own.name == its.name:
                return f"It has other values of {its.name} than {own_name} has."
            if same_rows and (same_columns or _rise_together(own.values, its.values)):
                return (
                    f"It predicts {its.name} and {own_name} predicts {own.name}, which is the outcome on another "
                    "scale. Keep one outcome and change the family: LogNormal on y, say, in place of Normal on log(y)."
                )
        return f"It is about a different outcome: {other.name}, where {own_name} is about {self.name}."


def _has_mass(model: Model, observation: Observation) -> Array:
    family = uncensored(observation).distribution
    found = np.full(len(observation.rows), family.discrete)
    for atom, _ in family.atoms():
        if not atom.varies:
            found |= observation.values.value == model.numbers(atom)[0]
    return found


def _rise_together(first: Array, second: Array) -> bool:
    return len(np.unique(first)) > 5 and np.array_equal(first.argsort(kind="stable"), second.argsort(kind="stable"))


def _paired(first: Sequence[_Part], second: Sequence[_Part]) -> list[tuple[_Part, _Part]]:
    """Each part with its equal; or nothing, unless all have one."""
    pairs, left = [], list(second)
    for part in first:
        equals = [each for each in left if part.equals(each)]
        if not equals:
            return []
        pairs.append((part, max(equals, key=lambda each: each.name == part.name)))
        left.remove(pairs[-1][1])
    return [] if left else pairs


def _across_layouts(wide: Sequence[_Part], long: Sequence[_Part], table: Table) -> list[tuple[_Part, _Part]]:
    """Several columns against one that holds them all. Equal tallies alone would not show which row is which."""
    if len(long) > 1 or len(wide) < 2 or sum(len(part.rows) for part in wide) != len(long[0].rows):
        return []
    return next(filter(None, (_paired(wide, groups) for groups in _splits(long[0], wide, table))), [])


def _splits(whole: _Part, wide: Sequence[_Part], table: Table) -> Iterator[list[_Part]]:
    """By each column that has as many groups, and then as one column stacked on another."""
    for column in table.columns:
        if column.rows > whole.rows[-1]:
            labels, groups = np.unique(column.values[whole.rows], return_inverse=True)
            if len(labels) == len(wide):
                yield [whole.at(groups == place) for place in range(len(wide))]
    for order in (wide, wide[::-1]):
        ends = np.cumsum([len(part.rows) for part in order])
        yield [whole.at(slice(end - len(part.rows), end)) for part, end in zip(order, ends, strict=True)]
