"""Random graphs as problems, with networkx as the truth about them."""

import os
from dataclasses import dataclass
from random import Random

import networkx as nx

import clew

SEEDS = range(300 if os.environ.get("CLEW_THOROUGH") else 12)
EDGE_VALUES = [0, 1, -1, 2, 16, 255, -256, 2**31, 2**62, 2**63 - 1, -(2**63)]


@dataclass
class Digraph(clew.Problem):
    """A state is a vertex and then its `luggage`, which varies in length and size so that the packing must widen."""

    targets: list[list[int]]
    luggage: list[tuple[int, ...]]
    goals: list[bool]
    banned: list[bool]
    reversible: bool = False
    graded: bool = False

    def state(self, vertex):
        return (vertex,) + self.luggage[vertex]

    def root(self):
        return self.state(0)

    def children(self, state):
        for place, vertex in enumerate(self.targets[state[0]]):
            yield place, self.state(vertex)

    def promising(self, state):
        return not self.banned[state[0]]

    def is_solution(self, state):
        return self.goals[state[0]]

    def network(self):
        graph = nx.DiGraph((u, v) for u, row in enumerate(self.targets) for v in row if not self.banned[v])
        graph.add_node(0)
        return graph

    def walk(self, moves):
        """Return the vertices that these moves pass."""
        path = [0]
        for move in moves:
            path.append(self.targets[path[-1]][move])
        return path


class Priced(Digraph):
    """`prices[u][v]` is the cost of an edge, and `guesses[u]` the heuristic."""

    def cost(self, state, child):
        return self.prices[state[0]][child[0]]

    def heuristic(self, state):
        return self.guesses[state[0]]


def random_digraph(seed, claim=None, kind=Digraph):
    random = Random(seed)
    size = random.choice([2, 5, 20, 60, 150])
    targets = [[] for _ in range(size)]
    level = [0] + sorted(random.randint(1, 6) for _ in range(size - 1))
    for _ in range(int(size * random.choice([1.2, 2, 4]) * (6 if claim == "graded" else 1))):
        u, v = random.randrange(size), random.randrange(size)
        if claim != "graded" or level[v] == level[u] + 1:
            targets[u].append(v)
        if claim == "reversible":
            targets[v].append(u)
    values = random.choice([[0, 1], range(1, 17), range(-40, 40), EDGE_VALUES])
    longest = random.choice([1, 3, 9])
    luggage = [tuple(random.choices(values, k=random.randint(1, longest))) for _ in range(size)]
    goals = [random.random() < (0.06 if vertex else 0.02) for vertex in range(size)]
    banned = [vertex > 0 and random.random() < 0.1 for vertex in range(size)]
    return kind(targets, luggage, goals, banned, **({claim: True} if claim else {}))


def random_priced(seed, unit):
    """Return a problem whose heuristic is admissible but erratic, and the cost of its cheapest solution."""
    problem, random = random_digraph(seed, kind=Priced), Random(seed)
    vertices = range(len(problem.targets))
    problem.prices = [[unit * random.choice([0, 1, 1, 2, 3, 9]) for _ in vertices] for _ in vertices]
    graph = problem.network()
    goals = [vertex for vertex in graph if problem.goals[vertex]]
    left = {}
    if goals:
        left = nx.multi_source_dijkstra_path_length(graph.reverse(), goals, weight=lambda v, u, _: problem.prices[u][v])
    problem.guesses = [random.choice([0, -1, 1, 1]) * left.get(vertex, 7 * unit) + 0 * unit for vertex in vertices]
    return problem, left.get(0)


def ways(folder):
    """Return keywords for every way in which layers can be searched."""
    return [
        {"engine": "python"},
        {"engine": "compiled", "workers": 1},
        {"engine": "compiled", "workers": 1, "spill": folder},
        {"engine": "python", "spill": folder},
        {"engine": "compiled", "workers": 3, "spill": folder, "memory_limit": "300kB"},
    ]
