"""What a kernel may use that also runs as plain Python. Importing this module does not import Numba."""

from array import array
from typing import TypeAlias

Integers: TypeAlias = "array[int]"
Floats: TypeAlias = "array[float]"


def product_is_less(a: int, b: int, c: int, d: int) -> bool:
    """Compare two products, which may outgrow a machine word."""
    return a * b < c * d


def unsigned(index: int) -> int:
    """Mark an index as not negative, so that compiled code need not allow for counting from the end."""
    return index
