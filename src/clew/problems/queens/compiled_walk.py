"""The walk as a kernel: the same source, with its three helpers given compiled meanings."""

from numba.extending import overload, register_jitable

from clew.jit.bits import popcount, trailing_zeros
from clew.jit.kernel import kernel
from clew.problems.queens import walk

_INLINED = {"_nrt": False, "forceinline": True}

overload(walk.size_of, jit_options=_INLINED, strict=False)(lambda mask: lambda mask: popcount(mask))
overload(walk.lowest_bit, jit_options=_INLINED, strict=False)(lambda mask: lambda mask: trailing_zeros(mask))
register_jitable(**_INLINED)(walk.narrow)

compiled_descend = kernel(walk.descend)
