"""Sets and frozensets against CPython's, in each of their forms."""

import os
import random

import pytest
from support.native import is_alike, outcomes, verdicts
from support.operations import EXAMPLES, check_expressions
from support.programs import module_of

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))
SETUP = """
import copy
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple

class Point(NamedTuple):
    x: int
    y: int

@dataclass(frozen=True)
class Card:
    rank: int
    suit: str

class Own:
    def __init__(self, number): self.number = number
    def __hash__(self): return self.number
    def __eq__(self, other): return isinstance(other, Own) and self.number == other.number

Colour, Size, Name = Enum("Colour", "RED BLUE"), IntEnum("Size", "S M"), StrEnum("Name", "ANN BOB")
"""
RUN = """
def run(s, t, steps):
    log = []
    for which, a, items in steps:
{branches}
        log.append((len(s), {shown}(s)))
    return log
"""
CHANGES = ["s.add(a)", "s.discard(a)", "s, t = t, s", "t = set(items)", "s |= t", "s -= t", "s = s | t", "s = s - t"]
ALGEBRA = [
    "s &= t",
    "s ^= t",
    "s = s & t",
    "s = s ^ t",
    "s = s.copy()",
    "s = {a, *t, items[0]}",
    "s = s | {a}",
    "s = s - {a}",
    "s = set(frozenset(s) | t)",
    "s = {each for each in s if each not in items}",
    "a in s and s.remove(a)",
    "s.clear()",
    "log.append((a in s, s == t, s <= t, s < t, s >= t, s > t, s.isdisjoint(t), s & t <= s, s == s | s & t))",
]
METHODS = [
    "s.update(items, t)",
    "s.update(dict.fromkeys(items))",
    "s = set(dict.fromkeys(items))",
    "s = s.union(items, s, t)",
    "s = s.intersection(items)",
    "s = s.difference(items, t)",
    "s = s.difference(dict.fromkeys(items))",
    "s = s.symmetric_difference(items)",
    "s.difference_update(items)",
    "s.intersection_update(t, s)",
    "s.symmetric_difference_update(items)",
    "s.symmetric_difference_update(dict.fromkeys(items))",
    "s = copy.deepcopy(s)",
    "s = s & s",
    "s ^= s",
    "t -= t",
    "s |= s",
    "log.append((s.issubset(items), s.issuperset(items), s.isdisjoint(items)))",
    "rest = iter(items); s = s.intersection(rest); log.append(list(rest))",
]
MEMBERS = {
    "integers": lambda rng: rng.choice([rng.randrange(-9, 70), rng.randrange(-9, 70), rng.randrange(-8, 8) * 64 - 1]),
    "pairs": lambda rng: (rng.choice([-4, -3, 0, 1, 2, 18, 19]), rng.choice([-4, -3, 0, 1, 5, 19, 20])),
    "letters": lambda rng: rng.choice("abcdefghijklmnopqrstuvwxyz\0éǿȀ€😀"),
    "words": lambda rng: rng.choice(["", "é", "wide€", "longer words"]) + "x" * rng.randrange(8),
    "triples": lambda rng: (rng.randrange(4), rng.randrange(4), rng.choice("ab")),
    "facts": lambda rng: tuple(rng.choices(["on", "a", "b", "clear", "é"], k=rng.randrange(4))),
}


def worn(rng, member):
    """Return a set that has a history. The same seed gives the same table."""
    made = {member(rng) for _ in range(rng.randrange(60))}
    for _ in range(rng.randrange(30)):
        made.discard(member(rng))
    return made


def check(kind, operations, shown):
    def arguments(seed):
        rng, member = random.Random(seed), MEMBERS[kind]
        steps = [
            (rng.randrange(len(operations)), member(rng), [member(rng) for _ in range(rng.randrange(1, 40))])
            for _ in range(60)
        ]
        return worn(rng, member), worn(rng, member), steps

    branches = "\n".join(f"        if which == {number}: {each}" for number, each in enumerate(operations))
    run = module_of(SETUP + RUN.format(branches=branches, shown=shown)).run
    for seed, found in enumerate(outcomes(run, map(arguments, range(EXAMPLES)))):
        assert found == run(*arguments(seed))


