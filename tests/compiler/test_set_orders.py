"""Which sets follow CPython's table, and what the searches ask of sets."""

import random

import pytest
from support.native import outcomes
from support.programs import module_of

from clew.compiler.program import compile_call
from clew.compiler.refusal import Refusal
from clew.compiler.runtime.forms import keeps_order
from clew.compiler.runtime.packing import contents
from clew.compiler.runtime.primitives import in_any_order
from clew.compiler.runtime.table import unchecked
from clew.compiler.workspace import Workspace

USE = """
from clew.compiler.runtime.forms import keeps_order
from clew.compiler.runtime.primitives import refuse

def doubled(items):
    for each in items:
        yield 2 * each

def noted(log, each):
    log.append(each)
    return each

def subsets(s):
    return 1 + sum(subsets({y for y in s if y > x}) for x in s)

def use(s):
    log, t, total = [], set(), 0
    LINES
    return found, log, t, total

def run(numbers):
    found = use(s := set(numbers))
    if keeps_order(s):
        refuse("followed")
    return found
"""
UNSEEN = [
    "found = sorted(s), min(s), max(s, default=0), sum(s), any(s), all(s)",
    "found = sum(x * y for x in s for y in s if x < y), sum(x > 8 for x in s), sum(doubled(s)), sum(map(abs, s))",
    "found = min((x % 3, str(x)) for x in s), max(x / 2 for x in s), sorted(x for x in s if x - 8 in s)",
    "found = subsets(s)",
    "found = any(x > 8 for x in s), all([1, 0][x % 2] for x in s)",
    "found = len({x % 3 for x in s}), s == frozenset(x for x in s if -x not in s), sum(len(s - {x}) for x in s)",
    "found = 0\nfor x in s:\n    if x > 1:\n        total += x\n    found = max(found, x % 7)\n    t.add(x % 5)",
    "found = [1, 2]\nfor x in s:\n    new = found[:]\n    new[0] = x\n    total ^= sum(new) + len(f'{x}' + '!')",
]
SEEN = [
    "found = list(s)",
    "found = next(iter(s))",
    "found = next(x + 1 for x in s)",
    "found = min(s, key=lambda x: x % 2)",
    "found = sum(1 / (x + 0.1) for x in s)",
    "found = min(x % 2 if x > 8 else float(x % 2) for x in s)",
    "found = sum(place * x for place, x in enumerate(s))",
    "found = sum(noted(log, x) for x in s)",
    "found = any(noted(log, x) for x in s)",
    "rest = iter(s)\nfound = any(x > 8 for x in rest), sum(rest)",
    "rest = doubled(s)\nfound = any(rest), sum(rest)",
    "rest = iter(range(99))\nfound = sum(x * next(rest) for x in s)",
    "found = list({x + 8 for x in s})",
    "for found in s:\n    pass",
    "found = 0\nfor x in s:\n    total += x\n    if x > 8:\n        break",
    "found = 0\nfor x in s:\n    total = 2 * total + x",
    "found = 0\nfor x in s:\n    total = x - total",
    "found = 1\nfor x in s:\n    total, found = found, total\n    t.add(x * found)",
    "found = 0\nfor x in s:\n    total += x\n    total ^= 1",
    "found = 0\nfor x in s:\n    total += x\n    found += total",
    "found = 0\nfor x in s:\n    if x > 8:\n        total = 0\n    total += x",
    "found = 0\nfor x in s:\n    if x - 8 not in t:\n        t.add(x)",
    "found = 0\nfor x in s:\n    t.add(x)\n    t.discard(x - 8)",
    "found = 0\nt.update(x for x in s if x - 8 not in t)",
    "found = [[0]]\nfor x in s:\n    found[:][0][0] = x",
    "found = {}\nfor x in s:\n    found[x] = 0\nfound = list(found)",
    "found = 0\ntry:\n    for x in s:\n        total += 100 // (x - 9)\nexcept ZeroDivisionError:\n    pass",
]
NUMBERS = [33, 17, 9, 1, 64, 8, 16, 2]


