"""Greatest revenue in a combinatorial auction, accepting or refusing each bid in turn."""
import random
from dataclasses import dataclass, field, replace

import clew

LOTS = 40
BIDS = 150


@dataclass(frozen=True)
class Bid:
    bidder: str
    lots: frozenset
    price: float

    @property
    def per_lot(self):
        return self.price / len(self.lots)


@dataclass(frozen=True)
class Allocation:
    pending: tuple
    revenue: float = 0.0

    def accept(self):
        bid, *others = self.pending
        return Allocation(tuple(b for b in others if not b.lots & bid.lots), self.revenue + bid.price)

    def refuse(self):
        return replace(self, pending=self.pending[1:])

    def ceiling(self):
        top = {}
        for bid in self.pending:  # sorted, so the first offer for a lot is its best
            for lot in bid.lots:
                top.setdefault(lot, bid.per_lot)
        return self.revenue + sum(top.values())


def collect_bids():
    rng = random.Random(2024)
    bids = []
    for i in range(BIDS):
        size = rng.choice([2, 4, 4])
        quarters = rng.randint(30 * size, 50 * size)
        bids.append(Bid(f"bidder-{i}", frozenset(rng.sample(range(LOTS), size)), quarters / 4))
    return sorted(bids, key=lambda bid: bid.per_lot, reverse=True)


@dataclass
class Auction(clew.Problem):
    bids: list = field(default_factory=collect_bids)

    def root(self):
        return Allocation(tuple(self.bids))

    def children(self, allocation):
        return [("accept", allocation.accept()), ("refuse", allocation.refuse())]

    def is_solution(self, allocation):
        return not allocation.pending

    def value(self, allocation):
        return allocation.revenue

    def bound(self, allocation):
        return allocation.ceiling()


VERB = "best"


def problem():
    return Auction()


def plain():
    best = 0.0
    stack = [Allocation(tuple(collect_bids()))]
    while stack:
        allocation = stack.pop()
        if allocation.ceiling() <= best:
            continue
        if allocation.pending:
            stack += [allocation.refuse(), allocation.accept()]
        else:
            best = allocation.revenue
    return best


ANSWER = 429.25
