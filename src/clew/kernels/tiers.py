"""What a kernel may use that also runs as plain Python. Importing this module does not import Numba."""

from array import array
from typing import TypeAlias

Integers: TypeAlias = "array[int]"
Floats: TypeAlias = "array[float]"


def trailing_zeros(word: int) -> int:
    """Return the index of the lowest bit that is set. Compiled, this is one instruction."""
    return (word & -word).bit_length() - 1


def unsigned(index: int) -> int:
    """Mark an index as not negative, so that compiled code need not allow for counting from the end."""
    return index
