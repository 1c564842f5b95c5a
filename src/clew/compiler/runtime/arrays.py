"""NumPy's arrays: their items, views of their rows, columns and blocks, and operators that work item by item."""

import operator
from collections.abc import Iterator
from functools import cache
from operator import index
from typing import Any

import numpy as np

from clew.compiler.runtime.primitives import Raw, cast, evaluated, give_up, indexes, is_constant, position, raw, refuse
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.scalars import Scalar, Truth, Whole, converted, held, result_of
from clew.compiler.runtime.table import CLASSES, Struct, by_family, implements, unchecked

MOST_AXES = 8
UNLIKE = "arrays of different shapes meet; compiled code does not broadcast them"


def _owner_of(array: Any) -> Any:
    """Return the last array that this is a view of."""
    owner = array
    while (array := getattr(array, "base", None)) is not None:
        owner = array if isinstance(array, np.ndarray) else owner
    return owner


def _address_of(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def _operator(apply: Any) -> Any:
    return lambda self, other: _paired(apply, self, other)


def _arithmetic(apply: Any) -> tuple[Any, Any, Any]:
    """Return an operator's method, the reflected one, and the one that works in place."""

    def mirrored(one: Any, other: Any) -> Any:
        return apply(other, one)

    def in_place(self: Any, other: Any) -> Any:
        result = _paired(apply, self, other)
        if result._kind is not self._kind or len(result.shape) != len(self.shape):
            refuse("this would change the dtype or the shape of an array; make a new one")
        self[:] = result
        return self

    return _operator(apply), _operator(mirrored), in_place


@implements(np.ndarray)
@unchecked
class Array(Struct):
    """`_items` is all the memory of the array that this is a view of. `_start` and `_steps` count items there."""

    _items: Raw
    _start: int
    shape: tuple[int, ...]
    _steps: tuple[int, ...]

    @staticmethod
    def variant(array: Any) -> Any:
        owner, size = _owner_of(array), array.itemsize
        is_even = array.flags.aligned and not any(
            each % size for each in (*array.strides, owner.nbytes, _address_of(array) - _address_of(owner))
        )
        is_plain = array.dtype.type in CLASSES and array.dtype.isnative and 0 < array.ndim <= MOST_AXES
        if not (is_even and is_plain and _address_of(owner.ravel("K")) == _address_of(owner)):
            return None
        # Memory that is not the owner's alone may have names that nothing here knows of.
        may_change = array.flags.writeable and owner.base is None and owner.dtype == array.dtype
        return _variant(array.dtype.type, array.ndim, may_change)

    @staticmethod
    def lower(array: Any) -> tuple[Any, ...]:
        owner, size = _owner_of(array), array.itemsize
        items = memoryview(np.asarray(owner).ravel("K").view(array.dtype.char))
        start = (_address_of(array) - _address_of(owner)) // size
        return items, start, array.shape, tuple(each // size for each in array.strides)

    def __len__(self) -> int:
        return self.shape[0]

    def __bool__(self) -> bool:
        refuse("the truth of an array does not compile; use len(), `.any()` or `.all()`")

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        size = 1
        for axis in indexes(len(self.shape)):
            size *= self.shape[axis]
        return size

    @property
    def T(self) -> Any:
        shape: Any = ()
        steps: Any = ()
        for axis in indexes(len(self.shape)):
            shape, steps = (self.shape[axis], *shape), (self._steps[axis], *steps)
        return _view(self, self._start, shape, steps)

    def __getitem__(self, key: Any) -> Any:
        start, shape, steps = _selected(self, key)
        return _view(self, start, shape, steps)

    def __setitem__(self, key: Any, value: Any) -> None:
        start, shape, steps = _selected(self, key)
        if not self._may_change:  # type: ignore[attr-defined]
            give_up("an array is changed whose memory is read-only or not its own; change a copy")
        if isinstance(value, Array):
            if len(value.shape) != len(shape) or value._kind is not self._kind:  # type: ignore[attr-defined]
                refuse("assigning an array compiles only for the same dtype and shape")
            if value.shape != shape:
                give_up(UNLIKE)
            source = value.copy()  # The two may overlap.
            for at, place in enumerate(_places(start, shape, steps)):
                self._items[place] = source._items[at]
            return
        number = converted(self._kind, value)._number  # type: ignore[attr-defined]
        if len(shape) == 0:
            self._items[start] = number
        else:
            for place in _places(start, shape, steps):
                self._items[place] = number

    def fill(self, value: Any) -> None:
        self[:] = converted(self._kind, value)  # type: ignore[attr-defined]

    __add__, __radd__, __iadd__ = _arithmetic(operator.add)
    __sub__, __rsub__, __isub__ = _arithmetic(operator.sub)
    __mul__, __rmul__, __imul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__, __itruediv__ = _arithmetic(operator.truediv)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _arithmetic(operator.floordiv)
    __mod__, __rmod__, __imod__ = _arithmetic(operator.mod)
    __and__, __rand__, __iand__ = _arithmetic(operator.and_)
    __or__, __ror__, __ior__ = _arithmetic(operator.or_)
    __xor__, __rxor__, __ixor__ = _arithmetic(operator.xor)
    __eq__, __ne__, __lt__ = map(_operator, (operator.eq, operator.ne, operator.lt))
    __le__, __gt__, __ge__ = map(_operator, (operator.le, operator.gt, operator.ge))

    def __neg__(self) -> Any:
        return _mapped(operator.neg, self)

    def __invert__(self) -> Any:
        return _mapped(operator.invert, self)

    def __abs__(self) -> Any:
        return _mapped(abs, self)

    def __iter__(self) -> Iterator[Any]:
        for row in range(self.shape[0]):
            yield _view(self, self._start + row * self._steps[0], self.shape[1:], self._steps[1:])

    def __reversed__(self) -> Any:
        return iter(self[::-1])

    def __contains__(self, value: Any) -> bool:
        if not isinstance(value, (Scalar, int, float)):
            refuse("looking for {} in an array does not compile", value)
        return any(each == value for each in items_of(self))

    def __place__(self) -> Any:
        return self._start, self._steps

    def __contents__(self) -> Any:
        return self.shape, tuple(each._number for each in items_of(self))

    def tolist(self) -> Any:
        return [each.item() if len(self.shape) == 1 else each.tolist() for each in self]

    def copy(self) -> Any:
        made = blank(self._kind, self.shape)  # type: ignore[attr-defined]
        for at, place in enumerate(_places(self._start, self.shape, self._steps)):
            made._items[at] = self._items[place]
        return made

    def flatten(self) -> Any:
        return _view(self.copy(), 0, (self.size,), (1,))

    def any(self) -> Any:
        return held(np.bool_, any(items_of(self)))

    def all(self) -> Any:
        return held(np.bool_, all(items_of(self)))

    def sum(self) -> Any:
        return _total(self)

    def min(self) -> Any:
        return min(_ordered(self))

    def argmin(self) -> Any:
        return held(np.intp, min(enumerate(_ordered(self)), key=operator.itemgetter(1))[0])

    def argmax(self) -> Any:
        return held(np.intp, max(enumerate(_ordered(self)), key=operator.itemgetter(1))[0])

    def max(self) -> Any:
        return max(_ordered(self))


@cache
def _variant(kind: Any, axes: int, may_change: bool) -> type:
    """Each is a family of its own, since code for one does not serve another."""

    def lift(items: Any, start: int, shape: Any, steps: Any) -> Any:
        places = list(_places(start, shape, steps))
        return np.array(items[: max(places, default=-1) + 1], kind)[places].reshape(shape)

    body = {"__module__": __name__, "__implements__": np.ndarray, "lift": lift}
    return type("ndarray", (Array,), {**body, "_kind": kind, "_may_change": may_change})


def _view(array: Any, start: int, shape: Any, steps: Any) -> Any:
    if len(shape) == 0:
        return held(array._kind, array._items[start])
    return evaluated(_variant, array._kind, len(shape), array._may_change)(array._items, start, shape, steps)


@by_family
@unchecked
def _selected(array: Any, key: Any) -> Any:
    """Return the start, the shape and the steps of what an index picks."""
    keys = key if isinstance(key, tuple) else (key,)
    count = len(keys) if is_constant(len(keys)) else len(array.shape)
    if count != len(keys) or count > len(array.shape):
        give_up("an array is indexed by a tuple of an unexpected length")
    start, shape, steps = array._start, (), ()  # type: tuple[int, Any, Any]
    for axis in indexes(count):
        each, size, step = keys[axis], array.shape[axis], array._steps[axis]
        if isinstance(each, Slice):
            places = each.places(size)
            start, shape, steps = start + places.start * step, (*shape, len(places)), (*steps, places.step * step)
        else:
            start += _position(each, size) * step
    return start, shape + array.shape[count:], steps + array._steps[count:]


@by_family
def _position(key: Any, size: int) -> int:
    if isinstance(key, (bool, Truth)):
        refuse("NumPy reads a boolean index as a mask; convert it with int()")
    if not isinstance(key, (int, Whole)):
        refuse("{} does not compile as an index of an array; use integers and slices", key)
    return position(index(key), size)


@unchecked
def _places(start: int, shape: Any, steps: Any) -> Iterator[int]:
    for row in range(shape[0]):
        if len(shape) == 1:
            yield start + row * steps[0]
        else:
            yield from _places(start + row * steps[0], shape[1:], steps[1:])


def items_of(array: Any) -> Iterator[Any]:
    for place in _places(array._start, array.shape, array._steps):
        yield held(array._kind, array._items[place])


def _mapped(apply: Any, array: Any) -> Any:
    return filled(evaluated(result_of, apply, array._kind), array.shape, map(apply, items_of(array)))


@by_family
def _paired(apply: Any, array: Any, other: Any) -> Any:
    if not isinstance(other, Array):
        if not isinstance(other, (Scalar, int, float)):
            refuse("an operator between a NumPy array and {} does not compile; give a number or an array", other)
        kind = evaluated(result_of, apply, array._kind, type(other))
        return filled(kind, array.shape, (apply(each, other) for each in items_of(array)))
    if len(other.shape) != len(array.shape):
        refuse(UNLIKE)
    if other.shape != array.shape:
        give_up(UNLIKE)
    kind = evaluated(result_of, apply, array._kind, other._kind)  # type: ignore[attr-defined]
    return filled(kind, array.shape, map(apply, items_of(array), items_of(other)))


def filled(kind: Any, shape: Any, numbers: Any) -> Any:
    """Return a new array of so many numbers. With no `kind`, NumPy is about to raise."""
    if kind is None:
        give_up()
    made = blank(kind, shape)
    for at, number in enumerate(numbers):
        made._items[at] = converted(kind, number)._number
    return made


def _ordered(array: Any) -> Iterator[Any]:
    for each in items_of(array):
        number = each._number
        if isinstance(number, float) and (number != number or cast("bitcast", number, 0) == -(2**63)):
            give_up("NumPy looks for the least or the greatest among NaN or -0.0")
        yield each


def _is_inexact(kind: Any) -> bool:
    return issubclass(kind, np.floating)


def _total(array: Any) -> Any:
    if evaluated(_is_inexact, array._kind):
        refuse("NumPy's own sum of floats does not compile; use Python's, as in `sum(row)`")
    total = held(evaluated(_kind_of_sum, array._kind), 0)
    for each in items_of(array):
        total += each
    return total


def _kind_of_sum(kind: Any) -> Any:
    return type(np.zeros(1, kind).sum())


def blank(kind: Any, shape: Any) -> Any:
    """Its items are unset."""
    size, steps = 1, ()  # type: tuple[int, Any]
    for axis in indexes(len(shape)):
        size, steps = index(size * shape[-1 - axis]), (size, *steps)
    return evaluated(_variant, kind, len(shape), True)(raw(evaluated(_code_of, kind), size), 0, shape, steps)


def _code_of(kind: Any) -> str:
    return str(np.dtype(kind).char)
