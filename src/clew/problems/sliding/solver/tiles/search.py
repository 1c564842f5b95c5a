"""IDA*, which takes larger tables the longer it lasts.

The answer is the first optimal path in the order of `Puzzle.near`, so no table, cache or core can change it. When
tables change is a matter of nodes alone, so neither can they change the count of nodes.
"""

from collections.abc import Sequence

from clew.problems.sliding.solver.tiles import kernel
from clew.problems.sliding.solver.tiles.kernel import MOST_NODES, NODES, PAUSED, SOLVED
from clew.problems.sliding.solver.tiles.patterns import View, plain_views, views_within
from clew.problems.sliding.solver.tiles.puzzle import Puzzle
from clew.problems.sliding.solver.tiles.sharing import SharedIteration
from clew.problems.sliding.solver.tiles.tables import bytes_needed, tables_for
from clew.problems.sliding.solver.tiles.walks import Heuristic, path_of, place_of
from clew.search.goals import Found
from clew.search.protocol import UNLIMITED, Control, Snapshot, Steps, Working

# After so many nodes, tables of so many entries. A puzzle that is not regular gets as many bytes of memo.
STAGES = ((100_000, 4_000_000), (20_000_000, 64_000_000))
# On a regular board of so few cells, the largest tables end any search in a moment, so they come sooner.
FEW_CELLS, EAGER_STAGES = 16, ((100_000, 4_000_000), (400_000, 64_000_000))
FIRST_MEMO_BYTES = 1_000_000
NODES_BEFORE_SHARING = 3_000_000


class TileSearch:
    """The search of a puzzle that has a solution."""

    def __init__(self, puzzle: Puzzle, control: Control) -> None:
        self.puzzle, self.control, self.tally = puzzle, control, control.tally
        self.stages = list(EAGER_STAGES if puzzle.is_regular and puzzle.size <= FEW_CELLS else STAGES)
        # No solution is shorter than `limit`, and none so long comes before `place`.
        self.limit = 0
        self.place: Sequence[int] = (0,)

    def steps(self) -> Steps:
        puzzle, control, tally = self.puzzle, self.control, self.tally
        if control.saved:
            self.limit, self.place = control.saved.state
        control.snapshot = lambda: Snapshot((self.limit, self.place))
        tally.nodes = tally.promising = tally.nodes or min(1, control.nodes_left)
        if puzzle.gap in puzzle.rests and all(home == start for home, start in puzzle.starts.items()):
            tally.found = Found((), 0)
            return
        self._raise_limit(1)
        control.require(needed := bytes_needed(puzzle, views := plain_views(puzzle)))
        room = (control.request.memory_limit or UNLIMITED) - needed
        yield from self._take(views, min(FIRST_MEMO_BYTES, room // 4), room)
        while not (solved := (yield from self._iterate_shared() if self._may_share() else self._iterate())):
            pass
        path = path_of(solved)
        tally.found = Found(puzzle.slides(path), len(path))
        # A search that is resumed from here makes the last move again.
        self.place = (*self.place[:-2], self.place[-2] - 1)

    def _may_share(self) -> bool:
        """Walks that share a transposition table, or a limit on nodes, would depend on each other's pace."""
        request = self.control.request
        is_long = self.tally.nodes >= NODES_BEFORE_SHARING and not self.stages and kernel.advance.compiled is not None
        return is_long and request.workers > 1 and self.puzzle.is_regular and request.node_limit is None

    def _raise_limit(self, moves: int) -> None:
        if (limit := self.puzzle.round_up(moves)) > self.limit:
            self.limit, self.place = limit, (0,)
        self.tally.bound = self.limit

    def _take(self, views: list[View], memo_bytes: int, room: int) -> Working[None]:
        tables = yield from tables_for(self.puzzle, views, self.control, room)
        self.heuristic = Heuristic(self.puzzle, views, tables, 0 if self.puzzle.is_regular else memo_bytes)
        self._raise_limit(self.heuristic.bound)

    def _take_larger_tables(self, entries: int) -> Working[None]:
        """Take what the memory limit has room for, beside the tables in use."""
        rules = self.heuristic.rules
        room = self.control.memory_limit - len(rules.entries) - 4 * len(rules.memo)
        while entries > len(rules.entries):
            views, memo_bytes = views_within(self.puzzle, entries), 0 if self.puzzle.is_regular else entries
            if bytes_needed(self.puzzle, views) + memo_bytes <= room:
                yield from self._take(views, memo_bytes, room)
                return
            entries //= 2

    def _iterate(self) -> Working[kernel.Walk | None]:
        """Go on with an iteration until it ends or the method changes. Return the walk, if it found a solution."""
        walk, outcome = self.heuristic.walk(self.limit, self.place), PAUSED
        while outcome == PAUSED:
            yield ()
            until_stage = self.stages[0][0] - self.tally.nodes if self.stages else UNLIMITED
            if until_stage <= 0:
                yield from self._take_larger_tables(self.stages.pop(0)[1])
                return None
            if self._may_share():
                return None
            walk.cursor[NODES], walk.cursor[MOST_NODES] = 0, min(until_stage, self.control.nodes_left)
            outcome = kernel.advance(self.heuristic.rules, walk)
            self._note(walk, walk.cursor[NODES])
        if outcome == SOLVED:
            return walk
        self._raise_limit(self.limit + 1)
        return None

    def _iterate_shared(self) -> Working[kernel.Walk | None]:
        """As `_iterate`, on every core."""
        iteration = SharedIteration(self.heuristic, self.limit, self.place)
        while not iteration.is_over:
            self.control.each(iteration.work, range(self.control.request.workers))
            for task in iteration.settled():
                self._note(task.walk, task.nodes)
                if task.outcome == SOLVED:
                    return task.walk
            yield ()
        self._raise_limit(self.limit + 1)
        return None

    def _note(self, walk: kernel.Walk, nodes: int) -> None:
        self.tally.nodes = self.tally.promising = self.tally.nodes + nodes
        self.place = place_of(walk)
