"""The tables of some views, laid end to end: from this process's last searches, the cache on disk, or made anew."""

from array import array
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from threading import Lock
from typing import NamedTuple

from clew.compiler import cache
from clew.kernels.patience import load, patiently
from clew.kernels.plain import Integers
from clew.problems.preparation import zeros
from clew.problems.sliding.solver.tiles.kernel import FAR
from clew.problems.sliding.solver.tiles.patterns import Pattern, View
from clew.problems.sliding.solver.tiles.puzzle import Puzzle
from clew.search.protocol import Control, Working

# Change this with the meaning of an entry.
FORMAT = 1
# A smaller table is made in a moment. Few are kept, since each takes megabytes.
LEAST_CACHED_ENTRIES, MOST_CACHED_TABLES = 2_000_000, 32
# What one search climbs through.
MOST_KEPT = 3

_kept: dict[object, "Tables"] = {}
_lock = Lock()


class Tables(NamedTuple):
    entries: Integers
    offsets: dict[Pattern, int]


def bytes_needed(puzzle: Puzzle, views: list[View], at_once: int = 1) -> int:
    """Return the most memory that `tables_for` holds, if it fills so many tables at once."""
    patterns = _patterns(views)
    # An additive table takes three sets of cells for each entry. Another's layers take less than saving it does.
    spares = [
        pattern.entries(puzzle.size) * (3 * _set_bytes(puzzle) if pattern.is_additive else 2) for pattern in patterns
    ]
    return sum(pattern.entries(puzzle.size) for pattern in patterns) + sum(sorted(spares)[-at_once:])


def tables_for(puzzle: Puzzle, views: list[View], control: Control, room: int) -> Working[Tables]:
    """Return the tables. They are filled on as many cores as `room` bytes allow, and on one at least."""
    patterns = _patterns(views)
    key = _describe(puzzle, *patterns)
    with _lock:
        tables = _kept.pop(key, None)
    if tables is None:
        counts = range(2, min(control.request.workers, len(patterns)) + 1)
        at_once = 1 + sum(bytes_needed(puzzle, views, count) <= room for count in counts)
        tables = yield from _make(puzzle, patterns, control, at_once)
    with _lock:
        _kept[key] = tables
        while len(_kept) > MOST_KEPT:
            del _kept[next(iter(_kept))]
    return tables


def _make(puzzle: Puzzle, patterns: list[Pattern], control: Control, at_once: int) -> Working[Tables]:
    offsets = list(accumulate((pattern.entries(puzzle.size) for pattern in patterns), initial=0))
    entries, missing = zeros("B", offsets[-1]), []
    for pattern, first, stop in zip(patterns, offsets, offsets[1:], strict=False):
        table = memoryview(entries)[first:stop]
        if pattern.is_distance:
            table[:] = array("B", [min(FAR, steps) for steps in puzzle.distances(pattern.homes[0])])
        elif len(table) < LEAST_CACHED_ENTRIES or not patiently(partial(_read, puzzle, pattern, table)):
            missing.append(_fill(puzzle, pattern, table))
        yield ()
    while missing:
        going_on = control.each(lambda steps: next(steps, False) is None, missing[:at_once])
        missing[:at_once] = [steps for steps, goes_on in zip(missing, going_on, strict=False) if goes_on]
        yield ()
    return Tables(entries, dict(zip(patterns, offsets, strict=False)))


def _read(puzzle: Puzzle, pattern: Pattern, table: memoryview) -> bool:
    if (content := cache.read(_name(puzzle, pattern))) is not None:
        table[:] = content
    return content is not None


def _fill(puzzle: Puzzle, pattern: Pattern, table: memoryview) -> Iterator[None]:
    filling = load(f"{__package__}.filling")
    if pattern.is_additive:
        yield from filling.fill_additive(puzzle, pattern.homes, table, _set_bytes(puzzle))
    else:
        yield from filling.fill_with_gap(puzzle, pattern.homes, table)
    if len(table) >= LEAST_CACHED_ENTRIES:
        patiently(lambda: cache.write(_name(puzzle, pattern), bytes(table), MOST_CACHED_TABLES))


def _patterns(views: list[View]) -> list[Pattern]:
    return list(dict.fromkeys(pattern for view in views for pattern in view.patterns))


def _set_bytes(puzzle: Puzzle) -> int:
    return 2 if puzzle.size <= 16 else 4 if puzzle.size <= 32 else 8


def _describe(puzzle: Puzzle, *patterns: Pattern) -> str:
    return f"{FORMAT} {puzzle.near} {sorted(puzzle.rests)} {patterns}"


def _name(puzzle: Puzzle, pattern: Pattern) -> str:
    return cache.entry_name("tiles", _describe(puzzle, pattern))
