"""The interpreter's table of finished subtrees."""

import math
import sys
from collections.abc import Hashable
from itertools import islice
from operator import le
from statistics import median_high
from typing import Any, NamedTuple

from clew.compiler.refusal import place_of
from clew.errors import InputError
from clew.problem import Problem
from clew.search.history.reach import Reach
from clew.search.history.snapshot import DataSnapshot
from clew.search.protocol import Budget, Outcome
from clew.search.tree.branch import Path
from clew.search.tree.merging.keys import Keys, NoKey
from clew.search.tree.merging.plan import ASKING, Plan, classes_of_root, unmergeable

NOTHING_OPEN = -2
# Where merging has not paid, it is tried for this long, after ever more slices of the search without it.
TRIAL_SECONDS, FIRST_REST, LONGEST_REST = 0.01, 4, 64
# The size of the entries is judged from a few, after every so many. This is what each takes beside its key.
WEIGHING_STRIDE, WEIGHED, ENTRY_BYTES = 512, 8, 260


class Sums(NamedTuple):
    """What a walk has done so far, or what lies below a node. `nodes` has those of merged subtrees too."""

    visited: int
    nodes: int
    pruned: int
    solutions: int


class Memo:
    """
    Attributes:
        watched: The depth of the deepest node that has been looked up and is not finished, counting the root as -1.
        reached: Where the last task ended, if it did end and that was not the end of the search.
        pays: Whether the last slice passed over more nodes than it visited.
    """

    def __init__(self, problem: Problem[Any, Any], plan: Plan, seconds: float = math.inf) -> None:
        """If a look at the problem's data takes more than these seconds, this raises `TimeoutError`."""
        self._problem, self._plan = problem, plan
        self._data = (
            None if plan.is_claimed else DataSnapshot(problem, ASKING, classes_of_root(problem, seconds), seconds)
        )
        self._keys = self._data and Keys(self._data)
        self._table: dict[Hashable, list[tuple[Any, Sums]]] = {}
        self._open: list[tuple[int, Hashable, Any, Any, Sums]] = []
        self._room, self._stored = plan.bytes(), 0
        self.reached: Path | None = None
        self._base, self._merged = Sums(0, 0, 0, 0), Sums(0, 0, 0, 0)
        self._rest, self._next_rest = 0, FIRST_REST
        self.watched, self.pays, self.is_off = NOTHING_OPEN, False, False

    @property
    def visited(self) -> int:
        """The nodes of the slices that have used it."""
        return self._base.visited

    @property
    def reach(self) -> Reach | None:
        return self._data.reach if self._data else None

    def __reduce__(self) -> Any:
        return Memo, (self._problem, self._plan)

    def begin(self, budget: Budget) -> tuple["Memo | None", Budget]:
        """Return this if a slice of the search is to use it, and the budget for that slice."""
        if self.is_off or self._rest:
            self._rest -= bool(self._rest)
            self.leave()
            return None, budget
        is_trial = not self.pays and not self._plan.is_forced
        return self, budget._replace(seconds=min(budget.seconds, TRIAL_SECONDS)) if is_trial else budget

    def end(self, outcome: Outcome[Any]) -> None:
        """Add what the slice has passed over to its outcome."""
        merged, self._base = self._merged, self._sums(outcome.nodes, outcome.nodes - outcome.promising, outcome.count)
        self._merged, self.pays = Sums(0, 0, 0, 0), merged.nodes > outcome.nodes
        self._plan.add_merged(outcome, *merged[1:])
        if not self.pays and not self._plan.is_forced:
            self._rest, self._next_rest = self._next_rest, min(2 * self._next_rest, LONGEST_REST)

    def leave(self) -> None:
        """Note that the walk will not see its open nodes finished."""
        self._open, self.watched = [], NOTHING_OPEN

    def start_at(self, path: Path) -> None:
        """Note that a task begins, from a replay."""
        self.leave()
        if self._plan.optimises and (self.reached is None or path < self.reached):
            self._table = {}
        self.reached = None

    def knows(self, state: Any, depth: int, visited: int, pruned: int, count: int) -> bool:
        """Say whether all below a node can be passed over. The numbers are those of this slice."""
        try:
            key, score = self._key(state)
        except (NoKey, RecursionError):
            return False
        for known, below in self._table.get(key, ()):
            if not score or is_covered(score, known):
                merged = self._merged
                self._merged = Sums(0, merged[1] + below[1], merged[2] + below[2], merged[3] + below[3])
                return True
        is_mutable = self._keys and self._keys.has_met_objects
        self._open.append(
            (self.watched, key, score, (state,) if is_mutable else (), self._sums(visited, pruned, count))
        )
        self.watched = depth
        return False

    def finish(self, visited: int, pruned: int, count: int) -> None:
        """Enter the watched node, unless the search below it has left a mark."""
        self.watched, key, score, held, before = self._open.pop()
        try:
            if not self._is_as_before() or any(self._key(state)[0] != key for state in held):
                return
        except (NoKey, RecursionError):
            return
        now = self._sums(visited, pruned, count)
        below = Sums(now[0] - before[0], now[1] - before[1], now[2] - before[2], now[3] - before[3])
        rivals = [each for each in self._table.get(key, ()) if not is_covered(each[0], score)] if score else []
        self._table[key], self._stored = [*rivals, (score, below)], self._stored + 1
        if not self._stored % WEIGHING_STRIDE:
            self._make_room()

    def _sums(self, visited: int, pruned: int, count: int) -> Sums:
        base, merged = self._base, self._merged
        return Sums(
            base[0] + visited, base[1] + visited + merged[1], base[2] + pruned + merged[2], base[3] + count + merged[3]
        )

    def _key(self, state: Any) -> tuple[Hashable, tuple[Any, ...]]:
        if not self._is_as_before():
            raise NoKey
        if not self._keys:
            return checked_claim(self._problem, self._problem.dominance(state))
        if not self._plan.has_score:
            return self._keys(state), ()
        try:
            rest, total = self._plan.scoring(self._problem, state)
        except (TypeError, LookupError):
            raise NoKey from None
        return self._keys(rest), (total,)

    def _is_as_before(self) -> bool:
        """A subtree is a function of its state only while all other data stays as it is."""
        if not self.is_off and self._data and self._data.changed():
            if self._plan.is_forced:
                raise unmergeable(self._problem, "its methods change data outside the state")
            self.is_off, self._table = True, {}
        return not self.is_off

    def _make_room(self) -> None:
        """Forget the half that took least work."""
        latest = list(islice(reversed(self._table), WEIGHED))
        if len(self._table) * (ENTRY_BYTES + sum(map(_bytes_of, latest)) // len(latest)) > self._room:
            cut = median_high(entries[-1][1].visited for entries in self._table.values())
            self._table = {key: entries for key, entries in self._table.items() if entries[-1][1].visited > cut}


def checked_claim(problem: Problem[Any, Any], pair: Any) -> tuple[Hashable, tuple[Any, ...]]:
    """Return the key that `dominance` gave and its score as a tuple, or explain what is wrong with them."""
    try:
        key, score = pair
        hash(key)
        score = score if isinstance(score, tuple) else (score,)
        if all(each >= 0 or each < 0 for each in score):
            return key, score
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"{place_of(problem, 'dominance')}: {type(problem).__name__}.dominance gave {pair!r}, but it must give a key "
        "that can be hashed, and a score that is a number or a tuple of numbers; "
        "if it is a helper of your own, rename it"
    )


def is_covered(score: tuple[Any, ...], other: tuple[Any, ...]) -> bool:
    return len(score) == len(other) and all(map(le, score, other))


def _bytes_of(key: Any) -> int:
    parts = key if isinstance(key, tuple | frozenset) else ()
    return 0 if isinstance(key, type) else sys.getsizeof(key) + sum(_bytes_of(each) for each in parts if each != 0)
