"""Kernels that pass packed keys through an expander, and the worker's side of those calls."""

from typing import Any, Protocol

import numpy as np
from numba import int64, uint64

from clew.kernels.kernel import inline, kernel
from clew.search.graph.packed.hashing import holds
from clew.search.graph.packed.pool import Worker
from clew.search.graph.packed.words import call_expander, pack, row_end, unpack
from clew.search.graph.packing import SLACK, Packing
from clew.search.graph.records import Row, Shape

# The parents of one call, or fewer if their entries would not stay in the first-level cache.
BATCH, CACHED_WORDS = 16, 2048
# Why a kernel returned. The expander's own codes are negative.
DONE, FULL, MISFIT, SOLVED, NO_ROOM = 0, 1, 2, 3, -1


class Expander(Protocol):
    """The user's methods as a C function; the package's docstring has its format."""

    @property
    def shape(self) -> Shape:
        """How to read every row that it has been given or has written."""

    @property
    def address(self) -> int:
        """Of `int64 expand(context, parents, count, entries, room)`, which returns the words written, or a code."""

    def workspace(self) -> Any:
        """Return memory for one thread. Its `address` is the context."""

    def why(self, status: int) -> BaseException:
        """Explain a code below -1."""


class Caller:
    """One worker's means of calling the expander, on `batch` parents at a time."""

    def __init__(self, expander: Expander, worker: Worker) -> None:
        self._expander, self._worker, self._workspace, self._room = expander, worker, expander.workspace(), 1024
        self.batch = BATCH

    def link(self, packing: Packing) -> tuple[Any, ...]:
        """Return what a kernel needs for `expand_batch`."""
        rows, entries = (
            self._worker.buffer("rows", BATCH * len(packing.fields) + SLACK),
            self._worker.buffer("entries", self._room),
        )
        return self._expander.address, self._workspace.address, packing.layout, packing.width, rows, entries

    def recover(self, code: int) -> None:
        """Make ready to repeat a call that the expander could not finish, or raise why not."""
        if code == NO_ROOM and self._room >= CACHED_WORDS and self.batch > 1:
            self.batch //= 2
        elif code == NO_ROOM:
            self._room *= 2
        else:
            raise self._expander.why(code)

    def row_at(self, start: int) -> Row:
        """Return a row from among the entries of the last call."""
        entries = self._worker.buffer("entries", self._room).view(np.int64)
        row: Row = entries[start : start + 1 + entries[start]].tolist()
        return row


@inline
def expand_batch(link: Any, parents: Any, first: int, count: int) -> int:
    """Write the entries of `count` parents from the `first` on. Return how many words they are, or a code."""
    address, context, layout, width, rows, entries = link
    end = 0
    for index in range(first, first + count):
        end = unpack(layout, width, parents, index * width, rows, end)
    return int(
        call_expander(
            address, context, int64(rows.ctypes.data), count, int64(entries.ctypes.data), len(entries) - SLACK
        )
    )


@kernel
def expand(link: Any, batch: int, parents: Any, children: Any, filled: int) -> tuple[int, int, int, int]:
    """Add the keys of the children of `parents` to the `filled` words of `children`.

    Return why it stopped, the parents done, the words now filled, and where a row that does not fit starts.
    """
    _, _, layout, width, _, entries = link
    count = len(parents) // width
    for first in range(0, count, batch):
        words = expand_batch(link, parents, first, min(batch, count - first))
        if words < 0:
            return words, first, filled, 0
        entry, end = 0, filled
        while entry < words:
            if entries[uint64(entry)] & 1:
                return SOLVED, first, filled, 0
            if end + width > len(children):
                return FULL, first, filled, 0
            if not pack(layout, width, entries, entry + 1, children, end):
                return MISFIT, first, filled, entry + 1
            entry, end = row_end(entries, entry + 1), end + width
        filled = end
    return DONE, count, filled, 0


@kernel
def mark(link: Any, batch: int, parents: Any, table: Any, size: int, key: Any, marks: Any) -> tuple[int, int]:
    """Mark the parents that have a child which is a solution or is in `table`. Return a code and the parents done."""
    _, _, layout, width, _, entries = link
    for first in range(0, len(marks), batch):
        words, entry = expand_batch(link, parents, first, min(batch, len(marks) - first)), 0
        if words < 0:
            return words, first
        while entry < words:
            tag = int64(entries[entry])
            parent = first + (tag >> 32)
            if tag & 1:
                marks[parent] = True
            elif not marks[parent] and pack(layout, width, entries, entry + 1, key, 0):
                marks[parent] = holds(table, size, key, 0, width)
            entry = row_end(entries, entry + 1)
    return DONE, len(marks)
