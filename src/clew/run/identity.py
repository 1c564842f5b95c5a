"""Whose a checkpoint is: digests of the problem's data, its code and its root, as they are before the search."""

import sys
from typing import Any

from clew.problem import Problem
from clew.search import fingerprint
from clew.search.builtin import Builtin, is_unchanged
from clew.search.history.snapshot import Change, DataSnapshot

# For each checkpoint: the user's data before this process last searched with it, and what that search changed.
_left_behind: dict[str, tuple[DataSnapshot, list[Change]]] = {}


class Identity:
    """A search may fill a cache on `self`. So that the same object can be resumed, that is first taken back."""

    def __init__(self, problem: Problem[Any, Any], path: str) -> None:
        self._problem, self._path = problem, path
        self._start: DataSnapshot | None = None

    def describe(self, record: dict[str, Any] | None = None) -> dict[str, Any]:
        """Return the keys of a checkpoint's record that name the problem. `record` is the one to be resumed."""
        problem = self._problem
        if isinstance(problem, Builtin) and is_unchanged(problem):
            return {"problem": type(problem).__name__, "data": fingerprint.of_data(problem._identity())}
        keys = self._describe_own()
        start, changes = _left_behind.get(self._path, (None, []))
        if not start or (_matches(keys, record) if record else start.reach.problem is not problem):
            return keys
        if _is_same(changes, start.changes()):
            start.undo(changes)
            earlier = self._describe_own()
            if not record or _matches(earlier, record):
                return earlier
            start.redo(changes)
            self._start = None
        return keys

    def close(self) -> None:
        if self._start and (changes := self._start.changes()):
            _left_behind[self._path] = self._start, changes

    def _describe_own(self) -> dict[str, Any]:
        problem = self._problem
        keys = {
            "problem": type(problem).__name__,
            "data": fingerprint.of_data(problem),
            "python": f"{sys.version_info.major}.{sys.version_info.minor}",
            "code": fingerprint.of_code(problem),
        }
        start = self._start = DataSnapshot(problem)
        if not start.is_restorable:
            return keys
        with start.undoing():
            root = problem.root()
            # What `root` reads may go into fields or globals, and not into the state.
            return keys | {"root": fingerprint.of_data((root, start.changed() and fingerprint.of_code(problem)))}


def _matches(keys: dict[str, Any], record: dict[str, Any]) -> bool:
    return all(record.get(key, value) == value for key, value in keys.items())


def _is_same(changes: list[Change], others: list[Change]) -> bool:
    def digest(each: list[Change]) -> str:
        return fingerprint.of_data([(change.number, change.after) for change in each])

    return digest(changes) == digest(others)
