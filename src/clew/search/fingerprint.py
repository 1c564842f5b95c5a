"""Digests of data and of code that are the same in every process. Checkpoints store them, so they never change."""

import copyreg
import dis
import enum
import functools
import hashlib
import inspect
import os
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Set, ValuesView
from decimal import Decimal
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any, NamedTuple

from clew.search.builtin import Builtin
from clew.search.usercode import MACHINERY, UserCode, package_of

_ATOMS = frozenset({type(None), bool, float, complex, str, bytes, bytearray, range, Decimal, Fraction})
_CONTAINERS = frozenset({tuple, list, deque, set, frozenset, dict})
_SMALL = 1 << 256
# A brief digest ends after this many items, and knows a larger container only by its size.
_BRIEF = 500


class _Scope(NamedTuple):
    code: UserCode | None = None
    brief: bool = False


def of_data(value: Any) -> str:
    """Digest what `value` holds. Sets are taken in no order, and classes and functions by name.

    >>> of_data({"a", "b"}) == of_data({"b", "a"}) != of_data(("a", "b"))
    True
    """
    return _digest(value, _Scope())


def of_code(problem: object) -> str:
    """As `of_data`, but the user's classes and functions count by their code and all the globals that it reads."""
    return _digest(problem, _Scope(UserCode(problem, may_import=True)))


def _digest(value: Any, scope: _Scope) -> str:
    digest, stack, items = hashlib.blake2b(digest_size=16), [value], 0
    # Each object that could hold itself is opened once. Keeping it keeps its id from being reused.
    opened: dict[int, tuple[int, Any]] = {}
    while stack and not (scope.brief and items == _BRIEF):
        item, items = stack.pop(), items + 1
        parts: list[Any] = []
        if type(item) is int:
            text = hex(item)
        elif scope.brief and (size := _size(item)) > _BRIEF and not isinstance(item, str):
            text = f"{size} items"
        elif type(item) in _ATOMS:
            text = repr(item)
        elif id(item) in opened:
            text = f"again {opened[id(item)][0]}"
        else:
            if not isinstance(item, tuple | frozenset):
                opened[id(item)] = len(opened), item
            text, parts = _open(item, scope)
        digest.update(f"{len(text)}:{text}:{len(parts)};".encode(errors="backslashreplace"))
        stack += reversed(parts)
    return digest.hexdigest()


def _size(item: Any) -> int:
    if isinstance(item, tuple | list | deque | set | frozenset | dict | bytes | bytearray):
        return len(item)
    return item.size if hasattr(type(item), "ndim") and type(getattr(item, "size", None)) is int else 0


def _open(item: Any, scope: _Scope) -> tuple[str, list[Any]]:
    """Return a description of `item`, and the things inside it."""
    kind = type(item)
    if isinstance(item, type | FunctionType | ModuleType):
        return item.__name__, scope.code.parts(item) if scope.code else []
    if isinstance(item, BuiltinFunctionType | MethodWrapperType):
        return item.__name__, [item.__self__]
    own = [kind] if kind not in _CONTAINERS and scope.code and scope.code.owns(kind) else []
    if isinstance(item, Builtin) and not scope.brief:
        return kind.__name__, [*own, item._identity(), *_added_fields(item)]
    if isinstance(item, enum.Enum):
        return kind.__name__, [*own, item.name, item.value]
    if contents := _container(item, scope):
        return contents[0], [*own, *contents[1], *([] if kind in _CONTAINERS else _fields(item))]
    if hasattr(kind, "tolist"):  # NumPy, pandas and `array`
        return "array", [*own, *_array(item)]
    return kind.__name__, [*own, *_contents(item)]


