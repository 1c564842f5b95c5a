"""Hold `dominance` to its promise for `shortest`, on a sample of the graph.

A state is shown to do better than another if the sample has a path through it to a solution, for less than any path
through the other could cost. Beyond the sample, a solution might lie anywhere.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from clew.search.graph.cheapest import exceeds
from clew.search.graph.values import show
from clew.search.tree.merging.memo import is_covered

# A state is compared with so many of those that have its key.
MOST_RIVALS = 200

Links = Mapping[Hashable, list[tuple[Hashable, Any]]]


class Standing(NamedTuple):
    """A state, its score and its cost; and what the rest of the way costs at least and at most."""

    key: Hashable
    state: Any
    score: tuple[Any, ...]
    spent: Any
    least: Any
    most: Any


def distances(sources: Iterable[Hashable], links: Links) -> dict[Hashable, Any]:
    """Return the least cost from any source to each key that can be reached, the cheapest first."""
    order, found = count(), {}
    queue = [(0, next(order), key) for key in sources]
    while queue:
        cost, _, key = heappop(queue)
        if key not in found:
            found[key] = cost
            for other, step in links.get(key, ()):
                heappush(queue, (cost + step, next(order), other))
    return found


def reversed_links(links: Links) -> Links:
    turned = defaultdict(list)
    for key, others in links.items():
        for other, step in others:
            turned[other].append((key, step))
    return turned


def refutations(lower: Standing, group: list[Standing]) -> Iterator[str]:
    """Show each state of the group that is said to do as well as `lower`, and does not."""
    total = lower.spent + lower.most
    for higher in group[:MOST_RIVALS]:
        is_worse = higher.least == math.inf or exceeds(higher.spent + higher.least, total)
        if is_worse and higher.spent <= lower.spent and is_covered(lower.score, higher.score):
            other = "no solution" if higher.least == math.inf else f"none below {show(higher.spent + higher.least)}"
            yield (
                f"ranks {show(lower.state)} no higher than {show(higher.state)}, which costs no more to reach, "
                f"but the first leads to a solution of cost {show(total)} and the second to {other}"
            )
