"""Decide Hamiltonicity on one worker, against CP-SAT and CaDiCaL. Arguments choose instances by name."""

import statistics
import sys
import warnings
from functools import partial

import networkx as nx

import clew
from benchmarks.harness import data_folder, table, timed
from benchmarks.peers.hamilton import cadical, cp_sat
from clew.formats.graph import as_graph
from clew.formats.graph_files import read_graphs
from clew.problems import Hamilton

SECONDS = 10


def by_clew(graph, seconds):
    with warnings.catch_warnings(action="ignore", category=clew.ClewWarning):
        result = clew.first(Hamilton(graph), time_limit=seconds, workers=1, progress=False)
    return bool(result.count) if result.status == "complete" else None


SOLVERS = {"Clew": by_clew, "CP-SAT": cp_sat, "CaDiCaL": cadical}


def instances():
    """Yield a family, a name, the graphs, and whether they have cycles."""
    yield "generated", "grid 60x60", [as_graph(nx.grid_2d_graph(60, 60))], True
    yield "generated", "random cubic, 10,000", [as_graph(nx.random_regular_graph(3, 10_000, seed=1))], True
    yield "generated", "GP(101, 2)", [as_graph(nx.generalized_petersen_graph(101, 2))], False
    if folder := data_folder("hamilton"):
        rows = [line.split("\t")[:2] for line in (folder / "answers.tsv").read_text().splitlines()[1:]]
        for name, answer in rows:
            family = {"hcp": "TSPLIB", "col": "FHCP", "g6": "graph6"}[name.rpartition(".")[2]]
            yield family, name, list(read_graphs(folder / name)), answer == "Hamiltonian"


def seconds_to_decide(solve, graphs, truth):
    """Return the time for all the graphs of a file, or None if one of them passes the limit."""
    total = 0.0
    for graph in graphs:
        seconds, verdict = timed(partial(solve, graph, SECONDS))
        if verdict is None:
            return None
        assert verdict == truth
        total += seconds
    return total


def measure(names):
    for family, name, graphs, truth in instances():
        if not names or name in names:
            yield family, name, *(seconds_to_decide(solve, graphs, truth) for solve in SOLVERS.values())


def summarise(rows):
    for family in dict.fromkeys(row[0] for row in rows):
        columns = list(zip(*(row[2:] for row in rows if row[0] == family), strict=True))
        solved = [sum(seconds is not None for seconds in column) for column in columns]
        medians = [statistics.median(seconds or SECONDS for seconds in column) for column in columns]
        yield family, len(columns[0]), *(f"{n} ({median:.2g} s)" for n, median in zip(solved, medians, strict=True))


def main(names):
    # This graph has no cycle, and lasts long enough to bring in every kernel.
    assert by_clew(as_graph(nx.generalized_petersen_graph(203, 2)), 600) is False
    assert cp_sat(as_graph(nx.cycle_graph(3)), SECONDS)
    rows = table(f"Seconds to decide, at most {SECONDS} a graph", ["Family", "Instance", *SOLVERS], measure(names))
    table("Files decided (median time)", ["Family", "Files", *SOLVERS], summarise(rows))


if __name__ == "__main__":
    main(sys.argv[1:])
