"""Values as strings of bytes, to be kept in little room, hashed and compared. `front.packing` goes through the types.

The bytes mean something only beside the value's type. There are two senses in which they stand for it:

- As a *key*, where `met` is `None`: two values have the same bytes just if they are equal. Ask `has_key` first.
- *Strictly*: only if no code could tell them apart. So a dict's order counts, and which parts are one object, and an
  object that outlives the search counts by its identity. `met` numbers the objects so far.

Whoever packs sets the context's `packing_limit`, and leaves `SLACK` bytes beyond it.
"""

from typing import Any

from clew.compiler.runtime import slots
from clew.compiler.runtime.forms import keeps_order
from clew.compiler.runtime.guards import is_outside
from clew.compiler.runtime.primitives import (
    _compiled_only,
    address_of,
    below,
    cast,
    context,
    evaluated,
    fields,
    give_up,
    holds_objects,
    indexes,
    item,
    machine,
    refuse,
)
from clew.compiler.runtime.protocols import NAN, stir
from clew.compiler.runtime.table import compares_fields, is_library, unchecked
from clew.compiler.runtime.text import SIZE, Text
from clew.compiler.runtime.utf8 import head, put, word_at, write

SLACK = 1 << 20
TOO_LARGE = "a state is too large for compiled code"
# An integer from `LEAST` on takes one byte below `SHORT`. The first byte of any other says how many follow.
LEAST, SHORT = -16, 248
LONG = 32
_FRESH, _MET, _OUTSIDE = range(3)


def pack(value: Any, at: Any, met: Any = None) -> Any:
    """Write a value at a raw pointer, and return the end."""
    _compiled_only()


def unpack(like: Any, at: Any) -> Any:
    """Return the value of the type of `like` whose key lies at a raw pointer."""
    _compiled_only()


def from_words(like: Any, words: Any) -> Any:
    """As `unpack`, from whole words: an integer is itself, and a tuple is its length and then its items."""
    _compiled_only()


def has_key(value: Any, may_be_unhashable: bool = False) -> bool:
    _compiled_only()


def has_pointers(value: Any) -> bool:
    _compiled_only()


def can_change(value: Any) -> bool:
    """Say whether a value of this type may hold something that can change. Only then does packing it use `met`."""
    _compiled_only()


def can_unpack(value: Any) -> bool:
    """Say whether a value of this type comes back from its key just as it was."""
    _compiled_only()


def admitted(box: Any, value: Any) -> Any:
    """Return the value in the type of a `Box`, as though it had been stored there."""
    return value


@unchecked
def put_number(number: int, at: Any) -> Any:
    if below(number - LEAST, SHORT):
        put(at, 0, number - LEAST)
        return at + 1
    size = 72 - machine("llvm.ctlz.i64", 0, number ^ number >> 63, True) >> 3
    put(at, 0, SHORT - 1 + size)
    put(at, 1, number)
    return at + (1 + size)


@unchecked
def number_at(at: Any) -> tuple[int, Any]:
    first = word_at(at, 0) & 255
    if first < SHORT:
        return first + LEAST, at + 1
    spare = 8 * (SHORT + 7 - first)
    return word_at(at, 1) << spare >> spare, at + (first - SHORT + 2)


@unchecked
def put_float(number: float, at: Any, met: Any) -> Any:
    if met is None and number != number:
        give_up(NAN)
    put(at, 0, cast("bitcast", number + 0.0 if met is None else number, 0))
    return at + 8


@unchecked
def put_items(items: Any, at: Any, met: Any) -> Any:
    if _is_shared(items, len(items), met):
        return put_number(address_of(items) - context().given, put_number(-len(items), at))
    at = put_number(len(items), at)
    for place in range(len(items)):
        _require_room(at)
        at = pack(item(items, place), at, met)
    return at


@unchecked
def put_text(text: Any, at: Any, met: Any) -> Any:
    if _is_shared(text.units, text.extent & SIZE, met):
        return put_number(address_of(text.units) - context().given, put_number(-text.extent, at))
    at = put_number(text.extent, at)
    _require_room(end := at + (text.extent & SIZE))
    write(text.units, text.extent & SIZE, at, 0)
    return end


@unchecked
def text_at(at: Any) -> tuple[Any, Any]:
    """The string shares the memory of the key."""
    extent, at = number_at(at)
    return Text(at, extent), at + (extent & SIZE)


@unchecked
def put_object(value: Any, at: Any, met: Any) -> Any:
    _require_room(at)
    if met is None:
        return pack(compared(value), at)
    is_frozen, address = type(value) is frozenset, address_of(value)
    if is_outside(address) and (not is_frozen or len(value) > LONG):
        return put_number(address - context().given, put_number(_OUTSIDE, at))
    if not is_frozen:
        if address in met:
            return put_number(met[address], put_number(_MET, at))
        met[address] = len(met)
    return pack(contents(value), put_number(_FRESH, at), met)


@unchecked
def put_array(value: Any, at: Any, met: Any) -> Any:
    """Arrays that share memory have one number, and each its place in that memory."""
    if met is not None and can_change(value):
        at = put_number(met.setdefault(address_of(value._items), len(met)), at)
        if hasattr(value, "__place__"):
            at = pack(value.__place__(), at, met)
    return pack(value.__contents__(), at, met)


@unchecked
def _is_shared(start: Any, size: int, met: Any) -> bool:
    """A long stretch of the given data counts by its place, which is much quicker and seldom misses an equal one."""
    return met is not None and size > LONG and is_outside(address_of(start))


def compared(value: Any) -> Any:
    """Return what an object's equality goes by, or `NotImplemented` if it has rules of its own."""
    if type(value) is list:
        return value.__view__()  # type: ignore[attr-defined]
    if type(value) is dict and not holds_objects(tuple(value.values())):
        return frozenset(value.items())
    if isinstance(value, (set, frozenset)):
        return value.__words__(), value.__rest__()  # type: ignore[union-attr]
    if evaluated(compares_fields, type(value)):
        return value.__compared__()
    return NotImplemented


@unchecked
def contents(value: Any) -> Any:
    if hasattr(value, "__contents__"):
        return value.__contents__()
    if hasattr(value, "__view__"):
        return value.__view__()
    if isinstance(value, dict):
        return tuple(value.items())
    if isinstance(value, (set, frozenset)):
        return compared(value), (tuple(value), slots.layout(value)) if keeps_order(value) else ()
    if not evaluated(is_library, type(value)):
        held: Any = ()
        for place in indexes(len(named := fields(value))):
            held += (named[place][1],)
        return held
    if not hasattr(value, "__len__"):
        refuse("{} does not compile in a state", value)
    return tuple(value)


@unchecked
def _require_room(at: Any) -> None:
    if address_of(at) > context().packing_limit:
        give_up(TOO_LARGE)


@unchecked
def hash_of(start: Any, size: int) -> int:
    code = done = 0
    while size - done > 8:
        code, done = stir(code, word_at(start, done)), done + 8
    return stir(stir(code, head(start + done, size - done)), size)


@unchecked
def are_same(one: Any, other: Any, size: int) -> bool:
    done = 0
    while size - done > 8:
        if word_at(one, done) != word_at(other, done):
            return False
        done += 8
    return head(one + done, size - done) == head(other + done, size - done)
