"""Laying out Python's data in an `Image`, from which each thread gets a copy of its own.

An image has a *segment* for each `Origin` at which its objects are written to: those that never change, those that
are kept from search to search, and those that are put back. The fourth has the program's `Static` words, and the rest
are the user's own arrays, which are read in place. Until it is loaded, a pointer is a segment and an offset.
"""

from array import array
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

from clew.compiler.codec.catalogue import Catalogue, Namespace, code_of, owner_of
from clew.compiler.ir.code import POINTER, WORD_BYTES, words_in
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    ITEM,
    NEVER,
    UNBOUND,
    Cell,
    Const,
    Int,
    Numbers,
    Origin,
    Record,
    Ref,
    Run,
    Type,
    Union,
    bits_for,
    is_tuple,
    is_variant,
)
from clew.compiler.runtime.primitives import Buffer, Opaque

FIXED, STATIC = Origin.NEW, Origin.GIVEN + 1
SEGMENT_SHIFT = 44
# A smaller array is copied. One that is read in place cannot be resized meanwhile.
LEAST_BYTES_IN_PLACE = 1 << 16
Column = Sequence[int]


class Misfit(Exception):
    """A value is not of the type that the code assumes."""


class Image(NamedTuple):
    """`pointers` lists the words to relocate, as a segment and a slice. The program's `own` words end the third."""

    segments: list["array[int]"]
    pointers: list[tuple[int, slice]]
    in_place: list[Any]
    own: int = 0

    def __reduce__(self) -> Any:
        return Image, (self.segments, self.pointers, list(map(bytes, self.in_place)), self.own)


