"""Making Python's objects hold what their native copies have come to hold."""

import ctypes
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from clew.compiler.codec.contents import Fields
from clew.compiler.codec.decoder import Decoder
from clew.compiler.ir.code import WORD_BYTES
from clew.compiler.ir.types import Numbers, Origin, Ref
from clew.compiler.runtime.caches import Cached
from clew.compiler.runtime.primitives import Box
from clew.compiler.runtime.table import is_ours


def note_changes(decoder: Decoder, given: Iterable[tuple[int, Any, Any]], start: int, before: bytes) -> None:
    """Add to the decoder's `changes` those of given objects, each with its address and its type. Caches are left out.

    `before` has the bytes from `start` on as they were, so that a field that is the same keeps the object that it has.
    """

    def note_fields(type: Ref, holders: dict[int, Any], names: Iterable[str]) -> None:
        found: dict[int, dict[str, Any]] = defaultdict(dict)
        for name in names if type.cell.root.written is Origin.GIVEN else ():
            first, size = type.cell.offset(name) * WORD_BYTES - start, type.cell.root.fields[name].size * WORD_BYTES
            places = [
                at for at in holders if now[at + first : at + first + size] != before[at + first : at + first + size]
            ]
            for address, value in zip(places, decoder.field(type, places, name) if places else (), strict=True):
                found[address][name] = value
        decoder.changes += [(holders[address], Fields(values)) for address, values in found.items()]

    now = ctypes.string_at(start, len(before))
    groups: dict[int, tuple[Any, dict[int, Any]]] = {}
    for address, type, holder in given:
        if type.cls is memoryview and not holder.nbytes:  # It shares its address with the next.
            continue
        (groups.get(id(type)) or groups.setdefault(id(type), (type, {})))[1][address] = holder
    for type, holders in groups.values():
        if not type.cell.is_changed or type.cls is Cached or type.python_class is frozenset:
            continue
        if isinstance(type, Numbers):
            decoder.changes += [(view, ctypes.string_at(at, view.nbytes)) for at, view in holders.items()]
        elif not is_ours(type.cls) or type.cls is Box:
            note_fields(type, holders, type.cell.root.fields)
        else:
            decoder.changes += zip(holders.values(), decoder.contents(type, list(holders)), strict=True)
            note_fields(type, holders, type.cell.root.fields.keys() & {"default_factory"})
