"""The functions of `numpy`. Importing this fills NumPy's part of the table."""

from operator import index
from typing import Any

import numpy as np

from clew.compiler.runtime.arrays import MOST_AXES, Array, blank, filled, items_of
from clew.compiler.runtime.primitives import evaluated, give_up, indexes, is_constant, refuse
from clew.compiler.runtime.table import CLASSES, implements


def _kind_named(dtype: Any) -> Any:
    try:
        kind = np.dtype(dtype).type if isinstance(dtype, type) else None
    except TypeError:
        return None
    return kind if kind in CLASSES else None


@implements(np.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    given, sizes = shape if isinstance(shape, tuple) else (shape,), ()  # type: tuple[Any, Any]
    kind = evaluated(_kind_named, type(fill_value) if dtype is None else dtype)
    if kind is None or not is_constant(len(given)) or not 0 < len(given) <= MOST_AXES:
        refuse("a new array compiles with a fixed number of axes, and a dtype such as `int` or `np.uint8`")
    for axis in indexes(len(given)):
        if isinstance(given[axis], bool) or index(given[axis]) < 0:
            give_up()
        sizes += (index(given[axis]),)
    made = blank(kind, sizes)
    made.fill(fill_value)
    return made


@implements(np.zeros)
def zeros(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 0.0, dtype)


@implements(np.ones)
def ones(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 1.0, dtype)


def _array(given: Any) -> Any:
    if not isinstance(given, Array):
        refuse("this function of NumPy's compiles only for an array, and not for {}", given)
    return given


@implements(np.all)
def all_(a: Any) -> Any:
    return _array(a).all()


@implements(np.any)
def any_(a: Any) -> Any:
    return _array(a).any()


@implements(np.sum)
def sum_(a: Any) -> Any:
    return _array(a).sum()


@implements(np.min)
def min_(a: Any) -> Any:
    return _array(a).min()


@implements(np.max)
def max_(a: Any) -> Any:
    return _array(a).max()


@implements(np.argmin)
def argmin(a: Any) -> Any:
    return _array(a).argmin()


@implements(np.argmax)
def argmax(a: Any) -> Any:
    return _array(a).argmax()


@implements(np.copy)
def copy(a: Any) -> Any:
    return _array(a).copy()


@implements(np.array_equal)
def array_equal(a1: Any, a2: Any) -> bool:
    return len(_array(a1).shape) == len(_array(a2).shape) and a1.shape == a2.shape and bool((a1 == a2).all())


@implements(np.flatnonzero)
def flatnonzero(a: Any) -> Any:
    places = [place for place, each in enumerate(items_of(_array(a))) if each]
    return filled(np.intp, (len(places),), places)


@implements(np.argwhere)
def argwhere(a: Any) -> Any:
    places, axes = flatnonzero(a), len(a.shape)
    made = blank(np.intp, (len(places), axes))
    for row, place in enumerate(places):
        rest = index(place)
        for axis in indexes(axes):
            rest, made[row, -1 - axis] = divmod(rest, a.shape[-1 - axis])
    return made


@implements(np.nonzero, np.where)
def nonzero(a: Any, /) -> Any:
    found, columns = argwhere(a), ()  # type: tuple[Any, Any]
    for axis in indexes(len(a.shape)):
        columns += (found[:, axis].copy(),)
    return columns
