"""The statements and expressions of the language, each against CPython."""

from typing import NamedTuple

import pytest
from support.native import outcomes, verdicts
from support.programs import module_of

from clew.compiler.program import EACH_CALL, compile_call
from clew.compiler.workspace import Workspace

SCALE, ROWS, CALLS = 3, [[1, 2], [3]], 0


class Point(NamedTuple):
    row: int
    col: int = 7

    def moved(self, by):
        return Point(self.row + by, col=self.col)


class Node:
    kind = 5

    def __init__(self, value, parent=None):
        self.value, self.parent = value, parent
        if value > 2:
            self.late = value

    @property
    def depth(self):
        return 1 + (self.parent.depth if self.parent else 0)


def arithmetic(n):
    return n + 1, n * SCALE, n // 2, -n % 3, 7 // n, n / 4, n < 2.5, n << 3, ~n & 6, 0 < n <= 3, n and 5


def loops(n):
    total, last = 0, None
    for i in range(n):
        for j in range(i, 0, -1):
            if j == 3:
                break
            total, last = total + j, (i, j)
        else:
            total += 100
    while n > 0:
        n -= 2
        if n == 1:
            continue
        total, n = total + n, n - 1
    return total, last


def sequences(n):
    grown, items = (), [n, *range(n)]
    for each in items:
        grown += (each,)
    items[1:2] = [0.5, 1]
    items.insert(n, None)
    first, *middle, last = items
    return grown, grown[::-1], grown[1:n], first, middle, last, [x * 2 for x in grown if x], n in ROWS[0], items.pop()


def pairs(n):
    for i in range(n):
        yield i, 0
        if i % 2:
            yield i, 1.5
    yield from [(9, 9)]


def descending(n):
    if n > 0:
        yield n
        yield from descending(n - 1)


def generators(n):
    stepped = pairs(n)
    return (
        list(enumerate(pairs(n))),
        next(stepped),
        next(stepped, None),
        tuple(descending(n)),
        any(x > n - 2 for x in ROWS[0]),
    )


def closures(n):
    count = 0

    def visit(depth, step=1):
        nonlocal count
        count += step
        return depth > 0 and (visit(depth - 1) or visit(depth - 2, step=2))

    late = [lambda: i for i in range(n)]  # noqa: B023
    return visit(n), count, [each() for each in late]


def exceptions(n):
    log = []
    for i in range(4):
        try:
            try:
                log.append(ROWS[i][n] // (i - n))
                if i == 1:
                    break
            except ZeroDivisionError:
                raise KeyError(i) from None
            finally:
                log.append(-1)
        except (IndexError, KeyError):
            log.append(-2)
    return log


def objects(n):
    node = None
    for value in range(n):
        node = Node(value, node)
    node.value += 10
    return node.depth, node.value, node.kind, Point(n).moved(2), node.late


def wide(n):
    mask = 0
    for i in range(n):
        mask |= 1 << 40 * i
    return mask, mask >> 30, mask & -mask, mask * 3 - 1


@pytest.mark.parametrize("function", [arithmetic, loops, sequences, generators, closures, exceptions, objects, wide])
def test_it_is_as_in_python(function):
    found = verdicts(function, [(n,) for n in range(-1, 7)])
    assert "bails" not in found and "same" in found


def test_a_global_is_assigned():
    def count(n):
        global CALLS
        for _ in range(n):
            CALLS += 1
        return CALLS

    assert list(outcomes(count, [(3,), (4,)])) == [3, 4]
    assert CALLS == 0


def test_temporaries_are_collected_and_what_is_kept_is_not():
    def churn(n):
        kept, window = [], (0, 1, 2)
        for i in range(n):
            window = window[1:] + (i,) * (i % 2 + 1) if len(window) < 9 else window[4:]
            if i % 1000 == 0:
                kept.append([window, (i,) * 3 + window])
        return kept[:100]

    assert verdicts(churn, [(100_000,)]) == ["same"]
    workspace = Workspace(compile_call(churn, EACH_CALL), heap_bytes=1 << 24)
    assert workspace.call(20_000_000) >= 0
    assert len(workspace.result()) == 100


def test_a_tuple_never_shows_a_later_change_to_its_list():
    source = """
def copies(row):
    made, alias = [], None
    for step in range(3):
        spent = list(row)
        spent[0] = step
        made.append(tuple(spent))
    kept = list(row)
    for step in range(3):
        kept[0] = step
        made.append(tuple(kept))
    for step in range(3):
        if not step:
            once = list(row)
        once[0] = step
        made.append(tuple(once))
    for step in range(3):
        chained = [chained.pop(0) + 1 if step else 0, 7, 8]
        made.append(tuple(chained))
    lent = list(row)
    alias = lent
    made.append(tuple(lent))
    alias[0] = -1
    closed = list(row)
    clear = lambda: closed.reverse()
    made.append(tuple(closed))
    clear()
    same = list(row)
    same[0] = made.append(tuple(same)) or -2
    return made

def shadowed(row):
    held, list = [*row], lambda each: each
    again = list(held)
    made = tuple(again)
    held[0] = -1
    return made
"""
    module = module_of(source)
    for function in module.copies, module.shadowed:
        assert verdicts(function, [([5, 6, 7],)]) == ["same"]


def test_an_exception_reaches_a_handler_at_which_a_variable_changes_its_form():
    def halve(items, step):
        try:
            share = 6 // (step + 1)
            items = divmod(share, 2)
            share += 6 // step
            items = items * step
        except ZeroDivisionError:
            return items, -1
        return items, share

    assert verdicts(halve, [(tuple(range(20)), step) for step in (-1, 0, 2)]) == ["same"] * 3
