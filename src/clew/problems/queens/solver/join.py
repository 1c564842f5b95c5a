"""The counting kernel: for each way to share the columns between two halves, list both and count the pairs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from clew.kernels.kernel import inline, kernel
from clew.kernels.lanes import WIDTH
from clew.problems.queens.solver.halves import SECOND, Words, fill_half
from clew.problems.queens.solver.pairs import BLOCK, KEYS, TABLE, Scratch, count_pairs
from clew.problems.queens.solver.sectors import Shares, share_at

LINE_WORDS = 16


class _Workspace(NamedTuple):
    partial: Words
    spare: Words
    upper: Words
    lower: Words
    scratch: Scratch


# A workspace is large, but only the little of it that gets written takes memory. Reuse saves those page faults.
_spare_workspaces: list[_Workspace] = []


def count_shares(shares: Shares, node_budget: int) -> tuple[int, int, int]:
    """Count boards, unweighted, until the nodes are spent. Return the boards, the nodes and the next share."""
    masks, depth = np.array(shares.masks, np.uint32), shares.depth
    upper, lower, gap = masks[:depth], masks[: -depth - 1 : -1].copy(), len(masks) - 2 * depth
    first, most = share_at(shares.start, depth), shares.stop - shares.start
    with _workspace() as workspace:
        boards, nodes, done = _join(
            upper, lower, gap, shares.columns(), shares.flips, first, most, node_budget, workspace
        )
    return boards, nodes, shares.start + done


@contextmanager
def _workspace() -> Iterator[_Workspace]:
    try:
        workspace = _spare_workspaces.pop()
    except IndexError:
        partial, spare, upper, lower = (_aligned(words * SECOND) for words in (3, 3, 2, 2))
        scratch = Scratch(_aligned(BLOCK + WIDTH), _aligned(TABLE), _aligned(KEYS + 1), partial, spare)
        workspace = _Workspace(partial, spare, upper, lower, scratch)
    yield workspace
    _spare_workspaces.append(workspace)


def _aligned(size: int) -> Words:
    words = np.empty(size + LINE_WORDS, np.uint32)
    return words[-(words.ctypes.data // words.itemsize) % LINE_WORDS :][:size]


@kernel
def _join(
    upper: Words,
    lower: Words,
    gap: int,
    columns: int,
    flips: bool,
    share: int,
    most: int,
    budget: int,
    workspace: _Workspace,
) -> Any:
    boards = nodes = done = 0
    while done < most and nodes < budget:
        weight = _weight_under_flips(share, 2 * len(upper)) if flips else 1
        above = _deposit(share, columns) if weight else 0
        if _may_fill(upper, above) and _may_fill(lower, columns ^ above):
            pairs, spent = _join_one(upper, lower, gap, above, columns ^ above, workspace)
            boards += weight * pairs
            nodes += spent
        nodes += 1
        done += 1
        share = _next_share(share)
    return boards, nodes, done


@inline
def _join_one(upper: Words, lower: Words, gap: int, above: int, below: int, workspace: _Workspace) -> Any:
    halves, probes = workspace.upper, workspace.lower
    size, nodes = fill_half(upper, above, gap, workspace.partial, workspace.spare, halves)
    if size == 0:
        return 0, nodes
    probe_count, lower_nodes = fill_half(lower, below, gap, workspace.partial, workspace.spare, probes)
    if _cost(probe_count, size) < _cost(size, probe_count):
        halves, size, probes, probe_count = probes, probe_count, halves, size
    return count_pairs(halves, size, probes, probe_count, 2 * len(upper) - 1, workspace.scratch), nodes + lower_nodes


@inline
def _cost(size: int, probe_count: int) -> int:
    """Guess the time of pairing, in probes. A block's table takes as long as about 200."""
    return (size + BLOCK - 1) // BLOCK * (probe_count + 200)


@inline
def _may_fill(allowed: Words, columns: int) -> bool:
    reached = 0
    for row in range(len(allowed)):
        if allowed[row] & columns == 0:
            return False
        reached |= allowed[row]
    return columns & ~reached == 0


@inline
def _deposit(share: int, columns: int) -> int:
    """Return those of `columns` whose place among them is in `share`."""
    chosen = 0
    while share:
        chosen |= columns & -columns & -(share & 1)
        columns &= columns - 1
        share >>= 1
    return chosen


@inline
def _weight_under_flips(share: int, width: int) -> int:
    """Return how many shares the flips of the board make of this one, or 0 if one of them is less."""
    everything, mirrored = (1 << width) - 1, 0
    for place in range(width):
        mirrored |= (share >> place & 1) << (width - 1 - place)
    least_other = min(mirrored, mirrored ^ everything)
    if share > min(least_other, share ^ everything):
        return 0
    return 2 if share == least_other else 4


@inline
def _next_share(share: int) -> int:
    """Return the next greater number with as many bits set."""
    lowest = share & -share
    carried = share + lowest
    return carried | ((share ^ carried) >> 2) // lowest
