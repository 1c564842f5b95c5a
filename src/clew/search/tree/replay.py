"""Whether a path leads to the same node when it is replayed, here or in another process.

Children drawn from a set of strings come in another order in each process, and a count made of tasks from two
such processes would be wrong. So a task that leaves a process carries a digest of its path.
"""

import copy
import hashlib
from collections import deque
from itertools import islice
from typing import Any

from clew.errors import InputError, warn
from clew.problem import Problem
from clew.search import fingerprint
from clew.search.builtin import Builtin, is_unchanged
from clew.search.children import open_children, unpack
from clew.search.tree.branch import Descent, Path

# A generator of more children than this is taken for endless, and is left suspended.
MOST_UNWOUND = 10_000


class OrderChanged(InputError):
    """A task means something else here than where it was made."""

    @classmethod
    def of(cls, problem: Problem[Any, Any]) -> "OrderChanged":
        return cls(
            f"{type(problem).__name__}.children does not give the same children in the same order each time and in "
            "each process, so the search cannot be resumed or shared; if it loops over a set, loop over sorted(...)"
        )


def path_digest(problem: Problem[Any, Any], path: Path) -> str:
    """Digest, at each level, the child on `path` and all before it. Those after it are then the same set."""
    # A built-in's moves are public and its states are not, so only the moves can be expected of a later release.
    moves_only = _is_builtin(problem)
    digest, state, levels = hashlib.blake2b(digest_size=8), problem.root(), []
    for index in path:
        levels.append(open_children(problem, state))
        seen = 0
        for step in islice(levels[-1], index + 1):
            move, state = unpack(problem, step)
            digest.update(fingerprint.of_data(move if moves_only else (move, state)).encode())
            seen += 1
        digest.update(b"/")
        if seen <= index:
            break
    for level in reversed(levels):  # Undo the marks, in case they were made outside the state.
        deque(islice(level, MOST_UNWOUND), maxlen=0)
    return digest.hexdigest()


def spare_copy(problem: Problem[Any, Any]) -> Problem[Any, Any]:
    """Return a problem to replay on, so that one that wrongly marks its own fields disturbs no other walk."""
    if _is_builtin(problem):
        return problem
    copies: dict[int, Any] = {}
    try:
        spare = copy.deepcopy(problem, copies)
    except Exception:  # It holds a lock, a file or the like.
        return problem
    # The copy of a set may come in another order, and then a path would lead to another node.
    for original in copies.get(id(copies), ()):
        if isinstance(original, set | frozenset):
            pairs = zip(original, copies[id(original)], strict=False)
            if any(copies.get(id(member), member) is not other for member, other in pairs):
                return problem
    return spare


class Watch:
    """Looks at a problem in a few pauses of a long search, to see whether searching changes it or its globals.

    One that keeps marks or results there can be walked once from start to end, but not probed or copied meanwhile.

    Attributes:
        steady: Whether the problem stayed the same, or `None` while it is too early to say.
    """

    FIRST_LOOK_SECONDS = 0.3
    LOOKS = 4

    def __init__(self, problem: Problem[Any, Any]) -> None:
        self.steady: bool | None = True if _is_builtin(problem) else None
        self._seconds, self._warned = 0.0, False
        self._looks: list[str | None] = []
        # A mark made near the root stays in place through all the pauses, so only this shows it.
        self._at_rest = None if self.steady else _look(problem, brief=True)

    def pause(self, walked: Problem[Any, Any], seconds_searched: float) -> None:
        """Note a pause in a walk over `walked`, which is the problem or a copy of it."""
        self._seconds += seconds_searched
        if self.steady is None and self._seconds > self.FIRST_LOOK_SECONDS:
            self._looks.append(_look(walked, brief=False))
            if None in self._looks or len(set(self._looks)) > 1 or _look(walked, brief=True) != self._at_rest:
                self.steady = False
            elif len(self._looks) >= self.LOOKS:
                self.steady = True

    def compare_with_replay(self, descent: Descent, original: Problem[Any, Any]) -> None:
        """Warn if a walk has left more in the problem's fields than a replay of its path puts back."""
        if self.steady or self._warned or (spare := spare_copy(original)) is original:
            return
        replay = Descent(spare, tuple(descent.path))
        if fingerprint.of_data(replay.problem) != fingerprint.of_data(descent.problem):
            self._warned = True
            warn(
                f"{type(original).__name__} changes its own fields as it runs, and neither a checkpoint nor another "
                "worker gets those changes: if they steer the search, as a set of visited states does, it will go wrong"
            )


def _look(problem: Problem[Any, Any], brief: bool) -> str | None:
    try:
        return fingerprint.of_moment(problem, brief=brief)
    except Exception:  # Any object may be in there, and none may end a search that never asked to be looked at.
        return None


def _is_builtin(problem: Problem[Any, Any]) -> bool:
    return is_unchanged(problem) if isinstance(problem, Builtin) else type(problem).__module__.startswith("clew.")
