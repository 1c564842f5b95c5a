"""Digests of data by value, suspended generators included. Equal data has one digest in every process.

Unlike a fingerprint, a digest can tell where a loop has got to. The checkpoint of a class with history holds some.
"""

import functools
import gc
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from hashlib import blake2b
from types import CellType, CodeType, FrameType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

from clew.compiler.originals import original_of
from clew.search import fingerprint
from clew.search.history.holders import COLLECTIONS, Fields, contents, has_fields, is_array
from clew.search.history.reach import Reach, inner_objects, is_cache, is_machinery
from clew.search.usercode import is_users_file

_TEXTUAL = frozenset({type(None), bool, int, float, str, bytes, range})
_CYCLE = b"again"


class Digester:
    """Digests data that stays as it is meanwhile. A set counts in no order, and a tally without its unmarked keys.

    Attributes:
        sets: The sets and tallies that were met.
        named: The variables and fields that were met, with their values.
    """

    def __init__(
        self, reach: Reach, known: "Digester | None" = None, *, in_outline: bool = False, by_identity: bool = False
    ) -> None:
        """What `known` has digested is not opened again.

        `in_outline`, a mutable object counts only by its type. `by_identity`, one in `reach` counts by its address.
        """
        self._reach, self._in_outline, self._by_identity = reach, in_outline, by_identity
        self._known = known._digests if known else {}
        # Keeping each object keeps its id from being used again.
        self._digests: dict[int, tuple[bytes, Any]] = {id(reach.problem): (b"problem", None)}
        self.named: list[tuple[str, Any]] = []
        self.sets: list[Any] = []

    def of_namespaces(self) -> bytes:
        """Digest all the data that the methods reach. Pickling may part or join namespaces, so only names count."""
        members = [member for namespace in self._reach.namespaces for member in _own_members(namespace)]
        self.named += members
        return _hash(b"", sorted({name.encode() + self.of(value) for name, value in members}))

    def of(self, value: Any) -> bytes:
        # Each level is an object, its tag, its parts still to digest, and the digests of those before them.
        digests, top = self._digests, list[bytes]()
        levels: list[tuple[Any, str, Iterator[Any], list[bytes]]] = [(None, "", iter([value]), top)]
        while not top:
            owner, tag, parts, done = levels[-1]
            for part in parts:
                if type(part) in _TEXTUAL:
                    done.append(_text(part))
                elif earlier := digests.get(id(part)) or self._known.get(id(part)):
                    done.append(earlier[0])
                else:
                    digests[id(part)] = _CYCLE, part
                    inner_tag, inner = self._open(part)
                    levels.append((part, inner_tag, iter(inner), []))
                    break
            else:
                if levels.pop()[3] is not top:
                    digest = _hash(tag.encode(), sorted(done) if _is_unordered(owner) else done)
                    digests[id(owner)] = digest, owner
                    levels[-1][3].append(digest)
        return top[0]

    def _open(self, item: Any) -> tuple[str, list[Any]]:
        kind = type(item)
        if self._by_identity and item in self._reach:
            return str(id(item)), []
        if isinstance(item, set | frozenset):
            self.sets.append(item)
        if _is_tally(item) and not self._in_outline:
            self.sets.append(item)
            unmarked = getattr(item, "default_factory", int)
            return kind.__name__, [pair for pair in item.items() if type(pair[1]) is not unmarked or pair[1]]
        if isinstance(item, tuple | frozenset):
            self.named += zip(getattr(item, "_fields", ()), item, strict=False)
            return kind.__name__, _condensed(item)
        if isinstance(item, type | ModuleType):
            return item.__name__, []
        if isinstance(item, FunctionType):
            item = original_of(item)
            is_users = is_users_file(item.__code__.co_filename) and not self._in_outline
            return item.__name__, [item.__closure__, item.__defaults__, item.__kwdefaults__, vars(item)] * is_users
        if isinstance(item, GeneratorType):
            return self._open_generator(item)
        if isinstance(item, Enum):
            return kind.__name__, [item.name]
        if is_machinery(item) or is_cache(item):
            return kind.__name__, []
        if isinstance(item, Iterator) and not has_fields(item):
            return kind.__name__, _position(item)
        if isinstance(item, (*COLLECTIONS, bytearray, array, CellType)) or is_array(item):
            return kind.__name__, [] if self._in_outline else [*_condensed(item), *self._fields(item)]
        if has_fields(item) and not self._reach.is_pickled_by_library(kind):
            return kind.__name__, [] if self._in_outline else self._fields(item)
        if isinstance(item, MethodType | functools.partial | property | staticmethod | classmethod):
            return kind.__name__, inner_objects(item)
        return fingerprint.of_data(item), self._fields(item) if self._reach.code.owns(kind) else []

    def _fields(self, item: Any) -> list[Any]:
        fields = sorted(Fields(item).read().items()) if has_fields(item) else []
        self.named += fields
        return [part for field in fields for part in field]

    def _open_generator(self, generator: Any) -> tuple[str, list[Any]]:
        if (frame := generator.gi_frame) is None:
            return "ended", []
        variables = dict(frame.f_locals)
        self.named += variables.items()
        # Only the garbage collector knows of what has no name, such as the iterator of a `for` loop.
        loops = [each for each in gc.get_referents(generator) if isinstance(each, Iterator)]
        return f"{frame.f_code.co_name} {frame.f_lasti}", [*variables, *variables.values(), *loops]


def _is_tally(item: Any) -> bool:
    return type(item) is Counter or (type(item) is defaultdict and item.default_factory in (int, bool, list, set))


def _is_unordered(item: Any) -> bool:
    return isinstance(item, set | frozenset) or _is_tally(item)


def _own_members(namespace: Fields) -> Iterator[tuple[str, Any]]:
    """Leave out what a class only repeats from a base, as a pickle of the class does."""
    bases = namespace.owner.__bases__ if isinstance(namespace.owner, type) else ()
    for name, value in namespace.read().items():
        if not any(name in vars(base) and vars(base)[name] is value for base in bases):
            yield name, value


def _condensed(collection: Any) -> list[Any]:
    """Return the items of a collection, or one text that stands for them where that is quicker."""
    items = list(collection) if isinstance(collection, tuple | frozenset) else contents(collection)
    if _TEXTUAL.issuperset(map(type, items)):
        with suppress(ValueError):  # An integer is too long to write in decimal.
            return [repr(sorted(map(repr, items)) if isinstance(collection, set | frozenset) else items)]
    return items


def _position(iterator: Any) -> list[Any]:
    if type(iterator).__module__ in ("builtins", "collections", "_collections"):
        try:
            return list(iterator.__reduce__()[1:])
        except (TypeError, RuntimeError):  # It has no such method, or what it goes through has changed size.
            pass
    return [each for each in gc.get_referents(iterator) if not isinstance(each, type | CodeType | FrameType)]


def _text(atom: Any) -> bytes:
    return (hex(atom) if type(atom) is int else repr(atom)).encode(errors="backslashreplace")


def _hash(tag: bytes, parts: list[bytes]) -> bytes:
    return blake2b(b"%b%b%b" % (tag, repr(list(map(len, parts))).encode(), b"".join(parts)), digest_size=16).digest()
