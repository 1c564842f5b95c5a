"""The C function that graph search calls."""

import ctypes
import struct
from array import array

import pytest
from support.programs import module_of

from clew.compiler.refusal import Refusal
from clew.search.graph.expander import Expander
from clew.search.graph.space import Space

SOURCE = """
    class P(clew.Problem):
        def root(self): return False, ((0, 0),)
        def children(self, state):
            flag, pairs = state
            for step in (1, 2, 3):
                yield step, (not flag, pairs + ((step, len([0] * pairs[0][0]) * pairs[0][1]),))
        def promising(self, state): return state[1][-1][0] != 2
        def is_solution(self, state): return state[1][-1][0] == 3
        def canonical(self, state): return state[0], state[1][-1:]
        def cost(self, state, child): return 1 if child[1][-1][0] == 1 else 0.5
        def heuristic(self, state): return len(state[1])
"""


def record(value):
    return [len(value), *(word for item in value for word in record(item))] if isinstance(value, tuple) else [value]


def sized(value):
    return [len(record(value)), *record(value)]


def expand(expander, workspace, parents, room=200):
    given, out = array("q", [word for parent in parents for word in sized(parent)]), array("q", [0] * room)
    function = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)(expander.address)
    status = function(workspace.address, given.buffer_info()[0], len(parents), *out.buffer_info())
    return status if status < 0 else out[:status].tolist()


@pytest.fixture(scope="module")
def problem():
    return module_of(SOURCE).P()


def test_children_come_out_as_records(problem):
    expander, expected = Expander(Space(problem, seeks=True, unique=True)), []
    parents = [problem.root(), (True, ((2, -4), (1, 1)))]
    for position, parent in enumerate(parents):
        for index, (_, child) in enumerate(problem.children(parent)):
            if problem.promising(child):
                expected += [position << 32 | index << 1 | problem.is_solution(child)]
                expected += [*sized(problem.canonical(child)), *sized(child)]
                expected += [
                    *struct.unpack("q", struct.pack("d", problem.cost(parent, child))),
                    problem.heuristic(child),
                ]
    assert expand(expander, expander.workspace(), parents) == expected
    assert expand(expander, expander.workspace(), parents, room=len(expected) - 1) == -1
    assert (expander.shape, expander.float_cost, expander.float_heuristic) == (
        (tuple, bool, [(tuple, int, int)]),
        True,
        False,
    )


def test_a_full_arena_grows_and_an_overflow_is_explained(problem):
    expander = Expander(Space(problem, seeks=False, unique=False))
    workspace, parents = expander.workspace(), [(False, ((150_000, 1),))]
    assert expander.recover(workspace, expand(expander, workspace, parents))
    assert 150_000 in expand(expander, workspace, parents)
    with pytest.raises(Refusal, match="line 10: an integer needs more than 64 bits"):
        expander.recover(workspace, expand(expander, workspace, [(False, ((4, 2**62),))]))


def test_a_state_that_cannot_be_packed_is_refused():
    problem = module_of(SOURCE.replace("return False,", "return 'text',")).P()
    with pytest.raises(Refusal, match="a string"):
        Expander(Space(problem, seeks=False, unique=False))
