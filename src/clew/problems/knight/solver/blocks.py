"""Tours of small boards, by search."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from random import Random

from clew.formats.squares import Square
from clew.problems.knight.model import JUMPS

FIRST_NODES_PER_SQUARE = 3


def neighbours(rows: int, cols: int) -> list[list[int]]:
    """List the knight's jumps from each square. Squares are numbered row by row."""
    return [
        [
            (row + down) * cols + col + right
            for down, right in JUMPS
            if 0 <= row + down < rows and 0 <= col + right < cols
        ]
        for row in range(rows)
        for col in range(cols)
    ]


@lru_cache(maxsize=256)
def small_tour(rows: int, cols: int, start: Square, ends: frozenset[Square] | None = None) -> tuple[Square, ...] | None:
    """Find a tour from `start` to one of `ends`, or to anywhere. Return `None` if there is none.

    Warnsdorff's rule usually leads straight to one. If not, the search begins again with other ties and more nodes,
    so in the end it is exhaustive.
    """
    jumps, random = neighbours(rows, cols), Random(0)
    may_end = [ends is None or divmod(square, cols) in ends for square in range(rows * cols)]
    for attempt in count(1):
        budget = FIRST_NODES_PER_SQUARE * rows * cols * (attempt & -attempt)
        for nodes, path in enumerate(_paths(jumps, start[0] * cols + start[1], may_end)):
            if len(path) == rows * cols:
                return tuple(divmod(square, cols) for square in path)
            if nodes > budget:
                break
        else:
            break
        for row in jumps:
            random.shuffle(row)
    return None


def _paths(jumps: list[list[int]], start: int, may_end: list[bool]) -> Iterator[list[int]]:
    """Yield the paths from `start` that may still become tours, depth first. It is one list, changed in place."""
    # For each square, its neighbours that are not yet visited.
    exits, visited = [len(row) for row in jumps], [False] * len(jumps)
    path: list[int] = []
    # For each square of the path, the jumps not yet tried, and the square known to be the tour's last, or -1.
    levels, ends_left = [([start], -1)], sum(may_end)
    while levels:
        untried, last = levels[-1]
        if not untried:
            levels.pop()
            for square in path[-1:]:
                visited[path.pop()], ends_left = False, ends_left + may_end[square]
                for other in jumps[square]:
                    exits[other] += 1
            continue
        square = untried.pop()
        # A square passed over with one way in and none out must be the last.
        stranded = {other for other in jumps[path[-1]] if not visited[other] and exits[other] < 2} if path else set()
        stranded = (stranded | {last}) - {square, -1}
        doomed = ends_left == may_end[square] or square == last or len(stranded) > 1
        if (doomed and len(path) + 1 < len(jumps)) or not ends_left or not all(may_end[other] for other in stranded):
            continue
        path.append(square)
        visited[square], ends_left = True, ends_left - may_end[square]
        for other in jumps[square]:
            exits[other] -= 1
        yield path
        onward = sorted((other for other in jumps[square] if not visited[other]), key=exits.__getitem__, reverse=True)
        levels.append((onward, max(stranded, default=-1)))
