"""Compiled functions of a graph. Settings and data are supplied when one is called, not compiled in."""

import ctypes
import sys
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import llvmlite.binding as llvm
import numpy as np

from workbench.expressions import graph
from workbench.expressions.compiler.emit import write_code
from workbench.expressions.compiler.lower import lower
from workbench.expressions.compiler.memory import BLOCK, padded
from workbench.expressions.compiler.schedule import row_operands
from workbench.expressions.evaluate import Values, evaluate_all
from workbench.expressions.graph import Node
from workbench.expressions.operations import ELEMENTWISE, Array

_EvaluateMany = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4, *[ctypes.c_int64] * 3)


@dataclass(frozen=True)
class Processor:
    name: str
    features: str


@cache
def this_processor() -> Processor:
    return Processor(llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


class _MachineCode:
    """Loaded code. It is freed with this object, so whoever calls it must hold on to it."""

    def __init__(self, text: str, processor: Processor) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        if sys.platform == "win32":
            # There a stack grows one page at a time, so a large model's code first walks down it with this function.
            llvm.add_symbol("__chkstk", ctypes.cast(ctypes.windll.ntdll["__chkstk"], ctypes.c_void_p).value)
        target = llvm.Target.from_triple(llvm.get_process_triple())
        machine = target.create_target_machine(cpu=processor.name, features=processor.features, opt=1, jit=True)
        # A context of its own lets the module's constants be freed with it.
        context = llvm.create_context()
        module = llvm.parse_assembly(text, context)
        module.verify()
        engine = llvm.create_mcjit_compiler(module, machine)
        # Left to the cycle collector, the context could go before the engine, which would free the module twice.
        # At exit nothing is freed, because a background thread may still be running the code.
        weakref.finalize(self, _free, engine, context).atexit = False
        engine.finalize_object()
        self.address: int = engine.get_function_address("evaluate")
        self.evaluate_many = _EvaluateMany(engine.get_function_address("evaluate_many"))


def _free(engine: llvm.ExecutionEngine, context: llvm.ContextRef) -> None:
    engine.close()
    context.close()


_load = lru_cache(maxsize=48)(_MachineCode)


@cache
def _special_function(name: str) -> int:
    """The address of SciPy's double-precision version of a special function."""
    from scipy.special import cython_special

    read_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
    read_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    for prefix in ("", "__pyx_fuse_0", "__pyx_fuse_1"):
        capsule = cython_special.__pyx_capi__.get(prefix + name)
        if capsule is not None and read_name(capsule).startswith(b"double (double"):
            return int(read_pointer(capsule, read_name(capsule)))
    raise LookupError(f"SciPy exports no double-precision {name}")


def aligned_zeros(count: int) -> Array:
    """Zeros that start on a cache line, and share none with another thread's memory."""
    room = np.zeros(count + 2 * BLOCK)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + count]


def _laid_out_positions(values: Array) -> Array:
    positions = np.zeros(padded(len(values)), dtype=np.int32)
    positions[: len(values)] = values
    return positions


def _laid_out(values: Array) -> Array:
    rows = padded(len(values))
    # Padding repeats the last row: ordinary numbers are never slow, as NaN and denormals can be.
    values = np.concatenate([values, np.repeat(values[-1:], rows - len(values), axis=0)])
    if values.ndim == 2:
        values = values.reshape(-1, BLOCK, values.shape[1]).transpose(0, 2, 1)
    array = aligned_zeros(values.size)
    array.reshape(values.shape)[:] = values
    return array


class Program:
    """Machine code that maps the variables, end to end in one array, to the outputs, end to end in another."""

    def __init__(self, variables: Sequence[Node], outputs: Sequence[Node], processor: Processor | None = None) -> None:
        self.input_size = sum(map(graph.size, variables))
        self.output_size = sum(map(graph.size, outputs))
        lowered = lower(outputs)
        _check_bounds(lowered)
        code = write_code(variables, lowered)
        self.work = code.work
        self.workspace_size = code.workspace_size
        self.machine_code = _load(code.text, processor or this_processor())

        self._table = np.zeros(len(code.slots) + 1, dtype=np.int64)
        self._arrays: list[Array] = []
        self._from_settings: dict[int, Node] = {}
        for number, slot in enumerate(code.slots):
            if slot[0] == "whole":
                self._table[number] = slot[1]
            elif slot[0] == "function":
                self._table[number] = _special_function(slot[1])
            elif slot[0] == "positions":
                self._arrays.append(_laid_out_positions(slot[1].value))
                self._table[number] = self._arrays[-1].ctypes.data
            elif slot[1].known:
                _enter(self._table, number, slot[1], slot[1].value, self._arrays)
            else:
                self._from_settings[number] = slot[1]

    def bind(self, settings: Values) -> Function:
        table, arrays = self._table.copy(), list(self._arrays)
        values = evaluate_all(self._from_settings.values(), settings)
        for (number, node), value in zip(self._from_settings.items(), values, strict=True):
            _enter(table, number, node, value, arrays)
        return Function(self, table, arrays)


def _enter(table: Array, number: int, node: Node, value: Array, keep: list[Array]) -> None:
    if node.length is None:
        table.view(float)[number] = value
    else:
        keep.append(_laid_out(value if node.operation == "matrix" else np.broadcast_to(value, node.length)))
        table[number] = keep[-1].ctypes.data


def _check_bounds(outputs: Sequence[Node]) -> None:
    """Generated code checks nothing, so every position that it will follow is checked here."""
    for node in graph.walk(outputs, lambda node: node.varies):
        lengths = {operand.length for operand in row_operands(node)}
        if node.operation in ELEMENTWISE or node.operation == "broadcast":
            lengths.add(node.length)
        if node.varies and len(lengths) > 1:
            raise IndexError("vectors of different lengths are combined")
        if node.varies and node.operation in ("gather", "scatter"):
            positions = node.operands[1].value
            limit = graph.size(node if node.operation == "scatter" else node.operands[0])
            if positions.dtype.kind != "i" or ((positions < 0) | (positions >= limit)).any():
                raise IndexError("a position lies outside its vector")


@dataclass(frozen=True)
class Function:
    """A program with its settings. Any number of threads may call it, each with a workspace of its own."""

    program: Program
    table: Array
    arrays: list[Array]

    def new_workspace(self) -> Array:
        return aligned_zeros(self.program.workspace_size)

    def in_place(self) -> tuple[Array, Array, Callable[[], None]]:
        """A point, its outputs, and a quick call that fills those. The caller keeps this object alive."""
        program = self.program
        arrays = np.zeros(program.input_size), np.zeros(program.output_size), self.table, self.new_workspace()
        # Such a pointer holds on to its array.
        pointers = (array.ctypes.data_as(ctypes.c_void_p) for array in arrays)
        sizes = map(ctypes.c_int64, (1, program.input_size, program.output_size))
        return arrays[0], arrays[1], partial(program.machine_code.evaluate_many, *pointers, *sizes)

    def __call__(self, points: Array) -> Array:
        """One row of outputs for each row of points."""
        program = self.program
        points = np.ascontiguousarray(points, dtype=float)
        if points.shape[1:] != (program.input_size,):
            raise ValueError(f"each point must have {program.input_size} coordinates")
        outputs = np.empty((len(points), program.output_size))
        if len(points):
            workspace = self.new_workspace()
            addresses = (array.ctypes.data for array in (points, outputs, self.table, workspace))
            program.machine_code.evaluate_many(*addresses, len(points), program.input_size, program.output_size)
        return outputs
