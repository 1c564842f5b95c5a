"""Pósa's rotations, for a moment. They find a cycle in a dense graph before Numba would have loaded."""

from itertools import pairwise
from random import Random

from clew.problems.hamilton.solver.circuit import Circuit, Method
from clew.search.portfolio import MILLISECOND, Meter

# Beside what it takes to look at each edge.
MOST_EFFORT = 30 * MILLISECOND
EFFORT_A_NEIGHBOUR, EFFORT_A_TURNED_VERTEX, EFFORT_A_STEP = 30, 20, 1500


def find_cycle(circuit: Circuit, meter: Meter) -> Method:
    """Grow a path at its end. Where it is stuck, join the end to an earlier vertex, and reverse what follows that."""
    random, required = Random(meter.seed), set(circuit.required)
    owed: dict[int, list[int]] = {}
    for u, v in required:
        owed.setdefault(u, []).append(v)
        owed.setdefault(v, []).append(u)
    path, visited = [circuit.anchor], {circuit.anchor}
    # The path's start never moves, so it must be at the far end of any required edges.
    while onward := [near for near in owed.get(path[-1], ()) if near not in visited]:
        path.append(onward[0])
        visited.add(onward[0])
    path.reverse()
    until = meter.effort + MOST_EFFORT + 2 * EFFORT_A_NEIGHBOUR * len(circuit.edges) + EFFORT_A_STEP * circuit.size
    while meter.effort < until and (row := circuit.neighbours[end := path[-1]]):
        effort = EFFORT_A_STEP + EFFORT_A_NEIGHBOUR * len(row)
        if (ahead := next((near for near in (*owed.get(end, ()), *row) if near not in visited), None)) is not None:
            path.append(ahead)
            visited.add(ahead)
        else:
            effort += EFFORT_A_TURNED_VERTEX * len(path)
            if len(path) == circuit.size > 2 and path[0] in row:
                edges = [(min(pair), max(pair)) for pair in pairwise([*path, path[0]])]
                return edges if required.issubset(edges) else None
            pivot = path.index(random.choice(row))
            if path[pivot + 1] not in owed.get(path[pivot], ()):
                path[pivot + 1 :] = path[:pivot:-1]
        if meter.spend(effort, 1):
            yield ()
    return None
