"""Breadth-first search on packed keys: make a layer's children, sort them into partitions, and sift each."""

from functools import partial

from clew.result import Status
from clew.search.graph.packed.children import ChildBuffer
from clew.search.graph.packed.claims import explain_repeat, try_ways_back
from clew.search.graph.packed.closed import ClosedList
from clew.search.graph.packed.expansion import Expander
from clew.search.graph.packed.listing import sorted_states
from clew.search.graph.packed.path import first_path
from clew.search.graph.packed.sieve import Layer, Repeated, size_of
from clew.search.graph.packed.store import Store
from clew.search.graph.packing import Packing, joined, widened
from clew.search.graph.progress import Progress
from clew.search.graph.records import row_of
from clew.search.graph.saving import Saved
from clew.search.graph.space import Path, Space
from clew.search.protocol import Stop, Working

# Children are sifted before their layer ends once they outweigh both this many blocks and twice the known keys.
BLOCKS_UNSIFTED = 96


def packed_search(space: Space, progress: Progress, expander: Expander, saved: Saved | None) -> Working[None]:
    """Search layer by layer, from `saved` or else from the root."""
    if saved:
        spans = joined(*(packing.spans() for packing in saved.packings()))
        search = _Search(space, progress, expander, Packing.covering(spans))
        yield from search.resume(saved)
    elif not space.start:
        return progress.exhaust(0)
    elif space.seeks and space.problem.is_solution(space.root):
        return progress.solve(Path(space.root, (), 0), 1)
    else:
        rows = list(map(row_of, space.start))
        packing = widened(None, rows, expander.shape)
        search = _Search(space, progress, expander, packing)
        search.closed.add([search.store.keep(packing.pack(rows), packing)])
    return (yield from search.steps())


class _Search:
    def __init__(self, space: Space, progress: Progress, expander: Expander, packing: Packing) -> None:
        self.space, self.progress, self.store = space, progress, Store(progress.control)
        self.buffer, self.closed = ChildBuffer(expander, packing, self.store), ClosedList(space, self.store)
        self.children_per_parent = 1.0

    def resume(self, saved: Saved) -> Working[None]:
        last, earlier = (yield from self._load(saved, "last")), (yield from self._load(saved, "earlier"))
        try:
            old, forgot = (yield from self._load(saved, "old")), saved.forgot
        except Stop:
            old, forgot = [], saved.forgot or len(saved.sizes)
        self.closed.restore(saved.sizes, forgot, old, earlier, last)
        yield from self._try_ways_back(earlier, last)

    def _load(self, saved: Saved, group: str) -> Working[Layer]:
        layer = Layer()
        for packing, keys in saved.pieces(group):
            block = max(1, self.store.block_bytes // (8 * packing.width))
            layer += (self.store.keep(keys[at : at + block], packing) for at in range(0, len(keys), block))
            yield ()
        return layer

    def steps(self) -> Working[None]:
        progress, closed, is_over = self.progress, self.closed, False
        self._report()
        while not is_over:
            try:
                is_over = yield from self._advance()
            except Stop as stop:
                if stop.status is not Status.MEMORY_LIMIT or not closed.forget():
                    raise
                # The layer is made again, in the room that the old ones took.
                self.buffer = ChildBuffer(self.buffer.expander, self.buffer.packing, self.store)
            self._report()
        if self.buffer.solved:
            self.buffer.chunks.clear()
            return progress.solve((yield from first_path(self.space, self.buffer, closed.layers())), closed.nodes + 1)
        return progress.exhaust(closed.nodes) if progress.goes_deeper(closed.sizes) else progress.cut_off()

    def _advance(self) -> Working[bool]:
        """Add a layer, or else say that the search is over."""
        closed, buffer = self.closed, self.buffer
        try:
            new = (yield from self._next_layer()) if self.progress.goes_deeper(closed.sizes) else []
        except Repeated as repeat:
            raise (yield from explain_repeat(self.space, buffer, closed, repeat.key)) from None
        except Stop as stop:
            if stop.status is Status.NODE_LIMIT and not (yield from closed.prove(buffer.sieve, buffer.packing)):
                return False
            self._report()
            raise
        if not new:
            return buffer.solved or (yield from closed.prove(buffer.sieve, buffer.packing))
        yield from self._try_ways_back(closed.last, new)
        closed.add(new)
        if closed.is_due:
            yield from closed.prove(buffer.sieve, buffer.packing)
        return False

    def _report(self) -> None:
        closed, packing, shape = self.closed, self.buffer.packing, self.buffer.expander.shape
        if not closed.unproven or self.space.seeks:
            last = partial(sorted_states, closed.last, packing, shape, self.store.limit // 16)
            self.progress.add_layer(closed.sizes, closed.nodes, closed.forgot, last)
            self.progress.keep_place(closed.sizes, closed.forgot, closed.saver(packing, shape))

    def _try_ways_back(self, before: Layer, layer: Layer) -> Working[None]:
        if self.space.reversible and self.closed.forgot is not None:
            yield from try_ways_back(self.space, self.buffer, before, layer)

    def _next_layer(self) -> Working[Layer]:
        """Return the layer after the last, unless a solution turns up in it."""
        buffer, closed, sieve, made = self.buffer, self.closed, self.buffer.sieve, 0
        new, fresh, count = Layer(), Layer(), closed.sizes[-1]
        sieve.expect(int(closed.keys_to_read + count * self.children_per_parent) * buffer.packing.width)
        buffer.begin(closed.last)
        while buffer.parents_left:
            buffer.room = self._room_for_children(new)
            while buffer.parents_left and buffer.bytes < buffer.room and not buffer.solved:
                yield from buffer.advance()
                self.progress.expanded = closed.nodes - buffer.parents_left
            if buffer.solved:
                return []
            children = yield from buffer.collect()
            made += size_of(children)
            if self.store.folder and (buffer.parents_left or fresh):
                # Rid of repeats among themselves, they are long stretches of few partitions, which suit a disk.
                yield from sieve.sift([], children, buffer.packing, fresh)
            else:
                fresh += children
            children.clear()
            if not self.store.folder or not buffer.parents_left:
                for _ in closed.sift(sieve, new, fresh, buffer.packing):
                    self.progress.visit(closed.nodes + size_of(new))
                    yield ()
                fresh.clear()
        self.children_per_parent = made / count
        return new

    def _room_for_children(self, new: Layer) -> int:
        store = self.store
        if store.folder:
            return store.spare
        known = 8 * self.buffer.packing.width * (self.closed.keys_to_read + size_of(new))
        wanted = max(BLOCKS_UNSIFTED * store.block_bytes, 2 * known)
        # All of them may be new, and need room twice. But each sifting reads all that is known, so it must be worth it.
        return max(min(wanted, (store.limit - store.held) // 3), known // 16, 1)
