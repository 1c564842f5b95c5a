"""However a search is moved, it gives the answer of plain recursion. CLEW_THOROUGH=1 runs many more programs."""

import os
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.history import KINDS, SOUND_POOLS, fresh, plainly, source_of
from support.programs import module_of

import clew
from clew.search.tree.search import TreeSearch

SEEDS = range(12 if os.environ.get("CLEW_THOROUGH") else 1)
# Those whose place is plain data that a checkpoint can hold.
STORED = {"kept mark", "overwritten", "visited", "field marks", "field", "global", "rebound", "class", "closure"}
STORED |= {"grid", "cache"}


def agrees_with_recursion(source, **keywords):
    right = list(plainly(fresh(source)))
    assert list(clew.solutions(fresh(source), **keywords)) == [answer for _, answer in right]
    assert clew.first(fresh(source), **keywords).solution == right[0][1]
    best = clew.best(fresh(source), **keywords)
    assert (best.value, best.solution) == max(right, key=lambda solution: solution[0])
    counted = clew.count(fresh(source), **keywords)
    assert (counted.status, counted.count) == ("complete", len(right))
    return counted


@pytest.fixture
def retreats(monkeypatch):
    """The times that a search found history, at the start or later."""
    found, replays, retreat = [], TreeSearch._replays, TreeSearch.retreat
    monkeypatch.setattr(TreeSearch, "_replays", lambda *given: replays(*given) or found.append("at once"))
    monkeypatch.setattr(TreeSearch, "retreat", lambda *given: found.append("later") or retreat(*given))
    return found


@pytest.mark.filterwarnings("ignore::clew.ClewWarning")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_history_changes_no_answer(hasty, kind, seed):
    print(source := source_of(kind, seed))
    agrees_with_recursion(source, workers=1 + seed % 2)
    if kind == "property":  # Before Python 3.12, a cached property holds a lock, and so cannot be sent.
        return
    with ThreadPoolExecutor(2) as executor:
        agrees_with_recursion(source, engine="python", executor=executor)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", SOUND_POOLS)
def test_a_sound_class_is_shared_out(hasty, retreats, kind, seed):
    print(source := source_of(kind, seed).replace("        global CALLS\n", ""))
    assert agrees_with_recursion(source, workers=2).engine == "compiled"
    with ThreadPoolExecutor(2) as executor:
        agrees_with_recursion(source, engine="python", executor=executor)
    assert retreats == []


@pytest.mark.filterwarnings("ignore:.*slower interpreter")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("engine", ["auto", "compiled"])
@pytest.mark.parametrize("kind", ["list", "kept mark", "overwritten", "signal", "visited"])
def test_history_in_the_state_is_counted_by_compiled_code(hasty, kind, engine, seed):
    print(source := source_of(kind, seed).replace("        global CALLS\n", ""))
    assert agrees_with_recursion(source, workers=2, engine=engine).engine == "compiled"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [*KINDS, *SOUND_POOLS])
def test_a_resume_changes_no_answer(hasty, tmp_path, kind, seed):
    print(source := source_of(kind, seed).replace("        global CALLS\n" * (kind != "rebound"), ""))
    right = list(plainly(fresh(source)))
    with warnings.catch_warnings(record=True, action="always") as caught:
        for verb in (clew.count, clew.best, clew.solutions):
            listed, keywords = [], {"checkpoint": tmp_path / verb.__name__, "workers": 2}
            for limit, engine in ((90, "python"), (150, "auto"), (230, "python"), (None, "auto"), (None, "python")):
                result = verb(fresh(source), node_limit=limit, engine=engine, **keywords)
                if verb is clew.solutions:
                    batch = list(result)
                    listed[result.result.count - len(batch) :] = batch
            if verb is clew.best:
                assert (result.value, result.solution) == max(right, key=lambda solution: solution[0])
            else:
                assert (
                    listed == [answer for _, answer in right] if verb is clew.solutions else result.count == len(right)
                )
    if kind in STORED or kind in SOUND_POOLS:
        assert not [each.message for each in caught if "root" in str(each.message) and "saved" in str(each.message)]
        assert not [each.message for each in caught if "cannot save" in str(each.message)]


@pytest.mark.filterwarnings("ignore:.*slower interpreter")
def test_history_that_has_ended_before_the_code_compiles(hasty):
    source = """
        class Orders(clew.Problem):
            bonus = 5
            def root(self): return 0, 0
            def children(self, state):
                depth, total = state
                if self.bonus:
                    total, self.bonus = self.bonus, 0
                for digit in range(3 * (depth < 7)):
                    yield digit, (depth + 1, total + digit)
            def is_solution(self, state): return state == (7, 16)
    """
    assert clew.count(module_of(source).Orders()).count == len(list(plainly(module_of(source).Orders())))


@pytest.mark.parametrize("tally", ["collections.Counter()", "collections.defaultdict(int)"])
@pytest.mark.parametrize(
    ("test", "is_sound"), [("not pool[item]", True), ("not pool[item] and item != len(pool) % 2 + 3", False)]
)
def test_keys_that_a_tally_keeps_matter_only_if_the_code_can_see_them(hasty, retreats, tally, test, is_sound):
    source = f"""
        class Orders(clew.Problem):
            def root(self): return (), {tally}
            def children(self, state):
                placed, pool = state
                for item in range(2 * len(placed) + 2):
                    if {test}:
                        pool[item] += 1
                        yield item, (placed + (item,), pool)
                        pool[item] -= 1
            def is_solution(self, state): return len(state[0]) == 6
    """
    with ThreadPoolExecutor(2) as executor, warnings.catch_warnings(action="ignore"):
        count = clew.count(module_of(source).Orders(), engine="python", executor=executor).count
    assert (count, not retreats) == (len(list(plainly(module_of(source).Orders()))), is_sound)


@pytest.mark.filterwarnings("ignore:the search reached")
def test_marks_in_fields_are_undone_when_a_search_stops():
    class Careful(clew.Problem):
        def __init__(self):
            self.used = [False] * 6

        def root(self):
            return 0

        def children(self, depth):
            for item in range(6):
                if not self.used[item]:
                    self.used[item] = True
                    try:
                        yield item, depth + 1
                    finally:
                        self.used[item] = False

        def is_solution(self, depth):
            return depth == 6

    problem = Careful()
    clew.count(problem, node_limit=100)
    clew.first(problem)
    assert clew.count(problem).count == 720
