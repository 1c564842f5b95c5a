"""Problems made from source text, and random trees."""

import linecache
import math
import sys
import textwrap
import types
from itertools import count
from random import Random

HEADER = """\
import collections, dataclasses, enum, functools, itertools, math, typing
import numpy as np
import clew
"""
_numbers = count()


def module_of(source):
    """Run source as a notebook does: there is no file, and only `linecache` has the text."""
    module, text = types.ModuleType(f"cell_{next(_numbers)}"), HEADER + textwrap.dedent(source)
    name = f"<{module.__name__}>"
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    sys.modules[module.__name__] = module
    exec(compile(text, name, "exec"), vars(module))
    del sys.modules[module.__name__]
    return module


def summary(result):
    return result.count, result.nodes, result.promising, result.solution, result.value, type(result.value)


EDGES = [0, 1, -1, 2, 3, -7, 62, 63, 64, 127, 128, 255, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), -(2**63) + 1]
FLOATS = [0.0, -0.0, 0.1, 0.5, 1.5, -2.5, 3.0, 2.0**53, 1e19, -1e308, 5e-324, math.inf]
DTYPES = ["bool", "int8", "uint8", "int16", "uint32", "int64", "uint64", "float32", "float64"]

# In a template, <i> is an integer, <b> a condition, <f> a float, <t> a tuple of integers and <l> a list of them.
# <n> is an integer or a float, <k> is small, and <I>, <F>, <T>, <L> are variables.
TAME = {
    "i": """<i> + <i> ; <i> - <i> ; <i> * <k> ; <i> // (<k> or 3) ; <i> % (<k> or -5) ; <i> & <i> ; <i> | <i>
        <i> >> abs(<k>) ; <k> << abs(<k>) ; -<i> ; ~int(<i>) ; abs(<i>) ; min(<i>, <i>) ; max(<i>, <i>, <i>) ; <b>
        <i> ^ <i> ; <i> if <b> else <i> ; <i> or <i> ; <i> and <i> ; len(<t>) ; len(<l>) ; sum(<t>) ; (<t> + (<i>,))[-1]
        sum(v * <k> for v in <t> if v != <i>) ; max(<l>, default=<i>) ; min(<t> + (0,), key=lambda v: (v % 3, -v))
        <t>.count(<i>) ; (<l> + [7]).index(7) ; int(<i>).bit_count() ; int(<i>).bit_length() ; divmod(<i>, 7)[<k> % 2]
        next((v for v in <t> if v > <i>), <i>) ; math.gcd(<i>, <i>) ; math.isqrt(abs(<i>)) ; helper(<i>, step=<k>)
        sum(v * w for v, w in zip(<t>, <l>)) ; sum(v ^ w for v, w in enumerate(<t>, <k>)) ; fold(<t>) ; round(<f>)
        TABLE.get(<i>, <k>) ; ROWS[<i> % 3][0] ; Point(<i>, <i>)._replace(x=<i>).norm ; sum(twice(<t>)) ; int(<f>)
        int(grid[<i> % 2, <i> % 3]) ; sum(int(v) for v in grid[:, <i> % 3])
        len({v % 3 for v in <t>}) ; pow(<k>, 3, 5) ; math.comb(6, abs(<k>))""",
    "b": """<i> < <i> ; <n> <= <n> ; <i> == <i> ; <n> != <n> ; <i> < <i> <= <i> ; not <i> ; <b> and <b>
        <i> in <t> ; <i> not in <l> ; <t> == <t> ; <t> < <t> ; <l> >= <l> ; bool(<t>) ; <i> in range(<k>, <k>)
        all(v != <i> for v in <t>) ; any(v > <i> for v in <l>) ; (<i>, <i>) > (<i>, <i>) ; <i> in {1, 2, 3}
        <b> or <b> ; (<k>, <k>) in PAIRS ; TABLE.get(<i>) is None ; "abc"[<i> % 3] == 'b' ; <i> in range(<k>, 9, 2)""",
    "f": """<f> + <n> ; <n> - <f> ; <f> * <k> ; <i> / 4 ; <f> // 0.75 ; <f> % -1.5 ; -<f> ; abs(<f>) ; float(<i>)
        math.sqrt(abs(<n>)) ; <f> if <b> else <f> ; math.sin(<n>)""",
    "n": "<i> ; <f> ; max(<i>, <f>) ; <i> if <b> else <f>",
    "t": """() ; (<i>,) ; (<i>, <i>) ; <t> + <t> ; <t> + (<i>,) ; (<i>,) + <t> ; (*<t>, <i>) ; <t>[<k>:] ; <t>[:<k>]
        <t>[::-1] ; <t>[<k>:<k>:<k> or 2] ; <t> * (<k> % 3) ; tuple(<l>) ; tuple(v + <i> for v in <t>)
        tuple(reversed(<t>)) ; tuple(range(<k>, <k>, <k> or -1)) ; <t> if <b> else <t> ; max(<t>, <t>)
        tuple(v - w for v, w in itertools.combinations(<t>[:4], 2)) ; tuple(twice(<t>)) ; tuple(map(abs, <l>))""",
    "l": """[] ; [<i>, <i>] ; [<i>] * <k> ; list(<t>) ; <l> + <l> ; <l>[<k>:<k>] ; <l>[::-1] ; <l>.copy() ; sorted(<t>)
        [v - <i> for v in <t> if <b>] ; sorted(<l>, key=lambda v: v % 4, reverse=<b>) ; ROWS[<i> % 3][:]
        [v + w for v in <t>[:3] for w in range(v % 3)]""",
    "s": """<I> = <i> % 1009 ; <I> += <k> ; <F> = <f> % 64 ; <T> = <t>[:6] ; <L> = list(<l>[:6]) ; <T> += (<k>,)
        <I>, <I> = <I>, <I> ; <L>.append(<k>) ; <L>.insert(<k>, <k>) ; <L>.reverse() ; <L>.sort() ; <L> += <t>[:2]
        <I>, *<L> = (<k>,) + <t>[:4] ; <I> = xs.pop() if xs else <k> ; xs[:] = xs[::-1] ; <I> = (<I> := <k>) + <I>""",
}
VARIABLES = {"I": ["a", "b", "c"], "F": ["x"], "T": ["p", "q"], "L": ["xs", "ys"]}
SHARED = """
TABLE, PAIRS, ROWS = {0: 5, 1: -2, 3: 40, -7: 1}, {(0, 1), (2, 2), (-1, 3)}, [[4, 1], [-3], [2, 2, 9]]

class Point(typing.NamedTuple):
    x: int
    y: int

    @property
    def norm(self):
        return abs(self.x) + abs(self.y)

def helper(value, step=1):
    if value % 3 == 0:
        return step
    return value - step

def fold(items):
    return (items[0] + 3 * fold(items[1:])) % 1009 if items else 1

def twice(items):
    for item in items[:4]:
        yield item
        if item % 2:
            yield -item
"""


