"""The chromatic number against CaDiCaL, CP-SAT and gcol; timetables; counting.

python -m benchmarks coloring [chromatic] [timetable] [counting] [workers]
"""

import math
import multiprocessing
import random
import statistics
import sys
import warnings
from functools import partial
from itertools import combinations

import networkx as nx

import clew
from benchmarks.harness import data_folder, table, timed
from clew.formats.graph import Graph
from clew.formats.graph_files import read_graph
from clew.problems import Coloring

SECONDS = 10
QUIETLY = {"workers": 1, "progress": False}


def queen_graph(n):
    squares = [(row, col) for row in range(n) for col in range(n)]
    pairs = combinations(squares, 2)
    return nx.Graph(((a, b), (c, d)) for (a, b), (c, d) in pairs if a == c or b == d or abs(a - c) == abs(b - d))


def instances():
    """Yield a name, the number of vertices, the edges, and the published answer if there is one."""
    if folder := data_folder("coloring"):
        for line in (folder / "answers.tsv").read_text().splitlines()[1:]:
            name, answer = line.split("\t")[:2]
            if name.endswith(".col"):
                graph = read_graph(folder / name)
                yield name[:-4], graph.size, sorted({tuple(sorted(edge)) for edge in graph.edges}), int(answer)
        return
    generated = {f"queen{n}_{n}": queen_graph(n) for n in (6, 7, 8)}
    generated |= {f"G({n}, {p})": nx.gnp_random_graph(n, p, seed=1) for n, p in ((100, 0.1), (60, 0.5), (70, 0.9))}
    generated |= {f"geometric {n}": nx.random_geometric_graph(n, 0.15, seed=1) for n in (200, 500)}
    for name, graph in generated.items():
        yield name, len(graph), list(nx.convert_node_labels_to_integers(graph).edges), None


def with_clew(size, edges):
    # The peers are given the vertices as numbers, and so Clew is too.
    result = clew.best(Coloring(Graph(tuple(range(size)), tuple(edges))), time_limit=SECONDS, **QUIETLY)
    return result.value if result.status == "complete" else None


def within_limit(solve, size, edges):
    """Time a solver in a warm copy of this process, which is ended at the limit: two of the peers have no limit."""

    def work():
        seconds, answer = timed(partial(solve, size, edges))
        sender.send((seconds, answer))
        sender.send(timed(partial(solve, size, edges), repeat=3)[0] if seconds < 0.1 else seconds)

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=work)
    process.start()
    answer = receiver.recv()[1] if receiver.poll(SECONDS) else None
    seconds = math.inf if answer is None else receiver.recv()
    process.kill()
    process.join()
    return seconds, answer


def chromatic():
    from benchmarks.peers.coloring import PEERS

    solvers = {"Clew": with_clew, **PEERS}
    clew.best(Coloring(queen_graph(8)), **QUIETLY)

    def row(name, size, edges, published):
        times, answers = zip(*(within_limit(solve, size, edges) for solve in solvers.values()), strict=True)
        (answer,) = {published, *answers} - {None} or {None}
        return name, answer, *(1000 * seconds if seconds < math.inf else None for seconds in times)

    title = f"Chromatic number, proved within {SECONDS} s, in ms"
    rows = table(title, ["graph", "colours", *solvers], (row(*instance) for instance in instances()))
    columns = [[each[column] or math.inf for each in rows] for column in range(2, 2 + len(solvers))]

    def summary(name, times):
        ratios = [theirs / ours for ours, theirs in zip(columns[0], times, strict=True) if max(ours, theirs) < math.inf]
        proved, faster = sum(each < math.inf for each in times), sum(map(float.__lt__, times, columns[0]))
        return name, f"{proved} of {len(rows)}", statistics.median(times), statistics.geometric_mean(ratios), faster

    header = ["solver", "proved", "median, ms", "time over Clew's where both finish, geometric mean", "beats Clew on"]
    table("In all", header, map(summary, solvers, columns))


def timetable():
    """30,000 students in 100 departments each sit 4 of their department's 20 exams, and any 2 others."""
    draw, edges = random.Random(1), set()
    for student in range(30_000):
        exams = {20 * (student % 100) + exam for exam in draw.sample(range(20), 4)}
        exams |= {draw.randrange(2000) for _ in range(2)}
        edges.update(combinations(sorted(exams), 2))
    problem = Coloring(sorted(edges))
    clew.best(Coloring(queen_graph(8)), **QUIETLY)
    greedy_seconds, greedy = timed(partial(nx.greedy_color, nx.Graph(sorted(edges)), "smallest_last"))

    def row(limit):
        result = clew.best(problem, time_limit=limit, **QUIETLY)
        return "Clew", result.seconds, result.value, result.bound

    rows = [("networkx, smallest last", greedy_seconds, max(greedy.values()) + 1, None), *map(row, (1, 3, 10))]
    table(f"2,000 exams with {len(edges):,} clashes", ["solver", "s", "slots", "lower bound"], rows)


def counting():
    clew.count(Coloring(queen_graph(6), 8), **QUIETLY)

    def row(name, graph, k):
        seconds, result = timed(partial(clew.count, Coloring(graph, k), **QUIETLY))
        return name, k, f"{result.count:.4g}", seconds

    cases = [("dodecahedron", nx.dodecahedral_graph(), 4), ("10x10 grid", nx.grid_2d_graph(10, 10), 4)]
    cases += [("queen7_7", queen_graph(7), 8), ("G(44, 0.5)", nx.gnp_random_graph(44, 0.5, seed=1), 9)]
    table("Counting, one worker", ["graph", "colours", "colourings", "s"], (row(*case) for case in cases))


def workers():
    problem = Coloring(nx.gnp_random_graph(42, 0.5, seed=1), 9)
    clew.count(problem, time_limit=2, progress=False)
    (one, counted), (two, again) = (timed(partial(clew.count, problem, workers=n, progress=False)) for n in (1, 2))
    assert counted.count == again.count
    table("Counting, two workers against one", ["one, s", "two, s", "ratio"], [(one, two, one / two)])


if __name__ == "__main__":
    warnings.simplefilter("ignore", clew.ClewWarning)
    parts = {part.__name__: part for part in (chromatic, timetable, counting, workers)}
    for name in sys.argv[1:] or parts:
        parts[name]()
