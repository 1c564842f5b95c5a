"""States of every kind give the same layers and paths compiled as interpreted."""

import pytest
from support.programs import module_of, summary

import clew

PRELUDE = """
    Side = enum.Enum("Side", "LEFT RIGHT")
    class Pair(typing.NamedTuple):
        a: int
        b: int
    @dataclasses.dataclass
    class Loose:
        a: int
        rest: list
        note: int = dataclasses.field(default=0, compare=False)
    @dataclasses.dataclass(frozen=True)
    class Frozen:
        side: Side
        b: frozenset
    class Own:
        def __init__(self, a, b): self.a, self.b = a, b
        def __eq__(self, other): return (self.a, self.b) == (other.a, other.b)
        def __hash__(self): return hash(self.a)
    class Node:
        def __init__(self, a, b): self.a, self.b = a, b
    NODES = [[Node(a, b) for b in range(5)] for a in range(7)]
"""
# How to make a state of two numbers, and how to get them back.
KINDS = {
    "text": ("'é' * a + '.' * b", "s.count('é'), s.count('.')"),
    "wide": ("(a << 200) - b * 2**70, a", "s[1], ((s[1] << 200) - s[0]) >> 70"),
    "big": ("7**500 * a + b", "divmod(s, 7**500)"),
    "lists": ("[[a], [0] * b]", "s[0][0], len(s[1])"),
    "dict": ("{'a': a, 'b': b} if (a + b) % 3 else {'b': b, 'a': a}", "s['a'], s['b']"),
    "sets": ("{a, 1000 + b}", "min(s), max(s) - 1000"),
    "dataclass": ("Loose(a, [b], move)", "s.a, s.rest[0]"),
    "enum": ("Frozen(Side(1 + a % 2), frozenset({a // 2, 9 + b}))", "2 * min(s.b) + s.side.value - 1, max(s.b) - 9"),
    "equal numbers": ("(a + 0.0 if move else a), (-0.0 if move and not b else b + 0.0)", "int(s[0]), int(s[1])"),
    "equal tuples": ("Pair(a, b) if move else (a, b)", "s"),
    "none": ("a or None, complex(0, b), a > 3", "s[0] or 0, int(s[1].imag)"),
    "own equality": ("Own(a, b)", "s.a, s.b"),
    "identity": ("NODES[a][b]", "s.a, s.b"),
}
SOURCE = """
    def make(a, b, move): return {}
    def read(s): return {}
    class P(clew.Problem):
        def root(self): return make(0, 0, 0)
        def children(self, s):
            a, b = read(s)
            for move in range(3):
                yield move, make((a + move) % 7, (b * move + 1) % 5, move)
        def is_solution(self, s): return read(s) == (6, 4)
    class Priced(P):
        def cost(self, s, child): return 1 + read(child)[0] % 3
"""


@pytest.mark.parametrize("kind", KINDS)
def test_the_layers_are_the_interpreters(kind):
    module = module_of(PRELUDE + SOURCE.format(*KINDS[kind]))
    compiled, python = (clew.layers(module.P(), engine=engine, max_depth=4) for engine in ("compiled", "python"))
    assert (compiled.layers, compiled.engine) == (python.layers, "compiled")
    assert list(compiled.last) == list(python.last)
    pairs = {(0, 0)}
    for _ in range(4):
        pairs |= {((a + move) % 7, (b * move + 1) % 5) for a, b in pairs for move in range(3)}
    assert python.count == len(pairs)


@pytest.mark.parametrize(("kind", "name"), [("text", "Priced"), ("dataclass", "Priced"), ("lists", "P")])
def test_the_paths_are_the_interpreters(kind, name):
    problem = getattr(module_of(PRELUDE + SOURCE.format(*KINDS[kind])), name)()
    assert summary(clew.shortest(problem, engine="compiled")) == summary(clew.shortest(problem, engine="python"))


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_list_that_changes_after_it_is_met_is_an_error(engine):
    source = """
        class P(clew.Problem):
            def root(self): return [0]
            def children(self, state):
                child = [state[0] + 1]
                yield 0, child
                child[0] += state[0] == 5
    """
    with pytest.raises(clew.InputError, match="changed a state in place"):
        clew.layers(module_of(source).P(), engine=engine, max_depth=9)
