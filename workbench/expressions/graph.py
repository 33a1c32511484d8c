"""One interned node type. Equal expressions are the same object, so shared work is done once.

The leaves are:

- `constant`: a number that is part of the formula;
- `data` and `matrix`: known numbers. An operation on known numbers is carried out at once;
- `setting`: a number that is supplied for each fit, such as a prior's sd;
- `variable`: what a sampler or an optimiser moves.

A node is a scalar (`length` is None) or a vector, and a scalar stands for a vector of any length.
"""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from workbench.expressions.operations import ELEMENTWISE, Array, function_for

ON_VARIABLES = 1
ON_SETTINGS = 2


class Node:
    __slots__ = ("__weakref__", "depends", "length", "operands", "operation", "payload")
    # NumPy must hand mixed arithmetic to the methods below, not loop over a node.
    __array_ufunc__ = None

    def __init__(
        self, operation: str, operands: tuple[Node, ...], payload: Any, length: int | None, depends: int = 0
    ) -> None:
        self.operation = operation
        self.operands = operands
        self.payload = payload
        self.length = length
        for operand in operands:
            depends |= operand.depends
        self.depends: int = depends

    @property
    def known(self) -> bool:
        return not self.depends

    @property
    def varies(self) -> bool:
        return bool(self.depends & ON_VARIABLES)

    @property
    def value(self) -> Array:
        assert self.known, "only a known node has a value"
        return np.asarray(self.payload)

    def equals(self, number: float) -> bool:
        return self.operation == "constant" and bool(self.payload == number)

    def __repr__(self) -> str:
        return f"<{self.operation} {self.payload if not self.operands else len(self.operands)}>"

    def __add__(self, other: Operand) -> Node:
        return apply("add", self, other)

    def __radd__(self, other: Operand) -> Node:
        return apply("add", other, self)

    def __sub__(self, other: Operand) -> Node:
        return apply("add", self, -as_node(other))

    def __rsub__(self, other: Operand) -> Node:
        return apply("add", other, -self)

    def __mul__(self, other: Operand) -> Node:
        return apply("multiply", self, other)

    def __rmul__(self, other: Operand) -> Node:
        return apply("multiply", other, self)

    def __truediv__(self, other: Operand) -> Node:
        return apply("divide", self, other)

    def __rtruediv__(self, other: Operand) -> Node:
        return apply("divide", other, self)

    def __pow__(self, other: Operand) -> Node:
        return apply("power", self, other)

    def __neg__(self) -> Node:
        return apply("negate", self)


class Passing(Node):
    """Known numbers that serve one calculation, such as a plot's grid. What is computed from them is not shared."""

    __slots__ = ()


Operand = Node | float

# For each operation, a function of its operands that gives a simpler node, or None.
SIMPLIFICATIONS: dict[str, Callable[..., Node | None]] = {}

_interned: WeakValueDictionary[Hashable, Node] = WeakValueDictionary()
_interning = threading.RLock()


def _intern(key: Hashable, node: Node) -> Node:
    with _interning:
        return _interned.setdefault(key, node)


def remember(key: Hashable, create: Callable[[], Node]) -> Node:
    """The same node for the same key, for as long as that node is in use."""
    return _interned.get(key) or _intern(key, create())


def constant(number: float) -> Node:
    return remember(float(number).hex(), lambda: Node("constant", (), np.float64(number), None))


def data(values: Any) -> Node:
    """Known numbers: a scalar, a vector, or either of them at many points (see `operations`)."""
    array = np.asarray(values, dtype=float)
    return _known(array, None if array.ndim == 0 or (array.ndim > 1 and array.shape[-1] == 1) else array.shape[-1])


def passing(values: Any) -> Node:
    """As `data`, but far quicker to compute with. The caller silences floating-point warnings."""
    known = data(values)
    return Passing("data", (), known.payload, known.length)


def index(positions: Any) -> Node:
    """Known positions, counted from 0, for `gather`."""
    array = np.asarray(positions, dtype=np.intp)
    return _known(array, len(array))


def _known(values: Any, length: int | None) -> Node:
    return Node("data", (), values, length)


def matrix(values: Array) -> Node:
    return Node("matrix", (), values, len(values))


def setting(name: Hashable, length: int | None = None) -> Node:
    return _intern(("setting", name, length), Node("setting", (), name, length, ON_SETTINGS))


def variable(name: Hashable, length: int | None = None) -> Node:
    return _intern(("variable", name, length), Node("variable", (), name, length, ON_VARIABLES))


def as_node(operand: Operand) -> Node:
    return operand if isinstance(operand, Node) else constant(operand)


def size(node: Node) -> int:
    return 1 if node.length is None else node.length


def make(operation: str, operands: tuple[Node, ...], payload: Any, length: int | None) -> Node:
    """The node for an operation as it stands, or its value if every operand is known."""
    key = (operation, operands, payload)
    if found := _interned.get(key):
        return found
    node = Node(operation, operands, payload, length)
    if node.known:
        with np.errstate(all="ignore"):
            value = function_for(operation, payload)(*[operand.payload for operand in operands])
        if length is None and all(operand.operation == "constant" for operand in operands):
            return constant(value)
        node = _known(value, length)
    return _intern(key, node)