def operations_for(kind):
    return CHANGES + ALGEBRA + METHODS if THOROUGH or kind == "integers" else CHANGES[:6]


@pytest.mark.parametrize("kind", MEMBERS if THOROUGH else ["integers"])
def test_the_order_is_cpythons(kind):
    check(kind, [*operations_for(kind), "s and log.append(s.pop())"], "list")


@pytest.mark.parametrize("kind", MEMBERS if THOROUGH else ["integers", "pairs", "words", "facts"])
def test_the_members_are_right_where_the_order_is_unseen(kind):
    check(kind, operations_for(kind), "sorted")


def test_sets_of_different_forms_combine():
    def combine(small, mixed, number):
        made = {number, 3} | small
        return made == mixed, mixed <= made, len(made - mixed), len(mixed ^ made), number / 2 in small, None in small

    inputs = [({1, 2, 900}, {1.0, 2, 3, 900.0, "a"} - {drop}, number) for drop in "ab" for number in (2, 5, 1800)]
    assert set(verdicts(combine, inputs)) == {"same"}


def test_strings_that_are_made_later_join_those_of_the_stock():
    def grow(given, letters):
        made = given | {one + other for one in letters for other in letters}
        return made, made - given, made & {"ab", "zz", "c"}, "ca" in made, letters[0] in made, len(made ^ {"bb", "q"})

    assert verdicts(grow, [({"ab", "a", "long"}, "abc"), (set(), "bq")]) == ["same"] * 2


def test_tuples_that_are_made_later_join_those_of_the_stock():
    def plan(world, needs, others, name, number):
        made = (world - needs) | {("on", name, number), ("on", "a", 3)}
        tests = needs <= world, made >= needs, ("on", "a", 2.0) in made, ("on", name) in made, made.isdisjoint(others)
        return made, made & needs, made ^ world, tests, sorted(number for _, _, number in made)

    world, others = {("on", name, number) for name in "abc" for number in range(6)}, {("x", n, 1) for n in range(20)}
    needs = [{("on", "a", 2)}, {("on", "a", 2), ("on", "long", 9)}]
    inputs = [(world, each, others, name, 4) for each in needs for name in ("b", "zz")]
    assert set(verdicts(plan, inputs)) == {"same"}


def test_next_finds_pythons_match_whether_or_not_it_is_the_only_one():
    def find(given, least):
        return next((each for each in given | {least - 9} if each >= least), None)

    assert set(verdicts(find, [({1, 70, 8, 33}, least) for least in (71, 70, 34, 2, 0)])) == {"same"}


