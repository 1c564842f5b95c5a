"""The memory in which one thread runs a program."""

import ctypes
import sys
from array import array
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from clew.compiler.codec.decoder import Decoder
from clew.compiler.codec.encoder import SEGMENT_SHIFT, STATIC
from clew.compiler.codec.writeback import note_changes
from clew.compiler.ir.code import WORD_BYTES
from clew.compiler.ir.types import Origin
from clew.compiler.llvm import machine
from clew.compiler.llvm.assembly import ENTRY_POINT
from clew.compiler.pages import Memory
from clew.compiler.program import Program
from clew.compiler.runtime.context import MOST_ARGUMENTS, READABLE, RESULT, STATICS, Context
from clew.compiler.runtime.guards import MOST_LAPS, STACK_STEP

HEAP_BYTES, FRAME_BYTES = 1 << 30, 1 << 20
# For each level of recursion that Python allows.
CALL_BYTES, MOST_STACK_BYTES = 2048, 1 << 30

_Entry = ctypes.CFUNCTYPE(*[ctypes.c_int64] * (2 + MOST_ARGUMENTS))


class Workspace:
    """A context, a copy of the image, a heap and the stacks. `address` is the context's, and `code` the entry's."""

    def __init__(
        self, program: Program, heap_bytes: int = HEAP_BYTES, frame_bytes: int = FRAME_BYTES, most_calls: int = 0
    ) -> None:
        self.program, self.code = program, machine.load(program.assembly, ENTRY_POINT)
        self.entry = _Entry(self.code)
        self._header = Memory(READABLE + STATICS + WORD_BYTES * len(program.image.segments[STATIC]))
        self.address = self._header.address
        self.context = context = Context.from_address(self.address)
        context.most_calls, context.most_laps = most_calls or sys.getrecursionlimit(), MOST_LAPS
        stack_bytes = (min(MOST_STACK_BYTES, CALL_BYTES * context.most_calls) // STACK_STEP + 3) * STACK_STEP
        # The collector has two bits for each word, and at worst a word for each object that holds one.
        sizes = stack_bytes, frame_bytes, heap_bytes, heap_bytes // 64 + 8, heap_bytes // 64 + 8, heap_bytes // 2
        self._memory = stack, frames, heap, starts, marks, queue = [Memory(size) for size in sizes]
        self.heap = heap
        context.stack, context.stack_limit = stack.end, stack.end - STACK_STEP
        context.stack_floor = stack.address + STACK_STEP
        for steps in (1, 2):
            ctypes.memset(stack.end - steps * STACK_STEP, 0, 1)
        context.frames, context.frames_end = frames.address, frames.end
        context.starts, context.marks, context.queue = starts.address, marks.address, queue.address
        context.heap = context.frontier = context.cursor = heap.address
        context.top = context.end = context.guard = context.pinned = heap.address
        context.limit, context.budget = heap.end, 1
        self._load()
        self.reset()

    def _load(self) -> None:
        image, context = self.program.image, self.context
        fixed, kept, given, _ = map(len, image.segments)
        self._data = data = Memory(WORD_BYTES * (fixed + kept + given))
        homes = [
            data.words,
            data.words[fixed:],
            data.words[fixed + kept :],
            self._header.words[STATICS // WORD_BYTES :],
        ]
        context.roots, context.roots_end = data.address + WORD_BYTES * fixed, data.end
        context.given, context.own = data.address, data.end - WORD_BYTES * image.own
        bases = [data.address, context.roots, context.roots + WORD_BYTES * kept, 0, *map(_address_of, image.in_place)]
        self._shifts = shifts = [base - (segment << SEGMENT_SHIFT) for segment, base in enumerate(bases)]
        for home, words in zip(homes, image.segments, strict=True):
            home[: len(words)] = words
        for segment, places in image.pointers:
            homes[segment][places] = array(
                "q", [each + shifts[each >> SEGMENT_SHIFT] for each in image.segments[segment][places]]
            )
        self._given = homes[Origin.GIVEN][:given]
        self.keep_changes()

    def reset(self) -> None:
        """Put back the given data that the program has changed, and drop all frames."""
        self._given[:] = self._as_given
        self.context.frame = self.context.frames

    def call(self, *numbers: int) -> int:
        """Return the result if that is an integer, which must not be negative, or else a status for `Program.why`."""
        self.context.calls = self.context.laps = 0
        status: int = self.entry(self.address, *numbers, *[0] * (MOST_ARGUMENTS - len(numbers)))
        return status

    def result(self) -> Any:
        assert self.program.result
        return self.decoder().read(self.program.result, self.address + RESULT)

    def decoder(self) -> Decoder:
        return self.program.decoder(self._given_objects, self._locate)

    def note_changes(self, decoder: Decoder, given: Iterable[tuple[int, Any, Any]]) -> None:
        """Have a decoder note what has become of some of the `placed` objects."""
        note_changes(decoder, given, self.context.roots_end - self._given.nbytes, self._as_given.tobytes())

    def keep_changes(self) -> None:
        """Take the given data, as it is now, for what was given."""
        self._as_given = array("q", self._given.tobytes())

    @cached_property
    def placed(self) -> list[tuple[int, Any, Any]]:
        return self.program.placed(self._locate)

    @cached_property
    def _given_objects(self) -> dict[int, Any]:
        return {address: each for address, _, each in self.placed if not isinstance(each, memoryview)}

    def _locate(self, address: int) -> int:
        return address + self._shifts[address >> SEGMENT_SHIFT]


def _address_of(numbers: Any) -> int:
    import numpy as np

    return int(np.frombuffer(numbers, np.uint8).ctypes.data)
