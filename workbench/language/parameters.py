"""A `~` statement that declares a parameter: its elements and its prior."""

from dataclasses import replace

import numpy as np

from workbench.distributions.base import Distribution
from workbench.distributions.dirichlet import Dirichlet
from workbench.distributions.location_scale import LocationScale
from workbench.distributions.log_normal import LogNormal
from workbench.distributions.ordered import Ordered
from workbench.distributions.uniform import Known
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.ranges import value_range
from workbench.expressions.rows import row_values, sources, take
from workbench.language import pooling, syntax
from workbench.language.alignment import Value, by_level, positions, together
from workbench.language.arguments import MOST_CLASSES, Argument, Builder
from workbench.language.context import Context
from workbench.language.grouping import Grouping
from workbench.language.model import Parameter, Quantity
from workbench.language.script import Line
from workbench.language.syntax import Expression, did_you_mean, quoted
from workbench.language.written import DATA_ONLY, HIERARCHY_FORMS, Written
from workbench.phrases import listed


def declare(context: Context, line: Line, written: Written) -> None:
    name, form = str(line.statement.name), None
    if written.name in HIERARCHY_FORMS:
        form, written = written.name, written.inner[0]
    _check_not_for_data(context, line, written)
    shape = _shape(context, line.statement.target)
    vanished = pooling.vanished_spread(context, line, written)
    arguments = {}
    for part in written.parts():
        for _, expression in part.arguments:
            # A stand-in for the spread, so that the other arguments are still checked.
            value = Value(graph.constant(1)) if expression is vanished else context.value(line, expression)
            if context.waits_for_rows(value.node):
                raise ModelError(
                    "this needs the mean or sd of a column that has no values yet. Write a number instead.",
                    span=expression.span,
                )
            arguments[expression] = _for_each_element(context, line, shape, value)
    prior = Builder(line.number, context.demands, arguments).build(written)
    _check_prior(line, prior, shape, form)
    if vanished:
        prior = Known(pooling.limit(prior))

    context.declared_behind[name] = frozenset([name])
    if isinstance(prior, Known):
        node = graph.broadcast(prior.value, shape.node.length)
        context.scope.defined[name] = replace(shape, node=node)
        stated = None if node.varies else prior
        context.report(Quantity(name, line.number, node, shape.labels, line.statement.title, stated))
        return
    lower, upper = (value_range(end, context.demands.ranges) for end in prior.support())
    context.demands.ranges[shape.node] = (lower[0], upper[1])
    if shape.node.varies:
        context.demands.priors[shape.node] = prior
    context.scope.defined[name] = shape
    context.report(Parameter(name, line.number, shape.node, shape.labels, line.statement.title, form, prior=prior))


def _check_not_for_data(context: Context, line: Line, written: Written) -> None:
    if part := next((part for part in written.parts() if part.name in DATA_ONLY), None):
        name, columns = str(line.statement.name), context.table.names
        hint = did_you_mean(name, columns) or (
            f" The columns are {listed(map(quoted, columns))}." if columns else " Load data with a column of that name."
        )
        raise ModelError(
            f"{quoted(name)} is not a column, and {part.name} can only describe data, not an unknown.{hint}",
            span=line.statement.target.span,
        )


def _shape(context: Context, target: Expression) -> Value:
    """A value that stands for the declared elements."""
    assert isinstance(target, syntax.Name | syntax.Index)
    if isinstance(target, syntax.Name):
        context.count_parameters(1, target.span)
        return Value(graph.variable(target.name))
    scope, name, index, grouping = context.scope, quoted(target.name), target.operands[0], None
    if isinstance(index, syntax.Range) and len(target.operands) == 1:
        first, length = map(scope.whole_number, index.operands)
        if first != 1 or length < 1:
            raise ModelError(f"a vector starts at 1 and has at least one element, as in {name}[1:3].", span=target.span)
    else:
        if isinstance(index, syntax.Name) and not scope.column(index) and scope.number(index).node.length is None:
            count = quoted(index.name)
            raise ModelError(f"{count} is a single number. For that many, write {name}[1:{count}].", span=target.span)
        grouping = scope.grouping(target.operands)
        length = len(grouping.labels)
    context.count_parameters(length, target.span)
    labels = grouping.labels if grouping else positions(length)
    # With no levels yet there is nothing to infer, and no fit would supply a variable's value.
    node = graph.variable(target.name, length) if length else graph.data([])
    return Value(node, labels=labels, grouping=grouping)


