"""Count the packings that fit, without visiting them."""

from bisect import bisect_right
from collections import Counter
from functools import partial
from itertools import accumulate, chain
from math import gcd
from operator import mul
from sys import getsizeof

from clew.problems.knapsack.model import Knapsack
from clew.search.protocol import Control, Steps, StepSearch
from clew.search.request import Request

LARGEST_TABLE_BYTES = 40_000_000
MOST_HALVED = 40
# One sum of a half takes about as long as adding this many bytes of the table.
BYTES_PER_SUM = 200
SUMS_PER_STEP = 20_000


def counting(problem: Knapsack, request: Request) -> StepSearch | None:
    """Return the cheaper method, or `None` if there are too many items for one and too much capacity for the other."""
    # Equal weights are tallied, so that a million items are judged at once.
    given = Counter(filter(problem._capacity.__ge__, problem._whole_weights))
    unit, count = gcd(*given) or 1, given.total()
    capacity = problem._capacity // unit
    if sum(map(mul, given, given.values())) <= problem._capacity:
        return StepSearch(partial(_by_doubling, count))
    if count > MOST_HALVED and capacity >= LARGEST_TABLE_BYTES:
        return None
    weights = [*chain.from_iterable([weight // unit] * given[weight] for weight in sorted(given))]
    table_bytes = (capacity + 1) * _cell_bytes(weights, capacity)
    if count <= MOST_HALVED and BYTES_PER_SUM * 2 ** (count // 2 + 1) < table_bytes * count:
        return StepSearch(partial(_by_halves, weights, capacity))
    return StepSearch(partial(_by_table, weights, capacity)) if table_bytes <= LARGEST_TABLE_BYTES else None


def _by_doubling(count: int, control: Control) -> Steps:
    control.tally.count = 2**count
    yield from ()


def _cell_bytes(weights: list[int], capacity: int) -> int:
    """Return bytes enough for any count. No packing has more items than the lightest that fit."""
    most = bisect_right([*accumulate(weights)], capacity)
    return min(len(weights), most * len(weights).bit_length()) // 8 + 1


def _by_table(weights: list[int], capacity: int, control: Control) -> Steps:
    """Cell r counts the packings that leave room r or more. The table is one integer, so one sum adds an item."""
    size = _cell_bytes(weights, capacity)
    control.require(4 * size * (capacity + 1))
    table = int.from_bytes((1).to_bytes(size, "little") * (capacity + 1), "little")
    for done, weight in enumerate(weights):
        if done:
            yield ()
        table += table >> 8 * size * weight
        control.tally.count = table & (1 << 8 * size) - 1
        control.tally.nodes += 1
        control.fraction = partial(float, (done + 1) / len(weights))


def _by_halves(weights: list[int], capacity: int, control: Control) -> Steps:
    """List the weights of the packings of each half of the items, and match one list against the other."""
    halves: list[list[int]] = [[0], [0]]
    for index, weight in enumerate(weights):
        sums = halves[index % 2]
        control.require((sum(map(len, halves)) + len(sums)) * (16 + getsizeof(capacity)))
        sums += [each + weight for each in sums[: bisect_right(sums, capacity - weight)]]
        sums.sort()
        yield ()
    first, second = halves
    for start in range(0, len(first), SUMS_PER_STEP):
        if start:
            yield ()
        part = first[start : start + SUMS_PER_STEP]
        control.tally.count += sum(bisect_right(second, capacity - each) for each in part)
        control.tally.nodes += len(part)
