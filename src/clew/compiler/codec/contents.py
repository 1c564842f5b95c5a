"""What one of Python's mutable objects holds, and putting that into it. The object itself stays the one that it is."""

import ctypes
from array import array
from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import _lru_cache_wrapper
from itertools import compress, starmap
from operator import is_
from typing import Any, NamedTuple

from clew.compiler.codec.catalogue import attributes_of
from clew.compiler.ir.types import UNBOUND
from clew.compiler.runtime import caches
from clew.compiler.runtime.forms import DUMMY, Slots, header_of, slots_of
from clew.compiler.runtime.slots import FEWEST_SLOTS

_allocate = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_size_t)(("PyMem_Malloc", ctypes.pythonapi))


class Fields(NamedTuple):
    """Some attributes of an object. One that is to be deleted is `UNBOUND.value`."""

    values: dict[str, Any]


def contents_of(holder: Any) -> Any:
    """Return the items, the keys and the values, the `Slots`, the bytes or the `Fields`."""
    if isinstance(holder, list | deque):
        return list(holder)
    if isinstance(holder, dict):
        return list(holder), list(holder.values())
    if isinstance(holder, set):
        return slots_of(holder)
    if isinstance(holder, memoryview):
        return holder.tobytes()
    return Fields({name: column[0] for name, column in attributes_of(type(holder), [holder]).items()})


def holds(holder: Any, contents: Any) -> bool:
    """Say whether an object has the very contents that `contents_of` once gave."""
    now = contents_of(holder)
    if isinstance(now, Fields):
        return now.values.keys() == contents.values.keys() and _are(now.values.values(), contents.values.values())
    if isinstance(now, Slots):
        return now[1:] == contents[1:] and _are(now.members, contents.members)
    if isinstance(now, tuple):
        return all(map(_are, now, contents))
    return bool(now == contents) if isinstance(now, bytes) else _are(now, contents)


def put_all(changes: Iterable[tuple[Any, Any]]) -> None:
    """Fill objects. To do so twice does no harm. Those that hash their keys come last, when the keys are whole."""
    for holder, contents in sorted(changes, key=lambda each: _turn(*each)):
        if isinstance(contents, Fields):
            _put_fields(holder, contents.values)
        elif isinstance(contents, Slots):
            _put_slots(holder, contents)
        elif isinstance(holder, frozenset):
            _put_slots(holder, slots_of(set(contents)))
        elif isinstance(holder, set):
            if holder != set(contents):
                holder.clear()
                holder.update(contents)
        elif isinstance(holder, list):
            holder[:] = _with_kept(holder, contents)
        elif isinstance(holder, dict):
            _put_entries(holder, *contents)
        elif isinstance(holder, memoryview):
            holder.cast("B")[:] = contents
        elif isinstance(holder, _lru_cache_wrapper):
            caches.put_entries(holder, *contents)
        elif not _are(items := _with_kept(holder, contents), holder):
            holder.clear()
            holder.extend(items)


def _turn(holder: Any, contents: Any) -> int:
    if isinstance(contents, Slots) or not isinstance(holder, frozenset | set | dict | _lru_cache_wrapper):
        return 0
    return 1 if isinstance(holder, frozenset) else 2


def _are(these: Any, those: Any) -> bool:
    return len(these) == len(those) and all(map(is_, these, those))


def _is_copy(one: Any, other: Any) -> bool:
    if one is other or type(one) is not type(other):
        return one is other
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(_is_copy, one, other))
    return type(one) in (int, str) and one == other


def _with_kept(old: Any, new: Sequence[Any]) -> list[Any]:
    """A tuple or a string that has stayed in its place is still the same object."""
    if not old or not any(issubclass(cls, tuple | str) for cls in set(map(type, new))):
        return list(new)
    kept = starmap(lambda was, now: was if was is now or _is_copy(was, now) else now, zip(old, new, strict=False))
    return [*kept, *new[len(old) :]]


def _put_entries(holder: dict[Any, Any], keys: Sequence[Any], values: Sequence[Any]) -> None:
    """Keys that are still in their places stay, since the caller may be looping over them."""
    keys, values = _with_kept(holder, keys), _with_kept(holder.values(), values)
    if len(keys) < len(holder) or not all(map(_is_copy, holder, keys)):
        holder.clear()
    (OrderedDict if isinstance(holder, OrderedDict) else dict).update(holder, zip(keys, values, strict=True))


def _put_fields(holder: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if value is not UNBOUND.value:
            object.__setattr__(holder, name, value)
        else:
            with suppress(AttributeError):
                object.__delattr__(holder, name)


def _put_slots(holder: Any, slots: Slots) -> None:
    """Write CPython's table itself, since no series of its methods is sure to give the same order now and later."""
    marks, members = slots.marks, map(id, slots.members)
    entries = array("q", bytes(16 * len(marks)))
    for place in compress(range(0, len(entries), 2), marks):
        mark = marks[place >> 1]
        entries[place], entries[place + 1] = (_DUMMY, -1) if mark == DUMMY else (next(members), ~mark)
    # The table takes over this list's references.
    held = list(slots.members)
    ctypes.c_ssize_t.from_address(id(held) + object.__basicsize__).value = 0
    if isinstance(holder, set):
        holder.clear()
    header, room = header_of(holder), len(slots.marks)
    if not (table := header[3] if room == FEWEST_SLOTS else _allocate(8 * len(entries))):
        raise MemoryError
    ctypes.memmove(table, entries.tobytes(), 8 * len(entries))
    header[:] = room - slots.marks.count(0), len(slots.members), room - 1, table, -1, slots.finger


def _dummy() -> int:
    """Return what a set leaves in the slot of a member that was removed."""
    (emptied := {0}).remove(0)
    return ctypes.c_int64.from_address(header_of(emptied)[3]).value


_DUMMY = _dummy()
