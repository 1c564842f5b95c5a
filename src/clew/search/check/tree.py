"""Walk a problem's tree without pruning by `bound`, and hold each method to its promise at each node."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from time import perf_counter
from typing import Any

from clew.problem import Problem, overrides
from clew.search.check.fault import Fault, show_path
from clew.search.check.order import MOST_CHILDREN, Listing, listing
from clew.search.children import open_children, unpack
from clew.search.fingerprint import of_data
from clew.search.history.snapshot import DataSnapshot
from clew.search.protocol import STEP_SECONDS, Control, Steps
from clew.search.tree.branch import Descent, Path

# Looking at all the problem's data is slow, and a mark on it shows near the root.
NODES_WATCHED_FOR_SHARED_MARKS = 50
SAMPLES = 200
# Each node costs a digest of its state, and states often grow with the depth.
DEEPEST = 500
_END = object()


@dataclass
class _Bound:
    """The tightest bound claimed on the way down, and the depth of the node that claimed it."""

    value: Any
    depth: int


class TreeAudit:
    """Stops at the first fault in `children` or in a mark, since the tree beyond it means nothing.

    Attributes:
        samples: What `children` gave at some nodes, to compare with another process.
        sound: Whether the walk met no fault that spoils the tree.
        whole: Whether it saw all of the tree.
    """

    def __init__(self, problem: Problem[Any, Any], faults: list[Fault], most_nodes: int) -> None:
        self.problem, self.faults, self.most_nodes = problem, faults, most_nodes
        self.samples: dict[Path, tuple[Listing, tuple[Any, ...]]] = {}
        self.sound, self.whole = True, False
        self._checks_bound = overrides(problem, "bound") and overrides(problem, "value")
        self._nodes = 0
        self._silent = {"promising", "is_solution"}

    def steps(self, control: Control) -> Steps:
        self._second_root = self.problem.root()
        descent, pause = Descent(self.problem), perf_counter() + STEP_SECONDS
        if of_data(descent.state) != of_data(self._second_root):
            self._spoil("root", "gives a different state each time it is called", descent)
        bounds: list[_Bound | None] = [None]
        while self.sound and self._nodes < self.most_nodes and len(descent.path) <= DEEPEST:
            self._nodes += 1
            control.tally.nodes += 1
            self._visit(descent, bounds)
            if not self.sound or not _move_on(descent):
                self.whole = self.sound
                self._report_silence()
                return
            del bounds[len(descent.path) + 1 :]
            if control.nodes_left <= 0 or perf_counter() > pause:
                yield ()
                pause = perf_counter() + STEP_SECONDS

    def _visit(self, descent: Descent, bounds: list[_Bound | None]) -> None:
        """`bounds[d]` is the tightest claim above the nodes at depth d. Expanding a node adds one for its children."""
        problem, depth = self.problem, len(descent.path)
        before, claim = of_data(descent.state), bounds[depth]
        if not self._ask("promising", descent, before):
            return
        if self._ask("is_solution", descent, before):
            if claim and self._checks_bound:
                self._hold_to(claim, self._ask("value", descent, before), descent)
            if not problem.expand_solutions:
                return
        if self._checks_bound:
            bound = self._ask("bound", descent, before)
            if claim is None or self._beats(claim.value, bound):
                claim = _Bound(bound, depth)
        if self.sound and self._children_behave(descent, before):
            bounds[depth + 1 :] = [claim]
            descent.levels.append(islice(open_children(problem, descent.state), MOST_CHILDREN))
            descent.path.append(-1)
            descent.moves.append(None)

    def _ask(self, method: str, descent: Descent, before: str) -> Any:
        question = getattr(self.problem, method)
        answer = question(descent.state)
        if self.sound and overrides(self.problem, method) and of_data(descent.state) != before:
            self._spoil(method, "changes the state; it may only look at it", descent)
        elif method in ("promising", "is_solution") and bool(question(descent.state)) != bool(answer):
            self._spoil(method, "gives another answer when it is asked again", descent)
        if answer is not None:
            self._silent.discard(method)
        elif method in ("value", "bound"):
            self._spoil(method, "returns None; is a `return` missing?", descent)
        return answer

    def _report_silence(self) -> None:
        # Falling off the end is a fair way to say no, but not the only thing that a method ever does.
        if self.sound and self._silent:
            method = "promising" if "promising" in self._silent else "is_solution"
            if method == "promising" or self._nodes > 1:
                self.faults.append(Fault(method, "returns None at every node; is a `return` missing?"))

    def _children_behave(self, descent: Descent, before: str) -> bool:
        first = listing(self._pairs(descent.state))
        if len(first) < MOST_CHILDREN and of_data(descent.state) != before:
            self._spoil(
                "children", "leaves a mark that is never undone: the state differs after the last child", descent
            )
        elif listing(self._watched(descent)) != first:
            self._spoil("children", "gives other children, or another order, when it is called again", descent)
        elif len(self.samples) < SAMPLES and len(first) > 1:
            self.samples[tuple(descent.path)] = first, tuple(descent.moves)
        return self.sound

    def _watched(self, descent: Descent) -> Iterator[tuple[Any, Any]]:
        """List the children a second time, when a mere cache has no more to learn."""
        watching = self._nodes <= NODES_WATCHED_FOR_SHARED_MARKS
        data = DataSnapshot(self.problem, ["children"], also=self._second_root) if watching else None
        for pair in self._pairs(descent.state):
            if data and data.changed():
                advice = "keep scratch data in the state, and let `root` make it afresh"
                self._spoil("children", f"marks data that the problem holds or that all roots share; {advice}", descent)
            yield pair

    def _pairs(self, state: Any) -> Iterator[tuple[Any, Any]]:
        return (unpack(self.problem, step) for step in open_children(self.problem, state))

    def _hold_to(self, claim: _Bound, value: Any, descent: Descent) -> None:
        if self.sound and self._beats(value, claim.value):
            way = show_path(tuple(descent.moves))
            message = f"is {claim.value}, which would cut off the better solution of value {value} at {way}"
            self.faults.append(Fault("bound", message, tuple(descent.moves[: claim.depth])))
            self._checks_bound = False

    def _beats(self, one: Any, other: Any) -> bool:
        return bool(one < other if self.problem.minimize else one > other)

    def _spoil(self, method: str, message: str, descent: Descent) -> None:
        if self.sound:
            self.faults.append(Fault(method, message, tuple(descent.moves)))
        self.sound = False


def _move_on(descent: Descent) -> bool:
    """Go to the next node in depth-first order, and say whether there is one."""
    while descent.levels:
        step = next(descent.levels[-1], _END)
        if step is not _END:
            descent.moves[-1], descent.state = unpack(descent.problem, step)
            descent.path[-1] += 1
            return True
        del descent.levels[-1], descent.path[-1], descent.moves[-1]
    return False
