"""A contour in the interpreter: the reference for the compiled one."""

import math
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any

from clew.problem import Problem
from clew.result import Status
from clew.search.children import open_children, unpack_with_cost
from clew.search.goals import FIRST
from clew.search.graph.cheapest import estimate, price
from clew.search.graph.deepening.census import SKETCH_BYTES, note
from clew.search.graph.deepening.iteration import Report, Threshold, new_token, table_of
from clew.search.graph.space import Edge, Space
from clew.search.graph.values import bytes_of
from clew.search.protocol import Budget, Stop
from clew.search.tree.branch import Branch
from clew.search.tree.places import Places
from clew.search.tree.replay import Replayer

# What an entry of the table and a level of the path take, beside their states.
ENTRY_BYTES, LEVEL_BYTES = 200, 1000
MOST_TABLE_BYTES, FEWEST_LEVELS = 500_000_000, 1000

# A state and its cost so far, or `None` for a child that is not promising.
Node = tuple[Any, Any] | None


class _Table:
    """For each key, a cost and the stamp of the iteration that finished below it. The older half is dropped whole."""

    def __init__(self) -> None:
        self.new: dict[Hashable, tuple[Any, int]] = {}
        self.old: dict[Hashable, tuple[Any, int]] = {}


class _Contour(Problem[Node, Any]):
    """It serves one walk at a time, from the latest call of `root`. A move names its child too, for digests."""

    def __init__(self, space: Space, room: int) -> None:
        self._space = Space(space.problem, seeks=True, unique=True)  # This one has no snapshot to be sent along.
        self._space.root, self._token, size = space.root, new_token(), bytes_of(space.root)
        self._most_entries = min(room // 2, MOST_TABLE_BYTES) // (ENTRY_BYTES + size) // 2
        self._deepest = max(FEWEST_LEVELS, room // 2 // (LEVEL_BYTES + size))
        self.threshold, self.sketch = Threshold(0, False, 0, 0, 0), bytearray(SKETCH_BYTES)
        self.least: Any = math.inf
        self._path: set[Hashable] = set()
        # The node that has just been visited. Any other is only on the way of a replay.
        self._visited: Node = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_table"} | {"_path": set()}

    @cached_property
    def _table(self) -> _Table:
        return table_of(self._token, _Table)

    def root(self) -> Node:
        self._path, self._visited = set(), None
        return self._space.root, 0

    def children(self, node: Node) -> Iterator[tuple[Any, Node]]:
        is_whole, self._visited = node is self._visited, None
        if node is None:
            return
        (state, spent), space, path = node, self._space, self._path
        problem, key = space.problem, space.key(state)
        path.add(key)
        if len(path) > self._deepest:
            raise Stop(Status.MEMORY_LIMIT, f"a path of more than {self._deepest:,} moves does not fit")
        for step in open_children(problem, state):
            move, child, own_cost = unpack_with_cost(problem, step)
            if not problem.promising(child):
                yield (move, child), None
            elif own_cost or space.has_cost_method:
                yield (move, child), (child, spent + price(space, state, Edge(0, move, child, None, own_cost)))
            else:
                yield (move, child), (child, spent + 1)
        path.discard(key)
        if is_whole:
            self._enter(key, spent)

    def promising(self, node: Node) -> bool:
        if node is None:
            return False
        (state, spent), (cost, is_strict, further, near, stamp), table = node, self.threshold, self._table
        if (key := self._space.key(state)) in self._path:
            return False
        known = table.new.get(key) or table.old.get(key)
        if known and (known[0] < spent or known == (spent, stamp)):
            return False
        total = spent + (left := estimate(self._space, state))
        if total > cost or (is_strict and total == cost):
            self.least = min(self.least, total)
            if total > further or left > near:
                return False
        self._visited = node
        note(self.sketch, key)
        return True

    def is_solution(self, node: Node) -> bool:
        return node is not None and self._space.problem.is_solution(node[0])

    def _enter(self, key: Hashable, spent: Any) -> None:
        table = self._table
        if len(table.new) > self._most_entries:
            table.old, table.new = table.new, {}
        table.new[key] = spent, self.threshold.stamp


class Interpreter:
    """An `Engine` whose table and path take at most `room` bytes."""

    name = "python"

    def __init__(self, space: Space, room: int) -> None:
        self._contour = _Contour(space, room)
        self._replayer = Replayer(Places(self._contour), FIRST)

    def walk(self, threshold: Threshold, task: Branch, budget: Budget) -> Report:
        contour = self._contour
        with self._replayer.turn:
            contour.least = contour.least if contour.threshold.stamp == threshold.stamp else math.inf
            contour.threshold = threshold
            outcome = self._replayer.run(task, budget, None)
            return Report.of(outcome, outcome.found and outcome.found.witness, contour.least, bytes(contour.sketch))

    def export(self, task: Branch) -> Any:
        return self._replayer.export(task)

    def adopt(self, data: Any) -> Branch:
        return self._replayer.adopt(data)
