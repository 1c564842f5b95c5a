"""Counting N-Queens against the plain bitmask recursion in C.

python -m benchmarks queens [speed] [workers] [memory] [first]
"""

import subprocess
import sys
from functools import partial

import clew
from benchmarks.harness import alternated, compile_c, in_fresh_process, table, timed
from clew.problems import Queens
from clew.problems.queens.verify import verify


def count(n, workers):
    return clew.count(Queens(n), workers=workers, progress=False).count


def speed():
    program = compile_c("queens")

    def row(n):
        boards, plain = subprocess.run([program, str(n)], check=True, capture_output=True, text=True).stdout.split()
        seconds, counted = timed(partial(count, n, 1), repeat=3)
        assert counted == int(boards)
        return n, f"{counted:,}", float(plain), seconds, float(plain) / seconds

    table("Counting, one worker", ["n", "boards", "C, s", "Clew, s", "ratio"], map(row, (15, 16, 17)))


def workers():
    def row(n):
        one, two = alternated(*(partial(clew.count, Queens(n), workers=each) for each in (1, 2)), rounds=11)
        return n, one, two, one / two

    table("Counting, two workers against one", ["n", "one, s", "two, s", "ratio"], map(row, (17,)))


def memory():
    code = "import clew; r = clew.count(clew.problems.Queens(18), progress=False); print(r.count, r.seconds)"
    output, peak = in_fresh_process(f"import clew.problems; {code}")
    boards, seconds = output.split()
    header = ["n", "boards", "s", "peak MB"]
    table("Counting in a new process, all cores", header, [(18, f"{int(boards):,}", float(seconds), peak)])


def first():
    def row(n, fixed):
        problem = Queens(n, fixed=fixed)
        seconds, result = timed(partial(clew.first, problem, progress=False))
        assert verify(problem, result.solution)
        return f"{n:,}", len(fixed), seconds

    ten = {5 * queen: 11 * queen % 50 for queen in range(10)}
    cases = [(100_000, {}), (1_000_000, {}), (50, ten), (100_000, ten), (1_000_000, ten)]
    table("One board", ["n", "fixed", "s"], (row(*case) for case in cases))


PARTS = {part.__name__: part for part in (speed, workers, memory, first)}

if __name__ == "__main__":
    count(12, 1)
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
