"""Making the children of a layer, on every worker, and widening the packing when one does not fit."""

import threading
from collections import deque
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from clew.search.graph.packed.expansion import BATCH, FULL, MISFIT, SOLVED, Caller, Expander, expand
from clew.search.graph.packed.pool import Worker, WorkerPool
from clew.search.graph.packed.sieve import Layer, Sieve, size_of
from clew.search.graph.packed.store import Chunk, Store
from clew.search.graph.packing import Packing, widened
from clew.search.graph.records import Row
from clew.search.protocol import Working

# A worker takes as many parents at a time as last about this long. No result depends on how many that is.
CALL_SECONDS = 0.002


class ChildBuffer:
    """The children of one layer after another, repeats and all.

    Attributes:
        chunks: The children so far, but for those still in the workers' buffers.
        room: A step ends early once `chunks` is this many bytes.
        solved: Whether a child is a solution. No more are made then.
        stride: How many parents a worker takes at a time.
    """

    def __init__(self, expander: Expander, packing: Packing, store: Store) -> None:
        self.expander, self.packing, self.store, self.pool = expander, packing, store, WorkerPool(store)
        self.sieve = Sieve(store, self.pool)
        self.chunks: Layer = []
        self.bytes = self.room = self.parents_left = 0
        self.solved = False
        self._callers: dict[Worker, Caller] = {}
        self._filled = dict.fromkeys(self.pool.workers, 0)
        self._buffer_words = dict.fromkeys(self.pool.workers, store.block_bytes // 9)
        self._queue: deque[tuple[Chunk, int, int]] = deque()
        self._lock, self.stride = threading.Lock(), BATCH
        self._misfits: list[Row] = []

    def caller(self, worker: Worker) -> Caller:
        """Return the worker's means of calling the expander."""
        if worker not in self._callers:
            self._callers[worker] = Caller(self.expander, worker)
        return self._callers[worker]

    def states(self, layer: Layer) -> Iterator[Any]:
        """Yield the states of a layer."""
        for chunk in layer:
            yield from self.packing.states(chunk.read(self.packing), self.expander.shape)

    def begin(self, parents: Layer) -> None:
        """Take on a layer."""
        self._queue.extend((chunk, 0, chunk.size) for chunk in parents)
        self.parents_left = size_of(parents)

    def advance(self) -> Working[None]:
        """Work for a step."""
        self.pool.step(self._work, self.parents_left // self.stride, foreign=True)
        yield ()
        if self._misfits and not self.solved:
            yield from self._flush_all()
            self.packing, self._misfits = widened(self.packing, self._misfits, self.expander.shape), []

    def collect(self) -> Working[Layer]:
        """Hand over all the children so far."""
        yield from self._flush_all()
        chunks, self.chunks, self.bytes = self.chunks, [], 0
        return chunks

    def _work(self, worker: Worker) -> bool:
        if (job := self._take()) is None:
            return False
        chunk, start, stop = job
        caller, started = self.caller(worker), perf_counter()
        parents = chunk.read(self.packing, start, stop).ravel()
        children = worker.buffer("children", self._buffer_words[worker])
        status, done, self._filled[worker], at = expand(
            caller.link(self.packing), caller.batch, parents, children, self._filled[worker]
        )
        self._settle(job, done, perf_counter() - started)
        if status == FULL and not self._filled[worker]:
            self._buffer_words[worker] *= 2
        elif status == FULL:
            self._flush(worker)
        elif status == MISFIT:
            self._misfits.append(caller.row_at(at))
        elif status == SOLVED:
            self.solved = True
        elif status < 0:
            caller.recover(status)
        if self._misfits or self.solved or self.bytes >= self.room:
            self.pool.paused = True
        return True

    def _take(self) -> tuple[Chunk, int, int] | None:
        with self._lock:
            if not self._queue:
                return None
            chunk, start, stop = self._queue.popleft()
            cut = min(stop, start + self.stride)
            if cut < stop:
                self._queue.appendleft((chunk, cut, stop))
            return chunk, start, cut

    def _settle(self, job: tuple[Chunk, int, int], done: int, seconds: float) -> None:
        chunk, start, stop = job
        with self._lock:
            self.parents_left -= done
            if start + done < stop:
                self._queue.appendleft((chunk, start + done, stop))
            if done >= self.stride or seconds > 2 * CALL_SECONDS:
                self.stride = max(BATCH, int(min(8 * self.stride, done * CALL_SECONDS / max(seconds, 1e-6))))

    def _flush(self, worker: Worker) -> None:
        keys = worker.buffer("children", 0)[: self._filled[worker]].reshape(-1, self.packing.width)
        chunk, self._filled[worker] = self.sieve.scatter(keys, self.packing), 0
        with self._lock:
            self.chunks.append(chunk)
            self.bytes += keys.nbytes

    def _flush_all(self) -> Working[None]:
        holders = [worker for worker, filled in self._filled.items() if filled]
        return self.pool.share(lambda _, holder: self._flush(holder), holders, len(holders))