def _for_each_element(context: Context, line: Line, shape: Value, value: Value) -> Argument:
    name, span = quoted(str(line.statement.name)), line.statement.target.span
    if value.node.length is None:
        return Argument(value.node)
    if shape.node.length is None:
        columns = context.table.names
        if value.columns:
            hint = did_you_mean(str(line.statement.name), columns) or (
                f" The columns are {listed(map(quoted, columns))}. To define {name} by a formula, use =."
            )
            raise ModelError(f"{name} is not a column, yet its distribution varies by row.{hint}", span=span)
        index = value.grouping.text if value.grouping else f"1:{value.node.length}"
        hint = did_you_mean(str(line.statement.name), columns)
        raise ModelError(f"{name} is one number, yet its prior is a vector. Declare {name}[{index}].{hint}", span=span)
    if shape.grouping and value.columns:
        return _for_each_group(line, shape.grouping, value)
    (_, node), common = together([shape, value], span)
    if common.missing is not None and common.missing.any():
        cell = None if value.shift or len(value.columns) > 1 else value.cell(int(common.missing.argmax()))
        raise ModelError(
            f"the prior of {name} needs row {common.missing.argmax() + 1} of {listed(map(quoted, value.columns))}, "
            "which has no value. Fill that cell, or remove the row.",
            span=span,
            cell=cell,
        )
    return Argument.on_rows(node, value, np.arange(value.node.length))


def _for_each_group(line: Line, groups: Grouping, value: Value) -> Argument:
    """A column in a grouped prior must hold one value for each group."""
    name, span = quoted(str(line.statement.name)), line.statement.target.span
    if graph.size(groups.rows) != value.node.length == len(groups.labels):
        raise ModelError(
            f"nothing says which row of {quoted(value.columns[0])} belongs to which {groups.words}. Repeat its value "
            f"in every row of each group, or number the groups from 1 and declare {name}[1:{value.node.length}].",
            span=span,
        )
    _, common = together([by_level(groups.rows, groups), value], span)
    rows = np.arange(graph.size(groups.rows)) if common.missing is None else np.flatnonzero(~common.missing)
    levels, first = np.unique(groups.rows.value[rows], return_index=True)
    columns = listed(map(quoted, value.columns))
    if len(levels) < len(groups.labels):
        level = int(np.setdiff1d(np.arange(len(groups.labels)), levels)[0])
        raise ModelError(
            f"the prior of {name} needs {columns}, which is empty in every row where {groups.words} is "
            f'"{groups.labels[level]}". Fill one of those cells, or remove the rows.',
            span=span,
            cell=(value.columns[0], groups.first_row(level)),
        )
    first = rows[first]
    for source in sources([value.node]):
        if source.operation == "broadcast" or not len(rows):
            continue
        numbers = row_values(source)
        numbers = np.arange(graph.size(source)) if numbers is None else numbers
        differs = (numbers[rows] != numbers[first][groups.rows.value[rows]]).reshape(len(rows), -1).any(axis=1)
        if differs.any():
            row = int(rows[differs.argmax()])
            nested = ", ".join(map(quoted, dict.fromkeys([*value.columns, *groups.columns])))
            other = f", or declare {name}[{nested}]" if source.operation == "gather" else ""
            raise ModelError(
                f"{name} has one element for each {groups.words}, but {columns} varies within "
                f'"{groups.labels[groups.rows.value[row]]}" (see row {row + 1}). '
                f"Move that term to the line about the outcome{other}.",
                span=span,
                cell=value.cell(row),
            )
    return Argument.on_rows(take(value.node, graph.index(first)), value, first)


def _check_prior(line: Line, prior: Distribution, shape: Value, form: str | None) -> None:
    name, length, span = quoted(str(line.statement.name)), shape.node.length, line.statement.target.span
    if isinstance(prior, Ordered) and shape.grouping:
        shape.grouping.require_rising("made to rise", span)
    if isinstance(prior, Dirichlet | Ordered) and (length is None or (length == 1 and isinstance(prior, Dirichlet))):
        reason = f"{prior.name} is for a vector of several elements, such as {name}[1:3]."
    elif isinstance(prior, Ordered) and length and length > MOST_CLASSES:
        reason = f"an ordered vector can have at most {MOST_CLASSES} elements."
    elif form and not isinstance(prior, LocationScale | LogNormal):
        reason = f"{form} is for a family with a location and a scale, such as Normal. Remove it here."
    else:
        return
    raise ModelError(reason, span=span)
