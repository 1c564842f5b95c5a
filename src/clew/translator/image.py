"""Python's data as machine words: fields, constants and the root state.

The data that a program reads is laid out in one `Image`, which each worker copies to the start of its memory.
"""

import dataclasses
import struct
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from clew.compiler.refusal import TOO_LARGE, Ground, Refusal
from clew.problem import Problem
from clew.translator.inference import Inference
from clew.translator.ir import WORD_BYTES
from clew.translator.types import (
    INT,
    LARGEST,
    LARGEST_SCRATCH_SET,
    NONE,
    OBJECT,
    RECORD_WORDS,
    SMALLEST,
    TEXT,
    Array,
    Cell,
    Float,
    Int,
    List,
    Range,
    Record,
    Run,
    ScratchSet,
    Table,
    Type,
    Union,
    field_names,
    number_type,
)

HASH_FACTOR = 0x2545F4914F6CDD1D
HASH_SHIFT = 32
_DICTS = (dict, defaultdict, Counter, OrderedDict)
# A record's class may define these. Any other special method could change what an operator does.
_HARMLESS = {
    "__repr__",
    "__str__",
    "__hash__",
    "__getnewargs__",
    "__class_getitem__",
    "__replace__",
    "__annotate_func__",
}


def is_record_class(cls: Any) -> bool:
    """Say whether `cls` is a `NamedTuple` or a dataclass whose instances are nothing but their fields."""
    if issubclass(cls, tuple):
        own = [vars(base) for base in cls.__mro__ if base.__module__ not in ("builtins", "typing")]
        special = [
            (names, name) for names in own for name in names if name[:2] == "__" and callable(getattr(cls, name))
        ]
        return hasattr(cls, "_fields") and all(
            name in _HARMLESS or (name == "__new__" and "_fields" in names) for names, name in special
        )
    is_plain = cls.__getattribute__ is object.__getattribute__ and not issubclass(cls, Problem)
    return dataclasses.is_dataclass(cls) and is_plain


def items_of(record: Any) -> list[Any]:
    return list(record) if isinstance(record, tuple) else [getattr(record, name) for name in field_names(type(record))]


class Catalogue:
    """The types of the Python objects that a program reads."""

    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._known: dict[int, tuple[Any, Type]] = {}
        self._scratch: dict[int, Any] = {}
        self._stand_ins: dict[int, ScratchSet] = {}
        self._vetted: dict[int, Any] = {}

    def type_of_root(self, root: Any, earlier_root: Any) -> Type:
        """The lists, sets and arrays that `root()` makes afresh are *scratch*: the search may change them."""
        lasting = {id(each): each for each in _containers(earlier_root)}
        for each in {id(each): each for each in _containers(root) if id(each) not in lasting}.values():
            if type(each) is set:
                if len(each) <= LARGEST_SCRATCH_SET and all(map(_is_key, each)):
                    stand_in = self._stand_ins[id(each)] = ScratchSet(list(each))
                    self._scratch |= {id(each): each, id(stand_in.items): stand_in.items}
            elif type(each) is list or (each.flags.writeable and not _overlaps(each, lasting.values())):
                if _overlaps(each, self._scratch.values()):
                    raise Refusal("two arrays of the root state are views of one another; copy one")
                self._scratch[id(each)] = each
        return self.type_of(root)

    def type_of_constant(self, data: Any) -> Type:
        if self._scratch and id(data) not in self._vetted:
            for each in _containers(data):
                if id(each) in self._scratch or _overlaps(each, self._scratch.values()):
                    raise Refusal("`root` keeps part of its state outside the state; make it a local variable there")
            self._vetted[id(data)] = data
        return self.type_of(data)

    def as_compiled(self, data: Any) -> Any:
        """Return the form in which compiled code holds `data`. It differs only for a set that is scratch."""
        return self._stand_ins.get(id(data), data)

    def is_scratch(self, data: Any) -> bool:
        return id(data) in self._scratch

    def type_of(self, data: Any) -> Type:
        if type(data) is int and SMALLEST <= data <= LARGEST:  # Nearly all of a large field.
            return INT
        if number := number_type(type(data)):
            if isinstance(number, Int) and not SMALLEST <= int(data) <= LARGEST:
                raise Refusal(TOO_LARGE, ground=Ground.LIMIT)
            return number
        if id(data) not in self._known:
            self._known[id(data)] = data, self._type_of_container(self.as_compiled(data))
        return self._known[id(data)][1]

    def _type_of_container(self, data: Any) -> Type:
        cls, shared = type(data), not self.is_scratch(data)
        if data is None or cls is str:
            return NONE if data is None else TEXT
        if cls is range:
            self._join([data.start, data.step, (data.stop - data.start)])
            return Range()
        if cls is list:
            return List(Cell(self._join(data)), shared)
        if cls in (*_DICTS, set, frozenset) and all(map(_is_key, data)):
            is_set = cls not in _DICTS
            return Table(self._join(data), self._join(() if is_set else data.values()), is_set, cls is dict)
        if _is_array(data) and data.ndim and data.dtype.isnative and number_type(data.dtype.type):
            return Array(data.dtype, data.ndim, shared)
        if cls is not tuple and not _is_record(data):
            return OBJECT
        record = Record(tuple(map(self.type_of, items_of(data))), cls)
        is_long = len(record.items) > 2 * RECORD_WORDS
        is_uniform = len({item.family for item in record.items}) == 1
        if cls is tuple and (is_long or (is_uniform and record.size > RECORD_WORDS)):
            return Run(self._inference.join_all(record.items))
        return record

    def _join(self, items: Iterable[Any]) -> Type:
        return self._inference.join_all(map(self.type_of, items))


