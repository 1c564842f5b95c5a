"""Sets of small numbers, kept as the bits of an integer.

In a kernel that also runs as plain Python, `popcount` and `trailing_zeros` become one instruction each.
"""

from collections.abc import Iterator


def members(mask: int) -> Iterator[int]:
    """Yield the members of a set, ascending.

    >>> list(members(0b10110))
    [1, 2, 4]
    """
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def popcount(mask: int) -> int:
    return mask.bit_count()


def trailing_zeros(mask: int) -> int:
    """Return the least member."""
    return (mask & -mask).bit_length() - 1
