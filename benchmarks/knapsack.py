"""Proving knapsack optima, against OR-Tools and SciPy's HiGHS.

python -m benchmarks knapsack [clew]      `clew` leaves the peers out

Clew proves every instance. Of a file of many, the peers get every 34th. Each solver's time includes building its model
from lists of whole numbers. A proof counts only if the packing fits and is worth the published optimum.
"""

import multiprocessing
import os
import sys
import warnings
from decimal import Decimal
from random import Random
from statistics import median
from typing import NamedTuple

import clew
from benchmarks.harness import data_folder, table, timed
from benchmarks.peers.knapsack import cp_sat, highs, knapsack_solver
from clew.formats.amounts import Scale
from clew.formats.knapsacks import read_knapsacks
from clew.problems import Knapsack

SECONDS = 10
SAMPLING = 34
# A run shorter than this is repeated, and the best of three counts.
BRIEF_SECONDS = 0.1
WRONG = "wrong"


class Case(NamedTuple):
    family: str
    name: str
    values: list[int]
    weights: list[int]
    capacity: int
    optimum: int | None
    sampled: bool = True


def clew_best(values, weights, capacity, seconds):
    result = clew.best(Knapsack(values, weights, capacity), time_limit=seconds, workers=1, progress=False)
    return result.solution, result.status == "complete"


SOLVERS = {"Clew": clew_best, "CP-SAT": cp_sat, "KnapsackSolver": knapsack_solver, "HiGHS": highs}


def published(folder):
    for line in (folder / "answers.tsv").read_text().splitlines()[1:]:
        name, answer = line.split("\t")[:2]
        family = "Jooken" if name.startswith("n_") else "Pisinger" if name.startswith("knapPI") else "f1 to f10"
        for index, instance in enumerate(read_knapsacks(folder / name)):
            values, weights = instance.values.amounts, [*instance.weights.amounts, instance.capacity]
            *weights, capacity = Scale.of(weights).wholes(weights)
            scale, optimum = Scale.of(values), instance.optimum or Decimal(answer)
            # One optimum, of decimal data, is published rounded.
            optimum = scale.whole(optimum) if optimum == int(optimum) else None
            label = f"{name} #{index + 1}" if index else name
            yield Case(family, label, scale.wholes(values), weights, capacity, optimum, index % SAMPLING == 0)


def generated():
    random = Random(0)
    kinds = {
        "uncorrelated": lambda weight: random.randint(1, 1000),
        "weakly correlated": lambda weight: max(1, weight + random.randint(-100, 100)),
        "strongly correlated": lambda weight: weight + 100,
    }
    for kind, value in kinds.items():
        for size in (100, 1000, 10_000):
            weights = [random.randint(1, 1000) for _ in range(size)]
            yield Case("generated", f"{kind}, {size}", [*map(value, weights)], weights, sum(weights) // 3, None)


def warm_up(solver):
    if solver == "Clew":
        warnings.simplefilter("ignore", clew.ClewWarning)
        clew.best(Knapsack([4, 3, 2], [3, 3, 2], 4), engine="specialist")
    SOLVERS[solver]([4, 3, 2], [3, 3, 2], 4, SECONDS)


def attempt(solver, case):
    """Return the seconds, and the value proved: `None` if there is no proof, and -1 if the packing is too heavy."""

    def solve():
        return SOLVERS[solver](case.values, case.weights, case.capacity, SECONDS)

    seconds, (chosen, proved) = timed(solve)
    if seconds < BRIEF_SECONDS:
        seconds = min(seconds, timed(solve, repeat=2)[0])
    if not proved or seconds > SECONDS:
        return seconds, None
    fits = sum(case.weights[item] for item in chosen) <= case.capacity
    return seconds, sum(case.values[item] for item in chosen) if fits else -1


def attempts(solver, cases):
    """Run in a process of its own, since a peer may overrun its time limit."""
    pool = None
    for case in cases:
        if pool is None:
            pool = multiprocessing.get_context("spawn").Pool(1)
            pool.apply(warm_up, [solver])
        try:
            yield pool.apply_async(attempt, [solver, case]).get(SECONDS + 1)
        except multiprocessing.TimeoutError:
            pool.terminate()
            pool = None
            yield SECONDS, None
    if pool:
        pool.terminate()


def measure(cases, solvers):
    """Return, by solver and case, the seconds of a right proof, `WRONG`, or `None`."""
    times, optima = {}, {case.name: case.optimum for case in cases}
    for solver in solvers:
        own, times[solver] = [case for case in cases if case.sampled or solver == "Clew"], {}
        for case, (seconds, value) in zip(own, attempts(solver, own), strict=True):
            optima[case.name] = optima[case.name] or value
            times[solver][case.name] = None if value is None else seconds if value == optima[case.name] else WRONG
    return times


def proved(times, cases):
    return sum(isinstance(times[case.name], float) for case in cases)


def spent(times, case):
    """A solver that fails is charged only the limit."""
    return times[case.name] if isinstance(times[case.name], float) else SECONDS


def report(cases, times):
    sample, own, peers = [case for case in cases if case.sampled], times["Clew"], list(times)[1:]
    families = {case.family: [each for each in cases if each.family == case.family] for case in cases}

    def in_ms(time):
        return 1000 * time if isinstance(time, float) else time

    rows = ([case.name, *(in_ms(each[case.name]) for each in times.values())] for case in sample)
    table("Milliseconds to a proof", ["instance", *times], rows)
    rows = (
        (family, len(some), proved(own, some), 1000 * median(spent(own, case) for case in some))
        for family, some in families.items()
    )
    table("Clew on every instance", ["family", "instances", "proved", "median ms"], rows)
    if not peers:
        return
    samples = {family: [case for case in some if case.sampled] for family, some in families.items()}
    rows = ((family, len(some), *(proved(each, some) for each in times.values())) for family, some in samples.items())
    table("Proved in the sample", ["family", "instances", *times], rows)

    def ratios(name, rivals):
        each = [min(spent(times[rival], case) for rival in rivals) / spent(own, case) for case in sample]
        return name, median(each), min(each), sum(ratio < 1 for ratio in each)

    rows = [*(ratios(peer, [peer]) for peer in peers), ratios("the fastest on each instance", peers)]
    table("A peer's time over Clew's, in the sample", ["peer", "median", "least", "instances that it wins"], rows)


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    folder = data_folder("knapsack")
    cases = [*(published(folder) if folder else generated())]
    report(cases, measure(cases, ["Clew"] if "clew" in sys.argv[1:] else SOLVERS))
