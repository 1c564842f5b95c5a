"""`operator`, and those parts of `functools` that call or make a function."""

import functools
import itertools
import operator
from typing import Any

from clew.compiler.runtime.iterators import Absent
from clew.compiler.runtime.primitives import evaluated, give_up, indexes, is_constant, keywords, refuse
from clew.compiler.runtime.table import FUNCTIONS, Struct, implements, literal

FUNCTIONS |= {
    operator.matmul: lambda a, b, /: a @ b,
    operator.neg: lambda a, /: -a,
    operator.pos: lambda a, /: +a,
    operator.invert: lambda a, /: ~a,
    operator.inv: lambda a, /: ~a,
    operator.abs: lambda a, /: abs(a),
    operator.not_: lambda a, /: not a,
    operator.truth: lambda a, /: bool(a),
    operator.is_: lambda a, b, /: a is b,
    operator.is_not: lambda a, b, /: a is not b,
    operator.contains: lambda a, b, /: b in a,
    operator.concat: lambda a, b, /: a + b if isinstance(a, (tuple, list, str)) else give_up(),
    operator.getitem: lambda a, b, /: a[b],
    operator.call: lambda a, /, *b: a(*b),
}


@implements(operator.countOf)
def count_of(items: Any, value: Any, /) -> Any:
    return tuple(items).count(value)


@implements(operator.setitem)
def setitem(items: Any, key: Any, value: Any, /) -> None:
    items[key] = value


@implements(operator.delitem)
def delitem(items: Any, key: Any, /) -> None:
    del items[key]


@implements(operator.iadd)
def iadd(total: Any, more: Any, /) -> Any:
    total += more
    return total


@implements(operator.ior)
def ior(total: Any, more: Any, /) -> Any:
    total |= more
    return total


@functools.cache
def _pin(text: str, values: tuple[Any, ...]) -> type:
    return type("Pinned", (), {"__module__": __name__, "values": values})


def pinned(values: tuple[Any, ...]) -> type:
    """Return a class with these `values`. Unlike a number or a string, a class is a constant wherever it is kept."""
    return _pin(repr(values), values)


@implements(operator.itemgetter)
class ItemGetter(Struct):
    """Constant keys are `pinned`, so that each item of a tuple keeps its own type."""

    keys: Any

    @staticmethod
    def lower(getter: Any) -> tuple[Any, ...]:
        keys = getter.__reduce__()[1]
        return (pinned(keys) if len(keys) == 1 and keys[0] in range(-4, 8) else keys,)

    @staticmethod
    @literal
    def make(key: Any, /, *others: Any) -> Any:
        keys = (key, *others)
        return ItemGetter(evaluated(pinned, keys) if is_constant(keys) else keys)

    def __call__(self, items: Any, /) -> Any:
        keys = self.keys
        keys = keys if isinstance(keys, tuple) else keys.values
        if len(keys) == 1:
            return items[keys[0]]
        if not is_constant(len(keys)):
            return tuple(items[key] for key in keys)
        found: Any = ()
        for number in indexes(len(keys)):
            found += (items[keys[number]],)
        return found


@implements(operator.attrgetter)
class AttributeGetter(Struct):
    paths: Any

    @staticmethod
    def lower(getter: Any) -> tuple[Any, ...]:
        return (_paths(getter.__reduce__()[1]),)

    @staticmethod
    @literal
    def make(name: Any, /, *others: Any) -> Any:
        if not is_constant((name, *others)):
            refuse("the name of an attribute must be written out to compile")
        return AttributeGetter(evaluated(_paths, (name, *others)))

    def __call__(self, holder: Any, /) -> Any:
        found: Any = ()
        for number in indexes(len(paths := self.paths.values)):
            reached = holder
            for depth in indexes(len(paths[number])):
                reached = getattr(reached, paths[number][depth])
            found += (reached,)
        return found[0] if len(found) == 1 else found


def _paths(names: tuple[str, ...]) -> type:
    return pinned(tuple(tuple(name.split(".")) for name in names))


@implements(operator.methodcaller)
@literal
def methodcaller(name: Any, /, *given: Any) -> Any:
    getter = AttributeGetter.make(name)
    return lambda holder: getter(holder)(*given)


@implements(functools.partial)
class Partial(Struct):
    func: Any
    args: Any
    caller: Any
    named: Any

    @staticmethod
    def lower(given: Any) -> tuple[Any, ...]:
        return given.func, given.args, _caller(tuple(given.keywords)), tuple(given.keywords.values())

    @staticmethod
    def make(function: Any, /, *given: Any, **named: Any) -> Any:
        if not callable(function):
            give_up()
        names: Any = ()
        values: Any = ()
        for number in indexes(len(pairs := named.pairs)):  # type: ignore[attr-defined]
            names, values = (*names, pairs[number][0]), (*values, pairs[number][1])
        return Partial(function, given, evaluated(_caller, names), values)

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        return self.caller(self.func, self.named, self.args + given, **named)


@functools.cache
def _caller(names: tuple[str, ...]) -> Any:
    """Unlike the names themselves, a function that knows them is a constant wherever it is kept."""

    def call(function: Any, values: Any, given: Any, /, **named: Any) -> Any:
        return function(*given, **keywords(names, values), **named)

    return call


@implements(functools.reduce)
def reduce(function: Any, iterable: Any, initial: Any = Absent, /) -> Any:
    total = None if initial is Absent else (initial,)
    for each in iterable:
        total = (each if total is None else function(total[0], each),)
    if total is None:
        give_up()
    return total[0]


def _derived(wanted: str, known: str) -> Any:
    """Return a comparison as `total_ordering` makes it from another."""
    method, is_negated = f"__{known}__", wanted[0] != known[0]
    minds_equality, is_strict = is_negated == (wanted[1] == known[1]), wanted[1] == "t"

    def compare(self: Any, other: Any) -> Any:
        result = getattr(self, method)(other)
        if result is NotImplemented:
            return result
        result = not result if is_negated else result
        if not minds_equality:
            return result
        return result and self != other if is_strict else result or self == other

    return compare


FUNCTIONS |= {
    getattr(functools, "_{}_from_{}".format(*pair)): _derived(*pair)
    for pair in itertools.permutations(("lt", "le", "gt", "ge"), 2)
}


@implements(functools.cmp_to_key)
def cmp_to_key(mycmp: Any) -> Any:
    return lambda value: _Compared(mycmp, value)


class _Compared(Struct):
    compare: Any
    obj: Any

    def __lt__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) < 0

    def __gt__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) > 0

    def __le__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) <= 0

    def __eq__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) == 0

    def __ne__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) != 0
