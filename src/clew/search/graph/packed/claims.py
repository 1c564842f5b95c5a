"""Trying moves backwards on packed keys, and showing the move that breaks a claim. See `graph.claims`."""

from itertools import pairwise

from clew.errors import InputError
from clew.search.graph import claims
from clew.search.graph.packed.children import ChildBuffer
from clew.search.graph.packed.closed import ClosedList
from clew.search.graph.packed.path import select_parents
from clew.search.graph.packed.sieve import Layer, size_of
from clew.search.graph.packing import Keys
from clew.search.graph.space import Space
from clew.search.protocol import Working

# The most that a `KeySet` takes for each word that it has room for.
TABLE_BYTES_PER_WORD = 32


def try_ways_back(space: Space, buffer: ChildBuffer, before: Layer, layer: Layer) -> Working[None]:
    """Refuse `reversible` if a state of `layer` has no move into the one `before` it.

    If that does not fit in a table, it is taken in several parts, each of which spreads over all the partitions.
    """
    store = buffer.store
    passes = 1 + size_of(before) * buffer.packing.width * TABLE_BYTES_PER_WORD // max(store.spare, store.block_bytes)
    for turn in range(passes if before else 0):
        layer = yield from select_parents(buffer, layer, before, slice(turn, None, passes), having=False)
    if before and layer:
        raise (yield from _refute(space, buffer, before, layer[0].read(buffer.packing, 0, 1)))


def explain_repeat(space: Space, buffer: ChildBuffer, closed: ClosedList, key: Keys) -> Working[InputError]:
    """Show how a child of the last layer came to repeat an old state, or an earlier move at fault."""
    layers, lesser = closed.layers(), None
    if len(layers) == len(closed.sizes) and closed.forgot is None:  # Then none has been merged.
        for depth, (before, layer) in enumerate(pairwise([[], *layers])):
            if space.reversible:
                yield from try_ways_back(space, buffer, before, layer)
            if any(chunk.holds(key, buffer.packing) for chunk in layer):
                lesser = depth
    return (yield from _refute(space, buffer, closed.last, key, (lesser, len(closed.sizes))))


def _refute(
    space: Space, buffer: ChildBuffer, layer: Layer, key: Keys, depths: tuple[int | None, int] = (None, 0)
) -> Working[InputError]:
    wanted = buffer.store.keep(key, buffer.packing)
    parents = yield from select_parents(buffer, layer, [wanted])
    return claims.refute(space, buffer.states(parents), next(buffer.states([wanted])), depths)
