"""When `clew.fast` compiles, and what it costs a function when it does not."""

import functools
import inspect
import io
import random
import subprocess
import sys
import time
import traceback
from contextlib import redirect_stdout

import pytest
from support.generated import in_haste
from support.keyboard import ctrl_c
from support.scripts import always_compiled

import clew
from clew.fast import gate, ledger, native
from clew.fast.bounds import is_brief

SIDES, NOT_YET = (1, 2, 3), []


@pytest.fixture(autouse=True)
def _hasty():
    with in_haste():
        yield


@clew.fast
def mixed(a, /, b=2, *rest, c, d=4, **named):
    """Its own words."""
    return a, b, rest, c, d, named


def test_it_is_the_same_function_from_outside():
    assert str(inspect.signature(mixed)) == "(a, /, b=2, *rest, c, d=4, **named)"
    assert (mixed.__name__, mixed.__doc__) == ("mixed", "Its own words.")
    assert mixed(1, 5, 6, c=3, a=0) == (1, 5, (6,), 3, 4, {"a": 0})
    assert clew.fast(mixed) is mixed
    with pytest.raises(TypeError, match=r"mixed\(\) missing 1 required keyword-only argument: 'c'"):
        mixed(1)
    assert clew.fast(functools.cache(lambda n: n)).cache_info().currsize == 0


def test_what_is_no_function():
    with pytest.raises(clew.InputError, match="takes a function, not 3"):
        clew.fast(3)
    with pytest.warns(clew.ClewWarning, match="len runs as it is"):
        assert clew.fast(len) is len


