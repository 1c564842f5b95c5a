import itertools

import pytest
from support.trees import Chain, Langford, Queens, RandomTree

import clew
from clew.problems import Coloring


@pytest.mark.parametrize("problem", [Langford(4), RandomTree(1, expand_solutions=True, minimize=True)])
def test_a_sound_problem_has_no_faults(problem):
    assert clew.check(problem) == []


def test_a_mark_that_is_never_undone():
    class Forgetful(Langford):
        def children(self, state):
            for at, child in super().children(state):
                yield at, child
                if state[0] == 2:
                    return

    (fault,) = clew.check(Forgetful(3))
    assert (fault.method, fault.path) == ("children", (0,))
    assert "never undone" in fault.message
    assert str(fault).endswith("at root > 0")


def test_marks_on_data_that_the_problem_holds():
    class Shared(Langford):
        def __init__(self):
            super().__init__(3)
            self.slots = [0] * 6

        def root(self):
            return 3, self.slots

    (fault,) = clew.check(Shared())
    assert "keep scratch data in the state" in fault.message


def test_a_seen_set_is_a_fault_and_a_cache_is_not_and_both_are_left_empty():
    seen, known = set(), {}

    class Visited(Queens):
        def promising(self, placed):
            return placed not in seen and not seen.add(placed)

    class Cached(Queens):
        def children(self, placed):
            return known.setdefault(placed, list(super().children(placed)))

    (fault,) = clew.check(Visited(4))
    assert (fault.method, "asked again" in fault.message) == ("promising", True)
    assert (clew.check(Cached(4)), seen, known) == ([], set(), {})


def test_a_question_that_changes_the_state():
    class Meddling(Langford):
        def promising(self, state):
            state[1][0] += state[0] == 2
            return True

    assert [(fault.method, fault.path) for fault in clew.check(Meddling(3))] == [("promising", (0,))]


def test_children_that_differ_between_calls():
    turn = itertools.count()

    class Fickle(Queens):
        def children(self, placed):
            return list(super().children(placed))[:: -1 if placed == (1,) and next(turn) % 2 else 1]

    (fault,) = clew.check(Fickle(4))
    assert fault.path == (1,)
    assert "called again" in fault.message


def test_children_that_differ_between_processes(monkeypatch):
    monkeypatch.undo()

    class Colours(Chain):
        def children(self, at):
            if at < 2:
                for colour in {"red", "green", "blue", "black", "white"} if at else ["grey"]:
                    yield colour, at + 1

    (fault,) = clew.check(Colours(2))
    assert fault.path == ("grey",)
    assert "another process" in fault.message


def test_a_bound_that_cuts_off_a_better_solution():
    class Pessimist(Queens):
        def value(self, placed):
            return placed[-1]

        def bound(self, placed):
            return 0 if placed == (2, 0) else 3

    (fault,) = clew.check(Pessimist(4))
    assert (fault.method, fault.path) == ("bound", (2, 0))
    assert "value 1 at root > 2 > 0 > 3 > 1" in fault.message


def test_a_check_that_saw_only_part_says_so():
    with pytest.warns(clew.ClewWarning, match="only part of the tree"):
        assert clew.check(Chain(10**9)) == []


@pytest.mark.parametrize("method", ["promising", "is_solution"])
def test_a_missing_return(method):
    (fault,) = clew.check(type("Mute", (Chain,), {method: lambda self, at: None})(3))
    assert (fault.method, "`return` missing" in fault.message) == (method, True)


@pytest.mark.parametrize("colors", [None, 3])
def test_a_built_in_is_checked_under_a_verb_that_suits_it(colors):
    assert clew.check(Coloring([(1, 2), (2, 3)], colors)) == []