class Encoder:
    """
    Attributes:
        placed: By its `id`, each mutable object's address and type, and the object.
        views: The arrays that can be changed, as a `Decoder` knows them.
        opaque: The objects that compiled code knows only by their number.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.image = Image([array("q") for _ in range(STATIC + 1)], [], [])
        self._least_segment = FIXED
        self.opaque: list[Any] = []
        self._numbers: dict[int, int] = {}
        self.placed: dict[Any, tuple[int, Any, Any]] = {}
        self.views: dict[int, dict[Any, Any]] = {}
        self._pending: list[tuple[Ref, list[Any], int]] = []

    def add(self, value: Any, type: Type, *, is_own: bool = False) -> None:
        """Lay out a value as the next static words. Those that are the program's own come last."""
        self._least_segment, before = Origin.GIVEN if is_own else FIXED, len(self.image.segments[Origin.GIVEN])
        self._block(type, [value], STATIC, owner=FIXED)
        while self._pending:
            holder, values, start = self._pending.pop()
            cell, segment = holder.cell.root, self._segment(holder.cell)
            columns = self._catalogue.columns_of(holder.cls, values, holder.cell)
            for name, field in cell.fields.items():
                words = self._columns(field, columns.get(name) or [UNBOUND.value] * len(values), segment)
                self._fill(field, words, segment, start + cell.offset(name), _stride(holder), len(values))
        if is_own:
            self.image = self.image._replace(own=self.image.own + len(self.image.segments[Origin.GIVEN]) - before)

    def _segment(self, cell: Cell) -> int:
        return max(cell.root.written, self._least_segment)

    def _reserve(self, segment: int, words: int) -> int:
        start = len(self.image.segments[segment])
        self.image.segments[segment].frombytes(bytes(words * WORD_BYTES))
        return start

    def _fill(self, type: Type, columns: list[Column], segment: int, start: int, stride: int, count: int) -> None:
        kinds = (kind for kind in type.layout for _ in range(words_in(kind)))
        for first, (kind, column) in enumerate(zip(kinds, columns, strict=True), start):
            places = slice(first, first + (count - 1) * stride + 1, stride)
            self.image.segments[segment][places] = array("q", column)
            if kind == POINTER:
                self.image.pointers.append((segment, places))

    def _block(self, type: Type, values: Sequence[Any], segment: int, owner: int) -> int:
        """Lay out values side by side, and return their address."""
        columns = self._columns(type, values, owner) if values else []
        start = self._reserve(segment, type.size * len(values))
        if values:
            self._fill(type, columns, segment, start, type.size, len(values))
        return _address(segment, start)

    def _sequences(self, item: Type, values: Sequence[Any], segment: int) -> list[int]:
        start = self._block(item, list(chain.from_iterable(values)), segment, segment)
        return list(accumulate(map((item.size * WORD_BYTES).__mul__, map(len, values[:-1])), initial=start))

    def _columns(self, type: Type, values: Sequence[Any], owner: int) -> list[Column]:
        """Return a column for each word of the type. Raw numbers go to the segment of their `owner`."""
        if isinstance(type, Const):
            is_namespace = isinstance(type.value, Namespace)
            _require(all(each is type.value.target if is_namespace else Const(each) == type for each in values))
            return []
        if isinstance(type, Union):
            return self._unions(type, values, owner)
        if isinstance(type, Numbers):
            return [self._raw(type, values, owner)]
        if isinstance(type, Ref) and type.cls is Buffer:
            return [self._sequences(type.cell.root.fields.get(ITEM, NEVER), values, self._segment(type.cell))]
        classes = {bool, int} if getattr(type, "may_be_bool", False) else {type.python_class, type.cls}
        _require(classes.issuperset(map(_class_of, values)))
        if isinstance(type, Int):
            return _integers(type.bits, values)
        if type is BOOL or type is FLOAT:
            return [array("q", array("d", values).tobytes()) if type is FLOAT else values]
        if isinstance(type, Run):
            distinct = {id(each): each for each in values}
            addresses = dict(zip(distinct, self._sequences(type.item, list(distinct.values()), FIXED), strict=True))
            return [[addresses[id(each)] for each in values], list(map(len, values))]
        if isinstance(type, Ref):
            return [self._objects(type, values)]
        assert isinstance(type, Record)
        if issubclass(type.cls, Opaque):
            return [list(map(self._number, values))]
        _require(set(map(len, values)) == {len(type.items)} if is_tuple(type) else _fit(type.cls, values))
        fields = zip(*values, strict=True) if is_tuple(type) else self._catalogue.columns_of(type.cls, values).values()
        columns = [
            each for item, field in zip(type.items, fields, strict=True) for each in self._columns(item, field, owner)
        ]
        if hasattr(type.cls, "__setitem__"):
            for address, value, _, *rest in zip(columns[0], values, *fields, strict=True):
                self.views.setdefault(address, {})[type.cls, *rest] = value
        return columns

    def _unions(self, type: Union, values: Sequence[Any], owner: int) -> list[Column]:
        by_class: dict[Any, Any] = {each.family: each for each in type.members if each is not BOOL}
        by_class[bool] = BOOL if BOOL in type.members else by_class.get(int)
        constants = [each for each in type.members if isinstance(each, Const)]
        by_identity = {
            id(each.value.target if isinstance(each.value, Namespace) else each.value): each for each in constants
        }
        variants = [each for each in type.members if is_variant(each.cls)]
        places: dict[Any, list[int]] = {id(member): [] for member in type.members}
        for place, value in enumerate(values):
            member = by_identity.get(id(value)) or by_class.get(_class_of(value))
            member = member or next((each for each in variants if _fit(each.cls, [value])), None)
            _require(member is not None)
            places[id(member)].append(place)
        columns, first = [[0] * len(values) for _ in range(type.size)], 1
        for member in type.members:
            if own := places[id(member)]:
                words = [
                    [self._catalogue.tag(member)] * len(own),
                    *self._columns(member, [values[at] for at in own], owner),
                ]
                for column, given in zip([columns[0], *columns[first:]], words, strict=False):
                    for place, word in zip(own, given, strict=True):
                        column[place] = word
            first += member.size
        return list(columns)

    def _raw(self, type: Numbers, values: Sequence[Any], owner: int) -> Column:
        _require(code_of(values[0]) == type.code)
        if isinstance(values[0], memoryview):
            return [self._view(type, each) for each in values]
        joined, start = b"".join(values), len(self.image.segments[owner])
        self.image.segments[owner].frombytes(joined + bytes(-len(joined) % WORD_BYTES))
        sizes = map(getattr(values[0], "itemsize", 1).__mul__, map(len, values[:-1]))
        return list(accumulate(sizes, initial=_address(owner, start)))

    def _view(self, type: Numbers, view: memoryview) -> int:
        """Views of one object share its memory here too."""
        _require(view.format == type.code and type.cell is not None)
        cell = type.cell.root  # type: ignore[union-attr]
        if id(owner := owner_of(view)) not in self.placed:
            if cell.written or view.nbytes < LEAST_BYTES_IN_PLACE:
                address = self._raw(Numbers("B"), [view.tobytes()], Origin.GIVEN if cell.written else FIXED)[0]
            else:
                self.image.in_place.append(view)
                address = _address(STATIC + len(self.image.in_place), 0)
            self.placed[id(owner)] = address, type, view
        address, placed, first = self.placed[id(owner)]
        _require(
            first.nbytes == view.nbytes and (placed.cell == cell or not (placed.cell.root.written or cell.written))
        )
        return address

    def _objects(self, type: Ref, values: Sequence[Any]) -> Column:
        """An object that is met twice is laid out once, so that a change shows under both names."""
        _require(type.origin is not Origin.NEW)  # The code would take it for its own, and not note a write to it.
        cell, stride, placed = type.cell.root, _stride(type), self.placed
        if fresh := list({id(each): each for each in values if id(each) not in placed}.values()):
            start = self._reserve(segment := self._segment(cell), stride * len(fresh))
            self._pending.append((type, fresh, start))
            for number, each in enumerate(fresh):
                placed[id(each)] = _address(segment, start + number * stride), type, each
        found = [placed[id(each)] for each in values]
        _require(all(each[1].cell.root is cell for each in found))
        return [each[0] for each in found]

    def _number(self, value: Any) -> int:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self.opaque)
            self.opaque.append(value)
        return self._numbers[id(value)]


_class_of = type


def _require(holds: bool) -> None:
    if not holds:
        raise Misfit


def _fit(cls: Any, values: Sequence[Any]) -> bool:
    if is_variant(cls):
        return all(type(each) is cls.__implements__ and cls.variant(each) is cls for each in values)
    return "fits" not in vars(cls) or all(map(cls.fits, values))


def _stride(type: Ref) -> int:
    return max(1, type.cell.offset())


def _address(segment: int, word: int) -> int:
    return (segment << SEGMENT_SHIFT) + word * WORD_BYTES


def _integers(bits: int, values: Sequence[int]) -> list[Column]:
    _require(bits_for(min(values), max(values)) <= bits)
    if bits == 64:
        return [values]
    words = array("q", b"".join([each.to_bytes(bits // 8, "little", signed=True) for each in values]))
    return [words[start :: bits // 64] for start in range(bits // 64)]
