"""Klotski against the npm package `klotski`, and mazes and routes against networkx and SciPy.

`python -m benchmarks puzzles [klotski] [mazes] [routes]`
"""

import math
import os
import shutil
import subprocess
import sys
from random import Random

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import dijkstra

import clew
from benchmarks.harness import BUILD, PEERS, data_folder, in_fresh_process, table, timed
from clew.formats.mazes import as_grid, read_grid, read_scenarios
from clew.formats.roads import read_roads
from clew.problems import Maze, Route, SlidingBlocks

HENG_DAO_LI_MA = "HAAI/HAAI/JBBK/JNOK/P..Q"
MAPS = "arena", "den520d", "Berlin_0_256", "16room_000", "maze512-32-0"
MAZE_QUERIES, ROUTE_QUERIES = 20, 200
HEADER = ["instance", "Clew µs", "networkx µs", "times", "SciPy µs", "times", "Clew's preparation ms"]


def npm_klotski():
    """Return the package's least seconds for Heng Dao Li Ma, or None without Node."""
    if not shutil.which("node") or not shutil.which("npm"):
        print("Node is not installed, so the npm package is left out.")
        return None
    folder = BUILD / "npm"
    if not (folder / "node_modules" / "klotski").exists():
        folder.mkdir(parents=True, exist_ok=True)
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, "klotski@4.0.0"]
        subprocess.run(install, check=True)
    environment = {**os.environ, "NODE_PATH": str(folder / "node_modules")}
    seconds, moves = subprocess.check_output(["node", PEERS / "klotski.js"], env=environment, text=True).split()
    assert moves == "81"
    return float(seconds)


def klotski_rows():
    def solve(**keywords):
        assert len(clew.shortest(SlidingBlocks(HENG_DAO_LI_MA), workers=1, **keywords).solution) == 81

    def row(name, seconds):
        return [name, seconds * 1e3, peer and peer / seconds]

    peer = npm_klotski()
    if peer:
        yield row("npm `klotski` 4.0.0", peer)
    solve(engine="specialist")
    yield row("Clew, warm", timed(solve, 200)[0])
    first = f"import clew, clew.problems as p; print(clew.shortest(p.SlidingBlocks({HENG_DAO_LI_MA!r})).seconds)"
    yield row("Clew, a process's first search", min(float(in_fresh_process(first)[0]) for _ in range(3)))
    yield row('Clew, `engine="python"`', timed(lambda: solve(engine="python"), 3)[0])


def compare(name, queries, prepare, ask, networkx_ways, graph):
    """Time each library on the same queries, path included, and check that all find the same lengths."""
    number = {node: index for index, node in enumerate(graph)}
    matrix = nx.to_scipy_sparse_array(graph, dtype=float)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)

    def by_scipy(source, target):
        # The matrix holds both directions already, which SciPy searches faster than an undirected one.
        lengths, before = dijkstra(matrix, indices=number[source], return_predecessors=True)
        path = [number[target]]
        while before[path[-1]] >= 0:
            path.append(before[path[-1]])
        return lengths[number[target]]

    def each(function, repeat):
        seconds, lengths = timed(lambda: [function(*query) for query in queries], repeat)
        assert all(math.isclose(length, ask(shared, *query)) for length, query in zip(lengths, queries, strict=True))
        return seconds / len(queries) * 1e6

    preparation, shared = timed(prepare)
    repeat = 3 if len(graph) < 10_000 else 1
    ours = each(lambda *query: ask(shared, *query), 10)
    theirs, scipy = min(each(way, repeat) for way in networkx_ways), each(by_scipy, repeat)
    return [name, ours, theirs, theirs / ours, scipy, scipy / ours, preparation * 1e3]


def grid_graph(grid):
    free = {divmod(cell, grid.width) for cell, is_open in enumerate(grid.free) if is_open}
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        ((row, col), (row + down, col + right), math.hypot(down, right))
        for row, col in sorted(free)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        if {(row + down, col + right), (row + down, col), (row, col + right)} <= free
    )
    return graph


def octile(cell, goal):
    rows, cols = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
    return max(rows, cols) + (math.sqrt(2) - 1) * min(rows, cols)


def maze_row(name, grid, queries=None):
    def ask(grid, start, goal):
        return clew.shortest(Maze(grid, start, goal, diagonal=True), workers=1).value

    def prepare():
        ask(grid, queries[0][0], queries[0][0])
        return grid

    graph = grid_graph(grid)
    queries = queries or connected_pairs(graph, MAZE_QUERIES)
    ways = [
        lambda start, goal: nx.path_weight(graph, nx.astar_path(graph, start, goal, octile), "weight"),
        lambda start, goal: nx.bidirectional_dijkstra(graph, start, goal)[0],
    ]
    return compare(name, queries, prepare, ask, ways, graph)


def maze_rows(folder):
    clew.shortest(Maze("S./.G", diagonal=True), engine="specialist")
    random = Random(1)
    yield maze_row("128x128, a fifth walls", as_grid([[random.random() < 0.2 for _ in range(128)] for _ in range(128)]))
    for name in MAPS if folder else ():
        grid = read_grid(folder / f"{name}.map")
        scenarios = read_scenarios(folder / f"{name}.map.scen", grid)
        stride = len(scenarios) // MAZE_QUERIES
        yield maze_row(name, grid, [(each.start, each.goal) for each in scenarios[stride // 2 :: stride]])


def connected_pairs(graph, count):
    parts = nx.strongly_connected_components(graph) if graph.is_directed() else nx.connected_components(graph)
    nodes, random = sorted(max(parts, key=len)), Random(1)
    return [(random.choice(nodes), random.choice(nodes)) for _ in range(count)]


def route_row(name, edges):
    def ask(network, source, target):
        return clew.shortest(Route(network, source, target), workers=1).value

    def prepare():
        network = Route(edges, *queries[0], directed=True).graph
        ask(network, *queries[0])
        return network

    graph = nx.DiGraph()
    graph.add_weighted_edges_from(sorted(edges, key=lambda edge: -edge[2]))  # Of parallel arcs, the cheapest stays.
    queries = connected_pairs(graph, ROUTE_QUERIES)
    return compare(name, queries, prepare, ask, [lambda *query: nx.bidirectional_dijkstra(graph, *query)[0]], graph)


def route_rows(folder):
    clew.shortest(Route([(1, 2)], 1, 2), engine="specialist")
    random, streets = Random(1), nx.convert_node_labels_to_integers(nx.grid_2d_graph(60, 60)).to_directed()
    yield route_row("60x60 streets", [(*street, random.randint(10, 99)) for street in streets.edges])
    if folder:
        rome = read_roads(folder / "rome99.gr")
        edges = [(u, v, cost) for (u, v), cost in zip(rome.edges, rome.weights, strict=True)]
        yield route_row("rome99", edges)
        yield route_row("rome99, costs as floats", [(u, v, cost / 1000) for u, v, cost in edges])


if __name__ == "__main__":
    parts = sys.argv[1:] or ["klotski", "mazes", "routes"]
    if "klotski" in parts:
        table("Heng Dao Li Ma, from its text to its 81 moves", ["solver", "ms", "times npm"], klotski_rows())
    if "mazes" in parts:
        table("Mazes with eight neighbours, per query", HEADER, maze_rows(data_folder("routes")))
    if "routes" in parts:
        table("Routes, per query", HEADER, route_rows(data_folder("routes")))
