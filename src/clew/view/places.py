"""Where to draw the vertices of a small graph, so that distances on the page follow distances in the graph."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

STARTS, ROUNDS = 12, 80
# Shared among the vertices, since a large drawing is dear to judge and will be crowded anyway.
NUDGES = 2400


def places(size: int, edges: Sequence[tuple[int, int]]) -> list[list[float]]:
    """Return `[x, y]` for each vertex: the clearest of several drawings, and always the same one."""
    pairs = np.array(sorted({(min(edge), max(edge)) for edge in edges if edge[0] != edge[1]}), dtype=int).reshape(-1, 2)
    angles = 2 * np.pi * np.arange(size) / max(size, 1)
    drawings = [np.column_stack([np.sin(angles), -np.cos(angles)])]
    if size > 3 and len(pairs) <= 4 * size:
        wanted, random = _distances(size, pairs), np.random.default_rng(0)
        drawings += [_level(_relax(random.normal(size=(size, 2)), wanted)) for _ in range(STARTS)]
        drawings = [_nudged(min(drawings, key=lambda points: _clutter(points, pairs)), pairs, random)]
    return [[round(float(x), 3), round(float(y), 3)] for x, y in drawings[0]]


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


def _nudged(points: Points, pairs: NDArray[np.int64], random: np.random.Generator) -> Points:
    """Move vertices off the edges that run through them, where that makes the drawing clearer."""
    for _ in range(NUDGES // len(points)):
        if not len(crossed := np.flatnonzero(_grazes(points, pairs))):
            break
        moved = points.copy()
        moved[random.choice(crossed)] += random.normal(size=2) * 2 * _radius(points)
        points = min(points, moved, key=lambda each: _clutter(each, pairs))
    return points


def _clutter(points: Points, pairs: NDArray[np.int64]) -> float:
    """Count the crossings, and add penalties for an edge through a vertex and for vertices that crowd together."""
    sides = _sides(points, pairs)
    straddles = sides[:, pairs[:, 0]] * sides[:, pairs[:, 1]] < -1e-9
    nearest = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)].min()
    crowding = np.ptp(points, axis=0).max() / max(nearest, 1e-9) / 4
    return float((straddles & straddles.T).sum() / 2 + 20 * _grazes(points, pairs).sum() + crowding)


def _sides(points: Points, pairs: NDArray[np.int64]) -> Points:
    """Return how far each vertex lies to one side of each edge's line."""
    along, towards = points[pairs[:, 1]] - points[pairs[:, 0]], points - points[pairs[:, 0], None]
    areas = along[:, None, 0] * towards[..., 1] - along[:, None, 1] * towards[..., 0]
    sides: Points = areas / np.maximum(np.linalg.norm(along, axis=1), 1e-9)[:, None]
    return sides


def _grazes(points: Points, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
    """Count for each vertex the edges of others that run through it."""
    between = ((points - points[pairs[:, 0], None]) * (points - points[pairs[:, 1], None])).sum(axis=2) < -1e-9
    counts: NDArray[np.int64] = (between & (np.abs(_sides(points, pairs)) < _radius(points))).sum(axis=0)
    return counts


def _radius(points: Points) -> float:
    """Return about the radius that the board gives a vertex, with a margin."""
    return float(0.8 * np.ptp(points, axis=0).max() / (min(len(points), 14) * len(points)) ** 0.5)
