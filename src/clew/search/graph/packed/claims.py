"""Watching a packed search for signs that `reversible` or `graded` is false."""

from clew.search.graph import claims
from clew.search.graph.packed.children import ChildBuffer
from clew.search.graph.packed.path import find_parents
from clew.search.graph.packed.sieve import KeySet, Layer, Sieve, size_of
from clew.search.graph.packing import Keys
from clew.search.graph.space import Space
from clew.search.protocol import Steps

# Two layers of up to this many states together are held to `reversible` state by state.
MOST_CHECKED = 50_000
# Every new key is looked up among the landmarks, which is quick only while they are few and their table is sparse.
MOST_SAMPLES, SLOTS_PER_LANDMARK = 40, 16
# The most that a `KeySet` takes for each word that it has room for.
TABLE_BYTES_PER_WORD = 32


class Guard:
    """A *landmark* is a state that is not forgotten. Under a false claim the search returns, and soon meets one."""

    def __init__(self, space: Space, buffer: ChildBuffer, sieve: Sieve) -> None:
        self._space, self._buffer, self._sieve, self._store = space, buffer, sieve, sieve.store
        self._landmarks: Layer = []
        self._table: KeySet | None = None
        self._count = self._samples = 0

    def check_ways_back(self, before: Layer, layer: Layer) -> Steps:
        """Refuse `reversible` if the layers are small and a state of `layer` has no move into the one `before` it.

        The first state to be counted twice has none. `shortest` is spared the cost, since a repeat spoils no path.
        """
        size, packing = size_of(before) + size_of(layer), self._buffer.packing
        if not self._space.reversible or self._space.seeks or not before or size > min(MOST_CHECKED, self._room // 2):
            return
        sound: Layer = []
        yield from find_parents(before, layer, sound, self._buffer, self._sieve)
        if size_of(sound) < size_of(layer):
            table = KeySet(self._store, packing, size_of(sound) + size_of(layer))
            for chunk in sound:
                table.admit(chunk.read(packing))
            strays = next(keys for chunk in layer if len(keys := table.admit(chunk.read(packing))))
            yield from self._blame(before, strays[:1])

    def check_dead_ends(self, before: Layer) -> Steps:
        """Refuse `reversible` if a state of the layer after `before`, which has just been expanded, had no moves."""
        dead_end, self._buffer.dead_end = self._buffer.dead_end, None
        if self._space.reversible and before and dead_end:
            yield from self._blame(before, dead_end.read(self._buffer.packing))

    def note(self, layer: Layer, depth: int) -> None:
        """Take landmarks from a whole layer, and try some of its moves backwards."""
        space, packing = self._space, self._buffer.packing
        wanted = min(claims.LANDMARKS, self._room // 4) - self._count if space.graded else 0
        if (space.reversible or space.graded) and claims.is_sampled(depth, size_of(layer)):
            if space.reversible:
                sample = layer[0].read(packing, 0, claims.STATES_SAMPLED)
                claims.spot_check(space, packing.states(sample, self._buffer.expander.shape))
            if self._samples < MOST_SAMPLES or claims.is_milestone(depth):
                wanted, self._samples = max(wanted, claims.STATES_SAMPLED), self._samples + 1
        for chunk in layer:
            if wanted <= 0:
                break
            self._keep(chunk.read(packing, 0, wanted))
            wanted -= chunk.size

    def landmarks(self) -> KeySet | None:
        """Return the landmarks in the present packing, if there are any."""
        packing = self._buffer.packing
        if self._count and (not self._table or self._table.packing is not packing):
            room = min(self._room, 4 * claims.LANDMARKS, SLOTS_PER_LANDMARK * self._count)
            self._table = KeySet(self._store, packing, max(room, 2 * self._count))
            for chunk in self._landmarks:
                self._table.admit(chunk.read(packing))
        return self._table

    @property
    def _room(self) -> int:
        """The keys in a table that takes no more than a block."""
        return self._store.block_bytes // (TABLE_BYTES_PER_WORD * self._buffer.packing.width)

    def _keep(self, keys: Keys) -> None:
        packing, before = self._buffer.packing, self._count
        self._landmarks.append(self._store.keep(keys, packing))
        self._count += len(keys)
        if self._table and self._table.packing is packing and self._count.bit_length() == before.bit_length():
            self._table.admit(keys)
        else:
            self._table = None

    def _blame(self, before: Layer, stray: Keys) -> Steps:
        """Show a move from `before` to a state that has no move back."""
        packing, shape = self._buffer.packing, self._buffer.expander.shape
        parents: Layer = []
        yield from find_parents([self._store.keep(stray, packing)], before, parents, self._buffer, self._sieve)
        states = (state for chunk in parents for state in packing.states(chunk.read(packing), shape))
        raise claims.no_way_back(self._space, states, next(iter(packing.states(stray, shape))))
