"""Data known only by their number, mean and sd, as in `summary(n=9, mean=1.8, sd=0.13) ~ Normal(mu, sigma)`."""

import numpy as np

from workbench.errors import ModelError
from workbench.expressions import graph
from workbench.language import syntax
from workbench.language.alignment import Value
from workbench.language.values import Scope
from workbench.language.written import Written

MOST_SUMMARISED = 10_000_000
_NAMES = ("n", "mean", "sd")


def is_summary(target: syntax.Expression) -> bool:
    return isinstance(target, syntax.Call) and target.name == "summary"


def stand_ins(scope: Scope, call: syntax.Call, written: Written, arguments: list[Value]) -> Value:
    """Values with that mean and sd. Under one normal distribution, all such values have the same likelihood."""
    if written.name != "Normal" or any(each.node.length is not None for each in arguments):
        reason = "a mean and an sd say all there is only about Normal data with one mean and one sd. Give the rows."
        raise ModelError(reason, span=written.span)
    nodes = {name: scope.number(each).node for name, each in zip(call.keywords, call.operands, strict=True)}
    if sorted(map(str, call.keywords)) != sorted(_NAMES) or not all(
        node.known and node.length is None for node in nodes.values()
    ):
        raise ModelError("a summary needs three numbers, as in summary(n=9, mean=1.8, sd=0.13).", span=call.span)
    count, mean, sd = (float(nodes[name].value) for name in _NAMES)
    if not (count.is_integer() and 1 <= count <= MOST_SUMMARISED and sd >= 0):
        reason = f"in a summary, n is a whole number from 1 to {MOST_SUMMARISED:,}, and sd is 0 or more."
        raise ModelError(reason, span=call.span)
    offsets = np.arange(count) - (count - 1) / 2
    return Value(graph.data(mean + offsets * (sd / offsets.std(ddof=1) if count > 1 else 0)))
