"""A `~` statement about data: its outcome, the rows that it can use, and their distribution."""

import numpy as np

from workbench.data.table import UNSEEN
from workbench.distributions.base import ABOVE_ALL, BELOW_ALL, Distribution, Field
from workbench.distributions.binomial import Bernoulli, BetaBinomial, Binomial
from workbench.distributions.categorical import Classes
from workbench.distributions.truncated import Censored, Truncated
from workbench.errors import ModelError
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.rows import take
from workbench.language import syntax
from workbench.language.alignment import Value, by_level, together
from workbench.language.arguments import Argument, Builder, shared_vector
from workbench.language.context import Context
from workbench.language.model import Observation
from workbench.language.requirements import Requirement
from workbench.language.script import Line
from workbench.language.summaries import is_summary, stand_ins
from workbench.language.syntax import Expression, did_you_mean, quoted
from workbench.language.written import PRIOR_ONLY, Written

_SPREADS = ("sd", "variance", "precision", "scale", "sigma")


def observe(context: Context, line: Line, written: Written) -> None:
    target = line.statement.target
    name = line.statement.name or context.script.source(line.number, target.span)
    shown = quoted(name) if line.statement.name else name
    if written.name in PRIOR_ONLY:
        raise ModelError(
            f"{shown} is data, and {written.name} can only be a prior. For a parameter, choose another name.",
            span=written.span,
        )
    fields = {expression: field for part in written.parts() for field, expression in part.arguments}
    values = {expression: context.value(line, expression) for expression in fields}
    outcome = _outcome(context, target, written, values)
    _check_once(context, line, name, outcome, written)
    if written.name == "Multinomial":
        values = {expression: _chances(value, outcome, expression) for expression, value in values.items()}
    else:
        _check_not_own_predictor(shown, outcome, fields, values)

    by_row = [value for expression, value in values.items() if not fields[expression].whole_vector]
    _, common = together([outcome, *by_row], line.statement.value.span)
    missing = np.zeros(graph.size(outcome.node), bool) if common.missing is None else common.missing
    if written.name == "Multinomial" and missing.any():
        raise ModelError(
            f"Multinomial needs a count and a chance for every class, and row {missing.argmax() + 1} of {shown} "
            "lacks one. Fill that row, or remove it.",
            span=target.span,
            cell=outcome.cell(int(missing.argmax())),
        )
    unseen = context.table.excluded.get(UNSEEN)
    if unseen is not None and context.table.by_name.keys() & set(common.columns):
        if written.name == "Multinomial":
            raise ModelError("a table of counts is one observation, and cannot be played in. Use all the rows.")
        missing = missing | (np.arange(len(missing)) >= unseen.argmax())
    rows = graph.index(np.flatnonzero(~missing))
    arguments = {}
    for expression, value in values.items():
        if fields[expression].whole_vector:
            arguments[expression] = shared_vector(fields[expression], value, expression)
            continue
        node = take(value.node, rows) if missing.any() else value.node
        node = node if written.name == "Multinomial" else _collapsed(node, fields[expression])
        arguments[expression] = Argument.on_rows(node, value, rows.value)
    distribution = Builder(line.number, context.demands, arguments, rows.value).build(written)

    kept = Argument.on_rows(graph.gather(outcome.node, rows), outcome, rows.value)
    if rows.length:
        for requirement in _data_requirements(line.number, shown, distribution, kept):
            context.demands.require(requirement)
    context.outcomes[line.number] = outcome
    left_out, title = np.flatnonzero(missing), line.statement.title
    context.observations.append(
        Observation(
            name, line.number, title, kept.node, distribution, rows.value, left_out, common.columns, is_summary(target)
        )
    )


def _outcome(context: Context, target: Expression, written: Written, values: dict[Expression, Value]) -> Value:
    scope, column = context.scope, context.scope.column(target)
    if is_summary(target):
        assert isinstance(target, syntax.Call)
        return stand_ins(scope, target, written, list(values.values()))
    for part in written.parts():
        chances = values[part.arguments[0][1]] if part.name == "Categorical" else None
        if chances and chances.grouping and part is not written:
            raise ModelError(f"inside {written.name}, number the classes and declare p[1:3].", span=part.span)
        if chances and part is written and (chances.grouping or (column and column.is_text)):
            groups = scope.grouping([target])
            own = chances.grouping
            places = own.places_for(groups, target.span) if own else range(len(groups.labels))
            if chances.node.length and len(places) > chances.node.length:
                raise ModelError(
                    f"{groups.words} has {len(places)} levels, and there are only {chances.node.length} chances. "
                    f"Declare one for each level, as in p[{groups.text}] ~ Dirichlet(1).",
                    span=part.span,
                )
            return by_level(graph.data(np.array([*places, 0])[groups.rows.value] + 1), groups)
    if column and column.is_text and written.name == "OrderedLogistic":
        raise ModelError(
            f"{quoted(column.name)} holds text, which has no order. Number its classes from 1, lowest first.",
            span=target.span,
        )
    if isinstance(target, syntax.Call) and target.name in ("log", "logit"):
        _check_not_a_transformed_unknown(context, target)
    outcome = scope.number(target)
    if context.declared_in(target):
        raise ModelError(
            f"the left side depends on {quoted(min(context.declared_in(target)))}, so it is neither data nor a "
            "new name. Only a plain name that no other line defines can have a prior.",
            span=target.span,
        )
    if outcome.node.length is not None:
        return outcome
    # The mean of no rows is no observation.
    return Value(graph.broadcast(outcome.node, 0 if np.isnan(outcome.node.value) else 1))