def _is_array(data: Any) -> bool:
    return "numpy" in sys.modules and type(data) is getattr(sys.modules["numpy"], "ndarray", None)


def _is_key(data: Any) -> bool:
    if isinstance(data, tuple):
        return (type(data) is tuple or _is_record(data)) and all(map(_is_key, data))
    return data is None or type(data) is str or isinstance(number_type(type(data)), Int)


def _is_record(data: Any) -> bool:
    cls = type(data)
    if not is_record_class(cls):
        return False
    names = field_names(cls)
    return set(getattr(data, "__dict__", ())) <= set(names) and all(hasattr(data, name) for name in names)


def _containers(data: Any) -> Iterator[Any]:
    """Yield the lists, sets and arrays that `data` is or holds."""
    queue, seen = [data], set()
    for each in queue:
        if type(each) in (int, float, bool, str) or id(each) in seen:
            continue
        seen.add(id(each))
        if type(each) in (list, set) or _is_array(each):
            yield each
        if isinstance(each, list | tuple | dict):
            queue += each.values() if isinstance(each, dict) else each
        elif _is_record(each):
            queue += items_of(each)


def _overlaps(data: Any, others: Iterable[Any]) -> bool:
    return _is_array(data) and any(
        _is_array(each) and sys.modules["numpy"].may_share_memory(data, each) for each in others
    )


class Address(int):
    """A word that counts bytes from the start of the image."""


class Image(NamedTuple):
    """`addresses` lists the words to which the image's own address must be added."""

    words: "array[int]"
    addresses: "array[int]"


class Encoder:
    """Lays out data. A list or array that is met twice is laid out once, so that a change shows under both names."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._image = Image(array("q"), array("q"))
        self._placed: dict[int, list[int]] = {}

    def image(self, directory: list[tuple[Any, Type]]) -> Image:
        """Return an image that begins with these values, side by side."""
        self._image.words.extend([0] * sum(type.size for _, type in directory))
        words = [each for data, type in directory for each in self.words(data, type)]
        self._image.words[: len(words)] = array("q", words)
        self._image.addresses.extend(index for index, each in enumerate(words) if isinstance(each, Address))
        return self._image

    def words(self, data: Any, type: Type) -> list[int]:
        match type:
            case Int():
                return [int(data)]
            case Float():
                return list(struct.unpack("q", struct.pack("d", data)))
            case Record():
                data = self._catalogue.as_compiled(data)
                return [each for pair in zip(items_of(data), type.items, strict=True) for each in self.words(*pair)]
            case Run():
                return [self._place_items(map(ord, data) if type.is_text else data, type.item), len(data)]
            case Range():
                return [data.start, data.step, len(data)]
            case List() | Array():
                if id(data) not in self._placed:
                    self._placed[id(data)] = self._list(data, type) if isinstance(type, List) else self._array(data)
                return self._placed[id(data)]
            case Table():
                values = self._place_items(() if type.is_set else data.values(), type.value)
                index = _hash_index(data)
                return [self._place_items(data, type.key), values, len(data), self._place(index), len(index) - 1]
            case Union():
                tag = self._catalogue.type_of(data).tag
                parts = (self.words(data, each) if each.tag == tag else [0] * each.size for each in type.members)
                return [tag, *(each for part in parts for each in part)]
        return []

    def _list(self, data: list[Any], type: List) -> list[int]:
        room = len(data) if self._catalogue.is_scratch(data) else -1
        return [self._place([self._place_items(data, type.item), len(data), room])]

    def _array(self, data: Any) -> list[int]:
        address, raw = self._place([]), data.tobytes()
        self._image.words.frombytes(raw + bytes(-len(raw) % WORD_BYTES))
        return [address, *data.shape, *dense_strides(data.shape)]

    def _place_items(self, items: Iterable[Any], type: Type) -> Address:
        return self._place([each for item in items for each in self.words(item, type)])

    def _place(self, words: list[int]) -> Address:
        start = len(self._image.words)
        self._image.words.extend(words)
        self._image.addresses.extend(index for index, each in enumerate(words, start) if isinstance(each, Address))
        return Address(start * WORD_BYTES)


def plain_words(data: Any, type: Type) -> list[int] | None:
    """Return the words of a value of a type that holds no address, or `None` if it is not of that type."""
    inference = Inference()
    catalogue = Catalogue(inference)
    with suppress(Refusal):
        if inference.join(type, catalogue.type_of(data)) == type:
            return Encoder(catalogue).words(data, type)
    return None


def dense_strides(shape: tuple[int, ...]) -> list[int]:
    strides = [1]
    for extent in reversed(shape[1:]):
        strides.insert(0, strides[0] * extent)
    return strides


def _hash_index(keys: Any) -> list[int]:
    """Return an open-addressed table of the keys' positions, with -1 for a gap. `tables.find` reads it."""
    index = [-1] * (4 << len(keys).bit_length())
    for position, key in enumerate(keys):
        place = _hash(key, 0) >> HASH_SHIFT
        while index[place % len(index)] >= 0:
            place += 1
        index[place % len(index)] = position
    return index


def _hash(key: Any, code: int) -> int:
    if isinstance(key, tuple | str):
        for item in map(ord, key) if isinstance(key, str) else key:
            code = _hash(item, code)
    elif isinstance(number_type(type(key)), Int):
        code = (code + int(key) + 1) * HASH_FACTOR % 2**64
    return code
