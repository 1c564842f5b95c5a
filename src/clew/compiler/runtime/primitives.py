"""The few operations from which the rest of `runtime` is built. `front.intrinsics` writes their code.

Indexes of a `Buffer` and of `Raw` numbers are never checked, and `+` moves either along by so many items.
"""

from collections.abc import Callable, Iterable
from types import BuiltinMethodType, MethodDescriptorType, MethodType
from typing import Any, NoReturn

from clew.compiler.runtime.table import Struct, implements


class Raw(Any):  # type: ignore[misc]
    """Numbers of one of `array`'s type codes. They are lowered to bytes, an array, or a view to read in place."""


class Buffer(list[Any]):
    """Room for items of any one type, which is that of all that is ever stored in it."""


class Box:
    """A variable that several functions share."""

    value: Any


@implements(MethodType)
class Method(Struct):
    """A function, with its first argument."""

    __function__ = True
    function: Any
    receiver: Any

    @staticmethod
    def lower(method: MethodType) -> tuple[Any, Any]:
        return method.__func__, method.__self__


@implements(BuiltinMethodType)
class BuiltinMethod(Method):
    """A method of a string or a container that has been given a name, as in `join = "".join`."""

    @staticmethod
    def fits(method: Any) -> bool:
        cls = type(method.__self__)
        is_method = isinstance(getattr(cls, method.__name__, None), MethodDescriptorType)
        return is_method and cls.__module__ in ("builtins", "collections")

    @staticmethod
    def lower(method: Any) -> tuple[Any, Any]:
        return getattr(type(method.__self__), method.__name__), method.__self__


class Opaque(Struct):
    """An object of a class that does not compile. It can be passed on, as a move is, and told from others by `is`."""

    number: int


class Keywords(Struct):
    """What `**keywords` holds: pairs of a constant name and a value."""

    pairs: tuple[tuple[str, Any], ...]

    def items(self) -> tuple[tuple[str, Any], ...]:
        return self.pairs


def _compiled_only() -> NoReturn:
    raise NotImplementedError("this has a meaning only in compiled code")


# Memory.


def buffer(size: int) -> Any:
    """Return a new `Buffer`, whose items are unset."""
    return Buffer([None] * size)


def raw(code: str, size: int) -> Any:
    """Return room for unset numbers of one of `array`'s type codes. They are read as integers or floats."""
    return memoryview(bytearray(8 * size)).cast(code)  # type: ignore[call-overload]


def frozen(items: Any, size: int) -> tuple[Any, ...]:
    """Return the first items of a buffer as a tuple, without a copy. The buffer must not change while that is used."""
    return tuple(items[:size])


def item(items: Any, index: int) -> Any:
    """Return an item of a tuple, whose index is known to be in range."""
    return items[index]


def part(items: Any, start: int, size: int) -> Any:
    """Return some items of a tuple, which are known to be there, without a copy."""
    return items[start : start + size]


def position(index: Any, size: int) -> int:
    """Return the place in a sequence for a user's index, which may count from the end, or raise `IndexError`."""
    return range(size)[index]  # type: ignore[no-any-return]


def copy(source: Any, start: int, target: Any, at: int, size: int) -> None:
    """Copy from a tuple, a buffer or raw numbers into a buffer or raw numbers. The two may overlap."""
    target[at : at + size] = source[start : start + size]


def clear(target: Any, size: int) -> None:
    """Fill the first items with zero bytes."""
    _compiled_only()


def prefetch(pointer: Any) -> None:
    """Begin to bring memory into the cache."""


def unwatched(given: Any) -> Any:
    """Return the same object, for writes that change nothing that Python could see. They last between searches."""
    return given


def sealed(value: Any) -> Any:
    """Return the same value. A write to any object that is reached through it is refused."""
    return value


def address_of(pointer: Any) -> int:
    return id(pointer)


def object_at(address: int, like: Any) -> Any:
    """Return an object that the program has made, of the very type of `like`."""
    _compiled_only()


def alike(made: Any, like: Any) -> Any:
    """Return a new object, having made its type that of another of its class."""
    return made


