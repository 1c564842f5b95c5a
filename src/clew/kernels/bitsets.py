"""Sets of small numbers, kept as the bits of an integer."""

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
