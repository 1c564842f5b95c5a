"""Memory at a fixed address, which costs nothing until it is used."""

import ctypes
import mmap
import sys
from contextlib import suppress

from clew.compiler.ir.code import WORD_BYTES

if sys.platform == "win32":
    from clew.compiler.windows import allocate
else:

    def allocate(size: int) -> mmap.mmap:
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)


class Memory:
    """Words that are zero at first. A search asks for all that it might ever need, and touches a small part."""

    def __init__(self, size: int, *, is_dense: bool = False) -> None:
        """`size` is in bytes. If it `is_dense`, all of it will be used, so large pages waste nothing."""
        try:
            self._map = allocate(size // WORD_BYTES * WORD_BYTES + WORD_BYTES)
        except (OSError, OverflowError):
            raise MemoryError from None
        if is_dense:
            self.use_large_pages()
        self.words = memoryview(self._map).cast("B").cast("q")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        self.end = self.address + size

    def use_large_pages(self, start: int = 0) -> None:
        if hasattr(mmap, "MADV_HUGEPAGE"):
            with suppress(OSError, ValueError):
                self._map.madvise(mmap.MADV_HUGEPAGE, start)
