"""Count closed knight's tours against graphillion, and build tours of growing boards.

`python -m benchmarks knight workers` compares two workers with one.
"""

import os
import sys
import warnings
from functools import partial

import networkx as nx

import clew
from benchmarks.harness import in_fresh_process, table, timed
from benchmarks.peers.hamilton import graphillion_count
from clew.problems import Hamilton, KnightsTour
from clew.problems.knight.solver.blocks import neighbours

BUILD = """
import time, clew
from clew.problems import KnightsTour
clew.first(KnightsTour(6))
start = time.perf_counter()
result = clew.first(KnightsTour({rows}, {cols}, closed={closed}))
print(time.perf_counter() - start)
assert result.count == 1
"""


def counts():
    for rows, cols in ((6, 6), (7, 6)):
        ours, result = timed(partial(clew.count, KnightsTour(rows, cols, closed=True), workers=1), repeat=5)
        edges = [(u, v) for u, row in enumerate(neighbours(rows, cols)) for v in row if u < v]
        # Short row by short row is graphillion's best order on the larger board: its own orders are much slower.
        theirs, count = timed(partial(graphillion_count, edges))
        assert count == result.count
        yield f"{cols}x{rows}", f"{result.count:,}", ours, theirs, theirs / ours


def tours():
    idle = in_fresh_process(BUILD.format(rows=6, cols=6, closed=True))[1]
    for rows, cols, closed in ((500, 500, True), (2000, 2000, True), (3, 100_000, True), (4, 100_000, False)):
        runs = [in_fresh_process(BUILD.format(rows=rows, cols=cols, closed=closed)) for _ in range(2)]
        seconds, megabytes = min((float(output), peak - idle) for output, peak in runs)
        board = f"{rows}x{cols}, {'closed' if closed else 'open'}"
        yield board, seconds, megabytes, 1e6 * seconds / (rows * cols), 1e6 * megabytes / (rows * cols)


def workers():
    problems = {
        "closed tours of 6x9, by frontier": KnightsTour(6, 9, closed=True),
        "cycles of a random cubic graph of 120, by tasks": Hamilton(nx.random_regular_graph(3, 120, seed=1)),
    }
    for name, problem in problems.items():
        with warnings.catch_warnings(action="ignore", category=clew.ClewWarning):
            clew.count(problem, node_limit=10_000)  # Load the kernels.
        one, two = (timed(partial(clew.count, problem, workers=n, progress=False))[0] for n in (1, 2))
        yield name, one, two, one / two


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"  # For graphillion.
    if sys.argv[1:] == ["workers"]:
        table("Counting on two workers", ["Work", "One (s)", "Two (s)", "Ratio"], workers())
    else:
        table("Counting closed tours", ["Board", "Tours", "Clew (s)", "graphillion (s)", "Ratio"], counts())
        table("Building and verifying one tour", ["Board", "Seconds", "MB", "µs a square", "Bytes a square"], tours())