def apply(operation: str, *arguments: Operand) -> Node:
    """An elementwise operation, simplified."""
    if Passing in map(type, arguments):
        nodes = [argument for argument in arguments if isinstance(argument, Node)]
        if not any(node.depends for node in nodes):
            value = ELEMENTWISE[operation](*[getattr(argument, "payload", argument) for argument in arguments])
            return Passing("data", (), value, next((node.length for node in nodes if node.length is not None), None))
    operands = tuple(map(as_node, arguments))
    lengths = {operand.length for operand in operands} - {None}
    assert len(lengths) <= 1, f"{operation} of vectors of different lengths"
    if any(operand.depends for operand in operands):
        rule = SIMPLIFICATIONS.get(operation)
        if simpler := _before_gathering(operation, operands) or (rule and rule(*operands)):
            return simpler
    return make(operation, operands, None, lengths.pop() if lengths else None)


def _before_gathering(operation: str, operands: tuple[Node, ...]) -> Node | None:
    """Work once for each group, not for each row: f(v[g]) is f(v)[g]."""
    vectors = [operand for operand in operands if operand.length is not None]
    if not vectors or any(vector.operation != "gather" for vector in vectors):
        return None
    source, positions = vectors[0].operands
    if any(vector.operands[1] is not positions or vector.operands[0].length != source.length for vector in vectors):
        return None
    if size(source) > size(positions):
        return None
    inner = [operand if operand.length is None else operand.operands[0] for operand in operands]
    return gather(apply(operation, *inner), positions)


def broadcast(node: Node, length: int | None) -> Node:
    return node if node.length == length else make("broadcast", (node,), length, length)


def add_up(node: Node, length: int | None) -> Node:
    """The plain sum of a vector. `sums.total` finds cheaper forms for sums over many rows."""
    if length is None:
        return node
    if length == 0:
        return constant(0)
    if node.length is None:
        return apply("weigh", data(length), node)
    if node.operation == "negate":
        return -add_up(node.operands[0], length)
    if node.operation == "multiply" and node.operands[0].length is None:
        return node.operands[0] * add_up(node.operands[1], length)
    return make("sum", (node,), length, None)


def element(vector: Node, position: int) -> Node:
    if vector.length is None:
        return vector
    assert 0 <= position < vector.length
    if vector.operation == "stack":
        return dict(zip(vector.payload[1], vector.operands, strict=True)).get(position, constant(0))
    if vector.operation == "gather":
        return element(vector.operands[0], int(vector.operands[1].value[position]))
    return make("element", (vector,), position, None)


def stack(scalars: Iterable[Node]) -> Node:
    placed = dict(enumerate(scalars))
    return place(placed, len(placed))


def place(scalars: Mapping[int, Node], length: int) -> Node:
    """A vector with these scalars at their positions and zero elsewhere."""
    return make("stack", tuple(scalars.values()), (length, tuple(scalars)), length)


def gather(vector: Node, positions: Node) -> Node:
    if vector.length is None:
        return vector
    if vector.operation == "gather":
        return gather(vector.operands[0], gather(vector.operands[1], positions))
    if vector.length == positions.length and np.array_equal(positions.payload, np.arange(vector.length)):
        return vector
    return make("gather", (vector, positions), None, positions.length)


def scatter(values: Node, positions: Node, length: int) -> Node:
    """For each of `length` groups, the sum of its rows' values."""
    return make("scatter", (broadcast(values, positions.length), positions), length, length)


def matvec(table: Node, vector: Node) -> Node:
    rows, columns = table.payload.shape
    return make("matvec", (table, broadcast(vector, columns)), None, rows)


def vecmat(table: Node, vector: Node) -> Node:
    rows, columns = table.payload.shape
    return make("vecmat", (table, broadcast(vector, rows)), None, columns)


def rebuild(node: Node, operands: list[Node]) -> Node:
    """The same operation on other operands, simplified afresh."""
    match node.operation:
        case "broadcast":
            return broadcast(operands[0], node.payload)
        case "sum":
            return add_up(operands[0], node.payload)
        case "element":
            return element(operands[0], node.payload)
        case "gather":
            return gather(*operands)
        case "scatter":
            return scatter(operands[0], operands[1], node.payload)
        case "matvec":
            return matvec(*operands)
        case "vecmat":
            return vecmat(*operands)
        case operation if operation in ELEMENTWISE:
            return apply(operation, *operands)
    return make(node.operation, tuple(operands), node.payload, node.length)


def walk(outputs: Iterable[Node], enter: Callable[[Node], bool] | None = None) -> list[Node]:
    """Every node under the outputs, operands first. Nodes that `enter` refuses count as leaves."""
    order: list[Node] = []
    seen: set[Node] = set()
    pending = [(output, False) for output in reversed(list(outputs))]
    while pending:
        node, ready = pending.pop()
        if ready:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            if enter is None or enter(node):
                pending.extend((operand, False) for operand in reversed(node.operands))
    return order


def substitute(outputs: Iterable[Node], replacements: Mapping[Node, Node]) -> list[Node]:
    outputs = list(outputs)
    new = dict(replacements)
    for node in walk(outputs, lambda node: node not in replacements):
        if node not in new:
            operands = [new[operand] for operand in node.operands]
            new[node] = node if tuple(operands) == node.operands else rebuild(node, operands)
    return [new[output] for output in outputs]


def variables_in(outputs: Iterable[Node]) -> set[Node]:
    return {node for node in walk(outputs, lambda node: node.varies) if node.operation == "variable"}
