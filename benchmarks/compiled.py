"""A user's own problem on the compiled engine.

python -m benchmarks compiled [examples] [screens] [c] [solvers] [start] [workers]
"""

import subprocess
import sys
import tempfile
from copy import copy
from dataclasses import dataclass
from functools import cache, partial
from statistics import geometric_mean
from unittest.mock import patch

import clew
import clew.problems
from benchmarks.harness import ROOT, alternated, answer_of, compile_c, in_fresh_process, table, timed

sys.path.insert(0, str(ROOT / "examples"))

from costas import Costas
from golomb import Golomb
from langford import Langford
from sudoku import Sudoku
from walks import Walks

from benchmarks.peers import backtracking

PEER_SECONDS = 60


@dataclass(frozen=True)
class BitmaskQueens(clew.Problem):
    """The algorithm of peers/queens.c."""

    n: int

    def root(self):
        return 0, 0, 0

    def children(self, state):
        columns, left, right = state
        free = ((1 << self.n) - 1) & ~(columns | left | right)
        while free:
            queen = free & -free
            free ^= queen
            yield queen, (columns | queen, (left | queen) << 1, (right | queen) >> 1)

    def is_solution(self, state):
        return state[0] == (1 << self.n) - 1


class Predictable(clew.Problem):
    """A screen's worst case: a long test that every candidate passes."""

    banned = tuple(range(300, 500))

    def root(self):
        return 0

    def children(self, depth):
        for item in range(8):
            if all(item != each for each in self.banned):
                yield item, depth + 1

    def is_solution(self, depth):
        return depth == 7


def solve(problem, workers=1):
    result = (clew.best if problem.minimize else clew.count)(
        problem, engine="compiled", workers=workers, progress=False
    )
    assert result.engine == "compiled"
    return answer_of(result)


def search(problem):
    """Return the seconds of a whole call, with the code in the cache, and the count or the best value."""
    return timed(partial(solve, problem), 3)


def examples():
    def row(name, problem, peer):
        (ours, answer), (theirs, expected) = search(problem), timed(peer)
        assert answer == expected
        return name, answer, theirs, ours, theirs / ours

    loose = Sudoku(Sudoku.puzzle[:-3] + "...")
    cases = [
        ("Langford 12", Langford(12), partial(backtracking.langford, 12)),
        ("Costas 11", Costas(11), partial(backtracking.costas, 11)),
        ("Golomb 10", Golomb(10), partial(backtracking.golomb, 10, Golomb.longest)),
        ("Walks 16", Walks(16), partial(backtracking.walks, 16)),
        ("Sudoku, last clue removed", loose, partial(backtracking.sudoku, *loose.root())),
    ]
    header = ["Example", "Answer", "Python recursion, s", "Clew, s", "Ratio"]
    rows = table("The examples, one worker", header, (row(*case) for case in cases))
    print(f"\nGeometric mean: {geometric_mean(each[-1] for each in rows):.0f}x")


def screens():
    def unscreened(problem):
        with patch("clew.compiler.llvm.machine.has_wide_vectors", return_value=False):
            return solve(problem)

    def row(problem):
        twin = copy(problem)  # A translation is kept for each class.
        object.__setattr__(twin, "__class__", type("Twin", (type(problem),), {}))
        without, screened = alternated(partial(unscreened, twin), partial(solve, problem), rounds=7)
        return type(problem).__name__, without, screened, without / screened

    problems = [Langford(12), Costas(11), Golomb(10), Walks(16), Predictable()]
    table("Loops with and without vector tests", ["Problem", "Without, s", "With, s", "Gain"], map(row, problems))


def c():
    program = compile_c("queens")

    def row(n):
        runs = [subprocess.check_output([program, str(n)], text=True).split() for _ in range(3)]
        (ours, answer), theirs = search(BitmaskQueens(n)), min(float(seconds) for _, seconds in runs)
        assert answer == int(runs[0][0])
        return n, theirs, ours, ours / theirs

    table("Bitmask Queens as a user's class, one worker", ["n", "C, s", "Clew, s", "Clew / C"], map(row, [14, 15]))


def solvers():
    backtracking.with_xcover(*backtracking.queens_cover(4))  # It compiles on first use.
    peers = [
        partial(backtracking.with_cp_sat, seconds=PEER_SECONDS),
        backtracking.with_constraint,
        backtracking.with_xcover,
    ]

    @cache
    def run_peers(cover, n):
        return [timed(partial(peer, *cover(n))) for peer in peers]

    def row(name, problem, cover):
        (ours, answer), runs = search(problem), run_peers(cover, problem.n)
        assert all(count in (answer, None) for _, count in runs)
        return name, ours, *(seconds if count else f"over {PEER_SECONDS}" for seconds, count in runs)

    cases = [
        ("Langford 11", Langford(11), backtracking.langford_cover),
        ("12-Queens, bitmask class", BitmaskQueens(12), backtracking.queens_cover),
        ("12-Queens, textbook model", clew.problems.Queens(12), backtracking.queens_cover),
    ]
    header = ["Count", "Clew", "CP-SAT", "python-constraint2", "xcover"]
    table("Other solvers, one worker, seconds", header, (row(*case) for case in cases))


def start():
    def seconds(setup, statement, **environment):
        code = (
            f"import sys, time; {setup}; began = time.perf_counter(); {statement}; print(time.perf_counter() - began)"
        )
        return float(in_fresh_process(code, **environment)[0])

    numba = min(seconds("pass", "import numba") for _ in range(3))

    def row(name, call):
        setup = f"sys.path.append('examples'); import clew; from {name.lower()} import {name}"
        with tempfile.TemporaryDirectory() as folder:
            statement = f"clew.{call}, engine='compiled', workers=1)"
            cold, warm = (seconds(setup, statement, CLEW_CACHE_DIR=folder) for _ in range(2))
        return name, cold, cold / numba, warm, warm / numba

    calls = {"Langford": "count(Langford(4)", "Costas": "count(Costas(6)", "Golomb": "best(Golomb(4)"}
    calls |= {"Walks": "count(Walks(4)", "Sudoku": "first(Sudoku()"}
    header = ["Example", "Cold, s", "Ratio", "From the cache, s", "Ratio"]
    table(
        f"A tiny search in a new process, against {numba:.2f} s to import Numba",
        header,
        map(row, calls, calls.values()),
    )


def workers():
    def row(problem):
        one, two = alternated(partial(solve, problem), partial(solve, problem, workers=2), rounds=9)
        return repr(problem), one, two, one / two

    table("Two workers against one", ["Search", "One, s", "Two, s", "Ratio"], map(row, [Langford(13), Golomb(10)]))


if __name__ == "__main__":
    for part in (examples, screens, c, solvers, start, workers):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
