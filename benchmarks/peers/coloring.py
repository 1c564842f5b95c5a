"""The chromatic number by other tools, as a careful user would set them up.

Both solvers start from a greedy colouring and a greedy clique, and are not called if those meet. The clique's colours
are fixed.
"""

import networkx as nx
from gcol import chromatic_number
from ortools.sat.python import cp_model
from pysat.solvers import Cadical195


def dsatur(graph):
    """networkx's own takes quadratic time, which would be all that the easy graphs measure."""
    seen, colors = {vertex: set() for vertex in graph}, {}
    rank = {vertex: len(others) for vertex, others in graph.items()}
    while rank:
        vertex = max(rank, key=rank.get)
        del rank[vertex]
        color = colors[vertex] = min(set(range(len(seen[vertex]) + 1)) - seen[vertex])
        for other in graph[vertex]:
            if other in rank and color not in seen[other]:
                seen[other].add(color)
                rank[other] += len(graph)
    return colors


def greedy_clique(graph, enough):
    """Grow cliques by degree. If a large formula is at stake, try harder, by degree among the candidates."""
    degree = {vertex: len(others) for vertex, others in graph.items()}
    starts, best, work = sorted(graph, key=degree.get, reverse=True), [], 0
    attempts = [(start, False) for start in starts[:100]]
    if enough * sum(degree.values()) > 40_000:
        attempts += [(start, True) for start in starts]
    for start, harder in attempts:
        clique, candidates = [start], graph[start]
        while len(clique) + len(candidates) > len(best) and candidates:
            links = {vertex: len(graph[vertex] & candidates) for vertex in candidates} if harder else degree
            clique.append(max(candidates, key=links.get))
            candidates = candidates & graph[clique[-1]]
            work += len(candidates) ** 2 * harder
        best = max(best, clique, key=len)
        if len(best) == enough or work > 30_000_000:
            break
    return best


def bounds(size, edges):
    graph = {vertex: set() for vertex in range(size)}
    for u, v in edges:
        graph[u].add(v)
        graph[v].add(u)
    upper = max(dsatur(graph).values()) + 1
    clique = greedy_clique(graph, upper)
    rest = sorted(graph.keys() - set(clique), key=lambda vertex: -len(graph[vertex]))
    return clique, rest, upper


def cadical(size, edges):
    """One incremental solver, which loses a colour after each success. Spare colours are first used in order."""
    clique, rest, k = bounds(size, edges)
    if len(clique) == k:
        return k
    width = k - 1
    has = [[vertex * width + color + 1 for color in range(width)] for vertex in range(size)]
    with Cadical195(has) as solver:
        for u, v in edges:
            for mine, theirs in zip(has[u], has[v], strict=True):
                solver.add_clause([-mine, -theirs])
        for color, vertex in enumerate(clique):
            solver.add_clause([has[vertex][color]])
        for color in range(len(clique) + 1, width):
            for place, vertex in enumerate(rest[:100]):
                solver.add_clause([-has[vertex][color], *(has[other][color - 1] for other in rest[:place])])
        while k > len(clique) and solver.solve():
            model = solver.get_model()
            k = len({next(color for color in range(k - 1) if model[row[color] - 1] > 0) for row in has})
            for row in has:
                for literal in row[k - 1 :]:
                    solver.add_clause([-literal])
    return k


def cp_sat(size, edges):
    """A Boolean for each vertex and colour, with the colours used in order."""
    clique, _, upper = bounds(size, edges)
    if len(clique) == upper:
        return upper
    model, colors = cp_model.CpModel(), range(upper - 1)
    has = [[model.new_bool_var("") for _ in colors] for _ in range(size)]
    used = [model.new_bool_var("") for _ in colors]
    for row in has:
        model.add_exactly_one(row)
        for color in colors[len(clique) :]:
            model.add_implication(row[color], used[color])
    for u, v in edges:
        for color in colors:
            model.add_at_most_one(has[u][color], has[v][color])
    for color, vertex in enumerate(clique):
        model.add_bool_and(has[vertex][color], used[color])
    for color in colors[1:]:
        model.add_implication(used[color], used[color - 1])
    model.minimize(sum(used))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return upper if solver.solve(model) == cp_model.INFEASIBLE else round(solver.objective_value)


def gcol(size, edges):
    graph = nx.empty_graph(size)
    graph.add_edges_from(edges)
    return chromatic_number(graph)


PEERS = {"CaDiCaL": cadical, "CP-SAT": cp_sat, "gcol": gcol}
