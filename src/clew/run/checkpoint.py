"""A search's checkpoint: whose it is, who may use it, and what goes in it."""

import contextlib
import os
import sys
from time import perf_counter
from typing import Any

from clew.errors import InputError, warn
from clew.problem import Problem
from clew.run import archive
from clew.search import fingerprint
from clew.search.builtin import Builtin, is_unchanged
from clew.search.goals import SOLUTIONS
from clew.search.protocol import Search, Snapshot, StepSearch
from clew.search.request import Request

SAVE_SECONDS = 30.0
# Saving a large layer takes long. It is put off so that it takes no more than this share of the time.
SAVING_SHARE = 0.1

PLAIN_KINDS = ("tree", "graph")

# The nodes, the promising nodes and the solutions that lie behind a snapshot.
Numbers = tuple[int, int, int]


def saved_by_specialist(path: str) -> bool | None:
    """Say which sort of engine saved the checkpoint at `path`, or `None` if there is none yet."""
    if not os.path.exists(path):
        return None
    with contextlib.closing(archive.Archive(path)) as saved:
        return saved.record.get("kind") not in PLAIN_KINDS


class Checkpoint:
    """The file that one run owns from `open` to `close`."""

    def __init__(self, path: str, problem: Problem[Any, Any], request: Request, search: Search) -> None:
        self._name, self._path = path, os.path.realpath(path)
        self._subject = {
            **_identify(problem),
            "verb": request.goal.name,
            "unique": request.unique,
            "kind": _kind(search),
        }
        if isinstance(search, StepSearch) and request.goal is SOLUTIONS:
            self._subject["seed"] = request.seed
        self._held = contextlib.ExitStack()
        self._interval = _save_seconds()
        self._next_save = perf_counter() + self._interval
        self._written: Snapshot | None = None
        self._failed = False

    def open(self) -> tuple[Numbers, Snapshot | None]:
        """Take the lock, and return what was saved, if anything. Refuse a file that is not this search's."""
        self._lock()
        if not os.path.exists(self._path):
            return (0, 0, 0), None
        saved = self._held.enter_context(contextlib.closing(archive.Archive(self._name)))
        record = saved.record
        if cause := self._difference(record):
            raise InputError(f"{self._name} {cause}; it was left as it is, so name another file or delete it")
        saved.verify()
        state = record["state"]
        return (record["nodes"], record["promising"], record["count"]), None if state is None else Snapshot(
            state, saved
        )

    @property
    def due(self) -> bool:
        return perf_counter() >= self._next_save

    def save(self, numbers: Numbers, snapshot: Snapshot) -> None:
        """Write the file. If the disk refuses, warn once, keep the last good file, and let the search go on."""
        if snapshot is self._written:
            return
        started, (state, arrays) = perf_counter(), snapshot
        record = self._subject | dict(zip(("nodes", "promising", "count"), numbers, strict=True))
        try:
            archive.write(self._path, record | {"state": state, "arrays": list(arrays)}, arrays)
            self._written, self._failed = snapshot, False
        except OSError as error:
            if not self._failed:
                warn(f"{self._name} could not be saved ({error.strerror}); the last good checkpoint is kept")
            self._failed = True
        self._next_save = perf_counter() + max(self._interval, (perf_counter() - started) / SAVING_SHARE)

    def close(self) -> None:
        self._held.close()

    def _lock(self) -> None:
        import filelock

        if not os.path.isdir(os.path.dirname(self._path)):
            raise InputError(f"{self._name}: no such folder")
        try:
            self._held.enter_context(filelock.FileLock(f"{self._path}.lock", thread_local=False).acquire(timeout=0))
        except filelock.Timeout:
            raise InputError(f"{self._name} is in use by another run; it was left as it is") from None
        except OSError as error:
            raise InputError(f"{self._name} cannot be written: {error.strerror}") from None
        self._held.callback(self._remove_lock_file)

    def _remove_lock_file(self) -> None:
        # This happens while the lock is still held. A run that has the removed file open notices, and tries anew.
        with contextlib.suppress(OSError):
            os.remove(f"{self._path}.lock")

    def _difference(self, record: dict[str, Any]) -> str | None:
        name = record.get("problem")
        causes = {
            "problem": f"belongs to another problem, {name}",
            "data": f"belongs to another problem: {name} with other arguments",
            "verb": f"belongs to `{record.get('verb')}`, not `{self._subject['verb']}`",
            "unique": f"was saved {'with' if record.get('unique') else 'without'} `unique`",
            "python": f"was saved under Python {record.get('python')}, and only that can tell if the code was edited",
            "code": f"was saved before an edit to the code of {name}, or to a helper or constant that it uses",
            "kind": "was saved by another engine, which engine auto would follow",
            "seed": f"was saved with seed {record.get('seed')}",
        }
        return next((cause for key, cause in causes.items() if record.get(key) != self._subject.get(key)), None)


def _save_seconds() -> float:
    text = os.environ.get("CLEW_SAVE_SECONDS") or SAVE_SECONDS
    try:
        return float(text)
    except ValueError:
        raise InputError(f"CLEW_SAVE_SECONDS must be a number, not {text!r}") from None


def _identify(problem: Problem[Any, Any]) -> dict[str, Any]:
    name = type(problem).__name__
    if isinstance(problem, Builtin) and is_unchanged(problem):
        return {"problem": name, "data": fingerprint.of_data(problem._identity())}
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return {
        "problem": name,
        "data": fingerprint.of_data(problem),
        "python": python,
        "code": fingerprint.of_code(problem),
    }


def _kind(search: Search) -> str:
    if isinstance(search, StepSearch):
        return "specialist" if search.engine == "specialist" else "graph"
    return search.kind
