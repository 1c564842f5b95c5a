"""CaDiCaL chooses a cover by cycles, and is told to cross the border of each, until one cycle covers all.

Exchanging two edges often joins two cycles of a cover, so large graphs that are rich in solutions, such as grids,
are solved by the first few covers. Importing this module loads python-sat.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from clew.formats.graph import Edge
from clew.problems.hamilton.solver.circuit import Circuit, Method
from clew.search.portfolio import Meter
from clew.search.protocol import Working
from clew.search.sat import CLAUSES_PER_STEP, Sat

# For each vertex, the variable of the arc to each of its neighbours.
Arcs = list[dict[int, int]]

MOST_PAIRWISE = 6
EFFORT_PER_CLAUSE, EFFORT_PER_CONFLICT, EFFORT_PER_EDGE = 1500, 15_000, 2000
# A conflict takes longer the larger the graph.
EFFORT_PER_EDGE_AND_CONFLICT = 10
ARCS_PER_STEP = 50_000


def find_cycle(circuit: Circuit, meter: Meter) -> Method:
    """Edge e gives the variables 2e + 1 and 2e + 2, one for each way that it can be walked."""
    size, edges = circuit.size, circuit.edges
    arcs: Arcs = [{} for _ in range(size)]
    for number, (u, v) in enumerate(edges):
        arcs[u][v], arcs[v][u] = 2 * number + 1, 2 * number + 2
        if number % ARCS_PER_STEP == 0:
            yield ()
    taken = [*circuit.required, *((u, v) for u, row in enumerate(arcs) if len(row) == 2 for v in row)]
    fixed = {*taken, *((v, u) for u, v in taken)}
    sat = Sat(meter.seed, elim=0)
    for _ in sat.load(chain(_covers(arcs, taken, 2 * len(edges)), _directions(circuit, arcs, taken))):
        meter.spend(EFFORT_PER_CLAUSE * CLAUSES_PER_STEP)
        meter.require(sat.bytes_held)
        yield ()
    while True:
        before, verdict = sat.conflicts, sat.advance()
        conflicts, each = sat.conflicts - before, EFFORT_PER_CONFLICT + EFFORT_PER_EDGE_AND_CONFLICT * len(edges)
        meter.spend(each * conflicts + EFFORT_PER_EDGE * len(edges), conflicts)
        if verdict is False:
            return []
        if verdict:
            after = [0] * size
            for variable in sat.true_variables():
                if variable <= 2 * len(edges):
                    u, v = edges[(variable - 1) // 2][:: 1 if variable % 2 else -1]
                    after[u] = v
            cycles = _cycles(after)
            joined = yield from _join(cycles, after, arcs, fixed)
            if len(joined) == 1:
                return list(enumerate(after))
            yield from sat.load(_borders(cycles if len(joined) == len(cycles) else cycles + joined, arcs))
        meter.require(sat.bytes_held)
        yield ()


def _covers(arcs: Arcs, taken: Sequence[Edge], variables: int) -> Iterator[list[int]]:
    """Say that one arc enters and one leaves each vertex, and that no edge is walked both ways."""
    for u, row in enumerate(arcs):
        yield from ([-arc, -arcs[v][u]] for v, arc in row.items() if u < v)
        for group in (list(row.values()), [arcs[v][u] for v in row]):
            yield group
            # A new variable stands for the last few of a long group.
            while len(group) > MOST_PAIRWISE:
                variables += 1
                yield from ([-a, -b] for a, b in combinations([*group[-3:], -variables], 2))
                group = [variables, *group[:-3]]
            yield from ([-a, -b] for a, b in combinations(group, 2))
    yield from ([arcs[u][v], arcs[v][u]] for u, v in taken)


def _directions(circuit: Circuit, arcs: Arcs, taken: Sequence[Edge]) -> list[list[int]]:
    """Any cycle can be walked either way, so fix one. In a split graph, that is from each entrance to its exit."""
    if circuit.split:
        return [[arcs[entrance][entrance + 1]] for entrance in range(0, circuit.size, 2)]
    return [[arcs[u][v]] for u, v in taken[:1]]


def _borders(cycles: list[list[int]], arcs: Arcs) -> Iterator[list[int]]:
    for cycle in cycles:
        inside = set(cycle)
        border = [(u, v) for u in cycle for v in arcs[u] if v not in inside]
        yield [arcs[u][v] for u, v in border]
        yield [arcs[v][u] for u, v in border]


def _cycles(after: list[int]) -> list[list[int]]:
    cycles, seen = [], bytearray(len(after))
    for vertex in range(len(after)):
        cycle = []
        while not seen[vertex]:
            seen[vertex] = 1
            cycle.append(vertex)
            vertex = after[vertex]
        if cycle:
            cycles.append(cycle)
    return cycles


def _join(cycles: list[list[int]], after: list[int], arcs: Arcs, fixed: set[Edge]) -> Working[list[list[int]]]:
    """Join each cycle to another where two edges can be exchanged, shortest first. This changes `after`."""
    members = {name: list(cycle) for name, cycle in enumerate(cycles)}
    owner, before, work = [0] * len(after), [0] * len(after), 0
    for name, cycle in members.items():
        for vertex in cycle:
            owner[vertex], before[after[vertex]] = name, vertex
    for name in sorted(members, key=lambda name: len(members[name])):
        cycle = members[name]
        # The edges a-b of this cycle and c-d of another give way to a-c and b-d.
        exchanges = (
            (a, after[a], c, d)
            for a in cycle
            for c in arcs[a]
            if owner[c] != name and (a, after[a]) not in fixed
            for d in (before[c], after[c])
            if d in arcs[after[a]] and (c, d) not in fixed
        )
        if exchange := next(exchanges, None):
            a, b, c, d = exchange
            if d == after[c]:
                for vertex in cycle:
                    before[vertex], after[vertex] = after[vertex], before[vertex]
                a, b, c, d = b, a, d, c
            after[a], before[c], after[d], before[b] = c, a, b, d
            for vertex in cycle:
                owner[vertex] = owner[c]
            members[owner[c]] += members.pop(name)
        if (work := work + len(cycle) * len(arcs[cycle[0]])) > ARCS_PER_STEP:
            work = 0
            yield ()
    return list(members.values())
