"""When a tree search starts to merge, and whether its compiled code does."""

from contextlib import suppress
from typing import Any
from weakref import WeakSet

from clew.problem import Problem
from clew.search.history.reach import Reach
from clew.search.protocol import Outcome
from clew.search.request import Request
from clew.search.tree.merging.memo import Memo
from clew.search.tree.merging.plan import ASKING, Plan, classes_of_root, make_plan, obstacle_in, unmergeable

# Where it passes over this many nodes for each that it visits, other workers would mostly repeat the first one's work.
GAIN_OF_ONE_TABLE = 8
# So many are a sign that the compiled search will gain.
NOTABLE_GAIN = 0.1

# A later search of one of these classes uses the same code.
_compiled_to_merge: WeakSet[type] = WeakSet()


class Merging:
    """
    Attributes:
        memo: The interpreter's table, once there is one.
        is_heavy: Whether the search should stay with one walk.
    """

    def __init__(self, problem: Problem[Any, Any], request: Request, recurring: WeakSet[type]) -> None:
        """`recurring` has the classes whose last search gained by merging."""
        self._recurring = recurring
        self._problem, self._plan = problem, make_plan(problem, request)
        self._is_possible: bool | None = True if self._plan.is_claimed else None
        self._too_few_seconds, self._nodes, self._merged, self.is_heavy = 0.0, 0, 0, False
        self.memo: Memo | None = None
        if self._plan.is_forced and self._is_allowed():
            self.memo = Memo(problem, self._plan)

    def try_to_start(self, seconds: float) -> None:
        """Make the interpreter's table, unless a look at the data takes more than these seconds."""
        if not self.memo and self._is_possible is not False and seconds > 2 * self._too_few_seconds:
            self._too_few_seconds = seconds
            with suppress(TimeoutError):
                memo = Memo(self._problem, self._plan, seconds)
                self.memo = memo if self._is_allowed(memo.reach) else None

    def start_again(self) -> None:
        """Forget all that tasks have entered."""
        self.memo, self._too_few_seconds, self.is_heavy = self.memo and Memo(self._problem, self._plan), 0.0, False

    def plan_to_compile(self, *, is_long: bool) -> Plan | None:
        """Merging takes a while to compile, so a search that has shown no repeat goes without it until it is long."""
        if self.memo and self.memo.is_off:
            return None
        has_repeats = self._plan.is_forced or self._merged > NOTABLE_GAIN * (self.memo.visited if self.memo else 0)
        if not (has_repeats or is_long or type(self._problem) in _compiled_to_merge) or not self._is_allowed():
            return None
        _compiled_to_merge.add(type(self._problem))
        return self._plan

    def note(self, outcome: Outcome[Any]) -> None:
        self._nodes, self._merged = self._nodes + outcome.nodes, self._merged + outcome.merged
        self.is_heavy = self._merged > GAIN_OF_ONE_TABLE * self._nodes
        (self._recurring.add if self._merged > self._nodes else self._recurring.discard)(type(self._problem))

    def _is_allowed(self, reach: Reach | None = None) -> bool:
        if self._is_possible is None:
            obstacle = obstacle_in(reach or Reach(self._problem, ASKING, classes_of_root(self._problem)))
            if obstacle and self._plan.is_forced:
                raise unmergeable(self._problem, obstacle)
            self._is_possible = not obstacle
        return self._is_possible