def _container(item: Any, scope: _Scope) -> tuple[str, list[Any]] | None:
    name = type(item).__name__
    if isinstance(item, tuple | list | deque | ValuesView):
        return (f"{name}{list(item)}", []) if all(map(_is_simple, item)) else (name, list(item))
    if isinstance(item, Set):
        if all(map(_is_simple, item)):
            return f"set{sorted(map(repr, item))}", []
        if all(map(_is_plain, item)):
            return "set", sorted(map(of_data, item))
        # Objects may lead back to this set, so they are put in order by a digest that does not enter such sets.
        return f"set of {len(item)}", [] if scope.brief else sorted(item, key=_sketch)
    if isinstance(item, Mapping) and item is not os.environ:
        default = [item.default_factory] if isinstance(item, defaultdict) else []
        return "mapping", [*default, *(part for pair in item.items() for part in pair)]
    return None


def _is_simple(item: Any) -> bool:
    return -_SMALL < item < _SMALL if type(item) is int else type(item) in _ATOMS


def _is_plain(item: Any) -> bool:
    return all(map(_is_plain, item)) if type(item) in (tuple, frozenset) else type(item) is int or type(item) in _ATOMS


def _sketch(item: Any) -> str:
    return _digest(item, _Scope(brief=True))


def _array(item: Any) -> list[Any]:
    dtype = getattr(item, "dtype", "")
    if type(item).__name__ == "ndarray" and getattr(dtype, "char", "O") in "?bBhHiIlLqQefd":
        return [str(dtype), item.shape, hashlib.blake2b(item.tobytes()).digest()]
    return [str(dtype), item.tolist(), *([item.index] if hasattr(item, "iloc") else [])]


def _contents(item: Any) -> list[Any]:
    kind = type(item)
    if isinstance(item, MethodType):
        return [item.__func__, item.__self__]
    if isinstance(item, property):
        return [item.fget]
    if isinstance(item, functools.cached_property):
        return [item.func]
    if "__wrapped__" in getattr(item, "__dict__", ()) or isinstance(item, staticmethod | classmethod):
        return [item.__wrapped__]  # `functools.cache` and the like
    if package_of(kind.__module__) in MACHINERY:
        return []
    if isinstance(item, int | float | str | os.PathLike):
        return [str(item), *([] if isinstance(item, os.PathLike) else _fields(item))]
    return _pickled(item) or _fields(item)


def _pickled(item: Any) -> list[Any]:
    """Return what a pickle would keep of an object that has its own way, as those do that are written in C."""
    kind = type(item)
    reduce: Any = copyreg.dispatch_table.get(kind)
    own_way = any(getattr(kind, name) is not getattr(object, name) for name in ("__reduce__", "__reduce_ex__"))
    if not reduce and not own_way and not hasattr(kind, "iloc"):
        return []
    try:
        recipe = reduce(item) if reduce else item.__reduce_ex__(4)
    except Exception:
        return []
    return [recipe] if isinstance(recipe, str) else [*recipe[1:3], *(list(each or ()) for each in recipe[3:5])]


def _fields(item: Any) -> list[Any]:
    kind = type(item)
    slots = [name for base in kind.__mro__ for name in _names(vars(base).get("__slots__", ()))]
    fields = {name: getattr(item, name) for name in slots if hasattr(item, name)} | getattr(item, "__dict__", {})
    return [
        (name, fields[name])
        for name in sorted(fields)
        if not name.startswith("__") and not isinstance(getattr(kind, name, None), functools.cached_property)
    ]


def _added_fields(problem: Builtin[Any, Any]) -> list[Any]:
    """Return a built-in's fields but for Clew's own workings, which may differ in another release."""
    kinds = [kind for kind in type(problem).__mro__ if package_of(kind.__module__) == "clew"]
    constructors = [vars(kind)["__init__"] for kind in kinds if "__init__" in vars(kind)]
    steps = (step for constructor in constructors for step in dis.get_instructions(constructor))
    own = {step.argval for step in steps if step.opname == "STORE_ATTR"}.union(*map(inspect.get_annotations, kinds))
    return [
        (name, value)
        for name, value in _fields(problem)
        if name not in own or (not name.startswith("_") and _is_simple(value))
    ]


def _names(slots: Iterable[str]) -> Iterable[str]:
    return [slots] if isinstance(slots, str) else slots
