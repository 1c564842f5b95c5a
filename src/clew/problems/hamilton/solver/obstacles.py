"""Short reasons why a graph has no Hamiltonian cycle or path, each found in linear time."""

from collections.abc import Iterator

from clew.formats.graph import Graph
from clew.problems.traversal import depths_from


def obstacle(graph: Graph, closed: bool, origin: int) -> str | None:
    """Return a reason, if one is short. `origin` is the vertex at which a path must begin, or -1."""
    if graph.size == 0:
        return "the graph has no vertices"
    if graph.size == 1 and closed:
        return None if graph.loops else "the only vertex has no loop"
    for u, v in graph.fixed:
        if u == v:
            return f"a loop at vertex {graph.labels[u]} is fixed"
    if graph.size == 1:
        return None
    start = -1 if closed else origin
    tests = _dead_ends if graph.directed else _low_degrees, _separations, _unequal_sides, _one_way_parts
    return next((reason for test in tests for reason in test(graph, closed, start)), None)


def obstacle_to_end(graph: Graph, origin: int, end: int) -> str | None:
    """Return a further reason, where a path must finish at `end`."""
    side, names = sides_of(graph), graph.labels
    if side and origin >= 0 and (side[origin] == side[end]) != graph.size % 2:
        where = f"vertices {names[origin]} and {names[end]} are on {'opposite sides' if graph.size % 2 else 'one side'}"
        return f"the graph is bipartite with an {'odd' if graph.size % 2 else 'even'} number of vertices, and {where}"
    return next((reason for test in (_separations, _unequal_sides) for reason in test(graph, False, end)), None)


def sides_of(graph: Graph) -> list[bool] | None:
    """Return each vertex's side, if the graph is connected and bipartite. Directions do not matter."""
    rows = _both_ways(graph)
    depths = depths_from(0, rows.__getitem__)
    if len(depths) < graph.size or any(depths[other] == depths[vertex] for vertex in depths for other in rows[vertex]):
        return None
    return [depths[vertex] % 2 == 1 for vertex in range(graph.size)]


def _low_degrees(graph: Graph, closed: bool, start: int) -> Iterator[str]:
    for vertex, row in enumerate(graph.neighbours):
        if len(row) < (2 if closed else 1):
            yield f"vertex {graph.labels[vertex]} has degree {len(row)}"
    leaves = [graph.labels[vertex] for vertex, row in enumerate(graph.neighbours) if len(row) == 1 and vertex != start]
    if len(leaves) > 2:
        yield f"vertices {leaves[0]}, {leaves[1]} and {leaves[2]} have degree 1, and a path has only two ends"
    if len(leaves) == 2 and start >= 0:
        yield f"vertices {leaves[0]} and {leaves[1]} have degree 1, and the path can end at only one"


def _dead_ends(graph: Graph, closed: bool, start: int) -> Iterator[str]:
    sources = [graph.labels[vertex] for vertex, row in enumerate(graph.predecessors) if not row and vertex != start]
    sinks = [graph.labels[vertex] for vertex, row in enumerate(graph.neighbours) if not row]
    if sources and (closed or start >= 0):
        yield f"no edge enters vertex {sources[0]}"
    if sinks and closed:
        yield f"no edge leaves vertex {sinks[0]}"
    if start >= 0 and not graph.neighbours[start]:
        yield f"no edge leaves vertex {graph.labels[start]}"
    for verb, ends in (("enters", sources), ("leaves", sinks)):
        if len(ends) > 1:
            yield f"no edge {verb} vertex {ends[0]} or vertex {ends[1]}"


def _separations(graph: Graph, closed: bool, start: int) -> Iterator[str]:
    parts = _parts_without(_both_ways(graph))
    if None in parts:
        yield f"the graph is not connected: nothing joins vertex {graph.labels[0]} to {graph.labels[parts.index(None)]}"
    for vertex, count in enumerate(parts):
        if count is not None and count > (1 if closed or vertex == start else 2):
            yield f"vertex {graph.labels[vertex]} is a cut vertex: without it the graph falls into {count} parts"


def _unequal_sides(graph: Graph, closed: bool, start: int) -> Iterator[str]:
    if (side := sides_of(graph)) is None:
        return
    smaller, larger = sorted((side.count(False), side.count(True)))
    sizes = f"the graph is bipartite with unequal sides, of {smaller:,} and {larger:,} vertices"
    if larger - smaller > (0 if closed else 1):
        yield sizes
    if start >= 0 and side.count(side[start]) < larger:
        yield f"{sizes}, and vertex {graph.labels[start]} is on the smaller"


def _one_way_parts(graph: Graph, closed: bool, start: int) -> Iterator[str]:
    if not graph.directed or (start < 0 and not closed):
        return
    origin, names = max(start, 0), graph.labels
    if (missed := _unreached(graph.neighbours, origin)) is not None:
        yield f"vertex {names[missed]} cannot be reached from vertex {names[origin]}"
    if closed and (missed := _unreached(graph.predecessors, origin)) is not None:
        yield f"vertex {names[origin]} cannot be reached from vertex {names[missed]}"


def _unreached(rows: list[list[int]], origin: int) -> int | None:
    reached = depths_from(origin, rows.__getitem__)
    return next((vertex for vertex in range(len(rows)) if vertex not in reached), None)


def _parts_without(rows: list[list[int]]) -> list[int | None]:
    """For each vertex, count the parts that its removal leaves, after Hopcroft and Tarjan.

    A vertex that is not connected to vertex 0 gets `None`.
    """
    depth, low = [-1] * len(rows), [0] * len(rows)
    parts = [0] + [1] * (len(rows) - 1)
    depth[0], stack = 0, [(0, iter(rows[0]))]
    while stack:
        vertex, others = stack[-1]
        for other in others:
            if depth[other] < 0:
                depth[other] = low[other] = len(stack)
                stack.append((other, iter(rows[other])))
                break
            low[vertex] = min(low[vertex], depth[other])
        else:
            stack.pop()
            if stack:
                parent = stack[-1][0]
                low[parent] = min(low[parent], low[vertex])
                parts[parent] += low[vertex] >= depth[parent]
    return [count if reached >= 0 else None for count, reached in zip(parts, depth, strict=True)]


def _both_ways(graph: Graph) -> list[list[int]]:
    if not graph.directed:
        return graph.neighbours
    return [after + before for after, before in zip(graph.neighbours, graph.predecessors, strict=True)]