class Author:
    """Writes random code from the templates."""

    def __init__(self, seed, *tables):
        self.random, self.templates = Random(seed), {}
        for kind, text in (pair for table in tables for pair in table.items()):
            self.templates.setdefault(kind, []).extend(text.replace("\n", ";").split(";"))

    def fill(self, template, depth):
        for kind in "ibfntlkIFTL":
            template = template.replace(f"<{kind}>", f"\0{kind}")
        first, *pieces = template.strip().split("\0")
        return first + "".join(self.expression(piece[0], depth) + piece[1:] for piece in pieces)

    def expression(self, kind, depth):
        choice = self.random.choice
        if kind == "k":
            return choice([f"({self.random.randint(-3, 4)})", f"({choice(VARIABLES['I'])} % 7 - 3)"])
        if kind in VARIABLES or (kind in "iftl" and (depth <= 0 or self.random.random() < 0.25)):
            return choice(VARIABLES[kind.upper()] + {"i": ["(2)", "(-5)"], "f": ["(0.25)"]}.get(kind, []))
        return f"({self.fill(choice(self.templates[kind]), depth - 1)})"

    def block(self, depth, exits, in_loop=False):
        """Return some lines. `exits` are templates of lines that return or yield."""
        lines = []
        for _ in range(self.random.randint(1, 3)):
            roll = self.random.random()
            if depth and roll < 0.2:
                lines += [self.fill("if <b>:", 1), *self._inner(depth, exits, in_loop)]
                lines += ["else:", *self._inner(depth, exits, in_loop)] * (roll < 0.1)
            elif depth and roll < 0.4:
                heads = ["for <I> in <t>[:3]:", "for <I> in range(<k>):", "for <I>, <I> in enumerate(twice(<T>[:2])):"]
                lines += [self.fill(self.random.choice(heads), 1), *self._inner(depth, exits, True)]
                lines += ["else:", *self._inner(depth, exits, in_loop)] * (roll < 0.24)
            elif depth and roll < 0.45:
                lines += [f"n{depth} = 0", self.fill(f"while (n{depth} := n{depth} + 1) < 3 and <b>:", 1)]
                lines += self._inner(depth, exits, True)
            elif roll < 0.65:
                lines += self.fill(
                    self.random.choice(exits + ["if <b>: break", "if <b>: continue"] * in_loop), 1
                ).split("\n")
            else:
                lines.append(self.fill(self.random.choice(self.templates["s"]), 2))
        return lines

    def _inner(self, depth, exits, in_loop):
        return ["    " + line for line in self.block(depth - 1, exits, in_loop)]