def test_items_with_effects_are_not_asked_for_past_the_deciding_one():
    def ask(members, numbers):
        asked = []

        def note(number):
            asked.append(6 // number)
            return number > 1

        first = next(each for each in numbers if note(each) and len({1 + other for other in members}))
        return first, any(note(each) and len({1 + other for other in members}) for each in numbers), asked

    assert verdicts(ask, [({1, 2}, [1, 2, 1, 1])]) == ["same"]


def test_given_sets_may_be_large_or_unused():
    def search(large, unused, number):
        return number in large, {number, 5} <= large, len(large - {number}), sum(large)

    assert verdicts(search, [(set(range(2000)), {1}, number) for number in (7, 1999, -1)]) == ["same"] * 3


def test_the_first_of_equal_members_is_kept():
    expressions = ["a | b", "a & b", "{each // 2 for each in a | b}"]
    found = check_expressions(
        "a, b", [f"[type(x) is int for x in sorted({each})]" for each in expressions], [({1, 2, 8}, {1.0, 9.0})]
    )
    assert all(each == {"same"} for each in found.values())


def test_written_constants_keep_the_order_that_the_code_has():
    def orders(number):
        made = {8, 0, 16, 24, 32, -1, 40}
        made.add(number)
        return list(made), [each for each in {7, 15}], list({"north", "south", "east"}), list({number, 8, 0})  # noqa: C416

    assert verdicts(orders, [(3,), (48,)]) == ["same"] * 2


def test_frozensets_are_keys_and_members():
    def count(given, rows):
        seen, sizes = set(given), {}
        for row in rows:
            seen.add(key := frozenset(row))
            sizes[1, key] = sizes.get((1, key), 0) + 1
        return len(seen), list(sizes.values()), {1, 2} in seen, frozenset(key) == key, seen

    rng = random.Random(1)
    rows = [rng.choices([1, 2, 3, 70, 500, 600], k=rng.randrange(5)) for _ in range(300)]
    assert verdicts(count, [({frozenset({2, 1}), frozenset({9, 999})}, rows)]) == ["same"]


def test_members_may_be_of_the_users_classes():
    source = """
@dataclass
class State:
    cards: set
    spare: set
    cells: frozenset

def play(state, number):
    other = copy.deepcopy(state)
    other.cards.add(Card(number, "clubs"))
    cells = state.cells | {Point(number, 0)}
    colours = {Colour.RED} ^ {Colour(1 + number % 2)}
    own = {Own(each // 2) for each in range(number)}
    sizes = len(state.cards), len(other.spare), len(own), Own(1) in own, 1 in {Size.S, Size(2)} - {number}
    return sizes, colours, cells, max(cells).x, (0, 1) in cells, [each.rank for each in other.cards]
"""
    module = module_of(SETUP + source)
    cards = {module.Card(rank, "hearts") for rank in range(4)}
    state = module.State(cards, cards, frozenset({module.Point(0, 1), module.Point(50, 1)}))
    numbers = [1, 2, 70]
    assert list(outcomes(module.play, [(state, each) for each in numbers])) == [module.play(state, n) for n in numbers]


def test_errors_are_pythons():
    def fail(which, s):
        try:
            if which == 0:
                s.remove(7)
            if which == 1:
                set().pop()
            for each in s:
                s.add(each + 100)
        except KeyError:
            return "key"
        except RuntimeError:
            return sorted(s)

    assert verdicts(fail, [(which, {1, 2, 8}) for which in range(3)]) == ["same"] * 3


def test_many_sets_outlive_the_collector():
    def tilings(free):
        if not free:
            return 1
        row, column = first = min(free)
        pieces = {first, (row + 1, column)}, {first, (row, column + 1)}
        return sum(tilings(free - piece) for piece in pieces if piece <= free)

    boards = [frozenset((row, start + column) for row in range(6) for column in range(5)) for start in (0, 17)]
    assert verdicts(tilings, [(board,) for board in boards]) == ["same"] * 2


def test_hash_is_pythons():
    module = module_of(SETUP + "def code(value): return hash(value)")
    values = [0, -1, -2, 2**61 - 1, -(2**61), -(2**63), 2**100, -(2**127), True, None, 0.0, -1.0, 0.1, 1e300, 5e-324]
    values += [
        float("-inf"),
        1.5 - 2j,
        "",
        "a",
        "eight ch",
        "nine char",
        "é€",
        "😀",
        (),
        (1, -1),
        frozenset({1, -1, 999}),
    ]
    values += [module.Point(1, 2), module.Card(1, "hearts"), module.Own(-1), module.Own(2**62), module.Own(2**70)]
    values += [module.Colour.RED, module.Size.M, module.Name.BOB]
    assert is_alike(list(outcomes(module.code, zip(values))), list(map(hash, values)))
    assert verdicts(module.code, [(3**1000,), (-(7**500),), ([],), ({1},)]) == ["same", "same", "raises", "raises"]


def test_a_set_is_combined_where_a_dict_holds_numbers_too():
    def step(cell):
        state = {"steps": 1, "seen": {1, 2}}
        return sorted(state["seen"] | {cell}), sorted(state["seen"] - {cell})

    assert verdicts(step, [(2,), (3,)]) == ["same", "same"]
