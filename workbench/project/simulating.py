"""Data drawn from an analysis's own model, at parameter values that are known."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce

import numpy as np
from scipy import special

from workbench.data import editing
from workbench.data.entry import written
from workbench.data.table import Column, Rows, Table
from workbench.distributions import Multinomial
from workbench.distributions.categorical import Classes
from workbench.distributions.truncated import Censored
from workbench.errors import InputError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.operations import Array
from workbench.inference.prediction import has_predictors
from workbench.language.building import build_model
from workbench.language.model import Model, Observation
from workbench.phrases import listed
from workbench.project.document import Document
from workbench.project.forms import following_data
from workbench.project.sheet import Sheet
from workbench.project.tossing import coin_of, with_both_sides
from workbench.results.truth import Truth, digest
from workbench.results.wording import class_names

MOST_ROWS = 1_000_000
# What may undo the formula left of `~`. Each is tried, and kept only if the model reads back the values drawn.
_INVERSES = (np.positive, np.exp, special.exp10, np.expm1, np.square, special.expit)


def _outcome(model: Model, observation: Observation) -> str:
    return model.structure.context.outcomes[observation.line].columns[0]


def predictor_names(model: Model) -> list[str]:
    """The columns that are kept. Where the model cannot be simulated, `InputError` says why."""
    structure = model.structure
    if not structure.observations:
        raise InputError("The model says nothing about data, so there is nothing to simulate.")
    for each in structure.observations:
        columns = structure.context.outcomes[each.line].columns
        if not columns or columns[0] not in structure.table.by_name:
            raise InputError("Simulating needs an outcome that is a column of the data, and not typed numbers.")
        if isinstance(each.distribution, Censored | Multinomial):
            raise InputError("Censored outcomes and tables of counts cannot be simulated row by row.")
    needed = dict.fromkeys(name for each in structure.observations for name in each.columns)
    outcomes = {_outcome(model, each) for each in structure.observations}
    return [name for name in needed if name not in outcomes]


def _template(sheet: Sheet, model: Model, count: int) -> Sheet:
    """The rows in use, repeated as often as it takes. It has no source, so no file is tied to what is simulated."""
    predictors = predictor_names(model)
    outcomes = [_outcome(model, each) for each in model.structure.observations]
    if not predictors:
        columns = [sheet.table.by_name[name] for name in outcomes]
        filled = (np.flatnonzero(~each.missing) for each in columns)
        return Sheet(Table(tuple(_at(*each, count) for each in zip(columns, filled, strict=True)), sheet.cells.extras))
    rows = reduce(np.intersect1d, (each.rows for each in model.structure.observations))
    if not len(rows):
        raise InputError("The predictors are taken from complete rows of the data, and there are none yet.")
    length = sheet.table.by_name[outcomes[0]].rows
    kept = (*sheet.cells.columns, *(sheet.table.by_name[name] for name in outcomes if name in sheet.formulas))
    columns = [_at(each, rows, count) if each.rows == length else each for each in kept]
    extras = {
        name: each[np.resize(rows, count)] if each.shape[:1] == (length,) else each
        for name, each in sheet.cells.extras.items()
    }
    formulas = {name: formula for name, formula in sheet.formulas.items() if name not in outcomes}
    return Sheet(Table(tuple(columns), extras), formulas=formulas)


def _at(column: Column, rows: Rows, count: int) -> Column:
    values = column.values[np.resize(rows, count)] if len(rows) else np.full(count, np.nan)
    return replace(column, values=values, strays={}, coded={})


def _true_values(model: Model, given: Mapping[str, float], random: np.random.Generator) -> dict[Node, Array]:
    """Any that is not given is drawn from its prior, given those before it."""
    at: dict[Node, Array] = {}
    for parameter in model.structure.parameters:
        values = np.array([[given.get(name, np.nan) for name in parameter.element_names]])
        prior, is_open = model.settled(parameter.prior, at), np.isnan(values)
        if is_open.any() and not prior.proper:
            raise InputError(f"Nothing can be drawn from the flat prior of {parameter.name}. Type its true value.")
        if is_open.any():
            values = np.where(is_open, prior.draw(random, values.shape), values)
        at[parameter.node] = values
        lower, upper = (end.value for end in prior.support())
        possible = np.isfinite(values).all() and (lower <= values).all() and (values <= upper).all()
        if prior.name == "Dirichlet" and abs(values.sum() - 1) > 1e-9:
            raise InputError(f"The true values of {parameter.name} must add up to 1.")
        if prior.name == "Ordered" and (np.diff(values) <= 0).any():
            raise InputError(f"The true values of {parameter.name} must rise.")
        if not possible:
            raise InputError(f"The true value of {parameter.name} is outside the range that its prior allows.")
    outcomes = {_outcome(model, each) for each in model.structure.observations}
    for guard in model.structure.guards:
        # A rule about the outcome's cells is met by whatever is drawn.
        if guard.column not in outcomes and not model.numbers(guard.condition, at=at)[0].all():
            raise InputError(f"With these true values the model breaks its rule that {guard.rule}.")
    return at


def _as_cells(model: Model, observation: Observation, column: Column, drawn: Array) -> Iterator[Column]:
    rows = np.arange(len(drawn))
    if coin := coin_of(model, observation):
        yield with_both_sides(written(column, rows, [coin.sides[not each] for each in drawn.tolist()]), coin)
    elif isinstance(observation.distribution, Classes) and column.levels:
        names = class_names(model.structure, observation)
        if all(each in names for each in np.unique(drawn)):
            places = np.array([column.levels.index(names[each]) for each in drawn.tolist()], dtype=float)
            yield replace(column, values=places)
    else:
        # Of a difference between two columns, the second is kept.
        others = map(model.structure.table.by_name.get, model.structure.context.outcomes[observation.line].columns[1:])
        shifted = [each.numbers + sign * drawn for each in others if each for sign in (1, -1)]
        for values in (*shifted, *(inverse(drawn) for inverse in _INVERSES)):
            if np.isfinite(values).all():
                yield Column(column.name, values, unit=column.unit)


def _filled(sheet: Sheet, model: Model, place: int, drawn: Array) -> Sheet:
    observation = model.structure.observations[place]
    name = _outcome(model, observation)
    for column in _as_cells(model, observation, sheet.cells.by_name[name], drawn):
        made = replace(sheet, cells=editing.with_column(sheet.cells, column))
        try:
            read = build_model(model.script.text, made.table).structure.observations[place].values.value
        except InputError:
            continue
        if read.shape == drawn.shape and np.allclose(read, drawn, rtol=1e-9, atol=1e-9):
            return made
    raise InputError(f"The values drawn for {observation.name} cannot be written into {name}. Try other true values.")


def _arguments(model: Model, observation: Observation, at: Mapping[Node, Array]) -> list[Array]:
    return model.numbers(*observation.distribution.nodes(), at=dict(at))


def simulated(document: Document, given: Mapping[str, float], count: int, seed: int) -> Document:
    """With `count` simulated rows in place of its data, and their truth in the view of the analysis on screen."""
    random = np.random.default_rng(seed)
    sheet = _template(document.sheet, build_model(document.analysis.text, document.sheet.table), count)
    # A form may word its model differently for these rows.
    document = following_data(replace(document, sheet=sheet))
    text = document.analysis.text
    model, used = build_model(text, sheet.table), []
    with np.errstate(all="ignore"):
        at = _true_values(model, given, random)
        # An outcome that is another's predictor is drawn first.
        order = np.argsort([len(each.columns) for each in model.structure.observations], kind="stable").tolist()
        for place in order:
            observation = model.structure.observations[place]
            if has_predictors(observation) and len(observation.rows) != count:
                raise InputError(f"Each row of {observation.name} rests on others, so it cannot be drawn by itself.")
            used.append(_arguments(model, observation, at))
            try:
                drawn = model.settled(observation.distribution, at).draw(random, (1, count))
            except ValueError:
                raise InputError(f"No values of {observation.name} can be drawn at this truth. Try another.") from None
            sheet = _filled(sheet, model, place, np.broadcast_to(drawn, (1, count))[0].astype(float))
            model = _same_unknowns(build_model(text, sheet.table), model)
        for place, before in zip(order, used, strict=True):
            observation = model.structure.observations[place]
            if not all(map(np.allclose, before, _arguments(model, observation, at), strict=True)):
                raise InputError(f"The distribution of {observation.name} depends on the outcome's own values.")
        names, values = zip(*_reported(model, at), strict=True)
    note = f"These rows were simulated with seed {seed}. They are not real data."
    sheet = replace(sheet, cells=replace(sheet.cells, notes=(note,)), edited=True)
    # Groups can vanish with their rows. That is for the user to hear of now, and not from the fit.
    replace(document.inputs(document.analysis), sheet=sheet, rows_seen=None).interpretation()
    view = replace(document.analysis.view, truth=Truth(names, values, digest(model)))
    return replace(document, sheet=sheet).with_analysis(view=view, rows_seen=None)


def _same_unknowns(model: Model, earlier: Model) -> Model:
    before, now = (
        {name for each in one.structure.parameters for name in each.element_names} for one in (earlier, model)
    )
    if before != now:
        raise InputError(f"The simulated rows would leave out {listed(sorted(before ^ now), 4)}. Ask for more rows.")
    return model


def _reported(model: Model, at: dict[Node, Array]) -> Iterator[tuple[str, float]]:
    for each in model.structure.quantities:
        values = np.broadcast_to(model.numbers(each.node, at=at)[0], (1, graph.size(each.node)))[0]
        yield from zip(each.element_names, values.tolist(), strict=True)
