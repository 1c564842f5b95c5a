import linecache
import re
import runpy
from dataclasses import dataclass

import pytest
from support.trees import Chain

import clew

COINS = """\
import functools
from dataclasses import dataclass

import clew

@dataclass(frozen=True)
class Coins(clew.Problem):
    amount: int = 9
    minimize = True

    def root(self):
        return self.amount, 0

    def children(self, state):
        owed, coins = state
        yield 1, (owed - 1, coins + 1)
        if owed < 8:
            yield 5, (owed - 5, coins + 1)

    def promising(self, state):
        return state[0] >= 0

    def is_solution(self, state):
        return state[0] == 0

    def value(self, state):
        return state[1]
"""
SEEKING = {
    "first": clew.first,
    "count": clew.count,
    "best": clew.best,
    "shortest": clew.shortest,
    "estimate": clew.estimate,
    "solutions": lambda problem, **keywords: list(clew.solutions(problem, **keywords)),
    "trace": lambda problem, engine: clew.trace(problem, "count"),
    "trace with no verb": lambda problem, engine: clew.trace(problem),
}
WALKING = {"layers": clew.layers, "reachable": lambda problem, **keywords: list(clew.reachable(problem, **keywords))}
VERBS = SEEKING | WALKING | {"check": clew.check}
MORE = "    def root(self):"


@pytest.fixture
def coins(tmp_path):
    """Make the problem from a file, with some of its text replaced."""

    def coins(*edits):
        text = COINS
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "coins.py").write_text(text)
        linecache.clearcache()
        return runpy.run_path(str(tmp_path / "coins.py"))["Coins"]()

    return coins


def blamed_line(call, problem, cause, **keywords):
    with pytest.raises(clew.InputError, match=cause) as caught:
        call(problem, **keywords)
    file, line = re.match(r"(.*coins\.py), line (\d+): ", str(caught.value)).groups()
    return linecache.getline(file, int(line)).strip()


SECOND_YIELD = "yield 5, (owed - 5, coins + 1)"
SLIPS = [
    ("def promising", "def promissing", "def promissing(self, state):", "no `promising`", VERBS),
    ("def promising", "def is_promising", "def is_promising(self, state):", "no `promising`", VERBS),
    ("def is_solution", "def isSolution", "def isSolution(self, state):", "no `is_solution`", VERBS),
    ("def is_solution", "def done", "class Coins(clew.Problem):", "must define is_solution", SEEKING),
    ("def children", "def childern", "def childern(self, state):", "no `children`", VERBS),
    ("def children", "def moves", "class Coins(clew.Problem):", "must define children", VERBS),
    ("minimize =", "minimise =", "minimise = True", "no `minimize`", VERBS),
    ("minimize =", "minimise: bool =", "minimise: bool = True", "no `minimize`", VERBS),
    ("minimize = True", "maximize = False", "maximize = False", "write minimize = True", VERBS),
    ("return state[0] >= 0", "state[0] >= 0", "def promising(self, state):", "never returns", SEEKING | WALKING),
    ("return state[0] >= 0", "if state[0] < 0: return False", "def promising(self, state):", "never true", SEEKING),
    ("return state[0] == 0", "state[0] == 0", "def is_solution(self, state):", "never returns", SEEKING),
    ("promising(self, state)", "promising(state)", "def promising(state):", r"promising\(self, state\)", VERBS),
    (SECOND_YIELD, "yield owed - 5", "yield owed - 5", "it gave 2", VERBS.keys() - {"first"}),
    (SECOND_YIELD, "yield owed - 5, coins + 1", "yield owed - 5, coins + 1", "its move", VERBS.keys() - {"first"}),
]


@pytest.mark.filterwarnings("ignore:.*slower interpreter")
@pytest.mark.parametrize(("old", "new", "line", "cause", "verbs"), SLIPS, ids=[slip[1] for slip in SLIPS])
def test_a_slip_is_refused_at_its_line(coins, old, new, line, cause, verbs):
    problem = coins((old, new))
    for verb in sorted(verbs):
        for engine in ("python", "auto", "compiled"):
            assert blamed_line(VERBS[verb], problem, cause, engine=engine) == line, (verb, engine)


@pytest.mark.parametrize(("old", "new", "line", "cause", "verbs"), SLIPS, ids=[slip[1] for slip in SLIPS])
def test_a_class_with_no_source(old, new, line, cause, verbs):
    names = {}
    exec(COINS.replace(old, new), names)
    with pytest.raises(clew.InputError, match=rf"<string>, line \d+: .*{cause}"):
        clew.count(names["Coins"]())


@pytest.mark.parametrize("name", ["bonud", "boound", "Bound", "bounds"])
def test_a_short_name_is_a_near_miss_only_for_a_verb_that_calls_the_member(coins, name):
    problem = coins((MORE, f"    def {name}(self, state): return state[1]\n{MORE}"))
    assert blamed_line(clew.best, problem, "no `bound`").startswith(f"def {name}")
    assert clew.count(problem).count == 4


@dataclass(frozen=True, slots=True)
class Flagged(Chain):
    minimise: bool = True


def test_a_flag_in_a_class_that_has_no_method():
    with pytest.raises(clew.InputError, match=r"test_slips.py, line \d+: Flagged has `minimise`"):
        clew.count(Flagged(3))


def test_a_yield_far_down_or_in_a_helper(coins):
    late = coins(("amount: int = 9", "amount: int = 900"), (SECOND_YIELD, "yield owed - 5"))
    assert blamed_line(clew.count, late, "pairs") == "yield owed - 5"
    helper = "yield from self.five(owed)\n    def five(self, owed):\n        yield owed - 5"
    assert blamed_line(clew.count, coins((SECOND_YIELD, helper)), "pairs") == "yield owed - 5"


