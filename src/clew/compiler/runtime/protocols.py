"""What containers ask of their items: sameness, and a hash that agrees with it.

A class gives its hash as `__mix__(code)`, which stirs its value into a running code. Equal values must stir alike,
whatever their form. No result depends on the code, so it is not Python's `hash`.
"""

from typing import Any

from clew.compiler.runtime.primitives import address_of, evaluated, give_up, instruction, is_constant, is_object, refuse
from clew.compiler.runtime.table import Struct, by_family, is_generated, is_library, unchecked

NAN = "a NaN is looked for in a container, where Python goes by its identity"
_ODD = 0x2545F4914F6CDD1D


class Inexact(Struct):
    """A number that is no float, but may be a NaN all the same."""


@by_family
def same(one: Any, other: Any) -> bool:
    """As a container compares its items: an object is the same as itself, whatever it says."""
    if is_object(one) and one is other:
        return True
    if isinstance(one, (float, Inexact)) and one != one and other != other:
        give_up(NAN)
    return bool(one == other)


def is_among(value: Any, items: Any) -> bool:
    for each in items:  # noqa: SIM110
        if same(each, value):
            return True
    return False


@unchecked
def stir(code: int, word: int) -> int:
    """The high bits of the result are the good ones."""
    return ((code ^ instruction("lshr", code, 29)) + word + 1) * _ODD  # type: ignore[no-any-return]


@by_family
def mix(code: int, value: Any) -> int:
    if hasattr(value, "__mix__"):
        return value.__mix__(code)  # type: ignore[no-any-return]
    if value is None:
        return code
    if (is_object(value) or is_constant(value)) and not evaluated(is_library, type(value)):
        return _mix_object(code, value)
    if is_constant(value):
        return code
    refuse("{} does not compile as a key of a dict or a member of a set", value)


def _mix_object(code: int, value: Any) -> int:
    owner = evaluated(hashed_by, type(value))
    if owner is None:
        raise TypeError
    if owner is object:
        return code if is_constant(value) else stir(code, address_of(value))
    return mix(code, value.__key__() if evaluated(is_generated, owner, "__hash__") else value.__hash__())


def hashed_by(cls: Any) -> Any:
    return cls.__hash__ and next(base for base in cls.__mro__ if "__hash__" in vars(base))
