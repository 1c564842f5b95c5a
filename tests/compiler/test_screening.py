"""A screened loop must do just what the loop does. CLEW_THOROUGH=1 runs thousands of random ones."""

import os
from random import Random
from unittest.mock import Mock

import pytest
from support.native import verdicts
from support.programs import EDGES, Author, module_of, summary

import clew
from clew.compiler.llvm import machine
from clew.compiler.passes import screening
from clew.search.goals import COUNT
from clew.search.tree.driver import translate_walk

LOOPS = 1500 if os.environ.get("CLEW_THOROUGH") else 24
LENGTHS = [0, 1, 7, 8, 9, 16, 17, 55, 56, 57, 58, 64, 113, 114, 115, 130]

# Mostly what a screen can follow. `v` and `w` are the items of the loop, and `t` is a temporary.
SCREENED = {
    "i": """v ; v ; w ; t ; v + <i> ; <i> - v ; <i> & <i> ; <i> | w ; <i> ^ <i> ; -<i> ; ~<i> ; abs(<i>) ; <i> % 8
        1 << <i> % 70 ; <i> >> (v & 7) ; <i> // 4 ; a * 3 ; v * <k> ; <i> if <b> else <i> ; min(<i>, <i>) ; <b>
        p[v] ; p[v - 1] ; p[-v] ; p[len(p) - 1 - v] ; p[v - v] ; p[0] ; p[<k>] ; p[:v][0] ; len(p[v:]) ; xs[v % 3]
        pairs[v][1] ; FIELD[v] ; int(<i>).bit_count() ; int(<i>).bit_length() ; sum(u & v for u in p[:9]) ; b // c""",
    "b": """<i> < <i> ; <i> == <i> ; <i> != <i> ; <i> & 3 ; <k> <= <i> < 40 ; not <b> ; <b> and <b> ; <b> or <b>
        <i> in p ; <i> not in p[:v] ; <i> in xs ; (v, <i>) in pairs ; <i> in FIELD ; <i> in range(<k>, 50)
        all(u != <i> for u in p) ; any(u - <i> == n for n, u in enumerate(p)) ; any(p[u] == w for u in range(v))
        all(u < v or u & 1 for u in p) ; x * v < <i> ; abs(x - w) > 2.5 ; v / 4 < x""",
}
HEADS = [
    "for v in range(len(p)):\n    w = v + b",
    "for w, v in enumerate(range(<k>, len(p) + <k>)):",
    "for v in range(len(p) - 1, -1, -1):\n    w = c",
    "for v in range(0, len(p), 2):\n    w = p[v]",
    "for v, w in enumerate(p):",
    "for v, w in pairs:",
    "for w, v in zip(p, range(99)):",
    "for w, v in zip(reversed(p), FIELD):",
]
GUARDS = ["", "if <b>: continue", "t = <i>", "for u in p[:5]: t |= u ^ v", "if <b>: t = v"]
EFFECTS = ["found.append(v)", "found.append(t)", "yield v, found", "break", "xs[w % 3] = v", "a ^= v", "p = p[::-1]"]
ENDINGS = ["yield -1, found"] * 3 + ["yield v, found", "yield t, found", "yield a, xs"]

FUNCTION = """
FIELD = [n * 7 % 61 for n in range(60)]

def function(a, b, c, x, p):
    return next(loop(a, b, c, x, p))

def loop(a, b, c, x, p):
    found, xs, pairs, t = [], [1, 5, b], tuple(enumerate(p)), 0
{}
"""


@pytest.fixture(autouse=True)
def on_any_processor(monkeypatch):
    monkeypatch.setattr(machine, "has_wide_vectors", lambda: True)


def random_loop(seed):
    author = Author(seed, SCREENED)
    choice = author.random.choice
    body = ["t = 0"] * (seed % 4 > 0) + [choice(GUARDS), choice(GUARDS), "if <b>:", "    " + choice(EFFECTS)]
    template = "\n".join([choice(HEADS), *("    " + line for line in body), choice(ENDINGS)])
    return FUNCTION.format("\n".join("    " + line for line in author.fill(template, 1 + seed % 2).split("\n")))


@pytest.mark.parametrize("seed", range(LOOPS))
def test_a_random_loop_gives_pythons_result_or_bails(seed, monkeypatch):
    monkeypatch.setattr(machine, "has_masked_loads", lambda: seed % 3 > 0)
    source, random = random_loop(seed), Random(seed)
    print(source)

    def inputs(length, edginess):
        def number():
            return random.choice(EDGES) if random.random() < edginess else random.randint(-2, length + 2)

        return number(), number(), number(), random.uniform(-3, 9), tuple(number() for _ in range(length))

    cases = [inputs(length, edginess) for length in LENGTHS for edginess in (0, 0, 0.05)]
    assert len(verdicts(module_of(source).function, cases)) == len(cases)


