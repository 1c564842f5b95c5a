"""Whole processes on the clock: the default engine against the interpreter, and against compiling at once.

`python -m benchmarks first_run [WORD ...]` runs the rows whose names hold any of the words. The full cache is the
usual one, after the same search has run with an engine that compiles at once.
"""

import compileall
import math
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import clew
from benchmarks.harness import ROOT, table, timed

PRELUDE = """
import sys
from itertools import combinations
from random import Random
import clew
from clew.problems import *
sys.path.insert(0, "examples")
random = Random(1)
def numbers(n, most): return [random.randint(1, most) for _ in range(n)]
def graph(n, chance): return [pair for pair in combinations(range(n), 2) if random.random() < chance]
def grid(n):
    return [(at, at + 1) for at in range(n * n) if (at + 1) % n] + [(at, at + n) for at in range(n * n - n)]
def maze(n, chance):
    walls = [[random.random() < chance and 9 < row + col < 2 * n - 12 for col in range(n)] for row in range(n)]
    return Maze(walls, (0, 0), (n - 1, n - 1))
def roads(n): return Route([(*edge, random.randint(10, 99)) for edge in grid(n)], 0, n * n - 1)
def knapsack(n):
    weights = numbers(n, 100_000)
    return Knapsack([weight + 10_000 for weight in weights], weights, sum(weights) // 2)
def amounts(n, most): return SubsetSum(all := numbers(n, most), sum(all) // 2)
def example(module, name): return getattr(__import__(module), name)
"""
ENDING = """
result = clew.{verb}({problem}, engine=sys.argv[1])
print(sum(1 for _ in result) if {verb!r} == "solutions" else (result.count, result.value))
"""
KLOTSKI, JAM = "HAAI/HAAI/JBBK/JNOK/P..Q", "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
# The name, the verb and its arguments.
USERS = [
    ("Langford 10", "count", "example('langford', 'Langford')(10)"),
    ("Langford 11", "count", "example('langford', 'Langford')(11)"),
    ("Golomb 9", "best", "example('golomb', 'Golomb')(9)"),
    ("Costas 14", "first", "example('costas', 'Costas')(14)"),
    ("Pancakes 8", "layers", "example('pancakes', 'Pancakes')(8)"),
    ("Pancakes 9", "layers", "example('pancakes', 'Pancakes')(9)"),
    ("Pancakes 9", "shortest", "example('pancakes', 'Pancakes')(9, (2, 0, 4, 1, 6, 3, 8, 5, 7))"),
    ("8-puzzle", "layers", "example('tiles', 'Tiles')(3)"),
    ("15-puzzle to depth 21", "layers", "example('tiles', 'Tiles')(4), max_depth=21"),
]
BUILT_IN = [
    ("Queens 10", "count", "Queens(10)"),
    ("Queens 11", "count", "Queens(11)"),
    ("Queens 11", "solutions", "Queens(11)"),
    ("Knight 5x5", "count", "KnightsTour(5, start='a1')"),
    ("Hamilton K9", "count", "Hamilton(graph(9, 1))"),
    ("Hamilton K9", "solutions", "Hamilton(graph(9, 1))"),
    ("Hamilton G(16, 0.4)", "count", "Hamilton(graph(16, 0.4))"),
    ("Hamilton G(16, 0.4)", "solutions", "Hamilton(graph(16, 0.4))"),
    ("Hamilton K400", "first", "Hamilton(graph(400, 1))"),
    ("Colouring G(20, 0.5)", "count", "Coloring(graph(20, 0.5), 6)"),
    ("Colouring G(16, 0.3)", "solutions", "Coloring(graph(16, 0.3), 4)"),
    ("Colouring G(36, 0.5)", "best", "Coloring(graph(36, 0.5))"),
    ("Subset sum 22", "count", "amounts(22, 10**6)"),
    ("Subset sum 25", "best", "amounts(25, 10**6)"),
    ("Subsets 18", "solutions", "Subsets(range(18))"),
    ("Knapsack 50", "best", "knapsack(50)"),
    ("Open maze 1000x1000", "shortest", "maze(1000, 0.25)"),
    ("Dense maze 700x700", "shortest", "maze(700, 0.38)"),
    ("Route 300x300", "shortest", "roads(300)"),
    ("Klotski", "layers", f"SlidingBlocks({KLOTSKI!r})"),
    ("Klotski, 4 cells free", "layers", "SlidingBlocks('HAAI/HAAI/JBBK/JNO./P...')"),
    ("Rush Hour", "layers", f"RushHour({JAM!r})"),
]
HEADER = ["Search", "Python", "At once, empty", "Default, empty", "At once, full", "Default, full"]
HEADER += ["/ Python, empty", "full", "/ at once, empty", "full"]
SECONDS_A_FIGURE, MOST_RUNS = 1.5, 3


def seconds(code, engine, answers, *, is_cold=False, patience=None):
    """Return the median time of new processes, or infinity if one outlasts `patience`."""
    command, runs = [sys.executable, "-c", code, engine], []
    while len(runs) < MOST_RUNS and sum(runs) < SECONDS_A_FIGURE:
        with tempfile.TemporaryDirectory() as empty:
            environment = os.environ | ({"CLEW_CACHE_DIR": empty} if is_cold else {})
            try:
                spent, answer = timed(
                    partial(subprocess.check_output, command, cwd=ROOT, env=environment, timeout=patience)
                )
            except subprocess.TimeoutExpired:
                return math.inf
        runs.append(spent)
        answers.add(answer)
    return median(runs)


def row(name, verb, problem, at_once):
    code, answers = PRELUDE + ENDING.format(verb=verb, problem=problem), set()
    python = seconds(code, "python", answers)
    at_once = fill_cache(code, at_once)
    # Where compiling at once takes longer than the interpreter, it is not the rival.
    eager = [seconds(code, at_once, answers, is_cold=True, patience=python), seconds(code, at_once, answers)]
    default = [seconds(code, "auto", answers, is_cold=True), seconds(code, "auto", answers)]
    assert len(answers) == 1, answers
    against_eager = [ours / theirs if theirs < python else None for ours, theirs in zip(default, eager, strict=True)]
    times = [None if each == math.inf else each for each in (eager[0], default[0], eager[1], default[1])]
    return [f"{name}, `{verb}`", python, *times, *(each / python for each in default), *against_eager]


def fill_cache(code, at_once):
    """Run the search on the first of these engines that serves it, and return that."""
    for engine in at_once:
        if not subprocess.run([sys.executable, "-c", code, engine], cwd=ROOT, capture_output=True).returncode:
            return engine
    raise AssertionError(f"no engine compiles {code}")


def rows(cases, at_once):
    return (
        row(*case, at_once)
        for case in cases
        if any(word.lower() in f"{case[0]} {case[1]}".lower() for word in sys.argv[1:] or [""])
    )


if __name__ == "__main__":
    compileall.compile_dir(Path(clew.__file__).parent, quiet=1)  # As pip does.
    table("Users' classes, in seconds", HEADER, rows(USERS, ["compiled"]))
    table("Built-ins, in seconds", HEADER, rows(BUILT_IN, ["specialist", "compiled"]))
