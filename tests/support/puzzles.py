"""Random boards and mazes, and searches of them that share nothing with Clew's."""

import os
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from clew.problems.maze.solver import kernel as maze_kernel
from clew.problems.route.solver import kernel as route_kernel
from clew.problems.sliding.solver import kernel as sliding_kernel
from clew.problems.sliding.solver.tiles.kernel import advance
from clew.search import tiered
from clew.search.tiering import Tier

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))
HENG_DAO_LI_MA = "HAAI/HAAI/JBBK/JNOK/P..Q"
STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))
SHAPES = [
    [(0, 0)],
    [(0, 0)],
    [(0, 0), (0, 1)],
    [(0, 0), (1, 0)],
    [(0, 0), (1, 0), (1, 1)],
    [(0, 1), (1, 0), (1, 1)],
    [(0, 0), (0, 1), (1, 0), (1, 1)],
]
KERNELS = (
    sliding_kernel.expand,
    sliding_kernel.relink,
    advance,
    maze_kernel.measure,
    maze_kernel.search,
    route_kernel.search,
)


def seeds(quick):
    return range(quick * (25 if THOROUGH else 1))


@contextmanager
def interpreted():
    """Keep the specialists' kernels in plain Python, with steps so small that every search is resumed often."""
    saved = [(kernel, kernel.compiled) for kernel in KERNELS]
    for kernel in KERNELS:
        kernel.compiled = None
    try:
        with patch.object(Tier, "is_due", return_value=False), patch.object(tiered, "SPEED_UP", 20_000):
            yield
    finally:
        for kernel, compiled in saved:
            kernel.compiled = compiled


def shifted(cells, down, right):
    return frozenset((row + down, col + right) for row, col in cells)


def drawn(height, width, pieces, walls=()):
    marks = {cell: name for name, cells in {**pieces, "#": walls}.items() for cell in cells}
    return "/".join("".join(marks.get((row, col), ".") for col in range(width)) for row in range(height))


def scatter(random, room, shapes, names, gaps):
    """Drop shapes into `room` at random, and leave at least `gaps` cells."""
    pieces, free = {}, set(room)
    for _ in range(40):
        cells = shifted(random.choice(shapes), *random.choice(sorted(room)))
        if cells <= free and len(free) - len(cells) >= gaps and len(pieces) < len(names):
            pieces[names[len(pieces)]] = cells
            free -= cells
    return pieces


def search_by_cells(room, pieces, named, is_goal, ends):
    """Return the layer sizes, and the depth of the first goal. A state is a set of (name or "", cells)."""
    layer = {frozenset((name if name in named else "", cells) for name, cells in pieces.items())}
    seen, sizes, depth = set(layer), [], None
    while layer:
        if depth is None and any(map(is_goal, layer)):
            depth = len(sizes)
        sizes.append(len(layer))
        layer = {
            state - {(name, cells)} | {(name, end)}
            for state in layer
            for name, cells in state
            for end in ends(cells, room.difference(*(other for _, other in state)) | cells)
        } - seen
        seen |= layer
    return sizes, depth


def ends_in(metric, steps=lambda cells: STEPS):
    def ends(cells, room):
        found = [(cells, None)]
        for at, came in found:
            for step in steps(cells):
                allowed = came is None or metric == "moves" or (metric == "slides" and step == came)
                if allowed and (end := shifted(at, *step)) <= room and end not in dict(found):
                    found.append((end, step))
        return [end for end, _ in found[1:]]

    return ends


def layer_sizes(distances):
    return [size for _, size in sorted(Counter(distances.values()).items())]
