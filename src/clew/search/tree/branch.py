"""Places in a search tree.

A *path* is the child indexes that lead from the root to a node. A `Branch` is a run of nodes in depth-first
order. Both mean the same on every engine and in every release.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from clew.problem import Problem
from clew.search.children import open_children, unpack

Path = tuple[int, ...]

# How many levels `split` separates. Below that, a branch stays whole until it is split again.
SPLIT_LEVELS = 32


class Branch(NamedTuple):
    """The node at `path` and all that follows it, depth first, below the ancestor at depth `floor`.

    The last index of `path` may lie past the last child. The branch then begins with whatever follows.
    """

    path: Path = ()
    floor: int = 0

    def split(self, levels: int = SPLIT_LEVELS) -> list["Branch"]:
        """Return the same nodes in the same order: first the deepest part, then the later siblings at each level."""
        path, floor = self
        cut = min(len(path), floor + levels)
        later = [Branch((*path[:depth], path[depth] + 1), depth) for depth in reversed(range(floor, cut))]
        return [Branch(path, cut), *later]


class Descent:
    """A way down from a fresh root, with `children` suspended at each level, so that marks are in place.

    `levels[d]` yields the siblings after `path[d]`, and `moves[d]` is the move that `path[d]` stands for.
    """

    def __init__(self, problem: Problem[Any, Any], path: Path = ()) -> None:
        self.problem = problem
        self.state = problem.root()
        self.levels: list[Iterator[Any]] = []
        self.path: list[int] = []
        self.moves: list[Any] = []
        self.arrived = all(self.enter(index) for index in path)

    def enter(self, index: int) -> bool:
        """Go down to the child at `index`, and say whether there is one."""
        self.levels.append(open_children(self.problem, self.state))
        self.path.append(-1)
        self.moves.append(None)
        for step in self.levels[-1]:
            self.path[-1] += 1
            if self.path[-1] == index:
                self.moves[-1], self.state = unpack(self.problem, step)
                return True
        return False

    def answer(self) -> Any:
        """Return the current state as a solution."""
        return self.problem.answer(self.state, tuple(self.moves))
