"""Four doubles as one value in numba. The compiler's own vector loops only pay off for far longer arrays than a
typical model's, so the samplers pad their vectors with zeros and say what they mean.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from workbench.expressions.operations import Array

_VECTOR = ir.VectorType(ir.DoubleType(), 4)
_LANES = [ir.Constant(ir.IntType(32), lane) for lane in range(4)]


class _FourType(types.Type):  # type: ignore[misc]
    pass


_FOUR = _FourType("Four")
register_model(_FourType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, _LANES[0])
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), 4), None))


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    def result(left: Any, right: Any) -> Any:
        return _FOUR if right == _FOUR and left in (_FOUR, types.float64) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(_spread(builder, arguments[0]), arguments[1], flags=("contract",))

    type_callable(operation)(lambda context: result)
    for left in (_FOUR, types.float64):
        lower_builtin(operation, left, _FOUR)(generate)


for _operation, _instruction in ((operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul")):
    _define(_operation, _instruction)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(start, [arguments[1]]), _VECTOR.as_pointer())


def _four(typing_context: Any, array: Any, place: Any) -> Any:
    return _FOUR(array, types.intp), lambda *call: call[1].load(_address(*call), align=8)


def _put(typing_context: Any, array: Any, place: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.void(array, types.intp, _FOUR), generate


def _zeros(typing_context: Any) -> Any:
    return _FOUR(), lambda *_: ir.Constant(_VECTOR, None)


def _across(typing_context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second, third, fourth = (builder.extract_element(arguments[0], lane) for lane in _LANES)
        return builder.fadd(builder.fadd(first, third), builder.fadd(second, fourth))

    return types.float64(_FOUR), generate


# The four doubles from a place in a contiguous array, which the caller must know to be there.
four: Callable[[Array, int], Any] = intrinsic(_four)
put: Callable[[Array, int, Any], None] = intrinsic(_put)
zeros: Callable[[], Any] = intrinsic(_zeros)
across: Callable[[Any], float] = intrinsic(_across)
