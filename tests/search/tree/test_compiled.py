"""The compiled and automatic tree engines, as users meet them."""

import subprocess
import sys
import threading
import warnings
from unittest.mock import Mock

import cloudpickle
import pytest
from costas import Costas
from golomb import Golomb
from langford import Langford
from sudoku import Sudoku
from support.programs import module_of, summary
from walks import Walks

import clew
from clew import problems
from clew.compiler.llvm import machine
from clew.compiler.runtime import guards
from clew.search.goals import COUNT
from clew.search.protocol import Budget
from clew.search.request import Request
from clew.search.tree import compiled as search
from clew.search.tree.branch import Branch

WHEEL = [(0, rim) for rim in range(1, 6)] + [(rim, rim % 5 + 1) for rim in range(1, 6)]


@pytest.mark.parametrize(
    ("verb", "problem"),
    [
        (clew.count, Langford(8)),
        (clew.count, Costas(7)),
        (clew.best, Golomb(6)),
        (clew.count, Walks(7)),
        (clew.first, Sudoku()),
        (clew.count, problems.Queens(8)),
        (clew.first, problems.Queens(6, fixed={2: 0})),
        (clew.count, problems.Subsets("abcde")),
        (clew.count, problems.SubsetSum([120, -45, 75, 30, 5], 75)),
        (clew.best, problems.SubsetSum([5, 6, 10, 11, 16], 21)),
        (clew.best, problems.Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16)),
        (clew.count, problems.Coloring(WHEEL, 4)),
        (clew.best, problems.Coloring(WHEEL)),
        (clew.count, problems.Hamilton(WHEEL)),
        (clew.count, problems.Hamilton(WHEEL, closed=False)),
        (clew.count, problems.KnightsTour(3, 4)),
    ],
    ids=lambda each: getattr(each, "__name__", type(each).__name__),
)
def test_one_worker_does_as_the_interpreter_does(verb, problem):
    compiled = verb(problem, engine="compiled", workers=1)
    assert summary(compiled) == summary(verb(problem, engine="python", workers=1))
    assert compiled.engine == "compiled"


KNOWN = {
    "A014552": (lambda n: clew.count(Langford(n), engine="compiled").count // 2, {7: 26, 11: 17_792}),
    "A008404": (lambda n: clew.count(Costas(n), engine="compiled").count, {5: 40, 10: 2160}),
    "A003022": (lambda n: clew.best(Golomb(n), engine="compiled").value, {4: 6, 9: 44}),
    "A001411": (lambda n: clew.count(Walks(n), engine="compiled").count, {0: 1, 13: 881_500}),
}


@pytest.mark.parametrize("sequence", KNOWN)
def test_the_examples_give_known_values(sequence):
    solve, values = KNOWN[sequence]
    assert {n: solve(n) for n in values} == values


@pytest.mark.parametrize("sequence", KNOWN)
def test_the_known_values_are_the_published_ones(sequence, published):
    assert KNOWN[sequence][1].items() <= published(sequence).items()


def test_the_examples_answers_obey_their_rules():
    (grid,) = clew.solutions(Sudoku(), engine="compiled")
    boxes = ["".join(grid[top + left + row :][:3] for row in (0, 9, 18)) for top in (0, 27, 54) for left in (0, 3, 6)]
    units = [*boxes, *(grid[col::9] for col in range(9)), *(grid[row : row + 9] for row in range(0, 81, 9))]
    assert all(sorted(unit) == list("123456789") for unit in units)
    assert all(clue in (".", digit) for clue, digit in zip(Sudoku.puzzle, grid, strict=True))
    row = clew.first(Langford(7)).solution
    assert all(row[row.index(k) + k + 1] == k for k in range(1, 8))


@pytest.mark.parametrize("engine", ["compiled", "auto"])
@pytest.mark.parametrize("workers", [1, 3])
def test_workers_and_handovers_change_nothing(hasty, engine, workers):
    keywords, python = {"engine": engine, "workers": workers}, {"engine": "python", "workers": 1}
    counted = clew.count(Costas(8), **keywords)
    assert (summary(counted), counted.engine) == (summary(clew.count(Costas(8), **python)), "compiled")
    assert list(clew.solutions(Costas(7), **keywords)) == list(clew.solutions(Costas(7), **python))
    assert clew.best(Golomb(7), **keywords).solution == (0, 1, 4, 10, 18, 23, 25)
    assert clew.first(Sudoku(), **keywords).solution.startswith("812753649")


@pytest.mark.parametrize("limit", [1, 2, 64, 65, 1000])
def test_a_node_limit_is_kept_exactly(limit):
    with pytest.warns(clew.ClewWarning):
        results = [
            clew.count(Costas(7), engine=engine, workers=1, node_limit=limit) for engine in ("compiled", "python")
        ]
    assert summary(results[0]) == summary(results[1])


def test_a_checkpoint_passes_between_the_engines(tmp_path):
    with pytest.warns(clew.ClewWarning):
        for engine in ("compiled", "python"):
            clew.count(Langford(8), engine=engine, workers=2, node_limit=2000, checkpoint=tmp_path / "run")
    assert clew.count(Langford(8), engine="compiled", checkpoint=tmp_path / "run").count == 300


def test_estimates_do_not_depend_on_the_engine():
    compiled, python = (clew.estimate(Costas(7), engine=engine, probes=50, seed=3) for engine in ("compiled", "python"))
    assert (compiled.nodes, compiled.solutions, compiled.engine) == (python.nodes, python.solutions, "compiled")


def digits(line, promising="True", root="1"):
    """A tree of 3,280 nodes. Its `line`, which is line 11, may change the child's number `n`."""
    return module_of(f"""
        class P(clew.Problem):
            marks = [0]
            def root(self): return 0, {root}, [0]
            def children(self, state):
                for digit in range(3):
                    depth, n, scratch = state
                    {line}
                    yield digit, (depth + 1, n + digit, scratch)
            def promising(self, state): return {promising}
            def is_solution(self, state): return state[0] == 7
    """).P()


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("engine", "line", "message"),
    [
        ("compiled", "self.marks[0] += 0 * digit", "line 11: this changes data that outlives the search"),
        ("auto", "n += len(dir(n)) * 0", r"line 11: dir\(\) does not compile"),
    ],
)
def test_the_interpreter_takes_over_with_one_warning(hasty, engine, line, message, workers):
    with pytest.warns(clew.ClewWarning, match=message) as caught:
        result = clew.count(digits(line), engine=engine, workers=workers)
    assert (result.count, result.nodes, result.engine) == (3**7, 3280, "python")
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    "changes",
    [
        {"line": "n = n * (1 + 400 * digit)**2"},
        {"line": "n = n**3 if depth > 3 else n + 7"},
        {"line": "pass", "root": "2**70"},
        {"line": "scratch[0] += 1; n = n * 1000**digit + scratch[0]"},
    ],
)
def test_integers_that_outgrow_their_width_stay_compiled(hasty, changes, workers):
    problem = digits(**changes, promising="state[1] % 11")
    result = clew.count(problem, engine="compiled", workers=workers)
    assert (summary(result), result.engine) == (summary(clew.count(problem, engine="python", workers=1)), "compiled")


