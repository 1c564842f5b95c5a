"""What each method would cost, in steps of backtracking. Methods are chosen by these, and never by the clock.

Backtracking needs no preparation and is often quick, but has no useful worst case. So it goes first, and gives way
to the cheapest other method once it has spent a share of that method's cost.
"""

import math
from collections import Counter

from clew.problems.subset_sum.solver.instance import Instance
from clew.problems.subset_sum.solver.layout import TableLayout
from clew.search.request import Request

# Backtracking always gets this many steps, so that a small search loads neither NumPy nor Numba.
LEAST_ALLOWANCE = 20_000
SHARE = 16
NEVER = 1 << 200
MOST_FOR_HALVES = 62
# Not the memory that is free, since the order of the matches must not depend on that.
DEFAULT_TABLE_BYTES = 2_000_000_000
_CALL, _LOADING_NUMBA = 1500, 2_000_000


def first_allowance(instance: Instance) -> int:
    """Return the steps that backtracking gets before other methods are priced, which is slower for long matches."""
    return LEAST_ALLOWANCE * (1 + min(instance.sizes, default=0) // 20)


def of_halves(instance: Instance, request: Request) -> int:
    n: int = len(instance.amounts)
    # The inner quarters, and the slices that are being joined, with all their working arrays.
    held = 100 * 2 ** (n // 4 + 4) + 200 * min(2 ** (n // 2 + 1), 1 << 16) if n <= MOST_FOR_HALVES else NEVER
    if held > _room(request):
        return NEVER
    # Equal amounts make equal sums, which a quarter holds once.
    repeats = [Counter(instance.amounts[start::2]).values() for start in (0, 1)]
    return sum(min(2 ** sum(half), 2 ** (n // 4 + 5) + 16 * math.prod(each + 1 for each in half)) for half in repeats)


def of_counting_halves(instance: Instance, request: Request) -> int:
    # Where most pairs have a partner, sifting discards few, and all must be sorted.
    windows = sum(map(abs, instance.amounts)) // (instance.high - instance.low + 1)
    crowded = windows.bit_length() < len(instance.amounts) // 2 + 6
    passes = 1 + len(instance.sizes) // 2 if instance.capped else 1
    return of_halves(instance, request) * passes * (16 if crowded else 1)


def of_reach(layout: TableLayout, instance: Instance, request: Request) -> int:
    n, cells = len(layout.amounts), layout.cells()
    if not instance.fits_words() or cells * (17 if n < 0xFFFF else 33) // 8 > _room(request):
        return NEVER
    return _LOADING_NUMBA + cells // 4 + _sweep(layout, 400)


def of_ways(layout: TableLayout, instance: Instance, request: Request) -> int:
    n, cells = len(layout.amounts), layout.cells()
    if 8 * cells > (request.memory_limit or 4 * DEFAULT_TABLE_BYTES):
        return NEVER
    planes = 1 + int(min(n, instance.sizes[-1] * math.log2(n + 1))) // 100
    return planes * _sweep(layout, 8)


def _sweep(layout: TableLayout, cells_per_step: int) -> int:
    layers = range(len(layout.floors))
    return sum(layout.uses(layer) * (_CALL + layout.width(layer) // cells_per_step) for layer in layers)


def _room(request: Request) -> int:
    return request.memory_limit or DEFAULT_TABLE_BYTES
