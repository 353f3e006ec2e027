"""A numba type for SIMD vectors of float32, with one optimization problem per lane.

Kernels are written as if for a single problem. Their ``width`` argument is a tuple of ``None``
whose length is the lane count, which encodes the count in the type at no runtime cost. LLVM lowers
the vector operations for the host CPU.

numba's cache does not track this file: after editing it, touch the modules that import it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from pu_lib.core.compilation import intrinsic

INT32 = ir.IntType(32)
_FMA_FLAGS = ("contract",)  # Allow fused multiply-add instructions.


class Lanes(types.Type):
    """The numba type that corresponds to LLVM's ``<count x float>``."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.vector_type = ir.VectorType(ir.FloatType(), count)
        super().__init__(f"Lanes({count})")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector_type)


def _broadcast_to_vector(
    context: Any, builder: Any, value: Any, value_type: Any, lanes: Lanes
) -> Any:
    if isinstance(value_type, Lanes):
        return value
    scalar = context.cast(builder, value, value_type, types.float32)
    first = builder.insert_element(lanes.vector_type(ir.Undefined), scalar, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, lanes.count)(None))


def _get_row_pointer(context: Any, builder: Any, signature: Any, args: Any, lanes: Lanes) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    pointer = builder.gep(array.data, [builder.mul(row, row.type(lanes.count))])
    return builder.bitcast(pointer, lanes.vector_type.as_pointer())


def _is_float32_matrix(array: Any) -> bool:
    return array.dtype == types.float32 and array.ndim == 2 and array.layout == "C"


@intrinsic
def broadcast_scalar(_: Any, scalar: Any, width: Any) -> Any:
    """Return a vector with ``scalar`` in each of ``len(width)`` lanes."""
    lanes = Lanes(width.count)

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _broadcast_to_vector(context, builder, args[0], scalar, lanes)

    return lanes(scalar, width), generate_ir


@intrinsic
def load_row(_: Any, array: Any, row: Any, width: Any) -> Any:
    """Load ``array[row]`` as a vector, without a bounds check."""
    lanes = Lanes(width.count)

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _get_row_pointer(context, builder, signature, args, lanes)
        return builder.load(pointer, align=4, typ=lanes.vector_type)

    return (lanes(array, row, width), generate_ir) if _is_float32_matrix(array) else None


@intrinsic
def store_row(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Assign ``array[row] = lanes``, without a bounds check."""

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _get_row_pointer(context, builder, signature, args, lanes), align=4)

    return (types.void(array, row, lanes), generate_ir) if _is_float32_matrix(array) else None


@intrinsic
def add_to_row(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Compute ``array[row] += lanes``, without a bounds check."""

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _get_row_pointer(context, builder, signature, args, lanes)
        current = builder.load(pointer, align=4, typ=lanes.vector_type)
        builder.store(builder.fadd(current, args[2], flags=_FMA_FLAGS), pointer, align=4)

    return (types.void(array, row, lanes), generate_ir) if _is_float32_matrix(array) else None


@intrinsic
def has_nonzero(_: Any, lanes: Any) -> Any:
    """Return whether any element of ``lanes`` is nonzero."""

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.fcmp_ordered("!=", args[0], lanes.vector_type(None))
        bits = builder.bitcast(mask, ir.IntType(lanes.count))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(lanes), generate_ir


@intrinsic
def compute_exp(_: Any, lanes: Any) -> Any:
    """Compute the elementwise exponential of ``lanes``."""

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function_type = ir.FunctionType(lanes.vector_type, [lanes.vector_type])
        name = f"llvm.exp.v{lanes.count}f32"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, function_type, name), args
        )

    return lanes(lanes), generate_ir


def _register_operator(
    functions: list[Any], build_instruction: Callable[[Any, Any, Any], Any]
) -> None:
    """Register ``functions`` as elementwise operators on two vectors, or a vector and a scalar."""

    def infer_result_type(left: Any, right: Any) -> Lanes | None:
        return next(
            (value_type for value_type in (left, right) if isinstance(value_type, Lanes)), None
        )

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = (
            _broadcast_to_vector(context, builder, value, value_type, signature.return_type)
            for value, value_type in zip(args, signature.args, strict=True)
        )
        return build_instruction(builder, left, right)

    for function in functions:
        type_callable(function)(lambda _: infer_result_type)
        for operand_types in [(Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)]:
            lower_builtin(function, *operand_types)(generate_ir)


def select_max(left: Any, right: Any) -> Any:
    """Return the elementwise maximum of ``left`` and ``right``."""
    return np.maximum(left, right)


def select_min(left: Any, right: Any) -> Any:
    """Return the elementwise minimum of ``left`` and ``right``."""
    return np.minimum(left, right)


def is_greater(left: Any, right: Any) -> Any:
    """Return 1.0 in the lanes where ``left > right``, and 0.0 in the others."""
    return np.float32(left > right)


_register_operator(
    [operator.add, operator.iadd], lambda builder, a, b: builder.fadd(a, b, flags=_FMA_FLAGS)
)
_register_operator([operator.sub], lambda builder, a, b: builder.fsub(a, b, flags=_FMA_FLAGS))
_register_operator([operator.mul], lambda builder, a, b: builder.fmul(a, b, flags=_FMA_FLAGS))
_register_operator([operator.truediv], lambda builder, a, b: builder.fdiv(a, b))
_register_operator(
    [select_max], lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)
)
_register_operator(
    [select_min], lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b)
)
_register_operator(
    [is_greater], lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">", a, b), a.type)
)
