"""Places in a search tree.

A *path* is the child indexes that lead from the root to a node. A `Branch` is a run of nodes in depth-first
order. Both mean the same on every engine and in every release.
"""

from collections import deque
from collections.abc import Iterator
from itertools import compress, count, islice
from operator import ne
from types import GeneratorType
from typing import Any, NamedTuple

from clew.problem import Problem
from clew.search.children import open_children, unpack

Path = tuple[int, ...]

# How many levels `split` separates. Below that, a branch stays whole until it is split again.
SPLIT_LEVELS = 32
# A generator of more children than this is taken for endless, and is left suspended.
MOST_UNWOUND = 10_000
_FRESH_ROOT, _END = object(), object()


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
    return next(compress(count(), map(ne, path, later)), len(path))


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
        self.arrived = self.move_on(path)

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
        self.path[-1] = index - 1
        deque(islice(self.levels[-1], index), maxlen=0)
        return self.step()

    def stand_at(self, depth: int, index: int, move: Any) -> None:
        """Make this the deepest level and its current child. At the root, `depth` is -1."""
        if len(self.levels) > depth + 1:
            del self.levels[depth + 1 :], self.path[depth + 1 :], self.moves[depth + 1 :]
        if depth >= 0:
            self.path[depth], self.moves[depth] = index, move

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
        problem, levels, path, moves = self.problem, self.levels, self.path, self.moves
        fork = shared_depth(path, later)
        while len(levels) > fork + 1:
            for _ in levels.pop():  # This undoes its marks.
                pass
        del path[fork + 1 :], moves[fork + 1 :]
        for depth in range(fork, len(later)):
            if depth == len(levels):
                self.open()
            step = next(islice(levels[depth], later[depth] - path[depth] - 1, None), _END)
            path[depth] = later[depth]
            if step is _END:
                return False
            moves[depth], self.state = unpack(problem, step)
        return True

    def rest(self, floor: int) -> list[Branch]:
        """Return what has not been visited below the ancestor at depth `floor`."""
        path = tuple(self.path)
        if self.arrived or self.opens:
            return [Branch(path if self.arrived else (*path, 0), floor)]
        return [Branch(sibling(path), floor)] if len(path) > floor else []

    def answer(self) -> Any:
        """Return the current state as a solution."""
        return self.problem.answer(self.state, tuple(self.moves))

    def unwind(self) -> None:
        """Run each call of `children` to its end, visiting nothing, so that it undoes its marks."""
        for level in reversed(self.levels):
            deque(islice(level, MOST_UNWOUND), maxlen=0)

    def close(self) -> None:
        """Run the generators' `finally` blocks now, rather than whenever they are collected."""
        for level in reversed(self.levels):
            if isinstance(level, GeneratorType):
                level.close()
