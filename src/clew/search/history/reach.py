"""All the mutable data that a problem's methods can get at, found from the names in their bytecode."""

import functools
import gc
import io
import math
import sys
import threading
from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from itertools import chain
from time import thread_time
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from clew.compiler.originals import original_of
from clew.problem import FLAGS, Problem
from clew.search.history.holders import ATOMS, COLLECTIONS, Fields, Pickled, contents, has_fields, is_array
from clew.search.usercode import MACHINERY, UserCode, package_of, read_code

# Code that has one of these names may get at any attribute.
_REFLECTION = frozenset({"getattr", "setattr", "vars", "globals", "__dict__", "attrgetter", "methodcaller"})
_CACHE = type(functools.cache(len))
_OUTPUT = frozenset({"print", "pprint", "input", "open", "write", "writerow", "write_text", "info", "warning"})
_NEVER_SEARCHING = frozenset({"__init__", "__post_init__", "__new__", "__repr__", "__str__", "__init_subclass__"})


class Reach:
    """Fields, class attributes, globals, closures and default arguments, with all that they hold.

    If finding it takes more than `seconds`, this raises `TimeoutError`.

    Attributes:
        holders: In an order that is the same in every process.
        namespaces: Those of the problem, and of classes and modules. All the other holders hang from these.
        functions: The user's code that may run.
        opaque: An iterator or the like that the methods may change, which nothing could see or undo.
        uses_identity: Whether the code calls `id` or `hash`, whose results mean nothing to another process.
    """

    def __init__(
        self, problem: Problem[Any, Any], methods: Iterable[str], also: Any = None, seconds: float = math.inf
    ) -> None:
        self.holders: list[Any] = []
        self.namespaces: list[Fields] = []
        self.functions: list[FunctionType] = []
        self.opaque: object = None
        self.uses_identity = False
        self.problem, self.code = problem, UserCode(problem, may_import=False)
        self._attributes, self._assigned = {*methods, *FLAGS}, set[str]()
        self._globals: dict[int, tuple[dict[str, Any], set[str]]] = {}
        self._owners: list[Any] = []
        self._met: dict[int, Any] = {}
        self._queue, self._deadline = deque([[also, problem]]), thread_time() + seconds
        while self._queue:
            while self._queue:
                self._visit_all(self._queue.popleft())
            # New code may have named more members of the classes and modules that were met before it.
            members = (value for owner in self._owners for value in Fields(owner, self._names(owner)).read().values())
            if news := [value for value in members if type(value) not in ATOMS and id(value) not in self._met]:
                self._queue.append(news)
        self.namespaces += (Fields(owner, self._names(owner)) for owner in self._owners if self._is_users(owner))
        self.namespaces += (Fields(scope, sorted(names)) for scope, names in self._globals.values())
        self.holders += self.namespaces

    def __contains__(self, item: object) -> bool:
        return id(item) in self._met

    def objects(self) -> list[Any]:
        """Return all that was reached but numbers and text, in an order that is the same in every process."""
        return list(self._met.values())

    def mentions(self, names: frozenset[str]) -> bool:
        return not names.isdisjoint(self._attributes)

    @property
    def has_output(self) -> bool:
        """Say whether the code may print or write, so that a user would notice a call made on the side."""
        return self.mentions(_OUTPUT)

    def is_pickled_by_library(self, kind: type) -> bool:
        """Say whether a class has state that only a library's `__setstate__` knows, as a random generator has."""
        return any("__setstate__" in vars(base) and not self.code.owns(base) for base in kind.__mro__)

    def _visit_all(self, items: list[Any]) -> None:
        if ATOMS.issuperset(map(type, items)):
            return
        tuples = []
        for item in items:
            if type(item) not in ATOMS and id(item) not in self._met:
                self._met[id(item)] = item
                if not len(self._met) & 1023 and thread_time() > self._deadline:
                    raise TimeoutError
                if type(item) is tuple:
                    tuples.append(item)
                else:
                    self._visit(item)
        self._queue.append(list(chain.from_iterable(tuples)))

    def _visit(self, item: Any) -> None:
        kind = type(item)
        if (original := original_of(item)) is not item:
            self._queue.append([original])
        elif kind is CellType and isinstance(held := next(iter(contents(item)), None), type):
            self._queue.append([held])  # Such as the cell for `super()`, which nothing assigns to.
        elif kind in COLLECTIONS or kind in (bytearray, array, CellType) or is_array(item):
            self._hold(item)
        elif item is self.problem or isinstance(item, ModuleType):
            self._owners.append(item)
            self._queue.append([kind])
        elif isinstance(item, type):
            if self.code.owns(item):
                self._owners.append(item)
                self._queue.append(list(item.__bases__))
        elif isinstance(item, FunctionType) and self.code.owns(item):
            self._follow(item)
        elif isinstance(item, FunctionType) or is_cache(item):
            self._queue.append([getattr(item, "__wrapped__", None)])  # A `functools.cache` is taken to be pure.
        elif isinstance(item, io.IOBase):
            if not item.closed and item.readable():
                self.opaque = item
        elif isinstance(item, threading.local | WeakKeyDictionary | WeakValueDictionary):
            self.opaque = item
        elif not is_machinery(item):
            self._visit_object(item)

    def _visit_object(self, item: Any) -> None:
        kind = type(item)
        is_users = self.code.owns(kind)
        if isinstance(item, Iterator) and not is_users:
            self.opaque = item
            return
        if self.is_pickled_by_library(kind) and _keeps_own_state(item):
            self.holders.append(Pickled(item))
            if not is_users:
                return
        if isinstance(item, COLLECTIONS):
            self._hold(item)
        if has_fields(item):
            self._hold(Fields(item))
        # A bound method, a property, a named tuple or a view holds things that are no fields.
        self._queue.append([kind, *inner_objects(item)])

    def _hold(self, holder: Any) -> None:
        self.holders.append(holder)
        if not ATOMS.issuperset(map(type, held := contents(holder))):
            self._queue.append(held)

    def _follow(self, function: FunctionType) -> None:
        reading, scope = read_code(function.__code__), function.__globals__
        self.functions.append(function)
        self._attributes.update(reading.all_names)
        self._assigned.update(reading.assigned_attributes)
        if function.__name__ != "__hash__":
            self.uses_identity |= any(name in reading.names and name not in scope for name in ("id", "hash"))
        self._globals.setdefault(id(scope), (scope, set()))[1].update(reading.names, reading.assigned_names)
        self._hold(Fields(function))
        named = [scope[name] for name in reading.names if name in scope]
        imported = [sys.modules.get(name) for name, _, _ in reading.imports]
        self._queue.append([*named, *imported, function.__closure__, function.__defaults__, function.__kwdefaults__])

    def _is_users(self, owner: Any) -> bool:
        return not isinstance(owner, ModuleType) or self.code.owns(owner)

    def _names(self, owner: Any) -> list[str]:
        """Return the members of a class, a module or the problem that the code so far may use."""
        members = Fields(owner).read()
        if not self._is_users(owner):  # Of a library, only what leads to a hidden object, as `random.shuffle` does.
            return sorted(name for name in self._attributes & members.keys() if _leads_to_state(members[name]))
        names = self._attributes & members.keys() | self._assigned
        if self.mentions(_REFLECTION) or (owner is self.problem and _has_unread_code(type(owner))):
            names |= {name for name in members if not name.startswith("__")}
        if owner is self.problem:
            names |= self._cached_properties()
        elif isinstance(owner, type):
            special = {name for name, member in members.items() if name[:2] == "__" and type(member) is FunctionType}
            names |= special - _NEVER_SEARCHING if issubclass(owner, Problem) else special
        return sorted(names)

    def _cached_properties(self) -> set[str]:
        """Work out those that the code names, so that the search will not seem to change them."""
        kind = type(self.problem)
        names = {name for name in self._attributes if isinstance(getattr(kind, name, None), functools.cached_property)}
        for name in sorted(names):
            with suppress(Exception):  # If the search ever asks for it, it will say what is wrong.
                getattr(self.problem, name)
        return names


