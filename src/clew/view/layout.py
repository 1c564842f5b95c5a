"""Where the nodes of a tree go: each parent centred over its children, and subtrees as close as their outlines allow.

Distances are in node widths. Nodes are numbered so that a parent precedes its children.
"""

from collections.abc import Sequence
from dataclasses import dataclass

# Cousins stand further apart than siblings, so that families read as groups.
COUSIN_GAP = 1.3


@dataclass(slots=True)
class _Outline:
    """The leftmost and rightmost node of each level, deepest level first. Add `offset` to each."""

    left: list[float]
    right: list[float]
    offset: float = 0.0


def tidy(parents: Sequence[int]) -> list[float]:
    """Return each node's distance from the left edge.

    >>> tidy([-1, 0, 0, 0])
    [1.0, 0.0, 1.0, 2.0]
    """
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)
    x = [0.0] * len(parents)  # First from the parent, then from the root.
    outlines: dict[int, _Outline] = {}
    for node in reversed(range(len(parents))):
        outline = outlines.pop(children[node][0]) if children[node] else _Outline([], [])
        for child in children[node][1:]:
            x[child] = _clearance(outline, outlines[child])
            outlines[child].offset += x[child]
            outline = _joined(outline, outlines.pop(child))
        middle = x[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            x[child] -= middle
        outline.offset -= middle
        outline.left.append(-outline.offset)
        outline.right.append(-outline.offset)
        outlines[node] = outline
    for node in range(1, len(parents)):
        x[node] += x[parents[node]]
    least = min(x, default=0.0)
    return [each - least for each in x]


def _clearance(first: _Outline, second: _Outline) -> float:
    levels = enumerate(zip(reversed(first.right), reversed(second.left), strict=False))
    return first.offset - second.offset + max(a - b + (COUSIN_GAP if level else 1) for level, (a, b) in levels)


def _joined(first: _Outline, second: _Outline) -> _Outline:
    """Write the shallower outline into the deeper, which keeps the whole layout linear in time."""
    if len(first.left) >= len(second.left):
        first.right[-len(second.right) :] = [each + second.offset - first.offset for each in second.right]
        return first
    second.left[-len(first.left) :] = [each + first.offset - second.offset for each in first.left]
    return second
