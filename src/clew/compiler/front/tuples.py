"""What is done to tuples while compiling, so that those of known length stay in registers."""

from typing import Any

from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.values import item_of, parts_of, record, size_of
from clew.compiler.ir.code import POINTER, WORD_BYTES, Operand, word
from clew.compiler.ir.types import Record, Run

# A longer tuple is kept in memory.
MOST_ITEMS = 16


def unpack(flow: Flow, items: Value, count: int, star: int | None = None, error: Any = ValueError) -> list[Value]:
    """Return so many items of a tuple. The one at `star` is a tuple of those that the others leave."""
    size = size_of(items)
    if isinstance(items.type, Record):
        parts = parts_of(items)
        if len(parts) != count if star is None else len(parts) < count - 1:
            flow.fail(error)
        end = len(parts) - (count - 1 - (star or 0))
        return parts if star is None else [*parts[:star], record(parts[star:end]), *parts[end:]]
    flow.require(flow.compare("eq", size, count) if star is None else flow.compare("sge", size, count - 1), error)
    return [
        part_of(flow, items, word(number), flow.op("sub", size, count - 1))
        if number == star
        else item_of(
            flow, items, word(number) if star is None or number < star else flow.op("sub", size, count - number)
        )
        for number in range(count)
    ]


def part_of(flow: Flow, items: Value, start: Operand, size: Operand) -> Value:
    assert isinstance(items.type, Run)
    skipped = flow.op("mul", start, items.type.item.size * WORD_BYTES)
    return Value(items.type, [flow.emit("offset", POINTER, items.word, skipped), size])


def at_once(name: str, left: Value, right: Value) -> Value | None:
    """Return the result of an operation on a tuple of known length, if that is another such tuple or an item."""
    if not isinstance(left.type, Record) or not issubclass(left.type.cls, tuple):
        return None
    if getattr(left.type.cls, name, None) is not getattr(tuple, name, ...):
        return None
    parts, key = parts_of(left), right.constant
    if name == "__getitem__" and isinstance(key, int) and -len(parts) <= key < len(parts):
        return parts[key]
    if name == "__getitem__" and right.type.python_class is slice:
        bounds = [each.constant for each in parts_of(right)]
        is_known = all(each is None or isinstance(each, int) for each in bounds) and bounds[2] != 0
        return record(parts[slice(*bounds)]) if is_known else None
    if name == "__add__" and isinstance(right.type, Record) and right.type.cls is tuple:
        return record(parts + parts_of(right)) if len(parts) + len(right.type.items) <= MOST_ITEMS else None
    if name == "__mul__" and isinstance(key, int) and len(parts) * key <= MOST_ITEMS // 2:
        return record(parts * key)
    return None
