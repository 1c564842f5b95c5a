"""Digests of data and of code that are the same in every process. Checkpoints store them, so they never change."""

import dis
import enum
import functools
import hashlib
import os
import site
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from random import Random
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from clew.errors import PACKAGE_FOLDER

_ATOMS = (type(None), bool, float, complex, str, bytes, bytearray, range, Decimal, Fraction)
_SMALL = 1 << 256


def of_data(value: Any) -> str:
    """Digest what `value` holds. Sets are taken in no order, and classes and functions by name.

    >>> of_data({"a", "b"}) == of_data({"b", "a"}) != of_data(("a", "b"))
    True
    """
    return _digest(value, with_code=False)


def of_code(value: Any) -> str:
    """As `of_data`, but the user's classes and functions count by their code and all the globals that it reads."""
    return _digest(value, with_code=True)


@functools.cache
def is_users_file(file: str) -> bool:
    """Say whether a source file is the user's own: not part of Python, of Clew or of an installed package."""
    if file.startswith("<"):
        return not file.startswith("<frozen")
    paths = sysconfig.get_paths()
    folders = [paths["stdlib"], paths["purelib"], paths["scripts"], *site.getsitepackages(), site.getusersitepackages()]
    return not file.startswith((PACKAGE_FOLDER, *(os.path.join(folder, "") for folder in folders)))


def _digest(value: Any, with_code: bool) -> str:
    digest, stack = hashlib.blake2b(digest_size=16), [value]
    # Each object that could hold itself is opened once. Keeping it keeps its id from being reused.
    opened: dict[int, tuple[int, Any]] = {}
    while stack:
        item = stack.pop()
        parts: list[Any] = []
        if type(item) is int:
            text = hex(item)
        elif type(item) in _ATOMS:
            text = repr(item)
        elif id(item) in opened:
            text = f"again {opened[id(item)][0]}"
        else:
            if not isinstance(item, tuple | frozenset):
                opened[id(item)] = len(opened), item
            text, parts = _open(item, with_code)
        digest.update(f"{len(text)}:{text}:{len(parts)};".encode(errors="backslashreplace"))
        stack += reversed(parts)
    return digest.hexdigest()


def _open(item: Any, with_code: bool) -> tuple[str, list[Any]]:
    """Return a description of `item`, and the things inside it."""
    kind = type(item)
    if isinstance(item, type | FunctionType | BuiltinFunctionType | ModuleType | CodeType):
        return getattr(item, "__name__", "code"), _code_parts(item) if with_code else []
    own_class = [kind] if with_code and _is_users(kind) else []
    if isinstance(item, tuple | list | deque):
        if all(type(each) is int and -_SMALL < each < _SMALL for each in item):
            return f"{kind.__name__}{list(item)}", own_class
        return kind.__name__, [*own_class, *item]
    if isinstance(item, Set):
        return "set", sorted(_digest(each, with_code) for each in item)
    if isinstance(item, Mapping) and item is not os.environ:
        return "mapping", [*own_class, *(part for pair in item.items() for part in pair)]
    if isinstance(item, enum.Enum):
        return kind.__name__, [item.name, item.value]
    if hasattr(kind, "tolist"):  # NumPy, pandas and `array`
        return "array", [str(getattr(item, "dtype", "")), item.tolist()]
    return kind.__name__, [*own_class, *_contents(item)]


def _contents(item: Any) -> list[Any]:
    if isinstance(item, MethodType):
        return [item.__func__, item.__self__]
    if isinstance(item, property):
        return [item.fget]
    if isinstance(item, functools.partial):
        return [item.func, item.args, item.keywords]
    if isinstance(item, functools.cached_property):
        return [item.func]
    if hasattr(item, "__wrapped__"):  # static and class methods, and `functools.cache`
        return [item.__wrapped__]
    if isinstance(item, Random) or hasattr(type(item), "bit_generator"):
        return [item.getstate() if isinstance(item, Random) else item.bit_generator.state]
    if isinstance(item, int | float | str | os.PathLike) or type(item).__module__ == "datetime":
        return [str(item)]
    kind = type(item)
    if kind.__module__.partition(".")[0] in sys.stdlib_module_names - {"types", "argparse", "__main__"}:
        return []  # Locks, files, loggers and the like hold nothing that belongs to a problem.
    slots = [name for base in kind.__mro__ for name in _names(vars(base).get("__slots__", ()))]
    fields = {name: getattr(item, name) for name in slots if hasattr(item, name)} | getattr(item, "__dict__", {})
    return [
        (name, fields[name])
        for name in sorted(fields)
        if not name.startswith("__") and not isinstance(getattr(kind, name, None), functools.cached_property)
    ]


def _names(slots: Iterable[str]) -> Iterable[str]:
    return [slots] if isinstance(slots, str) else slots


def _code_parts(item: Any) -> list[Any]:
    if isinstance(item, CodeType):
        # Only the constants that instructions load: a docstring is no part of what the code does.
        return [
            (step.opname, step.argval if step.opcode in dis.hasconst or step.opcode in dis.hasname else step.arg)
            for step in dis.get_instructions(item)
        ]
    if isinstance(item, type) and _is_users(item):
        members = sorted(vars(item).items())
        return [*item.__bases__, *(member for member in members if _is_written_by_user(*member))]
    if isinstance(item, FunctionType) and is_users_file(item.__code__.co_filename):
        return [item.__code__, item.__defaults__, item.__kwdefaults__, *_closure(item), *_globals_read(item)]
    return [item.__wrapped__] if isinstance(item, FunctionType) and hasattr(item, "__wrapped__") else []


def _is_users(item: type | ModuleType) -> bool:
    module = item if isinstance(item, ModuleType) else sys.modules.get(item.__module__)
    file = getattr(module, "__file__", None)
    return is_users_file(file) if file else module is None or module.__name__ == "__main__"


def _is_written_by_user(name: str, member: Any) -> bool:
    if name.startswith("__"):  # `dataclass` and `NamedTuple` write methods too, in a file with no name.
        return isinstance(member, FunctionType) and member.__code__.co_filename != "<string>"
    return name != "_abc_impl"


def _closure(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            yield "empty"


def _globals_read(function: FunctionType) -> Iterator[Any]:
    codes = [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    steps = [step for code in codes for step in dis.get_instructions(code)]
    attributes = sorted({step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")})
    for name in sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"} & function.__globals__.keys()):
        yield (value := function.__globals__[name])
        if isinstance(value, ModuleType) and _is_users(value):
            yield [vars(value)[attribute] for attribute in attributes if attribute in vars(value)]
