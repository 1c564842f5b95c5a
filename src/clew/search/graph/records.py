"""States as flat lists of integers.

The *record* of an integer is itself. That of a tuple is its length, then the records of its items. A *row* is a
record preceded by its length: `(3, (1, 2))` has the row `[5, 2, 3, 2, 1, 2]`.

A *shape* says how to read a record: `int`, `bool`, `[shape]` for a tuple of any length, or `(class, shape, ...)` for
a tuple or NamedTuple of these items. `None` is the shape of the items of a tuple that has always been empty.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from typing import Any

from clew.compiler.refusal import Refusal
from clew.search.graph.values import show

Shape = Any
Row = list[int]

LEAST_WORD, MOST_WORD = -(1 << 63), (1 << 63) - 1
DEEPEST_NESTING = 16


class Unpackable(Refusal):
    """A state is not made of tuples and 64-bit integers, or is not built like the states before it."""


class Flattener:
    """Turns states into rows. `shape` grows to cover every state that has passed.

    A NumPy integer comes back as a plain one, and so does a boolean in a place that also holds integers. Interpreted
    methods can tell the difference, so for them it must be `exact`, and refuse both.
    """

    def __init__(self, shape: Shape = None, *, exact: bool = False) -> None:
        self.shape, self._exact = shape, exact

    def row(self, state: Any) -> Row:
        """Return the row of `state`."""
        row = [0]
        shape = _flatten(state, row, DEEPEST_NESTING, self._exact)
        row[0] = len(row) - 1
        if min(row) < LEAST_WORD or max(row) > MOST_WORD:
            raise Unpackable(f"the state {show(state)} needs more than 64 bits; keep integers below 2**63")
        if shape != self.shape:
            self.shape = merge(self.shape, shape, self._exact)
        return row


def row_of(state: Any) -> Row:
    """Return the row of one state.

    >>> row_of((3, (1, 2)))
    [5, 2, 3, 2, 1, 2]
    """
    return Flattener().row(state)


def restore(shape: Shape, row: Sequence[int]) -> Any:
    """Undo `row_of`. Whatever follows the record in `row` is ignored."""
    if shape == [int]:
        return tuple(row[2 : row[0] + 1])
    return _read(shape, islice(row, 1, None))


def in_order(states: Iterable[Hashable]) -> list[Hashable]:
    """Sort states by their rows, as packed keys sort. States that have no rows stay as they are."""
    states = list(states)
    try:
        return sorted(states, key=row_of)
    except Unpackable:
        return states


def siblings(shape: Shape, row: Sequence[int]) -> Iterable[list[int]]:
    """Group the positions in `row` that hold like items of a tuple. Such items tend to trade places."""
    groups: dict[tuple[int, ...], list[int]] = {}

    def walk(shape: Shape, position: int, route: tuple[int, ...]) -> int:
        if not isinstance(shape, list | tuple):
            groups.setdefault(route, []).append(position)
            return position + 1
        items = shape * row[position] if isinstance(shape, list) else shape[1:]
        position += 1
        for index, item in enumerate(items):
            position = walk(item, position, (*route, 0 if isinstance(shape, list) else index))
        return position

    walk(shape, 1, ())
    return groups.values()


def merge(one: Shape, other: Shape, exact: bool) -> Shape:
    """Return a shape that reads the records of both."""
    if one is None or other is None or one == other:
        return other if one is None else one
    if one in (int, bool) and other in (int, bool):
        if exact:
            raise Unpackable("booleans and integers share a place in the states; use only one of the two there")
        return int
    both = partial(merge, exact=exact)
    if isinstance(one, tuple) and isinstance(other, tuple) and (one[0], len(one)) == (other[0], len(other)):
        return (one[0], *map(both, one[1:], other[1:]))
    return [reduce(both, [*_item_shapes(one), *_item_shapes(other)])]


def _item_shapes(shape: Shape) -> Sequence[Shape]:
    if isinstance(shape, list):
        return shape
    if isinstance(shape, tuple) and shape[0] is tuple:
        return shape[1:]
    raise Unpackable("the states are not all built alike; keep integers and tuples in their own places")


def _flatten(value: Any, row: Row, depth: int, exact: bool) -> Shape:
    kind = type(value)
    if (
        kind is int
        or kind is bool
        or (not exact and kind.__module__ == "numpy" and kind.__name__.startswith(("int", "uint")))
    ):
        row.append(int(value))
        return bool if kind is bool else int
    if depth == 0 or not (kind is tuple or (isinstance(value, tuple) and hasattr(kind, "_make"))):
        raise Unpackable(f"a state holds {show(value)}, which cannot be packed; use only integers and tuples")
    row.append(len(value))
    if kind is tuple and set(map(type, value)) == {int}:
        row += value
        return [int]
    shapes = [_flatten(item, row, depth - 1, exact) for item in value]
    if kind is tuple and all(shape == shapes[0] for shape in shapes):
        return shapes[:1] or [None]
    return (kind, *shapes)


def _read(shape: Shape, values: Iterator[int]) -> Any:
    value = next(values)
    if isinstance(shape, list):
        return tuple([_read(shape[0], values) for _ in range(value)])
    if isinstance(shape, tuple):
        return tuple.__new__(shape[0], [_read(item, values) for item in shape[1:]])
    return bool(value) if shape is bool else value
