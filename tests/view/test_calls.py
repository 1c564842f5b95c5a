"""`clew.trace` of a function."""

import functools
import heapq
import json
import sys
import threading
from collections import defaultdict, deque, namedtuple
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import count, islice, repeat
from types import FunctionType
from xml.etree import ElementTree

import pytest
from support.play import HOSTILE

import clew
from clew.problems import Queens
from clew.view.calls import recorder
from clew.view.calls.values import glimpse


def outline(trace):
    """Give each call as its label, indented by its depth, and how it ended."""
    return [" ".join(filter(None, ["." * node.depth + node.label, node.value, node.why])) for node in trace.nodes]


def lit(trace, step):
    return [trace.scene["source"][row][2].strip() for row in trace.scene["lit"][step]]


def warned(match, function, **keywords):
    with pytest.warns(clew.ClewWarning, match=match):
        return clew.trace(function, **keywords)


def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def forever(n):
    return forever(n + 1)


@cache
def memo(n):
    return n if n < 2 else memo(n - 1) + memo(n - 2)


class Grid:
    @cache  # noqa: B019
    def paths(self, n):
        return n and self.paths(n - 1) + self.paths(n - 1) + Grid.one()

    @staticmethod
    @lru_cache(maxsize=4)
    def one():
        return 1


@pytest.mark.parametrize("program", [lambda: fib(3), partial(fib, 3)])
def test_the_only_call_is_the_root(program):
    trace = clew.trace(program)
    assert outline(trace) == ["fib(3) 2", ".fib(2) 1", "..fib(1) 1", "..fib(0) 0", ".fib(1) 1"]
    assert [trace.steps[node.step] for node in trace.nodes] == [("enter", number) for number in range(5)]
    assert repr(trace) == "<Trace of fib(3): Returned 2 after 5 calls.>"
    assert lit(trace, 1) == ["return fib(n - 1) + fib(n - 2)", "def fib(n):"]
    assert lit(trace, 3) == ["return n"]


def test_arguments_and_shared_variables_are_as_they_were():
    marks, size = [0, 0], 2

    def place(path):
        for column in range(size):
            if not marks[column]:
                marks[column] = 1
                path.append(column)
                place(path)
                marks[path.pop()] = 0

    trace = clew.trace(lambda: place([]))
    assert [node.label for node in trace.nodes] == [f"place({path})" for path in ([], [0], [0, 1], [1], [1, 0])]
    shown = [trace.scene["variables"][index] for group in trace.nodes[3].mark for index in group]
    assert shown == [("path", "[1]"), ("marks", "[0, 1]")]


