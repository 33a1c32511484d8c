"""Check a script against a table, statement by statement, and build the model's structure."""

from graphlib import CycleError, TopologicalSorter

import numpy as np

from workbench.data.table import Column, Table
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.language import syntax
from workbench.language.context import Context
from workbench.language.model import Parameter, Quantity, Structure
from workbench.language.observations import observe
from workbench.language.parameters import declare
from workbench.language.script import Line, Script, on_line
from workbench.language.slips import check_whole
from workbench.language.syntax import quoted


def check(script: Script, table: Table) -> Structure:
    context = Context(script, table)
    observed = observed_lines(script, table.names)
    in_density = script.feeding(line.statement.value for line in script.lines if line.distribution)
    for line in _in_order(script, table, observed):
        context.scope.line = line.number
        context.scope.in_density = line.distribution is not None or line.statement.name in in_density
        with on_line(line.number):
            if line.distribution is None:
                _define(context, line)
            elif line.number in observed:
                observe(context, line, line.distribution)
            else:
                declare(context, line, line.distribution)
    check_whole(context)
    return Structure(
        table,
        tuple(sorted(context.quantities, key=lambda quantity: quantity.line)),
        tuple(each for each in context.quantities if isinstance(each, Parameter) and graph.size(each.node)),
        tuple(sorted(context.observations, key=lambda observation: observation.line)),
        tuple(context.demands.requirements),
        tuple(context.demands.straights),
        context,
    )


def observed_lines(script: Script, columns: tuple[str, ...]) -> set[int]:
    """The `~` statements that are about data: their left side is not the declaration of a new name."""
    given = {None, *columns, *(line.statement.name for line in script.lines if line.distribution is None)}
    return {line.number for line in script.lines if line.distribution and line.statement.name in given}


def _in_order(script: Script, table: Table, observed: set[int]) -> list[Line]:
    """Each statement after those that define the names in it."""
    homes: dict[str, int] = {}
    for line in script.lines:
        with on_line(line.number):
            _check_target(line, table, line.number in observed)
            name = line.statement.name
            if name and line.number not in observed and homes.setdefault(name, line.number) != line.number:
                raise ModelError(
                    f"{quoted(name)} is already defined on line {homes[name]}. Remove one line, or rename one.",
                    span=line.statement.target.span,
                )
    needs = {}
    for line in script.lines:
        target = line.statement.target
        sides = [line.statement.value, *([target] if line.number in observed else target.children())]
        needs[line.number] = [homes[name] for side in sides for name in syntax.names_in(side) if name in homes]
    lines = {line.number: line for line in script.lines}
    try:
        return [lines[number] for number in TopologicalSorter(needs).static_order()]
    except CycleError as error:
        names = [quoted(str(lines[number].statement.name)) for number in reversed(error.args[1])]
        loop = " needs ".join(names if len(names) < 8 else [*names[:5], "...", names[-1]])
        reason = f"{names[0]} depends on itself ({loop}). Give one of these a prior of plain numbers."
        raise ModelError(reason, error.args[1][0], lines[error.args[1][0]].statement.target.span) from None


def _check_target(line: Line, table: Table, observed: bool) -> None:
    target, name = line.statement.target, line.statement.name
    indexed, is_column, shown = isinstance(target, syntax.Index), name in table.names, quoted(name or "")
    if is_column and indexed:
        reason = (
            f"{shown} is a column, so it takes no index here. "
            f"Write {shown} ~ ... for all its rows, or choose another name for the parameter."
        )
    elif observed and indexed:
        reason = f"{shown} is defined with =, so it takes no index here. Choose another name for the parameter."
    elif line.distribution is not None:
        if not (indexed and all(isinstance(part, syntax.Number | syntax.Text) for part in target.children())):
            return
        reason = (
            f"one element cannot have a prior of its own. Declare them all, as in {shown}[1:3] or {shown}[group], "
            "or give each its own name."
        )
    elif is_column:
        reason = (
            f"{shown} is a column, so = cannot define it. Choose another name, or use ~ to say how it is distributed."
        )
    elif isinstance(target, syntax.Call) and target.name in ("log", "logit"):
        inverse = "exp" if target.name == "log" else "inv_logit"
        reason = f"left of = there must be a plain name. Move the link to the right, as in mu = {inverse}(...)."
    elif name is None or indexed:
        reason = "left of = there must be a plain name. It takes the length of the formula on the right."
    else:
        return
    raise ModelError(reason, span=target.span)


def _define(context: Context, line: Line) -> None:
    name, formula = str(line.statement.name), line.statement.value
    labels = [each.value for each in formula.children() if isinstance(each, syntax.Text)]
    if isinstance(formula, syntax.ListOf) and len(labels) == len(formula.operands):
        places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
        context.scope.typed_columns[name] = Column(name, np.array([places[each] for each in labels], float), (*places,))
        return
    value = context.value(line, formula)
    context.scope.defined[name] = value
    context.declared_behind[name] = context.declared_in(line.statement.value)
    by_row = value.node.length is not None and value.labels is None
    if context.declared_behind[name] and not by_row and value.missing is None:
        if not context.waits_for_rows(value.node):
            context.report(Quantity(name, line.number, value.node, value.labels, line.statement.title))
