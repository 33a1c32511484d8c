"""The kernels, compiled for the argument types with which they are called. Importing this loads or compiles them."""

from typing import Any

from numba import types

from workbench.inference.engine import mark_compiled
from workbench.inference.kernels.chain import run_chain
from workbench.inference.kernels.climb import climb
from workbench.inference.kernels.mixing import plain_mixing, ranked_mixing

__all__ = ["climb", "plain_mixing", "ranked_mixing", "run_chain"]

_VECTOR, _MATRIX, _WHOLES = types.float64[::1], types.float64[:, ::1], types.int64[::1]
_DENSITY = (types.UniTuple(types.int64, 4), types.Tuple((_VECTOR, _MATRIX, _VECTOR)))
_PLAN = types.Tuple((types.boolean, types.float64, types.float64, types.int64, types.int64))
_RANDOM = types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")


def _prepare(kernel: Any, *arguments: Any) -> None:
    kernel.compile(arguments)
    # Any other types would compile in the middle of a fit, and freeze the window.
    kernel.disable_compile()


_prepare(run_chain, *_DENSITY, _RANDOM, _VECTOR, _PLAN, types.UniTuple(_MATRIX, 3), types.UniTuple(_WHOLES, 2))
_prepare(climb, *_DENSITY, _MATRIX, types.int64, types.float64, _WHOLES)
_prepare(plain_mixing, types.float64[:, :, ::1])
_prepare(ranked_mixing, _VECTOR, _WHOLES, _VECTOR, types.int64)
mark_compiled()
