"""The layers that a search remembers, and how a new one is sifted against them."""

from collections.abc import Callable
from itertools import chain

from clew.search.graph.packed.sieve import KeySet, Layer, Order, Sieve, size_of
from clew.search.graph.packed.store import SHARE_OF_LIMIT
from clew.search.graph.packing import Keys, Packing
from clew.search.graph.space import Space
from clew.search.protocol import Steps

# What the ways of sifting cost, in units of one key read by the sieve.
COST_OF_CHUNK = 1000
COST_IN_TABLE = 16


class ClosedList:
    """Layers, oldest first. `shortest` keeps them all for the way back; `layers` keeps those that can be repeated.

    Where every layer can be repeated, a deep search would spend its time reading them again and again. It then puts
    them in one table instead, if there is room.
    """

    def __init__(self, space: Space, sieve: Sieve) -> None:
        self._sieve, self._store, self._keeps_all = sieve, sieve.store, space.seeks
        # How many of the latest layers a child may repeat, if not all.
        self._reach = 2 if space.reversible else 0 if space.graded else None
        self.layers: list[Layer] = []
        self._all_keys = self._all_chunks = self._wasted = 0
        self._table: KeySet | None = None

    def add(self, layer: Layer) -> None:
        """Append a whole layer."""
        self.layers.append(layer)
        self._all_keys, self._all_chunks = self._all_keys + size_of(layer), self._all_chunks + len(layer)

    def forget(self) -> None:
        """Let go of the layer that the latest has put out of reach."""
        if self._reach is not None and len(self.layers) > (kept := max(1, self._reach)):
            layer = self.layers[-kept - 1]
            layer[:] = map(self._store.evicted, layer) if self._keeps_all else []

    def earlier(self) -> Callable[[], list[Layer]]:
        """Return a way to get, also later on, the layers before the latest that the next can repeat."""
        layers, start, stop = self.layers, self._first_repeatable, len(self.layers) - 1
        return lambda: layers[start:stop]

    @property
    def _first_repeatable(self) -> int:
        return 0 if self._reach is None else max(0, len(self.layers) - self._reach)

    @property
    def keys_to_read(self) -> int:
        """The known keys that a sifting has to read."""
        if self._reach is None:
            return 0 if self._table else self._all_keys
        return sum(map(size_of, self.layers[self._first_repeatable :]))

    def sift(self, new: Layer, fresh: Layer, packing: Packing, take: Callable[[Keys, Order | None], None]) -> Steps:
        """Hand `take` the keys of `fresh` that are neither known nor in `new`, each once. It must add them to `new`."""
        if self._reach is None:
            yield from self._consider_table(new, size_of(fresh), packing)
        if self._table is None:
            yield from self._sieve.sift([*self.layers[self._first_repeatable :], list(new)], fresh, packing, take)
            return
        for chunk in fresh:
            if len(keys := self._table.admit(chunk.read(packing))):
                take(keys, None)
            yield ()

    def _consider_table(self, new: Layer, offered: int, packing: Packing) -> Steps:
        known = self._all_keys + size_of(new)
        if self._table and self._table.packing is packing and self._table.room >= known + offered:
            return
        self._table, store = None, self._store
        self._wasted += max(0, known + COST_OF_CHUNK * self._all_chunks - COST_IN_TABLE * offered)
        affordable = SHARE_OF_LIMIT * store.limit if store.folder else (store.limit - store.held) / 2
        if self._wasted > COST_IN_TABLE * known and 8 * KeySet.words(packing, known + offered) <= affordable:
            self._table = table = KeySet(store, packing, known + offered)
            chunks = chain(*self.layers, new)
            yield from self._sieve.pool.share(lambda _, chunk: table.admit(chunk.read(packing)), chunks, 1)