def test_a_brief_function_imports_no_compiler_and_can_be_pickled(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import clew, pickle, sys\n@clew.fast\ndef f(n): return n + 1\n"
        "print('clew.compiler.front' in sys.modules, pickle.loads(pickle.dumps(f))(1), 'llvmlite' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "False 2 False\n"


def _bounded(n):
    return sum(n * side for side in SIDES for _ in range(-1, 2)) + abs(n)


def _even(n):
    return n == 0 or _odd(n - 1)


def _odd(n):
    return n != 0 and _even(n - 1)


def test_which_functions_are_sure_to_be_brief():
    brief = [_bounded, lambda n: [_bounded(n) for _ in range(9)], lambda items: items.append(1)]
    long = [_even, lambda n: [k for k in range(n)], lambda: [k for k in range(10**9)], lambda f: f()]  # noqa: C416
    long += [lambda: [k + 1 for k in NOT_YET]]
    assert [is_brief(each, ()) for each in brief + long] == [True] * len(brief) + [False] * len(long)


def test_time_counts_across_calls(monkeypatch):
    monkeypatch.setattr(ledger, "COMPILING_SECONDS", 0.01)

    @clew.fast
    def work(n):
        return sum([n % (k + 1) for k in range(20_000)])

    account = work.__gate__.ledger
    assert (work(5), account.native_calls) == (work.__wrapped__(5), 0)
    assert {work(5) for _ in range(40)} == {work.__wrapped__(5)}
    assert account.native_calls


def test_short_calls_are_soon_left_to_the_original_and_later_tried_again(monkeypatch):
    monkeypatch.setattr(ledger, "FIRST_ALLOWANCE", 0.001)

    @clew.fast
    def gcd(a, b):
        return gcd(b, a % b) if b else a

    while gcd.__code__ is not gcd.__wrapped__.__code__:
        assert gcd(12, 18) == 6
    assert gcd.__gate__.ledger.native_calls < 100
    while gcd.__code__ is gcd.__wrapped__.__code__:
        time.sleep(0.01)


def _deepest(function):
    for depth in range(sys.getrecursionlimit(), 0, -1):
        try:
            return function(depth)
        except RecursionError:
            continue


def test_code_that_cannot_compile_gets_one_warning_and_all_its_depth():
    def make(decorator):
        @decorator
        def down(n):
            if n < 0:
                print(time.time())
                return random.random()
            return n and 1 + down(n - 1)

        return down

    limit, deepest = sys.getrecursionlimit(), _deepest(make(lambda f: f))
    with pytest.warns(clew.ClewWarning, match=r"(?s)2 causes.*time\.time\(\).*random") as warned:
        assert (lambda: make(clew.fast)(deepest))() == deepest == _deepest(make(clew.fast))
    assert ([each.filename for each in warned], sys.getrecursionlimit()) == ([__file__], limit)


def test_a_traceback_has_only_the_users_lines():
    @clew.fast
    def down(n):
        return down(n - 1) if n else 1 // n

    with pytest.raises(ZeroDivisionError) as caught:
        down(2)
    assert [each.name for each in traceback.extract_tb(caught.tb)][1:] == ["down"] * 3


class Found(Exception):
    pass


def test_a_long_search_that_ends_by_raising_is_not_repeated(monkeypatch, capsys):
    monkeypatch.setattr(native, "LONG_SECONDS", -1)
    monkeypatch.setattr(gate.Gate, "interpreted", None)

    @clew.fast
    def search(path, is_last):
        if len(path) == 3:
            print(path)
            if is_last:
                sys.exit(len(path))
            raise Found(path, {8, len(path), 0})
        path.append(1)
        try:
            search(path, is_last)
        finally:
            path[0] += 1

    with pytest.raises(Found) as caught:
        search(path := [], False)
    assert (caught.value.args[0] is path, path, list(caught.value.args[1])) == (
        True,
        [4, 1, 1],
        list({8, len(path), 0}),
    )
    assert traceback.extract_tb(caught.tb)[-1].line.startswith("raise Found")
    with pytest.raises(SystemExit, match="3"):
        search([], True)
    assert capsys.readouterr().out == "[1, 1, 1]\n" * 2


class Pressing(io.StringIO):
    """Presses Ctrl-C once the code has shown that it runs."""

    def __init__(self, press):
        super().__init__()
        self._press = press

    def write(self, text):
        if not self.tell():
            self._press()
        return super().write(text)


def test_ctrl_c_stops_it_with_its_changes_and_runs_its_handlers():
    @clew.fast
    def spin(state, is_caught):
        print("started")
        try:
            for _ in range(1000):
                for _ in range(10**9):
                    state[0] += 1
        except KeyboardInterrupt:
            print("at", state[0])
            if not is_caught:
                raise
        return "stopped"

    with always_compiled(), ctrl_c(0.01) as press, redirect_stdout(Pressing(press)) as text:
        assert spin(state := [0], True) == "stopped"
    assert text.getvalue() == f"started\nat {state[0]}\n"
    with ctrl_c(0.01) as press, redirect_stdout(Pressing(press)) as text, pytest.raises(KeyboardInterrupt):
        spin(state := [0], False)
    assert state[0] > 0
    assert text.getvalue() == f"started\nat {state[0]}\n"


def test_ctrl_c_loses_none_of_a_flood_of_text():
    @clew.fast
    def flood(state):
        while True:
            print(state[0])
            state[0] += 1

    with ctrl_c(0.01) as press, redirect_stdout(Pressing(press)) as text, pytest.raises(KeyboardInterrupt):
        flood(state := [0])
    assert text.getvalue().split() == list(map(str, range(state[0])))


def test_a_streams_own_error_is_raised_where_python_raises_it():
    @clew.fast
    def say(words, said):
        for word in words:
            print(word)
            said.append(word)

    stream, said = io.TextIOWrapper(io.BytesIO(), "ascii", newline="\n", write_through=True), []
    with redirect_stdout(stream), pytest.raises(UnicodeEncodeError):
        say(["a", "é", "b"], said)
    assert (said, stream.buffer.getvalue()) == (["a"], b"a\n")


def test_a_trace_has_all_its_calls():
    def make(decorator):
        @decorator
        def fib(n):
            return n if n < 2 else fib(n - 1) + fib(n - 2)

        return lambda: fib(5)

    assert clew.trace(make(clew.fast))._repr_svg_() == clew.trace(make(lambda f: f))._repr_svg_()


@clew.fast
def _fits(placed, column):
    return all(column != each and abs(column - each) != len(placed) - row for row, each in enumerate(placed))


class Queens(clew.Problem):
    def root(self):
        return ()

    def children(self, placed):
        for column in range(6):
            if _fits(placed, column):
                yield column, (*placed, column)

    def is_solution(self, placed):
        return len(placed) == 6


def test_a_problem_may_call_a_decorated_helper(tmp_path):
    assert clew.count(Queens(), engine="compiled", workers=1).count == 4
    with pytest.warns(clew.ClewWarning, match="node limit"):
        clew.count(Queens(), engine="python", workers=1, node_limit=20, checkpoint=tmp_path / "saved")
    _fits.__gate__.ledger.retire()
    assert clew.count(Queens(), engine="python", workers=1, checkpoint=tmp_path / "saved").count == 4