def test_any_other_error_comes_through_as_it_is(coins):
    with pytest.raises(TypeError, match="NoneType"):
        clew.count(coins((SECOND_YIELD, "yield 5, (None, coins)")))
    with pytest.raises(TypeError, match="subscriptable"):
        clew.count(coins((SECOND_YIELD, "yield 'five', owed - 5")))


@pytest.mark.parametrize(
    "member",
    [
        *(f"def {name}(self, state): return 0" for name in ("round", "found", "lower_bound", "_bound", "bound2")),
        *(
            f"def {name}(self, state): return 0"
            for name in ("labels", "providing", "is_canonical", "heuristic_b", "in_solution", "canonicalise")
        ),
        *(f"def {name}(self, one, other): return 0" for name in ("cast", "coast", "cos", "answers", "bounds")),
        "bounds = (1, 2)",
        "costs = {}",
        "grade = True",
        "reversable = False",
        "heuristics = ['a']",
        "def bounds(self, state): return 0\n    def show(self): return self.bounds(1)",
        "def bounds(self, state): return 0\n    def show(self): return getattr(self, 'bounds')(1)",
        "def bounds(self, state): return 0\n    @property\n    def wide(self): return [self.bounds(n) for n in (1,)]",
        "def bounds(self, state): return 0\n    @functools.cache\n    def wide(self): return self.bounds(1)",
        "def bounds(self, state): return 0\n    @functools.cached_property\n    def wide(self): return self.bounds(1)",
        "def bounds(self, state): return 0\n    def show(self): return outside(self)",
    ],
)
def test_an_unrelated_name_or_a_helper_in_use_is_left_alone(coins, member):
    outside = "import clew\ndef outside(problem): return problem.bounds(1)"
    problem = coins((MORE, f"    {member}\n{MORE}"), ("import clew", outside))
    assert clew.best(problem).value == clew.shortest(problem).value == 5


def test_a_helper_that_only_the_caller_uses(coins):
    problem = coins((MORE, f"    def costs(self, one, other): return 7\n{MORE}"))
    assert (clew.shortest(problem).value, problem.costs(1, 2)) == (5, 7)


@pytest.mark.parametrize(
    "edit",
    [
        ("return state[0] >= 0", "if state[0] >= 0: return True"),
        ("return state[0] >= 0", "return state[0] >= 0 or None"),
        ("return state[0] >= 0", "return True if state[0] >= 0 else None"),
        ("return state[0] >= 0", "try: return state[0] >= 0\n        finally: pass"),
        ("def promising(self, state)", "@staticmethod\n    def promising(state)"),
        ("def promising(self, state)", "@functools.cache\n    def promising(this, state)"),
        ("def promising(self, state):", "def promising(*both):\n        state = both[1]"),
        ("minimize = True", "maximize = True"),
        (MORE, f"    def cost(self): pass\n{MORE}"),
    ],
)
def test_sound_ways_to_write_a_method(coins, edit):
    assert clew.count(coins(edit)).count == 4


def test_a_verb_that_seeks_no_solution_needs_no_test_for_one(coins):
    problem = coins(("def is_solution", "def done"))
    assert clew.layers(problem).count == len(list(clew.reachable(problem))) == 13
    assert clew.check(problem) == []


def test_a_class_is_judged_as_it_is_now(coins):
    problem = coins()
    kind, promising = type(problem), type(problem).promising
    assert clew.count(problem).count == 4
    del kind.promising
    kind.promissing = promising
    with pytest.raises(clew.InputError, match="misspelt"):
        clew.count(problem)
    kind.promising = lambda self, state: None
    with pytest.raises(clew.InputError, match="never returns"):
        clew.count(problem)
    kind.promising = promising
    assert clew.count(problem).count == 4


def test_a_root_that_returns_nothing_is_named_once_the_search_fails():
    class Forgetful(clew.Problem):
        def root(self):
            self.placed = ()

        def children(self, placed):
            yield 0, (*placed, 0)

        def is_solution(self, placed):
            return len(placed) == 2

    with pytest.raises(clew.InputError, match=r"line \d+: Forgetful.root returns nothing"):
        clew.count(Forgetful())


@pytest.mark.parametrize("parameters", ["self", "self, one, other", "state"])
@pytest.mark.parametrize(
    ("name", "verbs"), [("why", ["trace", "trace with no verb"]), ("dominance", ["best", "shortest", "check"])]
)
def test_a_helper_with_the_name_of_a_hook_is_refused_where_that_is_called(coins, name, verbs, parameters):
    problem = coins((MORE, f"    def {name}({parameters}):\n        return 0\n\n{MORE}"))
    for verb in verbs:
        assert blamed_line(VERBS[verb], problem, "rename it", engine="auto") == f"def {name}({parameters}):"
    assert clew.count(problem).count == clew.count(coins()).count


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("verb", ["best", "shortest"])
def test_a_helper_called_dominance_that_takes_a_state_is_refused_by_its_result(coins, verb, engine):
    problem = coins((MORE, f"    def dominance(self, state):\n        return state[0] > 3\n\n{MORE}"))
    with pytest.raises(clew.InputError, match=r"coins\.py, line \d+: .*dominance"):
        VERBS[verb](problem, engine=engine)


def test_a_why_that_gives_no_text_is_shown_as_text(coins):
    problem = coins((MORE, f"    def why(self, state):\n        return state[0]\n\n{MORE}"))
    assert "-1" in {node.why for node in clew.trace(problem, "count").nodes}
