"""Searches in which states recur. `python -m benchmarks merging [memo] [overhead] [didp]`"""

import sys
import time
from functools import partial
from random import Random
from statistics import geometric_mean

import clew
from benchmarks.harness import ROOT, alternated, table
from benchmarks.ordinary import run

sys.path.insert(0, str(ROOT / "examples"))

from costas import Costas
from golomb import Golomb
from langford import Langford
from time_windows import TimeWindows


def memo():
    def row(path):
        script, warm = run("script", path), run("warm", path)
        first = run("memory", path, text=" ".join(warm["modules"]))
        ratio = script["seconds"] / warm["seconds"]
        return path.stem, script["seconds"], warm["seconds"], ratio, script["megabytes"], first["megabytes"]

    rows = list(map(row, sorted((ROOT / "benchmarks" / "programs").glob("*_memo.py"))))
    header = ["Program", "Script, s", "Warm, s", "Ratio", "Script, MB", "Clew, MB"]
    table(f"Against `@cache`; the geometric mean is {geometric_mean(row[3] for row in rows):.1f}", header, rows)


def overhead():
    """The long searches last until they look for repeats in compiled code."""

    def row(verb, problem, name):
        without, auto = alternated(
            *(partial(verb, problem, workers=1, merge=merge) for merge in (False, None)), rounds=3
        )
        return name, without, auto, auto / without

    cases = [
        (clew.count, Costas(11), "Costas 11"),
        (clew.count, Costas(13), "Costas 13"),
        (clew.best, Golomb(10), "Golomb 10"),
        (clew.best, Golomb(12), "Golomb 12"),
        (clew.count, Langford(13), "Langford 13, which has repeats"),
    ]
    table(
        "What looking for repeats costs", ["Search", "merge=False, s", "Default, s", "Ratio"], (row(*c) for c in cases)
    )


class Stations(clew.Problem):
    """Simple assembly line balancing: the fewest stations for tasks in a partial order, each station having `cycle`."""

    minimize = True

    def __init__(self, n, seed):
        random = Random(seed)
        self.n, self.cycle, self.times = n, 100, [random.randint(22, 70) for _ in range(n)]
        self.before = [sum(1 << i for i in range(j) if random.random() < 4 / n) for j in range(n)]

    def root(self):
        return (1 << self.n) - 1, 0, 0

    def children(self, state):
        rest, idle, stations = state
        is_full = True
        for task in range(self.n):
            if rest >> task & 1 and not rest & self.before[task] and self.times[task] <= idle:
                is_full = False
                yield task, (rest ^ 1 << task, idle - self.times[task], stations)
        if is_full:
            yield "open", (rest, self.cycle, stations + 1)

    def is_solution(self, state):
        return state[0] == 0

    def value(self, state):
        return state[2]

    def bound(self, state):
        rest, idle, stations = state
        work = sum(self.times[task] for task in range(self.n) if rest >> task & 1)
        return stations - (idle - work) // self.cycle

    def dominance(self, state):
        return state[0], (state[1], -state[2])


def stations_model(dp, problem):
    model = dp.Model()
    task = model.add_object_type(number=problem.n)
    rest = model.add_set_var(object_type=task, target=list(range(problem.n)))
    idle, times = model.add_int_resource_var(target=0, less_is_better=False), model.add_int_table(problem.times)
    before = model.add_set_table(
        [[i for i in range(problem.n) if mask >> i & 1] for mask in problem.before], object_type=task
    )
    blocked = []
    for i in range(problem.n):
        fits = rest.contains(i) & rest.isdisjoint(before[i]) & (times[i] <= idle)
        effects = [(rest, rest.remove(i)), (idle, idle - times[i])]
        model.add_transition(dp.Transition(f"task {i}", dp.IntExpr.state_cost(), [fits], effects))
        blocked.append(~fits)
    model.add_transition(dp.Transition("open", 1 + dp.IntExpr.state_cost(), blocked, [(idle, problem.cycle)]), True)
    model.add_base_case([rest.is_empty()])
    model.add_dual_bound((times[rest] - idle + problem.cycle - 1) // problem.cycle)
    return model


def windows_model(dp, problem):
    model = dp.Model()
    place = model.add_object_type(number=problem.n)
    rest = model.add_set_var(object_type=place, target=list(range(1, problem.n)))
    here, now = model.add_element_var(place, target=0), model.add_int_resource_var(target=0, less_is_better=True)
    distance = model.add_int_table(problem.distance)
    for p in range(1, problem.n):
        step = distance[here, p]
        effects = [(rest, rest.remove(p)), (here, p), (now, dp.max(now + step, problem.opens[p]))]
        model.add_transition(dp.Transition(f"to {p}", step + dp.IntExpr.state_cost(), [rest.contains(p)], effects))
        model.add_state_constr(~rest.contains(p) | (now + step <= problem.closes[p]))
    model.add_base_case([rest.is_empty()], cost=distance[here, 0])
    model.add_dual_bound(0)
    return model


def didp():
    """Both sides have the same model and the same bound. The best of DIDPPy's three solvers counts."""
    import didppy as dp

    def timed(call):
        started, value = time.process_time(), call()
        return time.process_time() - started, value

    def row(name, verb, problem, model_of):
        verb(problem, workers=1, engine="compiled")
        ours, value = timed(lambda: verb(problem, workers=1, engine="compiled").value)
        theirs = []
        for solver in dp.CAASDy, dp.CABS, dp.BreadthFirstSearch:
            limit = min((seconds for seconds, _ in theirs), default=60)
            seconds, found = timed(solver(model_of(dp, problem), time_limit=limit, quiet=True).search)
            assert found.cost == value or not found.is_optimal
            theirs += [(seconds, solver.__name__)] if found.is_optimal or not theirs else []
        return name, value, *min(theirs), ours, min(theirs)[0] / ours

    cases = [(f"Time windows, {seed}", clew.shortest, TimeWindows(40, 250, seed), windows_model) for seed in range(3)]
    cases += [(f"Line balancing, {seed}", clew.best, Stations(32, seed), stations_model) for seed in range(3)]
    table("Against DIDPPy", ["Instance", "Value", "DIDPPy, s", "Solver", "Clew, s", "Ratio"], (row(*c) for c in cases))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["memo", "overhead", "didp"]:
        globals()[part]()
