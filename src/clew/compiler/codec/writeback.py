"""Making Python's objects hold what their native copies have come to hold."""

import ctypes
from collections.abc import Iterable
from typing import Any

from clew.compiler.codec.contents import Fields
from clew.compiler.codec.decoder import Decoder
from clew.compiler.ir.code import WORD_BYTES
from clew.compiler.ir.types import Origin, Ref
from clew.compiler.runtime.caches import Cached
from clew.compiler.runtime.table import is_ours


def note_changes(decoder: Decoder, given: Iterable[tuple[int, Any, Any]], start: int, before: bytes) -> None:
    """Add to the decoder's `changes` those of given objects, each with its address and its type. Caches are left out.

    `before` has the bytes from `start` on as they were, so that a field that is the same keeps the object that it has.
    """

    def note_fields(address: int, type: Ref, holder: Any, names: Iterable[str]) -> None:
        found = {}
        for name in names if type.cell.root.written is Origin.GIVEN else ():
            place, size = address + type.cell.offset(name) * WORD_BYTES, type.cell.root.fields[name].size * WORD_BYTES
            if ctypes.string_at(place, size) != before[place - start : place - start + size]:
                found[name] = decoder.field(type, address, name)
        if found:
            decoder.changes.append((holder, Fields(found)))

    is_changed: dict[int, bool] = {}
    for address, type, holder in given:
        if id(type) not in is_changed:
            is_changed[id(type)] = type.cell.is_changed and type.cls is not Cached
        if not is_changed[id(type)] or isinstance(holder, frozenset):
            continue
        if isinstance(holder, memoryview):
            decoder.changes.append((holder, ctypes.string_at(address, holder.nbytes)))
        elif not is_ours(type.cls) or isinstance(holder, type.cls):
            note_fields(address, type, holder, type.cell.root.fields)
        else:
            decoder.changes.append((holder, decoder.contents(type, address)))
            note_fields(address, type, holder, type.cell.root.fields.keys() & {"default_factory"})