@pytest.mark.parametrize(
    "item", ["p[v]", "p[n - v]", "p[v - v]", "p[v + v]", "pairs[v][1]", "pairs[n - v][1]", "p[-v]"]
)
def test_items_are_read_at_any_stride(item):
    body = f"    n = len(p) // 2\n    for v in range(n):\n        if {item} & 2: found.append(v)\n    yield found"
    cases = [(0, 0, 0, 0.0, tuple(Random(length).choices(range(8), k=length))) for length in LENGTHS]
    assert set(verdicts(module_of(FUNCTION.format(body)).function, cases)) == {"same"}


def test_without_masked_loads_no_item_is_lost_at_the_edge_of_a_page(monkeypatch):
    monkeypatch.setattr(machine, "has_masked_loads", lambda: False)
    body = "    for v in range(len(p)):\n        if p[v] & 1 and pairs[-1 - v][1] & 2: found.append(v)\n    yield found"
    cases = [(0, 0, 0, 0.0, tuple(Random(length).choices(range(8), k=length))) for length in range(2000, 2009)]
    assert set(verdicts(module_of(FUNCTION.format(body)).function, cases)) == {"same"}


def test_a_variable_that_outlasts_its_turn_is_kept_up_to_date():
    body = "    for v in p:\n        if v > t: t = v\n        if v == a: break\n    yield t, v"
    cases = [(3, 0, 0, 0.0, tuple(Random(length).choices(range(99), k=length))) for length in LENGTHS[1:]]
    assert set(verdicts(module_of(FUNCTION.format(body)).function, cases)) == {"same"}


CHOOSE = """
class Choose(clew.Problem):
    def __init__(self, n):
        self.n = n

    def root(self):
        return (), [0] * self.n

    def children(self, state):
        taken, marks = state
        for item in range(self.n):
{}

    def is_solution(self, state):
        return len(state[0]) == 2
"""


def choosing(body, n):
    return module_of(CHOOSE.format("\n".join(" " * 12 + line for line in body.split("\n")))).Choose(n)


def screens_of(problem, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(screening, "_write_screen", spy := Mock(wraps=screening._write_screen))
        translate_walk(problem, COUNT, None, lenient=False, may_reorder=False)
    return spy.call_count


@pytest.mark.parametrize(
    ("body", "screens"),
    [
        ("if item & 5 == 1: yield item, (taken + (item,), marks)", 1),
        ("if item not in taken: yield item, (taken + (item,), marks)", 2),
        ("if any(abs(item - each) < 9 for each in taken): continue\nyield item, (taken + (item,), marks)", 2),
        ("if item & 1: yield 0, (taken + (item,), marks)\nif item & 6 == 2: yield 1, (taken + (0,), marks)", 1),
        ("if item & 9 == 9: yield item, (taken + (item,), marks)\nif item == 70: break", 1),
        ("if all(item > each + 3 for each in taken):\n    yield item, (taken + (item,), marks)\n    break", 1),
        ("yield item, (taken + (item,), marks)", 0),
        ("if not marks[item]:\n    marks[item] = 1\n    yield item, (taken + (item,), marks)\n    marks[item] = 0", 0),
    ],
)
def test_a_search_goes_on_in_its_mask_after_each_child(body, screens, monkeypatch):
    assert screens_of(choosing(body, 20), monkeypatch) == screens
    for n in (8, 57, 120):
        problem = choosing(body, n)
        expected = clew.count(problem, engine="python")
        assert summary(clew.count(problem, engine="compiled", workers=2)) == summary(expected)
    assert list(clew.solutions(problem, engine="compiled")) == list(clew.solutions(problem, engine="python"))


def test_an_error_in_a_turn_that_would_be_idle_is_raised():
    with pytest.raises(ValueError, match="negative shift"):
        clew.count(choosing("if 1 << 17 - item == 3: yield item, state", 20), engine="compiled")


def test_a_vast_inner_loop_that_is_never_reached_is_not_waited_for():
    body = "if any(each == 3 for each in range(-(item << 50), 5)): yield 0, (taken + (0,), marks)"
    result = clew.first(choosing(body, 20), engine="compiled", workers=1)
    assert (result.solution, result.engine) == ((0, 0), "compiled")
