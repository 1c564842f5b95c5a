"""Breadth-first search on packed keys: make a layer's children, sort them into partitions, and sift each."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any

from clew.search.graph.packed.children import ChildBuffer
from clew.search.graph.packed.claims import Guard
from clew.search.graph.packed.closed import ClosedList
from clew.search.graph.packed.expansion import Expander
from clew.search.graph.packed.listing import sorted_states
from clew.search.graph.packed.path import first_path
from clew.search.graph.packed.pool import WorkerPool
from clew.search.graph.packed.sieve import Layer, Order, Sieve, size_of
from clew.search.graph.packed.store import SHARE_OF_LIMIT, Store
from clew.search.graph.packing import Keys, Packing, joined, widened
from clew.search.graph.progress import Progress
from clew.search.graph.records import Shape, row_of
from clew.search.graph.saving import Piece, Saved, packed_snapshot
from clew.search.graph.space import Space, UnexplainedFault
from clew.search.protocol import Snapshot, Steps

# Children are sifted before their layer ends once they outweigh both this many blocks and twice the known keys.
BLOCKS_UNSIFTED = 96


def packed_search(space: Space, progress: Progress, expander: Expander, saved: Saved | None) -> Steps:
    """Search layer by layer, from `saved` or else from the root."""
    if saved:
        spans = joined(*(packing.spans() for packing in saved.packings()))
        search = _Search(space, progress, expander, Packing.covering(spans))
        return (yield from search.resume(saved))
    start = space.start()
    if not start:
        return progress.exhaust(0)
    if space.seeks and any(map(space.problem.is_solution, start.values())):
        return progress.solve((), 1)
    rows = list(map(row_of, start))
    packing = widened(None, rows, expander.shape)
    search = _Search(space, progress, expander, packing)
    return (yield from search.go_on([search.store.keep(packing.pack(rows), packing)]))


class _Search:
    def __init__(self, space: Space, progress: Progress, expander: Expander, packing: Packing) -> None:
        self.space, self.progress, self.store = space, progress, Store(progress.control)
        self.sieve = Sieve(self.store, WorkerPool(progress.control, self.store))
        self.buffer, self.closed = ChildBuffer(expander, packing, self.sieve), ClosedList(space, self.sieve)
        self.sizes: list[int] = []
        self.nodes = 0
        self.children_per_parent = 1.0
        self.guard = Guard(space, self.buffer, self.sieve)

    def resume(self, saved: Saved) -> Steps:
        groups: dict[str, Layer] = {"earlier": [], "last": []}
        for group, layer in groups.items():
            for packing, keys in saved.pieces(group):
                block = max(1, self.store.block_bytes // (8 * packing.width))
                layer += (self.store.keep(keys[at : at + block], packing) for at in range(0, len(keys), block))
                yield ()
        self.sizes, self.nodes = saved.sizes[:-1], sum(saved.sizes[:-1])
        self.closed.add(groups["earlier"])
        yield from self.go_on(groups["last"])

    def go_on(self, layer: Layer) -> Steps:
        while layer:
            before = self.closed.layers[-1] if self.closed.layers else []
            yield from self.guard.check_ways_back(before, layer)
            self._accept(layer)
            if not self.progress.goes_deeper(self.sizes):
                return self.progress.cut_off()
            layer = yield from self._next_layer(layer)
            if self.buffer.solved:
                self.buffer.chunks.clear()
                places = yield from first_path(self.space, self.closed.layers, self.buffer, self.sieve)
                return self.progress.solve(places, self.nodes + 1)
            yield from self.guard.check_dead_ends(before)
        return self.progress.exhaust(self.nodes)

    def _accept(self, layer: Layer) -> None:
        packing, shape = self.buffer.packing, self.buffer.expander.shape
        depth, size = len(self.sizes), size_of(layer)
        self.closed.add(layer)
        self.sizes.append(size)
        self.nodes += size
        last = partial(sorted_states, layer, packing, shape, self.store.limit // 16)
        save = partial(_snapshot, self.closed.earlier(), layer, packing, shape)
        self.progress.add_layer(self.sizes, self.nodes, last, save)
        self.closed.forget()
        self.guard.note(layer, depth)

    def _next_layer(self, parents: Layer) -> Generator[Any, None, Layer]:
        """Return the layer after `parents`, unless a solution turns up in it."""
        buffer, count, made = self.buffer, size_of(parents), 0
        new: Layer = []
        fresh: Layer = []
        self.sieve.expect(int(self.closed.keys_to_read + count * self.children_per_parent) * buffer.packing.width)
        buffer.begin(parents)
        while True:
            buffer.room = self._room_for_children(new)
            while buffer.parents_left and buffer.bytes < buffer.room and not buffer.solved:
                yield from buffer.advance()
                self.progress.expanded = self.nodes - buffer.parents_left
            if buffer.solved:
                return []
            children: Layer = []
            yield from buffer.collect(children)
            made += size_of(children)
            if self.store.folder and (buffer.parents_left or fresh):
                yield from self._condense(children, fresh)
            else:
                fresh += children
            children.clear()
            if not self.store.folder or not buffer.parents_left:
                yield from self._sift(fresh, new)
                fresh.clear()
            if not buffer.parents_left:
                self.children_per_parent = made / count
                return new

    def _room_for_children(self, new: Layer) -> int:
        store = self.store
        if store.folder:
            return int(SHARE_OF_LIMIT * store.limit)
        known = 8 * self.buffer.packing.width * (self.closed.keys_to_read + size_of(new))
        wanted = max(BLOCKS_UNSIFTED * store.block_bytes, 2 * known)
        # All of them may be new, and need room twice. But each sifting reads all that is known, so it must be worth it.
        return max(min(wanted, (store.limit - store.held) // 3), known // 16, 1)

    def _condense(self, children: Layer, fresh: Layer) -> Steps:
        """Rid `children` of repeats among themselves. The chunks that result are long stretches of few partitions."""
        packing = self.buffer.packing
        return self.sieve.sift(
            [], children, packing, lambda keys, order: fresh.append(self.store.keep(keys, packing, order))
        )

    def _sift(self, fresh: Layer, new: Layer) -> Steps:
        packing, landmarks = self.buffer.packing, self.guard.landmarks()

        def take(keys: Keys, order: Order | None) -> None:
            if landmarks and len(landmarks.select(keys)):
                raise UnexplainedFault
            new.append(self.store.keep(keys, packing, order))

        for _ in self.closed.sift(new, fresh, packing, take):
            self.progress.visit(self.nodes + size_of(new))
            yield ()


def _snapshot(
    earlier: Callable[[], list[Layer]], last: Layer, packing: Packing, shape: Shape, sizes: list[int]
) -> Snapshot:
    # A chunk is looked up only when it is written, so a snapshot that is kept holds no memory.
    def pieces(layers: list[Layer]) -> Iterator[Piece]:
        for layer in layers:
            for index in range(len(layer)):
                yield packing, partial(_read, layer, index, packing)

    return packed_snapshot(sizes, shape, pieces(earlier()), pieces([last]))


def _read(layer: Layer, index: int, packing: Packing) -> Keys:
    return layer[index].read(packing)
