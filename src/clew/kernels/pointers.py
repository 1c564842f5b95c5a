"""Named tuples of arrays as bare pointers. Only compiled code can call this.

Numba passes an array as seven words, and tests each signed index for being negative. A kernel whose helpers hand
dozens of arrays to one another both compiles and runs much faster on pointers.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _bare(typer: Any, arrays: Any) -> Any:
    """Return the same named tuple, with a pointer for each flat array. Pointers have no length and no slices."""
    if not all(isinstance(each, types.Array) and each.ndim == 1 and each.layout == "C" for each in arrays):
        return None
    pointers = types.BaseTuple.from_types([types.CPointer(each.dtype) for each in arrays], arrays.instance_class)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fields = [builder.extract_value(arguments[0], index) for index in range(len(arrays))]
        data = [
            context.make_array(kind)(context, builder, field).data for kind, field in zip(arrays, fields, strict=True)
        ]
        return context.make_tuple(builder, pointers, data)

    return pointers(arrays), emit


bare = intrinsic(_bare)
