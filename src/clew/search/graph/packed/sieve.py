"""Telling new keys from known ones, by partitions or by one lasting table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from clew.search.graph.packed import hashing
from clew.search.graph.packed.store import Run, Store
from clew.search.graph.packed.team import Team, Worker
from clew.search.graph.packing import Keys, Packing
from clew.search.protocol import Steps

Layer = list[Run]
Order = tuple[int, int, NDArray[np.int64]]

# A partition of this many words has a table that fits the second-level cache.
PARTITION_WORDS = 16_384
# Each change means sorting the known layers again. Past the last, scattering itself outgrows the cache.
PARTITION_BITS = (1, 4, 7, 10, 12)
# It takes this many keys to be worth another thread.
KEYS_PER_WORKER = 50_000


def size_of(runs: Sequence[Run]) -> int:
    """Count the keys in these runs."""
    return sum(run.size for run in runs)


class Sieve:
    """Sifts keys partition by partition. It reads all the known keys each time, and needs little memory."""

    def __init__(self, store: Store, team: Team) -> None:
        self.store, self.team, self.bits = store, team, PARTITION_BITS[0]

    def expect(self, words: int) -> None:
        """Choose the partitions for a sifting of about so many words."""
        block = self.store.block_bytes // 8
        for bits in PARTITION_BITS:
            if bits > self.bits and words >> self.bits > min(PARTITION_WORDS, block // 4):
                self.bits = max(self.bits, min(bits, block.bit_length() - 4))

    def scatter(self, keys: Keys, packing: Packing) -> Run:
        """Return `keys` as a run in memory."""
        out, offsets = self.store.array(keys.shape), np.empty((1 << self.bits) + 1, np.int64)
        hashing.scatter(keys.ravel(), packing.width, self.bits, out.ravel(), offsets)
        return Run(packing, len(keys), out, self.bits, 0, offsets)

    def sift(self, known: list[Layer], fresh: Layer, packing: Packing, take: Callable[[Keys, Order], None]) -> Steps:
        """Hand `take`, on any thread, the keys that are in `fresh` and not in `known`, each once."""
        yield from self._conform([*known, fresh], packing)
        runs = [*chain.from_iterable(known), *fresh]
        split, width = len(runs) - len(fresh), packing.width
        offered = self._loads(fresh)
        loads = np.where(offered > 0, offered + self._loads(runs[:split]), 0)
        sizes = np.frexp(np.where(loads * width > 2 * PARTITION_WORDS, loads + loads // 3, 3 * loads))[1].astype(
            np.int64
        )
        sources = np.array([_source(run) for run in runs], np.int64).reshape(len(runs), 4)

        def sift_range(worker: Worker, job: tuple[int, int]) -> None:
            first, last = job
            chosen = np.flatnonzero((sources[:, hashing.FIRST] < last) & (sources[:, hashing.LAST] > first))
            lines = sources[chosen]
            loaded = _load(runs, chosen, lines, first, last) if self.store.folder else []
            table = worker.buffer("table", width << int(sizes[first:last].max()))
            out = worker.buffer("sifted", (int(offered[first:last].sum()) + 1) * width)
            ends, old = np.empty(last - first + 1, np.int64), int(chosen.searchsorted(split))
            hashing.sift(lines, old, width, self.bits, first, sizes[first:last], table, out, ends)
            del loaded
            if ends[-1]:
                take(out[: ends[-1] * width].reshape(-1, width), (self.bits, first, ends))

        total = int(loads.sum())
        yield from self.team.share(sift_range, self._ranges(loads, total, width), total // KEYS_PER_WORKER)

    def _ranges(self, loads: NDArray[np.int64], total: int, width: int) -> Iterator[tuple[int, int]]:
        """Cut the partitions into jobs of a block at most, and enough of them to keep the workers level."""
        share = max(KEYS_PER_WORKER, total // (8 * self.store.workers))
        jobs = min(len(loads), 1 + total // max(1, min(share, self.store.block_bytes // (8 * width))))
        return pairwise(index * len(loads) // jobs for index in range(jobs + 1))

    def _loads(self, runs: Sequence[Run]) -> NDArray[np.int64]:
        loads = np.zeros(1 << self.bits, np.int64)
        for run in runs:
            loads[run.first : run.first + len(run.offsets) - 1] += run.offsets[1:] - run.offsets[:-1]
        return loads

    def _conform(self, layers: list[Layer], packing: Packing) -> Steps:
        """Bring every run to the present packing and partitions, one by one, so that each layer stays whole."""

        def convert(worker: Worker, job: tuple[Layer, int]) -> None:
            layer, index = job
            run = self.scatter(layer[index].read(packing), packing)
            layer[index] = self.store.keep(run.read(packing), packing, (run.bits, 0, run.offsets)) if spills else run

        spills = bool(self.store.folder)
        stale = [
            (layer, index)
            for layer in layers
            for index, run in enumerate(layer)
            if run.bits != self.bits or run.packing is not packing
        ]
        return self.team.share(convert, stale, sum(layer[index].size for layer, index in stale) // KEYS_PER_WORKER)


def _source(run: Run) -> tuple[int, int, int, int]:
    keys = 0 if isinstance(run.place, tuple) else run.place.ctypes.data
    return keys, run.offsets.ctypes.data, run.first, run.first + len(run.offsets) - 1


def _load(runs: list[Run], chosen: NDArray[np.intp], lines: NDArray[np.int64], first: int, last: int) -> list[Keys]:
    """Read these partitions of the chosen runs that are on disk, and point their `lines` at what was read."""
    loaded = []
    for line in np.flatnonzero(lines[:, hashing.KEYS] == 0):
        run = runs[chosen[line]]
        start, stop = (int(run.offsets[min(max(end - run.first, 0), len(run.offsets) - 1)]) for end in (first, last))
        loaded.append(run.read(run.packing, start, stop))
        lines[line, hashing.KEYS] = loaded[-1].ctypes.data - start * run.packing.width * 8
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

    def select(self, keys: Keys) -> Keys:
        """Return those of `keys` that the set holds."""
        out = np.empty_like(keys)
        return out[: hashing.select(self.table, self.size, keys.ravel(), self.packing.width, out.ravel())]
