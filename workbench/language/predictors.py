"""The columns that a prediction needs, and the part that each plays."""

import contextlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.data.table import Column, number_text
from workbench.errors import InputError
from workbench.language.model import Observation, Structure, once_per_structure
from workbench.language.new_rows import Cells, RowScope, fitted_column, typical_value, written_family

# Arguments that leave the average, or the share of successes, where it is.
_BESIDE_THE_AVERAGE = ("n", "sd", "variance", "precision", "df", "dispersion", "size")
_SYMMETRIC = ("StudentT", "Cauchy", "Laplace", "Logistic")


@dataclass(frozen=True, eq=False)
class Predictor:
    column: Column
    """On the rows that the observation uses."""
    is_label: bool
    can_be_new: bool
    """Whether a level that the data lack can be drawn from a population."""
    moves_average: bool
    interacts_with: frozenset[str]

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def typical(self) -> str:
        if self.column.missing.all():
            return ""
        if self.column.levels is not None and not self.is_label:
            return number_text(float(typical_value(Column(self.name, self.column.numbers))))
        value = typical_value(self.column)
        return value if isinstance(value, str) else number_text(value)

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """Its labels, or the values of a number that has only two. Empty for any other number."""
        if self.is_label and self.column.levels is not None:
            return self.column.groups[0]
        distinct = np.unique(self.column.numbers[~self.column.missing])
        return tuple(map(number_text, distinct)) if self.is_label or len(distinct) <= 2 else ()

    @property
    def unstated(self) -> str:
        """What a prediction takes it to be. Where each row has a level of its own, so has the next."""
        return self.new_label if self.can_be_new and len(self.levels) >= self.column.rows else self.typical

    @property
    def new_label(self) -> str:
        """A label that no row has."""
        label = "new"
        while label in self.levels:
            label = f"another {label}"
        return label


@once_per_structure
def _found(structure: Structure) -> dict[Observation, tuple[Predictor, ...]]:
    return {}


def predictors(structure: Structure, observation: Observation) -> tuple[Predictor, ...]:
    """In the order of the text. Raises `InputError` if the model allows no prediction at new rows."""
    found = _found(structure)
    if observation not in found:
        usual = _read(structure, observation, {}, ())
        found[observation] = usual
        # The population of a new level may need columns of its own, which say nothing of the levels in the data.
        if cells := {each.name: [each.new_label] for each in usual if each.can_be_new}:
            with contextlib.suppress(InputError):
                found[observation] = _read(structure, observation, cells, usual)
    return found[observation]


def _read(
    structure: Structure, observation: Observation, cells: Cells, known: tuple[Predictor, ...]
) -> tuple[Predictor, ...]:
    average, rest = RowScope(structure, observation, cells), RowScope(structure, observation, cells)
    for part in written_family(structure, observation).parts():
        for field, expression in part.arguments:
            beside = field.name in _BESIDE_THE_AVERAGE or (field.name == "scale" and part.name in _SYMMETRIC)
            if not field.whole_vector:
                (rest if beside else average).argument(observation.line, expression)
    found = {each.name: each for each in known}
    for name in {**average.used, **rest.used}:
        column = fitted_column(structure, observation, name)
        assert column is not None
        partners = frozenset(other for pair in average.products if name in pair for other in pair) - {name}
        is_label, can_be_new = (
            name in average.as_labels | rest.as_labels,
            name in average.open_to_new | rest.open_to_new,
        )
        found.setdefault(name, Predictor(column, is_label, can_be_new, name in average.used and not known, partners))
    return tuple(found.values())
