"""The memory in which one thread runs a compiled program."""

import ctypes
import mmap
from array import array

from clew.machine import free_memory
from clew.translator.context import CONTEXT
from clew.translator.image import Image
from clew.translator.ir import WORD_BYTES

FIRST_ARENA_WORDS = 1 << 18
GROWTH = 4
# No machine lacks this much, so less is taken without asking what is free.
TRIFLING_BYTES = 1 << 27
TOO_MUCH_MEMORY = "its tuples and lists take too much memory in compiled code; make fewer or shorter ones in each call"


class Context(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int64) for name in CONTEXT)


class Buffer:
    """Words at a fixed address. They take up memory only once they are written."""

    def __init__(self, size: int) -> None:
        try:
            self._map = mmap.mmap(-1, max(size, 1) * WORD_BYTES, access=mmap.ACCESS_COPY)
        except OSError:
            raise MemoryError from None
        self.words = memoryview(self._map).cast("q")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._map))


class Workspace:
    """A context, and a copy of the image with an arena after it. `address` is the context's."""

    def __init__(self, image: Image) -> None:
        self.context = Context()
        self.address = ctypes.addressof(self.context)
        self._image = image
        self.resize(FIRST_ARENA_WORDS)

    def resize(self, arena_words: int) -> None:
        self.arena_words, self._memory = arena_words, Buffer(len(self._image.words) + arena_words)
        self._fresh = array("q", self._image.words)
        for index in self._image.addresses:
            self._fresh[index] += self._memory.address
        self.reset()

    def reset(self) -> None:
        """Put back the image, and empty the arena."""
        context = self.context
        self._memory.words[: len(self._fresh)] = self._fresh
        context.image, context.calls = self._memory.address, 0
        context.top = context.guard = context.pinned = context.image + len(self._fresh) * WORD_BYTES
        context.end = context.top + self.arena_words * WORD_BYTES

    @property
    def is_clogged(self) -> bool:
        """Say whether much of the arena is pinned, which only a `reset` frees."""
        return bool(self.context.end - self.context.pinned < self.arena_words * WORD_BYTES * 3 // 4)


def is_affordable(words: int, limit: int | None) -> bool:
    if limit is None and words * WORD_BYTES > TRIFLING_BYTES:
        limit = free_memory() // 8
    return limit is None or words * WORD_BYTES <= limit
