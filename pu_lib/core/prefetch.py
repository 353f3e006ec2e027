"""Software prefetching, for the kernels that access memory in random order."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy import uint64
from numpy.typing import NDArray

from pu_lib.core.compilation import compile_inline, intrinsic

_INT32 = ir.IntType(32)
_LOOKAHEAD = uint64(32)  # loop iterations, enough to hide the latency of a cache miss


@intrinsic
def prefetch_address(_: Any, array: Any, offset: Any) -> Any:
    """Prefetch the element at flat index ``offset`` of ``array``; out-of-range offsets are safe."""

    def generate_ir(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        pointer = builder.gep(data, [context.cast(builder, args[1], offset, types.intp)])
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        prefetch = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(
            prefetch,
            [builder.bitcast(pointer, function_type.args[0]), _INT32(0), _INT32(3), _INT32(1)],
        )

    return types.void(array, offset), generate_ir


@compile_inline
def peek_index(indices: NDArray, k: int) -> int:
    """Return the item of ``indices`` that a loop at ``k`` will read soon, or else the last one."""
    later, last = uint64(k) + _LOOKAHEAD, uint64(len(indices) - 1)
    return int(indices[later if later < last else last])
