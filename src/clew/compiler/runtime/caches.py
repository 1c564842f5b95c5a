"""Functions under `functools.cache` and `lru_cache`.

A cache that is given starts with the entries that Python's has, since a result may be stale or be known by its
identity. What compiled code adds to it stays there, so such a result must not be changed.
"""

import functools
import gc
from collections.abc import Callable
from operator import index
from typing import Any

from clew.compiler.refusal import Refusal
from clew.compiler.runtime.mappings import Queue
from clew.compiler.runtime.primitives import indexes, is_given, sealed, unwatched
from clew.compiler.runtime.table import implements


class Named:
    """In a key, this stands before the arguments that have names."""


@implements(functools._lru_cache_wrapper)
class Cached(Queue):
    __function__ = True
    __wrapped__: Any
    _most: Any
    _typed: Any  # `None` stands for false, so that the two differ in type.

    @staticmethod
    def lower(given: Any, is_stray: Callable[[Any], bool] = lambda _: False) -> tuple[Any, ...]:
        """An entry that is keyed by a stray object is left out, as that of a method is for an earlier problem."""
        entries = {
            key: result
            for key, result in _entries(given).items()
            if type(key) is not tuple or not any(map(is_stray, key))
        }
        most, is_typed = given.cache_parameters().values()
        return *Queue.lower(entries), given.__wrapped__, most, bool(is_typed) or None

    def __init__(self, function: Any, most: Any, typed: Any) -> None:
        self._start_from(...)
        self.__wrapped__, self._most, self._typed = function, most, typed

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        if (most := self._most) is not None and not most:
            return self.__wrapped__(*given, **named)
        key, table = _key(given, named.items(), self._typed), unwatched(self)
        if (place := table._find(key)) >= 0:
            result = table._values[place]
            if most is not None:
                table._renew(place)
        else:
            result = self.__wrapped__(*given, **named)
            table._keep(key, result)
        return sealed(result) if is_given(self) else result

    def _keep(self, key: Any, result: Any) -> None:
        if (most := self._most) is None:
            self[key] = result
        elif key not in self:
            if self._size >= most:
                self._remove(self._first)
            self[key] = result

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: Any) -> Any:
        return NotImplemented

    def cache_clear(self) -> None:
        self.clear()


def _key(given: Any, pairs: Any, typed: Any) -> Any:
    """As in CPython, a lone integer or string is its own key, so that `f(1)` and `f(1.0)` do not share an entry."""
    if typed is None and not pairs and len(given) == 1 and (type(given[0]) is int or type(given[0]) is str):
        return given[0]
    key = (*given, Named) if pairs else given
    for place in indexes(len(pairs)):
        key += pairs[place]
    if typed is not None:
        for place in indexes(len(given)):
            key += (type(given[place]),)
        for place in indexes(len(pairs)):
            key += (type(pairs[place][1]),)
    return key


def _parts(cached: Any) -> tuple[list[Any], dict[Any, Any], Any]:
    """Return the links of a bounded cache, its table, and its own `Named`. Only the garbage collector is shown them."""
    _, *links, entries, function, mark, _, _, _ = gc.get_referents(cached)
    if function is not cached.__wrapped__ or type(entries) is not dict:
        raise Refusal(f"the cache of {cached.__name__} cannot be read")
    return links, entries, mark


def put_entries(cached: Any, keys: list[Any], results: list[Any]) -> None:
    """Add entries to a cache that has no bound."""
    _, entries, mark = _parts(cached)
    for key, result in zip(keys, results, strict=True):
        entries[tuple(mark if each is Named else each for each in key) if type(key) is tuple else key] = result


def _entries(cached: Any) -> dict[Any, Any]:
    """Return the entries from the oldest on."""
    links, entries, mark = _parts(cached)
    return {
        tuple(Named if each is mark else each for each in key) if type(key) is tuple else key: result
        for key, result in (zip(links[::3], links[1::3], strict=True) if links else entries.items())
    }


@implements(functools.cache)
def cache(function: Any, /) -> Any:
    return Cached(function, None, None)


@implements(functools.lru_cache)
def lru_cache(maxsize: Any = 128, typed: Any = False) -> Any:
    if callable(maxsize):
        return Cached(maxsize, 128, True if typed else None)
    most, mark = None if maxsize is None else max(0, index(maxsize)), True if typed else None
    return lambda function: Cached(function, most, mark)