def is_cache(item: Any) -> bool:
    return type(item) is _CACHE


def is_machinery(item: Any) -> bool:
    """Say whether an object holds nothing that belongs to a problem, as a lock or a logger does."""
    return package_of(type(item).__module__) in MACHINERY or isinstance(item, CodeType)


def inner_objects(item: Any) -> list[Any]:
    """Return what an object holds other than as fields."""
    if isinstance(item, tuple | frozenset):
        return list(item)
    if isinstance(item, functools.partial):
        return [item.func, item.args, item.keywords]
    if isinstance(item, (*COLLECTIONS, Enum)) or has_fields(item):
        return [getattr(item, "default_factory", None)]
    return [getattr(item, "bit_generator", None), *gc.get_referents(item)]


def _keeps_own_state(item: Any) -> bool:
    if isinstance(item, functools.partial) or hasattr(item, "bit_generator"):
        return False
    try:
        return bool(contents(Pickled(item)))
    except Exception:  # Pickling can raise anything.
        return False


def _leads_to_state(member: Any) -> bool:
    return isinstance(member, ModuleType) or hasattr(type(getattr(member, "__self__", None)), "__setstate__")


def _has_unread_code(kind: type) -> bool:
    return any(base.__module__.startswith("clew.problems") for base in kind.__mro__)
