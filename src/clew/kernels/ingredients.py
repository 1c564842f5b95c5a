"""All that Numba reads when it compiles a kernel, as text for the key of the cache.

It is taken from the live objects, so it is true even of a file that was edited after its import. It holds no path,
line number or address, so two installations of the same source share their kernels.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic

_LIBRARIES = {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}


def describe(item: Any) -> str:
    """Describe a kernel or a signature, with every helper, constant and named tuple that it reaches."""
    return "\n".join(_lines(item, {}))


def _lines(item: Any, met: dict[int, int]) -> Iterator[str]:
    if isinstance(item, FunctionType | type):
        if id(item) in met:
            yield f"as {met[id(item)]}"
            return
        met[id(item)] = len(met)
    label, parts = _contents(item)
    yield f"{label} of {len(parts)}"
    for part in parts:
        yield from _lines(part, met)


def _contents(item: Any) -> tuple[str, list[Any]]:
    """Return what is to be said of `item` itself, and the items that it leads to."""
    match item:
        case Dispatcher():
            return f"compiled {sorted(item.targetoptions.items())}", [item.py_func]
        case _Intrinsic():  # Its module may also teach Numba types and operators, which no name leads to.
            return Path(item._defn.__code__.co_filename).read_text("utf-8"), [item._defn]
        case FunctionType() if not _is_ours(item.__module__):
            return f"{item.__module__}.{item.__qualname__}", []
        case FunctionType():
            cells = [cell.cell_contents for cell in item.__closure__ or ()]
            named = _named(item.__globals__, _names(item.__code__))
            return f"{item.__module__}.{item.__qualname__}", [item.__code__, item.__defaults__, cells, named]
        case CodeType():
            return f"{item.co_code.hex()} {item.co_argcount} {item.co_names}", list(item.co_consts)
        case type():
            own = vars(item).values() if _is_ours(item.__module__) else ()
            methods = [each for each in own if isinstance(each, FunctionType) and _is_ours(each.__module__)]
            return f"{item.__module__}.{item.__qualname__} {getattr(item, '_fields', '')}", methods
        case ModuleType():
            return item.__name__, []
        case types.BaseTuple():
            return "tuple type", [getattr(item, "instance_class", None), *item.types]
        case np.ndarray():
            return f"{item.dtype} {item.shape} {item.tobytes().hex()}", []
        case tuple() | list():
            return "sequence", [type(item), *item]
        case frozenset():
            return str(sorted(map(repr, item))), []
    return repr(item), []


def _names(code: CodeType) -> list[str]:
    inner = [name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each)]
    return [*code.co_names, *inner]


def _named(namespace: dict[str, Any], names: list[str]) -> list[Any]:
    """Look up global names, and the attributes of modules among them. The versions of libraries stand for theirs."""
    found = []
    for name in names:
        if name in namespace:
            found.append(value := namespace[name])
            if isinstance(value, ModuleType) and _is_ours(value.__name__):
                found += _named(vars(value), [other for other in names if other != name])
    return found


def _is_ours(module: str | None) -> bool:
    return (module or "builtins").partition(".")[0] not in _LIBRARIES
