"""The layers that a search remembers, and how a new one is sifted against them."""

from contextlib import suppress
from functools import partial
from itertools import chain, islice

from clew.search.graph import claims
from clew.search.graph.packed.sieve import KeySet, Layer, Repeated, Sieve, size_of
from clew.search.graph.packed.store import Store
from clew.search.graph.packing import Keys, Packing
from clew.search.graph.records import Shape
from clew.search.graph.saving import Save, packed_snapshot
from clew.search.graph.space import Space
from clew.search.protocol import UNLIMITED, Snapshot, Working

# What the ways of sifting cost, in units of one key read by the sieve.
COST_OF_CHUNK = 1000
COST_IN_TABLE = 16
# Old layers that lie on disk, or are kept for a path anyway, are read until they outweigh the live ones by this much.
ALLOWANCE = 16
# A batch is due once it holds this share of all the states.
BATCH_SHARE = 0.2


class ClosedList:
    """`old`, `earlier` and `last` are the groups of a snapshot, and `forgot` is as there; see `saving`.

    `shortest` keeps even the layers that it has forgotten, for the path.

    A deep search would spend its time reading its layers again and again. With no claim it then puts them in one table,
    if there is room. A reversible one forgets them. A graded one checks its layers in batches.

    Attributes:
        unproven: How many of the latest layers await such a batch.
    """

    def __init__(self, space: Space, store: Store) -> None:
        self._space, self._store = space, store
        self.old: list[Layer] = []
        self.earlier: list[Layer] = []
        self.last: Layer = []
        self.sizes: list[int] = []
        self.forgot: int | None = None
        self.nodes = self.unproven = self._unproven_keys = self._chunks = self._wasted = 0
        self._batch, self._longest_batch = False, UNLIMITED
        self._table: KeySet | None = None

    def restore(self, sizes: list[int], forgot: int | None, old: Layer, earlier: Layer, last: Layer) -> None:
        """Take up the groups of a snapshot."""
        self.old, self.earlier, self.last = [old] if old else [], [earlier] if earlier else [], last
        self.sizes, self.nodes, self.forgot = list(sizes), sum(sizes), forgot
        self._chunks = len(old) + len(earlier) + len(last)

    def layers(self) -> list[Layer]:
        """Return all that are kept, oldest first."""
        return [*self.old, *self.earlier, self.last]

    def add(self, layer: Layer) -> None:
        """Append a whole layer. A way to save that was handed out before stays true."""
        space, store, latest = self._space, self._store, [self.last] if self.last else []
        leaving = self.earlier if space.reversible else latest if space.graded else []
        if self.forgot is None or space.seeks:
            self.old += [list(map(store.evicted, each)) for each in leaving]
        elif space.graded and claims.is_milestone(len(self.sizes)):
            chunk = self.last[0]
            self.old.append([store.keep(chunk.read(chunk.packing, 0, 1), chunk.packing)])
        if space.reversible:
            self.earlier = latest
        elif not space.graded:
            self.earlier += latest
        self.sizes.append(size_of(layer))
        self.last, self.nodes, self._chunks = layer, self.nodes + self.sizes[-1], self._chunks + len(layer)
        if self._batch:
            self.unproven, self._unproven_keys = self.unproven + 1, self._unproven_keys + self.sizes[-1]
        allowance = ALLOWANCE if store.folder or space.seeks else 1
        if space.reversible and claims.may_forget(self.sizes, self.nodes, allowance):
            self.forget()

    def forget(self) -> bool:
        """Let go of the old layers for good if the search can do without them, and say whether it did so now."""
        space = self._space
        if self.forgot is not None or not (space.reversible or (space.graded and not space.seeks)):
            return False
        self.old, self.forgot = self.old if space.seeks else [], len(self.sizes) - self.unproven
        self._batch, self.unproven = False, 0
        return True

    def saver(self, packing: Packing, shape: Shape) -> Save:
        """Return a way to save the layers as they are now."""
        groups = [(layers, len(layers)) for layers in (self.old, self.earlier, [self.last])]

        def read(layer: Layer, index: int) -> Keys:
            return layer[index].read(packing)

        def save() -> Snapshot:
            # A chunk is looked up only when it is written, so a snapshot that is kept pins none that has been replaced.
            pieces = (
                [(packing, partial(read, layer, at)) for layer in islice(*group) for at in range(len(layer))]
                for group in groups
            )
            return packed_snapshot(shape, *pieces)

        return save

    @property
    def keys_to_read(self) -> int:
        """The known keys that a sifting has to read."""
        if self.forgot is None and not self._table and not self._batch:
            return self.nodes
        return sum(self.sizes[-2:]) if self._space.reversible else 0

    def sift(self, sieve: Sieve, new: Layer, fresh: Layer, packing: Packing) -> Working[None]:
        """Add to `new` the keys of `fresh` that are not known, each once. Raise `Repeated` if one breaks the claim."""
        if self.forgot is None:
            yield from self._reorganise(sieve, new, size_of(fresh), packing)
        if self._table:
            for chunk in fresh:
                if len(keys := self._table.admit(chunk.read(packing))):
                    new.append(self._store.keep(keys, packing))
                yield ()
        elif self._space.graded:
            yield from sieve.sift([list(new)], fresh, packing, new, [] if self._batch else self.layers())
        else:
            old = self.old if self.forgot is None else []
            yield from sieve.sift([*self.earlier, self.last, list(new)], fresh, packing, new, old)

    @property
    def is_due(self) -> bool:
        """Say whether the batch is full."""
        return self._unproven_keys > BATCH_SHARE * self.nodes or self.unproven >= self._longest_batch

    def prove(self, sieve: Sieve, packing: Packing) -> Working[bool]:
        """Say whether the unproven layers repeat no state. Otherwise drop them, to be redone in smaller batches."""
        if not (count := self.unproven):
            return True
        layers, merged = self.layers(), Layer()
        sieve.expect(self._unproven_keys * packing.width)
        with suppress(Repeated):
            yield from sieve.sift([], list(chain(*layers[-count:])), packing, merged, layers[:-count])
        holds = size_of(merged) == self._unproven_keys
        if not holds:
            *self.old, self.last = layers[:-count]
            self.sizes, self.nodes = self.sizes[:-count], self.nodes - self._unproven_keys
            self._batch, self._longest_batch = count >= 4, count // 4
        elif self._store.folder and not self._space.seeks and count > 2:
            # Long stretches of few partitions suit a disk.
            self.old = [*layers[:-count], merged]
        self.unproven = self._unproven_keys = 0
        return holds

    def _reorganise(self, sieve: Sieve, new: Layer, offered: int, packing: Packing) -> Working[None]:
        known = self.nodes + size_of(new)
        if self._table and self._table.packing is packing and self._table.room >= known + offered:
            return
        self._table, store = None, self._store
        self._wasted += max(0, known + COST_OF_CHUNK * self._chunks - COST_IN_TABLE * offered)
        if self._wasted <= COST_IN_TABLE * max(known, claims.FEW_STATES):
            return
        if self._space.reversible:
            self.forget()
        elif self._space.graded:
            self._batch = self._longest_batch > 0
        elif 8 * KeySet.words(packing, known + offered) <= store.spare:
            self._table = table = KeySet(store, packing, known + offered)
            chunks = chain(*self.layers(), new)
            yield from sieve.pool.share(lambda _, chunk: table.admit(chunk.read(packing)), chunks, 1)
