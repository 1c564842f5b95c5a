"""Places in a search tree.

A *path* is the child indexes that lead from the root to a node. A `Branch` is a run of nodes in depth-first
order. Both mean the same on every engine and in every release.
"""

from collections import deque
from collections.abc import Iterator
from types import GeneratorType
from typing import Any, NamedTuple

from clew.problem import Problem
from clew.search.children import open_children, unpack

Path = tuple[int, ...]

# How many levels `split` separates. Below that, a branch stays whole until it is split again.
SPLIT_LEVELS = 32
_FRESH_ROOT = object()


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
        later = [Branch(sibling(path[: depth + 1]), depth) for depth in reversed(range(floor, cut))]
        return [Branch(path, cut), *later]

    def sequel(self) -> Path | None:
        """Return the path at which the search goes on after this branch, unless it ends the search."""
        return sibling(self.path[: self.floor]) if self.floor else None


class Sighting(NamedTuple):
    """A solution's path, and the digest of the place at which compiled code found it."""

    path: Path
    digest: int


def sibling(path: Path) -> Path:
    return (*path[:-1], path[-1] + 1)


def shared_depth(path: Path | list[int], later: Path) -> int:
    """Return the depth of the deepest node on both paths."""
    return next((depth for depth, (a, b) in enumerate(zip(path, later, strict=False)) if a != b), len(path))


class Descent:
    """A way down from the root, with `children` suspended at each level, so that marks are in place.

    `levels[d]` yields the siblings after `path[d]`, and `moves[d]` is the move that `path[d]` stands for.

    Attributes:
        arrived: Whether `state` is the node at `path`, and has not been visited.
        opens: Whether `state` has been visited, and its children come next.
    """

    def __init__(self, problem: Problem[Any, Any], path: Path = (), root: Any = _FRESH_ROOT) -> None:
        self.problem = problem
        self.state = problem.root() if root is _FRESH_ROOT else root
        self.levels: list[Iterator[Any]] = []
        self.path: list[int] = []
        self.moves: list[Any] = []
        self.opens = False
        self.arrived = all(self.enter(index) for index in path)

    def open(self) -> None:
        """Begin on the children of `state`."""
        self.levels.append(open_children(self.problem, self.state))
        self.path.append(-1)
        self.moves.append(None)
        self.opens = False

    def step(self) -> bool:
        """Go to the next child at the deepest level, and say whether there is one."""
        for step in self.levels[-1]:
            self.path[-1] += 1
            self.moves[-1], self.state = unpack(self.problem, step)
            return True
        return False

    def enter(self, index: int) -> bool:
        """Go down to the child at `index`, and say whether there is one."""
        self.open()
        return self._skip_to(index)

    def advance(self) -> None:
        """Arrive at the next node to visit, if there is any."""
        if self.opens:
            self.open()
        while not self.arrived and self.levels:
            self.arrived = self.step()
            if not self.arrived:
                del self.levels[-1], self.path[-1], self.moves[-1]

    def move_on(self, later: Path) -> bool:
        """Go to a later node, up only as far as need be and visiting nothing. Say whether it exists."""
        fork = shared_depth(self.path, later)
        if fork < len(self.path):
            while len(self.path) > fork + 1:
                deque(self.levels.pop(), maxlen=0)  # This undoes its marks.
                del self.path[-1], self.moves[-1]
            if not self._skip_to(later[fork]):
                return False
        return all(self.enter(index) for index in later[len(self.path) :])

    def rest(self, floor: int) -> list[Branch]:
        """Return what has not been visited below the ancestor at depth `floor`."""
        path = tuple(self.path)
        if self.arrived or self.opens:
            return [Branch(path if self.arrived else (*path, 0), floor)]
        return [Branch(sibling(path), floor)] if len(path) > floor else []

    def answer(self) -> Any:
        """Return the current state as a solution."""
        return self.problem.answer(self.state, tuple(self.moves))

    def close(self) -> None:
        """Run the generators' `finally` blocks now, rather than whenever they are collected."""
        for level in reversed(self.levels):
            if isinstance(level, GeneratorType):
                level.close()

    def _skip_to(self, index: int) -> bool:
        for step in self.levels[-1]:
            self.path[-1] += 1
            if self.path[-1] == index:
                self.moves[-1], self.state = unpack(self.problem, step)
                return True
        return False
