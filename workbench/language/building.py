"""From text and a table to a model."""

import numpy as np

from workbench.data.table import Table
from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.ranges import Range, value_range
from workbench.language.checker import check
from workbench.language.model import Model
from workbench.language.script import read_script
from workbench.language.syntax import quoted


def build_model(text: str, table: Table, previous: Model | None = None) -> Model:
    """The checked model. If only constants have changed since `previous`, its structure is used again."""
    script = read_script(text)
    if previous and previous.structure.table is table and previous.script.outline == script.outline:
        structure = previous.structure
    else:
        structure = check(script, table)
    settings = {graph.setting(number): np.float64(control.value) for number, control in enumerate(script.controls)}
    for requirement in structure.requirements:
        if not requirement.condition.varies:
            requirement.check(settings)
    model = Model(script, structure, settings)
    if structure.straights:
        _check_ranges(model)
    return model


def parameter_ranges(model: Model) -> dict[Node, Range]:
    """For each setting and parameter, the values that it can take."""
    ranges = {node: (float(value), float(value)) for node, value in model.settings.items()}
    for parameter in model.structure.parameters:
        lower, upper = (value_range(end, ranges) for end in parameter.prior.support())
        ranges[parameter.node] = (lower[0], upper[1])
    return ranges


def _check_ranges(model: Model) -> None:
    ranges = parameter_ranges(model)
    for straight in model.structure.straights:
        (low, high), domain = ranges[straight.parameter], straight.domain
        if low < domain.low or high > domain.high:
            parameter = next(each for each in model.structure.parameters if each.node is straight.parameter)
            name = quoted(parameter.name)
            fix = (
                f"Beta(1, 1), or write inv_logit({name}) there"
                if domain.high == 1
                else f"HalfNormal(1) or Truncated(..., lower=0), or write exp({name}) there"
            )
            raise ModelError(
                f"the prior of {name} allows values {'below 0' if low < domain.low else 'above 1'}, but on line "
                f"{straight.line} it is {straight.argument}, which must be {domain.words}. Use a prior such as {fix}.",
                parameter.line,
                model.script.line(parameter.line).statement.value.span,
            )
