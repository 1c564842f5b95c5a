"""How much memory there is, and how much this process holds."""

from pathlib import Path

# The default limit leaves the rest to the system, and to what a search holds without counting it.
SHARE_OF_FREE = 0.75


def default_limit() -> int:
    """Return most of the memory that is free, within any limit that a container or a batch job is under."""
    import psutil

    return int(SHARE_OF_FREE * min([psutil.virtual_memory().available, *_free_in_control_groups()]))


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


def _free_in_control_groups() -> list[int]:
    try:
        lines = Path("/proc/self/cgroup").read_text().splitlines()
    except OSError:
        return []
    limits = []
    for _, controllers, name in (line.split(":", 2) for line in lines):
        if controllers in ("", "memory"):
            group, file = Path(name.lstrip("/")), "memory.limit_in_bytes" if controllers else "memory.max"
            limits += [Path("/sys/fs/cgroup", controllers, folder, file) for folder in (group, *group.parents)]
    return [max(0, int(text) - resident()) for text in map(_read, limits) if text.isdigit()]


def _read(file: Path) -> str:
    try:
        return file.read_text().strip()
    except OSError:
        return ""
