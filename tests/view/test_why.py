"""Every node at which a search turns back says why."""

# ruff: noqa: SIM103, SIM110

from dataclasses import dataclass
from functools import cache
from xml.etree import ElementTree

import pytest

import clew
from clew.problems import Coloring, Hamilton, Knapsack, KnightsTour, Queens, SubsetSum

SQUARE = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")]


@pytest.mark.parametrize(
    ("problem", "verb", "reason"),
    [
        (Queens(4), "first", "b3 is attacked by a4 along a diagonal"),
        (Queens(4, fixed={0: 0, 2: 1}), "first", "the given queens attack every square of rank 1"),
        (Queens(51), "first", "a50 is attacked by a51 along its file"),
        (SubsetSum([3, 4, 5, 6], 13), "solutions", "12 + the next item 6 is over 13"),
        (SubsetSum([3, 4, 5, 6], 13), "solutions", "0 + all that the rest can add, 11, is short of 13"),
        (SubsetSum([-2, 3], -5), "solutions", "0 + all that the rest can take off, -2, is over -5"),
        (SubsetSum(["1.50", 2, 3], 5, max_items=1), "solutions", "it has 1 item, and no more are allowed"),
        (SubsetSum([0, 2, 5], 2), "solutions", "no item is left, and this subset of sum 2 was reported higher up"),
        (Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16), "best", "bound 82 cannot beat 90"),
        (Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16), "best", "weight 17 is over the capacity 16"),
        (Knapsack([14, 2], [2, 3], 3), "best", "bound 14.67, rounded down to 14, cannot beat 14"),
        (Coloring(SQUARE, 2), "solutions", "b's neighbour a has colour 0 already"),
        (Coloring(SQUARE), "best", "value 3 does not beat 2"),
        (Hamilton(SQUARE), "solutions", "a is on the path already"),
        (Hamilton(SQUARE), "solutions", "this is the reverse of a-b-c-d-a, and each cycle counts once"),
        (Hamilton(SQUARE[:3]), "solutions", "no edge leads from d back to a"),
        (KnightsTour(3, start="b2"), "first", "no jump leads to a new square, with 8 squares still to visit"),
    ],
)
@pytest.mark.filterwarnings("ignore:the trace was cut")
def test_a_built_in_gives_the_textbooks_reason(problem, verb, reason):
    trace = clew.trace(problem, verb, node_limit=200)
    assert reason in {node.why for node in trace.nodes}
    assert all(trace.nodes[node].why for event, node in trace.steps if event in ("prune", "bound", "worse"))


def test_a_bound_is_the_same_in_the_node_the_caption_and_the_reason():
    node = clew.trace(Knapsack([14, 2], [2, 3], 3)).nodes[0]
    assert (node.bound, node.label, node.mark[1]) == ("14.67", "0\n0\n14.67", "profit 0 · weight 0 · bound 14.67")


def test_a_tree_of_dots_keeps_every_reason():
    trace = clew.trace(Queens(7), "count")
    tooltips = ElementTree.fromstring(trace._repr_svg_()).findall(".//{*}path/{*}title")
    pruned = [node for event, node in trace.steps if event == "prune"]
    assert [each.text for each in tooltips] == [trace.nodes[node].why for node in pruned]


class One(clew.Problem):
    limit = 3

    def root(self):
        return 5

    def children(self, n):
        return []

    def is_solution(self, n):
        return True

    def is_small(self, n):
        return n > 0 and n < 4


def conjunction(self, n):
    return n > 0 and n <= self.limit and n != 1


def negated(self, n):
    return not (n < 0 or n > 4 or n == 2)


def disjunction(self, n):
    return n < 0 or n == 2


def guards(self, n):
    if n < 0:
        return False
    for k in range(2, 9):
        if n == 7 or n % k == 0:
            return False
    return True


def otherwise(self, n):
    if n % 2 == 0:
        return True
    return False


def never(self, n):
    for k in range(3):
        if n == k:
            return True
    return False


def flagged(self, n):
    ok = True
    for k in range(9):
        if k == n or k < 0:
            ok = False
    return ok


def helped(self, n):
    return n != 0 and self.is_small(n)


def chosen(self, n):
    return n < 2 if n > 0 else n < -2


def generated(self, n):
    return all(n != k for k in range(9))


def witnessed(self, n):
    return not any(self.is_small(n - k) for k in range(9))


def switched(self, n):
    k, switch = 0, True
    while k < 9 and switch:
        if k < 0 or n == k:
            switch = False
        k += 1
    return switch


def named(self, n):
    positive = n > 0
    even = n % 2 == 0
    return positive and even


def broken(self, n):
    if not n:
        return True
    for k in range(9):
        if k == n:
            break
    else:
        return True
    return False


