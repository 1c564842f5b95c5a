"""Sorting, by insertion and then by merging.

Every stable sort gives the same result, so long as `<` is a strict weak order on the keys. Where their types do not
promise that, it is checked afterwards. An *entry* is an item, or the pair of a key and an item.
"""

from typing import Any

from clew.compiler.runtime.primitives import buffer, copy, evaluated, give_up, indexes, is_constant, item
from clew.compiler.runtime.table import Struct, cold, implements, is_library, unchecked

MOST_INSERTED, MOST_CHECKED = 16, 1000
PARTIAL = "the items to sort have no total order, as with sets or NaN; give a key that is made of numbers or strings"
UNCHECKED = "over a thousand items are sorted by an order of their own; give a key that is made of numbers or strings"


@implements(sorted)
def sorted_(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    made: Any = list(iterable)
    is_short = isinstance(iterable, tuple) and is_constant(len(iterable)) and len(iterable) <= MOST_INSERTED
    sort(made.items, made.size, key, reverse, is_short)
    return made


@unchecked
def sort(items: Any, size: int, key: Any, reverse: Any, is_short: bool = False) -> None:
    """Sort the first items of a buffer. If `key` raises, they stay as they were."""
    if not isinstance(reverse, int):
        give_up()
    if key is None:
        _sort(items, size, _Order(_itself, reverse), is_short)
        return
    entries = buffer(size)
    for place in range(size):
        entries[place] = key(items[place]), items[place]
    _sort(entries, size, _Order(_first, reverse), is_short)
    for place in range(size):
        items[place] = entries[place][1]


def _itself(entry: Any) -> Any:
    return entry


def _first(entry: Any) -> Any:
    return entry[0]


class _Order(Struct):
    key_of: Any
    is_reversed: Any

    def precedes(self, one: Any, other: Any) -> Any:
        try:
            return self.key_of(other if self.is_reversed else one) < self.key_of(one if self.is_reversed else other)
        except BaseException:  # Python would leave the list in an order of its own.
            give_up()


@unchecked
def _sort(entries: Any, size: int, order: _Order, is_short: bool) -> None:
    for place in range(1, size):
        entry, hole = entries[place], place
        while hole % MOST_INSERTED and order.precedes(entry, entries[hole - 1]):
            entries[hole] = entries[hole - 1]
            hole -= 1
        entries[hole] = entry
    if not is_short and size > MOST_INSERTED:
        _merge_runs(entries, size, order)
    for place in range(size):
        if not _is_orderly(order.key_of(entries[place])):
            _check(entries, size, order)
            return


@cold
@unchecked
def _merge_runs(entries: Any, size: int, order: _Order) -> None:
    spare, width = buffer(size), MOST_INSERTED
    while width < size:
        hole = 0
        while hole + width < size:
            copy(entries, hole, spare, 0, width)
            left, right, end = 0, hole + width, hole + 2 * width
            while left < width:
                if right < end and right < size and order.precedes(entries[right], spare[left]):
                    entries[hole] = entries[right]
                    right += 1
                else:
                    entries[hole] = spare[left]
                    left += 1
                hole += 1
            hole = end
        width *= 2


def _is_orderly(key: Any) -> bool:
    """Say whether keys like this one have a strict weak order, where they compare at all."""
    if isinstance(key, float) or (hasattr(key, "item") and evaluated(is_library, type(key))):
        return bool(key == key)
    if isinstance(key, (int, str)) or not (hasattr(key, "__lt__") or hasattr(key, "__gt__")):
        return True
    if type(key) is list:
        return _is_orderly(key.__view__())  # type: ignore[attr-defined]
    if not isinstance(key, tuple) or type(key).__lt__ is not tuple.__lt__:
        return False
    for place in indexes(len(key)):  # noqa: SIM110
        if not _is_orderly(item(key, place)):
            return False
    return True


@cold
@unchecked
def _check(entries: Any, size: int, order: _Order) -> None:
    """Each entry must precede just those that come after its run of equals."""
    if size > MOST_CHECKED:
        give_up(UNCHECKED)
    after = size
    for place in range(size - 1, -1, -1):
        if place + 1 < size and order.precedes(entries[place], entries[place + 1]):
            after = place + 1
        for other in range(size):
            if other != place and bool(order.precedes(entries[place], entries[other])) != (other >= after):
                give_up(PARTIAL)