def with_helper(line):
    problem = digits(line, promising="state[1] % 1001")
    type(problem).odd = module_of("def odd(self, n):\n  a = dir(n)\n  b = vars(int)\n  return len(a) + len(b)").odd
    return problem


@pytest.mark.parametrize("workers", [1, 2])
def test_a_rare_helper_need_not_compile(workers):
    problem = with_helper("n = 3 * n + (self.odd(n) if n == 1000 and not digit else 0)")
    result = clew.count(problem, engine="compiled", workers=workers)
    assert (summary(result), result.engine) == (summary(clew.count(problem, engine="python", workers=1)), "compiled")


def test_a_frequent_helper_must_compile_and_all_its_faults_are_listed():
    with pytest.raises(clew.InputError, match=r"(?s)2 causes.*dir\(\).*vars\(\)"):
        clew.count(with_helper("n += self.odd(n)"), engine="compiled", workers=1)


def test_a_failure_of_the_compiler_does_not_end_an_automatic_search(hasty, monkeypatch):
    monkeypatch.setattr(machine, "load", Mock(side_effect=OSError("no executable memory")))
    with pytest.warns(clew.ClewWarning, match="compiling failed with OSError"):
        assert clew.count(digits("pass"), workers=1).count == 3**7


def test_a_mark_that_is_never_undone_keeps_compiled_code_on_one_walk(hasty):
    problem = digits("scratch[0] += 1; n = scratch[0]", promising="state[1] % 11")
    result = clew.count(problem)
    assert (summary(result), result.engine) == (summary(clew.count(problem, engine="python", workers=1)), "compiled")


def test_a_list_that_is_only_sometimes_a_field_is_not_changed():
    problem = digits("(self.marks if depth == 6 else scratch)[0] += 0")
    with pytest.warns(clew.ClewWarning, match="line 11: this changes data that outlives the search"):
        assert clew.count(problem, engine="compiled").count == 3**7


@pytest.mark.parametrize(
    "line",
    [
        "while depth == 6 and n < 5000 and not scratch[0]: n += 1",
        "n = next(v for v in range(10**18) if v > 5000 * (depth == 6))",
    ],
)
def test_a_loop_that_seems_endless_is_left_to_the_interpreter(monkeypatch, line):
    monkeypatch.setattr(guards, "MOST_LAPS", 1000)
    problem = digits(line)
    with pytest.warns(clew.ClewWarning, match="line 11: this has repeated"):
        assert clew.count(problem, engine="compiled", workers=1).count == 3**7
    timed = clew.count(problem, engine="compiled", time_limit=600, workers=1)
    assert (timed.count, timed.engine) == (3**7, "compiled")


