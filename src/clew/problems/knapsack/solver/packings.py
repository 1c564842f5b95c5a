"""Count the packings that fit, without visiting them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, compress
from math import ceil, gcd, log2, prod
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

# Each item's weight, and its number of copies. The lightest come first.
Stock = list[tuple[int, int]]


def counting(problem: Knapsack, request: Request) -> StepSearch | None:
    """Return the cheaper method, or `None` if there are too many items for one and too much capacity for the other."""
    # No limit holds yet, so each pass over the items is one that a million take in a moment.
    weights, room = problem._whole_weights, problem._room
    copies: Sequence[int] = problem._copies or [weight <= room for weight in weights]
    items_by_copies = Counter(copies)
    if sum(map(mul, weights, copies)) <= room:
        return StepSearch(partial(_by_product, items_by_copies))
    unit, bits = gcd(*compress(weights, copies)), sum(n * log2(each + 1) for each, n in items_by_copies.items())
    capacity = room // unit
    if bits > MOST_HALVED and capacity >= LARGEST_TABLE_BYTES:
        return None
    kinds = sorted(Counter(compress(zip(weights, copies, strict=True), copies)).items())
    stock = [*chain.from_iterable([(weight // unit, each)] * n for (weight, each), n in kinds)]
    size = _cell_bytes(stock, capacity, ceil(bits))
    if bits <= MOST_HALVED and BYTES_PER_SUM * 2 ** (bits // 2 + 1) < (capacity + 1) * size * ceil(bits):
        return StepSearch(partial(_by_halves, stock, capacity))
    is_small = (capacity + 1) * size <= LARGEST_TABLE_BYTES
    return StepSearch(partial(_by_table, stock, capacity, size)) if is_small else None


def _by_product(items_by_copies: Mapping[int, int], control: Control) -> Steps:
    control.tally.count = prod((copies + 1) ** n for copies, n in items_by_copies.items())
    yield from ()


def _cell_bytes(stock: Stock, capacity: int, bits: int) -> int:
    """Return bytes enough for any count, which `bits` hold. No packing has more items than the lightest that fit."""
    most = 0
    for weight, copies in stock:
        if weight > capacity:
            break
        fitting = min(copies, capacity // weight) if weight else copies
        most, capacity = most + fitting, capacity - fitting * weight
    return min(bits, most * len(stock).bit_length()) // 8 + 1


def _by_table(stock: Stock, capacity: int, size: int, control: Control) -> Steps:
    """Cell r counts the packings that leave room r or more. The table is one integer, so one sum adds an item."""
    control.require(4 * size * (capacity + 1))
    table = int.from_bytes((1).to_bytes(size, "little") * (capacity + 1), "little")
    for done, (weight, copies) in enumerate(stock):
        # The table counts packings of fewer than `choices` copies, a number that is doubled up digit by digit.
        without, choices, shift = table, 1, 8 * size * weight
        for digit in f"{copies + 1:b}"[1:]:
            if done or choices > 1:
                yield ()
            table += table >> shift * choices
            choices *= 2
            if digit == "1":
                table += without >> shift * choices
                choices += 1
        control.tally.count = table & (1 << 8 * size) - 1
        control.tally.nodes += 1
        control.fraction = partial(float, (done + 1) / len(stock))


def _by_halves(stock: Stock, capacity: int, control: Control) -> Steps:
    """List the weights of the packings of each half of the items, and match one list against the other."""
    halves: list[list[int]] = [[0], [0]]
    for weight, copies in sorted(stock, key=lambda item: -item[1]):
        sums = min(halves, key=len)
        control.require((sum(map(len, halves)) + copies * len(sums)) * (16 + getsizeof(capacity)))
        loads = (weight * count for count in range(1, copies + 1))
        sums += [each + load for load in loads for each in sums[: bisect_right(sums, capacity - load)]]
        sums.sort()
        yield ()
    first, second = halves
    for start in range(0, len(first), SUMS_PER_STEP):
        if start:
            yield ()
        part = first[start : start + SUMS_PER_STEP]
        control.tally.count += sum(bisect_right(second, capacity - each) for each in part)
        control.tally.nodes += len(part)
