"""What each operation means, in NumPy.

The last axis of an array runs along a vector. Leading axes hold many points at once, and a scalar
at many points has a last axis of length 1.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

Array = NDArray[Any]


def _indicator(comparison: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: np.asarray(comparison(left, right), dtype=float)


def _log_rising(start: Any, count: Any) -> Any:
    # Through the beta function, because a difference of log-gammas cancels when the start is large.
    return np.where(count == 0, 0.0, special.gammaln(count) - special.betaln(start, count))


ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "multiply": np.multiply,
    "divide": np.divide,
    "negate": np.negative,
    "reciprocal": lambda value: np.divide(1.0, value),
    "square": np.square,
    "power": np.power,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "exp": np.exp,
    "expm1": np.expm1,
    "log": np.log,
    "log1p": np.log1p,
    "sin": np.sin,
    "cos": np.cos,
    "floor": np.floor,
    "round": np.rint,
    "min": np.minimum,
    "max": np.maximum,
    "less": _indicator(np.less),
    "less_equal": _indicator(np.less_equal),
    "equal": _indicator(np.equal),
    "select": lambda condition, chosen, otherwise: np.where(condition != 0, chosen, otherwise),
    # A product in which a zero weight wins over an infinite value, as in 0 * log(0).
    "weigh": lambda weight, value: np.where(weight == 0, 0.0, np.multiply(weight, value)),
    "sigmoid": special.expit,
    "softplus": lambda value: np.logaddexp(0.0, value),
    "logaddexp": np.logaddexp,
    "lgamma": special.gammaln,
    "digamma": special.digamma,
    "log_rising": _log_rising,
    "log_ndtr": special.log_ndtr,
    "stdtr": special.stdtr,
    "gammainc": special.gammainc,
    "gammaincc": special.gammaincc,
    "betainc": special.betainc,
}
# Compiled code calls SciPy for these.
TAIL_AREAS = ("log_ndtr", "stdtr", "gammainc", "gammaincc", "betainc")


def _along(value: Any, length: int) -> Array:
    return np.broadcast_to(value, (*np.shape(value)[:-1], length))


def _as_scalar(column: Array) -> Any:
    return column[0] if column.ndim == 1 else column


def _stack(layout: tuple[int, tuple[int, ...]], *scalars: Any) -> Array:
    length, positions = layout
    vector = np.zeros((*np.broadcast_shapes(*map(np.shape, scalars))[:-1], length))
    for position, scalar in zip(positions, scalars, strict=True):
        vector[..., position : position + 1] = scalar
    return vector


def _scatter(length: int, values: Any, index: Array) -> Array:
    values = _along(values, len(index))
    if values.ndim == 1:
        return np.bincount(index, values, length).astype(float)
    return np.stack([_scatter(length, point, index) for point in values])


# These take the node's payload first.
STRUCTURAL: dict[str, Callable[..., Any]] = {
    "broadcast": lambda length, value: _along(value, length),
    "sum": lambda length, value: _as_scalar(_along(value, length).sum(axis=-1, keepdims=True)),
    "sum_log1p": lambda _, value: _as_scalar(np.log1p(value).sum(axis=-1, keepdims=True)),
    "element": lambda position, vector: _as_scalar(vector[..., position : position + 1]),
    "stack": _stack,
    "gather": lambda _, vector, index: vector[..., index],
    "scatter": _scatter,
    "matvec": lambda _, matrix, vector: vector @ matrix.T,
    "vecmat": lambda _, matrix, vector: vector @ matrix,
}


def function_for(operation: str, payload: Any) -> Callable[..., Any]:
    """An operation on plain numbers. The caller decides what floating-point warnings mean."""
    return ELEMENTWISE.get(operation) or partial(STRUCTURAL[operation], payload)
