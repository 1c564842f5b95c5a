"""Where packed keys are kept: in memory that is counted against the limit, or on disk.

Spilled keys go to files that have no name, so the system removes them however the process ends.
"""

import math
import os
import tempfile
import threading
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.errors import InputError
from clew.machine import require_writable
from clew.result import Status
from clew.search.graph.packed.words import repack
from clew.search.graph.packing import Keys, Packing
from clew.search.protocol import SPILL_ADVICE, Control, Stop

LEAST_BLOCK_BYTES, MOST_BLOCK_BYTES = 1 << 12, 1 << 22
# With `spill`, whole layers and unsifted children may each take a quarter of the limit, and the workers' buffers a
# tenth. The rest is slack, which at the usual limits also covers the interpreter and the compiler.
SHARE_OF_LIMIT = 0.25
LIMIT_IN_BLOCKS_PER_WORKER = 40


class SpillFile:
    """A file that keys are added to and read from. It closes when no chunk lies in it any more."""

    def __init__(self, folder: str) -> None:
        self._file = tempfile.TemporaryFile(dir=folder, prefix="clew-")  # noqa: SIM115
        self._lock, self.size = threading.Lock(), 0
        weakref.finalize(self, self._file.raw.close if hasattr(self._file, "raw") else self._file.close)

    def add(self, keys: Keys) -> int:
        """Append `keys`, and return their position."""
        with self._lock:
            position = self._file.seek(self.size)
            self._file.write(keys.data)
            self._file.flush()
            self.size += keys.nbytes
        return position

    def read(self, position: int, keys: Keys) -> None:
        """Fill `keys` from `position`."""
        with self._lock:
            self._file.seek(position)
            if self._file.readinto(keys.data) != keys.nbytes:
                raise OSError("a spill file has lost part of what was written to it")


@dataclass(frozen=True, eq=False, slots=True)
class Chunk:
    """Some keys, in order of partition. A layer is a list of chunks.

    Attributes:
        bits: How many bits of the digest name a partition. With 0, the keys are in no order.
        first, offsets: Partition `first + i` is the keys from `offsets[i]` to `offsets[i + 1]`.
        place: The keys, or the file and position where they lie.
    """

    packing: Packing
    size: int
    place: Keys | tuple[SpillFile, int]
    bits: int
    first: int
    offsets: NDArray[np.int64]

    def read(self, packing: Packing, start: int = 0, stop: int | None = None) -> Keys:
        """Return a stretch of the keys in `packing`, which must hold them."""
        stop = self.size if stop is None else min(stop, self.size)
        if isinstance(self.place, tuple):
            keys = np.empty((stop - start, self.packing.width), np.uint64)
            if stop > start:
                self.place[0].read(self.place[1] + start * self.packing.width * 8, keys)
        else:
            keys = self.place[start:stop]
        return repacked(keys, self.packing, packing)

    def holds(self, key: Keys, packing: Packing) -> bool:
        """Say whether this one key is among them."""
        return bool((self.read(packing) == key).all(axis=1).any())


def repacked(keys: Keys, old: Packing, new: Packing) -> Keys:
    """Return `keys` in another packing, which must hold them."""
    if old is new or old.fields == new.fields:
        return keys
    out, row = np.empty((len(keys), new.width), np.uint64), np.empty(old.layout.shape[1], np.uint64)
    repack(old.layout, old.width, keys.ravel(), new.layout, new.width, out.ravel(), row)
    return out


class _Gauge:
    """The bytes of those of some arrays that are still in use. An array may outlive its search, and pins only this."""

    def __init__(self) -> None:
        # Reentrant, because the garbage collector may release an array at any moment.
        self.bytes, self._lock = 0, threading.RLock()

    def watch(self, array: NDArray[Any]) -> None:
        self._add(array.nbytes)
        weakref.finalize(array, self._add, -array.nbytes)

    def _add(self, change: int) -> None:
        with self._lock:
            self.bytes += change


class Store:
    """Hands out arrays within the memory limit, and decides which chunks go to disk. Any thread may call it.

    Attributes:
        block_bytes: The size of a worker's buffer, and so of a chunk.
        workers: How many workers' buffers the limit has room for.
    """

    def __init__(self, control: Control) -> None:
        self.control, self.limit = control, control.memory_limit
        self._held, self._kept = _Gauge(), _Gauge()
        self.folder = control.request.spill
        self._advice = "" if self.folder else SPILL_ADVICE
        blocks = self.limit // LIMIT_IN_BLOCKS_PER_WORKER
        workers = control.request.workers if control.engine == "compiled" else 1
        self.workers = max(1, min(workers, blocks // (8 * LEAST_BLOCK_BYTES)))
        self.block_bytes = max(LEAST_BLOCK_BYTES, min(MOST_BLOCK_BYTES, blocks // self.workers))
        self._lock, self._spilled = threading.Lock(), 0
        self._file = self._open_first(self.folder) if self.folder else None

    @property
    def held(self) -> int:
        """The bytes of all its arrays that are still in use."""
        return self._held.bytes

    @property
    def spare(self) -> int:
        """The bytes that one large table or buffer may take."""
        return int(SHARE_OF_LIMIT * self.limit) if self.folder else (self.limit - self.held) // 2

    def array(self, shape: int | tuple[int, ...], kind: Any = np.uint64) -> NDArray[Any]:
        """Return an array that is not initialised, or stop the search if there is no room for it."""
        size = 8 * (shape if isinstance(shape, int) else math.prod(shape))
        self.control.require(self.held + size, self._advice)
        array = np.empty(shape, kind)
        self._held.watch(array)
        return array

    def keep(self, keys: Keys, packing: Packing, order: tuple[int, int, NDArray[np.int64]] | None = None) -> Chunk:
        """Copy `keys` into a lasting chunk. `order` is its `bits`, `first` and `offsets`."""
        order = order or (0, 0, np.array([0, len(keys)]))
        if self.folder and self._kept.bytes + keys.nbytes > SHARE_OF_LIMIT * self.limit:
            return Chunk(packing, len(keys), self._write(keys), *order)
        copy = self.array(keys.shape)
        copy[:] = keys
        if self.folder:
            self._kept.watch(copy)
        return Chunk(packing, len(keys), copy, *order)

    def evicted(self, chunk: Chunk) -> Chunk:
        """Return a chunk that will not be needed soon, moved to disk if memory is getting scarce."""
        if isinstance(chunk.place, tuple) or not self.folder or self._kept.bytes < SHARE_OF_LIMIT * self.limit / 2:
            return chunk
        return Chunk(chunk.packing, chunk.size, self._write(chunk.place), chunk.bits, chunk.first, chunk.offsets)

    def _write(self, keys: Keys) -> tuple[SpillFile, int]:
        assert self.folder and self._file
        try:
            with self._lock:
                # Many files, so that a forgotten layer frees its space; but ever larger, so that few are open.
                if self._file.size > max(16 * self.block_bytes, self._spilled // 32):
                    self._file = SpillFile(self.folder)
                file, self._spilled = self._file, self._spilled + keys.nbytes
            return file, file.add(keys)
        except OSError as error:
            raise Stop(Status.MEMORY_LIMIT, f"the spill folder {self.folder} takes no more: {error.strerror}") from None

    @staticmethod
    def _open_first(folder: str) -> SpillFile:
        try:
            os.makedirs(folder, exist_ok=True)
            require_writable(folder)
            return SpillFile(folder)
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"cannot spill to {folder}: {cause}") from None
