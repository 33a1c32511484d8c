"""Operators and functions, and the numbers that they cannot take."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.table import number_text
from workbench.distributions.base import FRACTION, NOT_NEGATIVE, POSITIVE
from workbench.errors import ModelError
from workbench.expressions import functions as f
from workbench.expressions import graph
from workbench.expressions.graph import Node
from workbench.expressions.rows import take
from workbench.language.alignment import Value, together
from workbench.language.requirements import Demands, Requirement, Straight, parameter_behind
from workbench.language.syntax import Span, quoted
from workbench.phrases import listed

OPERATORS: dict[str, Callable[..., Node]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "==": f.equal,
    "!=": lambda left, right: 1 - f.equal(left, right),
    "<": f.less,
    "<=": f.less_equal,
    ">": lambda left, right: f.less(right, left),
    ">=": lambda left, right: f.less_equal(right, left),
}
ELEMENTWISE: dict[str, Callable[..., Node]] = {
    "exp": f.exp,
    "log": f.log,
    "log10": lambda value: f.log(value) / math.log(10),
    "log1p": f.log1p,
    "sqrt": f.sqrt,
    "abs": f.absolute,
    "logit": f.logit,
    "inv_logit": f.sigmoid,
    "sin": f.sin,
    "cos": f.cos,
    "min": f.minimum,
    "max": f.maximum,
}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
SUMMARIES = ("mean", "sd", "sum")
_TAKES = {"log": POSITIVE, "log10": POSITIVE, "sqrt": NOT_NEGATIVE, "logit": FRACTION}
_CAN_FAIL = (*_TAKES, "log1p", "exp", "/", "^")
_CELL_ADVICE = " Correct that cell, empty it to leave the row out, or change the formula."


def applied(name: str, values: Sequence[Value], span: Span) -> Value:
    """An operator or an elementwise function."""
    nodes, common = together(values, span)
    function = OPERATORS.get(name) or ELEMENTWISE[name]
    return replace(common, node=graph.broadcast(function(*nodes), common.node.length))


def check_applied(name: str, values: Sequence[Value], result: Value, span: Span) -> None:
    """Refuse known numbers for which an operation has no value."""
    last = values[-1]
    if name == "/" and last.node.known:
        _refuse(last.node.value == 0, last, result, span, lambda _: "a division by 0")
    if name == "^" and values[0].node.known and last.node.varies:
        _refuse(values[0].node.value < 0, values[0], result, span, lambda _: "a negative number to an unknown power")
    if not all(value.node.known for value in values):
        return
    operands = [node.value for node in together(values, span)[0]]
    wrong = ~np.isfinite(result.node.value)
    for operand in operands:
        wrong = wrong & np.isfinite(operand)

    def written(row: int) -> str:
        numbers = [number_text(float(operand[row] if operand.ndim else operand)) for operand in operands]
        return f" {name} ".join(numbers) if name in OPERATORS else f"{name}({', '.join(numbers)})"

    _refuse(wrong, result, result, span, written)


def _refuse(wrong: np.ndarray, culprit: Value, result: Value, span: Span, problem: Callable[[int], str]) -> None:
    wrong = np.broadcast_to(wrong, graph.size(result.node))
    if result.missing is not None:
        wrong = wrong & ~result.missing
    if not wrong.any():
        return
    row = int(wrong.argmax())
    cell = culprit.cell(row)
    where = f"row {cell[1] + 1} of {listed(map(quoted, culprit.columns))} gives" if cell else "this is"
    advice = _CELL_ADVICE if cell else " Change the formula."
    raise ModelError(f"{where} {problem(row)}, which has no finite value.{advice}", span=span, cell=cell)


def demand_applied(
    demands: Demands, line: int, name: str, values: Sequence[Value], result: Value, in_density: bool
) -> None:
    """Note what an operation needs of Known values and of priors, which can change without a new check."""
    if in_density and name in _TAKES and (parameter := parameter_behind(values[0].node)):
        demands.straights.append(Straight(line, parameter, _TAKES[name], f"the value inside {name}()"))
    divisor_only = name == "/" and not values[1].node.varies and result.node.varies
    node = 1 / values[1].node if divisor_only else result.node
    if name in _CAN_FAIL and not node.varies and not node.known:
        finite = f.less(f.absolute(node), math.inf)
        if result.missing is not None:
            finite = f.maximum(finite, graph.data(result.missing))
        what = "a division" if name == "/" else "a power" if name == "^" else f"{name}()"
        rule = f"{what} has no finite result with the Known values given"
        demands.require(Requirement(line, finite, rule, advice=" Change the Known value, or the formula."))


def summary(name: str, value: Value, span: Span) -> Value:
    """The mean and sd of no rows are NaN, not errors: a model with no rows still has a prior."""
    node, count = value.node, value.node.length
    if count is None:
        raise ModelError(f"{name} needs a column or a vector, and this is a single number.", span=span)
    if value.missing is not None:
        rows = graph.index(np.flatnonzero(~value.missing))
        node, count = take(node, rows), graph.size(rows)
    whole = graph.add_up(node, count)
    if name == "sum":
        result = whole
    elif count == 0:
        return Value(graph.data(math.nan))
    elif name == "mean":
        result = whole / graph.data(count)
    elif count == 1:
        raise ModelError("sd needs at least two values, and there is only one. Write a number instead.", span=span)
    elif node.known and np.ptp(node.value) == 0:
        # Rounding in the mean would leave a tiny sd, and dividing by that gives nonsense in place of an error.
        result = graph.data(0)
    else:
        result = f.sqrt(graph.add_up(f.square(node - whole / graph.data(count)), count) / graph.data(count - 1))
    if result.known and not np.isfinite(result.value):
        raise ModelError(f"the {name} of these numbers is too large to hold. Rescale them.", span=span)
    return Value(result)


def lagged(value: Value, rows: int, span: Span) -> Value:
    if value.node.length is None or not value.columns:
        raise ModelError("lag needs a column first, as in lag(y, 1).", span=span)
    if rows == 0:
        return value
    earlier = np.arange(value.node.length) - min(rows, value.node.length)
    places = np.maximum(earlier, 0)
    missing = (earlier < 0) | (False if value.missing is None else value.missing[places])
    node = graph.broadcast(take(value.node, graph.index(places)), value.node.length)
    shift = min(value.shift + rows, value.node.length or 0)
    return Value(node, value.columns, missing, lagged=frozenset(value.columns), shift=shift)