def test_only_functions_that_the_user_wrote_and_named_are_calls():
    @dataclass(order=True)
    class Item:
        size: int

        def __post_init__(self):
            pass

        def grown(self, *by, cap=9, **more):
            return self.size

    Pair, half = namedtuple("Pair", "a b"), lambda n: n and half(n // 2)

    def main():
        items = [Item(size) for size in sorted([2], key=lambda size: -fib(1))]
        heapq.heappush(items, items[0])
        return sum(item.grown(1, Pair(2, 3), x="y") for item in items[:1]) + half(1)

    assert outline(clew.trace(main)) == [
        "main() 2",
        ".fib(1) 1",
        ".Item.__post_init__() None",
        ".grown(1, Pair(a=2, b=3), cap=9, x='y') 2",
        ".half(1) 0",
        "..half(0) 0",
    ]


def test_hits_of_a_cache_are_leaves_and_the_cache_is_put_back():
    memo.cache_clear()
    assert not isinstance(memo, FunctionType)
    before = memo, dict(vars(Grid))["paths"], Grid.one, functools.update_wrapper
    trace = clew.trace(lambda: memo(3))
    assert outline(trace) == ["memo(3) 2", ".memo(2) 1", "..memo(1) 1", "..memo(0) 0", ".memo(1) 1 found in the cache"]
    assert lit(trace, trace.nodes[-1].step)[-1] == "def memo(n):"
    assert memo.cache_info()[:2] == (1, 4)
    assert outline(clew.trace(lambda: memo(3))) == ["memo(3) 2 found in the cache"]
    Grid.one.cache_clear()
    assert clew.trace(lambda: Grid().paths(2)).summary == "Returned 3 after 7 calls (3 cache hits)."
    assert before == (memo, vars(Grid)["paths"], Grid.one, functools.update_wrapper)


def test_a_cache_that_is_made_meanwhile():
    kept = {}

    def main():
        @lru_cache(None)
        def ways(n, step=1):
            return n < 2 or ways(n=n - 1) + ways(n=n - 2)

        kept["ways"] = ways
        return ways(3), ways.cache_info().hits

    assert outline(clew.trace(main))[::5] == ["main() (3, 1)", "..ways(1, 1) True found in the cache"]
    assert type(kept["ways"]) is type(memo)


def test_a_generator_is_one_call():
    def words(size, word=""):
        with nullcontext():
            if len(word) == size:
                yield word
                return
            for letter in "ab":
                yield from words(size, word + letter)

    trace = clew.trace(lambda: list(words(1)))
    assert outline(trace) == ["words(1, '') None", ".words(1, 'a') None", ".words(1, 'b') None"]
    assert [(trace.steps[step].node, value) for step, value in trace.scene["yields"].items()] == [
        *((1, "'a'"), (0, "'a'"), (2, "'b'"), (0, "'b'"))
    ]
    abandoned = clew.trace(lambda: list(islice(words(1), 1)))
    assert outline(abandoned) == ["words(1, '')", ".words(1, 'a')"]
    assert [event for event, _ in abandoned.steps] == ["enter", "enter", "back", "back"]


def test_exceptions_are_drawn_where_they_pass():
    def divide(n):
        try:
            return 1 // n
        finally:
            n = None

    def careful():
        with suppress(ZeroDivisionError):
            divide(0)

    trace = warned("raised ZeroDivisionError", lambda: (careful(), divide(0)))
    assert trace.kinds == ["pruned", "entered", "pruned", "pruned"]
    assert trace.nodes[2].why.startswith("raised ZeroDivisionError: ")
    assert trace.nodes[1].value == "None"
    assert not trace.cut


def test_exit_is_no_failure_and_ctrl_c_is_passed_on():
    def leave(error):
        raise error

    trace = clew.trace(lambda: leave(SystemExit(0)))
    assert (trace.summary, trace.kinds) == ("Exited after 1 call.", ["entered"])
    with pytest.raises(KeyboardInterrupt):
        clew.trace(lambda: leave(KeyboardInterrupt()))


def test_recursion_fails_at_the_programs_own_limit_and_may_be_caught():
    def survive():
        with suppress(RecursionError):
            forever(0)
        return fib(1)

    limit = sys.getrecursionlimit()
    trace = clew.trace(survive)
    assert len(trace.layers) == limit
    assert outline(trace)[-1] == ".fib(1) 1"
    assert warned("RecursionError", lambda: forever(0)).nodes[0].why.startswith("raised RecursionError")
    assert sys.getrecursionlimit() == limit


def stubborn():
    while True:
        try:  # noqa: SIM105
            fib(50)
        except:  # noqa: E722
            pass


@pytest.mark.parametrize("program", [lambda: fib(90), stubborn, lambda: all(map(memo, repeat(1)))])
def test_the_node_limit_stops_the_program(program):
    trace = warned("raise node_limit", program, node_limit=50)
    assert (trace.status, len(trace.nodes)) == ("node_limit", 50)


def test_a_stopped_program_cleans_up():
    marks = []

    def unmark():
        marks.pop()

    def dive():
        marks.append(1)
        try:
            dive()
        finally:
            unmark()

    assert warned("cut", dive, node_limit=9).cut
    assert marks == []


def test_endless_generators_and_loops_are_stopped(monkeypatch):
    def naturals():
        yield from count()

    def spin():
        for _ in count():
            pass

    monkeypatch.setattr(recorder, "MOST_YIELDS", 20)
    assert "1 call and 20 yields" in warned("cut", lambda: sum(naturals()), node_limit=5).summary
    assert warned("raise time_limit", spin, time_limit=0.01).status == "time_limit"


def test_the_hooks_of_other_tools_are_put_back():
    seen, before = [], (sys.gettrace(), threading.gettrace(), sys.getprofile())

    def hook(frame, event, argument):
        seen.append(frame.f_code.co_name)

    sys.settrace(hook)
    try:
        warned("cut", lambda: forever(0), node_limit=3)
        fib(0)
        assert sys.gettrace() is hook
    finally:
        sys.settrace(before[0])
    assert seen.count("fib") == 1
    assert (threading.gettrace(), sys.getprofile()) == before[1:]
    warned("calls are missing", lambda: (fib(1), sys.settrace(None)))


class Shy:
    def __repr__(self):
        raise ValueError


class Link:
    def __init__(self):
        self.next = self


@pytest.mark.parametrize(
    "value",
    [[], (1,), {3: [1.5, True], 1: {"a'"}}, frozenset({1}), deque([1, (2, 3)]), b"\n", set(), range(3), [2**101]],
)
def test_a_small_value_is_its_repr(value):
    assert glimpse(value) == repr(value)


def test_other_values():
    assert [glimpse(each) for each in (Shy(), Link(), defaultdict(int, a=1))] == ["<Shy>", "Link(next=...)", "{'a': 1}"]
    for large in ("x" * 10**6, [[0] * 1000] * 10**5, dict.fromkeys(range(10**4))):
        assert len(glimpse(large)) == 300
    assert glimpse(10**5000) == "<an integer of 16,610 bits>"


def test_text_stays_text_in_every_file(tmp_path):
    class Raw(str):
        __repr__ = str.__str__

    def echo(text):
        raise ValueError(text)

    def main():
        for text in [*HOSTILE, "long " * 9999]:
            with suppress(ValueError):
                echo(Raw(text))
        return Raw("".join(HOSTILE))

    trace = clew.trace(main)
    for suffix in ("svg", "dot", "json", "html"):
        trace.save(path := tmp_path / f"calls.{suffix}")
        assert "\x1b" not in path.read_text()
    assert "\x1b" not in repr(trace)
    assert "<script>boom" not in path.read_text() + trace._repr_html_()
    assert f"echo({HOSTILE[0]})" in "".join(ElementTree.parse(tmp_path / "calls.svg").getroot().itertext())
    assert json.loads((tmp_path / "calls.json").read_text())["version"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([fib], r"missing a required argument: 'n'; write clew.trace\(lambda: fib\(...\)\)"),
        ([memo], "missing a required argument"),
        ([fib(3)], "not int; to record the calls of a function"),
        ([stubborn, "count"], "a function takes no verb"),
        ([Queens], "search an instance of it"),
    ],
)
def test_slips_are_named(arguments, message):
    with pytest.raises(clew.InputError, match=message):
        clew.trace(*arguments)


def test_a_program_that_calls_nothing_says_so():
    assert warned("no function of your own was run", lambda: 1).summary == "Finished after 0 calls."
