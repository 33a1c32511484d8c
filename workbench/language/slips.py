"""Slips that show only in the model as a whole, though each line makes sense by itself."""

from typing import NoReturn

from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.language import syntax
from workbench.language.context import Context
from workbench.language.model import Parameter
from workbench.language.syntax import closest, quoted
from workbench.phrases import listed


def check_whole(context: Context) -> None:
    parameters = [quantity for quantity in context.quantities if isinstance(quantity, Parameter)]
    used = {name for line in context.script.lines for name in syntax.names_in(line.statement.value)}
    _check_outcome_is_spelt_right(context, parameters, used)
    _check_data_meet_unknowns(context, used)
    if not context.quantities:
        reason = "there is nothing to estimate. Give an unknown a prior, such as mu ~ Normal(0, 10)."
        _refuse(context, context.script.lines[0].number, reason)
    if not any(graph.size(quantity.node) for quantity in context.quantities):
        empty = context.quantities[0]
        reason = f"{quoted(empty.name)} has no elements yet, because its groups come from the rows. Add some rows."
        _refuse(context, empty.line, reason)
    atomic = next((parameter for parameter in parameters if parameter.prior.atoms()), None)
    if atomic and (len(parameters) > 1 or atomic.node.length is not None):
        reason = (
            "a mixture can hold Known values only in a model with one parameter. "
            "Use a narrow Normal in place of Known, or make the other parameters Known."
        )
        _refuse(context, atomic.line, reason)
    _check_reported_names(context)


def _refuse(context: Context, line: int, reason: str) -> NoReturn:
    raise ModelError(reason, line, context.script.line(line).statement.target.span)


def _check_outcome_is_spelt_right(context: Context, parameters: list[Parameter], used: set[str]) -> None:
    script, columns = context.script, context.table.names
    mentioned = used | {name for line in script.lines for name in syntax.names_in(line.statement.target)}
    spare = [name for name in columns if name not in mentioned]
    unused = [parameter for parameter in parameters if parameter.name not in used]
    informed = script.feeding(script.line(each.line).statement.value for each in context.observations)
    for parameter in reversed(unused):
        parents = graph.variables_in(parameter.prior.nodes())
        if context.observations and not parents:
            continue
        # A line that predicts a new value rests on parameters that the data inform; a misspelt outcome may not.
        predicts = context.observations and all(parent.payload in informed for parent in parents)
        if near := closest(parameter.name, spare, 0.8 if predicts else 0.5):
            reason = (
                f"{quoted(parameter.name)} is not a column. Did you mean {quoted(near)}? "
                "If it is meant as an unknown, choose a name that is less like a column's."
            )
            _refuse(context, parameter.line, reason if context.observations else reason.partition(" If it")[0])
    if columns and not context.observations:
        reason = (
            "data are loaded, but no line is about them. Put a column's name left of ~. "
            f"The columns are {listed(map(quoted, columns))}."
        )
        _refuse(context, max((parameter.line for parameter in unused), default=script.lines[-1].number), reason)


def _check_data_meet_unknowns(context: Context, used: set[str]) -> None:
    """A prior for a name that happens to be data is read as an observation, and teaches nothing."""
    lines = [context.script.line(each.line) for each in context.observations]
    idle = [line for line in lines if not context.declared_in(line.statement.value)]
    for line in idle:
        if (name := line.statement.name) in used:
            what = "a column" if name in context.table.names else "given a value with ="
            reason = (
                f"{quoted(name)} is {what}, so this line is about data and is not a prior. "
                "For an unknown, choose another name; otherwise remove this line."
            )
            _refuse(context, line.number, reason)
    if idle and len(idle) == len(lines):
        names = [quoted(quantity.name) for quantity in context.quantities if quantity.prior]
        fix = f"Use {names[0]} in it." if names else "Put a name in place of a number, and give that name a prior."
        reason = f"this distribution has no unknown in it, so the data can teach nothing. {fix}"
        _refuse(context, idle[0].number, reason)


def _check_reported_names(context: Context) -> None:
    bracketed = {quantity.name: quantity for quantity in context.quantities if "[" in quantity.name}
    for vector in context.quantities if bracketed else ():
        for name in bracketed.keys() & (vector.element_names if vector.labels else ()):
            reason = f"{quoted(name)} is also the name of an element of {quoted(vector.name)}. Choose another name."
            _refuse(context, bracketed[name].line, reason)
