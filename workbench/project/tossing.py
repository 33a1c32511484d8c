"""Outcomes with two values, which can be entered with one key each."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analyses.writing import is_level
from workbench.data import editing
from workbench.data.table import Column, Table, number_text
from workbench.distributions.binomial import Bernoulli
from workbench.errors import InputError
from workbench.language import syntax
from workbench.language.model import Model, Observation
from workbench.project import data_edits
from workbench.project.document import Document
from workbench.project.sheet import Sheet
from workbench.results.wording import titled


@dataclass(frozen=True)
class Coin:
    column: str
    sides: tuple[str, str]
    """What a cell holds for a success, and for a failure."""

    @property
    def keys(self) -> tuple[str, str]:
        """Each side's first letter, or for the second, its first that differs."""
        letters = [[each for each in side.upper() if each.isascii() and each.isalnum()] for side in self.sides]
        first = next(iter(letters[0]), "1")
        return first, next(each for each in (*letters[1], "0", "1") if each != first)


def coin_of(model: Model, observation: Observation) -> Coin | None:
    """For a Bernoulli outcome that is a column of 1 and 0, or asks whether a column has one of its two values."""
    names = model.structure.context.outcomes[observation.line].columns
    column = model.structure.table.by_name.get(names[0]) if len(names) == 1 else None
    if column is None or not isinstance(observation.distribution, Bernoulli):
        return None
    statement, labels = model.script.line(observation.line).statement, column.levels or column.groups[0][:3]
    definitions = {each.statement.name: each.statement.value for each in model.script.lines if not each.distribution}
    match syntax.bare(definitions.get(statement.name, statement.target) if statement.name else statement.target):
        case syntax.Name(name=column.name):
            by_number = {number: label for label, number in column.label_numbers.items()}
            return Coin(column.name, (by_number.get(1, "1"), by_number.get(0, "0")))
        case syntax.Chain(operators=("==",), operands=(syntax.Name(), syntax.Text(value=success))):
            others = [each for each in labels if each != success]
        case syntax.Chain(operators=("==",), operands=(syntax.Name(), syntax.Number(value=number))):
            success = number_text(number)
            others = [each for each in labels if each != success] or ["1" if number == 0 else "0"]
        case _:
            return None
    others = others or [*titled("", statement.title).labels[:1]] or ["other"]
    return Coin(column.name, (success, others[0])) if len(others) == 1 else None


def tossable(model: Model, sheet: Sheet) -> Coin | None:
    """The coin, if a row needs nothing but its toss."""
    observations = model.structure.observations
    coin = coin_of(model, observations[0]) if len(observations) == 1 and len(observations[0].columns) == 1 else None
    return coin if coin and coin.column in sheet.cells.by_name else None


def with_both_sides(column: Column, coin: Coin) -> Column:
    """So that the model may name a side that has not come up yet."""
    if column.levels is None:
        return column
    levels, chosen = dict.fromkeys((*column.levels, *coin.sides)), dict.fromkeys((*column.chosen, "type"))
    return column if column.level_numbers else replace(column, levels=tuple(levels), chosen=tuple(chosen))


def with_toss(document: Document, coin: Coin, side: int) -> Document:
    """At the end of the play, so that the posterior before it stays as a ghost."""
    cells = document.sheet.cells
    row, place = cells.by_name[coin.column].rows, list(cells.by_name).index(coin.column)
    document = data_edits.with_cells(document, np.array([row]), place, [[coin.sides[side]]])
    cells = document.sheet.cells
    cells = editing.with_column(cells, with_both_sides(cells.by_name[coin.column], coin))
    return replace(document, sheet=replace(document.sheet, cells=cells)).with_analysis(rows_seen=cells.rows)


def new_tosses(success: str, failure: str) -> Document:
    """A flat prior and no data."""
    success, failure = (" ".join(each.split()) for each in (success, failure))
    if not success or not failure or success.casefold() == failure.casefold():
        raise InputError("Give the two outcomes different names, such as heads and tails.")
    if set(success + failure) & set('"{}|#'):
        raise InputError('A name cannot hold any of " { } | #.')
    column = Column("toss", np.empty(0), (success, failure), chosen=("type",))
    text = (
        f"p ~ Beta(1, 1)  #: chance of “{success}”\n"
        f"{is_level(column, success)} ~ Bernoulli(p)  #: “{success}” {{{failure} | {success}}}\n"
    )
    return Document.of("Tosses", text, Sheet(Table((column,))), offered=True)
