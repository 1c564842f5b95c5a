"""The one table of what compiles: which code of `runtime` stands for which of Python's functions and classes.

A class that `implements` one of Python's has that class's methods, and may have these static ones:

    lower(value)     its fields for a Python value, in the order of its annotations; runs in the interpreter
    lift(*fields)    the Python value again, or a container's contents as `codec.contents` has them
    lower_in, lift_from    the same for a set, whose layout depends on its cell
    make(...)        what a call of Python's class does, where that is not `__init__`
    fits(value)      only in a narrow form, such as a character: whether a Python value has that form
    variant(value)   the subclass, if any, for such a value, as for an array's type of item; each is a family
    of(narrow)       only in the general form: the same value in that form

A method of Python's class that is missing here is refused by name.
"""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T", bound=Callable[..., Any])

FUNCTIONS: dict[Any, Callable[..., Any]] = {}
CLASSES: dict[type, Any] = {}
NARROW_CLASSES: dict[type, Any] = {}
# For values that the IR has types for: integers, floats and tuples.
METHODS: dict[type, Any] = {}


def implements(*originals: Any) -> Callable[[T], T]:
    def declare(code: Any) -> Any:
        table: Any = FUNCTIONS
        if isinstance(code, type):
            table, code.__implements__ = NARROW_CLASSES if "fits" in vars(code) else CLASSES, originals[0]  # type: ignore[attr-defined]
        table.update(dict.fromkeys(originals, code))
        return code

    return declare


def extends(original: type) -> Callable[[T], T]:
    """Declare the methods of a class whose values need no class of their own here."""

    def declare(methods: T) -> T:
        METHODS[original] = methods
        return methods

    return declare


class Struct:
    """An immutable value whose annotated fields live in registers. It is made from them, in order."""

    def __init__(self, *values: Any) -> None:
        cls: Any = type(self)
        vars(self).update(zip(fields_of(cls), values, strict=True))


@cache
def fields_of(cls: Any) -> dict[str, Any]:
    return {name: kind for base in reversed(cls.__mro__) for name, kind in getattr(base, "__annotations__", {}).items()}


def is_library(thing: Any) -> bool:
    """Say whether a function or a class is Python's or NumPy's, so that only `runtime` can stand for it."""
    package = str(getattr(thing, "__module__", "builtins")).partition(".")[0]
    return package == "numpy" or (package in sys.stdlib_module_names and _is_standard(package))


def _is_standard(package: str) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None)
    return not file or file.startswith(sys.base_prefix)


def is_settings(cls: type) -> bool:
    """Say whether the objects of a class are read as a module is."""
    return (cls.__module__, cls.__name__) in (("types", "SimpleNamespace"), ("argparse", "Namespace"))


def is_generated(cls: type, name: str) -> bool:
    """Say whether Python wrote a method of this very class, as it does for a dataclass."""
    code = getattr(vars(cls).get(name), "__code__", None)
    return code is not None and code.co_filename == "<string>" and hasattr(cls, "__dataclass_fields__")


def compares_fields(cls: type) -> bool:
    """Say whether a class has the equality of a dataclass."""
    return is_generated(next(base for base in cls.__mro__ if "__eq__" in vars(base)), "__eq__")


def is_hook(cls: type, name: str) -> bool:
    """Tell the `lower` that lays out a value from the method that a string has by that name."""
    return name == "lower" and isinstance(vars(cls)[name], staticmethod)


def is_ours(code: Any) -> bool:
    return str(code.__module__).startswith("clew.compiler.runtime.")


def traits_of(function: Any) -> frozenset[str]:
    return getattr(function, "__traits__", frozenset())


def _trait(name: str) -> Callable[[T], T]:
    def declare(code: Any) -> Any:
        for member in vars(code).values() if isinstance(code, type) else [code]:
            function = getattr(member, "__func__", None) or getattr(member, "fget", member)
            if hasattr(function, "__code__"):
                function.__traits__ = traits_of(function) | {name}
        return code

    return declare


# Integers wrap at their width, and `//` and `%` take the divisor to be positive and the other not negative. This is
# for sizes, places and hashes, and never for the user's own numbers. On a class, it goes to every method.
unchecked = _trait("unchecked")
# It changes nothing that it was given, and raises nothing. So a call is dropped unless the result is used.
pure = _trait("pure")
# It is seldom called, so it is never inlined.
cold = _trait("cold")
# Each constant number or string that it is given makes an instance of its own, in which that is still a constant.
literal = _trait("literal")
# It is never given a union: the caller tells the families apart.
by_family = _trait("by_family")