def raw_at(code: str, address: int) -> Any:
    _compiled_only()


def view(structure: Any, address: int) -> Any:
    """Return the `ctypes.Structure` of 64-bit integers that lies at an address."""
    return structure.from_address(address)


# Numbers.


def below(number: int, limit: int) -> bool:
    """Test for `0 <= number < limit` in one step. The limit is not negative."""
    return 0 <= number < limit


def select(condition: Any, then: Any, otherwise: Any) -> Any:
    """Choose without a branch."""
    return then if condition else otherwise


def instruction(name: str, *operands: Any) -> Any:
    """Apply one of LLVM's binary instructions, such as "lshr" or "udiv", at the width of the wider operand."""
    _compiled_only()


def machine(name: str, like: Any, *operands: Any) -> Any:
    """Call an intrinsic or a function of the C library. The result is of the type of `like`, as is `{}` in `name`."""
    _compiled_only()


def cast(name: str, number: Any, like: Any) -> Any:
    """Convert to the type of `like` by one of LLVM's casts, such as "bitcast".

    "resize" is "sext" or "trunc", and "single" rounds a float to 32 bits.
    """
    _compiled_only()


def width_of(number: int) -> int:
    """Return the bits in which an integer is held, as a constant."""
    return 64


# What is decided while compiling.


def indexes(size: int) -> Iterable[int]:
    """As `range`, in a `for`. If the size is a constant the loop is unrolled, and each index is a constant too."""
    return range(size)


def is_constant(value: Any) -> bool:
    return False


def is_script() -> bool:
    """Say whether the program is run for its effects. See `script`."""
    return False


def is_object(value: Any) -> bool:
    """Say whether a value has an identity in compiled code: it is mutable, and lies on the heap."""
    _compiled_only()


def is_given(holder: Any) -> bool:
    """Say whether an object may be one that the program has not made."""
    _compiled_only()


def holds_objects(value: Any) -> bool:
    """Say whether a value of this type may be or hold something mutable."""
    _compiled_only()


def fields(given: Any) -> tuple[tuple[str, Any], ...]:
    """Return the constant name and the value of each field of a user's object. One that is unset is `UNBOUND.value`."""
    return tuple(sorted(vars(given).items()))


def keywords(names: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    """Return what `**` takes in a call. The names are constants."""
    return dict(zip(names, values, strict=True))


def unordered(items: Any) -> Any:
    """Return the items of a set or a generator, for a loop to whose outcome their order makes no difference."""
    return items


def in_any_order(children: Any) -> Any:
    """As `unordered`, where a search would accept another order than Python's. See `Program.is_reordered`."""
    return children


def evaluated(function: Callable[..., Any], *constants: Any) -> Any:
    """Call any function while compiling. The result must depend on the constants alone."""
    return function(*constants)


def refuse(cause: str, *values: Any) -> NoReturn:
    """Refuse to compile the user's line. Each `{}` in `cause` names the type of one of the values."""
    raise NotImplementedError(cause)


def reject(cause: str, value: Any, whole: Any) -> NoReturn:
    """As `refuse`, for a value of one of the kinds that `whole` may be. If it may be of others, give up instead."""
    raise NotImplementedError(cause)


def give_up(cause: str = "") -> NoReturn:
    """Leave this piece of work to the interpreter. With no cause, the user is not told: Python is about to raise."""
    raise NotImplementedError(cause)


# Control.


def choice_point() -> bool:
    """Save this function's variables on the stack of frames, and return true. `backtrack` makes it return false.

    It must be the whole condition of an `if`. The caller sees to it that the stack has room.
    """
    _compiled_only()


def backtrack() -> NoReturn:
    """Pop the latest frame, even one from an earlier call of this function, and go on from its `choice_point`."""
    _compiled_only()


def context() -> Any:
    """Return this thread's `Context`."""
    _compiled_only()


def stack_pointer() -> int:
    _compiled_only()


def fence() -> None:
    """Keep reads and writes of memory from moving across this point."""
