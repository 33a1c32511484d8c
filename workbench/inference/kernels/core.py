"""What every kernel shares: how it is compiled, how it calls a density, and how it applies a metric."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from workbench.expressions.operations import Array
from workbench.inference.engine import cache_folder
from workbench.inference.kernels.fours import across, four, put, zeros

# The addresses of a density's code, its table and its workspace, then its dimension.
Target = tuple[int, int, int, int]
# A matrix A with A A' close to the posterior covariance, as (scale, rows, stretch); see `inference.metric`.
PackedMetric = tuple[Array, Array, Array]


def _compiled[Kernel: Callable[..., Any]](function: Kernel, **options: Any) -> Kernel:
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        # Sums may be reordered, but infinities and NaN must keep their meaning.
        common = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}, "no_cfunc_wrapper": True}
        return cast(Kernel, numba.njit(**common, **options)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def kernel[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """Compiled, cached on disk, and callable from Python without the GIL."""
    return _compiled(function, cache=True)


def step[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """A part of a kernel that allocates nothing, and so can skip the counting of references to arrays."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def _call_density(typing_context: Any, target: Any, point: Any, outputs: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, table, workspace = (builder.extract_value(arguments[0], place) for place in range(3))
        pointer = ir.DoubleType().as_pointer()
        arrays = [context.make_array(signature.args[at])(context, builder, arguments[at]).data for at in (1, 2)]
        function = builder.inttoptr(code, ir.FunctionType(ir.VoidType(), [pointer] * 4).as_pointer())
        builder.call(function, [*arrays, builder.inttoptr(table, pointer), builder.inttoptr(workspace, pointer)])
        return context.get_dummy_value()

    return numba.void(target, point, outputs), generate


# Fills `outputs` with the gradient, and then the log density in its last place.
call_density: Callable[[Target, Array, Array], None] = intrinsic(_call_density)


# From here on, every vector is padded with zeros to a multiple of four.


@step
def padded(size: int) -> int:
    return (size + 3) // 4 * 4


@step
def copy_exactly(source: Array, target: Array, size: int) -> None:
    """Between a padded vector and a plain one."""
    for i in range(size):
        target[i] = source[i]


@step
def dot(left: Array, right: Array) -> float:
    total = zeros()
    for i in range(0, len(left), 4):
        total = total + four(left, i) * four(right, i)
    return across(total)


@step
def copy(source: Array, target: Array) -> None:
    for i in range(0, target.size, 4):
        put(target, i, four(source, i))


@step
def add_multiple(target: Array, factor: float, source: Array) -> None:
    for i in range(0, len(target), 4):
        put(target, i, four(target, i) + factor * four(source, i))


@step
def _combination(rows: Array, weights: Array, place: int) -> Any:
    """Four elements of the weighted sum of the rows. Two running sums halve the wait for each other."""
    even = odd = zeros()
    for k in range(0, len(rows), 2):
        even = even + weights[k] * four(rows[k], place)
        odd = odd + weights[k + 1] * four(rows[k + 1], place)
    return even + odd


@step
def _bend(metric: PackedMetric, vector: Array) -> None:
    # The rows are orthogonal, so each correction leaves the others' products as they were.
    _, rows, stretch = metric
    for k in range(len(stretch)):
        add_multiple(vector, stretch[k] * dot(rows[k], vector), rows[k])


@step
def move(metric: PackedMetric, start: Array, length: float, direction: Array, end: Array) -> None:
    """end = start + length * A direction."""
    scale, rows, stretch = metric
    if len(rows) > len(stretch):
        for i in range(0, len(end), 4):
            put(end, i, four(start, i) + length * _combination(rows[: len(end)], direction, i))
        return
    if len(stretch):
        copy(direction, end)
        _bend(metric, end)
        direction = end
    for i in range(0, len(end), 4):
        put(end, i, four(start, i) + length * four(scale, i) * four(direction, i))


@step
def evaluate(target: Target, metric: PackedMetric, point: Array, slope: Array, outputs: Array) -> float:
    """The log density at the point, with A' times its gradient left in `slope`. `outputs` is zeros, and one longer."""
    call_density(target, point, outputs)
    log_density: float = outputs[target[3]]
    outputs[target[3]] = 0.0
    scale, rows, stretch = metric
    if len(rows) > len(stretch):
        for i in range(0, len(slope), 4):
            put(slope, i, _combination(rows[len(slope) :], outputs, i))
    else:
        for i in range(0, len(slope), 4):
            put(slope, i, four(scale, i) * four(outputs, i))
        _bend(metric, slope)
    return log_density
