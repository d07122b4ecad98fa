"""A row of numbers as one value in compiled code, which the processor keeps in its registers.

Numba's own arrays live in memory, so a sum of rows would be stored and read back after each term.

A *table* is a two-dimensional field of a record. Its width is then part of its type, and so known
when compiling. Vectors have ``+`` and ``*``, and ``*`` takes a number on the right too.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils

from .._compiling import inlined

Vector: TypeAlias = Any
Table: TypeAlias = Any

# Numba's tools for extending it have no type hints.
_extending: Any = extending
_cgutils: Any = cgutils
_Type: Any = types.Type
_Model: Any = _extending.models.PrimitiveModel
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _extending.intrinsic

_ANY_ORDER = ("reassoc", "contract", "nsz")  # The ways in which a sum may be rearranged.


class _VectorType(_Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        self.in_llvm = ir.VectorType(ir.FloatType(), width)
        super().__init__(name=f"Vector{width}")


@_extending.register_model(_VectorType)
class _VectorModel(_Model):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, kind.in_llvm)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Return a pointer to a row, given a table and an index as the first two *values*."""
    table, index = signature.args[:2]
    start = context.make_array(table)(context, builder, values[0]).data
    number = context.cast(builder, values[1], index, types.intp)
    first = builder.gep(start, [builder.mul(number, number.type(table.shape[1]))])
    return builder.bitcast(first, _VectorType(table.shape[1]).in_llvm.as_pointer())


@_intrinsic
def row(_: Any, table: Any, index: Any) -> Any:
    """Return a row of a table."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _VectorType(table.shape[1])(table, index), build


@_intrinsic
def put(_: Any, table: Any, index: Any, vector: Any) -> Any:
    """Replace a row of a table."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.none(table, index, vector), build


@_intrinsic
def zeros(_: Any, table: Any) -> Any:
    """Return a vector of zeros that is as wide as a table."""
    kind = _VectorType(table.shape[1])
    return kind(table), lambda *_: kind.in_llvm(None)


@_intrinsic
def where_positive(_: Any, test: Any, vector: Any) -> Any:
    """Return *vector* with a zero wherever *test* is not above zero."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        nothing = vector.in_llvm(None)
        return builder.select(builder.fcmp_ordered(">", values[0], nothing), values[1], nothing)

    return vector(test, vector), build


@_intrinsic
def total(_: Any, vector: Any) -> Any:
    """Add up the numbers in a vector."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        number, name = ir.FloatType(), f"llvm.vector.reduce.fadd.v{vector.width}f32"
        kind = ir.FunctionType(number, [number, vector.in_llvm])
        add_up = _cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add_up, [number(0), values[0]], fastmath=_ANY_ORDER)

    return types.float32(vector), build


def _define(operations: list[Callable[..., Any]], instruction: str) -> None:
    """Give vectors an operator, which takes a vector or a number on its right."""

    @_intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            first, second = values
            if right != left:
                second = _repeat(builder, context.cast(builder, second, right, types.float32), left)
            return getattr(builder, instruction)(first, second, flags=("contract",))

        return left(left, right), build

    def choose(left: Any, right: Any) -> Any:
        def call(left: Any, right: Any) -> Any:
            return apply(left, right)

        return call if isinstance(left, _VectorType) else None

    for operation in operations:
        _extending.overload(operation, jit_options={"forceinline": True})(choose)


def _repeat(builder: Any, number: Any, kind: _VectorType) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(kind.in_llvm(None), number, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, kind.width)(None))


_define([operator.add, operator.iadd], "fadd")
_define([operator.mul], "fmul")


@inlined
def relu(vector: Vector) -> Vector:
    """Set the negative numbers to zero."""
    return where_positive(vector, vector)


@inlined
def product(table: Table, index: int, matrix: Table) -> Vector:
    """Multiply a row of *table* by *matrix*. The row's width must divide by four."""
    # Four sums, so that no addition has to wait for the one before it.
    a = b = c = d = zeros(matrix)
    at = np.uint64(index)
    for quarter in range(len(matrix) // 4):
        unit = 4 * quarter
        a += row(matrix, unit) * table[at, unit]
        b += row(matrix, unit + 1) * table[at, unit + 1]
        c += row(matrix, unit + 2) * table[at, unit + 2]
        d += row(matrix, unit + 3) * table[at, unit + 3]
    return (a + b) + (c + d)
