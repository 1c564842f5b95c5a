"""Telling new keys from known ones, by partitions or by one lasting table."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from clew.search.graph.packed import hashing
from clew.search.graph.packed.pool import Worker, WorkerPool
from clew.search.graph.packed.store import Chunk, Store
from clew.search.graph.packing import Keys, Packing
from clew.search.protocol import Working

Layer = list[Chunk]

# A partition of this many words has a table that fits the second-level cache.
PARTITION_WORDS = 16_384
# Each change means sorting the known layers again. Past the last, scattering itself outgrows the cache.
PARTITION_BITS = (1, 4, 7, 10, 12)
# It takes this many keys to be worth another thread.
KEYS_PER_WORKER = 50_000


class Repeated(Exception):
    """A key has come again that a claim rules out. `key` is an array of that one."""

    def __init__(self, key: Keys) -> None:
        self.key = key


def size_of(chunks: Sequence[Chunk]) -> int:
    """Count the keys in these chunks."""
    return sum(chunk.size for chunk in chunks)


class Sieve:
    """Sifts keys partition by partition. It reads all the known keys each time, and needs little memory."""

    def __init__(self, store: Store, pool: WorkerPool) -> None:
        self.store, self.pool, self.bits = store, pool, PARTITION_BITS[0]

    def expect(self, words: int) -> None:
        """Choose the partitions for a sifting of about so many words."""
        block = self.store.block_bytes // 8
        for bits in PARTITION_BITS:
            if bits > self.bits and words >> self.bits > min(PARTITION_WORDS, block // 4):
                self.bits = max(self.bits, min(bits, block.bit_length() - 4))

    def scatter(self, keys: Keys, packing: Packing) -> Chunk:
        """Return `keys` as a chunk in memory."""
        out, offsets = self.store.array(keys.shape), np.empty((1 << self.bits) + 1, np.int64)
        hashing.scatter(keys.ravel(), packing.width, self.bits, out.ravel(), offsets)
        return Chunk(packing, len(keys), out, self.bits, 0, offsets)

    def sift(
        self, known: list[Layer], fresh: Layer, packing: Packing, into: Layer, old: Sequence[Layer] = ()
    ) -> Working[None]:
        """Add to `into` the keys that are in `fresh` and not in `known`, each once.

        Raise `Repeated` if one of them is in `old`, which shares no key with `known`.
        """
        yield from self._conform([*known, fresh, *old], packing)
        chunks = [*chain(*known), *fresh, *chain(*old)]
        split, width = sum(map(len, known)), packing.width
        offered = self._loads(fresh)
        loads = np.where(offered > 0, offered + self._loads(chunks[:split]), 0)
        sizes = np.frexp(np.where(loads * width > 2 * PARTITION_WORDS, loads + loads // 3, 3 * loads))[1].astype(
            np.int64
        )
        sources = np.array([_source(chunk) for chunk in chunks], np.int64).reshape(len(chunks), 4)

        def sift_range(worker: Worker, job: tuple[int, int]) -> None:
            first, last = job
            chosen = np.flatnonzero((sources[:, hashing.FIRST] < last) & (sources[:, hashing.LAST] > first))
            lines = sources[chosen]
            loaded = _load(chunks, chosen, lines, first, last) if self.store.folder else []
            table = worker.buffer("table", width << int(sizes[first:last].max()))
            out = worker.buffer("sifted", (int(offered[first:last].sum()) + 1) * width)
            ends = np.empty(last - first + 1, np.int64)
            offers, olds = chosen.searchsorted([split, split + len(fresh)]).tolist()
            if not hashing.sift(lines, offers, olds, width, self.bits, first, sizes[first:last], table, out, ends):
                raise Repeated(out[:width].reshape(1, width))
            del loaded
            if ends[-1]:
                into.append(
                    self.store.keep(out[: ends[-1] * width].reshape(-1, width), packing, (self.bits, first, ends))
                )

        total = int(loads.sum()) + sum(map(size_of, old))
        yield from self.pool.share(sift_range, self._ranges(loads, total, width), total // KEYS_PER_WORKER)

    def _ranges(self, loads: NDArray[np.int64], total: int, width: int) -> Iterator[tuple[int, int]]:
        """Cut the partitions into jobs of a block at most, and enough of them to keep the workers level."""
        share = max(KEYS_PER_WORKER, total // (8 * self.store.workers))
        jobs = min(len(loads), 1 + total // max(1, min(share, self.store.block_bytes // (8 * width))))
        return pairwise(index * len(loads) // jobs for index in range(jobs + 1))

    def _loads(self, chunks: Sequence[Chunk]) -> NDArray[np.int64]:
        loads = np.zeros(1 << self.bits, np.int64)
        for chunk in chunks:
            loads[chunk.first : chunk.first + len(chunk.offsets) - 1] += chunk.offsets[1:] - chunk.offsets[:-1]
        return loads

    def _conform(self, layers: list[Layer], packing: Packing) -> Working[None]:
        """Bring every chunk to the present packing and partitions, one by one, so that each layer stays whole."""

        def convert(worker: Worker, job: tuple[Layer, int]) -> None:
            layer, index = job
            chunk = self.scatter(layer[index].read(packing), packing)
            layer[index] = (
                self.store.keep(chunk.read(packing), packing, (chunk.bits, 0, chunk.offsets)) if spills else chunk
            )

        spills = bool(self.store.folder)
        stale = [
            (layer, index)
            for layer in layers
            for index, chunk in enumerate(layer)
            if chunk.bits != self.bits or chunk.packing is not packing
        ]
        return self.pool.share(convert, stale, sum(layer[index].size for layer, index in stale) // KEYS_PER_WORKER)


def _source(chunk: Chunk) -> tuple[int, int, int, int]:
    keys = 0 if isinstance(chunk.place, tuple) else chunk.place.ctypes.data
    return keys, chunk.offsets.ctypes.data, chunk.first, chunk.first + len(chunk.offsets) - 1


def _load(chunks: list[Chunk], chosen: NDArray[np.intp], lines: NDArray[np.int64], first: int, last: int) -> list[Keys]:
    """Read these partitions of the chosen chunks that are on disk, and point their `lines` at what was read."""
    loaded = []
    for line in np.flatnonzero(lines[:, hashing.KEYS] == 0):
        chunk = chunks[chosen[line]]
        start, stop = (
            int(chunk.offsets[min(max(end - chunk.first, 0), len(chunk.offsets) - 1)]) for end in (first, last)
        )
        loaded.append(chunk.read(chunk.packing, start, stop))
        lines[line, hashing.KEYS] = loaded[-1].ctypes.data - start * chunk.packing.width * 8
    return loaded


class KeySet:
    """A lasting hash table, with room for a fixed number of keys."""

    def __init__(self, store: Store, packing: Packing, room: int) -> None:
        self.packing, self.count = packing, 0
        # Either half could take every key, so that no probe is endless however they fall.
        self.size = max(1, room).bit_length()
        self.room = (1 << self.size) - 1
        self.table = store.array(self.words(packing, room))
        self.table[: len(self.table) // 2], self.table[len(self.table) // 2 :] = np.iinfo(np.uint64).max, 0

    @staticmethod
    def words(packing: Packing, room: int) -> int:
        """Return the words that a set with so much room takes."""
        return 2 * packing.width << max(1, room).bit_length()

    def admit(self, keys: Keys) -> Keys:
        """Add `keys`, and return those that were new."""
        assert self.count + len(keys) <= self.room
        out = np.empty_like(keys)
        found = hashing.admit(self.table, self.size, keys.ravel(), self.packing.width, out.ravel())
        self.count += found
        return out[:found]
