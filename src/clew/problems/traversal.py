"""Breadth-first traversal of a graph that is at hand, for the solvers' preparations."""

from collections.abc import Callable, Iterable, Iterator


def breadth_first(start: int, neighbours: Callable[[int], Iterable[int]]) -> Iterator[tuple[int, int, int]]:
    """Yield each vertex that `start` leads to, as it is met, with its parent and its depth. `start` is its own parent.

    >>> list(breadth_first(0, [[1, 2], [0, 3], [3], []].__getitem__))
    [(0, 0, 0), (1, 0, 1), (2, 0, 1), (3, 1, 2)]
    """
    queue, depths = [start], {start: 0}
    yield start, start, 0
    for vertex in queue:
        depth = depths[vertex] + 1
        for other in neighbours(vertex):
            if other not in depths:
                depths[other] = depth
                queue.append(other)
                yield other, vertex, depth


def depths_from(start: int, neighbours: Callable[[int], Iterable[int]]) -> dict[int, int]:
    """Return the depth of each vertex that `start` leads to."""
    return {vertex: depth for vertex, _, depth in breadth_first(start, neighbours)}