def module_for(lines):
    return module_of(USE.replace("LINES", lines.replace("\n", "\n    ")))


@pytest.mark.parametrize("lines", UNSEEN)
def test_an_order_that_reaches_nothing_is_not_followed(lines):
    module = module_for(lines)
    assert list(outcomes(module.run, [(NUMBERS,)])) == [module.use(set(NUMBERS))]


@pytest.mark.parametrize("lines", SEEN)
def test_an_order_that_can_be_seen_is_followed(lines):
    with pytest.raises(Refusal, match="followed"):
        compile_call(module_for(lines).run, NUMBERS)


def test_a_given_set_that_never_changes_needs_no_hashes_for_its_order():
    class Thing:
        def __init__(self, number):
            self.number = number

    def numbers(things):
        return [each.number for each in things]

    things = set(map(Thing, range(50)))
    assert list(outcomes(numbers, [(things,)])) == [numbers(things)]

    def copied(things):
        return numbers(things.copy() | {Thing(0)})

    with pytest.raises(Refusal, match="the hash of a Thing does not compile"):
        compile_call(copied, things)


def test_no_member_is_passed_over_for_which_python_might_raise():
    def has_divisor(numbers):
        return any(12 % each == 0 for each in set(numbers))

    with pytest.raises(ZeroDivisionError):
        has_divisor([-3, 0])
    failed, found = outcomes(has_divisor, [([-3, 0],), ([-3, 5],)])
    assert isinstance(failed, Refusal)
    assert found is True


def independent(left):
    for each in left:
        yield each, left - {each}


def make_and_unmake(left):
    taken = []
    for each in left:
        taken.append(each)
        yield each, left - {each}
        taken.pop()


@pytest.mark.parametrize(("children", "is_reordered"), [(independent, True), (make_and_unmake, False)])
def test_a_search_may_leave_the_order_of_children_free(children, is_reordered):
    def moves(numbers):
        return [move for move, _ in in_any_order(children(frozenset(numbers)))]

    def exact_moves(numbers):
        return [move for move, _ in children(frozenset(numbers))]

    for function, is_own in ((moves, is_reordered), (exact_moves, False)):
        workspace = Workspace(program := compile_call(function, NUMBERS))
        assert workspace.call() == 0
        assert program.is_reordered == is_own
        assert workspace.result() == (sorted(NUMBERS) if is_own else function(NUMBERS))


@unchecked
def packed(items):
    made = frozenset(items)
    again = made.__rebuilt__(made.__rest__(), made.__words__())
    return sorted(again), made.__words__(), made.__rest__(), again == made, keeps_order(made)


@pytest.mark.parametrize(
    "items", [range(-300, 900, 7), [f"name {number}" for number in range(60)], [(1, 2, 3), (3, 2, 1), (0, 0, 0)]]
)
def test_equal_sets_pack_alike_and_are_rebuilt(items):
    rng = random.Random(0)
    first, *others = outcomes(packed, [(rng.sample(items, len(items)),) for _ in range(5)])
    assert others == [first] * 4
    assert sorted(first[0]) == sorted(items)
    assert first[3:] == (True, False)


def test_a_set_whose_order_is_seen_is_not_rebuilt():
    @unchecked
    def first(items):
        made = frozenset(items)
        return next(iter(made.__rebuilt__(made.__rest__(), made.__words__())))

    with pytest.raises(Refusal, match="loop over sorted"):
        compile_call(first, NUMBERS)


def test_sets_in_one_order_are_told_apart_by_their_tables():
    def after_removing(count):
        made = {1, *range(100, 100 + count)}
        for number in range(100, 100 + count):
            made.remove(number)
        held = contents(made)
        made.add(8)
        return held, list(made)

    small, again, large = outcomes(after_removing, [(0,), (0,), (20,)])
    assert (small[1], large[1]) == ([8, 1], [1, 8])
    assert small[0] == again[0] != large[0]
