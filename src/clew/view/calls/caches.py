"""Hits of `functools.cache`. A hit runs no Python, so no hook sees it. A *spy* stands in for each cache."""

import functools
import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CellType, CodeType, FunctionType
from typing import Any
from weakref import WeakSet

_CACHE = type(functools.cache(len))


def hit(function: FunctionType, arguments: tuple[Any, ...], keywords: dict[str, Any], value: Any) -> None:
    """Do nothing. The recorder's hook sees this call, and reads its arguments."""


@contextmanager
def spying_on_caches(is_own: Callable[[CodeType], bool]) -> Iterator[None]:
    """Put a spy wherever a cache of the user's is held, or is made meanwhile. Afterwards, put the caches back."""
    spies = WeakSet[Any]()
    update_wrapper = functools.update_wrapper

    def spy_on(cache: Any) -> Any:
        function = inspect.unwrap(cache) if type(cache) is _CACHE else None
        if not isinstance(function, FunctionType) or not is_own(function.__code__):
            return cache
        spies.add(spy := _spy(cache, function))
        return spy

    _replace([each for each in gc.get_objects() if type(each) is _CACHE], spy_on)
    # `lru_cache` returns what this returns, under whichever name the user imported it.
    vars(functools)["update_wrapper"] = lambda *given, **named: spy_on(update_wrapper(*given, **named))
    try:
        yield
    finally:
        vars(functools)["update_wrapper"] = update_wrapper
        _replace(list(spies), lambda spy: spy.cache_info.__self__)


def _spy(cache: Any, function: FunctionType) -> Any:
    held = (cache,)  # No later `_replace` reaches into a tuple.

    def spy(*arguments: Any, **keywords: Any) -> Any:
        misses = held[0].cache_info().misses
        value = held[0](*arguments, **keywords)
        if held[0].cache_info().misses == misses:
            hit(function, arguments, keywords, value)
        return value

    functools.update_wrapper(spy, cache)
    vars(spy).update(vars(cache), cache_info=cache.cache_info, cache_clear=cache.cache_clear)
    return spy


def _replace(candidates: list[Any], successor: Callable[[Any], Any]) -> None:
    """Give each candidate's place to its successor, in every module, class, instance, dict and closure."""
    pairs = [(old, new) for old in candidates if (new := successor(old)) is not old]
    if not pairs:
        return
    successors = {id(old): new for old, new in pairs}
    # Classes come first, since one does not notice a write to its dict.
    for kind in [each for each in gc.get_objects() if issubclass(type(each), type)]:
        for name, member in list(vars(kind).items()):
            if id(member) in successors:
                setattr(kind, name, successors[id(member)])
            elif type(member) in (staticmethod, classmethod) and id(member.__func__) in successors:
                setattr(kind, name, type(member)(successors[id(member.__func__)]))
    for holder in gc.get_referrers(*(old for old, _ in pairs)):
        if type(holder) is CellType:
            holder.cell_contents = successors[id(holder.cell_contents)]
        elif type(names := holder if type(holder) is dict else getattr(holder, "__dict__", None)) is dict:
            names.update({name: successors[id(item)] for name, item in names.items() if id(item) in successors})
