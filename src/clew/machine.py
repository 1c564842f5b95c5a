"""The cores, memory and folders that this process may use, within the quotas of a container or a batch job.

Linux puts a process in a *control group*: a folder of limits, inside others whose limits hold too. Version 2 has one
tree of such folders, and version 1 has one for each controller. `loky.cpu_count` looks at the top folder only, and
takes longer to import than a small search takes to run.
"""

import math
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

ROOT = Path("/")


def usable_cores() -> int:
    """Count the cores that this process may run on, and has the processor time to keep busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min((cores, *_core_quotas(ROOT)))


def calls_are_recorded() -> bool:
    """Say whether `clew.trace` is recording this thread's calls. It sees none that machine code makes."""
    return getattr(sys.gettrace(), "records_calls", False)


def require_writable(folder: str | Path) -> None:
    """Raise `OSError` unless a file can be made there. On Windows, `tempfile` would try for ever."""
    probe = Path(folder, f"clew-{os.urandom(8).hex()}")
    probe.touch(exist_ok=False)
    probe.unlink()


def free_memory() -> int:
    """Return the bytes that this process can still take."""
    import psutil

    return min((psutil.virtual_memory().available, *_room_in_groups()))


def total_memory() -> int:
    """Return the bytes that the machine has. Importing psutil would show in the time of a short script."""
    if sys.platform != "win32":
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    import psutil

    return psutil.virtual_memory().total


@cache
def _core_quotas(root: Path) -> list[int]:
    quotas = (_words(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups(root, "cpu"))
    # With no quota, the first word is "max" or "-1".
    return [math.ceil(int(words[0]) / int(words[1])) for words in quotas if len(words) == 2 and words[0].isdigit()]


def _room_in_groups() -> Iterator[int]:
    for group in _groups(ROOT, "memory"):
        # Past `memory.high` a process is not killed, but it is slowed to a crawl.
        for limit in filter(str.isdigit, _words(group, "memory.max", "memory.high", "memory.limit_in_bytes")):
            used = sum(map(int, _words(group, "memory.current", "memory.usage_in_bytes")))
            words = _words(group, "memory.stat")
            sizes = dict(zip(words[::2], words[1::2], strict=False))
            # Cached files count as used, but give way. In version 1, only `total_` takes in the groups within.
            cached = sum(int(sizes.get(f"total_{key}", sizes.get(key, 0))) for key in ("active_file", "inactive_file"))
            yield max(0, int(limit) - max(0, used - cached))


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """Yield the folder of this process's group, and those around it as far as they are mounted."""
    names = {}
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            names["cgroup" if controllers else "cgroup2"] = PurePosixPath(name)
    for line in _text(root / "proc/self/mountinfo").splitlines():
        mount, _, system = line.partition(" - ")
        kind, options = system.partition(" ")[0], system.rpartition(" ")[2].split(",")
        if kind in names and (kind == "cgroup2" or controller in options):
            # A container often mounts just its own group, and still sees the name that the host gives it.
            top, folder = mount.replace("\\134", "\\").split()[3:5]
            group = names[kind].relative_to(top) if names[kind].is_relative_to(top) else PurePosixPath()
            yield from (root / folder.lstrip("/") / each for each in (group, *group.parents))


def _words(folder: Path, *files: str) -> list[str]:
    return [word for file in files for word in _text(folder / file).split()]


def _text(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes())
    except OSError:
        return ""
