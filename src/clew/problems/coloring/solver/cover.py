"""Cover the vertices with k of some given sets, by branch and bound with Lagrangian relaxation.

Put any *price* on each uncovered vertex. A set's *loss* is 1 less the prices of its vertices. A cover then has at
least as many sets as the sum of the prices plus the losses of its sets, and so at least the *bound*: the sum of the
prices plus every negative loss. Prices are whole multiples of 1 / `UNIT`, so the bound is exact.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from clew.kernels.kernel import helper, kernel
from clew.search.portfolio import TURN, Meter
from clew.search.protocol import Working

UNIT = 1 << 24
PAUSED, COVERED, EXHAUSTED = range(3)
# Prices pass from a node to its children, so only the root needs many rounds to settle them.
ROUNDS, ROOT_PASSES = 24, 12


class Covering(NamedTuple):
    """The sets `chosen[:depth]` are taken, and the sets `live[:alive[depth]]` may still be.

    Attributes:
        starts, members: The vertices of set s are `members[starts[s] : starts[s + 1]]`.
        prices: For each depth and vertex; zero if the vertex is covered.
        covers: For each vertex, how many chosen sets hold it.
        losses, trial, surplus, direction: Scratch space.
    """

    starts: Any
    members: Any
    live: Any
    alive: Any
    chosen: Any
    prices: Any
    covers: Any
    losses: Any
    trial: Any
    surplus: Any
    direction: Any


def find_cover(sets: Sequence[Sequence[int]], size: int, k: int, meter: Meter) -> Working[list[int] | None]:
    """Return the indexes of k sets at most that hold all `size` vertices, or `None` if there are none."""
    starts = np.array([0, *accumulate(map(len, sets))], np.uint32)
    members = np.fromiter(chain.from_iterable(sets), np.uint32, int(starts[-1]))
    yield ()
    lengths, largest = np.diff(starts), np.ones(size, np.uint32)
    np.maximum.at(largest, members, np.repeat(lengths, lengths))
    prices = np.zeros((k + 1, size), np.int64)
    prices[0] = UNIT // largest
    alive, chosen = np.full(k + 1, len(sets), np.int64), np.zeros(k + 1, np.int64)
    covers, losses, trial, surplus = (np.zeros(length, np.int64) for length in (size, len(sets), size, size))
    live = np.arange(len(sets), dtype=np.uint32)
    covering = Covering(starts, members, live, alive, chosen, prices, covers, losses, trial, surplus, np.zeros(size))
    meter.spend(40 * len(members))
    state, depth, passes = PAUSED, 0, 0
    while state == PAUSED:
        yield ()
        state, depth, nodes, effort = _search(covering, depth, passes >= ROOT_PASSES, meter.allow(TURN), TURN)
        meter.spend(effort, nodes)
        passes += 1
    return list(chosen[:depth].tolist()) if state == COVERED else None


@kernel
def _search(covering: Covering, depth: int, branching: bool, budget: int, effort: int) -> tuple[int, int, int, int]:
    """Return why the search stopped, its depth, and the nodes and effort spent."""
    k, nodes, spent = len(covering.chosen) - 1, 0, 0
    mean_length = len(covering.members) // len(covering.live)
    while nodes < budget and spent < effort:
        nodes += 1
        slack, rounds = _tune_prices(covering, depth, (k - depth) * UNIT)
        spent += (rounds + 2) * (covering.alive[depth] * (3 + mean_length) + 4 * len(covering.covers))
        place = _choose(covering, depth, slack) if slack >= 0 and depth < k else -1
        if place < 0 and depth == 0:
            return EXHAUSTED, depth, nodes, spent
        if place < 0:
            depth -= 1
            _count_covers(covering, covering.chosen[depth], -1)
        elif not branching:
            break
        else:
            uncovered = _take(covering, depth, place)
            depth += 1
            if not uncovered:
                return COVERED, depth, nodes, spent
    return PAUSED, depth, nodes, spent


@helper
def _tune_prices(covering: Covering, depth: int, allowance: int) -> tuple[int, int]:
    """Raise the bound by subgradient steps. Return how far the best falls short of `allowance`, and the rounds."""
    prices, trial, direction = covering.prices[depth], covering.trial, covering.direction
    for vertex in range(len(prices)):
        trial[vertex], direction[vertex] = prices[vertex], 0.0
    best, pace = -(1 << 62), 1.0
    for turn in range(ROUNDS):
        bound = _evaluate(covering, depth, trial)
        if bound > best:
            best = bound
            for vertex in range(len(prices)):
                prices[vertex] = trial[vertex]
        else:
            pace *= 0.9
        if best > allowance:
            return allowance - best, turn
        norm = 1e-9
        for vertex in range(len(prices)):
            if not covering.covers[vertex] and (trial[vertex] or covering.surplus[vertex] <= 0):
                direction[vertex] = 0.6 * direction[vertex] - covering.surplus[vertex]
                norm += direction[vertex] * direction[vertex]
            else:
                direction[vertex] = 0.0
        step = pace * (allowance + UNIT // 2 - best) / max(norm, 1.0)
        for vertex in range(len(prices)):
            trial[vertex] = int(min(max(trial[vertex] + step * direction[vertex], 0.0), UNIT))
    return allowance - best, ROUNDS


@helper
def _evaluate(covering: Covering, depth: int, prices: Any) -> int:
    """Return the bound. Fill in each set's loss, and how often the sets of negative loss cover each vertex, less 1."""
    starts, members, bound = covering.starts, covering.members, 0
    for vertex in range(len(prices)):
        bound += prices[vertex]
        covering.surplus[vertex] = -1
    for place in range(covering.alive[depth]):
        each, loss = covering.live[place], UNIT
        for at in range(starts[each], starts[each + 1]):
            loss -= prices[members[at]]
        covering.losses[each] = loss
        if loss < 0:
            bound += loss
            for at in range(starts[each], starts[each + 1]):
                covering.surplus[members[at]] += 1
    return bound


