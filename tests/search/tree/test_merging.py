"""Merging and dominance change no answer. CLEW_THOROUGH=1 tries many more graphs."""

import json
import os
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from decimal import Decimal
from functools import cache
from math import comb
from random import Random

import pytest
from partitions import Partitions
from support.programs import module_of, summary
from time_windows import TimeWindows

import clew
from clew.search.tree.merging import memo, plan
from clew.search.tree.merging.totals import running_total

SEEDS = range(200 if os.environ.get("CLEW_THOROUGH") else 4)
engines = pytest.mark.parametrize("engine", ["python", "compiled"])


class Dag(clew.Problem):
    """Paths through a random graph. `value` sees the total in a way that hides that it is one."""

    def __init__(self, seed, size=24):
        random = Random(seed)
        self.expand_solutions, self.minimize = bool(seed & 1), bool(seed & 2)
        self.edges = [[(v + random.randint(1, 5), random.randrange(3)) for _ in range(3)] for v in range(size)]
        self.edges += [[] for _ in range(5)]
        self.kinds = [0] + [random.choices(range(3), [12, 1, v // 12])[0] for v in range(1, size + 5)]

    def root(self):
        return 0, 0

    def children(self, state):
        vertex, total = state
        for move, (target, gain) in enumerate(self.edges[vertex]):
            yield move, (target, total + gain)

    def promising(self, state):
        return self.kinds[state[0]] != 1

    def is_solution(self, state):
        return self.kinds[state[0]] == 2

    def value(self, state):
        return state[1] * 7 % 11


class Totals(Dag):
    def value(self, state):
        return state[1] + state[0] % 3


class Claimed(Totals):
    def dominance(self, state):
        return state[0], (-state[1] if self.minimize else state[1], 0.5)


@pytest.fixture(params=["ample", "cramped"])
def _table(request, monkeypatch):
    if request.param == "cramped":
        monkeypatch.setattr(plan.Plan, "bytes", lambda plan: 2048 + 300)
        monkeypatch.setattr(memo, "WEIGHING_STRIDE", 4)


@engines
@pytest.mark.usefixtures("_table", "hasty")
@pytest.mark.parametrize("workers", [1, 3])
def test_every_verb_gives_what_it_gives_unmerged(engine, workers):
    keywords, plain = {"engine": engine, "workers": workers, "merge": True}, {"engine": "python", "workers": 1}
    for seed in SEEDS:
        assert summary(clew.count(Dag(seed), **keywords)) == summary(clew.count(Dag(seed), **plain))
        assert clew.first(Dag(seed), **keywords).solution == clew.first(Dag(seed), **plain).solution
        for kind, unclaimed in (Dag, Dag), (Totals, Totals), (Claimed, Totals):
            merged, expected = clew.best(kind(seed), **keywords), clew.best(unclaimed(seed), **plain)
            assert (merged.solution, merged.value, merged.engine) == (expected.solution, expected.value, engine)
            assert merged.nodes <= expected.nodes or workers > 1


class Lattice(clew.Problem):
    def __init__(self, side):
        self.side = side

    def root(self):
        return 0, 0

    def children(self, cell):
        yield "across", (cell[0] + 1, cell[1])
        yield "down", (cell[0], cell[1] + 1)

    def promising(self, cell):
        return max(cell) <= self.side

    def is_solution(self, cell):
        return min(cell) == self.side


@pytest.mark.parametrize("keywords", [{}, {"engine": "python", "merge": True}, {"engine": "compiled", "merge": True}])
def test_totals_are_exact_at_any_size(keywords):
    result, inside = clew.count(Lattice(150), **keywords), comb(302, 151) - 1
    assert (result.count, result.promising) == (comb(300, 150), inside)
    assert result.nodes == 1 + 2 * (inside - result.count)


def test_the_example_counts_partitions():
    assert clew.count(Partitions(1000)).count == 24061467864032622473692149727991  # OEIS A070177


@engines
def test_a_node_limit_counts_what_is_visited_and_a_checkpoint_keeps_the_rest(engine, tmp_path):
    keywords = {"engine": engine, "merge": True, "node_limit": 3000, "checkpoint": tmp_path / "run"}
    with warnings.catch_warnings(action="ignore"):
        results = [clew.count(Lattice(45), **keywords)]
        while results[-1].status != "complete":
            results.append(clew.count(Lattice(45), **keywords | {"node_limit": 1000 * 2 ** len(results)}))
    assert results[0].nodes > 3000
    assert len(results) > 1
    assert summary(results[-1]) == summary(clew.count(Lattice(45), merge=True))


PAIRS = {
    "types": ("1", "1.0", "int(type(x) is float)"),
    "zeros": ("0.0", "-0.0", "int(math.copysign(1, x) < 0)"),
    "order": ("{1: 0, 2: 0}", "{2: 0, 1: 0}", "next(iter(x)) - 1"),
    "aliases": ("[[0], [0]]", "[[0]] * 2", "int(x[0] is x[1])"),
    "fields": ("Tagged(1, 0)", "Tagged(1, 1)", "x.tag"),
    "identity": ("GIVEN[0]", "GIVEN[1]", "int(x is GIVEN[1])"),
    "arrays": ("(np.zeros(1), np.zeros(1))", "(np.zeros(1),) * 2", "poke(x)"),
    "views": ("rows(0)", "rows(1)", "poke(x)"),
    "sets": ("frozenset([0, 8])", "frozenset([8, 0])", "int(next(iter(x)) == 8)"),
}


@engines
@pytest.mark.parametrize("pair", PAIRS)
def test_states_that_code_can_tell_apart_are_not_merged(pair, engine):
    one, other, telling = PAIRS[pair]
    problem = module_of(f"""
        @dataclasses.dataclass(frozen=True)
        class Tagged:
            size: int
            tag: int = dataclasses.field(compare=False)
        GIVEN = [[0], [0]]
        def rows(other):
            grid = np.zeros((2, 1))
            return grid[0], grid[other]
        def poke(x):
            x[0][0] = 1
            seen = int(x[1][0])
            x[0][0] = 0
            return seen
        class P(clew.Problem):
            def root(self): return 0, {one}
            def children(self, state):
                depth, x = state
                if depth == 0:
                    yield 0, (1, {one})
                    yield 1, (1, {other})
                else:
                    for move in range(1 + {telling}):
                        yield move, (2, x)
            def is_solution(self, state): return state[0] == 2
    """).P()
    assert clew.count(problem, engine=engine, merge=True).count == clew.count(problem, engine="python").count == 3


MARKING = """
    MARKS = [0]
    class P(clew.Problem):
        def __init__(self): self.marks = MARKS
        def root(self): return 0, [0]
        def children(self, state):
            depth, own = state
            alias = self.marks
            for move in range(2):
                {0}[0] += move
                yield move, (depth + 1, own)
                {0}[0] -= {1}
        def promising(self, state): return (MARKS[0] + state[1][0]) % 5 < 4
        def is_solution(self, state): return state[0] == 9
"""


@engines
@pytest.mark.parametrize("marks", ["self.marks", "MARKS", "alias"])
def test_marks_outside_the_state_are_never_merged(marks, engine, hasty):
    problem = module_of(MARKING.format(marks, "move")).P
    with warnings.catch_warnings(action="ignore"):
        assert summary(clew.count(problem())) == summary(clew.count(problem(), engine="python", workers=1))
        with pytest.raises(clew.InputError, match=r"cannot be merged.*data outside the state"):
            clew.count(problem(), merge=True, engine=engine)


@engines
@pytest.mark.parametrize("undone", ["move", "0"])
def test_marks_in_the_state_are_merged_only_if_they_are_undone(undone, engine):
    problem = module_of(MARKING.format("own", undone)).P()
    assert summary(clew.count(problem, merge=True, engine=engine)) == summary(clew.count(problem, engine="python"))


def test_marks_made_by_a_class_that_only_root_names_are_never_merged():
    problem = module_of("""
        USED = set()
        class Node:
            def __init__(self, depth): self.depth = depth
            def steps(self):
                for item in range(7):
                    if item not in USED:
                        USED.add(item)
                        yield item, Node(self.depth + 1)
                        USED.remove(item)
        class P(clew.Problem):
            def root(self): return Node(0)
            def children(self, node): return node.steps()
            def is_solution(self, node): return node.depth == 3
    """).P
    with pytest.raises(clew.InputError, match=r"cannot be merged.*data outside the state"):
        clew.count(problem(), merge=True, engine="python")


def test_a_pure_cache_is_allowed():
    class Cached(Lattice):
        @cache  # noqa: B019
        def is_solution(self, cell):
            return min(cell) == self.side

    assert clew.count(Cached(40), merge=True).count == comb(80, 40)


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({}, 1),
        ({"step": "more = 2 * n + t; t = more - 1", "child": "t"}, 1),
        ({"value": "3 + state[-1]"}, 1),
        ({"child": "t * n"}, None),
        ({"child": "n - t"}, None),
        ({"child": "t + t"}, None),
        ({"child": "t + (t > 3)"}, None),
        ({"child": "5"}, None),
        ({"step": "if t > 3: return"}, None),
        ({"step": "n = t + 1"}, None),
        ({"step": "t = 0"}, None),
        ({"step": "len(state)"}, None),
        ({"value": "-state[1]"}, None),
        ({"step": "def inner(): yield n, (n, t + 1)"}, None),
        ({"helper": "def tax(): return state[1]", "value": "state[1] - 2 * tax()"}, None),
        ({"parameters": "self, state, /"}, 1),
        ({"parameters": "self, /, state, least=2", "test": "state[1] > 2"}, None),
        ({"test": "state[1] > 2"}, None),
        ({"test": "sum(state[:2]) > 2"}, None),
    ],
)
def test_which_items_are_running_totals(change, place):
    source = """
        class P(clew.Problem):
            def children(self, state):
                n, t = state
                {step}
                yield n, (n // 2, {child})
            def is_solution({parameters}): return {test}
            def value(self, state):
                {helper}
                return {value}
    """
    parts = {"step": "pass", "child": "t + n", "test": "state[0] == 0", "value": "state[1]"}
    parts |= {"parameters": "self, state", "helper": "pass"} | change
    assert running_total(module_of(source.format(**parts)).P()) == place


@engines
@pytest.mark.parametrize(
    ("steps", "minimize", "value"),
    [
        ("np.array([[3, 2], [5, 4]], dtype=np.uint32)", True, 6),
        ("[(1.0, 1), (2**53, 2**53)]", False, 2**53 + 1),
    ],
)
def test_totals_of_other_kinds_of_number(steps, minimize, value, engine):
    problem = module_of(f"""
        STEPS = {steps}
        class P(clew.Problem):
            minimize = {minimize}
            def root(self): return 0, 0
            def children(self, state):
                for step in STEPS[state[0]]:
                    yield 0, (state[0] + 1, state[1] + step)
            def is_solution(self, state): return state[0] == 2
            def value(self, state): return state[1]
    """).P()
    assert clew.best(problem, merge=True, engine=engine).value == value


def test_equal_totals_are_merged_whatever_their_type():
    class Prices(clew.Problem):
        def root(self):
            return 0, Decimal(0)

        def children(self, state):
            for price in Decimal("0.1"), Decimal("0.2"):
                yield price, (state[0] + 1, state[1] + price)

        def is_solution(self, state):
            return state[0] == 30

        def value(self, state):
            return state[1]

    assert clew.best(Prices(), merge=True, engine="python", node_limit=2000).value == 6


class Tour(TimeWindows):
    """For `best`, with the distance so far in the state."""

    minimize = True

    def root(self):
        return TimeWindows.root(self), 0

    def children(self, state):
        for place, child, step in TimeWindows.children(self, state[0]):
            yield place, (child, state[1] + step)

    def promising(self, state):
        return TimeWindows.promising(self, state[0])

    def is_solution(self, state):
        return state[0][1] == 0

    def value(self, state):
        return state[1]

    def dominance(self, state):
        (here, rest, time), length = state
        return (here, rest), (-time, -length)


class Undominated(Tour):
    dominance = None


@engines
def test_dominance_finds_the_same_tour_in_fewer_nodes(engine):
    for seed in SEEDS:
        pruned, whole = (clew.best(kind(10, 130, seed), engine=engine, workers=1) for kind in (Tour, Undominated))
        assert (pruned.solution, pruned.value) == (whole.solution, whole.value)
        assert pruned.nodes < whole.nodes
        assert clew.shortest(TimeWindows(10, 130, seed), engine=engine).value == whole.value


def test_check_tests_dominance():
    class Hasty(Tour):
        def dominance(self, state):
            return state[0][:2], state[1]

    class Formless(Tour):
        def dominance(self, state):
            return state[0]

    assert clew.check(Tour(7, 130)) == []
    for kind, message in (Hasty, "ranks this no higher"), (Formless, "must give a key"):
        [fault] = clew.check(kind(7, 130))
        assert (fault.method, message in fault.message) == ("dominance", True)


def test_the_command_and_other_verbs(cli):
    ran = cli("run", "examples/partitions.py:Partitions", "n=200", "--count", "--merge", "--engine", "python", "--json")
    assert json.loads(ran.out)["count"] == 3972999029388
    with pytest.raises(clew.InputError, match="`merge` goes with"):
        clew.solutions(Partitions(5), merge=True)


def test_a_count_too_long_for_python_to_write_can_be_shown():
    result = clew.Result(status=clew.Status.COMPLETE, count=10**5000)
    assert "count=<an integer of 16,610 bits>" in repr(result)
    assert result._findings() == ["count 1.00e+5000"]


class LateMark(clew.Problem):
    """The best leaf comes well before a mark that is never undone, at which all tasks are dropped."""

    def root(self):
        return 0, 0, [0]

    def children(self, state):
        depth, number, marks = state
        for bit in range(2):
            if (depth, number, bit) == (11, 1500, 1):
                marks[0] += 1
            yield bit, (depth + 1, 2 * number + bit, marks)

    def is_solution(self, state):
        return state[0] == 12

    def value(self, state):
        return -abs(state[1] - 1000)


def test_no_table_outlives_the_tasks_that_filled_it(hasty):
    for workers in 2, 3, 2, 3:
        result = clew.best(LateMark(), engine="compiled", workers=workers, merge=True)
        assert (result.value, result.nodes, result.engine) == (0, 2**13 - 1, "compiled")


class Triangle(clew.Problem):
    def __init__(self, steps):
        self.steps = steps

    def root(self):
        return 0, 0

    def children(self, state):
        if sum(state) < self.steps:
            yield "right", (state[0] + 1, state[1])
            yield "up", (state[0], state[1] + 1)

    def is_solution(self, state):
        return sum(state) == self.steps


class InterpretedTriangle(Triangle):
    def promising(self, state):
        return eval("True")


@pytest.mark.filterwarnings("ignore:.*slower interpreter")
@pytest.mark.parametrize("kind", [Triangle, InterpretedTriangle])
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_merges_unasked(pool, kind):
    with pool(1) as executor:
        assert clew.count(type("Fresh", (kind,), {})(60), executor=executor, node_limit=10**7).count == 2**60


def test_an_estimate_allows_for_merging():
    short, long = clew.estimate(Triangle(20)), clew.estimate(Triangle(900), probes=30)
    assert (short.merges, short.nodes.mean) == (True, 2**21 - 1)
    assert long.merges and long.seconds.low < 60 and long.seconds.mean > 1e100
    assert not clew.estimate(Triangle(20), merge=False).merges
    assert not clew.estimate(Triangle(20), engine="python").merges