def _check_not_a_transformed_unknown(context: Context, target: syntax.Call) -> None:
    match target.operands:
        case (syntax.Name(name=name),) if not context.scope.knows(name):
            inverse = "exp" if target.name == "log" else "inv_logit"
            hint = did_you_mean(name, context.table.names) or (
                f" For a prior on this scale, write u ~ ... and then {quoted(name)} = {inverse}(u)."
            )
            raise ModelError(f"{quoted(name)} is not a column.{hint}", span=target.span)


def _check_once(context: Context, line: Line, name: str, outcome: Value, written: Written) -> None:
    for other in context.observations:
        earlier = context.outcomes[other.line]
        # Separate yes-or-no questions about one column are different outcomes.
        questions = written.name == other.distribution.name == "Bernoulli"
        same_column = len(outcome.columns) == 1 and earlier.columns == outcome.columns and not questions
        if same_column or (other.name == name and syntax.names_in(line.statement.target)):
            raise ModelError(
                f"{quoted(outcome.columns[0]) if same_column else name} is also observed on line {other.line}, "
                "which would count it twice. Remove one line, or put another column left of ~.",
                span=line.statement.target.span,
            )


def _check_not_own_predictor(
    shown: str, outcome: Value, fields: dict[Expression, Field], values: dict[Expression, Value]
) -> None:
    if len(outcome.columns) != 1:
        return
    for expression, value in values.items():
        field = fields[expression]
        if value.node.varies and value.uses_own_row_of(outcome.columns[0]) and not field.whole_vector:
            if field.name not in _SPREADS and not outcome.lagged:
                column = quoted(outcome.columns[0])
                raise ModelError(
                    f"{column} is on both sides, so {shown} would predict itself. "
                    f"Use another column here, or lag({column}, 1) for the row before.",
                    span=expression.span,
                )


def _chances(value: Value, counts: Value, expression: Expression) -> Value:
    """A multinomial's chances, one for each row of counts."""
    if value.node.length is None:
        raise ModelError(
            "Multinomial needs a chance for each row of counts, as from p[1:3] ~ Dirichlet(1).", span=expression.span
        )
    if not counts.node.length:
        return Value(graph.data([]))
    groups = value.grouping
    if groups is None:
        return value
    return by_level(graph.gather(value.node, groups.rows) if groups.labels else graph.data(groups.rows.value), groups)


def _collapsed(node: Node, field: Field) -> Node:
    """A column that is the same in every row acts as one number, unless an error must name one of its cells."""
    if node.known and node.length and (node.value == node.value[0]).all():
        single = graph.data(node.value[0])
        if field.domain.holds(single).value:
            return single
    return node


def _data_requirements(line: int, name: str, distribution: Distribution, kept: Argument) -> list[Requirement]:
    """That the observed values are ones which the distribution can give."""
    values = kept.node
    advice = " Correct that cell, empty it to leave the row out, or choose another distribution."
    if not kept.column:
        advice = " Correct that value, or choose another distribution."
    elif isinstance(distribution, Bernoulli):
        advice = f" Correct that cell, or say which value is a success, as in ({quoted(kept.column)} == 2) ~ ..."
    elif isinstance(distribution, Classes):
        advice = " Number the classes from 1, with a chance for each class or a cutpoint between each two."

    def requirement(condition: Node, words: str) -> Requirement:
        condition = condition if condition.varies else graph.broadcast(condition, values.length)
        rule = f"under {distribution.name}, {name} must be {words}"
        return Requirement(line, condition, rule, values, kept.rows, kept.column, advice)

    found = [requirement(f.equal(f.nearest(values), values), "a whole number")] if distribution.discrete else []
    for end, is_lower, included in _ends(distribution):
        if end is BELOW_ALL or end is ABOVE_ALL:
            continue
        nearest = values
        if end.varies and end.length is None:
            nearest = graph.data(values.value.min() if is_lower else values.value.max())
        side = [["below", "above"], ["at most", "at least"]][included][is_lower]
        has_trials = isinstance(distribution, Binomial | BetaBinomial)
        usual = "its lower limit" if is_lower else "the number of trials" if has_trials else "its upper limit"
        limit = f"{float(end.value):.12g}" if end.known and end.length is None else usual
        within = f.less_equal if included else f.less
        found.append(requirement(within(end, nearest) if is_lower else within(nearest, end), f"{side} {limit}"))
    return found


def _ends(distribution: Distribution) -> list[tuple[Node, bool, bool]]:
    """Each limit on the data, whether it is a lower one, and whether a value may lie on it."""
    if isinstance(distribution, Censored):
        return _ends(distribution.inner)
    if isinstance(distribution, Truncated):
        return [(distribution.lower, True, True), (distribution.upper, False, True), *_ends(distribution.inner)]
    lower, upper = distribution.support()
    return [(lower, True, distribution.takes_ends), (upper, False, distribution.takes_ends)]
