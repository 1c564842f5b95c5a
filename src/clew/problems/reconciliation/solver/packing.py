"""Give payments invoices that do not overlap, leaving at most so many unmatched: a set packing, by backtracking.

The payment with the fewest candidates for its failures goes next (dom/wdeg), and the search restarts ever more rarely.
It remembers the states that failed. Once a child has failed, a node checks two bounds before it tries another.
"""

from collections.abc import Generator, Iterator
from heapq import heappop, heappush
from typing import NamedTuple, TypeVar

from clew.kernels.bitsets import members
from clew.problems.reconciliation.solver.books import Books, Candidate
from clew.problems.reconciliation.solver.payments import MOST_LISTED, Domain, Payment

T = TypeVar("T")
# Work that yields counts of nodes, and ends with a value.
Work = Generator[int, None, T]
# The invoices that each payment takes. An unmatched payment takes none.
Assignment = dict[Payment, int]

# Members that change hands: a member, its new owner, and the rest of the chain.
_Chain = tuple[int, int, "_Chain"] | None

FIRST_RESTART = 30
MOST_REMEMBERED = 100_000


class Node(NamedTuple):
    """Some payments are decided.

    Attributes:
        open: The others, earliest first, each with the listed candidates that it has left.
        free: The invoices that are not taken.
        spare: How many more payments may stay unmatched.
        last: The decision that led here.
    """

    open: dict[Payment, int]
    free: int
    spare: int
    last: tuple[Payment, int] | None = None


class Packing:
    """One search. `domains` has the earliest payment first. Each tries first what it took in the `hint`."""

    def __init__(self, books: Books, domains: dict[Payment, Domain], hint: Assignment) -> None:
        self._books, self._domains, self._hint = books, domains, hint
        self._bits = {payment: 1 << place for place, payment in enumerate(domains)}
        self._weights = dict.fromkeys(domains, 1)
        self._failed: dict[tuple[int, int], int] = {}

    def solve(self, fixed: Assignment, unmatched: int) -> Work[Assignment | None]:
        """Complete `fixed`, leaving at most so many `unmatched` in all, or prove that this is impossible."""
        taken, spare = sum(fixed.values()), unmatched - sum(not own for own in fixed.values())
        listed = {payment: domain.listed for payment, domain in self._domains.items()}
        root = Node(self._narrowed(listed, self._books.candidate(taken), ~taken), ~taken, spare)
        patience = FIRST_RESTART
        while True:
            path, failures = [(root, self._children(root))], 0
            while path and failures < patience:
                if not path[-1][0].open:
                    return fixed | dict(node.last for node, _ in path if node.last)
                event = next(path[-1][1], None)
                if event is None:
                    path.pop()
                    failures += 1
                elif isinstance(event, int):
                    yield event
                else:
                    path.append((event, self._children(event)))
                    yield 1
            if not path:
                return None
            patience += patience // 2

    def _children(self, node: Node) -> Iterator[Node | int]:
        """Yield a node's children and counts of nodes. Whoever asks for more has found the last child to fail."""
        state = sum(map(self._bits.__getitem__, node.open)), node.free
        if self._failed.get(state, -1) >= node.spare:
            return
        payment = min(node.open, key=lambda each: self._freedom(each, node.open[each]))
        others = {each: listed for each, listed in node.open.items() if each is not payment}
        is_bounded = False
        for candidate in self._candidates(payment, node):
            if isinstance(candidate, int):
                yield candidate
            elif candidate or node.spare:
                taken = self._books.newest(candidate, node.free & payment.due)
                free = node.free & ~taken
                yield Node(self._narrowed(others, candidate, free), free, node.spare - (not taken), (payment, taken))
                if not is_bounded and self._is_hopeless(node):
                    break
                is_bounded = True
        self._weights[payment] += 1
        if len(self._failed) >= MOST_REMEMBERED:
            self._failed.clear()
        self._failed[state] = node.spare

    def _freedom(self, payment: Payment, listed: int) -> tuple[float, int]:
        candidates = listed.bit_count() + MOST_LISTED * bool(self._domains[payment].sizes)
        return candidates / self._weights[payment], abs(payment.amount)

    def _candidates(self, payment: Payment, node: Node) -> Iterator[Candidate | int]:
        domain = self._domains[payment]
        hint = self._books.candidate(self._hint[payment]) if payment in self._hint else None
        if hint is not None and payment.allows(domain, hint) and self._books.has(hint, node.free & payment.due):
            yield hint
        yield from (payment.listed[at] for at in members(node.open[payment]) if payment.listed[at] != hint)
        yield from (event for event in payment.search_unlisted(domain, node.free) if event != hint)
        if domain.optional and hint != ():
            yield ()

    def _narrowed(self, listed: dict[Payment, int], gone: Candidate, free: int) -> dict[Payment, int]:
        kinds = set(gone)
        return {payment: payment.narrowed(left, kinds, free) for payment, left in listed.items()}

    def _is_hopeless(self, node: Node) -> bool:
        """Say whether too many payments must go unmatched, or any of those that may not."""
        required = {payment: listed for payment, listed in node.open.items() if not self._domains[payment].optional}
        return any(
            max(self._short_of_money(part), self._short_of_invoices(part)) > part.spare
            for part in (node, Node(required, node.free, 0))
        )

    def _short_of_money(self, node: Node) -> int:
        """Count the payments that must go unmatched if money were all that mattered, by Moore and Hodgson's rule."""
        kept: list[int] = []
        counted = balance = 0
        for payment in node.open:
            fallen_due = self._books.candidate(payment.due & node.free & ~counted)
            counted |= payment.due
            least = max(0, payment.amount - payment.tolerance)
            balance += sum(max(0, self._books.amounts[kind]) for kind in fallen_due) - least
            heappush(kept, -least)
            if balance < 0:
                balance -= heappop(kept)
        return len(node.open) - len(kept)

    def _short_of_invoices(self, node: Node) -> int:
        """Count those that must go unmatched if a candidate were only its first invoice: a bipartite matching."""
        wishes = []
        for payment, listed in node.open.items():
            if not self._domains[payment].sizes:
                leads = sum(self._books.invoices[kind] for kind, led in payment.leads.items() if led & listed)
                wishes.append(leads & node.free & payment.due)
        return len(wishes) - _most_matched(wishes)


def _most_matched(wishes: list[int]) -> int:
    """Count the sets that can each be given a member of their own, by augmenting paths."""
    owners: dict[int, int] = {}
    given = 0
    for newcomer in range(len(wishes)):
        # Each entry is a set, and the chain that would leave it without its member.
        queue: list[tuple[int, _Chain]] = [(newcomer, None)]
        seen = 0
        for wisher, chain in queue:
            if spare := wishes[wisher] & ~given:
                chain = next(members(spare)), wisher, chain
                given |= 1 << chain[0]
                while chain:
                    member, owners[member], chain = chain
                break
            queue += [(owners[member], (member, wisher, chain)) for member in members(wishes[wisher] & ~seen)]
            seen |= wishes[wisher]
    return len(owners)
