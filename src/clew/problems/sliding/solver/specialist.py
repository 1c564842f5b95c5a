"""`shortest` and `layers` for boards whose positions fit a machine word, as Klotski's and Rush Hour's do.

Puzzles of tiles with one gap may go to `tiles` instead.
"""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import factorial, prod

from clew.kernels.bitsets import members
from clew.kernels.plain import Integers
from clew.problems.sliding.model import SlidingBlocks
from clew.problems.sliding.pieces import Pieces, Position
from clew.problems.sliding.places import NOWHERE
from clew.problems.sliding.solver import kernel
from clew.problems.sliding.solver.kernel import (
    BLOCK,
    COUNT,
    DEPTH,
    FOLLOWING,
    PREVIOUS,
    WORD_BITS,
    Queue,
    Settings,
    Store,
)
from clew.result import Status
from clew.search.builtin import stepwise
from clew.search.goals import LAYERS, SHORTEST, Found
from clew.search.protocol import UNLIMITED, Control, Search, Steps, Stop
from clew.search.request import Request

# Every position is kept. With more than this, the plain engines do better: they forget, spill and use every core.
MOST_POSITIONS = 20_000_000
LEAST_CAPACITY = 1 << 14
STORE_TYPES = "qqqihii"
BYTES_PER_POSITION = 38

_rules_of = lru_cache(maxsize=64)(kernel.rules_of)


def _suits(problem: Pieces, request: Request) -> bool:
    places = problem._places
    if max(len(places.covers), places.height * places.width) > WORD_BITS:
        return False
    return request.engine != "auto" or not (request.spill or request.checkpoint or _may_be_vast(problem))


def _may_be_vast(problem: Pieces) -> bool:
    """A position is fixed by the order in which a reader meets its pieces and gaps, so count those orders."""
    places = problem._places
    if all(kind.lane for kind in places.kinds):  # Cars in lanes are far more confined than this count knows.
        return False
    groups = [*Counter(places.kind_of[place] for place in problem._names).values(), problem._gaps]
    return factorial(sum(groups)) > MOST_POSITIONS * prod(map(factorial, groups))


def _steps(problem: Pieces, control: Control) -> Steps:
    search = _Search(problem, control)
    outcome = search.begin()
    while outcome == kernel.PAUSED:
        yield from search.make_room()
        # Right at the node limit, the runner would stop a search that may need no further node.
        if (outcome := search.advance()) == kernel.PAUSED and control.nodes_left:
            yield ()
    search.conclude(outcome)


class _Search:
    def __init__(self, problem: Pieces, control: Control) -> None:
        self.problem, self.control, request = problem, control, control.request
        self.seeks = request.goal.seeks
        self.mirror = tuple(problem._mirror) if self.seeks or request.unique else ()
        self.rules = _rules_of(problem._places, self.mirror)
        attainable = self.seeks and NOWHERE not in problem._targets
        self.goal = sum(1 << place for place in problem._targets) if attainable else -1
        self.most_depth = UNLIMITED if request.max_depth is None else request.max_depth
        self.most_nodes = control.nodes_left
        self.cursor = array("q", [0, 1, 0, 0, 1, 0])
        # Where each whole layer ends.
        self.ends = [0]
        # A piece can reach no more places than there are gaps.
        self.most_children = 1 + BLOCK * len(problem._names) * problem._gaps
        control.require(LEAST_CAPACITY * BYTES_PER_POSITION)
        self.queue = Queue(*(array(code, [0]) * self.most_children for code in "ibqq"))
        self.store = store = Store(*(array(code, [0]) * LEAST_CAPACITY for code in STORE_TYPES))
        store.parents[0] = -1
        for place in problem._names:
            store.positions[0] |= 1 << place
            store.images[0] |= self.rules.images[place]
            store.taken[0] |= self.rules.covers[place]

    def begin(self) -> int:
        self._record()
        if self.store.positions[0] & self.goal == self.goal:
            return kernel.SOLVED
        return kernel.TOO_DEEP if self.most_depth == 0 else kernel.PAUSED

    def make_room(self) -> Steps:
        """Double the store until the children of one more block are sure to fit."""
        count = self.cursor[COUNT]
        while count + self.most_children > len(self.store.positions):
            self.control.require(2 * len(self.store.positions) * BYTES_PER_POSITION)
            for column in self.store[:-1]:
                column *= 2
                yield ()
        linked = self.cursor[PREVIOUS]
        if 4 * (count - linked) > len(self.store.heads) < len(self.store.links):
            self.store = self.store._replace(heads=array("i", [0]) * len(self.store.links))
            while (linked := kernel.relink(self.store, linked, count)) < count:
                yield ()

    def advance(self) -> int:
        most_count = min(self.most_nodes, len(self.store.positions) - self.most_children)
        settings = Settings(self.goal, self.problem._turns, self.problem._runs, self.most_depth, most_count)
        outcome = kernel.expand(self.rules, self.store, self.queue, self.cursor, settings)
        self._record()
        return outcome

    def conclude(self, outcome: int) -> None:
        tally, count = self.control.tally, self.cursor[COUNT]
        tally.exhausted = outcome == kernel.EXHAUSTED
        if outcome == kernel.SOLVED:
            moves, index = [], count - 1
            while index:
                moves.append(divmod(self.store.moves[index], 64))
                index = self.store.parents[index]
            tally.found = Found(self.problem._slides(reversed(moves)), len(moves))
        elif self.seeks and count == 1:
            tally.reason = "the start is no solution, and no move leads anywhere else"
        elif self.seeks:
            tally.reason = (
                f"no solution lies among all {count:,} reachable states{', up to symmetry' * bool(self.mirror)}"
            )

    def _record(self) -> None:
        tally, cursor, ends = self.control.tally, self.cursor, self.ends
        tally.nodes = tally.promising = min(cursor[COUNT], self.most_nodes)
        if self.seeks:
            tally.bound = cursor[DEPTH] + 1 if cursor[COUNT] > 1 else 0
        elif ends[-1] < cursor[FOLLOWING] <= self.most_nodes:
            while ends[-1] < cursor[FOLLOWING]:  # A layer ends where the parents leave the layer before it.
                ends.append(bisect_left(self.store.parents, ends[-1], ends[-1], cursor[FOLLOWING]))
                tally.layers.append(ends[-1] - ends[-2])
            tally.count = ends[-1]
            last = slice(ends[-2], ends[-1])
            tally.last = _Layer(self.store.positions[last], self.store.images[last])
        if cursor[COUNT] > self.most_nodes:
            raise Stop(Status.NODE_LIMIT)


@dataclass(frozen=True)
class _Layer:
    """Positions as the model writes them, in order. Of two mirror images, that is the lesser."""

    positions: Integers
    images: Integers

    def __iter__(self) -> Iterator[Position]:
        pairs = zip(self.positions, self.images, strict=True)
        return iter(sorted(min(tuple(members(position)), tuple(members(image))) for position, image in pairs))

    def __len__(self) -> int:
        return len(self.positions)


_breadth_first = stepwise(_steps, when=_suits)


def _shortest(problem: Pieces, request: Request) -> Search | None:
    breadth_first = _breadth_first(problem, request)
    is_unit = all(kind.shape == 1 for kind in problem._places.kinds)
    if not (is_unit and problem._gaps == 1 and isinstance(problem, SlidingBlocks)):
        return breadth_first
    from clew.problems.sliding.solver.tiles.choice import tile_search

    return tile_search(problem, is_required=request.engine != "auto" and not breadth_first) or breadth_first


SPECIALISTS = {SHORTEST: _shortest, LAYERS: _breadth_first}
