"""The instructions for each elementwise operation that is left after lowering."""

from collections.abc import Callable

from workbench.expressions.compiler.memory import Memory
from workbench.expressions.compiler.writer import Lanes
from workbench.expressions.graph import Node
from workbench.expressions.operations import TAIL_AREAS

_ARITHMETIC: dict[str, Callable[..., str]] = {
    "add": Lanes.add,
    "multiply": Lanes.multiply,
    "negate": lambda lanes, x: lanes.writer.value(f"fneg {lanes.real} {x}"),
    "reciprocal": lambda lanes, x: lanes.arithmetic("fdiv", lanes.number(1), x),
    "square": lambda lanes, x: lanes.multiply(x, x),
    "sqrt": lambda lanes, x: lanes.intrinsic("sqrt", x),
    "abs": lambda lanes, x: lanes.intrinsic("fabs", x),
    "exp": Lanes.exp,
    "log": Lanes.log,
    "round": Lanes.nearest,
    "min": lambda lanes, a, b: lanes.smaller(b, a),
    "max": lambda lanes, a, b: lanes.larger(b, a),
    "less": lambda lanes, a, b: lanes.indicator("olt", a, b),
    "less_equal": lambda lanes, a, b: lanes.indicator("ole", a, b),
    "equal": lambda lanes, a, b: lanes.indicator("oeq", a, b),
    "select": lambda lanes, c, a, b: lanes.choose(lanes.compare("une", c, lanes.number(0)), a, b),
    "weigh": lambda lanes, w, x: lanes.choose(
        lanes.compare("une", w, lanes.number(0)), lanes.multiply(w, x), lanes.number(0)
    ),
    "broadcast": lambda lanes, x: x,
}


def arithmetic(memory: Memory, lanes: Lanes, node: Node, operands: list[str]) -> str:
    first = node.operands[0]
    if node.operation == "exp" and first.operation == "negate" and first.operands[0].operation == "abs":
        return lanes.exp(operands[0], never_positive=True)
    if node.operation not in TAIL_AREAS:
        return _ARITHMETIC[node.operation](lanes, *operands)
    function = memory.slot(node.operation, ("function", node.operation), "ptr")
    calls = zip(*map(lanes.split, operands), strict=True)
    return lanes.join(
        [lanes.writer.value(f"call double {function}(double {', double '.join(call)}, i32 0)") for call in calls]
    )
