"""The expanding core as a kernel: the same source, with its products taken to 128 bits."""

from numba.extending import overload, register_jitable

from clew.jit.kernel import kernel
from clew.jit.wide import product_is_less
from clew.problems.knapsack import core

overload(core.product_is_less, jit_options={"_nrt": False, "forceinline": True}, strict=False)(
    lambda a, b, c, d: lambda a, b, c, d: product_is_less(a, b, c, d)
)
for function in (core.begin_stage, core.merge, core.complete, core.pair, core.last_within, core.record):
    register_jitable(_nrt=False, no_cfunc_wrapper=True)(function)

compiled_expand = kernel(core.expand)
