"""What a search is for. Each verb has one goal, and the walks, the runner and the command ask it what to do."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Found(NamedTuple):
    """The one solution that `first`, `best` or `shortest` keeps.

    `witness` is the same solution as plain data, for checkpoints. A `StepSearch` needs none.
    """

    solution: Any
    value: Any = None
    witness: Any = None


@dataclass(frozen=True, eq=False, repr=False)
class Goal:
    """Goals compare by identity, also after pickling.

    Attributes:
        name: The verb, as users, checkpoints and traces spell it.
        caveat: What a search that was cut short does not prove.
        in_graph: Whether a state that is met again is passed over.
        needs: The methods that a problem must define, beside `root` and `children`.
        counts: Whether solutions are only counted.
        lists: Whether answers go to a reader as they are found, in order.
        ends_at_solution: Whether the search is over at the first solution in its order.
        optimises: Whether solutions have a value, so that an incumbent prunes.
    """

    name: str
    caveat: str
    in_graph: bool = False
    needs: tuple[str, ...] = ()
    counts: bool = False
    lists: bool = False
    ends_at_solution: bool = False
    optimises: bool = False

    @property
    def seeks(self) -> bool:
        """Say whether solutions matter."""
        return "is_solution" in self.needs

    @property
    def may_merge(self) -> bool:
        """Say whether the answer would be the same if equal states shared one search of their subtree."""
        return not self.in_graph and (self.counts or self.keeps_one)

    @property
    def keeps_one(self) -> bool:
        """Say whether the result holds one solution."""
        return self.ends_at_solution or self.optimises

    def prefers(self, found: Found, kept: Found, *, is_earlier: bool, minimize: bool) -> bool:
        """Say whether `found` takes the place of `kept`. A tie goes to the earlier in the search's order."""
        if not self.optimises or found.value == kept.value:
            return is_earlier
        return bool(found.value < kept.value if minimize else found.value > kept.value)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name.upper()


_SEEKING = ("is_solution",)

FIRST = Goal("first", "a missing solution proves nothing", needs=_SEEKING, ends_at_solution=True)
SOLUTIONS = Goal("solutions", "the list is partial", needs=_SEEKING, lists=True)
COUNT = Goal("count", "the count is partial", needs=_SEEKING, counts=True)
BEST = Goal("best", "the best so far may not be optimal", needs=("value", *_SEEKING), optimises=True)
SHORTEST = Goal("shortest", "a missing path proves nothing", in_graph=True, needs=_SEEKING, ends_at_solution=True)
LAYERS = Goal("layers", "the count is partial", in_graph=True, counts=True)
REACHABLE = Goal("reachable", "the list is partial", in_graph=True, lists=True)
ESTIMATE = Goal("estimate", "the estimate rests on fewer probes", needs=_SEEKING)
CHECK = Goal("check", "there may be faults that it did not reach")

# What any tree or any graph can be asked.
TREE_GOALS = (FIRST, SOLUTIONS, COUNT, ESTIMATE)
GRAPH_GOALS = (SHORTEST, LAYERS, REACHABLE)
GOALS = {goal.name: goal for goal in (FIRST, SOLUTIONS, COUNT, BEST, *GRAPH_GOALS, ESTIMATE, CHECK)}
