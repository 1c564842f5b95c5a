"""How much memory there is, and how much this process holds."""

from clew.machine import free_memory

# The default limit leaves the rest to the system, and to what a search holds without counting it.
SHARE_OF_FREE = 0.75


def default_limit() -> int:
    """Return most of the memory that is free, within any limit that a container or a batch job is under."""
    return int(SHARE_OF_FREE * free_memory())


def resident() -> int:
    """Return the bytes that this process holds now."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def describe(size: int) -> str:
    """Write a number of bytes as people do.

    >>> describe(2_500_000_000)
    '2.5 GB'
    """
    power = min(4, (len(str(size)) - 1) // 3)
    return f"{size / 1000**power:.3g} {('bytes', 'kB', 'MB', 'GB', 'TB')[power]}"
