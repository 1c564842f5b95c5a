"""Count the matches: by backtracking while that is cheap, and then by tables or by halves.

A checkpoint holds the name of the method at work and its place. Until a method has a place of its own, the snapshot of
the one before stands, so the tally only has to be a lower bound.
"""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

from clew.problems.preparation import prepare
from clew.problems.subset_sum.solver import costs
from clew.problems.subset_sum.solver.backtrack import Backtracker
from clew.problems.subset_sum.solver.instance import Instance
from clew.problems.subset_sum.solver.layout import Sized, TableLayout, Unsized
from clew.problems.subset_sum.solver.listing import of_one_size
from clew.search.protocol import Control, Snapshot, Steps

BACKTRACKING, TABLES, HALVES, FINISHED = "backtracking", "tables", "halves", "finished"


def count(instance: Instance, control: Control) -> Steps:
    method, place = control.saved.state if control.saved else (BACKTRACKING, None)
    if instance.sizes and method != FINISHED:
        for total in _totals(instance, control, method, place):
            # A second method starts afresh. Until it is ahead, what the first counted is the better lower bound.
            control.tally.count = max(control.tally.count, total)
            yield ()
    control.snapshot = lambda: Snapshot((FINISHED, None))


def _totals(instance: Instance, control: Control, method: str, place: Any) -> Iterator[int]:
    """Yield lower bounds, of which the last is the count."""
    n = len(instance.amounts)
    layout = prepare(n, lambda: Sized(instance, instance.sizes) if instance.capped else Unsized(instance))
    if method == BACKTRACKING:
        halves = costs.of_counting_halves(instance, control.request)
        tables = prepare(n, lambda: costs.of_ways(layout, instance, control.request))
        allowance = max(costs.first_allowance(instance), min(halves, tables) // costs.SHARE)
        if (yield from _by_backtracking(instance, control, allowance, place)):
            return
        method, place = TABLES if tables < halves else HALVES, None
    yield from _by_tables(layout, control, place) if method == TABLES else _by_halves(instance, control, place)


def _by_backtracking(instance: Instance, control: Control, allowance: int, place: Any) -> Generator[int, None, bool]:
    """Count one size after another for so many steps, and say whether that was enough."""
    backtracker = Backtracker(instance, control)
    steps, before, within_size = place or (0, int(instance.sizes[0] == 0), None)
    if within_size:
        backtracker.resume(within_size)
    control.snapshot = lambda: Snapshot((BACKTRACKING, (steps, before, backtracker.place())))
    sizes_left = [size for size in reversed(instance.sizes) if size > backtracker.size]
    while sizes_left or not backtracker.finished:
        if steps >= allowance:
            return False
        if backtracker.finished:
            before += backtracker.matches
            backtracker.begin(sizes_left.pop())
        steps += backtracker.advance(allowance - steps, counting=True)[1]
        yield before + backtracker.matches
    if not backtracker.size:
        yield before
    return True


def _by_tables(layout: TableLayout, control: Control, place: Any) -> Iterator[int]:
    from clew.problems.subset_sum.solver.ways import Ways

    ways = Ways(layout, control)
    if place and control.saved:
        ways.resume(place, control.saved.arrays)
    control.snapshot = lambda: Snapshot((TABLES, ways.place), ways.arrays())
    yield from ways.totals()


def _by_halves(instance: Instance, control: Control, place: Any) -> Iterator[int]:
    """Count in one pass, or if the size is capped, in a pass for each size."""
    from clew.problems.subset_sum.solver.halves import Halves

    first_size, total, place = place or (0, 0, None)
    for size in (each for each in (instance.sizes if instance.capped else [0]) if each >= first_size):
        part = of_one_size(instance, size) if instance.capped else (instance.amounts, instance.low, instance.high)
        for more, reached in Halves(*part, control).counts(place if size == first_size else None):
            total += more
            onward = (size, total, reached) if reached else (size + 1, total, None)
            control.snapshot = partial(Snapshot, (HALVES, onward))
            yield total