def test_an_endless_loop_stops_at_the_time_limit_and_leaves_nothing_running():
    problem = digits("while depth == 6: scratch[0] ^= 1")
    search.CompiledSearch(problem, Request(COUNT, engine="compiled")).settle()
    with pytest.warns(clew.ClewWarning, match="time limit"):
        assert clew.count(problem, engine="compiled", time_limit=0.5, workers=1).status == "time_limit"
    for thread in threading.enumerate():
        if thread.name == "clew":
            thread.join(60)
            assert not thread.is_alive()


def test_deep_recursion_cannot_crash_the_process():
    problem = digits("n = self.down(n + 10**7 * (depth == 6))")
    type(problem).down = module_of("def down(self, n): return 1 + self.down(n - 1) if n else 0").down
    with pytest.raises(RecursionError):
        clew.count(problem, engine="compiled")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("n += scratch[depth // 6]", IndexError),
        ("n //= 6 - depth", ZeroDivisionError),
        ("assert depth < 6, 'deep'", AssertionError),
        ("if depth == 6: raise KeyError(f'{state!r}')", KeyError),
    ],
)
def test_an_error_is_pythons_own(line, error):
    with pytest.raises(error) as caught:
        clew.count(digits(line), engine="compiled")
    assert caught.traceback[-1].lineno + 1 == 11


def test_a_built_in_that_cannot_compile_gives_no_warning(monkeypatch):
    monkeypatch.setattr(machine, "load", Mock(side_effect=OSError("no executable memory")))
    automatic = search.CompiledSearch(problems.SubsetSum([2, 1], 1), Request(COUNT))
    with warnings.catch_warnings(action="error"):
        automatic.settle()
    assert automatic.worker.engine == "python"


CHAIN = """
    class P(clew.Problem):
        def root(self): return 0
        def children(self, length): yield 0, length + 1
        def is_solution(self, length): return length == {depth}
"""


def test_depth_one_million():
    result = clew.count(module_of(CHAIN.format(depth=10**6)).P(), engine="compiled", progress=False)
    assert (result.count, result.nodes, result.engine) == (1, 10**6 + 1, "compiled")


def test_a_bottomless_tree_stops_at_the_memory_limit():
    with pytest.warns(clew.ClewWarning, match="levels deep"):
        result = clew.count(module_of(CHAIN.format(depth=-1)).P(), engine="compiled", memory_limit="20MB", workers=1)
    assert result.status == "memory_limit"


def test_memory_that_older_lists_hold_is_taken_back():
    problem = digits("scratch[0] = (digit,) * 3000; n += scratch[0][-1]")
    assert clew.count(problem, engine="compiled", workers=1, memory_limit="200MB").engine == "compiled"


def test_a_search_carries_its_code_to_a_process_with_no_source():
    compiled = search.CompiledSearch(digits("pass"), Request(COUNT, engine="compiled"))
    compiled.settle()
    order = cloudpickle.dumps((compiled.worker, Branch(), Budget(60)))
    code = "import pickle, sys; s, *order = pickle.load(sys.stdin.buffer); print(s.run(*order, None).count, s.engine)"
    assert subprocess.check_output([sys.executable, "-c", code], input=order).split() == [b"2187", b"compiled"]


def test_a_small_search_loads_no_compiler():
    code = """
import sys, clew
class P(clew.Problem):
    def root(self): return 0
    def children(self, n): return [(0, n + 1)] * (n < 3)
    def is_solution(self, n): return n == 3
print(clew.count(P()).nodes, {"llvmlite", "numba", "numpy"} & sys.modules.keys())"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "4 set()\n"


@pytest.mark.parametrize("line", ["pass", "assert total < 10**9; total = total**9 % 1009"])
def test_children_that_come_from_a_set_are_all_counted(hasty, line):
    problem = module_of(f"""
        class P(clew.Problem):
            def root(self): return frozenset(range(-3, 200, 29)), 0
            def children(self, state):
                for item in state[0]:
                    total = 3 * state[1] + item
                    {line}
                    yield item, (state[0] - {{item}}, total)
            def promising(self, state): return state[1] % 13 != 5
            def is_solution(self, state): return not state[0]
    """).P()
    result = clew.count(problem, workers=2)
    assert (summary(result), result.engine) == (summary(clew.count(problem, engine="python", workers=1)), "compiled")


class Errands(clew.Problem):
    """The values of its state are of three kinds, and only one of them is a number."""

    def root(self):
        return {"path": [0], "length": 0.0, "left": {1, 2, 3, 4}}

    def children(self, state):
        for stop in sorted(state["left"]):
            length = state["length"] + abs(stop - state["path"][-1]) ** 0.5
            yield stop, {"path": [*state["path"], stop], "length": length, "left": state["left"] - {stop}}

    def is_solution(self, state):
        return not state["left"]

    def value(self, state):
        return state["length"]


def test_a_value_may_come_from_a_dict_of_mixed_kinds():
    compiled, plain = (clew.best(Errands(), engine=engine) for engine in ("compiled", "python"))
    assert (compiled.value, compiled.solution, compiled.engine) == (plain.value, plain.solution, "compiled")
