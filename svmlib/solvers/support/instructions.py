"""The two steps that Numba's compilation cannot express, written for LLVM.

They name no processor: LLVM chooses the instructions for the one at hand.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

PANEL_BYTES = (
    256  # a sum of this size fits in a modern core's vector registers
)


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading ``array[index]`` into the cache, without waiting."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        address = builder.bitcast(builder.gep(data, [args[1]]), pointer)
        builder.call(hint, [address, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.void(array, index), generate


def _add_lines(
    typing: Any,
    panel: Any,
    lines: Any,
    weights: Any,
    start: Any,
    end: Any,
    out: Any,
    at: Any,
) -> Any:
    """Write ``weights[start:end] @ panel[lines[start:end]]`` at a flat index.

    A line has `PANEL_BYTES`. A compiled loop would keep the sum in memory,
    not in registers.
    """
    signature = types.void(panel, lines, weights, start, end, out, at)
    lanes = 8 * PANEL_BYTES // panel.dtype.bitwidth

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        def address(argument: int, index: Any) -> Any:
            kind, value = signature.args[argument], args[argument]
            data = context.make_array(kind)(context, builder, value).data
            return builder.gep(data, [index])

        vector = ir.VectorType(context.get_data_type(panel.dtype), lanes)
        first = ir.VectorType(ir.IntType(32), lanes)(None)
        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, args[4], args[3]) as loop:
            k = loop.index
            line = builder.zext(builder.load(address(1, k)), k.type)
            source = address(0, builder.mul(line, k.type(lanes)))
            source = builder.bitcast(source, vector.as_pointer())
            weight = builder.load(address(2, k))
            weight = builder.insert_element(vector(None), weight, k.type(0))
            weight = builder.shuffle_vector(weight, weight, first)
            term = builder.fmul(weight, builder.load(source, align=1))
            builder.store(builder.fadd(builder.load(total), term), total)
        target = builder.bitcast(address(5, args[6]), vector.as_pointer())
        builder.store(builder.load(total), target, align=1)
        return context.get_dummy_value()

    return signature, generate


prefetch: Any = intrinsic(_prefetch)
add_lines: Any = intrinsic(_add_lines)
