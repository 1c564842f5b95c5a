"""Guess the nodes in a counting task from random probes, after Knuth."""

from functools import reduce
from operator import or_
from random import Random

from clew.kernels.bitsets import trailing_zeros
from clew.problems.queens.solver.opening import Opening
from clew.problems.queens.solver.sectors import Masks, Part, Sector, Shares, divide, share_at
from clew.problems.queens.solver.walk import Domains, narrow

PROBES = 8


def guess_part(part: Part, random: Random) -> float:
    weight = 1
    while isinstance(part, Sector):
        if not (parts := divide(part)):
            return 0
        weight, part = weight * len(parts), random.choice(parts)
    nodes = sum(_guess_share(part, random) for _ in range(PROBES))
    return weight * (part.stop - part.start) * nodes / PROBES


def guess_walk(opening: Opening, start: Domains, random: Random) -> float:
    size = len(start)
    rows, domains = ([*each, *[0] * size * size] for each in zip(*start, strict=True))
    pick, weight, nodes = min(range(size), key=lambda at: domains[at].bit_count()), 1, 0
    for depth in range(size):
        weight *= domains[pick].bit_count()
        nodes += weight
        if weight == 0 or depth == size - 1:
            break
        spared = opening.spared(rows[pick], _random_column(domains[pick], random))
        if (pick := narrow(rows, domains, size, depth, pick, spared, False)) < 0:
            break
    return nodes


def _guess_share(shares: Shares, random: Random) -> float:
    depth, masks, columns = shares.depth, shares.masks, shares.columns()
    share = share_at(random.randrange(shares.start, shares.stop), depth)
    if shares.flips:
        mirrored = int(f"{share:0{2 * depth}b}"[::-1], 2)
        if share > min(mirrored, mirrored ^ (4**depth - 1)):
            return 1
    open_columns = [1 << col for col in range(len(masks)) if columns >> col & 1]
    above = sum(bit for place, bit in enumerate(open_columns) if share >> place & 1)
    halves = ((masks[:depth], above), (masks[: -depth - 1 : -1], columns ^ above))
    if any(own & ~reduce(or_, allowed) or not all(mask & own for mask in allowed) for allowed, own in halves):
        return 1
    return 1 + sum(_guess_half(allowed, own, random) for allowed, own in halves)


def _guess_half(allowed: Masks, columns: int, random: Random) -> int:
    """A partial half is a node if it leaves a square in the next row."""
    weight, nodes, left, right = 1, 0, 0, 0
    for mask in allowed:
        if not (free := mask & columns & ~(left | right)):
            break
        nodes += weight
        weight *= free.bit_count()
        queen = 1 << _random_column(free, random)
        columns, left, right = columns ^ queen, (left | queen) << 1, (right | queen) >> 1
    return nodes


def _random_column(mask: int, random: Random) -> int:
    for _ in range(random.randrange(mask.bit_count())):
        mask &= mask - 1
    return trailing_zeros(mask)