@helper
def _choose(covering: Covering, depth: int, slack: int) -> int:
    """Drop the sets whose loss exceeds the slack. Of the vertex that has the fewest left, return the set of least loss.

    The result is a place in `live`, or -1 if some vertex can no longer be covered.
    """
    starts, members, live, losses = covering.starts, covering.members, covering.live, covering.losses
    _evaluate(covering, depth, covering.prices[depth])
    options = covering.surplus
    for vertex in range(len(options)):
        options[vertex] = 0
    for place in range(covering.alive[depth] - 1, -1, -1):
        each = live[place]
        if losses[each] > slack:
            _drop(covering, depth, place)
        else:
            for at in range(starts[each], starts[each + 1]):
                options[members[at]] += 1
    rarest = -1
    for vertex in range(len(options)):
        if not covering.covers[vertex] and (rarest < 0 or options[vertex] < options[rarest]):
            rarest = vertex
    best = -1
    for place in range(covering.alive[depth]):
        each = live[place]
        if best < 0 or losses[each] < losses[live[best]]:
            for at in range(starts[each], starts[each + 1]):
                best = place if members[at] == rarest else best
    return best


@helper
def _take(covering: Covering, depth: int, place: int) -> int:
    """Choose a set, which this depth will not try again. Return how many vertices are still uncovered."""
    covering.chosen[depth] = covering.live[place]
    _drop(covering, depth, place)
    _count_covers(covering, covering.chosen[depth], 1)
    covering.alive[depth + 1], uncovered = covering.alive[depth], 0
    for vertex in range(len(covering.covers)):
        is_open = covering.covers[vertex] == 0
        covering.prices[depth + 1, vertex] = covering.prices[depth, vertex] * is_open
        uncovered += is_open
    return uncovered


@helper
def _drop(covering: Covering, depth: int, place: int) -> None:
    live, last = covering.live, covering.alive[depth] - 1
    live[place], live[last] = live[last], live[place]
    covering.alive[depth] = last


@helper
def _count_covers(covering: Covering, each: int, change: int) -> None:
    for at in range(covering.starts[each], covering.starts[each + 1]):
        covering.covers[covering.members[at]] += change