TREE = """
class Tree(clew.Problem):
    expand_solutions, minimize = {expand_solutions}, {minimize}
    seen = frozenset([0])

    def root(self):
        return 0, 3, 0.5, (), [(1,)], np.zeros((2, 3), np.int32)

    def children(self, state):
        depth, a, x, p, trail, grid = state
        if depth == 4:
            return
        b, c, q, xs, ys = depth, 5, trail[-1], [a, 2], list(p)
{body}

    def digest(self, state):
        depth, a, x, p, trail, grid = state
        return fold((depth, a, int(x * 4096), *p)), fold(tuple(map(fold, trail))), int(grid.sum())

    def promising(self, state):
        return self.digest(state) in self.seen and {promising}

    def is_solution(self, state):
        return state[0] > 1 and state[1] % 3 == 0

    def value(self, state):
        return state[1] % 11 if state[3] else state[2]

    def bound(self, state):
        return state[1] % 17 if state[0] % 2 else {sign}math.inf
"""
YIELDS = [
    "yield f'{a}', (depth + 1, <i> % 1009, <f> % 64, <t>[:6], trail, grid)",
    "yield from ((v, (depth + 1, v % 1009, x, p + (<k>,), trail, grid)) for v in <t>[:2])",
    "trail.append(<t>[:4])\nyield 'on', (depth + 1, b, x, q, trail, grid)\nq = trail.pop()",
    "kept, trail[0] = trail[0], <t>[:4]\nyield c, (depth + 1, c, x, p, trail, grid)\ntrail[0] = kept",
    "grid[1, depth % 3] += 2\nyield (a, b), (depth + 1, a + 1, x, tuple(xs), trail, grid)\ngrid[1][depth % 3] -= 2",
    "yield None, (depth + 1, <i> % 1009, x, q + p[:3], trail[:] + [p], grid.copy())",
]


def random_tree(seed):
    """Return the source of a problem with several `yield`s. A state that is not in `seen` is pruned."""
    author = Author(seed, TAME)
    random = author.random
    lines = [*author.block(2, YIELDS), *author.fill(random.choice(YIELDS), 1).split("\n"), *author.block(2, YIELDS)]
    minimize = random.random() < 0.5
    return SHARED + TREE.format(
        body="\n".join(" " * 8 + line for line in lines),
        promising=random.choice(["True", "state[1] % 7 != 1", "len(state[3] + state[3]) < 10"]),
        expand_solutions=random.random() < 0.5,
        minimize=minimize,
        sign="-" * minimize,
    )