def skipped(self, n):
    if n > 9:  # noqa: SIM102
        if n == 5:
            return True
    return False


def nested(self, n):
    if n > 0:
        if n == 4:
            return True
        return False
    return True


def rounds(self, n):
    for j in range(9):
        for k in range(3):
            if j + k == n:
                return False
            if k > n:
                return False
    return True


def reset(self, n):
    total = 2 * n
    if total > n:
        total = 0
        return False
    return total


def is_short(path):
    return len(path) < 2


def undone(self, n):
    path = [0, n]
    ok = is_short(path)
    path.pop()
    return ok


def raised(self, n):
    if n < 0:
        return True
    try:
        return [True][n]
    except IndexError:
        return False


def commented(self, n):
    return (
        n  # So far.
        < self.limit
    )


TWINS = (lambda self, n: n > 9), (lambda self, n: n < 1)


def unfinished(self, n):
    if n < 0:
        return True


@pytest.mark.parametrize(
    ("promising", "why"),
    [
        (conjunction, "n <= self.limit is false, with n = 5, self.limit = 3"),
        (cache(conjunction), "n <= self.limit is false, with n = 5, self.limit = 3"),
        (negated, "n > 4 is true, with n = 5"),
        (disjunction, "n < 0 or n == 2 is false, with n = 5"),
        (guards, "n % k == 0 is true, with n = 5, k = 5"),
        (otherwise, "n % 2 == 0 is false, with n = 5"),
        (never, "n == k is never true"),
        (flagged, "k == n or k < 0 is true"),
        (helped, "self.is_small(n) is false: n < 4 is false, with n = 5"),
        (chosen, "n < 2 is false, with n = 5"),
        (generated, "all(n != k for k in range(9)) is false: n != k is false, with n = 5, k = 5"),
        (
            witnessed,
            "not any(self.is_small(n - k) for k in range(9)) is false: self.is_small(n - k) is true: "
            "n > 0 and n < 4 is true, with n = 3",
        ),
        (lambda self, n: not n or self.is_small(n), "not n or self.is_small(n) is false: n < 4 is false, with n = 5"),
        (switched, "n == k is true, with n = 5"),
        (named, "n % 2 == 0 is false, with n = 5"),
        (broken, "k == n is true, with k = 5, n = 5"),
        (skipped, "n > 9 is false, with n = 5"),
        (nested, "n == 4 is false, with n = 5"),
        (rounds, "j + k == n is true, with j = 3, k = 2, n = 5"),
        (reset, "total > n is true, with n = 5"),
        (undone, "is_short(path) is false: len(path) < 2 is false"),
        (raised, f"raised returned False at line {raised.__code__.co_firstlineno + 6}"),
        (commented, "n < self.limit is false, with n = 5, self.limit = 3"),
        (TWINS[0], "n > 9 is false, with n = 5"),
        (TWINS[1], "n < 1 is false, with n = 5"),
        (eval("lambda self, n: n < 1"), "<lambda> returned False"),
        (unfinished, f"unfinished ended without a return at line {unfinished.__code__.co_firstlineno + 1}"),
    ],
)
def test_a_users_class_shows_the_condition_that_decided(promising, why):
    kind = type("Mine", (One,), {"promising": promising})
    assert clew.trace(kind()).nodes[0].why == kind().why(5) == why


def test_a_long_state_is_shown_to_its_newest_item():
    kind = type("Mine", (One,), {"promising": lambda self, row: row[-1] not in row[:-1]})
    assert kind().why((*range(7), 3)).endswith("with row = (0, 1, 2, 3, 4, 5, 6, 3)")


def test_promising_is_not_asked_again_for_its_reason():
    class Seen(One):
        def __init__(self):
            self.seen = set()

        def children(self, n):
            return [("same", n)]

        def is_solution(self, n):
            return False

        def promising(self, n):
            if n in self.seen:
                self.seen.clear()
                return False
            self.seen.add(n)
            return True

    assert [node.why for node in clew.trace(Seen()).nodes] == ["", "n in self.seen is true, with n = 5"]


def test_a_method_words_the_reason_and_a_field_does_not():
    class Worded(One):
        promising = conjunction

        def why(self, n):
            return f"{n} is <too> large"

    @dataclass
    class Fielded(One):
        why: str
        more: int
        promising = conjunction

    class Attributed(Worded):
        why = "because"

    tooltips = ElementTree.fromstring(clew.trace(Worded())._repr_svg_()).findall(".//{*}g/{*}title")
    assert [each.text for each in tooltips] == ["5 is <too> large"]
    for problem in (Fielded("because", 1), Attributed()):
        assert problem.why == "because" and clew.count(problem).count == 0
        assert clew.trace(problem).nodes[0].why.startswith("n <= self.limit")
