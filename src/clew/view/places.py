"""Where to draw the vertices of a small graph, so that distances on the page follow distances in the graph."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

STARTS, ROUNDS = 12, 80
# The board draws a vertex of n with a radius of about this share of its width, over n.
RADIUS = 0.7


def places(size: int, edges: Sequence[tuple[int, int]]) -> list[list[float]]:
    """Return `[x, y]` for each vertex: the clearest of several drawings, and always the same one."""
    pairs = np.array(sorted({(min(edge), max(edge)) for edge in edges if edge[0] != edge[1]}), dtype=int).reshape(-1, 2)
    angles = 2 * np.pi * np.arange(size) / max(size, 1)
    drawings = [np.column_stack([np.sin(angles), -np.cos(angles)])]
    if size > 3 and len(pairs) <= 4 * size:
        wanted, random = _distances(size, pairs), np.random.default_rng(0)
        drawings += [_level(_relax(random.normal(size=(size, 2)), wanted)) for _ in range(STARTS)]
    clearest = min(drawings, key=lambda points: _clutter(points, pairs)) if drawings[1:] else drawings[0]
    return [[round(float(x), 3), round(float(y), 3)] for x, y in clearest]


def _distances(size: int, pairs: NDArray[np.int64]) -> Points:
    far = np.where(np.eye(size), 0, np.inf)
    far[pairs[:, 0], pairs[:, 1]] = far[pairs[:, 1], pairs[:, 0]] = 1
    for via in range(size):
        far = np.minimum(far, far[:, via, None] + far[via])
    return np.where(np.isinf(far), far[np.isfinite(far)].max() + 1, far)


def _relax(points: Points, wanted: Points) -> Points:
    """Move each vertex half way to where the others would have it, heeding the near ones most."""
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    for _ in range(ROUNDS):
        apart = points[:, None] - points
        stretch = wanted / np.maximum(np.linalg.norm(apart, axis=2), 1e-9)
        goals = (weights[..., None] * (points + apart * stretch[..., None])).sum(axis=1) / weights.sum(axis=1)[:, None]
        points = (points + goals) / 2
    return points


def _level(points: Points) -> Points:
    """Turn a drawing so that it is wider than it is tall."""
    centred = points - points.mean(axis=0)
    turned: Points = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    return turned


def _clutter(points: Points, pairs: NDArray[np.int64]) -> float:
    """Count the crossings, and add penalties for an edge through a vertex and for vertices that crowd together."""
    starts, along = points[pairs[:, 0]], points[pairs[:, 1]] - points[pairs[:, 0]]

    def side(ends: Points) -> Points:
        towards = ends - starts[:, None]
        return along[:, None, 0] * towards[..., 1] - along[:, None, 1] * towards[..., 0]

    straddles = side(starts) * side(starts + along) < -1e-9
    extent, nearest = np.ptp(points, axis=0).max(), min(float(np.hypot(*(a - b))) for a, b in combinations(points, 2))
    lengths = np.maximum(np.linalg.norm(along, axis=1), 1e-9)[:, None]
    shares = ((points - starts[:, None]) * along[:, None]).sum(axis=2) / lengths**2
    radius = RADIUS * extent / min(len(points), 14) ** 0.5 / len(points) ** 0.5
    grazes = (np.abs(side(points)) / lengths < radius) & (np.abs(shares - 0.5) < 0.499)
    return float((straddles & straddles.T).sum() / 2 + 20 * grazes.sum() + extent / max(nearest, 1e-9) / 4)
