"""The snapshot of `layers`, which either engine writes and either reads, on any number of workers.

Its state is a dict:

    format   1
    sizes    the size of each whole layer
    last     the keys of the last of them, in pieces
    earlier  the keys before it that may yet be repeated, in pieces
    old      the keys before those, which a claim says are never repeated, in pieces
    forgot   null, or the first depth that was searched without all of `old`
    changes  only for a class with history: what it had changed in its data (see `history.stored`)
    shape    how to read a record (see `records`): "int", "bool", null, [shape], or {"class": name, "items": shapes}
    fields   a list of packings, each [low, bits, word, shift] for every position of a row (see `packing`)

A piece is {"array": name, "packing": index}, for an array of unsigned 64-bit words with one key to a line, or
{"states": [...]} for states that cannot be packed. No order, hash or partition is assumed of any piece, unless there
are `changes`: the keys of `last` are then in the order in which they were met. A snapshot that
lacks `old` and `forgot` has kept no old layer.
"""

from collections import UserDict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from clew.errors import InputError
from clew.search.graph.literals import Classes, encode, name_of
from clew.search.graph.records import Flattener, Shape, Unpackable
from clew.search.graph.space import Space
from clew.search.protocol import Snapshot

if TYPE_CHECKING:
    from clew.search.graph.packing import Keys, Packing

FORMAT = 1
GROUPS = ("old", "earlier", "last")
STATES_IN_A_PIECE = 65_536

# Keys that are read only when the file is written.
Piece = tuple["Packing", Callable[[], "Keys"]]
# Describes the groups, when a snapshot is due.
Save = Callable[[], Snapshot]


def packed_snapshot(shape: Shape, *groups: Iterable[Piece]) -> Snapshot:
    """Describe packed groups."""
    readers = _Lazy()
    packings: dict[Any, int] = {}

    def describe(packing: "Packing", read: Callable[[], "Keys"]) -> dict[str, Any]:
        name = f"keys{len(readers)}"
        readers[name] = read
        return {"array": name, "packing": packings.setdefault(packing.fields, len(packings))}

    state = {name: [describe(*piece) for piece in group] for name, group in zip(GROUPS, groups, strict=True)}
    fields = [[list(field) for field in packing] for packing in packings]
    return Snapshot({"format": FORMAT, "shape": _shape_data(shape), "fields": fields, **state}, readers)


def plain_snapshot(*groups: Collection[Hashable]) -> Snapshot:
    """Describe the interpreter's groups: packed if they can be, so that the other engine can take them up."""
    flattener = Flattener(exact=True)
    try:
        pieces = [list(_pack(keys, flattener)) for keys in groups]
    except Unpackable:
        state = {name: [{"states": list(map(encode, keys))}] for name, keys in zip(GROUPS, groups, strict=True)}
        return Snapshot({"format": FORMAT, "shape": None, "fields": [], **state})
    return packed_snapshot(flattener.shape, *pieces)


class Saved:
    """A snapshot, read. A *group* is one of `GROUPS`."""

    def __init__(self, snapshot: Snapshot, space: Space) -> None:
        self.snapshot, self._state, self._classes = snapshot, {"old": (), **snapshot.state}, Classes(space)
        if self._state["format"] != FORMAT:
            raise InputError("the checkpoint's layers were saved by a later release of Clew: upgrade to resume them")
        self.changes: list[Any] | None = self._state.get("changes")
        self.sizes: list[int] = list(self._state["sizes"])
        self.forgot: int | None = self._state.get("forgot", 1 if space.reversible or space.graded else None)
        self.is_packed = bool(self._state["fields"])
        self.shape = self._read_shape(self._state["shape"])

    def packings(self) -> list["Packing"]:
        """Return the packings that the pieces use. There are none if the states could not be packed."""
        from clew.search.graph.packing import Packing

        return [Packing(fields) for fields in self._state["fields"]]

    def pieces(self, group: str) -> Iterator[tuple["Packing", "Keys"]]:
        """Yield the packed keys of a group."""
        packings = self.packings()
        for piece in self._state[group]:
            yield packings[piece["packing"]], self.snapshot.arrays[piece["array"]]

    def keys(self, group: str) -> Iterator[Hashable]:
        """Yield the keys of a group as states."""
        if self.is_packed:
            for packing, keys in self.pieces(group):
                yield from packing.states(keys, self.shape)
        else:
            for piece in self._state[group]:
                yield from map(self._classes.decode, piece["states"])

    def _read_shape(self, data: Any) -> Shape:
        if isinstance(data, Mapping):
            return (self._classes.named(data["class"]), *map(self._read_shape, data["items"]))
        if isinstance(data, list | tuple):
            return [self._read_shape(data[0])]
        return {"int": int, "bool": bool, None: None}[data]


def _shape_data(shape: Shape) -> Any:
    if isinstance(shape, tuple):
        return {"class": name_of(shape[0]), "items": list(map(_shape_data, shape[1:]))}
    if isinstance(shape, list):
        return [_shape_data(shape[0])]
    return shape and shape.__name__


def _pack(states: Iterable[Hashable], flattener: Flattener) -> Iterator[Piece]:
    from clew.search.graph.packing import Packing, spans_of

    source = iter(states)
    while rows := list(map(flattener.row, islice(source, STATES_IN_A_PIECE))):
        packing = Packing.covering(spans_of(rows))
        yield packing, packing.pack(rows).view


class _Lazy(UserDict[str, Any]):
    def __getitem__(self, name: str) -> "Keys":
        keys: Keys = self.data[name]()
        return keys
